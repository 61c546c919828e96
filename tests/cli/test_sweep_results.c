/* A sweep shows no number that misleads, and loses no rows. */
#include "tests/gnrun.h"

#include <gnet/gn.h>

#include <math.h>

#define DATA SOURCE_DIR "/tests/data/"

static const char CUT_OFF[] = DATA "sweeps/default-horizon.xml", LOCKS[] = DATA "sweeps/deadlock-or-finish.xml",
                  QUEUE[] = DATA "released/queue.xml";

static const cJSON *metric(gnrun_result result, int point, const char *name)
{
    const cJSON *points = json_at(parse_json(result.out), "points");
    const cJSON *found = cJSON_GetObjectItem(json_at(cJSON_GetArrayItem(points, point), "metrics"), name);
    REQUIRE(found != NULL);
    return found;
}

static void a_run_that_the_default_horizon_cuts_off_fails(void)
{
    gnrun_result result = RUN_GNRUN("sweep", CUT_OFF, "--vary", "n=10,100,1000", "--json");
    EXPECT_STATUS(result, 1);
    EXPECT_EQUAL(json_number(parse_json(result.out), "failed"), 2);
    EXPECT_CONTAINS(result.err, "`time`, or the sweep an --until");
    result = RUN_GNRUN("sweep", CUT_OFF, "--vary", "n=1000", "--until", "inf", "--json");
    EXPECT_EQUAL(json_number(metric(result, 0, "tokens_left"), "mean"), 1000);
    result = RUN_GNRUN("sweep", CUT_OFF, "--vary", "n=1000", "--until", "256", "--json");
    EXPECT_STATUS(result, 0);
    EXPECT_EQUAL(json_number(metric(result, 0, "stuck"), "mean"), 0); /* Those that wait will have their turn. */
}

static void stuck_tells_a_deadlock_from_a_finish(void)
{
    gnrun_result result = RUN_GNRUN("sweep", LOCKS, "--vary", "lag=0,1", "--json");
    EXPECT_EQUAL(json_number(metric(result, 0, "stuck"), "mean"), 2);
    EXPECT_EQUAL(json_number(metric(result, 1, "stuck"), "mean"), 0);
    EXPECT_EQUAL(json_length(parse_json(RUN_GNRUN(LOCKS, "--set", "lag=0", "--json").out), "stuck"), 2);
    EXPECT_CONTAINS(RUN_GNRUN("sweep", LOCKS, "--vary", "lag=0,1").out, "stuck");
}

static void a_characteristic_is_the_tokens_or_the_places_or_an_error(void)
{
    write_scratch_file("tank.xml", "<gn time='3'><places><place id='a'/></places>"
                                   "<functions>gn.places.a.level = 7</functions></gn>");
    gnrun_result result = RUN_GNRUN("sweep", "tank.xml", "--chars", "level", "--json");
    EXPECT_EQUAL(json_number(metric(result, 0, "chars.level"), "mean"), 7);
    result = RUN_GNRUN("sweep", "tank.xml", "--chars", "levle");
    EXPECT_STATUS(result, 1);
    EXPECT_CONTAINS(result.err, "'levle'");
}

static void released_rows_are_kept_where_they_still_hold(void)
{
    write_scratch_file("q.csv", read_whole_file(DATA "released/sweep.csv"));
    gnrun_result result =
        RUN_GNRUN("sweep", QUEUE, "--vary", "servers=1,2", "--set", "customers=200", "--runs", "3", "-o", "q.csv");
    EXPECT_CONTAINS(result.out, "6 from before");
    EXPECT_CONTAINS(read_whole_file("q.csv"), "done.mean_stay,stuck,error,sweep\n");

    write_scratch_file("locks.csv", read_whole_file(DATA "sweeps/deadlock-or-finish.csv"));
    EXPECT_CONTAINS(RUN_GNRUN("sweep", LOCKS, "--vary", "lag=0,1", "-o", "locks.csv").out, "1 from before");
    EXPECT_STATUS(RUN_GNRUN("sweep", LOCKS, "--vary", "lag=0,1", "-o", "fresh.csv"), 0);
    EXPECT_TEXT(read_whole_file("locks.csv"), read_whole_file("fresh.csv"));

    write_scratch_file("cut.csv", read_whole_file(DATA "sweeps/default-horizon.csv"));
    EXPECT_CONTAINS(RUN_GNRUN("sweep", CUT_OFF, "--vary", "n=10,100", "-o", "cut.csv").out, "1 failed, 1 from before");
}

