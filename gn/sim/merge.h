/* Merging an arriving token into one that is already in the place. */
#ifndef GN_SIM_MERGE_H
#define GN_SIM_MERGE_H

#include "gn/sim/place.h"

bool gni_merge_index_create(gni_place_state *place);
void gni_merge_index_destroy(struct gni_merge_index *index);
void gni_merge_index_add(gn_sim *sim, gn_token *token);
void gni_merge_index_remove(gn_token *token);
/** The token, or something that its key read, has been written. */
void gni_merge_key_changed(gn_sim *sim, gn_token *token);
/** The token in the place that would absorb `token`, or NULL. */
gn_token *gni_merge_partner(gn_sim *sim, gni_place_state *place, gn_token *token);
void gni_merge(gn_sim *sim, gn_token *absorber, gn_token *newcomer, const gni_place_state *from);

#endif
