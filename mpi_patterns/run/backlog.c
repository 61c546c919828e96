#include "mpi_patterns/run/backlog.h"

#include "mpi_patterns/run/dispatch.h"

#include <math.h>

typedef struct gnmpii_backlog {
    gnmpii_queue queue; /* Without the leader. */
    double woken_at;    /* When the leader last left the queue for its receiver. */
    bool has_leader;
} backlog;

static const uint32_t ALL_SENDERS = UINT32_MAX;

/* The backlog of the send's receiving CPU: from its own sender, or else from all. NULL if the run has failed. */
static backlog *backlog_of(gnmpi_run *run, const gnmpii_payload *send, bool from_all)
{
    const gnmpii_payload *receive = gnmpii_payload_of(send->partner);
    const gnmpii_op *op = &run->ops[send->op];
    uint32_t sender =
        from_all ? ALL_SENDERS : gnmpii_rank_state_of(run, send->rank, op->cpu, op->nic) - run->rank_states;
    uint64_t receiver = gnmpii_rank_state_of(run, receive->rank, run->ops[receive->op].cpu, 0) - run->rank_states;
    uint64_t key = receiver << 32 | sender;
    uint32_t number = gni_map_find_key(&run->backlog_numbers, key);
    if (number != GNI_NOT_FOUND)
        return &run->backlogs.items[number];
    number = (uint32_t)run->backlogs.count;
    if (GNI_PUSH(run->backlogs, (backlog){0}) && gni_map_set_key(&run->backlog_numbers, key, number))
        return &run->backlogs.items[number];
    gnmpii_abandon_for_memory(run);
    return NULL;
}

void gnmpii_join_backlog(gnmpi_run *run, gn_token *token, gnmpii_instant free)
{
    gnmpii_payload *send = gnmpii_payload_of(token);
    backlog *own = backlog_of(run, send, false);
    if (own == NULL)
        return;
    if (own->has_leader && !send->leads_backlog) {
        gnmpii_wait_in_queue(run, &own->queue, token, (gnmpii_instant){INFINITY, free.cause});
        return;
    }
    own->has_leader = send->leads_backlog = true;
    backlog *all = backlog_of(run, send, true);
    if (all == NULL)
        return;
    send->in_receiver_queue = true;
    gnmpii_wait_in_queue(run, &all->queue, token, free);
}

void gnmpii_leave_receiver_queue(gnmpi_run *run, gnmpii_payload *send)
{
    send->in_receiver_queue = false;
    backlog_of(run, send, false)->woken_at = run->now.time;
    gnmpii_leave_queue(run, &backlog_of(run, send, true)->queue, send, run->now);
}

/* Backlogs that were woken together take turns by age. Otherwise the one that was woken first goes first. */
static bool goes_ahead(gnmpi_run *run, const gn_token *other, const gn_token *next, double woken_at)
{
    return gnmpii_payload_of(other)->leads_backlog &&
           backlog_of(run, gnmpii_payload_of(other), false)->woken_at == woken_at &&
           gn_token_priority(run->sim, other) > gn_token_priority(run->sim, next);
}

/* Puts `next` in the queue for the sender's NIC, where it would be if it had been woken with the leader. */
static void insert_after_leader(gnmpi_run *run, gn_token *leader, gn_token *next, double woken_at)
{
    const gnmpii_payload *send = gnmpii_payload_of(leader);
    gnmpii_queue *queue = &gnmpii_queues_of(run, send->rank, &run->ops[send->op])->transfers;
    gn_token *ahead = goes_ahead(run, queue->last, next, woken_at) ? queue->last : leader;
    while (ahead != queue->last && goes_ahead(run, gnmpii_payload_of(ahead)->behind, next, woken_at))
        ahead = gnmpii_payload_of(ahead)->behind;
    gnmpii_payload_of(next)->in_queue = true;
    gnmpii_payload_of(next)->behind = gnmpii_payload_of(ahead)->behind;
    gnmpii_payload_of(ahead)->behind = next;
    queue->last = queue->last == ahead ? next : queue->last;
}

void gnmpii_leave_backlog(gnmpi_run *run, gn_token *leader)
{
    const gnmpii_payload *send = gnmpii_payload_of(leader);
    backlog *own = backlog_of(run, send, false);
    own->has_leader = own->queue.last != NULL;
    if (!own->has_leader)
        return;
    gn_token *next = gnmpii_payload_of(own->queue.last)->behind;
    gnmpii_leave_queue(run, &own->queue, gnmpii_payload_of(next), (gnmpii_instant){INFINITY, run->now.cause});
    gnmpii_payload_of(next)->leads_backlog = true;
    if (send->in_queue)
        insert_after_leader(run, leader, next, own->woken_at);
    else
        gnmpii_hold_until(run, next, run->now);
}
