/* The study of a schedule or a pattern on a machine. */
#include <gnet/mpi/sweep.h>

#include "base/error.h"
#include "base/number.h"
#include "base/suggest.h"
#include "gn/experiment/state.h"
#include "mpi_patterns/schedule/schedule.h"

#include <gnet/mpi/result.h>

#include <limits.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { MOST_JUDGED_KEYS = 48, MOST_ALGORITHMS = 32 };

typedef struct subject {
    const gnmpi_study *study;
    gn_sweep *sweep;
    const gnmpi_schedule *schedule; /* NULL for a pattern. */
    gn_error unreadable;
    /* By setting. The first point, which is prepared alone, gives the reasons; any point may show that a key counts. */
    bool has_reasons;
    gnmpi_description why_unused[MOST_JUDGED_KEYS];
    atomic_bool is_used[MOST_JUDGED_KEYS];
} subject;

typedef struct point {
    const char *machine_name; /* NULL unless a setting gives it. */
    gnmpi_machine machine;
    gnmpi_pattern pattern;
    const gnmpi_schedule *schedule; /* NULL if each run draws its own. */
    gnmpi_schedule *owned;
} point;

typedef enum key { PATTERN, OVERLAPPED, COMPUTE, SPREAD, BYTES, SEGMENT, RANKS, ROOT, ITERATIONS, SLICES, KEYS } key;

static const char *const key_names[KEYS] = {"pattern", "overlapped", "compute", "spread",     "bytes",
                                            "segment", "ranks",      "root",    "iterations", "slices"};

static gn_status read_switch(const char *text, bool *value, gn_error *error)
{
    static const char *const words[] = {"0", "1", "false", "true", "no", "yes", "off", "on"};
    for (size_t i = 0; i < sizeof words / sizeof *words; i++) {
        *value = i % 2 == 1;
        if (strcasecmp(text, words[i]) == 0)
            return GN_OK;
    }
    return gni_fail(error, GN_ERR_MODEL, "'overlapped' is '%.60s', not true or false", text);
}

static gn_status set_pattern_key(gnmpi_pattern *pattern, key which, const char *text, gn_error *error)
{
    if (which == PATTERN) {
        pattern->name = text;
        return GN_OK;
    }
    if (which == OVERLAPPED)
        return read_switch(text, &pattern->overlapped, error);
    double number, most = which >= RANKS ? INT_MAX : which >= BYTES ? (double)GNMPI_MAX_BYTES : GNMPI_MAX_AMOUNT;
    bool is_whole = which >= BYTES;
    if (!gni_parse_number(text, &number) || !(number >= 0 && number <= most) || (is_whole && number != floor(number)))
        return gni_fail(error, GN_ERR_MODEL, "'%s' is '%.60s', not a %snumber from 0 to %s", key_names[which], text,
                        is_whole ? "whole " : "", gni_format_number(most).text);
    int *const counts[] = {&pattern->ranks, &pattern->root, &pattern->iterations, &pattern->slices};
    if (which >= RANKS)
        *counts[which - RANKS] = (int)number;
    else if (which >= BYTES)
        *(which == BYTES ? &pattern->bytes : &pattern->segment_bytes) = (int64_t)number;
    else
        *(which == COMPUTE ? &pattern->compute : &pattern->spread) = number;
    return GN_OK;
}

static gn_status apply(const subject *self, point *at, gn_setting setting, gn_error *error)
{
    if (strcmp(setting.name, "machine") == 0)
        return GN_OK;
    bool is_library = strcmp(setting.name, "library") == 0;
    if ((is_library || strcmp(setting.name, "algorithm") == 0) && self->study->schedule == NULL) {
        *(is_library ? &at->pattern.library : &at->pattern.algorithm) = setting.value;
        return GN_OK;
    }
    gni_suggestion suggestion = {.wanted = setting.name};
    gni_suggest(&suggestion, "machine");
    gni_suggest(&suggestion, "algorithm");
    gni_suggest(&suggestion, "library");
    for (key which = 0; which < KEYS; which++) {
        if (strcmp(setting.name, key_names[which]) == 0)
            return self->schedule == NULL ? set_pattern_key(&at->pattern, which, setting.value, error)
                                          : gni_fail(error, GN_ERR_MODEL, "only a pattern has '%s'", setting.name);
        gni_suggest(&suggestion, key_names[which]);
    }
    gn_status status = gnmpi_machine_set(&at->machine, setting.name, setting.value, error);
    if (status != GN_OK && suggestion.best != NULL && strcmp(suggestion.best, setting.name) != 0)
        return gni_fail(error, status, "there is no '%.60s' to set%s", setting.name, suggestion.hint);
    return status;
}

