/* Tokens that are still in the net when it has come to rest: a deadlock, or messages that nobody receives. */
#include "mpi_patterns/analysis/analysis.h"

#include "base/error.h"
#include "base/text.h"

#include <stdlib.h>

enum { FREE = 0, WAITS_TOLD = 6 };

/* For each rank, the first of its operations that is stuck, plus 1. */
typedef struct wait_graph {
    gnmpi_run *run;
    uint32_t *stuck;
    uint32_t *visited_from; /* The rank, plus 1, from which the search for a cycle came to it. */
    bool *listed;
} wait_graph;

static void note_stuck(wait_graph *all, gnmpii_place place)
{
    gnmpi_run *run = all->run;
    for (gn_token *token = gn_sim_first_token(run->sim, place); token != NULL; token = gn_token_next(token)) {
        const gnmpii_payload *payload = gnmpii_payload_of(token);
        if (place == GNMPII_DELIVERED && !gnmpii_cost_of(run, payload)->rendezvous)
            continue;
        if (all->stuck[payload->rank] == FREE || payload->op < all->stuck[payload->rank] - 1)
            all->stuck[payload->rank] = payload->op + 1;
    }
}

static int awaited(const wait_graph *all, int rank)
{
    return all->run->ops[all->stuck[rank] - 1].peer;
}

static bool is_stuck(const wait_graph *all, int rank)
{
    return rank != GNMPI_ANY_SOURCE && all->stuck[rank] != FREE;
}

static bool list_wait(wait_graph *all, int rank, bool in_cycle)
{
    if (all->listed[rank])
        return true;
    all->listed[rank] = true;
    int peer = awaited(all, rank);
    bool peer_finished = peer != GNMPI_ANY_SOURCE && !is_stuck(all, peer);
    return GNI_PUSH(all->run->waits, (gnmpi_blockage){all->stuck[rank] - 1, rank, peer, peer_finished, in_cycle});
}

/* Follows the waits from a rank to where they end, in a cycle or at a rank that waits for no stuck one. */
static bool list_root(wait_graph *all, int first)
{
    int rank = first;
    for (; all->visited_from[rank] == 0; rank = awaited(all, rank)) {
        all->visited_from[rank] = (uint32_t)first + 1;
        if (!is_stuck(all, awaited(all, rank)))
            return list_wait(all, rank, false);
    }
    if (all->visited_from[rank] != (uint32_t)first + 1)
        return true;
    for (; !all->listed[rank]; rank = awaited(all, rank))
        if (!list_wait(all, rank, true))
            return false;
    return true;
}

static bool list_waits(gnmpi_run *run)
{
    int ranks = (int)run->schedule->rank_count;
    wait_graph all = {run, calloc(ranks, sizeof(uint32_t)), calloc(ranks, sizeof(uint32_t)),
                      calloc(ranks, sizeof(bool))};
    bool listed = all.stuck != NULL && all.visited_from != NULL && all.listed != NULL;
    if (listed) {
        note_stuck(&all, GNMPII_POSTED);
        note_stuck(&all, GNMPII_RENDEZVOUS);
        note_stuck(&all, GNMPII_DELIVERED);
    }
    run->waits.count = 0;
    for (int rank = 0; listed && rank < ranks; rank++)
        listed = !is_stuck(&all, rank) || list_root(&all, rank);
    for (int rank = 0; listed && rank < ranks; rank++)
        listed = !is_stuck(&all, rank) || list_wait(&all, rank, false);
    free(all.stuck);
    free(all.visited_from);
    free(all.listed);
    return listed;
}

static void add_operation(gni_text *text, const gnmpi_run *run, uint32_t op, const char *sentence)
{
    gn_error line;
    gni_fail_at(&line, GN_ERR_RUN, gnmpi_schedule_source(run->schedule, op).origin, "%s (%s)", sentence,
                gnmpi_schedule_describe(run->schedule, op).text);
    gni_text_printf(text, "\n  %s", line.message);
}

