#include "mpi_patterns/run/trail.h"

#include "base/error.h"
#include "mpi_patterns/run/fabric.h"

#include <stdlib.h>

enum { ENTRIES_PER_MESSAGE = 4, LEAST_BETWEEN_COMPACTIONS = 1 << 16 };

static size_t entries_besides_hops(const gnmpi_schedule *schedule)
{
    return schedule->op_count + (size_t)1 + (size_t)(ENTRIES_PER_MESSAGE - 1) * schedule->send_count;
}

/* Compacting takes time in proportion to what is kept, the operations and the links, so they set when it is next done.
 * Only the pages that come to be used take up memory. */
gn_status gnmpii_reserve_trail(gnmpi_run *run, gn_error *error)
{
    size_t others = entries_besides_hops(run->schedule), least = others, compact_at = 0;
    if (run->fabric != NULL) {
        least += run->trail_count + (size_t)run->trail_count / 8 + LEAST_BETWEEN_COMPACTIONS;
        compact_at = 2 * (size_t)run->trail_count + others + run->fabric->slots + LEAST_BETWEEN_COMPACTIONS;
    }
    if (least > GNMPII_MAX_TRAIL)
        return gni_fail(
            error, GN_ERR_LIMIT, "the operations%s three times the messages%s are more than the limit of %d",
            run->fabric ? "," : " and", run->fabric ? " and the hops that may be critical" : "", GNMPII_MAX_TRAIL);
    run->compact_at = (uint32_t)(compact_at + others < GNMPII_MAX_TRAIL ? compact_at : GNMPII_MAX_TRAIL - others);
    gnmpii_trail_entry *trail = reallocarray(run->trail, run->compact_at + others, sizeof *trail);
    if (trail == NULL)
        return gni_fail_memory(error);
    run->trail = trail;
    return GN_OK;
}

typedef struct trail_pass {
    uint32_t *numbers; /* By entry: first whether it is kept, and then its new number. */
    bool renumbers;
} trail_pass;

static void visit(trail_pass pass, gnmpii_cause *cause)
{
    uint32_t *number = &pass.numbers[*cause >> GNMPII_SPAN_BITS];
    if (pass.renumbers)
        *cause = *number << GNMPII_SPAN_BITS | gnmpii_span_of(*cause);
    else
        *number = 1;
}

static void visit_causes(gnmpi_run *run, trail_pass pass)
{
    visit(pass, &run->now.cause);
    for (size_t i = 0; i < run->schedule->rank_count * run->states_per_rank; i++) {
        visit(pass, &run->rank_states[i].cpu.free.cause);
        visit(pass, &run->rank_states[i].nic.tx.cause);
        visit(pass, &run->rank_states[i].nic.rx.cause);
    }
    for (uint32_t op = 0; run->ready != NULL && op < run->schedule->op_count; op++)
        visit(pass, &run->ready[op].cause);
    for (gnmpii_link *link = run->fabric->links; link < run->fabric->links + run->fabric->slots; link++)
        for (uint32_t channel = 0; channel < link->channel_count; channel++)
            visit(pass, &link->channels[channel].cause);
    for (gn_index place = 0; place < GNMPII_PLACES; place++)
        for (gn_token *token = gn_sim_first_token(run->sim, place); token != NULL; token = gn_token_next(token))
            visit(pass, &gnmpii_payload_of(token)->cause);
}

/* An entry's cause is always an earlier entry, so one pass backwards marks and one forwards moves. */
static void compact(gnmpi_run *run, uint32_t *numbers)
{
    trail_pass marking = {numbers, false}, renumbering = {numbers, true};
    visit_causes(run, marking);
    for (uint32_t entry = run->trail_count; entry > 0; entry--)
        if (numbers[entry] != 0)
            visit(marking, &run->trail[entry].cause);
    uint32_t kept = numbers[0] = 0;
    for (uint32_t entry = 1; entry <= run->trail_count; entry++) {
        if (numbers[entry] == 0)
            continue;
        numbers[entry] = ++kept;
        run->trail[kept] = run->trail[entry];
        visit(renumbering, &run->trail[kept].cause);
    }
    run->trail_count = kept;
    visit_causes(run, renumbering);
}

bool gnmpii_compact_trail(gnmpi_run *run)
{
    uint32_t *numbers = calloc(run->trail_count + (size_t)1, sizeof *numbers);
    if (numbers == NULL) {
        gnmpii_abandon_for_memory(run);
        return false;
    }
    compact(run, numbers);
    free(numbers);
    if (gnmpii_reserve_trail(run, &run->error) == GN_OK)
        return true;
    gn_sim_fail(run->sim, "%s", run->error.message);
    return false;
}
