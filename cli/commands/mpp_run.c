/* gnrun mpp run FILE.mpp */
#include "cli/commands/commands.h"
#include "cli/commands/mpp.h"
#include "cli/support/degrees.h"
#include "cli/support/files.h"
#include "cli/support/problems.h"
#include "cli/support/session.h"

#include <inttypes.h>
#include <stdlib.h>

enum { MOST_OUTPUTS_SHOWN = 100 };

typedef struct request {
    cli_session session;
    const char *file, *machine_file, *input_file;
    cli_settings inputs;
    bool rows, print;
    mpp_machine machine;
    mpp_run *run;
    mpp_result result;
    gn_error error;
} request;

static void print_rows(const mpp_result *result)
{
    cli_table table = {.columns = "rrrrl", .indent = 2};
    cli_headings(&table, "start|end|processor|row|op");
    for (const mpp_interval *at = result->intervals; at < result->intervals + result->interval_count; at++)
        cli_cell(&table, "%" PRId64 "|%" PRId64 "|%d|%d|%s", at->start, at->end, at->processor, at->row,
                 mpp_op_name(at->op));
    cli_table_print(&table);
    putchar('\n');
}

static void print_outputs(const mpp_result *result)
{
    if (result->output_count == 0)
        return;
    cli_table table = {.columns = "lrrr", .indent = 2};
    cli_headings(&table, "output|value|processor|cycle");
    for (size_t i = 0; i < result->output_count && i < MOST_OUTPUTS_SHOWN; i++) {
        const mpp_output *output = &result->outputs[i];
        cli_cell(&table, "%s|%d|%d|%" PRId64, output->name, output->value, output->processor, output->time);
    }
    cli_table_print(&table);
    if (result->output_count > MOST_OUTPUTS_SHOWN)
        printf("  and %zu more, which --print and --json give\n", result->output_count - MOST_OUTPUTS_SHOWN);
    putchar('\n');
}

static void print_loads(const mpp_result *result)
{
    cli_table table = {.columns = "rrrrrrrrr", .indent = 2};
    cli_headings(&table, "processor|rows|load|computing|communicating|mu|nu|pi|exposed");
    for (size_t i = 0; i < result->load_count; i++) {
        const mpp_load *load = &result->loads[i];
        cli_cell(&table, "%zu|%" PRId64 "|%.1f%%|%" PRId64 "|%" PRId64, i + 1, load->rows, 100 * load->load,
                 load->computing, load->communicating);
        cli_cell_degrees(&table, load->overlap);
    }
    cli_table_print(&table);
    putchar('\n');
}

static void print_summary(const request *asked, const mpp_result *result)
{
    if (asked->rows)
        print_rows(result);
    printf("%s: %s %" PRId64 " cycles and %zu message%s, on ", asked->file,
           result->interrupted ? "interrupted after" : "makespan", result->makespan, result->message_count,
           cli_plural(result->message_count));
    cli_mpp_print_machine(&asked->machine, (int)result->load_count);
    puts("\n");
    print_outputs(result);
    print_loads(result);
    cli_print_degrees(result->overlap, " cycles", "every row keeps to its time");
}

static bool finish(void *user)
{
    request *asked = user;
    return mpp_run_finish(asked->run, &asked->result, &asked->error) == GN_OK;
}

static int answer(request *asked)
{
    const mpp_result *result = &asked->result;
    cli_report *report = &asked->session.report;
    if (!cli_session_begin_report(&asked->session, asked->file))
        return CLI_FAILED;
    for (size_t i = 0; i < asked->inputs.count; i++)
        gn_report_add_fact(report->page, asked->inputs.items[i].name, asked->inputs.items[i].value);
    gn_report_watch_mpp(report->page, asked->run);
    asked->session.finish = finish;
    asked->session.user = asked;
    if (!cli_session_run(&asked->session, mpp_run_sim(asked->run)))
        return CLI_FAILED;
    const gn_error *failure = asked->error.status != GN_OK ? &asked->error : NULL;
    gn_report_add_mpp(report->page, result);
    if (!cli_report_end(report, failure) && failure == NULL)
        return CLI_FAILED;
    gn_sink *json = cli_json();
    if (failure != NULL) {
        gni_put_truth(json, "deadlock", result->deadlocked);
        cli_fail(failure);
        return result->deadlocked ? CLI_DEADLOCK : CLI_FAILED;
    }
    if (json != NULL) {
        mpp_result_describe(result, json);
        if (asked->rows)
            mpp_rows_describe(result, json);
    } else if (asked->print) {
        fputs(result->printed, stdout);
    } else {
        print_summary(asked, result);
    }
    return CLI_DONE;
}

static gn_status prepare(request *asked, const mpp_program *program, gn_error *error)
{
    gn_sim_options options = cli_session_options(&asked->session);
    asked->machine = *mpp_program_machine(program);
    gn_status status = cli_mpp_change_machine(&asked->machine, asked->machine_file, &asked->session.params, error);
    status = status ? status : mpp_run_create(program, &asked->machine, &options, &asked->run, error);
    if (status == GN_OK && asked->input_file != NULL)
        status = mpp_run_load_inputs(asked->run, asked->input_file, error);
    for (size_t i = 0; i < asked->inputs.count && status == GN_OK; i++)
        status = mpp_run_parse_input(asked->run, asked->inputs.items[i].name, asked->inputs.items[i].value, error);
    return status;
}

static int serve(request *asked)
{
    mpp_program *program;
    gn_error error;
    gn_status status = mpp_program_load(asked->file, &program, &error);
    status = status ? status : prepare(asked, program, &error);
    int exit_status = status == GN_OK ? answer(asked) : cli_fail(&error);
    mpp_run_destroy(asked->run);
    mpp_program_destroy(program);
    return exit_status;
}

static int run(const cli_command *command, char **arguments)
{
    request asked = {.session = cli_session_defaults()};
    const cli_option options[] = {
        {"FILE", NULL, "The timed program, a .mpp file", cli_text(&asked.file)},
        {"--input", "NAME=VALUE,...", "The inputs by name; an array as a=[1,2,3]", cli_pairs(&asked.inputs)},
        {"--stdin", "FILE", "All the inputs, as the serial program would read them", cli_text(&asked.input_file)},
        {"--print", NULL, "Show only what the program prints", cli_flag(&asked.print)},
        {"--rows", NULL, "Also show when each row ran", cli_flag(&asked.rows)},
        cli_mpp_machine_option(&asked.machine_file),
        {0},
    };
    cli_session_parse(&asked.session, command, arguments, options);
    if (asked.input_file != NULL && asked.inputs.count > 0)
        cli_usage_error(command, "give the inputs by either --input or --stdin");
    cli_protect_input(command, asked.file, NULL);
    cli_protect_input(command, asked.machine_file, NULL);
    cli_protect_input(command, asked.input_file, NULL);
    int status = serve(&asked);
    free(asked.inputs.items);
    cli_session_release(&asked.session);
    return status;
}

const cli_command cli_mpp_run_command = {
    .name = "mpp run",
    .summary = "Run timed processor programs, verifying each row at its cycle",
    .example = "gnrun mpp run examples/mpp/paper.mpp --input a=7,b=12,c=1\n"
               "gnrun mpp run examples/mpp/paper.mpp --input a=7,b=12,c=1 --set lanes=4",
    .run = run,
};
