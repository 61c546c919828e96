/* Recordings written entry by entry, so that every time is known. */
#include "tests/mpi_patterns/record/entries.h"

#include "tests/harness.h"

#include <gnet/mpi_patterns.h>

#include <stdio.h>
#include <string.h>
#include <unistd.h>

enum { MOST_SITES = 8, ENTRY = sizeof(gnmpii_entry), PREAMBLE = 4 * ENTRY + 6 * ENTRY };

/* A message of 1001 bytes flies for 100 + 1000 ns, and is eager; one of 2001 is not. */
static gnmpi_machine machine_with(const char *progress)
{
    gnmpi_machine machine;
    REQUIRE(gnmpi_machine_parse(&machine, "{\"L\": 100, \"o\": 10, \"g\": 0, \"G\": 1, \"S\": 2000}", "", NULL) ==
            GN_OK);
    REQUIRE(gnmpi_machine_set(&machine, "progress", progress, NULL) == GN_OK);
    return machine;
}

/* Rank 0 sends from time 1000, and rank 1 receives as told. */
static void write_message(int64_t bytes, const char *host, int64_t posted, int64_t wait_begin, int64_t wait_end)
{
    begin_rank(0, "here", 0);
    put_send(1, bytes, GNMPII_BLOCKING);
    put_call(1000, bytes > 2000 ? wait_end : 1010);
    end_rank(wait_end);
    begin_rank(1, host, 0);
    put_receive(posted, wait_begin, wait_end);
    end_rank(wait_end);
}

static void expect_receiver(const char *progress, double hidden, double exposed, double uncertain)
{
    gnmpi_recording *recording;
    gnmpi_machine machine = machine_with(progress);
    ifs_times ranks[2], site;
    REQUIRE(gnmpi_recording_read("run", &recording, NULL) == GN_OK);
    REQUIRE(gnmpi_recording_overlap(recording, &machine, ranks, &site, NULL) == GN_OK);
    EXPECT_EQUAL(ranks[1].hidden, hidden);
    EXPECT_EQUAL(ranks[1].exposed, exposed);
    EXPECT_EQUAL(ranks[1].uncertain, uncertain);
    EXPECT_EQUAL(ifs_communication(site), ifs_communication(ranks[0]) + ifs_communication(ranks[1]));
    gnmpi_recording_destroy(recording);
}

static void an_eager_flight_is_placed_by_the_senders_clock(void)
{
    write_message(1001, "here", 0, 9000, 10100);
    expect_receiver("offload", 1100, 10, 0);
    expect_receiver("cpu", 100, 1010, 0);
    write_message(1001, "here", 8000, 8010, 8020); /* Before it is posted. */
    expect_receiver("offload", 1100, 10, 0);
    write_message(1001, "here", 0, 500, 2120); /* After the computation. */
    expect_receiver("offload", 0, 1110, 0);
    write_message(1001, "here", 0, 1400, 2120); /* 400 of a window of 1110, in which the flight has 10 of play. */
    expect_receiver("offload", 390, 710, 10);
}

static void a_rendezvous_is_certain_only_where_it_cannot_fit_elsewhere(void)
{
    write_message(2001, "here", 2000, 9010, 9100); /* 100 inside calls, for a flight of 2100. */
    expect_receiver("offload", 2000, 10, 100);
    write_message(2001, "here", 2000, 9010, 12000); /* Room on both sides. */
    expect_receiver("in-call", 0, 10, 2100);
    write_message(2001, "here", 2000, 2510, 9000); /* 500 of computation. */
    expect_receiver("offload", 0, 1610, 500);
    write_message(2001, "here", 2000, 2010, 2500); /* Faster than the machine says. */
    expect_receiver("offload", 0, 500, 0);
}

static void another_hosts_clock_is_not_trusted(void)
{
    write_message(1001, "there", 9000000, 9000010, 9005000);
    expect_receiver("offload", 0, 1110, 0);
    write_message(1001, "there", 9000000, 9000010, 9000100);
    expect_receiver("offload", 1000, 100, 0);
}

static double replayed_time(const char *progress)
{
    gnmpi_schedule *schedule;
    gnmpi_result result;
    gnmpi_machine machine = machine_with(progress);
    REQUIRE(gnmpi_read_schedule("run", &schedule, NULL) == GN_OK);
    REQUIRE(gnmpi_simulate(schedule, &machine, NULL, &result, NULL) == GN_OK);
    gnmpi_schedule_destroy(schedule);
    return result.time;
}

static void a_replay_keeps_the_computation_and_not_the_waiting(void)
{
    begin_rank(0, "here", 30);
    put_send(1, 2001, GNMPII_BLOCKING);
    put_call(1030, 50000);
    end_rank(50020); /* Less than the clock's own cost. */
    begin_rank(1, "here", 0);
    put_entry((gnmpii_entry){GNMPII_ENTRY_CALL, GNMPII_CALL_POLL, .span = {0, 7000}});
    put_receive(7000, 12010, 50000);
    put_entry((gnmpii_entry){GNMPII_ENTRY_CALL, GNMPII_CALL_UNMODELLED, .span = {50000, 50300}});
    end_rank(50300);
    EXPECT_EQUAL(replayed_time("offload"), 5000 + 10 + 300);
    EXPECT_EQUAL(replayed_time("in-call"), 5000 + 100 + 2000 + 10 + 300);
}

