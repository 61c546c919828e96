/* The main loop: choosing the next step, the Leave phase, and deciding when a run is over. */
#include "gn/sim/step.h"
#include "base/error.h"
#include "gn/sim/activity.h"
#include "gn/sim/invariants.h"
#include "gn/sim/motion.h"
#include "gn/sim/prefetch.h"
#include "gn/sim/subnets.h"

enum {
    WORK_BETWEEN_POLLS = 4096,
    EVENTS_PER_TOKEN = 100, /* At one time, beyond a walk through every place. */
    SPARE_AGENDA_ITEMS = 1024,
    CACHED_TOKENS = 2048,
};

GNI_INLINE uint64_t work_done(const gn_sim *sim)
{
    return sim->arrivals + sim->step;
}

GNI_INLINE void set_clock(gn_sim *sim, gni_tick tick)
{
    sim->tick = tick;
    sim->host.now = gni_time_of(&sim->clock, tick);
}

/** At the start of a step, for a token that is no longer fresh or held. */
GNI_INLINE void admit(gn_sim *sim, gn_token *token)
{
    gni_place_state *place = token->place;
    if (GNI_LIKELY(place->has_taker)) {
        gni_place_count_ready(sim, place);
        gni_token_enqueue(sim, token);
    } else if (place->is_exit) {
        gn_token *displaced = gni_token_leave(sim, token);
        if (displaced != NULL)
            gni_token_recycle(sim, displaced);
    } else {
        token->state = GNI_TOKEN_TRIED;
    }
}

static inline bool is_current(void *owner, gni_agenda_entry entry)
{
    (void)owner;
    const void *address = gni_sleeper_address(entry.item);
    const gn_token *token = address;
    const gni_place_state *place = address;
    switch (gni_sleeper_kind_of(entry.item)) {
    case GNI_SLEEPER_TOKEN:
        return (token->state == GNI_TOKEN_HELD || token->state >= GNI_TOKEN_QUEUED) && token->due == entry.tick;
    case GNI_SLEEPER_LEAVER:
        return gni_token_inside(token) && token->extra != NULL && token->extra->leaving == entry.tick;
    case GNI_SLEEPER_PLACE:
        return place->false_until == entry.tick;
    case GNI_SLEEPER_SOURCE:
        return ((const gni_source_state *)address)->due == entry.tick;
    default:
        return ((const gni_transition_state *)address)->due == entry.tick;
    }
}

GNI_INLINE bool deliver(void *owner, gni_agenda_entry entry)
{
    gn_sim *sim = owner;
    gn_token *token = gni_sleeper_address(entry.item);
    if (gni_sleeper_kind_of(entry.item) == GNI_SLEEPER_TOKEN && token->state == GNI_TOKEN_HELD) {
        if (token->due != entry.tick)
            return false;
        sim->last_active = sim->tick;
        if (GNI_UNLIKELY(token->place->has_activity))
            gni_activity_end(sim, token);
        admit(sim, token);
    } else if (gni_sleeper_kind_of(entry.item) == GNI_SLEEPER_SOURCE) {
        if (!is_current(sim, entry))
            return false;
        gni_source_make_due(sim, gni_sleeper_address(entry.item));
    } else {
        if (!is_current(sim, entry))
            return false;
        gni_wake(sim, entry.item);
    }
    return true;
}

static bool deliver_filed(void *owner, gni_agenda_entry entry)
{
    return deliver(owner, entry);
}

GNI_NOINLINE static bool open_bucket(gn_sim *sim)
{
    const gni_agenda_entry *before = sim->agenda.soonest;
    bool any = gni_agenda_open_bucket(&sim->agenda, deliver_filed, sim);
    if (sim->agenda.soonest != before && sim->population > CACHED_TOKENS)
        gni_prefetch_agenda(sim);
    return any;
}

/** Gives whether any item for this tick was still valid. */
GNI_INLINE bool deliver_all(gn_sim *sim)
{
    bool any = sim->agenda.earliest_filed == sim->tick && open_bucket(sim);
    while (sim->agenda.soonest->tick == sim->tick)
        any |= deliver(sim, *sim->agenda.soonest--);
    return any;
}

bool gni_sim_poll(gn_sim *sim)
{
    const gn_console *console = &sim->host.options.console;
    if (!sim->interrupted && console->keep_going != NULL) {
        /* What the console asks is not read by the function that may be under way. */
        gni_probe *probe = &sim->host.probe;
        const gni_probe saved = *probe;
        probe->recording = false;
        sim->interrupted = !console->keep_going(sim, console->user);
        *probe = saved;
    }
    if (sim->interrupted)
        sim->next_upkeep = sim->next_check = 0;
    return !sim->interrupted;
}

