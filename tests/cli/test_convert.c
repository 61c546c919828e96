/* gnrun convert: there and back, and what it refuses. */
#include "tests/gnrun.h"

#include "base/text.h"
#include "gn/script/quickjs/engine.h"

#include <gnet/gn.h>

#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

/* Two numbers shrink to 1 by Collatz's rule. The gaps take attributes of the net and of `odd`, and a token. */
#define COLLATZ                                                                                                        \
    "<gn name='collatz' %s><params><param name='factor' value='3'/></params>\n"                                        \
    "<transitions><transition id='Z' moves='all' positionX='100' positionY='20' sizeY='90'>"                           \
    "<inputs><input ref='start'><arc><point positionX='10' positionY='30'/><point positionX='50' positionY='30.5'/>"   \
    "<point positionX='100' positionY='40'/></arc></input><input ref='even'/><input ref='odd'/></inputs>"              \
    "<outputs><output ref='done'/><output ref='even'/><output ref='odd'/><output ref='unused'/></outputs>"             \
    "<predicates>token.x == 1|isEven|true|false|token.x == 1|isEven|true|false|token.x == 1|isEven|true|false"         \
    "</predicates></transition></transitions>\n"                                                                       \
    "<places><place id='start' positionX='10' positionY='30'/><place id='even' char='halve' positionX='150' "          \
    "positionY='60'/><place id='done' keep='true' positionX='150' positionY='30'/>"                                    \
    "<place id='unused' keep='true' positionX='150' positionY='120'/>\n"                                               \
    "<place id='odd' char='token.x = factor * token.x + 1' %s positionX='150' positionY='90'/></places>\n"             \
    "<tokens><token id='six' host='start'><char name='x' type='double'>6</char></token><token id='seven' "             \
    "host='start' priority='1'><char name='x' type='double'>7</char></token>%s</tokens>\n"                             \
    "<functions>const isEven = t => t.x %% 2 == 0; // at any time\nfunction halve(t) { t.chars.x.value /= 2 }"         \
    "</functions></gn>"

static const char *write_collatz(const char *settings, const char *odd, const char *token)
{
    gni_text xml = {0}, spelt = {0};
    gni_text_printf(&xml, COLLATZ, settings, odd, token);
    /* The positional form parts its predicates by spaces. */
    const char *from = strstr(gni_text_string(&xml), "<predicates>"),
               *to = strstr(gni_text_string(&xml), "</predicates>");
    REQUIRE(from != NULL && to != NULL);
    for (const char *at = xml.items; *at != '\0'; at++)
        if (at < from || at > to || *at != ' ')
            gni_text_append(&spelt, *at == '|' ? " " : at, 1);
    write_scratch_file("collatz.xml", gni_text_string(&spelt));
    free(xml.items);
    free(spelt.items);
    return "collatz.xml";
}

static const char *trace_of(const char *model)
{
    EXPECT_STATUS(RUN_GNRUN(model, "--trace", "trace.csv"), 0);
    const char *trace = read_whole_file("trace.csv");
    return trace != NULL ? trace : "";
}

static void convert_alike(const char *from, const char *to)
{
    EXPECT_STATUS(RUN_GNRUN("convert", from, to, "--flatten"), 0);
    EXPECT_TEXT(trace_of(to), trace_of(from));
}

static void the_positional_form_becomes_xgn(void)
{
    convert_alike(write_collatz("", "", ""), "plain.xgn");
    EXPECT_CONTAINS(read_whole_file("plain.xgn"), "<predicate input=\"odd\" output=\"even\">isEven</predicate>");
    EXPECT_CONTAINS(trace_of("plain.xgn"), "17,move,seven,done");
}

