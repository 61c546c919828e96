/* Fetching tokens into the cache before their turn. */
#ifndef GN_SIM_PREFETCH_H
#define GN_SIM_PREFETCH_H

#include "gn/sim/queue.h"

enum { GNI_LOOKAHEAD = 8 }; /* A processor cannot fetch many more cache lines at once. */
/** The queue must have twice GNI_LOOKAHEAD entries in its run. */
void gni_prefetch_queue(const gn_sim *sim, const gni_queue *queue);
void gni_prefetch_agenda(const gn_sim *sim);

#endif
