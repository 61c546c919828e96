#include "mpi_patterns/run/cost.h"

#include <math.h>

gnmpii_cost_model gnmpii_cost_model_for(const gnmpi_machine *machine, uint64_t seed)
{
    gnmpii_cost_model costs = {.machine = *machine, .seed = seed, .bytes = -1};
    for (int parameter = 0; parameter < GNMPI_PARAMETERS; parameter++)
        costs.tells_nodes_apart |= machine->node[parameter].count > 0;
    return costs;
}

bool gnmpii_cost_model_keeps_order(const gnmpii_cost_model *costs)
{
    const gnmpi_machine *machine = &costs->machine;
    return machine->jitter == 0 && machine->network[GNMPI_LATENCY].count == 1 &&
           machine->node[GNMPI_LATENCY].count <= 1;
}

bool gnmpii_cost_model_always_has_overhead(const gnmpii_cost_model *costs)
{
    const gnmpi_curve *curves[] = {&costs->machine.network[GNMPI_OVERHEAD], &costs->machine.node[GNMPI_OVERHEAD]};
    for (size_t i = 0; i < GNI_LENGTH(curves); i++)
        for (size_t range = 0; range < curves[i]->count; range++)
            if (curves[i]->ranges[range].value == 0)
                return false;
    return true;
}

GNI_NOINLINE void gnmpii_cost_model_look_up(gnmpii_cost_model *costs, double bytes, bool inside_node)
{
    double values[GNMPI_PARAMETERS], after_first = bytes > 1 ? bytes - 1 : 0;
    for (int parameter = 0; parameter < GNMPI_PARAMETERS; parameter++)
        values[parameter] = gnmpi_machine_value(&costs->machine, parameter, bytes, inside_node);
    double hop_latency = costs->machine.topology.hop_latency;
    costs->bytes = bytes;
    costs->inside_node = inside_node;
    costs->cost = (gnmpii_cost){.latency = values[GNMPI_LATENCY],
                                .overhead = values[GNMPI_OVERHEAD],
                                .gap = values[GNMPI_GAP],
                                .byte_gap = after_first * values[GNMPI_GAP_PER_BYTE],
                                .byte_overhead = after_first * values[GNMPI_OVERHEAD_PER_BYTE],
                                .hop_latency = isnan(hop_latency) ? values[GNMPI_LATENCY] : hop_latency,
                                .occupancy = bytes * values[GNMPI_GAP_PER_BYTE],
                                .rendezvous = bytes > values[GNMPI_EAGER_LIMIT]};
}
