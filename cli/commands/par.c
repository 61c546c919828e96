/* gnrun par FILE --processors N */
#include "base/output.h"
#include "cli/commands/commands.h"
#include "cli/commands/mpi_answers.h"
#include "cli/support/degrees.h"
#include "cli/support/files.h"
#include "cli/support/problems.h"
#include "cli/support/session.h"

#include <gnet/par.h>

#include <math.h>
#include <stdlib.h>

enum { MOST_ROWS = 24, MOST_VALUES = 16 };

typedef struct request {
    cli_session session;
    const char *file, *machine_name, *graph_file;
    gnmpi_machine machine;
    par_options options;
    bool summary_only;
    par_program *program;
    par_graph *graph;
    par_run *run;
    par_result result;
    gn_error error;
} request;

static void print_totals(const request *asked)
{
    cli_table table = {.columns = "ll"};
    cli_cell(&table, "program|%s, on %d processor%s", asked->file, asked->options.processors,
             cli_plural((uint64_t)asked->options.processors));
    cli_mpi_add_machine_row(&table, asked->machine_name, &asked->machine);
    cli_mpi_add_traffic_rows(&table, &asked->result.mpi.traffic);
    cli_cell(&table, "messages|%zu", asked->result.message_count);
    cli_cell(&table, "%s|%s ns", asked->result.mpi.interrupted ? "interrupted at" : "time",
             cli_round(asked->result.mpi.time).text);
    cli_table_print(&table);
}

static void print_statements(const request *asked)
{
    size_t count;
    const par_statement *statements = par_statements(asked->program, &count);
    cli_table table = {.columns = "ll"};
    cli_headings(&table, "statement|owner computes");
    for (size_t i = 0; i < count && i < MOST_ROWS; i++) {
        cli_cell(&table, "s%zu: %s", i + 1, statements[i].text);
        if (statements[i].rule == PAR_DIRECT)
            cli_cell(&table, "as written");
        else if (statements[i].rule == PAR_REWRITTEN)
            cli_cell(&table, "rewritten as %s", statements[i].transformed);
        else if (asked->options.no_dummy)
            cli_cell(&table, "no: without its dummy, the arrays may be wrong");
        else
            cli_cell(&table, "with the dummy %s", statements[i].transformed);
    }
    cli_table_print_first(&table, MOST_ROWS, count);
}

static void print_dependences(const par_graph *graph)
{
    cli_table table = {.columns = "llll"};
    cli_headings(&table, "dependence|kind|threads before|after");
    for (size_t i = 0; i < graph->count && i < MOST_ROWS; i++) {
        const par_dependence *dependence = &graph->dependences[i];
        cli_cell(&table, "s%zu -> s%zu%s", dependence->from + 1, dependence->to + 1,
                 dependence->to_dummy ? " dummy" : "");
        cli_cell(&table, "%s on %s", par_dependence_name(dependence->kind), dependence->array);
        cli_cell(&table, "%s|%s", dependence->to_dummy ? "-" : dependence->before, dependence->after);
    }
    cli_table_print_first(&table, MOST_ROWS, graph->count);
}

static void print_messages(const par_result *result)
{
    cli_table table = {.columns = "lrrlrlr"};
    cli_headings(&table, "message for|from|to|element|value|written by|received ns");
    for (size_t i = 0; i < result->message_count && i < MOST_ROWS; i++) {
        const par_message *message = &result->messages[i];
        cli_cell(&table, "s%u%s", message->statement + 1, message->for_dummy ? " dummy" : "");
        cli_cell(&table, "%d|%d|%s[%u]|%d", message->from, message->to, result->arrays[message->array].name,
                 message->index, message->value);
        if (message->writer == PAR_INITIAL)
            cli_cell(&table, "-");
        else
            cli_cell(&table, "s%d, thread %d", message->writer + 1, message->thread);
        cli_cell_number(&table, message->received);
    }
    cli_table_print_first(&table, MOST_ROWS, result->message_count);
}

static void print_arrays(const par_result *result)
{
    cli_table table = {.columns = "ll"};
    for (size_t number = 0; number < result->array_count && number < MOST_ROWS; number++) {
        const par_array *array = &result->arrays[number];
        gni_text values = {0};
        for (size_t i = 0; i < array->length && i < MOST_VALUES; i++)
            gni_text_printf(&values, "%s%d", i > 0 ? " " : "", array->values[i]);
        if (array->length > MOST_VALUES)
            gni_text_printf(&values, " and %zu more", array->length - MOST_VALUES);
        cli_cell(&table, "%s =|%s", array->name, gni_text_string(&values));
        free(values.items);
    }
    cli_table_print_first(&table, MOST_ROWS, result->array_count);
}

static void print_summary(const request *asked)
{
    print_totals(asked);
    print_statements(asked);
    if (asked->graph->count > 0)
        print_dependences(asked->graph);
    if (!asked->summary_only && !asked->result.mpi.interrupted) {
        if (asked->result.message_count > 0)
            print_messages(&asked->result);
        print_arrays(&asked->result);
    }
    putchar('\n');
    cli_print_degrees(asked->result.mpi.overlap, " ns",
                      gnmpi_machine_overruns(&asked->machine) ? "no overrun falls on communication"
                                                              : "nothing overruns on this machine");
}

