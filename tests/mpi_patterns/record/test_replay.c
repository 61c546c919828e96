/* Recordings made call by call, whose replays have times that can be worked out by hand. */
#include "base/compiler.h"
#include "base/splitmix.h"
#include "mpi_patterns/record/builder.h"
#include "tests/harness.h"

#include <gnet/mpi_patterns.h>

#include <stdlib.h>

#define MS INT64_C(1000000)

/* A message takes a millisecond, and no CPU. */
static const char MACHINE[] = "{\"L\": 1e6, \"o\": 0, \"g\": 0, \"G\": 0, \"S\": 100, \"progress\": \"in-call\"}";

static gnmpii_recording_builder *builder;
static gnmpi_recording *recording;
static uint32_t world, thread;

static void begin(int ranks)
{
    gnmpi_recording_destroy(recording);
    recording = NULL;
    builder = gnmpii_begin_recording("made", ranks);
    REQUIRE(builder != NULL);
    gnmpii_record_site(builder, (gnmpi_call_site){"MPI_Any", .origin = {"made.c", 1}});
    world = gnmpii_record_comm(builder, (int[]){0, 1, 2}, ranks);
}

static void call_as(gnmpii_call_flavour flavour, int64_t from, int64_t to)
{
    gnmpii_record_call(builder, (gnmpii_made_call){0, thread, flavour, from, to});
}

static void call(int64_t from, int64_t to)
{
    call_as(GNMPII_CALL_MODELLED, from, to);
}

static void begin_rank_on(int rank, const char *host)
{
    gnmpii_record_rank(builder, rank, host);
    thread = 0;
    call(0, 0);
}

static void begin_rank(int rank)
{
    begin_rank_on(rank, "here");
}

static void finalize(int64_t time)
{
    thread = 0;
    call_as(GNMPII_CALL_FINALIZE, time, time);
}

static uint32_t start(gnmpii_operation_kind kind, int peer, gnmpii_mode mode)
{
    return gnmpii_record_start(builder, &(gnmpii_started){kind, mode, .comm = world, .peer = peer, .bytes = 8});
}

static void blocking(gnmpii_operation_kind kind, int peer, int64_t from, int64_t to)
{
    start(kind, peer, GNMPII_BLOCKING);
    call(from, to);
}

static void complete(uint32_t operation, int64_t from, int64_t to)
{
    gnmpii_record_completion(builder, (gnmpii_completed){.operation = operation});
    call(from, to);
}

static gnmpi_machine prepare(void)
{
    gnmpi_machine machine;
    REQUIRE(gnmpi_machine_parse(&machine, MACHINE, "", NULL) == GN_OK);
    REQUIRE(recording != NULL || gnmpii_finish_recording(builder, &recording, NULL) == GN_OK);
    return machine;
}

static gn_status replay_with(const char *key, const char *value, gnmpi_result *result)
{
    gnmpi_machine machine = prepare();
    gnmpi_schedule *schedule;
    REQUIRE(gnmpi_machine_set(&machine, key, value, NULL) == GN_OK);
    REQUIRE(gnmpi_recording_schedule(recording, NULL, &schedule, NULL) == GN_OK);
    gn_status status = gnmpi_simulate(schedule, &machine, NULL, result, NULL);
    gnmpi_schedule_destroy(schedule);
    return status;
}

static gnmpi_result replay(void)
{
    gnmpi_result result;
    REQUIRE(replay_with("o", "0", &result) == GN_OK);
    return result;
}

static ifs_times measure(int rank)
{
    gnmpi_machine machine = prepare();
    ifs_times ranks[3], site;
    REQUIRE(gnmpi_recording_overlap(recording, &machine, ranks, &site, NULL) == GN_OK);
    return ranks[rank];
}

static void a_synchronous_send_waits_for_its_receive(void)
{
    begin(2);
    begin_rank(0);
    gnmpii_record_start(builder, &(gnmpii_started){GNMPII_SEND, .synchronous = true, .comm = world, .peer = 1});
    call(0, 50 * MS);
    finalize(80 * MS);
    begin_rank(1);
    blocking(GNMPII_RECEIVE, 0, 50 * MS, 50 * MS);
    finalize(70 * MS);
    EXPECT_EQUAL(replay().time, (50 + 1 + 30) * MS);
}

static void a_probe_waits_for_its_message(void)
{
    begin(2);
    begin_rank(0);
    blocking(GNMPII_SEND, 1, 50 * MS, 50 * MS);
    finalize(50 * MS);
    begin_rank(1);
    blocking(GNMPII_PROBE, 0, 0, 50 * MS);
    blocking(GNMPII_RECEIVE, 0, 80 * MS, 80 * MS);
    finalize(80 * MS);
    EXPECT_EQUAL(replay().time, (50 + 1 + 30) * MS);
}

