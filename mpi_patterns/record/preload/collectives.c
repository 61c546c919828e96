/* Collectives. Only the arguments that the standard calls significant on a rank are read there: the others may hold
 * anything. */
#include "mpi_patterns/record/preload/recorder.h"

#include <gnet/mpi/program.h>

#include <stdlib.h>

static int own_rank(const rec_call *call)
{
    int rank;
    PMPI_Comm_rank(REC_ARGUMENT(call, MPI_Comm, 'c'), &rank);
    return rank;
}

static rec_side significant_side(const rec_call *call, int root)
{
    switch (call->kind->detail) {
    case GNMPI_GATHER:
    case GNMPI_GATHERV:
        return own_rank(call) == root ? REC_IN : REC_OUT;
    case GNMPI_SCATTER:
    case GNMPI_SCATTERV:
        return own_rank(call) == root ? REC_OUT : REC_IN;
    case GNMPI_ALLTOALLV:
        return REC_ARGUMENT(call, const void *, 'b') == MPI_IN_PLACE ? REC_IN : REC_OUT;
    default:
        return REC_IN;
    }
}

static void append_sizes(const rec_call *call, rec_side side)
{
    int ranks;
    PMPI_Comm_size(REC_ARGUMENT(call, MPI_Comm, 'c'), &ranks);
    for (int rank = 0; rank < ranks; rank += 2) {
        bool is_pair = rank + 1 < ranks;
        int64_t sizes[] = {rec_bytes(call, side, rank), is_pair ? rec_bytes(call, side, rank + 1) : 0};
        rec_append_data(sizes, is_pair ? sizeof sizes : sizeof *sizes);
    }
}

static bool is_built_in(MPI_Op op)
{
    return op == MPI_SUM || op == MPI_MAX || op == MPI_MIN || op == MPI_PROD || op == MPI_LAND || op == MPI_BAND ||
           op == MPI_LOR || op == MPI_BOR || op == MPI_LXOR || op == MPI_BXOR || op == MPI_MAXLOC || op == MPI_MINLOC;
}

static void append_reduction(const rec_call *call)
{
    MPI_Op op = REC_ARGUMENT(call, MPI_Op, 'o');
    int built_in = is_built_in(op), commutes = built_in;
    if (!built_in)
        PMPI_Op_commutative(op, &commutes);
    int64_t size = rec_size_of(REC_ARGUMENT(call, MPI_Datatype, 'T'));
    rec_append((gnmpii_entry){GNMPII_ENTRY_REDUCTION,
                              (commutes ? GNMPII_COMMUTES : 0) | (built_in ? GNMPII_BUILT_IN : 0),
                              .subject = size < UINT32_MAX ? (uint32_t)size : UINT32_MAX});
}

void rec_collective(rec_call *call)
{
    if (!rec_run_on(call))
        return;
    int root = rec_int_or(call, 'p', 0), kind = call->kind->detail;
    rec_side side = significant_side(call, root);
    bool uneven = rec_has(call, side.counts);
    int64_t bytes = uneven ? 0 : rec_bytes(call, side, 0);
    rec_append(
        (gnmpii_entry){GNMPII_ENTRY_COLLECTIVE, rec_mode(call), call->comm->number, .message = {root, kind, bytes}});
    if (uneven)
        append_sizes(call, side);
    if (kind == GNMPI_ALLTOALLV)
        append_sizes(call, REC_IN);
    if (rec_has(call, 'o') && (uneven || bytes > 0))
        append_reduction(call);
}

/* A neighbourhood collective is a message to each neighbour, and one from each. */

static void append_neighbour(const rec_call *call, gnmpii_entry_kind kind, int block, int peer, int tag)
{
    if (peer != MPI_PROC_NULL)
        rec_append(
            (gnmpii_entry){kind, rec_mode(call) | GNMPII_NEIGHBOURLY, call->comm->number,
                           .message = {peer, tag, kind == GNMPII_ENTRY_SEND ? rec_bytes(call, REC_OUT, block) : 0}});
}

/* The tag is the direction, since on a short ring both neighbours are the same rank. */
static void append_grid(const rec_call *call, MPI_Comm comm)
{
    int dimensions;
    PMPI_Cartdim_get(comm, &dimensions);
    for (int block = 0; block < 2 * dimensions; block++) {
        int peers[2];
        PMPI_Cart_shift(comm, block / 2, 1, &peers[0], &peers[1]);
        append_neighbour(call, GNMPII_ENTRY_RECEIVE, block, peers[block % 2], block ^ 1);
        append_neighbour(call, GNMPII_ENTRY_SEND, block, peers[block % 2], block);
    }
}

static void append_graph(const rec_call *call, MPI_Comm comm, bool is_distributed)
{
    int ins, outs, weighted;
    if (is_distributed) {
        PMPI_Dist_graph_neighbors_count(comm, &ins, &outs, &weighted);
    } else {
        PMPI_Graph_neighbors_count(comm, own_rank(call), &ins);
        outs = ins;
    }
    int *sources = calloc(2 * ((size_t)ins + (size_t)outs) + 1, sizeof *sources);
    if (!rec_allocated(sources != NULL))
        return;
    int *targets = is_distributed ? sources + ins : sources, *weights = sources + ins + outs;
    if (is_distributed)
        PMPI_Dist_graph_neighbors(comm, ins, sources, weights, outs, targets, weights + ins);
    else
        PMPI_Graph_neighbors(comm, own_rank(call), ins, sources);
    for (int i = 0; i < ins; i++)
        append_neighbour(call, GNMPII_ENTRY_RECEIVE, i, sources[i], 0);
    for (int i = 0; i < outs; i++)
        append_neighbour(call, GNMPII_ENTRY_SEND, i, targets[i], 0);
    free(sources);
}

void rec_neighbourly(rec_call *call)
{
    if (!rec_run_on(call))
        return;
    MPI_Comm comm = REC_ARGUMENT(call, MPI_Comm, 'c');
    int topology;
    PMPI_Topo_test(comm, &topology);
    if (topology == MPI_CART)
        append_grid(call, comm);
    else
        append_graph(call, comm, topology == MPI_DIST_GRAPH);
}
