/* What the commands for timed programs share. */
#ifndef CLI_COMMANDS_MPP_H
#define CLI_COMMANDS_MPP_H

#include "cli/support/options.h"

#include <gnet/mpp.h>

/** The entry for --machine. */
cli_option cli_mpp_machine_option(const char **path);
/** Applies the file, if there is one, and then --set. */
gn_status cli_mpp_change_machine(mpp_machine *machine, const char *path, const cli_settings *settings, gn_error *error);
/** "2 processors of 2 lanes, hypercube". */
void cli_mpp_print_machine(const mpp_machine *machine, int processors);

#endif
