#include "tests/mpi_patterns/schedule/schedules.h"
#include "tests/scratch.h"

#include <gnet/mpi/program.h>

#include <string.h>
#include <sys/stat.h>

static void expect_first_rank(const char *text, const char *sketch)
{
    gnmpi_schedule *schedule = schedule_from_file(write_scratch_file("t.txt", text));
    EXPECT_TEXT(sketch_rank(schedule, 0), sketch);
    gnmpi_schedule_destroy(schedule);
}

static void sizes_follow_counts_and_types(void)
{
    expect_first_rank("0 send 0 1 1e3\n0 init 1\n0 send 0 2 3\n0 recv -555 -444 -1\n0 recv -333 4 3 27\n"
                      "0 sendRecv 2 0 3 0 1 3\n0 send -333 0 1 1\n0 send 0 0 1 50\n0 send 0 0 1 59",
                      "0 send 1000b to 0 tag 1 >1; 1 send 24b to 0 tag 2 >2; 2 recv any from -1 tag -1 >3; "
                      "3 recv 96b from -1 tag 4 >4 >5; 4 send 8b to 0 tag 0 >6; 5 recv 6b from 0 tag 0 >6; "
                      "6 send 32b to 0 tag 0 >7; 7 send 8b to 0 tag 0");
}

static void computation_is_in_flops_and_sleep_in_time(void)
{
    expect_first_rank("0 comm_size 1\n0 location a.c 3\n0 compute 2.5e8\n0 comm_dup\n0 comm_split 1 2\n0 sleep 0.5\n"
                      "0 allreduce 1 70\n0 finalize",
                      "0 calc 250000000 flops >1; 1 calc 500000000 >2; 2 calc 70 flops");
}

static void a_wait_takes_the_oldest_request_that_it_names(void)
{
    expect_first_rank("0 irecv 1 5 1\n0 irecv 1 5 2\n0 irecv -555 -444 3\n0 isend 1 5 4\n0 test 1 0 5\n"
                      "0 wait 1 0 5\n0 compute 1\n0 wait 1 0 9\n0 compute 2\n0 waitall 3\n0 compute 3\n"
                      "0 irecv 1 5 5\n0 wait 1 0 5\n0 waitall\n0 compute 4\n1 init",
                      "0 recv 1b from 1 tag 5 ~1 >4; 1 recv 2b from 1 tag 5 ~2 >6; 2 recv 3b from -1 tag -1 ~3 >5; "
                      "3 send 4b to 1 tag 5 ~4 >6; 4 calc 1 flops >5; 5 calc 2 flops >6; 6 calc 3 flops >7; "
                      "7 recv 5b from 1 tag 5 ~8 >8; 8 calc 4 flops");
}

