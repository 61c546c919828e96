/* Failing a run. */
#ifndef GN_SIM_FAILURE_H
#define GN_SIM_FAILURE_H

#include "gn/sim/place.h"

gn_status gni_sim_status(gn_sim *sim, gn_error *error);

GNI_COLD void gni_sim_fail_at(gn_sim *sim, gn_status status, gn_origin origin, const gn_token *token,
                              const char *format, ...) GN_PRINTF(5, 6);
GNI_COLD void gni_sim_out_of_memory(gn_sim *sim);
/** Passes on the failure of the sub-net that stands for `owner`. */
void gni_sim_fail_with(gn_sim *sim, const gn_error *failure, const char *owner);
void gni_sim_heap_failed(void *owner, gn_status status);
/** The state of a place that a caller of the API has named. NULL, with the run failed, if there is none. */
gni_place_state *gni_place_state_at(const gn_sim *sim, gn_index place);

#endif
