/* gnrun scaling --set R=24,Vc=14,... */
#include "cli/commands/commands.h"
#include "cli/support/problems.h"
#include "cli/support/session.h"
#include "cli/support/table.h"
#include "cli/support/terminal.h"

#include <gnet/report/scaling.h>

#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef struct request {
    cli_session session;
    GNI_ARRAY(double) sizes;
    scaling_table *table;
} request;

static const char *read_sizes(char *text, void *variable)
{
    request *asked = variable;
    for (char *word; (word = strsep(&text, ",")) != NULL;) {
        double nodes;
        if (!gni_parse_number(word, &nodes) || !(nodes >= 1 && nodes <= 0x1p53) || nodes != floor(nodes))
            return "whole numbers from 1, such as 2,4,8";
        cli_require_memory(GNI_PUSH(asked->sizes, nodes));
    }
    return NULL;
}

static void print_cluster(const scaling_cluster *cluster)
{
    scaling_summary summary = scaling_summarise(cluster);
    cli_table table = {.columns = "ll"};
    cli_cell(&table, "cluster|R=%s Gbit, Vc=%s Gbit/s, Vp=%s Gbit/s, m=%.0f, d=%.0f, k=%.0f, w=%s Gbit",
             cli_round(cluster->volume).text, cli_round(cluster->speed).text, cli_round(cluster->bandwidth).text,
             cluster->directions, cluster->duplex, cluster->networks, cli_round(cluster->cell).text);
    cli_cell(&table, "an iteration|%s + %s N^1.5 seconds, so rho = %s", cli_round(summary.computation).text,
             cli_round(summary.factor).text, cli_round(summary.rho).text);
    if (isnan(summary.n_low))
        cli_cell(&table, "beats one processor|never, since rho is below 2.598");
    else
        cli_cell(&table, "beats one processor|from N = %s to N = %s", cli_round(summary.n_low).text,
                 cli_round(summary.n_high).text);
    if (summary.best_nodes == 1)
        cli_cell(&table, "best size|1 node");
    else
        cli_cell(&table, "best size|%.0f nodes, %s times as fast (the peak is at N = %s)", summary.best_nodes,
                 cli_round(scaling_row_at(cluster, summary.best_nodes).advantage).text, cli_round(summary.n_best).text);
    cli_table_print(&table);
}

static void print_table(const scaling_table *found)
{
    print_cluster(&found->cluster);
    cli_table table = {.columns = "rrrrrrrrrr"};
    cli_headings(&table, "N|S Gbit|T_ex|T_it|T_id|T_id/T_it|simulated T_ex|T_it|overlapped|mu");
    for (const scaling_line *one = found->lines; one < found->lines + found->count; one++) {
        const scaling_row *row = &one->formulas;
        const double formulas[] = {row->nodes, row->volume, row->exchange, row->iteration, row->ideal, row->advantage};
        const double simulated[] = {one->simulation.exchange, one->simulation.iteration, one->simulation.overlapped,
                                    round(one->simulation.degrees.mu * 1e4) / 1e4};
        for (size_t k = 0; k < GNI_LENGTH(formulas); k++)
            cli_cell_number(&table, formulas[k]);
        for (size_t k = 0; k < GNI_LENGTH(simulated); k++)
            cli_cell_number(&table, one->simulated ? simulated[k] : NAN);
    }
    cli_table_print_below(&table);
    if (found->omission.status != GN_OK)
        printf("Some sizes were not simulated: %s.\n", found->omission.message);
}

static bool trace_overlapped_run(request *asked)
{
    gnmpi_machine machine = scaling_machine(&asked->table->cluster);
    gn_sim_options options = cli_session_options(&asked->session);
    gnmpi_schedule *schedule;
    gnmpi_run *run = NULL;
    gn_error error;
    gn_status status = scaling_schedule(&asked->table->cluster, asked->sizes.items[0], true, &schedule, &error);
    status = status ? status : gnmpi_run_create(schedule, &machine, &options, &run, &error);
    if (status != GN_OK)
        cli_fail(&error);
    bool traced = status == GN_OK && cli_session_run(&asked->session, gnmpi_run_sim(run));
    gnmpi_run_destroy(run);
    gnmpi_schedule_destroy(schedule);
    return traced;
}

static int serve(request *asked)
{
    cli_session *session = &asked->session;
    scaling_cluster cluster = scaling_defaults();
    gn_error error;
    for (size_t i = 0; i < session->params.count; i++)
        if (scaling_set(&cluster, session->params.items[i].name, session->params.items[i].value, &error) != GN_OK)
            return cli_fail(&error);
    if (scaling_table_create(&cluster, asked->sizes.items, asked->sizes.count, &asked->table, &error) != GN_OK)
        return cli_fail(&error);
    if (!cli_session_begin_report(session, "Cluster scaling") ||
        (session->trace != NULL && !trace_overlapped_run(asked)))
        return CLI_FAILED;
    gn_sim_options options = cli_session_options(session);
    cli_begin_work();
    gn_status status = scaling_table_simulate(asked->table, &options, &error);
    cli_progress_clear();
    if (status != GN_OK)
        return cli_fail(&error);
    gn_report_add_scaling(session->report.page, asked->table);
    if (!cli_report_end(&session->report, NULL))
        return CLI_FAILED;
    if (cli_json_wanted())
        scaling_table_describe(asked->table, cli_json());
    else
        print_table(asked->table);
    return CLI_DONE;
}

static int run(const cli_command *command, char **arguments)
{
    request asked = {.session = cli_session_defaults()};
    asked.session.trace_options.time_unit = 1e-9;
    const cli_option options[] = {
        {"--nodes", "N,...", "The sizes in the table (default: a choice around the crossovers)", {read_sizes, &asked}},
        {0},
    };
    cli_session_parse(&asked.session, command, arguments, options);
    if (asked.session.trace != NULL && asked.sizes.count != 1)
        cli_usage_error(command, "--trace needs one size, as in --nodes 8");
    int status = serve(&asked);
    scaling_table_destroy(asked.table);
    free(asked.sizes.items);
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
