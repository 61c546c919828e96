/* gnrun overlap FILE.csv, and the options for recordings and traces */
#include "cli/commands/commands.h"
#include "cli/commands/profile.h"
#include "cli/commands/recorded.h"
#include "cli/support/degrees.h"
#include "cli/support/files.h"
#include "cli/support/problems.h"

#include <gnet/mpi/profile.h>

#include <stdlib.h>

enum { MOST_RANKS = 10 };

static double delay_of(const ifs_table *measured, ifs_kind kind)
{
    return ifs_delay(measured->estimated[kind], measured->actual[kind]);
}

static void add_delay_row(cli_table *table, const char *name, double delay, const char *activity)
{
    cli_cell(table, "%s|%s|%s, actual / estimated - 1%s", name, cli_round(delay).text, activity,
             ifs_delay_is_degree(delay) ? ""
             : delay < 0                ? "; below 0: it finished early"
                                        : "; above 1: it more than doubled");
}

static void print_formulas(const ifs_table *measured)
{
    ifs_times times = measured->times;
    double t_x = times.computation, t_y = ifs_communication(times), t_o = ifs_busy_time(times);
    cli_table table = {.columns = "lrl"};
    cli_cell(&table, "t_x|%s|computing", cli_round(t_x).text);
    cli_cell(&table, "t_y|%s|communicating", cli_round(t_y).text);
    cli_cell(&table, "t_o|%s|doing either", cli_round(t_o).text);
    cli_cell(&table, "mu_m|%s|(t_x + t_y - t_o) / t_y, on schedule or not",
             cli_round(ifs_measured_degree(t_x, t_y, t_o)).text);
    add_delay_row(&table, "pi(T_comp)", delay_of(measured, IFS_COMPUTE), "computation");
    add_delay_row(&table, "pi(T_c)", delay_of(measured, IFS_COMMUNICATE), "communication");
    cli_table_print_below(&table);
}

static int most_exposed_first(const void *first, const void *second)
{
    const ifs_table_rank *a = *(const ifs_table_rank *const *)first, *b = *(const ifs_table_rank *const *)second;
    if (a->times.exposed != b->times.exposed)
        return a->times.exposed > b->times.exposed ? -1 : 1;
    return (a > b) - (a < b);
}

static void print_ranks(const ifs_table *measured)
{
    size_t count = measured->rank_count;
    const ifs_table_rank **order = calloc(count, sizeof *order);
    cli_require_memory(order != NULL);
    for (size_t i = 0; i < count; i++)
        order[i] = &measured->ranks[i];
    qsort(order, count, sizeof *order, most_exposed_first);
    cli_table table = {.columns = "lrrrr"};
    cli_headings(&table, "rank|mu|nu|pi|exposed");
    for (size_t i = 0; i < count && i < MOST_RANKS; i++) {
        cli_cell(&table, "%s", order[i]->name);
        cli_cell_degrees(&table, order[i]->times);
    }
    cli_table_print_first(&table, MOST_RANKS, count);
    free(order);
}

static void print_summary(const ifs_table *measured)
{
    printf("%zu activit%s on %zu rank%s\n\n", measured->activity_count, measured->activity_count == 1 ? "y" : "ies",
           measured->rank_count, cli_plural(measured->rank_count));
    cli_print_degrees(measured->times, "", "no overrun falls on communication");
    print_formulas(measured);
    if (measured->rank_count > 1)
        print_ranks(measured);
}

static int measure_table(const char *path, cli_report *report)
{
    ifs_table *measured;
    gn_error error;
    if (gn_report_read_table(report->page, path, &measured, &error) != GN_OK)
        return cli_fail(&error);
    bool reported = cli_report_end(report, NULL);
    if (reported && cli_json_wanted())
        ifs_table_describe(measured, cli_json());
    else if (reported)
        print_summary(measured);
    ifs_table_destroy(measured);
    return reported ? CLI_DONE : CLI_FAILED;
}

typedef GNI_ARRAY(char *) path_list;

static const char *add_path(char *text, void *paths)
{
    cli_require_memory(GNI_PUSH(*(path_list *)paths, text));
    return NULL;
}

static int run(const cli_command *command, char **arguments)
{
    path_list paths = {0};
    const char *machine = NULL;
    cli_settings changes = {0};
    cli_report report = {0};
    const cli_option options[] = {
        {"FILE...", NULL, "A recording's folder, an OTF2 anchor file, PyTorch traces or their folder, or a CSV table",
         (cli_target){add_path, &paths}},
        {"--machine", "NAME", "What a recording was made on (default: its machine.json)", cli_text(&machine)},
        {"--set", "KEY=VALUE,...", "Changes to that machine", cli_pairs(&changes)},
        cli_report_option(&report),
        cli_json_option(),
        {0},
    };
    cli_parse(command, arguments, options, NULL);
    const char *path = paths.items[0];
    bool is_profile = paths.count > 1 || gnmpi_is_profile(path);
    bool is_recording = !is_profile && gnmpi_is_recording(path);
    if (paths.count > 1 && gnmpi_is_recording(path) && !gnmpi_is_profile(path))
        cli_usage_error(command, "only PyTorch traces can be measured together, and '%s' is not one", path);
    if (!is_recording && (machine != NULL || changes.count > 0))
        cli_usage_error(command, "--machine and --set are for a recording, and '%s' is not one", path);
    for (size_t i = 0; i < paths.count; i++)
        cli_protect_input(command, paths.items[i], i == 0 ? report.path : NULL);
    cli_protect_input(command, machine, NULL);
    int status = CLI_FAILED;
    if (cli_report_begin(&report, path, &changes))
        status = is_profile     ? cli_overlap_of_profile((const char *const *)paths.items, paths.count, &report)
                 : is_recording ? cli_overlap_of_recording(path, machine, &changes, &report)
                                : measure_table(path, &report);
    cli_report_release(&report);
    free(changes.items);
    free(paths.items);
    return status;
}

const cli_command cli_overlap_command = {
    .name = "overlap",
    .summary = "Measure how much communication a recorded run, a trace or a table of activities hides",
    .example = "gnrun overlap examples/mpi/activities.csv\n"
               "gnrun overlap run --machine here.json\n"
               "gnrun overlap rank-0.json.gz rank-1.json.gz --report profile.html",
    .run = run,
};
