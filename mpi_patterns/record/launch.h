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

static inline size_t gnmpii_count_words(const char *const *command)
{
    size_t words = 0;
    while (command[words] != NULL)
        words++;
    return words;
}

/** One of the files that are built with an MPI library: "gnet-recorder.so" or "gnet-calibrate". */
gn_status gnmpii_find_helper(const char *name, const gnmpi_launch_options *options, gnmpii_path *out, gn_error *error);
/** Whether it is mpirun or mpiexec. */
bool gnmpii_is_launcher(const char *program);
/** Starts two ranks as that launcher's command started its own, and lacks only a program. free() it, but not its words.
 *  NULL without memory. */
const char **gnmpii_launcher_of_two(const char *const *command);
/** Runs it to its end. The exit status is as a shell gives it. */
gn_status gnmpii_launch(gnmpii_job job, const gnmpi_launch_options *options, int *exit_status, gn_error *error);

/** gnmpi_calibrate, which fails if the ranks had less than that share of their CPUs. */
gn_status gnmpii_calibrate(const char *const *launcher, const char *path, double seconds, double least_cpu_share,
                           const gnmpi_launch_options *options, gnmpi_calibrated *out, gn_error *error);

#endif
