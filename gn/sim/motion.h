/* How a token is made, arrives, becomes ready, departs and leaves. Every move runs through these, so they are inline;
 * what is rare is in motion.c. */
#ifndef GN_SIM_MOTION_H
#define GN_SIM_MOTION_H

#include "gn/sim/call.h"
#include "gn/sim/chars.h"
#include "gn/sim/failure.h"
#include "gn/sim/merge.h"
#include "gn/sim/sleep.h"
#include "gn/sim/sources.h"
#include "gn/sim/transitions.h"
#include "gn/sim/wait_queue.h"

GNI_NOINLINE void gni_report_event(gn_sim *sim, gn_event_kind kind, const gn_token *token, const gn_token *holder,
                                   const gni_place_state *place, const gni_place_state *from, bool settled);
void gni_place_gained_token(gn_sim *sim, gn_token *token);
void gni_place_lost_token(gn_sim *sim, gn_token *token);
GNI_COLD void gni_fail_overfull(gn_sim *sim, const gni_place_state *place, const gn_token *token);
GNI_COLD void gni_fail_overpopulated(gn_sim *sim, gn_origin origin);
/** Makes a token neither ready nor held, outside its place's visit. */
void gni_token_withdraw(gn_sim *sim, gn_token *token);
void gni_token_expel(gn_sim *sim, gn_token *token);
void gni_token_set_leaving(gn_sim *sim, gn_token *token, gni_tick leaving);

/** A token outside the net, whose cells and payload the caller fills in. NULL if the run has failed. */
GNI_INLINE gn_token *gni_token_alloc(gn_sim *sim)
{
    gni_pool *pool = &sim->pool;
    if (GNI_UNLIKELY(pool->free == NULL) && !gni_pool_refill(sim))
        return NULL;
    gn_token *token = pool->free;
    pool->free = token->next_unused;
    gni_token_prefetch(pool->free);
    token->place = NULL;
    token->state = GNI_TOKEN_OUTSIDE;
    token->flags = 0;
    token->serial = (uint32_t)pool->serial++;
    token->prefix = NULL;
    token->extra = NULL;
    return token;
}

GNI_INLINE bool gni_token_has_data(const gn_sim *sim, const gn_token *token)
{
    return sim->pool.token_size > sizeof(gn_token) || token->extra != NULL;
}

/** A nameless token with the priority, characteristics and payload of another. */
GNI_INLINE gn_token *gni_token_clone(gn_sim *sim, const gn_token *original)
{
    gn_token *copy = gni_token_alloc(sim);
    if (copy == NULL)
        return NULL;
    copy->priority = original->priority;
    if (gni_token_has_data(sim, original))
        gni_chars_copy(sim, copy, original);
    return copy;
}

GNI_INLINE void gni_token_recycle(gn_sim *sim, gn_token *token)
{
    if (GNI_UNLIKELY(token->flags & GNI_TOKEN_SHARED)) {
        gni_pool_orphan(sim, token);
        return;
    }
    token->state = GNI_TOKEN_FREE;
    token->next_unused = sim->pool.free;
    sim->pool.free = token;
}

/** Has it recycled once the move or step under way is over. */
GNI_INLINE void gni_token_retire(gn_sim *sim, gn_token *token)
{
    token->next_unused = sim->pool.retired;
    sim->pool.retired = token;
    sim->next_check = 0;
}

GNI_INLINE void gni_recycle_retired(gn_sim *sim)
{
    for (gn_token *token = sim->pool.retired, *next; token != NULL; token = next) {
        next = token->next_unused;
        gni_token_recycle(sim, token);
    }
    sim->pool.retired = NULL;
}

GNI_INLINE void gni_emit(gn_sim *sim, gn_event_kind kind, const gn_token *token, const gni_place_state *place,
                         const gni_place_state *from, bool settled)
{
    if (GNI_UNLIKELY(sim->observers.count > 0))
        gni_report_event(sim, kind, token, token, place, from, settled);
}

GNI_INLINE void gni_place_make_due(gn_sim *sim, gni_place_state *place)
{
    place->is_idle = false;
    gni_worklist_add(&sim->due_places, place->rank);
}

/** Whether an arc from `place` could put a token into `target`, as far as room goes. */
GNI_INLINE bool gni_place_accepts(const gni_place_state *target, const gni_place_state *place)
{
    return target->count < target->capacity || (target->merges && target->count > (uint32_t)(target == place));
}

