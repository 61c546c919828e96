/* Every hop leaves an entry on the trail, and a run may make far more hops than it has operations. So the entries that
 * no instant leads back to any more are removed now and then. */
#ifndef MPI_PATTERNS_RUN_TRAIL_H
#define MPI_PATTERNS_RUN_TRAIL_H

#include "mpi_patterns/run/state.h"

/** Sets `compact_at` well beyond the present count, and leaves room after it for all entries but hops'. */
gn_status gnmpii_reserve_trail(gnmpi_run *run, gn_error *error);
/** Renumbers every cause that the run holds, so callers must hold none. False if the run has failed. */
bool gnmpii_compact_trail(gnmpi_run *run);

#endif
