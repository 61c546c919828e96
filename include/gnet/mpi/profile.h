/* The overlap in traces of the PyTorch profiler: how much of the time in NCCL's kernels other kernels cover on the same
 * GPU. Times are in microseconds, as in the traces. */
#ifndef GNET_MPI_PROFILE_H
#define GNET_MPI_PROFILE_H

#include <gnet/ifs/meter.h>

#include <stdbool.h>

#ifdef __cplusplus
extern "C" {
#endif

enum { GNMPI_NO_STEP = -1 };

/** The kernels of a rank, of a step, or of a kind of collective. */
typedef struct gnmpi_profile_part {
    int64_t number;   /* Of a rank or a step. */
    const char *name; /* Of a kind of collective, such as "allreduce". */
    uint64_t kernels;
    ifs_times times; /* Any kernel of the same GPU may hide its communication. Summed over the GPUs. */
} gnmpi_profile_part;

/** Immutable; threads may share it. */
typedef struct gnmpi_profile {
    gnmpi_profile_part total;
    double time; /* From a GPU's first kernel to the end of its last, where that is longest. */
    size_t file_count, rank_count, step_count, collective_count;
    const char *const *files;
    const gnmpi_profile_part *ranks;       /* In rising order. */
    const gnmpi_profile_part *steps;       /* Likewise. Kernels launched outside every step are in GNMPI_NO_STEP. */
    const gnmpi_profile_part *collectives; /* The most exposed first. */
} gnmpi_profile;

/** Whether it looks like a trace or a folder of them, rather than a recording or a table of activities. */
bool gnmpi_is_profile(const char *path);

/** Each path is a trace, gzipped or not, or a folder of them. The caller owns `*out`, which is NULL on failure. Takes
 *  O(bytes + kernels log kernels) time, and O(kernels) memory. */
gn_status gnmpi_profile_read(const char *const *paths, size_t count, gnmpi_profile **out, gn_error *error);
void gnmpi_profile_destroy(gnmpi_profile *profile);

/** What `gnrun overlap TRACE --json` prints. */
void gnmpi_profile_describe(const gnmpi_profile *profile, gn_sink *sink);

#ifdef __cplusplus
}
#endif

#endif
