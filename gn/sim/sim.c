/* Making and destroying a run. */
#include "base/error.h"
#include "gn/sim/activity.h"
#include "gn/sim/failure.h"
#include "gn/sim/lookup.h"
#include "gn/sim/merge.h"
#include "gn/sim/state.h"
#include "gn/sim/subnets.h"
#include "gn/sim/transitions.h"
#include "gn/sim/wait_queue.h"

#include <stdlib.h>

enum { DEFAULT_STEPS = 256 };

gn_sim_options gn_sim_defaults(void)
{
    return (gn_sim_options){
        .seed = 1,
        .until = NAN,
        .limits = {.tokens = 5000000,
                   .script_memory = (size_t)1 << 30,
                   .script_steps = 100000000,
                   .instant_events = 10000000},
    };
}

static void init_place(gni_place_state *place, const gn_net *net, const gni_place *model)
{
    const gni_transition *taker = model->taker != GN_NO_INDEX ? &net->transitions.items[model->taker] : NULL;
    *place = (gni_place_state){
        .model = model,
        .tokens = {&place->tokens, &place->tokens},
        .is_idle = true,
        .capacity = model->spec.capacity < UINT32_MAX ? (uint32_t)model->spec.capacity : UINT32_MAX,
        .arcs = model->arcs,
        .arc_count = model->arc_count,
        .characteristic = model->characteristic,
        .delay = model->delay,
        .route = model->arc_count > 0 && gni_arc_is_routed(model->arcs) ? model->arcs->predicate : NULL,
        .split = taker != NULL ? taker->split : NULL,
        .degrees = taker != NULL ? taker->degrees : GN_NO_INDEX,
        .is_exit = taker == NULL && model->feeder != GN_NO_INDEX && !model->spec.keep,
        .has_taker = taker != NULL,
        .moves_all = taker != NULL && taker->spec.moves_all && !net->spec.visit_by_tokens,
        .merges = model->spec.merge,
        .has_activity = model->spec.activity != GN_IDLE,
        .in_type = model->term_count > 0,
    };
    /* A lone move cannot exceed the capacity for a step. */
    place->limits_per_period = taker != NULL && taker->spec.capacities_per_period;
    place->has_arc_limits =
        taker != NULL && taker->spec.capacities != NULL && (place->moves_all || place->limits_per_period);
}

static bool init_places(gn_sim *sim)
{
    const gn_net *net = sim->host.net;
    size_t count = net->places.count;
    sim->places = calloc(count + 1, sizeof *sim->places);
    sim->by_rank = calloc(count + 1, sizeof *sim->by_rank);
    if (sim->places == NULL || sim->by_rank == NULL || !gni_worklist_init(&sim->due_places, count))
        return false;
    if (net->spec.visit_by_tokens && !gni_contest_init(&sim->visit.contest, count))
        return false;
    for (uint32_t rank = 0; rank < count; rank++) {
        const gni_place *model = &net->places.items[net->visit_order[rank]];
        gni_place_state *place = sim->by_rank[rank] = &sim->places[net->visit_order[rank]];
        init_place(place, net, model);
        place->rank = rank;
        gn_sim_place_chars(sim, net->visit_order[rank], false);
        if (place->has_arc_limits &&
            (place->crossings = calloc(place->arc_count + 1, sizeof *place->crossings)) == NULL)
            return false;
        if (place->merges && model->merge_key != NULL && !gni_merge_index_create(place))
            return false;
    }
    return true;
}

static gni_shape shape_of(const gn_sim *sim, const gni_place_state *place)
{
    if (place->transition != NULL || place->split != NULL || place->degrees != GN_NO_INDEX || place->has_arc_limits ||
        place->arc_count > GNI_SET_ARCS)
        return GNI_GENERAL;
    for (uint32_t arc = 0; arc < place->arc_count; arc++)
        if (sim->places[place->arcs[arc].target].merges || sim->places[place->arcs[arc].target].wait_queues != NULL)
            return GNI_GENERAL;
    return place->arc_count == 1 && place->arcs->predicate == NULL && !place->moves_all ? GNI_DIRECT : GNI_PLAIN;
}

static void find_shapes(gn_sim *sim)
{
    for (gni_place_state *place = sim->places; place != sim->places + sim->host.net->places.count; place++) {
        place->shape = shape_of(sim, place);
        place->sole_target = place->shape == GNI_DIRECT ? &sim->places[place->arcs->target] : NULL;
    }
}

/* A grid that has met random durations examines no more, so it is shown the constant ones first. */
static void init_time_grid(gn_sim *sim)
{
    const gni_scripts *scripts = sim->host.scripts;
    sim->grid = gni_time_grid_create();
    for (size_t i = 0; i < scripts->functions.count; i++)
        if (scripts->functions.items[i]->kind == GNI_CONSTANT && scripts->functions.items[i]->role == GNI_ROLE_MEASURE)
            gni_time_grid_admit(&sim->grid, gni_as_number(scripts->functions.items[i]->constant));
}

