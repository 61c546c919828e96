#include "mpi_patterns/collectives/catalogue.h"

#include "base/error.h"
#include "base/suggest.h"
#include "base/text.h"

#include <gnet/mpi/patterns.h>

#include <stdlib.h>
#include <string.h>

static const gnmpii_algorithm bcast[] = {
    {"binomial", gnmpii_bcast_binomial, .fixed = 2},
    {"linear", gnmpii_bcast_linear, .fixed = 2},
    {"ring", gnmpii_bcast_ring, .fixed = 2},
    {"pipelined", gnmpii_bcast_pipelined, .per_segment = 2, .cuts_vector = true},
    {"scatter-allgather", gnmpii_bcast_scatter_allgather, .fixed = 2, .per_peer = 2, .cuts_vector = true},
    {"scatter-doubling", gnmpii_bcast_scatter_doubling, .fixed = 2, .per_doubling = 2, .cuts_vector = true},
    {"binary", gnmpii_bcast_binary, .fixed = 2},
    {"4-nomial", gnmpii_bcast_4nomial, .fixed = 2},
    {0},
};

static const gnmpii_algorithm reduce[] = {
    {"binomial", gnmpii_reduce_binomial, .fixed = 2},
    {"linear", gnmpii_reduce_linear, .fixed = 2},
    {"pipelined", gnmpii_reduce_pipelined, .per_segment = 2, .cuts_vector = true},
    {"rabenseifner", gnmpii_reduce_rabenseifner, .fixed = 3, .per_doubling = 2, .cuts_vector = true},
    {"binary", gnmpii_reduce_binary, .fixed = 2},
    {"ring", gnmpii_reduce_ring, .fixed = 2},
    {0},
};

static const gnmpii_algorithm allreduce[] = {
    {"recursive-doubling", gnmpii_allreduce_doubling, .per_doubling = 2},
    {"rabenseifner", gnmpii_allreduce_rabenseifner, .per_doubling = 4},
    {"ring", gnmpii_allreduce_ring, .per_peer = 4},
    {"binomial", gnmpii_allreduce_binomial, .fixed = 4},
    {"linear", gnmpii_allreduce_linear, .fixed = 4},
    {"reduce-bcast", gnmpii_allreduce_reduce_bcast, .fixed = 5},
    {0},
};

static const gnmpii_algorithm barrier[] = {
    {"dissemination", gnmpii_barrier_dissemination, .per_doubling = 2},
    {"recursive-doubling", gnmpii_allreduce_doubling, .per_doubling = 2},
    {"binomial", gnmpii_allreduce_binomial, .fixed = 4},
    {"linear", gnmpii_allreduce_linear, .fixed = 4},
    {"dissemination-bcast", gnmpii_barrier_dissemination_bcast, .fixed = 3, .per_doubling = 2},
    {0},
};

static const gnmpii_algorithm gather[] = {
    {"binomial", gnmpii_gather_binomial, .fixed = 2},
    {"linear", gnmpii_gather_linear, .fixed = 2},
    {"synchronised", gnmpii_gather_synchronised, .fixed = 6},
    {0},
};

static const gnmpii_algorithm scatter[] = {
    {"binomial", gnmpii_scatter_binomial, .fixed = 2},
    {"linear", gnmpii_scatter_linear, .fixed = 2},
    {0},
};

static const gnmpii_algorithm allgather[] = {
    {"recursive-doubling", gnmpii_allgather_doubling, .per_doubling = 2},
    {"bruck", gnmpii_allgather_bruck, .per_doubling = 2},
    {"ring", gnmpii_allgather_ring, .per_peer = 2},
    {"linear", gnmpii_allgather_linear, .per_peer = 2},
    {"neighbours", gnmpii_allgather_neighbours, .per_peer = 2},
    {"gather-bcast", gnmpii_allgather_gather_bcast, .fixed = 5},
    {0},
};

static const gnmpii_algorithm alltoall[] = {
    {"linear", gnmpii_alltoall_linear, .per_peer = 2},
    {"pairwise", gnmpii_alltoall_pairwise, .per_peer = 2},
    {"bruck", gnmpii_alltoall_bruck, .per_doubling = 2},
    {"batched", gnmpii_alltoall_batched, .per_peer = 3},
    {0},
};

