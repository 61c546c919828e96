/* The Move phase: visiting the places that are due, and trying their tokens against the arcs.
 *
 * The inline functions take a `shape`, which is a constant wherever they are expanded. The compiler thus makes a copy
 * of the visit for each, without the tests for what such a place does not have. */
#include "gn/sim/motion.h"
#include "gn/sim/names.h"
#include "gn/sim/prefetch.h"
#include "gn/sim/subnets.h"

static const gni_arc_set ALL_ARCS = UINT64_MAX;
static const ifs_pair CERTAIN = {1, 0};

/** An arc of the place being visited. */
typedef struct way {
    uint32_t arc;
    gni_place_state *target; /* NULL if there is no such arc. */
} way;

/** A token whose turn has come. */
typedef struct candidate {
    gn_token *token;  /* NULL if there is none. */
    gni_arc_set arcs; /* Those that are not known to refuse it. */
    way way;          /* The first of them that is open. */
} candidate;

GNI_INLINE bool set_has(gni_arc_set set, uint32_t arc, gni_shape shape)
{
    return shape == GNI_DIRECT || (shape == GNI_GENERAL && arc >= GNI_SET_ARCS) || (set >> arc & 1);
}

GNI_INLINE uint32_t count_arcs(const gni_place_state *place, gni_shape shape)
{
    return shape == GNI_DIRECT ? 1 : place->arc_count;
}

GNI_INLINE gni_place_state *target_of(const gn_sim *sim, const gni_place_state *place, uint32_t arc, gni_shape shape)
{
    return shape == GNI_DIRECT ? place->sole_target : &sim->places[place->arcs[arc].target];
}

GNI_INLINE bool moves_all(const gni_place_state *place, gni_shape shape)
{
    return shape != GNI_DIRECT && place->moves_all;
}

GNI_INLINE bool accepts(const gni_place_state *target, const gni_place_state *place, gni_shape shape)
{
    return shape != GNI_GENERAL ? target->count < target->capacity : gni_place_accepts(target, place);
}

GNI_INLINE bool is_open(const gni_place_state *place, uint32_t arc, const gni_place_state *target, gni_shape shape)
{
    return accepts(target, place, shape) && (shape != GNI_GENERAL || !gni_arc_is_spent(place, arc));
}

/** The first of `arcs`, from `arc` on, that a token could cross if its predicate agreed. */
GNI_INLINE way next_open(const gn_sim *sim, const gni_place_state *place, gni_arc_set arcs, uint32_t arc,
                         gni_shape shape)
{
    arcs &= ~place->false_arcs;
    for (; arc < count_arcs(place, shape); arc++) {
        gni_place_state *target = target_of(sim, place, arc, shape);
        if (GNI_LIKELY(set_has(arcs, arc, shape) && is_open(place, arc, target, shape))) {
            GNI_ASSUME(target != NULL);
            return (way){arc, target};
        }
    }
    return (way){arc, NULL};
}

static gni_arc_set open_arcs(const gn_sim *sim, const gni_place_state *place)
{
    gni_arc_set open = 0;
    for (way next = next_open(sim, place, ALL_ARCS, 0, GNI_GENERAL); next.target != NULL && next.arc < GNI_SET_ARCS;
         next = next_open(sim, place, ALL_ARCS, next.arc + 1, GNI_GENERAL))
        open |= gni_bit(next.arc);
    return open;
}

/* An arc may get room in the middle of a visit. Sleeping tokens whose turn is over must then wait for the next visit.
 */
static const gni_entry *first_unpassed(gn_sim *sim, const gni_place_state *place, gni_sleep_group *group)
{
    while (group->queue.live > 0) {
        const gni_entry *first = gni_queue_first(&group->queue, gni_entry_is_in_group, group);
        if (sim->visit.place != place || gni_entry_precedes(&sim->visit.furthest, first))
            return first;
        gni_token_unqueue(sim, first->token);
    }
    return NULL;
}

/** Where the token stands whose turn is next, awake or in a sleep group. */
typedef struct front {
    const gni_entry *entry; /* NULL if there is none. */
    gni_queue *queue;
    gni_arc_set arcs;
} front;

