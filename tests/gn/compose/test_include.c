/* <include> and gn_builder_include: the operations, what is refused, and the files that are involved. */
#include "base/compiler.h"
#include "base/text.h"
#include "gn/script/quickjs/engine.h"
#include "tests/gn/net/problem_log.h"
#include "tests/gnrun.h"

#include <gnet/gn.h>

#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

static const char LINE[] = "<gn clock='event'>\n"
                           "<param name='wait' value='2'/><place id='in'/>\n"
                           "<place id='work' delay='wait'/><place id='out' keep='true'/>\n"
                           "<transition id='start' from='in' to='work'/>\n"
                           "<transition id='end' from='work' to='out' type='work'/>\n"
                           "<token id='job' host='in'/></gn>";

static const char *write_host(const char *parts)
{
    gni_text xml = {0};
    gni_text_printf(&xml, "<gn clock='event'>%s</gn>", parts);
    write_scratch_file("line.xml", LINE);
    write_scratch_file("m.xml", xml.items);
    free(xml.items);
    return "m.xml";
}

static gnrun_result run_host(const char *parts)
{
    gnrun_result result = RUN_GNRUN(write_host(parts), "--json");
    EXPECT_STATUS(result, 0);
    return result;
}

static const char *errors_of(const char *parts)
{
    gnrun_result result = RUN_GNRUN("check", write_host(parts));
    EXPECT_STATUS(result, 1);
    return result.err;
}

static void a_host_must_say_when_to_end_if_a_component_does(void)
{
    write_scratch_file("ends.xml", "<gn time='5' stop='time > 3'><place id='a'/></gn>");
    const char *errors = errors_of("<include file='ends.xml'/>");
    EXPECT_CONTAINS(errors, "give the host one, such as time=\"5\"");
    EXPECT_CONTAINS(errors, "the component 'ends' has a 'stop'");
    write_scratch_file("m.xml", "<gn time='9' stop='false'><include file='ends.xml'/></gn>");
    EXPECT_STATUS(RUN_GNRUN("m.xml"), 0);
    write_scratch_file("late.xml", "<gn timeStart='5'><place id='a'/></gn>");
    EXPECT_CONTAINS(errors_of("<include file='late.xml'/>"), "has another 'timeStart'");
}

static void names_are_shown_with_their_prefixes(void)
{
    write_scratch_file("gate.xml",
                       "<gn><param name='least' value='3'/><predicate id='Open'>token.q > least</predicate>"
                       "<transition id='Z' from='a' to='b' test='Open'/><place id='a'/><place id='b' char='fail()'/>"
                       "<token id='t' host='a'><char name='q'>2</char></token><functions>function fail() { throw 'no' "
                       "}</functions></gn>");
    write_scratch_file("yard.xml", "<gn><include file='gate.xml' prefix='gate.'/></gn>");
    const char *model = write_host("<include file='yard.xml' prefix='yard.'/>");
    EXPECT_CONTAINS(RUN_GNRUN(model).out, "token.q = 2, yard.gate.least = 3");
    EXPECT_STATUS(RUN_GNRUN("draw", model, "--definitions", "-o", "m.tex"), 0);
    const char *section = read_whole_file("m.tex");
    EXPECT_CONTAINS(section, "yard.gate.Open");
    CU_ASSERT_PTR_NULL(strstr(section, "\\$"));
    EXPECT_CONTAINS(RUN_GNRUN(write_host("<include file='gate.xml' with='least=1'/>")).err, "in function 'gate.fail'");
    EXPECT_CONTAINS(errors_of("<param name='n' value='1'/><include file='gate.xml' with='least=n'/>"),
                    "parameters in braces");
}

static void nets_are_united_composed_and_iterated(void)
{
    const cJSON *both = run_host("<include file='line.xml'/><include file='line.xml' prefix='b.' with='wait=5'/>").json;
    EXPECT_EQUAL(json_number(both, "places/work/mean_stay"), 2);
    EXPECT_EQUAL(json_number(both, "places/b.work/mean_stay"), 5);

    const cJSON *chain = run_host("<include file='line.xml'><join place='out' to='b.in'/></include>"
                                  "<include file='line.xml' prefix='b.' with='wait=5' without='job'/>")
                             .json;
    EXPECT_EQUAL(json_number(chain, "time"), 7);
    EXPECT_EQUAL(json_length(chain, "tokens"), 1);

    write_host("<include file='line.xml'><join place='out' to='in'/></include>");
    EXPECT_EQUAL(json_number(RUN_GNRUN("m.xml", "--until", "9", "--json").json, "places/work/entered"), 5);
}

