/* The sink behind Python's results. It writes JSON as Python reads it, NaN and all, but keeps the cells of tables as
 * doubles for NumPy. It calls nothing of Python's, so it needs no GIL. */
#include "python/native/bridge.h"

#include "base/array.h"
#include "base/error.h"
#include "base/json_writer.h"

#include <math.h>
#include <stdlib.h>

typedef struct gnpy_result {
    gn_sink sink;
    gni_json_writer json;
    GNI_ARRAY(double) cells;
    int table_depth; /* 1 between the rows of a table, and 2 within one. */
    int64_t rows;
    size_t tables;
} gnpy_result;

/* A table stands in the text as {"first": CELL, "\x01table": {COLUMN: whether it counts, ...}, "rows": N}. */
static void take_in_table(gnpy_result *result, const gn_item *item)
{
    gn_sink *json = &result->json.sink;
    bool counts = item->kind == GN_ITEM_COUNT;
    if (item->kind == GN_ITEM_RECORD) {
        result->table_depth++;
        result->rows++;
    } else if (item->kind != GN_ITEM_END) {
        if (result->rows == 1)
            gni_put_truth(json, item->name, counts);
        result->sink.out_of_memory |= !GNI_PUSH(result->cells, counts ? (double)item->count : item->number);
    } else if (--result->table_depth == 0) {
        gni_put_end(json);
        gni_put_count(json, "rows", result->rows);
        gni_put_end(json);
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
        result->rows = 0;
        result->tables++;
        gni_open_record(json, item->name);
        gni_put_count(json, "first", (int64_t)result->cells.count);
        gni_open_record(json, "\x01table");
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
    free(result);
}
