/* A fresh layout: widths, and the wires' ways through the gaps. From left to right a gap holds the places that its left
 * column feeds, the tracks in which wires run upright, and the inputs of the net that its right column takes from.
 * Wires that have come round a transition turn towards it in that last stretch, close to its bar. */
#include "report/draw/grid.h"

#include "base/error.h"

#include <math.h>
#include <stdlib.h>

enum {
    TRACK_PITCH = 12,
    DODGE = 8,
    LEAST_PLACE_ROOM = 68,
    LEAST_ARC = 20,
};

typedef struct gap {
    double outputs, inputs; /* The widths of its two stretches for places. */
    bool has_inputs;        /* Or wires that turn there. */
    uint32_t tracks;
    double left, right; /* The x of the bars on either side. */
} gap;

/* The kinds of upright run, in their order from left to right. */
typedef enum turn { TURNING_BACK, FALLING, RISING, TURNING_FORWARD } turn;

typedef struct upright {
    gni_slot *from, *to;
    turn kind;
    double key;
    double top, bottom; /* With room to dodge. */
    uint32_t track;
} upright;

typedef struct router {
    gni_figure *figure;
    gni_grid grid;
    gap *gaps;
} router;

/* In this order, wires that run the same way or turn round each other do not cross. */
static upright describe_upright(gni_grid *grid, gni_slot *slot, gni_slot *partner)
{
    bool on_left = gni_slot_is_on_left_of_gap(grid, slot);
    double rise = slot->y - partner->y;
    upright run = {slot, partner, .top = fmin(slot->y, partner->y), .bottom = fmax(slot->y, partner->y) + DODGE};
    if (on_left == gni_slot_is_on_left_of_gap(grid, partner)) {
        run.kind = on_left ? TURNING_BACK : TURNING_FORWARD;
        run.key = fabs(rise);
    } else {
        run.kind = rise > 0 ? RISING : FALLING;
        run.key = rise > 0 ? slot->y : -slot->y;
    }
    return run;
}

static int compare_uprights(const void *first, const void *second)
{
    const upright *a = first, *b = second;
    if (a->kind != b->kind)
        return a->kind < b->kind ? -1 : 1;
    return a->key != b->key ? (a->key < b->key ? -1 : 1) : (a->from > b->from) - (a->from < b->from);
}

static void assign_tracks(upright *runs, size_t count)
{
    for (upright *run = runs; run < runs + count; run++) {
        uint32_t track = 1;
        for (upright *earlier = runs; earlier < run; earlier++) {
            if (earlier->track >= track && earlier->top <= run->bottom && run->top <= earlier->bottom)
                track = earlier->track + 1;
            /* Otherwise one would arrive along the line on which the other sets out. */
            if (earlier->kind == FALLING && run->kind == RISING && earlier->to->y == run->from->y)
                earlier->to->y += DODGE;
        }
        run->track = run->from->track = run->to->track = track;
    }
}

/* A wire that has dodged keeps its new height for as long as it runs straight. */
static void carry_height(gni_grid *grid, gni_slot *slot)
{
    if (!gni_slot_is_on_left_of_gap(grid, slot))
        return;
    if (grid->tiles[slot->tile].kind >= GNI_TILE_LANE)
        slot->y = slot[1].y;
    if (slot->straight)
        grid->slots[slot->partner].y = slot->y;
}

static void widen(double *width, double least)
{
    *width = fmax(*width, 2 * ceil(least / 2));
}

/* The run leads from the taker's slot to the lane's. From above, it must pass the bar's label. */
static void turn_near_bar(const router *routes, const upright *run, gap *between)
{
    double label = run->to->y < run->from->y ? routes->figure->bars[run->from->tile].label.width : 0;
    run->to->inset = fmax(LEAST_ARC, ceil(label / 2) + DODGE) + (run->track - 1) * TRACK_PITCH;
    widen(&between->inputs, run->to->inset + TRACK_PITCH);
    between->has_inputs = true;
}

