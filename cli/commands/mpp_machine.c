#include "cli/commands/mpp.h"
#include "cli/support/table.h"

#include <stdio.h>

cli_option cli_mpp_machine_option(const char **path)
{
    return (cli_option){"--machine", "FILE", "Take the machine from a .mpp file; --set changes its keys",
                        cli_text(path)};
}

gn_status cli_mpp_change_machine(mpp_machine *machine, const char *path, const cli_settings *settings, gn_error *error)
{
    gn_status status = path != NULL ? mpp_machine_load(machine, path, error) : GN_OK;
    for (size_t i = 0; i < settings->count && status == GN_OK; i++)
        status = mpp_machine_set(machine, settings->items[i].name, settings->items[i].value, error);
    return status;
}

void cli_mpp_print_machine(const mpp_machine *machine, int processors)
{
    printf("%d processor%s of %d lane%s, %s", processors, cli_plural((uint64_t)processors), machine->lanes,
           cli_plural((uint64_t)machine->lanes), machine->topology);
}
