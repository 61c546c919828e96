#include "cli/support/degrees.h"

#include "cli/support/problems.h"

#include <stdlib.h>

enum { DEGREES = 3, FIELDS = 6 };
static const char *const names[FIELDS] = {"mu", "nu", "pi", "hidden", "exposed", "uncertain"};

typedef struct fields {
    double values[FIELDS];
} fields;

static fields fields_of(ifs_times times)
{
    ifs_degrees degrees = ifs_degrees_of(times);
    return (fields){{degrees.mu, degrees.nu, degrees.pi, times.hidden, times.exposed, times.uncertain}};
}

void cli_print_degrees(ifs_times times, const char *unit, const char *why_certain)
{
    if (ifs_communication(times) == 0) {
        puts("overlap: there is no communication, so (mu, nu, pi) = (0, 1, 0)");
        return;
    }
    printf("overlap, as shares of the %s%s spent communicating, summed over the ranks\n",
           cli_round(ifs_communication(times)).text, unit);
    fields all = fields_of(times);
    cli_table table = {.columns = "lrrl", .indent = 2};
    for (int i = 0; i < DEGREES; i++) {
        bool explained = i == DEGREES - 1 && times.uncertain == 0;
        cli_cell(&table, "%s", names[i]);
        cli_cell(&table, "%.4f", all.values[i]);
        cli_cell(&table, "%s%s", cli_round(all.values[DEGREES + i]).text, unit);
        cli_cell(&table, "%s%s%s", names[DEGREES + i], explained ? ": " : "", explained ? why_certain : "");
    }
    cli_table_print(&table);
}

void cli_cell_degrees(cli_table *table, ifs_times times)
{
    fields all = fields_of(times);
    for (int i = 0; i < DEGREES; i++)
        cli_cell(table, "%.4f", all.values[i]);
    cli_cell_number(table, times.exposed);
}

void cli_json_add_degrees(cJSON *object, ifs_times times)
{
    fields all = fields_of(times);
    for (int i = 0; i < FIELDS; i++)
        cli_json_add_number(object, names[i], all.values[i]);
    cli_json_add_number(object, "communication", ifs_communication(times));
    cli_json_add_number(object, "computation", times.computation);
}

void cli_text_add_degrees(gni_text *json, ifs_times times)
{
    fields all = fields_of(times);
    for (int i = 0; i < FIELDS; i++) {
        gni_text_add(json, ", \"");
        gni_text_add(json, names[i]);
        gni_text_add(json, "\": ");
        gni_text_add_number(json, all.values[i]);
    }
    gni_text_add(json, "}");
}

void cli_json_add_text(cJSON *object, const char *name, gni_text *json)
{
    cli_require_memory(!json->failed);
    cJSON_AddRawToObject(object, name, gni_text_string(json));
    free(json->items);
    *json = (gni_text){0};
}
