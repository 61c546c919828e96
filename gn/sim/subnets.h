/* Sub-nets that stand for places and transitions. */
#ifndef GN_SIM_SUBNETS_H
#define GN_SIM_SUBNETS_H

#include "gn/sim/sources.h"

bool gni_subnet_runs_init(gn_sim *sim);
void gni_subnet_runs_release(gn_sim *sim);
/** Brings the sub-net up to the present, hands it the tokens that have come, and sets the source's `next_tick`. */
void gni_subnet_serve(gn_sim *sim, gni_source_state *source);
/** Cancels the source's agenda item if its sub-net has nothing left to do. */
void gni_subnet_review(gni_source_state *source);
void gni_subnet_guest_left(gn_sim *sim, gn_token *token);
/** Makes a copy stand in for the same token as its original, if that is a proxy. */
void gni_proxy_copied(gn_sim *sim, gn_token *copy, const gn_token *original);

GNI_INLINE bool gni_token_is_guest(const gn_token *token)
{
    return token->extra != NULL && token->extra->proxies > 0;
}

#endif
