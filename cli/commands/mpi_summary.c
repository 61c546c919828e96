#include "base/compiler.h"
#include "cli/commands/mpi_answers.h"
#include "cli/support/degrees.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

enum { MOST_SHOWN = 3 };

static void add_pattern_row(cli_table *table, const gnmpi_pattern *pattern, const char *algorithm)
{
    gni_text line = {0};
    gni_text_printf(&line, "%s (%s), %d rank%s, %" PRId64 " bytes", pattern->name, algorithm, pattern->ranks,
                    cli_plural((uint64_t)pattern->ranks), pattern->bytes);
    if (pattern->root != 0)
        gni_text_printf(&line, ", root %d", pattern->root);
    if (pattern->iterations > 1)
        gni_text_printf(&line, ", %d iterations", pattern->iterations);
    if (pattern->compute > 0)
        gni_text_printf(&line, ", %s %s ns of computation", pattern->overlapped ? "overlapped with" : "then",
                        cli_round(pattern->compute).text);
    cli_cell(table, "pattern|%s", gni_text_string(&line));
    free(line.items);
}

static void add_curves(gni_text *line, const char *prefix, const gnmpi_curve *curves)
{
    for (int parameter = 0; parameter < GNMPI_PARAMETERS; parameter++)
        if (curves[parameter].count > 0)
            gni_text_printf(line, "%s%s=%s%s ", prefix, gnmpi_parameter_name(parameter),
                            cli_round(curves[parameter].ranges[0].value).text,
                            curves[parameter].count > 1 ? "..." : "");
}

void cli_mpi_add_machine_row(cli_table *table, const char *name, const gnmpi_machine *machine)
{
    const struct {
        const char *key;
        double value, usual;
    } extras[] = {{"ranks_per_node", machine->ranks_per_node, 1}, {"delay_comp", machine->delay_comp, 0},
                  {"delay_comm", machine->delay_comm, 0},         {"jitter", machine->jitter, 0},
                  {"links", machine->topology.links, 1},          {"hop_latency", machine->topology.hop_latency, NAN}};
    gni_text line = {0};
    add_curves(&line, "", machine->network);
    add_curves(&line, "node.", machine->node);
    for (size_t i = 0; i < GNI_LENGTH(extras); i++)
        if (extras[i].value != extras[i].usual && !isnan(extras[i].value))
            gni_text_printf(&line, "%s=%s ", extras[i].key, cli_round(extras[i].value).text);
    if (machine->topology.wiring != GNMPI_NO_TOPOLOGY)
        gni_text_printf(&line, "topology=%s ", gnmpi_topology_name(&machine->topology));
    cli_cell(table, "machine|%s: %sprogress=%s", name, gni_text_string(&line), gnmpi_progress_name(machine->progress));
    free(line.items);
}

void cli_mpi_add_traffic_rows(cli_table *table, const gnmpi_traffic *traffic)
{
    if (traffic->network[0] == '\0')
        return;
    if (traffic->hops == 0) {
        cli_cell(table, "network|%s: unused, as no message leaves its node", traffic->network);
        return;
    }
    cli_cell(table, "network|%s: %" PRIu64 " hop%s, and %s ns of waiting for links in all", traffic->network,
             traffic->hops, cli_plural(traffic->hops), cli_round(traffic->waiting).text);
    if (traffic->busiest_from == TOPO_NONE)
        cli_cell(table, "busiest link|in use %.3g%% of the time", 100 * traffic->busiest_share);
    else
        cli_cell(table, "busiest link|node %u to %u, in use %.3g%% of the time", traffic->busiest_from,
                 traffic->busiest_to, 100 * traffic->busiest_share);
}

static void add_time_row(cli_table *table, const char *label, double time)
{
    const char *unit = time >= 1e9 ? "s" : "ms";
    if (time < 1e6)
        cli_cell(table, "%s|%s ns", label, cli_round(time).text);
    else
        cli_cell(table, "%s|%s ns (%.4g %s)", label, cli_round(time).text, time / (time >= 1e9 ? 1e9 : 1e6), unit);
}

static void print_totals(const cli_mpi_question *question, const gnmpi_schedule *schedule, const gnmpi_result *result)
{
    cli_table table = {.columns = "ll"};
    int ranks = gnmpi_schedule_ranks(schedule);
    if (question->file == NULL)
        add_pattern_row(&table, &question->pattern, question->pattern.algorithm);
    else
        cli_cell(&table, "schedule|%s, %d rank%s", question->file, ranks, cli_plural((uint64_t)ranks));
    if (gnmpi_schedule_library(schedule) != NULL)
        cli_cell(&table, "library|%s", gnmpi_schedule_library(schedule));
    cli_mpi_add_machine_row(&table, question->machine_name, &question->machine);
    cli_mpi_add_traffic_rows(&table, &result->traffic);
    cli_cell(&table, "messages");
    if (result->stalled_messages > 0)
        cli_cell(&table, "%" PRIu64 ", of which %" PRIu64 " could not start while a rank computed", result->messages,
                 result->stalled_messages);
    else
        cli_cell_count(&table, result->messages);
    add_time_row(&table, result->interrupted ? "interrupted at" : "time", result->time);
    if (gnmpi_schedule_recorded_time(schedule) > 0)
        add_time_row(&table, "as recorded", gnmpi_schedule_recorded_time(schedule));
    cli_cell(&table, "if overlap were perfect");
    if (result->perfect_time < result->time)
        cli_cell(&table, "%s ns, %.3g%% less", cli_round(result->perfect_time).text,
                 100 * (1 - result->perfect_time / result->time));
    else
        cli_cell(&table, "the same%s", result->overlap.computation == 0 ? ": nothing is computed" : "");
    cli_table_print(&table);
}

