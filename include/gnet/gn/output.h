/* Writing a run's results and its trace.
 *
 * In JSON, NaN and the infinities are null. Within a characteristic, what JSON cannot hold becomes one of the strings
 * "[cycle]", "[too deep]" (past 64 levels), "[too large]" (past 64 MiB) and "[reference]" (a GN_HANDLE). */
#ifndef GNET_GN_OUTPUT_H
#define GNET_GN_OUTPUT_H

#include <gnet/gn/result.h>
#include <gnet/gn/sim.h>

#include <stdio.h>

#ifdef __cplusplus
extern "C" {
#endif

/** The state and statistics of a run, in O(places + tokens) time and constant memory. */
void gn_sim_describe(gn_sim *sim, gn_sink *sink);
/** Two parts of that, in O(1) but for overlap: the fields before `places`, and the statistics of one place. */
void gn_sim_describe_totals(gn_sim *sim, gn_sink *sink);
void gn_sim_describe_place(gn_sim *sim, gn_index place, gn_sink *sink);
/** All of it as one JSON document. */
gn_status gn_result_write(gn_sim *sim, FILE *file, gn_error *error);
/** The same document in memory. The caller passes `*out`, which is NULL on failure, to free(). */
gn_status gn_result_json(gn_sim *sim, char **out, gn_error *error);

typedef struct gn_trace gn_trace;

typedef enum gn_trace_format {
    GN_TRACE_BY_EXTENSION,
    GN_TRACE_CSV,      /* .csv, or no extension: time,event,token,place */
    GN_TRACE_JSONL,    /* .jsonl: an object for each event, with the characteristics that the place's function left */
    GN_TRACE_PERFETTO, /* .json: a slice for each stay of a token in a place */
} gn_trace_format;

/** All zero is a valid default, and so is a NULL pointer to it. */
typedef struct gn_trace_options {
    gn_trace_format format;
    double time_unit; /* The seconds that Perfetto shows for one unit of the net's time; 0 means a millisecond. */
} gn_trace_options;

/** The format that a file's name asks for. GN_ERR_ARGUMENT if its extension is none of the above. */
gn_status gn_trace_format_of(const char *path, gn_trace_format *out, gn_error *error);
/** Records the run's events from now on. A write that fails also fails the run. `*out` is NULL on failure. */
gn_status gn_trace_open(gn_sim *sim, const char *path, const gn_trace_options *options, gn_trace **out,
                        gn_error *error);
/** Completes the file, which only now appears at its path, and frees the trace; accepts NULL. Call it before
 *  gn_sim_destroy, also after a failed run, and neither step nor change the run afterwards. A failed
 *  run leaves an earlier trace as it is, and its own goes to NAME.partial.EXT. */
gn_status gn_trace_close(gn_trace *trace, gn_error *error);
/** Instead of gn_trace_close, and on the same terms: leaves whatever stood at the path. */
void gn_trace_discard(gn_trace *trace);

#ifdef __cplusplus
}
#endif

#endif
