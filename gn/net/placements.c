#include "gn/net/placements.h"

#include "gn/net/net.h"

#include <math.h>
#include <string.h>

typedef struct placement_index {
    const gni_placement *items;
    gni_map ids[GNI_PLACED_KINDS];
} placement_index;

static const gni_placement *find(const placement_index *index, gni_placed kind, const char *id)
{
    static const gni_placement none = {.position = {NAN, NAN}, .height = NAN};
    uint32_t found = id != NULL ? gni_map_find(&index->ids[kind], id, strlen(id)) : GNI_NOT_FOUND;
    return found != GNI_NOT_FOUND ? &index->items[found] : &none;
}

static void supply(double *own, double given)
{
    *own = isnan(*own) ? given : *own;
}

static void supply_position(gn_point *own, const gni_placement *given)
{
    supply(&own->x, given->position.x);
    supply(&own->y, given->position.y);
}

static const gn_port *with_arcs(gn_net *net, const placement_index *index, gni_placed kind, const gn_port *ports,
                                size_t count)
{
    gn_port *own = index->ids[kind].count > 0 ? gni_arena_copy(&net->arena, ports, count, sizeof *ports) : NULL;
    for (size_t i = 0; own != NULL && i < count; i++) {
        if (own[i].point_count > 0)
            continue;
        const gni_placement *given = find(index, kind, own[i].place);
        own[i].points = given->points;
        own[i].point_count = given->point_count;
    }
    return own != NULL ? own : ports;
}

bool gni_apply_placements(gn_net *net, const gni_placement *placements, size_t count)
{
    if (count == 0)
        return true;
    placement_index index = {.items = placements};
    bool complete = true;
    for (uint32_t i = 0; i < count; i++)
        complete &= gni_map_set(&index.ids[placements[i].kind], placements[i].id, strlen(placements[i].id), i);
    for (size_t i = 0; i < net->places.count; i++) {
        gn_place_spec *spec = &net->places.items[i].spec;
        supply_position(&spec->position, find(&index, GNI_PLACED_PLACE, spec->id));
    }
    for (size_t i = 0; i < net->transitions.count; i++) {
        gn_transition_spec *spec = &net->transitions.items[i].spec;
        const gni_placement *given = find(&index, GNI_PLACED_TRANSITION, spec->id);
        supply_position(&spec->position, given);
        supply(&spec->size.y, given->height);
        spec->inputs = with_arcs(net, &index, GNI_PLACED_ARC_FROM, spec->inputs, spec->input_count);
        spec->outputs = with_arcs(net, &index, GNI_PLACED_ARC_TO, spec->outputs, spec->output_count);
    }
    for (int kind = 0; kind < GNI_PLACED_KINDS; kind++)
        gni_map_release(&index.ids[kind]);
    return complete && !net->arena.failed;
}
