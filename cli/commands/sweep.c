/* gnrun sweep MODEL, and gnrun sweep mpi ... */
#include "cli/commands/sweep.h"

#include "base/list.h"
#include "base/output.h"
#include "cli/commands/commands.h"
#include "cli/support/files.h"
#include "cli/support/json.h"
#include "cli/support/problems.h"
#include "cli/support/session.h"
#include "cli/support/terminal.h"

#include <gnet/mpi_patterns.h>

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <time.h>
#include <unistd.h>

enum { MOST_OPTIONS = 32, BAR_WIDTH = 24 };

typedef struct request {
    const cli_command *command;
    cli_session session;
    gn_sweep_options options;
    uint64_t runs, threads;
    cli_names axes, chars;
    cli_sweep_view view;
    cli_problems warnings;
    time_t started;
    const char *file;
    double until, warm_up;
} request;

/* NOLINTNEXTLINE(readability-non-const-parameter): cli_target gives it its type. */
static const char *read_axes(char *text, void *list)
{
    cli_require_memory(GNI_PUSH(*(cli_names *)list, text));
    return NULL;
}

static const char *read_names(char *text, void *list)
{
    for (char *name; (name = strsep(&text, ",")) != NULL;) {
        name = gni_cut_and_trim(name, name + strlen(name));
        if (name[0] == '\0')
            return "names between commas";
        cli_require_memory(GNI_PUSH(*(cli_names *)list, name));
    }
    return NULL;
}

static void check_usage(request *asked)
{
    double *confidence = &asked->view.confidence;
    if (*confidence >= 50 && *confidence < 100)
        *confidence /= 100;
    if (!(*confidence > 0 && *confidence < 1))
        cli_usage_error(asked->command, "--confidence takes a level such as 0.95 or 95");
    const char *output = asked->options.output;
    if (output != NULL && cli_json_wanted() && gni_path_same(output, "/dev/stdout") &&
        !gni_path_same(output, "/dev/null"))
        cli_usage_error(asked->command, "--json and --output cannot both use standard output");
    cli_protect_input(asked->command, asked->file, output);
}

static void parse(request *asked, char **arguments, const cli_option *own)
{
    gn_sweep_options *options = &asked->options;
    const cli_option shared[] = {
        {"--vary",
         "NAME=VALUES",
         "An axis of the grid: A,B,C or FIRST:LAST[:STEP or :xFACTOR]",
         {read_axes, &asked->axes}},
        {"--runs", "N", "At each point, with independent seeds (default 1)", cli_count(&asked->runs)},
        {"-o, --output", "FILE", "CSV with a row for each run; the same command resumes it",
         cli_text(&options->output)},
        {"--overwrite", NULL, "Start afresh, whatever that file holds", cli_flag(&options->overwrite)},
        {"--threads", "N", "Runs at a time (default: one for each core)", cli_count(&asked->threads)},
        {"--common-seeds", NULL, "Use the same seeds at every point", cli_flag(&options->common_seeds)},
        {"--show", "METRIC,...", "The metrics in the summary", {read_names, &asked->view.shown}},
        {"--confidence", "LEVEL", "Of the intervals (default 0.95)", cli_number(&asked->view.confidence)},
        {0},
    };
    cli_option all[MOST_OPTIONS];
    size_t count = 0;
    for (; own[count].name != NULL; count++)
        all[count] = own[count];
    memcpy(all + count, shared, sizeof shared);
    cli_session_parse(&asked->session, asked->command, arguments, all);
    check_usage(asked);
}

static void show_progress(const request *asked, const gn_sweep_tally *tally)
{
    char bar[BAR_WIDTH + 1] = "", failures[32] = "", remaining[48] = "";
    memset(bar, '.', BAR_WIDTH);
    memset(bar, '#', BAR_WIDTH * tally->finished / tally->total);
    if (tally->failed > 0)
        snprintf(failures, sizeof failures, ", %zu failed", tally->failed);
    time_t elapsed = time(NULL) - asked->started;
    if (tally->finished > tally->resumed && elapsed > 1) {
        size_t seconds = (size_t)elapsed * (tally->total - tally->finished) / (tally->finished - tally->resumed);
        snprintf(remaining, sizeof remaining, ", %zu:%02zu:%02zu left", seconds / 3600, seconds / 60 % 60,
                 seconds % 60);
    }
    cli_progress("[%s] %zu/%zu runs%s%s", bar, tally->finished, tally->total, failures, remaining);
}

static void print_warnings(request *asked)
{
    if (asked->warnings.counts[GN_ERROR] == 0) /* Errors are told as failures. */
        cli_problems_print(&asked->warnings, GN_WARNING, stderr);
    cli_problems_release(&asked->warnings);
    asked->warnings = (cli_problems){0};
}

static bool keep_going(const gn_sweep_tally *tally, void *user)
{
    print_warnings(user);
    if (cli_progress_due())
        show_progress(user, tally);
    return !cli_interrupted() && !cli_has_clash();
}

