/* Sweeps over MPI patterns, schedules and machines. */
#ifndef GNET_MPI_SWEEP_H
#define GNET_MPI_SWEEP_H

#include <gnet/gn/sweep.h>
#include <gnet/mpi/machine.h>
#include <gnet/mpi/patterns.h>

#ifdef __cplusplus
extern "C" {
#endif

/** The sweep may set or vary `machine`, any key of gnmpi_machine_set, `algorithm` and `library`; for a pattern also
 * `pattern`, `ranks`, `bytes`, `iterations`, `compute`, `spread`, `overlapped`, `slices`, `root` and `segment`.
 *
 *  The pattern's algorithm "all" adds an axis of its algorithms. The metrics come from gnmpi_figures_describe. */
typedef struct gnmpi_study {
    const gnmpi_schedule *schedule; /* The first of these three that is given counts. */
    const char *file;               /* Read with the pattern's `algorithm` and `library`. */
    gnmpi_pattern pattern;          /* Start from gnmpi_pattern_defaults. Each run has its own seed. */
    const gnmpi_machine *machine;   /* NULL for gnmpi_usual_machine. */
    const gn_sim_options *options;  /* NULL for the defaults. Of its seed and console, only `may_use_file` is used. */
    gn_reporter reporter;           /* Hears of each set or varied key that has no effect at any point. */
} gnmpi_study;

/** As gn_sweep_run. A deadlock is a failed run. */
gn_status gnmpi_sweep_run(gn_sweep *sweep, const gnmpi_study *study, gn_error *error);

#ifdef __cplusplus
}
#endif

#endif
