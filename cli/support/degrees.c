#include "cli/support/degrees.h"

void cli_print_degrees(ifs_times times, const char *unit, const char *why_certain)
{
    if (ifs_communication(times) == 0) {
        puts("overlap: there is no communication, so (mu, nu, pi) = (0, 1, 0)");
        return;
    }
    printf("overlap, as shares of the %s%s spent communicating, summed over the ranks\n",
           cli_round(ifs_communication(times)).text, unit);
    ifs_degrees degrees = ifs_degrees_of(times);
    bool is_certain = times.uncertain == 0;
    cli_table table = {.columns = "lrrl", .indent = 2};
    cli_cell(&table, "mu|%.4f|%s%s|hidden", degrees.mu, cli_round(times.hidden).text, unit);
    cli_cell(&table, "nu|%.4f|%s%s|exposed", degrees.nu, cli_round(times.exposed).text, unit);
    cli_cell(&table, "pi|%.4f|%s%s|uncertain%s%s", degrees.pi, cli_round(times.uncertain).text, unit,
             is_certain ? ": " : "", is_certain ? why_certain : "");
    cli_table_print(&table);
}

void cli_cell_degrees(cli_table *table, ifs_times times)
{
    ifs_degrees degrees = ifs_degrees_of(times);
    cli_cell(table, "%.4f|%.4f|%.4f|%s", degrees.mu, degrees.nu, degrees.pi, cli_round(times.exposed).text);
}
