/* Experiments: several runs at every point of a grid of parameters, on many threads and processes.
 *
 *     gn_sweep_options options = gn_sweep_defaults();
 *     options.runs = 20;
 *     gn_sweep_create(&options, &sweep, &error);
 *     gn_sweep_vary(sweep, "servers=1:4", &error);
 *     gn_sweep_run_model(sweep, &(gn_model_study){.file = "queue.xml", .warm_up = 1000}, &error);
 *     gn_estimate wait = gn_sweep_estimate(sweep, point, gn_sweep_find_metric(sweep, "line.mean_stay"), 0.95);
 *
 * A run's seed follows from the sweep's, from the varied values and from the run's number. So its row is the same
 * whoever computes it, and in any grid that has its point. */
#ifndef GNET_GN_SWEEP_H
#define GNET_GN_SWEEP_H

#include <gnet/gn/io.h>
#include <gnet/gn/output.h>
#include <gnet/gn/sim.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct gn_sweep gn_sweep;
typedef struct gn_trial gn_trial; /* A run that is under way. */

enum { GN_SWEEP_MAX_ROWS = 10000000, GN_SWEEP_MAX_AXES = 32, GN_SWEEP_MAX_THREADS = 1024 };

#define GN_SWEEP_CONFIDENCE 0.95 /* The usual level of the intervals. */

/** Runs, by what has become of them. `finished` includes the two after it. */
typedef struct gn_sweep_tally {
    size_t total, finished, failed, resumed;
} gn_sweep_tally;

/** Messages between processes that each make the same calls on the same sweep. Rank 0 deals out the runs, does its
 *  share, and alone has the results and the file. Calls come from any thread, but one at a time. */
typedef struct gn_sweep_link {
    int rank, size;
    void (*send)(int to, const void *bytes, size_t size, void *user);
    /** Does not wait: NULL if nothing has come. The bytes last until the next call. */
    const void *(*receive)(int *from, size_t *size, void *user);
    void *user;
} gn_sweep_link;

typedef struct gn_sweep_options {
    size_t runs; /* At each point. */
    uint64_t seed;
    bool common_seeds;          /* All points use the same seeds, which sharpens comparisons between them. */
    const gn_setting *settings; /* For every point. A varied name overrides its setting. */
    size_t setting_count;
    size_t threads; /* 0: one for each core, or OMP_NUM_THREADS. */
    /** A CSV file that is kept up to date, or NULL. The rows that it has of this sweep are not run again, unless they
     *  failed. If it holds anything else the sweep is refused, unless `overwrite` says to start afresh. Even
     *  so, an input is not replaced, nor a file known to be of another kind, nor anything before a run has succeeded.
     */
    const char *output;
    bool overwrite;
    const char *trace; /* A file for the events of the first run, which is repeated for it at the end; or NULL. */
    /** Called many times a second, on the thread that runs the sweep. Returning false abandons the runs under way. */
    bool (*keep_going)(const gn_sweep_tally *tally, void *user);
    void *user;
    gn_sweep_link link; /* All zero for one process. */
} gn_sweep_options;

/** One run at each point, from the default seed of a run. */
gn_sweep_options gn_sweep_defaults(void);
/** Copies the options and their texts; they may be NULL. The caller owns `*out`, which is NULL on failure. */
gn_status gn_sweep_create(const gn_sweep_options *options, gn_sweep **out, gn_error *error);
void gn_sweep_destroy(gn_sweep *sweep);

/** Adds axes to the grid, from text such as "load=0.1:0.9:0.2,0.95, ranks=2:64:x2, servers=1:4". A range is
 *  FIRST:LAST, with a step or with x and a factor. Commas within brackets or double quotes belong to a value. */
gn_status gn_sweep_vary(gn_sweep *sweep, const char *axes, gn_error *error);

typedef struct gn_axis {
    const char *name;
    const char *const *values;
    size_t count;
} gn_axis;

/** Adds one axis, whose values are copied as they stand. */
gn_status gn_sweep_add_axis(gn_sweep *sweep, const gn_axis *axis, gn_error *error);

/** A hash of what decides a study's results. It guards against mistakes, not against forgery. */
typedef struct gn_digest {
    uint64_t bits;
} gn_digest;

void gn_digest_add(gn_digest *digest, const void *bytes, size_t size);
/** Accepts NULL. */
void gn_digest_add_text(gn_digest *digest, const char *text);

/** What a sweep runs. Several threads call these at once. Only `run` is required. */
typedef struct gn_study {
    /** Makes what the runs at one point share, such as a net. `settings`, the fixed and then the varied, last until
     *  `release`. If it fails, so do those runs. */
    gn_status (*prepare)(const gn_setting *settings, size_t count, void *user, void **prepared, gn_error *error);
    void (*release)(void *prepared, void *user);
    /** Gives its results to gn_trial_record. They must depend only on the settings and the seed. */
    gn_status (*run)(const void *prepared, gn_trial *trial, void *user, gn_error *error);
    /** Adds all else that they depend on, given any one point's `prepared`. Without it, no file is resumed.
     *  False without memory. */
    bool (*identify)(const void *prepared, gn_digest *digest, void *user);
    void *user;
} gn_study;

