/* Recording real MPI jobs. The machine may be busy, so counts are exact and times have wide margins. */
#include "tests/mpi_patterns/record/real.h"

#include <gnet/mpi_patterns.h>

#include <stdio.h>
#include <string.h>

#define SCENARIOS build_program("./scenarios", PROGRAMS "scenarios.c")
#define HALO build_program("./halo", SOURCE_DIR "/examples/mpi/halo.c")

static void every_kind_of_message_is_counted(void)
{
    const double messages = 4 + 160 + 3 + 3 + 3, bytes = 40 + 640 + 180 + 60 + 262152;
    EXPECT_STATUS(RECORD("two", "2", SCENARIOS, "messages"), 0);
    expect_messages("two", 2 * messages, 2 * bytes);
    EXPECT_STATUS(RECORD("four", "4", SCENARIOS, "messages"), 0);
    expect_messages("four", 4 * messages, 4 * bytes);
}

static void write_collectives(gnmpi_program *program, int rank, gnmpi_comm half)
{
    const int64_t counts[] = {4, 8, 12, 16}, block = counts[rank], own[] = {block, block, block, block};
    const gnmpi_call calls[] = {
        {.kind = GNMPI_BARRIER},
        {GNMPI_BCAST, half, 1, .bytes = 400},
        {GNMPI_REDUCE, .root = 2, .bytes = 12},
        {GNMPI_ALLREDUCE, .bytes = 20},
        {GNMPI_SCAN, half, .bytes = 4},
        {GNMPI_EXSCAN, half, .bytes = 4},
        {GNMPI_GATHER, .bytes = 8},
        {GNMPI_SCATTER, .root = 3, .bytes = 8},
        {GNMPI_GATHERV, .root = 1, .bytes = block, .counts = counts},
        {GNMPI_SCATTERV, .root = 1, .bytes = block, .counts = counts},
        {GNMPI_ALLGATHER, half, .bytes = 24},
        {GNMPI_ALLGATHERV, .counts = counts},
        {GNMPI_ALLTOALL, .bytes = 28},
        {GNMPI_ALLTOALLV, .counts = own, .recv_counts = counts},
        {GNMPI_REDUCE_SCATTER, .counts = counts},
        {GNMPI_REDUCE_SCATTER, half, .bytes = 8},
    };
    gnmpi_begin_rank(program, rank);
    gnmpi_collective(program, (gnmpi_call){.kind = GNMPI_BARRIER}); /* Ranks wait for each other as they split. */
    int other = 1 - gnmpi_comm_rank(program, half);
    gnmpi_sendrecv(program, 44, other, 0, 44, other, 0, half);
    for (size_t i = 0; i < sizeof calls / sizeof *calls; i++)
        gnmpi_collective(program, calls[i]);
}

static uint32_t next_transfer(const gnmpi_schedule *schedule, uint32_t from)
{
    while (from < gnmpi_schedule_operations(schedule) && gnmpi_schedule_operation(schedule, from).kind == GNMPI_CALC)
        from++;
    return from;
}

static void collectives_replay_as_the_same_program_written_out(void)
{
    EXPECT_STATUS(RECORD("all", "4", SCENARIOS, "collectives"), 0);
    EXPECT_EQUAL(json_number(overlap_of("all"), "collectives"), 4 * 16);
    gnmpi_program *program = gnmpi_program_create(4);
    gnmpi_comm half = gnmpi_comm_split(program, GNMPI_COMM_WORLD, (int[]){0, 1, 0, 1}, (int[]){0, -1, -2, -3});
    for (int rank = 0; rank < 4; rank++)
        write_collectives(program, rank, half);
    gnmpi_schedule *wanted, *recorded;
    REQUIRE(gnmpi_program_finish(program, &wanted, NULL) == GN_OK);
    REQUIRE(gnmpi_read_schedule_as("all", &(gnmpi_reading){.library = "none"}, &recorded, NULL) == GN_OK);
    REQUIRE(gnmpi_schedule_messages(recorded) == gnmpi_schedule_messages(wanted));
    for (uint32_t i = next_transfer(wanted, 0), k = next_transfer(recorded, 0); i < gnmpi_schedule_operations(wanted);
         i = next_transfer(wanted, i + 1), k = next_transfer(recorded, k + 1)) {
        gnmpi_operation a = gnmpi_schedule_operation(wanted, i), b = gnmpi_schedule_operation(recorded, k);
        CU_ASSERT(a.kind == b.kind && a.peer == b.peer && a.amount == b.amount);
    }
    gnrun_result bruck = RUN_GNRUN("mpi", "all", "--set", "library=none", "--algorithm", "alltoall=bruck", "--json");
    EXPECT_EQUAL(json_number(bruck.json, "messages"), gnmpi_schedule_messages(wanted) - 4 * 3 + 4 * 2);
    gnmpi_schedule_destroy(wanted);
    gnmpi_schedule_destroy(recorded);
}

