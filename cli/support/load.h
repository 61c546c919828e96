/* Loading a model for a command. */
#ifndef CLI_SUPPORT_LOAD_H
#define CLI_SUPPORT_LOAD_H

#include "base/text.h"
#include "cli/support/options.h"
#include "cli/support/problems.h"

/** Loads a model and collects its problems. NULL if there are errors among them. */
gn_net *cli_load_quietly(const char *path, const cli_settings *params, cli_problems *problems);
/** Loads a model and prints its warnings. NULL once its errors are reported, as by cli_fail. */
gn_net *cli_load(const char *path, const cli_settings *params);
gn_net *cli_load_for(const char *path, const cli_settings *params, gn_engine engine);
/** For a file that has been read already. */
gn_net *cli_load_text(const char *path, const gni_text *text, const cli_settings *params);

#endif
