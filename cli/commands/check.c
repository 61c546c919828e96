/* gnrun check MODEL */
#include "cli/commands/commands.h"
#include "cli/support/load.h"
#include "cli/support/problems.h"
#include "cli/support/table.h"

#include <stdlib.h>

static void print_verdict(const char *model, const gn_net *net, const cli_problems *problems)
{
    size_t errors = problems->counts[GN_ERROR], warnings = problems->counts[GN_WARNING];
    printf("%s: %zu error%s, %zu warning%s", model, errors, cli_plural(errors), warnings, cli_plural(warnings));
    if (net != NULL) {
        size_t transitions = gn_net_transition_count(net), places = gn_net_place_count(net);
        printf(" in %zu transition%s and %zu place%s", transitions, cli_plural(transitions), places,
               cli_plural(places));
    }
    putchar('\n');
}

static int check(const cli_command *command, char **arguments)
{
    const char *model = NULL;
    cli_settings params = {0};
    const cli_option options[] = {
        {"MODEL", NULL, "The file of the net", cli_text(&model)},
        cli_set_option(&params),
        cli_json_option(),
        {0},
    };
    cli_parse(command, arguments, options, NULL);

    cli_problems problems = {0};
    gn_net *net = cli_load_quietly((cli_model){model, .params = &params}, &problems);
    if (cli_json_wanted()) {
        cli_problems_describe(&problems, cli_json());
    } else {
        cli_problems_print(&problems, GN_NOTE, stderr);
        print_verdict(model, net, &problems);
    }
    int status = net != NULL ? CLI_DONE : CLI_FAILED;
    gn_net_destroy(net);
    cli_problems_release(&problems);
    free(params.items);
    return status;
}

const cli_command cli_check_command = {
    .name = "check",
    .summary = "List all that is wrong or doubtful in a model, without running it",
    .example = "gnrun check examples/philosophers.xml --set n=3",
    .run = check,
};
