/* Observing a run on behalf of a trace format. */
#include "gn/io/trace.h"

#include "base/error.h"
#include "gn/script/vm/host.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { BLOCK_SIZE = 1 << 16 };

static const struct {
    const char *extension;
    const gni_trace_format *format;
} formats[] = {
    [GN_TRACE_CSV] = {"csv", &gni_trace_csv},
    [GN_TRACE_JSONL] = {"jsonl", &gni_trace_jsonl},
    [GN_TRACE_PERFETTO] = {"json", &gni_trace_perfetto},
};

void gni_trace_add_time(gn_trace *trace, double time)
{
    if (time != trace->time) {
        trace->time = time;
        trace->time_length = gni_write_number(trace->time_digits.text, time);
    }
    gni_text_append(&trace->text, trace->time_digits.text, trace->time_length);
}

const char *gni_trace_place(const gn_trace *trace, gn_index place)
{
    return gn_net_place(gn_sim_net(trace->sim), place)->id;
}

static void write_full_block(gn_trace *trace)
{
    if (trace->text.failed)
        gni_sim_fail(trace->sim, GN_ERR_MEMORY, "no memory for the trace");
    if (trace->text.count < BLOCK_SIZE || trace->unfinished)
        return;
    if (!gni_output_write(&trace->output, trace->text.items, trace->text.count))
        gn_sim_fail(trace->sim, "%s cannot be written: %s", trace->output.path, strerror(trace->output.failure));
    trace->text.count = 0;
}

static void on_event(gn_sim *sim, const gn_event *event, void *user)
{
    (void)sim;
    gn_trace *trace = user;
    write_full_block(trace);
    trace->format->add_event(trace, event);
}

static void on_settle(gn_sim *sim, const gn_event *event, void *user)
{
    (void)sim;
    gn_trace *trace = user;
    trace->format->settle(trace, event);
}

gn_status gn_trace_format_of(const char *path, gn_trace_format *out, gn_error *error)
{
    const char *extension = gni_path_extension(path);
    for (*out = GN_TRACE_CSV; *out <= GN_TRACE_PERFETTO; ++*out)
        if (extension[0] == '\0' || strcasecmp(extension, formats[*out].extension) == 0)
            return GN_OK;
    *out = GN_TRACE_BY_EXTENSION;
    return gni_fail_at(error, GN_ERR_ARGUMENT, (gn_origin){.file = path},
                       "a trace's name ends in .csv, .jsonl or .json");
}

static void destroy(gn_trace *trace)
{
    gni_output_discard(&trace->output);
    free(trace->text.items);
    free(trace->state);
    free(trace);
}

gn_status gn_trace_open(gn_sim *sim, const char *path, const gn_trace_options *options, gn_trace **out, gn_error *error)
{
    *out = NULL;
    gn_trace_options chosen = options != NULL ? *options : (gn_trace_options){0};
    if (chosen.format > GN_TRACE_PERFETTO)
        return gni_fail(error, GN_ERR_ARGUMENT, "gn_trace_open: there is no such format");
    if (chosen.format == GN_TRACE_BY_EXTENSION && gn_trace_format_of(path, &chosen.format, error) != GN_OK)
        return GN_ERR_ARGUMENT;

    const gni_trace_format *format = formats[chosen.format].format;
    gn_trace *trace = malloc(sizeof *trace);
    if (trace == NULL)
        return gni_fail_memory(error);
    *trace = (gn_trace){.format = format,
                        .state = calloc(1, format->state_size + 1),
                        .sim = sim,
                        .time_unit = chosen.time_unit > 0 ? chosen.time_unit : 1e-3,
                        .time = NAN};
    gn_status status =
        trace->state != NULL ? gni_output_claim(&trace->output, path, GNI_FILE_TRACE, error) : gni_fail_memory(error);
    if (status != GN_OK) {
        destroy(trace);
        return status;
    }
    if (format->begin != NULL)
        format->begin(trace);
    gn_sim_observe(sim, &(gn_observer){on_event, format->settle != NULL ? on_settle : NULL, trace});
    *out = trace;
    return GN_OK;
}

gn_status gn_trace_close(gn_trace *trace, gn_error *error)
{
    if (trace == NULL)
        return GN_OK;
    if (trace->format->end != NULL)
        trace->format->end(trace);
    trace->output.is_partial |= gn_sim_stop(trace->sim) == GN_STOP_FAILED;
    gni_output_write(&trace->output, trace->text.items, trace->text.count);
    gn_status status = trace->text.failed ? gni_fail_memory(error) : gni_output_commit(&trace->output, error);
    destroy(trace);
    return status;
}

void gn_trace_discard(gn_trace *trace)
{
    if (trace == NULL)
        return;
    if (trace->format->end != NULL)
        trace->format->end(trace);
    destroy(trace);
}