static void onlinegn_comes_back_as_it_was(void)
{
    const char *original = SOURCE_DIR "/examples/automaton.json";
    convert_alike(original, "there.xml");
    convert_alike("there.xml", "back.json");
    const cJSON *before = parse_json(read_whole_file(original)), *after = parse_json(read_whole_file("back.json"));
    static const char *const kept[] = {"code",
                                       "settings",
                                       "genNetRaw/transitions/0/data",
                                       "genNetRaw/tokens/2/initialChars",
                                       "genNetRaw/places/4/mergeFunction",
                                       "genNetRaw/places/1/name"};
    for (size_t i = 0; i < sizeof kept / sizeof *kept; i++)
        CU_ASSERT(cJSON_Compare(json_at(before, kept[i]), json_at(after, kept[i]), true));
}

static void xgn_comes_back_with_its_positions_and_scripts(void)
{
    convert_alike(write_collatz("", "", ""), "there.json");
    convert_alike("there.json", "back.xml");
    EXPECT_CONTAINS(read_whole_file("back.xml"), "function halve(t) { t.chars.x.value /= 2 }");
    gn_net *net;
    REQUIRE(gn_net_load("back.xml", NULL, &net, NULL) == GN_OK);
    const gn_transition_spec *bar = gn_net_transition(net, 0);
    CU_ASSERT(bar->position.x == 100 && bar->position.y == 20 && bar->size.y == 90 && bar->output_count == 4);
    CU_ASSERT(bar->inputs[0].point_count == 3 && bar->inputs[0].points[1].y == 30.5);
    EXPECT_EQUAL(gn_net_place(net, gn_net_find_place(net, "odd"))->position.y, 90);
    gn_net_destroy(net);
}

static void what_onlinegn_lacks_is_refused_by_name(void)
{
    gnrun_result result = RUN_GNRUN("convert",
                                    write_collatz("time='50' stop='time > 9'", "delay='uniform(1, 2)' merge='true'",
                                                  "<generator id='g' host='start' type='periodic'/>"),
                                    "refused.json");
    EXPECT_STATUS(result, 1);
    static const char *const refusals[] = {"collatz.xml:1: net 'collatz': OnlineGN cannot express 'time'",
                                           "cannot express 'stop'",
                                           "collatz.xml:1: OnlineGN cannot express 'time' in a script",
                                           "collatz.xml:4: place 'odd': OnlineGN cannot express 'delay'",
                                           "cannot express 'merge'",
                                           "collatz.xml:5: token 'g': OnlineGN cannot express a <generator>"};
    for (size_t i = 0; i < sizeof refusals / sizeof *refusals; i++)
        EXPECT_CONTAINS(result.err, refusals[i]);
    EXPECT_CONTAINS(RUN_GNRUN("convert", SOURCE_DIR "/examples/euclid.xml", "refused.json").err,
                    "cannot express GNTCFL");
    EXPECT_EQUAL(count_scratch_files("*refused*"), 0);
}

static void a_net_that_would_run_otherwise_is_refused(void)
{
    write_scratch_file(
        "eager.xml",
        "<gn name='eager'><transitions><transition id='Z' moves='all'><inputs><input ref='a'/></inputs>"
        "<outputs><output ref='b'/></outputs><predicates default='passed == 0'/></transition></transitions>"
        "<places><place id='a'/><place id='b' keep='true' char='passed++'/></places><tokens>"
        "<token id='t' host='a'/><token id='u' host='a'/></tokens><functions>var passed = 0</functions></gn>");
    gnrun_result result = RUN_GNRUN("convert", "eager.xml", "eager.json");
    EXPECT_STATUS(result, 1);
    EXPECT_CONTAINS(result.err, "OnlineGN would move tokens otherwise at time 1");
    EXPECT_EQUAL(count_scratch_files("*eager.json*"), 0);
}

