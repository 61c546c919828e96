/* The table of results. */
#include "gn/experiment/state.h"

#include <stdlib.h>
#include <string.h>

static gni_column *column_named(gn_sweep *sweep, const char *name)
{
    size_t length = strlen(name);
    uint32_t index = gni_map_find(&sweep->column_indices, name, length);
    if (index != GNI_NOT_FOUND)
        return &sweep->columns.items[index];
    index = (uint32_t)sweep->columns.count;
    gn_digest digest = {0};
    gn_digest_add_text(&digest, name);
    gni_column column = {gni_arena_string(&sweep->arena, name), digest.bits, .first_row = SIZE_MAX, .metric = index};
    if (column.name == NULL || !GNI_RESERVE(sweep->columns, index + 1) || !GNI_RESERVE(sweep->metrics, index + 1) ||
        !gni_map_set(&sweep->column_indices, column.name, length, index))
        return NULL;
    sweep->metrics.items[sweep->metrics.count++] = index;
    sweep->columns.items[sweep->columns.count++] = column;
    return &sweep->columns.items[index];
}

bool gni_sweep_add_value(gn_sweep *sweep, size_t row, const char *metric, double value)
{
    gni_column *column = column_named(sweep, metric);
    if (column == NULL)
        return false;
    if (row < column->first_row) {
        column->first_row = row;
        column->first_position = sweep->draft_mentions;
    }
    sweep->draft_mentions++;
    size_t slot = (size_t)(column - sweep->columns.items);
    while (sweep->draft.count <= slot)
        if (!GNI_PUSH(sweep->draft, GNI_UNRECORDED))
            return false;
    sweep->draft.items[slot] = isnan(value) ? NAN : value;
    return true;
}

double gni_sweep_draft_value(const gn_sweep *sweep, const char *metric)
{
    uint32_t index = gni_map_find(&sweep->column_indices, metric, strlen(metric));
    return index < sweep->draft.count ? sweep->draft.items[index] : GNI_UNRECORDED;
}

bool gni_sweep_finish_row(gn_sweep *sweep, size_t row, const char *failure, const char *sources)
{
    size_t width = sweep->draft.count;
    sweep->draft.count = sweep->draft_mentions = 0;
    gni_row *made = gni_arena_alloc(&sweep->arena, 1, sizeof *made + width * sizeof(double));
    const char *message = gni_arena_string(&sweep->arena, failure);
    if (strcmp(sources, sweep->last_sources) != 0)
        sources = gni_arena_string(&sweep->arena, sources);
    else
        sources = sweep->last_sources;
    if (made == NULL || sweep->arena.failed)
        return false;
    sweep->last_sources = sources;
    *made = (gni_row){message, sources, width};
    if (width > 0)
        memcpy(made->values, sweep->draft.items, width * sizeof(double));
    sweep->rows[row] = made;
    sweep->tally.finished++;
    sweep->tally.failed += failure != NULL;
    return true;
}

static int compare_mentions(const void *a, const void *b, void *columns)
{
    const gni_column *x = (gni_column *)columns + *(const uint32_t *)a,
                     *y = (gni_column *)columns + *(const uint32_t *)b;
    if (x->first_row != y->first_row)
        return x->first_row < y->first_row ? -1 : 1;
    return (x->first_position > y->first_position) - (x->first_position < y->first_position);
}

void gni_sweep_sort_columns(gn_sweep *sweep)
{
    gni_column *columns = sweep->columns.items;
    if (sweep->metrics.count > 1)
        qsort_r(sweep->metrics.items, sweep->metrics.count, sizeof(uint32_t), compare_mentions, columns);
    for (size_t i = 0; i < sweep->metrics.count; i++)
        columns[sweep->metrics.items[i]].metric = i;
}

gn_sweep_tally gn_sweep_count(const gn_sweep *sweep)
{
    return sweep->tally;
}

size_t gn_sweep_metric_count(const gn_sweep *sweep)
{
    return sweep->columns.count;
}

const char *gn_sweep_metric_name(const gn_sweep *sweep, size_t metric)
{
    return metric < sweep->columns.count ? sweep->columns.items[sweep->metrics.items[metric]].name : NULL;
}

size_t gn_sweep_find_metric(const gn_sweep *sweep, const char *name)
{
    uint32_t index = gni_map_find(&sweep->column_indices, name, strlen(name));
    return index != GNI_NOT_FOUND ? sweep->columns.items[index].metric : SIZE_MAX;
}

static const gni_row *row_at(const gn_sweep *sweep, size_t row)
{
    return sweep->rows != NULL && row < sweep->tally.total ? sweep->rows[row] : NULL;
}

gn_sweep_row gn_sweep_get_row(const gn_sweep *sweep, size_t row)
{
    const gni_row *found = row_at(sweep, row);
    return (gn_sweep_row){found != NULL, gni_sweep_seed(sweep, row), found != NULL ? found->failure : NULL};
}

double gn_sweep_value(const gn_sweep *sweep, size_t row, size_t metric)
{
    const gni_row *found = row_at(sweep, row);
    if (found == NULL || metric >= sweep->columns.count)
        return GNI_UNRECORDED;
    size_t slot = sweep->metrics.items[metric];
    return slot < found->width ? found->values[slot] : GNI_UNRECORDED;
}

void gn_sweep_column(const gn_sweep *sweep, size_t metric, double *values)
{
    for (size_t row = 0; row < sweep->tally.total; row++)
        values[row] = gn_sweep_value(sweep, row, metric);
}
