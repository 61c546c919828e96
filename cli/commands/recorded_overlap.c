/* gnrun overlap DIR */
#include "cli/commands/mpi_answers.h"
#include "cli/commands/recorded.h"
#include "cli/support/degrees.h"
#include "cli/support/problems.h"

#include <stdlib.h>

enum { MOST_SHOWN = 10 };

static void print_sites(const gnmpi_recorded_overlap *found)
{
    cli_table table = {.columns = "llrrrrr"};
    cli_headings(&table, "started at|by|calls|mu|nu|pi|exposed ns");
    size_t rows = 0;
    for (size_t i = 0; i < gnmpi_recording_run(found->recording).sites; i++) {
        ifs_times times = found->sites[found->site_order[i]];
        if (ifs_communication(times) == 0 || rows++ >= MOST_SHOWN)
            continue;
        gnmpi_call_site site = gnmpi_recording_site(found->recording, found->site_order[i]);
        cli_cell(&table, "%s|%s", gnmpi_call_site_place(&site).text, site.function);
        cli_cell_count(&table, site.tally.calls);
        cli_cell_degrees(&table, times);
    }
    cli_table_print_first(&table, MOST_SHOWN, rows);
}

static void print_ranks(const gnmpi_recorded_overlap *found)
{
    cli_table table = {.columns = "lrrrrrr"};
    cli_headings(&table, "rank|mu|nu|pi|exposed ns|in MPI ns|computing ns");
    size_t count = (size_t)gnmpi_recording_run(found->recording).ranks;
    for (size_t i = 0; i < count && i < MOST_SHOWN; i++) {
        size_t rank = found->rank_order[i];
        cli_cell_count(&table, rank);
        cli_cell_degrees(&table, found->ranks[rank]);
        cli_cell_number(&table, gnmpi_recording_rank(found->recording, (int)rank).tally.time_inside);
        cli_cell_number(&table, found->ranks[rank].computation);
    }
    cli_table_print_first(&table, MOST_SHOWN, count);
}

static void print_summary(const char *folder, const gnmpi_recorded_overlap *found)
{
    gnmpi_recorded_run run = gnmpi_recording_run(found->recording);
    cli_table table = {.columns = "ll"};
    cli_cell(&table, "recording|%s, %s", folder, cli_describe_recorded_run(&run).text);
    cli_mpi_add_machine_row(&table, found->machine_name, &found->machine);
    cli_table_print(&table);
    putchar('\n');
    cli_print_degrees(found->times, " ns", "the timing decides every transfer");
    if (ifs_communication(found->times) > 0) {
        print_sites(found);
        print_ranks(found);
    }
}

static gn_status measure(const gnmpi_recording *recording, const char *machine_name, const cli_settings *changes,
                         gnmpi_recorded_overlap **out, gn_error *error)
{
    char *usual = gnmpi_recording_machine(recording);
    cli_require_memory(usual != NULL);
    gnmpi_machine machine;
    gn_status status = gnmpi_machine_load(&machine, machine_name != NULL ? machine_name : usual, error);
    free(usual);
    for (size_t i = 0; i < changes->count && status == GN_OK; i++)
        status = gnmpi_machine_set(&machine, changes->items[i].name, changes->items[i].value, error);
    return status ? status
                  : gnmpi_recording_measure(recording, &machine, machine_name, cli_warning_printer(), out, error);
}

static int answer_with(const char *folder, const gnmpi_recorded_overlap *found, cli_report *report)
{
    gn_report_add_recorded_overlap(report->page, found);
    if (!cli_report_end(report, NULL))
        return CLI_FAILED;
    if (cli_json_wanted())
        gnmpi_recorded_overlap_describe(found, cli_json());
    else
        print_summary(folder, found);
    return CLI_DONE;
}

int cli_overlap_of_recording(const char *folder, const char *machine_name, const cli_settings *changes,
                             cli_report *report)
{
    gnmpi_recording *recording;
    gnmpi_recorded_overlap *found = NULL;
    gn_error error;
    gn_status status = gnmpi_recording_read(folder, &recording, &error);
    status = status ? status : measure(recording, machine_name, changes, &found, &error);
    int exit_status = status == GN_OK ? answer_with(folder, found, report) : cli_fail(&error);
    gnmpi_recorded_overlap_destroy(found);
    gnmpi_recording_destroy(recording);
    return exit_status;
}