static void route_gap(router *routes, gni_slot **slots, size_t slot_count, upright *runs)
{
    gni_grid *grid = &routes->grid;
    size_t count = 0;
    for (size_t i = 0; i < slot_count; i++)
        carry_height(grid, slots[i]);
    for (size_t i = 0; i < slot_count; i++) {
        gni_slot *from = slots[i], *to = from->partner != GN_NO_INDEX ? &grid->slots[from->partner] : from;
        bool on_left = gni_slot_is_on_left_of_gap(grid, from);
        bool comes_first = on_left == gni_slot_is_on_left_of_gap(grid, to) ? from < to : on_left;
        if (comes_first && from->y != to->y)
            runs[count++] = describe_upright(grid, from, to);
    }
    qsort(runs, count, sizeof *runs, compare_uprights);
    size_t crossing = 0;
    while (crossing < count && runs[crossing].kind != TURNING_FORWARD)
        crossing++;
    assign_tracks(runs, crossing);
    assign_tracks(runs + crossing, count - crossing);

    gap *between = &routes->gaps[slots[0]->gap];
    for (size_t i = 0; i < crossing; i++)
        between->tracks = runs[i].track > between->tracks ? runs[i].track : between->tracks;
    for (size_t i = crossing; i < count; i++)
        turn_near_bar(routes, &runs[i], between);
}

static const gni_slot *slot_of_circle(const router *routes, size_t place)
{
    const gni_slot *leaving = &routes->grid.slots[2 * place];
    return leaving->tile != GN_NO_INDEX ? leaving : leaving + 1;
}

static void measure_gaps(router *routes)
{
    const gni_figure *figure = routes->figure;
    for (size_t i = 0; i < figure->circle_count; i++) {
        const gni_slot *slot = slot_of_circle(routes, i);
        gap *between = &routes->gaps[slot->gap];
        between->has_inputs |= !gni_slot_is_on_left_of_gap(&routes->grid, slot);
        widen(gni_slot_is_on_left_of_gap(&routes->grid, slot) ? &between->outputs : &between->inputs,
              fmax(LEAST_PLACE_ROOM, figure->circles[i].label.width + LEAST_ARC));
    }
    for (size_t i = 0; i < figure->bar_count; i++) {
        gap *before = &routes->gaps[routes->grid.tiles[i].column];
        double half = figure->bars[i].label.width / 2 + GNI_TRIANGLE_HALF_WIDTH;
        widen(&before->inputs, fmax(half, LEAST_ARC));
        widen(&before[1].outputs, half);
    }
    double x = 0;
    for (gap *between = routes->gaps; between <= routes->gaps + routes->grid.column_count; between++) {
        between->left = x;
        widen(&between->outputs, LEAST_ARC);
        x += between->outputs + (between->tracks > 0 ? between->tracks - 1 : 0) * TRACK_PITCH + between->inputs;
        between->right = x;
        if (between->tracks == 0 && !between->has_inputs && between < routes->gaps + routes->grid.column_count)
            between->outputs += between->inputs; /* Which centres its places between the bars. */
    }
}

static void place_bars(router *routes)
{
    const gni_grid *grid = &routes->grid;
    gni_bar *bars = routes->figure->bars;
    for (size_t i = 0; i < routes->figure->bar_count; i++) {
        const gni_tile *tile = &grid->tiles[i];
        bars[i] = (gni_bar){routes->gaps[tile->column].right, tile->y - GNI_BAR_ABOVE, tile->y + GNI_BAR_BELOW,
                            bars[i].label};
        bars[i].label.at = gni_label_above_bar(&bars[i]);
    }
    for (size_t i = 0; i < 2 * routes->figure->circle_count; i++) {
        const gni_slot *slot = &grid->slots[i];
        if (slot->tile < routes->figure->bar_count)
            bars[slot->tile].bottom = fmax(bars[slot->tile].bottom, slot->y + GNI_BAR_BELOW);
    }
}

