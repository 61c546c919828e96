#include "tests/mpi_patterns/schedule/schedules.h"

#include <math.h>

static void expect_as_generated(const char *file, const char *name, int ranks, int iterations, int64_t bytes)
{
    char path[1000];
    snprintf(path, sizeof path, SOURCE_DIR "/tests/data/goal/%s.goal", file);
    gnmpi_pattern pattern = gnmpi_pattern_defaults(name, ranks);
    pattern.iterations = iterations;
    pattern.bytes = bytes;
    gnmpi_schedule *built = schedule_from_pattern(pattern), *read = schedule_from_file(path);
    EXPECT_TEXT(same_schedule(built, read) ? "" : file, "");
    gnmpi_schedule_destroy(built);
    gnmpi_schedule_destroy(read);
}

static void defaults_are_the_benchmark_generators_schedules(void)
{
    expect_as_generated("mg_bcast_37", "bcast", 37, 1, GNMPI_DEFAULT);
    expect_as_generated("mg_allreduce_16", "allreduce", 16, 2, GNMPI_DEFAULT);
    expect_as_generated("mg_alltoall_14", "alltoall", 14, 1, GNMPI_DEFAULT);
    expect_as_generated("mg_stencil_12", "stencil", 12, 3, GNMPI_DEFAULT);
    expect_as_generated("mg_stencil_rendezvous_9", "stencil", 9, 2, 8192);
}

static void expect_rank(gnmpi_pattern pattern, int rank, const char *sketch)
{
    gnmpi_schedule *schedule = schedule_from_pattern(pattern);
    EXPECT_TEXT(sketch_rank(schedule, rank), sketch);
    gnmpi_schedule_destroy(schedule);
}

static void overlapped_computation_starts_after_the_first_round_has(void)
{
    gnmpi_pattern pattern = gnmpi_pattern_defaults("pingpong", 2);
    pattern.iterations = 2;
    pattern.bytes = 1;
    pattern.compute = 9;
    pattern.slices = 2;
    expect_rank(pattern, 0,
                "0 send 1b to 1 tag 0 >1; 1 recv 1b from 1 tag 0 >2; 2 calc 9 >3; "
                "3 send 1b to 1 tag 1 >4; 4 recv 1b from 1 tag 1 >5; 5 calc 9");
    pattern.overlapped = true;
    expect_rank(pattern, 0,
                "0 send 1b to 1 tag 0 >1 ~2; 1 recv 1b from 1 tag 0 >4; 2 calc 4.5 >3; 3 calc 4.5 >4; 4 calc 0 >5; "
                "5 send 1b to 1 tag 1 >6 ~7; 6 recv 1b from 1 tag 1; 7 calc 4.5 >8; 8 calc 4.5");
}

static void stencils_lie_on_the_most_even_grid(void)
{
    gnmpi_pattern pattern = gnmpi_pattern_defaults("stencil", 3 * 4 * 5);
    pattern.algorithm = "3d";
    gnmpi_schedule *schedule = schedule_from_pattern(pattern);
    static const int neighbours[] = {2 * 20, 20, 3 * 5, 5, 4, 1};
    for (uint32_t op = 0; op < 12; op++)
        EXPECT_EQUAL(gnmpi_schedule_operation(schedule, op).peer, neighbours[op % 6]);
    gnmpi_schedule_destroy(schedule);
}

