/* Heights. Slots that are to be level form a line, and lines never cross, so they can be stacked from the top. */
#include "report/draw/grid.h"

#include <math.h>

/* The least distances between lines. All are multiples of one pitch, which leaves the heights in between for wires
 * that must dodge. */
enum {
    BETWEEN_LANES = 16,
    ABOVE_ARC = 32,
    ABOVE_CIRCLE = 48, /* Its label. */
    BELOW_BAR = 32,
    ABOVE_BAR = 64, /* Its triangle and its name. */
};

typedef struct spacing {
    uint32_t below, next; /* A line, and the next rule with the same line above. */
    double distance;
} spacing;

/* The members of lines are the slots, and after them the tiles, each of which is level with its first slots. */
typedef struct leveller {
    gni_grid *grid;
    uint32_t *lines, *first_rule, *rules_above;
    spacing *rules; /* Counted from 1. */
    uint32_t rule_count;
} leveller;

static uint32_t number_of(const gni_grid *grid, const gni_slot *slot)
{
    return (uint32_t)(slot - grid->slots);
}

/* The most wires that do not cross are a longest rising run of their right ends. Gaps follow each other in the order of
 * slots, so one run serves for all. */
static void choose_straight_wires(gni_grid *grid, uint32_t *lines)
{
    uint32_t *before = gni_arena_alloc(&grid->arena, (size_t)grid->slot_count + 1, sizeof *before);
    uint32_t *run_ends = gni_arena_alloc(&grid->arena, (size_t)grid->slot_count + 1, sizeof *run_ends);
    if (grid->arena.failed)
        return;
    uint32_t longest = 0;
    for (uint32_t i = 0; i < grid->used_slot_count; i++) {
        if (!gni_slot_starts_across_gap(grid, grid->slot_order[i]))
            continue;
        uint32_t end = grid->slot_order[i]->partner, low = 0, high = longest;
        while (low < high) {
            uint32_t middle = (low + high) / 2;
            if (grid->slots[run_ends[middle]].rank < grid->slots[end].rank)
                low = middle + 1;
            else
                high = middle;
        }
        before[end] = low > 0 ? run_ends[low - 1] : GN_NO_INDEX;
        run_ends[low] = end;
        longest += low == longest;
    }
    for (uint32_t end = longest > 0 ? run_ends[longest - 1] : GN_NO_INDEX; end != GN_NO_INDEX; end = before[end]) {
        uint32_t start = grid->slots[end].partner;
        grid->slots[start].straight = grid->slots[end].straight = true;
        gni_merge_sets(lines, start, end);
    }
}

static void keep_apart(leveller *levels, uint32_t above, uint32_t below, double distance)
{
    above = gni_find_set(levels->lines, above);
    below = gni_find_set(levels->lines, below);
    levels->rules[++levels->rule_count] = (spacing){below, levels->first_rule[above], distance};
    levels->first_rule[above] = levels->rule_count;
    levels->rules_above[below]++;
}

static void keep_above_next_tile(leveller *levels, uint32_t member, const gni_tile *tile)
{
    const gni_grid *grid = levels->grid;
    const gni_tile *next = tile->position + 1 < grid->tile_count ? grid->tile_order[tile->position + 1] : NULL;
    if (next == NULL || next->column != tile->column)
        return;
    double below = tile->kind < GNI_TILE_LANE ? BELOW_BAR : BETWEEN_LANES;
    double above = next->kind == GNI_TILE_BAR ? ABOVE_BAR : next->kind == GNI_TILE_LONE_PLACE ? BELOW_BAR : 0;
    keep_apart(levels, member, grid->slot_count + (uint32_t)(next - grid->tiles), below + above);
}

static double room_above(const gni_grid *grid, const gni_slot *slot)
{
    return gni_slot_is_on_left_of_gap(grid, slot) || slot->partner == GN_NO_INDEX ? ABOVE_CIRCLE : ABOVE_ARC;
}