static void places_and_transitions_are_replaced(void)
{
    const cJSON *place = run_host("<include file='line.xml'><join place='work' to='s.line' from='s.done'/></include>"
                                  "<include component='station' prefix='s.' with='service=9'/>")
                             .json;
    EXPECT_EQUAL(json_number(place, "time"), 9);
    EXPECT_TEXT(json_text(place, "tokens/0/place"), "out");

    const cJSON *transition =
        run_host("<include file='line.xml' without='end'/><include component='station' prefix='s.' with='"
                 "service=9'><join place='line' to='work'/><join place='done' to='out'/></include>")
            .json;
    EXPECT_EQUAL(json_number(transition, "time"), 2 + 9);
    EXPECT_TEXT(json_text(transition, "tokens/0/place"), "out");
}

static void a_model_may_include_itself_with_other_parameters(void)
{
    const cJSON *tree = run_host("<param name='d' value='3'/><place id='p' keep='true'/><token id='t' host='p'/>"
                                 "<repeat var='i' from='1' to='d > 0 ? 2 : 0'>"
                                 "<include file='m.xml' prefix='{i}' with='d={d - 1}'/></repeat>")
                            .json;
    EXPECT_EQUAL(json_length(tree, "tokens"), 15);
    EXPECT_EQUAL(json_number(tree, "places/212p/tokens"), 1);
}

static void expect_same_output(const char *code)
{
    gni_text xml = {0};
    gni_text_printf(&xml,
                    "<gn name='own'><param name='n' value='4'/><place id='p'/><place id='q' char='f' keep='true'/>"
                    "<transition id='z' from='p' to='q'/><token id='t' host='p'/><functions><![CDATA[let g = 1;\n"
                    "function f(token) { %s }]]></functions></gn>",
                    code);
    gnrun_result alone = RUN_GNRUN(write_scratch_file("own.xml", xml.items), "--json");
    free(xml.items);
    EXPECT_STATUS(alone, 0);
    EXPECT_TEXT(run_host("<param name='n' value='9'/><place ids='p exit'/><token id='t' host='p'/><functions>let g = "
                         "8, h = 7;</functions>"
                         "<include file='own.xml' prefix='a.'><join place='q' to='exit'/></include>")
                    .err,
                alone.err);
}

static void scripts_see_their_own_names_and_ids(void)
{
    const char *const scripts[] = {
        "print(n, g++, g, {n, g: n}.g, `${n + g}`, 'n', gn.name)",
        "print(token.id, token.host.id, token.host.input.id, {id: 'a.x'}.id, token.host == 'q')",
        "for (const id in gn.places) print(id, gn.places[id].id, gn.places[id].tokens.length)",
        "print(Object.keys(gn.transitions.z.outputs), gn.transitions['z'].inputs.p.id, gn.tokens['t' + ''].id)",
        "if (g++ == 1) { token.host = 'p'; print(token.host.id) }",
        "if (g++ == 1) print(gn.create(['p'][0]).host.id, gn.create('q').host.id)",
        "token.output = 'z'; print(token.output == 'z', token.host.input == 'z', token.host.output != 'z')",
        "const twice = n => 2 * n; print(twice(g), n > 1 ? n : g)",
    };
    for (size_t i = 0; i < GNI_LENGTH(scripts); i++)
        expect_same_output(scripts[i]);
    if (gni_js_available())
        expect_same_output("class A { n = n; g() { return g } } const {n: k} = new A(); h = 3;"
                           "print(k, new A().g(), /n/.test('n'), h)");
}

static void clashes_name_both_lines(void)
{
    const char *const cases[][3] = {
        {"<include file='line.xml'/>\n<include file='line.xml'/>", "m.xml:2: place 'in': duplicate", "m.xml:1"},
        {"<place id='work'/>\n<include file='line.xml'/>", "m.xml:2: place 'work': duplicate", "m.xml:1"},
        {"<place id='p'/><include file='line.xml' prefix='a'>\n<join place='in' to='p'/></include>\n"
         "<include file='line.xml' prefix='b'><join place='in' to='p'/></include>",
         "m.xml:3: transition 'bstart': place 'p' already has a taker", "m.xml:2"},
        {"<place id='p'/><transition id='z' from='p' to='out'/><include file='line.xml'/>",
         "line.xml:5: transition 'end'", "already has a feeder, at m.xml:1"},
        {"<place id='p' delay='1'/><include file='line.xml'><join place='work' to='p'/></include>", "its 'delay'",
         "m.xml:1 and line.xml:3"},
    };
    write_scratch_file("other.xml", "<gn>\n<include file='./m.xml'/></gn>");
    for (size_t i = 0; i < GNI_LENGTH(cases); i++) {
        const char *errors = errors_of(cases[i][0]);
        EXPECT_CONTAINS(errors, cases[i][1]);
        EXPECT_CONTAINS(errors, cases[i][2]);
    }
    const char *cycle = errors_of("\n\n<include file='other.xml'/>");
    EXPECT_CONTAINS(cycle, "m.xml:3 includes other.xml, and other.xml:2 includes m.xml");
}