static void buffered_sends_do_not_deadlock(void)
{
    for (int rank = 0; rank < 2; rank++) {
        begin_rank(rank, "here", 0);
        put_send(1 - rank, 2001, GNMPII_BUFFERED);
        put_call(0, 10);
        put_entry((gnmpii_entry){GNMPII_ENTRY_RECEIVE, .message = {1 - rank, 5, 0}});
        put_call(10, 900);
        end_rank(900);
    }
    EXPECT_EQUAL(replayed_time("offload"), 10 + 100 + 2000 + 10);
}

/* Whatever can be read can also be analysed, or is refused with a reason. */
static gn_status analyse(gnmpi_recorded_run *run, gn_error *error)
{
    gnmpi_recording *recording;
    gn_status status = gnmpi_recording_read("run", &recording, error);
    if (status != GN_OK)
        return status;
    *run = gnmpi_recording_run(recording);
    gnmpi_machine machine = machine_with("offload");
    ifs_times *times = calloc((size_t)run->ranks + MOST_SITES, sizeof *times);
    gnmpi_schedule *schedule = NULL;
    gnmpi_result result;
    status = gnmpi_recording_overlap(recording, &machine, times + MOST_SITES, times, error);
    status = status ? status : gnmpi_recording_schedule(recording, NULL, &schedule, error);
    status = status ? status : gnmpi_simulate(schedule, &machine, NULL, &result, error);
    free(times);
    gnmpi_schedule_destroy(schedule);
    gnmpi_recording_destroy(recording);
    return status;
}

static void a_file_may_end_anywhere(void)
{
    write_conversation();
    for (int length = PREAMBLE + 7 * ENTRY; length >= 0; length -= length > 4 * ENTRY ? 4 : 4 * ENTRY) {
        gnmpi_recorded_run run;
        REQUIRE(truncate("run/rank-1.gnr", length) == 0 && analyse(&run, NULL) == GN_OK);
        /* The collective goes first; then the wildcard is unresolved; then there is no receive. */
        int entries = (length - PREAMBLE) / ENTRY;
        EXPECT_EQUAL(run.unmatched, entries == 7 ? 0 : entries >= 4 ? 1 : entries >= 2 ? 3 : 2);
        EXPECT_EQUAL(run.finished_ranks, 0);
    }
}

static void overwrite(const char *path, long offset, int byte)
{
    FILE *file = fopen(path, "r+b");
    REQUIRE(file != NULL);
    fseek(file, offset, SEEK_SET);
    fputc(byte, file);
    fclose(file);
}

static void damage_is_refused_or_harmless(void)
{
    int refused = 0;
    gnmpi_recorded_run run;
    gn_error error;
    for (long offset = 0; offset < PREAMBLE + 7 * ENTRY; offset++) {
        for (int byte = 2; byte < 256; byte += 253) {
            write_conversation();
            overwrite("run/rank-1.gnr", offset, byte);
            refused += analyse(&run, &error) != GN_OK;
        }
    }
    CU_ASSERT(refused > 100);
    write_conversation();
    overwrite("run/rank-1.gnr", PREAMBLE, 77);
    CU_ASSERT(analyse(&run, &error) == GN_ERR_MODEL);
    EXPECT_CONTAINS(error.message, "run/rank-1.gnr: the recording is damaged at byte 240");
    overwrite("run/rank-0.gnr", 8, 9);
    CU_ASSERT(analyse(&run, &error) == GN_ERR_MODEL);
    EXPECT_CONTAINS(error.message, "version 9");
}

static void damage_among_threads_is_refused_or_harmless(void)
{
    gnmpi_recorded_run run;
    write_threaded_run();
    REQUIRE(analyse(&run, NULL) == GN_OK);
    CU_ASSERT(run.unmatched == 0 && run.tally.messages == 6 && run.unfinished_calls == 1);
    int refused = 0;
    for (long offset = PREAMBLE; offset < PREAMBLE + 18 * ENTRY; offset++) {
        write_threaded_run();
        overwrite("run/rank-1.gnr", offset, offset % ENTRY == 0 ? GNMPII_ENTRY_CALL : 1);
        refused += analyse(&run, NULL) != GN_OK;
    }
    CU_ASSERT(refused > 50);
}

static void a_finished_run_needs_all_its_ranks(void)
{
    gnmpi_recorded_run run;
    gn_error error;
    write_message(1, "here", 0, 100, 2000);
    unlink("run/rank-0.gnr");
    CU_ASSERT(analyse(&run, &error) == GN_ERR_MODEL);
    EXPECT_CONTAINS(error.message, "run: rank 0 of 2 is missing");
    unlink("run/rank-1.gnr");
    CU_ASSERT(analyse(&run, &error) == GN_ERR_MODEL);
    EXPECT_CONTAINS(error.message, "holds no recording");
}

int main(void)
{
    return RUN_TESTS(TEST(an_eager_flight_is_placed_by_the_senders_clock),
                     TEST(a_rendezvous_is_certain_only_where_it_cannot_fit_elsewhere),
                     TEST(another_hosts_clock_is_not_trusted), TEST(a_replay_keeps_the_computation_and_not_the_waiting),
                     TEST(buffered_sends_do_not_deadlock), TEST(a_file_may_end_anywhere),
                     TEST(damage_is_refused_or_harmless), TEST(damage_among_threads_is_refused_or_harmless),
                     TEST(a_finished_run_needs_all_its_ranks));
}
