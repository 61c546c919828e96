/* The Enter phase: plain tokens and generators. A generator's waiting tokens are all alike, so it only counts them. */
#include "gn/sim/motion.h"
#include "gn/sim/names.h"
#include "gn/sim/subnets.h"

#include <stdlib.h>

static void set_next_time(const gn_sim *sim, gni_source_state *source, double time)
{
    source->next_time = time;
    source->next_tick = gni_tick_of(&sim->clock, time);
}

static void plan_next_period(gn_sim *sim, gni_source_state *source)
{
    set_next_time(sim, source, gn_sim_round_time(sim, source->periods++ * source->model->spec.period));
}

static void plan_first_period(gn_sim *sim, gni_source_state *source)
{
    double from = fmax(source->next_time, sim->host.now), period = source->model->spec.period;
    gni_time_grid_admit(&sim->grid, period);
    source->periods = round(from / period);
    plan_next_period(sim, source);
    if (source->next_time < from - (sim->clock.stepped ? GNI_STEP_TOLERANCE * sim->clock.step : 0))
        plan_next_period(sim, source);
}

bool gni_source_states_init(gn_sim *sim)
{
    const gn_net *net = sim->host.net;
    size_t sources = net->sources.count + net->subnets.count;
    sim->sources = calloc(sources + 1, sizeof *sim->sources);
    if (sim->sources == NULL || !gni_worklist_init(&sim->due_sources, sources))
        return false;
    for (uint32_t i = 0; i < net->sources.count && !gni_sim_failed(sim); i++) {
        const gni_source *model = &net->sources.items[i];
        double count = model->spec.kind == GN_SOURCE_TOKEN ? 1 : model->spec.count;
        gni_source_state *source = &sim->sources[i];
        *source = (gni_source_state){
            .model = model,
            .index = i,
            .host = &sim->places[model->host],
            .token = gni_token_declare(sim, model->spec.id, model->chars, model->spec.char_count),
            .closes = gni_tick_of(&sim->clock, gn_sim_round_time(sim, model->spec.leaving)),
            .to_make = count < 0x1p63 ? (uint64_t)count : UINT64_MAX,
        };
        if (source->token != NULL)
            source->token->priority = model->spec.priority;
        set_next_time(sim, source, gn_sim_round_time(sim, model->spec.entering));
        if (model->spec.kind == GN_SOURCE_PERIODIC)
            plan_first_period(sim, source);
        gni_worklist_add(&sim->due_sources, i);
    }
    return gni_subnet_runs_init(sim);
}

GNI_INLINE void make_one(gni_source_state *source)
{
    source->to_make--;
    source->waiting++;
}

GNI_INLINE void make_by_interval(gn_sim *sim, gni_source_state *source)
{
    const gni_function *function = source->model->interval;
    for (size_t made = 0; source->next_tick <= sim->tick && !gni_sim_failed(sim); made++) {
        make_one(source);
        if (source->to_make == 0)
            return;
        double interval = gni_measure(sim, function, NULL);
        if (GNI_UNLIKELY(interval < 0))
            gni_sim_fail(sim, GN_ERR_RUN, "the interval is negative");
        if (GNI_UNLIKELY(made >= sim->host.options.limits.tokens))
            gni_fail_overpopulated(sim, function->spec->origin);
        set_next_time(sim, source, gni_time_after(&sim->grid, source->next_time, interval));
        if (sim->clock.stepped)
            sim->rounded_delays += gni_falls_short_of(&sim->clock, interval, gni_steps_in(&sim->clock, interval));
    }
}

GNI_NOINLINE static void make_by_period(gn_sim *sim, gni_source_state *source)
{
    for (size_t made = 0; source->next_tick <= sim->tick && source->to_make > 0 && !gni_sim_failed(sim); made++) {
        make_one(source);
        if (made >= sim->host.options.limits.tokens)
            gni_fail_overpopulated(sim, source->model->spec.origin);
        plan_next_period(sim, source);
    }
}

GNI_NOINLINE static void make_by_condition(gn_sim *sim, gni_source_state *source)
{
    const gni_function *predicate = source->model->predicate;
    if (predicate == NULL || gni_test_condition(sim, predicate, &source->next_tick)) {
        make_one(source);
        source->next_tick = sim->tick + 1;
    } else {
        gni_watch_reads(sim, gni_sleeper(GNI_SLEEPER_SOURCE, source), 0);
        source->listening = true;
    }
}

GNI_INLINE void make_due_tokens(gn_sim *sim, gni_source_state *source)
{
    switch (source->model->spec.kind) {
    case GN_SOURCE_INTERVAL:
        make_by_interval(sim, source);
        break;
    case GN_SOURCE_TOKEN:
        make_one(source);
        break;
    case GN_SOURCE_PERIODIC:
        make_by_period(sim, source);
        break;
    case GN_SOURCE_CONDITIONAL:
        make_by_condition(sim, source);
        break;
    case GN_SOURCE_RANDOM:
        if (gn_sim_uniform(sim) < 0.5)
            make_one(source);
        source->next_tick = sim->tick + 1;
        break;
    }
}

