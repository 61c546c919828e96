/* gnrun topology NAME SIZE */
#include "base/output.h"
#include "cli/commands/commands.h"
#include "cli/commands/topology_job.h"
#include "cli/support/files.h"
#include "cli/support/problems.h"
#include "cli/support/table.h"

#include <gnet/report/results.h>

#include <inttypes.h>
#include <stdlib.h>
#include <strings.h>

enum { MOST_ROWS = 32 };

static const char *const ACCURACIES[] = {
    [TOPO_EXACT] = "exact", [TOPO_AT_MOST] = "at most", [TOPO_AT_LEAST] = "at least"};

static gni_text algorithms_for(topo_kind kind, blocks_task task)
{
    gni_text list = {0};
    const char *name;
    for (size_t i = 0; (name = blocks_algorithm_name(kind, task, i)) != NULL; i++)
        gni_text_printf(&list, "%s%s", i > 0 ? ", " : "", name);
    return list;
}

static int list_networks(void)
{
    cli_table table = {.columns = "ll"};
    cJSON *document = cJSON_CreateObject(), *networks = cJSON_AddObjectToObject(document, "networks");
    cli_headings(&table, "network|its size counts");
    for (topo_kind kind = 0; kind < TOPO_KIND_COUNT; kind++) {
        cli_cell(&table, "%s", topo_kind_name(kind));
        cli_cell(&table, "%s", topo_size_meaning(kind));
        cJSON_AddStringToObject(networks, topo_kind_name(kind), topo_size_meaning(kind));
    }
    if (cli_json_wanted()) {
        cli_json_print(document);
        free(table.cells.items);
    } else {
        cli_table_print(&table);
        cJSON_Delete(document);
    }
    return CLI_DONE;
}

static cJSON *value_as_json(gn_value value)
{
    const char *text = gn_value_text(value);
    return text != NULL ? cJSON_CreateString(text) : cli_json_number(gn_value_number(value));
}

static void add_run(cJSON *document, const cli_block *block)
{
    cJSON_AddStringToObject(document, "task", blocks_task_name(block->job.task));
    cJSON_AddStringToObject(document, "algorithm", block->algorithm);
    if (blocks_has_source(block->job.task))
        cli_json_add_number(document, "from", block->job.from);
    if (block->job.task == BLOCKS_ROUTE)
        cli_json_add_number(document, "to", block->job.to);
    cJSON_AddStringToObject(document, "stop", gn_stop_name(gn_sim_stop(block->sim)));
    cli_json_add_number(document, "steps", gn_sim_time(block->sim));
    cli_json_add_number(document, "moves", (double)gn_sim_statistics(block->sim).moves);
    cJSON *values = cJSON_AddArrayToObject(document, "values");
    cJSON *placement = cJSON_AddArrayToObject(document, "placement");
    for (size_t i = 0; i < block->processor_count; i++) {
        cJSON_AddItemToArray(values, value_as_json(block->processors[i].value));
        cJSON_AddItemToArray(placement, cli_json_number(block->processors[i].node));
    }
}

static void print_json(const topo_network *network, const cli_block *block)
{
    topo_figures figures = topo_measure(network);
    topo_cut cut = topo_bisection(network);
    cJSON *document = cJSON_CreateObject();
    cJSON_AddStringToObject(document, "network", network->label);
    cJSON_AddBoolToObject(document, "directed", network->directed);
    cli_json_add_number(document, "nodes", network->nodes);
    cli_json_add_number(document, "edges", (double)figures.edges);
    cli_json_add_number(document, "degree", figures.degree);
    cli_json_add_number(document, "diameter", figures.diameter);
    cli_json_add_number(document, "bisection", (double)cut.edges);
    cJSON_AddStringToObject(document, "bisection_is", ACCURACIES[cut.accuracy]);
    if (block->sim != NULL)
        add_run(document, block);
    cli_json_print(document);
}

