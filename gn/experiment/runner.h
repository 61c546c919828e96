/* The threads of one process that run a sweep.
 *
 * A worker exchanges the outcomes of one batch of rows for the next batch: directly on rank 0, and by message
 * elsewhere. The caller's thread is the coordinator. It alone touches the table, the file and the caller's callback,
 * and answers the other ranks. If it has no workers, it does the runs itself and sees to the rest in between. */
#ifndef GN_EXPERIMENT_RUNNER_H
#define GN_EXPERIMENT_RUNNER_H

#include "base/figures.h"
#include "gn/experiment/file.h"
#include "gn/experiment/sources.h"

#include <pthread.h>
#include <stdatomic.h>

/** Consecutive rows of one point. An empty batch dismisses the worker. */
typedef struct gni_batch {
    uint64_t first, count;
} gni_batch;

/** What a worker asks for: `count` rows if they are of the point that it has timed, and otherwise one. */
typedef struct gni_request {
    uint64_t point, count;
} gni_request;

/** A point that is being worked on, with what its runs share. */
typedef struct gni_point {
    struct gni_point *next;
    size_t index, users;
    pthread_mutex_t preparing; /* Guards the rest. */
    bool is_ready;
    void *prepared;
    gn_error failure;
    size_t setting_count;
    gn_setting settings[];
} gni_point;

typedef struct gni_runner {
    gn_sweep *sweep;
    const gn_study *study;
    uint64_t agreement; /* A digest of all that the ranks must see alike. */
    atomic_bool has_begun, stopping;

    pthread_mutex_t lock; /* Guards this group. */
    pthread_cond_t worker_left;
    size_t next_row, workers_left;
    gni_text inbox; /* Outcomes that the coordinator has not filed yet. */
    gni_point *points_in_use;
    gn_error failure;

    pthread_mutex_t link_lock; /* Guards the link, on ranks other than 0. */

    /* The coordinator's. */
    gni_sweep_file file;
    int ranks_at_work;
    double next_round;
} gni_runner;

/** A worker keeps one for all its runs. */
struct gn_trial {
    gni_runner *runner;
    gni_point *point;
    gni_text outcomes;
    uint64_t seed;
    const char *trace; /* NULL unless this run is traced. */
    bool is_coordinator, abandoned;
    gni_text sources; /* See sources.h. */
    gni_hashed_files hashed;
    gni_figure_sink figures;
};

/* runner.c */
/** Stops the sweep, which ends with the first such error. */
void gni_runner_fail(gni_runner *runner, const gn_error *error);
void gni_runner_out_of_memory(gni_runner *runner);
/** On rank 0: takes outcomes in, and deals out a batch. */
gni_batch gni_runner_exchange(gni_runner *runner, gni_request request, const char *outcomes, size_t size);
/** The coordinator's duties, as far as they are due. Gives whether another rank was heard from. */
bool gni_runner_coordinate(gni_runner *runner);

/* worker.c */
/** Prepares the point, unless another thread has. NULL, with the sweep failed, without memory. */
gni_point *gni_point_enter(gni_runner *runner, size_t index);
/** Accepts NULL. */
void gni_point_leave(gni_runner *runner, gni_point *point);
void gni_work(gni_runner *runner, bool is_coordinator);

/* trial.c */
void gni_trial_init(gn_trial *trial, gni_runner *runner, bool is_coordinator);
void gni_trial_release(gn_trial *trial);
/** Makes the first run again, with the trace, since its row may have come from the file or from another rank. */
void gni_trace_first_run(gni_runner *runner);
/** Runs a row, and appends its outcome unless it was abandoned. */
void gni_trial_run(gn_trial *trial, size_t row);
/** Adds their rows to the table. False without memory. */
bool gni_add_outcomes(gn_sweep *sweep, const gni_text *outcomes);

/* link.c */
/** gni_runner_exchange, from another rank. */
gni_batch gni_link_exchange(gni_runner *runner, gni_request request, const gni_text *outcomes);
/** Another rank's last message, once all its workers have left. */
void gni_link_sign_off(gni_runner *runner);
/** On rank 0: answers a message, if one has come. */
bool gni_link_serve(gni_runner *runner);

#endif
