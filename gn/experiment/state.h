/* A sweep's grid and rows, and what the files that work on them ask of each other. One thread owns the rows. */
#ifndef GN_EXPERIMENT_STATE_H
#define GN_EXPERIMENT_STATE_H

#include "base/arena.h"
#include "base/array.h"
#include "base/map.h"
#include "base/text.h"

#include <gnet/gn/sweep.h>

#include <math.h>
#include <stdatomic.h>

typedef struct gni_axis {
    gn_axis public;
    gni_map indices; /* Of its values. */
    size_t stride;   /* The number of points from one value to the next. */
} gni_axis;

typedef struct gni_column {
    const char *name;
    uint64_t hash;
    size_t first_row, first_position; /* Its earliest mention, which decides its number as a metric. */
    size_t metric;
} gni_column;

typedef struct gni_row {
    const char *failure;
    const char *sources; /* See sources.h. */
    size_t width;
    double values[];
} gni_row;

/* A metric that a run did not record differs by its sign from one that it recorded as NaN. */
#define GNI_UNRECORDED copysign(NAN, -1)

static inline bool gni_is_recorded(double value)
{
    return !isnan(value) || !signbit(value);
}

struct gn_sweep {
    gn_sweep_options options;
    gni_arena arena;
    gni_axis axes[GN_SWEEP_MAX_AXES];
    size_t axis_count, point_count;

    gn_sweep_tally tally;
    const gni_row **rows;          /* NULL until the sweep runs. Each is NULL until it is finished. */
    GNI_ARRAY(gni_column) columns; /* Like a row's values, in the order of arrival, which depends on timing. */
    GNI_ARRAY(uint32_t) metrics;   /* Their indices, in an order that does not. */
    gni_map column_indices;
    GNI_ARRAY(double) draft; /* The values of the row that is being added. */
    size_t draft_mentions;
    char fingerprint[24];
    const char *folder;       /* Of the model, with its last slash; or "". */
    const char *last_sources; /* Most rows can share them. */
    /* If set, it completes a row that an earlier version wrote, in `draft`. False if the run must be made again. */
    bool (*update_old_row)(gn_sweep *sweep, size_t row);
    bool has_default_horizon;
    atomic_bool keeps_output; /* An input has been refused, perhaps for being the output, so that is written no more. */
    gn_error refusal;
};

/* sweep.c */
/** Whether a study may read this file, which is not so if the sweep would write it or the console objects. A refusal
 *  fails the sweep. From any thread; `options` may be NULL. */
bool gni_sweep_may_read(gn_sweep *sweep, const gn_sim_options *options, const char *path);
/** Adds a fixed setting, before the sweep runs. False without memory. */
bool gni_sweep_add_setting(gn_sweep *sweep, gn_setting setting);

/* grid.c */
/** Fills in setting_count + axis_count settings at most, and gives how many. */
size_t gni_sweep_settings(const gn_sweep *sweep, size_t point, gn_setting *settings);
uint64_t gni_sweep_seed(const gn_sweep *sweep, size_t row);

/* rows.c. A row is added value by value, and then finished. Each call gives false without memory. */
bool gni_sweep_add_value(gn_sweep *sweep, size_t row, const char *metric, double value);
bool gni_sweep_finish_row(gn_sweep *sweep, size_t row, const char *failure, const char *sources);
/** Of the row that is being added; GNI_UNRECORDED if it has none. */
double gni_sweep_draft_value(const gn_sweep *sweep, const char *metric);
void gni_sweep_sort_columns(gn_sweep *sweep);

/* estimate.c */
/** The t that a Student variable's magnitude stays below with this probability. */
double gni_student_limit(double probability, size_t degrees_of_freedom);

#endif
