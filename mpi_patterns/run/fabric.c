#include "mpi_patterns/run/fabric.h"

#include "base/error.h"
#include "base/heap.h"
#include "base/map.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

static const uint64_t MAX_HOPS = UINT64_C(1) << 31;

topo_node gnmpii_node_of(const gnmpii_fabric *fabric, uint32_t rank)
{
    uint32_t host = fabric->ranks_per_node > 1 ? rank / fabric->ranks_per_node : rank;
    return fabric->is_bus ? host : topo_host(&fabric->network, host);
}

uint32_t gnmpii_hops_between(const gnmpii_fabric *fabric, topo_node from, topo_node to)
{
    return fabric->is_bus ? from != to : topo_distance(&fabric->network, from, to);
}

static gn_status choose_network(gnmpii_fabric *fabric, const gnmpi_topology *topology, uint32_t ranks, gn_error *error)
{
    uint32_t hosts = (ranks + fabric->ranks_per_node - 1) / fabric->ranks_per_node;
    if (topology->wiring == GNMPI_FIXED_NETWORK && topology->network.hosts >= hosts) {
        fabric->network = topology->network;
        return GN_OK;
    }
    gn_status status = topo_fit(topology->network.kind, hosts, &fabric->network, error);
    if (status != GN_OK || topology->wiring == GNMPI_FITTED_NETWORK)
        return status;
    return gni_fail(error, GN_ERR_MODEL,
                    "%s has room for %" PRIu64 " ranks, not %u; %s would do, or leave out the size",
                    topology->network.label, (uint64_t)topology->network.hosts * fabric->ranks_per_node, ranks,
                    fabric->network.label);
}

static gn_status plan_hops(gnmpii_fabric *fabric, const gnmpi_schedule *schedule, gn_error *error)
{
    for (uint32_t rank = 0; rank < schedule->rank_count; rank++) {
        topo_node from = gnmpii_node_of(fabric, rank);
        for (uint32_t op = schedule->first_op[rank]; op < schedule->first_op[rank + 1]; op++)
            if (schedule->ops[op].kind == GNMPI_SEND)
                fabric->planned_hops +=
                    gnmpii_hops_between(fabric, from, gnmpii_node_of(fabric, (uint32_t)schedule->ops[op].peer));
        if (fabric->planned_hops > MAX_HOPS)
            return gni_fail(error, GN_ERR_LIMIT,
                            "on %s the messages would make more than the limit of %" PRIu64 " hops",
                            fabric->network.label, MAX_HOPS);
    }
    return GN_OK;
}

static gn_status allocate_links(gnmpii_fabric *fabric, gn_error *error)
{
    uint64_t links = fabric->is_bus ? 1 : topo_link_count(&fabric->network), roomy = 1;
    while (roomy < 2 * fabric->planned_hops)
        roomy *= 2;
    fabric->hashed = roomy < links;
    fabric->slots = fabric->hashed ? roomy : links;
    fabric->links = calloc(fabric->slots, sizeof *fabric->links);
    return fabric->links != NULL ? GN_OK : gni_fail_memory(error);
}

gn_status gnmpii_fabric_create(const gnmpi_schedule *schedule, const gnmpi_machine *machine, gnmpii_fabric **out,
                               gn_error *error)
{
    *out = NULL;
    if (machine->topology.wiring == GNMPI_NO_TOPOLOGY)
        return GN_OK;
    gnmpii_fabric *fabric = malloc(sizeof *fabric);
    if (fabric == NULL)
        return gni_fail_memory(error);
    *fabric = (gnmpii_fabric){.is_bus = machine->topology.wiring == GNMPI_BUS,
                              .network.label = "bus",
                              .ranks_per_node = (uint32_t)machine->ranks_per_node,
                              .copies = (uint32_t)machine->topology.links};
    gn_status status = fabric->is_bus ? GN_OK : choose_network(fabric, &machine->topology, schedule->rank_count, error);
    status = status ? status : plan_hops(fabric, schedule, error);
    status = status ? status : allocate_links(fabric, error);
    if (status == GN_OK)
        *out = fabric;
    else
        gnmpii_fabric_destroy(fabric);
    return status;
}

