/* The degrees of overlap as every command shows them. */
#ifndef CLI_SUPPORT_DEGREES_H
#define CLI_SUPPORT_DEGREES_H

#include "cli/support/json.h"
#include "cli/support/table.h"

#include <gnet/ifs.h>

/** The three degrees with their times, and their divisor. `unit` follows each time. `why_certain` explains a pi of 0.
 */
void cli_print_degrees(ifs_times times, const char *unit, const char *why_certain);
/** Four cells: mu, nu, pi and the exposed time. */
void cli_cell_degrees(cli_table *table, ifs_times times);

#endif
