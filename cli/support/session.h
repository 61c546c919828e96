/* What every command that runs a net shares: --seed, --set, --trace, --report, --json, the limits, and the console.
 *
 *     cli_session session = cli_session_defaults();
 *     cli_session_parse(&session, command, arguments, options);
 *     ...build the net from session.params, and create a run with cli_session_options(&session)...
 *     if (cli_session_run(&session, sim)) ...print the results...
 *     cli_session_release(&session);
 */
#ifndef CLI_SUPPORT_SESSION_H
#define CLI_SUPPORT_SESSION_H

#include "cli/support/options.h"
#include "cli/support/report.h"

typedef struct cli_session {
    uint64_t seed;
    cli_settings params;
    cli_settings answers; /* To scripts' prompts. A command that wants them adds the option. */
    const char *trace;
    gn_trace_options trace_options;
    cli_report report;
    bool many_runs; /* Set it before parsing, to leave out the options that record or show one run. */
    bool may_save;  /* Set it before parsing, for --save. */
    const char *save;
    bool quiet;
    gn_limits limits;
    uint64_t most_memory; /* In MiB, for that of `limits`. */
    bool *answer_used;
    /* For a model that can fail although its net ran to the end. If set, it is called then; false keeps an earlier
     * trace. */
    bool (*finish)(void *user);
    void *user;
} cli_session;

cli_session cli_session_defaults(void);
/** cli_parse, with the shared options after the command's own. cli_protect_input then knows their outputs. */
char **cli_session_parse(cli_session *session, const cli_command *command, char **arguments, const cli_option *own);
/** The seed, the limits and a console, which refers to `session`. */
gn_sim_options cli_session_options(cli_session *session);
/** Writes a generated net where --save says, if it does. */
gn_status cli_session_save(const cli_session *session, const char *xml, gn_error *error);
/** cli_report_begin, with the settings and the seed. For a command that fills the report itself, and then ends it. */
bool cli_session_begin_report(cli_session *session, const char *subject);
/** Runs to a stop, with the trace, progress and Ctrl-C. Unless a report has been begun, it also makes that of the net.
 * A failure ends any report. False once a failure is reported, as by cli_fail. */
bool cli_session_run(cli_session *session, gn_sim *sim);
void cli_session_release(cli_session *session);

#endif
