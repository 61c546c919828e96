/* Parameters, templates and <repeat>. */
#include "base/text.h"
#include "tests/gn/net/problem_log.h"
#include "tests/harness.h"

#include <pthread.h>
#include <stdio.h>
#include <string.h>

static problem_log heard;

/* A net with these places and the parameters n = 3, m = 2n and colour = red, one of which may be set. */
static gn_net *load_places(const char *places, gn_setting setting, problem_log *log)
{
    gni_text xml = {0};
    gni_text_printf(&xml,
                    "<gn><places>%s</places>\n<params><param name='n' value='3'/><param name='m' value='2 * n'/>"
                    "<param name='colour' type='string' value='red'/></params></gn>",
                    places);
    gn_load_options options = {.params = &setting, .param_count = setting.name != NULL, .reporter = log_problems(log)};
    gn_net *net;
    gn_net_parse(xml.items, xml.count, "m.xml", &options, &net, &log->error);
    free(xml.items);
    return net;
}

/* Their ids, or else what is wrong. */
static const char *ids_with(const char *places, gn_setting setting)
{
    static char ids[400];
    gn_net *net = load_places(places, setting, &heard);
    if (net == NULL)
        return heard.text;
    size_t used = 0;
    ids[0] = '\0';
    for (gn_index i = 0; i < gn_net_place_count(net) && used < sizeof ids; i++)
        used += (size_t)snprintf(ids + used, sizeof ids - used, i > 0 ? " %s" : "%s", gn_net_place(net, i)->id);
    gn_net_destroy(net);
    return ids;
}

static const char *ids_of(const char *places)
{
    return ids_with(places, (gn_setting){0});
}

static void repeats_count_inclusively_and_nest(void)
{
    EXPECT_TEXT(ids_of("<repeat var='i' from='0' to='n'><place id='p{2*i+1}'/></repeat>"), "p1 p3 p5 p7");
    EXPECT_TEXT(ids_of("<repeat var='i' from='1' to='0'><place id='p'/></repeat>"), "");
    EXPECT_TEXT(ids_of("<repeat var='i' from='m' to='1' step='-2'><place id='p{i}'/></repeat>"), "p6 p4 p2");
    EXPECT_TEXT(ids_of("<repeat var='i' from='1' to='n'><repeat var='j' from='i + 1' to='{n}'>"
                       "<place id='{i}-{j}'/></repeat><place id='r{i}'/></repeat>"),
                "1-2 1-3 r1 2-3 r2 r3");
    EXPECT_TEXT(ids_of("<repeat var='n' from='7' to='7'><place id='a{n}'/></repeat><place id='b{n}'/>"), "a7 b3");
}

static void repeats_stand_at_every_level(void)
{
    gn_net *net = parse_logged(
        "<gn><params><repeat var='i' from='1' to='2'><param name='w{i}' value='10 * i'/></repeat></params>"
        "<repeat var='s' from='0' to='1'><places><place id='a{s}'/><place id='b{s}' capacity='w2 + s'/></places>"
        "<transitions><transition id='Z{s}'><inputs><input ref='a{s}'/><input ref='b{s}'/></inputs>"
        "<outputs><output ref='a{1 - s}'/></outputs><predicates default='f{s}'/>"
        "<capacities><repeat var='i' from='1' to='2'>{s + i} </repeat></capacities></transition></transitions>"
        "<functions>function f{s}() { return time > {s}; }</functions></repeat>"
        "<tokens><token id='k' host='b0'><repeat var='i' from='1' to='3'><char name='c{i}' type='double'>w1 / i</char>"
        "</repeat></token></tokens></gn>",
        &heard);
    EXPECT_TEXT(heard.error.message, "");
    REQUIRE(net != NULL);
    EXPECT_EQUAL(gn_net_place(net, gn_net_find_place(net, "b1"))->capacity, 21);
    EXPECT_EQUAL(gn_net_transition(net, 1)->capacities[1], 3);
    EXPECT_TEXT(gn_net_code(net, 1)->text, "function f1() { return time > 1; }");
    EXPECT_EQUAL(gn_net_source(net, 0)->chars[2].number, 10.0 / 3);
    gn_net_destroy(net);
}

static void only_templates_are_expanded(void)
{
    EXPECT_TEXT(ids_of("<place id='l{3*n+4}'/><place id='l_{3}'/><place id='l_{in}'/><place id='{colour}_{{m}}'/>"),
                "l13 l_{3} l_{in} red_{6}");
    static const char *const scripts[] = {"if (time) { n; }",          "var i = 0; while (i < 2) { i++ }",
                                          "var i; if (n) { i = 1 }",   "if (n) { print(i) } else {}",
                                          "var o = {n: i}; print(o);", "if (n) { token.x += i }"};
    for (size_t k = 0; k < sizeof scripts / sizeof *scripts; k++) {
        char xml[300];
        snprintf(xml, sizeof xml,
                 "<gn><params><param name='n' value='3'/></params><repeat var='i' from='0' to='0'>"
                 "<places><place id='a'/></places><tokens><token id='k' host='a'>"
                 "<char type='string'><![CDATA[%s]]></char></token></tokens></repeat></gn>",
                 scripts[k]);
        gn_net *net = parse_logged(xml, &heard);
        REQUIRE(net != NULL);
        EXPECT_TEXT(gn_net_source(net, 0)->chars[0].text, scripts[k]);
        gn_net_destroy(net);
    }
}

