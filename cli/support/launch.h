/* Starting MPI jobs, for gnrun record and gnrun calibrate. */
#ifndef CLI_SUPPORT_LAUNCH_H
#define CLI_SUPPORT_LAUNCH_H

#include <gnet/mpi/record.h>

#include <limits.h>

typedef struct cli_path {
    char text[PATH_MAX];
} cli_path;

cli_path cli_path_in(const char *folder, const char *name);
/** One of the files that are built with an MPI library: "gnet-recorder.so" or "gnet-calibrate". */
gn_status cli_find_mpi_helper(const char *name, cli_path *out, gn_error *error);

/** Runs a command to its end, with `output` as its standard output. Ctrl-C and requests to stop are left to it. The
 *  exit status is as a shell gives it. */
gn_status cli_launch(char *const *command, int output, int *exit_status, gn_error *error);

/** Runs the calibration program under `launcher`, such as mpirun -n 2, and writes the machine file. */
gn_status cli_calibrate(char *const *launcher, double seconds, const char *path, gnmpi_calibration *measured,
                        gnmpi_machine *machine, gn_error *error);

#endif
