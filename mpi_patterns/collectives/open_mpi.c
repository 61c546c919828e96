/* Open MPI's choices. The thresholds are those of its components "tuned" and "libnbc", in versions 4.1 and 5.0.
 * docs/collectives.md lists the algorithms for which a near relative stands in. */
#include "mpi_patterns/collectives/choice.h"

enum { ANY = 0, MOST_STEPS = 10 };

static const char BINARY[] = "binary", BINOMIAL[] = "binomial", BRUCK[] = "bruck", DISSEMINATION[] = "dissemination",
                  DOUBLING[] = "recursive-doubling", GATHER_BCAST[] = "gather-bcast", HALVING[] = "recursive-halving",
                  KNOMIAL[] = "4-nomial", LINEAR[] = "linear", NEIGHBOURS[] = "neighbours", PAIRWISE[] = "pairwise",
                  RABENSEIFNER[] = "rabenseifner", REDUCE_BCAST[] = "reduce-bcast", REDUCE_SCATTER[] = "reduce-scatter",
                  RING[] = "ring", SCATTER_DOUBLING[] = "scatter-doubling", SYNCHRONISED[] = "synchronised";

/* The first rule for more ranks than there are holds, and in it the first step for more bytes than there are. */
typedef struct rule {
    int below_ranks;
    struct step {
        int64_t below_bytes;
        const char *algorithm;
    } steps[MOST_STEPS];
} rule;

static const rule bcast[] = {
    {4,
     {{32, RING},
      {256, BINARY},
      {512, RING},
      {1 * KIB, KNOMIAL},
      {32 * KIB, LINEAR},
      {128 * KIB, BINARY},
      {256 * KIB, RING},
      {512 * KIB, LINEAR},
      {1 * MIB, BINOMIAL},
      {ANY, BINARY}}},
    {8, {{64, BINARY}, {128, BINOMIAL}, {2 * KIB, BINARY}, {8 * KIB, BINOMIAL}, {1 * MIB, LINEAR}, {ANY, RING}}},
    {16, {{8, KNOMIAL}, {64, BINARY}, {4 * KIB, KNOMIAL}, {16 * KIB, BINARY}, {32 * KIB, BINOMIAL}, {ANY, LINEAR}}},
    {32, {{4 * KIB, KNOMIAL}, {1 * MIB, BINOMIAL}, {ANY, SCATTER_DOUBLING}}},
    {64, {{2 * KIB, BINOMIAL}, {ANY, KNOMIAL}}},
    {128, {{ANY, KNOMIAL}}},
    {256, {{2, BINOMIAL}, {16 * KIB, BINARY}, {32 * KIB, LINEAR}, {64 * KIB, BINARY}, {ANY, KNOMIAL}}},
    {1024, {{16 * KIB, KNOMIAL}, {32 * KIB, BINARY}, {ANY, KNOMIAL}}},
    {2048, {{512 * KIB, KNOMIAL}, {ANY, SCATTER_DOUBLING}}},
    {4096, {{256 * KIB, KNOMIAL}, {ANY, SCATTER_DOUBLING}}},
    {ANY, {{8 * KIB, KNOMIAL}, {16 * KIB, BINARY}, {256 * KIB, KNOMIAL}, {ANY, SCATTER_DOUBLING}}},
};

static const rule reduce[] = {
    {4, {{8, LINEAR}, {16, BINARY}, {32, RING}, {256 * KIB, LINEAR}, {ANY, RING}}},
    {8,
     {{4 * KIB, BINARY},
      {64 * KIB, RING},
      {256 * KIB, BINOMIAL},
      {512 * KIB, LINEAR},
      {1 * MIB, BINOMIAL},
      {ANY, LINEAR}}},
    {16, {{8 * KIB, BINARY}, {ANY, BINOMIAL}}},
    {32, {{4 * KIB, BINARY}, {ANY, BINOMIAL}}},
    {256, {{ANY, BINOMIAL}}},
    {512, {{8 * KIB, BINOMIAL}, {16 * KIB, BINARY}, {ANY, BINOMIAL}}},
    {2048, {{ANY, BINOMIAL}}},
    {4096, {{512, BINOMIAL}, {1 * KIB, BINARY}, {8 * KIB, BINOMIAL}, {16 * KIB, BINARY}, {ANY, BINOMIAL}}},
    {ANY,
     {{16, BINOMIAL},
      {32, BINARY},
      {1 * KIB, BINOMIAL},
      {2 * KIB, BINARY},
      {8 * KIB, BINOMIAL},
      {16 * KIB, BINARY},
      {ANY, BINOMIAL}}},
};

