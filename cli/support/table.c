#include "cli/support/table.h"

#include "cli/support/exit.h"

#include <inttypes.h>
#include <locale.h>
#include <math.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <wchar.h>

/* An argument may have bars of its own. So the row is printed again with spaces for the format's bars, and a cell ends
 * where the two differ. */
static GN_PRINTF(2, 0) void cut_into_cells(char *row, const char *format, va_list arguments)
{
    char *plain_row, *plain_format = strdup(format);
    cli_require_memory(plain_format != NULL);
    for (char *bar = plain_format; (bar = strchr(bar, '|')) != NULL;)
        *bar = ' ';
    int length = vasprintf(&plain_row, plain_format, arguments);
    cli_require_memory(length >= 0);
    for (int i = 0; i < length; i++)
        if (row[i] == '|' && plain_row[i] == ' ')
            row[i] = '\0';
    free(plain_row);
    free(plain_format);
}

void cli_cell(cli_table *table, const char *format, ...)
{
    char *row;
    va_list arguments;
    va_start(arguments, format);
    int length = vasprintf(&row, format, arguments);
    va_end(arguments);
    cli_require_memory(length >= 0);
    for (int i = 0; i < length; i++)
        if ((unsigned char)row[i] < ' ' || row[i] == '\x7F')
            row[i] = ' ';
    va_start(arguments, format);
    if (strchr(format, '|') != NULL)
        cut_into_cells(row, format, arguments);
    va_end(arguments);
    gni_text_append(&table->cells, row, (size_t)length + 1);
    free(row);
}

void cli_cell_number(cli_table *table, double number)
{
    cli_cell(table, "%s", cli_round(number).text);
}

void cli_cell_count(cli_table *table, uint64_t count)
{
    cli_cell(table, "%" PRIu64, count);
}

gni_digits cli_round(double number)
{
    if (isnan(number))
        return (gni_digits){"-"};
    if (isinf(number) || number == 0)
        return gni_format_number(number);
    gni_digits digits;
    snprintf(digits.text, sizeof digits.text, fabs(number) >= 1e5 && fabs(number) < 1e16 ? "%.0f" : "%.6g", number);
    return digits;
}

const char *cli_plural(uint64_t count)
{
    return count == 1 ? "" : "s";
}

/* The columns that UTF-8 text takes on a terminal: two for an ideograph, none for an accent. */
static int display_width(const char *text)
{
    int width = 0;
    while (*text != '\0') {
        wchar_t character;
        int length = mbtowc(&character, text, MB_CUR_MAX);
        width += length > 0 ? abs(wcwidth(character)) : 1;
        text += length > 0 ? length : 1;
    }
    return width;
}

static void print_cells(const cli_table *table, const int *widths, size_t columns)
{
    int gap = table->indent; /* Spaces are printed only before text, so that no line ends in them. */
    for (size_t at = 0, column = 0; at < table->cells.count; at += strlen(table->cells.items + at) + 1) {
        const char *cell = table->cells.items + at;
        int padding = widths[column] - display_width(cell);
        bool right = table->columns[column] == 'r';
        gap += right ? padding : 0;
        if (cell[0] != '\0') {
            printf("%*s%s", gap, "", cell);
            gap = 0;
        }
        gap += (right ? 0 : padding) + 2;
        if (++column == columns) {
            putchar('\n');
            column = 0;
            gap = table->indent;
        }
    }
}

void cli_table_print(cli_table *table)
{
    size_t columns = strlen(table->columns);
    int *widths = calloc(columns, sizeof *widths);
    cli_require_memory(widths != NULL && !table->cells.failed);
    setlocale(LC_CTYPE, "C.UTF-8"); /* Models are read as UTF-8 whatever the user's locale. */
    for (size_t at = 0, cell = 0; at < table->cells.count; at += strlen(table->cells.items + at) + 1, cell++) {
        int width = display_width(table->cells.items + at);
        if (width > widths[cell % columns])
            widths[cell % columns] = width;
    }
    print_cells(table, widths, columns);
    free(widths);
    free(table->cells.items);
    table->cells = (gni_text){0};
}

void cli_table_print_below(cli_table *table)
{
    putchar('\n');
    cli_table_print(table);
}

void cli_table_print_first(cli_table *table, size_t most, size_t rows)
{
    cli_table_print_below(table);
    if (rows > most)
        printf("... and %zu more; --json lists all\n", rows - most);
}
