/* Putting each transition in a column to the right of those that feed it, and laying lanes for the wires. */
#include "report/draw/grid.h"

#include <math.h>
#include <string.h>

enum { MOST_LANES = 1 << 19 };

uint32_t *gni_make_sets(gni_arena *arena, uint32_t count)
{
    uint32_t *parents = gni_arena_alloc(arena, (size_t)count + 1, sizeof *parents);
    for (uint32_t i = 0; parents != NULL && i < count; i++)
        parents[i] = i;
    return parents;
}

typedef struct planner {
    gni_grid *grid;
    uint32_t transitions, places;
    uint32_t *finished; /* The transitions, in the order in which a search in depth was done with them. */
    uint32_t *turn;     /* By transition: its position in that order. */
    uint32_t *next_output, *stack, *columns, *components;
    bool *goes_above; /* By place, if it leads back. */
    uint32_t finished_count;
} planner;

static gn_index successor(const gn_net *net, gn_index transition, size_t output)
{
    return gn_net_taker(net, gn_net_find_place(net, gn_net_transition(net, transition)->outputs[output].place));
}

/* `next_output` counts from 1, so that 0 means unseen. */
static void search_from(planner *plan, uint32_t root)
{
    if (root == GN_NO_INDEX || plan->next_output[root] > 0)
        return;
    const gn_net *net = plan->grid->net;
    uint32_t depth = 0;
    plan->stack[depth++] = root;
    plan->next_output[root] = 1;
    while (depth > 0) {
        uint32_t at = plan->stack[depth - 1];
        if (plan->next_output[at] > gn_net_transition(net, at)->output_count) {
            plan->turn[at] = plan->finished_count;
            plan->finished[plan->finished_count++] = plan->stack[--depth];
            continue;
        }
        gn_index next = successor(net, at, plan->next_output[at]++ - 1);
        if (next != GN_NO_INDEX && plan->next_output[next] == 0) {
            plan->next_output[next] = 1;
            plan->stack[depth++] = next;
        }
    }
}

/* A cycle is cut just before the transition by which it is entered: from an input of the net, if there is one. */
static void search(planner *plan)
{
    const gn_net *net = plan->grid->net;
    for (gn_index place = 0; place < plan->places; place++)
        if (gn_net_feeder(net, place) == GN_NO_INDEX)
            search_from(plan, gn_net_taker(net, place));
    for (gn_index transition = 0; transition < plan->transitions; transition++)
        search_from(plan, transition);
}

static bool leads_forward(const planner *plan, gn_index from, gn_index to)
{
    return to != GN_NO_INDEX && plan->turn[to] < plan->turn[from];
}

static void assign_columns(planner *plan)
{
    const gn_net *net = plan->grid->net;
    uint32_t *columns = plan->columns;
    for (uint32_t i = plan->transitions; i-- > 0;) {
        uint32_t at = plan->finished[i];
        for (size_t k = 0; k < gn_net_transition(net, at)->output_count; k++) {
            gn_index next = successor(net, at, k);
            if (leads_forward(plan, at, next) && columns[next] <= columns[at])
                columns[next] = columns[at] + 1;
        }
    }
    /* One that nothing feeds moves up to what it feeds. */
    for (uint32_t at = 0; at < plan->transitions; at++) {
        uint32_t nearest = UINT32_MAX;
        for (size_t k = 0; columns[at] == 0 && k < gn_net_transition(net, at)->output_count; k++) {
            gn_index next = successor(net, at, k);
            if (leads_forward(plan, at, next) && columns[next] < nearest)
                nearest = columns[next];
        }
        if (nearest != UINT32_MAX)
            columns[at] = nearest - 1;
    }
}

