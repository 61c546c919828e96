/* Measuring overlap from a stream of busy intervals.
 *
 * The meter has a watermark, which its user advances: no activity that is still to come starts before it. Time before
 * the watermark is kept only as sums, so memory goes with the number of ranks (about 100 bytes each) and of the
 * activities that are open or start after the watermark. An activity that starts at the watermark costs O(1). */
#ifndef GNET_IFS_METER_H
#define GNET_IFS_METER_H

#include <gnet/gn/result.h>

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

enum {
    IFS_MAX_RANKS = 1 << 24,
    IFS_PRECISION = 1000, /* Doubles must hold the activities' ends to one part in this many of their lengths. */
};

typedef enum ifs_kind { IFS_COMPUTE, IFS_COMMUNICATE } ifs_kind;

/** Busy for `actual` from `start`, and on schedule for no more than `estimate` of that. An estimate of NaN or INFINITY
 *  is the actual length. */
typedef struct ifs_activity {
    uint32_t rank;
    ifs_kind kind;
    double start, estimate, actual;
} ifs_activity;

/** Lengths of time, which add up over ranks. The first three partition the time spent communicating. */
typedef struct ifs_times {
    double hidden;      /* On schedule, behind computation that is on schedule. */
    double exposed;     /* On schedule, behind no computation. */
    double uncertain;   /* Overrunning, or hidden only by computation that is. */
    double computation; /* t_x */
    double concurrent;  /* Both at once, on schedule or not: t_x + t_y - t_o. */
} ifs_times;

typedef struct ifs_degrees {
    double mu, nu, pi;
} ifs_degrees;

ifs_times ifs_add_times(ifs_times a, ifs_times b);
/** t_y, the divisor of the degrees. */
double ifs_communication(ifs_times times);
/** t_o: the time spent on either. */
double ifs_busy_time(ifs_times times);
/** (0, 1, 0) if there was no communication. */
ifs_degrees ifs_degrees_of(ifs_times times);
/** mu, nu and pi, and the hidden, exposed and uncertain time. */
void ifs_degrees_describe(ifs_times times, gn_sink *sink);
/** Those, and the time spent on communication and on computation. */
void ifs_times_describe(ifs_times times, gn_sink *sink);

typedef struct ifs_meter ifs_meter;
/** An activity that has not ended yet. Never 0. */
typedef uint32_t ifs_handle;

/** NULL without memory. Ranks are numbered from 0; those beyond `ranks` appear when first named. The watermark starts
 *  at -INFINITY. */
ifs_meter *ifs_meter_create(size_t ranks);
void ifs_meter_destroy(ifs_meter *meter);
size_t ifs_meter_rank_count(const ifs_meter *meter);

/** A hint for speed: the rank will have an activity soon. */
void ifs_meter_prefetch(const ifs_meter *meter, size_t rank);

/** Raises the watermark to `time`, in O(1). INFINITY ends the measurement, once no activity is open. */
void ifs_meter_advance(ifs_meter *meter, double time);

/** GN_ERR_ARGUMENT if it starts before the watermark, has a negative length or does not end; GN_ERR_LIMIT if the rank
 *  is not below IFS_MAX_RANKS. A failure leaves the sums as they were.
 *
 *  It is also GN_ERR_ARGUMENT if the activities of this kind so far miss IFS_PRECISION, as nanoseconds since 1970 do.
 *  Subtract the first timestamp before converting them to doubles, or give them to ifs_table_measure. */
gn_status ifs_meter_add(ifs_meter *meter, const ifs_activity *activity);
/** The same for an activity whose end is not known: `actual` is ignored, so its precision is not checked. Advances
 *  the watermark to its start. */
gn_status ifs_meter_open(ifs_meter *meter, const ifs_activity *activity, ifs_handle *out);
/** Advances the watermark to `end` and ends the activity there. The handle is spent. */
void ifs_meter_close(ifs_meter *meter, ifs_handle handle, double end);

/** One rank's times up to the watermark, in amortised O(1). Reading has no effect on later results. */
ifs_times ifs_meter_read_rank(ifs_meter *meter, size_t rank);
/** The sum over all ranks, in O(ranks). */
ifs_times ifs_meter_read(ifs_meter *meter);
/** Forgets the times up to the watermark, in O(ranks). What is left of each activity still counts. */
void ifs_meter_restart(ifs_meter *meter);

/** What a rank does for a while. The first two never overlap each other, and nor do the last three. */
typedef enum ifs_phase { IFS_COMPUTING, IFS_COMPUTING_LATE, IFS_HIDDEN, IFS_EXPOSED, IFS_UNCERTAIN } ifs_phase;

typedef struct ifs_span {
    uint32_t rank;
    ifs_phase phase;
    double start, end;
} ifs_span;

/** Hears of all the time that goes into the sums from now on. Each rank's spans come in order, but some time after the
 *  watermark has passed them. There is one observer at a time, and it must not call the meter. */
typedef struct ifs_observer {
    void (*on_span)(const ifs_span *span, void *user);
    void *user;
} ifs_observer;

void ifs_meter_observe(ifs_meter *meter, const ifs_observer *observer);
/** Tells the observer of all that is left before the watermark, in O(ranks). */
void ifs_meter_flush(ifs_meter *meter);

#ifdef __cplusplus
}
#endif

#endif
