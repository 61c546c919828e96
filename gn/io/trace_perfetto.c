/* A trace in the Trace Event Format, which Perfetto opens. A place is a process, and each stay of a token is a slice.
 * Slices on one thread may not overlap, so a place has as many threads, here called lanes, as it ever has tokens. */
#include "gn/io/trace.h"

#include "base/array.h"
#include "base/map.h"
#include "base/quote.h"

#include <math.h>
#include <stdlib.h>

enum { NO_LANE = 0 }; /* Lanes are numbered from 1. */

typedef struct lane {
    gn_index place;
    uint32_t next_free;
    bool taken;
} lane;

typedef struct place_lanes {
    uint32_t count, first_free;
} place_lanes;

typedef struct perfetto_state {
    place_lanes *places;
    GNI_ARRAY(lane) lanes;
    gni_map lane_of_token; /* By its address. The engine reuses tokens, so this stays small. */
    double origin;         /* Perfetto drops negative times. */
    size_t records;
} perfetto_state;

/* Process and thread numbers share one range, in which the places come first. */
GNI_INLINE void begin_record(gn_trace *trace, const char *phase, gn_index place, uint32_t lane_number)
{
    perfetto_state *state = trace->state;
    gni_text *text = &trace->text;
    if (state->records++ > 0)
        gni_text_add(text, ",");
    gni_text_add(text, "\n{\"ph\":\"");
    gni_text_add(text, phase);
    gni_text_add(text, "\",\"pid\":");
    gni_text_add_number(text, place + 1.0);
    if (lane_number != NO_LANE) {
        gni_text_add(text, ",\"tid\":");
        gni_text_add_number(text, (double)(gn_net_place_count(gn_sim_net(trace->sim)) + lane_number));
    }
}

static void add_name(gn_trace *trace, gn_index place, uint32_t lane_number)
{
    begin_record(trace, "M", place, lane_number);
    gni_text_printf(&trace->text,
                    ",\"name\":\"%s_name\",\"args\":{\"name\":", lane_number == NO_LANE ? "process" : "thread");
    gni_text_add_json(&trace->text, gni_trace_place(trace, place));
    gni_text_add(&trace->text, "}}");
}

/* Leaves the record open. Its time is in microseconds. */
GNI_INLINE void begin_mark(gn_trace *trace, const char *phase, uint32_t lane_number, double time)
{
    const perfetto_state *state = trace->state;
    begin_record(trace, phase, state->lanes.items[lane_number - 1].place, lane_number);
    gni_text_add(&trace->text, ",\"ts\":");
    gni_trace_add_time(trace, (time - state->origin) * (trace->time_unit * 1e6));
}

static uint32_t take_lane(gn_trace *trace, gn_index place)
{
    perfetto_state *state = trace->state;
    place_lanes *own = &state->places[place];
    if (own->first_free == NO_LANE) {
        if (!GNI_PUSH(state->lanes, (lane){.place = place}))
            return NO_LANE;
        own->first_free = (uint32_t)state->lanes.count;
        if (own->count++ == 0)
            add_name(trace, place, NO_LANE);
        add_name(trace, place, own->first_free);
    }
    uint32_t number = own->first_free;
    state->lanes.items[number - 1].taken = true;
    own->first_free = state->lanes.items[number - 1].next_free;
    return number;
}

static void end_slice(gn_trace *trace, uint32_t lane_number, double time)
{
    perfetto_state *state = trace->state;
    begin_mark(trace, "E", lane_number, time);
    gni_text_add(&trace->text, "}");
    lane *freed = &state->lanes.items[lane_number - 1];
    freed->taken = false;
    freed->next_free = state->places[freed->place].first_free;
    state->places[freed->place].first_free = lane_number;
}

static void add_event(gn_trace *trace, const gn_event *event)
{
    perfetto_state *state = trace->state;
    if (trace->text.failed)
        return;
    uint32_t old_lane = gni_map_find_key(&state->lane_of_token, (uintptr_t)event->token);
    if (old_lane != GNI_NOT_FOUND && old_lane != NO_LANE)
        end_slice(trace, old_lane, event->time);
    bool stays = event->kind != GN_EVENT_LEAVE && event->kind != GN_EVENT_MERGE;
    uint32_t new_lane = stays ? take_lane(trace, event->place) : NO_LANE;
    if (!gni_map_set_key(&state->lane_of_token, (uintptr_t)event->token, new_lane) || (stays && new_lane == NO_LANE))
        trace->text.failed = true;
    if (new_lane == NO_LANE)
        return;
    begin_mark(trace, "B", new_lane, event->time);
    gni_text_add(&trace->text, ",\"name\":");
    gni_text_add_json(&trace->text, gn_token_id(trace->sim, event->token));
    gni_text_add(&trace->text, "}");
}

static void begin(gn_trace *trace)
{
    perfetto_state *state = trace->state;
    const gn_net *net = gn_sim_net(trace->sim);
    state->places = calloc(gn_net_place_count(net) + 1, sizeof *state->places);
    state->origin = fmin(gn_net_describe(net)->time_start, 0);
    trace->text.failed = state->places == NULL;
    gni_text_add(&trace->text, "{\"traceEvents\":[");
}

static void end(gn_trace *trace)
{
    perfetto_state *state = trace->state;
    for (uint32_t number = 1; number <= state->lanes.count; number++)
        if (state->lanes.items[number - 1].taken)
            end_slice(trace, number, gn_sim_time(trace->sim));
    gni_text_add(&trace->text, "\n]}\n");
    free(state->lanes.items);
    free(state->places);
    gni_map_release(&state->lane_of_token);
}

const gni_trace_format gni_trace_perfetto = {
    .state_size = sizeof(perfetto_state), .begin = begin, .add_event = add_event, .end = end};
