/* The links between the nodes of a machine that has a topology. Each direction of a link has one or more channels, and
 * a channel carries one message at a time. */
#ifndef MPI_PATTERNS_RUN_FABRIC_H
#define MPI_PATTERNS_RUN_FABRIC_H

#include "base/arena.h"
#include "mpi_patterns/run/cost.h"

typedef struct gnmpii_link {
    uint64_t key;             /* One more than its index, so that 0 is an unused slot. */
    gnmpii_instant *channels; /* When each that has been used is free, as a heap with the earliest first. */
    uint32_t channel_count, width;
    double busy; /* Summed over its channels. */
} gnmpii_link;

typedef struct gnmpii_fabric {
    bool is_bus;
    topo_network network;
    uint32_t ranks_per_node, copies;
    uint64_t planned_hops;

    gnmpii_link *links; /* By index if there is a slot for each, and otherwise a hash table. */
    size_t slots;
    bool hashed;
    gni_arena channels;

    uint64_t hops;
    double waiting;
} gnmpii_fabric;

/** The caller owns `*out`, which is NULL on failure and for a machine without a topology. */
gn_status gnmpii_fabric_create(const gnmpi_schedule *schedule, const gnmpi_machine *machine, gnmpii_fabric **out,
                               gn_error *error);
void gnmpii_fabric_destroy(gnmpii_fabric *fabric);

topo_node gnmpii_node_of(const gnmpii_fabric *fabric, uint32_t rank);
uint32_t gnmpii_hops_between(const gnmpii_fabric *fabric, topo_node from, topo_node to);

/** The next link from `*at` towards a different node. Moves `*at` to its far end. */
gnmpii_link *gnmpii_next_link(gnmpii_fabric *fabric, topo_node *at, topo_node to);
/** When a message that reaches the link at `arrival` may start across. Follow it with gnmpii_occupy_channel, unless the
 *  fabric's arena has failed. */
gnmpii_instant gnmpii_await_channel(gnmpii_fabric *fabric, gnmpii_link *link, gnmpii_instant arrival);
void gnmpii_occupy_channel(gnmpii_link *link, double start, gnmpii_instant end);

gnmpi_traffic gnmpii_fabric_traffic(const gnmpii_fabric *fabric, double time);

#endif
