/* Running real MPI jobs, as `gnrun record` and `gnrun calibrate` do. These need the recorder and the calibration
 * program, which only a gnet that was built with an MPI library has. A command is a list of words that ends with NULL.
 */
#ifndef GNET_MPI_LAUNCH_H
#define GNET_MPI_LAUNCH_H

#include <gnet/mpi/record.h>

#ifdef __cplusplus
extern "C" {
#endif

enum { GNMPI_CALIBRATION_SECONDS = 1 /* The default. */, GNMPI_MAX_CALIBRATION_SECONDS = 3600 };

/** All zero is a valid default, and so is a NULL pointer to it. */
typedef struct gnmpi_launch_options {
    /** The folder of those two. By default it is ../libexec/gnet from this program, or from a gnrun on the PATH. */
    const char *helpers;
    bool no_calibration;   /* Do not measure the machine after a recording. */
    bool output_to_stderr; /* For the recorded program's standard output. */
    gn_reporter reporter;  /* Hears warnings and, as a note, what a launcher printed when a calibration failed. */
    /** Hears the id of each process that is started, and 0 when it has ended, so that signals can be passed on. */
    void (*on_process)(int id, void *user);
    void *user;
} gnmpi_launch_options;

/** Runs a command, such as mpirun -n 2 ./program, and records it in `folder`. A command that fails is no error, as long
 *  as something was recorded. `*exit_status` is its status as a shell gives it, or 0 if it did not run. The caller owns
 *  `*out`, which is NULL on failure. */
gn_status gnmpi_record(const char *const *command, const char *folder, const gnmpi_launch_options *options,
                       int *exit_status, gnmpi_recording **out, gn_error *error);
/** What `gnrun record --json` prints. */
void gnmpi_record_describe(const gnmpi_recording *recording, int exit_status, gn_sink *sink);

typedef struct gnmpi_calibrated {
    gnmpi_calibration measured;
    gnmpi_machine machine; /* Fitted to that. */
} gnmpi_calibrated;

/** Measures two ranks that `launcher` starts, such as mpirun -n 2. Unless `path` is NULL, it saves the machine there,
 *  in place of nothing but an earlier calibration. */
gn_status gnmpi_calibrate(const char *const *launcher, const char *path, double seconds,
                          const gnmpi_launch_options *options, gnmpi_calibrated *out, gn_error *error);
/** What `gnrun calibrate --json` prints. */
void gnmpi_calibration_describe(const gnmpi_calibrated *calibrated, gn_sink *sink);

#ifdef __cplusplus
}
#endif

#endif