static gn_sweep *create(request *asked)
{
    gn_sweep_options *options = &asked->options;
    options->runs = asked->runs;
    options->threads = asked->threads;
    options->seed = asked->session.seed;
    options->settings = asked->session.params.items;
    options->setting_count = asked->session.params.count;
    options->trace = asked->session.trace;
    options->keep_going = keep_going;
    options->user = asked;
    gn_sweep *sweep;
    gn_error error;
    gn_status status = gn_sweep_create(options, &sweep, &error);
    for (size_t i = 0; i < asked->axes.count && status == GN_OK; i++)
        status = gn_sweep_vary(sweep, asked->axes.items[i], &error);
    if (status != GN_OK) {
        gn_sweep_destroy(sweep);
        cli_usage_error(asked->command, "%s", error.message);
    }
    if (options->link.rank == 0 &&
        !cli_session_begin_report(&asked->session, asked->file != NULL ? asked->file : "MPI sweep")) {
        gn_sweep_destroy(sweep);
        exit(CLI_FAILED);
    }
    asked->started = time(NULL);
    cli_begin_work();
    return sweep;
}

static bool write_report(request *asked)
{
    cli_sweep_view *view = &asked->view;
    cli_require_memory(GNI_RESERVE(view->shown, view->shown.count + 1));
    view->shown.items[view->shown.count] = NULL;
    gn_report_add_sweep(asked->session.report.page, view->sweep, view->confidence,
                        view->shown.count > 0 ? view->shown.items : view->headline);
    return cli_report_end(&asked->session.report, NULL);
}

static void print_json(const cli_sweep_view *view)
{
    gn_sweep_describe(view->sweep, view->confidence, cli_json());
    cli_json_close();
}

static bool is_standard_output(const char *path)
{
    return path != NULL && gni_path_same(path, "/dev/stdout");
}

/* Destroys the sweep. */
static int complete(request *asked, gn_sweep *sweep, const gn_error *failure)
{
    cli_sweep_view *view = &asked->view;
    view->sweep = sweep;
    view->runs = asked->runs;
    view->output = asked->options.output;
    cli_progress_clear();
    print_warnings(asked);
    if (cli_has_clash()) {
        cli_report_release(&asked->session.report);
        gn_sweep_destroy(sweep);
        cli_exit_on_clash();
    }
    int status = failure != NULL || gn_sweep_count(sweep).failed > 0 ? CLI_FAILED : CLI_DONE;
    if (failure != NULL) {
        cli_fail(failure);
    } else if (!write_report(asked)) {
        status = CLI_FAILED;
    } else if (asked->options.link.rank == 0) {
        if ((is_standard_output(view->output) || is_standard_output(asked->session.trace)) && !cli_json_wanted())
            dup2(STDERR_FILENO, STDOUT_FILENO); /* So that the rows can be piped. */
        (cli_json_wanted() ? print_json : cli_sweep_print)(view);
        cli_sweep_report_failures(view);
    }
    gn_sweep_destroy(sweep);
    return status;
}

static int sweep_model(request *asked, char **arguments)
{
    cli_settings *answers = &asked->session.answers;
    const cli_option own[] = {
        {"MODEL", NULL, "The file of the net", cli_text(&asked->file)},
        {"--warm-up", "T", "Leave this much of each run out of the statistics", cli_number(&asked->warm_up)},
        {"--until", "T", "Stop each run at this time instead of the model's", cli_number(&asked->until)},
        {"--chars", "NAME,...", "Also record the means of these characteristics", {read_names, &asked->chars}},
        {"--input", "NAME=VALUE,...", "Answer the prompts of the model's scripts", cli_pairs(answers)},
        {0},
    };
    parse(asked, arguments, own);
    if (asked->warm_up < 0 || isinf(asked->warm_up) || (asked->warm_up > 0 && asked->warm_up >= asked->until))
        cli_usage_error(asked->command, "--warm-up takes a time from 0 that ends before the run does");
    static const char *const headline[] = {"mean_time_in_net", "tokens_left", "time", "mu", "nu", "pi", NULL};
    asked->view.headline = headline;

    gn_sim_options options = cli_session_options(&asked->session);
    options.until = asked->until;
    gn_model_study study = {.file = asked->file,
                            .warm_up = asked->warm_up,
                            .options = &options,
                            .answers = answers->items,
                            .answer_count = answers->count,
                            .chars = asked->chars.items,
                            .char_count = asked->chars.count,
                            .reporter = cli_problems_reporter(&asked->warnings)};
    gn_sweep *sweep = create(asked);
    gn_error error;
    return complete(asked, sweep, gn_sweep_run_model(sweep, &study, &error) != GN_OK ? &error : NULL);
}

static bool is_given(const request *asked, const char *name)
{
    const cli_settings *fixed = &asked->session.params;
    bool found = false;
    for (size_t i = 0; i < fixed->count; i++)
        found |= strcmp(fixed->items[i].name, name) == 0;
    for (size_t i = 0; i < asked->axes.count; i++)
        for (const char *at = asked->axes.items[i]; (at = strstr(at, name)) != NULL;) {
            at += strlen(name);
            found |= at[strspn(at, " ")] == '=';
        }
    return found;
}