/* Rank 1 computes for 50 ms. Rank 0 gets from it after 10, and then computes for 60. */
static double time_with_get(const char *host, int64_t done)
{
    begin(2);
    begin_rank(0);
    uint32_t get = start(GNMPII_GET, 1, GNMPII_NONBLOCKING);
    call(10 * MS, 10 * MS);
    complete(get, 10 * MS, done);
    finalize(done + 60 * MS);
    begin_rank_on(1, host);
    call_as(GNMPII_CALL_POLL, 50 * MS, 55 * MS);
    finalize(55 * MS);
    return replay().time;
}

static void a_one_sided_transfer_needs_its_target_only_if_it_did(void)
{
    EXPECT_EQUAL(time_with_get("here", 11 * MS), (10 + 2 + 60) * MS);
    EXPECT_EQUAL(time_with_get("here", 51 * MS), (50 + 1 + 60) * MS);
    EXPECT_EQUAL(time_with_get("there", 51 * MS), (10 + 2 + 60) * MS);
}

static void begin_with_one_call(gnmpii_call_flavour flavour)
{
    begin(1);
    begin_rank(0);
    call_as(flavour, 10 * MS, 40 * MS);
    finalize(40 * MS);
}

static void time_that_a_call_keeps_is_not_computation(void)
{
    const gnmpii_call_flavour flavours[] = {GNMPII_CALL_LOCAL, GNMPII_CALL_WAITING, GNMPII_CALL_UNMODELLED};
    for (size_t i = 0; i < GNI_LENGTH(flavours); i++) {
        begin_with_one_call(flavours[i]);
        gnmpi_result result = replay();
        EXPECT_EQUAL(result.overlap.computation, 10 * MS);
        EXPECT_EQUAL(result.path[GNMPI_PART_OVERHEAD], 30 * MS);
        EXPECT_EQUAL(result.overlap.uncertain, flavours[i] == GNMPII_CALL_UNMODELLED ? 30 * MS : 0);
        EXPECT_EQUAL(measure(0).uncertain, result.overlap.uncertain);
    }
}

static void communicators_have_no_limit_and_stay_apart(void)
{
    enum { COMMS = GNMPI_MAX_CONTEXT + 10 };
    begin(2);
    for (int i = 0; i < COMMS; i++)
        gnmpii_record_duplicate(builder, world);
    for (int rank = 0; rank < 2; rank++) {
        begin_rank(rank);
        for (uint32_t i = 0; i < COMMS; i++) {
            uint32_t comm = rank == 0 ? i : COMMS - 1 - i;
            gnmpii_record_start(builder, &(gnmpii_started){rank == 0 ? GNMPII_SEND : GNMPII_RECEIVE, .comm = comm,
                                                           .peer = 1 - rank, .bytes = comm % 100});
            call(0, 0);
        }
        finalize(0);
    }
    EXPECT_EQUAL(replay().messages, COMMS); /* A receive that took another's message would be too small. */
}

/* Messages say their number in their size, and are received a few at a time in reverse. Some share a tag. */
static void a_receive_takes_the_first_message_of_its_tag(void)
{
    enum { MESSAGES = 6000, BATCH = 6, TAGS_IN_BATCH = 3 };
    begin(2);
    for (int rank = 0; rank < 2; rank++) {
        begin_rank(rank);
        for (int i = 0; i < MESSAGES; i++) {
            int tag = i - i % BATCH + (rank == 0 ? i : MESSAGES - 1 - i) % TAGS_IN_BATCH;
            gnmpii_record_start(builder, &(gnmpii_started){rank == 0 ? GNMPII_SEND : GNMPII_RECEIVE, .comm = world,
                                                           .peer = 1 - rank, .tag = tag, .bytes = i});
            call(0, 0);
        }
        finalize(0);
    }
    prepare();
    int wrong = 0;
    for (int i = 0; i < MESSAGES; i++) {
        int place = i % TAGS_IN_BATCH;
        wrong += recording->operations.items[MESSAGES + i].bytes != i - place + (TAGS_IN_BATCH - 1 - place);
    }
    EXPECT_EQUAL(wrong, 0);
}

