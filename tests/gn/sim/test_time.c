/* A model runs alike in any unit of time. The run in whole numbers, whose sums are exact, is the reference. */
#include "base/array.h"
#include "base/splitmix.h"
#include "base/text.h"
#include "tests/gn/script/scripts.h"
#include "tests/scratch.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

typedef struct event {
    double time;
    gn_index place;
    uint64_t token;
} event;

typedef GNI_ARRAY(event) trace;

static const char *const UNITS[] = {"0.1", "0.0011", "1e-9", "7e-30", "1.1e24", "1/3", "1/60", "1/1048576"};

#define LINK(id, from, to, attributes)                                                                                 \
    "<transition id='" id "' " attributes "><inputs><input ref='" from "'/></inputs><outputs><output ref='" to "'/>"   \
    "<output ref='" id "_lost'/></outputs><predicates default='true'/></transition>"

/* Every kind of time is a parameter times the unit u. The servers have no waiting room, so each tie decides a fate. */
static const char MODEL[] =
    "<gn clock='event' timeStart='start * u' time='(start + length) * u'><params>%s</params><places>"
    "<place id='door'/><place id='desk' priority='1' capacity='1' delay='a * u'/>"
    "<place id='oven' priority='2' capacity='1' char='token.hold(b * u)'/>"
    "<place id='shelf' priority='3' capacity='1' subnet='%s'/><place id='out'/>"
    "<place id='A_lost'/><place id='B_lost'/><place id='C_lost'/><place id='D_lost'/></places><transitions>" //
    LINK("A", "door", "desk", "") LINK("B", "desk", "oven", "startTime='(start + c) * u' lifeTime='(length - a) * u'")
        LINK("C", "oven", "shelf", "startTime='start * u' theta2='d * u' theta1='time + c * u'")
            LINK("D", "shelf", "out", "") //
    "</transitions><tokens><generator id='g' host='door' interval='e * u' entering='(start + a) * u'/>"
    "<generator id='p' host='door' period='f * u' entering='start * u' leaving='(start + 20 * f) * u'/>"
    "<token id='t' host='oven' entering='(start + 3 * e) * u' leaving='(start + 3 * e + b) * u'/></tokens></gn>";

static const char SUBNET[] =
    "<gn clock='event' timeStart='start * u' charOnEntry='true'><params>%s</params><places>"
    "<place id='in' delay='c * u'/><place id='wait' delay='a * u'/><place id='end'/><place id='X_lost'/>"
    "<place id='Y_lost'/></places><transitions>" LINK("X", "in", "wait", "") LINK("Y", "wait", "end", "") //
    "</transitions></gn>";

static void record(gn_sim *sim, const gn_event *happened, void *user)
{
    const char *id = gn_token_id(sim, happened->token);
    uint64_t token = (uint64_t)id[0] << 32 | (id[1] != '\0' ? strtoul(id + 2, NULL, 10) : 0);
    if (happened->kind != GN_EVENT_LEAVE) /* Those of one step have no order. */
        REQUIRE(GNI_PUSH(*(trace *)user, (event){happened->time, happened->place, token}));
}

static trace run_in_unit(uint64_t seed, const char *unit, int length)
{
    gni_text params = {0}, xml = {0};
    int start = seed % 2 == 0 ? 0 : (int)(gni_splitmix(seed, 9) % 2000) - 100;
    gni_text_printf(&params, "<param name='u' value='%s'/><param name='start' value='%d'/>", unit, start);
    gni_text_printf(&params, "<param name='length' value='%d'/>", length);
    for (int i = 0; i < 6; i++)
        gni_text_printf(&params, "<param name='%c' value='%d'/>", 'a' + i, 1 + (int)(gni_splitmix(seed, i) % 7));
    gni_text_printf(&xml, SUBNET, params.items);
    const char *subnet = write_scratch_file("inner.xml", xml.items);
    xml.count = 0;
    gni_text_printf(&xml, MODEL, params.items, subnet);

    gn_net *net = NULL;
    gn_sim *sim = NULL;
    gn_error error = {0};
    trace events = {0};
    if (gn_net_parse(xml.items, xml.count, "model.xml", NULL, &net, &error) == GN_OK &&
        gn_sim_create(net, NULL, &sim, &error) == GN_OK) {
        gn_sim_observe(sim, &(gn_observer){.on_event = record, .user = &events});
        gn_sim_run(sim, &error);
    }
    EXPECT_TEXT(error.message, "");
    gn_sim_destroy(sim);
    gn_net_destroy(net);
    free(params.items);
    free(xml.items);
    return events;
}

static void expect_same_trace(uint64_t seed, const char *unit, int length)
{
    trace whole = run_in_unit(seed, "1", length), scaled = run_in_unit(seed, unit, length);
    double size = strchr(unit, '/') != NULL ? 1 / strtod(unit + 2, NULL) : strtod(unit, NULL);
    size_t same = 0;
    while (same < whole.count && same < scaled.count && whole.items[same].place == scaled.items[same].place &&
           whole.items[same].token == scaled.items[same].token &&
           fabs(scaled.items[same].time / size - whole.items[same].time) <= 1e-15 * fabs(whole.items[same].time))
        same++;
    if (same != whole.count || same != scaled.count)
        printf("\nseed %llu, unit %s: event %zu differs", (unsigned long long)seed, unit, same);
    CU_ASSERT(same == whole.count && same == scaled.count && same > 20);
    free(whole.items);
    free(scaled.items);
}

