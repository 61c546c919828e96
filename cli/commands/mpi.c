/* gnrun mpi FILE, and gnrun mpi --pattern NAME */
#include "base/output.h"
#include "cli/commands/commands.h"
#include "cli/commands/mpi_answers.h"
#include "cli/support/files.h"
#include "cli/support/launch.h"
#include "cli/support/problems.h"
#include "cli/support/session.h"
#include "cli/support/table.h"
#include "cli/support/terminal.h"

#include <limits.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

static const uint64_t UNSET = UINT64_MAX;

typedef struct request {
    const cli_command *command;
    cli_session session;
    cli_mpi_question question;
    const char *algorithm, *goal_output;
    uint64_t ranks, bytes, iterations, root, segment, slices;
    double compute, spread;
    bool list;
} request;

static int print_catalogue(void)
{
    cli_table table = {.columns = "ll"};
    cli_headings(&table, "pattern|algorithms, the default first");
    const char *pattern, *algorithm;
    for (size_t i = 0; (pattern = gnmpi_pattern_name(i)) != NULL; i++) {
        gni_text names = {0};
        for (size_t k = 0; (algorithm = gnmpi_algorithm_name(pattern, k)) != NULL; k++)
            gni_text_printf(&names, "%s%s", k > 0 ? ", " : "", algorithm);
        cli_cell(&table, "%s|%s", pattern, gni_text_string(&names));
        free(names.items);
    }
    cli_table_print(&table);
    table = (cli_table){.columns = "ll"};
    cli_headings(&table, "machine|what it stands for");
    const gnmpi_preset *preset;
    for (size_t i = 0; (preset = gnmpi_machine_preset(i)) != NULL; i++)
        cli_cell(&table, "%s|%s", preset->name, preset->description);
    cli_table_print_below(&table);
    return CLI_DONE;
}

static bool wants_ranking(const request *asked)
{
    return asked->algorithm != NULL && strcasecmp(asked->algorithm, "all") == 0;
}

static void check_usage(const request *asked)
{
    const cli_mpi_question *question = &asked->question;
    const cli_command *command = asked->command;
    bool shapes_pattern =
        (asked->ranks & asked->bytes & asked->iterations & asked->root & asked->segment & asked->slices) != UNSET ||
        !isnan(asked->compute) || !isnan(asked->spread) || question->pattern.overlapped;
    if ((question->file == NULL) == (question->pattern.name == NULL))
        cli_usage_error(command, "give either a file or --pattern NAME --ranks N; --list shows the patterns");
    if (question->file != NULL && (shapes_pattern || wants_ranking(asked)))
        cli_usage_error(command,
                        "--ranks, --bytes, --compute, '--algorithm all' and the like need --pattern, not a file");
    if (question->file == NULL && asked->ranks == UNSET)
        cli_usage_error(command, "--pattern needs --ranks N");
    if (asked->compute < 0)
        cli_usage_error(command, "--compute cannot be negative");
    if (wants_ranking(asked) && (asked->session.trace != NULL || asked->goal_output != NULL))
        cli_usage_error(command, "--trace and --write-goal need one algorithm, not all");
    cli_protect_input(command, question->file, asked->goal_output);
    cli_protect_input(command, question->machine_name, NULL);
}

static int64_t given_or(const request *asked, const char *option, uint64_t value, int64_t most, int64_t usual)
{
    if (value != UNSET && value > (uint64_t)most)
        cli_usage_error(asked->command, "%s can be at most %lld", option, (long long)most);
    return value != UNSET ? (int64_t)value : usual;
}

static gn_status shape_pattern(request *asked, gn_error *error)
{
    gnmpi_pattern *pattern = &asked->question.pattern;
    pattern->algorithm = wants_ranking(asked) ? NULL : asked->algorithm;
    pattern->ranks = (int)given_or(asked, "--ranks", asked->ranks, INT_MAX, 0);
    pattern->root = (int)given_or(asked, "--root", asked->root, INT_MAX, pattern->root);
    pattern->iterations = (int)given_or(asked, "--iterations", asked->iterations, INT_MAX, pattern->iterations);
    pattern->slices = (int)given_or(asked, "--slices", asked->slices, INT_MAX, pattern->slices);
    pattern->bytes = given_or(asked, "--bytes", asked->bytes, INT64_MAX, pattern->bytes);
    pattern->segment_bytes = given_or(asked, "--segment", asked->segment, INT64_MAX, pattern->segment_bytes);
    pattern->compute = isnan(asked->compute) ? pattern->compute : asked->compute;
    pattern->spread = isnan(asked->spread) ? pattern->spread : asked->spread;
    pattern->seed = asked->session.seed;
    return gnmpi_pattern_resolve(pattern, error);
}