static void plain_xgn_has_only_what_gn_ide_reads(void)
{
    write_scratch_file("short.xml",
                       "<gn name='1 b' description='words'><param name='n' value='2'/>"
                       "<predicate id='W_{1,2}'>token.q ≥ n</predicate><place id='a' "
                       "positionX='0.6'/><place ids='b c d' char='token.q++'/>"
                       "<transition id='Y'><matrix>| b | c\na | ¬W_{1,2} ∧ time > 0 | "
                       "W_{1,2}</matrix></transition><transition id='Z' from='b' to='d' type='OR(all, b)'/>"
                       "<generator id='g' host='a' period='100'><char name='q'>1</char></generator>"
                       "<token id='t' host='a'><char name='q'>2</char></token></gn>");
    EXPECT_STATUS(RUN_GNRUN("convert", "short.xml", "plain.xml", "--plain"), 0);
    const char *xml = read_whole_file("plain.xml");
    static const char *const wanted[] = {"<gn name=\"_1_b\" xmlns=\"http://www.clbme.bas.bg/GN\">",
                                         "<input ref=\"a\"/>",
                                         "type=\"or(and(b),b)\"",
                                         "<predicate input=\"b\" output=\"d\">true</predicate>",
                                         "<place id=\"a\" positionX=\"1\"/>",
                                         "<place id=\"c\" char=\"xgn_script",
                                         "type=\"periodic\"",
                                         "<char name=\"q\" type=\"double\">"};
    for (size_t i = 0; i < sizeof wanted / sizeof *wanted; i++)
        EXPECT_CONTAINS(xml, wanted[i]);
    EXPECT_TEXT(strchr(RUN_GNRUN("plain.xml").out, '\n'), strchr(RUN_GNRUN("short.xml").out, '\n'));

    static const char *const refused[][2] = {
        {"<gn><place id='a' delay='2'/></gn>", "place 'a': delay is not part of plain XGN"},
        {"<gn><place ids='a b'/><transition id='Z' from='a' to='b' type='f'/><functions>function f() { return true "
         "}</functions></gn>",
         "type may name only inputs"},
        {"<gn><place id='a' priority='0.5'/></gn>", "priority must be a whole number"},
        {"<gn><place id='a'/><token id='a' host='a'/></gn>", "id must differ"},
        {"<gn><place id='a' char='the quantity of oil'/></gn>", "has words but no code"},
    };
    for (size_t i = 0; i < sizeof refused / sizeof *refused; i++) {
        gnrun_result result = RUN_GNRUN("convert", write_scratch_file("more.xml", refused[i][0]), "no.xml", "--plain");
        EXPECT_STATUS(result, 1);
        EXPECT_CONTAINS(result.err, refused[i][1]);
    }
    EXPECT_EQUAL(count_scratch_files("no.xml*"), 0);
}

static void plain_xgn_lists_outputs_as_they_are_tried(void)
{
    write_scratch_file("ranked.xml",
                       "<gn><place ids='a b c'/><place id='d' priority='1'/><token id='t' host='a'/>"
                       "<transition id='Z' from='a' to='b c d'><capacities>1 2 3</capacities></transition></gn>");
    EXPECT_STATUS(RUN_GNRUN("convert", "ranked.xml", "listed.xml", "--plain"), 0);
    EXPECT_CONTAINS(read_whole_file("listed.xml"), "<capacities>3 1 2<");
    EXPECT_EQUAL(json_number(RUN_GNRUN("listed.xml", "--json").json, "places/d/entered"), 1);
}

static void a_sub_net_left_behind_is_pointed_out(void)
{
    const char *factory = SOURCE_DIR "/examples/factory.xml";
    gnrun_result result = RUN_GNRUN("convert", factory, "factory.xml", "--flatten");
    EXPECT_STATUS(result, 0);
    EXPECT_CONTAINS(result.err, "the sub-net 'workshop.xml' was not found");
}

#define KEPT(code, subnet, value)                                                                                      \
    "<gn fundefs='" code "'> <!-- kept -->\r\n<params><param name='n' value = '" value "'/></params>"                  \
    "<places><repeat var='i' from='1' to='n'><place id='a{i}' subnet='" subnet "' entry='x'/></repeat></places></gn>"

