/* The parts of gn_sim_describe that are figures, in O(places) time. A sweep's metrics come from them. */
#ifndef GN_IO_RESULT_H
#define GN_IO_RESULT_H

#include <gnet/gn/output.h>

/** Without their characteristics and sub-nets. */
void gni_sim_describe_places(gn_sim *sim, gn_sink *sink);

#endif
