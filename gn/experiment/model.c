/* The study of a net: a load for each point, and for each run a warm-up and the statistics. */
#include "base/answers.h"
#include "base/describe.h"
#include "base/error.h"
#include "base/number.h"
#include "base/text.h"
#include "gn/experiment/runner.h"
#include "gn/io/result.h"

#include <gnet/gn/sweep.h>
#include <gnet/gn/token.h>

#include <math.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_FILE_BYTES = 512 << 20 };

typedef struct model {
    const gn_model_study *study;
    gn_sweep *sweep;
    gni_text xml; /* Read once, so that editing the file does not change a sweep that is under way. */
    gn_error unreadable;
    atomic_bool has_reported;
} model;

typedef struct point {
    const model *model;
    const gn_net *net;
    gn_net *loaded; /* The same, unless it is the study's. */
    gni_text sources;
} point;

typedef struct average {
    double sum, count;
} average;

typedef struct model_run {
    const gn_model_study *study;
    gn_trial *trial;
    const model *model;
    bool *answer_used;
    average *chars;
} model_run;

static bool add_source(const model *self, gni_text *sources, gni_hashed_files *known, const char *path)
{
    const gn_model_study *study = self->study;
    if (!gni_sweep_may_read(self->sweep, study->options, path))
        return false;
    if (study->file == NULL || strcmp(path, study->file) != 0)
        gni_sources_add(sources, known, self->sweep->folder, path);
    return true;
}

static bool add_source_of_point(const char *path, void *user)
{
    point *at = user;
    return add_source(at->model, &at->sources, NULL, path);
}

static bool add_source_of_run(const char *path, void *user)
{
    const model_run *run = user;
    return add_source(run->model, &run->trial->sources, &run->trial->hashed, path);
}

static gn_status load_file(model *self, const gn_setting *settings, size_t count, point *at, gn_error *error)
{
    if (self->unreadable.status != GN_OK)
        return gni_fail(error, self->unreadable.status, "%s", self->unreadable.message);
    gn_load_options options = {.params = settings, .param_count = count};
    if (!atomic_exchange(&self->has_reported, true))
        options.reporter = self->study->reporter;
    gn_status status = gn_net_parse(self->xml.items, self->xml.count, self->study->file, &options, &at->loaded, error);
    at->net = at->loaded;
    status = status ? status : gn_net_visit_files(at->net, add_source_of_point, at, error);
    return at->sources.failed ? gni_fail_memory(error) : status;
}

static void unload(void *prepared, void *user)
{
    (void)user;
    point *at = prepared;
    gn_net_destroy(at->loaded);
    free(at->sources.items);
    free(at);
}

static gn_status load(const gn_setting *settings, size_t count, void *user, void **prepared, gn_error *error)
{
    model *self = user;
    if (self->study->file == NULL && count > 0)
        return gni_fail(error, GN_ERR_ARGUMENT, "'%.60s' cannot be set in a net that is already built",
                        settings[0].name);
    point *at = malloc(sizeof *at);
    if (at == NULL)
        return gni_fail_memory(error);
    *at = (point){.model = self, .net = self->study->net};
    gn_status status = at->net == NULL ? load_file(self, settings, count, at, error) : GN_OK;
    if (status == GN_OK)
        *prepared = at;
    else
        unload(at, user);
    return status;
}

static bool has_default_horizon(const gn_model_study *study, const gn_net *net)
{
    const gn_net_spec *spec = gn_net_describe(net);
    return spec->clock == GN_CLOCK_STEPPED && isnan(spec->horizon) &&
           (study->options == NULL || isnan(study->options->until));
}

static bool ends_with(const char *text, const char *end)
{
    size_t length = strlen(text);
    return length >= strlen(end) && strcmp(text + length - strlen(end), end) == 0;
}

/* A row without `stuck` is kept if that must have been 0, and if its run would have the same outcome today. */
static bool update_old_row(gn_sweep *sweep, size_t row)
{
    if (gni_is_recorded(gni_sweep_draft_value(sweep, "stuck")))
        return true;
    bool at_rest = gni_sweep_draft_value(sweep, "quiescent") == 1;
    for (size_t i = 0; i < sweep->draft.count; i++) {
        const char *name = sweep->columns.items[i].name;
        double value = sweep->draft.items[i];
        if ((at_rest && ends_with(name, ".tokens") && value > 0) ||
            (strncmp(name, "chars.", strlen("chars.")) == 0 && isnan(value)))
            return false;
    }
    return (at_rest || !sweep->has_default_horizon) && gni_sweep_add_value(sweep, row, "stuck", 0);
}

