/* The summary of a command that writes a net to a file. */
#ifndef CLI_SUPPORT_WRITTEN_H
#define CLI_SUPPORT_WRITTEN_H

#include "cli/support/problems.h"

#include <gnet/gn/net.h>

/** As a line or as JSON. `notes`, which may be NULL, go to standard error or into the document. */
void cli_print_written_net(const gn_net *net, const char *path, const char *format, cli_problems *notes);

#endif