static void mistakes_are_explained(void)
{
    write_scratch_file("hook.xml", "<gn onStart='print(1)'/>");
    write_scratch_file("steps.xml", "<gn clock='stepped'/>");
    write_scratch_file("big.xml", "<gn><place ids='p1..p2000'/></gn>");
    const char *const cases[][2] = {
        {"<include/>", "needs either 'file'"},
        {"<include file='none.xml'/>", "the component 'none.xml' was not found"},
        {"<include component='broadcast'/>", "it has station, bcast,"},
        {"<include file='line.xml' with='wiat=1'/>", "m.xml:1: line.xml cannot be included with wiat=1"},
        {"<include file='line.xml' with='3'/>", "'with' sets parameters of the component"},
        {"<include file='line.xml' without='work'/>", "no transition or token 'work'"},
        {"<include file='line.xml'><join place='wrok' to='in'/></include>", "did you mean 'work'"},
        {"<include file='line.xml'><join place='out' to='p'/></include>", "no place 'p' to join to"},
        {"<include file='hook.xml'/>", "which only the host may have"},
        {"<include file='steps.xml'/>", "another 'clock'"},
        {"<include component='station' with='service=exponential(1)'/><param name='exponential' value='1'/>",
         "would hide the built-in"},
        {"<param name='d' value='0'/><include file='m.xml' with='d={d + 1}'/>", "nested 16 deep"},
        {"<repeat var='i' from='1' to='1e5'><include file='big.xml' prefix='{i}'/></repeat>", "more than the limit"},
    };
    for (size_t i = 0; i < GNI_LENGTH(cases); i++)
        EXPECT_CONTAINS(errors_of(cases[i][0]), cases[i][1]);
}

static void a_copy_keeps_its_includes_unless_it_is_flattened(void)
{
    write_host("<include file='line.xml' prefix='a.'/><include component='station'/>");
    REQUIRE(mkdir("copies", 0700) == 0);
    EXPECT_STATUS(RUN_GNRUN("convert", "m.xml", "copies/kept.xml"), 0);
    EXPECT_CONTAINS(read_whole_file("copies/kept.xml"), "file='../line.xml' prefix='a.'/><include component='station'");
    EXPECT_STATUS(RUN_GNRUN("convert", "m.xml", "copies/flat.xml", "--flatten"), 0);
    CU_ASSERT(strstr(read_whole_file("copies/flat.xml"), "<include") == NULL);
    EXPECT_TEXT(RUN_GNRUN("copies/flat.xml").out, RUN_GNRUN("m.xml").out);

    /* Its `wait` is called what that of a further component would be. */
    gn_document *document;
    gn_net *net;
    REQUIRE(gn_document_load("copies/flat.xml", &document, NULL) == GN_OK);
    gn_element include;
    REQUIRE(gn_element_insert(document, gn_document_root(document), GN_NO_ELEMENT,
                              "<include file='../line.xml' prefix='b.'/>", &include, NULL) == GN_OK);
    REQUIRE(gn_document_build(document, NULL, &net, NULL) == GN_OK);
    EXPECT_EQUAL(gn_net_place(net, gn_net_find_place(net, "b.work"))->element, include);
    EXPECT_EQUAL(gn_net_transition(net, gn_net_find_transition(net, "b.end"))->inputs[0].element, include);
    gn_net_destroy(net);
    gn_document_destroy(document);
}

static void included_files_count_as_inputs(void)
{
    write_scratch_file("middle.xml", "<gn clock='event'><include file='line.xml'/></gn>");
    write_host("<param name='k' value='1'/><include file='middle.xml'/>");
    EXPECT_STATUS(RUN_GNRUN("convert", "m.xml", "line.xml", "--flatten", "--overwrite"), 2);
    EXPECT_TEXT(read_whole_file("line.xml"), LINE);

    EXPECT_STATUS(RUN_GNRUN("sweep", "m.xml", "--vary", "k=1,2", "-o", "sweep.csv"), 0);
    write_scratch_file("line.xml", "<gn><place id='p'/></gn>");
    gnrun_result resumed = RUN_GNRUN("sweep", "m.xml", "--vary", "k=1,2", "-o", "sweep.csv");
    CU_ASSERT(resumed.status != 0);
    EXPECT_CONTAINS(resumed.err, "line.xml");
}

