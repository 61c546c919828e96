/* Models that look right, and would run otherwise than their authors meant. */
#include "base/array.h"
#include "tests/gn/net/problem_log.h"
#include "tests/harness.h"
#include "tests/scratch.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

static problem_log heard;

static gn_net *parse_with(const char *format, const char *part)
{
    char xml[1000];
    snprintf(xml, sizeof xml, format, part);
    return parse_logged(xml, &heard);
}

static const char WITH_PARAMS[] =
    "<gn><params><param name='n' value='1'/><param name='less' value='n - 2'/><param name='again' value='less'/>"
    "<param name='filled' value='{less}'/><param name='word' type='string' value='{less}'/>"
    "<param name='none' value='-1'/><param name='same' value='none'/></params><places>%s</places></gn>";

static void only_a_written_minus_one_means_no_bound(void)
{
    static const char *const written[] = {
        "-1", "- 1", "(-1)", "none", "same", "{none}", "n > 0 ? -1 : n - 2", "-1e0", "0 || -1", "{n ? -1 : 2}"};
    static const char *const computed[] = {"n - 2",
                                           "less",
                                           "again",
                                           "filled",
                                           "{word}",
                                           "{less}",
                                           "{n - 2}",
                                           "-n",
                                           "-{n}",
                                           "~0",
                                           "0 || less",
                                           "n > 0 ? n - 2 : -1",
                                           "Math.min(none, 5)",
                                           "Math.sign(less)"};
    char place[100];
    for (size_t i = 0; i < GNI_LENGTH(written); i++) {
        snprintf(place, sizeof place, "<place id='a' capacity='%s'/>", written[i]);
        gn_net *net = parse_with(WITH_PARAMS, place);
        EXPECT_TEXT(net != NULL && isinf(gn_net_place(net, 0)->capacity) ? "no bound" : written[i], "no bound");
        gn_net_destroy(net);
    }
    for (size_t i = 0; i < GNI_LENGTH(computed); i++) {
        snprintf(place, sizeof place, "<place id='a' capacity='%s'/>", computed[i]);
        CU_ASSERT_PTR_NULL(parse_with(WITH_PARAMS, place));
        EXPECT_CONTAINS(heard.error.message, "place 'a': capacity");
    }
}

static void a_computed_minus_one_stays_one_on_its_way(void)
{
    write_scratch_file("inner.xml", "<gn><params><param name='k' value='1'/></params>"
                                    "<places><place id='a' capacity='k'/></places></gn>");
    gn_net_destroy(parse_with(WITH_PARAMS, "<place id='a' subnet='inner.xml' with='k={none}'/>"));
    EXPECT_TEXT(heard.error.message, "");
    CU_ASSERT_PTR_NULL(parse_with(WITH_PARAMS, "<place id='a' subnet='inner.xml' with='k={n - 2}'/>"));
    EXPECT_CONTAINS(heard.error.message, "inner.xml:1: place 'a': capacity");
    CU_ASSERT_PTR_NULL(
        parse_with(WITH_PARAMS, "<repeat var='i' from='less' to='0'><place id='a{i}' capacity='i'/></repeat>"));
    EXPECT_CONTAINS(heard.error.message, "place 'a-1': capacity");
    CU_ASSERT_PTR_NULL(parse_with(WITH_PARAMS,
                                  "<place id='a'/></places><transitions><transition id='Z'><inputs>a</inputs>"
                                  "<outputs>a</outputs><capacities>{less}</capacities></transition>"
                                  "</transitions><places>"));
    EXPECT_CONTAINS(heard.error.message, "capacity");

    gn_net *net;
    CU_ASSERT(gn_net_load("inner.xml", &(gn_load_options){&(gn_setting){"k", "1 - 2"}, .param_count = 1}, &net, NULL));
    REQUIRE(!gn_net_load("inner.xml", &(gn_load_options){&(gn_setting){"k", "-1"}, .param_count = 1}, &net, NULL));
    CU_ASSERT(isinf(gn_net_place(net, 0)->capacity));
    gn_net_destroy(net);
}

