/* Real runs in which rank 1 waits while rank 0 works for 100 ms. A busy machine only makes work longer, so the checks
 * are lower bounds, or compare a replay with the computation that was recorded. */
#include "tests/mpi_patterns/record/real.h"

#include <math.h>

static const double WORK = 100e6;

typedef struct outcome {
    const cJSON *measured, *replayed;
} outcome;

static outcome outcome_of(const char *program, const char *argument)
{
    EXPECT_STATUS(RECORD("run", "2", program, argument), 0);
    gnrun_result replay = RUN_GNRUN("mpi", "run", "--machine", "infiniband", "--json");
    EXPECT_STATUS(replay, 0);
    const cJSON *measured = overlap_of("run");
    EXPECT_EQUAL(json_number(measured, "unmatched"), 0);
    return (outcome){measured, replay.json};
}

static double computation_of(outcome run, int rank)
{
    return json_number(run.measured, rank == 0 ? "ranks/0/computation" : "ranks/1/computation");
}

/* Rank 1 then works too. */
static void expect_one_after_the_other(const char *program, const char *argument)
{
    outcome run = outcome_of(program, argument);
    CU_ASSERT(json_number(run.measured, "ranks/1/time_in_mpi") > 0.2 * WORK);
    CU_ASSERT(json_number(run.replayed, "time") >= 2 * WORK);
    double computation = computation_of(run, 0) + computation_of(run, 1);
    EXPECT_NEAR(json_number(run.replayed, "overlap/computation"), computation, 1);
    CU_ASSERT(json_number(run.replayed, "critical_path/computation") <= computation + 1);
}

static void a_replay_waits_where_the_run_did(void)
{
    const char *const corners[] = {"probe", "mprobe", "getstatus"};
    const char *const waits[] = {"synchronous", "backoff", "neighbours", "persistent", "fence", "epoch"};
    for (size_t i = 0; i < sizeof corners / sizeof *corners; i++)
        expect_one_after_the_other(build_program("./corners", CASES "corners.c -pthread"), corners[i]);
    for (size_t i = 0; i < sizeof waits / sizeof *waits; i++)
        expect_one_after_the_other(build_program("./waits", PROGRAMS "waits.c"), waits[i]);
}

static void an_empty_collective_waits_for_nobody(void)
{
    outcome run = outcome_of(build_program("./corners", CASES "corners.c -pthread"), "zero");
    EXPECT_NEAR(json_number(run.replayed, "time"), fmax(computation_of(run, 0), computation_of(run, 1)), 1);
}

/* The rank that waits has no work of its own. */
static void expect_idle(outcome run, int rank)
{
    CU_ASSERT(computation_of(run, rank) < 0.5 * computation_of(run, 1 - rank));
    CU_ASSERT(json_number(run.replayed, "overlap/computation") < 1.5 * computation_of(run, 1 - rank));
}

static void waiting_is_not_computation(void)
{
    expect_idle(outcome_of(build_program("./split_wait", CASES "split_wait.c"), "-"), 1);
    expect_idle(outcome_of(build_program("./poll", CASES "poll.c"), "-"), 1);
    expect_idle(outcome_of(build_program("./corners", CASES "corners.c -pthread"), "detach"), 0);
}

static void what_is_not_modelled_is_uncertain(void)
{
    outcome run = outcome_of(build_program("./waits", PROGRAMS "waits.c"), "intercommunicator");
    EXPECT_EQUAL(json_number(run.measured, "pi"), 1);
    EXPECT_EQUAL(json_number(run.replayed, "overlap/pi"), 1);
    EXPECT_NEAR(json_number(run.replayed, "overlap/computation"), json_number(run.measured, "computation"), 1);
}

int main(void)
{
    return RUN_TESTS(TEST(a_replay_waits_where_the_run_did), TEST(an_empty_collective_waits_for_nobody),
                     TEST(waiting_is_not_computation), TEST(what_is_not_modelled_is_uncertain));
}