static void the_solver_gives_its_usual_answer_and_hides_nothing_when_it_blocks(void)
{
    gnrun_result blocking = RECORD("blocking", "2", HALO, "blocking", "4096", "4", "10");
    REQUIRE(system("${MPIEXEC:-mpiexec} -n 1 ./halo blocking 4096 8 10 >alone") == 0);
    EXPECT_STATUS(blocking, 0);
    EXPECT_CONTAINS(blocking.out, "mean temperature after 10 steps: 20.0");
    EXPECT_TEXT(blocking.out, read_whole_file("alone"));
    EXPECT_TEXT(RECORD("overlapped", "4", HALO, "overlapped", "4096", "2", "10").out, blocking.out);
    EXPECT_EQUAL(json_number(overlap_of("overlapped"), "bytes"), 6 * 10 * 32768);

    const cJSON *overlap = overlap_of("blocking");
    EXPECT_EQUAL(json_number(overlap, "messages"), 2 * 10);
    EXPECT_NEAR(json_number(overlap, "mu"), 0, 0.02);
    EXPECT_NEAR(json_number(overlap, "nu"), 1, 0.02);
    EXPECT_CONTAINS(json_text(overlap, "sites/0/file"), "examples/mpi/halo.c");
    const char *line = read_whole_file(SOURCE_DIR "/examples/mpi/halo.c");
    for (int i = 1; i < json_number(overlap, "sites/0/line"); i++)
        line = strchr(line, '\n') + 1;
    CU_ASSERT(strncmp(line, "    MPI_Sendrecv(", 17) == 0);
    EXPECT_CONTAINS(RUN_GNRUN("overlap", "blocking").out, "halo.c:");
}

static void an_eager_message_behind_computation_is_hidden(void)
{
    EXPECT_STATUS(RECORD("eager", "2", SCENARIOS, "eager"), 0);
    const cJSON *overlap = overlap_of("eager"), *receive = site_of(overlap, "MPI_Irecv", 0);
    CU_ASSERT(json_number(receive, "mu") > 0.45); /* 1000 ns in flight and 200 of overhead: 0.83, if all five are. */
    EXPECT_EQUAL(json_number(site_of(overlap, "MPI_Send", 0), "mu"), 0);
    CU_ASSERT(json_number(overlap, "ranks/1/computation") >= 300e6);
}

static void output_and_exit_status_are_the_programs(void)
{
    gnrun_result result = RUN_GNRUN("record", "-q", "-o", "a/b", "--no-calibration", "--", mpiexec(), "-n", "2",
                                    SCENARIOS, "unmodelled", "7");
    EXPECT_STATUS(result, 7);
    EXPECT_TEXT(result.out, "unmodelled is done\n");
    CU_ASSERT(strstr(result.err, "gnet") == NULL && strstr(result.err, "a/b") == NULL);
    const cJSON *overlap = overlap_of("a/b");
    EXPECT_EQUAL(json_length(overlap, "unmodelled"), 3);
    EXPECT_EQUAL(json_number(overlap, "unmodelled/MPI_File_write_at_all"), 6);
    CU_ASSERT(json_number(overlap, "uncertain") > 0);
    EXPECT_CONTAINS(RUN_GNRUN("mpi", "a/b").err, "MPI_File_open (2)");
}

