/* Transfers that wait, under in-call progress, for ranks that go from one computation to the next. */
#include "tests/mpi_patterns/run/runs.h"

enum { BYTES = 100000, WORK = 10000 };

static gnmpi_schedule *rounds_then_waitall(int rounds)
{
    gnmpi_program *program = gnmpi_program_create(2);
    for (int rank = 0; rank < 2; rank++) {
        gnmpi_begin_rank(program, rank);
        gnmpi_request first = GNMPI_REQUEST_NULL;
        for (int round = 0; round < rounds; round++) {
            gnmpi_compute(program, WORK);
            gnmpi_request sent = gnmpi_isend(program, BYTES, 1 - rank, round, GNMPI_COMM_WORLD);
            gnmpi_irecv(program, BYTES, 1 - rank, round, GNMPI_COMM_WORLD);
            first = round == 0 ? sent : first;
        }
        for (int i = 0; i < 2 * rounds; i++)
            gnmpi_wait(program, first + i);
    }
    gnmpi_schedule *schedule;
    REQUIRE(gnmpi_program_finish(program, &schedule, NULL) == GN_OK);
    return schedule;
}

static gnmpi_schedule *many_senders_to_a_busy_rank(int senders)
{
    gnmpi_program *program = gnmpi_program_create(senders + 1);
    for (int rank = 1; rank <= senders; rank++)
        gnmpi_irecv(program, BYTES, rank, 0, GNMPI_COMM_WORLD);
    for (int i = 0; i < senders; i++)
        gnmpi_compute(program, WORK);
    for (int rank = 1; rank <= senders; rank++) {
        gnmpi_begin_rank(program, rank);
        gnmpi_send(program, BYTES, 0, 0, GNMPI_COMM_WORLD);
    }
    gnmpi_schedule *schedule;
    REQUIRE(gnmpi_program_finish(program, &schedule, NULL) == GN_OK);
    return schedule;
}

/* Destroys the schedule. */
static double moves_of(gnmpi_schedule *schedule, gnmpi_result *result)
{
    gnmpi_machine machine = machine_with("progress=in-call");
    gnmpi_run *run;
    REQUIRE(gnmpi_run_create(schedule, &machine, NULL, &run, NULL) == GN_OK);
    CU_ASSERT(gnmpi_run_finish(run, result, NULL) == GN_OK);
    double moves = (double)gn_sim_statistics(gnmpi_run_sim(run)).moves;
    gnmpi_run_destroy(run);
    gnmpi_schedule_destroy(schedule);
    return moves;
}

static void the_moves_grow_as_the_rounds_do(void)
{
    gnmpi_result result;
    CU_ASSERT(moves_of(rounds_then_waitall(2400), &result) < 5 * moves_of(rounds_then_waitall(600), &result));
    moves_of(rounds_then_waitall(600), &result);
    EXPECT_EQUAL(result.time, 360671966); /* As when every transfer is tried after every computation. */
}

static void the_moves_grow_as_the_senders_do(void)
{
    gnmpi_result result;
    double few = moves_of(many_senders_to_a_busy_rank(300), &result);
    /* The computations, L, the messages one after another, and the last one's overhead in place of its gap. */
    EXPECT_EQUAL(result.time, 300.0 * WORK + 2500 + 300 * (1000 + 6.0 * (BYTES - 1)) - 1000 + 1500);
    CU_ASSERT(moves_of(many_senders_to_a_busy_rank(1200), &result) < 5 * few);
}

int main(void)
{
    return RUN_TESTS(TEST(the_moves_grow_as_the_rounds_do), TEST(the_moves_grow_as_the_senders_do));
}