GNI_INLINE front find_front(gn_sim *sim, gni_place_state *place)
{
    gni_queue *queue = &place->queue;
    front best = {queue->live > 0 ? gni_queue_first(queue, gni_entry_is_queued, place) : NULL, queue, ALL_ARCS};
    gni_arc_set open = place->group_count > 0 ? open_arcs(sim, place) : 0;
    for (size_t i = 0; i < place->group_count; i++) {
        gni_sleep_group *group = &place->groups[i];
        const gni_entry *first = group->arcs & open ? first_unpassed(sim, place, group) : NULL;
        if (first != NULL && (best.entry == NULL || gni_entry_precedes(first, best.entry)))
            best = (front){first, &group->queue, group->arcs};
    }
    return best;
}

GNI_NOINLINE static candidate choose_among_groups(gn_sim *sim, gni_place_state *place)
{
    front best = find_front(sim, place);
    return (candidate){best.entry != NULL ? gni_queue_take(best.queue, best.entry) : NULL, best.arcs,
                       next_open(sim, place, best.arcs, 0, GNI_GENERAL)};
}

GNI_INLINE candidate choose(gn_sim *sim, gni_place_state *place, gni_shape shape)
{
    way first = next_open(sim, place, ALL_ARCS, 0, shape);
    if (GNI_UNLIKELY(first.target == NULL))
        return (candidate){0};
    if (shape == GNI_GENERAL && place->group_count > 0)
        return choose_among_groups(sim, place);
    if (GNI_UNLIKELY(place->queue.live == 0))
        return (candidate){0};
    gn_token *token = gni_queue_take(&place->queue, gni_queue_first(&place->queue, gni_entry_is_queued, place));
    GNI_ASSUME(token != NULL);
    return (candidate){token, ALL_ARCS, first};
}

GNI_INLINE void record_turn(gn_sim *sim, gni_place_state *place, gn_token *token)
{
    gni_entry entry = gni_entry_of(token);
    if (sim->visit.place != place || gni_entry_precedes(&sim->visit.furthest, &entry))
        sim->visit.furthest = entry;
    sim->visit.place = place;
    token->state = GNI_TOKEN_TRIED;
}

/** Whether an output that is open only because it merges has no absorber for this token. */
GNI_INLINE bool lacks_absorber(gn_sim *sim, gni_place_state *target, gn_token *token, gni_shape shape)
{
    return shape == GNI_GENERAL && target->keys != NULL && target->count >= target->capacity &&
           gni_merge_partner(sim, target, token) == NULL;
}

GNI_INLINE bool passes(gn_sim *sim, const gni_place_state *place, way next, gn_token *token, gni_shape shape)
{
    if (lacks_absorber(sim, next.target, token, shape))
        return false;
    const gni_function *predicate = place->arcs[next.arc].predicate;
    if (shape == GNI_GENERAL)
        sim->degrees = CERTAIN;
    return predicate == NULL || gni_test(sim, predicate, token);
}

/** False once one of its own predicates has held, moved or removed the token, or failed. */
GNI_INLINE bool is_still_free(const gn_sim *sim, const gn_token *token)
{
    return GNI_LIKELY(token->state == GNI_TOKEN_TRIED) && !gni_sim_failed(sim);
}

/* Arcs beyond the sets cannot be waited for in a sleep group, so their targets count as data that the token has read.
 */
static bool watch_distant_arcs(gn_sim *sim, const gni_place_state *place)
{
    for (uint32_t arc = GNI_SET_ARCS; arc < place->arc_count; arc++) {
        if (gni_arc_is_spent(place, arc))
            return false;
        const gni_place_state *target = target_of(sim, place, arc, GNI_GENERAL);
        if (!gni_place_accepts(target, place))
            gni_note_place_read(sim, target);
    }
    return true;
}

