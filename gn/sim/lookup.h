/* Finding tokens by age and by id. Scripts reach it through gn/script/vm/host.h. */
#ifndef GN_SIM_LOOKUP_H
#define GN_SIM_LOOKUP_H

#include "gn/net/net.h"

void gni_lookups_release(gn_sim *sim);

#endif