static void init_clock(gn_sim *sim)
{
    const gn_net_spec *spec = &sim->host.net->spec;
    init_time_grid(sim);
    sim->clock = gni_clock_create(spec);
    if (!sim->clock.stepped)
        sim->clock.start = gn_sim_round_time(sim, spec->time_start);
    sim->host.now = sim->clock.start;
    sim->tick = sim->last_active = gni_tick_of(&sim->clock, sim->clock.start);
    sim->stop_alarm = GNI_NEVER;
    sim->end_time = gn_sim_round_time(sim, isnan(sim->host.options.until) ? spec->horizon : sim->host.options.until);
    if (isnan(sim->end_time))
        sim->end_time = sim->clock.stepped ? gni_time_of(&sim->clock, DEFAULT_STEPS) : INFINITY;
    sim->end_time = fmax(sim->end_time, sim->clock.start);
    sim->horizon = gni_tick_of(&sim->clock, sim->end_time);
    gni_agenda_init(&sim->agenda, sim, sim->tick);
}

double gn_sim_round_time(gn_sim *sim, double time)
{
    return gni_time_on_grid(&sim->grid, time);
}

gn_status gn_sim_create(const gn_net *net, const gn_sim_options *options, gn_sim **out, gn_error *error)
{
    if (out != NULL)
        *out = NULL;
    if (net == NULL || out == NULL)
        return gni_fail(error, GN_ERR_ARGUMENT, "gn_sim_create needs a net and a place for the result");
    if (net->lacks_code != NULL)
        return gni_fail_at(error, GN_ERR_MODEL, (gn_origin){.file = net->spec.origin.file},
                           "the net cannot run until these have code as well as words: %s", net->lacks_code);
    gn_sim *sim = calloc(1, sizeof *sim);
    if (sim == NULL)
        return gni_fail_memory(error);
    sim->host.net = net;
    sim->host.scripts = &net->scripts;
    sim->host.options = options != NULL ? *options : gn_sim_defaults();
    sim->has_step_functions = net->stop != NULL || net->scripts.on_step != NULL;
    init_clock(sim);
    gni_random_seed(&sim->random, sim->host.options.seed);
    gni_pool_init(sim);
    if (!init_places(sim) || !gni_wait_queues_init(sim) || !gni_transition_states_init(sim) ||
        !gni_source_states_init(sim) ||
        (net->scripts.program != NULL && (sim->vm = gni_vm_create(sim, net->scripts.program)) == NULL))
        gni_sim_out_of_memory(sim);
    else
        find_shapes(sim);

    gn_status status = gni_sim_status(sim, error);
    if (status == GN_OK)
        *out = sim;
    else
        gn_sim_destroy(sim);
    return status;
}

static void release_place(gni_place_state *place)
{
    gni_queue_release(&place->queue);
    for (size_t i = 0; i < place->group_capacity; i++)
        gni_queue_release(&place->groups[i].queue);
    if (place->waiting_sources != NULL)
        gni_queue_release(place->waiting_sources);
    gni_wait_queues_release(place);
    gni_merge_index_destroy(place->keys);
    free(place->waiting_sources);
    free(place->groups);
    free(place->waits);
    free(place->crossings);
}

void gn_sim_destroy(gn_sim *sim)
{
    if (sim == NULL)
        return;
    /* Objects on the heap may still refer to what the VM owns. */
    gni_heap_release(&sim->host.heap);
    gni_subnet_runs_release(sim);
    gni_lookups_release(sim);
    gni_contest_release(&sim->visit.contest);
    if (sim->vm != NULL)
        gni_vm_destroy(sim->vm);
    for (size_t i = 0; sim->places != NULL && i < sim->host.net->places.count; i++)
        release_place(&sim->places[i]);
    gni_worklist_release(&sim->due_places);
    gni_worklist_release(&sim->due_sources);
    gni_worklist_release(&sim->due_transitions);
    gni_watches_release(&sim->watches);
    gni_activities_destroy(sim->activities);
    gni_agenda_release(&sim->agenda);
    gni_pool_release(&sim->pool);
    gni_map_release(&sim->prefix_ids);
    void *blocks[] = {sim->places,
                      sim->by_rank,
                      sim->sources,
                      sim->transitions.items,
                      sim->true_operands,
                      sim->baseline,
                      sim->fresh.items,
                      sim->absorbers.items,
                      sim->visit.deferred.items,

                      sim->visit.branches.items,
                      sim->observers.items,
                      sim->prefixes.items,
                      sim->id.items,
                      sim->host.probe.reads.items,
                      sim};
    for (size_t i = 0; i < GNI_LENGTH(blocks); i++)
        free(blocks[i]);
}

gn_status gni_sim_status(gn_sim *sim, gn_error *error)
{
    if (!gni_sim_failed(sim))
        return GN_OK;
    sim->stop = GN_STOP_FAILED;
    if (error != NULL)
        *error = sim->host.failure;
    return sim->host.failure.status;
}

void gn_sim_observe(gn_sim *sim, const gn_observer *observer)
{
    if (!GNI_PUSH(sim->observers, *observer))
        gni_sim_out_of_memory(sim);
}

const gn_net *gn_sim_net(const gn_sim *sim)
{
    return sim->host.net;
}

void *gn_sim_user(const gn_sim *sim)
{
    return sim->host.options.user;
}

gn_stop gn_sim_stop(const gn_sim *sim)
{
    return gni_sim_failed(sim) ? GN_STOP_FAILED : sim->stop;
}