static gn_status prepare(request *asked, gn_error *error)
{
    cli_mpi_question *question = &asked->question;
    gn_status status = gnmpi_machine_load(&question->machine, question->machine_name, error);
    const cli_settings *settings = &asked->session.params;
    for (size_t i = 0; i < settings->count && status == GN_OK; i++) {
        if (strcmp(settings->items[i].name, "library") == 0)
            question->pattern.library = settings->items[i].value;
        else
            status = gnmpi_machine_set(&question->machine, settings->items[i].name, settings->items[i].value, error);
    }
    return status != GN_OK || question->file != NULL ? status : shape_pattern(asked, error);
}

static gn_status write_goal(const gnmpi_schedule *schedule, const char *path, gn_error *error)
{
    gni_output output = {0};
    gn_status status = gni_output_open(&output, path, error);
    status = status ? status : gnmpi_write_goal(schedule, output.file, error);
    status = status ? status : gni_output_commit(&output, error);
    gni_output_discard(&output);
    return status;
}

static bool begin_report(request *asked)
{
    const cli_mpi_question *question = &asked->question;
    const gnmpi_pattern *pattern = &question->pattern;
    if (!cli_session_begin_report(&asked->session, question->file != NULL ? question->file : pattern->name))
        return false;
    gn_report *page = asked->session.report.page;
    gn_report_add_fact(page, "machine", question->machine_name);
    if (question->file != NULL)
        return true;
    if (wants_ranking(asked))
        gn_report_add_number(page, "ranks", pattern->ranks, NULL);
    else
        gn_report_add_fact(page, "algorithm", pattern->algorithm);
    gn_report_add_number(page, "bytes", (double)pattern->bytes, NULL);
    gn_report_add_number(page, "iterations", pattern->iterations, NULL);
    return true;
}

static void warn_of_unused_keys(const request *asked, const gnmpi_schedule *schedule)
{
    const cli_settings *settings = &asked->session.params;
    for (size_t i = 0; i < settings->count; i++) {
        gnmpi_description why = gnmpi_why_unused(schedule, &asked->question.machine, settings->items[i].name);
        if (why.text[0] != '\0')
            fprintf(stderr, "warning: %s\n", why.text);
    }
}

static int fail(const gnmpi_run *run, const gn_error *error)
{
    enum { MOST_WAITS = 1000 };
    size_t stuck_ranks;
    gnmpi_run_waits(run, &stuck_ranks);
    gnmpi_deadlock_describe(run, MOST_WAITS, cli_json());
    cli_fail(error);
    return stuck_ranks > 0 ? CLI_DEADLOCK : CLI_FAILED;
}

typedef struct outcome {
    gnmpi_run *run;
    bool finished;
    gnmpi_result result;
    gn_error error;
} outcome;

static bool finish(void *user)
{
    outcome *end = user;
    return end->finished = gnmpi_run_finish(end->run, &end->result, &end->error) == GN_OK;
}

static int answer(request *asked, const gnmpi_schedule *schedule, gnmpi_run *run)
{
    outcome end = {.run = run};
    cli_report *report = &asked->session.report;
    gn_report_watch_mpi(report->page, schedule, run);
    asked->session.finish = finish;
    asked->session.user = &end;
    if (!cli_session_run(&asked->session, gnmpi_run_sim(run)))
        return CLI_FAILED;
    gn_report_add_mpi(report->page, end.finished ? &end.result : NULL);
    bool reported = cli_report_end(report, end.finished ? NULL : &end.error);
    if (!end.finished)
        return fail(run, &end.error);
    if (!reported)
        return CLI_FAILED;
    if (!cli_json_wanted()) {
        cli_mpi_print_result(&asked->question, schedule, run, &end.result);
        return CLI_DONE;
    }
    gnmpi_run_describe(run, &end.result, cli_json());
    if (!asked->question.summary_only)
        gnmpi_ranks_describe(run, cli_json());
    return CLI_DONE;
}

static int run_one(request *asked)
{
    cli_mpi_question *question = &asked->question;
    gn_sim_options options = cli_session_options(&asked->session);
    gnmpi_schedule *schedule;
    gnmpi_run *run = NULL;
    gn_error error;
    gnmpi_reading how = {asked->algorithm, question->pattern.library, .reporter = cli_warning_printer()};
    gn_status status = question->file != NULL ? gnmpi_read_schedule_as(question->file, &how, &schedule, &error)
                                              : gnmpi_pattern_build(&question->pattern, &schedule, &error);
    if (status == GN_OK) {
        cli_protect_schedule(schedule);
        warn_of_unused_keys(asked, schedule);
    }
    if (status == GN_OK && asked->goal_output != NULL)
        status = write_goal(schedule, asked->goal_output, &error);
    status = status ? status : gnmpi_run_create(schedule, &question->machine, &options, &run, &error);
    int exit_status = status == GN_OK ? answer(asked, schedule, run) : cli_fail(&error);
    gnmpi_run_destroy(run);
    gnmpi_schedule_destroy(schedule);
    return exit_status;
}

