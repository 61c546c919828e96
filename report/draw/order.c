/* The order from top to bottom of the tiles in each column, and of the wires on each tile. A transition's outputs keep
 * the order in which it lists them. The rest is chosen so that few wires cross: sweeps across the columns move each
 * tile to the mean height of its neighbours, and then each is tried at every height. Of several starts, the best is
 * kept. */
#include "report/draw/grid.h"

#include "base/splitmix.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

enum {
    SWEEPS_PER_START = 4,
    MOST_SWEEPS = 40,
    MOST_WORK = 100000, /* Slots sorted to count crossings. It bounds the time, and keeps the result repeatable. */
};

static const double BEYOND_ALL_TILES = 1e7;

typedef struct sorter {
    gni_grid *grid;
    uint32_t *column_starts, *gap_starts; /* In the orders of tiles and of slots. */
    uint32_t *wire_counts, *best_positions;
    uint32_t *tallies; /* A Fenwick tree over the ranks of slots. */
    uint64_t fewest, work;
} sorter;

static int compare_tiles(const void *first, const void *second)
{
    const gni_tile *a = *(gni_tile *const *)first, *b = *(gni_tile *const *)second;
    int order = COMPARE(a->column, b->column);
    order = order ? order : COMPARE(a->component, b->component);
    order = order ? order : COMPARE(a->key, b->key);
    order = order ? order : COMPARE(a->owner, b->owner);
    return order ? order : COMPARE(a->nesting, b->nesting);
}

static void sort_tiles(gni_grid *grid, uint32_t first, uint32_t end)
{
    for (uint32_t i = first; i < end; i++)
        grid->tile_order[i]->key = grid->tiles[grid->tile_order[i]->owner].key;
    qsort(grid->tile_order + first, end - first, sizeof *grid->tile_order, compare_tiles);
    for (uint32_t i = first; i < end; i++)
        grid->tile_order[i]->position = i;
}

static int compare_slots(const void *first, const void *second, void *user)
{
    const gni_grid *grid = user;
    const gni_slot *a = *(gni_slot *const *)first, *b = *(gni_slot *const *)second;
    int order = COMPARE(a->gap, b->gap);
    order = order ? order : COMPARE(grid->tiles[a->tile].position, grid->tiles[b->tile].position);
    order = order ? order : COMPARE(a->key, b->key);
    return order ? order : COMPARE(a->listed, b->listed);
}

/* Wires reach a transition in the order of their other ends, and those that come round it nest. An input of the net
 * stands below those listed before it, of which `lowest` is the greatest key. */
static void set_arrival_key(const gni_grid *grid, gni_slot *slot, double *lowest)
{
    if (slot->partner == GN_NO_INDEX) {
        slot->key = *lowest;
        return;
    }
    const gni_slot *partner = &grid->slots[slot->partner];
    const gni_tile *other = &grid->tiles[partner->tile];
    if (gni_slot_turns(grid, slot)) {
        slot->key = (other->nesting < 0 ? -BEYOND_ALL_TILES : BEYOND_ALL_TILES) - other->position;
        return;
    }
    slot->key = other->position + (double)partner->listed / GN_DRAW_MAX_PARTS;
    *lowest = fmax(*lowest, slot->key);
}

static void sort_slots(gni_grid *grid, uint32_t first, uint32_t end)
{
    gni_slot **order = grid->slot_order;
    for (uint32_t i = first; i < end; i++)
        order[i]->key = 0;
    qsort_r(order + first, end - first, sizeof *order, compare_slots, grid);
    double lowest = -1;
    for (uint32_t i = first; i < end; i++) {
        lowest = i > first && gni_slots_share_side(order[i - 1], order[i]) ? lowest : -1;
        if (!gni_slot_is_on_left_of_gap(grid, order[i]))
            set_arrival_key(grid, order[i], &lowest);
    }
    qsort_r(order + first, end - first, sizeof *order, compare_slots, grid);
    for (uint32_t i = first; i < end; i++)
        order[i]->rank = i;
}

/* A tile with no wire across the gap stays below the one that it follows now. */
static void order_column(sorter *self, uint32_t column, uint32_t gap)
{
    gni_grid *grid = self->grid;
    uint32_t first = self->column_starts[column], end = self->column_starts[column + 1];
    sort_slots(grid, self->gap_starts[gap], self->gap_starts[gap + 1]);
    for (uint32_t i = first; i < end; i++) {
        grid->tile_order[i]->key = 0;
        self->wire_counts[i] = 0;
    }
    for (uint32_t i = self->gap_starts[gap]; i < self->gap_starts[gap + 1]; i++) {
        const gni_slot *slot = grid->slot_order[i];
        gni_tile *owner = &grid->tiles[grid->tiles[slot->tile].owner];
        if (owner->column == column && slot->partner != GN_NO_INDEX && !gni_slot_turns(grid, slot)) {
            owner->key += grid->slots[slot->partner].rank;
            self->wire_counts[owner->position]++;
        }
    }
    double mean = 0;
    for (uint32_t i = first; i < end; i++) {
        mean = self->wire_counts[i] > 0 ? grid->tile_order[i]->key / self->wire_counts[i] : mean;
        grid->tile_order[i]->key = mean + i / BEYOND_ALL_TILES; /* Ties keep their order. */
    }
    sort_tiles(grid, first, end);
}

static void sweep(sorter *self, bool rightward)
{
    for (uint32_t step = 1, columns = self->grid->column_count; step < columns; step++)
        order_column(self, rightward ? step : columns - 1 - step, rightward ? step : columns - step);
}

