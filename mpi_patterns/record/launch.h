/* Starting MPI jobs. */
#ifndef MPI_PATTERNS_RECORD_LAUNCH_H
#define MPI_PATTERNS_RECORD_LAUNCH_H

#include "mpi_patterns/record/files.h"

#include <gnet/mpi/launch.h>

typedef struct gnmpii_job {
    const char *const *command;
    char *const *environment;
    int output;   /* The descriptor for its standard output. */
    bool is_deaf; /* It gets none of our standard input. */
} gnmpii_job;

/** One of the files that are built with an MPI library: "gnet-recorder.so" or "gnet-calibrate". */
gn_status gnmpii_find_helper(const char *name, const gnmpi_launch_options *options, gnmpii_path *out, gn_error *error);
/** Runs it to its end. The exit status is as a shell gives it. */
gn_status gnmpii_launch(gnmpii_job job, const gnmpi_launch_options *options, int *exit_status, gn_error *error);

/** gnmpi_calibrate, which fails if the ranks had less than that share of their CPUs. */
gn_status gnmpii_calibrate(const char *const *launcher, const char *path, double seconds, double least_cpu_share,
                           const gnmpi_launch_options *options, gnmpi_calibrated *out, gn_error *error);

#endif