/* Rank 1 is the root. Counts that MPI ignores are 99. */
static void collectives_are_those_of_a_program(void)
{
    static const int64_t uneven[] = {4, 8, 12}, constant[3][3] = {{4, 4, 4}, {8, 8, 8}, {12, 12, 12}};
    static const struct {
        const char *actions[3];
        gnmpi_call call;
    } cases[] = {
        {{"barrier"}, {.kind = GNMPI_BARRIER}},
        {{"bcast 5"}, {GNMPI_BCAST, .bytes = 5}},
        {{"bcast 5 1 0"}, {GNMPI_BCAST, .root = 1, .bytes = 40}},
        {{"reduce 5 0 1 3"}, {GNMPI_REDUCE, .root = 1, .bytes = 10}},
        {{"allreduce 5 0 1"}, {GNMPI_ALLREDUCE, .bytes = 20}},
        {{"scan 5 0 1"}, {GNMPI_SCAN, .bytes = 20}},
        {{"exscan 5 0"}, {GNMPI_EXSCAN, .bytes = 5}},
        {{"gather 4 99 1 1 0", "gather 99 2 1 1 0", "gather 4 99 1 1 0"}, {GNMPI_GATHER, .root = 1, .bytes = 16}},
        {{"scatter 99 2 1 1 0", "scatter 4 99 1 1 0", "scatter 99 2 1 1 0"}, {GNMPI_SCATTER, .root = 1, .bytes = 16}},
        {{"allgather 4 2 1 0"}, {GNMPI_ALLGATHER, .bytes = 16}},
        {{"alltoall 7 7"}, {GNMPI_ALLTOALL, .bytes = 7}},
        {{"gatherv 2 0 0 0 1 3 1", "gatherv 4 1 2 3 1 3 1", "gatherv 6 0 0 0 1 3 1"},
         {GNMPI_GATHERV, .root = 1, .counts = uneven}},
        {{"scatterv 0 0 0 2 1 1 3", "scatterv 1 2 3 4 1 1 3", "scatterv 0 0 0 6 1 1 3"},
         {GNMPI_SCATTERV, .root = 1, .counts = uneven}},
        {{"allgatherv 4 4 8 12", "allgatherv 4 1 2 3 3 1", "allgatherv 12 4 8 12 0 4 12"},
         {GNMPI_ALLGATHERV, .counts = uneven}},
        {{"allgatherv 1 1 2 3 1 1 0 1 3"}, {GNMPI_ALLGATHERV, .counts = uneven}},
        {{"reducescatter 1 2 3 0 1"}, {GNMPI_REDUCE_SCATTER, .counts = uneven}},
        {{"alltoallv 6 1 2 3 6 2 2 2 1 3", "alltoallv 6 1 2 3 12 4 4 4 1 3", "alltoallv 6 1 2 3 18 6 6 6 1 3"},
         {GNMPI_ALLTOALLV, .counts = uneven}},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        char text[200] = "";
        gnmpi_program *program = gnmpi_program_create(3);
        for (int rank = 0; rank < 3; rank++) {
            const char *action = cases[i].actions[cases[i].actions[rank] != NULL ? rank : 0];
            snprintf(text + strlen(text), sizeof text - strlen(text), "%d %s\n", rank, action);
            gnmpi_call call = cases[i].call;
            call.bytes = call.counts != NULL ? uneven[rank] : call.bytes;
            call.recv_counts = constant[rank];
            gnmpi_begin_rank(program, rank);
            gnmpi_collective(program, call);
        }
        gnmpi_schedule *written, *read = schedule_from_file(write_scratch_file("t.txt", text));
        REQUIRE(gnmpi_program_finish(program, &written, NULL) == GN_OK);
        EXPECT_TEXT(same_schedule(read, written) ? "" : text, "");
        gnmpi_schedule_destroy(written);
        gnmpi_schedule_destroy(read);
    }
}

static void one_file_or_many_read_the_same(void)
{
    gnmpi_schedule *plain =
        schedule_from_file(write_scratch_file("all.txt", "0 send 1 0 8\n1 recv 0 0 8\n0 compute 1\n"));
    REQUIRE(mkdir("run", 0700) == 0);
    write_scratch_file("run/0.txt", "0 send 1 0 8\n0 compute 1\n");
    write_scratch_file("run/rank one", "\n1 recv 0 0 8");
    static const char *const files[][2] = {
        {"typed", "\xEF\xBB\xBF# A title\r\n\r\n 1\tRecv  0 0 8.0 \r\n0 SEND 1 0 8 # first\r\n  # more\r\n0 compute 1"},
        {"returns", "0 init\r0 send 1 0 8\r1 recv 0 0 8\r0 compute 1\r"},
        {"single", "all.txt"},
        {"repeated", "all.txt\nall.txt\n"},
        {"run/beside", "0.txt\r\n\r\nrank one \r\n"},
        {"run/from_here", "run/rank one\nrun/0.txt\n"},
    };
    for (size_t i = 0; i < sizeof files / sizeof *files; i++) {
        gnmpi_schedule *other = schedule_from_file(write_scratch_file(files[i][0], files[i][1]));
        CU_ASSERT(same_schedule(plain, other));
        gnmpi_schedule_destroy(other);
    }
    gnmpi_schedule_destroy(plain);

    gnmpi_schedule *listed = schedule_from_file("run/beside");
    gnmpi_source source = gnmpi_schedule_source(listed, 2);
    EXPECT_TEXT(source.origin.file, "run/rank one");
    EXPECT_EQUAL(source.origin.line, 2);
    EXPECT_TEXT(source.name, "MPI_Recv");
    gnmpi_schedule_destroy(listed);

    EXPECT_TEXT(refusal_of(write_scratch_file("twice", "all.txt\nrun/0.txt")),
                "run/0.txt:1: rank 0 already has actions in all.txt");
    EXPECT_TEXT(refusal_of(write_scratch_file("gap", "all.txt\nlost")), "gap:2: the trace 'lost' does not exist");
    EXPECT_TEXT(refusal_of(write_scratch_file("loop", "loop")), "loop:1: expected a rank and an action, not 'loop'");
}