static void the_shipped_components_can_be_listed_and_read(void)
{
    EXPECT_CONTAINS(RUN_GNRUN("components").out, "MPI_Reduce");
    EXPECT_TEXT(RUN_GNRUN("components", "bcast").out, read_whole_file(SOURCE_DIR "/mpi_patterns/components/bcast.xml"));
    EXPECT_TEXT(json_text(RUN_GNRUN("components", "reduce", "--json").json, "params/op"), "sum");
    EXPECT_EQUAL(json_length(RUN_GNRUN("components", "--json").json, "components"), 5);
    EXPECT_STATUS(RUN_GNRUN("components", "none"), 2);
}

/* Nothing takes the results away, and the first message of each worker is the slowest. */
static void reductions_do_not_mix(void)
{
    const cJSON *result = run_host("<include component='reduce' with='n=1'/><repeat var='i' from='0' to='5'>"
                                   "<token id='t{i}' host='l_{1 + 2 * (i % 2)}'><char name='count'>9 - i</char>"
                                   "<char name='data'>2 ** i</char></token></repeat>")
                              .json;
    EXPECT_EQUAL(json_length(result, "tokens"), 3);
    EXPECT_EQUAL(json_number(result, "tokens/0/chars/data"), 1 + 2);
    EXPECT_EQUAL(json_number(result, "tokens/2/chars/data"), 16 + 32);
}

static double three(gn_sim *sim, gn_token *token, void *user)
{
    (void)sim, (void)token, (void)user;
    return 3;
}

static void nets_are_operands_in_c(void)
{
    gn_net *station, *pause, *net;
    gn_load_options options = {&(gn_setting){"service", "4"}, .param_count = 1};
    REQUIRE(gn_component_load("station", &options, &station, NULL) == GN_OK);
    gn_net_spec spec = gn_net_defaults("host");
    spec.clock = GN_CLOCK_EVENT;
    gn_builder *builder = gn_builder_create(&spec);
    gn_place_spec place = gn_place_defaults("wait");
    place.delay.measure = three;
    gn_source_spec token = gn_source_defaults("t", "wait");
    gn_builder_add_place(builder, &place);
    gn_builder_add_source(builder, &token);
    REQUIRE(gn_builder_finish(builder, NULL, &pause, NULL) == GN_OK);

    builder = gn_builder_create(&spec);
    gn_builder_include(builder, &(gn_inclusion){pause, "p.", &(gn_join){"wait", .to = "s.line"}, .join_count = 1});
    gn_builder_include(builder, &(gn_inclusion){station, .prefix = "s."});
    gn_net_destroy(pause);
    REQUIRE(gn_builder_finish(builder, NULL, &net, NULL) == GN_OK);
    gn_sim *sim;
    REQUIRE(gn_sim_create(net, NULL, &sim, NULL) == GN_OK && gn_sim_run(sim, NULL) == GN_OK);
    EXPECT_EQUAL(gn_sim_time(sim), 3 + 4);
    gn_sim_destroy(sim);
    gn_net_destroy(net);

    problem_log log;
    gn_reporter reporter = log_problems(&log);
    builder = gn_builder_create(&spec);
    gn_builder_include(builder,
                       &(gn_inclusion){station, NULL, &(gn_join){"queue", "p", .origin = {"a.c", 7}}, .join_count = 1});
    EXPECT_EQUAL(gn_builder_finish(builder, &reporter, &net, NULL), GN_ERR_MODEL);
    EXPECT_CONTAINS(log.text, "7: error: the component 'station' has no place 'queue'");
    gn_net_destroy(station);
}

int main(void)
{
    return RUN_TESTS(TEST(nets_are_united_composed_and_iterated), TEST(places_and_transitions_are_replaced),
                     TEST(a_model_may_include_itself_with_other_parameters), TEST(scripts_see_their_own_names_and_ids),
                     TEST(a_host_must_say_when_to_end_if_a_component_does), TEST(names_are_shown_with_their_prefixes),
                     TEST(clashes_name_both_lines), TEST(mistakes_are_explained),
                     TEST(a_copy_keeps_its_includes_unless_it_is_flattened), TEST(included_files_count_as_inputs),
                     TEST(the_shipped_components_can_be_listed_and_read), TEST(reductions_do_not_mix),
                     TEST(nets_are_operands_in_c));
}
