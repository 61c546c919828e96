/* How a stretch of one rank's time divides into hidden, exposed and uncertain. */
#ifndef IFS_STRETCH_H
#define IFS_STRETCH_H

#include "base/compiler.h"

#include <gnet/ifs/meter.h>

enum { IFSI_KINDS = 2 };

/** A stretch in which no activity starts. For how long from its beginning each kind is busy, and is on schedule. */
typedef struct ifsi_stretch {
    double busy[IFSI_KINDS], on_schedule[IFSI_KINDS];
} ifsi_stretch;

/* Unlike fmin and fmax, these are one instruction each. */
GNI_INLINE double ifsi_lesser(double a, double b)
{
    return a < b ? a : b;
}

GNI_INLINE double ifsi_greater(double a, double b)
{
    return a > b ? a : b;
}

GNI_INLINE void ifsi_add_stretch(ifs_times *times, ifsi_stretch stretch)
{
    const double *busy = stretch.busy, *on_schedule = stretch.on_schedule;
    double covered = ifsi_lesser(on_schedule[IFS_COMMUNICATE], busy[IFS_COMPUTE]);
    double hidden = ifsi_lesser(on_schedule[IFS_COMMUNICATE], on_schedule[IFS_COMPUTE]);
    times->hidden += hidden;
    times->exposed += on_schedule[IFS_COMMUNICATE] - covered;
    times->uncertain += (busy[IFS_COMMUNICATE] - on_schedule[IFS_COMMUNICATE]) + (covered - hidden);
    times->computation += busy[IFS_COMPUTE];
    times->concurrent += ifsi_lesser(busy[IFS_COMPUTE], busy[IFS_COMMUNICATE]);
}

/** Tells of the spans of a stretch that begins at `start`. It takes no ifsi_stretch, so that the meter's can stay in
 *  registers. */
void ifsi_tell_stretch(const ifs_observer *observer, uint32_t rank, double start, double computing,
                       double computing_on_schedule, double communicating, double communicating_on_schedule);

#endif
