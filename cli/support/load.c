#include "cli/support/load.h"

#include "cli/support/files.h"

enum { MOST_WARNINGS_BEFORE_A_RUN = 10 };

static gn_net *load(const char *path, const cli_settings *params, gn_engine engine, cli_problems *problems)
{
    gn_load_options options = {.params = params->items,
                               .param_count = params->count,
                               .reporter = cli_problems_reporter(problems),
                               .engine = engine};
    gn_net *net;
    gn_error error;
    if (gn_net_load(path, &options, &net, &error) != GN_OK)
        cli_problems_add_failure(problems, &error);
    cli_protect_net(net);
    return net;
}

gn_net *cli_load_quietly(const char *path, const cli_settings *params, cli_problems *problems)
{
    return load(path, params, GN_ENGINE_AUTOMATIC, problems);
}

gn_net *cli_load(const char *path, const cli_settings *params)
{
    return cli_load_for(path, params, GN_ENGINE_AUTOMATIC);
}

gn_net *cli_load_for(const char *path, const cli_settings *params, gn_engine engine)
{
    cli_problems problems = {0};
    gn_net *net = load(path, params, engine, &problems);
    if (net == NULL)
        cli_problems_fail(&problems);
    else if (problems.counts[GN_WARNING] <= MOST_WARNINGS_BEFORE_A_RUN)
        cli_problems_print(&problems, GN_WARNING, stderr);
    else
        fprintf(stderr, "%s: %zu warnings, which 'gnrun check' lists\n", path, problems.counts[GN_WARNING]);
    cli_problems_release(&problems);
    return net;
}
