/* The results of gnet's libraries in a report. See <gnet/report/page.h> for what holds for all of these calls. */
#ifndef GNET_REPORT_RESULTS_H
#define GNET_REPORT_RESULTS_H

#include <gnet/ifs/table.h>
#include <gnet/mpi/record.h>
#include <gnet/mpi/run.h>
#include <gnet/mpp/run.h>
#include <gnet/par.h>
#include <gnet/report/page.h>
#include <gnet/topology.h>

#ifdef __cplusplus
extern "C" {
#endif

/** Before the run. It takes the run's one observer. The schedule must last as long as the run. */
void gn_report_watch_mpi(gn_report *report, const gnmpi_schedule *schedule, gnmpi_run *run);
void gn_report_watch_par(gn_report *report, par_run *run);
/** After either has finished: the critical path and the key figures, or if `result` is NULL, who waits for whom. */
void gn_report_add_mpi(gn_report *report, const gnmpi_result *result);
void gn_report_add_mpi_ranking(gn_report *report, const gnmpi_standing *standings, size_t count);

/** Before the run, and after mpp_run_finish, even if that failed. */
void gn_report_watch_mpp(gn_report *report, mpp_run *run);
void gn_report_add_mpp(gn_report *report, const mpp_result *result);

/** As ifs_table_read, and adds the table's timeline. */
gn_status gn_report_read_table(gn_report *report, const char *path, ifs_table **out, gn_error *error);
/** The triangle alone, for ranks of which only the sums are known. */
void gn_report_add_overlap(gn_report *report, const ifs_times *ranks, size_t count, const char *unit);
/** That of a recording, and its call sites. */
void gn_report_add_recorded_overlap(gn_report *report, const gnmpi_recorded_overlap *overlap);

/** Its graph and its figures. */
void gn_report_add_topology(gn_report *report, const topo_network *network);
/** `first`, which may be NULL, names the metrics that are charted at first, and ends with NULL. */
void gn_report_add_sweep(gn_report *report, const gn_sweep *sweep, double confidence, const char *const *first);

#ifdef __cplusplus
}
#endif

#endif
