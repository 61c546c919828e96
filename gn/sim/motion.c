/* The less common parts of moving a token: observers, waking, changed holds, and removal. */
#include "gn/sim/motion.h"
#include "gn/sim/activity.h"
#include "gn/sim/subnets.h"

void gni_report_event(gn_sim *sim, gn_event_kind kind, const gn_token *token, const gn_token *holder,
                      const gni_place_state *place, const gni_place_state *from, bool settled)
{
    gn_event event = {kind, sim->host.now, token, gni_place_index(sim, place), gni_place_index(sim, from), holder};
    /* What an observer reads or fails at is not the doing of the function that caused the event. */
    gni_probe *probe = &sim->host.probe;
    const gni_function *function = probe->function;
    probe->function = NULL;
    for (size_t i = 0; i < sim->observers.count; i++) {
        const gn_observer *observer = &sim->observers.items[i];
        void (*callback)(gn_sim *, const gn_event *, void *) = settled ? observer->on_settle : observer->on_event;
        if (callback != NULL)
            callback(sim, &event, observer->user);
    }
    probe->function = function;
}

static void wake_place_readers(gn_sim *sim, gni_place_state *place)
{
    if (place->flags & GNI_PLACE_WATCHED) {
        place->flags &= ~GNI_PLACE_WATCHED;
        gni_wake_readers(sim, place);
    }
}

void gni_place_gained_token(gn_sim *sim, gn_token *token)
{
    if (token->place->keys != NULL)
        gni_merge_index_add(sim, token);
    wake_place_readers(sim, token->place);
}

void gni_place_lost_token(gn_sim *sim, gn_token *token)
{
    gni_place_state *place = token->place;
    if (place->keys != NULL)
        gni_merge_index_remove(token);
    if (place->wait_queues != NULL)
        gni_wait_queues_wake_first(sim, place);
    if (place->flags & GNI_PLACE_ENTERS_SUBNET)
        gni_subnet_guest_left(sim, token);
    wake_place_readers(sim, place);
    gni_place_wake_waiters(sim, place);
}

void gni_fail_overfull(gn_sim *sim, const gni_place_state *place, const gn_token *token)
{
    gni_sim_fail_at(sim, GN_ERR_RUN, place->model->spec.origin, token,
                    "a function filled place '%s' after a token had been cleared to enter it", place->model->spec.id);
}

void gni_fail_overpopulated(gn_sim *sim, gn_origin origin)
{
    gni_sim_fail_at(sim, GN_ERR_LIMIT, origin, NULL,
                    "the net has more than the limit of %zu tokens; is something splitting or generating without end?",
                    sim->host.options.limits.tokens);
}

void gni_token_withdraw(gn_sim *sim, gn_token *token)
{
    if (token->state >= GNI_TOKEN_QUEUED) {
        gni_token_unqueue(sim, token);
        gni_place_uncount_ready(sim, token->place);
    } else if (GNI_UNLIKELY(token->place->has_activity)) {
        gni_activity_end(sim, token);
    }
    token->state = GNI_TOKEN_FRESH;
    token->due = GNI_NEVER;
}

static void release(gn_sim *sim, gn_token *token)
{
    sim->had_event = true;
    gni_token_withdraw(sim, token);
    bool arrived_in_step = token->arrival > sim->arrivals_before_step || (token->flags & GNI_TOKEN_ABSORBER);
    if (arrived_in_step || token->place->is_exit) {
        gni_token_list_fresh(sim, token);
    } else {
        gni_place_count_ready(sim, token->place);
        gni_token_requeue(sim, token);
    }
}

void gni_token_change_hold(gn_sim *sim, gn_token *token, gni_tick end, double time)
{
    bool held = token->state == GNI_TOKEN_HELD;
    if (!gni_token_inside(token) || (held && token->due == end))
        return;
    if (end > sim->tick) {
        gni_token_withdraw(sim, token);
        gni_token_start_hold(sim, token, end);
        if (GNI_UNLIKELY(token->place->has_activity))
            gni_activity_begin(sim, token, time);
    } else if (held) {
        release(sim, token);
    }
}

void gni_token_expel(gn_sim *sim, gn_token *token)
{
    gni_token_withdraw(sim, token);
    gni_place_will_lose_out_of_turn(sim, token->place);
    gn_token *displaced = gni_token_leave(sim, token);
    if (displaced != NULL)
        gni_token_retire(sim, displaced);
}

void gni_token_set_leaving(gn_sim *sim, gn_token *token, gni_tick leaving)
{
    if (leaving == GNI_NEVER || gni_token_extra_of(sim, token) == NULL)
        return;
    token->extra->leaving = leaving;
    gni_agenda_add(&sim->agenda, leaving, gni_sleeper(GNI_SLEEPER_LEAVER, token));
}
