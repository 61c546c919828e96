/* The algorithms. Each works for any number of ranks and any root.
 *
 * Gathers, scatters and reduce-scatter have one block for each rank, in rank order. So has an all-to-all, but there
 * block j starts as the data for rank me + j and ends as the data from rank me - j. */
#ifndef MPI_PATTERNS_COLLECTIVES_ALGORITHMS_H
#define MPI_PATTERNS_COLLECTIVES_ALGORITHMS_H

#include "mpi_patterns/collectives/exchange.h"

typedef void gnmpii_procedure(gnmpii_exchange *x);

/* linear.c: a rank deals with each of its peers directly. */
gnmpii_procedure gnmpii_bcast_linear, gnmpii_reduce_linear, gnmpii_allreduce_linear, gnmpii_gather_linear,
    gnmpii_scatter_linear, gnmpii_allgather_linear, gnmpii_alltoall_linear, gnmpii_alltoall_pairwise,
    gnmpii_alltoall_batched, gnmpii_gather_synchronised, gnmpii_reduce_scatter_pairwise;

/* rings.c: a rank deals with its two neighbours. */
gnmpii_procedure gnmpii_bcast_ring, gnmpii_bcast_pipelined, gnmpii_reduce_ring, gnmpii_reduce_pipelined,
    gnmpii_scan_linear, gnmpii_scan_pipelined, gnmpii_allgather_ring, gnmpii_allgather_neighbours,
    gnmpii_reduce_scatter_ring, gnmpii_allreduce_ring;

/* trees.c: trees, and butterflies on a power of two of the ranks. */
gnmpii_procedure gnmpii_bcast_binomial, gnmpii_reduce_binomial, gnmpii_bcast_binary, gnmpii_reduce_binary,
    gnmpii_bcast_4nomial, gnmpii_allreduce_binomial, gnmpii_gather_binomial, gnmpii_scatter_binomial,
    gnmpii_bcast_scatter_allgather, gnmpii_bcast_scatter_doubling, gnmpii_allreduce_doubling, gnmpii_allgather_doubling,
    gnmpii_reduce_scatter_halving, gnmpii_allreduce_rabenseifner, gnmpii_reduce_rabenseifner;

/* shifts.c: all ranks send the same distance, which doubles. */
gnmpii_procedure gnmpii_barrier_dissemination, gnmpii_allgather_bruck, gnmpii_alltoall_bruck, gnmpii_scan_doubling;

/* composed.c: one collective after another. */
gnmpii_procedure gnmpii_allreduce_reduce_bcast, gnmpii_barrier_dissemination_bcast, gnmpii_allgather_gather_bcast,
    gnmpii_reduce_scatter_composed;

/* neighbours.c: point-to-point patterns. */
gnmpii_procedure gnmpii_pingpong_pair, gnmpii_pingpong_halves, gnmpii_stencil_1d, gnmpii_stencil_2d, gnmpii_stencil_3d;

#endif
