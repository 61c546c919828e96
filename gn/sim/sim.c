/* Making and destroying a run. */
#include "base/error.h"
#include "gn/sim/state.h"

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

static void init_site(gni_site *site, const gn_net *net, const gni_place *place)
{
    const gni_transition *taker = place->taker != GN_NO_INDEX ? &net->transitions.items[place->taker] : NULL;
    *site = (gni_site){
        .place = place,
        .tokens = {&site->tokens, &site->tokens},
        .is_idle = true,
        .capacity = place->spec.capacity < UINT32_MAX ? (uint32_t)place->spec.capacity : UINT32_MAX,
        .arcs = place->arcs,
        .arc_count = place->arc_count,
        .characteristic = place->characteristic,
        .delay = place->delay,
        .route = place->arc_count > 0 && gni_arc_is_routed(place->arcs) ? place->arcs->predicate : NULL,
        .split = taker != NULL ? taker->split : NULL,
        .degrees = taker != NULL ? taker->degrees : GN_NO_INDEX,
        .is_exit = taker == NULL && place->feeder != GN_NO_INDEX && !place->spec.keep,
        .has_taker = taker != NULL,
        .moves_all = taker != NULL && taker->spec.moves_all,
        .merges = place->spec.merge,
        .has_activity = place->spec.activity != GN_IDLE,
        .in_type = place->term_count > 0,
    };
    /* A lone move cannot exceed the capacity for a step. */
    site->limits_per_period = taker != NULL && taker->spec.capacities_per_period;
    site->has_arc_limits =
        taker != NULL && taker->spec.capacities != NULL && (site->moves_all || site->limits_per_period);
}

static bool init_sites(gn_sim *sim)
{
    const gn_net *net = sim->host.net;
    size_t count = net->places.count;
    sim->sites = calloc(count + 1, sizeof *sim->sites);
    sim->by_rank = calloc(count + 1, sizeof *sim->by_rank);
    if (sim->sites == NULL || sim->by_rank == NULL || !gni_worklist_init(&sim->due_sites, count))
        return false;
    for (uint32_t rank = 0; rank < count; rank++) {
        const gni_place *place = &net->places.items[net->visit_order[rank]];
        gni_site *site = sim->by_rank[rank] = &sim->sites[net->visit_order[rank]];
        init_site(site, net, place);
        site->rank = rank;
        gn_sim_place_chars(sim, net->visit_order[rank], false);
        if (site->has_arc_limits && (site->crossings = calloc(site->arc_count + 1, sizeof *site->crossings)) == NULL)
            return false;
        if (site->merges && place->merge_key != NULL && !gni_merge_index_create(site))
            return false;
    }
    return true;
}

static gni_shape shape_of(const gn_sim *sim, const gni_site *site)
{
    if (site->gate != NULL || site->split != NULL || site->degrees != GN_NO_INDEX || site->has_arc_limits ||
        site->arc_count > GNI_SET_ARCS)
        return GNI_GENERAL;
    for (uint32_t arc = 0; arc < site->arc_count; arc++)
        if (sim->sites[site->arcs[arc].target].merges || sim->sites[site->arcs[arc].target].throng != NULL)
            return GNI_GENERAL;
    return site->arc_count == 1 && site->arcs->predicate == NULL && !site->moves_all ? GNI_DIRECT : GNI_PLAIN;
}

static void find_shapes(gn_sim *sim)
{
    for (gni_site *site = sim->sites; site != sim->sites + sim->host.net->places.count; site++) {
        site->shape = shape_of(sim, site);
        site->sole_target = site->shape == GNI_DIRECT ? &sim->sites[site->arcs->target] : NULL;
    }
}

static void init_clock(gn_sim *sim)
{
    const gn_net_spec *spec = &sim->host.net->spec;
    sim->clock = gni_clock_create(spec);
    sim->host.now = spec->time_start;
    sim->tick = sim->last_active = gni_tick_of(&sim->clock, spec->time_start);
    sim->stop_alarm = GNI_NEVER;
    sim->end_time = isnan(sim->host.options.until) ? spec->horizon : sim->host.options.until;
    if (isnan(sim->end_time))
        sim->end_time = sim->clock.stepped ? gni_time_of(&sim->clock, DEFAULT_STEPS) : INFINITY;
    sim->end_time = fmax(sim->end_time, spec->time_start);
    sim->horizon = gni_tick_of(&sim->clock, sim->end_time);
    gni_agenda_init(&sim->agenda, sim, sim->tick);
}

gn_status gn_sim_create(const gn_net *net, const gn_sim_options *options, gn_sim **out, gn_error *error)
{
    if (out != NULL)
        *out = NULL;
    if (net == NULL || out == NULL)
        return gni_fail(error, GN_ERR_ARGUMENT, "gn_sim_create needs a net and a place for the result");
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
    if (!init_sites(sim) || !gni_throngs_init(sim) || !gni_gates_init(sim) || !gni_inlets_init(sim) ||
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

static void release_site(gni_site *site)
{
    gni_queue_release(&site->queue);
    for (size_t i = 0; i < site->lane_capacity; i++)
        gni_queue_release(&site->lanes[i].queue);
    if (site->entrants != NULL)
        gni_queue_release(site->entrants);
    gni_throng_release(site);
    gni_merge_index_destroy(site->keys);
    free(site->entrants);
    free(site->lanes);
    free(site->waits);
    free(site->crossings);
}

void gn_sim_destroy(gn_sim *sim)
{
    if (sim == NULL)
        return;
    /* Objects on the heap may still refer to what the VM owns. */
    gni_heap_release(&sim->host.heap);
    gni_insets_release(sim);
    gni_lookups_release(sim);
    if (sim->vm != NULL)
        gni_vm_destroy(sim->vm);
    for (size_t i = 0; sim->sites != NULL && i < sim->host.net->places.count; i++)
        release_site(&sim->sites[i]);
    gni_worklist_release(&sim->due_sites);
    gni_worklist_release(&sim->due_inlets);
    gni_worklist_release(&sim->due_gates);
    gni_watches_release(&sim->watches);
    gni_activities_destroy(sim->activities);
    gni_agenda_release(&sim->agenda);
    gni_pool_release(&sim->pool);
    gni_map_release(&sim->stem_ids);
    void *blocks[] = {sim->sites,
                      sim->by_rank,
                      sim->inlets,
                      sim->gates.items,
                      sim->true_operands,
                      sim->baseline,
                      sim->fresh.items,
                      sim->absorbers.items,
                      sim->visit.deferred.items,

                      sim->visit.branches.items,
                      sim->observers.items,
                      sim->stems.items,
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
