/* Many tokens do not fit in the cache, and fetching each when its turn comes would take most of a run's time.
 * So they are fetched in batches, whose misses overlap. */
#include "gn/sim/prefetch.h"
#include "gn/sim/sleep.h"
#include "gn/sim/state.h"

static void fetch_surroundings(const gn_sim *sim, const gn_token *const *tokens, size_t count)
{
    if (sim->host.net->spec.foresee != NULL && count > 0)
        sim->host.net->spec.foresee(sim, tokens, count);
    /* A departure writes to both, and a write that misses holds up all those after it. */
    for (size_t i = 0; i < count; i++) {
        __builtin_prefetch(tokens[i]->link.next);
        __builtin_prefetch(tokens[i]->link.previous);
    }
}

void gni_prefetch_queue(const gn_sim *sim, const gni_queue *queue)
{
    const gn_token *batch[GNI_LOOKAHEAD];
    for (size_t i = 0; i < GNI_LOOKAHEAD; i++) {
        batch[i] = queue->first[i].token;
        gni_token_prefetch(queue->first[i + GNI_LOOKAHEAD].token);
    }
    fetch_surroundings(sim, batch, GNI_LOOKAHEAD);
}

void gni_prefetch_agenda(const gn_sim *sim)
{
    const gn_token *batch[GNI_SHORTLIST];
    size_t count = 0;
    for (const gni_agenda_entry *entry = sim->agenda.soonest; entry != sim->agenda.shortlist; entry--) {
        if (gni_sleeper_kind_of(entry->item) == GNI_SLEEPER_TOKEN) {
            batch[count] = gni_sleeper_address(entry->item);
            gni_token_prefetch(batch[count++]);
        }
        if (count == GNI_LOOKAHEAD) {
            fetch_surroundings(sim, batch, count);
            count = 0;
        }
    }
    fetch_surroundings(sim, batch, count);
}
