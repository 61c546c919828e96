/* Busy intervals, for the overlap meter. */
#ifndef GN_SIM_ACTIVITY_H
#define GN_SIM_ACTIVITY_H

#include "gn/sim/state.h"

void gni_activity_begin(gn_sim *sim, gn_token *token, double end);
void gni_activity_end(gn_sim *sim, gn_token *token);
void gni_activities_restart(gn_sim *sim);
void gni_activities_destroy(struct gni_activities *activities);

#endif