static void print_json(const request *asked)
{
    gn_sink *json = cli_json();
    par_result_describe(&asked->result, json);
    par_program_describe(asked->program, json);
    par_graph_describe(asked->graph, json);
    if (!asked->summary_only)
        par_data_describe(&asked->result, json);
}

static gn_status save_graph(const par_graph *graph, const char *path, gn_error *error)
{
    return gni_output_save(path, &(gni_text){.items = (char *)graph->dot, .count = strlen(graph->dot)}, error);
}

static bool finish(void *user)
{
    request *asked = user;
    return par_run_finish(asked->run, &asked->result, &asked->error) == GN_OK;
}

static int run_and_print(request *asked)
{
    gn_error *error = &asked->error;
    cli_report *report = &asked->session.report;
    if (!cli_session_begin_report(&asked->session, asked->file))
        return CLI_FAILED;
    gn_report_add_fact(report->page, "machine", asked->machine_name);
    gn_report_watch_par(report->page, asked->run);
    asked->session.finish = finish;
    asked->session.user = asked;
    if (!cli_session_run(&asked->session, gnmpi_run_sim(par_run_mpi(asked->run))))
        return CLI_FAILED;
    if (error->status != GN_OK) {
        cli_report_end(report, error);
        return cli_fail(error);
    }
    if (asked->graph_file != NULL && save_graph(asked->graph, asked->graph_file, error) != GN_OK)
        return cli_fail(error);
    gn_report_add_mpi(report->page, &asked->result.mpi);
    if (!cli_report_end(report, NULL))
        return CLI_FAILED;
    (cli_json_wanted() ? print_json : print_summary)(asked);
    return CLI_DONE;
}

static int serve(request *asked)
{
    gn_sim_options options = cli_session_options(&asked->session);
    gn_error error;
    par_settings settings = {asked->session.params.items, asked->session.params.count, &asked->machine};
    gn_status status = gnmpi_machine_load(&asked->machine, asked->machine_name, &error);
    status = status ? status : par_load(asked->file, &settings, &asked->program, &error);
    status = status ? status
                    : par_run_create(asked->program, &asked->options, &asked->machine, &options, &asked->run, &error);
    status = status ? status : par_graph_create(asked->program, &asked->graph, &error);
    int exit_status = status == GN_OK ? run_and_print(asked) : cli_fail(&error);
    par_run_destroy(asked->run);
    par_graph_destroy(asked->graph);
    par_program_destroy(asked->program);
    return exit_status;
}

static void parse(request *asked, const cli_command *command, char **arguments)
{
    uint64_t processors = 0;
    double compute = NAN;
    const cli_option options[] = {
        {"FILE", NULL, "A program of arrays and par statements", cli_text(&asked->file)},
        {"--processors", "N", "How many share the arrays, in blocks", cli_count(&processors)},
        {"--machine", "NAME", "As for 'gnrun mpi'; --set changes its keys, and the program's constants",
         cli_text(&asked->machine_name)},
        {"--compute", "T", "Nanoseconds for an assignment (default: a flop an operator)", cli_number(&compute)},
        {"--graph", "FILE", "Save the synchronisation graph, before and after, as DOT", cli_text(&asked->graph_file)},
        {"--inexact", NULL, "Read only from owners, as without exact dependence analysis",
         cli_flag(&asked->options.inexact)},
        {"--no-dummy", NULL, "Show what owners hold without dummy statements", cli_flag(&asked->options.no_dummy)},
        {"--summary", NULL, "Leave out the messages and the arrays", cli_flag(&asked->summary_only)},
        {0},
    };
    cli_session_parse(&asked->session, command, arguments, options);
    if (processors < 1 || processors > PAR_MAX_PROCESSORS)
        cli_usage_error(command, "give --processors N, from 1 to %d", PAR_MAX_PROCESSORS);
    if (compute <= 0)
        cli_usage_error(command, "--compute must be more than 0");
    asked->options.processors = (int)processors;
    asked->options.compute = isnan(compute) ? 0 : compute;
    cli_protect_input(command, asked->file, asked->graph_file);
    cli_protect_input(command, asked->machine_name, NULL);
}

static int run(const cli_command *command, char **arguments)
{
    request asked = {.session = cli_session_defaults(), .machine_name = gnmpi_machine_preset(0)->name};
    asked.session.trace_options.time_unit = 1e-9;
    parse(&asked, command, arguments);
    int status = serve(&asked);
    cli_session_release(&asked.session);
    return status;
}

const cli_command cli_par_command = {
    .name = "par",
    .summary = "Map par statements onto processors by owner computes, and run them",
    .example = "gnrun par examples/par/colliding.par --processors 3 --graph colliding.dot\n"
               "gnrun par examples/par/heat.par --processors 8 --machine infiniband --set N=4096 --summary",
    .run = run,
};
