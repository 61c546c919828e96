/* What holds between any two steps of a run. The tests check it; an ordinary run does not. */
#ifndef GN_SIM_INVARIANTS_H
#define GN_SIM_INVARIANTS_H

#include <gnet/gn/sim.h>

/** The first invariant that does not hold, or NULL. Takes time in proportion to tokens times agenda entries. */
const char *gni_broken_invariant(const gn_sim *sim);
/** From now on, a step of the run or of its sub-nets that breaks one fails the run. */
void gni_sim_check_every_step(gn_sim *sim);

#endif
