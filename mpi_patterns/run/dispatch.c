#include "mpi_patterns/run/dispatch.h"

#include "mpi_patterns/run/mailbox.h"

#include <math.h>

void gnmpii_hold_until(gnmpi_run *run, gn_token *token, gnmpii_instant end)
{
    gnmpii_payload_of(token)->cause = end.cause;
    gn_token_hold_until(run->sim, token, end.time);
}

/** Gives the end of the token's wait. */
GNI_INLINE gnmpii_instant join_queue(gnmpii_queue *queue, gn_token *token, gnmpii_instant free)
{
    gnmpii_payload *payload = gnmpii_payload_of(token),
                   *last = queue->last != NULL ? gnmpii_payload_of(queue->last) : payload;
    payload->in_queue = true;
    payload->behind = last->behind;
    last->behind = queue->last = token;
    return last == payload ? free : (gnmpii_instant){INFINITY, free.cause};
}

void gnmpii_wait_in_queue(gnmpi_run *run, gnmpii_queue *queue, gn_token *token, gnmpii_instant free)
{
    gnmpii_hold_until(run, token, gnmpii_payload_of(token)->in_queue ? free : join_queue(queue, token, free));
}

GNI_INLINE gnmpii_queue *queue_for(const gnmpi_run *run, const gnmpii_payload *payload)
{
    const gnmpii_op *op = &run->ops[payload->op];
    if (payload->stage == GNMPII_TO_DELIVER)
        return &gnmpii_queues_of(run, (size_t)op->peer, op)->messages;
    return payload->stage == GNMPII_TO_SEND ? &gnmpii_queues_of(run, payload->rank, op)->sends
                                            : &gnmpii_cpu_of(run, payload->rank, op)->calcs;
}

void gnmpii_wait_for_resources(gnmpi_run *run, gn_token *token)
{
    const gnmpii_payload *payload = gnmpii_payload_of(token);
    gnmpii_wait_in_queue(run, queue_for(run, payload), token, gnmpii_resources_free(run, payload, payload->stage));
}

void gnmpii_leave_queue(gnmpi_run *run, gnmpii_queue *queue, gnmpii_payload *payload, gnmpii_instant free)
{
    if (!payload->in_queue)
        return;
    payload->in_queue = false;
    gnmpii_payload *last = gnmpii_payload_of(queue->last);
    if (last == payload) {
        queue->last = NULL;
        return;
    }
    last->behind = payload->behind;
    gnmpii_hold_until(run, payload->behind, free);
}

GNI_INLINE void add_to_batch(gnmpi_run *run, uint32_t op)
{
    *run->batch[run->ops[op].kind].end++ = op;
    run->has_batch = true;
}

GNI_INLINE void count_down(gnmpi_run *run, uint32_t op, gnmpi_moment moment, gnmpii_instant at)
{
    const gnmpii_edge *edge = run->edges + run->ops[op].first_edge, *end = run->edges + run->ops[op + 1].first_edge;
    for (; edge < end; edge++) {
        if (gnmpii_edge_moment(*edge) != moment)
            continue;
        uint32_t dependant = gnmpii_edge_op(*edge);
        if (run->ready != NULL)
            run->ready[dependant] = gnmpii_later(run->ready[dependant], at);
        if (--run->unmet[dependant] == 0)
            add_to_batch(run, dependant);
    }
}

void gnmpii_start(gnmpi_run *run, uint32_t op)
{
    if (run->awaits_starts)
        count_down(run, op, GNMPI_STARTED, run->now);
}

void gnmpii_finish(gnmpi_run *run, uint32_t op, gnmpii_instant end)
{
    count_down(run, op, GNMPI_FINISHED, end);
}

GNI_INLINE bool start_is_awaited(const gnmpi_run *run, uint32_t op)
{
    for (uint32_t edge = run->ops[op].first_edge; run->awaits_starts && edge < run->ops[op + 1].first_edge; edge++)
        if (gnmpii_edge_moment(run->edges[edge]) == GNMPI_STARTED)
            return true;
    return false;
}

/* A receive needs no turn in `pending` if nothing could tell the difference: any message for it has yet to be sent, so
 * it will have a later ticket, and must wait for the same CPU. */
GNI_INLINE void post_ahead(gnmpi_run *run, uint32_t op, uint32_t rank)
{
    gn_token *token = gnmpii_draft(run, op, rank, GNMPII_TO_POST);
    if (token == NULL)
        return;
    gnmpii_instant due = gnmpii_cpu_of(run, rank, &run->ops[op])->free;
    gnmpii_payload_of(token)->ready_at = due.time;
    gnmpii_enter(run, token, GNMPII_POSTED, 0, (gnmpii_instant){INFINITY, due.cause});
    gnmpii_match_receive(run, token);
}

