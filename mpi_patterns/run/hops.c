/* Switching is cut-through with unlimited buffers. A message's first byte goes on as soon as it has a channel, and the
 * rest follow it. Messages book a link's channels in the order in which they reach it, so each hop is one move of a
 * token.
 */
#include "mpi_patterns/run/hops.h"

#include "mpi_patterns/run/dispatch.h"
#include "mpi_patterns/run/fabric.h"
#include "mpi_patterns/run/step.h"
#include "mpi_patterns/run/trail.h"

void gnmpii_plan_route(const gnmpi_run *run, gnmpii_payload *message)
{
    topo_node destination = gnmpii_node_of(run->fabric, (uint32_t)run->ops[message->op].peer);
    message->node = gnmpii_node_of(run->fabric, message->rank);
    message->hops_left = gnmpii_hops_between(run->fabric, message->node, destination);
}

void gnmpii_reach_route(gnmpi_run *run, gn_token *token)
{
    if (GNI_UNLIKELY(run->trail_count >= run->compact_at) && !gnmpii_compact_trail(run))
        return;
    gnmpii_payload *message = gnmpii_payload_of(token);
    uint32_t receiver = (uint32_t)run->ops[message->op].peer;
    gnmpii_link *link = gnmpii_next_link(run->fabric, &message->node, gnmpii_node_of(run->fabric, receiver));
    gnmpii_instant start = gnmpii_await_channel(run->fabric, link, run->now);
    if (GNI_UNLIKELY(run->fabric->channels.failed)) {
        gnmpii_abandon_for_memory(run);
        return;
    }
    step crossing = begin_step(run, start, message->op, gnmpii_cost_of(run, message));
    gnmpii_occupy_channel(link, start.time, after(crossing, GNMPII_OCCUPYING));

    gnmpii_span span = --message->hops_left > 0 ? GNMPII_HOPPING : GNMPII_FLYING;
    double wait = (start.time - run->now.time) / crossing.cost->stretch;
    communicate(run, crossing, receiver, run->now.time, wait + gnmpii_span_length(span, crossing.cost));
    if (span == GNMPII_FLYING)
        message->stage = run->offloads ? GNMPII_TO_LAND : GNMPII_TO_DELIVER;
    gnmpii_hold_until(run, token, after(crossing, span));
}
