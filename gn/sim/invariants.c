#include "gn/sim/invariants.h"

#include "gn/sim/motion.h"

#define HOLDS(condition, invariant)                                                                                    \
    do {                                                                                                               \
        if (!(condition))                                                                                              \
            return invariant;                                                                                          \
    } while (0)

static bool is_scheduled(const gn_sim *sim, gni_tick tick, gni_sleeper_kind kind, const void *address)
{
    return tick == GNI_NEVER || gni_agenda_has(&sim->agenda, (gni_agenda_entry){tick, gni_sleeper(kind, address)});
}

static bool is_listed_as_fresh(const gn_sim *sim, const gn_token *token)
{
    for (size_t i = 0; i < sim->fresh.count; i++)
        if (sim->fresh.items[i] == token)
            return true;
    return false;
}

static const char *check_token(const gn_sim *sim, const gn_token *token)
{
    HOLDS(token->state != GNI_TOKEN_HELD || is_scheduled(sim, token->due, GNI_SLEEPER_TOKEN, token),
          "the end of a hold is in the agenda");
    HOLDS(token->extra == NULL || is_scheduled(sim, token->extra->leaving, GNI_SLEEPER_LEAVER, token),
          "a token's time of leaving is in the agenda");
    HOLDS(token->state != GNI_TOKEN_FRESH || is_listed_as_fresh(sim, token),
          "a token that has just arrived is listed for the next step");
    HOLDS(token->state != GNI_TOKEN_TRIED || !token->place->has_taker,
          "a ready token in an input is in its queue, or asleep");
    HOLDS(token->state != GNI_TOKEN_ASLEEP || (token->flags & GNI_TOKEN_WATCHED),
          "a write to a sleeping token wakes it");
    HOLDS(!(token->flags & (GNI_TOKEN_PASSED | GNI_TOKEN_ABSORBER)), "a step leaves no marks on tokens");
    return NULL;
}

static const char *check_tokens(const gn_sim *sim, const gni_place_state *place)
{
    size_t count = 0, ready = 0, queued = 0, grouped = 0;
    uint64_t last_arrival = 0;
    for (const gn_token *token = gni_place_first_token(place); token != NULL; token = gn_token_next(token)) {
        HOLDS(gni_token_inside(token) && token->place == place, "a token knows the place that lists it");
        HOLDS(token->arrival > last_arrival, "a place lists its tokens in order of arrival");
        const char *broken = check_token(sim, token);
        HOLDS(broken == NULL, broken);
        last_arrival = token->arrival;
        count++;
        ready += token->state >= GNI_TOKEN_QUEUED;
        queued += token->state == GNI_TOKEN_QUEUED;
        grouped += token->state == GNI_TOKEN_ASLEEP && token->group != GNI_NO_GROUP;
    }
    for (size_t i = 0; i < place->group_count; i++)
        grouped -= place->groups[i].queue.live;
    HOLDS(count == place->count, "a place counts the tokens that it lists");
    HOLDS(count <= place->capacity || sim->host.net->spec.overfill, "no place is over its capacity");
    HOLDS(ready == place->ready || !place->in_type, "a place in a type counts its ready tokens");
    HOLDS(queued == place->queue.live && grouped == 0, "queues and sleep groups count their tokens");
    return NULL;
}

/** Whether the place will be visited as soon as a token in its queue could move. */
static bool will_be_woken(const gn_sim *sim, const gni_place_state *place)
{
    if (gni_worklist_has(&sim->due_places, place->rank) || place->awaits_transition ||
        gni_contest_has(&sim->visit.contest, place->rank))
        return true;
    for (uint32_t arc = 0; arc < place->arc_count; arc++) {
        const gni_place_state *target = &sim->places[place->arcs[arc].target];
        bool is_false = arc < GNI_SET_ARCS && (place->false_arcs & gni_bit(arc));
        bool waits = place->waits != NULL && place->waits[arc].place != NULL;
        bool is_spent = place->limits_per_period && gni_arc_is_spent(place, arc);
        if (!is_false && !is_spent && !(waits && (target->wait_queues != NULL || !gni_place_accepts(target, place))))
            return false;
    }
    return true;
}

const char *gni_broken_invariant(const gn_sim *sim)
{
    const gn_net *net = sim->host.net;
    size_t population = 0;
    for (const gni_place_state *place = sim->places; place != sim->places + net->places.count; place++) {
        const char *broken = check_tokens(sim, place);
        HOLDS(broken == NULL, broken);
        HOLDS(place->queue.live == 0 || will_be_woken(sim, place),
              "a place with a token to try is due, or waits for what blocks it");
        population += place->count;
    }
    for (const gni_source_state *source = sim->sources; source != sim->sources + net->sources.count; source++) {
        bool is_due = gni_worklist_has(&sim->due_sources, source->index);
        HOLDS(is_due || source->waiting == 0 || source->queued, "a source with tokens outside waits for room");
        HOLDS(is_due || sim->tick >= source->closes || is_scheduled(sim, source->next_tick, GNI_SLEEPER_SOURCE, source),
              "a source's next turn is in the agenda");
    }
    for (size_t i = 0; i < sim->transitions.count; i++)
        HOLDS(is_scheduled(sim, sim->transitions.items[i].due, GNI_SLEEPER_TRANSITION, &sim->transitions.items[i]),
              "the next change of a transition's activity is in the agenda");
    HOLDS(population == sim->population, "the run counts the tokens of its places");
    HOLDS(gni_agenda_earliest(&sim->agenda) > sim->tick, "all of the agenda lies in the future");
    return NULL;
}

void gni_sim_check_every_step(gn_sim *sim)
{
    sim->checks_invariants = true;
}
