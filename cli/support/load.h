/* Loading a model for a command. */
#ifndef CLI_SUPPORT_LOAD_H
#define CLI_SUPPORT_LOAD_H

#include "base/text.h"
#include "cli/support/options.h"
#include "cli/support/problems.h"

typedef struct cli_model {
    const char *path;
    const cli_settings *params;
    gn_engine engine;
    const gni_text *text; /* Of a file that has been read already, or NULL. */
} cli_model;

/** Loads a model and collects its problems. NULL if there are errors among them. */
gn_net *cli_load_quietly(cli_model model, cli_problems *problems);
/** Loads a model and prints its warnings. NULL once its errors are reported, as by cli_fail. */
gn_net *cli_load(cli_model model);

#endif