void gnmpii_fabric_destroy(gnmpii_fabric *fabric)
{
    if (fabric == NULL)
        return;
    free(fabric->links);
    gni_arena_release(&fabric->channels);
    free(fabric);
}

static gnmpii_link *find_link(const gnmpii_fabric *fabric, uint64_t index)
{
    if (!fabric->hashed)
        return &fabric->links[index];
    for (size_t slot = gni_hash_bits(index);; slot++) {
        gnmpii_link *link = &fabric->links[slot & (fabric->slots - 1)];
        if (link->key == 0 || link->key == index + 1)
            return link;
    }
}

gnmpii_link *gnmpii_next_link(gnmpii_fabric *fabric, topo_node *at, topo_node to)
{
    topo_hop hop = fabric->is_bus ? (topo_hop){to, 0} : topo_next_hop(&fabric->network, *at, to);
    uint64_t index = fabric->is_bus ? 0 : topo_link(&fabric->network, *at, hop.port);
    gnmpii_link *link = find_link(fabric, index);
    if (link->key == 0) {
        uint64_t width = (uint64_t)fabric->copies * (fabric->is_bus ? 1 : topo_width(&fabric->network, *at, hop.node));
        *link = (gnmpii_link){.key = index + 1, .width = width < UINT32_MAX ? (uint32_t)width : UINT32_MAX};
    }
    *at = hop.node;
    return link;
}

static bool is_earlier(const gnmpii_instant *a, const gnmpii_instant *b)
{
    return a->time < b->time;
}

GNI_DEFINE_HEAP(channels, gnmpii_instant, is_earlier)

/* A channel gets memory only once all the others are busy together, so a wide link costs no more than its traffic. */
static GNI_NOINLINE bool open_channel(gnmpii_fabric *fabric, gnmpii_link *link)
{
    size_t count = link->channel_count;
    if ((count & (count - 1)) == 0) {
        gnmpii_instant *larger = gni_arena_alloc(&fabric->channels, count > 0 ? 2 * count : 1, sizeof *larger);
        if (larger == NULL)
            return false;
        if (count > 0)
            memcpy(larger, link->channels, count * sizeof *larger);
        link->channels = larger;
    }
    channels_push(link->channels, link->channel_count++, (gnmpii_instant){0});
    return true;
}

gnmpii_instant gnmpii_await_channel(gnmpii_fabric *fabric, gnmpii_link *link, gnmpii_instant arrival)
{
    bool may_open =
        link->channel_count < link->width && (link->channel_count == 0 || link->channels[0].time > arrival.time);
    if (may_open && !open_channel(fabric, link))
        return arrival;
    gnmpii_instant start = gnmpii_later(arrival, link->channels[0]);
    fabric->hops++;
    fabric->waiting += start.time - arrival.time;
    return start;
}

void gnmpii_occupy_channel(gnmpii_link *link, double start, gnmpii_instant end)
{
    link->busy += end.time - start;
    channels_replace_first(link->channels, link->channel_count, end);
}

gnmpi_traffic gnmpii_fabric_traffic(const gnmpii_fabric *fabric, double time)
{
    gnmpi_traffic traffic = {
        .hops = fabric->hops, .waiting = fabric->waiting, .busiest_from = TOPO_NONE, .busiest_to = TOPO_NONE};
    memcpy(traffic.network, fabric->network.label, sizeof traffic.network);
    const gnmpii_link *busiest = NULL;
    double longest = 0;
    for (const gnmpii_link *link = fabric->links; link < fabric->links + fabric->slots; link++) {
        if (link->busy > 0 && link->busy / link->width > longest) {
            busiest = link;
            longest = link->busy / link->width;
        }
    }
    if (busiest == NULL)
        return traffic;
    traffic.busiest_share = longest < time ? longest / time : 1;
    if (!fabric->is_bus) {
        uint32_t ports = fabric->network.ports;
        traffic.busiest_from = (topo_node)((busiest->key - 1) / ports);
        traffic.busiest_to = topo_neighbour(&fabric->network, traffic.busiest_from, (busiest->key - 1) % ports);
    }
    return traffic;
}
