/* From a listing to a graph of blocks. */
#include "models/mpp/synth/graph.h"

#include "models/mpp/synth/regroup.h"

#include <stdlib.h>

/** What is known of a node of the listing. */
typedef struct node_facts {
    mppi_value value; /* In the graph. */
    uint32_t arm;     /* The start of the nearest arm around it that is not erased. */
    uint32_t uses, user;
    bool live;
} node_facts;

typedef struct builder {
    const mppi_node *listed;
    size_t count;
    node_facts *facts;
    mppi_graph *graph;
    mppi_grouper grouper;
    GNI_ARRAY(mppi_term) pending; /* Terms of the listing that are still to be taken apart. */
} builder;

static void find_arms(builder *build)
{
    for (size_t i = 0; i < build->count; i++) {
        uint32_t arm = build->listed[i].block;
        build->facts[i].arm = arm != MPPI_NONE && build->listed[arm].op == MPPI_ERASED ? build->facts[arm].arm : arm;
    }
}

static void find_live_nodes(builder *build)
{
    for (size_t i = build->count; i-- > 0;) {
        const mppi_node *node = &build->listed[i];
        node_facts *own = &build->facts[i];
        own->live |= mppi_has_effect(node);
        if (!own->live)
            continue;
        if (own->arm != MPPI_NONE)
            build->facts[own->arm].live = true;
        if (node->op == MPPI_MERGE || node->op == MPPI_ELSE)
            build->facts[node->detail].live = true;
        for (int k = 0; k < 3; k++) {
            if (node->operands[k].kind == MPPI_COMPUTED) {
                node_facts *operand = &build->facts[node->operands[k].index];
                operand->live = true;
                operand->uses++;
                operand->user = (uint32_t)i;
            }
        }
    }
}

/* Whether a node is only a part of a longer sum or product. */
static bool is_inner(const builder *build, uint32_t index)
{
    const node_facts *own = &build->facts[index];
    unsigned family = mppi_family_of(build->listed[index].op);
    return family != MPP_OPS && own->uses == 1 && mppi_family_of(build->listed[own->user].op) == family &&
           build->facts[own->user].arm == own->arm;
}

static mppi_value translate(const builder *build, mppi_value value)
{
    return value.kind == MPPI_COMPUTED ? build->facts[value.index].value : value;
}

static mppi_node translate_node(const builder *build, uint32_t index)
{
    mppi_node node = build->listed[index];
    for (int k = 0; k < 3; k++)
        node.operands[k] = translate(build, node.operands[k]);
    return node;
}

static bool add_group(builder *build, uint32_t root)
{
    bool stored = GNI_PUSH(build->pending, (mppi_term){.value = mppi_computed(root)});
    while (stored && build->pending.count > 0) {
        mppi_term term = build->pending.items[--build->pending.count];
        if (term.value.kind != MPPI_COMPUTED || (term.value.index != root && !is_inner(build, term.value.index))) {
            term.value = translate(build, term.value);
            stored = GNI_PUSH(build->grouper.terms, term);
            continue;
        }
        const mppi_node *node = &build->listed[term.value.index];
        mppi_term left = {node->operands[0], .negative = term.negative};
        mppi_term right = {node->operands[1], .negative = term.negative != (node->op == MPP_SUB)};
        stored = GNI_PUSH(build->pending, right) && GNI_PUSH(build->pending, left);
    }
    return stored && mppi_combine_terms(&build->grouper, &build->listed[root], &build->facts[root].value);
}

static mppi_block *last_block(const builder *build)
{
    return &build->graph->blocks.items[build->graph->blocks.count - 1];
}

static bool start_block(builder *build, uint32_t arm, uint32_t entry)
{
    build->grouper.first_block = arm;
    return GNI_PUSH(build->graph->blocks, (mppi_block){.exit = MPPI_END_OF_TASK, .arm = arm, .entry = entry});
}

