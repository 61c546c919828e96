/* A cluster's scaling in a report. See <gnet/report/page.h> for what holds for all such calls. */
#ifndef GNET_REPORT_SCALING_H
#define GNET_REPORT_SCALING_H

#include <gnet/report/page.h>
#include <gnet/scaling.h>

#ifdef __cplusplus
extern "C" {
#endif

/** Its best size, its crossovers and its curves. */
void gn_report_add_scaling(gn_report *report, const scaling_table *table);

#ifdef __cplusplus
}
#endif

#endif
