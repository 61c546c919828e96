/* Correct programs that use the corners of MPI, on two ranks. Only what is exact on a busy machine is checked. */
#include "tests/mpi_patterns/record/real.h"

#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <time.h>

#define CORNERS build_program("./corners", CASES "corners.c")
#define SCENARIOS build_program("./scenarios", PROGRAMS "scenarios.c")

enum { MIB = 1 << 20 };

static const cJSON *expect_run(const char *program, const char *argument, double messages, double bytes)
{
    EXPECT_STATUS(RECORD(argument, "2", program, argument), 0);
    return expect_messages(argument, messages, bytes);
}

static void the_calls_of_mpi_4_count_like_the_others(void)
{
    gnrun_result result = RECORD("sessions", "2", build_program("./by-session", PROGRAMS "sessions.c"));
    EXPECT_STATUS(result, 0);
    if (strstr(result.out, "no MPI 4") != NULL)
        return;
    CU_ASSERT(cJSON_IsTrue(json_at(expect_messages("sessions", 2, 8), "complete")));
    expect_run(CORNERS, "send_c", 3, 12);
    EXPECT_EQUAL(json_number(expect_run(SCENARIOS, "newer", 2 * 2, 2 * 32), "collectives"), 2 * 5);
}

static void neighbours_and_windows_move_the_bytes_that_messages_do(void)
{
    const char *program = build_program("./exchanges", CASES "unmodelled.c");
    expect_run(program, "neighbor", 100, 100 * MIB);
    expect_run(program, "rma", 100, 100 * MIB);
    expect_run(SCENARIOS, "neighbours", 2 * 4, 2 * 32);
    expect_run(SCENARIOS, "windows", 2 * 6, 2 * 88);
}

static void threads_do_not_replay_as_a_deadlock(void)
{
    gnrun_result result = RECORD("multiple", "2", build_program("./thread_multiple", CASES "thread_multiple.c"));
    EXPECT_TEXT(result.out, "finished\n");
    expect_messages("multiple", 80, 80 * MIB);
    expect_run(CORNERS, "threads", 40, 40 * MIB);
    EXPECT_EQUAL(json_number(expect_run(CORNERS, "threads-coll", 0, 0), "collectives"), 800);
}

static void nothing_is_certainly_exposed_beside_another_thread(void)
{
    const cJSON *overlap = expect_run(build_program("./comm_thread", CASES "comm_thread.c"), "hybrid", 20, 20 * MIB);
    EXPECT_EQUAL(json_number(overlap, "nu"), 0);
}

static void odd_arguments_and_twin_communicators_are_recorded(void)
{
    EXPECT_EQUAL(json_number(expect_run(CORNERS, "idup", 0, 0), "collectives"), 4);
    expect_run(CORNERS, "fine", 1 + 1 + 2 + 4 + 4 + 2, 4 + MIB + 2 * MIB + 24 + 16 + 2 * MIB);
    /* One rank, since two that share a core would take minutes. */
    EXPECT_STATUS(RECORD("dupfree", "1", CORNERS, "dupfree"), 0);
    EXPECT_EQUAL(json_number(expect_messages("dupfree", 0, 0), "collectives"), 33000);
}

static void calls_that_end_unusually_lose_no_messages(void)
{
    const char *program = build_program("./detours", PROGRAMS "detours.cpp -lstdc++");
    const char *const ways[] = {"throw", "finalize", "cancel", "any-tag", "any-source"};
    for (size_t i = 0; i < sizeof ways / sizeof *ways; i++)
        CU_ASSERT(cJSON_IsTrue(json_at(expect_run(program, ways[i], 4, 16), "complete")));
}

static void a_wrapper_shows_its_name_and_its_callers(void)
{
    const cJSON *overlap =
        expect_run(build_program("./wrapped", PROGRAMS "wrapped.cpp -fno-exceptions"), "lines", 8, 1648);
    double bytes_by_caller[2] = {0};
    const cJSON *site;
    cJSON_ArrayForEach(site, json_at(overlap, "sites"))
    {
        if (json_number(site, "line") == 9)
            bytes_by_caller[json_number(site, "caller_line") == 21] += json_number(site, "bytes");
    }
    EXPECT_EQUAL(bytes_by_caller[0], 48);
    EXPECT_EQUAL(bytes_by_caller[1], 1600);

    overlap = expect_run(build_program("./bare", PROGRAMS "wrapped.cpp -fno-exceptions -g0"), "names", 8, 1648);
    EXPECT_TEXT(json_text(site_of(overlap, "MPI_Sendrecv_replace", 0), "routine"), "grid::swap(double*, int, int)");

    /* Only _start has a symbol, and the wrapper lies after it. */
    const char *stripped =
        build_program("./stripped", PROGRAMS "wrapped.cpp -fno-exceptions -s -Wl,--export-dynamic-symbol=_start");
    overlap = expect_run(stripped, "nameless", 8, 1648);
    EXPECT_TEXT(json_text(site_of(overlap, "MPI_Sendrecv_replace", 0), "routine"), "");
}

/* The name of a call is written as it begins. */
static bool both_have_begun_to_receive(void)
{
    return system("grep -qs MPI_Recv hung/rank-0.gnr && grep -qs MPI_Recv hung/rank-1.gnr") == 0;
}

static void a_run_that_hangs_shows_where(void)
{
    const char *program = build_program("./idle", CASES "idle-in-waitall.c");
    pid_t gnrun = start_gnrun(ARGUMENTS("record", "-o", "hung", "--", mpiexec(), "-n", "2", program, "hang"), NULL);
    for (int tenths = 0, seen = 0; seen < 3 && tenths < 600; tenths++, seen += both_have_begun_to_receive())
        nanosleep(&(struct timespec){.tv_nsec = 100000000}, NULL);
    kill(gnrun, SIGTERM);
    gnrun_result result = finish_gnrun(gnrun);
    EXPECT_CONTAINS(result.err, "ranks 0 and 1 were in MPI_Recv at ");
    EXPECT_CONTAINS(result.err, "idle-in-waitall.c:21");
    expect_messages("hung", 20, 20 * 4096);
}

static void a_program_without_a_recorder_runs_as_usual(void)
{
    build_program("./scenarios", PROGRAMS "scenarios.c");
    REQUIRE(system("mkdir alone && cp \"$(dirname '" GNRUN "')/../libexec/gnet/gnet-recorder.so\" alone") == 0);
    EXPECT_EQUAL(system("LD_PRELOAD=$PWD/alone/gnet-recorder.so GNET_RECORD_DIR=alone ${MPIEXEC:-mpiexec} -n 2 "
                        "./scenarios messages >out 2>err"),
                 0);
    EXPECT_TEXT(read_whole_file("out"), "messages is done\n");
    EXPECT_CONTAINS(read_whole_file("err"), "runs on unrecorded");
    EXPECT_CONTAINS(read_whole_file("err"), "-dev), and build or install gnet again");
}

int main(void)
{
    return RUN_TESTS(
        TEST(the_calls_of_mpi_4_count_like_the_others), TEST(neighbours_and_windows_move_the_bytes_that_messages_do),
        TEST(threads_do_not_replay_as_a_deadlock), TEST(nothing_is_certainly_exposed_beside_another_thread),
        TEST(odd_arguments_and_twin_communicators_are_recorded), TEST(a_wrapper_shows_its_name_and_its_callers),
        TEST(calls_that_end_unusually_lose_no_messages), TEST(a_run_that_hangs_shows_where),
        TEST(a_program_without_a_recorder_runs_as_usual));
}
