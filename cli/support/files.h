/* Keeping a command's outputs off its inputs, and off each other. A clash is bad usage. */
#ifndef CLI_SUPPORT_FILES_H
#define CLI_SUPPORT_FILES_H

#include "base/output.h"
#include "cli/support/options.h"

#include <gnet/mpi/schedule.h>

/** Exits with bad usage if writing `output` would destroy `input`, or an output that an earlier call named.
 *  Either may be NULL. */
void cli_protect_input(const cli_command *command, const char *input, const char *output);

/* The files that a model or a schedule was read from, against each output that cli_protect_input has seen. They exit on
 * a clash. */
void cli_protect_net(const gn_net *net);
void cli_protect_schedule(const gnmpi_schedule *schedule);

/** For the files that turn up during a run, in any thread. It remembers a clash, so that open outputs can be discarded
 *  before cli_exit_on_clash. */
bool cli_may_use_file(const char *path, void *user);
bool cli_has_clash(void);
void cli_exit_on_clash(void);

/** For work that was cut short: an earlier result stays, and the user is told where this one goes. */
void cli_keep_earlier(gni_output *output);

#endif