static const gnmpii_algorithm reduce_scatter[] = {
    {"recursive-halving", gnmpii_reduce_scatter_halving, .per_doubling = 2},
    {"ring", gnmpii_reduce_scatter_ring, .per_peer = 2},
    {"pairwise", gnmpii_reduce_scatter_pairwise, .per_peer = 2},
    {"reduce-scatter", gnmpii_reduce_scatter_composed, .fixed = 5},
    {0},
};

/* An exclusive scan sends the same messages, and leaves the rank's own operand out of its result. */
static const gnmpii_algorithm scan[] = {
    {"recursive-doubling", gnmpii_scan_doubling, .per_doubling = 2},
    {"linear", gnmpii_scan_linear, .fixed = 2},
    {"pipelined", gnmpii_scan_pipelined, .per_segment = 2},
    {0},
};

/* In these three a rank knows only its own sizes, so it cannot forward the blocks of others. */
static const gnmpii_algorithm gatherv[] = {{"linear", gnmpii_gather_linear, .fixed = 2}, {0}};
static const gnmpii_algorithm scatterv[] = {{"linear", gnmpii_scatter_linear, .fixed = 2}, {0}};
static const gnmpii_algorithm alltoallv[] = {
    {"linear", gnmpii_alltoall_linear, .per_peer = 2},
    {"pairwise", gnmpii_alltoall_pairwise, .per_peer = 2},
    {"batched", gnmpii_alltoall_batched, .per_peer = 3},
    {0},
};

static const gnmpii_algorithm pingpong[] = {
    {"pair", gnmpii_pingpong_pair, .fixed = 2},
    {"halves", gnmpii_pingpong_halves, .fixed = 2},
    {0},
};

static const gnmpii_algorithm stencil[] = {
    {"2d", gnmpii_stencil_2d, .fixed = 8},
    {"1d", gnmpii_stencil_1d, .fixed = 4},
    {"3d", gnmpii_stencil_3d, .fixed = 12},
    {0},
};

const gnmpii_family gnmpii_families[GNMPII_FAMILIES] = {
    [GNMPI_BCAST] = {"bcast", bcast, .rooted = true, .is_pattern = true},
    [GNMPI_REDUCE] = {"reduce", reduce, .rooted = true, .is_pattern = true},
    [GNMPI_ALLREDUCE] = {"allreduce", allreduce, .is_pattern = true},
    [GNMPI_BARRIER] = {"barrier", barrier, .is_pattern = true},
    [GNMPI_GATHER] = {"gather", gather, .rooted = true, .block_per_rank = true, .is_pattern = true},
    [GNMPI_SCATTER] = {"scatter", scatter, .rooted = true, .block_per_rank = true, .is_pattern = true},
    [GNMPI_ALLGATHER] = {"allgather", allgather, .block_per_rank = true, .is_pattern = true},
    [GNMPI_ALLTOALL] = {"alltoall", alltoall, .block_per_rank = true, .is_pattern = true},
    [GNMPI_REDUCE_SCATTER] = {"reduce-scatter", reduce_scatter, .block_per_rank = true, .is_pattern = true},
    [GNMPI_SCAN] = {"scan", scan, .is_pattern = true},
    [GNMPI_EXSCAN] = {"exscan", scan, .is_pattern = false},
    [GNMPI_GATHERV] = {"gatherv", gatherv, .rooted = true, .block_per_rank = true},
    [GNMPI_SCATTERV] = {"scatterv", scatterv, .rooted = true, .block_per_rank = true},
    [GNMPI_ALLGATHERV] = {"allgatherv", allgather, .block_per_rank = true},
    [GNMPI_ALLTOALLV] = {"alltoallv", alltoallv, .block_per_rank = true},
    [GNMPII_PINGPONG] = {"pingpong", pingpong, .rooted = true, .is_pattern = true},
    [GNMPII_STENCIL] = {"stencil", stencil, .is_pattern = true},
};

static int plain_letter(char c)
{
    return c == '_' ? '-' : c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c;
}

static bool is_named(const char *name, const char *wanted)
{
    while (*name != '\0' && *name == plain_letter(*wanted))
        name++, wanted++;
    return *name == '\0' && *wanted == '\0';
}

/* The names that were not the one wanted. */
typedef struct alternatives {
    gni_suggestion suggestion;
    gni_text names;
} alternatives;

