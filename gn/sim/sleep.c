/* Putting blocked tokens, arcs and places to sleep, and waking them. Waking too often is harmless. */
#include "gn/sim/motion.h"

#include <stdlib.h>

bool gni_entry_is_in_group(const gni_entry *entry, const void *group)
{
    const gn_token *token = entry->token;
    return token->state == GNI_TOKEN_ASLEEP && token->arrival == entry->arrival && token->priority == entry->priority &&
           token->group != GNI_NO_GROUP && &token->place->groups[token->group] == group;
}

static gni_sleep_group *find_group(gn_sim *sim, gni_place_state *place, gni_arc_set arcs)
{
    gni_sleep_group *vacant = NULL;
    for (size_t i = 0; i < place->group_count; i++) {
        if (place->groups[i].arcs == arcs)
            return &place->groups[i];
        if (vacant == NULL && place->groups[i].queue.live == 0)
            vacant = &place->groups[i];
    }
    if (vacant == NULL) {
        size_t made = place->group_capacity;
        if (place->group_count == made) {
            if (made == GNI_MAX_SLEEP_GROUPS)
                return NULL;
            if (!gni_grow(&place->groups, &place->group_capacity, made + 1, sizeof(gni_sleep_group))) {
                gni_sim_out_of_memory(sim);
                return NULL;
            }
            memset(place->groups + made, 0, (place->group_capacity - made) * sizeof(gni_sleep_group));
        }
        vacant = &place->groups[place->group_count++];
    }
    vacant->arcs = arcs;
    return vacant;
}

static bool join_group(gn_sim *sim, gn_token *token, gni_arc_set arcs)
{
    gni_sleep_group *group = find_group(sim, token->place, arcs);
    if (group == NULL)
        return false;
    token->group = (uint8_t)(group - token->place->groups);
    if (gni_queue_push(&group->queue, gni_entry_of(token), gni_entry_is_in_group, group))
        return true;
    token->group = GNI_NO_GROUP;
    gni_sim_out_of_memory(sim);
    return false;
}

/* Without a sleep group, a token sleeps on the state of its closed arcs as it does on data. False if one is closed only
 * because it has used its capacity in this step. */
static bool watch_arcs(gn_sim *sim, const gni_place_state *place, gni_arc_set arcs)
{
    for (; arcs != 0; arcs &= arcs - 1) {
        uint32_t arc = (uint32_t)__builtin_ctzll(arcs);
        const gni_place_state *target = &sim->places[place->arcs[arc].target];
        if (place->false_arcs & gni_bit(arc))
            gni_record_read(sim, &place->false_arcs);
        else if (!gni_place_accepts(target, place))
            gni_note_place_read(sim, target);
        else
            return false;
    }
    return true;
}

static void set_alarm(gn_sim *sim, gni_tick *due, uintptr_t sleeper)
{
    gni_tick alarm = sim->host.probe.alarm;
    if (alarm != GNI_NEVER && (*due <= sim->tick || alarm < *due)) {
        *due = alarm;
        gni_agenda_add(&sim->agenda, alarm, sleeper);
    }
}

void gni_token_sleep(gn_sim *sim, gn_token *token, gni_arc_set untested)
{
    token->state = GNI_TOKEN_ASLEEP;
    token->group = GNI_NO_GROUP;
    if (untested != 0 && !join_group(sim, token, untested) && !watch_arcs(sim, token->place, untested)) {
        gni_token_defer(sim, token);
        return;
    }
    token->flags |= GNI_TOKEN_WATCHED;
    set_alarm(sim, &token->due, gni_sleeper(GNI_SLEEPER_TOKEN, token));
    gni_watch_reads(sim, gni_sleeper(GNI_SLEEPER_TOKEN, token), 0);
}

void gni_token_defer(gn_sim *sim, gn_token *token)
{
    token->state = GNI_TOKEN_TRIED;
    if (token->flags & GNI_TOKEN_PASSED)
        return;
    token->flags |= GNI_TOKEN_PASSED;
    if (!GNI_PUSH(sim->visit.deferred, token))
        gni_sim_out_of_memory(sim);
}

void gni_token_unqueue(gn_sim *sim, gn_token *token)
{
    gni_place_state *place = token->place;
    bool passed = token->state == GNI_TOKEN_TRIED;
    if (token->state == GNI_TOKEN_QUEUED) {
        gni_queue_forget(&place->queue);
    } else if (token->state == GNI_TOKEN_ASLEEP) {
        if (token->group != GNI_NO_GROUP)
            gni_queue_forget(&place->groups[token->group].queue);
        gni_entry entry = gni_entry_of(token);
        passed = !gni_entry_precedes(&sim->visit.furthest, &entry);
    }
    token->state = GNI_TOKEN_TRIED;
    if (passed && place == sim->visit.place)
        gni_token_defer(sim, token);
}

void gni_token_requeue(gn_sim *sim, gn_token *token)
{
    token->state = GNI_TOKEN_TRIED;
    if (token->place->has_taker && !(token->flags & GNI_TOKEN_PASSED))
        gni_token_enqueue(sim, token);
}

void gni_arc_mark_false(gn_sim *sim, gni_place_state *place, uint32_t arc, size_t first_read)
{
    place->false_arcs |= gni_bit(arc);
    set_alarm(sim, &place->false_until, gni_sleeper(GNI_SLEEPER_PLACE, place));
    gni_watch_reads(sim, gni_sleeper(GNI_SLEEPER_PLACE, place), first_read);
    sim->host.probe.reads.count = first_read;
}

bool gni_place_make_waits(gn_sim *sim, gni_place_state *place)
{
    place->waits = calloc(place->arc_count + 1, sizeof *place->waits);
    if (place->waits == NULL)
        gni_sim_out_of_memory(sim);
    return place->waits != NULL;
}

static void wake_token(gn_sim *sim, gn_token *token)
{
    if (token->state == GNI_TOKEN_ASLEEP) {
        gni_token_unqueue(sim, token);
        gni_token_requeue(sim, token);
    }
}

static void retest_false_arcs(gn_sim *sim, gni_place_state *place)
{
    if (place->false_arcs == 0)
        return;
    place->false_arcs = 0;
    gni_place_make_due(sim, place);
    gni_wake_readers(sim, &place->false_arcs);
}

void gni_wake(gn_sim *sim, uintptr_t sleeper)
{
    void *address = gni_sleeper_address(sleeper);
    switch (gni_sleeper_kind_of(sleeper)) {
    case GNI_SLEEPER_TOKEN:
        wake_token(sim, address);
        break;
    case GNI_SLEEPER_MERGE_KEY:
        gni_merge_key_changed(sim, address);
        break;
    case GNI_SLEEPER_LEAVER:
        gni_token_expel(sim, address);
        break;
    case GNI_SLEEPER_PLACE:
        retest_false_arcs(sim, address);
        break;
    case GNI_SLEEPER_SOURCE:
        gni_source_make_due(sim, address);
        break;
    case GNI_SLEEPER_TRANSITION:
        gni_transition_make_due(sim, address);
        break;
    }
}