GNI_INLINE bool gni_entry_is_queued(const gni_entry *entry, const void *place)
{
    (void)place;
    const gn_token *token = entry->token;
    return token->state == GNI_TOKEN_QUEUED && token->arrival == entry->arrival &&
           gni_same(gni_number(token->priority), gni_number(entry->priority));
}

GNI_INLINE gni_entry gni_entry_of(gn_token *token)
{
    return (gni_entry){token->priority, token->arrival, .token = token};
}

GNI_INLINE void gni_token_enqueue(gn_sim *sim, gn_token *token)
{
    gni_place_state *place = token->place;
    token->state = GNI_TOKEN_QUEUED;
    if (GNI_UNLIKELY(!gni_queue_push(&place->queue, gni_entry_of(token), gni_entry_is_queued, place))) {
        token->state = GNI_TOKEN_TRIED;
        gni_sim_out_of_memory(sim);
    }
    if (place->is_idle)
        gni_place_make_due(sim, place);
}

GNI_INLINE void gni_place_count_ready(gn_sim *sim, gni_place_state *place)
{
    if (GNI_UNLIKELY(place->in_type) && place->ready++ == 0)
        gni_transition_input_changed(sim, place);
}

GNI_INLINE void gni_place_uncount_ready(gn_sim *sim, gni_place_state *place)
{
    if (GNI_UNLIKELY(place->in_type) && --place->ready == 0)
        gni_transition_input_changed(sim, place);
}

/** Has the token made ready when the next step begins, if it is still fresh then. */
GNI_INLINE void gni_token_list_fresh(gn_sim *sim, gn_token *token)
{
    if (GNI_UNLIKELY(!GNI_PUSH(sim->fresh, token)))
        gni_sim_out_of_memory(sim);
}

void gni_token_change_hold(gn_sim *sim, gn_token *token, gni_tick end, double time);

GNI_INLINE void gni_token_start_hold(gn_sim *sim, gn_token *token, gni_tick end)
{
    token->state = GNI_TOKEN_HELD;
    token->due = end;
    if (end != GNI_NEVER)
        gni_agenda_add(&sim->agenda, end, gni_sleeper(GNI_SLEEPER_TOKEN, token));
}

/** Replaces a token's hold with one that ends at `end`, the tick of `time`, if that is still to come. */
GNI_INLINE void gni_token_hold_to(gn_sim *sim, gn_token *token, gni_tick end, double time)
{
    if (GNI_LIKELY(token->state == GNI_TOKEN_FRESH && end > sim->tick && !token->place->has_activity))
        gni_token_start_hold(sim, token, end);
    else
        gni_token_change_hold(sim, token, end, time);
}

GNI_INLINE void gni_token_hold_for(gn_sim *sim, gn_token *token, double duration)
{
    if (sim->clock.stepped) {
        gni_tick steps = gni_steps_in(&sim->clock, duration);
        sim->rounded_delays += duration > 0 && gni_falls_short_of(&sim->clock, duration, steps);
        gni_token_hold_to(sim, token, steps != GNI_NEVER ? sim->tick + steps : GNI_NEVER, sim->host.now + duration);
    } else {
        double end = gni_time_after(&sim->grid, sim->host.now, duration);
        gni_token_hold_to(sim, token, gni_event_tick_of(end), end);
    }
}

GNI_INLINE void gni_token_add_to_place(gn_sim *sim, gn_token *token, gni_place_state *place)
{
    token->place = place;
    token->state = GNI_TOKEN_FRESH;
    token->arrival = ++sim->arrivals;
    token->arrived_at = sim->host.now;
    token->due = GNI_NEVER;
    token->link = (gni_link){&place->tokens, place->tokens.previous};
    place->tokens.previous->next = &token->link;
    place->tokens.previous = &token->link;
    place->count++;
    place->entered++;
    sim->had_event = true;
    if (GNI_UNLIKELY(place->flags > GNI_PLACE_AWAITED))
        gni_place_gained_token(sim, token);
}

GNI_INLINE void gni_place_wake_waiters(gn_sim *sim, gni_place_state *place)
{
    for (gni_wait *wait = place->waiters; wait != NULL; wait = wait->next) {
        gni_place_make_due(sim, wait->place);
        wait->place = NULL;
    }
    place->waiters = NULL;
    place->flags &= ~GNI_PLACE_AWAITED;
    if (GNI_UNLIKELY(place->waiting_sources != NULL))
        gni_place_wake_sources(sim, place);
}