static gn_status configure(const subject *self, point *at, const gn_setting *settings, size_t count, gn_error *error)
{
    for (size_t i = 0; i < count; i++) /* First, since other settings change it. */
        if (strcmp(settings[i].name, "machine") == 0)
            at->machine_name = settings[i].value;
    if (at->machine_name != NULL && !gni_sweep_may_read(self->sweep, self->study->options, at->machine_name))
        return gni_fail(error, GN_ERR_FILE, "the machine '%.200s' would be overwritten", at->machine_name);
    gn_status status = at->machine_name != NULL ? gnmpi_machine_load(&at->machine, at->machine_name, error) : GN_OK;
    for (size_t i = 0; i < count && status == GN_OK; i++)
        status = apply(self, at, settings[i], error);
    return status;
}

static gn_status read_file(const char *file, const gnmpi_pattern *shape, gnmpi_schedule **out, gn_error *error)
{
    return gnmpi_read_schedule_as(file, &(gnmpi_reading){shape->algorithm, .library = shape->library}, out, error);
}

static gn_status find_schedule(const subject *self, point *at, gn_error *error)
{
    const gnmpi_study *study = self->study;
    gn_status status = GN_OK;
    if (self->schedule == NULL) {
        status = gnmpi_pattern_resolve(&at->pattern, error);
        if (status == GN_OK && at->pattern.spread == 0)
            status = gnmpi_pattern_build(&at->pattern, &at->owned, error);
    } else if (at->pattern.algorithm != study->pattern.algorithm || at->pattern.library != study->pattern.library) {
        status = read_file(study->file, &at->pattern, &at->owned, error);
    }
    at->schedule = at->owned != NULL ? at->owned : self->schedule;
    return status;
}

static void release(void *prepared, void *user)
{
    (void)user;
    gnmpi_schedule_destroy(((point *)prepared)->owned);
    free(prepared);
}

static void judge_keys(subject *self, const point *at, const gn_setting *settings, size_t count)
{
    for (size_t i = 0; i < count && i < MOST_JUDGED_KEYS; i++) {
        gnmpi_description why = {""};
        if (!self->is_used[i] && at->schedule != NULL)
            why = gnmpi_why_unused(at->schedule, &at->machine, settings[i].name);
        if (why.text[0] == '\0')
            self->is_used[i] = true;
        else if (!self->has_reasons)
            self->why_unused[i] = why;
    }
    if (!self->has_reasons)
        self->has_reasons = true;
}

/* Only a process that has seen every point can tell. */
static void warn_of_unused_keys(const subject *self)
{
    gn_sweep_tally tally = gn_sweep_count(self->sweep);
    const gn_reporter *reporter = &self->study->reporter;
    if (reporter->report == NULL || tally.finished - tally.resumed < tally.total || self->sweep->options.link.size > 1)
        return;
    for (size_t i = 0; i < MOST_JUDGED_KEYS; i++)
        if (!self->is_used[i] && self->why_unused[i].text[0] != '\0')
            reporter->report(&(gn_problem){GN_WARNING, .message = self->why_unused[i].text}, reporter->user);
}

