/* Recording a run for replay. */
#include "report/page/replay.h"

#include "report/page/timeline.h"

#include <stdlib.h>
#include <string.h>

enum {
    MOST_EVENTS = 100000,
    MOST_MACHINERY_EVENTS = 10000,
    MOST_BYTES = 5 << 20,
    MOST_SURVEYED = 1 << 20,
    OCCUPANCY_VALUES = 1 << 17,
    MOST_SLICES = 512,
};

static bool has_room(gni_replay *replay)
{
    replay->full |= replay->tokens.text.count + replay->events.text.count + replay->changes.text.count +
                        replay->renames.text.count >
                    MOST_BYTES;
    return !replay->full;
}

uint32_t gni_replay_find_token(const gni_replay *replay, const gn_token *token)
{
    return gni_map_find_key(&replay->numbers, (uintptr_t)token);
}

/* A split may give a token that is known another id. */
static uint32_t meet_token(gni_replay *replay, const gn_token *token, double place)
{
    const char *id = gn_token_id(replay->sim, token);
    uint32_t number = gni_replay_find_token(replay, token), hash = gni_hash_text(id, strlen(id));
    if (number >= replay->hashes.count) {
        number = (uint32_t)replay->hashes.count;
        if (!GNI_PUSH(replay->hashes, (gni_token_hashes){hash, gni_hash_text("[]", 2)})) {
            replay->failed = true;
            return 0;
        }
        replay->failed |= !gni_map_set_key(&replay->numbers, (uintptr_t)token, number);
        gni_open_list(&replay->tokens.sink, NULL);
        gni_page_put_text(&replay->tokens.sink, NULL, id);
        gni_put_number(&replay->tokens.sink, NULL, place);
        gni_put_end(&replay->tokens.sink);
    } else if (replay->hashes.items[number].id != hash) {
        replay->hashes.items[number].id = hash;
        gni_open_list(&replay->renames.sink, NULL);
        gni_put_number(&replay->renames.sink, NULL, (double)replay->kept_events + 1);
        gni_put_number(&replay->renames.sink, NULL, number);
        gni_page_put_text(&replay->renames.sink, NULL, id);
        gni_put_end(&replay->renames.sink);
    }
    return number;
}

static void note_chars(gni_replay *replay, const gn_token *token)
{
    uint32_t number = gni_replay_find_token(replay, token);
    if (number == GNI_NOT_FOUND || !has_room(replay))
        return;
    gni_text *chars = &replay->scratch.text;
    chars->count = 0;
    replay->scratch.is_first = true;
    gni_page_put_chars(&replay->scratch.sink, replay->sim, token);
    replay->failed |= chars->failed;
    replay->surveyed += chars->count / 64;
    uint32_t hash = gni_hash_text(gni_text_string(chars), chars->count);
    if (hash == replay->hashes.items[number].chars)
        return;
    replay->hashes.items[number].chars = hash;
    gni_open_list(&replay->changes.sink, NULL);
    gni_put_number(&replay->changes.sink, NULL, (double)replay->kept_events);
    gni_put_number(&replay->changes.sink, NULL, number);
    gni_put_built(&replay->changes.sink, GN_ITEM_JSON, NULL, chars);
    gni_put_end(&replay->changes.sink);
}

/* A function may change any token, and no event tells of that. So between steps all of them are looked at. */
static void survey(gni_replay *replay)
{
    size_t places = replay->occupancy.series;
    replay->surveyed += places / 8 + gn_sim_statistics(replay->sim).tokens;
    for (gn_index place = 0; place < places; place++)
        for (const gn_token *token = gn_sim_first_token(replay->sim, place); token != NULL;
             token = gn_token_next(token))
            note_chars(replay, token);
}

GNI_INLINE void count_tokens(gni_replay *replay, gn_index place, double time, size_t tokens)
{
    gni_occupancy *held = &replay->places[place];
    if (held->tokens > 0 && time > held->since)
        gni_bins_add(&replay->occupancy, place, held->since, time, (double)held->tokens);
    *held = (gni_occupancy){time, tokens};
}

