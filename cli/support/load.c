#include "cli/support/load.h"

#include "cli/support/files.h"

enum { MOST_WARNINGS_BEFORE_A_RUN = 10 };

gn_net *cli_load_quietly(cli_model model, cli_problems *problems)
{
    gn_load_options options = {.params = model.params->items,
                               .param_count = model.params->count,
                               .reporter = cli_problems_reporter(problems),
                               .engine = model.engine};
    gn_net *net;
    gn_error error;
    gn_status status = model.text != NULL
                           ? gn_net_parse(model.text->items, model.text->count, model.path, &options, &net, &error)
                           : gn_net_load(model.path, &options, &net, &error);
    if (status != GN_OK)
        cli_problems_add_failure(problems, &error);
    cli_protect_net(net);
    return net;
}

gn_net *cli_load(cli_model model)
{
    cli_problems problems = {0};
    gn_net *net = cli_load_quietly(model, &problems);
    if (net == NULL)
        cli_problems_fail(&problems);
    else if (problems.counts[GN_WARNING] <= MOST_WARNINGS_BEFORE_A_RUN)
        cli_problems_print(&problems, GN_WARNING, stderr);
    else
        fprintf(stderr, "%s: %zu warnings, which 'gnrun check' lists\n", model.path, problems.counts[GN_WARNING]);
    cli_problems_release(&problems);
    return net;
}