GNI_INLINE void gni_token_remove_from_place(gn_sim *sim, gn_token *token, gni_place_state *place)
{
    gni_link link = token->link;
    link.previous->next = link.next;
    link.next->previous = link.previous;
    place->count--;
    place->stay_sum += sim->host.now - token->arrived_at;
    place->last_departure = sim->step;
    token->state = GNI_TOKEN_OUTSIDE;
    if (place->flags == GNI_PLACE_AWAITED)
        gni_place_wake_waiters(sim, place);
    else if (GNI_UNLIKELY(place->flags != 0))
        gni_place_lost_token(sim, token);
}

/** A function may make room at any point of a step, so the order of a wait queue says nothing about who gets it. */
GNI_INLINE void gni_place_will_lose_out_of_turn(gn_sim *sim, gni_place_state *place)
{
    if (GNI_UNLIKELY(place->flags & GNI_PLACE_HAS_WAIT_QUEUES))
        gni_wait_queues_wake_all(sim, place);
}

/** Runs a place's function and delay for a token that has just arrived, or has just absorbed another. If the Move phase
 *  is past the place, the token can go straight into its queue. */
GNI_INLINE void gni_token_finish_arrival(gn_sim *sim, gn_token *token, gni_place_state *place,
                                         const gni_function *function, bool is_past)
{
    if (function != NULL) {
        uint64_t arrival = token->arrival;
        gni_act(sim, function, token);
        if (GNI_UNLIKELY(!gni_token_inside(token) || token->arrival != arrival) || gni_sim_failed(sim))
            return;
    }
    if (place->delay != NULL)
        gni_token_hold_for(sim, token, gni_measure(sim, place->delay, token));
    if (token->state != GNI_TOKEN_FRESH)
        return;
    if (is_past && place->has_taker && token->place == place) {
        gni_place_count_ready(sim, place);
        gni_token_enqueue(sim, token);
    } else {
        gni_token_list_fresh(sim, token);
    }
}

/** Brings a token that is between places into `place`, as a move or a split. */
GNI_INLINE void gni_token_arrive(gn_sim *sim, gn_token *token, gni_place_state *place, const gni_place_state *from,
                                 gn_event_kind kind, bool may_merge)
{
    sim->moves++;
    gn_token *absorber = may_merge && place->merges ? gni_merge_partner(sim, place, token) : NULL;
    if (absorber != NULL) {
        gni_merge(sim, absorber, token, from);
    } else if (GNI_UNLIKELY(place->count >= place->capacity)) {
        gni_fail_overfull(sim, place, token);
    } else {
        gni_token_add_to_place(sim, token, place);
        gni_emit(sim, kind, token, place, from, false);
        gni_token_finish_arrival(sim, token, place, place->characteristic, place->rank < from->rank);
        gni_emit(sim, kind, token, place, from, true);
    }
}

GNI_INLINE void gni_population_changed(gn_sim *sim)
{
    if (GNI_UNLIKELY(sim->population_watched))
        gni_wake_readers(sim, &sim->population);
}

/** Counts a token that is new to the net. `origin` is blamed if it is one too many. */
GNI_INLINE void gni_population_add(gn_sim *sim, const gn_origin *origin)
{
    if (GNI_UNLIKELY(++sim->population > sim->host.options.limits.tokens))
        gni_fail_overpopulated(sim, *origin);
    gni_population_changed(sim);
}

/** The first half of an entry, into a place that has room. The caller settles the token and reports that. */
GNI_INLINE void gni_token_enter(gn_sim *sim, gn_token *token, gni_place_state *place)
{
    token->entered_at = sim->host.now;
    sim->entered++;
    gni_population_add(sim, &place->model->spec.origin);
    gni_token_add_to_place(sim, token, place);
    gni_emit(sim, GN_EVENT_ENTER, token, place, NULL, false);
}

/** Gives the token, if any, that it has displaced from among the last to leave. */
GNI_INLINE gn_token *gni_token_leave(gn_sim *sim, gn_token *token)
{
    gni_token_remove_from_place(sim, token, token->place);
    token->state = GNI_TOKEN_GONE;
    sim->left++;
    sim->population--;
    sim->time_in_net_sum += sim->host.now - token->entered_at;
    sim->had_event = true;
    gni_population_changed(sim);
    gn_token *displaced = sim->last_left[sim->oldest_left];
    sim->last_left[sim->oldest_left] = token;
    sim->oldest_left = sim->oldest_left + 1 < GN_LEFT_KEPT ? sim->oldest_left + 1 : 0;
    gni_emit(sim, GN_EVENT_LEAVE, token, token->place, NULL, false);
    gni_emit(sim, GN_EVENT_LEAVE, token, token->place, NULL, true);
    return displaced;
}

#endif