/* The limits are left out: they decide only whether a run fails, and failed runs are tried again. */
static bool identify(const void *prepared, gn_digest *digest, void *user)
{
    const gn_net *net = ((const point *)prepared)->net;
    const model *self = user;
    const gn_model_study *study = self->study;
    double until = study->options != NULL ? study->options->until : NAN;
    self->sweep->has_default_horizon = has_default_horizon(study, net);
    gn_digest_add(digest, self->xml.items, self->xml.count);
    gn_digest_add_text(digest, study->identity);
    gn_digest_add_text(digest, gni_format_number(until).text);
    gn_digest_add_text(digest, gni_format_number(study->warm_up).text);
    for (size_t i = 0; i < gn_net_code_count(net); i++)
        gn_digest_add_text(digest, gn_net_code(net, i)->text);
    for (size_t i = 0; i < study->answer_count; i++) {
        gn_digest_add_text(digest, study->answers[i].name);
        gn_digest_add_text(digest, study->answers[i].value);
    }
    for (size_t i = 0; i < study->char_count; i++)
        gn_digest_add_text(digest, study->chars[i]);
    return true;
}

static const char *ask(const char *name, const char *current, void *user)
{
    (void)current;
    const model_run *run = user;
    return gni_next_answer(run->study->answers, run->answer_used, run->study->answer_count, name);
}

static bool keep_going(const gn_sim *sim, void *user)
{
    (void)sim;
    return gn_trial_keep_going(((model_run *)user)->trial);
}

static void add_sample(average *so_far, gn_value value)
{
    double number = gn_value_number(value);
    if (!isnan(number))
        *so_far = (average){so_far->sum + number, so_far->count + 1};
}

static void sample_chars(model_run *run, gn_sim *sim, const gn_token *token)
{
    for (size_t i = 0; i < run->study->char_count; i++)
        add_sample(&run->chars[i], gn_token_get(sim, token, run->study->chars[i]));
}

static void sample_leaver(gn_sim *sim, const gn_event *event, void *run)
{
    if (event->kind == GN_EVENT_LEAVE)
        sample_chars(run, sim, event->token);
}

static double mean_over_places(gn_sim *sim, const char *name)
{
    average found = {0};
    for (gn_index place = 0; place < gn_net_place_count(gn_sim_net(sim)); place++) {
        const gn_token *own = gn_sim_place_chars(sim, place, false);
        if (own != NULL)
            add_sample(&found, gn_token_get(sim, own, name));
    }
    return found.sum / found.count;
}

static void record_chars(model_run *run, gn_sim *sim)
{
    for (gn_index place = 0; place < gn_net_place_count(gn_sim_net(sim)); place++)
        for (const gn_token *token = gn_sim_first_token(sim, place); token != NULL; token = gn_token_next(token))
            sample_chars(run, sim, token);
    gn_sink *sink = gn_trial_sink(run->trial);
    gni_open_record(sink, "chars");
    for (size_t i = 0; i < run->study->char_count; i++) {
        const char *name = run->study->chars[i];
        average found = run->chars[i];
        gni_put_number(sink, name, found.count > 0 ? found.sum / found.count : mean_over_places(sim, name));
    }
    gni_put_end(sink);
}

static void record(model_run *run, gn_sim *sim)
{
    gn_trial *trial = run->trial;
    gn_trial_record(trial, "time", gn_sim_time(sim)); /* A column stands where it is first named. */
    gn_trial_record(trial, "quiescent", gn_sim_stop(sim) == GN_STOP_QUIESCENT);
    gn_sim_describe_totals(sim, gn_trial_sink(trial));
    if (run->study->char_count > 0)
        record_chars(run, sim);
    gni_sim_describe_places(sim, gn_trial_sink(trial));
    gn_trial_record(trial, "stuck", (double)gn_sim_stuck_count(sim));
}

static gn_status warm_up(gn_sim *sim, double length, gn_error *error)
{
    const gn_net_spec *spec = gn_net_describe(gn_sim_net(sim));
    double end = spec->time_start + length;
    /* A stepped clock pauses at the last step that it has run, so the warm-up takes in the step at its end. */
    gn_status status = gn_sim_advance(sim, end + (spec->clock == GN_CLOCK_STEPPED ? spec->time_step : 0), error);
    if (status == GN_OK && gn_sim_stop(sim) != GN_RUNNING)
        return gni_fail(error, GN_ERR_RUN, "the run stopped (%s) at time %s, before the warm-up was over",
                        gn_stop_name(gn_sim_stop(sim)), gni_format_number(gn_sim_time(sim)).text);
    gn_sim_reset_statistics(sim);
    return status;
}

