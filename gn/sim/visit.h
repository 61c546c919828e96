/* The Move phase. */
#ifndef GN_SIM_VISIT_H
#define GN_SIM_VISIT_H

#include "gn/sim/contest.h"
#include "gn/sim/place.h"

/** A copy that a split is about to send along an arc. */
typedef struct gni_branch {
    uint32_t arc;
    ifs_pair degrees;
    gn_token *token;
} gni_branch;

typedef struct gni_visit_state {
    gni_place_state *place;         /* NULL if the visit is sure to be one move and no more. */
    gni_entry furthest;             /* The last in order to be tried. Sleeping tokens before it have had their turn. */
    GNI_ARRAY(gn_token *) deferred; /* Those with GNI_TOKEN_PASSED. */
    GNI_ARRAY(gni_branch) branches;
    gni_contest contest; /* Among the places, by rank, if the net visits by tokens. */
} gni_visit_state;

void gni_visit_places(gn_sim *sim);

#endif
