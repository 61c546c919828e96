/* Running a net. A run belongs to one thread at a time.
 *
 * Calls that have no status of their own fail the run instead: it stops as soon as the current function returns, and
 * gn_sim_step and gn_sim_run give the first failure from then on. */
#ifndef GNET_GN_SIM_H
#define GNET_GN_SIM_H

#include <gnet/gn/net.h>
#include <gnet/ifs/meter.h>
#include <gnet/ifs/pair.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef enum gn_event_kind {
    GN_EVENT_ENTER,
    GN_EVENT_MOVE,
    GN_EVENT_SPLIT,
    GN_EVENT_MERGE,
    GN_EVENT_LEAVE
} gn_event_kind;

/** Reported before the place's function runs; `on_settle` sees the outcome. */
typedef struct gn_event {
    gn_event_kind kind;
    double time;
    const gn_token *token;
    gn_index place;
    gn_index from;          /* GN_NO_INDEX for enter and leave. */
    const gn_token *holder; /* The token that carries on: the absorber in a merge, otherwise `token`. */
} gn_event;

/** Observers may inspect the run and fail it, but not change it. Either callback may be NULL. */
typedef struct gn_observer {
    void (*on_event)(gn_sim *sim, const gn_event *event, void *user);
    /** The same event again, once its merge, characteristic function and delay are done. Events that those caused
     *  are reported in between. */
    void (*on_settle)(gn_sim *sim, const gn_event *event, void *user);
    void *user;
} gn_observer;

/** The run's link to the outside. Any callback may be NULL. */
typedef struct gn_console {
    void (*print)(const char *text, size_t length, void *user);
    /** The answer to a script's prompt for `name`, valid until the next call, or NULL if there is none. `current` is
     *  the value that stands without one, or NULL. */
    const char *(*ask)(const char *name, const char *current, void *user);
    /** Called many times a second during a run. Returning false ends it as GN_STOP_INTERRUPTED. */
    bool (*keep_going)(const gn_sim *sim, void *user);
    /** Hears of the files of each sub-net that a script has loaded. Returning false fails the run. */
    bool (*may_use_file)(const char *path, void *user);
    void *user;
} gn_console;

typedef struct gn_limits {
    size_t tokens;           /* Alive at once. */
    size_t script_memory;    /* Bytes of text, vectors and records. */
    uint64_t script_steps;   /* Loop turns and calls within one call from the engine. */
    uint64_t instant_events; /* At one time of an event clock, beyond an allowance for each token. */
} gn_limits;

typedef struct gn_sim_options {
    uint64_t seed;
    double until; /* Replaces the net's horizon, unless it is NaN. */
    gn_limits limits;
    gn_console console;
    void *user; /* For callbacks, which cannot keep a run's state in the shared net: see gn_sim_user. */
} gn_sim_options;

typedef enum gn_stop {
    GN_RUNNING,
    GN_STOP_QUIESCENT,
    GN_STOP_HORIZON,
    GN_STOP_CONDITION,
    GN_STOP_INTERRUPTED,
    GN_STOP_FAILED,
} gn_stop;

/** A mean over nothing is NaN. */
typedef struct gn_sim_stats {
    uint64_t moves; /* Move, split and merge events. */
    uint64_t entered, left;
    size_t tokens;
    double mean_time_in_net;
} gn_sim_stats;

typedef struct gn_place_stats {
    uint64_t entered;
    size_t tokens;
    double mean_tokens, mean_stay;
} gn_place_stats;

gn_sim_options gn_sim_defaults(void);

/** Prepares a run; no function of the net is called until it steps. Equal nets and seeds give equal runs. `net` must
 *  outlive it. `options` may be NULL. The caller owns `*out`, which is NULL on failure. Takes O(size of the net). */
gn_status gn_sim_create(const gn_net *net, const gn_sim_options *options, gn_sim **out, gn_error *error);
void gn_sim_destroy(gn_sim *sim);
void gn_sim_observe(gn_sim *sim, const gn_observer *observer);

/** Runs the next step in which anything may happen, or finds that the run has stopped. */
gn_status gn_sim_step(gn_sim *sim, gn_error *error);
/** Runs every step before `time` and pauses there, unless the run stops first. */
gn_status gn_sim_advance(gn_sim *sim, double time, gn_error *error);
/** Runs until the run stops. A quiescent or interrupted run may be changed and then run again. */
gn_status gn_sim_run(gn_sim *sim, gn_error *error);

/** Fails the run from a callback. The message gains the function's origin, the token and the time. */
void gn_sim_fail(gn_sim *sim, const char *format, ...) GN_PRINTF(2, 3);

/** For a fuzzy predicate in C to return: whether its degrees pass the token under the transition's rule. */
bool gn_sim_judge(gn_sim *sim, ifs_pair degrees);

const gn_net *gn_sim_net(const gn_sim *sim);
void *gn_sim_user(const gn_sim *sim);
/** For inspection: the run of the sub-net that a place's tokens enter. NULL if there is none, or none has entered. */
gn_sim *gn_sim_subnet(const gn_sim *sim, gn_index place);
gn_stop gn_sim_stop(const gn_sim *sim);
/** The current step's time. After a stop: the horizon, or for a quiescent run the last time anything happened. */
double gn_sim_time(const gn_sim *sim);
/** A computed time without its rounding error, so that 0.1 + 0.2 is the clock's 0.3. */
double gn_sim_round_time(gn_sim *sim, double time);
/** How many tokens can never move, apart from those kept in exits. Only a quiescent run can tell; any other gives 0. */
size_t gn_sim_stuck_count(const gn_sim *sim);
gn_sim_stats gn_sim_statistics(const gn_sim *sim);
/** Takes O(tokens in the place). */
gn_place_stats gn_sim_place_statistics(const gn_sim *sim, gn_index place);
/** Starts the counts, the means and the overlap afresh from the present time, as after a warm-up. A stay that began
 *  earlier counts whole when it ends. Takes O(places + tokens). */
void gn_sim_reset_statistics(gn_sim *sim);

/** Reports a busy interval that starts now or later. Those of the holds in activity places are reported unasked. */
void gn_sim_add_activity(gn_sim *sim, const ifs_activity *activity);
/** One more than the highest rank that has been busy; 0 if none has. */
size_t gn_sim_rank_count(const gn_sim *sim);
/** Hidden, exposed and uncertain communication up to the present time. ifs_degrees_of turns them into degrees. */
ifs_times gn_sim_overlap(const gn_sim *sim);
ifs_times gn_sim_rank_overlap(const gn_sim *sim, size_t rank);

/* The run's random stream. */
double gn_sim_uniform(gn_sim *sim);     /* In [0, 1). */
double gn_sim_exponential(gn_sim *sim); /* Of mean 1. */
double gn_sim_normal(gn_sim *sim);      /* Of mean 0 and deviation 1. */

/** "enter", "move", "split", "merge" or "leave". */
const char *gn_event_name(gn_event_kind kind);
/** "running", "quiescent", "horizon", "condition", "interrupted" or "failed". */
const char *gn_stop_name(gn_stop stop);

#ifdef __cplusplus
}
#endif

#endif