/* Two wires cross if their ends come in opposite orders. */
static uint64_t count_crossings(sorter *self, uint32_t first_gap, uint32_t last_gap)
{
    gni_grid *grid = self->grid;
    uint32_t first = self->gap_starts[first_gap], end = self->gap_starts[last_gap + 1];
    sort_slots(grid, first, end);
    self->work += end - first;
    memset(self->tallies, 0, ((size_t)end - first + 1) * sizeof *self->tallies);
    uint64_t crossings = 0;
    for (uint32_t i = first; i < end; i++) {
        if (!gni_slot_starts_across_gap(grid, grid->slot_order[i]))
            continue;
        uint32_t from_bottom = end - grid->slots[grid->slot_order[i]->partner].rank;
        for (uint32_t k = from_bottom; k > 0; k &= k - 1)
            crossings += self->tallies[k];
        for (uint32_t k = from_bottom; k <= end - first; k += k & -k)
            self->tallies[k]++;
    }
    return crossings;
}

static void move_tile(sorter *self, gni_tile *tile, double key)
{
    tile->key = key;
    sort_tiles(self->grid, self->column_starts[tile->column], self->column_starts[tile->column + 1]);
}

/* Tries a tile at every height in its column, and leaves it at the best. */
static void sift(sorter *self, gni_tile *tile)
{
    gni_grid *grid = self->grid;
    uint32_t first = self->column_starts[tile->column], end = self->column_starts[tile->column + 1];
    for (uint32_t i = first; i < end; i++)
        grid->tile_order[i]->key = i;
    double best = tile->key;
    uint64_t fewest = count_crossings(self, tile->column, tile->column + 1);
    for (uint32_t i = first; i <= end && fewest > 0 && self->work < MOST_WORK; i++) {
        move_tile(self, tile, i - 0.5);
        uint64_t crossings = count_crossings(self, tile->column, tile->column + 1);
        best = crossings < fewest ? tile->key : best;
        fewest = crossings < fewest ? crossings : fewest;
    }
    move_tile(self, tile, best);
}

/* The first start is the order of the model. */
static void start_over(gni_grid *grid, uint32_t start)
{
    for (uint32_t i = 0; i < grid->tile_count; i++)
        grid->tiles[i].key = start == 0 ? i : gni_splitmix_fraction(start, i);
    sort_tiles(grid, 0, grid->tile_count);
}

static void keep_if_best(sorter *self)
{
    uint64_t crossings = count_crossings(self, 0, self->grid->column_count);
    if (crossings >= self->fewest)
        return;
    self->fewest = crossings;
    for (uint32_t i = 0; i < self->grid->tile_count; i++)
        self->best_positions[i] = self->grid->tiles[i].position;
}

static void search(sorter *self)
{
    gni_grid *grid = self->grid;
    for (uint32_t done = 0; done < MOST_SWEEPS && self->fewest > 0 && self->work < MOST_WORK; done++) {
        if (done > 0 && done % SWEEPS_PER_START == 0)
            start_over(grid, done);
        sweep(self, done % 2 == 0);
        keep_if_best(self);
        if ((done + 1) % SWEEPS_PER_START != 0)
            continue;
        for (uint32_t i = 0; i < grid->tile_count && self->work < MOST_WORK; i++)
            if (grid->tiles[i].owner == i)
                sift(self, &grid->tiles[i]);
        keep_if_best(self);
    }
    for (uint32_t i = 0; i < grid->tile_count; i++) {
        grid->tiles[i].position = self->best_positions[i];
        grid->tile_order[self->best_positions[i]] = &grid->tiles[i];
    }
    sort_slots(grid, 0, grid->used_slot_count);
}

void gni_grid_order(gni_grid *grid)
{
    gni_arena *arena = &grid->arena;
    size_t tiles = (size_t)grid->tile_count + 1, slots = (size_t)grid->slot_count + 1;
    grid->tile_order = gni_arena_alloc(arena, tiles, sizeof *grid->tile_order);
    grid->slot_order = gni_arena_alloc(arena, slots, sizeof *grid->slot_order);
    sorter self = {grid,
                   .fewest = UINT64_MAX,
                   .column_starts = gni_arena_alloc(arena, (size_t)grid->column_count + 2, sizeof(uint32_t)),
                   .gap_starts = gni_arena_alloc(arena, (size_t)grid->column_count + 2, sizeof(uint32_t)),
                   .wire_counts = gni_arena_alloc(arena, tiles, sizeof(uint32_t)),
                   .best_positions = gni_arena_alloc(arena, tiles, sizeof(uint32_t)),
                   .tallies = gni_arena_alloc(arena, slots, sizeof(uint32_t))};
    if (arena->failed)
        return;
    for (uint32_t i = 0; i < grid->tile_count; i++) {
        grid->tile_order[i] = &grid->tiles[i];
        self.column_starts[grid->tiles[i].column + 1]++;
    }
    for (uint32_t i = 0; i < grid->slot_count; i++) {
        if (grid->slots[i].tile != GN_NO_INDEX) {
            grid->slot_order[grid->used_slot_count++] = &grid->slots[i];
            self.gap_starts[grid->slots[i].gap + 1]++;
        }
    }
    for (uint32_t i = 0; i <= grid->column_count; i++) {
        self.column_starts[i + 1] += self.column_starts[i];
        self.gap_starts[i + 1] += self.gap_starts[i];
    }
    start_over(grid, 0);
    sort_slots(grid, 0, grid->used_slot_count);
    search(&self);
}
