/* Ready-made schedules: a collective or an exchange, repeated, with computation after it or during it. */
#ifndef GNET_MPI_PATTERNS_CATALOGUE_H
#define GNET_MPI_PATTERNS_CATALOGUE_H

#include <gnet/mpi/schedule.h>

#ifdef __cplusplus
extern "C" {
#endif

enum { GNMPI_DEFAULT = -1 };

typedef struct gnmpi_pattern {
    const char *name;
    const char *algorithm; /* NULL for the library's choice, or else the pattern's first. */
    int ranks, root, iterations;
    int64_t bytes;         /* The vector, or one rank's block of it. By default 1024, and 0 for a barrier. */
    int64_t segment_bytes; /* For pipelined algorithms; 0 means 8192. */
    double compute;        /* Nanoseconds an iteration. By default 50000 if overlapped or a stencil, otherwise 0. */
    double spread;         /* In [0, 1]: each computation is drawn evenly from compute * (1 +- spread). */
    uint64_t seed;         /* For the spread. */
    bool overlapped;       /* Start the exchange, compute, then wait for it. */
    int slices;            /* Cuts an overlapped computation, so that later rounds can start in between. */
    const char *library;   /* "mpich" or "openmpi". NULL or "none" for none. */
} gnmpi_pattern;

/** One iteration from root 0, with `bytes` and `compute` set to GNMPI_DEFAULT. */
gnmpi_pattern gnmpi_pattern_defaults(const char *name, int ranks);
/** Checks the pattern, and replaces its defaults by what they stand for and its names by their usual spelling. */
gn_status gnmpi_pattern_resolve(gnmpi_pattern *pattern, gn_error *error);
/** The caller owns `*out`, which is NULL on failure. A pattern past the limits is refused before any work. */
gn_status gnmpi_pattern_build(const gnmpi_pattern *pattern, gnmpi_schedule **out, gn_error *error);

/** NULL past the last. */
const char *gnmpi_pattern_name(size_t index);
/** The default comes first. NULL past the last, and for an unknown pattern. */
const char *gnmpi_algorithm_name(const char *pattern, size_t index);

#ifdef __cplusplus
}
#endif

#endif
