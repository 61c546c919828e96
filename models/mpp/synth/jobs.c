/* Turning placed nodes into jobs, with the messages that bring each its operands. A value is sent in the block that
 * first needs it elsewhere, so no path pays for a message that only another path uses. */
#include "models/mpp/synth/plan.h"

#include <stdlib.h>

typedef struct job_builder {
    mppi_plan *plan;
    const mppi_node *nodes;
    const mppi_block *blocks;
    uint32_t *holders; /* By node: the first of the jobs that leave its value in a cell. */
    bool failed;
} job_builder;

static uint32_t add_job(job_builder *make, mppi_job job)
{
    mppi_plan *plan = make->plan;
    job.target = job.next_holder = MPPI_NONE;
    if (job.op != MPPI_MERGE)
        mppi_join_team(&plan->blocks[make->blocks[job.block].arm].arm_team, job.processor);
    /* Job 0 always has room, so it can stand in when memory runs out. */
    make->failed |= !GNI_PUSH(plan->jobs, job);
    return (uint32_t)plan->jobs.count - 1;
}

static uint32_t add_holder(job_builder *make, mppi_job job)
{
    uint32_t index = add_job(make, job);
    if (make->failed)
        return index;
    make->plan->jobs.items[index].next_holder = make->holders[job.node];
    if (make->plan->first_jobs[job.node] == MPPI_NONE)
        make->plan->first_jobs[job.node] = index;
    return make->holders[job.node] = index;
}

/* A job that leaves the value on `processor` on every path to `block`. It drops those in arms that have ended. */
static uint32_t find_holder(job_builder *make, uint32_t node, unsigned processor, uint32_t block)
{
    for (uint32_t *link = &make->holders[node]; *link != MPPI_NONE;) {
        mppi_job *job = &make->plan->jobs.items[*link];
        if (make->blocks[job->block].last_in_arm < block)
            *link = job->next_holder;
        else if (job->processor == processor && job->block <= block)
            return *link;
        else
            link = &job->next_holder;
    }
    return MPPI_NONE;
}

/* Brings a value into a cell of `processor` by the end of `block`. */
static mppi_value fetch(job_builder *make, mppi_value value, uint16_t processor, uint32_t block)
{
    if (value.kind != MPPI_COMPUTED || make->failed)
        return value.kind != MPPI_COMPUTED ? value : mppi_constant(0);
    uint32_t node = value.index, holder = find_holder(make, node, processor, block);
    if (holder != MPPI_NONE)
        return mppi_computed(holder);
    mppi_job job = {.op = MPP_SCANF, .node = node, .block = make->nodes[node].block, .processor = processor};
    if (make->nodes[node].op != MPP_SCANF) {
        uint16_t home = make->plan->homes[node];
        mppi_job send = {{mppi_computed(make->plan->first_jobs[node])},
                         .op = MPP_SEND,
                         .node = node,
                         .block = block,
                         .processor = home,
                         .peer = processor};
        job = (mppi_job){{mppi_computed(add_job(make, send))},
                         .op = MPP_RECEIVE,
                         .node = node,
                         .block = block,
                         .processor = processor,
                         .peer = home};
    }
    return mppi_computed(add_holder(make, job));
}

static void add_node(job_builder *make, uint32_t index)
{
    const mppi_node *node = &make->nodes[index];
    mppi_job job = {.op = node->op, .node = index, .block = node->block, .processor = make->plan->homes[index]};
    for (int k = 0; k < 3 && node->op != MPPI_MERGE; k++)
        job.operands[k] = fetch(make, node->operands[k], job.processor, job.block);
    add_holder(make, job);
}

/* The job that makes an arm's value stores it straight into the merge's cell, if it can. Otherwise it is copied. */
static void fill_merge(job_builder *make, uint32_t merge, uint32_t block)
{
    mppi_plan *plan = make->plan;
    bool is_else = make->blocks[block].exit == MPPI_END_OF_ELSE;
    if (!is_else)
        add_node(make, merge);
    mppi_value value = fetch(make, make->nodes[merge].operands[is_else], plan->homes[merge], block);
    uint32_t filler = value.index;
    if (value.kind != MPPI_COMPUTED || plan->jobs.items[filler].block < make->blocks[block].arm ||
        plan->jobs.items[filler].target != MPPI_NONE)
        filler = add_job(
            make, (mppi_job){{value}, .op = MPP_COPY, .node = merge, .block = block, .processor = plan->homes[merge]});
    plan->jobs.items[filler].target = plan->first_jobs[merge];
}

/* Only now is it known who takes the branch. Each of them compares for itself. */
static void gather_team(job_builder *make, uint32_t entry)
{
    mppi_plan *plan = make->plan;
    const mppi_block *block = &make->blocks[entry];
    mppi_team *team = &plan->blocks[entry].branch_team;
    for (size_t i = 0; i < GNI_LENGTH(team->bits); i++) {
        team->bits[i] = plan->blocks[entry + 1].arm_team.bits[i] | plan->blocks[block->otherwise].arm_team.bits[i];
        plan->blocks[block->arm].arm_team.bits[i] |= team->bits[i];
    }
    plan->blocks[entry].first_test = (uint32_t)plan->tests.count;
    for (int processor = 0; processor < plan->count; processor++) {
        for (int k = 0; k < 2 && mppi_in_team(team, (unsigned)processor); k++) {
            mppi_value operand = fetch(make, block->test.operands[k], (uint16_t)processor, entry);
            make->failed |= !GNI_PUSH(plan->tests, operand);
        }
    }
}

static void add_block(job_builder *make, uint32_t index)
{
    const mppi_block *block = &make->blocks[index];
    for (uint32_t node = block->first; node < block->end; node++)
        if (make->nodes[node].op != MPP_SCANF && make->nodes[node].op != MPPI_MERGE)
            add_node(make, node);
    if (block->exit != MPPI_END_OF_THEN && block->exit != MPPI_END_OF_ELSE)
        return;
    const mppi_block *join = &make->blocks[make->blocks[block->entry].join];
    for (uint32_t node = join->first; node < join->end; node++)
        if (make->nodes[node].op == MPPI_MERGE)
            fill_merge(make, node, index);
}

/* The serial program reads even the inputs that it never uses, so they must still be given. */
static void read_unused_inputs(job_builder *make, uint32_t last)
{
    for (uint32_t index = make->blocks[last].arm;; index = make->blocks[index].join) {
        for (uint32_t node = make->blocks[index].first; node < make->blocks[index].end; node++)
            if (make->plan->first_jobs[node] == MPPI_NONE)
                fetch(make, mppi_computed(node), 0, index);
        if (index == last)
            return;
    }
}

bool mppi_make_jobs(mppi_plan *plan)
{
    const mppi_graph *graph = plan->graph;
    job_builder make = {.plan = plan, .nodes = graph->nodes.items, .blocks = graph->blocks.items};
    make.holders = calloc(graph->nodes.count + 1, sizeof *make.holders);
    make.failed = make.holders == NULL || !GNI_RESERVE(plan->jobs, graph->nodes.count + 1);
    for (size_t i = 0; i < graph->nodes.count && !make.failed; i++)
        make.holders[i] = plan->first_jobs[i] = MPPI_NONE;
    for (uint32_t i = 0; i < graph->blocks.count && !make.failed; i++) {
        add_block(&make, i);
        if (make.blocks[i].exit != MPPI_BRANCH)
            read_unused_inputs(&make, i);
        if (make.blocks[i].exit == MPPI_END_OF_ELSE)
            gather_team(&make, make.blocks[i].entry);
    }
    free(make.holders);
    return !make.failed;
}
