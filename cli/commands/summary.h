/* A run's results for a person, in about a screen however large the net. */
#ifndef CLI_COMMANDS_SUMMARY_H
#define CLI_COMMANDS_SUMMARY_H

#include <gnet/gn.h>

void cli_print_summary(gn_sim *sim);

#endif
