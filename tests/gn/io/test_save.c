/* Saving a net and loading it again changes neither its description nor its run. */
#include "base/text.h"
#include "tests/gn/io/behaviour.h"
#include "tests/gn/reference/model.h"
#include "tests/harness.h"
#include "tests/scratch.h"

#include <gnet/gn.h>

#include <glob.h>
#include <libxml/xmlschemas.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

/* The copy is given the name of the original's file, so that both find the same sub-nets. */
static void expect_round_trip(gn_net *net, const char *path)
{
    char *xml = NULL, *again = NULL;
    gn_net *copy = NULL;
    gn_error error = {0};
    bool loaded = gn_net_xml(net, &xml, &error) == GN_OK &&
                  gn_net_parse(xml, strlen(xml), path, NULL, &copy, &error) == GN_OK &&
                  gn_net_xml(copy, &again, &error) == GN_OK;
    EXPECT_TEXT(error.message, "");
    if (loaded) {
        char *before = behaviour(net), *after = behaviour(copy);
        EXPECT_TEXT(after, before);
        CU_ASSERT(strchr(xml, '\r') != NULL || strcmp(again, xml) == 0);
        free(before);
        free(after);
    }
    free(xml);
    free(again);
    gn_net_destroy(copy);
    gn_net_destroy(net);
}

static size_t round_trip_files(const char *pattern)
{
    glob_t files = {0};
    glob(pattern, 0, NULL, &files);
    size_t loaded = 0;
    for (size_t i = 0; i < files.gl_pathc; i++) {
        gn_net *net;
        if (gn_net_load(files.gl_pathv[i], NULL, &net, NULL) == GN_OK) {
            expect_round_trip(net, files.gl_pathv[i]);
            loaded++;
        }
    }
    globfree(&files);
    return loaded;
}

static void cases_and_examples_survive(void)
{
    EXPECT_EQUAL(round_trip_files(SOURCE_DIR "/tests/data/nets/*.xml"), 12);
    CU_ASSERT(round_trip_files(SOURCE_DIR "/examples/*.xml") + round_trip_files(SOURCE_DIR "/examples/*/*.xml") >= 8);
}

static void public_models_survive(void)
{
    size_t loaded = round_trip_files(SHARED_DIR "/public/gn-ide/*.xml");
    if (loaded == 0)
        printf("(skipped: GN IDE's models are not in " SHARED_DIR ") ");
    else
        CU_ASSERT(loaded >= 22);
}

static void random_nets_survive(void)
{
    ref_family *family = malloc(sizeof *family);
    REQUIRE(family != NULL);
    for (uint64_t seed = 1; seed <= 300; seed++) {
        ref_random_family(family, seed, REF_JAVASCRIPT, GN_ENGINE_SUBSET);
        if (family->count > 1) /* Sub-nets need files. */
            continue;
        gni_text xml = {0};
        ref_write_xgn(&xml, &family->nets[0]);
        gn_net *net;
        REQUIRE(gn_net_parse(xml.items, xml.count, "random.xml", NULL, &net, NULL) == GN_OK);
        expect_round_trip(net, "random.xml");
        free(xml.items);
    }
    free(family);
}

static gn_net *finished(gn_builder *builder)
{
    gn_net *net;
    gn_error error = {0};
    gn_builder_finish(builder, NULL, &net, &error);
    EXPECT_TEXT(error.message, "");
    REQUIRE(net != NULL);
    return net;
}

static gn_net *net_with(const char *id, gn_function characteristic, const char *label)
{
    gn_net_spec spec = gn_net_defaults("a {n} <net>");
    spec.char_on_entry = true;
    spec.time_start = -3;
    spec.horizon = -1;
    gn_builder *builder = gn_builder_create(&spec);
    gn_builder_add_param(builder, &(gn_param){.name = "n", .number = 0.1});
    gn_builder_add_param(builder, &(gn_param){.name = "word", .text = " {n}\t\"{word}\"\n"});
    gn_builder_add_code(builder, &(gn_code){.text = "function f(a) { return [a[0]][a[1]]>0 && `${n}{n + 1}]]>`; }"});
    gn_place_spec place = gn_place_defaults(id);
    place.characteristic = characteristic;
    gn_builder_add_place(builder, &place);
    gn_source_spec token = gn_source_defaults("t{m}", id);
    const gn_char_spec chars[] = {{"label", GN_TEXT, .text = label, .history = INFINITY},
                                  {"low", GN_NUMBER, .number = -INFINITY},
                                  {"list", GN_VECTOR, .text = "[1 \"{n}<\" [nx 2 0]]"}};
    token.entering = -3;
    token.chars = chars;
    token.char_count = 3;
    gn_builder_add_source(builder, &token);
    return finished(builder);
}

static void awkward_text_survives(void)
{
    gn_function script = {.script = "// first\nprint('{n} {{n}} & <é>', word, f([1, 0]), token.low)"};
    expect_round_trip(net_with("p${n}\"&", script, " a\r\n]]> {n} "), "awkward.xml");
}