static const rule ordered_reduce[] = {
    {4, {{8, BINARY}, {ANY, LINEAR}}},
    {8, {{ANY, LINEAR}}},
    {16, {{1 * KIB, BINARY}, {8 * KIB, LINEAR}, {16 * KIB, BINARY}, {256 * KIB, LINEAR}, {ANY, BINARY}}},
    {128, {{ANY, BINARY}}},
    {256, {{512, BINARY}, {1 * KIB, LINEAR}, {ANY, BINARY}}},
    {ANY, {{ANY, BINARY}}},
};

static const rule allreduce[] = {
    {4,
     {{8, RING}, {4 * KIB, DOUBLING}, {8 * KIB, RING}, {16 * KIB, DOUBLING}, {256 * KIB, RING}, {ANY, RABENSEIFNER}}},
    {8, {{16, RING}, {8 * KIB, DOUBLING}, {ANY, RABENSEIFNER}}},
    {16, {{8 * KIB, DOUBLING}, {ANY, RABENSEIFNER}}},
    {32, {{64, RING}, {4 * KIB, DOUBLING}, {ANY, RABENSEIFNER}}},
    {64, {{128, RING}, {ANY, RABENSEIFNER}}},
    {128, {{256 * KIB, DOUBLING}, {ANY, RABENSEIFNER}}},
    {256, {{128 * KIB, REDUCE_BCAST}, {256 * KIB, DOUBLING}, {ANY, RABENSEIFNER}}},
    {512, {{4 * KIB, REDUCE_BCAST}, {ANY, RABENSEIFNER}}},
    {2048, {{2 * KIB, REDUCE_BCAST}, {16 * KIB, DOUBLING}, {ANY, RABENSEIFNER}}},
    {4096, {{2 * KIB, REDUCE_BCAST}, {4 * KIB, RING}, {16 * KIB, DOUBLING}, {ANY, RABENSEIFNER}}},
    {ANY, {{2 * KIB, REDUCE_BCAST}, {16 * KIB, RING}, {32 * KIB, DOUBLING}, {ANY, RABENSEIFNER}}},
};

static const rule ordered_allreduce[] = {
    {4, {{128 * KIB, DOUBLING}, {ANY, LINEAR}}},
    {8, {{ANY, DOUBLING}}},
    {16, {{1 * MIB, DOUBLING}, {ANY, REDUCE_BCAST}}},
    {128, {{ANY, DOUBLING}}},
    {256, {{128 * KIB, REDUCE_BCAST}, {512 * KIB, DOUBLING}, {ANY, REDUCE_BCAST}}},
    {512, {{4 * KIB, REDUCE_BCAST}, {512 * KIB, DOUBLING}, {ANY, REDUCE_BCAST}}},
    {ANY, {{2 * KIB, REDUCE_BCAST}, {ANY, DOUBLING}}},
};

static const rule barrier[] = {
    {4, {{ANY, DOUBLING}}},   {8, {{ANY, LINEAR}}},           {64, {{ANY, DOUBLING}}},   {256, {{ANY, DISSEMINATION}}},
    {512, {{ANY, BINOMIAL}}}, {1024, {{ANY, DISSEMINATION}}}, {4096, {{ANY, BINOMIAL}}}, {ANY, {{ANY, DISSEMINATION}}},
};

static const rule gather[] = {
    {4,
     {{2, SYNCHRONISED},
      {4, LINEAR},
      {32 * KIB, BINOMIAL},
      {64 * KIB, LINEAR},
      {128 * KIB, BINOMIAL},
      {ANY, SYNCHRONISED}}},
    {8, {{1 * KIB, BINOMIAL}, {8 * KIB, LINEAR}, {32 * KIB, BINOMIAL}, {256 * KIB, LINEAR}, {ANY, SYNCHRONISED}}},
    {256, {{ANY, BINOMIAL}}},
    {512, {{2 * KIB, BINOMIAL}, {8 * KIB, LINEAR}, {ANY, BINOMIAL}}},
    {ANY, {{ANY, BINOMIAL}}},
};

static const rule scatter[] = {
    {4, {{ANY, LINEAR}}},
    {8, {{2 * KIB, BINOMIAL}, {4 * KIB, LINEAR}, {8 * KIB, BINOMIAL}, {ANY, LINEAR}}},
    {32, {{16 * KIB, BINOMIAL}, {ANY, LINEAR}}},
    {64, {{512, BINOMIAL}, {8 * KIB, LINEAR}, {16 * KIB, BINOMIAL}, {ANY, LINEAR}}},
    {ANY, {{512, BINOMIAL}, {ANY, LINEAR}}},
};

