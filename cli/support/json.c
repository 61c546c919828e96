#include "cli/support/json.h"

#include "cli/support/exit.h"

#include <string.h>

static bool wanted;
static gn_sink *document;

void cli_json_detect(char **arguments)
{
    for (; *arguments != NULL && strcmp(*arguments, "--") != 0; arguments++)
        wanted |= strcmp(*arguments, "--json") == 0;
}

bool cli_json_wanted(void)
{
    return wanted;
}

gn_sink *cli_json(void)
{
    if (wanted && document == NULL)
        cli_require_memory((document = gn_json_open(stdout)) != NULL);
    return document;
}

void cli_json_close(void)
{
    cli_require_memory(document == NULL || gn_json_close(document, NULL, NULL) != GN_ERR_MEMORY);
    document = NULL;
}
