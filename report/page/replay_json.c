/* Writing a replay: the net, what was recorded, and the state in which the run stands. */
#include "report/page/replay.h"

#include "report/draw/figure.h"

#include <gnet/gn/output.h>

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

enum {
    MOST_MATRIX_BYTES = 2 << 20,
    MOST_DRAWING_BYTES = 4 << 20,
    MOST_FINAL_BYTES = 1 << 20,
    FINAL_TOKENS_IN_PLACE = 100,
    MOST_STUCK_ROWS = 200,
    MOST_LISTED_PLACES = 200, /* Of a net that is too large to replay. */
};

static void put_drawing(const gn_net *net, gn_sink *json, gn_sink *notes)
{
    char *svg;
    gn_status status = gn_draw(net, NULL, &svg, NULL);
    json->out_of_memory |= status == GN_ERR_MEMORY;
    if (status == GN_OK && strlen(svg) <= MOST_DRAWING_BYTES)
        gni_put_text(json, "svg", svg);
    else
        gni_page_put_sentence(notes, "The net is too large to be drawn here.");
    free(svg);
}

static void put_function(gn_sink *json, const char *name, const gn_function *function)
{
    const char *text = gni_function_text(function, NULL);
    if (text != NULL)
        gni_page_put_text(json, name, text);
}

static void put_place(const gni_replay *replay, gn_sink *json, gn_index place)
{
    const gn_place_spec *spec = gn_net_place(gn_sim_net(replay->sim), place);
    gni_open_record(json, NULL);
    gni_page_put_text(json, "id", spec->id);
    gni_page_put_text(json, "name", spec->name);
    gni_put_number(json, "capacity", spec->capacity);
    put_function(json, "delay", &spec->delay);
    put_function(json, "characteristic", &spec->characteristic);
    gn_sim_describe_place(replay->sim, place, json);
    gni_open_list(json, "occupancy");
    for (size_t slice = 0; slice < gni_bins_used(&replay->occupancy); slice++)
        gni_page_put_rough(json, NULL,
                           gni_bins_mean(&replay->occupancy, place, slice, replay->start, gn_sim_time(replay->sim)));
    gni_put_end(json);
    gni_put_end(json);
}

typedef struct fullness {
    double mean_tokens;
    gn_index place;
} fullness;

static int fullest_first(const void *first, const void *second)
{
    const fullness *a = first, *b = second;
    if (a->mean_tokens != b->mean_tokens)
        return a->mean_tokens > b->mean_tokens ? -1 : 1;
    return (a->place > b->place) - (a->place < b->place);
}

static void put_fullest_places(const gni_replay *replay, gn_sink *json, gn_sink *notes)
{
    size_t count = gn_net_place_count(gn_sim_net(replay->sim));
    fullness *order = calloc(count + 1, sizeof *order);
    json->out_of_memory |= order == NULL;
    if (order == NULL)
        return;
    for (gn_index place = 0; place < count; place++)
        order[place] = (fullness){fmax(gn_sim_place_statistics(replay->sim, place).mean_tokens, 0), place};
    qsort(order, count, sizeof *order, fullest_first);
    for (size_t i = 0; i < count && i < MOST_LISTED_PLACES; i++)
        put_place(replay, json, order[i].place);
    free(order);
    gni_page_put_sentence(notes,
                          "A net of more than %d places and transitions is not drawn or replayed. Of its %zu places, "
                          "at most %d are listed: the fullest.",
                          GNI_MOST_REPLAYED_PARTS, count, MOST_LISTED_PLACES);
}

static void put_ports(const gn_net *net, gn_sink *json, const char *name, const gn_port *ports, size_t count)
{
    gni_open_list(json, name);
    for (size_t i = 0; i < count; i++)
        gni_put_number(json, NULL, gn_net_find_place(net, ports[i].place));
    gni_put_end(json);
}

