/* gnrun convert IN OUT */
#include "base/output.h"
#include "cli/commands/commands.h"
#include "cli/support/files.h"
#include "cli/support/load.h"
#include "cli/support/problems.h"
#include "cli/support/written.h"

#include <stdlib.h>
#include <strings.h>

/* A sub-net's file is only named, and is sought from wherever its parent is. */
static void warn_if_subnets_are_lost(const gn_net *net, const char *path)
{
    bool has_subnet = false;
    for (gn_index i = 0; i < gn_net_place_count(net); i++)
        has_subnet |= gn_net_place(net, i)->subnet.file != NULL;
    for (gn_index i = 0; i < gn_net_transition_count(net); i++)
        has_subnet |= gn_net_transition(net, i)->subnet.file != NULL;
    gn_net *again = NULL;
    gn_error error;
    if (has_subnet && gn_net_load(path, NULL, &again, &error) != GN_OK)
        fprintf(stderr, "warning: copy the sub-nets' files beside the new model: %s\n", error.message);
    gn_net_destroy(again);
}

static int save(const gn_net *net, const char *path, bool to_onlinegn)
{
    cli_problems refusals = {0};
    gn_reporter reporter = cli_problems_reporter(&refusals);
    gn_error error;
    gn_status status =
        to_onlinegn ? gn_net_save_onlinegn(net, path, &reporter, &error) : gn_net_save(net, path, &error);
    if (status == GN_OK) {
        warn_if_subnets_are_lost(net, path);
        cli_print_written_net(net, path, to_onlinegn ? "OnlineGN" : "XGN", NULL);
    } else {
        cli_problems_add_failure(&refusals, &error);
        cli_problems_fail(&refusals);
    }
    cli_problems_release(&refusals);
    return status == GN_OK ? CLI_DONE : CLI_FAILED;
}

static int convert(const cli_command *command, char **arguments)
{
    const char *model = NULL, *path = NULL;
    cli_settings params = {0};
    const cli_option options[] = {
        {"IN", NULL, "A model in XGN, in its older positional form, or in OnlineGN's JSON", cli_text(&model)},
        {"OUT", NULL, ".xml or .xgn for XGN, .json for OnlineGN", cli_text(&path)},
        cli_set_option(&params),
        cli_json_option(),
        {0},
    };
    cli_parse(command, arguments, options, NULL);
    cli_protect_input(command, model, path);
    const char *extension = gni_path_extension(path);
    bool to_onlinegn = strcasecmp(extension, "json") == 0;
    if (!to_onlinegn && strcasecmp(extension, "xml") != 0 && strcasecmp(extension, "xgn") != 0)
        cli_usage_error(command, "'%s' must end in .xml, .xgn or .json", path);

    gn_net *net = cli_load(model, &params);
    int status = net != NULL ? save(net, path, to_onlinegn) : CLI_FAILED;
    gn_net_destroy(net);
    free(params.items);
    return status;
}

const cli_command cli_convert_command = {
    .name = "convert",
    .summary = "Write a model as XGN or as OnlineGN's JSON, with its positions and scripts",
    .example = "gnrun convert examples/automaton.json automaton.xml",
    .run = convert,
};
