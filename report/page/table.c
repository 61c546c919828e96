/* Tables, and curves over a grid. */
#include "report/page/page.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    MOST_ROWS = 1000,
    MOST_POINTS = 100000,
    MOST_VALUES = 400000, /* Points times series. */
    MOST_SERIES = 5000,
};

typedef struct table {
    gni_text title, headings;
    gni_json_writer cells;
    size_t columns, cell_count;
} table;

static void write_table(void *state, gn_sink *json)
{
    const table *self = state;
    if (self->cell_count == 0)
        return;
    gni_open_record(json, NULL);
    gni_page_put_text(json, "type", "table");
    gni_page_put_text(json, "title", gni_text_string(&self->title));
    gni_put_text(json, "headings", gni_text_string(&self->headings));
    gni_page_put_list(json, "cells", &self->cells);
    gni_open_list(json, "aggregated");
    if (self->cell_count > MOST_ROWS * self->columns)
        gni_page_put_sentence(json, "These are the first %d of %zu rows.", MOST_ROWS, self->cell_count / self->columns);
    gni_put_end(json);
    gni_put_end(json);
    json->out_of_memory |= self->title.failed || self->headings.failed;
}

static void release_table(void *state)
{
    table *self = state;
    free(self->title.items);
    free(self->headings.items);
    free(self->cells.text.items);
}

static const gni_section_kind table_kind = {sizeof(table), write_table, release_table};

void gn_report_add_table(gn_report *report, const char *title, const char *headings)
{
    table *self = gni_page_add(report, &table_kind);
    if (self == NULL)
        return;
    gni_text_add(&self->title, title);
    gni_text_add(&self->headings, headings);
    self->cells = gni_json_writer_create();
    for (self->columns = 1; *headings != '\0'; headings++)
        self->columns += *headings == '|';
}

/* Where the next cell goes, or NULL if it is not shown. */
static gn_sink *next_cell(gn_report *report)
{
    table *self = gni_page_find(report, &table_kind);
    return self != NULL && self->cell_count++ < MOST_ROWS * self->columns ? &self->cells.sink : NULL;
}

void gn_report_add_cell(gn_report *report, const char *format, ...)
{
    gn_sink *cells = next_cell(report);
    if (cells == NULL)
        return;
    char text[1024];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    gni_page_put_text(cells, NULL, text);
}

void gn_report_add_number_cell(gn_report *report, double number)
{
    gn_sink *cells = next_cell(report);
    if (cells != NULL)
        gni_put_number(cells, NULL, number);
}

static void put_values(gn_sink *json, const char *name, const double *values, size_t count)
{
    gni_open_list(json, name);
    for (size_t i = 0; values != NULL && i < count; i++)
        gni_page_put_rough(json, NULL, values[i]);
    gni_put_end(json);
}

/* A grid that is too large loses the last values of its first axes, which leaves a smaller grid. */
static size_t put_axes(gn_sink *json, const gn_curves *curves, size_t points)
{
    size_t kept = 1;
    gni_open_list(json, "axes");
    for (const gn_axis *axis = curves->axes; axis < curves->axes + curves->axis_count; axis++) {
        size_t stride = points / axis->count, room = stride < MOST_POINTS ? MOST_POINTS / stride : 1;
        size_t count = axis->count < room ? axis->count : room;
        gni_open_record(json, NULL);
        gni_page_put_text(json, "name", axis->name);
        gni_open_list(json, "values");
        for (size_t i = 0; i < count; i++)
            gni_page_put_text(json, NULL, axis->values[i]);
        gni_put_end(json);
        gni_put_end(json);
        kept *= count;
        points = stride;
    }
    gni_put_end(json);
    return kept;
}

void gn_report_add_curves(gn_report *report, const gn_curves *curves)
{
    size_t points = 1;
    for (size_t i = 0; i < curves->axis_count; i++)
        points *= curves->axes[i].count;
    gn_sink *json = points > 0 && curves->series_count > 0 ? gni_page_add_fixed(report, "curves", curves->title) : NULL;
    if (json == NULL)
        return;
    gni_page_put_text(json, "caption", curves->caption);
    size_t kept = put_axes(json, curves, points), shown = 0;
    gni_open_list(json, "series");
    for (; shown < curves->series_count && shown < MOST_SERIES && (shown + 1) * kept <= MOST_VALUES; shown++) {
        const gn_series *series = &curves->series[shown];
        gni_open_record(json, NULL);
        gni_page_put_text(json, "name", series->name);
        put_values(json, "values", series->values, kept);
        put_values(json, "halfWidths", series->half_widths, kept);
        gni_put_end(json);
    }
    gni_put_end(json);
    gni_open_list(json, "aggregated");
    if (kept < points)
        gni_page_put_sentence(json, "These are the first %zu of %zu points.", kept, points);
    if (shown < curves->series_count)
        gni_page_put_sentence(json, "These are the first %zu of %zu results.", shown, curves->series_count);
    gni_put_end(json);
}
