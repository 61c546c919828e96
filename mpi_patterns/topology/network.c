/* The questions that any network answers, passed on to its family. */
#include "mpi_patterns/topology/family.h"

topo_node topo_host(const topo_network *network, uint32_t rank)
{
    return network->kind == TOPO_FAT_TREE ? network->nodes - network->hosts + rank : rank;
}

topo_node topo_neighbour(const topo_network *network, topo_node node, uint32_t port)
{
    return port < network->ports ? topoi_family_of(network)->neighbour(network, node, port) : TOPO_NONE;
}

uint32_t topo_port(const topo_network *network, topo_node from, topo_node to)
{
    if (from == to)
        return TOPO_NONE;
    topo_hop hop = topo_next_hop(network, from, to);
    return hop.node == to ? hop.port : TOPO_NONE;
}

uint32_t topo_width(const topo_network *network, topo_node from, topo_node to)
{
    if (network->kind != TOPO_FAT_TREE)
        return 1;
    return network->hosts >> topoi_log2(topoi_max(from, to) + 1);
}

topo_hop topo_next_hop(const topo_network *network, topo_node from, topo_node to)
{
    const topoi_family *family = topoi_family_of(network);
    if (family->route != NULL) {
        uint32_t port = family->route(network, from, to);
        return (topo_hop){family->neighbour(network, from, port), port};
    }
    uint32_t distance = family->distance(network, from, to);
    for (uint32_t port = 0; port < network->ports; port++) {
        topo_node next = family->neighbour(network, from, port);
        if (next != TOPO_NONE && family->distance(network, next, to) < distance)
            return (topo_hop){next, port};
    }
    return (topo_hop){TOPO_NONE, TOPO_NONE};
}

uint32_t topo_distance(const topo_network *network, topo_node from, topo_node to)
{
    return topoi_family_of(network)->distance(network, from, to);
}

topo_figures topo_measure(const topo_network *network)
{
    return topoi_family_of(network)->measure(network);
}

topo_node topo_farthest(const topo_network *network, topo_node from)
{
    topo_node farthest = network->nodes - 1;
    uint32_t greatest = 0, diameter = topo_measure(network).diameter;
    for (topo_node node = network->nodes; node-- > 0 && greatest < diameter;) {
        uint32_t distance = topo_distance(network, from, node);
        if (distance > greatest) {
            greatest = distance;
            farthest = node;
        }
    }
    return farthest;
}