/* Parts of the net that do not touch fill rows like words, with an empty column between them. */
static void set_components_side_by_side(planner *plan)
{
    enum { LEAST_ROW = 10 };
    uint32_t *widths = plan->stack, *starts = plan->next_output;
    uint32_t row = (uint32_t)fmax(LEAST_ROW, 2 * sqrt(plan->transitions)), next = 0;
    memset(widths, 0, plan->transitions * sizeof *widths);
    for (uint32_t at = 0; at < plan->transitions; at++) {
        uint32_t *width = &widths[gni_find_set(plan->components, at)];
        *width = plan->columns[at] >= *width ? plan->columns[at] + 1 : *width;
    }
    for (uint32_t at = 0; at < plan->transitions; at++) {
        if (widths[at] > 0) {
            starts[at] = next + widths[at] <= row ? next : 0;
            next = starts[at] + widths[at] + 1;
        }
        plan->columns[at] += starts[gni_find_set(plan->components, at)];
    }
}

static void find_components(planner *plan)
{
    const gn_net *net = plan->grid->net;
    for (gn_index place = 0; place < plan->places; place++)
        if (gn_net_feeder(net, place) != GN_NO_INDEX && gn_net_taker(net, place) != GN_NO_INDEX)
            gni_merge_sets(plan->components, gn_net_feeder(net, place), gn_net_taker(net, place));
}

static uint32_t count_lanes(const planner *plan, gn_index place)
{
    gn_index feeder = gn_net_feeder(plan->grid->net, place), taker = gn_net_taker(plan->grid->net, place);
    if (feeder == GN_NO_INDEX || taker == GN_NO_INDEX)
        return 0;
    uint32_t from = plan->columns[feeder], to = plan->columns[taker];
    return to > from ? to - from - 1 : from - to + 1;
}

static uint32_t add_tile(gni_grid *grid, gni_tile_kind kind, uint32_t column, uint32_t component)
{
    uint32_t tile = grid->tile_count++;
    grid->tiles[tile] = (gni_tile){kind, column, component, .owner = tile};
    if (column >= grid->column_count)
        grid->column_count = column + 1;
    return tile;
}

static void set_slot(gni_grid *grid, uint32_t slot, uint32_t tile, uint32_t listed)
{
    uint32_t gap = tile != GN_NO_INDEX ? grid->tiles[tile].column + (slot % 2 == 0) : 0;
    grid->slots[slot] = (gni_slot){.tile = tile, .partner = GN_NO_INDEX, .listed = listed, .gap = gap};
}

static void link_slots(gni_grid *grid, uint32_t a, uint32_t b)
{
    grid->slots[a].partner = b;
    grid->slots[b].partner = a;
}

/* Short wires lie inside long ones, and so do those whose place is nearer to that end of the bar. */
static int64_t nesting_of(const planner *plan, gn_index place, uint32_t lanes)
{
    int64_t listed = plan->grid->slots[2 * (size_t)place].listed, most = GN_DRAW_MAX_PARTS;
    int64_t depth = (lanes * most + (plan->goes_above[place] ? listed : most - 1 - listed)) * most + place;
    return plan->goes_above[place] ? -depth : depth;
}

static void add_wire(planner *plan, gn_index place)
{
    gni_grid *grid = plan->grid;
    gn_index feeder = gn_net_feeder(grid->net, place), taker = gn_net_taker(grid->net, place);
    uint32_t end = 2 * place, listed = grid->slots[end].listed;
    bool lone = feeder == GN_NO_INDEX && taker == GN_NO_INDEX;
    set_slot(grid, end, lone ? add_tile(grid, GNI_TILE_LONE_PLACE, 0, plan->transitions + place) : feeder, listed);
    set_slot(grid, end + 1, taker, grid->slots[end + 1].listed);
    if (feeder == GN_NO_INDEX || taker == GN_NO_INDEX)
        return;

    uint32_t from = plan->columns[feeder], lanes = count_lanes(plan, place);
    bool forward = plan->columns[taker] > from;
    for (uint32_t i = 0; i < lanes; i++) {
        uint32_t tile = add_tile(grid, GNI_TILE_LANE, forward ? from + 1 + i : from - i, grid->tiles[feeder].component);
        if (!forward && (i == 0 || i == lanes - 1)) {
            grid->tiles[tile].owner = i == 0 ? feeder : taker;
            grid->tiles[tile].nesting = nesting_of(plan, place, lanes);
        }
        uint32_t right = grid->slot_count;
        grid->slot_count += 2;
        set_slot(grid, right, tile, listed);
        set_slot(grid, right + 1, tile, listed);
        link_slots(grid, end, right + forward);
        end = right + !forward;
    }
    link_slots(grid, end, 2 * place + 1);
}

