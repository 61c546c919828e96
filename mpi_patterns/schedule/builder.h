/* The builder without its argument checks, for callers that have made their own. */
#ifndef MPI_PATTERNS_SCHEDULE_BUILDER_H
#define MPI_PATTERNS_SCHEDULE_BUILDER_H

#include "mpi_patterns/schedule/schedule.h"

#include <stdarg.h>

typedef struct gnmpii_dependency {
    uint32_t prerequisite;
    gnmpii_edge dependant;
} gnmpii_dependency;

struct gnmpi_builder {
    gnmpi_schedule *schedule; /* It is given `ops` and `edges` at the end. */
    uint32_t rank;
    GNI_ARRAY(gnmpii_op) ops;
    GNI_ARRAY(gnmpii_edge) edges;
    GNI_ARRAY(gnmpii_dependency) dependencies; /* The current rank's. They become edges when it ends. */
    gnmpii_op discarded;                       /* Stands in for a new operation where there is no room. */
    gn_error error;
};

static inline bool gnmpii_failed(const gnmpi_builder *builder)
{
    return GNI_UNLIKELY(builder->error.status != GN_OK);
}

/* These keep only the first error, and give false. */
GNI_COLD bool gnmpii_vfail_at(gnmpi_builder *builder, gn_status status, gn_origin origin, const char *format,
                              va_list arguments) GN_PRINTF(4, 0);
/** Placed at the current source. */
GNI_COLD bool gnmpii_fail(gnmpi_builder *builder, gn_status status, const char *format, ...) GN_PRINTF(3, 4);
GNI_COLD bool gnmpii_fail_memory(gnmpi_builder *builder);

GNI_COLD bool gnmpii_make_room(gnmpi_builder *builder);
/** Changes the name in the current source, and keeps its file and line. */
void gnmpii_name_source(gnmpi_builder *builder, const char *name);
/* Whether a value is within the limits. If not, the builder has failed. A `least` of -1 admits a wildcard. */
bool gnmpii_check_range(gnmpi_builder *builder, const char *what, int value, int least, int most);
bool gnmpii_check_operation(gnmpi_builder *builder, const gnmpi_operation *operation);
/** Fails the builder if the current rank's dependencies, which are also its newest edges, form a cycle. */
void gnmpii_refuse_cycles(gnmpi_builder *builder);

/** The caller fills it in where it lies, which is much faster than copying one that was just assembled. */
GNI_INLINE gnmpii_op *gnmpii_add(gnmpi_builder *builder, gnmpi_kind kind)
{
    bool room = GNI_LIKELY(builder->ops.count < builder->ops.capacity) || gnmpii_make_room(builder);
    gnmpii_op *op = room ? &builder->ops.items[builder->ops.count++] : &builder->discarded;
    *op = (gnmpii_op){.kind = kind};
    return op;
}

GNI_INLINE void gnmpii_require(gnmpi_builder *builder, uint32_t op, uint32_t prerequisite, gnmpi_moment moment)
{
    if (GNI_LIKELY(builder->dependencies.count < builder->dependencies.capacity) || gnmpii_make_room(builder))
        builder->dependencies.items[builder->dependencies.count++] =
            (gnmpii_dependency){prerequisite, gnmpii_edge_to(op, moment)};
}

#endif
