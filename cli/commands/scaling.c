/* gnrun scaling --set R=24,Vc=14,... */
#include "cli/commands/commands.h"
#include "cli/support/problems.h"
#include "cli/support/session.h"
#include "cli/support/table.h"
#include "cli/support/terminal.h"

#include <gnet/scaling.h>

#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef struct line {
    scaling_row formulas;
    scaling_simulation simulation;
    bool simulated;
} line;

typedef GNI_ARRAY(line) lines;

typedef struct request {
    cli_session session;
    scaling_cluster cluster;
    lines table;
    gn_error omission; /* Why the first line without a simulation has none. */
} request;

static const char *read_sizes(char *text, void *variable)
{
    lines *table = variable;
    for (char *word; (word = strsep(&text, ",")) != NULL;) {
        double nodes;
        if (!gni_parse_number(word, &nodes) || !(nodes >= 1 && nodes <= 0x1p53) || nodes != floor(nodes))
            return "whole numbers from 1, such as 2,4,8";
        cli_require_memory(GNI_PUSH(*table, (line){.formulas.nodes = nodes}));
    }
    return NULL;
}

static void choose_sizes(request *asked)
{
    double sizes[SCALING_MAX_SIZES];
    size_t count = scaling_choose_sizes(&asked->cluster, sizes);
    for (size_t i = 0; i < count; i++)
        cli_require_memory(GNI_PUSH(asked->table, (line){.formulas.nodes = sizes[i]}));
}

static gn_status fill(request *asked, line *one, gn_error *error)
{
    one->formulas = scaling_row_at(&asked->cluster, one->formulas.nodes);
    gn_sim_options options = cli_session_options(&asked->session);
    gn_error reason = {GN_ERR_LIMIT, "the run was interrupted"};
    gn_status status =
        cli_interrupted() ? reason.status
                          : scaling_simulate(&asked->cluster, one->formulas.nodes, &options, &one->simulation, &reason);
    one->simulated = status == GN_OK && !one->simulation.interrupted;
    if (!one->simulated && asked->omission.status == GN_OK)
        asked->omission = reason;
    *error = reason;
    return status == GN_ERR_LIMIT ? GN_OK : status;
}

static void print_cluster(const scaling_cluster *cluster)
{
    scaling_summary summary = scaling_summarise(cluster);
    cli_table table = {.columns = "ll"};
    cli_cell(&table, "cluster");
    cli_cell(&table, "R=%s Gbit, Vc=%s Gbit/s, Vp=%s Gbit/s, m=%.0f, d=%.0f, k=%.0f, w=%s Gbit",
             cli_round(cluster->volume).text, cli_round(cluster->speed).text, cli_round(cluster->bandwidth).text,
             cluster->directions, cluster->duplex, cluster->networks, cli_round(cluster->cell).text);
    cli_cell(&table, "an iteration");
    cli_cell(&table, "%s + %s N^1.5 seconds, so rho = %s", cli_round(summary.computation).text,
             cli_round(summary.factor).text, cli_round(summary.rho).text);
    cli_cell(&table, "beats one processor");
    if (isnan(summary.n_low))
        cli_cell(&table, "never, since rho is below 2.598");
    else
        cli_cell(&table, "from N = %s to N = %s", cli_round(summary.n_low).text, cli_round(summary.n_high).text);
    cli_cell(&table, "best size");
    if (summary.best_nodes == 1)
        cli_cell(&table, "1 node");
    else
        cli_cell(&table, "%.0f nodes, %s times as fast (the peak is at N = %s)", summary.best_nodes,
                 cli_round(scaling_row_at(cluster, summary.best_nodes).advantage).text, cli_round(summary.n_best).text);
    cli_table_print(&table);
}