GNI_INLINE void enter(gnmpi_run *run, uint32_t op, uint32_t rank, gnmpi_kind kind)
{
    if (kind == GNMPI_RECV) {
        gnmpii_rank_state *rank_state = gnmpii_rank_state_of(run, rank, 0, 0);
        rank_state->last_receive = op;
        if (run->posts_ahead && rank_state->unmatched == 0 && !start_is_awaited(run, op)) {
            post_ahead(run, op, rank);
            return;
        }
        rank_state->unmatched++;
    }
    gn_token *token = gnmpii_draft(run, op, rank, (gnmpii_stage)kind);
    if (token == NULL)
        return;
    const gnmpii_payload *payload = gnmpii_payload_of(token);
    gnmpii_instant free = gnmpii_resources_free(run, payload, (gnmpii_stage)kind);
    gnmpii_instant due = run->ready != NULL ? gnmpii_later(free, gnmpii_later(run->ready[op], run->now)) : free;
    run->made_ready |= due.time <= run->now.time;
    if (kind != GNMPI_RECV && due.time <= free.time)
        due = join_queue(queue_for(run, payload), token, free);
    gnmpii_enter(run, token, GNMPII_PENDING, gnmpii_take_ticket(run), due);
}

GNI_INLINE void enter_all(gnmpi_run *run, uint32_t rank, gnmpi_kind kind)
{
    for (const uint32_t *op = run->batch[kind].first; op != run->batch[kind].end; op++)
        enter(run, *op, rank, kind);
}

/* Sends that would stand one behind another get their tickets now, but each gets its token only when it is first. */
GNI_INLINE void enter_sends(gnmpi_run *run, uint32_t rank)
{
    gnmpii_batch sends = run->batch[GNMPI_SEND];
    for (const uint32_t *op = sends.first; op != sends.end; op++) {
        if (op != sends.first && run->chains_sends && run->ops[op[-1]].nic == run->ops[*op].nic) {
            run->unmet[op[-1]] = *op + 1;
            gnmpii_take_ticket(run);
        } else {
            enter(run, *op, rank, GNMPI_SEND);
        }
    }
}

void gnmpii_leave_sends(gnmpi_run *run, gn_token *token, gnmpii_instant free)
{
    gnmpii_payload *send = gnmpii_payload_of(token);
    gnmpii_queue *queue = &gnmpii_queues_of(run, send->rank, &run->ops[send->op])->sends;
    uint32_t chained = run->unmet[send->op];
    gn_token *next = chained != 0 ? gnmpii_draft(run, chained - 1, send->rank, GNMPII_TO_SEND) : NULL;
    if (next == NULL) {
        gnmpii_leave_queue(run, queue, send, free);
        return;
    }
    gnmpii_payload_of(next)->in_queue = true;
    gnmpii_payload_of(next)->behind = send->behind;
    queue->last = queue->last == token ? next : queue->last;
    gnmpii_payload_of(queue->last)->behind = next;
    send->in_queue = false;
    gnmpii_enter(run, next, GNMPII_PENDING, gn_token_priority(run->sim, token) - 1, free);
}

static GNI_NOINLINE void enter_batch(gnmpi_run *run, uint32_t rank)
{
    enter_sends(run, rank);
    enter_all(run, rank, GNMPI_RECV);
    enter_all(run, rank, GNMPI_CALC);
    for (size_t kind = 0; kind < GNI_LENGTH(run->batch); kind++)
        run->batch[kind].end = run->batch[kind].first;
    run->has_batch = false;
}

void gnmpii_release(gnmpi_run *run, uint32_t rank)
{
    if (run->has_batch)
        enter_batch(run, rank);
}

void gnmpii_release_roots(gnmpi_run *run)
{
    const gnmpi_schedule *schedule = run->schedule;
    bool awaits_starts = false;
    for (uint32_t edge = 0; edge < schedule->edge_count; edge++) {
        run->unmet[gnmpii_edge_op(schedule->edges[edge])]++;
        awaits_starts |= gnmpii_edge_moment(schedule->edges[edge]) == GNMPI_STARTED;
    }
    run->awaits_starts = awaits_starts;
    for (uint32_t rank = 0; rank < schedule->rank_count; rank++) {
        for (uint32_t op = schedule->first_op[rank]; op < schedule->first_op[rank + 1]; op++)
            if (run->unmet[op] == 0)
                add_to_batch(run, op);
        gnmpii_release(run, rank);
    }
}
