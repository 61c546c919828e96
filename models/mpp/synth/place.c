/* Giving each node a processor, block by block. */
#include "models/mpp/synth/plan.h"

#include <stdlib.h>

/** What the strategies work out about a node. */
typedef struct estimate {
    uint32_t user;   /* The first in its block, or MPPI_NONE. */
    uint32_t tier;   /* From 0. */
    int64_t urgency; /* The longest chain from its start to the end of its block. */
    int64_t weight;  /* Its work, with that of the nodes whose first user it is, and so on. */
    int64_t cursor;
    int64_t finish; /* An estimate; 0 until it is placed. */
    mppi_team holders;
} estimate;

typedef struct ranked {
    int64_t urgency;
    uint32_t node;
} ranked;

typedef struct placer {
    mppi_plan *plan;
    const mpp_machine *machine;
    const mppi_node *nodes;
    const mppi_block *block;
    estimate *estimates;
    ranked *ranking;
    int64_t *tier_work, *tier_cursors;
    int64_t clocks[MPP_MAX_PROCESSORS]; /* In cycles times lanes: as if a processor were one lane, that much faster. */
} placer;

static int64_t later(int64_t a, int64_t b)
{
    return a > b ? a : b;
}

/* Whether a value is in one place, from which it must be sent. */
static bool has_home(const placer *at, mppi_value value)
{
    return value.kind == MPPI_COMPUTED && at->nodes[value.index].op != MPP_SCANF;
}

static bool is_work(const placer *at, mppi_value value)
{
    return has_home(at, value) && value.index >= at->block->first && at->nodes[value.index].op != MPPI_MERGE;
}

static int64_t cycles_of(const placer *at, uint32_t node)
{
    return mppi_node_cycles(at->machine, at->nodes[node].op);
}

/* Gives how many nodes there are to place, and lists them in `ranking` in their own order. */
static size_t survey(placer *at)
{
    size_t count = 0;
    for (uint32_t node = at->block->first; node < at->block->end; node++) {
        if (!is_work(at, mppi_computed(node)))
            continue;
        estimate *own = &at->estimates[node];
        *own = (estimate){.user = MPPI_NONE, .weight = cycles_of(at, node)};
        for (int k = 0; k < 3; k++) {
            if (!is_work(at, at->nodes[node].operands[k]))
                continue;
            estimate *operand = &at->estimates[at->nodes[node].operands[k].index];
            own->tier = (uint32_t)later(own->tier, operand->tier + 1);
            own->weight += operand->user == MPPI_NONE ? operand->weight : 0;
            operand->user = operand->user == MPPI_NONE ? node : operand->user;
        }
        at->ranking[count++].node = node;
    }
    return count;
}

static void settle(placer *at, uint32_t node, unsigned processor)
{
    at->plan->homes[node] = (uint16_t)processor;
    mppi_join_team(&at->estimates[node].holders, processor);
}

/* The processor whose share of `total` has the point `position`. */
static unsigned share_at(const placer *at, int64_t position, int64_t total)
{
    return (unsigned)(position * at->plan->count / total);
}

/* Lays the expression trees side by side, each root after its subtrees, and cuts the line into equal parts. */
static void place_subtrees(placer *at, size_t count)
{
    int64_t roots = at->block->work;
    for (size_t i = count; i-- > 0;) {
        uint32_t node = at->ranking[i].node;
        estimate *own = &at->estimates[node];
        int64_t *cursor = own->user != MPPI_NONE ? &at->estimates[own->user].cursor : &roots;
        own->cursor = *cursor - cycles_of(at, node);
        settle(at, node, share_at(at, own->cursor, at->block->work));
        *cursor -= own->weight;
    }
}

static void place_layers(placer *at, size_t count)
{
    for (size_t i = 0; i < count; i++)
        at->tier_work[i] = at->tier_cursors[i] = 0;
    for (size_t i = 0; i < count; i++)
        at->tier_work[at->estimates[at->ranking[i].node].tier] += cycles_of(at, at->ranking[i].node);
    for (size_t i = 0; i < count; i++) {
        uint32_t node = at->ranking[i].node, tier = at->estimates[node].tier;
        int64_t cycles = cycles_of(at, node);
        settle(at, node, share_at(at, at->tier_cursors[tier] + cycles / 2, at->tier_work[tier]));
        at->tier_cursors[tier] += cycles;
    }
}

static void place_stages(placer *at, size_t count)
{
    int64_t position = 0;
    for (size_t i = 0; i < count; i++) {
        settle(at, at->ranking[i].node, share_at(at, position, at->block->work));
        position += cycles_of(at, at->ranking[i].node);
    }
}

typedef struct candidate {
    int64_t clock;  /* The processor's, once it has taken the node. */
    int64_t finish; /* Of the node. */
    int64_t cost;   /* That, and what the choice will probably cost later. */
} candidate;

/* The result will have to meet the other operand of its user, if that is placed already. */
static bool must_travel(const placer *at, uint32_t node, unsigned processor)
{
    uint32_t user = at->estimates[node].user;
    for (int k = 0; user != MPPI_NONE && k < 3; k++) {
        mppi_value other = at->nodes[user].operands[k];
        if (is_work(at, other) && at->estimates[other.index].finish > 0 && at->plan->homes[other.index] != processor)
            return true;
    }
    return false;
}

