#include "gn/experiment/file.h"

#include "base/error.h"
#include "base/number.h"
#include "base/quote.h"

#include <stdlib.h>
#include <string.h>
#include <time.h>

static const double SHORTEST_PAUSE = 0.2; /* Seconds between saves, */
static const double PAUSE_PER_SAVE = 30;  /* and the same in lengths of a save. */

double gni_seconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

gni_mark gni_sweep_mark(const gn_sweep *sweep, const double *values, size_t width)
{
    uint64_t names = 0;
    for (size_t i = 0; i < width; i++)
        names += gni_is_recorded(values[i]) ? sweep->columns.items[i].hash : 0;
    gni_mark mark;
    snprintf(mark.text, sizeof mark.text, "%s%0*x", sweep->fingerprint, GNI_CHECK_DIGITS,
             (unsigned)(names % (1U << 4 * GNI_CHECK_DIGITS)));
    return mark;
}

static bool is_taken(const gn_sweep *sweep, const char *name)
{
    static const char *const fixed[] = {"run", "seed", "status", "error", "sweep"};
    for (size_t i = 0; i < GNI_LENGTH(fixed); i++)
        if (strcmp(name, fixed[i]) == 0)
            return true;
    return gn_sweep_find_metric(sweep, name) != SIZE_MAX;
}

static void add_header(gni_text *line, const gn_sweep *sweep)
{
    for (size_t i = 0; i < sweep->axis_count; i++) {
        const char *name = sweep->axes[i].public.name;
        gni_text heading = {0};
        gni_text_printf(&heading, "%s%s", is_taken(sweep, name) ? GNI_AXIS_PREFIX : "", name);
        gni_text_add_csv(line, gni_text_string(&heading));
        gni_text_add(line, ",");
        line->failed |= heading.failed;
        free(heading.items);
    }
    gni_text_add(line, "run,seed,status,");
    for (size_t i = 0; i < sweep->columns.count; i++) {
        gni_text_add_csv(line, gn_sweep_metric_name(sweep, i));
        gni_text_add(line, ",");
    }
    gni_text_add(line, "error,sweep\n");
}

static void add_number_cell(gni_text *line, double number)
{
    if (gni_is_recorded(number))
        gni_text_add_number(line, number);
    gni_text_append(line, ",", 1);
}

static void add_mark_cell(gni_text *line, const gn_sweep *sweep, size_t row)
{
    gni_mark mark = gni_sweep_mark(sweep, sweep->rows[row]->values, sweep->rows[row]->width);
    if (sweep->rows[row]->sources[0] == '\0') {
        gni_text_add(line, mark.text);
        return;
    }
    gni_text cell = {0};
    gni_text_printf(&cell, "%s%s", mark.text, sweep->rows[row]->sources);
    gni_text_add_csv(line, gni_text_string(&cell));
    line->failed |= cell.failed;
    free(cell.items);
}

static void add_row(gni_text *line, const gn_sweep *sweep, size_t row)
{
    size_t runs = sweep->options.runs;
    for (size_t axis = 0; axis < sweep->axis_count; axis++) {
        const char *value = gn_sweep_point_value(sweep, row / runs, axis);
        double number;
        /* As text, a negative number would be guarded like a formula. */
        if (value[0] == '-' && strpbrk(value, "\r\n") == NULL && gni_parse_number(value, &number) && isfinite(number))
            gni_text_add(line, value);
        else
            gni_text_add_csv(line, value);
        gni_text_add(line, ",");
    }
    gn_sweep_row facts = gn_sweep_get_row(sweep, row);
    add_number_cell(line, (double)(row % runs + 1));
    add_number_cell(line, (double)facts.seed);
    gni_text_add(line, facts.failure != NULL ? "failed," : "ok,");
    for (size_t metric = 0; metric < sweep->columns.count; metric++)
        add_number_cell(line, gn_sweep_value(sweep, row, metric));
    gni_text_add_csv(line, facts.failure != NULL ? facts.failure : "");
    gni_text_add(line, ",");
    add_mark_cell(line, sweep, row);
    gni_text_add(line, "\n");
}

static gn_status write_table(const gn_sweep *sweep, gni_output *output, gn_error *error)
{
    gni_text line = {0};
    add_header(&line, sweep);
    bool writable = gni_output_write(output, line.items, line.count);
    for (size_t row = 0; sweep->rows != NULL && row < sweep->tally.total && writable; row++) {
        if (sweep->rows[row] == NULL)
            continue;
        line.count = 0;
        add_row(&line, sweep, row);
        writable = gni_output_write(output, line.items, line.count);
    }
    free(line.items);
    return line.failed ? gni_fail_memory(error) : gni_output_commit_and_rest(output, error);
}

