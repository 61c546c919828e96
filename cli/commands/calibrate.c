/* gnrun calibrate -o FILE.json -- mpirun -n 2 */
#include "cli/commands/commands.h"
#include "cli/support/launch.h"
#include "cli/support/problems.h"
#include "cli/support/table.h"

static void print_summary(const gnmpi_calibration *measured, const gnmpi_machine *machine, const char *path)
{
    static const char *const meanings[] = {[GNMPI_OFFLOAD] = "large messages move while both ranks compute",
                                           [GNMPI_IN_CALL] = "large messages start only inside MPI calls",
                                           [GNMPI_CPU] = "the ranks' own CPUs copy the bytes, inside MPI calls"};
    cli_table table = {.columns = "rrrrrrrr"};
    cli_headings(&table, "bytes|one way ns|exchange ns|L|o|g|G|O");
    for (const gnmpi_timing *at = measured->timings; at < measured->timings + measured->count; at++) {
        cli_cell(&table, "%s|%.0f|%.0f", cli_round(at->bytes).text, at->one_way, at->exchange);
        for (gnmpi_parameter parameter = 0; parameter < GNMPI_EAGER_LIMIT; parameter++)
            cli_cell_number(&table, gnmpi_machine_value(machine, parameter, at->bytes, false));
    }
    cli_table_print(&table);
    table.columns = "ll";
    cli_cell(&table, "eager limit|%s bytes", cli_round(measured->eager_limit).text);
    cli_cell(&table, "progress|%s: %s", gnmpi_progress_name(measured->progress), meanings[measured->progress]);
    cli_cell(&table, "machine file|%s", path);
    cli_table_print_below(&table);
}

static int run(const cli_command *command, char **arguments)
{
    const char *path = NULL;
    double seconds = GNMPI_CALIBRATION_SECONDS;
    const cli_option options[] = {
        {"-o, --output", "FILE", "Where the machine goes, as JSON", cli_text(&path)},
        {"--seconds", "T", "How long to measure (default 1)", cli_number(&seconds)},
        cli_json_option(),
        {"--", "LAUNCHER...", "What starts two ranks, without a program", {0}},
        {0},
    };
    char **launcher = cli_parse(command, arguments, options, NULL);
    if (path == NULL || launcher == NULL)
        cli_usage_error(command, "give a file and a launcher: -o machine.json -- mpirun -n 2");
    if (!(seconds >= 0 && seconds <= GNMPI_MAX_CALIBRATION_SECONDS))
        cli_usage_error(command, "--seconds must be from 0 to %d", GNMPI_MAX_CALIBRATION_SECONDS);

    gnmpi_launch_options launch = cli_launch_options();
    gnmpi_calibrated calibrated;
    gn_error error;
    if (gnmpi_calibrate((const char *const *)launcher, path, seconds, &launch, &calibrated, &error) != GN_OK)
        return cli_fail(&error);
    if (cli_json_wanted())
        gnmpi_calibration_describe(&calibrated, cli_json());
    else
        print_summary(&calibrated.measured, &calibrated.machine, path);
    return CLI_DONE;
}

const cli_command cli_calibrate_command = {
    .name = "calibrate",
    .summary = "Measure what messages cost between two MPI ranks, and write a machine file",
    .example = "gnrun calibrate -o here.json -- mpirun -n 2",
    .run = run,
};
