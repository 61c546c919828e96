/* Interconnection networks. Links and routes are computed, never stored, so a network is a small value that may be
 * copied and shared. Nodes are numbered from 0; calls that take a node expect one that exists. */
#ifndef GNET_TOPOLOGY_H
#define GNET_TOPOLOGY_H

#include <gnet/gn/result.h>

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef enum topo_kind {
    TOPO_LINEAR_ARRAY,
    TOPO_RING,
    TOPO_MESH2D,
    TOPO_TORUS2D,
    TOPO_MESH3D,
    TOPO_TORUS3D,
    TOPO_PYRAMID,
    TOPO_BINARY_TREE,
    TOPO_BALANCED_TREE,
    TOPO_FAT_TREE,
    TOPO_HYPERTREE4,
    TOPO_BUTTERFLY,
    TOPO_HYPERCUBE,
    TOPO_CCC,
    TOPO_SHUFFLE_EXCHANGE,
    TOPO_SHUFFLE_EXCHANGE_DIRECTED,
    TOPO_DE_BRUIJN,
    TOPO_DE_BRUIJN_DIRECTED,
    TOPO_CLIQUE,
    TOPO_KIND_COUNT
} topo_kind;

typedef uint32_t topo_node;
#define TOPO_NONE UINT32_MAX
enum { TOPO_MAX_NODES = 1 << 30 };

/** Filled in by topo_make, topo_parse or topo_fit, and only read afterwards. */
typedef struct topo_network {
    topo_kind kind;
    uint32_t size;     /* As topo_size_meaning says; 0 for a mesh or torus whose sides differ. */
    uint32_t sides[3]; /* Of an array, ring, mesh or torus: columns, rows, layers. 1 where there is no such axis. */
    uint32_t nodes;
    uint32_t ports; /* Of every node. Some may lead nowhere. */
    uint32_t hosts; /* How many ranks it has room for: one a leaf of a fat tree or hypertree, else one a node. */
    bool directed;
    char label[64]; /* "hypercube 4", "mesh2d 3x5" */
} topo_network;

/** NULL past the last kind. */
const char *topo_kind_name(topo_kind kind);
/** What a size counts: "nodes", "nodes a side", "levels", ... */
const char *topo_size_meaning(topo_kind kind);
/** Ignores letter case and takes `-` for `_`. The error suggests a name. */
gn_status topo_find_kind(const char *name, topo_kind *out, gn_error *error);

/** The error for an impossible size names the nearest valid ones. */
gn_status topo_make(topo_kind kind, uint32_t size, topo_network *out, gn_error *error);
/** `size` is a whole number or, for a mesh or torus, ROWSxCOLUMNS or LAYERSxROWSxCOLUMNS. */
gn_status topo_parse(const char *name, const char *size, topo_network *out, gn_error *error);
/** The smallest network of a kind, with equal sides, that has room for `ranks`. */
gn_status topo_fit(topo_kind kind, uint32_t ranks, topo_network *out, gn_error *error);
/** The node of a rank below `hosts`. */
topo_node topo_host(const topo_network *network, uint32_t rank);

/** Where a port leads, or TOPO_NONE. No port leads back to its node, and no two lead to the same one. */
topo_node topo_neighbour(const topo_network *network, topo_node node, uint32_t port);
/** The port of `from` that leads to `to`, or TOPO_NONE. */
uint32_t topo_port(const topo_network *network, topo_node from, topo_node to);
/** How many parallel links join two neighbours: 1, except in a fat tree. */
uint32_t topo_width(const topo_network *network, topo_node from, topo_node to);

/** Each direction of each link has its own index below topo_link_count; ports that lead nowhere leave gaps.
 *  A clique has nodes * (nodes - 1) of them. */
static inline uint64_t topo_link(const topo_network *network, topo_node from, uint32_t port)
{
    return (uint64_t)from * network->ports + port;
}

static inline uint64_t topo_link_count(const topo_network *network)
{
    return (uint64_t)network->nodes * network->ports;
}

typedef struct topo_hop {
    topo_node node;
    uint32_t port; /* By which it is reached. */
} topo_hop;

/** The first hop of a shortest route between two different nodes. It depends on nothing else, so all routes to one
 *  node form a tree. This and topo_distance take O(log nodes) at most, but O(log^2 nodes) in the undirected
 *  shuffle-exchange and de Bruijn networks. */
topo_hop topo_next_hop(const topo_network *network, topo_node from, topo_node to);
uint32_t topo_distance(const topo_network *network, topo_node from, topo_node to);
/** Of the nodes that are farthest from `from`, the last. Takes O(nodes) distances. */
topo_node topo_farthest(const topo_network *network, topo_node from);

/** Each parallel link is an edge. In a directed network, edges are arcs and a degree is in plus out. All are exact. */
typedef struct topo_figures {
    uint64_t edges;
    uint32_t degree, diameter;
} topo_figures;

topo_figures topo_measure(const topo_network *network);

typedef enum topo_accuracy { TOPO_EXACT, TOPO_AT_MOST, TOPO_AT_LEAST } topo_accuracy;

typedef struct topo_cut {
    uint64_t edges;
    topo_accuracy accuracy;
} topo_cut;

/** The fewest edges between two halves of the nodes. Where no formula is exact, a network of up to 64 nodes is
 *  searched, in milliseconds; a larger one gets a bound. */
topo_cut topo_bisection(const topo_network *network);

/** "exact", "at most" or "at least". */
const char *topo_accuracy_name(topo_accuracy accuracy);

/** What `gnrun topology --json` prints for a network, and without one. */
void topo_describe(const topo_network *network, gn_sink *sink);
void topo_kinds_describe(gn_sink *sink);

#ifdef __cplusplus
}
#endif

#endif
