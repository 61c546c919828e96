/* An interconnection network as a graph, laid out as textbooks draw its kind. Nodes are at least 1 apart. */
#include <gnet/report/results.h>

#include "base/number.h"
#include "report/page/result.h"

#include <math.h>

enum { MOST_NODES = 512, MOST_EDGES = 2100 };

static gn_point on_circle(uint32_t index, uint32_t count, double least_radius)
{
    double radius = fmax(least_radius, count * 0.2), angle = 2 * M_PI * index / count;
    return (gn_point){radius * sin(angle), -radius * cos(angle)};
}

/* Further layers lie up and to the right. */
static gn_point in_grid(const topo_network *network, topo_node node)
{
    const uint32_t *sides = network->sides;
    uint32_t column = node % sides[0], row = node / sides[0] % sides[1], layer = node / sides[0] / sides[1];
    double pitch = sides[2] > 1 ? 0.85 * sides[2] + 0.5 : 1.2;
    return (gn_point){column * pitch + layer * 0.85, row * pitch - layer * 0.6};
}

/* The middle of one of `count` equal parts of a row. */
static gn_point in_row(uint32_t index, uint32_t count, uint32_t widest, double level)
{
    return (gn_point){(index + 0.5) * widest / count, level * fmax(1.5, widest / 10.0)};
}

static gn_point in_tree(const topo_network *network, topo_node node)
{
    int depth = ilogb(node + 1.0);
    return in_row(node + 1 - (1U << depth), 1U << depth, 1U << ilogb(network->nodes), depth);
}

static gn_point in_hypertree(const topo_network *network, topo_node node)
{
    uint32_t level = 0, count = network->hosts;
    for (; node >= count; level++, count /= 2)
        node -= count;
    return in_row(node, count, network->hosts, -(double)level);
}

/* Each level is a mesh seen at a slant, above the one that it rests on. */
static gn_point in_pyramid(const topo_network *network, topo_node node)
{
    uint32_t level = 0, side = 1;
    for (; node >= side * side; level++, side *= 2)
        node -= side * side;
    uint32_t column = node % side, row = node / side;
    double across = (column + 0.5) * network->size / side, down = (row + 0.5) * network->size / side;
    return (gn_point){2.2 * across - 0.9 * down, 0.8 * down + level * (0.8 * network->size + 0.4)};
}

/* Each dimension sets a copy of the lower ones aside, at a slant of its own. */
static gn_point at_corner(uint32_t corner)
{
    static const gn_point axes[] = {{2.4, 0}, {0, 2.4}, {1, -0.8},   {5, 1.3},    {-1.2, 5.6},
                                    {11, -2}, {2, 13},  {24.5, 3.1}, {-3.3, 27.5}};
    gn_point point = {0};
    for (size_t bit = 0; bit < GNI_LENGTH(axes); bit++)
        if (corner >> bit & 1)
            point = (gn_point){point.x + axes[bit].x, point.y + axes[bit].y};
    return point;
}

static gn_point in_cycle_at_corner(const topo_network *network, topo_node node)
{
    gn_point corner = at_corner(node / network->size), offset = on_circle(node % network->size, network->size, 0.75);
    double scale = 0.6 * network->size + 0.9;
    return (gn_point){scale * corner.x + offset.x, scale * corner.y + offset.y};
}

static gn_point position_of(const topo_network *network, topo_node node)
{
    switch (network->kind) {
    case TOPO_LINEAR_ARRAY:
    case TOPO_MESH2D:
    case TOPO_TORUS2D:
    case TOPO_MESH3D:
    case TOPO_TORUS3D:
        return in_grid(network, node);
    case TOPO_BINARY_TREE:
    case TOPO_BALANCED_TREE:
    case TOPO_FAT_TREE:
        return in_tree(network, node);
    case TOPO_HYPERTREE4:
        return in_hypertree(network, node);
    case TOPO_BUTTERFLY:
        return in_row(node % (1U << network->size), 1U << network->size, 1U << network->size, node >> network->size);
    case TOPO_PYRAMID:
        return in_pyramid(network, node);
    case TOPO_HYPERCUBE:
        return at_corner(node);
    case TOPO_CCC:
        return in_cycle_at_corner(network, node);
    default:
        return on_circle(node, network->nodes, 2.5);
    }
}

static bool can_be_drawn(const topo_network *network)
{
    return network->nodes <= MOST_NODES && topo_measure(network).edges <= MOST_EDGES;
}

static void put_graph(gn_sink *json, const topo_network *network)
{
    gni_put_truth(json, "directed", network->directed);
    gni_open_list(json, "nodes");
    for (topo_node node = 0; node < network->nodes; node++) {
        gn_point point = position_of(network, node);
        gni_open_list(json, NULL);
        gni_page_put_rough(json, NULL, point.x);
        gni_page_put_rough(json, NULL, point.y);
        gni_put_text(json, NULL, gni_format_number(node).text);
        gni_put_end(json);
    }
    gni_put_end(json);
    gni_open_list(json, "edges");
    for (topo_node node = 0; node < network->nodes; node++) {
        for (uint32_t port = 0; port < network->ports; port++) {
            topo_node other = topo_neighbour(network, node, port);
            if (other == TOPO_NONE || (other < node && !network->directed))
                continue;
            gni_open_list(json, NULL);
            gni_put_number(json, NULL, node);
            gni_put_count(json, NULL, other);
            gni_put_count(json, NULL, topo_width(network, node, other));
            gni_put_end(json);
        }
    }
    gni_put_end(json);
}

void gn_report_add_topology(gn_report *report, const topo_network *network)
{
    gn_sink *json = gni_page_add_fixed(report, "graph", "Network");
    if (json == NULL)
        return;
    topo_accuracy accuracy = topo_bisection(network).accuracy;
    const gni_shown figures[] = {
        {"nodes", "nodes", .unit = NULL},
        {"edges", network->directed ? "arcs" : "edges", .unit = NULL},
        {"degree", "degree", .unit = NULL},
        {"diameter", "diameter", .unit = NULL},
        {"bisection", "bisection", .unit = accuracy != TOPO_EXACT ? topo_accuracy_name(accuracy) : NULL},
        {0},
    };
    gni_result_view view = gni_page_view(report, figures);
    topo_describe(network, &view.sink);

    topo_network shown = *network;
    for (uint32_t ranks = 64; !can_be_drawn(&shown) && ranks > 1; ranks /= 2)
        topo_fit(network->kind, ranks, &shown, NULL);
    put_graph(json, &shown);
    gni_open_list(json, "aggregated");
    if (shown.nodes != network->nodes)
        gni_page_put_sentence(
            json, "This network is too large to draw. The picture shows a smaller one of its kind: %s.", shown.label);
    gni_put_end(json);
}