static void a_killed_run_is_read_as_far_as_it_got(void)
{
    gnrun_result result = RECORD("killed", "2", SCENARIOS, "killed");
    CU_ASSERT(result.status != 0);
    EXPECT_CONTAINS(result.err, "2 of 2 ranks did not reach MPI_Finalize");
    expect_messages("killed", 20, 80);
    CU_ASSERT(cJSON_IsFalse(json_at(overlap_of("killed"), "complete")));
}

static void threads_share_a_file_and_an_older_recording_is_kept(void)
{
    EXPECT_STATUS(RECORD("again", "1", SCENARIOS, "threads"), 0);
    write_scratch_file("again/notes.txt", "mine");
    gnrun_result nothing = RUN_GNRUN("record", "-o", "again", "--", "true");
    EXPECT_STATUS(nothing, 1);
    EXPECT_CONTAINS(nothing.err, "nothing was recorded");
    EXPECT_CONTAINS(RUN_GNRUN("record", "-o", "again", "--", "no-such-launcher").err, "cannot be run");
    expect_messages("again", 6000, 24000);

    EXPECT_STATUS(RECORD("again", "1", SCENARIOS, "none"), 0);
    expect_messages("again", 0, 0);
    expect_messages("again/previous", 6000, 24000);
    EXPECT_TEXT(read_whole_file("again/notes.txt"), "mine");
    EXPECT_STATUS(RUN_GNRUN("record", "-o", "again/notes.txt", "--", "true"), 1);
    EXPECT_STATUS(RUN_GNRUN("record", "--", "true"), 2);
}

static void a_recording_comes_with_its_machine(void)
{
    gnrun_result result = RUN_GNRUN("record", "-o", "usual", "--json", "--", mpiexec(), "-n", "2", SCENARIOS, "none");
    EXPECT_STATUS(result, 0);
    EXPECT_EQUAL(json_number(result.json, "calls"), 4);
    if (strstr(result.err, "too busy") != NULL) {
        EXPECT_CONTAINS(RUN_GNRUN("overlap", "usual").err, "the preset 'cluster'");
        EXPECT_STATUS(RUN_GNRUN("calibrate", "-o", "usual/machine.json", "--seconds", "0", "--", mpiexec(), "-n", "2"),
                      0);
    }
    gnmpi_machine machine;
    REQUIRE(gnmpi_machine_load(&machine, "usual/machine.json", NULL) == GN_OK);
    CU_ASSERT(gnmpi_machine_value(&machine, GNMPI_EAGER_LIMIT, 0, false) < 1 << 20);
    CU_ASSERT(gnmpi_machine_value(&machine, GNMPI_GAP_PER_BYTE, 4 << 20, false) > 0.001);
    EXPECT_CONTAINS(RUN_GNRUN("overlap", "usual").out, "usual/machine.json");
    EXPECT_CONTAINS(RUN_GNRUN("mpi", "usual").out, "usual/machine.json");
    EXPECT_EQUAL(json_number(RUN_GNRUN("sweep", "mpi", "usual", "--json").json, "points/0/metrics/time/mean"),
                 json_number(RUN_GNRUN("mpi", "usual", "--json").json, "time"));

    const char *calibration = read_whole_file("usual/machine.json");
    gnrun_result alone = RUN_GNRUN("calibrate", "-o", "usual/machine.json", "--", mpiexec(), "-n", "1");
    EXPECT_STATUS(alone, 1);
    EXPECT_CONTAINS(alone.err, "needs 2 ranks");
    EXPECT_TEXT(read_whole_file("usual/machine.json"), calibration);
}

int main(void)
{
    return RUN_TESTS(TEST(every_kind_of_message_is_counted), TEST(collectives_replay_as_the_same_program_written_out),
                     TEST(the_solver_gives_its_usual_answer_and_hides_nothing_when_it_blocks),
                     TEST(an_eager_message_behind_computation_is_hidden), TEST(output_and_exit_status_are_the_programs),
                     TEST(a_killed_run_is_read_as_far_as_it_got),
                     TEST(threads_share_a_file_and_an_older_recording_is_kept),
                     TEST(a_recording_comes_with_its_machine));
}