static void check_for_endless_instant(gn_sim *sim)
{
    if (sim->tick != sim->instant || sim->clock.stepped) {
        sim->instant = sim->tick;
        sim->work_at_instant = work_done(sim);
        return;
    }
    double allowance = (double)sim->host.options.limits.instant_events +
                       (double)sim->pool.made * (double)(EVENTS_PER_TOKEN + sim->host.net->places.count);
    if ((double)(work_done(sim) - sim->work_at_instant) <= allowance)
        return;
    const gn_token *token = sim->fresh.count > 0 ? sim->fresh.items[0] : NULL;
    bool is_known = token != NULL && gni_token_inside(token);
    gni_sim_fail_at(sim, GN_ERR_LIMIT, is_known ? token->place->model->spec.origin : (gn_origin){0},
                    is_known ? token : NULL,
                    "tokens move without end while no time passes; give a place on their way a 'delay'");
}

/* What need not be done in every step. */
GNI_COLD static void do_upkeep(gn_sim *sim)
{
    sim->host.probe.function = NULL;
    sim->next_upkeep = work_done(sim) + WORK_BETWEEN_POLLS;
    if (gni_sim_collection_due(sim))
        gni_sim_collect(sim);
    if (sim->agenda.count > sim->agenda_limit + sim->population + SPARE_AGENDA_ITEMS) {
        gni_agenda_filter(&sim->agenda, sim->agenda.present, is_current, sim);
        sim->agenda_limit = 2 * sim->agenda.count;
    }
    check_for_endless_instant(sim);
    gni_sim_status(sim, NULL);
    if (!gni_sim_poll(sim) && sim->stop == GN_RUNNING)
        sim->stop = GN_STOP_INTERRUPTED;
}

/** Runs the step at the present tick. A `tentative` one is skipped if all its agenda items are out of date. */
GNI_INLINE bool run_step(gn_sim *sim, bool tentative)
{
    sim->step++;
    sim->had_event = false;
    sim->arrivals_before_step = sim->arrivals;
    if (!deliver_all(sim) && tentative)
        return false;
    if (sim->fresh.count > 0) {
        for (gn_token **fresh = sim->fresh.items, **end = fresh + sim->fresh.count; fresh != end; fresh++)
            if (GNI_LIKELY((*fresh)->state == GNI_TOKEN_FRESH))
                admit(sim, *fresh);
        sim->fresh.count = 0;
    }
    if (GNI_UNLIKELY(sim->due_transitions.root != 0))
        gni_transitions_activate(sim);
    if (sim->due_places.root != 0)
        gni_visit_places(sim);
    if (sim->due_sources.root != 0)
        gni_sources_enter(sim);
    if (sim->had_event)
        sim->last_active = sim->tick;
    return true;
}

static void call_step_functions(gn_sim *sim)
{
    const gn_net *net = sim->host.net;
    if (net->scripts.on_step != NULL && !gni_sim_failed(sim))
        gni_act(sim, net->scripts.on_step, NULL);
    if (net->stop != NULL && !gni_sim_failed(sim) && gni_test_condition(sim, net->stop, &sim->stop_alarm))
        sim->stop = GN_STOP_CONDITION;
    if (!sim->clock.stepped)
        sim->stop_alarm = GNI_NEVER;
    if (sim->had_event)
        sim->last_active = sim->tick;
}

bool gni_sim_review_if_idle(gn_sim *sim)
{
    sim->under_review =
        sim->clock.stepped && sim->stop == GN_RUNNING && !sim->had_event && sim->tick > sim->last_active + 1;
    if (sim->under_review)
        sim->next_check = 0;
    return sim->under_review;
}

GNI_COLD static void review_step(gn_sim *sim)
{
    sim->under_review = false;
    if (!gni_vm_review_step(sim->vm, sim->last_active != sim->tick) && sim->host.net->stop != NULL)
        sim->stop_alarm = sim->tick + 1;
}

/** The rare work at the end of a step. A step that needs it sets `next_check` to 0. */
static void finish_step(gn_sim *sim)
{
    if (sim->has_step_functions)
        call_step_functions(sim);
    if (sim->under_review)
        review_step(sim);
    for (size_t i = 0; i < sim->absorbers.count; i++)
        sim->absorbers.items[i]->flags &= ~GNI_TOKEN_ABSORBER;
    sim->absorbers.count = 0;
    gni_recycle_retired(sim);
    if (work_done(sim) >= sim->next_upkeep || gni_sim_collection_due(sim))
        do_upkeep(sim);
    const char *broken = sim->checks_invariants && !gni_sim_failed(sim) ? gni_broken_invariant(sim) : NULL;
    if (broken != NULL)
        gni_sim_fail_at(sim, GN_ERR_RUN, (gn_origin){0}, NULL, "the engine broke its invariant that %s", broken);
}

