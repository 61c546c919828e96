/* Results by name. Each kind of result has one `_describe` function, which tells its fields to a sink. The JSON that
 * gnrun prints, Python's objects and a sweep's metrics all come from those functions, so they have the same names.
 *
 *     gn_sink *json = gn_json_open(stdout);
 *     gn_sim_describe(sim, json);
 *     gn_json_close(json, NULL, &error);
 */
#ifndef GNET_GN_RESULT_H
#define GNET_GN_RESULT_H

#include <gnet/gn/error.h>

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef enum gn_item_kind {
    GN_ITEM_NULL,
    GN_ITEM_TRUTH,
    GN_ITEM_COUNT,
    GN_ITEM_NUMBER,
    GN_ITEM_TEXT,
    GN_ITEM_JSON, /* A model's own data, such as a token's characteristics, as JSON in `text`. */
    /* Each of these three holds the items that follow, up to its GN_ITEM_END. */
    GN_ITEM_RECORD,
    GN_ITEM_LIST,
    GN_ITEM_TABLE, /* A list of records that may be long. Each field is always a count, a number or a text. */
    GN_ITEM_END,
} gn_item_kind;

/** Its texts last only for the call that it is given to. */
typedef struct gn_item {
    gn_item_kind kind;
    const char *name; /* NULL in a list. */
    union {
        bool truth;
        int64_t count;
        double number;
        const char *text;
    };
} gn_item;

/** Takes the fields of one record, in order. Several descriptions may add to the same record. */
typedef struct gn_sink {
    void (*take)(struct gn_sink *sink, const gn_item *item);
    void *user;
    bool out_of_memory; /* Set by whoever had to leave something out. */
} gn_sink;

/** A sink that writes one JSON object as it goes or, if `file` is NULL, keeps its text. NaN and the infinities are
 *  null. Without memory the result is NULL, which gn_json_close and every `_describe` function accept. */
gn_sink *gn_json_open(FILE *file);
/** Ends the object and frees the sink. The caller passes `*text` to free(). It is NULL on failure, or if there was a
 *  file; `text` itself may be NULL. */
gn_status gn_json_close(gn_sink *json, char **text, gn_error *error);

/** A number in a result. Its path joins the names that lead to it with dots, as in "overlap.mu" or
 *  "places.line.mean_stay". A list's items are numbered from 0, and its own path gives its length. A truth is 0 or 1.
 *  Characteristics are not figures. */
typedef struct gn_figure {
    const char *path;
    double value; /* NaN unless it is found. */
    bool found;
} gn_figure;

/** A sink that fills in the figures, which must last until it is closed. Without memory the result is NULL.
 *
 *     gn_figure mu = {.path = "overlap.mu"};
 *     gn_sink *figures = gn_figures_open(&mu, 1);
 *     gn_sim_describe(sim, figures);
 *     gn_figures_close(figures, &error);
 */
gn_sink *gn_figures_open(gn_figure *wanted, size_t count);
/** Frees the sink. Fails with GN_ERR_ARGUMENT, naming it, if a figure was not found. */
gn_status gn_figures_close(gn_sink *figures, gn_error *error);

#ifdef __cplusplus
}
#endif

#endif
