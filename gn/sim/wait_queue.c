/* A place with a capacity that many inputs compete for. Waking them all for each departure would cost as much as there
 * are, so only the first is woken, and after its visit it wakes the next if there is still room.
 *
 * A place loses tokens before the Move phase, or in its own visit. The inputs that are visited after it can use that
 * room in the same step and the others only in the next, so each of the two sorts waits in a queue of its own. */
#include "gn/sim/motion.h"

#include <stdlib.h>

enum { MOST_FOR_A_LIST = 6, QUEUES = 2 };

bool gni_wait_queues_init(gn_sim *sim)
{
    const gn_net *net = sim->host.net;
    if (net->spec.visit_by_tokens) /* Then the order of the inputs says nothing about who gets the room. */
        return true;
    for (gni_place_state *place = sim->places; place != sim->places + net->places.count; place++) {
        gn_index feeder = place->model->feeder;
        if (feeder == GN_NO_INDEX || place->capacity == UINT32_MAX ||
            net->transitions.items[feeder].spec.input_count <= MOST_FOR_A_LIST)
            continue;
        place->flags |= GNI_PLACE_HAS_WAIT_QUEUES;
        if ((place->wait_queues = calloc(QUEUES, sizeof *place->wait_queues)) == NULL)
            return false;
    }
    return true;
}

void gni_wait_queues_release(gni_place_state *place)
{
    for (size_t queue = 0; place->wait_queues != NULL && queue < QUEUES; queue++)
        gni_queue_release(&place->wait_queues[queue]);
    free(place->wait_queues);
}

static gni_queue *queue_for(const gni_place_state *place, const gni_place_state *target)
{
    return &target->wait_queues[place->rank > target->rank];
}

void gni_wait_queue_join(gn_sim *sim, gni_wait *wait, gni_place_state *target)
{
    gni_entry entry = {.arrival = wait->place->rank, .wait = wait};
    if (!gni_queue_push(queue_for(wait->place, target), entry, gni_entry_is_always_live, NULL))
        gni_sim_out_of_memory(sim);
}

static void wake_first(gn_sim *sim, gni_queue *queue)
{
    if (queue->live == 0)
        return;
    const gni_entry *first = gni_queue_first(queue, gni_entry_is_always_live, NULL);
    gni_wait *wait = first->wait;
    gni_queue_take(queue, first);
    gni_place_make_due(sim, wait->place);
    wait->place->woken_from_queue = wait->woken = true;
    wait->place = NULL;
}

void gni_wait_queues_wake_first(gn_sim *sim, gni_place_state *target)
{
    for (size_t queue = 0; queue < QUEUES; queue++)
        wake_first(sim, &target->wait_queues[queue]);
}

void gni_wait_queues_wake_all(gn_sim *sim, gni_place_state *target)
{
    while (target->wait_queues[0].live + target->wait_queues[1].live > 0)
        gni_wait_queues_wake_first(sim, target);
}

void gni_wait_queues_wake_next(gn_sim *sim, gni_place_state *place)
{
    place->woken_from_queue = false;
    for (uint32_t arc = 0; arc < place->arc_count; arc++) {
        gni_place_state *target = &sim->places[place->arcs[arc].target];
        if (place->waits[arc].woken && gni_place_accepts(target, NULL))
            wake_first(sim, queue_for(place, target));
        place->waits[arc].woken = false;
    }
}
