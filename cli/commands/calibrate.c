/* gnrun calibrate -o FILE.json -- mpirun -n 2 */
#include "base/error.h"
#include "base/output.h"
#include "cli/commands/commands.h"
#include "cli/support/launch.h"
#include "cli/support/problems.h"
#include "cli/support/table.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_OUTPUT = 1 << 20, MOST_SECONDS = 3600 };
static const double LEAST_CPU_SHARE = 0.8;

static gn_status run_program(char *const *launcher, double seconds, FILE *output, gn_error *error)
{
    cli_path program;
    gn_status status = cli_find_mpi_helper("gnet-calibrate", &program, error);
    gni_digits duration = gni_format_number(seconds);
    GNI_ARRAY(char *) command = {0};
    for (; *launcher != NULL; launcher++)
        cli_require_memory(GNI_PUSH(command, *launcher));
    cli_require_memory(GNI_PUSH(command, program.text) && GNI_PUSH(command, duration.text) && GNI_PUSH(command, NULL));
    int exit_status = 0;
    status = status ? status : cli_launch(command.items, fileno(output), &exit_status, error);
    if (exit_status != 0)
        status = gni_fail(error, GN_ERR_RUN, "the calibration failed: '%s' ended with status %d", command.items[0],
                          exit_status);
    free(command.items);
    return status;
}

static gn_status measure(char *const *launcher, double seconds, gnmpi_calibration *measured, gn_error *error)
{
    FILE *output = tmpfile();
    if (output == NULL)
        return gni_fail(error, GN_ERR_FILE, "no temporary file can be made: %s", strerror(errno));
    char *text = calloc(MOST_OUTPUT + 1, 1);
    cli_require_memory(text != NULL);
    gn_status status = run_program(launcher, seconds, output, error);
    rewind(output);
    text[fread(text, 1, MOST_OUTPUT, output)] = '\0';
    if (status != GN_OK)
        fputs(text, stderr); /* Launchers explain themselves on standard output. */
    status = status ? status : gnmpi_calibration_parse(text, measured, error);
    free(text);
    fclose(output);
    return status;
}

gn_status cli_calibrate(char *const *launcher, double seconds, const char *path, gnmpi_calibration *measured,
                        gnmpi_machine *machine, gn_error *error)
{
    gni_output output = {0};
    gn_status status = gni_output_open(&output, path, error);
    status = status ? status : measure(launcher, seconds, measured, error);
    status = status ? status : gnmpi_calibration_fit(measured, machine, error);
    if (status == GN_OK) {
        char *json = gnmpi_machine_json(machine);
        cli_require_memory(json != NULL);
        gni_output_write(&output, json, strlen(json));
        free(json);
        status = gni_output_commit(&output, error);
    }
    gni_output_discard(&output);
    return status;
}

static void print_json(const gnmpi_calibration *measured, const gnmpi_machine *machine)
{
    cJSON *document = cJSON_CreateObject();
    cli_json_add_number(document, "eager_limit", measured->eager_limit);
    cJSON_AddStringToObject(document, "progress", gnmpi_progress_name(measured->progress));
    cli_json_add_number(document, "cpu_share", measured->cpu_share);
    cJSON *sizes = cJSON_AddArrayToObject(document, "sizes");
    for (const gnmpi_timing *at = measured->timings; at < measured->timings + measured->count; at++) {
        cJSON *size = cli_json_append_object(sizes);
        cli_json_add_number(size, "bytes", at->bytes);
        cli_json_add_number(size, "one_way", at->one_way);
        cli_json_add_number(size, "exchange", at->exchange);
        for (gnmpi_parameter parameter = 0; parameter < GNMPI_EAGER_LIMIT; parameter++)
            cli_json_add_number(size, gnmpi_parameter_name(parameter),
                                gnmpi_machine_value(machine, parameter, at->bytes, false));
    }
    cli_json_print(document);
}

static void print_summary(const gnmpi_calibration *measured, const gnmpi_machine *machine, const char *path)
{
    static const char *const meanings[] = {[GNMPI_OFFLOAD] = "large messages move while both ranks compute",
                                           [GNMPI_IN_CALL] = "large messages start only inside MPI calls",
                                           [GNMPI_CPU] = "the ranks' own CPUs copy the bytes, inside MPI calls"};
    cli_table table = {.columns = "rrrrrrrr"};
    cli_headings(&table, "bytes|one way ns|exchange ns|L|o|g|G|O");
    for (const gnmpi_timing *at = measured->timings; at < measured->timings + measured->count; at++) {
        cli_cell_number(&table, at->bytes);
        cli_cell(&table, "%.0f", at->one_way);
        cli_cell(&table, "%.0f", at->exchange);
        for (gnmpi_parameter parameter = 0; parameter < GNMPI_EAGER_LIMIT; parameter++)
            cli_cell_number(&table, gnmpi_machine_value(machine, parameter, at->bytes, false));
    }
    cli_table_print(&table);
    putchar('\n');
    table = (cli_table){.columns = "ll"};
    cli_cell(&table, "eager limit");
    cli_cell(&table, "%s bytes", cli_round(measured->eager_limit).text);
    cli_cell(&table, "progress");
    cli_cell(&table, "%s: %s", gnmpi_progress_name(measured->progress), meanings[measured->progress]);
    cli_cell(&table, "machine file");
    cli_cell(&table, "%s", path);
    cli_table_print(&table);
}

static int run(const cli_command *command, char **arguments)
{
    const char *path = NULL;
    double seconds = 1;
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
    if (!(seconds >= 0 && seconds <= MOST_SECONDS))
        cli_usage_error(command, "--seconds must be from 0 to %d", MOST_SECONDS);

    gnmpi_calibration measured;
    gnmpi_machine machine;
    gn_error error;
    if (cli_calibrate(launcher, seconds, path, &measured, &machine, &error) != GN_OK)
        return cli_fail(&error);
    if (measured.cpu_share < LEAST_CPU_SHARE)
        fprintf(stderr, "%s: warning: the ranks ran only %.0f%% of the time; calibrate again on an idle machine\n",
                path, 100 * measured.cpu_share);
    if (cli_json_wanted())
        print_json(&measured, &machine);
    else
        print_summary(&measured, &machine, path);
    return CLI_DONE;
}

const cli_command cli_calibrate_command = {
    .name = "calibrate",
    .summary = "Measure what messages cost between two MPI ranks, and write a machine file",
    .example = "gnrun calibrate -o here.json -- mpirun -n 2",
    .run = run,
};
