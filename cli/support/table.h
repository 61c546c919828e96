/* Aligned tables for people. Start one as {.columns = "lrr"} and add its cells row by row. */
#ifndef CLI_SUPPORT_TABLE_H
#define CLI_SUPPORT_TABLE_H

#include "base/number.h"
#include "base/text.h"

#include <stdint.h>

typedef struct cli_table {
    const char *columns; /* A letter for each: `l` aligns it left, and `r` right. */
    int indent;
    gni_text cells; /* Each with its terminator. */
} cli_table;

/** Adds a cell, or several if the format has bars: "steps|%d". Control characters are shown as spaces, so users' text
 *  cannot break the table or command the terminal. */
void cli_cell(cli_table *table, const char *format, ...) GN_PRINTF(2, 3);
#define cli_headings(table, headings) cli_cell(table, headings)
void cli_cell_number(cli_table *table, double number);
void cli_cell_count(cli_table *table, uint64_t count);
/** Prints the table and empties it. */
void cli_table_print(cli_table *table);
/** The same after an empty line. */
void cli_table_print_below(cli_table *table);
/** The same for a table that has room for `most` of so many rows. It says how many are left out. */
void cli_table_print_first(cli_table *table, size_t most, size_t rows);

/** About six significant digits, but all of the whole part; "-" for NaN. */
gni_digits cli_round(double number);
/** "" or "s". */
const char *cli_plural(uint64_t count);

#endif