static const rule allgather[] = {
    {3, {{ANY, RING}}},
    {32, {{ANY, DOUBLING}}},
    {64, {{1 * KIB, DOUBLING}, {64 * KIB, NEIGHBOURS}, {ANY, RING}}},
    {128, {{512, DOUBLING}, {64 * KIB, NEIGHBOURS}, {ANY, RING}}},
    {256, {{512, DOUBLING}, {128 * KIB, NEIGHBOURS}, {512 * KIB, RING}, {1 * MIB, NEIGHBOURS}, {ANY, RING}}},
    {512,
     {{32, DOUBLING},
      {128, BRUCK},
      {1 * KIB, DOUBLING},
      {128 * KIB, NEIGHBOURS},
      {512 * KIB, RING},
      {1 * MIB, NEIGHBOURS},
      {ANY, RING}}},
    {1024, {{64, DOUBLING}, {256, BRUCK}, {2 * KIB, DOUBLING}, {ANY, NEIGHBOURS}}},
    {2048,
     {{4, DOUBLING},
      {8, BRUCK},
      {16, DOUBLING},
      {32, BRUCK},
      {256, DOUBLING},
      {512, BRUCK},
      {4 * KIB, DOUBLING},
      {ANY, NEIGHBOURS}}},
    {4096, {{32, BRUCK}, {128, DOUBLING}, {512, BRUCK}, {4 * KIB, DOUBLING}, {ANY, NEIGHBOURS}}},
    {ANY, {{2, DOUBLING}, {8, BRUCK}, {16, DOUBLING}, {512, BRUCK}, {4 * KIB, DOUBLING}, {ANY, NEIGHBOURS}}},
};

static const rule allgatherv[] = {
    {3, {{ANY, RING}}},
    {8,
     {{256, GATHER_BCAST},
      {4 * KIB, NEIGHBOURS},
      {8 * KIB, RING},
      {16 * KIB, NEIGHBOURS},
      {256 * KIB, BRUCK},
      {ANY, NEIGHBOURS}}},
    {16, {{1 * KIB, GATHER_BCAST}, {ANY, BRUCK}}},
    {32, {{128, GATHER_BCAST}, {256 * KIB, BRUCK}, {ANY, RING}}},
    {64, {{256, GATHER_BCAST}, {8 * KIB, BRUCK}, {ANY, RING}}},
    {128, {{256, GATHER_BCAST}, {4 * KIB, BRUCK}, {ANY, RING}}},
    {256, {{1 * KIB, BRUCK}, {64 * KIB, NEIGHBOURS}, {ANY, RING}}},
    {512, {{1 * KIB, BRUCK}, {ANY, RING}}},
    {1024, {{512, BRUCK}, {1 * KIB, GATHER_BCAST}, {4 * KIB, BRUCK}, {1 * MIB, NEIGHBOURS}, {ANY, RING}}},
    {ANY, {{4 * KIB, BRUCK}, {ANY, NEIGHBOURS}}},
};

static const rule alltoall[] = {
    {3, {{32 * KIB, PAIRWISE}, {256 * KIB, LINEAR}, {ANY, PAIRWISE}}},
    {8, {{512 * KIB, LINEAR}, {1 * MIB, PAIRWISE}, {ANY, LINEAR}}},
    {16, {{ANY, LINEAR}}},
    {32, {{4, LINEAR}, {512, BRUCK}, {ANY, LINEAR}}},
    {64, {{512, BRUCK}, {ANY, LINEAR}}},
    {256, {{1 * KIB, BRUCK}, {256 * KIB, LINEAR}, {ANY, PAIRWISE}}},
    {512, {{1 * KIB, BRUCK}, {32 * KIB, LINEAR}, {ANY, PAIRWISE}}},
    {1024, {{512, BRUCK}, {256 * KIB, LINEAR}, {ANY, PAIRWISE}}},
    {2048, {{512, BRUCK}, {ANY, LINEAR}}},
    {4096, {{1 * KIB, BRUCK}, {ANY, LINEAR}}},
    {ANY, {{2 * KIB, BRUCK}, {ANY, LINEAR}}},
};

static const rule alltoallv[] = {
    {4, {{ANY, PAIRWISE}}}, {64, {{ANY, LINEAR}}},     {128, {{ANY, PAIRWISE}}},
    {256, {{ANY, LINEAR}}}, {1024, {{ANY, PAIRWISE}}}, {ANY, {{ANY, LINEAR}}},
};

static const rule reduce_scatter[] = {
    {4, {{64 * KIB, RING}, {128 * KIB, HALVING}, {ANY, RING}}},
    {8, {{8, REDUCE_SCATTER}, {256 * KIB, HALVING}, {ANY, RING}}},
    {32, {{256 * KIB, HALVING}, {ANY, RING}}},
    {64, {{64, REDUCE_SCATTER}, {512 * KIB, HALVING}, {ANY, RING}}},
    {512, {{256, REDUCE_SCATTER}, {ANY, HALVING}}},
    {4096, {{512, REDUCE_SCATTER}, {ANY, HALVING}}},
    {ANY, {{1 * KIB, REDUCE_SCATTER}, {ANY, HALVING}}},
};