GNI_NOINLINE static void block(gn_sim *sim, const gni_place_state *place, gn_token *token, gni_arc_set untested)
{
    unsigned flags = sim->host.probe.flags;
    if (!sim->clock.stepped && (flags & (GNI_READ_CLOCK | GNI_DREW_RANDOM)))
        gni_sim_fail_at(sim, GN_ERR_RUN, sim->host.probe.function->spec->origin, token,
                        "no output accepts the token in place '%s' after a predicate %s, so an event clock cannot "
                        "tell when to try it again; let it wait with a place's 'delay' instead",
                        place->model->spec.id, flags & GNI_READ_CLOCK ? "read the clock" : "drew a random number");
    if ((flags & GNI_IMPURE) || !watch_distant_arcs(sim, place))
        gni_token_defer(sim, token);
    else
        gni_token_sleep(sim, token,
                        place->arc_count < GNI_SET_ARCS ? untested & (gni_bit(place->arc_count) - 1) : untested);
}

/** Whether the predicate that has just said no would say so to every token, until something that it read changes. */
GNI_INLINE bool refuses_all(const gn_sim *sim)
{
    unsigned flags = sim->host.probe.flags;
    /* An event clock must see every reading of the time, to report a token that is left waiting for it. */
    return GNI_UNLIKELY(!(flags & GNI_READ_TOKEN)) && (sim->clock.stepped || !(flags & GNI_READ_CLOCK));
}

/** The first arc that passes the token. If there is none, the token sleeps or waits for the next step. */
GNI_INLINE way find_way(gn_sim *sim, gni_place_state *place, candidate who, gni_shape shape)
{
    gni_probe *probe = &sim->host.probe;
    unsigned flags = 0;
    size_t first_read = 0;
    way next = who.way;
    gni_probe_begin(sim);
    for (;;) {
        bool passed = passes(sim, place, next, who.token, shape);
        flags |= probe->flags;
        if (!is_still_free(sim, who.token))
            next.target = NULL;
        if (passed || next.target == NULL)
            break;
        if (GNI_UNLIKELY(flags & GNI_IMPURE))
            who.arcs = ALL_ARCS;
        else if ((shape != GNI_GENERAL || next.arc < GNI_SET_ARCS) && refuses_all(sim))
            gni_arc_mark_false(sim, place, next.arc, first_read);
        else if (shape != GNI_GENERAL || next.arc < GNI_SET_ARCS)
            who.arcs &= ~gni_bit(next.arc);
        next = next_open(sim, place, who.arcs, next.arc + 1, shape);
        if (GNI_UNLIKELY(next.target == NULL)) {
            probe->flags = flags;
            block(sim, place, who.token, who.arcs);
            break;
        }
        first_read = probe->reads.count;
        probe->flags = 0;
    }
    gni_probe_end(sim, flags);
    return next;
}

/** The same as find_way, for a row whose predicates are a route. */
GNI_INLINE way follow_route(gn_sim *sim, gni_place_state *state, gn_token *token, gni_shape shape)
{
    gn_index place = gni_route(sim, state->route, token);
    if (!is_still_free(sim, token))
        return (way){0};
    uint32_t arc = 0;
    while (arc < state->arc_count && state->arcs[arc].target != place)
        arc++;
    if (GNI_LIKELY(arc < state->arc_count)) {
        gni_place_state *target = &sim->places[place];
        GNI_ASSUME(target != NULL);
        if (GNI_LIKELY(is_open(state, arc, target, shape)) && !lacks_absorber(sim, target, token, shape))
            return (way){arc, target};
    }
    gni_token_defer(sim, token);
    return (way){0};
}

GNI_INLINE void count_crossing(const gni_place_state *place, uint32_t arc)
{
    if (place->has_arc_limits)
        place->crossings[arc]++;
}

GNI_INLINE void move(gn_sim *sim, gni_place_state *place, way chosen, gn_token *token, gni_shape shape)
{
    if (shape == GNI_GENERAL) {
        count_crossing(place, chosen.arc);
        gni_place_uncount_ready(sim, place);
    }
    gni_token_remove_from_place(sim, token, place);
    gni_token_arrive(sim, token, chosen.target, place, GN_EVENT_MOVE, shape == GNI_GENERAL);
}