static void algorithms_can_be_chosen(void)
{
    const char *path = write_scratch_file("t.txt", "0 alltoall 1 1\n1 alltoall 1 1\n2 alltoall 1 1\n3 alltoall 1 1\n");
    gnmpi_schedule *schedule;
    REQUIRE(gnmpi_read_schedule_using(path, "bruck", &schedule, NULL) == GN_OK);
    EXPECT_EQUAL(gnmpi_schedule_messages(schedule), 4 * 2);
    gnmpi_schedule_destroy(schedule);
    CU_ASSERT(gnmpi_read_schedule_using(SOURCE_DIR "/tests/data/goal/self_send.goal", "ring", &schedule, NULL) ==
              GN_ERR_ARGUMENT);
}

static void mistakes_are_named_with_their_line(void)
{
    static const char *const cases[][2] = {
        {"My trace\n0 init", "t.txt:1: expected 'num_ranks' (GOAL), a rank and an action"},
        {"1 traces.txt 32 0", "t.txt: this looks like a list of jobs"},
        {"job0 a.txt 2 0 0,1", "t.txt: this looks like a list of jobs"},
        {"; Version: 2\n1 0 5 3600 4 -1", "t.txt: this looks like a list of jobs"},
        {"\3BOTF2", "the anchor file of an OTF2 trace"},
        {"0 init\n0,init", "t.txt:2: expected a rank and an action, not '0,init'"},
        {"0 init\n0 ", "t.txt:2: expected a rank and an action, not '0'"},
        {"0 init\n9999999 init", "t.txt: rank 1 has no actions, though rank 9999999 has"},
        {"99999999999 init", "t.txt:1: the rank is out of range"},
        {"0 init\n\n0 barier", "t.txt:3: unknown action 'barier'; did you mean 'barrier'?"},
        {"0 send 0 1", "t.txt:1: expected 'send DESTINATION TAG COUNT [TYPE]', but found 2 of its 3 to 4 arguments"},
        {"0 init\n1 reducescatter 1 0", "t.txt:2: expected 'reducescatter RECV_COUNT... FLOPS [TYPE]', where '...' is"},
        {"0 allgatherv 1 1 0 0 0 0", "t.txt:1: expected 'allgatherv"},
        {"0 compute 1,5", "t.txt:1: expected a number, not '1,5'"},
        {"0 compute 1e999", "t.txt:1: rank 0: a computation must be from 0 to 1e19, not Infinity"},
        {"0 send 1 0 1", "t.txt:1: a rank of this trace must be a whole number from 0 to 0, not 1"},
        {"0 recv -1 0 1", "t.txt:1: a rank of this trace must be a whole number from 0 to 0, not -1"},
        {"0 send 0 0 1e30", "t.txt:1: a count must be a whole number"},
        {"0 send 0 0 1 60", "t.txt:1: a type must be a whole number from 0 to 59, not 60"},
        {"0 bcast 2 0 -1", "t.txt:1: type -1 is a derived type"},
        {"0 isend 0 1 1\n0 waitall\n0 wait 0 0 1", "t.txt:3: rank 0 has no open request from 0 to 0 with tag 1"},
        {"0 bcast 8\n1 barrier", "t.txt:2: mismatched collectives: rank 1 calls barrier (dissemination) where rank 0 "
                                 "calls bcast (binomial, 8 bytes, root 0) at t.txt:1"},
        {"1 init\n0 barrier",
         "t.txt:2: mismatched collectives: rank 0 calls barrier (dissemination), but rank 1 does not"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++)
        EXPECT_CONTAINS(refusal_of(write_scratch_file("t.txt", cases[i][0])), cases[i][1]);
}

int main(void)
{
    return RUN_TESTS(TEST(sizes_follow_counts_and_types), TEST(computation_is_in_flops_and_sleep_in_time),
                     TEST(a_wait_takes_the_oldest_request_that_it_names), TEST(collectives_are_those_of_a_program),
                     TEST(one_file_or_many_read_the_same), TEST(algorithms_can_be_chosen),
                     TEST(mistakes_are_named_with_their_line));
}
