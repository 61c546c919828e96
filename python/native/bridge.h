/* What the package calls through cffi besides the library: the parts that would be too slow in Python. */
#ifndef PYTHON_NATIVE_BRIDGE_H
#define PYTHON_NATIVE_BRIDGE_H

#include <gnet/gn.h>

/* A net's Python functions. `user` is a tuple of the callable and the number of arguments that it takes, and the run's
 * own `user` is its State, or NULL in a sweep. */
bool gnpy_test(gn_sim *sim, gn_token *token, void *user);
void gnpy_act(gn_sim *sim, gn_token *token, void *user);
double gnpy_measure(gn_sim *sim, gn_token *token, void *user);
void gnpy_merge(gn_sim *sim, gn_token *absorber, gn_token *newcomer, void *user);

/** For every console: runs Python's signal handlers now and then. */
bool gnpy_keep_going(const gn_sim *sim, void *user);
/** Has this thread's runs end when the trial is abandoned. Accepts NULL. */
void gnpy_heed(gn_trial *trial);

/** gn_sim_step, or else gn_sim_advance or, with NaN, gn_sim_run; for a run that has a State. */
gn_status gnpy_proceed(gn_sim *sim, bool single, double time, gn_error *error);

/* These are written in Python. `user` is a handle of a callable. */
void gnpy_on_problem(const gn_problem *problem, void *user);
void gnpy_on_print(const char *text, size_t length, void *user);
const char *gnpy_on_ask(const char *name, const char *current, void *user);
bool gnpy_on_tally(const gn_sweep_tally *tally, void *user);
gn_status gnpy_on_trial(const void *prepared, gn_trial *trial, void *user, gn_error *error);
bool gnpy_on_identify(const void *prepared, gn_digest *digest, void *user);

/* The sink for a `_describe` function. */

typedef struct gnpy_description {
    const char *json;
    const double *cells; /* Of all the tables, column by column. */
    size_t tables;
} gnpy_description;

/** NULL without memory. */
gn_sink *gnpy_result_create(void);
/** Once, when all is described. `*out` lasts as long as the sink. */
gn_status gnpy_result_read(gn_sink *sink, gnpy_description *out, gn_error *error);
void gnpy_result_destroy(gn_sink *sink);

/* Rows for NumPy. */

typedef struct gnpy_event {
    double time;
    uint32_t token; /* Its place among the ids. */
    gn_index place, from;
    uint8_t event;
} gnpy_event;

typedef struct gnpy_trace gnpy_trace;

typedef struct gnpy_events {
    const gnpy_event *rows;
    const double *chars; /* A row for each event; NaN where the token has no such number. */
    size_t count;
    const char *ids; /* Each ends in a zero byte. */
    size_t ids_size;
} gnpy_events;

/** Records the run's events from now on, with the named characteristics. The names are borrowed. NULL without memory.
 */
gnpy_trace *gnpy_trace_create(gn_sim *sim, const char *const *chars, size_t char_count);
void gnpy_trace_destroy(gnpy_trace *trace);
/** Valid until the next call, or until the run changes. */
gn_status gnpy_trace_read(gnpy_trace *trace, gnpy_events *out, gn_error *error);

#endif
