/* What happens to a token as it reaches each place: the timing rules of LogGOPS and of the three kinds of progress. */
#ifndef MPI_PATTERNS_RUN_STEPS_H
#define MPI_PATTERNS_RUN_STEPS_H

#include "mpi_patterns/run/state.h"

void gnmpii_reach_pending(gnmpi_run *run, gn_token *token);
void gnmpii_reach_outgoing(gnmpi_run *run, gn_token *token);
void gnmpii_reach_rendezvous(gnmpi_run *run, gn_token *token);
void gnmpii_reach_posted(gnmpi_run *run, gn_token *token);
void gnmpii_reach_delivered(gnmpi_run *run, gn_token *token);
void gnmpii_reach_sent(gnmpi_run *run, gn_token *token);
void gnmpii_reach_computed(gnmpi_run *run, gn_token *token);

/** Whether an eager send that started now would find its NIC still busy when its overhead is paid. */
bool gnmpii_nic_holds_up(gnmpi_run *run, const gnmpii_payload *send, double now);
/** Whether a matched rendezvous send may start its transfer, where that needs both ranks to be in calls. */
bool gnmpii_may_transfer(const gnmpi_run *run, const gnmpii_payload *send, double now);

#endif
