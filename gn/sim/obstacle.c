/* Why a token is not moving. */
#include "gn/net/compose/spelling.h"
#include "gn/sim/explain.h"
#include "gn/sim/motion.h"
#include "gn/sim/subnets.h"

#include <stdio.h>

typedef struct verdict {
    gn_obstacle obstacle;
    const char *lead, *subject, *tail; /* The sentence, around the id that it is about. */
} verdict;

static const verdict ON_ITS_WAY = {GN_NOT_STUCK, "", "", ""};

static verdict judge_arcs(const gn_sim *sim, const gn_token *token, const char *transition)
{
    const gni_place_state *place = token->place, *full = NULL, *spent = NULL;
    bool in_group = token->state == GNI_TOKEN_ASLEEP && token->group != GNI_NO_GROUP;
    gni_arc_set possible = token->state != GNI_TOKEN_ASLEEP ? UINT64_MAX
                           : in_group                       ? place->groups[token->group].arcs
                                                            : 0;
    for (uint32_t arc = 0; arc < place->arc_count; arc++) {
        const gni_place_state *target = &sim->places[place->arcs[arc].target];
        bool refused =
            arc < GNI_SET_ARCS && place->arcs[arc].predicate != NULL && !(possible & ~place->false_arcs & gni_bit(arc));
        if (refused)
            continue;
        bool blocked = token->state == GNI_TOKEN_ASLEEP || sim->stop == GN_STOP_QUIESCENT;
        if (place->limits_per_period && gni_arc_is_spent(place, arc))
            spent = target;
        else if (target->count >= target->capacity && (blocked || !gni_place_accepts(target, place)))
            full = full != NULL ? full : target;
        else if (!blocked)
            return ON_ITS_WAY;
    }
    if (full != NULL)
        return (verdict){GN_STUCK_FULL, "place '", full->model->spec.id, "' is full"};
    if (spent != NULL)
        return (verdict){GN_STUCK_FULL, "the arc to '", spent->model->spec.id,
                         "' has used its capacity for the period"};
    return (verdict){GN_STUCK_PREDICATE, "no predicate of transition '", transition, "' holds for it"};
}

static verdict judge(const gn_sim *sim, const gn_token *token)
{
    if (token->state == GNI_TOKEN_HELD && gni_token_is_guest(token))
        return (verdict){GN_STUCK_HELD, "it has not come back from the sub-net of '",
                         sim->host.net->subnets.items[token->place->model->subnet].owner, "'"};
    if (token->state == GNI_TOKEN_HELD && token->due == GNI_NEVER)
        return (verdict){GN_STUCK_HELD, "it is held, and nothing has released it", "", ""};
    if (token->state < GNI_TOKEN_QUEUED)
        return ON_ITS_WAY;
    const gni_place_state *place = token->place;
    const gni_place *model = place->model;
    if (!place->has_taker && model->spec.keep)
        return ON_ITS_WAY;
    if (!place->has_taker)
        return (verdict){GN_STUCK_NO_TRANSITION, "no transition takes from '", model->spec.id,
                         "', and it is not an exit, since no transition feeds it"};
    const char *transition = sim->host.net->transitions.items[model->taker].spec.id;
    if (place->transition != NULL && sim->tick >= place->transition->closes &&
        (place->transition->begun || place->transition->opens == GNI_NEVER))
        return (verdict){GN_STUCK_INACTIVE, "the active period of transition '", transition, "' is over"};
    if (place->transition != NULL && !gni_transition_has_inputs(sim, place->transition))
        return (verdict){GN_STUCK_TYPE, "the type of transition '", transition, "' does not hold"};
    if (place->transition != NULL && place->transition->model->condition != NULL && !place->transition->type_holds)
        return (verdict){GN_STUCK_TYPE, "the condition of transition '", transition, "' does not hold"};
    return judge_arcs(sim, token, transition);
}

gn_obstacle gn_token_obstacle(const gn_sim *sim, const gn_token *token, char *reason, size_t size)
{
    verdict found = judge(sim, token);
    if (size == 0)
        return found.obstacle;
    gni_sentence details = {0};
    const gni_place_state *place = token->place;
    if (found.obstacle == GN_STUCK_PREDICATE)
        gni_explain_predicates(&details, sim, place->arcs, place->arc_count, token);
    else if (found.obstacle == GN_STUCK_TYPE && gni_transition_has_inputs(sim, place->transition))
        gni_explain_predicates(&details, sim, &(gni_arc){.predicate = place->transition->model->condition}, 1, NULL);
    size_t length = (size_t)snprintf(reason, size, "%s%s%s", found.lead, found.subject, found.tail);
    if (length + details.length < size)
        memcpy(reason + length, details.text, details.length + 1);
    gni_respell(sim->host.net, reason, size);
    return found.obstacle;
}

size_t gn_sim_stuck_count(const gn_sim *sim)
{
    size_t count = 0;
    for (size_t i = 0; gn_sim_stop(sim) == GN_STOP_QUIESCENT && i < sim->host.net->places.count; i++)
        for (const gn_token *token = gni_place_first_token(&sim->places[i]); token != NULL;
             token = gn_token_next(token))
            count += judge(sim, token).obstacle != GN_NOT_STUCK;
    return count;
}
