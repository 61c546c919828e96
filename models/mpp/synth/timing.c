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

typedef struct scheduler {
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
} scheduler;

static bool precedes(const entry *a, const entry *b)
{
    return a->key != b->key ? a->key < b->key : a->job < b->job;
}

GNI_DEFINE_HEAP(entries, entry, precedes)

static void push(scheduler *self, heap *entries, entry added)
{
    if (GNI_RESERVE(*entries, entries->count + 1))
        entries_push(entries->items, entries->count++, added);
    else
        self->failed = true;
}

static uint32_t pop(heap *entries)
{
    return entries_pop(entries->items, entries->count--).job;
}

static int64_t cycles_of(const scheduler *self, const mppi_job *job)
{
    return mppi_node_cycles(self->machine, job->op);
}

static int64_t flight_to(const scheduler *self, const mppi_job *job)
{
    return job->op == MPP_RECEIVE ? mppi_flight_time(self->plan, job->peer, job->processor) : 0;
}

/* A key is minus the longest chain from the job's start to the end of its block. */
static void link_jobs(scheduler *self)
{
    size_t count = self->plan->jobs.count;
    for (size_t i = 0; i < count; i++)
        self->states[i].first_link = MPPI_NONE;
    for (uint32_t i = (uint32_t)count; i-- > 0;) {
        const mppi_job *job = &self->jobs[i];
        progress *own = &self->states[i];
        own->key -= cycles_of(self, job) + flight_to(self, job);
        for (uint32_t k = 0; k < 3; k++) {
            uint32_t index = job->operands[k].index;
            if (job->operands[k].kind != MPPI_COMPUTED || self->jobs[index].block != job->block)
                continue;
            progress *operand = &self->states[index];
            operand->key = own->key < operand->key ? own->key : operand->key;
            own->next_links[k] = operand->first_link;
            operand->first_link = 3 * i + k;
            own->unmet++;
        }
    }
}

static void start(scheduler *self, uint32_t index, int64_t now)
{
    mppi_job *job = &self->jobs[index];
    job->start = now;
    self->states[index].started = true;
    self->plan->order.items[self->placed++] = index;
    push(self, &self->events, (entry){now + cycles_of(self, job), index});
    if (job->op == MPP_SEND)
        self->states[index + 1].key = INT64_MIN + self->placed;
}

static bool takes_lane(const mppi_job *job)
{
    return job->op != MPPI_MERGE && mppi_takes_lane(job->op);
}

static void make_ready(scheduler *self, uint32_t index)
{
    uint16_t processor = self->jobs[index].processor;
    push(self, &self->ready[processor], (entry){self->states[index].key, index});
    self->failed |= !GNI_PUSH(self->to_visit, processor);
}

static void finish(scheduler *self, uint32_t index, int64_t now)
{
    const mppi_job *job = &self->jobs[index];
    self->lanes_in_use[job->processor] -= takes_lane(job);
    self->failed |= !GNI_PUSH(self->to_visit, job->processor);
    for (uint32_t link = self->states[index].first_link; link != MPPI_NONE;
         link = self->states[link / 3].next_links[link % 3]) {
        uint32_t user = link / 3;
        if (job->op == MPP_SEND)
            push(self, &self->events, (entry){now + flight_to(self, &self->jobs[user]), user});
        else if (--self->states[user].unmet == 0)
            make_ready(self, user);
    }
}

static void fill_lanes(scheduler *self, int64_t now)
{
    while (self->to_visit.count > 0) {
        uint16_t processor = self->to_visit.items[--self->to_visit.count];
        heap *ready = &self->ready[processor];
        for (; ready->count > 0 && self->lanes_in_use[processor] < self->machine->lanes;
             self->lanes_in_use[processor]++)
            start(self, pop(ready), now);
    }
}

/* Gives its length. */
static int64_t time_block(scheduler *self, const uint32_t *members, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        if (!takes_lane(&self->jobs[members[i]]))
            start(self, members[i], 0);
        else if (self->states[members[i]].unmet == 0)
            make_ready(self, members[i]);
    }
    for (int64_t now = 0;; now = self->events.items[0].key) {
        while (self->events.count > 0 && self->events.items[0].key == now) {
            uint32_t job = pop(&self->events);
            self->states[job].started ? finish(self, job, now) : make_ready(self, job);
        }
        fill_lanes(self, now);
        if (self->events.count == 0)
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
    scheduler self = {.plan = plan, .machine = plan->graph->machine, .jobs = plan->jobs.items};
    uint32_t *members = calloc(count + 1, sizeof *members);
    self.states = calloc(count + 1, sizeof *self.states);
    self.failed = members == NULL || self.states == NULL || !GNI_RESERVE(plan->order, count + 1);
    if (!self.failed) {
        link_jobs(&self);
        group_by_block(plan, members);
    }
    for (size_t i = 0; i < plan->graph->blocks.count && !self.failed; i++) {
        mppi_block_plan *block = &plan->blocks[i];
        block->length = time_block(&self, members + block->first, block->end - block->first);
    }
    plan->makespan = mppi_lay_out(plan->graph, plan->blocks);
    for (int processor = 0; processor < plan->count; processor++)
        free(self.ready[processor].items);
    free(self.events.items);
    free(self.to_visit.items);
    free(self.states);
    free(members);
    return !self.failed;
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
