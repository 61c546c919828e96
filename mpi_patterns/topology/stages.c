/* The butterfly and the 4-ary hypertree. In both a node has a level and an address, and a hop between levels i and
 * i + 1 may change position i of the address. So a route must reach every position in which its ends differ. */
#include "mpi_patterns/topology/family.h"

/* Ports 0 and 1 lead a level up, and the others down. */
enum { FIRST_DOWN = 2 };

/* The levels at which a route starts and ends, and the lowest and highest that it must reach. */
typedef struct level_span {
    uint32_t from, to, lowest, highest;
} level_span;

/* `differing` has a bit for each position. */
static level_span span_over(uint32_t from, uint32_t to, uint32_t differing)
{
    level_span plan = {from, to, topoi_min(from, to), topoi_max(from, to)};
    if (differing != 0) {
        plan.lowest = topoi_min(plan.lowest, (uint32_t)__builtin_ctz(differing));
        plan.highest = topoi_max(plan.highest, topoi_log2(differing) + 1);
    }
    return plan;
}

static uint32_t span_length(level_span plan)
{
    return 2 * (plan.highest - plan.lowest) - topoi_gap(plan.from, plan.to);
}

/* The end that lies away from the goal comes first. */
static bool starts_upward(level_span plan)
{
    return plan.from <= plan.to ? plan.lowest == plan.from : plan.highest > plan.from;
}

/* Butterfly: node = level * 2^size + address. Even ports go straight, and odd ones across. */

static void butterfly_shape(topo_network *network)
{
    network->nodes = (network->size + 1) << network->size;
    network->ports = 4;
}

static topo_node butterfly_neighbour(const topo_network *network, topo_node node, uint32_t port)
{
    uint32_t level = node >> network->size, row = 1U << network->size;
    if (port < FIRST_DOWN)
        return level < network->size ? (node + row) ^ port << level : TOPO_NONE;
    return level > 0 ? (node - row) ^ (port - FIRST_DOWN) << (level - 1) : TOPO_NONE;
}

static level_span butterfly_span(const topo_network *network, topo_node from, topo_node to)
{
    return span_over(from >> network->size, to >> network->size, topoi_low_bits(from ^ to, network->size));
}

static uint32_t butterfly_distance(const topo_network *network, topo_node from, topo_node to)
{
    return span_length(butterfly_span(network, from, to));
}

static uint32_t butterfly_route(const topo_network *network, topo_node from, topo_node to)
{
    level_span plan = butterfly_span(network, from, to);
    return starts_upward(plan) ? (from ^ to) >> plan.from & 1 : FIRST_DOWN + ((from ^ to) >> (plan.from - 1) & 1);
}

static topo_figures butterfly_measure(const topo_network *network)
{
    uint32_t size = network->size;
    return (topo_figures){(uint64_t)size << (size + 1), size == 1 ? 2 : 4, 2 * size};
}

static topo_cut butterfly_bisection(const topo_network *network)
{
    return (topo_cut){1U << network->size, TOPO_AT_MOST};
}

const topoi_family topoi_butterfly = {butterfly_shape, butterfly_neighbour, butterfly_distance,
                                      butterfly_route, butterfly_measure,   butterfly_bisection};

/* Hypertree: the leaves come first, then level after level. A position holds a digit of `branch`, in base 4, if it is
 * at or above the node's level, and otherwise a bit of `copy`. */

typedef struct junction {
    uint32_t level, branch, copy;
} junction;

static uint32_t nodes_below(const topo_network *network, uint32_t level)
{
    uint32_t twice_the_leaves = 2U << 2 * network->size;
    return twice_the_leaves - (twice_the_leaves >> level);
}

static junction junction_of(const topo_network *network, topo_node node)
{
    uint32_t level = 2 * network->size - topoi_log2(2 * network->hosts - 1 - node);
    uint32_t index = node - nodes_below(network, level);
    return (junction){level, index >> level, topoi_low_bits(index, level)};
}

static topo_node junction_node(const topo_network *network, junction at)
{
    return nodes_below(network, at.level) + (at.branch << at.level) + at.copy;
}

/* What a junction holds in a position. */
static uint32_t symbol(junction at, uint32_t position)
{
    return position < at.level ? at.copy >> (at.level - 1 - position) & 1 : at.branch >> 2 * (position - at.level) & 3;
}

static void hypertree_shape(topo_network *network)
{
    network->nodes = nodes_below(network, network->size + 1);
    network->hosts = 1U << 2 * network->size;
    network->ports = FIRST_DOWN + 4;
}

static topo_node hypertree_neighbour(const topo_network *network, topo_node node, uint32_t port)
{
    junction at = junction_of(network, node);
    if (at.level == (port < FIRST_DOWN ? network->size : 0))
        return TOPO_NONE;
    if (port < FIRST_DOWN)
        return junction_node(network, (junction){at.level + 1, at.branch / 4, 2 * at.copy + port});
    return junction_node(network, (junction){at.level - 1, 4 * at.branch + port - FIRST_DOWN, at.copy / 2});
}

static level_span hypertree_span(const topo_network *network, junction from, junction to)
{
    uint32_t differing = 0;
    for (uint32_t position = 0; position < network->size; position++)
        differing |= (uint32_t)(symbol(from, position) != symbol(to, position)) << position;
    return span_over(from.level, to.level, differing);
}

static uint32_t hypertree_distance(const topo_network *network, topo_node from, topo_node to)
{
    return span_length(hypertree_span(network, junction_of(network, from), junction_of(network, to)));
}

/* Where either parent would do, the destination chooses, which spreads the routes evenly over both. */
static uint32_t hypertree_route(const topo_network *network, topo_node from, topo_node to)
{
    junction here = junction_of(network, from), there = junction_of(network, to);
    if (starts_upward(hypertree_span(network, here, there)))
        return symbol(there, here.level) % 2;
    return FIRST_DOWN + symbol(there, here.level - 1);
}

static topo_figures hypertree_measure(const topo_network *network)
{
    uint32_t size = network->size;
    return (topo_figures){2 * (uint64_t)nodes_below(network, size), size == 1 ? 4 : 6, 2 * size};
}

static topo_cut hypertree_bisection(const topo_network *network)
{
    return (topo_cut){2U << network->size, TOPO_AT_MOST};
}

const topoi_family topoi_hypertree = {hypertree_shape, hypertree_neighbour, hypertree_distance,
                                      hypertree_route, hypertree_measure,   hypertree_bisection};