static void add_wait(gni_text *text, const gnmpi_run *run, gnmpi_blockage wait)
{
    char sentence[96], peer[24] = "any rank";
    if (wait.peer != GNMPI_ANY_SOURCE)
        snprintf(peer, sizeof peer, "rank %d", wait.peer);
    snprintf(sentence, sizeof sentence, "rank %d waits for %s to %s%s", wait.rank, peer,
             run->ops[wait.operation].kind == GNMPI_RECV ? "send" : "receive",
             wait.peer_finished ? ", but that rank has finished" : "");
    add_operation(text, run, wait.operation, sentence);
}

/* A wrong tag, or a wildcard that took the wrong message, looks like a deadlock. So point at a message that nobody
 * received: one for the first rank that waits, if there is one. */
static void add_unreceived(gni_text *text, gnmpi_run *run)
{
    const gnmpii_payload *shown = NULL;
    for (gn_token *token = gn_sim_first_token(run->sim, GNMPII_DELIVERED); token; token = gn_token_next(token)) {
        const gnmpii_payload *message = gnmpii_payload_of(token);
        if (gnmpii_cost_of(run, message)->rendezvous) /* Its sender is among those that wait. */
            continue;
        bool is_for_first = run->ops[message->op].peer == run->waits.items[0].rank;
        shown = shown == NULL || is_for_first ? message : shown;
        if (is_for_first)
            break;
    }
    if (shown == NULL)
        return;
    char sentence[96];
    snprintf(sentence, sizeof sentence, "rank %u has sent rank %d a message that no receive matches", shown->rank,
             run->ops[shown->op].peer);
    add_operation(text, run, shown->op, sentence);
}

static gn_status refuse_deadlock(gnmpi_run *run, gn_error *error)
{
    const gnmpi_blockage *waits = run->waits.items;
    gni_text text = {0};
    size_t told = 0;
    for (; told < run->waits.count && told < WAITS_TOLD && text.count < sizeof error->message / 2; told++)
        add_wait(&text, run, waits[told]);
    if (told < run->waits.count)
        gni_text_printf(&text, "\n  and %zu more", run->waits.count - told);
    add_unreceived(&text, run);
    gni_fail_at(error, GN_ERR_RUN, gnmpi_schedule_source(run->schedule, waits[0].operation).origin,
                "deadlock: %zu of %u ranks can never finish%s", run->waits.count, run->schedule->rank_count,
                gni_text_string(&text));
    free(text.items);
    return text.failed ? gni_fail_memory(error) : GN_ERR_RUN;
}

static gn_status refuse_unreceived(const gnmpi_run *run, gn_error *error)
{
    const gnmpii_payload *first = gnmpii_payload_of(gn_sim_first_token(run->sim, GNMPII_DELIVERED));
    size_t others = gn_sim_token_count(run->sim, GNMPII_DELIVERED) - 1;
    char more[64] = "";
    if (others > 0)
        snprintf(more, sizeof more, "; there %s %zu more like it", others == 1 ? "is" : "are", others);
    return gni_fail_at(error, GN_ERR_MODEL, gnmpi_schedule_source(run->schedule, first->op).origin,
                       "unmatched message: rank %d never receives what rank %u sends (%s)%s", run->ops[first->op].peer,
                       first->rank, gnmpi_schedule_describe(run->schedule, first->op).text, more);
}

gn_status gnmpii_check_leftovers(gnmpi_run *run, gn_error *error)
{
    if (gn_sim_statistics(run->sim).tokens == 0)
        return GN_OK;
    if (!list_waits(run)) {
        run->waits.count = 0;
        return gni_fail_memory(error);
    }
    gn_error reason;
    gn_status status = run->waits.count > 0 ? refuse_deadlock(run, &reason) : refuse_unreceived(run, &reason);
    const char *advice = status != GN_ERR_MEMORY ? run->schedule->unmatched_advice : NULL;
    return advice != NULL ? gni_fail(error, status, "%s\n  %s", reason.message, advice)
                          : gni_fail(error, status, "%s", reason.message);
}

const gnmpi_blockage *gnmpi_run_waits(const gnmpi_run *run, size_t *count)
{
    *count = run->waits.count;
    return run->waits.items;
}