static void print_path(const gnmpi_result *result)
{
    puts("\ncritical path");
    cli_table table = {.columns = "lrr", .indent = 2};
    for (int part = 0; part < GNMPI_PARTS; part++)
        cli_cell(&table, "%s|%s ns|%.1f%%", gnmpi_part_name(part), cli_round(result->path[part]).text,
                 100 * result->path[part] / result->time);
    cli_table_print(&table);
}

static void add_share_rows(cli_table *table, const gnmpi_schedule *schedule, const gnmpi_share *shares, size_t count)
{
    for (const gnmpi_share *share = shares; share < shares + count; share++) {
        gn_origin origin = gnmpi_schedule_source(schedule, share->operation).origin;
        cli_cell(table, "%s ns|rank %d", cli_round(share->time).text,
                 gnmpi_schedule_rank_of(schedule, share->operation));
        gnmpi_description what = gnmpi_schedule_describe(schedule, share->operation);
        if (origin.file != NULL)
            cli_cell(table, origin.line > 0 ? "%s (%s:%d)" : "%s (%s)", what.text, origin.file, origin.line);
        else
            cli_cell(table, "%s", what.text);
    }
}

static void print_worst_operations(const gnmpi_schedule *schedule, const gnmpi_result *result)
{
    puts("\nits longest messages and computation");
    cli_table table = {.columns = "rll", .indent = 2};
    add_share_rows(&table, schedule, result->worst_messages,
                   result->worst_message_count < MOST_SHOWN ? result->worst_message_count : MOST_SHOWN);
    add_share_rows(&table, schedule, result->worst_computations, result->worst_computation_count > 0);
    cli_table_print(&table);
}

static void print_worst_ranks(const gnmpi_run *run, const gnmpi_result *result)
{
    cli_table table = {.columns = "lrrrrr"};
    cli_headings(&table, "most exposed|mu|nu|pi|exposed ns|finish ns");
    for (size_t i = 0; i < result->worst_rank_count && i < MOST_SHOWN; i++) {
        gnmpi_rank_result own = gnmpi_run_rank(run, result->worst_ranks[i]);
        cli_cell(&table, "  rank %d", result->worst_ranks[i]);
        cli_cell_degrees(&table, own.overlap);
        cli_cell_number(&table, own.finish);
    }
    cli_table_print_below(&table);
}

void cli_mpi_print_result(const cli_mpi_question *question, const gnmpi_schedule *schedule, const gnmpi_run *run,
                          const gnmpi_result *result)
{
    print_totals(question, schedule, result);
    putchar('\n');
    cli_print_degrees(result->overlap, " ns",
                      gnmpi_machine_overruns(&question->machine)
                          ? "no overrun falls on communication"
                          : "nothing overruns without delay_comp, delay_comm or jitter");
    if (result->time > 0) {
        print_path(result);
        print_worst_operations(schedule, result);
    }
    if (!question->summary_only && result->worst_rank_count > 0)
        print_worst_ranks(run, result);
}

void cli_mpi_print_ranking(const cli_mpi_question *question, const gnmpi_standing *standings, size_t count)
{
    cli_table table = {.columns = "ll"};
    add_pattern_row(&table, &question->pattern, "all algorithms");
    cli_mpi_add_machine_row(&table, question->machine_name, &question->machine);
    cli_table_print(&table);
    putchar('\n');

    table = (cli_table){.columns = "lrrrrrrr"};
    cli_headings(&table, "algorithm|time ns|relative|messages|mu|nu|pi|exposed ns");
    const gnmpi_standing *one = standings;
    for (; one < standings + count && one->error.status == GN_OK; one++) {
        cli_cell(&table, "%s|%s|%.2f|%" PRIu64, one->algorithm, cli_round(one->result.time).text,
                 one->result.time > 0 ? one->result.time / standings[0].result.time : 1, one->result.messages);
        cli_cell_degrees(&table, one->result.overlap);
    }
    cli_table_print(&table);
    for (; one < standings + count; one++)
        printf("%s was left out: %s\n", one->algorithm, one->error.message);
    if (gnmpi_algorithm_name(question->pattern.name, count) != NULL)
        puts("The other algorithms were interrupted.");
}
