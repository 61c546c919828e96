/* gnrun overlap TRACE... */
#ifndef CLI_COMMANDS_PROFILE_H
#define CLI_COMMANDS_PROFILE_H

#include "cli/support/report.h"

/** Gives the exit status. */
int cli_overlap_of_profile(const char *const *paths, size_t count, cli_report *report);

#endif
