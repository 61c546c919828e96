/* The plan of a fresh layout. Transitions stand in columns, with a gap on each side. A place lies on a wire from its
 * feeder to its taker, which crosses any column in between in a lane of its own. A wire that leads back has a lane
 * in every column from its feeder's to its taker's, and passes right below or right above those two. */
#ifndef REPORT_DRAW_GRID_H
#define REPORT_DRAW_GRID_H

#include "report/draw/figure.h"

typedef enum gni_tile_kind {
    GNI_TILE_BAR,
    GNI_TILE_LONE_PLACE,
    GNI_TILE_LANE,
} gni_tile_kind;

/** What a column is made of. The first tiles are the transitions, by their numbers. */
typedef struct gni_tile {
    gni_tile_kind kind;
    uint32_t column;
    uint32_t component; /* Parts of the net that do not touch are kept apart. */
    uint32_t position;  /* In the order of all tiles: by column, and then from the top. */
    double key;         /* Orders the tiles of a component. */
    uint32_t owner;     /* The transition that a lane goes round, and otherwise the tile itself. */
    int64_t nesting;    /* Orders the lanes round a transition: negative above it, and nearer to 0 inside. */
    double y, lowest;   /* Of its first slots, and of its last. */
} gni_tile;

/** Where a wire touches a tile. Even numbers are on its right, and odd ones on its left. Place p leaves its feeder by
 *  slot 2p and reaches its taker by 2p + 1; the two ends of a lane are neighbours likewise. */
typedef struct gni_slot {
    uint32_t tile;    /* GN_NO_INDEX if the place has no such transition. */
    uint32_t partner; /* Where the wire goes on, in the same gap, or GN_NO_INDEX. */
    uint32_t listed;  /* The place's position among its feeder's outputs, or else its taker's inputs. */
    uint32_t gap;     /* Gap g is on the left of column g. */
    double key;
    uint32_t rank; /* In the order of slots. */
    bool straight; /* Level with its partner. */
    double y;
    uint32_t track; /* Where in the gap the wire runs upright to its partner, counted from 1; 0 if it is straight. */
    double inset;   /* In place of that, for a wire that has come round its taker: how far before the bar it turns. */
} gni_slot;

typedef struct gni_grid {
    const gn_net *net;
    gni_arena arena;
    gni_tile *tiles, **tile_order;
    gni_slot *slots, **slot_order; /* The slots in use: by gap, the left side first, and then from the top. */
    uint32_t tile_count, slot_count, used_slot_count, column_count;
} gni_grid;

static inline bool gni_slot_is_on_left_of_gap(const gni_grid *grid, const gni_slot *slot)
{
    return (slot - grid->slots) % 2 == 0;
}

/** Whether its wire goes on from the same side of the gap, round a transition. */
static inline bool gni_slot_turns(const gni_grid *grid, const gni_slot *slot)
{
    return slot->partner != GN_NO_INDEX && (slot->partner % 2 == 0) == gni_slot_is_on_left_of_gap(grid, slot);
}

static inline bool gni_slot_starts_across_gap(const gni_grid *grid, const gni_slot *slot)
{
    return gni_slot_is_on_left_of_gap(grid, slot) && slot->partner != GN_NO_INDEX && slot->partner % 2 == 1;
}

static inline bool gni_slots_share_side(const gni_slot *a, const gni_slot *b)
{
    return a->tile == b->tile && a->gap == b->gap;
}

/* Sets that are merged as a whole: `parents` starts as 0, 1, 2, ... */
static inline uint32_t gni_find_set(uint32_t *parents, uint32_t member)
{
    while (parents[member] != member)
        member = parents[member] = parents[parents[member]];
    return member;
}

/** The lowest member names the set. */
static inline void gni_merge_sets(uint32_t *parents, uint32_t a, uint32_t b)
{
    a = gni_find_set(parents, a);
    b = gni_find_set(parents, b);
    parents[a > b ? a : b] = a > b ? b : a;
}

/** NULL without memory. */
uint32_t *gni_make_sets(gni_arena *arena, uint32_t count);

/* The stages, in their order. Without memory they leave the grid's arena failed. */
/** Makes the tiles and slots. False if that would be too many. */
bool gni_grid_plan(gni_grid *grid);
void gni_grid_order(gni_grid *grid);
/** Gives each slot its y, with as many straight wires as the order allows. */
void gni_grid_level(gni_grid *grid);

#endif