static void settings_replace_values_before_they_are_used(void)
{
    const char *places = "<place id='{n}/{m}/{colour}'/>";
    EXPECT_TEXT(ids_with(places, (gn_setting){"n", "2.5"}), "2.5/5/red");
    EXPECT_TEXT(ids_with(places, (gn_setting){"m", "n + 1"}), "3/4/red");
    EXPECT_TEXT(ids_with(places, (gn_setting){"colour", "1+1"}), "3/6/1+1");
    EXPECT_TEXT(ids_with(places, (gn_setting){"color", "x"}),
                "1: error: there is no parameter 'color' to set; did you mean 'colour'?\n");
    EXPECT_CONTAINS(ids_with(places, (gn_setting){"size", "1"}), "the model has n, m, colour");
    EXPECT_CONTAINS(ids_with(places, (gn_setting){"n", "many"}), "2: error: n=\"many\"");
}

static void mistakes_are_named_once(void)
{
    EXPECT_CONTAINS(ids_of("<repeat var='i' from='1' to='9'><place id='p{i}_{j}'/></repeat>"),
                    "unknown parameter 'j'; the repeat counts with 'i'");
    EXPECT_EQUAL(heard.errors, 1);
    EXPECT_CONTAINS(ids_of("<repeat var='i' from='1' to='9'><place id='p{j}'/></repeat>"), "unknown parameter 'j'");
    EXPECT_CONTAINS(ids_of("<place id='p{N}'/>"), "did you mean 'n'?");
    EXPECT_CONTAINS(ids_of("<place id='p' capacity='k + 1'/>"), "capacity=\"k + 1\": unknown parameter 'k'");
    EXPECT_CONTAINS(ids_of("<place id='p'><char name='c'>red</char></place>"), "'red'; text needs type=\"string\"");
    EXPECT_CONTAINS(ids_of("<place id='p'><char name='c'>red car</char></place>"), "; text needs type=\"string\"");
    EXPECT_CONTAINS(ids_of("<place id='p' capacity='n +'/>"), "is not a number or a formula");
    EXPECT_CONTAINS(ids_of("<place id='p' capacity='colour'/>"), "is text, where a number is needed");
    EXPECT_TEXT(ids_of("<repeat var='i' from='1'/>"), "1: error: <repeat> needs the attribute 'to'\n");
    EXPECT_CONTAINS(ids_of("<repeat var='i' from='1' to='2' step='0'/>"), "other than 0");
    EXPECT_CONTAINS(ids_of("<repeat var='a-b' from='1' to='2'/>"), "cannot be used in formulas");
    EXPECT_CONTAINS(ids_of("<repeat var='time' from='1' to='2'/>"), "already has a meaning");
    EXPECT_CONTAINS(ids_of("</places><params><param name='n' value='1'/></params><places>"), "duplicate parameter 'n'");
}

static void runaway_expansion_is_refused(void)
{
    static const char *const bodies[] = {
        "<repeat var='i' from='0' to='inf'/>",
        "<repeat var='i' from='0' to='1e7'><place id='p{i}'/></repeat>",
        "<repeat var='i' from='0' to='1e4'><repeat var='j' from='0' to='1e4'><place id='p'/></repeat></repeat>",
    };
    for (size_t i = 0; i < sizeof bodies / sizeof *bodies; i++) {
        EXPECT_CONTAINS(ids_of(bodies[i]), "repeats, ranges and includes make more than the limit");
        EXPECT_EQUAL(heard.error.status, GN_ERR_LIMIT);
    }
}

static void *load_many(void *loaded)
{
    for (int i = 0; i < 50; i++) {
        problem_log log;
        gn_net *net = load_places(i % 2 ? "<repeat var='i' from='1' to='m'><place id='p{i}'/></repeat>" : "<broken",
                                  (gn_setting){0}, &log);
        *(size_t *)loaded += net != NULL ? gn_net_place_count(net) : log.errors;
        gn_net_destroy(net);
    }
    return NULL;
}

static void threads_load_side_by_side(void)
{
    pthread_t threads[4];
    size_t loaded[4] = {0};
    for (int i = 0; i < 4; i++)
        REQUIRE(pthread_create(&threads[i], NULL, load_many, &loaded[i]) == 0);
    for (int i = 0; i < 4; i++) {
        pthread_join(threads[i], NULL);
        EXPECT_EQUAL(loaded[i], 25 * 6 + 25);
    }
}

int main(void)
{
    return RUN_TESTS(TEST(threads_load_side_by_side), TEST(repeats_count_inclusively_and_nest),
                     TEST(repeats_stand_at_every_level), TEST(only_templates_are_expanded),
                     TEST(settings_replace_values_before_they_are_used), TEST(mistakes_are_named_once),
                     TEST(runaway_expansion_is_refused));
}
