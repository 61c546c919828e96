/* MPICH's choices. The thresholds are those of maint/tuning/coll/mpir/generic.json in MPICH 4.0. */
#include "mpi_patterns/collectives/choice.h"

enum { FEW_RANKS = 8 };

static bool is_power_of_two(const gnmpii_collective_facts *call)
{
    return call->ranks == call->butterfly;
}

/* Only a built-in operation may be applied to a part of the vector. */
static bool can_be_cut(const gnmpii_collective_facts *call)
{
    return call->combined_by == GNMPI_BUILT_IN_OP && call->elements >= call->butterfly;
}

static const char *bcast(const gnmpii_collective_facts *call)
{
    int64_t bytes = call->bytes + call->is_nonblocking; /* Its thresholds are a byte lower. */
    if (call->ranks < FEW_RANKS || bytes <= 12 * KIB)
        return "binomial";
    return is_power_of_two(call) && bytes <= 512 * KIB ? "scatter-doubling" : "scatter-allgather";
}

static const char *allgather(const gnmpii_collective_facts *call)
{
    if (is_power_of_two(call))
        return call->total < 512 * KIB ? "recursive-doubling" : "ring";
    return call->total < 80 * KIB ? "bruck" : "ring";
}

static const char *alltoall(const gnmpii_collective_facts *call)
{
    if (call->ranks > FEW_RANKS && call->bytes <= (call->is_nonblocking ? 2 * KIB : 256))
        return "bruck";
    return call->bytes <= 32 * KIB ? "batched" : "pairwise";
}

static const char *reduce_scatter(const gnmpii_collective_facts *call)
{
    int64_t size = call->is_nonblocking && !call->is_uneven ? call->elements : call->total; /* So MPICH reckons. */
    return size < 512 * KIB || call->combined_by == GNMPI_ORDERED_OP ? "recursive-halving" : "pairwise";
}

const char *gnmpii_choice_of_mpich(const gnmpii_collective_facts *call)
{
    switch (call->kind) {
    case GNMPI_BCAST:
        return bcast(call);
    case GNMPI_REDUCE:
        return call->bytes > 2 * KIB && can_be_cut(call) ? "rabenseifner" : "binomial";
    case GNMPI_ALLREDUCE:
        return call->bytes > (call->is_nonblocking ? 2 * KIB : 8) && can_be_cut(call) ? "rabenseifner"
                                                                                      : "recursive-doubling";
    case GNMPI_ALLGATHER:
    case GNMPI_ALLGATHERV:
        return allgather(call);
    case GNMPI_ALLTOALL:
        return alltoall(call);
    case GNMPI_ALLTOALLV:
        return "batched";
    case GNMPI_REDUCE_SCATTER:
        return reduce_scatter(call);
    case GNMPI_BARRIER:
        return call->is_nonblocking ? "dissemination" : "dissemination-bcast";
    default:
        return NULL;
    }
}