GNI_INLINE bool has_work(const gn_sim *sim)
{
    return (sim->fresh.count | sim->due_places.root | sim->due_sources.root | sim->due_transitions.root) != 0;
}

static bool note_work_ahead(void *owner, gni_agenda_entry entry)
{
    gn_sim *sim = owner;
    if (gni_sleeper_kind_of(entry.item) == GNI_SLEEPER_SOURCE && is_current(sim, entry))
        gni_subnet_review(gni_sleeper_address(entry.item));
    bool current = is_current(sim, entry);
    /* An event clock steps at every edge of a period, and then tests again what it cannot put to sleep. */
    bool retests = !sim->clock.stepped && (has_work(sim) || sim->has_step_functions);
    sim->has_work_ahead |= current && (gni_sleeper_kind_of(entry.item) != GNI_SLEEPER_TRANSITION || retests ||
                                       gni_transition_may_admit(sim, gni_sleeper_address(entry.item)));
    return current;
}

bool gni_sim_has_work_ahead(gn_sim *sim)
{
    sim->has_work_ahead = sim->stop_alarm != GNI_NEVER || (has_work(sim) && (sim->clock.stepped || sim->had_event));
    gni_agenda_filter(&sim->agenda, sim->agenda.present, note_work_ahead, sim);
    return sim->has_work_ahead;
}

static bool drop(void *owner, gni_agenda_entry entry)
{
    (void)owner, (void)entry;
    return false;
}

/* The run goes back to the last time anything happened, so that steps which turned out to be empty leave no mark on
 * its results. Calls of a transition's functions cannot be undone, so with those only the reported time goes back.
 */
static void stop_as_quiescent(gn_sim *sim)
{
    sim->stop = GN_STOP_QUIESCENT;
    sim->host.now = gni_time_of(&sim->clock, sim->last_active);
    if (sim->periods_may_be_endless)
        return;
    sim->tick = sim->last_active;
    gni_agenda_filter(&sim->agenda, sim->tick, drop, sim);
    gni_transitions_reschedule(sim);
}

static void stop_for_lack_of_steps(gn_sim *sim)
{
    if (sim->step == 0 || gni_sim_has_work_ahead(sim)) {
        sim->stop = GN_STOP_HORIZON;
        sim->host.now = sim->end_time;
    } else {
        stop_as_quiescent(sim);
    }
}

/* Active periods may follow each other for ever, though no token will move again. Finding that out takes a pass over
 * the agenda, so it is done only after many steps without an event. */
static bool only_periods_remain(gn_sim *sim)
{
    if (!sim->periods_may_be_endless || sim->step < sim->next_review)
        return false;
    bool was_idle = sim->last_active == sim->active_at_review;
    sim->active_at_review = sim->last_active;
    sim->next_review = sim->step + WORK_BETWEEN_POLLS;
    return was_idle && !gni_sim_has_work_ahead(sim);
}

/** How far one call of the API may take a run. */
typedef struct stretch {
    gni_tick pause;  /* Steps from this tick on are left for later. */
    bool single;     /* Return after one step. */
    bool every_tick; /* Skip none, however empty. */
    bool follows;    /* It follows a parent's clock, and so is never quiescent. */
} stretch;

/** The tick of the next step that has to run whatever the agenda says, or GNI_NEVER. */
static gni_tick next_certain_tick(const gn_sim *sim, bool every_tick)
{
    if (sim->step == 0)
        return sim->tick;
    if (!sim->clock.stepped)
        return sim->had_event && (has_work(sim) || sim->has_step_functions) ? sim->tick : GNI_NEVER;
    bool is_alive = gni_agenda_earliest(&sim->agenda) != GNI_NEVER || sim->stop_alarm != GNI_NEVER;
    return has_work(sim) || every_tick || (sim->host.net->scripts.on_step != NULL && is_alive) ? sim->tick + 1
                                                                                               : sim->stop_alarm;
}

/** Runs steps from `tick` on, until one needs finish_step or the next would not be before `end`.
 *  Gives whether the last really ran. */
GNI_NOINLINE static bool run_burst(gn_sim *sim, gni_tick tick, bool tentative, gni_tick end)
{
    set_clock(sim, tick);
    for (;;) {
        bool ran = run_step(sim, tentative);
        if (GNI_UNLIKELY(work_done(sim) >= sim->next_check) || gni_sim_collection_due(sim))
            return ran;
        bool is_busy = has_work(sim);
        tentative = false;
        if (is_busy && !sim->clock.stepped && sim->had_event)
            continue;
        tentative = !(is_busy && sim->clock.stepped);
        tick = tentative ? gni_agenda_earliest(&sim->agenda) : sim->tick + 1;
        if (GNI_UNLIKELY(tick >= end))
            return ran;
        set_clock(sim, tick);
    }
}

