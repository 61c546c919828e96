/* One run, and its outcome as the bytes that reach the coordinator: the row's index, any number of METRIC name value,
 * and then SUCCESS sources, or FAILURE message. */
#include "gn/experiment/runner.h"

#include "gn/io/trace.h"

#include <stdlib.h>
#include <string.h>

enum { METRIC = 'm', SUCCESS = 's', FAILURE = 'f' };

static void add_tagged(gni_text *outcomes, char tag, const char *text)
{
    gni_text_append(outcomes, &tag, 1);
    gni_text_append(outcomes, text, strlen(text) + 1);
}

void gn_trial_record(gn_trial *trial, const char *metric, double value)
{
    add_tagged(&trial->outcomes, METRIC, metric);
    gni_text_append(&trial->outcomes, (const char *)&value, sizeof value);
}

static const char *after(const char *text, const char *start)
{
    return strncmp(text, start, strlen(start)) == 0 ? text + strlen(start) : NULL;
}

/* NULL for a figure that is no metric. Saved tables have these columns, so a path is not always the name. */
static const char *metric_name(const char *path)
{
    const char *rest = after(path, "places.");
    if (rest != NULL)
        return rest;
    if ((rest = after(path, "overlap.")) != NULL)
        return strcmp(rest, "communication") == 0 || strcmp(rest, "computation") == 0 ? NULL : rest;
    if (strcmp(path, "perfect_overlap_time") == 0)
        return "perfect_time";
    return strcmp(path, "stalled_messages") == 0 ? NULL : path;
}

static void record_figure(const char *path, double value, void *trial)
{
    const char *metric = metric_name(path);
    if (metric != NULL)
        gn_trial_record(trial, metric, value);
}

gn_sink *gn_trial_sink(gn_trial *trial)
{
    return &trial->figures.sink;
}

void gni_trial_init(gn_trial *trial, gni_runner *runner, bool is_coordinator)
{
    *trial = (gn_trial){.runner = runner, .is_coordinator = is_coordinator};
    gni_figure_sink_init(&trial->figures, record_figure, trial);
}

void gni_trial_release(gn_trial *trial)
{
    gni_point_leave(trial->runner, trial->point);
    free(trial->outcomes.items);
    free(trial->sources.items);
    free(trial->hashed.items);
    free(trial->figures.path.items);
}

static gn_status run_study(gn_trial *trial, size_t row, gn_error *error)
{
    const gn_study *study = trial->runner->study;
    *error = trial->point->failure;
    trial->seed = gni_sweep_seed(trial->runner->sweep, row);
    trial->sources.count = 0;
    return error->status ? error->status : study->run(trial->point->prepared, trial, study->user, error);
}

void gni_trace_first_run(gni_runner *runner)
{
    gn_trial trial;
    gni_trial_init(&trial, runner, true);
    trial.trace = runner->sweep->options.trace;
    trial.point = gni_point_enter(runner, 0);
    const char *known = gn_sweep_get_row(runner->sweep, 0).failure;
    gn_error error;
    if (trial.point != NULL && (error.status = run_study(&trial, 0, &error)) != GN_OK && !trial.abandoned &&
        (known == NULL || strcmp(known, error.message) != 0))
        gni_runner_fail(runner, &error);
    gni_trial_release(&trial);
}

void gni_trial_run(gn_trial *trial, size_t row)
{
    gni_text *outcomes = &trial->outcomes;
    size_t start = outcomes->count;
    uint64_t index = row;
    gni_text_append(outcomes, (const char *)&index, sizeof index);
    size_t metrics_start = outcomes->count;

    gn_error error;
    gn_status status = run_study(trial, row, &error);
    if (trial->abandoned) {
        outcomes->count = start;
    } else if (status != GN_OK) {
        outcomes->count = metrics_start;
        add_tagged(outcomes, FAILURE, error.message[0] != '\0' ? error.message : "the run failed");
    } else {
        add_tagged(outcomes, SUCCESS, gni_text_string(&trial->sources));
    }
    outcomes->failed |= trial->sources.failed || trial->figures.sink.out_of_memory;
}

/* Gives where the next begins, or NULL without memory. */
static const char *add_outcome(gn_sweep *sweep, const char *at)
{
    uint64_t row;
    memcpy(&row, at, sizeof row);
    for (at += sizeof row; *at == METRIC; at += sizeof(double)) {
        const char *name = at + 1;
        double value;
        at = name + strlen(name) + 1;
        memcpy(&value, at, sizeof value);
        if (!gni_sweep_add_value(sweep, row, name, value))
            return NULL;
    }
    bool failed = *at == FAILURE;
    return gni_sweep_finish_row(sweep, row, failed ? at + 1 : NULL, failed ? "" : at + 1) ? at + strlen(at) + 1 : NULL;
}

bool gni_add_outcomes(gn_sweep *sweep, const gni_text *outcomes)
{
    const char *at = gni_text_string(outcomes), *end = at + outcomes->count;
    while (at != NULL && at != end)
        at = add_outcome(sweep, at);
    sweep->draft.count = 0;
    return at != NULL;
}

uint64_t gn_trial_seed(const gn_trial *trial)
{
    return trial->seed;
}

const char *gn_trial_setting(const gn_trial *trial, const char *name)
{
    for (size_t i = trial->point->setting_count; i-- > 0;)
        if (strcmp(trial->point->settings[i].name, name) == 0)
            return trial->point->settings[i].value;
    return NULL;
}

gn_status gn_trial_open_trace(const gn_trial *trial, gn_sim *sim, double time_unit, gn_trace **out, gn_error *error)
{
    *out = NULL;
    gn_trace_options options = {.time_unit = time_unit};
    return trial->trace != NULL ? gn_trace_open(sim, trial->trace, &options, out, error) : GN_OK;
}

gn_status gn_trial_close_trace(gn_trace *trace, gn_status status, gn_error *error)
{
    if (trace != NULL)
        trace->output.is_partial = status != GN_OK || gn_sim_stop(trace->sim) == GN_STOP_INTERRUPTED;
    gn_status closed = gn_trace_close(trace, status == GN_OK ? error : NULL);
    return status ? status : closed;
}

bool gn_trial_keep_going(gn_trial *trial)
{
    if (trial->is_coordinator)
        gni_runner_coordinate(trial->runner);
    trial->abandoned = trial->runner->stopping;
    return !trial->abandoned;
}

static bool keep_going(const gn_sim *sim, void *trial)
{
    (void)sim;
    return gn_trial_keep_going(trial);
}

gn_sim_options gn_trial_sim_options(gn_trial *trial, const gn_sim_options *base)
{
    gn_sim_options options = base != NULL ? *base : gn_sim_defaults();
    options.seed = trial->seed;
    options.console = (gn_console){.keep_going = keep_going, .user = trial};
    return options;
}
