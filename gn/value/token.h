/* A token in memory. */
#ifndef GN_VALUE_TOKEN_H
#define GN_VALUE_TOKEN_H

#include "gn/value/value.h"

/* A token has a cell for each of the first few keys, and a record for the others and for computed names. */
enum { GNI_MAX_CELLS = 16 };

typedef enum gni_token_state {
    GNI_TOKEN_FREE,   /* In the pool. */
    GNI_TOKEN_ORPHAN, /* Gone, and kept only while a script's value refers to it. */
    GNI_TOKEN_GONE,
    GNI_TOKEN_OUTSIDE, /* Not in the net yet, or between two places. */
    GNI_TOKEN_HELD,
    GNI_TOKEN_FRESH,  /* Ready from the next step. */
    GNI_TOKEN_QUEUED, /* This and the rest are ready. In its place's queue, to be tried. */
    GNI_TOKEN_TRIED,  /* It has had its turn in this step, or its place has no transition. */
    GNI_TOKEN_ASLEEP, /* Blocked until something that its predicates read changes, or a full output has room. */
} gni_token_state;

typedef enum gni_token_flag {
    GNI_TOKEN_WATCHED = 1 << 0,   /* A change to it may wake it or others, or alter its merge key. */
    GNI_TOKEN_CONSULTED = 1 << 1, /* Another token's predicate has read it. */
    GNI_TOKEN_SHARED = 1 << 2,    /* A stored value may refer to it, so only the collector may recycle it. */
    GNI_TOKEN_MARKED = 1 << 3,    /* By the collector. */
    GNI_TOKEN_PASSED = 1 << 4,    /* The visit under way has been past it. */
    GNI_TOKEN_ABSORBER = 1 << 5,  /* It absorbed another in this step. */
    GNI_TOKEN_COPY = 1 << 6,      /* Its number follows a dot, not an underscore. */
} gni_token_flag;

/** In a ring of a place's tokens by arrival, which the place itself closes. */
typedef struct gni_link {
    struct gni_link *next, *previous;
} gni_link;

/** Its payload lies just before it. */
struct gn_token {
    union {
        gni_link link;
        gn_token *next_unused;
    };
    double entered_at;
    struct gni_name *prefix;       /* Its id is the prefix, then the number unless that is 0. */
    struct gni_place_state *place; /* The run's side of its place. */
    double priority;
    uint64_t arrival; /* Its place in the order of all arrivals. */
    uint64_t due;     /* The tick at which its hold or sleep ends. */
    double arrived_at;
    uint8_t state, flags;
    uint8_t group;   /* Where it sleeps. */
    uint32_t serial; /* Its place in the order of creation, modulo 2^32. */
    uint64_t number;
    struct gni_token_extra *extra; /* What few tokens need, or NULL. */
    /* A characteristic's value for each of the first keys. Only a cell that holds a number may be
     * read or written directly, and gn/script/vm/host.h does that. */
    gn_value cells[];
};

GNI_INLINE void gni_token_prefetch(const gn_token *token)
{
    __builtin_prefetch(token);
    __builtin_prefetch((const void *)((uintptr_t)token + GNI_CACHE_LINE)); /* It may be NULL. */
}

GNI_INLINE bool gni_token_inside(const gn_token *token)
{
    return token->state >= GNI_TOKEN_HELD;
}

#endif
