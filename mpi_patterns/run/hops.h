/* A message's way across the links of a topology. */
#ifndef MPI_PATTERNS_RUN_HOPS_H
#define MPI_PATTERNS_RUN_HOPS_H

#include "mpi_patterns/run/state.h"

/** Whether a send's message uses links, which one inside a node does not. */
GNI_INLINE bool gnmpii_is_routed(const gnmpi_run *run, const gnmpii_payload *send)
{
    uint32_t per_node = (uint32_t)run->costs.machine.ranks_per_node;
    return GNI_UNLIKELY(run->fabric != NULL) && send->rank / per_node != (uint32_t)run->ops[send->op].peer / per_node;
}

/** Puts a new message at its sender's node. */
void gnmpii_plan_route(const gnmpi_run *run, gnmpii_payload *message);
/** The message's first byte has reached a node: it queues for the next link, and is held until it is across. */
void gnmpii_reach_route(gnmpi_run *run, gn_token *token);

#endif