static void random_compute_times_follow_their_seed(void)
{
    gnmpi_pattern pattern = gnmpi_pattern_defaults("stencil", 100);
    pattern.iterations = 100;
    pattern.spread = 0.2;
    gnmpi_schedule *schedule = schedule_from_pattern(pattern), *again = schedule_from_pattern(pattern);
    pattern.seed++;
    gnmpi_schedule *other = schedule_from_pattern(pattern);
    CU_ASSERT(same_schedule(schedule, again) && !same_schedule(schedule, other));
    double sum = 0, squares = 0;
    for (uint32_t op = 8; op < gnmpi_schedule_operations(schedule); op += 9) {
        double deviation = gnmpi_schedule_operation(schedule, op).amount - 50000;
        CU_ASSERT(fabs(deviation) <= 10000 && deviation == round(deviation));
        sum += deviation;
        squares += deviation * deviation;
    }
    EXPECT_NEAR(sum / 1e4, 0, 200);
    EXPECT_NEAR(sqrt(squares / 1e4), 10000 / sqrt(3), 100);
    gnmpi_schedule_destroy(schedule);
    gnmpi_schedule_destroy(again);
    gnmpi_schedule_destroy(other);
}

static void names_are_listed_and_resolved(void)
{
    EXPECT_TEXT(gnmpi_pattern_name(11), "stencil");
    CU_ASSERT(gnmpi_pattern_name(12) == NULL && gnmpi_algorithm_name("gather", 3) == NULL);
    CU_ASSERT(gnmpi_algorithm_name("gossip", 0) == NULL);

    gnmpi_pattern pattern = gnmpi_pattern_defaults("Reduce_Scatter", 4);
    CU_ASSERT(gnmpi_pattern_resolve(&pattern, NULL) == GN_OK);
    EXPECT_TEXT(pattern.name, "reduce-scatter");
    EXPECT_TEXT(pattern.algorithm, gnmpi_algorithm_name("reduce-scatter", 0));
    CU_ASSERT(pattern.bytes == 1024 && pattern.compute == 0);
}

static void bad_patterns_are_refused(void)
{
    static const struct {
        gnmpi_pattern pattern;
        const char *message;
    } cases[] = {
        {{"alreduce", .ranks = 2},
         "unknown MPI pattern 'alreduce' (valid: bcast, reduce, allreduce, barrier, gather, "
         "scatter, allgather, alltoall, reduce-scatter, scan, pingpong, stencil); "
         "did you mean 'allreduce'?"},
        {{"gather", "ring", .ranks = 2}, "unknown gather algorithm 'ring' (valid: binomial, linear, synchronised)"},
        {{"bcast", .ranks = 0}, "ranks must be from 1 to 16777216, not 0"},
        {{"bcast", .ranks = 4, .root = 4}, "root must be from 0 to 3, not 4"},
        {{"bcast", .ranks = 4}, "iterations must be from 1 to 134217728, not 0"},
        {{"gather", .ranks = 1024, .iterations = 1, .bytes = INT64_C(1) << 50},
         "bytes must be from 0 to 8796093022208, not 1125899906842624"},
        {{"bcast", .ranks = 4, .iterations = 1, .compute = NAN},
         "compute must be from 0 to 10000000000000000000, not NaN"},
        {{"alltoall", .ranks = 1000000, .iterations = 1},
         "alltoall (linear) on 1000000 ranks needs about 1999998000000 operations, and the limit is 134217728"},
        {{"stencil", .ranks = 4096, .iterations = 1000000, .compute = 1},
         "stencil (2d) on 4096 ranks needs about 36864000000 operations, and the limit is 134217728"},
        {{"bcast", "pipelined", .ranks = 2, .iterations = 1, .bytes = INT64_C(1) << 53, .segment_bytes = 1},
         "bcast (pipelined) on 2 ranks needs about 36028797018963970 operations"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        gnmpi_schedule *schedule;
        gn_error error = {0};
        CU_ASSERT(gnmpi_pattern_build(&cases[i].pattern, &schedule, &error) != GN_OK && schedule == NULL);
        EXPECT_CONTAINS(error.message, cases[i].message);
    }
}

int main(void)
{
    return RUN_TESTS(TEST(defaults_are_the_benchmark_generators_schedules),
                     TEST(overlapped_computation_starts_after_the_first_round_has),
                     TEST(stencils_lie_on_the_most_even_grid), TEST(random_compute_times_follow_their_seed),
                     TEST(names_are_listed_and_resolved), TEST(bad_patterns_are_refused));
}
