/* The Enter phase. A source is a declared token or a generator. */
#ifndef GN_SIM_SOURCES_H
#define GN_SIM_SOURCES_H

#include "gn/sim/state.h"

/** A source, in a run. */
typedef struct gni_source_state {
    const gni_source *model;
    struct gni_subnet_state *subnet; /* Not NULL if it runs a sub-net; then it has no model. */
    gni_place_state *host;
    gn_token *token; /* The one that it declares, or a generator's model. */
    gni_tick closes;
    gni_tick due;       /* The tick of its item in the agenda. */
    double next_time;   /* Of the next token of a generator with an interval or a period. */
    double periods;     /* The multiple of the period that comes after that. */
    gni_tick next_tick; /* When it next makes a token, or tests whether to. */
    uint64_t to_make, waiting;
    uint32_t index;
    bool woken;     /* It has been made due since it was last served. */
    bool queued;    /* Among its host's waiting sources. */
    bool listening; /* A write to what its predicate read may wake it before `next_tick`. */
} gni_source_state;

bool gni_source_states_init(gn_sim *sim);
void gni_sources_enter(gn_sim *sim);
/** Lets a token in as a source would, except that a full place fails the run. */
void gni_token_admit(gn_sim *sim, gn_token *token, gn_index place);
void gni_place_wake_sources(gn_sim *sim, gni_place_state *place);

GNI_INLINE void gni_source_make_due(gn_sim *sim, gni_source_state *source)
{
    source->woken = true;
    gni_worklist_add(&sim->due_sources, source->index);
}

#endif
