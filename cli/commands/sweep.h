/* What gnrun and gnrun-mpi share of a sweep. */
#ifndef CLI_COMMANDS_SWEEP_H
#define CLI_COMMANDS_SWEEP_H

#include "cli/support/options.h"

/** Runs cli_sweep_command or cli_sweep_mpi_command. `options` has the link, and the number of threads by default. */
int cli_sweep(const cli_command *command, char **arguments, gn_sweep_options options);

typedef GNI_ARRAY(const char *) cli_names;

typedef struct cli_sweep_view {
    const gn_sweep *sweep;
    const char *output;
    size_t runs;
    double confidence;
    cli_names shown;             /* The metrics that were asked for, if any. */
    const char *const *headline; /* Otherwise these, as far as they were recorded, and chars.NAME. Ends with NULL. */
} cli_sweep_view;

void cli_sweep_print(const cli_sweep_view *view);
/** Names the first few on standard error. */
void cli_sweep_report_failures(const cli_sweep_view *view);

#endif