static bool mentions(const char *word, const char *settings, const char *place)
{
    char xml[1000];
    snprintf(xml, sizeof xml,
             "<gn %s><places><place id='a' %s/></places><tokens><token id='t' host='a'/></tokens><functions>"
             "function whole() { return 2 } function real() { return uniform(1, 2) }</functions></gn>",
             settings, place);
    gn_net_destroy(parse_logged(xml, &heard));
    EXPECT_TEXT(heard.error.message, "");
    return strstr(heard.text, word) != NULL;
}

static void real_times_on_the_default_clock_are_pointed_out(void)
{
    const char *advice = "clock=\"event\"";
    CU_ASSERT(mentions(advice, "", "delay='1 + exponential(1)'"));
    CU_ASSERT(mentions(advice, "", "delay='exponential(1)'"));
    CU_ASSERT(mentions(advice, "", "delay='0.25'"));
    CU_ASSERT(mentions(advice, "", "delay='real'"));
    CU_ASSERT(!mentions(advice, "", "delay='whole'"));
    CU_ASSERT(!mentions(advice, "", "delay='randomInt(1, 3)'"));
    CU_ASSERT(!mentions(advice, "", "delay='Math.ceil(exponential(1))'"));
    CU_ASSERT(!mentions(advice, "timeStep='0.1'", "delay='0.3'"));
    CU_ASSERT(!mentions(advice, "clock='stepped'", "delay='exponential(1)'"));
    CU_ASSERT(!mentions(advice, "clock='event'", "delay='exponential(1)'"));
}

static void a_char_that_cannot_run_is_pointed_out(void)
{
    CU_ASSERT(mentions("charOnEntry", "", "char='token.t0 = time' delay='exponential(1)'"));
    CU_ASSERT(!mentions("charOnEntry", "charOnEntry='true'", "char='token.t0 = time'"));
    CU_ASSERT(!mentions("charOnEntry", "", ""));
}

static void a_place_that_only_holds_data_needs_no_tokens(void)
{
    CU_ASSERT(mentions("unreachable", "", "delay='exponential(1)'/><place id='tank'"));
    gn_net_destroy(parse_logged("<gn><places><place id='a'/><place id='tank'><char>1</char></place></places>"
                                "<tokens><token id='t' host='a'/></tokens></gn>",
                                &heard));
    EXPECT_TEXT(heard.text, "");
}

static void a_script_in_an_attribute_keeps_its_lines(void)
{
    gn_net *net = parse_with("<gn onStart='%s'/>", "var x = 1 // one\r\n\tvar y = x &lt; &#50;");
    REQUIRE(net != NULL);
    EXPECT_TEXT(gn_net_describe(net)->on_start.script, "var x = 1 // one\n\tvar y = x < 2");
    gn_net_destroy(net);
}

static void a_file_of_another_kind_is_named(void)
{
    static const char *const files[][2] = {
        {"<pnml xmlns='http://www.pnml.org/version-2009/grammar/pnml'><net/></pnml>", "this is a Petri net in PNML"},
        {"<svg/>", "this is a drawing in SVG"},
        {"<order/>", "XML of another kind, not a generalized net in XGN: its root is <order>"},
        {"%PDF-1.4", "m.xml: is a PDF document"},
    };
    for (size_t i = 0; i < GNI_LENGTH(files); i++) {
        CU_ASSERT_PTR_NULL(parse_logged(files[i][0], &heard));
        EXPECT_CONTAINS(heard.error.message, files[i][1]);
    }
}

int main(void)
{
    return RUN_TESTS(TEST(only_a_written_minus_one_means_no_bound), TEST(a_computed_minus_one_stays_one_on_its_way),
                     TEST(real_times_on_the_default_clock_are_pointed_out), TEST(a_char_that_cannot_run_is_pointed_out),
                     TEST(a_place_that_only_holds_data_needs_no_tokens), TEST(a_script_in_an_attribute_keeps_its_lines),
                     TEST(a_file_of_another_kind_is_named));
}
