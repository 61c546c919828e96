/* Giving each job its start, by list scheduling: whenever a lane is free, it takes the most urgent job that is ready.
 * Receives go first, in the order of their sends, since messages match first in, first out. */
#include "base/heap.h"
#include "models/mpp/synth/plan.h"

#include <stdlib.h>

typedef struct entry {
    int64_t key;
    uint32_t job;
} entry;

typedef GNI_ARRAY(entry) heap; /* The least key is first, and of equal ones the first job. */

/* A link is an operand of a job: the job's index times 3, plus the operand's. */
typedef struct progress {
    int64_t key;
    uint32_t first_link, next_links[3]; /* The operands that wait for it, and for its own operands. */
    uint8_t unmet;
    bool started;
} progress;

typedef struct timer {
    mppi_plan *plan;
    const mpp_machine *machine;
    mppi_job *jobs;
    progress *states;
    heap events; /* A job ends, or a receive's message arrives. */
    heap ready[MPP_MAX_PROCESSORS];
    int lanes_in_use[MPP_MAX_PROCESSORS];
    GNI_ARRAY(uint16_t) to_visit; /* The processors that may be able to start something. */
    uint32_t placed;              /* In the plan's order. */
    bool failed;
} timer;

static bool precedes(const entry *a, const entry *b)
{
    return a->key != b->key ? a->key < b->key : a->job < b->job;
}

GNI_DEFINE_HEAP(entries, entry, precedes)

static void push(timer *time, heap *entries, entry added)
{
    if (GNI_RESERVE(*entries, entries->count + 1))
        entries_push(entries->items, entries->count++, added);
    else
        time->failed = true;
}

static uint32_t pop(heap *entries)
{
    return entries_pop(entries->items, entries->count--).job;
}

static int64_t cycles_of(const timer *time, const mppi_job *job)
{
    return mppi_node_cycles(time->machine, job->op);
}

static int64_t flight_to(const timer *time, const mppi_job *job)
{
    return job->op == MPP_RECEIVE ? mppi_flight_time(time->plan, job->peer, job->processor) : 0;
}

/* A key is minus the longest chain from the job's start to the end of its block. */
static void link_jobs(timer *time)
{
    size_t count = time->plan->jobs.count;
    for (size_t i = 0; i < count; i++)
        time->states[i].first_link = MPPI_NONE;
    for (uint32_t i = (uint32_t)count; i-- > 0;) {
        const mppi_job *job = &time->jobs[i];
        progress *own = &time->states[i];
        own->key -= cycles_of(time, job) + flight_to(time, job);
        for (uint32_t k = 0; k < 3; k++) {
            uint32_t index = job->operands[k].index;
            if (job->operands[k].kind != MPPI_COMPUTED || time->jobs[index].block != job->block)
                continue;
            progress *operand = &time->states[index];
            operand->key = own->key < operand->key ? own->key : operand->key;
            own->next_links[k] = operand->first_link;
            operand->first_link = 3 * i + k;
            own->unmet++;
        }
    }
}

static void start(timer *time, uint32_t index, int64_t now)
{
    mppi_job *job = &time->jobs[index];
    job->start = now;
    time->states[index].started = true;
    time->plan->order.items[time->placed++] = index;
    push(time, &time->events, (entry){now + cycles_of(time, job), index});
    if (job->op == MPP_SEND)
        time->states[index + 1].key = INT64_MIN + time->placed;
}

static bool takes_lane(const mppi_job *job)
{
    return job->op != MPPI_MERGE && mppi_takes_lane(job->op);
}

static void make_ready(timer *time, uint32_t index)
{
    uint16_t processor = time->jobs[index].processor;
    push(time, &time->ready[processor], (entry){time->states[index].key, index});
    time->failed |= !GNI_PUSH(time->to_visit, processor);
}