/* A hundred tests, each after a pause of which it has a CPU for `busy`. The last succeeds. */
static double computation_between_tests(int64_t pause, int64_t busy)
{
    begin(1);
    begin_rank(0);
    for (int i = 1; i <= 100; i++) {
        if (i % 4 == 0)
            gnmpii_record_cpu_used(builder, 4 * busy);
        call_as(i < 100 ? GNMPII_CALL_POLL : GNMPII_CALL_MODELLED, i * pause, i * pause);
    }
    finalize(100 * pause);
    return measure(0).computation / (double)pause;
}

static void a_loop_that_spins_or_sleeps_between_tests_only_waits(void)
{
    EXPECT_EQUAL(computation_between_tests(2000, 2000), 1);
    EXPECT_EQUAL(computation_between_tests(MS, 10000), 1);
    EXPECT_EQUAL(computation_between_tests(20000, 20000), 100);
    EXPECT_EQUAL(computation_between_tests(MS, MS / 8), 100); /* Work, on a busy machine. */
}

/* Three hundred quick tests, with one pause of 10 ms among them. */
static double computation_with_long_pause(int64_t busy)
{
    begin(1);
    begin_rank(0);
    for (int64_t i = 0; i < 300; i++) {
        int64_t time = 1000 * i + (i >= 150 ? 10 * MS - 1000 : 0);
        if (i == 150)
            gnmpii_record_cpu_used(builder, busy);
        call_as(i < 299 ? GNMPII_CALL_POLL : GNMPII_CALL_MODELLED, time, time);
    }
    return measure(0).computation;
}

static void work_in_a_waiting_loop_is_kept(void)
{
    EXPECT_EQUAL(computation_with_long_pause(10 * MS), 10 * MS);
    EXPECT_EQUAL(computation_with_long_pause(MS / 5), 0); /* It had lost its CPU. */
}

static void a_killed_run_says_where_each_rank_was(void)
{
    begin(3);
    begin_rank(0);
    gnmpii_record_unfinished_call(builder, 0, 0);
    begin_rank(1);
    call_as(GNMPII_CALL_POLL, 1, 2);
    begin_rank(2);
    CU_ASSERT(measure(0).uncertain > 0 && replay().overlap.uncertain > 0);
    REQUIRE(gnmpi_recording_run(recording).unfinished_calls == 3);
    for (int rank = 0; rank < 3; rank++) {
        gnmpi_unfinished_call where = gnmpi_recording_unfinished_call(recording, (size_t)rank);
        CU_ASSERT(where.rank == rank && where.returned == (rank == 2));
    }
}

/* Threads */

/* A thread of rank 0 receives what rank 1 sent after 5 ms, which took until 50. Then its first thread sends. */
static void begin_with_helper(int64_t sent)
{
    begin(2);
    begin_rank(0);
    thread = 1;
    blocking(GNMPII_RECEIVE, 1, 0, 50 * MS);
    thread = 0;
    blocking(GNMPII_SEND, 1, sent, sent);
    finalize(sent);
    begin_rank(1);
    blocking(GNMPII_SEND, 0, 5 * MS, 5 * MS);
    blocking(GNMPII_RECEIVE, 0, 5 * MS, sent);
    finalize(sent);
}

static void a_thread_that_waits_for_another_does_not_compute(void)
{
    begin_with_helper(50 * MS + 1000);
    EXPECT_EQUAL(replay().time, (5 + 1 + 1) * MS + 1000);
    EXPECT_EQUAL(measure(0).computation, 1000);
    begin_with_helper(52 * MS); /* Too late to have been woken. */
    EXPECT_EQUAL(replay().time, (52 + 1) * MS);
    CU_ASSERT(replay().overlap.hidden >= MS);
}

static void what_another_thread_may_hide_is_uncertain(void)
{
    begin(2);
    for (int rank = 0; rank < 2; rank++) {
        begin_rank(rank);
        if (rank == 0)
            gnmpii_record_unseen_threads(builder);
        start(GNMPII_SEND, 1 - rank, GNMPII_BLOCKING);
        blocking(GNMPII_RECEIVE, 1 - rank, 0, 9 * MS);
        finalize(9 * MS);
    }
    CU_ASSERT(measure(0).uncertain == MS && measure(0).exposed == 0 && measure(1).exposed == MS);
    CU_ASSERT(replay().overlap.uncertain == MS && replay().overlap.exposed == MS);
}

enum { RANKS = 3, THREADS = 3, EVENTS = 40 };

typedef struct step {
    int rank;
    gnmpii_made_call call;
    gnmpii_started started;
} step;

static struct {
    uint64_t seed, draws;
    int64_t clocks[RANKS][THREADS];
    step steps[RANKS * EVENTS];
    size_t count;
} made;

