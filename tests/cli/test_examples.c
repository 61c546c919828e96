/* Every example model, against an answer that comes from elsewhere than the engine. */
#include "tests/gnrun.h"

#include <glob.h>
#include <stdio.h>
#include <string.h>

#define EXAMPLES SOURCE_DIR "/examples/"

static const cJSON *run_example(const char *path, const char *settings)
{
    gnrun_result result = settings != NULL ? RUN_GNRUN(path, "--json", "--set", settings) : RUN_GNRUN(path, "--json");
    EXPECT_STATUS(result, 0);
    EXPECT_TEXT(result.err, "");
    return result.json;
}

static void every_example_passes_the_check(void)
{
    glob_t found;
    REQUIRE(glob(EXAMPLES "*.xml", 0, NULL, &found) == 0);
    for (size_t i = 0; i < found.gl_pathc; i++)
        EXPECT_CONTAINS(RUN_GNRUN("check", found.gl_pathv[i]).out, ": 0 errors, 0 warnings");
    globfree(&found);
}

/* The tolerances of random models are about four standard errors, so that they hold for any random stream. */
static void the_queue_agrees_with_theory(void)
{
    const cJSON *one = run_example(EXAMPLES "queue.xml", NULL);
    EXPECT_NEAR(json_number(one, "mean_time_in_net"), 1 / (1 - 0.8), 0.45);
    EXPECT_NEAR(json_number(one, "places/server/mean_tokens"), 0.8, 0.01);
    EXPECT_EQUAL(json_number(one, "places/done/entered"), 200000);

    const cJSON *two = run_example(EXAMPLES "queue.xml", "servers=2");
    EXPECT_NEAR(json_number(two, "mean_time_in_net"), 1 / (1 - 0.4 * 0.4), 0.02);
}

static void a_queue_under_heavy_load_agrees_too(void)
{
    const cJSON *result = run_example(SOURCE_DIR "/tests/data/mm1.xml", NULL);
    EXPECT_NEAR(json_number(result, "mean_time_in_net"), 1 / (1 - 0.9), 0.8);
    EXPECT_EQUAL(json_number(result, "moves"), 2000000);
}

/* Service starts at 1, 6, ..., 476. The last start takes the customer who came at 464, so three are still waiting. */
static void the_bank_serves_business_first(void)
{
    const cJSON *result = run_example(EXAMPLES "bank.xml", NULL);
    EXPECT_EQUAL(json_number(result, "places/teller/entered"), 96);
    EXPECT_EQUAL(json_number(result, "places/served_business/entered"), 40);
    EXPECT_EQUAL(json_number(result, "places/served_private/entered"), 55);
    EXPECT_EQUAL(json_number(result, "places/line/tokens"), 3);
    EXPECT_EQUAL(json_number(result, "places/gave_up/entered"), 120 - 56 - 3);
    EXPECT_EQUAL(json_number(run_example(EXAMPLES "bank.xml", "tellers=2"), "places/gave_up/entered"), 0);
}

static void a_bicycle_takes_as_long_as_its_slower_part(void)
{
    const cJSON *result = run_example(EXAMPLES "assembly.xml", NULL);
    EXPECT_NEAR(json_number(result, "left/99/chars/mean_lead_time"), 3 + 2 - 6.0 / 5, 0.09);
    EXPECT_EQUAL(json_number(result, "places/delivered/entered"), 20000);
    EXPECT_NEAR(json_number(result, "places/store/mean_stay"), 8.0 / 2, 0.1);
    EXPECT_TEXT(json_text(result, "stuck/0/id"), "van");
}

static void philosophers_need_the_footman(void)
{
    const cJSON *fed = run_example(EXAMPLES "philosophers.xml", "n=7");
    EXPECT_EQUAL(json_length(fed, "left"), 7);
    EXPECT_EQUAL(json_length(fed, "tokens"), 0);
    EXPECT_EQUAL(json_number(fed, "places/eat6/entered"), 10);

    const cJSON *starved = run_example(EXAMPLES "philosophers.xml", "footman=0");
    EXPECT_TEXT(json_text(starved, "stop"), "quiescent");
    EXPECT_EQUAL(json_number(starved, "moves"), 5);
    EXPECT_EQUAL(json_length(starved, "stuck"), 5);
    EXPECT_TEXT(json_text(starved, "stuck/4/obstacle"), "predicate");
}

static void neighbours_never_eat_together(void)
{
    EXPECT_STATUS(RUN_GNRUN(EXAMPLES "philosophers.xml", "--trace", "meals.csv"), 0);
    bool eating[5] = {false};
    int meals = 0;
    for (const char *move = read_whole_file("meals.csv"); (move = strstr(move, ",move,p")) != NULL; move++) {
        const char *name = move + strlen(",move,");
        int seat = (name[1] - '0') % 5;
        eating[seat] = strncmp(name + 2, ",eat", 4) == 0;
        meals += eating[seat];
        CU_ASSERT_FALSE(eating[seat] && (eating[(seat + 1) % 5] || eating[(seat + 4) % 5]));
    }
    EXPECT_EQUAL(meals, 50);
}

static void cars_wait_for_what_is_left_of_the_red(void)
{
    const cJSON *result = run_example(EXAMPLES "traffic.xml", NULL);
    EXPECT_TEXT(json_text(result, "stop"), "condition");
    EXPECT_EQUAL(json_number(result, "time"), 1999 * 60 + 40);
    EXPECT_NEAR(json_number(result, "places/stop_line/mean_stay"), 40.0 * 40 / (2 * 60), 0.35);
}

static void fractions_are_reduced_by_the_sub_net(void)
{
    const cJSON *result = run_example(EXAMPLES "fractions.xml", NULL);
    const struct {
        const char *place;
        double top, bottom;
    } expected[] = {{"reduced", 22, 51}, {"reduced", 30, 7}, {"irreducible", 35, 64}};
    for (int i = 0; i < 3; i++) {
        const cJSON *token = cJSON_GetArrayItem(json_at(result, "tokens"), i);
        EXPECT_TEXT(json_text(token, "place"), expected[i].place);
        EXPECT_EQUAL(json_number(token, "chars/top"), expected[i].top);
        EXPECT_EQUAL(json_number(token, "chars/bottom"), expected[i].bottom);
    }
}

static void the_refinery_conserves_mass(void)
{
    const cJSON *token;
    double mass = 0;
    cJSON_ArrayForEach(token, cJSON_GetObjectItem(run_example(EXAMPLES "heavy_oil.xml", NULL), "tokens")) mass +=
        json_number(token, "chars/q");
    EXPECT_NEAR(mass, 10 * 442.81, 1e-6);
}

int main(void)
{
    return RUN_TESTS(TEST(every_example_passes_the_check), TEST(the_queue_agrees_with_theory),
                     TEST(a_queue_under_heavy_load_agrees_too), TEST(the_bank_serves_business_first),
                     TEST(a_bicycle_takes_as_long_as_its_slower_part), TEST(philosophers_need_the_footman),
                     TEST(neighbours_never_eat_together), TEST(cars_wait_for_what_is_left_of_the_red),
                     TEST(fractions_are_reduced_by_the_sub_net), TEST(the_refinery_conserves_mass));
}