static void add_count(cli_table *table, const char *label, uint64_t count)
{
    cli_cell(table, "%s", label);
    cli_cell_count(table, count);
}

static void add_figures(cli_table *table, const topo_network *network)
{
    topo_figures figures = topo_measure(network);
    topo_cut cut = topo_bisection(network);
    cli_headings(table, "network");
    cli_cell(table, "%s", network->label);
    add_count(table, "nodes", network->nodes);
    add_count(table, network->directed ? "arcs" : "edges", figures.edges);
    add_count(table, "degree", figures.degree);
    add_count(table, "diameter", figures.diameter);
    cli_headings(table, "bisection");
    if (cut.accuracy == TOPO_EXACT)
        cli_cell_count(table, cut.edges);
    else
        cli_cell(table, "%s %" PRIu64, ACCURACIES[cut.accuracy], cut.edges);
}

static void print_algorithms(topo_kind kind)
{
    cli_table table = {.columns = "ll"};
    cli_headings(&table, "--run|--algorithm");
    for (blocks_task task = 0; task < BLOCKS_TASK_COUNT; task++) {
        gni_text list = algorithms_for(kind, task);
        if (list.count > 0) {
            cli_cell(&table, "%s", blocks_task_name(task));
            cli_cell(&table, "%s", list.items);
        }
        free(list.items);
    }
    cli_table_print(&table);
}

static void add_steps(cli_table *table, const cli_block *block)
{
    const blocks_job *job = &block->job;
    cli_headings(table, "task");
    if (job->task == BLOCKS_ROUTE)
        cli_cell(table, "route from %u to %u", job->from, job->to);
    else if (job->task == BLOCKS_BROADCAST)
        cli_cell(table, "broadcast from %u", job->from);
    else if (job->task == BLOCKS_SORT)
        cli_cell(table, "sort");
    else
        cli_cell(table, "%s of %s", blocks_task_name(job->task), job->operation != NULL ? job->operation : "sum");
    cli_headings(table, "algorithm");
    cli_cell(table, "%s", block->algorithm);
    cli_headings(table, "steps");
    cli_cell(table, "%.0f%s", gn_sim_time(block->sim),
             gn_sim_stop(block->sim) == GN_STOP_INTERRUPTED ? " (interrupted)" : "");
}

static void add_value(cli_table *table, gn_value value)
{
    if (gn_value_type(value) == GN_NUMBER)
        cli_cell(table, "%s", gni_format_number(gn_value_number(value)).text);
    else
        cli_cell(table, "%.60s", gn_value_type(value) == GN_TEXT ? gn_value_text(value) : "-");
}

static void print_values(const cli_block *block)
{
    const blocks_job *job = &block->job;
    cli_table table = {.columns = "rrr"};
    cli_headings(&table, "node|before|after");
    for (size_t i = 0; i < block->processor_count && i < MOST_ROWS; i++) {
        size_t given = job->count > 1 ? i : 0;
        cli_cell_count(&table, block->processors[i].node);
        if (job->count == 1 && i != job->from)
            add_value(&table, gn_none());
        else if (job->numbers != NULL)
            add_value(&table, gn_number(job->numbers[given]));
        else
            cli_cell(&table, "%.60s", job->words[given]);
        add_value(&table, block->processors[i].value);
    }
    cli_table_print(&table);
    if (block->processor_count > MOST_ROWS)
        printf("... and %zu more; --json lists all\n", block->processor_count - MOST_ROWS);
}

static void print_summary(const topo_network *network, const cli_block *block)
{
    cli_table table = {.columns = "ll"};
    add_figures(&table, network);
    if (block->sim != NULL)
        add_steps(&table, block);
    cli_table_print(&table);
    putchar('\n');
    if (block->sim != NULL)
        print_values(block);
    else
        print_algorithms(network->kind);
}