static bool end_block(builder *build, uint32_t index)
{
    mppi_block *block = last_block(build), *blocks = build->graph->blocks.items;
    uint32_t next = (uint32_t)build->graph->blocks.count;
    if (build->listed[index].op == MPPI_IF) {
        block->exit = MPPI_BRANCH;
        block->test = translate_node(build, index);
        block->test.op = (uint8_t)block->test.detail;
        return start_block(build, next, next - 1);
    }
    mppi_block *entry = &blocks[block->entry];
    blocks[block->arm].last_in_arm = next - 1;
    if (build->listed[index].op == MPPI_ELSE) {
        block->exit = MPPI_END_OF_THEN;
        entry->otherwise = next;
        return start_block(build, next, block->entry);
    }
    block->exit = MPPI_END_OF_ELSE;
    entry->join = next;
    return start_block(build, entry->arm, entry->entry);
}

static bool add_listed(builder *build, uint32_t index)
{
    const mppi_node *listed = &build->listed[index];
    bool follows_if = listed->op == MPPI_ELSE || listed->op == MPPI_JOIN;
    if (!build->facts[follows_if ? listed->detail : index].live || is_inner(build, index))
        return true;
    if (follows_if || listed->op == MPPI_IF)
        return end_block(build, index);
    if (mppi_family_of(listed->op) != MPP_OPS)
        return add_group(build, index);
    mppi_node node = translate_node(build, index);
    node.block = node.op == MPPI_MERGE ? (uint32_t)build->graph->blocks.count - 1 : build->grouper.first_block;
    return mppi_add_to_graph(&build->grouper, node, &build->facts[index].value);
}

static void renumber(mppi_node *node, const uint32_t *positions)
{
    for (int k = 0; k < 3; k++)
        if (node->operands[k].kind == MPPI_COMPUTED)
            node->operands[k].index = positions[node->operands[k].index];
}

static void measure_blocks(mppi_graph *graph, const mppi_grouper *grouper)
{
    const int64_t *finishes = grouper->finishes.items;
    for (size_t i = 0; i < grouper->finishes.count; i++) {
        const mppi_node *node = &graph->nodes.items[i];
        mppi_block *block = &graph->blocks.items[node->block];
        block->end++;
        block->work += node->op != MPP_SCANF ? mppi_node_cycles(graph->machine, node->op) : 0;
        block->critical_path = finishes[i] > block->critical_path ? finishes[i] : block->critical_path;
    }
    graph->blocks.items[0].last_in_arm = (uint32_t)graph->blocks.count - 1;
    for (uint32_t i = 0, first = 0; i < graph->blocks.count; i++) {
        mppi_block *block = &graph->blocks.items[i];
        block->last_in_arm = graph->blocks.items[block->arm].last_in_arm;
        block->first = first;
        first += block->end;
        block->end = block->first;
    }
}

/* A counting sort, for which measure_blocks has left each block empty at its place. */
static bool sort_by_block(mppi_graph *graph)
{
    size_t count = graph->nodes.count;
    uint32_t *positions = calloc(count + 1, sizeof *positions);
    mppi_node *sorted = calloc(count + 1, sizeof *sorted);
    bool allocated = positions != NULL && sorted != NULL;
    for (size_t i = 0; allocated && i < count; i++) {
        mppi_node node = graph->nodes.items[i];
        renumber(&node, positions);
        positions[i] = graph->blocks.items[node.block].end++;
        sorted[positions[i]] = node;
    }
    for (size_t i = 0; allocated && i < graph->blocks.count; i++)
        renumber(&graph->blocks.items[i].test, positions);
    free(graph->nodes.items);
    free(positions);
    graph->nodes = (mppi_nodes){sorted, count, count};
    return allocated;
}

bool mppi_build_graph(const mppi_listing *listing, mppi_graph *graph)
{
    *graph = (mppi_graph){.machine = &listing->program->machine};
    builder build = {listing->nodes.items, listing->nodes.count, .graph = graph, .grouper.graph = graph};
    build.facts = calloc(build.count + 1, sizeof *build.facts);
    bool built = build.facts != NULL && start_block(&build, 0, MPPI_NONE);
    if (built) {
        find_arms(&build);
        find_live_nodes(&build);
    }
    for (uint32_t i = 0; built && i < build.count; i++)
        built = add_listed(&build, i);
    if (built)
        measure_blocks(graph, &build.grouper);
    free(build.facts);
    free(build.pending.items);
    free(build.grouper.terms.items);
    free(build.grouper.finishes.items);
    return built && sort_by_block(graph);
}

void mppi_graph_release(mppi_graph *graph)
{
    free(graph->nodes.items);
    free(graph->blocks.items);
}