static int sweep_mpi(request *asked, char **arguments)
{
    gnmpi_study study = {.pattern = gnmpi_pattern_defaults(NULL, 0)};
    gnmpi_pattern *pattern = &study.pattern;
    /* These options are settings by another spelling, which the study reads and checks. */
    gn_setting given[] = {{.name = "ranks"},   {.name = "bytes"},   {.name = "iterations"},
                          {.name = "compute"}, {.name = "spread"},  {.name = "slices"},
                          {.name = "root"},    {.name = "segment"}, {.name = "machine"}};
    const cli_option own[] = {
        {"[FILE]", NULL, "A schedule, as for 'gnrun mpi'", cli_text(&asked->file)},
        {"--pattern", "NAME", "Instead of a file. --vary takes this name, those below, and a machine's keys",
         cli_text(&pattern->name)},
        {"--ranks", "N", "The size of the pattern", cli_text(&given[0].value)},
        {"--bytes", "B", "Of its vector or blocks", cli_text(&given[1].value)},
        {"--iterations", "K", "Its repeats", cli_text(&given[2].value)},
        {"--compute", "T", "Nanoseconds of work in each", cli_text(&given[3].value)},
        {"--spread", "S", "The share by which that work varies at random", cli_text(&given[4].value)},
        {"--overlapped", NULL, "Work during the exchange", cli_flag(&pattern->overlapped)},
        {"--slices", "N", "The pieces of overlapped work", cli_text(&given[5].value)},
        {"--root", "R", "Of a rooted collective", cli_text(&given[6].value)},
        {"--segment", "B", "Of a pipelined algorithm", cli_text(&given[7].value)},
        {"--algorithm", "NAME", "'all' makes an axis of the pattern's algorithms", cli_text(&pattern->algorithm)},
        {"--machine", "NAME", "A preset or a JSON file", cli_text(&given[8].value)},
        {0},
    };
    parse(asked, arguments, own);
    for (size_t i = 0; i < GNI_LENGTH(given); i++)
        cli_require_memory(given[i].value == NULL || GNI_PUSH(asked->session.params, given[i]));
    if ((asked->file != NULL) == (pattern->name != NULL || is_given(asked, "pattern")))
        cli_usage_error(asked->command, "give either a file or --pattern NAME");
    if (asked->file == NULL && !is_given(asked, "ranks"))
        cli_usage_error(asked->command, "a pattern needs --ranks N or --vary ranks=...");
    if (asked->file != NULL && pattern->overlapped)
        cli_usage_error(asked->command, "--overlapped needs --pattern, not a file");
    if (pattern->algorithm != NULL && strcasecmp(pattern->algorithm, "all") == 0 &&
        (pattern->name == NULL || gnmpi_algorithm_name(pattern->name, 0) == NULL))
        cli_usage_error(asked->command, "'--algorithm all' needs a --pattern that 'gnrun mpi --list' shows");
    static const char *const headline[] = {"time", "mu", "nu", "pi", NULL};
    asked->view.headline = headline;

    gn_sim_options options = cli_session_options(&asked->session);
    study.file = asked->file;
    study.options = &options;
    study.reporter = cli_problems_reporter(&asked->warnings);
    gn_sweep *sweep = create(asked);
    if (pattern->name != NULL)
        gn_report_add_fact(asked->session.report.page, "pattern", pattern->name);
    gn_error error;
    return complete(asked, sweep, gnmpi_sweep_run(sweep, &study, &error) != GN_OK ? &error : NULL);
}

int cli_sweep(const cli_command *command, char **arguments, gn_sweep_options options)
{
    request asked = {.command = command,
                     .session = cli_session_defaults(),
                     .options = options,
                     .runs = options.runs,
                     .threads = options.threads,
                     .view.confidence = GN_SWEEP_CONFIDENCE,
                     .until = NAN};
    asked.session.many_runs = true;
    int status = (command == &cli_sweep_mpi_command ? sweep_mpi : sweep_model)(&asked, arguments);
    free(asked.axes.items);
    free(asked.chars.items);
    free(asked.view.shown.items);
    cli_problems_release(&asked.warnings);
    cli_session_release(&asked.session);
    return status;
}

static int run(const cli_command *command, char **arguments)
{
    return cli_sweep(command, arguments, gn_sweep_defaults());
}

const cli_command cli_sweep_command = {
    .name = "sweep",
    .summary = "Run a net many times over a grid of parameters, on all cores",
    .example = "gnrun sweep examples/queue.xml --vary arrivals=0.5:0.9:0.1 --vary servers=1,2 --runs 10 -o queue.csv\n"
               "gnrun sweep examples/queue.xml --runs 30 --warm-up 1000 --until 20000",
    .run = run,
};

const cli_command cli_sweep_mpi_command = {
    .name = "sweep mpi",
    .summary = "Predict an MPI schedule over a grid of sizes, algorithms and machines",
    .example = "gnrun sweep mpi --pattern allreduce --algorithm all --ranks 64 --vary bytes=8:1e6:x8 -o allreduce.csv\n"
               "gnrun sweep mpi --pattern stencil --ranks 64 --overlapped --vary jitter=0:0.3:0.1 --runs 20",
    .run = run,
};