static void awkward_tables_survive(void)
{
    static const char *const ids[] = {"a1",   "a2",  "a3", "l_{n}", "l_{4}", "x y", "-",
                                      "p..q", "b,c", "l'", "│",     "é1",    "007"};
    static const gn_function tests[] = {
        {.script = "true"},
        {.script = "n > 1 || n < 0 && n != 3"},
        {.script = "(n | 1) == 1"},
        {.script = "'a|b' == \"{n}\""},
        {.script = "n > 0 &&\nn < 9 // small", .description = "it is \"small\""},
        {.script = "n > 0", .description = "n"},
        {.script = "false", .description = "the door's shut"},
        {.description = "a | b, or {n}"},
        {.description = "there is a request"},
        {.description = "late"},
    };
    enum { IDS = GNI_LENGTH(ids), TESTS = GNI_LENGTH(tests) };
    for (size_t i = 0; i < (size_t)IDS * TESTS; i++) {
        gn_net_spec spec = gn_net_defaults("tables");
        gn_builder *builder = gn_builder_create(&spec);
        gn_builder_add_param(builder, &(gn_param){.name = "n", .number = 2});
        gn_port ports[4];
        for (size_t k = 0; k < GNI_LENGTH(ports); k++) {
            gn_place_spec place =
                gn_place_defaults(k == i % 5 % 4 ? ids[i % IDS] : (const char *[]){"p1", "p2", "p3", "p4"}[k]);
            ports[k] = (gn_port){.place = place.id};
            gn_builder_add_place(builder, &place);
        }
        gn_transition_spec transition = gn_transition_defaults("Z");
        transition.inputs = ports;
        transition.outputs = ports + 2;
        transition.input_count = transition.output_count = transition.arc_count = 2;
        transition.arcs = (gn_arc_spec[]){{ports[0].place, ports[2].place, .predicate = tests[i / IDS]},
                                          {ports[1].place, ports[3].place, .predicate = tests[i % 3]}};
        transition.capacities = (double[]){1, INFINITY, 2, 3};
        gn_builder_add_transition(builder, &transition);
        expect_round_trip(finished(builder), "tables.xml");
    }
}

static void a_file_in_the_saved_form_comes_back_as_it_was(void)
{
    const char *path = SOURCE_DIR "/tests/data/rare-attributes.xml";
    gn_net *net;
    char *saved;
    REQUIRE(gn_net_load(path, NULL, &net, NULL) == GN_OK && gn_net_xml(net, &saved, NULL) == GN_OK);
    EXPECT_TEXT(saved, read_whole_file(path));
    free(saved);
    gn_net_destroy(net);
}

static void do_nothing(gn_sim *sim, gn_token *token, void *user)
{
    (void)sim, (void)token, (void)user;
}

static void expect_refusal(gn_net *net, const char *message)
{
    gn_error error = {0};
    EXPECT_EQUAL(gn_net_save(net, write_scratch_file("kept.xml", "as it was"), &error), GN_ERR_MODEL);
    EXPECT_CONTAINS(error.message, message);
    EXPECT_TEXT(read_whole_file("kept.xml"), "as it was");
    gn_net_destroy(net);
}

static void what_a_file_cannot_hold_is_refused(void)
{
    expect_refusal(net_with("p", (gn_function){.act = do_nothing}, ""), "cannot save place 'p': char is a C callback");
    expect_refusal(net_with("p", (gn_function){0}, "bell\a"), "token 't{m}': its text has a control character");
    expect_refusal(net_with("p\xE9", (gn_function){0}, ""), "is not UTF-8");
    expect_refusal(net_with("p", (gn_function){0}, "\n x"), "label starts on a new line");
}

static void a_saved_file_meets_the_schema(void)
{
    enter_scratch_folder();
    gn_net *net;
    REQUIRE(gn_net_load(SOURCE_DIR "/examples/bank.xml", NULL, &net, NULL) == GN_OK);
    EXPECT_EQUAL(gn_net_save(net, "bank.xml", NULL), GN_OK);
    EXPECT_EQUAL(gn_net_save(net, "no/such/folder.xml", NULL), GN_ERR_FILE);
    gn_net_destroy(net);
    xmlSchemaParserCtxtPtr parser = xmlSchemaNewParserCtxt(SOURCE_DIR "/schema/gnet.xsd");
    xmlSchemaPtr schema = xmlSchemaParse(parser);
    xmlSchemaValidCtxtPtr validator = xmlSchemaNewValidCtxt(schema);
    EXPECT_EQUAL(xmlSchemaValidateFile(validator, "bank.xml", 0), 0);
    xmlSchemaFreeValidCtxt(validator);
    xmlSchemaFree(schema);
    xmlSchemaFreeParserCtxt(parser);
}

int main(void)
{
    return RUN_TESTS(TEST(cases_and_examples_survive), TEST(public_models_survive), TEST(awkward_text_survives),
                     TEST(awkward_tables_survive), TEST(random_nets_survive),
                     TEST(a_file_in_the_saved_form_comes_back_as_it_was), TEST(what_a_file_cannot_hold_is_refused),
                     TEST(a_saved_file_meets_the_schema));
}
