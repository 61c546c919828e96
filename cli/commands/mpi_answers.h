/* What gnrun mpi prints for a person. */
#ifndef CLI_COMMANDS_MPI_ANSWERS_H
#define CLI_COMMANDS_MPI_ANSWERS_H

#include "cli/support/table.h"

#include <gnet/mpi_patterns.h>

/** What was asked. */
typedef struct cli_mpi_question {
    const char *file; /* NULL for a pattern. */
    gnmpi_pattern pattern;
    const char *machine_name;
    gnmpi_machine machine;
    bool summary_only;
} cli_mpi_question;

/* For any table of two columns. The second adds nothing on a machine without a topology. */
void cli_mpi_add_machine_row(cli_table *table, const char *name, const gnmpi_machine *machine);
void cli_mpi_add_traffic_rows(cli_table *table, const gnmpi_traffic *traffic);

void cli_mpi_print_result(const cli_mpi_question *question, const gnmpi_schedule *schedule, const gnmpi_run *run,
                          const gnmpi_result *result);
void cli_mpi_print_ranking(const cli_mpi_question *question, const gnmpi_standing *standings, size_t count);

#endif
