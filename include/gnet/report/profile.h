/* A PyTorch profile in a report. See <gnet/report/page.h> for what holds for this call. */
#ifndef GNET_REPORT_PROFILE_H
#define GNET_REPORT_PROFILE_H

#include <gnet/mpi/profile.h>
#include <gnet/report/page.h>

#ifdef __cplusplus
extern "C" {
#endif

/** Its timeline, and its steps and kinds of collective. */
void gn_report_add_profile(gn_report *report, const gnmpi_profile *profile);

#ifdef __cplusplus
}
#endif

#endif