static gn_token *make_copy(gn_sim *sim, gn_token *original)
{
    gn_token *copy = gni_token_clone(sim, original);
    if (copy == NULL)
        return NULL;
    gni_name_copy(sim, copy, original);
    copy->entered_at = original->entered_at;
    copy->arrival = 0;
    if (original->extra != NULL) {
        gni_token_set_leaving(sim, copy, original->extra->leaving);
        gni_proxy_copied(sim, copy, original);
    }
    return copy;
}

/** If the token may split, tests the arcs after the first that passed, and makes a copy for each that passes too. */
GNI_NOINLINE static bool prepare_copies(gn_sim *sim, gni_place_state *place, way next, gn_token *token)
{
    gni_visit_state *visit = &sim->visit;
    visit->branches.count = 0;
    sim->last_active = sim->tick; /* The token moves, or a function has changed it. */
    bool splits = gni_test(sim, place->split, token);
    while (splits && is_still_free(sim, token) &&
           (next = next_open(sim, place, ALL_ARCS, next.arc + 1, GNI_GENERAL)).target != NULL)
        if (passes(sim, place, next, token, GNI_GENERAL) &&
            !GNI_PUSH(visit->branches, (gni_branch){next.arc, sim->degrees, NULL}))
            gni_sim_out_of_memory(sim);
    for (size_t i = 0; i < visit->branches.count && is_still_free(sim, token); i++)
        visit->branches.items[i].token = make_copy(sim, token);
    if (sim->host.net->spec.split_into_parts && visit->branches.count > 0)
        for (size_t part = visit->branches.count + 1; part-- > 0 && is_still_free(sim, token);)
            gni_name_part(sim, part > 0 ? visit->branches.items[part - 1].token : token, token, part);
    return is_still_free(sim, token);
}

GNI_NOINLINE static void send_copies(gn_sim *sim, gni_place_state *place)
{
    for (size_t i = 0; i < sim->visit.branches.count && !gni_sim_failed(sim); i++) {
        gni_branch branch = sim->visit.branches.items[i];
        count_crossing(place, branch.arc);
        gni_population_add(sim, &place->split->spec->origin);
        if (place->degrees != GN_NO_INDEX)
            gni_token_keep_degrees(sim, branch.token, place->degrees, branch.degrees);
        gni_token_arrive(sim, branch.token, target_of(sim, place, branch.arc, GNI_GENERAL), place, GN_EVENT_SPLIT,
                         true);
    }
}

GNI_INLINE bool try_to_move(gn_sim *sim, gni_place_state *place, candidate who, gni_shape shape)
{
    bool is_certain = shape == GNI_DIRECT || (place->arcs[who.way.arc].predicate == NULL &&
                                              (shape != GNI_GENERAL || who.way.target->keys == NULL));
    if (!is_certain || shape == GNI_GENERAL || moves_all(place, shape))
        record_turn(sim, place, who.token);
    if (!is_certain) {
        who.way = place->route != NULL ? follow_route(sim, place, who.token, shape) : find_way(sim, place, who, shape);
        if (who.way.target == NULL)
            return false;
    }
    ifs_pair degrees = shape != GNI_GENERAL || is_certain || place->route != NULL ? CERTAIN : sim->degrees;
    if (shape == GNI_GENERAL && place->split != NULL && !prepare_copies(sim, place, who.way, who.token))
        return false;
    if (shape == GNI_GENERAL && place->degrees != GN_NO_INDEX)
        gni_token_keep_degrees(sim, who.token, place->degrees, degrees);
    move(sim, place, who.way, who.token, shape);
    if (shape == GNI_GENERAL && place->split != NULL)
        send_copies(sim, place);
    return true;
}

GNI_NOINLINE static void requeue_deferred(gn_sim *sim)
{
    for (size_t i = 0; i < sim->visit.deferred.count; i++) {
        gn_token *token = sim->visit.deferred.items[i];
        token->flags &= ~GNI_TOKEN_PASSED;
        if (token->state == GNI_TOKEN_TRIED)
            gni_token_requeue(sim, token);
    }
    sim->visit.deferred.count = 0;
}