static void pause_before(gn_sim *sim, gni_tick pause)
{
    gni_tick reached = sim->clock.stepped ? pause - 1 : pause;
    if (sim->step > 0 && pause > sim->tick)
        set_clock(sim, reached);
}

static void run_steps(gn_sim *sim, stretch limit)
{
    gni_tick end = limit.pause < sim->horizon ? limit.pause : sim->horizon;
    while (sim->stop == GN_RUNNING && !gni_sim_failed(sim)) {
        gni_tick certain = next_certain_tick(sim, limit.every_tick), planned = gni_agenda_earliest(&sim->agenda);
        gni_tick tick = certain < planned ? certain : planned;
        if (GNI_UNLIKELY(tick >= end)) {
            if (limit.follows)
                return;
            if (tick != GNI_NEVER && limit.pause < sim->horizon)
                pause_before(sim, limit.pause);
            else
                stop_for_lack_of_steps(sim);
            return;
        }
        sim->next_check = limit.single || sim->has_step_functions || sim->checks_invariants ? 0 : sim->next_upkeep;
        if (run_burst(sim, tick, tick < certain, end)) {
            finish_step(sim);
            if (sim->stop == GN_RUNNING && !limit.every_tick && !limit.follows && only_periods_remain(sim))
                stop_as_quiescent(sim);
            if (limit.single)
                return;
        }
    }
}

static void start(gn_sim *sim)
{
    sim->started = true;
    if (sim->vm != NULL)
        gni_vm_start(sim->vm);
    if (sim->host.net->scripts.on_start != NULL && !gni_sim_failed(sim))
        gni_act(sim, sim->host.net->scripts.on_start, NULL);
}

static gn_status proceed(gn_sim *sim, stretch limit, gn_error *error)
{
    if (sim->running)
        gni_sim_fail(sim, GN_ERR_ARGUMENT, "a run cannot be stepped from one of its own callbacks");
    if (gni_sim_failed(sim) || sim->stop == GN_STOP_HORIZON || sim->stop == GN_STOP_CONDITION)
        return gni_sim_status(sim, error);
    gni_probe *probe = &sim->host.probe;
    if (probe->flags & GNI_HAD_EFFECT) { /* The caller has changed something since the last step. */
        sim->had_event = true;
        sim->last_active = sim->tick;
        if (sim->clock.stepped && sim->host.net->stop != NULL)
            sim->stop_alarm = sim->tick + 1;
    } else if (sim->stop == GN_STOP_QUIESCENT && !limit.every_tick) {
        return GN_OK;
    }
    sim->stop = GN_RUNNING;
    sim->interrupted = false;
    sim->running = true;
    if (!sim->started)
        start(sim);
    run_steps(sim, limit);
    if (sim->stop != GN_RUNNING && sim->host.net->scripts.on_end != NULL && !gni_sim_failed(sim))
        gni_act(sim, sim->host.net->scripts.on_end, NULL);
    sim->running = false;
    probe->flags = 0;
    probe->function = NULL;
    probe->subject = NULL;
    return gni_sim_status(sim, error);
}

gn_status gn_sim_step(gn_sim *sim, gn_error *error)
{
    return proceed(sim, (stretch){.pause = GNI_NEVER, .single = true}, error);
}

gn_status gni_sim_tick(gn_sim *sim, gn_error *error)
{
    return proceed(sim, (stretch){.pause = GNI_NEVER, .single = true, .every_tick = sim->clock.stepped}, error);
}

void gni_sim_catch_up(gn_sim *sim, double time)
{
    gni_tick pause = gni_tick_after(&sim->clock, time);
    proceed(sim, (stretch){.pause = pause, .follows = true}, NULL);
    if (sim->step > 0 && pause > sim->tick + 1 && sim->stop == GN_RUNNING)
        set_clock(sim, sim->clock.stepped ? pause - 1 : gni_tick_of(&sim->clock, time));
}

double gni_sim_next_time(gn_sim *sim)
{
    gni_tick certain = next_certain_tick(sim, false), planned = gni_agenda_earliest(&sim->agenda);
    gni_tick tick = certain < planned ? certain : planned;
    return tick == GNI_NEVER || sim->stop != GN_RUNNING || only_periods_remain(sim) ? INFINITY
                                                                                    : gni_time_of(&sim->clock, tick);
}

gn_status gn_sim_advance(gn_sim *sim, double time, gn_error *error)
{
    if (isnan(time))
        return gni_fail(error, GN_ERR_ARGUMENT, "gn_sim_advance: the time is not a number");
    return proceed(sim, (stretch){.pause = gni_tick_of(&sim->clock, gn_sim_round_time(sim, time))}, error);
}

gn_status gn_sim_run(gn_sim *sim, gn_error *error)
{
    return proceed(sim, (stretch){.pause = GNI_NEVER}, error);
}
