#include "cli/support/load.h"

#include "cli/support/files.h"

enum { MOST_WARNINGS_BEFORE_A_RUN = 10 };

/* From the text if there is one, and otherwise from the file. */
static gn_net *load(const char *path, const gni_text *text, const cli_settings *params, gn_engine engine,
                    cli_problems *problems)
{
    gn_load_options options = {.params = params->items,
                               .param_count = params->count,
                               .reporter = cli_problems_reporter(problems),
                               .engine = engine};
    gn_net *net;
    gn_error error;
    gn_status status = text != NULL ? gn_net_parse(text->items, text->count, path, &options, &net, &error)
                                    : gn_net_load(path, &options, &net, &error);
    if (status != GN_OK)
        cli_problems_add_failure(problems, &error);
    cli_protect_net(net);
    return net;
}

gn_net *cli_load_quietly(const char *path, const cli_settings *params, cli_problems *problems)
{
    return load(path, NULL, params, GN_ENGINE_AUTOMATIC, problems);
}

static gn_net *load_and_warn(const char *path, const gni_text *text, const cli_settings *params, gn_engine engine)
{
    cli_problems problems = {0};
    gn_net *net = load(path, text, params, engine, &problems);
    if (net == NULL)
        cli_problems_fail(&problems);
    else if (problems.counts[GN_WARNING] <= MOST_WARNINGS_BEFORE_A_RUN)
        cli_problems_print(&problems, GN_WARNING, stderr);
    else
        fprintf(stderr, "%s: %zu warnings, which 'gnrun check' lists\n", path, problems.counts[GN_WARNING]);
    cli_problems_release(&problems);
    return net;
}

gn_net *cli_load(const char *path, const cli_settings *params)
{
    return load_and_warn(path, NULL, params, GN_ENGINE_AUTOMATIC);
}

gn_net *cli_load_for(const char *path, const cli_settings *params, gn_engine engine)
{
    return load_and_warn(path, NULL, params, engine);
}

gn_net *cli_load_text(const char *path, const gni_text *text, const cli_settings *params)
{
    return load_and_warn(path, text, params, GN_ENGINE_AUTOMATIC);
}
