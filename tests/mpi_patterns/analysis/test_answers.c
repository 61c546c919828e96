#include "tests/mpi_patterns/run/runs.h"

#include <math.h>
#include <string.h>

typedef struct watcher {
    ifs_meter *meter;
    size_t departures, receipts;
    double reached;
} watcher;

static void on_busy(const ifs_activity *activity, uint32_t operation, void *user)
{
    (void)operation;
    EXPECT_EQUAL(ifs_meter_add(((watcher *)user)->meter, activity), GN_OK);
}

static void on_departure(uint32_t send, int from, int to, double time, void *user)
{
    (void)send, (void)from, (void)to, (void)time;
    ((watcher *)user)->departures++;
}

static void on_receipt(uint32_t send, uint32_t receive, double time, void *user)
{
    (void)send, (void)receive, (void)time;
    ((watcher *)user)->receipts++;
}

static void on_step(const gnmpi_path_step *step, void *user)
{
    watcher *seen = user;
    EXPECT_EQUAL(step->end, seen->reached);
    seen->reached = step->start;
}

static void check_answers(const gnmpi_schedule *schedule, const gnmpi_machine *machine)
{
    watcher seen = {.meter = ifs_meter_create(0)};
    gnmpi_run *run;
    gnmpi_result result;
    REQUIRE(seen.meter != NULL && gnmpi_run_create(schedule, machine, NULL, &run, NULL) == GN_OK);
    gnmpi_run_observe(run, &(gnmpi_observer){on_busy, on_departure, on_receipt, &seen});
    EXPECT_EQUAL(gnmpi_run_finish(run, &result, NULL), GN_OK);
    EXPECT_EQUAL(seen.departures, gnmpi_schedule_messages(schedule));
    EXPECT_EQUAL(seen.receipts, result.messages);

    double tolerance = 1e-9 * result.time, sum = 0;
    for (int part = 0; part < GNMPI_PARTS; part++)
        sum += result.path[part];
    EXPECT_NEAR(sum, result.time, tolerance);
    seen.reached = result.time;
    gnmpi_run_walk_path(run, on_step, &seen);
    EXPECT_NEAR(seen.reached, 0, tolerance);
    CU_ASSERT(result.perfect_time <= result.time && result.perfect_time >= result.time / 2 - tolerance);

    ifs_meter_advance(seen.meter, INFINITY);
    EXPECT_NEAR(ifs_meter_read(seen.meter).hidden, result.overlap.hidden, tolerance);
    EXPECT_NEAR(ifs_meter_read(seen.meter).uncertain, result.overlap.uncertain, tolerance);
    CU_ASSERT(gnmpi_machine_overruns(machine) || result.overlap.uncertain == 0);
    ifs_meter_destroy(seen.meter);
    gnmpi_run_destroy(run);
}

static void the_critical_path_reaches_back_to_time_zero(void)
{
    const char *const machines[] = {"L=200 o=100 g=100 G=2 S=100", "L=0 o=0 g=0 G=0 S=0",
                                    "L=30 o=7 g=400 G=1 O=3 S=200",
                                    "L=99.5 o=20 g=10 G=0.3 O=0.1 S=150 jitter=0.5 delay_comp=0.1 delay_comm=0.2",
                                    "L=900 o=0 G=9 S=120 ranks_per_node=2 node.L=10 node.G=0.5 node.S=250"};
    unsigned short seed[3] = {5};
    for (int trial = 0; trial < 600; trial++) {
        schedule_shape shape = {1 + trial % 7, 50, 1 + trial % 2, 1 + trial / 2 % 2, .linked = 0.6};
        gnmpi_schedule *schedule = random_schedule(shape, seed);
        gnmpi_machine machine = machine_with(machines[trial % 5]);
        for (machine.progress = GNMPI_OFFLOAD; machine.progress <= GNMPI_CPU; machine.progress++)
            check_answers(schedule, &machine);
        gnmpi_schedule_destroy(schedule);
    }
}

static void the_worst_ranks_and_operations_are_named(void)
{
    test_run run = run_goal("num_ranks 3\n"
                            "rank 0 {\nc: calc 9000\ns: send 11b to 1\ns requires c\n}\n"
                            "rank 1 {\nr: recv 11b from 0\ns: send 1001b to 2\ns requires r\n}\n"
                            "rank 2 {\nidle: calc 5\nr: recv 1001b from 1\n}\n",
                            "");
    const double path[GNMPI_PARTS] = {9000, 4 * 1500, 2 * 2500, 60 + 6000, 0};
    for (int part = 0; part < GNMPI_PARTS; part++)
        EXPECT_EQUAL(run.result.path[part], path[part]);
    EXPECT_EQUAL(run.result.perfect_time, 6000 + 5000 + 6060);
    REQUIRE(run.result.worst_message_count == 2 && run.result.worst_computation_count == 1);
    EXPECT_EQUAL(run.result.worst_messages[0].operation, 3);
    EXPECT_EQUAL(run.result.worst_messages[0].time, 3000 + 2500 + 6000);
    EXPECT_EQUAL(run.result.worst_computations[0].operation, 0);
    EXPECT_EQUAL(run.result.worst_rank_count, 3);
    CU_ASSERT(memcmp(run.result.worst_ranks, (int[]){1, 2, 0}, 3 * sizeof(int)) == 0);
}

