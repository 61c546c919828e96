#include "cli/support/json.h"

#include "cli/support/exit.h"

#include <string.h>

static bool wanted;

void cli_json_detect(char **arguments)
{
    for (; *arguments != NULL && strcmp(*arguments, "--") != 0; arguments++)
        wanted |= strcmp(*arguments, "--json") == 0;
}

bool cli_json_wanted(void)
{
    return wanted;
}

gn_sink *cli_json_open(void)
{
    gn_sink *json = wanted ? gn_json_open(stdout) : NULL;
    cli_require_memory(json != NULL || !wanted);
    return json;
}

void cli_json_close(gn_sink *json)
{
    if (json != NULL)
        cli_require_memory(gn_json_close(json, NULL, NULL) != GN_ERR_MEMORY);
}