static gn_status prepare(const gn_setting *settings, size_t count, void *user, void **prepared, gn_error *error)
{
    subject *self = user;
    const gnmpi_study *study = self->study;
    if (self->unreadable.status != GN_OK)
        return gni_fail(error, self->unreadable.status, "%s", self->unreadable.message);
    point *at = malloc(sizeof *at);
    if (at == NULL)
        return gni_fail_memory(error);
    *at = (point){.machine = study->machine != NULL ? *study->machine : gnmpi_machine_defaults(),
                  .pattern = study->pattern};
    gn_status status = configure(self, at, settings, count, error);
    status = status ? status : find_schedule(self, at, error);
    if (status != GN_OK) {
        release(at, user);
        return status;
    }
    judge_keys(self, at, settings, count);
    *prepared = at;
    return GN_OK;
}

static void record(gn_trial *trial, const gnmpi_result *result)
{
    gn_trial_record(trial, "time", result->time); /* A column stands where it is first named. */
    gn_trial_record(trial, "perfect_time", result->perfect_time);
    gnmpi_figures_describe(result, gn_trial_sink(trial));
}

static gn_status simulate(gn_trial *trial, const gnmpi_schedule *schedule, const gnmpi_machine *machine,
                          const gn_sim_options *options, gn_error *error)
{
    static const double NANOSECOND = 1e-9;
    gnmpi_run *run;
    gn_trace *trace = NULL;
    gnmpi_result result;
    gn_status status = gnmpi_run_create(schedule, machine, options, &run, error);
    status = status ? status : gn_trial_open_trace(trial, gnmpi_run_sim(run), NANOSECOND, &trace, error);
    status = status ? status : gnmpi_run_finish(run, &result, error);
    if (status == GN_OK)
        record(trial, &result);
    status = gn_trial_close_trace(trace, status, error);
    gnmpi_run_destroy(run);
    return status;
}

static gn_status run(const void *prepared, gn_trial *trial, void *user, gn_error *error)
{
    const point *at = prepared;
    gn_sim_options options = gn_trial_sim_options(trial, ((const subject *)user)->study->options);
    gnmpi_pattern pattern = at->pattern;
    pattern.seed = options.seed;
    gnmpi_schedule *drawn = NULL;
    gn_status status = at->schedule == NULL ? gnmpi_pattern_build(&pattern, &drawn, error) : GN_OK;
    if (status == GN_OK)
        status = simulate(trial, drawn != NULL ? drawn : at->schedule, &at->machine, &options, error);
    gnmpi_schedule_destroy(drawn);
    return status;
}

static bool identify_machine(const gnmpi_machine *machine, gn_digest *digest)
{
    char *json = gnmpi_machine_json(machine);
    if (json == NULL)
        return false;
    gn_digest_add_text(digest, json);
    free(json);
    return true;
}

static bool identify_named_machine(const char *name, gn_digest *digest)
{
    gnmpi_machine machine = gnmpi_machine_defaults();
    return gnmpi_machine_load(&machine, name, NULL) != GN_ERR_MEMORY && identify_machine(&machine, digest);
}

static void identify_schedule(const gnmpi_schedule *schedule, gn_digest *digest)
{
    gn_digest_add(digest, schedule->first_op, (schedule->rank_count + 1) * sizeof *schedule->first_op);
    gn_digest_add(digest, schedule->edges, schedule->edge_count * sizeof *schedule->edges);
    gn_digest_add(digest, schedule->ops, schedule->op_count * sizeof *schedule->ops);
}

static bool identify(const void *prepared, gn_digest *digest, void *user)
{
    const subject *self = user;
    const gnmpi_pattern *shape = &self->study->pattern;
    double numbers[] = {
        shape->ranks,   shape->root,   shape->iterations, (double)shape->bytes, (double)shape->segment_bytes,
        shape->compute, shape->spread, shape->overlapped, shape->slices};
    gn_digest_add(digest, numbers, sizeof numbers);
    gn_digest_add_text(digest, shape->name);
    gn_digest_add_text(digest, shape->algorithm);
    if (shape->library != NULL)
        gn_digest_add_text(digest, shape->library);
    if (self->schedule != NULL)
        identify_schedule(self->schedule, digest);
    if (self->study->machine != NULL && !identify_machine(self->study->machine, digest))
        return false;

    /* A machine that a setting names may be a file, and files change. */
    const point *at = prepared;
    const gn_axis *axis;
    for (size_t i = 0; (axis = gn_sweep_axis(self->sweep, i)) != NULL; i++) {
        if (strcmp(axis->name, "machine") != 0)
            continue;
        for (size_t k = 0; k < axis->count; k++)
            if (!identify_named_machine(axis->values[k], digest))
                return false;
        return true;
    }
    return at->machine_name == NULL || identify_named_machine(at->machine_name, digest);
}

