/* The subcommands of gnrun. To add one, define a cli_command in a file of its own, and name it here and in main.c. */
#ifndef CLI_COMMANDS_COMMANDS_H
#define CLI_COMMANDS_COMMANDS_H

#include "cli/support/options.h"

extern const cli_command cli_run_command;
extern const cli_command cli_check_command;
extern const cli_command cli_convert_command;
extern const cli_command cli_components_command;
extern const cli_command cli_draw_command;
extern const cli_command cli_sweep_command;
extern const cli_command cli_sweep_mpi_command;
extern const cli_command cli_mpi_command;
extern const cli_command cli_overlap_command;
extern const cli_command cli_record_command;
extern const cli_command cli_calibrate_command;
extern const cli_command cli_mpp_run_command;
extern const cli_command cli_mpp_synth_command;
extern const cli_command cli_par_command;
extern const cli_command cli_topology_command;
extern const cli_command cli_scaling_command;

#endif
