/* A thread that makes a call just after another has returned from one was most likely waiting for it, at a join, a
 * barrier or a lock. That time is not computation: on a faster network it would be shorter. */
#include "mpi_patterns/record/threads.h"

#include <stdlib.h>

enum {
    LONGEST_WAKING = 200000, /* From the other's return to this thread's call, in nanoseconds. */
    WAIT_PER_WAKING = 10,    /* After a wait that is not so many times longer, it may be chance. */
};

/* The last call before this one to have returned when it began. A rank's calls lie in the order of their ends. */
static uint32_t latest_return(const gnmpii_recorded_call *calls, uint32_t first, uint32_t call)
{
    uint32_t low = first, high = call;
    while (high - low > 1) {
        uint32_t middle = low + (high - low) / 2;
        *(calls[middle].end <= calls[call].begin ? &low : &high) = middle;
    }
    return low;
}

/* A thread waits for all that is left of one that ends, and otherwise for no more than one call. */
static int64_t start_of_wait(const gnmpii_recorded_call *calls, const gnmpii_thread_plan *plan, uint32_t call,
                             uint32_t waker)
{
    int64_t returned = calls[calls[call].previous].end;
    return plan->next[waker] == GNMPII_NONE ? returned : gnmpii_later_time(returned, calls[waker].begin);
}

static uint32_t guess_waker(const gnmpii_recorded_call *calls, const gnmpii_thread_plan *plan, uint32_t first,
                            uint32_t call)
{
    uint32_t waker = latest_return(calls, first, call);
    if (calls[call].previous == GNMPII_NONE)
        return waker;
    if (waker <= calls[call].previous)
        return GNMPII_NONE;
    int64_t waking = calls[call].begin - calls[waker].end;
    int64_t waited = calls[waker].end - start_of_wait(calls, plan, call, waker);
    return waking <= LONGEST_WAKING && waking * WAIT_PER_WAKING <= waited ? waker : GNMPII_NONE;
}

gnmpii_gap gnmpii_gap_before(const gnmpi_recording *recording, const gnmpii_thread_plan *plan,
                             const gnmpii_recorded_rank *rank, uint32_t call)
{
    const gnmpii_recorded_call *calls = recording->calls.items;
    uint32_t previous = calls[call].previous, waker = plan->waker != NULL ? plan->waker[call] : GNMPII_NONE;
    int64_t returned = calls[previous != GNMPII_NONE ? previous : rank->first_call].end;
    if (waker == GNMPII_NONE)
        return (gnmpii_gap){0, waker, calls[call].begin - returned};
    int64_t before = previous != GNMPII_NONE ? start_of_wait(calls, plan, call, waker) - returned : 0;
    return (gnmpii_gap){before, waker, calls[call].begin - calls[waker].end};
}

static void plan_rank(const gnmpii_recorded_call *calls, const gnmpii_recorded_rank *rank, gnmpii_thread_plan *plan)
{
    for (uint32_t call = rank->first_call; call < rank->end_call; call++) {
        plan->next[call] = plan->waker[call] = GNMPII_NONE;
        if (calls[call].previous != GNMPII_NONE)
            plan->next[calls[call].previous] = call;
    }
    for (uint32_t call = rank->first_call + 1; call < rank->end_call && rank->facts.threads > 1; call++)
        plan->waker[call] = guess_waker(calls, plan, rank->first_call, call);
}

bool gnmpii_plan_threads(const gnmpi_recording *recording, gnmpii_thread_plan *plan)
{
    *plan = (gnmpii_thread_plan){0};
    bool has_threads = false;
    for (int rank = 0; rank < recording->run.ranks; rank++)
        has_threads |= recording->ranks[rank].facts.threads > 1;
    if (!has_threads)
        return true;
    plan->next = calloc(recording->calls.count + 1, sizeof *plan->next);
    plan->waker = calloc(recording->calls.count + 1, sizeof *plan->waker);
    plan->is_unawaited = calloc(recording->operations.count + 1, sizeof *plan->is_unawaited);
    if (plan->next == NULL || plan->waker == NULL || plan->is_unawaited == NULL)
        return false;
    for (int rank = 0; rank < recording->run.ranks; rank++)
        plan_rank(recording->calls.items, &recording->ranks[rank], plan);
    return gnmpii_rehearse(recording, plan);
}

void gnmpii_release_thread_plan(gnmpii_thread_plan *plan)
{
    free(plan->next);
    free(plan->waker);
    free(plan->is_unawaited);
}
