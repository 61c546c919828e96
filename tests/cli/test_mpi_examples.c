/* The paper's nets, and the overlap of any net, against closed forms. */
#include "tests/gnrun.h"

#include <math.h>
#include <stdio.h>

#define EXAMPLES SOURCE_DIR "/examples/mpi/"

static const cJSON *run_example(const char *path, const char *settings)
{
    gnrun_result result = RUN_GNRUN(path, "--json", "--set", settings);
    EXPECT_STATUS(result, 0);
    EXPECT_CONTAINS(RUN_GNRUN("check", path).out, ": 0 errors, 0 warnings");
    return result.json;
}

static void the_last_token_holds_the_measured_degrees(void)
{
    const struct {
        const char *settings, *place;
        double time, mu, nu, pi;
    } cases[] = {
        {"n=3", "l_13", 12, 0.8, 0.2, 0},
        {"n=0,tx=3", "l_4", 10, 0.3, 0.7, 0},
        {"n=1,tx=4,delay_comp=0.5", "l_7", 10, 0.4, 0.4, 0.2},
        {"n=500,tx=4,tyc=6,delay_comp=0.25,delay_comm=0.5", "l_1504", 12, 4.0 / 12, 3.0 / 12, 5.0 / 12},
        {"tyh=0,tyc=0", "l_13", 10, 0, 1, 0},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        const cJSON *result = run_example(EXAMPLES "overlap.xml", cases[i].settings);
        EXPECT_EQUAL(json_length(result, "tokens"), 1);
        EXPECT_TEXT(json_text(result, "tokens/0/place"), cases[i].place);
        EXPECT_EQUAL(json_number(result, "time"), cases[i].time);
        EXPECT_NEAR(json_number(result, "tokens/0/chars/mu"), cases[i].mu, 1e-12);
        EXPECT_NEAR(json_number(result, "tokens/0/chars/nu"), cases[i].nu, 1e-12);
        EXPECT_NEAR(json_number(result, "tokens/0/chars/pi"), cases[i].pi, 1e-12);
        EXPECT_NEAR(json_number(result, "overlap/mu"), cases[i].mu, 1e-12);
    }
}

static void a_broadcast_reaches_every_worker(void)
{
    const cJSON *result = run_example(EXAMPLES "bcast.xml", "n=6");
    EXPECT_EQUAL(json_length(result, "tokens"), 7);
    EXPECT_TEXT(json_text(result, "tokens/6/place"), "l_14");
    EXPECT_EQUAL(json_number(result, "tokens/6/chars/data/3"), 4);
    EXPECT_TEXT(json_text(result, "tokens/6/chars/datatype"), "MPI_INT");
}

static void a_send_reaches_one(void)
{
    const cJSON *result = run_example(EXAMPLES "send.xml", "n=5,dest=4");
    EXPECT_EQUAL(json_length(result, "tokens"), 1);
    EXPECT_EQUAL(json_number(result, "tokens/0/chars/rank"), 4);
    EXPECT_EQUAL(json_number(result, "tokens/0/chars/received"), 2 + 4 * 0.5);
}

static void a_receive_blocks_until_the_data_is_ready(void)
{
    const cJSON *result = run_example(EXAMPLES "recv.xml", "ready=30");
    EXPECT_EQUAL(json_number(result, "places/l_0/mean_stay"), 30);
    EXPECT_EQUAL(json_number(result, "tokens/3/chars/received"), 34);
    EXPECT_EQUAL(json_number(result, "tokens/3/chars/data/2"), 3);
}

static void a_reduction_combines_the_data(void)
{
    EXPECT_EQUAL(json_number(run_example(EXAMPLES "reduce.xml", "n=9"), "tokens/0/chars/data/2"), 3 * 55);
    EXPECT_EQUAL(json_number(run_example(EXAMPLES "reduce.xml", "op=product"), "tokens/0/chars/data/1"), 16 * 24);
    EXPECT_EQUAL(json_number(run_example(EXAMPLES "reduce.xml", "op=max"), "tokens/0/chars/data/3"), 16);
}

