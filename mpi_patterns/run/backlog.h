/* Under in-call progress, the transfers that keep finding their receiver computing. If each were tried again after
 * every computation, a run would take quadratic time. So of those from one sender to one receiver only the first is
 * tried, and those firsts wait in one queue for their receiver. */
#ifndef MPI_PATTERNS_RUN_BACKLOG_H
#define MPI_PATTERNS_RUN_BACKLOG_H

#include "mpi_patterns/run/state.h"

enum { GNMPII_WAITS_BEFORE_BACKLOG = 15 }; /* Most transfers start sooner, and are spared the look-ups. */

/** For a send that is in no queue. `free` is when its receiver's computation ends. */
void gnmpii_join_backlog(gnmpi_run *run, gn_token *token, gnmpii_instant free);
/** The next in its receiver's queue is tried now. */
void gnmpii_leave_receiver_queue(gnmpi_run *run, gnmpii_payload *send);
/** The transfer of a send that leads a backlog has started, so the next one leads it. */
void gnmpii_leave_backlog(gnmpi_run *run, gn_token *leader);

#endif