static void make_rules(leveller *levels)
{
    gni_grid *grid = levels->grid;
    gni_slot **order = grid->slot_order;
    for (uint32_t i = 0; i < grid->used_slot_count; i++)
        if (i == 0 || !gni_slots_share_side(order[i - 1], order[i]))
            gni_merge_sets(levels->lines, number_of(grid, order[i]), grid->slot_count + order[i]->tile);
    for (uint32_t i = 0; i < grid->used_slot_count; i++) {
        if (i + 1 < grid->used_slot_count && gni_slots_share_side(order[i], order[i + 1]))
            keep_apart(levels, number_of(grid, order[i]), number_of(grid, order[i + 1]),
                       room_above(grid, order[i + 1]));
        else
            keep_above_next_tile(levels, number_of(grid, order[i]), &grid->tiles[order[i]->tile]);
    }
    for (uint32_t i = 0; i < grid->tile_count; i++)
        keep_above_next_tile(levels, grid->slot_count + i, &grid->tiles[i]);
}

/* Stacking leaves every slot as high as it can be, but a wire that goes round below is shorter the lower its ends are.
 */
static void shorten_loops(gni_grid *grid)
{
    gni_slot **order = grid->slot_order;
    for (uint32_t i = 0; i < grid->used_slot_count; i++) {
        gni_tile *tile = &grid->tiles[order[i]->tile];
        tile->y = tile->lowest = fmax(tile->lowest, order[i]->y);
    }
    for (uint32_t i = grid->used_slot_count; i-- > 0;) {
        gni_slot *slot = order[i];
        gni_tile *tile = &grid->tiles[slot->tile];
        bool is_last = i + 1 == grid->used_slot_count || !gni_slots_share_side(slot, order[i + 1]);
        if (gni_slot_turns(grid, slot) && grid->tiles[grid->slots[slot->partner].tile].nesting > 0)
            slot->y = is_last ? tile->lowest : order[i + 1]->y - room_above(grid, order[i + 1]);
        tile->y = fmin(tile->y, slot->y);
    }
}

void gni_grid_level(gni_grid *grid)
{
    gni_arena *arena = &grid->arena;
    uint32_t members = grid->slot_count + grid->tile_count;
    leveller levels = {grid, gni_make_sets(arena, members),
                       .first_rule = gni_arena_alloc(arena, (size_t)members + 1, sizeof(uint32_t)),
                       .rules_above = gni_arena_alloc(arena, (size_t)members + 1, sizeof(uint32_t)),
                       .rules = gni_arena_alloc(arena, (size_t)members + 1, sizeof(spacing))};
    uint32_t *settled = gni_arena_alloc(arena, (size_t)members + 1, sizeof *settled), settled_count = 0;
    double *heights = gni_arena_alloc(arena, (size_t)members + 1, sizeof *heights);
    if (arena->failed)
        return;
    choose_straight_wires(grid, levels.lines);
    make_rules(&levels);

    for (uint32_t line = 0; line < members; line++)
        if (levels.rules_above[line] == 0)
            settled[settled_count++] = line;
    for (uint32_t i = 0; i < settled_count; i++) {
        for (uint32_t k = levels.first_rule[settled[i]]; k != 0; k = levels.rules[k].next) {
            const spacing *rule = &levels.rules[k];
            heights[rule->below] = fmax(heights[rule->below], heights[settled[i]] + rule->distance);
            if (--levels.rules_above[rule->below] == 0)
                settled[settled_count++] = rule->below;
        }
    }
    for (uint32_t i = 0; i < grid->slot_count; i++)
        grid->slots[i].y = heights[gni_find_set(levels.lines, i)];
    for (uint32_t i = 0; i < grid->tile_count; i++)
        grid->tiles[i].y = heights[gni_find_set(levels.lines, grid->slot_count + i)];
    shorten_loops(grid);
}
