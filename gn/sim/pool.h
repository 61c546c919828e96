/* The memory of tokens. */
#ifndef GN_SIM_POOL_H
#define GN_SIM_POOL_H

#include "gn/script/vm/host.h"
#include "gn/sim/clock.h"

/** A token of the parent run, for one trip through a sub-net. */
typedef struct gni_guest {
    gn_token *token;
    uint64_t arrival, trip;
} gni_guest;

/** What few tokens need. */
typedef struct gni_token_extra {
    gni_object object;
    gni_record *chars; /* Those that have no cell. */
    gni_tick leaving;
    gn_value key;             /* Its merge key, as last taken. */
    gn_token *next_keyed;     /* In its chain of the merge index. */
    gn_token *previous_keyed; /* Itself if it is the first, and NULL if it is in no chain. */
    ifs_handle activity;      /* The busy interval of its hold, or 0. */
    double busy_until;
    gni_guest guest; /* The token that it stands in for. */
    uint64_t trips;  /* Through sub-nets, counting one that is under way. */
    size_t proxies;  /* That stand in for it on that trip; 0 if it is on none. */
} gni_token_extra;

typedef struct gni_pool {
    gn_token *free;
    gn_token *retired; /* They have left, but a running function may still refer to them. */
    struct gni_slab *slabs;
    size_t token_size, cell_count, made;
    size_t payload_room; /* Before each token, and part of its size. */
    uint64_t serial;
} gni_pool;

void gni_pool_init(gn_sim *sim);
void gni_pool_release(gni_pool *pool);
bool gni_pool_refill(gn_sim *sim);
void gni_pool_orphan(gn_sim *sim, gn_token *token);
gni_token_extra *gni_token_extra_of(gn_sim *sim, gn_token *token);

#endif