static bool start_a_rival(const gn_sweep_tally *tally, void *refusals)
{
    (void)tally;
    gnrun_result result = RUN_GNRUN("sweep", LOCKS, "-o", "./shared.csv", "--overwrite");
    *(int *)refusals += result.status == 1 && strstr(result.err, "is being written by another command") != NULL;
    return false;
}

static void a_second_sweep_with_the_same_file_is_refused(void)
{
    int refusals = 0;
    gn_sweep_options options = {.runs = 1, .output = "shared.csv", .keep_going = start_a_rival, .user = &refusals};
    gn_sweep *sweep;
    REQUIRE(gn_sweep_create(&options, &sweep, NULL) == GN_OK);
    EXPECT_EQUAL(gn_sweep_run_model(sweep, &(gn_model_study){.file = LOCKS}, NULL), GN_OK);
    gn_sweep_destroy(sweep);
    EXPECT_EQUAL(refusals, 1);
    EXPECT_STATUS(RUN_GNRUN("sweep", LOCKS, "-o", "shared.csv", "--overwrite"), 0);
}

static void overwriting_spares_models_late_inputs_and_good_rows(void)
{
    const char *inner = "<gn fundefs='code'><places><place id='in'/></places></gn>", *code = "function f() {}";
    write_scratch_file("inner.xml", inner);
    write_scratch_file("code", code);
    write_scratch_file("late.xml", "<gn><params><param name='n' value='0'/></params><places><place id='a'/></places>"
                                   "<functions>(defun GNInit \"\" () () (if (> n 0) (gn-embed \"inner.xml\") 0))"
                                   "</functions></gn>");
    EXPECT_CONTAINS(RUN_GNRUN("sweep", "late.xml", "--overwrite", "-o", "inner.xml").err, "is a model");
    EXPECT_STATUS(RUN_GNRUN("sweep", "late.xml", "--vary", "n=0,1", "--runs", "999", "--overwrite", "-o", "code"), 2);
    EXPECT_TEXT(read_whole_file("inner.xml"), inner);
    EXPECT_TEXT(read_whole_file("code"), code);

    EXPECT_STATUS(RUN_GNRUN("sweep", CUT_OFF, "--set", "n=5", "-o", "good.csv"), 0);
    const char *good = read_whole_file("good.csv");
    EXPECT_CONTAINS(RUN_GNRUN("sweep", CUT_OFF, "--overwrite", "-o", "good.csv").err, "is left as it was");
    EXPECT_TEXT(read_whole_file("good.csv"), good);
}

static void a_key_without_effect_is_pointed_out(void)
{
    gnrun_result result =
        RUN_GNRUN("sweep", "mpi", "--pattern", "bcast", "--machine", "cluster", "--ranks", "8", "--vary", "L=1,9");
    EXPECT_CONTAINS(result.err, "no message leaves its node");
    result = RUN_GNRUN("sweep", "mpi", "--pattern", "bcast", "--machine", "cluster", "--vary", "ranks=8,512,L=1,9");
    EXPECT_TEXT(result.err, "");
}

static void any_result_gives_a_figure_by_its_path(void)
{
    gn_net *net;
    gn_sim *sim;
    gn_load_options options = {.params = &(gn_setting){"lag", "0"}, .param_count = 1};
    REQUIRE(gn_net_load(LOCKS, &options, &net, NULL) == GN_OK && gn_sim_create(net, NULL, &sim, NULL) == GN_OK);
    EXPECT_EQUAL(gn_sim_run(sim, NULL), GN_OK);
    gn_figure wanted[] = {{.path = "places.pA.tokens"}, {.path = "stuck"}, {.path = "moves"}, {.path = "overlap.mu"}};
    gn_sink *figures = gn_figures_open(wanted, 4);
    gn_sim_describe(sim, figures);
    gn_error error;
    EXPECT_EQUAL(gn_figures_close(figures, &error), GN_ERR_ARGUMENT);
    EXPECT_CONTAINS(error.message, "'overlap.mu'");
    CU_ASSERT(wanted[0].value == 1 && wanted[1].value == 2 && wanted[2].value == 2 && isnan(wanted[3].value));
    gn_sim_destroy(sim);
    gn_net_destroy(net);
}

int main(void)
{
    enter_scratch_folder();
    return RUN_TESTS(TEST(a_run_that_the_default_horizon_cuts_off_fails), TEST(stuck_tells_a_deadlock_from_a_finish),
                     TEST(a_characteristic_is_the_tokens_or_the_places_or_an_error),
                     TEST(released_rows_are_kept_where_they_still_hold),
                     TEST(a_second_sweep_with_the_same_file_is_refused),
                     TEST(overwriting_spares_models_late_inputs_and_good_rows),
                     TEST(a_key_without_effect_is_pointed_out), TEST(any_result_gives_a_figure_by_its_path));
}
