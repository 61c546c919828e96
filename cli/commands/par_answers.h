/* The summary that gnrun par prints for a person. */
#ifndef CLI_COMMANDS_PAR_ANSWERS_H
#define CLI_COMMANDS_PAR_ANSWERS_H

#include <gnet/par.h>

typedef struct cli_par_answer {
    const char *file, *machine_name;
    gnmpi_machine machine;
    par_options options;
    bool summary_only;
    par_program *program;
    par_graph *graph;
    par_result result;
} cli_par_answer;

void cli_par_print(const cli_par_answer *answer);

#endif
