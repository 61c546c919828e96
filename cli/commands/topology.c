/* gnrun topology NAME SIZE */
#include "base/error.h"
#include "base/output.h"
#include "cli/commands/commands.h"
#include "cli/support/files.h"
#include "cli/support/problems.h"
#include "cli/support/session.h"
#include "cli/support/table.h"

#include <gnet/blocks.h>
#include <gnet/report/results.h>

#include <inttypes.h>
#include <stdlib.h>
#include <strings.h>

enum { MOST_ROWS = 32 };

static const uint64_t UNSET = UINT64_MAX;

typedef struct request {
    cli_session session;
    const char *name, *size, *task, *values, *save, *operation, *algorithm;
    uint64_t from, to;
    topo_network network;
    /* These three are NULL without --run. */
    blocks_job *job;
    gn_net *net;
    gn_sim *sim;
} request;

static int list_networks(void)
{
    if (cli_json_wanted()) {
        topo_kinds_describe(cli_json());
        return CLI_DONE;
    }
    cli_table table = {.columns = "ll"};
    cli_headings(&table, "network|its size counts");
    for (topo_kind kind = 0; kind < TOPO_KIND_COUNT; kind++)
        cli_cell(&table, "%s|%s", topo_kind_name(kind), topo_size_meaning(kind));
    cli_table_print(&table);
    return CLI_DONE;
}

static void print_json(const request *asked)
{
    topo_describe(&asked->network, cli_json());
    if (asked->sim != NULL)
        blocks_describe(asked->job, asked->sim, cli_json());
}

static void add_figures(cli_table *table, const topo_network *network)
{
    topo_figures figures = topo_measure(network);
    topo_cut cut = topo_bisection(network);
    cli_cell(table, "network|%s", network->label);
    cli_cell(table, "nodes|%u", network->nodes);
    cli_cell(table, "%s|%" PRIu64, network->directed ? "arcs" : "edges", figures.edges);
    cli_cell(table, "degree|%u", figures.degree);
    cli_cell(table, "diameter|%u", figures.diameter);
    if (cut.accuracy == TOPO_EXACT)
        cli_cell(table, "bisection|%" PRIu64, cut.edges);
    else
        cli_cell(table, "bisection|%s %" PRIu64, topo_accuracy_name(cut.accuracy), cut.edges);
}

static void print_algorithms(topo_kind kind)
{
    cli_table table = {.columns = "ll"};
    cli_headings(&table, "--run|--algorithm");
    for (blocks_task task = 0; task < BLOCKS_TASK_COUNT; task++) {
        gni_text list = {0};
        const char *name;
        for (size_t i = 0; (name = blocks_algorithm_name(kind, task, i)) != NULL; i++)
            gni_text_printf(&list, "%s%s", i > 0 ? ", " : "", name);
        if (list.count > 0)
            cli_cell(&table, "%s|%s", blocks_task_name(task), list.items);
        free(list.items);
    }
    cli_table_print_below(&table);
}

static void add_steps(cli_table *table, const blocks_job *job, gn_sim *sim)
{
    cli_cell(table, "task");
    if (job->task == BLOCKS_ROUTE)
        cli_cell(table, "route from %" PRIu64 " to %" PRIu64, job->from, job->to);
    else if (job->task == BLOCKS_BROADCAST)
        cli_cell(table, "broadcast from %" PRIu64, job->from);
    else if (job->task == BLOCKS_SORT)
        cli_cell(table, "sort");
    else
        cli_cell(table, "%s of %s", blocks_task_name(job->task), job->operation != NULL ? job->operation : "sum");
    cli_cell(table, "algorithm|%s", job->algorithm);
    cli_cell(table, "steps|%.0f%s", gn_sim_time(sim), gn_sim_stop(sim) == GN_STOP_INTERRUPTED ? " (interrupted)" : "");
}

static void add_value(cli_table *table, gn_value value)
{
    if (gn_value_type(value) == GN_NUMBER)
        cli_cell(table, "%s", gni_format_number(gn_value_number(value)).text);
    else
        cli_cell(table, "%.60s", gn_value_type(value) == GN_TEXT ? gn_value_text(value) : "-");
}

static void print_values(const blocks_job *job, gn_sim *sim)
{
    blocks_processor shown[MOST_ROWS];
    size_t count = blocks_read(sim, shown, MOST_ROWS);
    cli_table table = {.columns = "rrr"};
    cli_headings(&table, "node|before|after");
    for (size_t i = 0; i < count && i < MOST_ROWS; i++) {
        size_t given = job->count > 1 ? i : 0;
        cli_cell_count(&table, shown[i].node);
        if (job->count == 1 && i != job->from)
            add_value(&table, gn_none());
        else if (job->numbers != NULL)
            add_value(&table, gn_number(job->numbers[given]));
        else
            cli_cell(&table, "%.60s", job->words[given]);
        add_value(&table, shown[i].value);
    }
    cli_table_print_first(&table, MOST_ROWS, count);
}

static void print_summary(const request *asked)
{
    cli_table table = {.columns = "ll"};
    add_figures(&table, &asked->network);
    if (asked->sim != NULL)
        add_steps(&table, asked->job, asked->sim);
    cli_table_print(&table);
    if (asked->sim != NULL)
        print_values(asked->job, asked->sim);
    else
        print_algorithms(asked->network.kind);
}