/* An option that would be ignored is more likely a misunderstanding. */
static void refuse_idle_options(const cli_command *command, const cli_block *block, const cli_session *session)
{
    blocks_task task = block->job.task;
    if (block->task == NULL && (block->values != NULL || block->save != NULL || block->job.algorithm != NULL ||
                                session->trace != NULL || session->params.count > 0))
        cli_usage_error(command, "there is nothing to run; add --run TASK");
    if (block->job.operation != NULL && (block->task == NULL || !blocks_combines(task)))
        cli_usage_error(command, "--op goes with --run semigroup or --run prefix");
    if (block->from != CLI_NO_NODE && !blocks_has_source(task))
        cli_usage_error(command, "--from goes with --run route or --run broadcast");
    if (block->to != CLI_NO_NODE && task != BLOCKS_ROUTE)
        cli_usage_error(command, "--to goes with --run route");
    if (block->save != NULL && strcasecmp(gni_path_extension(block->save), "xml") != 0)
        cli_usage_error(command, "--save writes XGN, so its file must end in .xml");
    if (block->values != NULL && block->values[0] == '@') {
        cli_protect_input(command, block->values + 1, block->save);
        cli_protect_input(command, block->values + 1, session->trace);
        cli_protect_input(command, block->values + 1, session->report.path);
    }
}

static int serve(const cli_command *command, const char *name, const char *size, cli_block *block, cli_session *session)
{
    topo_network network;
    topo_kind kind = 0;
    gn_error error;
    if (block->task != NULL && blocks_find_task(block->task, &block->job.task, &error) != GN_OK)
        return cli_fail(&error);
    refuse_idle_options(command, block, session);
    if (name == NULL && (block->task != NULL || session->report.path != NULL))
        cli_usage_error(command, "NAME and SIZE are missing");
    if (name == NULL)
        return list_networks();
    if (topo_find_kind(name, &kind, &error) != GN_OK)
        return cli_fail(&error);
    if (size == NULL)
        cli_usage_error(command, "SIZE is missing; that of %s counts %s", name, topo_size_meaning(kind));
    if (topo_parse(name, size, &network, &error) != GN_OK)
        return cli_fail(&error);
    if (!cli_session_begin_report(session, network.label))
        return CLI_FAILED;
    gn_report_add_topology(session->report.page, &network);
    if ((block->task != NULL && !cli_block_run(block, &network, session)) || !cli_report_end(&session->report, NULL))
        return CLI_FAILED;
    (cli_json_wanted() ? print_json : print_summary)(&network, block);
    return CLI_DONE;
}

static int run(const cli_command *command, char **arguments)
{
    const char *name = NULL, *size = NULL;
    cli_session session = cli_session_defaults();
    cli_block block = cli_block_defaults();
    const cli_option options[] = {
        {"[NAME]", NULL, "The network; without it, all are listed", cli_text(&name)},
        {"[SIZE]", NULL, "Its nodes, side, levels or dimensions; also 3x5 for a mesh", cli_text(&size)},
        {"--run", "TASK", "semigroup, prefix, route, broadcast or sort", cli_text(&block.task)},
        {"--values", "A,B,...", "One for each node, or @FILE (default 1, 2, ...)", cli_text(&block.values)},
        {"--op", "OP", "sum (default), product, min, max, concat, or 'a | b'", cli_text(&block.job.operation)},
        {"--from", "NODE", "The source of a route or broadcast (default 0)", cli_count(&block.from)},
        {"--to", "NODE", "The end of a route (default: the farthest node)", cli_count(&block.to)},
        {"--algorithm", "NAME", "Another of those that the network lists", cli_text(&block.job.algorithm)},
        {"--save", "FILE.xml", "Also write the net, which gnrun runs alone", cli_text(&block.save)},
        {0},
    };
    cli_session_parse(&session, command, arguments, options);
    int status = serve(command, name, size, &block, &session);
    cli_block_release(&block);
    cli_session_release(&session);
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