gn_status gn_sweep_save(const gn_sweep *sweep, const char *path, gn_error *error)
{
    gni_output output;
    gn_status status = gni_output_claim(&output, path, GNI_FILE_SWEEP, error);
    status = status ? status : write_table(sweep, &output, error);
    gni_output_discard(&output);
    return status;
}

static gn_status take_over(gni_sweep_file *file, gn_sweep *sweep, bool can_resume, gn_error *error)
{
    const char *path = sweep->options.output;
    gni_text text = {0};
    gn_status status = gni_text_read_bytes(&text, path, SIZE_MAX / 2, error);
    if (status == GN_OK && text.count > 0) {
        file->is_current = true;
        status = can_resume ? gni_sweep_resume(sweep, &text, &file->is_current, error)
                            : gni_fail_at(error, GN_ERR_FILE, (gn_origin){.file = path},
                                          "exists, and a study that has no identity cannot resume it");
        file->saved = sweep->tally.resumed = sweep->tally.finished;
    }
    free(text.items);
    return status;
}

static gn_status prepare_to_overwrite(gni_sweep_file *file, gn_error *error)
{
    gni_file_kind kind = gni_output_old_kind(&file->output);
    file->has_other_use = true;
    file->waits_for_end = kind != GNI_FILE_SWEEP;
    if (kind == GNI_FILE_SWEEP || kind == GNI_FILE_UNKNOWN || kind == GNI_FILE_UTF16)
        return GN_OK;
    return gni_fail_at(error, GN_ERR_FILE, (gn_origin){.file = file->output.path},
                       "is %s, which a sweep does not overwrite; choose another name", gni_file_kind_name(kind));
}

gn_status gni_sweep_file_open(gni_sweep_file *file, gn_sweep *sweep, bool can_resume, gn_error *error)
{
    gni_output *output = &file->output;
    if (sweep->options.output == NULL)
        return GN_OK;
    gn_status status = can_resume ? gni_sweep_check_resumable(sweep, error) : GN_OK;
    status = status ? status : gni_output_open(output, sweep->options.output, error);
    output->overwrites = true; /* What it holds is judged here. */
    file->waits_for_end = output->target == NULL;
    if (output->target != NULL)
        gni_output_rest(output);
    if (output->old.st_size > 0)
        status =
            sweep->options.overwrite ? prepare_to_overwrite(file, error) : take_over(file, sweep, can_resume, error);
    if (status != GN_OK)
        gni_output_discard(output);
    return status;
}

static bool may_save(const gni_sweep_file *file, const gn_sweep *sweep)
{
    return file->output.path != NULL && !sweep->keeps_output &&
           (!file->has_other_use || sweep->tally.finished > sweep->tally.failed);
}

static gn_status save(gni_sweep_file *file, gn_sweep *sweep, gn_error *error)
{
    double start = gni_seconds();
    gni_sweep_sort_columns(sweep);
    gn_status status = gni_output_restart(&file->output, error);
    status = status ? status : write_table(sweep, &file->output, error);
    double end = gni_seconds();
    file->is_current = status == GN_OK;
    file->saved = sweep->tally.finished;
    file->next_save = end + fmax(SHORTEST_PAUSE, PAUSE_PER_SAVE * (end - start));
    return status;
}

gn_status gni_sweep_file_update(gni_sweep_file *file, gn_sweep *sweep, gn_error *error)
{
    bool is_due = may_save(file, sweep) && !file->waits_for_end && sweep->tally.finished > file->saved &&
                  gni_seconds() >= file->next_save;
    return is_due ? save(file, sweep, error) : GN_OK;
}

gn_status gni_sweep_file_close(gni_sweep_file *file, gn_sweep *sweep, gn_error *error)
{
    gni_sweep_sort_columns(sweep);
    gn_sweep_tally tally = sweep->tally;
    const char *failure = tally.failed > 0 ? gn_sweep_get_row(sweep, 0).failure : NULL;
    gn_status status = GN_OK;
    if (file->output.path != NULL && file->has_other_use &&
        (tally.finished == tally.failed || (file->waits_for_end && tally.finished < tally.total)))
        status = gni_fail_at(error, GN_ERR_RUN, (gn_origin){.file = file->output.path}, "is left as it was, since %s%s",
                             tally.finished < tally.total ? "the sweep was interrupted" : "every run failed: ",
                             tally.finished < tally.total || failure == NULL ? "" : failure);
    else if (may_save(file, sweep) && (!file->is_current || tally.finished > file->saved))
        status = save(file, sweep, error);
    gni_output_discard(&file->output);
    return status;
}
