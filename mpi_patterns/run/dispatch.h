/* When tokens are made and when their holds end: dependencies, tickets, and queues for busy CPUs and NICs.
 *
 * Tokens that need the same CPU and NIC wait in one queue, and only the first has a finite hold. So a token is tried a
 * few times at most, however many wait with it. */
#ifndef MPI_PATTERNS_RUN_DISPATCH_H
#define MPI_PATTERNS_RUN_DISPATCH_H

#include "mpi_patterns/run/state.h"

/** A token outside the net. NULL if the run has failed. */
GNI_INLINE gn_token *gnmpii_draft(gnmpi_run *run, uint32_t op, uint32_t rank, gnmpii_stage stage)
{
    gn_token *token = gn_sim_draft_token(run->sim);
    if (token != NULL)
        *gnmpii_payload_of(token) = (gnmpii_payload){.op = op, .rank = rank, .stage = stage};
    return token;
}

GNI_INLINE void gnmpii_enter(gnmpi_run *run, gn_token *draft, gnmpii_place place, double priority, gnmpii_instant until)
{
    gnmpii_payload_of(draft)->cause = until.cause;
    gn_token_enter(run->sim, draft, place, priority, until.time);
}

/** Tokens are numbered as they become ready, and a lower ticket goes first. Gives the priority of the next. */
GNI_INLINE double gnmpii_take_ticket(gnmpi_run *run)
{
    return -++run->tickets;
}

void gnmpii_hold_until(gnmpi_run *run, gn_token *token, gnmpii_instant end);

/** When the CPU and the NIC that a token needs at its stage are both free. */
GNI_INLINE gnmpii_instant gnmpii_resources_free(const gnmpi_run *run, const gnmpii_payload *payload, gnmpii_stage stage)
{
    const gnmpii_op *op = &run->ops[payload->op];
    size_t rank = stage == GNMPII_TO_DELIVER ? (size_t)op->peer : payload->rank;
    gnmpii_instant cpu = gnmpii_cpu_of(run, rank, op)->free;
    if (stage == GNMPII_TO_COMPUTE || stage == GNMPII_TO_POST || run->offloads)
        return cpu;
    const gnmpii_nic *nic = gnmpii_nic_of(run, rank, op);
    return gnmpii_later(cpu, stage == GNMPII_TO_SEND ? nic->tx : nic->rx);
}

/** Joins the queue unless it is in it, and if it is the first, waits until `free`. */
void gnmpii_wait_in_queue(gnmpi_run *run, gnmpii_queue *queue, gn_token *token, gnmpii_instant free);
void gnmpii_wait_for_resources(gnmpi_run *run, gn_token *token);
/** If the token was in a queue, hands its turn to the next, which waits until `free`. */
void gnmpii_leave_queue(gnmpi_run *run, gnmpii_queue *queue, gnmpii_payload *payload, gnmpii_instant free);

/** The same for a send as it starts. */
void gnmpii_leave_sends(gnmpi_run *run, gn_token *token, gnmpii_instant free);

/* These two add to the batch the operations that had nothing else to wait for. */
void gnmpii_start(gnmpi_run *run, uint32_t op);
void gnmpii_finish(gnmpi_run *run, uint32_t op, gnmpii_instant end);
/** Turns the batch into tokens: sends, then receives, then computations. */
void gnmpii_release(gnmpi_run *run, uint32_t rank);
/** Counts each operation's prerequisites, and releases those that have none. */
void gnmpii_release_roots(gnmpi_run *run);

#endif
