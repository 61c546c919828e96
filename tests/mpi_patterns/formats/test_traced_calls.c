/* Lines as SimGrid's tracer writes them, for each kind of MPI call. */
#include "tests/mpi_patterns/run/runs.h"
#include "tests/mpi_patterns/schedule/schedules.h"
#include "tests/scratch.h"

#include <string.h>

static void expect_same(const char *traced, const char *plain)
{
    gnmpi_schedule *read = schedule_from_file(write_scratch_file("traced.txt", traced));
    gnmpi_schedule *meant = schedule_from_file(write_scratch_file("plain.txt", plain));
    EXPECT_TEXT(same_schedule(read, meant) ? "" : traced, "");
    gnmpi_schedule_destroy(read);
    gnmpi_schedule_destroy(meant);
}

static test_run run_trace(const char *text)
{
    gnmpi_schedule *schedule = schedule_from_file(write_scratch_file("t.txt", text));
    gnmpi_machine machine = gnmpi_machine_defaults();
    test_run run = run_schedule(schedule, &machine);
    gnmpi_schedule_destroy(schedule);
    return run;
}

#define POST "0 irecv 0 3 9 0\n"
#define SEND "0 isend 0 4 9 0\n"
#define TEST_IT "0 test 0 0 3\n"
#define WAIT "0 wait 0 0 3\n"
#define WORK "0 compute 1\n"

static void the_last_test_completes_a_request_that_no_wait_does(void)
{
    EXPECT_EQUAL(
        run_trace("0 sleep 1\n0 send 1 0 1 6\n1 irecv 0 0 1 6\n1 test 0 1 0\n1 test 0 1 0\n1 sleep 1").result.time,
        2e9 + 1500 + 2500 + 1500);
    expect_same(POST TEST_IT WORK TEST_IT WORK, POST WORK WAIT WORK);
    expect_same(POST TEST_IT TEST_IT WORK WAIT WORK, POST WORK WAIT WORK);
    expect_same(POST TEST_IT WORK POST TEST_IT WORK WAIT WORK, POST WAIT WORK POST WORK WAIT WORK);
    expect_same(POST TEST_IT POST WORK WAIT WORK WAIT WORK, POST POST WORK WAIT WORK WAIT WORK);
    expect_same(POST POST TEST_IT WORK WAIT WORK, POST POST WAIT WORK WAIT WORK);
    expect_same(POST TEST_IT WORK TEST_IT WORK "0 waitall 1\n" WORK, POST WORK WORK WAIT WORK);
    expect_same(POST TEST_IT TEST_IT WORK "0 waitall 1\n" WORK, POST WAIT WORK WORK);
    expect_same(POST SEND TEST_IT WORK "0 waitall 1\n" WORK, POST SEND WAIT WORK "0 wait 0 0 4\n" WORK);
}

static void waits_that_name_no_request_may_take_them_all(void)
{
    expect_same(POST SEND "0 waitAny 2\n0 waitAny 2\n" WORK, POST SEND "0 waitall\n" WORK);
    expect_same(POST SEND "0 waitall 1\n0 location a.c 3\n0 waitall 1\n" WORK, POST SEND "0 waitall\n" WORK);
}

static void what_the_tracer_leaves_out_is_restored(void)
{
    expect_same("0 iteration_in\n" WORK "0 iteration_out", WORK);
    expect_same("0 gather 5 1 0 -1\n1 gather 5 5 1 0 0", "0 gather 40 40 1\n1 gather 40 40 1");
    expect_same("0 gather 5 5 0 1 1\n1 gather 5 0 1 1", "0 gather 20 20\n1 gather 20 20");
    expect_same("0 alltoall 0 1 1\n1 alltoall 0 1 1", "0 alltoall 0 0\n1 alltoall 0 0");
    expect_same("0 reducescatter 0 0 1\n1 reducescatter 0 0 1", "0 reducescatter 8 8 0\n1 reducescatter 8 8 0");
    expect_same("0 reducescatter 0 0 0 0 0 0\n1 reducescatter 0 0 0 0 0 0",
                "0 reducescatter 40 40 0\n1 reducescatter 40 40 0");
    expect_same("0 irecv -333 1 1 0\n0 wait -333 0 1\n" WORK, WORK);
    expect_same("0 irecv -333 1 1 0\n0 wait -333 0 1\n1 send 0 1 1 0", "0 irecv -555 1 8\n0 waitall\n1 send 0 1 8");
    expect_same("0 recv 1 0 2 -1\n1 send 0 0 9", "0 recv 1 0 -1\n1 send 0 0 9");
    expect_same("0 ibsend 0 3 9 0\n" WAIT WORK "0 bsend 0 3 9 0\n" WORK,
                "0 isend 0 3 72\n" WORK "0 isend 0 3 72\n" WORK);
    EXPECT_EQUAL(run_trace("0 sendRecv 1 1 1 1 6 6\n1 recv 0 7 1 6\n1 send 0 8 1 6").result.time, 2 * 5500);
}

