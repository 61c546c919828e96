/* What a prediction shows, by name: the fields of `gnrun mpi --json` and of Python's results. Each function adds to the
 * record that its sink has open. See <gnet/gn/result.h>. */
#ifndef GNET_MPI_RESULT_H
#define GNET_MPI_RESULT_H

#include <gnet/gn/result.h>
#include <gnet/mpi/run.h>

#ifdef __cplusplus
extern "C" {
#endif

/** The numbers that every run has: `time`, `messages`, `overlap`, `critical_path`, `perfect_overlap_time` and
 *  `stalled_messages`. */
void gnmpi_figures_describe(const gnmpi_result *result, gn_sink *sink);
/** The record `network`, or nothing on a machine without a topology. */
void gnmpi_traffic_describe(const gnmpi_traffic *traffic, gn_sink *sink);

/* These four are for a run that has been through gnmpi_run_finish. */

/** All that `gnrun mpi --summary --json` gives: the machine, the figures, the traffic, and the worst ranks, messages
 *  and computations. */
void gnmpi_run_describe(const gnmpi_run *run, const gnmpi_result *result, gn_sink *sink);
/** The table `ranks`, with each one's finish and overlap. */
void gnmpi_ranks_describe(const gnmpi_run *run, gn_sink *sink);
/** The table `path`, with the steps of the critical path from time 0 on. */
void gnmpi_path_describe(const gnmpi_run *run, gn_sink *sink);
/** `stuck_ranks`, and in `deadlock` the first `most` of gnmpi_run_waits. Nothing if there was no deadlock. */
void gnmpi_deadlock_describe(const gnmpi_run *run, size_t most, gn_sink *sink);

/** What gnmpi_rank_algorithms found: the fastest one's figures, and the lists `algorithms` and `skipped`. */
void gnmpi_ranking_describe(const gnmpi_pattern *pattern, const gnmpi_machine *machine, const gnmpi_standing *standings,
                            size_t count, gn_sink *sink);

#ifdef __cplusplus
}
#endif

#endif