static void print_table(const request *asked)
{
    print_cluster(&asked->cluster);
    cli_table table = {.columns = "rrrrrrrrrr"};
    cli_headings(&table, "N|S Gbit|T_ex|T_it|T_id|T_id/T_it|simulated T_ex|T_it|overlapped|mu");
    for (size_t i = 0; i < asked->table.count; i++) {
        const line *one = &asked->table.items[i];
        const scaling_row *row = &one->formulas;
        const double formulas[] = {row->nodes, row->volume, row->exchange, row->iteration, row->ideal, row->advantage};
        const double simulated[] = {one->simulation.exchange, one->simulation.iteration, one->simulation.overlapped,
                                    round(one->simulation.degrees.mu * 1e4) / 1e4};
        for (size_t k = 0; k < GNI_LENGTH(formulas); k++)
            cli_cell_number(&table, formulas[k]);
        for (size_t k = 0; k < GNI_LENGTH(simulated); k++)
            cli_cell_number(&table, one->simulated ? simulated[k] : NAN);
    }
    putchar('\n');
    cli_table_print(&table);
    if (asked->omission.status != GN_OK)
        printf("Some sizes were not simulated: %s.\n", asked->omission.message);
}

typedef struct field {
    const char *name;
    double value;
} field;

static cJSON *object_of(const field *fields)
{
    cJSON *object = cJSON_CreateObject();
    for (; fields->name != NULL; fields++)
        cli_json_add_number(object, fields->name, fields->value);
    return object;
}

#define OBJECT(...) object_of((const field[]){__VA_ARGS__, {0}})

static cJSON *line_as_json(const line *one)
{
    scaling_row row = one->formulas;
    scaling_simulation run = one->simulation;
    cJSON *object = OBJECT({"n", row.nodes}, {"s", row.volume}, {"t_ex", row.exchange}, {"t_it", row.iteration},
                           {"t_id", row.ideal}, {"advantage", row.advantage});
    cJSON_AddItemToObject(object, "simulated",
                          one->simulated ? OBJECT({"t_ex", run.exchange}, {"t_it", run.iteration},
                                                  {"t_overlapped", run.overlapped}, {"mu", run.degrees.mu},
                                                  {"nu", run.degrees.nu}, {"pi", run.degrees.pi})
                                         : cJSON_CreateNull());
    return object;
}

static void print_json(const request *asked)
{
    const scaling_cluster *cluster = &asked->cluster;
    scaling_summary summary = scaling_summarise(cluster);
    cJSON *document = OBJECT({"c", summary.computation}, {"f", summary.factor}, {"rho", summary.rho},
                             {"n_low", summary.n_low}, {"n_high", summary.n_high}, {"n_best", summary.n_best},
                             {"peak_advantage", summary.peak_advantage}, {"best_nodes", summary.best_nodes});
    cJSON_AddItemToObject(document, "cluster",
                          OBJECT({"R", cluster->volume}, {"Vc", cluster->speed}, {"Vp", cluster->bandwidth},
                                 {"m", cluster->directions}, {"d", cluster->duplex}, {"k", cluster->networks},
                                 {"w", cluster->cell}));
    cJSON *rows = cJSON_AddArrayToObject(document, "rows");
    for (size_t i = 0; i < asked->table.count; i++)
        cJSON_AddItemToArray(rows, line_as_json(&asked->table.items[i]));
    cli_json_print(document);
}

static bool trace_overlapped_run(request *asked)
{
    gnmpi_machine machine = scaling_machine(&asked->cluster);
    gn_sim_options options = cli_session_options(&asked->session);
    gnmpi_schedule *schedule;
    gnmpi_run *run = NULL;
    gn_error error;
    gn_status status = scaling_schedule(&asked->cluster, asked->table.items->formulas.nodes, true, &schedule, &error);
    status = status ? status : gnmpi_run_create(schedule, &machine, &options, &run, &error);
    if (status != GN_OK)
        cli_fail(&error);
    bool traced = status == GN_OK && cli_session_run(&asked->session, gnmpi_run_sim(run));
    gnmpi_run_destroy(run);
    gnmpi_schedule_destroy(schedule);
    return traced;
}

enum { ADVANTAGE, ITERATION, EXCHANGE, HIDDEN, CHARTS };
enum { FORMULA, SIMULATED, OVERLAPPED, CURVES };

static double plotted(const line *one, size_t chart, size_t curve)
{
    const scaling_row *row = &one->formulas;
    const scaling_simulation *run = &one->simulation;
    const double values[CURVES][CHARTS] = {
        [FORMULA] = {row->advantage, row->iteration, row->exchange, NAN},
        [SIMULATED] = {row->ideal / run->iteration, run->iteration, run->exchange, NAN},
        [OVERLAPPED] = {row->ideal / run->overlapped, run->overlapped, NAN, row->nodes > 1 ? run->degrees.mu : NAN},
    };
    return curve == FORMULA || one->simulated ? values[curve][chart] : NAN;
}

