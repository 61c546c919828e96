/* Pictures: nets in GN notation, and reports of runs as one HTML file. */
#ifndef GNET_REPORT_H
#define GNET_REPORT_H

#include <gnet/report/draw.h>
#include <gnet/report/page.h>
#include <gnet/report/profile.h>
#include <gnet/report/results.h>
#include <gnet/report/scaling.h>

#endif
