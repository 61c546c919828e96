/* Reading back the rows of a sweep's own file. Whatever else the file holds would be lost, so that is refused. */
#include "base/csv.h"
#include "base/error.h"
#include "base/number.h"
#include "base/quote.h"
#include "gn/experiment/file.h"
#include "gn/experiment/sources.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* The cells between the axes and the metrics, and those after the metrics. */
enum { RUN, SEED, STATUS, LEADING_CELLS, TRAILING_CELLS = 2 };

typedef struct reader {
    gn_sweep *sweep;
    gni_csv header, row;
    int line;
    size_t width;
    const gni_axis *axes[GN_SWEEP_MAX_AXES]; /* By column. */
    bool *is_current;
    gn_error *error;
} reader;

static gn_status refuse(const reader *self, const char *reason)
{
    return gni_fail_at(self->error, GN_ERR_FILE, (gn_origin){self->sweep->options.output, self->line},
                       "%s; name another file, or ask to overwrite this one", reason);
}

/* Without the apostrophe that kept a spreadsheet from taking it for a formula. */
static const char *text_at(const gni_csv *csv, size_t column)
{
    const char *cell = gni_csv_cell(csv, column);
    return cell + (cell[0] == '\'' && cell[1] != '\0' && strchr("=+-@", cell[1]) != NULL);
}

static gn_status check_reads_back(const gn_axis *axis, const char *text, gn_error *error)
{
    gni_text written = {0};
    gni_text_add_csv(&written, text);
    gni_csv csv = {.at = gni_text_string(&written), .separator = ','};
    gn_status status = !written.failed && gni_csv_next(&csv) ? GN_OK : gni_fail_memory(error);
    if (status == GN_OK && strcmp(text_at(&csv, 0), text) != 0)
        status = gni_fail(error, GN_ERR_ARGUMENT,
                          "a CSV file would lose the outer space or the apostrophe of <%.60s> in the axis '%.60s', so "
                          "the sweep could not be resumed",
                          text, axis->name);
    gni_csv_release(&csv);
    free(written.items);
    return status;
}

gn_status gni_sweep_check_resumable(const gn_sweep *sweep, gn_error *error)
{
    gn_status status = GN_OK;
    for (size_t i = 0; i < sweep->axis_count && status == GN_OK; i++) {
        const gn_axis *axis = &sweep->axes[i].public;
        status = check_reads_back(axis, axis->name, error);
        for (size_t value = 0; value < axis->count && status == GN_OK; value++)
            status = check_reads_back(axis, axis->values[value], error);
    }
    return status;
}

static bool says(const gni_csv *csv, size_t column, const char *text)
{
    return strcmp(gni_csv_cell(csv, column), text) == 0;
}

static bool find_axis(reader *self, const gni_axis *axis)
{
    size_t prefix = strlen(GNI_AXIS_PREFIX);
    for (size_t column = 0; column < self->sweep->axis_count; column++) {
        const char *name = text_at(&self->header, column);
        if (self->axes[column] == NULL &&
            (strcmp(name, axis->public.name) == 0 ||
             (strncmp(name, GNI_AXIS_PREFIX, prefix) == 0 && strcmp(name + prefix, axis->public.name) == 0))) {
            self->axes[column] = axis;
            return true;
        }
    }
    return false;
}

static gn_status read_header(reader *self)
{
    const gni_csv *header = &self->header;
    size_t axes = self->sweep->axis_count, width = self->width = header->offsets.count;
    if (width < LEADING_CELLS + TRAILING_CELLS || !says(header, width - 2, "error") ||
        !says(header, width - 1, "sweep"))
        return refuse(self, "this is not the header of a sweep's file, which has commas and ends with 'error,sweep'");
    bool matches =
        says(header, axes + RUN, "run") && says(header, axes + SEED, "seed") && says(header, axes + STATUS, "status");
    for (size_t i = 0; i < axes && matches; i++)
        matches = find_axis(self, &self->sweep->axes[i]);
    return matches ? GN_OK : refuse(self, "this sweep varied other names");
}

/* SIZE_MAX if the sweep has no such row. */
static size_t locate(const reader *self)
{
    const gn_sweep *sweep = self->sweep;
    size_t point = 0;
    for (size_t column = 0; column < sweep->axis_count; column++) {
        const char *value = text_at(&self->row, column);
        uint32_t index = gni_map_find(&self->axes[column]->indices, value, strlen(value));
        if (index == GNI_NOT_FOUND)
            return SIZE_MAX;
        point += index * self->axes[column]->stride;
    }
    double run;
    bool exists = gni_parse_number(gni_csv_cell(&self->row, sweep->axis_count + RUN), &run) && run >= 1 &&
                  run <= (double)sweep->options.runs;
    return exists ? point * sweep->options.runs + (size_t)run - 1 : SIZE_MAX;
}

