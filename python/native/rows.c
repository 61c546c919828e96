/* Gathering a run's events as arrays of rows. */
#include "base/arena.h"
#include "base/array.h"
#include "base/error.h"
#include "base/map.h"
#include "base/text.h"
#include "python/native/bridge.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

struct gnpy_trace {
    GNI_ARRAY(gnpy_event) events;
    gni_map codes; /* Of the ids, which it borrows from the arena. */
    gni_arena arena;
    gni_text ids;

    const char *const *names;
    size_t name_count;
    GNI_ARRAY(double) chars;
    GNI_ARRAY(size_t) unsettled; /* Events, innermost last. */
    bool failed;
};

static uint32_t code_of(gnpy_trace *trace, const char *id)
{
    size_t length = strlen(id);
    uint32_t code = gni_map_find(&trace->codes, id, length);
    if (code != GNI_NOT_FOUND)
        return code;
    code = (uint32_t)trace->codes.count;
    const char *kept = gni_arena_substring(&trace->arena, id, length);
    gni_text_append(&trace->ids, id, length + 1);
    trace->failed |= kept == NULL || trace->ids.failed || !gni_map_set(&trace->codes, kept, length, code);
    return code;
}

static void on_event(gn_sim *sim, const gn_event *event, void *user)
{
    gnpy_trace *trace = user;
    gnpy_event row = {event->time, code_of(trace, gn_token_id(sim, event->token)), event->place, event->from,
                      (uint8_t)event->kind};
    if (trace->name_count > 0)
        trace->failed |= !GNI_PUSH(trace->unsettled, trace->events.count);
    for (size_t i = 0; i < trace->name_count; i++)
        trace->failed |= !GNI_PUSH(trace->chars, NAN);
    trace->failed |= !GNI_PUSH(trace->events, row);
    if (trace->failed)
        gn_sim_fail(sim, "no memory for the trace");
}

static void on_settle(gn_sim *sim, const gn_event *event, void *user)
{
    gnpy_trace *trace = user;
    if (trace->failed || trace->unsettled.count == 0)
        return;
    double *row = trace->chars.items + trace->unsettled.items[--trace->unsettled.count] * trace->name_count;
    for (size_t i = 0; i < trace->name_count; i++)
        row[i] = gn_value_number(gn_token_get(sim, event->holder, trace->names[i]));
}

gnpy_trace *gnpy_trace_create(gn_sim *sim, const char *const *chars, size_t char_count)
{
    gnpy_trace *trace = malloc(sizeof *trace);
    if (trace == NULL)
        return NULL;
    *trace = (gnpy_trace){.names = chars, .name_count = char_count};
    gn_sim_observe(sim, &(gn_observer){on_event, char_count > 0 ? on_settle : NULL, trace});
    return trace;
}

void gnpy_trace_destroy(gnpy_trace *trace)
{
    free(trace->events.items);
    gni_map_release(&trace->codes);
    gni_arena_release(&trace->arena);
    free(trace->ids.items);
    free(trace->chars.items);
    free(trace->unsettled.items);
    free(trace);
}

gn_status gnpy_trace_read(gnpy_trace *trace, gnpy_events *out, gn_error *error)
{
    *out = (gnpy_events){trace->events.items, trace->chars.items, trace->events.count, gni_text_string(&trace->ids),
                         trace->ids.count};
    return trace->failed ? gni_fail_memory(error) : GN_OK;
}