static int draw(int bound)
{
    return (int)(gni_splitmix_fraction(made.seed, (uint32_t)made.draws++) * bound);
}

/* The last rank has one thread. */
static step *add_step(int rank, gnmpii_started started)
{
    int own = rank < RANKS - 1 ? draw(THREADS) : 0;
    int64_t from = made.clocks[rank][own] + (1 << draw(14));
    step *added = &made.steps[made.count++];
    *added = (step){rank, {0, (uint32_t)own, GNMPII_CALL_MODELLED, from, from}, started};
    return added;
}

static void end_step(step *own, const step *awaited)
{
    own->call.end = gnmpii_later_time(own->call.begin, awaited->call.begin) + (1 << draw(14));
    made.clocks[own->rank][own->call.thread] = own->call.end;
}

/* Events in one order that all threads follow, so the program is correct without any buffering. In the run, though,
 * senders and roots go on at once, and all messages are alike. */
static void add_event(void)
{
    int from = draw(RANKS), to = (from + 1 + draw(RANKS - 1)) % RANKS;
    bool is_message = draw(5) > 0;
    gnmpii_started sent = {GNMPII_SEND, .comm = world, .peer = to, .bytes = 8};
    gnmpii_started received = {GNMPII_RECEIVE, .comm = world, .peer = from};
    if (!is_message)
        sent = received = (gnmpii_started){GNMPII_COLLECTIVE, .comm = gnmpii_record_duplicate(builder, world),
                                           .peer = from, .tag = GNMPI_BCAST, .bytes = 8};
    step *source = add_step(from, sent);
    end_step(source, source);
    for (int rank = 0; rank < RANKS; rank++)
        if (is_message ? rank == to : rank != from)
            end_step(add_step(rank, received), source);
}

static int by_end(const void *first, const void *second)
{
    int64_t a = ((const step *)first)->call.end, b = ((const step *)second)->call.end;
    return (a > b) - (a < b);
}

static void begin_with_random_threads(uint64_t seed)
{
    made = (__typeof__(made)){.seed = seed};
    begin(RANKS);
    for (int i = 0; i < EVENTS; i++)
        add_event();
    qsort(made.steps, made.count, sizeof *made.steps, by_end);
    for (int rank = 0; rank < RANKS; rank++) {
        begin_rank_on(rank, seed % 2 == 0 || rank == 0 ? "here" : "there");
        for (const step *each = made.steps; each < made.steps + made.count; each++) {
            if (each->rank == rank) {
                gnmpii_record_start(builder, &each->started);
                gnmpii_record_call(builder, each->call);
            }
        }
        finalize(made.steps[made.count - 1].call.end);
    }
}

static void a_correct_program_with_threads_never_deadlocks(void)
{
    int failures = 0;
    for (uint64_t seed = 0; seed < 500; seed++) {
        gnmpi_result result;
        begin_with_random_threads(seed);
        failures += replay_with("S", "0", &result) != GN_OK;
        failures += replay_with("progress", "cpu", &result) != GN_OK;
    }
    EXPECT_EQUAL(failures, 0);
}

static void threads_elsewhere_do_not_hide_a_programs_own_deadlock(void)
{
    begin(3);
    for (int rank = 0; rank < 2; rank++) {
        begin_rank(rank);
        blocking(GNMPII_SEND, 1 - rank, 0, 1);
        blocking(GNMPII_RECEIVE, 1 - rank, 1, 2);
        finalize(2);
    }
    begin_rank(2);
    thread = 1;
    call(0, 1);
    finalize(2);
    gnmpi_result result;
    EXPECT_EQUAL(replay().time, MS);
    CU_ASSERT(replay_with("S", "0", &result) != GN_OK);
}

int main(void)
{
    return RUN_TESTS(
        TEST(a_synchronous_send_waits_for_its_receive), TEST(a_probe_waits_for_its_message),
        TEST(a_one_sided_transfer_needs_its_target_only_if_it_did), TEST(time_that_a_call_keeps_is_not_computation),
        TEST(communicators_have_no_limit_and_stay_apart), TEST(a_receive_takes_the_first_message_of_its_tag),
        TEST(a_loop_that_spins_or_sleeps_between_tests_only_waits), TEST(work_in_a_waiting_loop_is_kept),
        TEST(a_killed_run_says_where_each_rank_was), TEST(a_thread_that_waits_for_another_does_not_compute),
        TEST(what_another_thread_may_hide_is_uncertain), TEST(a_correct_program_with_threads_never_deadlocks),
        TEST(threads_elsewhere_do_not_hide_a_programs_own_deadlock));
}