static void finish(timer *time, uint32_t index, int64_t now)
{
    const mppi_job *job = &time->jobs[index];
    time->lanes_in_use[job->processor] -= takes_lane(job);
    time->failed |= !GNI_PUSH(time->to_visit, job->processor);
    for (uint32_t link = time->states[index].first_link; link != MPPI_NONE;
         link = time->states[link / 3].next_links[link % 3]) {
        uint32_t user = link / 3;
        if (job->op == MPP_SEND)
            push(time, &time->events, (entry){now + flight_to(time, &time->jobs[user]), user});
        else if (--time->states[user].unmet == 0)
            make_ready(time, user);
    }
}

static void fill_lanes(timer *time, int64_t now)
{
    while (time->to_visit.count > 0) {
        uint16_t processor = time->to_visit.items[--time->to_visit.count];
        heap *ready = &time->ready[processor];
        for (; ready->count > 0 && time->lanes_in_use[processor] < time->machine->lanes;
             time->lanes_in_use[processor]++)
            start(time, pop(ready), now);
    }
}

/* Gives its length. */
static int64_t time_block(timer *time, const uint32_t *members, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        if (!takes_lane(&time->jobs[members[i]]))
            start(time, members[i], 0);
        else if (time->states[members[i]].unmet == 0)
            make_ready(time, members[i]);
    }
    for (int64_t now = 0;; now = time->events.items[0].key) {
        while (time->events.count > 0 && time->events.items[0].key == now) {
            uint32_t job = pop(&time->events);
            time->states[job].started ? finish(time, job, now) : make_ready(time, job);
        }
        fill_lanes(time, now);
        if (time->events.count == 0)
            return now;
    }
}

static void group_by_block(mppi_plan *plan, uint32_t *members)
{
    for (size_t i = 0; i < plan->jobs.count; i++)
        plan->blocks[plan->jobs.items[i].block].end++;
    for (uint32_t i = 0, first = 0; i < plan->graph->blocks.count; i++) {
        plan->blocks[i].first = first;
        first += plan->blocks[i].end;
        plan->blocks[i].end = plan->blocks[i].first;
    }
    for (uint32_t i = 0; i < plan->jobs.count; i++)
        members[plan->blocks[plan->jobs.items[i].block].end++] = i;
}

bool mppi_time_jobs(mppi_plan *plan)
{
    size_t count = plan->jobs.count;
    timer time = {.plan = plan, .machine = plan->graph->machine, .jobs = plan->jobs.items};
    uint32_t *members = calloc(count + 1, sizeof *members);
    time.states = calloc(count + 1, sizeof *time.states);
    time.failed = members == NULL || time.states == NULL || !GNI_RESERVE(plan->order, count + 1);
    if (!time.failed) {
        link_jobs(&time);
        group_by_block(plan, members);
    }
    for (size_t i = 0; i < plan->graph->blocks.count && !time.failed; i++) {
        mppi_block_plan *block = &plan->blocks[i];
        block->length = time_block(&time, members + block->first, block->end - block->first);
    }
    plan->makespan = mppi_lay_out(plan->graph, plan->blocks);
    for (int processor = 0; processor < plan->count; processor++)
        free(time.ready[processor].items);
    free(time.events.items);
    free(time.to_visit.items);
    free(time.states);
    free(members);
    return !time.failed;
}

/* All processors move from block to block together, and a join waits for the longer arm. */
int64_t mppi_lay_out(const mppi_graph *graph, mppi_block_plan *plans)
{
    const int *cycles = graph->machine->cycles;
    plans[0].start = 1;
    for (size_t i = 0;; i++) {
        const mppi_block *block = &graph->blocks.items[i];
        int64_t end = plans[i].start + plans[i].length;
        if (block->exit == MPPI_BRANCH) {
            plans[i + 1].start = plans[block->otherwise].start = end + cycles[block->test.op] + cycles[MPP_UPL];
            continue;
        }
        end += cycles[MPP_BP];
        if (block->exit == MPPI_END_OF_TASK)
            return end;
        int64_t *join = &plans[graph->blocks.items[block->entry].join].start;
        *join = block->exit == MPPI_END_OF_THEN || end > *join ? end : *join;
    }
}