GNI_NOINLINE static gni_arc_set arcs_of_groups(gni_place_state *place)
{
    while (place->group_count > 0 && place->groups[place->group_count - 1].queue.live == 0)
        place->group_count--;
    gni_arc_set arcs = 0;
    for (const gni_sleep_group *group = place->groups; group != place->groups + place->group_count; group++)
        arcs |= group->queue.live > 0 ? group->arcs : 0;
    return arcs;
}

GNI_INLINE void await_room(gn_sim *sim, gni_place_state *place, gni_wait *wait, gni_place_state *target,
                           gni_shape shape)
{
    if (wait->place != NULL)
        return;
    wait->place = place;
    if (shape == GNI_GENERAL && target->wait_queues != NULL) {
        gni_wait_queue_join(sim, wait, target);
        return;
    }
    wait->next = target->waiters;
    target->waiters = wait;
    target->flags |= GNI_PLACE_AWAITED;
}

/** Whether a token could be tried in the next step. If only for want of room, it has the place woken when there is. */
GNI_INLINE bool can_try_next_step(gn_sim *sim, gni_place_state *place, gni_shape shape)
{
    gni_arc_set arcs = shape != GNI_DIRECT && GNI_UNLIKELY(place->group_count > 0) ? arcs_of_groups(place) : 0;
    uint32_t end = count_arcs(place, shape);
    if (place->queue.live > 0)
        arcs = ALL_ARCS;
    else if (arcs == 0)
        return false;
    else if (end > GNI_SET_ARCS)
        end = GNI_SET_ARCS;
    arcs &= ~place->false_arcs;
    if (GNI_UNLIKELY(place->waits == NULL) && !gni_place_make_waits(sim, place))
        return false;
    for (uint32_t arc = 0; arc < end; arc++) {
        if (!set_has(arcs, arc, shape))
            continue;
        if (shape == GNI_GENERAL && place->limits_per_period && gni_arc_is_spent(place, arc))
            gni_place_await_transition(place);
        else if (accepts(target_of(sim, place, arc, shape), place, shape))
            return true;
        else
            await_room(sim, place, &place->waits[arc], target_of(sim, place, arc, shape), shape);
    }
    return false;
}

GNI_INLINE void prepare_next_turn(gn_sim *sim, const gni_place_state *place)
{
    if (GNI_UNLIKELY(sim->moves % GNI_LOOKAHEAD == 0) && place->queue.end - place->queue.first >= 2L * GNI_LOOKAHEAD)
        gni_prefetch_queue(sim, &place->queue);
    /* The next token to be made then gets memory that is still in the cache. */
    if (sim->pool.retired != NULL)
        gni_recycle_retired(sim);
}

GNI_INLINE void try_tokens(gn_sim *sim, gni_place_state *place, gni_shape shape)
{
    for (candidate who; (who = choose(sim, place, shape)).token != NULL; prepare_next_turn(sim, place))
        if ((try_to_move(sim, place, who, shape) && !moves_all(place, shape)) || gni_sim_failed(sim))
            break;
}

/** Gives whether the place stays due. */
GNI_INLINE bool end_visit(gn_sim *sim, gni_place_state *place, gni_shape shape)
{
    if (shape != GNI_DIRECT && sim->visit.place != NULL) {
        if (GNI_UNLIKELY(sim->visit.deferred.count > 0))
            requeue_deferred(sim);
        sim->visit.place = NULL;
    }
    if (can_try_next_step(sim, place, shape))
        return true;
    place->is_idle = place->queue.live == 0;
    return false;
}

GNI_INLINE bool visit_as(gn_sim *sim, gni_place_state *place, gni_shape shape)
{
    try_tokens(sim, place, shape);
    return end_visit(sim, place, shape);
}

GNI_NOINLINE static bool visit_plain(gn_sim *sim, gni_place_state *place)
{
    return visit_as(sim, place, GNI_PLAIN);
}

