/* A trace's collectives. They all run on all ranks, since a trace names no communicator. */
#include "mpi_patterns/formats/trace_replay.h"

#include <stdlib.h>
#include <string.h>

/* `list` is 0 or 1. */
static const int64_t *bytes_by_rank(replay *r, size_t list, size_t first_at, size_t type_at)
{
    if (r->counts == NULL && (r->counts = calloc(2 * r->ranks + 1, sizeof *r->counts)) == NULL) {
        gnmpii_fail_memory(r->builder);
        return NULL;
    }
    int64_t *counts = r->counts + list * r->ranks;
    for (size_t rank = 0; rank < r->ranks; rank++)
        counts[rank] = bytes(r, first_at + rank, type_at);
    return counts;
}

/* The tracer gives both types, but leaves out a receive count of 0. */
static void restore_receive_count(replay *r, size_t full_count)
{
    r->survey.gives_both_types |= r->arguments.count == full_count;
    if (r->arguments.count != full_count - 1 || !(r->survey.gives_both_types || r->arguments.items[0] == 0))
        return;
    if (!GNI_PUSH(r->arguments, 0)) {
        gnmpii_fail_memory(r->builder);
        return;
    }
    memmove(r->arguments.items + 2, r->arguments.items + 1, (full_count - 2) * sizeof(double));
    r->arguments.items[1] = 0;
}

/* Where data stay in place, the count on that side may be anything, so the side that cannot is the one read. */
static void read_blocks(replay *r, gnmpi_call *call)
{
    bool rooted = gnmpii_families[call->kind].rooted;
    size_t types_at = rooted ? 3 : 2;
    restore_receive_count(r, types_at + 2);
    if (is_survey(r))
        return;
    call->root = rooted ? rank_at(r, 2) : 0;
    size_t side = !rooted || (call->kind == GNMPI_GATHER) == (r->rank == call->root) ? 1 : 0;
    call->bytes = bytes(r, side, types_at + side);
}

static void read_rooted_counts(replay *r, gnmpi_call *call)
{
    bool gathers = call->kind == GNMPI_GATHERV;
    size_t send_type_at = r->ranks + 2, receive_type_at = r->ranks + 3;
    call->root = rank_at(r, r->ranks + 1);
    if (call->root == r->rank)
        call->counts = gathers ? bytes_by_rank(r, 0, 1, receive_type_at) : bytes_by_rank(r, 0, 0, send_type_at);
    else
        call->bytes = gathers ? bytes(r, 0, send_type_at) : bytes(r, r->ranks, receive_type_at);
}

/* Types and displacements are both optional, so only their number tells them apart. The line of a communicator with
 * two ranks fewer looks like one without types, but has the wrong count for some rank's own block. */
static void read_allgatherv(replay *r, gnmpi_call *call)
{
    size_t extra = r->arguments.count - 1 - r->ranks;
    bool typed = extra == 2 || extra == r->ranks + 2;
    double sent = r->arguments.items[0], own = r->arguments.items[1 + r->rank];
    if (!typed && extra != 0 && extra != r->ranks)
        FAIL(r, "after its counts, allgatherv takes two types, %zu displacements, or both" GNMPII_NO_COMMUNICATORS,
             r->ranks);
    if (extra == 0 && sent != 0 && sent != own)
        FAIL(r, "rank %d sends %.0f, but its own count is %.0f" GNMPII_NO_COMMUNICATORS, r->rank, sent, own);
    call->counts = bytes_by_rank(r, 0, 1, typed ? r->ranks + 2 : SIZE_MAX);
}

