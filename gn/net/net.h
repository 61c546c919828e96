/* A net as the engine reads it: the specs that it was built from, with names resolved and orders settled. */
#ifndef GN_NET_NET_H
#define GN_NET_NET_H

#include "gn/script/scripts.h"

#include <gnet/gn/sim.h>

typedef struct gni_arc {
    gn_index target;
    uint32_t capacity;             /* Never 0. UINT32_MAX is no limit. */
    const gni_function *predicate; /* NULL is true. A cell that is constantly false has no arc. */
} gni_arc;

static inline bool gni_arc_is_routed(const gni_arc *arc)
{
    return arc->predicate != NULL && arc->predicate->is_route;
}

typedef struct gni_initial_char {
    gn_key key;
    gn_value value; /* On the net's heap. */
    size_t history; /* At least 1. SIZE_MAX is no limit. */
} gni_initial_char;

typedef struct gni_place {
    gn_place_spec spec;
    gn_index feeder, taker;
    gn_index subnet, entry; /* The one that its tokens enter, or GN_NO_INDEX; and where. */
    const gni_arc *arcs;    /* In the order in which outputs are walked. */
    uint32_t arc_count;
    const uint32_t *terms; /* The terms of its taker's type that name it, once for each mention. */
    uint32_t term_count;
    const gni_initial_char *chars; /* spec.char_count of them. */
    const gni_function *merge_key, *merge_rule, *characteristic, *delay, *rank, *estimate;
} gni_place;

/** An `and` or `or` in a type: true while `needed` of its operands are. A bare place is an `and` of one. */
typedef struct gni_term {
    uint32_t needed; /* At least 1. */
    uint32_t parent; /* GN_NO_INDEX at the root. */
} gni_term;

typedef struct gni_transition {
    gn_transition_spec spec;
    const gn_index *inputs, *outputs; /* As the spec lists them. */
    uint32_t type;                    /* The root term, or GN_NO_INDEX for always. */
    gn_key degrees;                   /* GN_NO_INDEX if tokens do not keep them. */
    const gni_function *split, *condition, *theta1, *theta2;
} gni_transition;

typedef struct gni_source {
    gn_source_spec spec;
    gn_index host;
    const gni_initial_char *chars; /* spec.char_count of them. */
    const gni_function *predicate, *interval;
} gni_source;

typedef struct gni_subnet {
    const gn_net *net;
    const char *owner; /* The id of the place or transition that it stands for. */
} gni_subnet;

/** The names of a component end in `suffix`, such as `$1`, and are shown after `prefix`. */
typedef struct gni_name_prefix {
    const char *suffix, *prefix;
} gni_name_prefix;

struct gn_net {
    gn_net_spec spec;
    GNI_ARRAY(gni_place) places;
    GNI_ARRAY(gni_transition) transitions;
    GNI_ARRAY(gni_source) sources;
    GNI_ARRAY(gn_predicate_spec) predicates;
    GNI_ARRAY(gni_term) terms;
    GNI_ARRAY(gni_subnet) subnets;
    GNI_ARRAY(gn_net *) adopted;
    GNI_ARRAY(const char *) included_files; /* Of its components, at every depth. */
    gn_key added_keys;                      /* Those below this were given out by gn_builder_add_key. */
    GNI_ARRAY(gni_name_prefix) name_prefixes;
    gni_map name_suffixes;
    gni_scripts scripts;
    gni_map place_ids, transition_ids, source_ids, predicate_ids;
    const gn_index *visit_order; /* Every place, in the order of the Move phase. Those with no taker come last. */
    const gni_function *stop;
    const gni_passage *passage;
    const char *lacks_code; /* Lists the functions that have only words, and so keep it from running; or is NULL. */
    gni_arena arena;
};

#endif
