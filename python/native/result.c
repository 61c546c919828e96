/* The sink behind Python's results. It writes JSON as Python reads it, NaN and all, but keeps the cells of tables as
 * doubles for NumPy. It calls nothing of Python's, so it needs no GIL. */
#include "python/native/bridge.h"

#include "base/arena.h"
#include "base/array.h"
#include "base/error.h"
#include "base/json_writer.h"
#include "base/map.h"

#include <math.h>
#include <stdlib.h>

enum { MOST_COLUMNS = 32 };

typedef struct column {
    const char *name;
    gn_item_kind kind;
    GNI_ARRAY(double) cells; /* NaN where a row lacks it. A text is given by its number. */
} column;

typedef struct gnpy_result {
    gn_sink sink;
    gni_json_writer json;
    GNI_ARRAY(double) cells; /* Of the finished tables, column after column. */
    size_t tables;
    gni_arena strings;

    /* The table under way. */
    int table_depth; /* 1 between its rows, and 2 within one. */
    size_t rows, column_count, next_column;
    column columns[MOST_COLUMNS];
    gni_map text_numbers;
} gnpy_result;

static void fill_column(gnpy_result *result, column *own, size_t rows)
{
    while (own->cells.count < rows && !result->sink.out_of_memory)
        result->sink.out_of_memory = !GNI_PUSH(own->cells, NAN);
}

static double number_of_text(gnpy_result *result, const char *text)
{
    uint32_t number = gni_map_find(&result->text_numbers, text, strlen(text));
    if (number != GNI_NOT_FOUND)
        return number;
    number = (uint32_t)result->text_numbers.count;
    const char *kept = gni_arena_string(&result->strings, text);
    result->sink.out_of_memory |= kept == NULL || !gni_map_set(&result->text_numbers, kept, strlen(text), number);
    gni_put_text(&result->json.sink, NULL, text);
    return number;
}

static void take_cell(gnpy_result *result, const gn_item *item)
{
    size_t at = result->next_column;
    if (at == result->column_count || strcmp(result->columns[at].name, item->name) != 0)
        for (at = 0; at < result->column_count && strcmp(result->columns[at].name, item->name) != 0;)
            at++;
    if (at == result->column_count && at < MOST_COLUMNS)
        result->columns[result->column_count++] =
            (column){gni_arena_string(&result->strings, item->name), .kind = item->kind};
    if ((result->sink.out_of_memory |= result->strings.failed || at == MOST_COLUMNS))
        return;
    double value = item->kind == GN_ITEM_TEXT    ? number_of_text(result, item->text)
                   : item->kind == GN_ITEM_COUNT ? (double)item->count
                                                 : item->number;
    fill_column(result, &result->columns[at], result->rows - 1);
    result->sink.out_of_memory |= !GNI_PUSH(result->columns[at].cells, value);
    result->next_column = at + 1;
}

/* A table stands in the text as {"texts": [...], "first": CELL, "rows": N, "\x01table": {COLUMN: KIND, ...}}. */
static void end_table(gnpy_result *result)
{
    gn_sink *json = &result->json.sink;
    gni_put_end(json);
    gni_put_count(json, "first", (int64_t)result->cells.count);
    gni_put_count(json, "rows", (int64_t)result->rows);
    gni_open_record(json, "\x01table");
    for (column *own = result->columns; own < result->columns + result->column_count; own++) {
        gni_put_count(json, own->name, own->kind);
        fill_column(result, own, result->rows);
        for (size_t row = 0; row < own->cells.count; row++)
            result->sink.out_of_memory |= !GNI_PUSH(result->cells, own->cells.items[row]);
        free(own->cells.items);
    }
    gni_put_end(json);
    gni_put_end(json);
    gni_map_release(&result->text_numbers);
    result->rows = result->column_count = 0;
}

static void take_in_table(gnpy_result *result, const gn_item *item)
{
    if (item->kind == GN_ITEM_RECORD) {
        result->table_depth++;
        result->rows++;
        result->next_column = 0;
    } else if (item->kind != GN_ITEM_END && !result->sink.out_of_memory) {
        take_cell(result, item);
    } else if (item->kind == GN_ITEM_END && --result->table_depth == 0) {
        end_table(result);
    }
}

static void take(gn_sink *sink, const gn_item *item)
{
    gnpy_result *result = (gnpy_result *)sink;
    gn_sink *json = &result->json.sink;
    if (result->table_depth > 0) {
        take_in_table(result, item);
    } else if (item->kind == GN_ITEM_TABLE) {
        result->table_depth = 1;
        result->tables++;
        gni_open_record(json, item->name);
        gni_open_list(json, "texts");
    } else if (item->kind == GN_ITEM_NUMBER && !isfinite(item->number)) {
        const char *word = isnan(item->number) ? "NaN" : item->number > 0 ? "Infinity" : "-Infinity";
        gni_put(json, (gn_item){GN_ITEM_JSON, item->name, .text = word});
    } else {
        gni_put(json, *item);
    }
}

gn_sink *gnpy_result_create(void)
{
    gnpy_result *result = malloc(sizeof *result);
    if (result == NULL)
        return NULL;
    *result = (gnpy_result){.sink.take = take, .json = gni_json_writer_create()};
    gni_open_record(&result->sink, NULL);
    return &result->sink;
}

gn_status gnpy_result_read(gn_sink *sink, gnpy_description *out, gn_error *error)
{
    gnpy_result *result = (gnpy_result *)sink;
    gni_put_end(sink);
    *out = (gnpy_description){result->json.text.items, result->cells.items, result->tables};
    return sink->out_of_memory || result->json.text.failed ? gni_fail_memory(error) : GN_OK;
}

void gnpy_result_destroy(gn_sink *sink)
{
    gnpy_result *result = (gnpy_result *)sink;
    free(result->json.text.items);
    free(result->cells.items);
    gni_arena_release(&result->strings);
    free(result);
}
