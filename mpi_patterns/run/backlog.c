#include "mpi_patterns/run/backlog.h"

#include "mpi_patterns/run/dispatch.h"

#include <math.h>

typedef struct gnmpii_backlog {
    gnmpii_line line; /* Without the leader. */
    double woken_at;  /* When the leader last left the line for its receiver. */
    bool has_leader;
} backlog;

static const uint32_t ALL_SENDERS = UINT32_MAX;

/* The backlog of the send's receiving CPU: from its own sender, or else from all. NULL if the run has failed. */
static backlog *backlog_of(gnmpi_run *run, const gnmpii_item *send, bool from_all)
{
    const gnmpii_item *receive = gnmpii_item_of(send->partner);
    const gnmpii_op *op = &run->ops[send->op];
    uint32_t sender = from_all ? ALL_SENDERS : gnmpii_station_of(run, send->rank, op->cpu, op->nic) - run->stations;
    uint64_t receiver = gnmpii_station_of(run, receive->rank, run->ops[receive->op].cpu, 0) - run->stations;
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
    gnmpii_item *send = gnmpii_item_of(token);
    backlog *own = backlog_of(run, send, false);
    if (own == NULL)
        return;
    if (own->has_leader && !send->leads_backlog) {
        gnmpii_wait_in_line(run, &own->line, token, (gnmpii_instant){INFINITY, free.cause});
        return;
    }
    own->has_leader = send->leads_backlog = true;
    backlog *all = backlog_of(run, send, true);
    if (all == NULL)
        return;
    send->in_receiver_line = true;
    gnmpii_wait_in_line(run, &all->line, token, free);
}

void gnmpii_leave_receiver_line(gnmpi_run *run, gnmpii_item *send)
{
    send->in_receiver_line = false;
    backlog_of(run, send, false)->woken_at = run->now.time;
    gnmpii_leave_line(run, &backlog_of(run, send, true)->line, send, run->now);
}

/* Backlogs that were woken together take turns by age. Otherwise the one that was woken first goes first. */
static bool goes_ahead(gnmpi_run *run, const gn_token *other, const gn_token *next, double woken_at)
{
    return gnmpii_item_of(other)->leads_backlog && backlog_of(run, gnmpii_item_of(other), false)->woken_at == woken_at &&
           gn_token_priority(run->sim, other) > gn_token_priority(run->sim, next);
}

/* Puts `next` in the line for the sender's NIC, where it would be if it had been woken with the leader. */
static void insert_after_leader(gnmpi_run *run, gn_token *leader, gn_token *next, double woken_at)
{
    const gnmpii_item *send = gnmpii_item_of(leader);
    gnmpii_line *line = &gnmpii_lines_of(run, send->rank, &run->ops[send->op])->transfers;
    gn_token *ahead = goes_ahead(run, line->last, next, woken_at) ? line->last : leader;
    while (ahead != line->last && goes_ahead(run, gnmpii_item_of(ahead)->behind, next, woken_at))
        ahead = gnmpii_item_of(ahead)->behind;
    gnmpii_item_of(next)->in_line = true;
    gnmpii_item_of(next)->behind = gnmpii_item_of(ahead)->behind;
    gnmpii_item_of(ahead)->behind = next;
    line->last = line->last == ahead ? next : line->last;
}

void gnmpii_leave_backlog(gnmpi_run *run, gn_token *leader)
{
    const gnmpii_item *send = gnmpii_item_of(leader);
    backlog *own = backlog_of(run, send, false);
    own->has_leader = own->line.last != NULL;
    if (!own->has_leader)
        return;
    gn_token *next = gnmpii_item_of(own->line.last)->behind;
    gnmpii_leave_line(run, &own->line, gnmpii_item_of(next), (gnmpii_instant){INFINITY, run->now.cause});
    gnmpii_item_of(next)->leads_backlog = true;
    if (send->in_line)
        insert_after_leader(run, leader, next, own->woken_at);
    else
        gnmpii_hold_until(run, next, run->now);
}