/* Gives false, and writes nothing, if that would take the text past `limit`. */
static bool put_matrices(const gn_net *net, const gn_transition_spec *spec, gn_sink *json, size_t limit)
{
    size_t start = gni_page_text(json)->count;
    gni_page_put_text(json, "otherwise", gni_function_text(&spec->default_predicate, "false"));
    gni_open_list(json, "arcs");
    for (size_t i = 0; i < spec->arc_count && gni_page_text(json)->count <= limit; i++) {
        gni_open_list(json, NULL);
        gni_put_number(json, NULL, gn_net_find_place(net, spec->arcs[i].input));
        gni_put_number(json, NULL, gn_net_find_place(net, spec->arcs[i].output));
        gni_page_put_text(json, NULL, gni_function_text(&spec->arcs[i].predicate, "true"));
        gni_put_end(json);
    }
    gni_put_end(json);
    gni_open_list(json, "capacities");
    for (size_t i = 0;
         spec->capacities != NULL && i < spec->input_count * spec->output_count && gni_page_text(json)->count <= limit;
         i++)
        gni_put_number(json, NULL, spec->capacities[i]);
    gni_put_end(json);
    bool fits = gni_page_text(json)->count <= limit;
    if (!fits)
        gni_page_text(json)->count = start;
    return fits;
}

static void put_transitions(const gn_net *net, gn_sink *json, gn_sink *notes)
{
    size_t limit = gni_page_text(json)->count + MOST_MATRIX_BYTES, left_out = 0;
    gni_open_list(json, "transitions");
    for (gn_index i = 0; i < gn_net_transition_count(net); i++) {
        const gn_transition_spec *spec = gn_net_transition(net, i);
        gni_open_record(json, NULL);
        gni_page_put_text(json, "id", spec->id);
        gni_page_put_text(json, "name", spec->name);
        gni_page_put_text(json, "type", spec->type);
        gni_put_number(json, "priority", spec->priority);
        gni_put_number(json, "startTime", spec->start_time);
        gni_put_number(json, "lifeTime", spec->life_time);
        put_function(json, "condition", &spec->condition);
        put_function(json, "split", &spec->split);
        put_ports(net, json, "inputs", spec->inputs, spec->input_count);
        put_ports(net, json, "outputs", spec->outputs, spec->output_count);
        left_out += !put_matrices(net, spec, json, limit);
        gni_put_end(json);
    }
    gni_put_end(json);
    if (left_out > 0)
        gni_page_put_sentence(notes, "The index matrices of %zu transitions are left out for their size.", left_out);
}

/* The tokens that stand in the net: [number or -1, id, place, why it is stuck, characteristics]. */
static void put_final_tokens(const gni_replay *replay, gn_sink *json)
{
    size_t limit = gni_page_text(json)->count + MOST_FINAL_BYTES;
    gni_open_list(json, "final");
    for (gn_index place = 0; place < replay->occupancy.series; place++) {
        const gn_token *token = gn_sim_first_token(replay->sim, place);
        for (size_t i = 0; token != NULL && i < FINAL_TOKENS_IN_PLACE && gni_page_text(json)->count < limit;
             i++, token = gn_token_next(token)) {
            char reason[512];
            gn_token_obstacle(replay->sim, token, reason, sizeof reason);
            uint32_t number = replay->full ? GNI_NOT_FOUND : gni_replay_find_token(replay, token);
            gni_open_list(json, NULL);
            gni_put_number(json, NULL, number != GNI_NOT_FOUND ? (double)number : -1);
            gni_page_put_text(json, NULL, gn_token_id(replay->sim, token));
            gni_put_number(json, NULL, place);
            gni_page_put_text(json, NULL, reason);
            gni_page_put_chars(json, replay->sim, token);
            gni_put_end(json);
        }
    }
    gni_put_end(json);
}

