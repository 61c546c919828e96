/* Starting MPI jobs, for gnrun record and gnrun calibrate. */
#ifndef CLI_SUPPORT_LAUNCH_H
#define CLI_SUPPORT_LAUNCH_H

#include <gnet/mpi/launch.h>

/** Prints what it hears to standard error at once. */
gn_reporter cli_warning_printer(void);
/** With these, Ctrl-C and requests to stop are left to the job while it runs. */
gnmpi_launch_options cli_launch_options(void);

#endif
