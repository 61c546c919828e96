/* Recordings, as gnrun record, gnrun overlap and gnrun mpi show them. */
#ifndef CLI_COMMANDS_RECORDED_H
#define CLI_COMMANDS_RECORDED_H

#include "cli/support/launch.h"
#include "cli/support/options.h"
#include "cli/support/report.h"

/** Such as "2 ranks for 31.2 ms: 4004 calls, ...". */
gnmpi_description cli_describe_recorded_run(const gnmpi_recorded_run *run);

/** gnrun overlap DIR. `machine_name` may be NULL. Gives the exit status. */
int cli_overlap_of_recording(const char *folder, const char *machine_name, const cli_settings *changes,
                             cli_report *report);

#endif
