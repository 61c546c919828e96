/* One step of an operation: its entry on the trail, the instants that follow from it, and its busy intervals. */
#ifndef MPI_PATTERNS_RUN_STEP_H
#define MPI_PATTERNS_RUN_STEP_H

#include "ifs/meter.h"
#include "mpi_patterns/run/state.h"

typedef struct step {
    double time;
    uint32_t op, entry;
    const gnmpii_cost *cost;
} step;

GNI_INLINE step begin_step(gnmpi_run *run, gnmpii_instant at, uint32_t op, const gnmpii_cost *cost)
{
    run->trail[++run->trail_count] = (gnmpii_trail_entry){at.cause, op};
    return (step){at.time, op, run->trail_count, cost};
}

GNI_INLINE gnmpii_instant after(step from, gnmpii_span span)
{
    return (gnmpii_instant){from.time + gnmpii_span_length(span, from.cost) * from.cost->stretch,
                            from.entry << GNMPII_SPAN_BITS | span};
}

static inline void record(gnmpi_run *run, const ifs_activity *activity, uint32_t op)
{
    if (GNI_UNLIKELY(ifsi_meter_add(run->meter, activity) != GN_OK))
        gnmpii_abandon_for_memory(run);
    if (GNI_UNLIKELY(run->observer.on_busy != NULL) && activity->actual > 0)
        run->observer.on_busy(activity, op, run->observer.user);
}

GNI_INLINE void communicate(gnmpi_run *run, step of, uint32_t rank, double start, double estimate)
{
    record(run, &(ifs_activity){rank, IFS_COMMUNICATE, start, estimate, estimate * of.cost->stretch}, of.op);
    /* Computation that nothing vouches for turns what would be exposed into uncertain time. */
    if (GNI_UNLIKELY(run->schedule->unseen_work != NULL) && run->schedule->unseen_work[rank] &&
        ifs_meter_add(run->meter, &(ifs_activity){rank, IFS_COMPUTE, start, 0, estimate * of.cost->stretch}) != GN_OK)
        gnmpii_abandon_for_memory(run);
}

#endif
