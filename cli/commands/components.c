/* gnrun components [NAME] */
#include "cli/commands/commands.h"
#include "cli/support/json.h"
#include "cli/support/problems.h"
#include "cli/support/table.h"

#include <stdio.h>

static gn_status describe_all(gn_sink *json, gn_error *error)
{
    gn_status status = GN_OK;
    gni_open_list(json, "components");
    for (size_t i = 0; gn_component_at(i) != NULL && status == GN_OK; i++) {
        gni_open_record(json, NULL);
        status = gn_component_describe(gn_component_at(i), json, error);
        gni_put_end(json);
    }
    gni_put_end(json);
    return status;
}

static gn_status print_all(gn_error *error)
{
    cli_table table = {.columns = "ll"};
    gn_status status = GN_OK;
    for (size_t i = 0; gn_component_at(i) != NULL && status == GN_OK; i++) {
        gn_net *net;
        status = gn_component_load(gn_component_at(i)->name, NULL, &net, error);
        if (status == GN_OK)
            cli_cell(&table, "%s|%s", gn_component_at(i)->name, gn_net_describe(net)->description);
        gn_net_destroy(net);
    }
    cli_table_print(&table);
    return status;
}

static int components(const cli_command *command, char **arguments)
{
    const char *name = NULL;
    const cli_option options[] = {
        {"[NAME]", NULL, "Print this one's model, with its places and parameters", cli_text(&name)},
        cli_json_option(),
        {0},
    };
    cli_parse(command, arguments, options, NULL);

    gn_error error;
    const gn_component *component = name != NULL ? gn_component_find(name, &error) : NULL;
    if (name != NULL && component == NULL)
        cli_usage_error(command, "%s", error.message);
    gn_status status = GN_OK;
    gn_sink *json = cli_json();
    if (json != NULL)
        status = component != NULL ? gn_component_describe(component, json, &error) : describe_all(json, &error);
    else if (component != NULL)
        fputs(component->xml, stdout);
    else
        status = print_all(&error);
    return status == GN_OK ? CLI_DONE : cli_fail(&error);
}

const cli_command cli_components_command = {
    .name = "components",
    .summary = "List the components that any model can include, or print one",
    .example = "gnrun components\ngnrun components bcast",
    .run = components,
};
