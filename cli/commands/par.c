/* gnrun par FILE --processors N */
#include "base/output.h"
#include "cli/commands/commands.h"
#include "cli/commands/par_answers.h"
#include "cli/support/files.h"
#include "cli/support/problems.h"
#include "cli/support/session.h"

#include <math.h>
#include <string.h>

typedef struct request {
    cli_session session;
    cli_par_answer answer;
    const char *graph_file;
    par_run *run;
    gn_error error;
} request;

static void print_json(const cli_par_answer *answer)
{
    gn_sink *json = cli_json_open();
    par_result_describe(&answer->result, json);
    par_program_describe(answer->program, json);
    par_graph_describe(answer->graph, json);
    if (!answer->summary_only)
        par_data_describe(&answer->result, json);
    cli_json_close(json);
}

static gn_status save_graph(const par_graph *graph, const char *path, gn_error *error)
{
    return gni_output_save(path, &(gni_text){.items = (char *)graph->dot, .count = strlen(graph->dot)}, error);
}

static bool finish(void *user)
{
    request *asked = user;
    return par_run_finish(asked->run, &asked->answer.result, &asked->error) == GN_OK;
}

static int run_and_print(request *asked)
{
    gn_error *error = &asked->error;
    cli_report *report = &asked->session.report;
    if (!cli_session_begin_report(&asked->session, asked->answer.file))
        return CLI_FAILED;
    gn_report_add_fact(report->page, "machine", asked->answer.machine_name);
    gn_report_watch_par(report->page, asked->run);
    asked->session.finish = finish;
    asked->session.user = asked;
    if (!cli_session_run(&asked->session, gnmpi_run_sim(par_run_mpi(asked->run))))
        return CLI_FAILED;
    if (error->status != GN_OK) {
        cli_report_end(report, error);
        return cli_fail(error);
    }
    if (asked->graph_file != NULL && save_graph(asked->answer.graph, asked->graph_file, error) != GN_OK)
        return cli_fail(error);
    gn_report_add_mpi(report->page, &asked->answer.result.mpi);
    if (!cli_report_end(report, NULL))
        return CLI_FAILED;
    (cli_json_wanted() ? print_json : cli_par_print)(&asked->answer);
    return CLI_DONE;
}

static int serve(request *asked)
{
    cli_par_answer *answer = &asked->answer;
    gn_sim_options options = cli_session_options(&asked->session);
    gn_error error;
    par_settings settings = {asked->session.params.items, asked->session.params.count, &answer->machine};
    gn_status status = gnmpi_machine_load(&answer->machine, answer->machine_name, &error);
    status = status ? status : par_load(answer->file, &settings, &answer->program, &error);
    status = status
                 ? status
                 : par_run_create(answer->program, &answer->options, &answer->machine, &options, &asked->run, &error);
    status = status ? status : par_graph_create(answer->program, &answer->graph, &error);
    int exit_status = status == GN_OK ? run_and_print(asked) : cli_fail(&error);
    par_run_destroy(asked->run);
    par_graph_destroy(answer->graph);
    par_program_destroy(answer->program);
    return exit_status;
}

static void parse(request *asked, const cli_command *command, char **arguments)
{
    cli_par_answer *answer = &asked->answer;
    uint64_t processors = 0;
    double compute = NAN;
    const cli_option options[] = {
        {"FILE", NULL, "A program of arrays and par statements", cli_text(&answer->file)},
        {"--processors", "N", "How many share the arrays, in blocks", cli_count(&processors)},
        {"--machine", "NAME", "As for 'gnrun mpi'; --set changes its keys, and the program's constants",
         cli_text(&answer->machine_name)},
        {"--compute", "T", "Nanoseconds for an assignment (default: a flop an operator)", cli_number(&compute)},
        {"--graph", "FILE", "Save the synchronisation graph, before and after, as DOT", cli_text(&asked->graph_file)},
        {"--inexact", NULL, "Read only from owners, as without exact dependence analysis",
         cli_flag(&answer->options.inexact)},
        {"--no-dummy", NULL, "Show what owners hold without dummy statements", cli_flag(&answer->options.no_dummy)},
        {"--summary", NULL, "Leave out the messages and the arrays", cli_flag(&answer->summary_only)},
        {0},
    };
    cli_session_parse(&asked->session, command, arguments, options);
    if (processors < 1 || processors > PAR_MAX_PROCESSORS)
        cli_usage_error(command, "give --processors N, from 1 to %d", PAR_MAX_PROCESSORS);
    if (compute <= 0)
        cli_usage_error(command, "--compute must be more than 0");
    answer->options.processors = (int)processors;
    answer->options.compute = isnan(compute) ? 0 : compute;
    const char *inputs[] = {answer->file, answer->machine_name};
    for (size_t i = 0; i < GNI_LENGTH(inputs); i++) {
        cli_protect_input(command, inputs[i], asked->session.trace);
        cli_protect_input(command, inputs[i], asked->session.report.path);
        cli_protect_input(command, inputs[i], asked->graph_file);
    }
}

static int run(const cli_command *command, char **arguments)
{
    request asked = {.session = cli_session_defaults(), .answer.machine_name = gnmpi_machine_preset(0)->name};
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
