/* The meter, for the library's own simulations. */
#ifndef IFS_METER_H
#define IFS_METER_H

#include <gnet/ifs/meter.h>

/** ifs_meter_add without the check for lost digits: a simulated time is whatever its double says. */
gn_status ifsi_meter_add(ifs_meter *meter, const ifs_activity *activity);

#endif