static void add_curves(gn_report *page, const lines *table, gni_arena *arena)
{
    static const char *const charts[CHARTS] = {"advantage, T_id / T_it", "iteration, T_it (s)", "exchange, T_ex (s)",
                                               "mu"};
    static const char *const curves[CURVES] = {"formula", "simulation", "with overlap"};
    const char **sizes = gni_arena_alloc(arena, table->count, sizeof *sizes);
    double *value = gni_arena_alloc(arena, table->count * CHARTS * CURVES, sizeof *value);
    for (size_t i = 0; i < table->count && !arena->failed; i++)
        sizes[i] = gni_arena_string(arena, gni_format_number(table->items[i].formulas.nodes).text);
    cli_require_memory(!arena->failed);
    gn_series series[CHARTS];
    for (size_t chart = 0; chart < CHARTS; chart++) {
        series[chart] = (gn_series){charts[chart], value, NULL};
        for (size_t point = 0; point < table->count * CURVES; point++)
            *value++ = plotted(&table->items[point / CURVES], chart, point % CURVES);
    }
    const gn_axis axes[] = {{"nodes", sizes, table->count}, {"source", curves, CURVES}};
    gn_report_add_curves(page, &(gn_curves){"By the size of the cluster",
                                            "The cluster beats one processor where its advantage is above 1.", axes,
                                            series, GNI_LENGTH(axes), CHARTS});
}

static bool write_report(request *asked)
{
    gn_report *page = asked->session.report.page;
    scaling_summary summary = scaling_summarise(&asked->cluster);
    gn_report_add_number(page, "best size", summary.best_nodes, "nodes");
    gn_report_add_number(page, "beats one processor from N", summary.n_low, NULL);
    gn_report_add_number(page, "to N", summary.n_high, NULL);
    gni_arena arena = {0};
    add_curves(page, &asked->table, &arena);
    gni_arena_release(&arena);
    return cli_report_end(&asked->session.report, NULL);
}

static int serve(request *asked)
{
    gn_error error;
    const cli_settings *settings = &asked->session.params;
    for (size_t i = 0; i < settings->count; i++)
        if (scaling_set(&asked->cluster, settings->items[i].name, settings->items[i].value, &error) != GN_OK)
            return cli_fail(&error);
    if (asked->table.count == 0)
        choose_sizes(asked);
    if (!cli_session_begin_report(&asked->session, "Cluster scaling"))
        return CLI_FAILED;
    if (asked->session.trace != NULL && !trace_overlapped_run(asked))
        return CLI_FAILED;
    cli_begin_work();
    gn_status status = GN_OK;
    for (size_t i = 0; i < asked->table.count && status == GN_OK; i++)
        status = fill(asked, &asked->table.items[i], &error);
    cli_progress_clear();
    if (status != GN_OK)
        return cli_fail(&error);
    if (!write_report(asked))
        return CLI_FAILED;
    (cli_json_wanted() ? print_json : print_table)(asked);
    return CLI_DONE;
}

static int run(const cli_command *command, char **arguments)
{
    request asked = {.session = cli_session_defaults(), .cluster = scaling_defaults()};
    asked.session.trace_options.time_unit = 1e-9;
    const cli_option options[] = {
        {"--nodes",
         "N,...",
         "The sizes in the table (default: a choice around the crossovers)",
         {read_sizes, &asked.table}},
        {0},
    };
    cli_session_parse(&asked.session, command, arguments, options);
    if (asked.session.trace != NULL && asked.table.count != 1)
        cli_usage_error(command, "--trace needs one size, as in --nodes 8");
    int status = serve(&asked);
    free(asked.table.items);
    cli_session_release(&asked.session);
    return status;
}

const cli_command cli_scaling_command = {
    .name = "scaling",
    .summary = "Find how large a cluster should be when its problem grows with it",
    .example = "gnrun scaling --set R=24,Vc=14,Vp=8,m=2,d=2,k=1\n"
               "gnrun scaling --nodes 4,16,64 --set k=2,topology=ring",
    .run = run,
};
