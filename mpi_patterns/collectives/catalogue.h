/* The collectives and patterns by name, each with its algorithms. Names ignore letter case, and '_' is '-'. */
#ifndef MPI_PATTERNS_COLLECTIVES_CATALOGUE_H
#define MPI_PATTERNS_COLLECTIVES_CATALOGUE_H

#include "mpi_patterns/collectives/algorithms.h"

#include <gnet/mpi/program.h>

typedef struct gnmpii_algorithm {
    const char *name;
    gnmpii_procedure *run;
    /* A bound on the mean number of operations of a rank: so many, and so many for each of these. */
    uint8_t fixed, per_doubling, per_peer, per_segment;
    bool cuts_vector;
} gnmpii_algorithm;

typedef struct gnmpii_family {
    const char *name;
    const gnmpii_algorithm *algorithms; /* The default first, and last one without a name. */
    bool rooted;
    bool block_per_rank; /* `bytes` is the size of a block rather than of the vector. */
    bool is_pattern;
} gnmpii_family;

/** The collectives are numbered as in gnmpi_collective_kind. */
enum {
    GNMPII_COLLECTIVES = GNMPI_ALLTOALLV + 1,
    GNMPII_PINGPONG = GNMPII_COLLECTIVES,
    GNMPII_STENCIL,
    GNMPII_FAMILIES
};
extern const gnmpii_family gnmpii_families[GNMPII_FAMILIES];

/* On failure these give NULL, and an error that lists the valid names. */
const gnmpii_family *gnmpii_find_pattern(const char *name, gn_error *error);
const gnmpii_family *gnmpii_find_collective(const char *name, gn_error *error);
const gnmpii_algorithm *gnmpii_find_algorithm(const gnmpii_family *family, const char *name, gn_error *error);
/** The error for an algorithm that no collective has. */
void gnmpii_refuse_algorithm(const char *name, gn_error *error);

/** A bound on the operations of all ranks together. */
double gnmpii_estimate(const gnmpii_algorithm *algorithm, int ranks, int64_t bytes, int64_t segment_bytes);
/** The most that `bytes` may be, so that no message passes GNMPI_MAX_BYTES. */
int64_t gnmpii_most_bytes(const gnmpii_family *family, int ranks);

/** Adds one rank's part to its flow, as a call that may then be detached. */
void gnmpii_perform(const gnmpii_family *family, const gnmpii_algorithm *algorithm, gnmpii_exchange *x);

#endif