GNI_NOINLINE static void keep_event(gni_replay *replay, const gn_event *event)
{
    if (event->time != replay->last_time && !replay->machinery) {
        replay->surveys_skipped |= replay->surveyed > MOST_SURVEYED;
        if (!replay->surveys_skipped)
            survey(replay);
    }
    replay->last_time = event->time;
    gn_sink *json = &replay->events.sink;
    gni_open_list(json, NULL);
    gni_put_number(json, NULL, event->time);
    gni_put_number(json, NULL, event->kind);
    gni_put_number(json, NULL, meet_token(replay, event->token, -1));
    gni_put_number(json, NULL, event->place);
    gni_put_number(json, NULL, event->from != GN_NO_INDEX ? (double)event->from : -1);
    if (event->kind == GN_EVENT_MERGE)
        gni_put_number(json, NULL, meet_token(replay, event->holder, event->place));
    gni_put_end(json);
    replay->kept_events++;
}

static void on_event(gn_sim *sim, const gn_event *event, void *user)
{
    gni_replay *replay = user;
    replay->event_count++;
    size_t tokens = gn_sim_token_count(sim, event->place);
    count_tokens(replay, event->place, event->time, tokens);
    if (event->from != GN_NO_INDEX)
        count_tokens(replay, event->from, event->time, gn_sim_token_count(sim, event->from));
    replay->full |= replay->kept_events == replay->most_events;
    if (!replay->full && has_room(replay))
        keep_event(replay, event);
}

static void on_settle(gn_sim *sim, const gn_event *event, void *user)
{
    (void)sim;
    gni_replay *replay = user;
    if (replay->full)
        return;
    note_chars(replay, event->holder);
    /* Another token will have its address. */
    if (event->kind == GN_EVENT_LEAVE || event->kind == GN_EVENT_MERGE)
        gni_map_remove_key(&replay->numbers, (uintptr_t)event->token);
}

void gni_replay_catch_up(gni_replay *replay)
{
    if (replay->places == NULL)
        return;
    for (gn_index place = 0; place < replay->occupancy.series; place++)
        count_tokens(replay, place, gn_sim_time(replay->sim), gn_sim_token_count(replay->sim, place));
    if (!replay->full)
        survey(replay);
}

static void release(void *state)
{
    gni_replay *replay = state;
    void *owned[] = {replay->places,
                     replay->occupancy.sums,
                     replay->tokens.text.items,
                     replay->events.text.items,
                     replay->changes.text.items,
                     replay->hashes.items,
                     replay->renames.text.items,
                     replay->scratch.text.items};
    for (size_t i = 0; i < GNI_LENGTH(owned); i++)
        free(owned[i]);
    gni_map_release(&replay->numbers);
}

static void start_recording(gni_replay *replay, size_t places)
{
    replay->occupancy = (gni_bins){.series = places, .count = OCCUPANCY_VALUES / (places + 1)};
    if (replay->occupancy.count > MOST_SLICES)
        replay->occupancy.count = MOST_SLICES;
    replay->places = calloc(places + 1, sizeof *replay->places);
    replay->failed = replay->places == NULL;
    if (replay->failed)
        return;
    for (gn_index place = 0; place < places; place++)
        for (const gn_token *token = gn_sim_first_token(replay->sim, place); token != NULL && has_room(replay);
             token = gn_token_next(token))
            meet_token(replay, token, place);
    gni_replay_catch_up(replay);
    gn_sim_observe(replay->sim, &(gn_observer){.on_event = on_event, .on_settle = on_settle, .user = replay});
}

static void add_replay(gn_report *report, gn_sim *sim, bool machinery)
{
    static const gni_section_kind kind = {sizeof(gni_replay), gni_replay_write, release};
    gni_replay *replay = gni_page_add(report, &kind);
    if (replay == NULL)
        return;
    report->sections.items[report->sections.count - 1].appendix = machinery;
    *replay =
        (gni_replay){sim, machinery, gn_sim_time(sim), .most_events = machinery ? MOST_MACHINERY_EVENTS : MOST_EVENTS,
                     .last_time = gn_sim_time(sim)};
    replay->tokens = replay->events = replay->changes = replay->renames = replay->scratch = gni_json_writer_create();
    const gn_net *net = gn_sim_net(sim);
    if (gn_net_place_count(net) + gn_net_transition_count(net) <= GNI_MOST_REPLAYED_PARTS)
        start_recording(replay, gn_net_place_count(net));
}

void gni_page_watch_machinery(gn_report *report, gn_sim *sim)
{
    add_replay(report, sim, true);
}

void gn_report_watch(gn_report *report, gn_sim *sim)
{
    add_replay(report, sim, false);
    /* The meter tells only of the time that it has not summed yet, which would leave a timeline with holes. */
    gni_timeline *timeline = gn_sim_rank_count(sim) == 0 ? gni_timeline_add(report, "rank", "") : NULL;
    if (timeline != NULL)
        gni_timeline_follow(timeline, sim);
}