/* A round takes 6 to broadcast, 10 to compute and 6 to reduce. */
static void the_application_overlaps_only_with_several_jobs(void)
{
    const cJSON *alone = run_example(EXAMPLES "application.xml", "jobs=1,jitter=0");
    EXPECT_EQUAL(json_number(alone, "time"), 8 * (6 + 10 + 6));
    EXPECT_EQUAL(json_number(alone, "overlap/exposed"), 4 * 8 * 12);
    EXPECT_EQUAL(json_number(alone, "overlap/mu"), 0);
    EXPECT_NEAR(json_number(alone, "tokens/0/chars/data/1"), sqrt(2), 1e-12);

    const cJSON *together = run_example(EXAMPLES "application.xml", "n=4,jobs=3,jitter=1,rounds=10");
    CU_ASSERT(json_number(together, "overlap/mu") > 0.2 && json_number(together, "overlap/pi") > 0.1);
    for (int k = 0; k < 24; k++) {
        char path[40];
        snprintf(path, sizeof path, "tokens/%d/chars/data/%d", k / 8, k % 8);
        EXPECT_NEAR(json_number(together, path), sqrt(k + 1), 1e-12);
    }
}

/* The messages end at 2.25 and 2.75, between two steps. The computation has no end until the alarm releases it at 2. */
static void holds_count_for_as_long_as_they_last(void)
{
    const char *model = write_scratch_file(
        "holds.xml", "<gn name='holds'><transitions/><places>"
                     "<place id='x' activity='compute' delay='Infinity' estimate='1.5'/>"
                     "<place id='y' activity='communicate' delay='token.length' rank='token.rank'/>"
                     "<place id='alarm' delay='gn.tokens.work.release(); return 0'/></places><tokens>"
                     "<token id='work' host='x'/><token id='bell' host='alarm' entering='2'/>"
                     "<token id='late' host='y'><char name='length' type='double'>2.75</char>"
                     "<char name='rank' type='double'>0</char></token>"
                     "<token id='other' host='y'><char name='length' type='double'>2.25</char>"
                     "<char name='rank' type='double'>1</char></token></tokens></gn>");
    gnrun_result result = RUN_GNRUN(model, "--json");
    EXPECT_STATUS(result, 0);
    EXPECT_EQUAL(json_number(result.json, "overlap/hidden"), 1.5);
    EXPECT_EQUAL(json_number(result.json, "overlap/uncertain"), 0.5);
    EXPECT_EQUAL(json_number(result.json, "overlap/exposed"), 0.75 + 2.25);
}

static gnrun_result evaluate(const char *expression)
{
    char text[1024];
    snprintf(text, sizeof text,
             "<gn name='ifs'><places><place id='p'/></places><transitions/><tokens/><functions>"
             "const x = ifs.pair(0.5, 0.3), y = [0.2, 0.6], show = p => p.mu.toFixed(4) + ' ' + p.nu.toFixed(4);"
             "print(%s);</functions></gn>",
             expression);
    return RUN_GNRUN(write_scratch_file("ifs.xml", text), "--json");
}

static void scripts_reach_the_fuzzy_operations(void)
{
    const char *const cases[][2] = {
        {"show(ifs.sum(x, y))", "0.6000 0.1800\n"},
        {"show(ifs.power(x, 2))", "0.2500 0.5100\n"},
        {"show(ifs.F(x, 0.25, 0.5))", "0.5500 0.4000\n"},
        {"ifs.complement([x, y]).map(show).join()", "0.3000 0.5000,0.6000 0.2000\n"},
        {"show(ifs.ifwa([x, y]))", "0.3675 0.4243\n"},
        {"show(ifs.weightedMean([x, y], [3, 1]))", "0.4250 0.3750\n"},
        {"ifs.hamming([x, x], [y, x], false, true).toFixed(2)", "0.15\n"},
        {"[ifs.atMost(y, x), ifs.compare(y, x), ifs.overlappedTime(3, 2, 8)].join()", "true,-1,10\n"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++)
        EXPECT_TEXT(evaluate(cases[i][0]).err, cases[i][1]);
    EXPECT_CONTAINS(evaluate("ifs.union(x, [0.7, 0.7])").err, "add up to at most 1");
    EXPECT_CONTAINS(evaluate("ifs.union(x, [x, y])").err, "two sets of one size");
    EXPECT_CONTAINS(evaluate("ifs.F(x, 0.7, 0.7)").err, "out of its range");
}

int main(void)
{
    return RUN_TESTS(TEST(the_last_token_holds_the_measured_degrees), TEST(a_broadcast_reaches_every_worker),
                     TEST(a_send_reaches_one), TEST(a_receive_blocks_until_the_data_is_ready),
                     TEST(a_reduction_combines_the_data), TEST(the_application_overlaps_only_with_several_jobs),
                     TEST(holds_count_for_as_long_as_they_last), TEST(scripts_reach_the_fuzzy_operations));
}