/* A row for each place and obstacle: [its id, its name, tokens, the first of them, its reason]. */
static void put_stuck(gn_sim *sim, gn_sink *json, gn_sink *notes)
{
    enum { OBSTACLES = 16 };
    size_t rows = 0;
    gni_open_list(json, "stuck");
    for (gn_index place = 0; place < gn_net_place_count(gn_sim_net(sim)); place++) {
        const gn_token *first[OBSTACLES] = {0};
        size_t counts[OBSTACLES] = {0};
        for (const gn_token *token = gn_sim_first_token(sim, place); token != NULL; token = gn_token_next(token)) {
            gn_obstacle obstacle = gn_token_obstacle(sim, token, NULL, 0);
            if (counts[obstacle]++ == 0)
                first[obstacle] = token;
        }
        for (size_t obstacle = GN_NOT_STUCK + 1; obstacle < OBSTACLES; obstacle++) {
            if (counts[obstacle] == 0 || rows++ >= MOST_STUCK_ROWS)
                continue;
            char reason[512];
            gn_token_obstacle(sim, first[obstacle], reason, sizeof reason);
            gni_open_list(json, NULL);
            gni_page_put_text(json, NULL, gn_net_place(gn_sim_net(sim), place)->id);
            gni_page_put_text(json, NULL, gn_net_place(gn_sim_net(sim), place)->name);
            gni_put_number(json, NULL, (double)counts[obstacle]);
            gni_page_put_text(json, NULL, gn_token_id(sim, first[obstacle]));
            gni_page_put_text(json, NULL, reason);
            gni_put_end(json);
        }
    }
    gni_put_end(json);
    if (rows > MOST_STUCK_ROWS)
        gni_page_put_sentence(notes, "The table of stuck tokens has the first %d of %zu rows.", MOST_STUCK_ROWS, rows);
}

static void put_record(const gni_replay *replay, gn_sink *json, gn_sink *notes)
{
    const gn_net *net = gn_sim_net(replay->sim);
    put_drawing(net, json, notes);
    put_transitions(net, json, notes);
    gni_page_put_list(json, "tokens", &replay->tokens);
    gni_page_put_list(json, "events", &replay->events);
    gni_page_put_list(json, "changes", &replay->changes);
    gni_page_put_list(json, "renames", &replay->renames);
    gni_put_truth(json, "complete", !replay->full);
    gni_put_number(json, "sliceStart", replay->occupancy.first * replay->occupancy.width);
    gni_put_number(json, "sliceWidth", replay->occupancy.width);
    put_final_tokens(replay, json);
    if (replay->full)
        gni_page_put_sentence(
            notes,
            "The replay has the first %zu of %" PRIu64 " events, and then the final state with up to %d "
            "tokens of each place. Statistics cover the whole run, and occupancy is averaged over %zu slices of it.",
            replay->kept_events, replay->event_count, FINAL_TOKENS_IN_PLACE, gni_bins_used(&replay->occupancy));
    if (replay->surveys_skipped)
        gni_page_put_sentence(
            notes, "Later in the replay, a change that a function makes to another token than its own shows only "
                   "when that token next moves.");
}

void gni_replay_write(void *state, gn_sink *json)
{
    gni_replay *replay = state;
    gni_json_writer notes = gni_json_writer_create();
    gni_replay_catch_up(replay);
    json->out_of_memory |= replay->failed || replay->occupancy.failed || replay->scratch.sink.out_of_memory;

    gni_open_record(json, NULL);
    gni_put_text(json, "type", "replay");
    gni_page_put_text(json, "title", replay->machinery ? "The net that ran it" : "Replay");
    gni_put_truth(json, "machinery", replay->machinery);
    gni_put_number(json, "start", replay->start);
    gni_put_number(json, "end", gn_sim_time(replay->sim));
    gn_sim_describe_totals(replay->sim, json);
    gni_open_list(json, "places");
    for (gn_index place = 0; place < replay->occupancy.series; place++)
        put_place(replay, json, place);
    if (replay->places == NULL)
        put_fullest_places(replay, json, &notes.sink);
    gni_put_end(json);
    if (replay->places != NULL)
        put_record(replay, json, &notes.sink);
    put_stuck(replay->sim, json, &notes.sink);
    gni_page_put_list(json, "aggregated", &notes);
    gni_put_end(json);
    free(notes.text.items);
}