static void the_unit_does_not_change_a_trace(void)
{
    for (uint64_t seed = 0; seed < 40; seed++)
        for (size_t unit = 0; unit < GNI_LENGTH(UNITS); unit++)
            expect_same_trace(seed, UNITS[unit], 300);
}

static script_outcome expect_no_error(script_outcome outcome)
{
    EXPECT_TEXT(outcome.errors, "");
    REQUIRE(outcome.sim != NULL);
    return outcome;
}

static uint64_t entered(script_outcome outcome, gn_index place)
{
    return gn_sim_place_statistics(outcome.sim, place).entered;
}

static void ties_survive_a_million_sums(void)
{
    static const char GENERATOR[] = "<gn clock='event'><places><place id='b'/></places><tokens><generator id='g' "
                                    "host='b' interval='%s' count='%d'/></tokens></gn>";
    static const char *const times[][2] = {{"0.1", "0.3"}, {"0.0011", "0.0033"}, {"1/60", "3 * (1/60)"}};
    for (size_t i = 0; i < GNI_LENGTH(times); i++) {
        script_outcome outcome = expect_no_error(run_model_format(GENERATOR, times[i][0], 1000003));
        double many_sums = gn_sim_time(outcome.sim);
        outcome = expect_no_error(run_model_format(GENERATOR, times[i][1], 333335));
        EXPECT_EQUAL(gn_sim_time(outcome.sim), many_sums);
        EXPECT_EQUAL(many_sums, ((double[]){100000.2, 1100.0022, 16666.7})[i]);
    }
}

static void times_that_differ_keep_their_order(void)
{
    static const char *const pairs[][2] = {{"1", "1.000000000001"},
                                           {"8000000000000000", "8000000000000001"},
                                           {"1700000000.123455", "1700000000.123456"},
                                           {"1e-30", "1.00001e-30"}};
    for (size_t i = 0; i < GNI_LENGTH(pairs); i++) {
        script_outcome outcome = expect_no_error(run_model_format(
            "<gn clock='event'><places><place id='a'/><place id='b'/><place id='Z_lost'/></places>"
            "<transitions>" LINK("Z", "a", "b",
                                 "") "</transitions><tokens><token id='late' host='a' entering='%s' "
                                     "priority='1'/><token id='early' host='a' entering='%s'/></tokens></gn>",
            pairs[i][1], pairs[i][0]));
        CU_ASSERT(strstr(outcome.trace, "early") < strstr(outcome.trace, "late"));
    }
}

static void a_periodic_generator_makes_a_token_for_each_period(void)
{
    static const struct {
        const char *net, *period;
        int tokens;
    } cases[] = {{"time='100'", "2.5", 40},
                 {"time='100' clock='event'", "2.5", 40},
                 {"time='10'", "0.5", 19}, /* The last step is at 9. */
                 {"time='10' timeStart='0.5'", "1", 9},
                 {"time='2.1' clock='event'", "0.7", 3},
                 {"time='3' timeStep='0.1'", "0.3", 10}};
    for (size_t i = 0; i < GNI_LENGTH(cases); i++)
        EXPECT_EQUAL(entered(expect_no_error(run_model_format(
                                 "<gn %s><places><place id='a'/></places><tokens><generator id='g' host='a' "
                                 "period='%s'/></tokens></gn>",
                                 cases[i].net, cases[i].period)),
                             0),
                     cases[i].tokens);
}

static void a_script_sees_an_age_that_has_been_reached(void)
{
    static const char *const tests[] = {"time - token.since >= 0.2", "time >= token.since + 0.2",
                                        "0.2 == gn.time - token.since", "!(time - token.since > 2 * 0.1)",
                                        "const age = time - token.since; age >= 0.2"};
    for (size_t i = 0; i < GNI_LENGTH(tests); i++) {
        script_outcome outcome = expect_no_error(run_model_format(
            "<gn clock='event' charOnEntry='true'><places><place id='oven' char='token.since = time' delay='0.2'/>"
            "<place id='out'/></places><transitions><transition id='Z' moves='all'><inputs><input ref='oven'/></inputs>"
            "<outputs><output ref='out'/></outputs><predicates default='%s'/></transition></transitions><tokens>"
            "<token id='loaf' host='oven' entering='0.5'/>"
            "<generator id='g' host='oven' interval='exponential(10)' count='20000'/></tokens></gn>",
            tests[i]));
        EXPECT_EQUAL(entered(outcome, 1), 20001);
    }
}

int main(void)
{
    enter_scratch_folder();
    return RUN_TESTS(TEST(the_unit_does_not_change_a_trace), TEST(ties_survive_a_million_sums),
                     TEST(times_that_differ_keep_their_order), TEST(a_script_sees_an_age_that_has_been_reached),
                     TEST(a_periodic_generator_makes_a_token_for_each_period));
}