static bool is_given(const gn_sweep *sweep, const char *name)
{
    bool found = false;
    for (size_t i = 0; i < sweep->options.setting_count; i++)
        found |= strcmp(sweep->options.settings[i].name, name) == 0;
    for (size_t i = 0; i < sweep->axis_count; i++)
        found |= strcmp(sweep->axes[i].public.name, name) == 0;
    return found;
}

/* As a setting it is part of the fingerprint, as a machine that was named is. */
static gn_status add_usual_machine(gn_sweep *sweep, const char *file, gn_error *error)
{
    char *name = gnmpi_usual_machine(file);
    bool added = name != NULL && (strcmp(name, gnmpi_machine_preset(0)->name) == 0 ||
                                  gni_sweep_add_setting(sweep, (gn_setting){"machine", name}));
    free(name);
    return added ? GN_OK : gni_fail_memory(error);
}

static gn_status vary_all_algorithms(gn_sweep *sweep, const char *pattern, gn_error *error)
{
    const char *names[MOST_ALGORITHMS];
    size_t count = 0;
    while (pattern != NULL && count < MOST_ALGORITHMS && (names[count] = gnmpi_algorithm_name(pattern, count)) != NULL)
        count++;
    return count > 0
               ? gn_sweep_add_axis(sweep, &(gn_axis){"algorithm", names, count}, error)
               : gni_fail(error, GN_ERR_ARGUMENT, "the algorithm 'all' needs a pattern that 'gnrun mpi --list' shows");
}

/* All of a rank's actions are in one file. */
static void check_files(subject *self)
{
    const char *last = NULL;
    for (int rank = 0; rank < gnmpi_schedule_ranks(self->schedule); rank++) {
        uint32_t first = gnmpi_schedule_first(self->schedule, rank);
        bool is_idle = first == gnmpi_schedule_first(self->schedule, rank + 1);
        const char *file = is_idle ? last : gnmpi_schedule_source(self->schedule, first).origin.file;
        if (file != last && file != NULL && !gni_sweep_may_read(self->sweep, self->study->options, file))
            self->unreadable = self->sweep->refusal;
        last = file;
    }
}

gn_status gnmpi_sweep_run(gn_sweep *sweep, const gnmpi_study *study, gn_error *error)
{
    if (study == NULL)
        return gni_fail(error, GN_ERR_ARGUMENT, "gnmpi_sweep_run: study is NULL");
    gn_status status = GN_OK;
    if (study->machine == NULL && !is_given(sweep, "machine"))
        status = add_usual_machine(sweep, study->file, error);
    if (status == GN_OK && study->pattern.algorithm != NULL && strcasecmp(study->pattern.algorithm, "all") == 0)
        status = vary_all_algorithms(sweep, study->pattern.name, error);
    if (status != GN_OK)
        return status;
    subject self = {study, sweep, .schedule = study->schedule};
    gnmpi_schedule *read = NULL;
    /* Its failure waits for the sweep to start, which is how other ranks come to hear of it. */
    if (study->schedule == NULL && study->file != NULL && !gni_sweep_may_read(sweep, study->options, study->file))
        self.unreadable = sweep->refusal;
    else if (study->schedule == NULL && study->file != NULL &&
             read_file(study->file, &study->pattern, &read, &self.unreadable) == GN_OK)
        self.schedule = read;
    if (self.schedule != NULL)
        check_files(&self);
    status = gn_sweep_run(sweep, &(gn_study){prepare, release, run, identify, &self}, error);
    if (status == GN_OK)
        warn_of_unused_keys(&self);
    gnmpi_schedule_destroy(read);
    return status;
}
