/* gnrun MODEL */
#include "cli/commands/commands.h"
#include "cli/commands/summary.h"
#include "cli/support/files.h"
#include "cli/support/load.h"
#include "cli/support/problems.h"
#include "cli/support/session.h"

#include <math.h>

static int print_results(gn_sim *sim)
{
    gn_error error;
    if (!cli_json_wanted())
        cli_print_summary(sim);
    else if (gn_result_write(sim, stdout, &error) != GN_OK)
        return cli_fail(&error);
    return CLI_DONE;
}

static int run_net(cli_session *session, const gn_net *net, double until)
{
    gn_sim_options options = cli_session_options(session);
    options.until = until;
    gn_sim *sim;
    gn_error error;
    if (gn_sim_create(net, &options, &sim, &error) != GN_OK)
        return cli_fail(&error);
    int status = cli_session_run(session, sim) ? print_results(sim) : CLI_FAILED;
    gn_sim_destroy(sim);
    return status;
}

static int run(const cli_command *command, char **arguments)
{
    const char *model = NULL;
    double until = NAN;
    bool quickjs = false;
    cli_session session = cli_session_defaults();
    const cli_option options[] = {
        {"MODEL", NULL, "The file of the net", cli_text(&model)},
        {"--until", "T", "Stop at this time, which may be inf, instead of the model's", cli_number(&until)},
        {"--input", "NAME=VALUE,...", "Answer the prompts of the model's scripts", cli_pairs(&session.answers)},
        {"--quickjs", NULL, "Run even the compiled subset of JavaScript in QuickJS", cli_flag(&quickjs)},
        {0},
    };
    cli_session_parse(&session, command, arguments, options);
    cli_protect_input(command, model, NULL);

    gn_net *net =
        cli_load((cli_model){model, &session.params, .engine = quickjs ? GN_ENGINE_QUICKJS : GN_ENGINE_AUTOMATIC});
    int status = net != NULL ? run_net(&session, net, until) : CLI_FAILED;
    gn_net_destroy(net);
    cli_session_release(&session);
    return status;
}

const cli_command cli_run_command = {
    .name = "run",
    .summary = "Run a net, and show its statistics and tokens",
    .example = "gnrun examples/queue.xml --set arrivals=0.5,customers=1000 --seed 7 --trace queue.csv",
    .run = run,
};
