/* Keys of a machine that cannot change a schedule's result, so that whoever sets one can be told why. */
#include <gnet/mpi/run.h>

#include "mpi_patterns/schedule/schedule.h"

#include <string.h>

static bool has_message(const gnmpi_schedule *schedule, const gnmpi_machine *machine, bool inside_node)
{
    uint32_t per_node = (uint32_t)machine->ranks_per_node;
    for (uint32_t rank = 0; rank < schedule->rank_count; rank++) {
        for (uint32_t number = schedule->first_op[rank]; number < schedule->first_op[rank + 1]; number++) {
            const gnmpii_op *op = &schedule->ops[number];
            if (op->kind == GNMPI_SEND && (rank / per_node == (uint32_t)op->peer / per_node) == inside_node)
                return true;
        }
    }
    return false;
}

/* A parameter of the network also holds inside a node that has none of its own. */
static bool is_only_between_nodes(const gnmpi_machine *machine, const char *key)
{
    for (gnmpi_parameter parameter = 0; parameter < GNMPI_PARAMETERS; parameter++)
        if (strcmp(key, gnmpi_parameter_name(parameter)) == 0)
            return machine->node[parameter].count > 0;
    return false;
}

gnmpi_description gnmpi_why_unused(const gnmpi_schedule *schedule, const gnmpi_machine *machine, const char *key)
{
    gnmpi_description why = {""};
    bool has_topology = machine->topology.wiring != GNMPI_NO_TOPOLOGY;
    bool is_of_links = strcmp(key, "links") == 0 || strcmp(key, "hop_latency") == 0;
    bool is_of_topology = is_of_links || (has_topology && strcmp(key, "topology") == 0);
    if (is_of_links && !has_topology)
        snprintf(why.text, sizeof why.text, "'%s' has no effect: the machine has no topology", key);
    else if (strcmp(key, "flops") == 0 && !schedule->has_flops)
        snprintf(why.text, sizeof why.text, "'flops' has no effect: no computation is given in flops");
    else if (strncmp(key, "node.", strlen("node.")) == 0 && !has_message(schedule, machine, true))
        snprintf(why.text, sizeof why.text, "'%s' has no effect: with ranks_per_node=%d no message stays inside a node",
                 key, machine->ranks_per_node);
    else if ((is_of_topology || is_only_between_nodes(machine, key)) && !has_message(schedule, machine, false))
        snprintf(why.text, sizeof why.text,
                 "'%s' has no effect: with ranks_per_node=%d no message leaves its node, where node.L, node.G and the "
                 "rest apply",
                 key, machine->ranks_per_node);
    return why;
}