static candidate try_processor(const placer *at, uint32_t node, unsigned processor)
{
    int64_t lanes = at->machine->lanes, message = mppi_message_cycles(at->machine);
    int64_t ready = 0, clock = at->clocks[processor], messages = 0;
    for (int k = 0; k < 3; k++) {
        mppi_value value = at->nodes[node].operands[k];
        if (!has_home(at, value))
            continue;
        const estimate *operand = &at->estimates[value.index];
        unsigned home = at->plan->homes[value.index];
        int64_t there = is_work(at, value) ? operand->finish : 0;
        bool is_sent = !mppi_in_team(&operand->holders, processor);
        if (home != processor && (is_sent || is_work(at, value)))
            there += message + mppi_flight_time(at->plan, home, processor) - at->machine->latency;
        clock += is_sent ? mppi_stored_cycles(at->machine, MPP_RECEIVE) : 0;
        messages += is_sent;
        ready = later(ready, there);
    }
    int64_t finish = later(clock / lanes, ready) + cycles_of(at, node);
    return (candidate){later(clock, ready * lanes - message * lanes) + cycles_of(at, node), finish,
                       finish + (messages + must_travel(at, node, processor)) * message / 2};
}

static void place_greedily(placer *at, uint32_t node)
{
    unsigned chosen = 0;
    candidate best = try_processor(at, node, 0);
    for (unsigned processor = 1; processor < (unsigned)at->plan->count; processor++) {
        candidate other = try_processor(at, node, processor);
        if (other.cost < best.cost) {
            best = other;
            chosen = processor;
        }
    }
    settle(at, node, chosen);
    at->estimates[node].finish = best.finish;
    at->clocks[chosen] = best.clock;
    for (int k = 0; k < 3; k++) {
        mppi_value value = at->nodes[node].operands[k];
        if (has_home(at, value) && !mppi_in_team(&at->estimates[value.index].holders, chosen)) {
            at->clocks[at->plan->homes[value.index]] += at->machine->cycles[MPP_SEND];
            mppi_join_team(&at->estimates[value.index].holders, chosen);
        }
    }
}

static int most_urgent_first(const void *first, const void *second)
{
    const ranked *a = first, *b = second;
    return a->urgency != b->urgency ? (a->urgency < b->urgency) - (a->urgency > b->urgency)
                                    : (a->node > b->node) - (a->node < b->node);
}

static void place_by_urgency(placer *at, size_t count)
{
    for (size_t i = count; i-- > 0;) {
        uint32_t node = at->ranking[i].node;
        int64_t urgency = at->ranking[i].urgency = at->estimates[node].urgency + cycles_of(at, node);
        for (int k = 0; k < 3; k++) {
            mppi_value value = at->nodes[node].operands[k];
            if (is_work(at, value))
                at->estimates[value.index].urgency = later(at->estimates[value.index].urgency, urgency);
        }
    }
    qsort(at->ranking, count, sizeof *at->ranking, most_urgent_first);
    for (int processor = 0; processor < at->plan->count; processor++)
        at->clocks[processor] = 0;
    for (size_t i = 0; i < count; i++)
        place_greedily(at, at->ranking[i].node);
}

/* A merge lives where the later of its operands is, which saves the message that is the likelier to delay an arm. */
static void place_merges(placer *at)
{
    for (uint32_t node = at->block->first; node < at->block->end; node++) {
        if (at->nodes[node].op != MPPI_MERGE)
            continue;
        mppi_value then = at->nodes[node].operands[0], otherwise = at->nodes[node].operands[1];
        mppi_value model =
            !has_home(at, then) || (has_home(at, otherwise) && otherwise.index > then.index) ? otherwise : then;
        settle(at, node, has_home(at, model) ? at->plan->homes[model.index] : 0);
    }
}

static void place_block(placer *at, mppi_strategy strategy)
{
    place_merges(at);
    size_t count = survey(at);
    bool is_wide = at->block->work > at->machine->lanes * (at->block->critical_path + mppi_message_cycles(at->machine));
    if (is_wide && strategy == MPPI_SUBTREES)
        place_subtrees(at, count);
    else if (is_wide && strategy == MPPI_LAYERS)
        place_layers(at, count);
    else if (is_wide && strategy == MPPI_STAGES)
        place_stages(at, count);
    else
        place_by_urgency(at, count);
}

bool mppi_place_nodes(mppi_plan *plan, mppi_strategy strategy)
{
    const mppi_graph *graph = plan->graph;
    size_t count = graph->nodes.count + 1;
    placer at = {.plan = plan, .machine = graph->machine, .nodes = graph->nodes.items};
    at.estimates = calloc(count, sizeof *at.estimates);
    at.ranking = calloc(count, sizeof *at.ranking);
    at.tier_work = calloc(count, sizeof *at.tier_work);
    at.tier_cursors = calloc(count, sizeof *at.tier_cursors);
    bool allocated = at.estimates != NULL && at.ranking != NULL && at.tier_work != NULL && at.tier_cursors != NULL;
    for (size_t i = 0; allocated && i < graph->blocks.count; i++) {
        at.block = &graph->blocks.items[i];
        place_block(&at, strategy);
    }
    free(at.estimates);
    free(at.ranking);
    free(at.tier_work);
    free(at.tier_cursors);
    return allocated;
}
