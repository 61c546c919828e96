/* What a parent run asks of the run of its sub-net. */
#ifndef GN_SIM_STEP_H
#define GN_SIM_STEP_H

#include "gn/net/net.h"

/** Runs every step up to and including `time`, and leaves the clock there. */
void gni_sim_catch_up(gn_sim *sim, double time);
/** Whether anything lies ahead but active periods that let no token through. Takes a pass over the agenda. */
bool gni_sim_has_work_ahead(gn_sim *sim);
/** Of the next step in which anything may happen, or INFINITY. */
double gni_sim_next_time(gn_sim *sim);

#endif