static const rule reduce_scatter_block[] = {
    {4, {{128 * KIB, HALVING}, {ANY, REDUCE_SCATTER}}},
    {8, {{1 * MIB, HALVING}, {ANY, REDUCE_SCATTER}}},
    {16, {{4, REDUCE_SCATTER}, {512 * KIB, HALVING}, {4 * MIB, REDUCE_SCATTER}, {ANY, HALVING}}},
    {32, {{32, REDUCE_SCATTER}, {512 * KIB, HALVING}, {2 * MIB, REDUCE_SCATTER}, {ANY, HALVING}}},
    {ANY, {{4, HALVING}, {16, REDUCE_SCATTER}, {64 * KIB, HALVING}, {256 * KIB, REDUCE_SCATTER}, {ANY, HALVING}}},
};

static const char *look_up(const rule *rules, int ranks, int64_t bytes)
{
    while (rules->below_ranks != ANY && ranks >= rules->below_ranks)
        rules++;
    const struct step *step = rules->steps;
    while (step->below_bytes != ANY && bytes >= step->below_bytes)
        step++;
    return step->algorithm;
}

static const char *from_rules(const gnmpii_collective_facts *call)
{
    static const rule *const rules[GNMPII_COLLECTIVES] = {[GNMPI_BCAST] = bcast,
                                                          [GNMPI_REDUCE] = reduce,
                                                          [GNMPI_ALLREDUCE] = allreduce,
                                                          [GNMPI_BARRIER] = barrier,
                                                          [GNMPI_GATHER] = gather,
                                                          [GNMPI_SCATTER] = scatter,
                                                          [GNMPI_ALLGATHER] = allgather,
                                                          [GNMPI_ALLGATHERV] = allgatherv,
                                                          [GNMPI_ALLTOALL] = alltoall,
                                                          [GNMPI_ALLTOALLV] = alltoallv,
                                                          [GNMPI_REDUCE_SCATTER] = reduce_scatter_block};
    if (call->combined_by == GNMPI_ORDERED_OP && (call->kind == GNMPI_REDUCE || call->kind == GNMPI_ALLREDUCE))
        return look_up(call->kind == GNMPI_REDUCE ? ordered_reduce : ordered_allreduce, call->ranks, call->bytes);
    if (call->kind == GNMPI_REDUCE_SCATTER && call->combined_by == GNMPI_ORDERED_OP)
        return REDUCE_SCATTER;
    if (call->kind == GNMPI_REDUCE_SCATTER && call->is_uneven)
        return look_up(reduce_scatter, call->ranks, call->total);
    return rules[call->kind] != NULL ? look_up(rules[call->kind], call->ranks, call->bytes) : LINEAR;
}

/* Some algorithms hand a call that does not suit them to another. */
static const char *blocking(const gnmpii_collective_facts *call)
{
    const char *chosen = from_rules(call);
    if (call->kind == GNMPI_ALLREDUCE && chosen == RING && call->elements < call->ranks)
        return DOUBLING;
    if (chosen == RABENSEIFNER && call->elements < call->butterfly)
        return LINEAR;
    if (call->kind == GNMPI_ALLGATHER && chosen == DOUBLING && call->ranks != call->butterfly)
        return BRUCK;
    return chosen;
}

static const char *nonblocking(const gnmpii_collective_facts *call)
{
    bool commutes = call->combined_by != GNMPI_ORDERED_OP, is_short = call->bytes < 64 * KIB;
    bool can_be_cut = commutes && call->elements >= call->butterfly;
    switch (call->kind) {
    case GNMPI_BCAST:
        return call->ranks <= 4 ? LINEAR : BINOMIAL;
    case GNMPI_REDUCE:
        if (call->ranks > 2 && can_be_cut)
            return RABENSEIFNER;
        return call->ranks > 4 || is_short || !commutes ? BINOMIAL : "pipelined";
    case GNMPI_ALLREDUCE:
        return call->ranks < 4 || is_short || !commutes ? BINOMIAL : can_be_cut ? RABENSEIFNER : RING;
    case GNMPI_BARRIER:
        return DISSEMINATION;
    case GNMPI_REDUCE_SCATTER:
        return REDUCE_SCATTER;
    default:
        return LINEAR;
    }
}

const char *gnmpii_choice_of_open_mpi(const gnmpii_collective_facts *call)
{
    return call->is_nonblocking ? nonblocking(call) : blocking(call);
}