static void offer(alternatives *offered, const char *name)
{
    gni_suggest(&offered->suggestion, name);
    gni_text_printf(&offered->names, "%s%s", offered->names.count > 0 ? ", " : "", name);
}

static void refuse(alternatives *offered, const char *owner, const char *what, gn_error *error)
{
    gni_fail(error, GN_ERR_ARGUMENT, "unknown %s %s '%.100s' (valid: %s)%s", owner, what, offered->suggestion.wanted,
             gni_text_string(&offered->names), offered->suggestion.hint);
    free(offered->names.items);
}

static const gnmpii_family *find_family(const char *name, bool pattern, gn_error *error)
{
    alternatives offered = {.suggestion.wanted = name != NULL ? name : ""};
    size_t count = pattern ? GNMPII_FAMILIES : GNMPII_COLLECTIVES;
    for (size_t i = 0; i < count; i++)
        if ((gnmpii_families[i].is_pattern || !pattern) && is_named(gnmpii_families[i].name, offered.suggestion.wanted))
            return &gnmpii_families[i];
    for (size_t i = 0; i < count; i++)
        if (gnmpii_families[i].is_pattern || !pattern)
            offer(&offered, gnmpii_families[i].name);
    refuse(&offered, "MPI", pattern ? "pattern" : "collective", error);
    return NULL;
}

const gnmpii_family *gnmpii_find_pattern(const char *name, gn_error *error)
{
    return find_family(name, true, error);
}

const gnmpii_family *gnmpii_find_collective(const char *name, gn_error *error)
{
    return find_family(name, false, error);
}

const gnmpii_algorithm *gnmpii_find_algorithm(const gnmpii_family *family, const char *name, gn_error *error)
{
    for (const gnmpii_algorithm *algorithm = family->algorithms; algorithm->name != NULL; algorithm++)
        if (name == NULL || is_named(algorithm->name, name))
            return algorithm;
    alternatives offered = {.suggestion.wanted = name};
    for (const gnmpii_algorithm *algorithm = family->algorithms; algorithm->name != NULL; algorithm++)
        offer(&offered, algorithm->name);
    refuse(&offered, family->name, "algorithm", error);
    return NULL;
}

void gnmpii_refuse_algorithm(const char *name, gn_error *error)
{
    alternatives offered = {.suggestion.wanted = name};
    for (size_t i = 0; i < GNMPII_COLLECTIVES; i++)
        for (const gnmpii_algorithm *algorithm = gnmpii_families[i].algorithms; algorithm->name != NULL; algorithm++)
            if (strstr(gni_text_string(&offered.names), algorithm->name) == NULL)
                offer(&offered, algorithm->name);
    refuse(&offered, "collective", "algorithm", error);
}

const char *gnmpi_pattern_name(size_t index)
{
    for (size_t i = 0; i < GNMPII_FAMILIES; i++)
        if (gnmpii_families[i].is_pattern && index-- == 0)
            return gnmpii_families[i].name;
    return NULL;
}

const char *gnmpi_algorithm_name(const char *pattern, size_t index)
{
    const gnmpii_family *family = gnmpii_find_pattern(pattern, NULL);
    for (size_t i = 0; family != NULL && family->algorithms[i].name != NULL; i++)
        if (i == index)
            return family->algorithms[i].name;
    return NULL;
}

double gnmpii_estimate(const gnmpii_algorithm *algorithm, int ranks, int64_t bytes, int64_t segment_bytes)
{
    int doublings = 0;
    while (1 << doublings < ranks)
        doublings++;
    return ranks * (algorithm->fixed + algorithm->per_doubling * doublings + algorithm->per_peer * (ranks - 1.0) +
                    algorithm->per_segment * (double)gnmpii_segments(bytes, segment_bytes));
}

int64_t gnmpii_most_bytes(const gnmpii_family *family, int ranks)
{
    return GNMPI_MAX_BYTES / (family->block_per_rank ? ranks : 1);
}

void gnmpii_perform(const gnmpii_family *family, const gnmpii_algorithm *algorithm, gnmpii_exchange *x)
{
    x->block_count = family->block_per_rank ? x->size : 1;
    x->block_bytes = x->bytes;
    x->longer_blocks = 0;
    gnmpii_flow_join(x->flow);
    gnmpii_flow_open(x->flow);
    algorithm->run(x);
}