static void a_deadlock_lists_its_cycle_first(void)
{
    const char *const text = "num_ranks 3\n"
                             "rank 0 {\nrecv 8b from 2\n}\n"
                             "rank 1 {\na: send 100000b to 2\nb: recv 100000b from 2\nb requires a\n}\n"
                             "rank 2 {\na: send 100000b to 1\nb: recv 100000b from 1\nb requires a\n}\n";
    const char *const rules[] = {"progress=offload", "progress=in-call", "progress=cpu"};
    for (int rule = 0; rule < 3; rule++) {
        gn_error error = run_goal(text, rules[rule]).error;
        EXPECT_EQUAL(error.status, GN_ERR_RUN);
        EXPECT_TEXT(error.message, "t.goal:11: deadlock: 3 of 3 ranks can never finish\n"
                                   "  t.goal:11: rank 2 waits for rank 1 to receive (a: send 100000b to 1 tag 0)\n"
                                   "  t.goal:6: rank 1 waits for rank 2 to receive (a: send 100000b to 2 tag 0)\n"
                                   "  t.goal:3: rank 0 waits for rank 2 to send (recv 8b from 2 tag 0)");
    }
}

static void messages_that_fit_no_receive_are_errors(void)
{
    const struct {
        const char *receiver;
        gn_status status;
        const char *message;
    } cases[] = {
        {"", GN_ERR_MODEL, "t.goal:3: unmatched message: rank 1 never receives what rank 0 sends (send 8b to 1 tag 0)"},
        {"recv 7b from 0", GN_ERR_MODEL, "t.goal:6: a message is truncated"},
        {"recv 8b from 0 tag 2", GN_ERR_RUN, "t.goal:6: rank 1 waits for rank 0 to send, but that rank has finished"},
        {"recv 8b from -1 tag 2", GN_ERR_RUN, "t.goal:3: rank 0 has sent rank 1 a message that no receive matches"},
    };
    for (size_t i = 0; i < 2 * sizeof cases / sizeof *cases; i++) {
        char text[128];
        snprintf(text, sizeof text, "num_ranks 2\nrank 0 {\nsend 8b to 1\n}\nrank 1 {\n%s\n}\n", cases[i / 2].receiver);
        gn_error error = run_goal(text, i % 2 ? "progress=cpu" : "").error;
        CU_ASSERT(error.status == cases[i / 2].status);
        EXPECT_CONTAINS(error.message, cases[i / 2].message);
    }
}

static void the_best_algorithm_depends_on_the_size(void)
{
    gnmpi_pattern pattern = gnmpi_pattern_defaults("bcast", 64);
    gnmpi_machine machine = gnmpi_machine_defaults();
    for (pattern.bytes = 8; pattern.bytes < 10000000; pattern.bytes *= 100000) {
        gnmpi_standing *standings;
        size_t count;
        REQUIRE(gnmpi_rank_algorithms(&pattern, &machine, NULL, &standings, &count, NULL) == GN_OK && count > 2);
        CU_ASSERT_PTR_NULL(gnmpi_algorithm_name("bcast", count));
        EXPECT_EQUAL(strstr(standings[0].algorithm, "nomial") != NULL, pattern.bytes == 8);
        for (size_t i = 1; i < count; i++)
            CU_ASSERT(standings[i - 1].result.time <= standings[i].result.time);
        free(standings);
    }
}

static bool refuse_to_go_on(const gn_sim *sim, void *user)
{
    (void)user;
    return gn_sim_time(sim) == 0;
}

static void an_interrupted_run_is_no_deadlock(void)
{
    gnmpi_pattern pattern = gnmpi_pattern_defaults("pingpong", 2);
    pattern.iterations = 100000;
    gnmpi_schedule *schedule;
    REQUIRE(gnmpi_pattern_build(&pattern, &schedule, NULL) == GN_OK);
    gnmpi_machine machine = gnmpi_machine_defaults();
    gn_sim_options options = gn_sim_defaults();
    options.console.keep_going = refuse_to_go_on;
    gnmpi_result result;
    EXPECT_EQUAL(gnmpi_simulate(schedule, &machine, &options, &result, NULL), GN_OK);
    CU_ASSERT(result.interrupted && result.time > 0 && result.messages < gnmpi_schedule_messages(schedule));
    gnmpi_schedule_destroy(schedule);
}

int main(void)
{
    return RUN_TESTS(TEST(the_critical_path_reaches_back_to_time_zero), TEST(the_worst_ranks_and_operations_are_named),
                     TEST(a_deadlock_lists_its_cycle_first), TEST(messages_that_fit_no_receive_are_errors),
                     TEST(the_best_algorithm_depends_on_the_size), TEST(an_interrupted_run_is_no_deadlock));
}