/* A wire that leads back passes its feeder on the side where it crosses fewer of the wires that lead on. */
static void choose_sides(planner *plan, gn_index transition)
{
    const gn_net *net = plan->grid->net;
    const gn_transition_spec *spec = gn_net_transition(net, transition);
    size_t onward = 0, onward_above = 0;
    for (size_t k = 0; k < spec->output_count; k++)
        onward += leads_forward(plan, transition, successor(net, transition, k));
    for (size_t k = 0; k < spec->output_count; k++) {
        gn_index next = successor(net, transition, k);
        /* A loop is worth one crossing to have below, where papers draw it. */
        plan->goes_above[gn_net_find_place(net, spec->outputs[k].place)] =
            2 * onward_above + (next == transition) < onward;
        onward_above += leads_forward(plan, transition, next);
    }
}

static void add_bars(planner *plan)
{
    gni_grid *grid = plan->grid;
    const gn_net *net = grid->net;
    for (gn_index i = 0; i < plan->transitions; i++) {
        const gn_transition_spec *transition = gn_net_transition(net, i);
        add_tile(grid, GNI_TILE_BAR, plan->columns[i], gni_find_set(plan->components, i));
        choose_sides(plan, i);
        for (uint32_t k = 0; k < transition->output_count; k++)
            grid->slots[2 * (size_t)gn_net_find_place(net, transition->outputs[k].place)].listed = k;
        for (uint32_t k = 0; k < transition->input_count; k++)
            grid->slots[2 * (size_t)gn_net_find_place(net, transition->inputs[k].place) + 1].listed = k;
    }
}

bool gni_grid_plan(gni_grid *grid)
{
    gni_arena *arena = &grid->arena;
    planner plan = {grid, .transitions = (uint32_t)gn_net_transition_count(grid->net),
                    .places = (uint32_t)gn_net_place_count(grid->net)};
    uint32_t **lists[] = {&plan.finished, &plan.turn, &plan.next_output, &plan.stack, &plan.columns};
    for (size_t i = 0; i < sizeof lists / sizeof *lists; i++)
        *lists[i] = gni_arena_alloc(arena, (size_t)plan.transitions + 1, sizeof(uint32_t));
    plan.goes_above = gni_arena_alloc(arena, (size_t)plan.places + 1, sizeof *plan.goes_above);
    plan.components = gni_make_sets(arena, plan.transitions);
    if (arena->failed)
        return true;
    search(&plan);
    assign_columns(&plan);
    find_components(&plan);
    set_components_side_by_side(&plan);

    size_t lanes = 0;
    for (gn_index place = 0; place < plan.places; place++)
        lanes += count_lanes(&plan, place);
    if (lanes > MOST_LANES)
        return false;
    grid->tiles = gni_arena_alloc(arena, lanes + plan.transitions + plan.places + 1, sizeof *grid->tiles);
    grid->slots = gni_arena_alloc(arena, 2 * (lanes + plan.places) + 1, sizeof *grid->slots);
    if (arena->failed)
        return true;
    grid->slot_count = 2 * plan.places;
    add_bars(&plan);
    for (gn_index place = 0; place < plan.places; place++)
        add_wire(&plan, place);
    return true;
}