static gn_status check_sources(const reader *self, const char *sources)
{
    gn_error changed;
    if (strcmp(sources, self->sweep->last_sources) == 0 ||
        gni_sources_check(sources, self->sweep->folder, &changed) == GN_OK)
        return GN_OK;
    if (changed.status == GN_ERR_MEMORY)
        return gni_fail_memory(self->error);
    char reason[600];
    snprintf(reason, sizeof reason, "'%.500s' has changed since this row was computed", changed.message);
    return refuse(self, reason);
}

static gn_status read_metrics(reader *self, size_t row)
{
    for (size_t column = self->sweep->axis_count + LEADING_CELLS; column < self->width - TRAILING_CELLS; column++) {
        const char *cell = gni_csv_cell(&self->row, column);
        double value;
        if (cell[0] == '\0')
            continue;
        if (!gni_parse_number(cell, &value))
            return refuse(self, "a result in this row is not a number");
        if (!gni_sweep_add_value(self->sweep, row, text_at(&self->header, column), value))
            return gni_fail_memory(self->error);
    }
    const char *mark = gni_csv_cell(&self->row, self->width - 1), *sources = strchrnul(mark, '|');
    gn_status status = check_sources(self, sources);
    if (status != GN_OK)
        return status;
    gn_sweep *sweep = self->sweep;
    gni_mark expected = gni_sweep_mark(sweep, sweep->draft.items, sweep->draft.count);
    if (mark + strlen(expected.text) != sources || strncmp(mark, expected.text, strlen(expected.text)) != 0)
        return refuse(self, "this row's metrics have been renamed, removed or added to");
    size_t mentions = sweep->draft_mentions;
    if (sweep->update_old_row != NULL && !sweep->update_old_row(sweep, row)) {
        sweep->draft.count = sweep->draft_mentions = 0;
        return GN_OK;
    }
    *self->is_current &= sweep->draft_mentions == mentions;
    return gni_sweep_finish_row(sweep, row, NULL, sources) ? GN_OK : gni_fail_memory(self->error);
}

static bool is_blank(const gni_csv *row)
{
    return row->cells.count == row->offsets.count; /* Nothing but each cell's terminator. */
}

static bool starts_like_a_row(const reader *self)
{
    const char *start = text_at(&self->row, 0);
    double run;
    if (self->sweep->axis_count == 0)
        return gni_parse_number(start, &run);
    const gn_axis *axis = &self->axes[0]->public;
    for (size_t i = 0; i < axis->count; i++)
        if (strncmp(axis->values[i], start, strlen(start)) == 0)
            return true;
    return false;
}

/* As a copy that was broken off leaves the last row. */
static bool is_cut_short(const reader *self)
{
    const gni_csv *row = &self->row;
    return row->at[0] == '\0' && row->at[-1] != '\n' && row->offsets.count <= self->width &&
           strlen(gni_csv_cell(row, self->width - 1)) < strlen(self->sweep->fingerprint) + GNI_CHECK_DIGITS &&
           starts_like_a_row(self);
}

static gn_status read_row(reader *self)
{
    const gn_sweep *sweep = self->sweep;
    const gni_csv *cells = &self->row;
    if (is_blank(cells) || is_cut_short(self))
        return GN_OK;
    if (cells->offsets.count != self->width)
        return refuse(self, "this row does not have the header's columns");
    if (strncmp(gni_csv_cell(cells, self->width - 1), sweep->fingerprint, strlen(sweep->fingerprint)) != 0)
        return refuse(self, "this row is of a sweep with another model, seed or settings");
    if (says(cells, sweep->axis_count + STATUS, "failed"))
        return GN_OK;
    size_t row = locate(self);
    if (row == SIZE_MAX)
        return refuse(self, "this row lies outside the present grid and runs, and would be lost");
    double seed;
    if (!gni_parse_number(gni_csv_cell(cells, sweep->axis_count + SEED), &seed) ||
        seed != (double)gni_sweep_seed(sweep, row))
        return refuse(self, "this row's seed is not that of its run, as happens when a spreadsheet rounds numbers");
    return sweep->rows[row] == NULL ? read_metrics(self, row) : refuse(self, "this run has a row already");
}

gn_status gni_sweep_resume(gn_sweep *sweep, const gni_text *text, bool *is_current, gn_error *error)
{
    reader self = {.sweep = sweep, .line = 1, .error = error};
    self.is_current = is_current;
    self.header = (gni_csv){.at = gni_text_string(text), .line = 1, .separator = ','};
    gn_status status = gni_csv_next(&self.header) ? read_header(&self) : gni_fail_memory(error);
    self.row = (gni_csv){.at = self.header.at, .line = self.header.line, .separator = ','};
    while (status == GN_OK && *self.row.at != '\0') {
        self.line = self.row.line;
        status = gni_csv_next(&self.row) ? read_row(&self) : gni_fail_memory(error);
    }
    if (status == GN_OK && self.row.at != text->items + text->count)
        status = refuse(&self, "what follows this line is not text");
    gni_csv_release(&self.header);
    gni_csv_release(&self.row);
    return status;
}
