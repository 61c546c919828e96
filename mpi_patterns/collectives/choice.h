/* Which algorithm an MPI library would use for a call. */
#ifndef MPI_PATTERNS_COLLECTIVES_CHOICE_H
#define MPI_PATTERNS_COLLECTIVES_CHOICE_H

#include "mpi_patterns/collectives/catalogue.h"

/** "none", "mpich" or "openmpi". */
const char *gnmpii_library_name(gnmpii_library library);
/** A NULL name is "none". */
gn_status gnmpii_find_library(const char *name, gnmpii_library *out, gn_error *error);

/** The choice of `x->library`, or the default without one. It depends only on what all members agree on. */
const gnmpii_algorithm *gnmpii_choose(const gnmpii_family *family, const gnmpii_exchange *x);

#define KIB INT64_C(1024)
#define MIB (KIB * KIB)

/** A call as the libraries see it. */
typedef struct gnmpii_collective_facts {
    gnmpi_collective_kind kind;
    int ranks;
    int64_t bytes; /* The vector, or the mean block. */
    int64_t total; /* All blocks together. */
    int64_t elements;
    int butterfly; /* The greatest power of two of the ranks. */
    gnmpi_operator combined_by;
    bool is_nonblocking, is_uneven;
} gnmpii_collective_facts;

/* These give an algorithm's name, or NULL for the default. */
const char *gnmpii_choice_of_mpich(const gnmpii_collective_facts *call);
const char *gnmpii_choice_of_open_mpi(const gnmpii_collective_facts *call);

#endif
