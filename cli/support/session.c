#include "cli/support/session.h"

#include "base/answers.h"
#include "base/output.h"
#include "cli/support/files.h"
#include "cli/support/problems.h"
#include "cli/support/table.h"
#include "cli/support/terminal.h"
#include "gn/io/trace.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

enum { MEBIBYTE = 1 << 20 };

cli_session cli_session_defaults(void)
{
    gn_sim_options defaults = gn_sim_defaults();
    return (cli_session){
        .seed = defaults.seed, .limits = defaults.limits, .most_memory = defaults.limits.script_memory / MEBIBYTE};
}

static bool traces_to_standard_output(const cli_session *session)
{
    return session->trace != NULL && gni_path_same(session->trace, "/dev/stdout") &&
           !gni_path_same(session->trace, "/dev/null");
}

typedef struct help_line {
    char text[100];
} help_line;

static help_line with_default(const char *help, uint64_t value)
{
    help_line line;
    snprintf(line.text, sizeof line.text, "%s (default %" PRIu64 ")", help, value);
    return line;
}

static void drop_option(cli_option *table, const char *name)
{
    for (const cli_option *option = table; option->name != NULL; option++)
        if (strcmp(option->name, name) != 0)
            *table++ = *option;
    *table = (cli_option){0};
}

char **cli_session_parse(cli_session *session, const cli_command *command, char **arguments, const cli_option *own)
{
    help_line seed = with_default("Equal seeds give equal runs", session->seed);
    help_line tokens = with_default("Tokens alive at once", session->limits.tokens);
    help_line memory = with_default("Memory for scripts' text and vectors", session->most_memory);
    help_line steps = with_default("Loop turns and calls in one function", session->limits.script_steps);
    help_line events = with_default("Events while an event clock stands", session->limits.instant_events);
    cli_option shared[] = {
        cli_set_option(&session->params),
        {"--seed", "N", seed.text, cli_count(&session->seed)},
        {"--trace", "FILE",
         session->many_runs ? "Record the first run's events: .csv, .jsonl, or .json for Perfetto"
                            : "Record every event: .csv, .jsonl, or .json for Perfetto",
         cli_text(&session->trace)},
        cli_report_option(&session->report),
        {"--save", "FILE", "Write the net, to read, draw, change and run: .xml", cli_text(&session->save)},
        cli_json_option(),
        {"-q, --quiet", NULL, "Drop what scripts print", cli_flag(&session->quiet)},
        {"--max-tokens", "N", tokens.text, cli_count(&session->limits.tokens)},
        {"--max-memory", "MIB", memory.text, cli_count(&session->most_memory)},
        {"--max-script-steps", "N", steps.text, cli_count(&session->limits.script_steps)},
        {"--max-instant-events", "N", events.text, cli_count(&session->limits.instant_events)},
        {0},
    };
    if (session->many_runs) {
        shared[0].target = cli_pairs_of_sweep(&session->params);
        drop_option(shared, "-q, --quiet");
    }
    if (!session->may_save)
        drop_option(shared, "--save");
    char **rest = cli_parse(command, arguments, own, shared);

    gn_error error;
    if (session->trace != NULL && gn_trace_format_of(session->trace, &session->trace_options.format, &error) != GN_OK)
        cli_usage_error(command, "%s", error.message);
    if (cli_json_wanted() && traces_to_standard_output(session))
        cli_usage_error(command, "--json and --trace cannot both use standard output");
    if (session->save != NULL && strcasecmp(gni_path_extension(session->save), "xml") != 0)
        cli_usage_error(command, "--save takes a name that ends in .xml, not '%s'", session->save);
    cli_protect_input(command, NULL, session->save);
    cli_protect_input(command, NULL, session->trace);
    cli_protect_input(command, NULL, session->report.path);
    session->answer_used = calloc(session->answers.count + 1, sizeof *session->answer_used);
    cli_require_memory(session->answer_used != NULL);
    return rest;
}

static void print(const char *text, size_t length, void *user)
{
    const cli_session *session = user;
    if (!session->quiet)
        cli_print_for_script(cli_json_wanted() ? stderr : stdout, text, length);
}

