/* Many inputs that wait for room in one place. */
#ifndef GN_SIM_WAIT_QUEUE_H
#define GN_SIM_WAIT_QUEUE_H

#include "gn/sim/place.h"

bool gni_wait_queues_init(gn_sim *sim);
void gni_wait_queues_release(gni_place_state *place);
void gni_wait_queue_join(gn_sim *sim, gni_wait *wait, gni_place_state *target);
void gni_wait_queues_wake_first(gn_sim *sim, gni_place_state *target);
void gni_wait_queues_wake_all(gn_sim *sim, gni_place_state *target);
/** After the visit to a place that a wait queue woke. */
void gni_wait_queues_wake_next(gn_sim *sim, gni_place_state *place);

#endif