GNI_INLINE void enter(gn_sim *sim, gn_token *token, gni_place_state *host)
{
    gni_token_enter(sim, token, host);
    gni_token_finish_arrival(sim, token, host, sim->host.net->spec.char_on_entry ? host->characteristic : NULL, true);
    gni_emit(sim, GN_EVENT_ENTER, token, host, NULL, true);
}

void gni_token_admit(gn_sim *sim, gn_token *token, gn_index place)
{
    gni_place_state *state = &sim->places[place];
    if (state->count >= state->capacity)
        gni_sim_fail_at(sim, GN_ERR_RUN, state->model->spec.origin, token, "the entry '%s' is full",
                        state->model->spec.id);
    else
        enter(sim, token, state);
    gni_note_flag(sim, GNI_HAD_EFFECT);
}

GNI_INLINE void let_in(gn_sim *sim, gni_source_state *source)
{
    gni_place_state *host = source->host;
    gn_token *token = source->token;
    source->waiting--;
    if (source->model->spec.kind != GN_SOURCE_TOKEN) {
        if ((token = gni_token_clone(sim, source->token)) == NULL)
            return;
        gni_name_next(token, source->token->prefix);
    } else if (sim->tick < source->closes) {
        gni_token_set_leaving(sim, token, source->closes);
    } else {
        return;
    }
    enter(sim, token, host);
}

GNI_NOINLINE static void wait_for_room(gn_sim *sim, gni_source_state *source)
{
    gni_place_state *host = source->host;
    if (source->queued)
        return;
    if (host->waiting_sources == NULL)
        host->waiting_sources = calloc(1, sizeof *host->waiting_sources);
    gni_entry entry = {.arrival = source->index};
    if (host->waiting_sources == NULL || !gni_queue_push(host->waiting_sources, entry, gni_entry_is_always_live, NULL))
        gni_sim_out_of_memory(sim);
    source->queued = true;
    host->flags |= GNI_PLACE_AWAITED;
}

static void wake_first_source(gn_sim *sim, gni_place_state *place)
{
    const gni_entry *first = gni_queue_first(place->waiting_sources, gni_entry_is_always_live, NULL);
    gni_source_state *source = &sim->sources[first->arrival];
    gni_queue_take(place->waiting_sources, first);
    source->queued = false;
    gni_source_make_due(sim, source);
}

/* Only the first is woken, and it wakes the next if it leaves room. During the Enter phase all are woken, since the
 * first may have had its turn. */
void gni_place_wake_sources(gn_sim *sim, gni_place_state *place)
{
    for (bool first = true; place->waiting_sources->live > 0 && (first || sim->entering); first = false)
        wake_first_source(sim, place);
    if (place->waiting_sources->live > 0)
        place->flags |= GNI_PLACE_AWAITED;
}

GNI_INLINE void serve_source(gn_sim *sim, gni_source_state *source)
{
    gni_place_state *host = source->host;
    if (source->to_make > 0 && sim->tick < source->closes && (source->next_tick <= sim->tick || source->listening))
        make_due_tokens(sim, source);
    while (source->waiting > 0 && (GNI_LIKELY(host->count < host->capacity) || sim->host.net->spec.overfill) &&
           !gni_sim_failed(sim))
        let_in(sim, source);
    if (GNI_UNLIKELY(source->waiting > 0))
        wait_for_room(sim, source);
    else if (GNI_UNLIKELY(host->waiting_sources != NULL) && host->waiting_sources->live > 0 &&
             host->count < host->capacity)
        wake_first_source(sim, host);
    if (GNI_UNLIKELY(source->to_make == 0 || source->next_tick >= source->closes))
        source->next_tick = GNI_NEVER;
}

/** Gives whether the source is due again in the next step, as it is if its own token has woken it. */
GNI_INLINE bool serve(gn_sim *sim, uint32_t index)
{
    gni_source_state *source = &sim->sources[index];
    source->woken = false;
    if (gni_sim_failed(sim))
        return false;
    if (GNI_LIKELY(source->subnet == NULL))
        serve_source(sim, source);
    else
        gni_subnet_serve(sim, source);
    if (source->due != source->next_tick && source->next_tick > sim->tick && source->next_tick != GNI_NEVER)
        gni_agenda_add(&sim->agenda, source->next_tick, gni_sleeper(GNI_SLEEPER_SOURCE, source));
    source->due = source->next_tick;
    return source->woken;
}

GNI_HOT void gni_sources_enter(gn_sim *sim)
{
    sim->entering = true;
    GNI_WORKLIST_WALK(&sim->due_sources, serve, sim);
    sim->entering = false;
}

gn_token *gni_sim_declared_token(gn_sim *sim, gn_index source)
{
    return sim->sources[source].token;
}