static gn_status simulate(model_run *run, const gn_net *net, gn_error *error)
{
    const gn_model_study *study = run->study;
    gn_sim_options options = gn_trial_sim_options(run->trial, study->options);
    options.console =
        (gn_console){.ask = ask, .keep_going = keep_going, .may_use_file = add_source_of_run, .user = run};
    gn_sim *sim;
    gn_trace *trace = NULL;
    gn_status status = gn_sim_create(net, &options, &sim, error);
    status = status ? status : gn_trial_open_trace(run->trial, sim, 0, &trace, error);
    if (status == GN_OK && study->warm_up > 0)
        status = warm_up(sim, study->warm_up, error);
    if (status == GN_OK && study->char_count > 0)
        gn_sim_observe(sim, &(gn_observer){.on_event = sample_leaver, .user = run});
    status = status ? status : gn_sim_run(sim, error);
    if (sim != NULL && gn_sim_stop(sim) == GN_STOP_HORIZON && has_default_horizon(study, net))
        status = gni_fail_at(error, GN_ERR_RUN, (gn_origin){.file = study->file},
                             "the run was cut off at time %s by the default horizon; give the model a `time`, or the "
                             "sweep an --until (either may be inf)",
                             gni_format_number(gn_sim_time(sim)).text);
    status = gn_trial_close_trace(trace, status, error);
    if (status == GN_OK)
        record(run, sim);
    gn_sim_destroy(sim);
    return status;
}

static gn_status run_net(const void *prepared, gn_trial *trial, void *user, gn_error *error)
{
    const gn_model_study *study = ((const model *)user)->study;
    const point *at = prepared;
    gni_text_add(&trial->sources, gni_text_string(&at->sources));
    model_run run = {study, trial, user, .answer_used = calloc(study->answer_count + 1, sizeof(bool)),
                     .chars = calloc(study->char_count + 1, sizeof(average))};
    gn_status status =
        run.answer_used != NULL && run.chars != NULL ? simulate(&run, at->net, error) : gni_fail_memory(error);
    free(run.answer_used);
    free(run.chars);
    return status;
}

/* One run may lack a characteristic by chance. If all do, its name is wrong. */
static gn_status check_char(const gn_sweep *sweep, const char *name, gn_error *error)
{
    char heading[256];
    int length = snprintf(heading, sizeof heading, "chars.%s", name);
    size_t metric = gn_sweep_find_metric(sweep, heading);
    if (metric == SIZE_MAX || length >= (int)sizeof heading || sweep->tally.finished < sweep->tally.total)
        return GN_OK;
    for (size_t row = 0; row < sweep->tally.total; row++)
        if (!isnan(gn_sweep_value(sweep, row, metric)))
            return GN_OK;
    return gni_fail(error, GN_ERR_MODEL, "in no run did a token or a place have a number named '%s' to record", name);
}

gn_status gn_sweep_run_model(gn_sweep *sweep, const gn_model_study *study, gn_error *error)
{
    if (study == NULL || (study->file == NULL) == (study->net == NULL))
        return gni_fail(error, GN_ERR_ARGUMENT, "gn_sweep_run_model takes either a file or a net");
    if (!(study->warm_up >= 0 && study->warm_up < INFINITY))
        return gni_fail(error, GN_ERR_ARGUMENT, "a warm-up must be a finite time from 0");
    const char *home = study->file != NULL ? study->file : gn_net_describe(study->net)->origin.file;
    const char *slash = home != NULL ? strrchr(home, '/') : NULL;
    const char *folder = slash != NULL ? gni_arena_substring(&sweep->arena, home, (size_t)(slash + 1 - home)) : "";
    if (folder == NULL)
        return gni_fail_memory(error);
    sweep->folder = folder;
    sweep->update_old_row = update_old_row;
    model self = {.study = study, .sweep = sweep};
    /* Its failure waits for the sweep to start, which is how other ranks come to hear of it. */
    if (study->file != NULL)
        gni_text_read_bytes(&self.xml, study->file, MAX_FILE_BYTES, &self.unreadable);
    bool is_known = study->file != NULL || study->identity != NULL;
    gn_status status =
        gn_sweep_run(sweep, &(gn_study){load, unload, run_net, is_known ? identify : NULL, &self}, error);
    free(self.xml.items);
    for (size_t i = 0; i < study->char_count && status == GN_OK; i++)
        status = check_char(sweep, study->chars[i], error);
    return status;
}
