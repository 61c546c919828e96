/* All that is kept of PyTorch's traces: their kernels. Times are in nanoseconds. */
#ifndef MPI_PATTERNS_TRACES_KERNELS_H
#define MPI_PATTERNS_TRACES_KERNELS_H

#include "base/arena.h"
#include "base/array.h"

#include <gnet/mpi/profile.h>

#define GNMPII_COMPUTES UINT32_MAX

enum { GNMPII_NS_PER_US = 1000 };

typedef struct gnmpii_kernel {
    int64_t start, end;
    uint32_t rank, device;
    int32_t step;
    uint32_t collective; /* Its kind, or GNMPII_COMPUTES. */
} gnmpii_kernel;

typedef GNI_ARRAY(gnmpi_profile_part) gnmpii_profile_parts;

/** A gnmpi_profile with what it was measured from. */
typedef struct gnmpii_kernels {
    gnmpi_profile profile;
    GNI_ARRAY(gnmpii_kernel) all; /* Once measured, by rank, device and start. */
    GNI_ARRAY(const char *) files;
    gnmpii_profile_parts ranks, steps, collectives;
    gni_arena strings;
} gnmpii_kernels;

typedef struct gnmpii_kineto_file {
    const char *path;
    bool is_trace;            /* It has "traceEvents". */
    int64_t rank, world_size; /* -1 if it does not say. */
    size_t first, end;        /* Its kernels, */
    int64_t from, till;       /* and the time that they span. */
} gnmpii_kineto_file;

/** Adds the kernels in `file->path`, without their rank, and fills in the rest of `file`. */
gn_status gnmpii_read_kineto(gnmpii_kernels *kernels, gnmpii_kineto_file *file, gn_error *error);

/** Fills in the profile. False without memory. */
bool gnmpii_measure_kernels(gnmpii_kernels *kernels);
/** The end of the measured kernels that are on the same GPU as `first`. */
const gnmpii_kernel *gnmpii_end_of_gpu(const gnmpii_kernels *kernels, const gnmpii_kernel *first);

static inline const gnmpii_kernels *gnmpii_kernels_of(const gnmpi_profile *profile)
{
    return (const gnmpii_kernels *)profile;
}

static inline ifs_kind gnmpii_kind_of_kernel(const gnmpii_kernel *kernel)
{
    return kernel->collective == GNMPII_COMPUTES ? IFS_COMPUTE : IFS_COMMUNICATE;
}

#endif
