/* Telling the user what is wrong: as FILE:LINE: message on standard error, and under --json also as `errors`. */
#ifndef CLI_SUPPORT_PROBLEMS_H
#define CLI_SUPPORT_PROBLEMS_H

#include "base/arena.h"
#include "base/array.h"
#include "cli/support/exit.h"
#include "cli/support/json.h"

#include <stdio.h>

/** Reports the failure of a command, after whatever cli_json has been told, and gives CLI_FAILED. */
int cli_fail(const gn_error *error);

/** All that is wrong with an input. All zero is an empty list. */
typedef struct cli_problems {
    GNI_ARRAY(struct cli_problem) list;
    size_t counts[GN_NOTE + 1]; /* By severity. */
    gni_arena strings;
} cli_problems;

/** Collects what it hears in `problems`. */
gn_reporter cli_problems_reporter(cli_problems *problems);
/** Adds the failure of a call, unless its reporter has heard an error already. */
void cli_problems_add_failure(cli_problems *problems, const gn_error *error);
/** Prints those of severity `mildest` or worse, by file and line. */
void cli_problems_print(cli_problems *problems, gn_severity mildest, FILE *stream);
/** Adds the lists `errors` and `warnings`; the second also has the notes. */
void cli_problems_describe(cli_problems *problems, gn_sink *sink);
/** Reports the errors, as cli_fail does one. */
void cli_problems_fail(cli_problems *problems);
void cli_problems_release(cli_problems *problems);

#endif
