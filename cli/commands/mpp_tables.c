/* The tables BF, CF and BFM, for people and as JSON. */
#include "cli/commands/mpp.h"
#include "cli/support/table.h"

#include <stdio.h>

enum { MOST_COLUMNS = 12 };

/** `name` is the last column, RES, where there is one. */
typedef struct row {
    int numbers[MOST_COLUMNS];
    const char *name;
} row;

static row bf_row(const mpp_tables *tables, int n)
{
    const mpp_operator *at = &tables->operators[n];
    return (row){{n, at->label, at->type, at->first_operand, at->operand_count, at->block, at->first_consumer,
                  at->consumer_count, at->targets[0], at->targets[1], at->operand_count, at->output_count},
                 at->name};
}

static row cf_row(const mpp_tables *tables, int n)
{
    const mpp_link *in = &tables->operands[n], *out = &tables->consumers[n];
    return (row){{n, in->next, in->other, in->other_port, in->own_port, in->type, out->next, out->other,
                  out->other_port, out->own_port, out->type},
                 NULL};
}

static row bfm_row(const mpp_tables *tables, int n)
{
    const mpp_operator *at = &tables->operators[n];
    return (row){{n, at->type, at->first_operand, at->operand_count, at->block, at->first_consumer, at->consumer_count,
                  at->processor, at->start, at->tier},
                 at->name};
}

static const struct layout {
    const char *key, *title, *alignment;
    row (*row_at)(const mpp_tables *tables, int n);
    const char *columns[MOST_COLUMNS + 2];
} layouts[] = {
    {"bf",
     "BF: the operators",
     "rrrrrrrrrrrrl",
     bf_row,
     {"N", "MET", "TYP", "NSJ", "SJD", "BJ", "NWJ", "WJD", "MP1", "MP2", "VH", "VIH", "RES"}},
    {"cf",
     "CF: their operands and consumers",
     "rrrrrrrrrrr",
     cf_row,
     {"N", "JSD", "SPJD", "SNWIH", "SNWHO", "TSS", "JWD", "WPJD", "WNWHO", "WNWIH", "TVS"}},
    {"bfm",
     "BFM: their processors and times",
     "rrrrrrrrrrl",
     bfm_row,
     {"N", "TYP", "NSJ", "SJD", "BJ", "NWJ", "WJD", "FRAG", "NT", "NY", "RES"}},
};

static int row_count(const struct layout *layout, const mpp_tables *tables)
{
    return (int)(layout->row_at == cf_row ? tables->link_count : tables->operator_count);
}

void cli_mpp_print_tables(const mpp_tables *tables)
{
    for (const struct layout *layout = layouts; layout < layouts + GNI_LENGTH(layouts); layout++) {
        cli_table table = {.columns = layout->alignment, .indent = 2};
        for (size_t k = 0; layout->columns[k] != NULL; k++)
            cli_cell(&table, "%s", layout->columns[k]);
        for (int n = 0; n < row_count(layout, tables); n++) {
            row cells = layout->row_at(tables, n);
            for (size_t k = 0; layout->alignment[k] == 'r'; k++)
                cli_cell(&table, "%d", cells.numbers[k]);
            if (cells.name != NULL)
                cli_cell(&table, "%s", cells.name);
        }
        printf("\n%s\n", layout->title);
        cli_table_print(&table);
    }
}

void cli_mpp_add_tables(cJSON *document, const mpp_tables *tables)
{
    for (const struct layout *layout = layouts; layout < layouts + GNI_LENGTH(layouts); layout++) {
        cJSON *list = cJSON_AddArrayToObject(document, layout->key);
        for (int n = 0; n < row_count(layout, tables); n++) {
            row cells = layout->row_at(tables, n);
            cJSON *object = cli_json_append_object(list);
            for (size_t k = 0; layout->alignment[k] == 'r'; k++)
                cli_json_add_number(object, layout->columns[k], cells.numbers[k]);
            if (cells.name != NULL)
                cJSON_AddStringToObject(object, "RES", cells.name);
        }
    }
}