uint64_t gn_trial_seed(const gn_trial *trial);
/** The value of a varied or fixed name, or NULL. */
const char *gn_trial_setting(const gn_trial *trial, const char *name);
/** `base`, or the defaults if that is NULL, with the trial's seed and a silent console that heeds an interruption. */
gn_sim_options gn_trial_sim_options(gn_trial *trial, const gn_sim_options *base);
/** gn_trace_open, if this is the run that the sweep traces. Otherwise `*out` is NULL. */
gn_status gn_trial_open_trace(const gn_trial *trial, gn_sim *sim, double time_unit, gn_trace **out, gn_error *error);
/** Ends that trace, which may be NULL, after a run that gave `status`. Gives the first failure of the two. */
gn_status gn_trial_close_trace(gn_trace *trace, gn_status status, gn_error *error);
/** A long run should ask often. After a false answer it may return anything: it gets no row. */
bool gn_trial_keep_going(gn_trial *trial);
/** The name is copied. Runs need not all record the same metrics. */
void gn_trial_record(gn_trial *trial, const char *metric, double value);
/** Each figure that is described to it becomes a metric, named by its path without "places." or "overlap.". */
gn_sink *gn_trial_sink(gn_trial *trial);

/** A sweep runs once. Failed runs and an interruption are not failures of the sweep: see gn_sweep_count. It fails if
 *  the file cannot be used, or if none of a sample of points can be prepared, as after a misspelt name. */
gn_status gn_sweep_run(gn_sweep *sweep, const gn_study *study, gn_error *error);

/** A net's runs. Their metrics are the figures of gn_sim_describe, quiescent (0 or 1), chars.NAME and stuck. A run that
 *  the default horizon cuts off fails. */
typedef struct gn_model_study {
    const char *file;     /* A model, whose parameters the sweep sets; or else */
    const gn_net *net;    /* a finished net, with nothing to set. Its callbacks must be safe in several threads. */
    const char *identity; /* Stands for `net` when a file is resumed, so change it when the net changes. */
    double warm_up;       /* The statistics start this long after the run does. A run that ends sooner fails. */
    /** NULL for the defaults. Its seed is not used, and of its console only `may_use_file`: from any thread, and for
     * the model's files too. A refusal fails the sweep, and `output` is written no more. */
    const gn_sim_options *options;
    const gn_setting *answers; /* To scripts' prompts: a name's values in turn, and then its last. */
    size_t answer_count;
    /** Each is averaged over the tokens that have it as a number when they leave or at the end or, if there are none,
     *  over such places. If no run has it, the sweep fails. */
    const char *const *chars;
    size_t char_count;
    gn_reporter reporter; /* Hears of the model's warnings once. */
} gn_model_study;

gn_status gn_sweep_run_model(gn_sweep *sweep, const gn_model_study *study, gn_error *error);

/* Results. Points are numbered from 0, with the last axis changing fastest. Row `point * runs + k` is a point's run k,
 * from 0. Pointers last as long as the sweep. An index out of range gives NULL, NaN or a row that is not finished. */

gn_sweep_tally gn_sweep_count(const gn_sweep *sweep);
/** The same for one point, without `resumed`. */
gn_sweep_tally gn_sweep_count_at(const gn_sweep *sweep, size_t point);
size_t gn_sweep_point_count(const gn_sweep *sweep);
size_t gn_sweep_axis_count(const gn_sweep *sweep);
const gn_axis *gn_sweep_axis(const gn_sweep *sweep, size_t axis);
const char *gn_sweep_point_value(const gn_sweep *sweep, size_t point, size_t axis);

size_t gn_sweep_metric_count(const gn_sweep *sweep);
const char *gn_sweep_metric_name(const gn_sweep *sweep, size_t metric);
/** SIZE_MAX if no run recorded it. */
size_t gn_sweep_find_metric(const gn_sweep *sweep, const char *name);

typedef struct gn_sweep_row {
    bool finished;
    uint64_t seed;
    const char *failure; /* NULL unless it failed. */
} gn_sweep_row;

gn_sweep_row gn_sweep_get_row(const gn_sweep *sweep, size_t row);
/** NaN if the run did not record it. */
double gn_sweep_value(const gn_sweep *sweep, size_t row, size_t metric);
/** The same for all `total` rows at once. */
void gn_sweep_column(const gn_sweep *sweep, size_t metric, double *values);

/** Over the `count` runs that gave a number. The interval is mean +- half_width; that takes two runs. */
typedef struct gn_estimate {
    size_t count;
    double mean, deviation, half_width;
} gn_estimate;

/** Student's interval for the mean of a point's runs. `confidence` lies between 0 and 1. */
gn_estimate gn_sweep_estimate(const gn_sweep *sweep, size_t point, size_t metric, double confidence);

/** What `gnrun sweep --json` gives: the tally, and each point's values and estimates. */
void gn_sweep_describe(const gn_sweep *sweep, double confidence, gn_sink *sink);

/** Writes the finished rows as `output` has them. It replaces no file but a sweep's. */
gn_status gn_sweep_save(const gn_sweep *sweep, const char *path, gn_error *error);

#ifdef __cplusplus
}
#endif

#endif