/* An option that would be ignored is more likely a misunderstanding. */
static void check_usage(const cli_command *command, const request *asked, blocks_task task)
{
    const cli_session *session = &asked->session;
    if (asked->task == NULL && (asked->values != NULL || asked->save != NULL || asked->algorithm != NULL ||
                                session->trace != NULL || session->params.count > 0))
        cli_usage_error(command, "there is nothing to run; add --run TASK");
    if (asked->operation != NULL && (asked->task == NULL || !blocks_combines(task)))
        cli_usage_error(command, "--op goes with --run semigroup or --run prefix");
    if (asked->from != UNSET && !blocks_has_source(task))
        cli_usage_error(command, "--from goes with --run route or --run broadcast");
    if (asked->to != UNSET && task != BLOCKS_ROUTE)
        cli_usage_error(command, "--to goes with --run route");
    if (asked->save != NULL && strcasecmp(gni_path_extension(asked->save), "xml") != 0)
        cli_usage_error(command, "--save writes XGN, so its file must end in .xml");
    const char *input = asked->values != NULL && asked->values[0] == '@' ? asked->values + 1 : NULL;
    cli_protect_input(command, input, asked->save);
    if (asked->name == NULL && (asked->task != NULL || session->report.path != NULL))
        cli_usage_error(command, "NAME and SIZE are missing");
}

static gn_status prepare(request *asked, blocks_task task, gn_error *error)
{
    if (asked->session.params.count > 0)
        return gni_fail(error, GN_ERR_MODEL, "there is no parameter '%.200s' to set; these nets have none",
                        asked->session.params.items[0].name);
    gn_sim_options options = cli_session_options(&asked->session);
    blocks_job job = blocks_job_defaults(task);
    job.operation = asked->operation;
    job.algorithm = asked->algorithm;
    job.from = asked->from != UNSET ? asked->from : job.from;
    job.to = asked->to != UNSET ? asked->to : job.to;
    gn_status status = blocks_job_complete(&asked->network, &job, asked->values, options.seed, &asked->job, error);
    status = status ? status : blocks_build(&asked->network, asked->job, &asked->net, error);
    return status ? status : gn_sim_create(asked->net, &options, &asked->sim, error);
}

/* The net is saved last, so that one that cannot run replaces no earlier file. */
static int run_task(request *asked, blocks_task task)
{
    gn_error error;
    if (prepare(asked, task, &error) != GN_OK)
        return cli_fail(&error);
    gn_report *page = asked->session.report.page;
    gn_report_add_fact(page, "task", blocks_task_name(task));
    gn_report_add_fact(page, "algorithm", asked->job->algorithm);
    gn_report_watch(page, asked->sim);
    if (!cli_session_run(&asked->session, asked->sim))
        return CLI_FAILED;
    gn_report_add_number(page, "steps", gn_sim_time(asked->sim), NULL);
    return asked->save == NULL || gn_net_save(asked->net, asked->save, &error) == GN_OK ? CLI_DONE : cli_fail(&error);
}

static int serve(const cli_command *command, request *asked)
{
    cli_session *session = &asked->session;
    topo_kind kind = 0;
    blocks_task task = 0;
    gn_error error;
    if (asked->task != NULL && blocks_find_task(asked->task, &task, &error) != GN_OK)
        return cli_fail(&error);
    check_usage(command, asked, task);
    if (asked->name == NULL)
        return list_networks();
    if (topo_find_kind(asked->name, &kind, &error) != GN_OK)
        return cli_fail(&error);
    if (asked->size == NULL)
        cli_usage_error(command, "SIZE is missing; that of %s counts %s", asked->name, topo_size_meaning(kind));
    if (topo_parse(asked->name, asked->size, &asked->network, &error) != GN_OK)
        return cli_fail(&error);
    if (!cli_session_begin_report(session, asked->network.label))
        return CLI_FAILED;
    gn_report_add_topology(session->report.page, &asked->network);
    if ((asked->task != NULL && run_task(asked, task) != CLI_DONE) || !cli_report_end(&session->report, NULL))
        return CLI_FAILED;
    (cli_json_wanted() ? print_json : print_summary)(asked);
    return CLI_DONE;
}

static int run(const cli_command *command, char **arguments)
{
    request asked = {.session = cli_session_defaults(), .from = UNSET, .to = UNSET};
    const cli_option options[] = {
        {"[NAME]", NULL, "The network; without it, all are listed", cli_text(&asked.name)},
        {"[SIZE]", NULL, "Its nodes, side, levels or dimensions; also 3x5 for a mesh", cli_text(&asked.size)},
        {"--run", "TASK", "semigroup, prefix, route, broadcast or sort", cli_text(&asked.task)},
        {"--values", "A,B,...", "One for each node, or @FILE (default 1, 2, ...)", cli_text(&asked.values)},
        {"--op", "OP", "sum (default), product, min, max, concat, or 'a | b'", cli_text(&asked.operation)},
        {"--from", "NODE", "The source of a route or broadcast (default 0)", cli_count(&asked.from)},
        {"--to", "NODE", "The end of a route (default: the farthest node)", cli_count(&asked.to)},
        {"--algorithm", "NAME", "Another of those that the network lists", cli_text(&asked.algorithm)},
        {"--save", "FILE.xml", "Also write the net, which gnrun runs alone", cli_text(&asked.save)},
        {0},
    };
    cli_session_parse(&asked.session, command, arguments, options);
    int status = serve(command, &asked);
    gn_sim_destroy(asked.sim);
    gn_net_destroy(asked.net);
    blocks_job_destroy(asked.job);
    cli_session_release(&asked.session);
    return status;
}

const cli_command cli_topology_command = {
    .name = "topology",
    .summary = "Measure an interconnection network, or run a parallel algorithm on it",
    .example = "gnrun topology butterfly 3\n"
               "gnrun topology mesh2d 3 --run sort --values 5,2,8,6,3,7,9,1,4\n"
               "gnrun topology binary_tree 2 --run prefix --op concat --values a,b,c",
    .run = run,
};
