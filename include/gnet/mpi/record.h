/* Real MPI programs: reading what `gnrun record` leaves, its overlap and its schedule, and fitting a machine to what
 * `gnrun calibrate` measures. None of this needs an MPI library. Times are in nanoseconds. */
#ifndef GNET_MPI_RECORD_H
#define GNET_MPI_RECORD_H

#include <gnet/ifs/meter.h>
#include <gnet/mpi/machine.h>
#include <gnet/mpi/schedule.h>

#ifdef __cplusplus
extern "C" {
#endif

/** The environment variable that names the folder for the preloaded recorder. */
#define GNMPI_RECORD_VARIABLE "GNET_RECORD_DIR"

enum { GNMPI_MAX_RECORDED_RANKS = 1 << 20, GNMPI_MAX_TIMINGS = 32 };

/** Immutable; threads may share it. */
typedef struct gnmpi_recording gnmpi_recording;

/** What a call site, a rank or all ranks did. */
typedef struct gnmpi_tally {
    uint64_t calls;            /* A loop that only polls counts once. */
    uint64_t unmodelled_calls; /* Their messages are not seen: their time is uncertain, and a replay keeps it. */
    uint64_t messages, bytes;  /* Sent from point to point, to neighbours, or by one side. */
    uint64_t collectives;      /* Calls of them. */
    double time_inside;        /* In those calls, waiting included. */
} gnmpi_tally;

/** The calls of one function from one line, on all ranks. */
typedef struct gnmpi_call_site {
    const char *function;
    gn_origin origin; /* Without debug information, the file is "MODULE+0xADDRESS" and the line is 0. */
    gnmpi_tally tally;
    const char *routine; /* The function that the line is in, or NULL. */
    gn_origin caller;    /* Where that was called from, if it is a wrapper. Otherwise its file is NULL. */
} gnmpi_call_site;

/** Such as "comm.c:12 in exchange, from solver.c:80". */
gnmpi_description gnmpi_call_site_place(const gnmpi_call_site *site);

/** Where a thread was when its run was killed. */
typedef struct gnmpi_unfinished_call {
    int rank, thread;
    size_t site;
    bool returned; /* No thread of the rank is known to have been in a call, and this was its last. */
} gnmpi_unfinished_call;

typedef struct gnmpi_recorded_rank {
    double time;   /* From the end of MPI_Init to MPI_Finalize, or to the end of its last call. */
    bool finished; /* It reached MPI_Finalize. */
    gnmpi_tally tally;
    int threads;      /* Those that made calls. */
    bool unseen_work; /* Another thread may have worked during its calls, so nothing is certainly exposed. */
} gnmpi_recorded_rank;

typedef struct gnmpi_recorded_run {
    int ranks, finished_ranks, hosts;
    size_t sites;
    double time;        /* Of the slowest rank. */
    uint64_t unmatched; /* Sends, receives and collectives without partners, whose calls' time is uncertain. */
    gnmpi_tally tally;
    size_t unfinished_calls;
    int ranks_with_unseen_work;
} gnmpi_recorded_run;

/** Whether gnmpi_recording_read is the reader for this path, which may be NULL. */
bool gnmpi_is_recording(const char *path);
/** Reads a run that was cut short as far as it got. The caller owns `*out`, which is NULL on failure. Takes O(calls).
 */
gn_status gnmpi_recording_read(const char *path, gnmpi_recording **out, gn_error *error);
void gnmpi_recording_destroy(gnmpi_recording *recording);

gnmpi_recorded_run gnmpi_recording_run(const gnmpi_recording *recording);
gnmpi_recorded_rank gnmpi_recording_rank(const gnmpi_recording *recording, int rank);
/** Its strings live as long as the recording. */
gnmpi_call_site gnmpi_recording_site(const gnmpi_recording *recording, size_t site);
gnmpi_unfinished_call gnmpi_recording_unfinished_call(const gnmpi_recording *recording, size_t call);
/** Its totals. */
void gnmpi_recording_describe(const gnmpi_recording *recording, gn_sink *sink);
/** Tells of what it lacks: ranks that did not finish and where they were, partners, calls that are not modelled,
 *  and the work of other threads. */
void gnmpi_recording_warn(const gnmpi_recording *recording, gn_reporter reporter);

/** Asks the program addr2line for the sites' lines, and saves them in the folder for the next reading, unless it has
 *  them. It must be done before the recorded program is rebuilt. */
gn_status gnmpi_recording_save_lines(const gnmpi_recording *recording, const char *folder, gn_error *error);

/** The run as a schedule, with `algorithms` as gnmpi_choose_algorithms takes them. gnmpi_read_schedule gives the same
 *  for a folder. The caller owns `*out`, which is NULL on failure. */
gn_status gnmpi_recording_schedule(const gnmpi_recording *recording, const char *algorithms, gnmpi_schedule **out,
                                   gn_error *error);

/** Measures the overlap of a run that was made on `machine`. Hidden and exposed are what the timing proves, and the
 *  rest is uncertain. Fills an item for each rank, and one for each site: that which started the communication. */
gn_status gnmpi_recording_overlap(const gnmpi_recording *recording, const gnmpi_machine *machine, ifs_times *ranks,
                                  ifs_times *sites, gn_error *error);

typedef struct gnmpi_recorded_overlap {
    const gnmpi_recording *recording;
    gnmpi_machine machine;
    const char *machine_name;
    bool is_uncalibrated; /* No machine was named, and the recording has none. */
    ifs_times times;      /* Of all ranks. */
    const ifs_times *ranks, *sites;
    const size_t *rank_order, *site_order; /* Their numbers, the most exposed first. */
} gnmpi_recorded_overlap;

/** The machine file in its folder, or else the preset that stands in for one. free() it. NULL without memory. */
char *gnmpi_recording_machine(const gnmpi_recording *recording);
/** gnmpi_recording_overlap as `gnrun overlap` does it, with its warnings. A NULL `name` means gnmpi_recording_machine,
 *  and a NULL `machine` the one of that name. The caller owns `*out`, which is NULL on failure, and which the recording
 *  must outlive. */
gn_status gnmpi_recording_measure(const gnmpi_recording *recording, const gnmpi_machine *machine, const char *name,
                                  gn_reporter reporter, gnmpi_recorded_overlap **out, gn_error *error);
void gnmpi_recorded_overlap_destroy(gnmpi_recorded_overlap *overlap);
/** What `gnrun overlap DIR --json` prints. */
void gnmpi_recorded_overlap_describe(const gnmpi_recorded_overlap *overlap, gn_sink *sink);

/** What messages of one size take between two idle ranks. */
typedef struct gnmpi_timing {
    double bytes;
    double one_way;  /* Half a round trip. */
    double exchange; /* One in each direction at once. */
    double send;     /* Inside MPI_Isend. This and the next matter for the first size, and for eager ones. */
    double gap;      /* From one to the next of a stream. */
} gnmpi_timing;

typedef struct gnmpi_calibration {
    size_t count;
    gnmpi_timing timings[GNMPI_MAX_TIMINGS]; /* By rising size. */
    double eager_limit;
    gnmpi_progress progress;
    double cpu_share; /* Of the time, in which both ranks were running. Well below 1, the machine was busy. */
} gnmpi_calibration;

/** Reads the calibration program's output, among whatever else its launcher printed. */
gn_status gnmpi_calibration_parse(const char *output, gnmpi_calibration *out, gn_error *error);
/** The machine on which those messages take those times, with straight lines between the sizes. */
gn_status gnmpi_calibration_fit(const gnmpi_calibration *calibration, gnmpi_machine *out, gn_error *error);

#ifdef __cplusplus
}
#endif

#endif
