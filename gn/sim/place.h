/* A place during a run: its tokens, its arcs, and who waits for it. */
#ifndef GN_SIM_PLACE_H
#define GN_SIM_PLACE_H

#include "gn/net/net.h"
#include "gn/sim/clock.h"
#include "gn/sim/queue.h"
#include "gn/value/token.h"

typedef struct gni_place_state gni_place_state;

/** A bit for each of a place's first arcs. Later arcs count as members of every set but `false_arcs`. */
typedef uint64_t gni_arc_set;
enum { GNI_SET_ARCS = 64 };

/** Sleeping tokens that wait for room on the same arcs. When one of those has room, only the first token is tried. */
typedef struct gni_sleep_group {
    gni_arc_set arcs;
    gni_queue queue;
} gni_sleep_group;

enum { GNI_MAX_SLEEP_GROUPS = 64, GNI_NO_GROUP = UINT8_MAX };

/** A place's wait for room at the far end of one of its arcs. */
typedef struct gni_wait {
    gni_place_state *place; /* NULL while it is not waiting. */
    struct gni_wait *next;
    bool woken; /* A wait queue woke it, and it must wake the next after its visit. */
} gni_wait;

/** What else must be done when a place gains or loses a token. */
typedef enum gni_place_flag {
    GNI_PLACE_AWAITED = 1, /* Places or sources wait for room in it. */
    GNI_PLACE_WATCHED = 2, /* A predicate has read its contents. */
    GNI_PLACE_KEYED = 4,   /* It has a merge key. */
    GNI_PLACE_HAS_WAIT_QUEUES = 8,
    GNI_PLACE_ENTERS_SUBNET = 16,
} gni_place_flag;

/** Simple places are visited by shorter code. */
typedef enum gni_shape {
    GNI_GENERAL,
    GNI_PLAIN,  /* Its transition is always active and has no split or arc limits. Its arcs fit in a set, and none leads
                   to a merge or a wait queue. */
    GNI_DIRECT, /* It is plain, has one arc, with no predicate, and passes one token a step. */
} gni_shape;

/** A place, in a run. */
struct gni_place_state {
    gni_queue queue;
    gni_link tokens;
    uint32_t count, capacity;
    gni_place_state *sole_target; /* Of a direct place. */
    const gni_arc *arcs;
    uint32_t arc_count;
    uint32_t rank;          /* In the order of visits. */
    gni_arc_set false_arcs; /* Their predicates are false for every token, until something that those read changes. */
    uint64_t entered, absorbed;
    double stay_sum;
    uint64_t last_departure; /* The step in which a token last left it. */
    const gni_function *characteristic, *delay, *split, *route;
    struct gni_transition_state *transition;
    bool is_exit, has_taker, moves_all, has_arc_limits, limits_per_period, merges, in_type, has_activity;
    uint8_t shape;
    bool is_idle; /* It is neither due nor blocked: it only lacks a ready token. */
    unsigned flags;
    uint8_t group_count;
    bool awaits_transition, woken_from_queue;
    gn_key degrees; /* Where a token that leaves it keeps them, or GN_NO_INDEX. */
    uint32_t ready; /* Counted only if it is in a type. */
    struct gni_merge_index *keys;

    const gni_place *model;
    gni_sleep_group *groups;
    size_t group_capacity;
    gni_tick false_until;       /* When the clock may change the answer of a false arc. */
    gni_wait *waits;            /* One for each arc, made when first needed. */
    gni_wait *waiters;          /* Places that wait for room here. */
    gni_queue *wait_queues;     /* The same, where there may be many: see wait_queue.c. */
    gni_queue *waiting_sources; /* Sources that wait for room here, in file order. */
    gni_place_state *next_waiting_input;
    uint32_t *crossings; /* For each arc, if it has arc limits. */
    struct gni_age_index *ages;
    gn_token *own_chars;
    struct gni_name *prefix; /* For tokens that are named after it. */
};

GNI_INLINE gn_token *gni_place_token_after(const gni_place_state *place, const gni_link *link)
{
    return link->next != &place->tokens ? (gn_token *)link->next : NULL;
}

GNI_INLINE gn_token *gni_place_first_token(const gni_place_state *place)
{
    return place->count > 0 ? (gn_token *)place->tokens.next : NULL;
}

GNI_INLINE bool gni_arc_is_spent(const gni_place_state *place, uint32_t arc)
{
    return place->has_arc_limits && place->crossings[arc] >= place->arcs[arc].capacity;
}

GNI_INLINE void gni_place_forget_crossings(gni_place_state *place)
{
    if (place->has_arc_limits)
        memset(place->crossings, 0, place->arc_count * sizeof *place->crossings);
}

#endif
