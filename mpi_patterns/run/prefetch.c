/* Each loop follows one more pointer for the whole batch, so that the batch waits for memory once a loop. */
#include "mpi_patterns/run/prefetch.h"

#include "mpi_patterns/run/state.h"

enum { CACHE_LINE = 64, LARGEST_BATCH = 48 };

GNI_INLINE void fetch_lines(const void *address, size_t lines)
{
    for (size_t line = 0; line < lines; line++)
        __builtin_prefetch((const void *)((uintptr_t)address + line * CACHE_LINE));
}

GNI_INLINE void fetch_rank(const gnmpi_run *run, size_t rank)
{
    fetch_lines(gnmpii_rank_state_of(run, rank, 0, 0), 2);
    ifs_meter_prefetch(run->meter, rank);
}

/* Its dependants are most likely the operations that follow it. */
GNI_INLINE void fetch_operation(const gnmpi_run *run, uint32_t op, size_t lines)
{
    fetch_lines(&run->ops[op], lines);
    fetch_lines(&run->unmet[op + 1], 1);
}

/* On a topology most moves are hops, which touch far less than the other steps. */
void gnmpii_prefetch_with_routes(const gn_sim *sim, const gn_token *const *tokens, size_t count)
{
    const gnmpi_run *run = gn_sim_user(sim);
    const gn_token *others[LARGEST_BATCH];
    size_t other_count = 0;
    for (size_t i = 0; i < count && i < LARGEST_BATCH; i++) {
        const gnmpii_payload *payload = gnmpii_payload_of(tokens[i]);
        if (payload->stage == GNMPII_TO_HOP)
            fetch_lines(&run->ops[payload->op], 1);
        else
            others[other_count++] = tokens[i];
    }
    if (other_count > 0)
        gnmpii_prefetch(sim, others, other_count);
}

void gnmpii_prefetch(const gn_sim *sim, const gn_token *const *tokens, size_t count)
{
    const gnmpi_run *run = gn_sim_user(sim);
    const gnmpii_rank_state *receivers[LARGEST_BATCH];
    size_t messages = 0;
    count = count < LARGEST_BATCH ? count : LARGEST_BATCH;
    for (size_t i = 0; i < count; i++) {
        const gnmpii_payload *payload = gnmpii_payload_of(tokens[i]);
        if (payload->stage >= GNMPII_TO_LAND) {
            fetch_lines(&run->ops[payload->op], 1);
        } else {
            fetch_operation(run, payload->op, payload->stage == GNMPII_TO_COMPUTE ? 5 : 2);
            fetch_rank(run, payload->rank);
        }
    }
    for (size_t i = 0; i < count; i++) {
        const gnmpii_payload *payload = gnmpii_payload_of(tokens[i]);
        const gnmpii_op *op = &run->ops[payload->op];
        if (op->kind == GNMPI_SEND)
            fetch_rank(run, (size_t)op->peer);
        if (payload->stage == GNMPII_TO_DELIVER || (payload->stage == GNMPII_TO_SEND && run->matches_early))
            receivers[messages++] = gnmpii_rank_state_of(run, (size_t)op->peer, 0, 0);
        if (payload->stage == GNMPII_TO_DELIVER && payload->matched)
            fetch_lines(payload->partner, 2);
        if (payload->stage < GNMPII_TO_LAND)
            fetch_lines(&run->edges[op->first_edge], 1);
    }
    for (size_t i = 0; i < messages; i++) {
        fetch_lines(receivers[i]->mailboxes[0].last, 2);
        fetch_operation(run, receivers[i]->last_receive, 3);
    }
    for (size_t i = 0; i < messages; i++) {
        fetch_lines(&run->edges[run->ops[receivers[i]->last_receive].first_edge], 1);
        if (receivers[i]->mailboxes[0].last != NULL)
            fetch_lines(gnmpii_payload_of(receivers[i]->mailboxes[0].last)->partner, 2);
    }
}
