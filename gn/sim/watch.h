/* Recording what a predicate reads, so that a write to it can wake whoever the predicate blocked. */
#ifndef GN_SIM_WATCH_H
#define GN_SIM_WATCH_H

#include "gn/sim/place.h"

/** For each address that a blocked predicate has read, who is to be woken when it is written. */
typedef struct gni_watch_table {
    GNI_ARRAY(struct gni_watch) watches;
    gni_map by_address;
} gni_watch_table;

/** A write to anything that the probe has recorded from `first_read` on will wake the sleeper. */
void gni_watch_reads(gn_sim *sim, uintptr_t sleeper, size_t first_read);
void gni_watches_release(gni_watch_table *table);
void gni_note_place_read(const gn_sim *sim, const gni_place_state *place);
void gni_note_population_read(const gn_sim *sim);
void gni_note_token_read(const gn_sim *sim, const gn_token *token, const void *part);
void gni_note_token_write(gn_sim *sim, gn_token *token, const void *part);

#endif