static void a_collective_may_overlap_computation(void)
{
    static const char *const calls[][2] = {{"ibarrier", "-779"},
                                           {"ibcast 5 1 0", "-3335"},
                                           {"ireduce 5 0 1 0", "-113"},
                                           {"iallreduce 5 0 0", "-4446"},
                                           {"iscan 5 0 0", "-889"},
                                           {"igather 5 5 1 0 0", "-446"},
                                           {"iscatter 5 5 1 0 0", "-224"},
                                           {"iallgather 5 5 0 0", "-557"},
                                           {"ialltoall 5 5 0 0", "-1113"},
                                           {"igatherv 5 5 5 1 0 0", "-2224"},
                                           {"ialltoallv 2 1 1 2 1 1 0 0", "-1001"},
                                           {"ireducescatter 1 2 0 0", "-890"}};
    for (size_t i = 0; i < sizeof calls / sizeof *calls; i++) {
        char text[300];
        snprintf(text, sizeof text,
                 "0 %1$s\n0 compute 1e6\n0 wait -333 -333 %2$s\n0 compute 1e6\n"
                 "1 %1$s\n1 compute 1e6\n1 wait 0 0 %2$s\n1 compute 1e6",
                 calls[i][0], calls[i][1]);
        test_run run = run_trace(text);
        CU_ASSERT(run.error.status == GN_OK && run.result.overlap.hidden > 0);
    }
}

static void the_rest_is_refused_with_its_cause(void)
{
    static const char *const cases[][2] = {
        {"0 init\n0 send 1 50000 0\n1 recv 0 50000 0", "t.txt:2: this looks like a count and a type"},
        {"0 send 0 1e6", "before 3.20"},
        {POST "0 wait", "before 3.20"},
        {POST SEND WORK, "t.txt:1: rank 0 never waits for this request (SimGrid leaves MPI_Waitsome"},
        {SEND WORK, "t.txt:1: rank 0 never waits"},
        {POST SEND "0 waitall 1\n" WORK "0 waitall 1", "t.txt:3: rank 0 waits for 1 of its 2 open requests"},
        {POST SEND "0 waitAny 2\n" WORK "0 waitAny 2", "t.txt:3: rank 0 waits for 1 of its 2 open requests"},
        {"0 comm_split 0 0\n0 barrier\n1 barrier", "t.txt:2: this collective follows a comm_split"},
        {"0 bcast 5 0 0\n1 bcast 6 0 0", "MPI_Comm_split"},
        {"0 allgatherv 1 1 0 0\n1 allgatherv 1 1 0 0\n2 allgatherv 1 1 0 0", "MPI_Comm_split"},
        {"0 alltoallv 1 1 1 1 0 0\n1 init\n2 init", "MPI_Comm_split"},
        {"0 alltoallv 17 1 2 2 1 1 2 2\n1 init", "MPI_Alltoallw"},
        {"0 irecv -333 1 1 0\n0 irecv -333 2 1 0\n0 waitall 2\n1 send 0 1 1 0", "rank 0 uses both"},
        {"0 testall", "'testall' cannot be replayed: the trace does not say which requests"},
        {"0 Ssend 0 1 1 0", "no synchronous sends"},
        {"0 Start 0 1 80 0", "persistent request"},
        {"0 Win_lock_all", "one-sided"},
        {"0 Get_accumulate 0 0 1 0", "one-sided"},
        {"0 IO - read 80", "does not model files"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++)
        EXPECT_CONTAINS(refusal_of(write_scratch_file("t.txt", cases[i][0])), cases[i][1]);
    EXPECT_CONTAINS(run_trace("0 init\n" POST WAIT).error.message, "MPI_Cancel");
}

int main(void)
{
    return RUN_TESTS(TEST(the_last_test_completes_a_request_that_no_wait_does),
                     TEST(waits_that_name_no_request_may_take_them_all), TEST(what_the_tracer_leaves_out_is_restored),
                     TEST(a_collective_may_overlap_computation), TEST(the_rest_is_refused_with_its_cause));
}
