/* A program while it is written. Its first error is kept by the builder. */
#ifndef MPI_PATTERNS_PROGRAM_PROGRAM_H
#define MPI_PATTERNS_PROGRAM_PROGRAM_H

#include "mpi_patterns/collectives/catalogue.h"

/** What the members of a communicator must agree on in a collective call. */
typedef struct gnmpii_signature {
    const gnmpii_family *family;
    const gnmpii_algorithm *algorithm;
    int64_t bytes, segment_bytes;
    uint32_t counts_hash;
    int root;
    gn_origin origin;
} gnmpii_signature;

/** One part of a split. */
typedef struct gnmpii_group {
    int first, size; /* In `members`. */
    int lowest_rank; /* In the world. It is written first, and so sets the calls that the others must make. */
    GNI_ARRAY(gnmpii_signature) calls;
} gnmpii_group;

typedef struct gnmpii_position {
    int group, rank; /* Both GNMPI_UNDEFINED outside the communicator. */
} gnmpii_position;

/** Its parts share no rank, so they can share its two contexts. */
typedef struct gnmpii_comm {
    GNI_ARRAY(gnmpii_group) groups;
    gnmpii_position *positions; /* By world rank. NULL for the world, like `members`. */
    int *members;               /* World ranks, group after group. */
    size_t calls_made;          /* Collectives, by the current rank. */
} gnmpii_comm;

/** A communicator as the current rank sees it. */
typedef struct gnmpii_membership {
    gnmpii_group *group; /* NULL if it is not a member. */
    const int *members;  /* NULL for the world. */
    int rank;
} gnmpii_membership;

typedef struct gnmpii_request {
    uint32_t first, count; /* In `completions`. */
    bool awaited;
} gnmpii_request;

struct gnmpi_program {
    gnmpi_builder *builder;
    gnmpii_flow flow;
    int ranks, rank;
    GNI_ARRAY(gnmpii_comm) comms;
    const gnmpii_algorithm *chosen[GNMPII_COLLECTIVES]; /* NULL for the library's choice. */
    gnmpii_library library;
    GNI_ARRAY(int64_t) offsets; /* Of the blocks of the call at hand. */

    const char *mismatch_advice; /* Ends the error about mismatched collectives. */

    /* The current rank's. Requests are numbered from 1 across all ranks, so that another's can be told. */
    GNI_ARRAY(gnmpii_request) requests;
    gnmpi_request earlier_requests;
    gnmpii_edges completions;
};

static inline int gnmpii_point_to_point_context(gnmpi_comm comm)
{
    return 2 * comm;
}

static inline int gnmpii_collective_context(gnmpi_comm comm)
{
    return 2 * comm + 1;
}

bool gnmpii_create_world(gnmpi_program *program);
void gnmpii_release_comm(gnmpii_comm *comm);
gnmpii_membership gnmpii_membership_of(const gnmpi_program *program, gnmpi_comm comm);
/** The same, but the program fails if the rank is not a member. */
gnmpii_membership gnmpii_enter_comm(gnmpi_program *program, gnmpi_comm comm);

void gnmpii_use_library(gnmpi_program *program, gnmpii_library library);
/** A collective among members that are known to agree. `among` has `me`, `size`, `members`, `tag`, `context`
 *  and `is_nonblocking`. */
void gnmpii_add_collective(gnmpi_program *program, const gnmpi_call *call, gnmpii_exchange among);
/** Makes the call that was last opened non-blocking. */
gnmpi_request gnmpii_detach(gnmpi_program *program);
/** Fails the program if the current rank has left out a collective call. */
void gnmpii_end_collectives(gnmpi_program *program);

#endif
