#include "tests/gnrun.h"
#include "tests/mpi_patterns/traces/otf2_script.h"

#include <gnet/mpi_patterns.h>

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#define PUBLIC SHARED_DIR "/public/otf2/"

static const char *exchange(void)
{
    return read_whole_file(SOURCE_DIR "/tests/data/fuzz/exchange.events");
}

static const cJSON *overlap_of(const char *path)
{
    gnrun_result result = RUN_GNRUN("overlap", path, "--json");
    EXPECT_STATUS(result, 0);
    return result.json;
}

static void expect_totals(const char *path, int ranks, double messages, double bytes, double collectives)
{
    const cJSON *json = overlap_of(path);
    EXPECT_EQUAL(json_length(json, "ranks"), ranks);
    EXPECT_EQUAL(json_number(json, "messages"), messages);
    EXPECT_EQUAL(json_number(json, "bytes"), bytes);
    EXPECT_EQUAL(json_number(json, "collectives"), collectives);
    EXPECT_EQUAL(json_number(json, "unmatched"), 0);
    EXPECT_EQUAL(cJSON_GetArraySize(json_at(json, "unmodelled")), 0);
    EXPECT_STATUS(RUN_GNRUN("mpi", path), 0);
}

static void public_traces_have_their_counts(void)
{
    if (access(PUBLIC, R_OK) != 0)
        return;
    expect_totals(PUBLIC "ping-pong-otf2/traces.otf2", 2, 16, 8355840, 0);
    expect_totals(PUBLIC "stencil4d-32/traces.otf2", 32, 512, 67108864, 96);
}

static void requests_find_their_partners(void)
{
    REQUIRE(write_otf2(exchange()));
    expect_totals(OTF2_ANCHOR, 3, 1, 800, 4);
    EXPECT_EQUAL(json_number(overlap_of("archive"), "time"), 2 * (1050 - 50));
}

static void regions_name_the_sites(void)
{
    REQUIRE(write_otf2(exchange()));
    const char *summary = RUN_GNRUN("overlap", OTF2_ANCHOR).out;
    EXPECT_CONTAINS(summary, "solver.c:40 in solve");
    EXPECT_CONTAINS(summary, "halo");
}

/* Three ranks, with rank 1 as the root and a block of 40 bytes, as Score-P counts them. */
static void collectives_have_their_sizes(void)
{
    static const struct {
        gnmpi_collective_kind kind;
        int op, sent[3], received[3];
    } cases[] = {
        {GNMPI_BCAST, 1, {0, 120, 0}, {40, 40, 40}},           {GNMPI_GATHER, 3, {30, 7, 50}, {0, 87, 0}},
        {GNMPI_ALLTOALL, 8, {120, 120, 120}, {120, 120, 120}}, {GNMPI_REDUCE, 12, {40, 0, 40}, {0, 80, 0}},
        {GNMPI_SCAN, 14, {120, 80, 40}, {40, 80, 120}},        {GNMPI_EXSCAN, 15, {80, 40, 0}, {0, 40, 80}},
    };
    gnmpi_machine machine = gnmpi_machine_defaults();
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        char script[256] = "", *end = script;
        gnmpi_program *program = gnmpi_program_create(3);
        for (int rank = 0; rank < 3; rank++) {
            end += sprintf(end, "%d 0 collective %d 0 1 %d %d\n", rank, cases[i].op, cases[i].sent[rank],
                           cases[i].received[rank]);
            gnmpi_begin_rank(program, rank);
            gnmpi_collective(program, (gnmpi_call){cases[i].kind, .root = 1, .bytes = 40});
        }
        gnmpi_schedule *read, *written;
        gnmpi_result actual, expected;
        REQUIRE(write_otf2(script) && gnmpi_read_schedule(OTF2_ANCHOR, &read, NULL) == GN_OK);
        REQUIRE(gnmpi_program_finish(program, &written, NULL) == GN_OK);
        REQUIRE(gnmpi_simulate(read, &machine, NULL, &actual, NULL) == GN_OK);
        REQUIRE(gnmpi_simulate(written, &machine, NULL, &expected, NULL) == GN_OK);
        EXPECT_EQUAL(actual.time, expected.time);
        gnmpi_schedule_destroy(read);
        gnmpi_schedule_destroy(written);
    }
}