static int run_all(request *asked)
{
    const cli_mpi_question *question = &asked->question;
    gn_sim_options options = cli_session_options(&asked->session);
    gnmpi_standing *standings;
    size_t count;
    gn_error error;
    gnmpi_schedule *schedule;
    if (asked->session.params.count > 0 && gnmpi_pattern_build(&question->pattern, &schedule, NULL) == GN_OK) {
        warn_of_unused_keys(asked, schedule);
        gnmpi_schedule_destroy(schedule);
    }
    cli_begin_work();
    gn_status status =
        gnmpi_rank_algorithms(&question->pattern, &question->machine, &options, &standings, &count, &error);
    cli_progress_clear();
    if (status != GN_OK)
        return cli_fail(&error);
    int exit_status = count > 0 && standings[0].error.status != GN_OK ? cli_fail(&standings[0].error) : CLI_DONE;
    gn_report_add_mpi_ranking(asked->session.report.page, standings, count);
    if (exit_status == CLI_DONE && !cli_report_end(&asked->session.report, NULL))
        exit_status = CLI_FAILED;
    if (exit_status == CLI_DONE && cli_json_wanted())
        gnmpi_ranking_describe(&question->pattern, &question->machine, standings, count, cli_json());
    else if (exit_status == CLI_DONE)
        cli_mpi_print_ranking(question, standings, count);
    free(standings);
    return exit_status;
}

static void parse(request *asked, char **arguments)
{
    cli_mpi_question *question = &asked->question;
    const cli_option options[] = {
        {"[FILE]", NULL, "GOAL text, a SimGrid trace or list of them, a recording's folder or an OTF2 trace",
         cli_text(&question->file)},
        {"--pattern", "NAME", "A collective or an exchange, instead of a file", cli_text(&question->pattern.name)},
        {"--ranks", "N", "The number of its ranks", cli_count(&asked->ranks)},
        {"--bytes", "B", "The vector, or one rank's block (default 1024)", cli_count(&asked->bytes)},
        {"--iterations", "K", "How often it is repeated", cli_count(&asked->iterations)},
        {"--compute", "T", "Nanoseconds of computation in each iteration", cli_number(&asked->compute)},
        {"--spread", "S", "Draw each computation from T * (1 +- S)", cli_number(&asked->spread)},
        {"--overlapped", NULL, "Compute during the exchange, not after it", cli_flag(&question->pattern.overlapped)},
        {"--slices", "N", "Cut that computation, so that later rounds can start", cli_count(&asked->slices)},
        {"--root", "R", "The root of a collective that has one", cli_count(&asked->root)},
        {"--segment", "B", "The bytes in a segment of a pipelined algorithm", cli_count(&asked->segment)},
        {"--algorithm", "NAME", "For the pattern or a trace's collectives; 'all' ranks them",
         cli_text(&asked->algorithm)},
        {"--machine", "NAME", "A preset or a JSON file; --set changes its keys", cli_text(&question->machine_name)},
        {"--summary", NULL, "Leave out the ranks", cli_flag(&question->summary_only)},
        {"--write-goal", "FILE", "Also save the schedule as GOAL text", cli_text(&asked->goal_output)},
        {"--list", NULL, "Show the patterns, algorithms and machines", cli_flag(&asked->list)},
        {0},
    };
    cli_session_parse(&asked->session, asked->command, arguments, options);
}

static int serve(request *asked)
{
    gn_error error;
    check_usage(asked);
    if (prepare(asked, &error) != GN_OK)
        return cli_fail(&error);
    if (!begin_report(asked))
        return CLI_FAILED;
    return wants_ranking(asked) ? run_all(asked) : run_one(asked);
}

static int run(const cli_command *command, char **arguments)
{
    request asked = {.command = command, .session = cli_session_defaults(), .compute = NAN, .spread = NAN};
    asked.ranks = asked.bytes = asked.iterations = asked.root = asked.segment = asked.slices = UNSET;
    asked.question.pattern = gnmpi_pattern_defaults(NULL, 0);
    asked.session.trace_options.time_unit = 1e-9;
    parse(&asked, arguments);
    char *usual_machine = gnmpi_usual_machine(asked.question.file);
    cli_require_memory(usual_machine != NULL);
    if (asked.question.machine_name == NULL)
        asked.question.machine_name = usual_machine;
    int status = asked.list ? print_catalogue() : serve(&asked);
    free(usual_machine);
    cli_session_release(&asked.session);
    return status;
}

const cli_command cli_mpi_command = {
    .name = "mpi",
    .summary = "Predict an MPI schedule's time, and how much communication it hides",
    .example = "gnrun mpi --pattern stencil --ranks 64 --iterations 10 --overlapped --set jitter=0.1\n"
               "gnrun mpi --pattern allreduce --ranks 256 --bytes 1e6 --algorithm all --machine cluster\n"
               "gnrun mpi examples/mpi/exchange.goal --machine loggopsim --set L=5300,G=3",
    .run = run,
};