/* Follows the wire from a place to its taker, and counts its corners. Stores them unless `points` is NULL. */
static size_t trace_wire(const router *routes, size_t place, gn_point *points)
{
    const gni_slot *slots = routes->grid.slots, *goal = &slots[2 * place + 1];
    size_t count = 0;
    for (const gni_slot *at = goal - 1; at->partner != GN_NO_INDEX; at = &slots[at->partner ^ 1]) {
        const gap *between = &routes->gaps[at->gap];
        if (at->track > 0 && points != NULL) {
            double x = at->inset > 0 ? between->right - at->inset
                                     : between->left + between->outputs + (at->track - 1) * TRACK_PITCH;
            points[count] = (gn_point){x, at->y};
            points[count + 1] = (gn_point){x, slots[at->partner].y};
        }
        count += at->track > 0 ? 2 : 0;
        if (&slots[at->partner] == goal)
            break;
    }
    return count;
}

static void place_circle(router *routes, size_t place)
{
    gni_figure *figure = routes->figure;
    gni_circle *circle = &figure->circles[place];
    const gni_slot *slot = slot_of_circle(routes, place), *goal = &routes->grid.slots[2 * place + 1];
    const gap *between = &routes->gaps[slot->gap];
    double x = slot != goal ? between->left + between->outputs / 2 : between->right - between->inputs / 2;
    circle->at = (gn_point){x, slot->y};
    circle->label.at = gni_label_above_circle(circle);

    size_t corners = trace_wire(routes, place, NULL);
    gn_point *points = gni_arena_alloc(&figure->arena, corners + 4, sizeof *points);
    if (points == NULL)
        return;
    points[0] = (gn_point){between->left, slot->y};
    points[1] = points[2] = circle->at;
    trace_wire(routes, place, points + 3);
    points[corners + 3] = (gn_point){routes->gaps[goal->gap].right, goal->y};
    if (gn_net_feeder(figure->net, (gn_index)place) != GN_NO_INDEX)
        circle->in = (gni_stroke){points, .count = 2};
    if (goal->tile != GN_NO_INDEX)
        circle->out = (gni_stroke){points + 2, .count = corners + 2};
}

static void route(router *routes)
{
    gni_grid *grid = &routes->grid;
    routes->gaps = gni_arena_alloc(&grid->arena, (size_t)grid->column_count + 1, sizeof *routes->gaps);
    upright *runs = gni_arena_alloc(&grid->arena, 2 * routes->figure->circle_count + 1, sizeof *runs);
    if (grid->arena.failed)
        return;
    for (uint32_t first = 0, end = 0; first < grid->used_slot_count; first = end) {
        while (end < grid->used_slot_count && grid->slot_order[end]->gap == grid->slot_order[first]->gap)
            end++;
        route_gap(routes, grid->slot_order + first, end - first, runs);
    }
    measure_gaps(routes);
    place_bars(routes);
    for (size_t i = 0; i < routes->figure->circle_count; i++)
        place_circle(routes, i);
}

gn_status gni_lay_out_fresh(gni_figure *figure, gn_error *error)
{
    router routes = {figure, .grid.net = figure->net};
    gni_grid *grid = &routes.grid;
    bool fits = gni_grid_plan(grid);
    if (fits && !grid->arena.failed)
        gni_grid_order(grid);
    if (fits && !grid->arena.failed)
        gni_grid_level(grid);
    if (fits && !grid->arena.failed)
        route(&routes);
    bool failed = grid->arena.failed || figure->arena.failed;
    gni_arena_release(&grid->arena);
    if (!fits)
        return gni_fail(error, GN_ERR_LIMIT, "the net has too many long arcs to be drawn");
    return failed ? gni_fail_memory(error) : GN_OK;
}