static void what_the_trace_leaves_out_is_uncertain(void)
{
    REQUIRE(write_otf2("0 0 enter MPI_Irecv\n0 0 irecv 1\n0 10 leave MPI_Irecv\n"
                       "0 20 measure 0\n0 40 measure 1\n"
                       "0 50 enter MPI_Wait\n0 90 leave MPI_Wait\n"));
    const cJSON *json = overlap_of(OTF2_ANCHOR);
    EXPECT_EQUAL(json_number(json, "unmodelled/MPI_Irecv"), 1);
    EXPECT_EQUAL(json_number(json, "unmodelled/MPI_Wait"), 1);
    EXPECT_EQUAL(json_number(json, "unmodelled/(measurement off)"), 1);
    EXPECT_EQUAL(json_number(json, "uncertain"), 2 * (10 + 20 + 40));
}

/* Written by EZTrace 2.0. Rank 0 sends 800,000 bytes to an MPI_Irecv, of which it tells nothing, and after an
 * all-reduce 800 with the same tag to an MPI_Recv. Then it sends 80 in a communicator with the ranks reversed. */
static void a_receive_never_takes_the_send_of_one_that_is_left_out(void)
{
    const char *archive = SOURCE_DIR "/tests/data/otf2/eztrace";
    const cJSON *json = overlap_of(archive);
    EXPECT_EQUAL(json_number(json, "bytes"), 800880);
    EXPECT_EQUAL(json_number(json, "collectives"), 2);
    EXPECT_EQUAL(json_number(json, "unmatched"), 2);
    EXPECT_EQUAL(json_number(json, "unmodelled/MPI_Recv"), 1);
    EXPECT_STATUS(RUN_GNRUN("mpi", archive), 0);
}

static void the_machine_beside_the_anchor_is_used(void)
{
    REQUIRE(write_otf2(exchange()));
    write_scratch_file("archive/machine.json", "{\"L\": 123}");
    EXPECT_CONTAINS(RUN_GNRUN("overlap", OTF2_ANCHOR).out, "L=123 ");
    EXPECT_CONTAINS(RUN_GNRUN("mpi", OTF2_ANCHOR).out, "L=123 ");
    EXPECT_CONTAINS(RUN_GNRUN("sweep", "mpi", OTF2_ANCHOR, "--vary", "o=1,2", "--json").out, "\"mu\"");
}

static void expect_refusal(const char *path, const char *message)
{
    gnrun_result result = RUN_GNRUN("overlap", path);
    EXPECT_STATUS(result, 1);
    EXPECT_CONTAINS(result.err, message);
}

static void one_threads_lost_definitions_are_missed(void)
{
    REQUIRE(system("cp -r '" SOURCE_DIR "/tests/data/otf2/eztrace' partial && rm partial/eztrace_log/0.def") == 0);
    expect_refusal("partial", "partial/eztrace_log/0.def is missing");
}

static void bad_archives_are_named_for_what_they_are(void)
{
    REQUIRE(write_otf2("1 0 send 5 0 0 8\n"));
    expect_refusal(OTF2_ANCHOR, "damaged on rank 1");
    REQUIRE(write_otf2(exchange()) && truncate("archive/traces/2.evt", 60) == 0);
    expect_refusal(OTF2_ANCHOR, "archive/traces/2.evt is cut short");
    REQUIRE(unlink("archive/traces/1.evt") == 0);
    expect_refusal(OTF2_ANCHOR, "archive/traces/1.evt is missing");
    REQUIRE(truncate("archive/traces.def", 60) == 0);
    expect_refusal(OTF2_ANCHOR, "archive/traces.def is cut short");
    expect_refusal("archive/traces/0.evt", "is a part of an OTF2 trace");
    expect_refusal(write_scratch_file("paper.otf2", "%PDF-1.4"), "is a PDF document, not the anchor file");
    setenv("LSAN_OPTIONS", "detect_leaks=0", true); /* libotf2 3.0 leaks when it refuses an anchor file. */
    REQUIRE(truncate(OTF2_ANCHOR, 20) == 0);
    expect_refusal(OTF2_ANCHOR, "is cut short");
}

int main(void)
{
    enter_scratch_folder();
    if (!write_otf2(""))
        return TEST_SKIPPED;
    return RUN_TESTS(
        TEST(public_traces_have_their_counts), TEST(requests_find_their_partners), TEST(regions_name_the_sites),
        TEST(collectives_have_their_sizes), TEST(what_the_trace_leaves_out_is_uncertain),
        TEST(a_receive_never_takes_the_send_of_one_that_is_left_out), TEST(the_machine_beside_the_anchor_is_used),
        TEST(one_threads_lost_definitions_are_missed), TEST(bad_archives_are_named_for_what_they_are));
}