static const char *ask(const char *name, const char *current, void *user)
{
    cli_session *session = user;
    const char *answer = gni_next_answer(session->answers.items, session->answer_used, session->answers.count, name);
    return answer != NULL ? answer : cli_prompt(name, current);
}

static bool keep_going(const gn_sim *sim, void *user)
{
    (void)user;
    if (cli_progress_due()) {
        gn_sim_stats stats = gn_sim_statistics(sim);
        cli_progress("time %s, %" PRIu64 " moves, %zu in the net (Ctrl-C stops)", cli_round(gn_sim_time(sim)).text,
                     stats.moves, stats.tokens);
    }
    return !cli_interrupted() && !cli_output_failed();
}

gn_sim_options cli_session_options(cli_session *session)
{
    gn_sim_options options = gn_sim_defaults();
    options.seed = session->seed;
    options.limits = session->limits;
    options.limits.script_memory =
        session->most_memory < SIZE_MAX / MEBIBYTE ? session->most_memory * MEBIBYTE : SIZE_MAX;
    options.console = (gn_console){print, ask, keep_going, cli_may_use_file, session};
    return options;
}

static void warn_of_unused_answers(const cli_session *session)
{
    for (size_t i = 0; i < session->answers.count; i++)
        if (!session->answer_used[i])
            fprintf(stderr, "gnrun: warning: no prompt took the input %s=%s\n", session->answers.items[i].name,
                    session->answers.items[i].value);
}

static void report_failed_run(const gn_sim *sim, const gn_error *error)
{
    gn_sink *json = cli_json();
    gni_put_text(json, "stop", gn_stop_name(GN_STOP_FAILED));
    gni_put_number(json, "time", gn_sim_time(sim));
    gni_put_count(json, "moves", (int64_t)gn_sim_statistics(sim).moves);
    cli_fail(error);
    if (error->status == GN_ERR_LIMIT)
        fputs("If the model is meant to do this, see the --max options in 'gnrun --help'.\n", stderr);
}

gn_status cli_session_save(const cli_session *session, const char *xml, gn_error *error)
{
    return session->save != NULL ? gn_generated_save(xml, session->save, error) : GN_OK;
}

bool cli_session_begin_report(cli_session *session, const char *subject)
{
    char seed[24];
    snprintf(seed, sizeof seed, "%" PRIu64, session->seed);
    bool begun = cli_report_begin(&session->report, subject, &session->params);
    gn_report_add_fact(session->report.page, "seed", seed);
    return begun;
}

bool cli_session_run(cli_session *session, gn_sim *sim)
{
    gn_error error, trace_error;
    gn_trace *trace = NULL;
    bool reports_net = session->report.page == NULL;
    if (reports_net && !cli_session_begin_report(session, gn_net_describe(gn_sim_net(sim))->name))
        return false;
    if (reports_net)
        gn_report_watch(session->report.page, sim);
    cli_begin_work();
    if (session->trace != NULL &&
        gn_trace_open(sim, session->trace, &session->trace_options, &trace, &error) != GN_OK) {
        cli_fail(&error);
        return false;
    }
    /* The trace has its own descriptor by now. All else moves aside, so that it can be piped. */
    if (traces_to_standard_output(session))
        dup2(STDERR_FILENO, STDOUT_FILENO);

    bool ran = gn_sim_run(sim, &error) == GN_OK;
    if (cli_output_failed() ||
        cli_has_clash()) { /* The run was cut short for no fault of the model, so older files stay. */
        gn_trace_discard(trace);
        cli_report_release(&session->report);
        cli_exit_on_clash();
        return false;
    }
    cli_progress_clear();
    bool is_sound = ran && (session->finish == NULL || session->finish(session->user));
    if (trace != NULL && (!is_sound || cli_interrupted()))
        cli_keep_earlier(&trace->output);
    bool traced = gn_trace_close(trace, &trace_error) == GN_OK;
    if (!ran || !traced) {
        report_failed_run(sim, traced ? &error : &trace_error);
        cli_report_end(&session->report, traced ? &error : &trace_error);
        return false;
    }
    warn_of_unused_answers(session);
    return !reports_net || cli_report_end(&session->report, NULL);
}

void cli_session_release(cli_session *session)
{
    cli_report_release(&session->report);
    free(session->params.items);
    free(session->answers.items);
    free(session->answer_used);
}