static void xgn_to_xgn_loses_nothing(void)
{
    write_scratch_file("kept.js", "var x");
    write_scratch_file("part1.xml", "<gn><places><place id='x'/></places></gn>");
    const char *model = write_scratch_file("kept.xml", KEPT("c:\\mine\\kept.js", "part{1 + 0 * i}.xml", "1 + 1"));
    EXPECT_STATUS(RUN_GNRUN("convert", model, "same.xml"), 0);
    EXPECT_STATUS(RUN_GNRUN("convert", model, "same.xml"), 0);
    EXPECT_CONTAINS(RUN_GNRUN("convert", model, "same.xml", "--set", "n=3").err, "--overwrite");
    EXPECT_TEXT(read_whole_file("same.xml"), read_whole_file(model));
    EXPECT_STATUS(RUN_GNRUN("convert", model, "same.xml", "--set", "n=3", "--overwrite"), 0);
    EXPECT_TEXT(read_whole_file("same.xml"), KEPT("c:\\mine\\kept.js", "part{1 + 0 * i}.xml", "3"));

    REQUIRE(mkdir("far", 0777) == 0);
    EXPECT_STATUS(RUN_GNRUN("convert", model, "far/moved.xml"), 0);
    EXPECT_TEXT(read_whole_file("far/moved.xml"), KEPT("../kept.js", "../part{1 + 0 * i}.xml", "1 + 1"));
    EXPECT_STATUS(RUN_GNRUN("check", "far/moved.xml", "--set", "n=5"), 0);
    CU_ASSERT(remove("far/moved.xml") == 0 && remove("far") == 0);
}

static void the_input_is_safe_and_the_format_known(void)
{
    const char *model = write_collatz("", "", "");
    EXPECT_STATUS(RUN_GNRUN("convert", model, model), 2);
    EXPECT_CONTAINS(RUN_GNRUN("convert", model, "collatz.txt").err, "must end in .xml, .xgn or .json");
}

static void a_parameter_that_was_written_out_cannot_be_set(void)
{
    write_scratch_file("sized.xml",
                       "<gn clock='event'><params><param name='room' value='2'/><param name='wait' value='5'/>"
                       "</params><places><place id='a' capacity='room' delay='wait'/></places>"
                       "<tokens><token id='t' host='a'/></tokens></gn>");
    convert_alike("sized.xml", "once.xml");
    convert_alike("once.xml", "twice.xml");
    EXPECT_STATUS(RUN_GNRUN("sized.xml", "--set", "room=3"), 0);
    gnrun_result refused = RUN_GNRUN("twice.xml", "--set", "room=3");
    EXPECT_STATUS(refused, 1);
    EXPECT_CONTAINS(refused.err, "twice.xml:3: the parameter 'room' is fixed");
    EXPECT_EQUAL(json_number(RUN_GNRUN("twice.xml", "--set", "wait=7", "--json").json, "time"), 7);
}

int main(void)
{
    int status = RUN_TESTS(TEST(a_parameter_that_was_written_out_cannot_be_set), TEST(the_positional_form_becomes_xgn),
                           TEST(a_sub_net_left_behind_is_pointed_out), TEST(the_input_is_safe_and_the_format_known),
                           TEST(xgn_to_xgn_loses_nothing), TEST(plain_xgn_lists_outputs_as_they_are_tried),
                           TEST(plain_xgn_has_only_what_gn_ide_reads));
    if (status != 0 || !gni_js_available())
        return status;
    return RUN_TESTS(TEST(onlinegn_comes_back_as_it_was), TEST(xgn_comes_back_with_its_positions_and_scripts),
                     TEST(what_onlinegn_lacks_is_refused_by_name), TEST(a_net_that_would_run_otherwise_is_refused));
}
