/* A schedule: for each rank, a graph of computations, sends and receives. */
#ifndef GNET_MPI_SCHEDULE_H
#define GNET_MPI_SCHEDULE_H

#include <gnet/gn/error.h>

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

#ifdef __cplusplus
extern "C" {
#endif

/** Immutable; threads may share it. Its graphs have no cycles and its peers exist, but whether its messages match
 *  shows only in a run. Operations are numbered from 0, rank after rank. */
typedef struct gnmpi_schedule gnmpi_schedule;

enum { GNMPI_ANY_SOURCE = -1, GNMPI_ANY_TAG = -1, GNMPI_ANY_SIZE = -1 };

enum {
    GNMPI_MAX_RANKS = 1 << 24,
    GNMPI_MAX_OPERATIONS = 1 << 27,
    GNMPI_MAX_DEPENDENCIES = 1 << 29,
    GNMPI_MAX_CONTEXT = 65535,
    GNMPI_MAX_UNIT = 255, /* The highest number of a CPU or a NIC. */
};
#define GNMPI_MAX_BYTES (INT64_C(1) << 53)
#define GNMPI_MAX_AMOUNT 1e19 /* Nanoseconds or flops in one computation. */

/** In the order in which operations that become ready together are started. */
typedef enum gnmpi_kind { GNMPI_SEND, GNMPI_RECV, GNMPI_CALC } gnmpi_kind;

typedef struct gnmpi_operation {
    gnmpi_kind kind;
    double amount; /* Bytes or nanoseconds. A receive of GNMPI_ANY_SIZE takes whatever was sent. */
    bool in_flops; /* A computation's amount is in floating-point operations instead. */
    int peer, tag; /* A send with GNMPI_ANY_TAG matches receives of every tag. GOAL's from 2^31 up are negative. */
    int context;   /* Messages match only within one context, whatever the wildcards. */
    int cpu, nic;
} gnmpi_operation;

typedef enum gnmpi_moment {
    GNMPI_FINISHED, /* GOAL's "requires". */
    GNMPI_STARTED,  /* GOAL's "irequires". */
} gnmpi_moment;

/** Where an operation came from. */
typedef struct gnmpi_source {
    gn_origin origin; /* The file's name lives as long as the schedule. */
    char name[96];    /* Its label, or the call or collective that it is part of. May be empty. */
} gnmpi_source;

void gnmpi_schedule_destroy(gnmpi_schedule *schedule);

int gnmpi_schedule_ranks(const gnmpi_schedule *schedule);
uint32_t gnmpi_schedule_operations(const gnmpi_schedule *schedule);
uint32_t gnmpi_schedule_messages(const gnmpi_schedule *schedule);
/** How long the real run took. 0 unless the schedule was made from a recording. */
double gnmpi_schedule_recorded_time(const gnmpi_schedule *schedule);
/** "mpich" or "openmpi" if its collectives are those of one, or else NULL. */
const char *gnmpi_schedule_library(const gnmpi_schedule *schedule);
/** A rank's operations end where those of the next begin; `rank` may equal the number of ranks. */
uint32_t gnmpi_schedule_first(const gnmpi_schedule *schedule, int rank);

gnmpi_operation gnmpi_schedule_operation(const gnmpi_schedule *schedule, uint32_t operation);
/** Takes O(log ranks). */
int gnmpi_schedule_rank_of(const gnmpi_schedule *schedule, uint32_t operation);
/** Takes O(log operations). */
gnmpi_source gnmpi_schedule_source(const gnmpi_schedule *schedule, uint32_t operation);

typedef struct gnmpi_description {
    char text[192];
} gnmpi_description;

/** Such as "l7: recv 8b from 3 tag 1". It names neither the rank nor the file. */
gnmpi_description gnmpi_schedule_describe(const gnmpi_schedule *schedule, uint32_t operation);

/* Files. In all of these the caller owns `*out`, which is NULL on failure. */

/** Reads GOAL text, a SimGrid time-independent trace or a list of such traces, whichever the file holds; or a
 *  recording, if it is a folder. */
gn_status gnmpi_read_schedule(const char *path, gnmpi_schedule **out, gn_error *error);
/** The same, with algorithms for a trace's collectives as gnmpi_choose_algorithms takes them. GOAL text has no
 *  collectives, so there anything but NULL is an error. */
gn_status gnmpi_read_schedule_using(const char *path, const char *algorithms, gnmpi_schedule **out, gn_error *error);

/** Zero is the default for every member. */
typedef struct gnmpi_reading {
    const char *algorithms;
    const char *library;  /* "mpich", "openmpi" or "none": whose choice the other collectives follow. */
    gn_reporter reporter; /* Hears of what a recording lacks. */
} gnmpi_reading;

gn_status gnmpi_read_schedule_as(const char *path, const gnmpi_reading *how, gnmpi_schedule **out, gn_error *error);
/** Reads GOAL text in one pass. `name` stands for the stream in messages. */
gn_status gnmpi_read_goal(FILE *stream, const char *name, gnmpi_schedule **out, gn_error *error);
/** Writes GOAL text that reads back as the same operations and dependencies, labelled l1, l2, ... on each rank. */
gn_status gnmpi_write_goal(const gnmpi_schedule *schedule, FILE *stream, gn_error *error);

/* Building a graph by hand; <gnet/mpi/program.h> does it in MPI's terms. A builder remembers its first error, ignores
 * all calls after it, and reports it when it is finished. */

typedef struct gnmpi_builder gnmpi_builder;

/** NULL without memory, which the calls below accept. */
gnmpi_builder *gnmpi_builder_create(int ranks);
/** Ranks are written in ascending order, starting in rank 0. One that is skipped does nothing. */
void gnmpi_builder_begin_rank(gnmpi_builder *builder, int rank);
/** The source of the operations that follow. Both strings are copied, and may be NULL. */
void gnmpi_builder_set_source(gnmpi_builder *builder, gn_origin origin, const char *name);
/** Gives the operation's number. */
uint32_t gnmpi_builder_add(gnmpi_builder *builder, gnmpi_operation operation);
/** `operation` waits until `prerequisite` has reached that moment. Both belong to the current rank. */
void gnmpi_builder_require(gnmpi_builder *builder, uint32_t operation, uint32_t prerequisite, gnmpi_moment moment);
/** Destroys the builder, whether or not it succeeds. */
gn_status gnmpi_builder_finish(gnmpi_builder *builder, gnmpi_schedule **out, gn_error *error);

#ifdef __cplusplus
}
#endif

#endif