GNI_NOINLINE static bool visit_in_general(gn_sim *sim, gni_place_state *place)
{
    bool stays_due = false;
    if (place->transition == NULL || gni_transition_is_active(sim, place->transition)) {
        if (!place->limits_per_period)
            gni_place_forget_crossings(place);
        stays_due = visit_as(sim, place, GNI_GENERAL);
    } else {
        gni_place_await_transition(place);
    }
    if (GNI_UNLIKELY(place->woken_from_queue))
        gni_wait_queues_wake_next(sim, place);
    return stays_due;
}

GNI_INLINE bool visit(gn_sim *sim, uint32_t rank)
{
    gni_place_state *place = sim->by_rank[rank];
    if (gni_sim_failed(sim))
        return false;
    if (GNI_LIKELY(place->shape == GNI_DIRECT))
        return visit_as(sim, place, GNI_DIRECT);
    return place->shape == GNI_PLAIN && place->group_count == 0 ? visit_plain(sim, place)
                                                                : visit_in_general(sim, place);
}

/* Visiting by tokens. A place that has a token to try is in the contest instead of the worklist. It counts as idle, so
 * that it becomes due, and enters anew, whenever it may have a better one. */

static const gni_entry *best_to_try(gn_sim *sim, gni_place_state *place)
{
    if (place->queue.live == 0 && arcs_of_groups(place) == 0)
        return NULL;
    if (place->transition != NULL && !gni_transition_is_active(sim, place->transition)) {
        gni_place_await_transition(place);
        return NULL;
    }
    if (place->waits == NULL && !gni_place_make_waits(sim, place))
        return NULL;
    bool any_open = false;
    for (uint32_t arc = 0; arc < place->arc_count; arc++) {
        gni_place_state *target = target_of(sim, place, arc, GNI_GENERAL);
        if (!set_has(~place->false_arcs, arc, GNI_GENERAL))
            continue;
        if (gni_arc_is_spent(place, arc))
            gni_place_await_transition(place);
        else if (gni_place_accepts(target, place))
            any_open = true;
        else
            await_room(sim, place, &place->waits[arc], target, GNI_GENERAL);
    }
    return any_open ? find_front(sim, place).entry : NULL;
}

/** Gives whether its candidate has changed. */
static bool nominate(gn_sim *sim, gni_place_state *place)
{
    place->is_idle = true;
    return gni_contest_enter(&sim->visit.contest, place->rank, place->model->spec.priority, best_to_try(sim, place));
}

GNI_INLINE bool leave_for_contest(gn_sim *sim, uint32_t rank)
{
    nominate(sim, sim->by_rank[rank]);
    return false;
}

static gni_place_state *hold_contest(gn_sim *sim)
{
    GNI_WORKLIST_WALK(&sim->due_places, leave_for_contest, sim);
    /* Nothing tells a place that its candidate has gone, or can no longer move. */
    for (uint32_t rank; (rank = gni_contest_winner(&sim->visit.contest)) != GNI_NO_CONTESTANT;)
        if (!nominate(sim, sim->by_rank[rank]))
            return sim->by_rank[rank];
    return NULL;
}

GNI_NOINLINE static void move_best_token(gn_sim *sim)
{
    bool moved = false;
    for (gni_place_state *place; !moved && !gni_sim_failed(sim) && (place = hold_contest(sim)) != NULL;) {
        candidate winner = choose(sim, place, GNI_GENERAL);
        GNI_ASSUME(winner.token != NULL && winner.way.target != NULL);
        moved = try_to_move(sim, place, winner, GNI_GENERAL);
        sim->visit.place = NULL;
        gni_place_make_due(sim, place);
    }
    requeue_deferred(sim);
    /* An event clock steps again in any case. A stepped one must know whether there is a reason to. */
    gni_place_state *next = sim->clock.stepped ? hold_contest(sim) : NULL;
    if (next != NULL)
        gni_place_make_due(sim, next);
}

GNI_HOT void gni_visit_places(gn_sim *sim)
{
    if (GNI_UNLIKELY(sim->visit.contest.count > 0))
        move_best_token(sim);
    else
        GNI_WORKLIST_WALK(&sim->due_places, visit, sim);
}
