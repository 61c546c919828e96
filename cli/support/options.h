/* Commands and their options. One table gives both the parsing and the help:
 *
 *     const cli_option options[] = {
 *         {"MODEL", NULL, "The net to draw", cli_text(&model)},
 *         {"-o, --output", "FILE", "Where the drawing goes", cli_text(&output)},
 *         {0},
 *     };
 *     cli_parse(command, arguments, options, NULL);
 */
#ifndef CLI_SUPPORT_OPTIONS_H
#define CLI_SUPPORT_OPTIONS_H

#include "base/array.h"
#include "cli/support/exit.h"

#include <gnet/gn.h>

typedef struct cli_command {
    const char *name;    /* One word or several: "mpp run". */
    const char *summary; /* One line. */
    const char *example; /* Whole command lines, one a line. */
    /** `arguments` follow the name, and end with NULL. Gives the exit status. */
    int (*run)(const struct cli_command *command, char **arguments);
} cli_command;

/** Where an option's value goes. What is there beforehand is the default. */
typedef struct cli_target {
    /** Gives NULL, or what was expected instead: "a number". `text` is NULL for a flag, and may be cut up in place. */
    const char *(*read)(char *text, void *variable);
    void *variable;
} cli_target;

typedef struct cli_option {
    const char *name; /* "--seed" or "-o, --output"; an operand "MODEL", "[FILE]" if optional, "FILE..." if repeated. */
    const char *value; /* Its name in the help; NULL for a flag or an operand. */
    const char *help;
    cli_target target;
} cli_option;

/** The names and values point into the arguments. free(settings.items) releases it. */
typedef GNI_ARRAY(gn_setting) cli_settings;

cli_target cli_flag(bool *variable);
cli_target cli_text(const char **variable);
cli_target cli_number(double *variable);  /* May be `inf`, but not NaN. */
cli_target cli_count(uint64_t *variable); /* Also as `1e6`. */
/** NAME=VALUE[,...], added to what is there. Commas within brackets or double quotes belong to the value.
 *  Quotes around a whole value are dropped. */
cli_target cli_pairs(cli_settings *variable);
/** The same, but it points to --vary when a name has several values. */
cli_target cli_pairs_of_sweep(cli_settings *variable);

/** The entry for --json, which is read before any parsing: see cli_json_wanted. */
cli_option cli_json_option(void);
/** The entry for --set. */
cli_option cli_set_option(cli_settings *params);

/** Reads the arguments by two tables that end with {0}; `shared` may be NULL. Exits after --help or bad usage.
 *  What follows `--` is operands, or, if a table has the name "--", is returned unread; else the result is NULL. */
char **cli_parse(const cli_command *command, char **arguments, const cli_option *own, const cli_option *shared);

/** Says what is wrong and where help is, and exits. `command` may be NULL. */
_Noreturn void cli_usage_error(const cli_command *command, const char *format, ...) GN_PRINTF(2, 3);

#endif
