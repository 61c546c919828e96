/* A schedule as it lies in memory: 24 bytes an operation and 4 a dependency. */
#ifndef MPI_PATTERNS_SCHEDULE_SCHEDULE_H
#define MPI_PATTERNS_SCHEDULE_SCHEDULE_H

#include "mpi_patterns/schedule/sources.h"

#include <gnet/mpi/schedule.h>

/** What the time of a GNMPI_CALC is spent on. Only a recording has any but the first. */
typedef enum gnmpii_purpose {
    GNMPII_OWN_WORK,
    GNMPII_LIBRARY_WORK, /* Inside an MPI call: overhead, which neither communicates nor hides anything. */
    GNMPII_UNKNOWN_WORK, /* The same, but it may communicate all the time, which is uncertain. */
} gnmpii_purpose;

typedef struct gnmpii_op {
    double amount;        /* As in gnmpi_operation. */
    uint32_t first_edge;  /* Its dependants end where those of the next operation begin. */
    int32_t tag;          /* 0 in a computation, like `peer`, `context` and `nic`. */
    signed int peer : 27; /* A rank of the whole schedule, or GNMPI_ANY_SOURCE. */
    unsigned kind : 2;    /* A gnmpi_kind. */
    unsigned in_flops : 1;
    unsigned purpose : 2;
    uint16_t context;
    uint8_t cpu, nic;
} gnmpii_op;

/** The operation at the other end of a dependency, and the moment of the prerequisite that is awaited. */
typedef uint32_t gnmpii_edge;

static inline gnmpii_edge gnmpii_edge_to(uint32_t op, gnmpi_moment moment)
{
    return op << 1 | (uint32_t)moment;
}

static inline uint32_t gnmpii_edge_op(gnmpii_edge edge)
{
    return edge >> 1;
}

static inline gnmpi_moment gnmpii_edge_moment(gnmpii_edge edge)
{
    return (gnmpi_moment)(edge & 1);
}

/* How many edges lead to an operation is not stored: a run counts them into the array that it then counts down. */
struct gnmpi_schedule {
    uint32_t rank_count, op_count, edge_count, send_count;
    uint32_t *first_op; /* By rank, and one more. */
    gnmpii_op *ops;     /* One more than op_count, to end the last one's dependants. */
    gnmpii_edge *edges; /* Each operation's dependants, of its own rank, in the order in which they were stated. */

    uint32_t cpu_count, nic_count; /* One more than the highest number that any rank uses. */
    bool has_wildcards;            /* Some operation has GNMPI_ANY_SOURCE or GNMPI_ANY_TAG. */
    bool has_flops;

    gnmpii_sources sources;
    const char *pattern, *algorithm; /* NULL unless it was built from a pattern. */
    const char *library;             /* NULL unless its collectives are those of one. */
    double recorded_time;            /* 0 unless it was made from a recording. */
    bool *unseen_work;               /* NULL, or by rank: it has threads whose work is not in the schedule. */
    const char *unmatched_advice;    /* What its source may have lost, if a run leaves operations unmatched. Or NULL. */
};

#endif