/* MPI_Alltoallw is traced as an alltoallv with the first of its types, and a total in bytes that gives it away. */
static const int64_t *read_alltoallv_side(replay *r, size_t side)
{
    size_t total_at = side * (r->ranks + 1), type_at = 2 * r->ranks + 2 + side;
    double total = r->arguments.items[total_at], sum = 0;
    for (size_t rank = 0; rank < r->ranks; rank++)
        sum += r->arguments.items[total_at + 1 + rank];
    if (r->arguments.count == 2 * r->ranks + 4 && total != sum && total != sum * type_bytes(r, type_at))
        FAIL(r,
             "the total %.0f is not the sum of its counts, as when MPI_Alltoallw has several types, which the trace "
             "does not record; give the counts in bytes, as type 6",
             total);
    return bytes_by_rank(r, side, total_at + 1, type_at);
}

bool gnmpii_is_block_reduce_scatter(const replay *r)
{
    size_t zeros = 0;
    while (zeros + 1 < r->arguments.count && r->arguments.items[zeros] == 0)
        zeros++;
    return zeros + 1 == r->arguments.count;
}

/* Gives the flops that follow it. */
static double read_call(replay *r, gnmpi_call *call)
{
    const double *arguments = r->arguments.items;
    switch (call->kind) {
    case GNMPI_BARRIER:
        break;
    case GNMPI_BCAST:
        call->bytes = bytes(r, 0, 2);
        call->root = rank_at(r, 1);
        break;
    case GNMPI_REDUCE:
        call->bytes = bytes(r, 0, 3);
        call->root = rank_at(r, 2);
        return arguments[1];
    case GNMPI_ALLREDUCE:
    case GNMPI_SCAN:
    case GNMPI_EXSCAN:
        call->bytes = bytes(r, 0, 2);
        return arguments[1];
    case GNMPI_GATHER:
    case GNMPI_SCATTER:
    case GNMPI_ALLGATHER:
    case GNMPI_ALLTOALL:
        read_blocks(r, call);
        break;
    case GNMPI_GATHERV:
    case GNMPI_SCATTERV:
        read_rooted_counts(r, call);
        break;
    case GNMPI_ALLGATHERV:
        read_allgatherv(r, call);
        break;
    case GNMPI_ALLTOALLV:
        call->counts = read_alltoallv_side(r, 0);
        call->recv_counts = read_alltoallv_side(r, 1);
        break;
    case GNMPI_REDUCE_SCATTER:
        if (gnmpii_is_block_reduce_scatter(r)) {
            call->bytes = (int64_t)(r->arguments.count - 1) * type_bytes(r, r->arguments.count - 1);
            break;
        }
        call->counts = bytes_by_rank(r, 0, 0, r->ranks + 1);
        return arguments[r->ranks];
    }
    return 0;
}

void gnmpii_replay_collective(replay *r, gnmpi_collective_kind kind, bool blocking)
{
    /* What SimGrid gives as the tag when it waits for a non-blocking one. */
    static const int tags[] = {
        [GNMPI_BCAST] = -3335,         [GNMPI_REDUCE] = -113,     [GNMPI_ALLREDUCE] = -4446, [GNMPI_BARRIER] = -779,
        [GNMPI_GATHER] = -446,         [GNMPI_SCATTER] = -224,    [GNMPI_ALLGATHER] = -557,  [GNMPI_ALLTOALL] = -1113,
        [GNMPI_REDUCE_SCATTER] = -890, [GNMPI_SCAN] = -889,       [GNMPI_EXSCAN] = -889,     [GNMPI_GATHERV] = -2224,
        [GNMPI_SCATTERV] = -335,       [GNMPI_ALLGATHERV] = -668, [GNMPI_ALLTOALLV] = -1001};
    if (r->has_split && r->ranks > 1)
        FAIL(r, "this collective follows a comm_split" GNMPII_NO_COMMUNICATORS);
    gnmpi_call call = {.kind = kind};
    double flops = read_call(r, &call);
    if (blocking)
        gnmpi_collective(r->program, call);
    else
        gnmpii_keep_collective_request(r, tags[kind], gnmpi_icollective(r->program, call));
    if (flops != 0)
        gnmpi_compute_flops(r->program, flops);
}
