/* How the threads of a rank wait for each other in a replay. A recording does not show that, so it is guessed. */
#ifndef MPI_PATTERNS_RECORD_THREADS_H
#define MPI_PATTERNS_RECORD_THREADS_H

#include "mpi_patterns/record/recording.h"

/** The arrays are NULL if no rank has several threads. */
typedef struct gnmpii_thread_plan {
    uint32_t *next;     /* By call: the one that follows it on its thread, or GNMPII_NONE. */
    uint32_t *waker;    /* By call: an earlier one of another thread, whose return it waited for, or GNMPII_NONE. */
    bool *is_unawaited; /* By operation: waiting for it could be a deadlock that only the guesses make. */
} gnmpii_thread_plan;

/** The time before a call: its thread computes, waits for the waker if there is one, and computes again. */
typedef struct gnmpii_gap {
    int64_t before;
    uint32_t waker;
    int64_t after;
} gnmpii_gap;

/** False without memory. The plan must be released either way. */
bool gnmpii_plan_threads(const gnmpi_recording *recording, gnmpii_thread_plan *plan);
void gnmpii_release_thread_plan(gnmpii_thread_plan *plan);
gnmpii_gap gnmpii_gap_before(const gnmpi_recording *recording, const gnmpii_thread_plan *plan,
                             const gnmpii_recorded_rank *rank, uint32_t call);

/** Takes back those guesses that could make a deadlock on some machine. False without memory. */
bool gnmpii_rehearse(const gnmpi_recording *recording, gnmpii_thread_plan *plan);

#endif
