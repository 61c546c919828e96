/* The forms of XGN, and what each attribute becomes. */
#include "base/text.h"
#include "gn/net/net.h"
#include "tests/gn/net/problem_log.h"
#include "tests/harness.h"
#include "tests/scratch.h"

#include <math.h>
#include <stdio.h>

#define GN_IDE "'http://www.clbme.bas.bg/GN'"

static problem_log heard;

static gn_net *parse(const char *xml)
{
    gn_net *net = parse_logged(xml, &heard);
    EXPECT_TEXT(heard.error.message, "");
    REQUIRE(net != NULL);
    return net;
}

static void every_attribute_reaches_its_spec(void)
{
    gn_net *net = parse(
        "<gn name='all' clock='Event' time='inf' timeStart='2' timeStep='0.5' outputOrder='listed' charOnEntry='TRUE'"
        "    lifeTimeEnd='inclusive' stop='time > 9'>"
        "<tokens><generator id='g' name='G' host='a' priority='3' entering='4' leaving='8' interval='2' count='6'>"
        "  <char name='s' type='string' history='-1'> x </char><char type='double'/></generator></tokens>"
        "<places><place id='a' name='A' priority='1' capacity='5' merge='true' mergeKey='token.s' delay='3'"
        "  mergeRule='absorber.s = 1' char='token.s = 2' activity='communicate' rank='7' estimate='4' positionX='-1.5'"
        "  positionY='2'/><place id='b' keep='1' capacity='-1'/></places>"
        "<transitions><transition id='Z' name='z' priority='2' startTime='3' lifeTime='4' type='any' moves='all'"
        "  split='True' sizeY='30'><inputs><input ref='a'><arc><point positionX='1' positionY='2'/>"
        "  <point positionX='3' positionY='4'/></arc></input></inputs><outputs><output ref='b'/><output ref='a'/>"
        "  </outputs><predicates default='true'><predicate input='a' output='a'> false </predicate></predicates>"
        "  <capacities>2 inf</capacities></transition></transitions></gn>");
    const gn_net_spec *n = gn_net_describe(net);
    CU_ASSERT(n->clock == GN_CLOCK_EVENT && isinf(n->horizon) && n->time_start == 2 && n->time_step == 0.5);
    CU_ASSERT(n->outputs_as_listed && n->inclusive_life_time && n->char_on_entry);
    EXPECT_TEXT(n->stop.script, "time > 9");

    const gn_place_spec *a = gn_net_place(net, 0), *b = gn_net_place(net, 1);
    CU_ASSERT(a->priority == 1 && a->capacity == 5 && a->merge && !a->keep && a->activity == GN_COMMUNICATE);
    CU_ASSERT(a->position.x == -1.5 && a->position.y == 2 && isnan(b->position.x) && b->keep && isinf(b->capacity));
    char scripts[100];
    snprintf(scripts, sizeof scripts, "%s|%s|%s|%s|%s|%s|%s", a->name, a->merge_key.script, a->merge_rule.script,
             a->characteristic.script, a->delay.script, a->rank.script, a->estimate.script);
    EXPECT_TEXT(scripts, "A|token.s|absorber.s = 1|token.s = 2|3|7|4");

    const gn_transition_spec *z = gn_net_transition(net, 0);
    CU_ASSERT(z->priority == 2 && z->start_time == 3 && z->life_time == 4 && z->moves_all && z->size.y == 30);
    CU_ASSERT(z->capacities[0] == 2 && isinf(z->capacities[1]) && z->inputs[0].points[1].x == 3);
    EXPECT_TEXT(z->split.script, "true");
    EXPECT_TEXT(z->arcs[0].predicate.script, "false");

    const gn_source_spec *g = gn_net_source(net, 0);
    CU_ASSERT(g->kind == GN_SOURCE_INTERVAL && g->priority == 3 && g->entering == 4 && g->leaving == 8);
    CU_ASSERT(g->count == 6 && isinf(g->chars[0].history));
    EXPECT_TEXT(g->chars[0].text, " x ");
    EXPECT_TEXT(g->chars[1].name, "Default");
    EXPECT_EQUAL(gn_value_type(net->sources.items[0].chars[1].value), GN_NONE);
    gn_net_destroy(net);
}

static void expect_conventions(const char *xml, bool gn_ide, gn_language language)
{
    gn_net *net = parse(xml);
    const gn_net_spec *spec = gn_net_describe(net);
    EXPECT_EQUAL(spec->outputs_as_listed, gn_ide);
    EXPECT_EQUAL(spec->inclusive_life_time, gn_ide);
    EXPECT_EQUAL(strstr(heard.text, "note: as in GN IDE") != NULL, gn_ide);
    EXPECT_EQUAL(spec->language, language);
    EXPECT_EQUAL(spec->char_on_entry, language == GN_GNTCFL);
    gn_net_destroy(net);
}

static void the_namespace_and_the_code_choose_the_conventions(void)
{
    expect_conventions("<gn/>", false, GN_JAVASCRIPT);
    expect_conventions("<gn xmlns='urn:other'/>", false, GN_JAVASCRIPT);
    expect_conventions("<gn xmlns=" GN_IDE "><functions>// (defun f)</functions></gn>", true, GN_JAVASCRIPT);
    expect_conventions("<g:gn-model xmlns:g=" GN_IDE "><g:visual-parameters/><g:gn/></g:gn-model>", true,
                       GN_JAVASCRIPT);
    expect_conventions("<gn xmlns=" GN_IDE " outputOrder='priority' lifeTimeEnd='exclusive'/>", false, GN_JAVASCRIPT);
    expect_conventions("<gn xmlns=" GN_IDE "><functions>; function {\n(defun f \"\" () () 1)</functions></gn>", false,
                       GN_GNTCFL);
    expect_conventions("<gn language='JavaScript'><functions>(defun f \"\" () ())</functions></gn>", false, GN_GNTCFL);
}

static void other_tools_marks_are_ignored(void)
{
    gn_net_destroy(parse("<gn xmlns:e='urn:editor' e:zoom='2' xsi:schemaLocation='a b'><e:notes><x/>y</e:notes></gn>"));
    EXPECT_TEXT(heard.text, "");
}

static void the_positional_form_is_read(void)
{
    gn_net *net = parse("<gn><transitions><transition id='Z'><inputs> a b </inputs><outputs>x\ty</outputs>\n"
                        "<predicates>false true\n true false</predicates></transition></transitions>"
                        "<places><place id='a'/><place id='b'/><place id='x'/><place id='y'/></places><tokens>"
                        "<token id='k' host='a' type='vector' default='[nx 3 0] [nx 2 5]' history='2'/>"
                        "<token id='j' host='b' defaulttype='double' default='nx 4 1'/></tokens></gn>");
    CU_ASSERT(net->places.items[0].arc_count == 1 && net->places.items[0].arcs[0].target == 3);
    CU_ASSERT(net->places.items[1].arc_count == 1 && net->places.items[1].arcs[0].target == 2);
    EXPECT_EQUAL(gn_net_transition(net, 0)->arcs[2].origin.line, 3);
    const gni_initial_char *k = net->sources.items[0].chars, *j = net->sources.items[1].chars;
    CU_ASSERT(k->key == gn_net_find_key(net, "Default") && k->history == 2);
    EXPECT_EQUAL(gn_value_number(gn_value_item(gn_value_item(k->value, 1), 1)), 5);
    EXPECT_EQUAL(gn_value_length(j->value), 4);
    gn_net_destroy(net);
}

static void a_gennete_output_is_found_by_its_arc(void)
{
    gn_net *net = parse("<gn xmlns=" GN_IDE "><transitions><transition id='Z1'><inputs><input ref='L1'/></inputs>"
                        "<outputs><output ref='Z1'><arc><point positionX='90' positionY='96'/>"
                        "<point positionX='161' positionY='96'/></arc></output></outputs></transition></transitions>"
                        "<places><place id='L1' capacity='inf' positionX='20' positionY='80'/>"
                        "<place id='L2' positionX='160' positionY='80'/>"
                        "<place id='L3' positionX='160' positionY='120'/></places></gn>");
    EXPECT_TEXT(gn_net_describe(net)->name, "m");
    EXPECT_TEXT(gn_net_transition(net, 0)->outputs[0].place, "L2");
    gn_net_destroy(net);
}

static void encodings_and_entities_are_decoded(void)
{
    static const char *const forms[] = {
        "\xEF\xBB\xBF<gn\r\nname = 'caf\xC3\xA9 &amp; co'/>\r\n",
        "<?xml version='1.0' encoding='ISO-8859-1'?><gn name='caf\xE9 &#38; co'/>",
        "<!DOCTYPE gn [<!ENTITY e 'caf&#233;'><!ENTITY p '<places/>'>]><gn name='&e; &amp; co'>&p;</gn>",
    };
    for (size_t i = 0; i < GNI_LENGTH(forms); i++) {
        gn_net *net = parse(forms[i]);
        EXPECT_TEXT(gn_net_describe(net)->name, "caf\xC3\xA9 & co");
        gn_net_destroy(net);
    }
}

static void lines_are_those_of_the_file(void)
{
    gni_text xml = {0};
    gni_text_add(&xml, "<gn>");
    for (int line = 1; line < 70000; line++)
        gni_text_add(&xml, "\r\n");
    gni_text_add(&xml, "<places><place\n xmlns:e='urn:e' id='a' e:x='>'\n capacty='1' char='var x = 1 // one\n"
                       "x = 1 &lt; ;'\n/></places></gn>");
    CU_ASSERT_PTR_NULL(parse_logged(gni_text_string(&xml), &heard));
    EXPECT_CONTAINS(heard.text, "70002: error: unknown attribute 'capacty'");
    EXPECT_CONTAINS(heard.text, "70003: error: syntax error");
    free(xml.items);

    CU_ASSERT_PTR_NULL(
        parse_logged("<gn><functions\n><!-- two\nlines --><![CDATA[\nfunction f() { return 1 < 2; }\n]]>\n"
                     "function g() { return 1 &lt; ; }</functions></gn>",
                     &heard));
    EXPECT_CONTAINS(heard.error.message, "m.xml:6: syntax error");

    gn_net *net = parse("<gn><places>\n<place\nid='a'\n/></places></gn>");
    EXPECT_EQUAL(gn_net_place(net, 0)->origin.line, 2);
    gn_net_destroy(net);
}

static gn_status load_beside_code(const char *xml, const char *code)
{
    write_scratch_file("lib.js", code);
    write_scratch_file("m.xml", xml);
    gn_load_options options = {.reporter = log_problems(&heard)};
    gn_net *net;
    gn_status status = gn_net_load("./m.xml", &options, &net, &heard.error);
    if (net != NULL)
        EXPECT_EQUAL(gn_net_code_count(net), 1);
    gn_net_destroy(net);
    return status;
}

static void function_files_are_found_beside_the_model(void)
{
    const char *code = "function done() { return true; }";
    EXPECT_EQUAL(load_beside_code("<gn stop='done' fundefs='lib.js'/>", code), GN_OK);
    EXPECT_EQUAL(load_beside_code("<gn stop='done' fundefs='./lib.js'><functions>"
                                  "<import fundefs='c:\\work\\lib.js'/></functions></gn>",
                                  code),
                 GN_OK);
    EXPECT_EQUAL(load_beside_code("<gn fundefs='lib.js'/>", "\n\nfunction f() { return +; }"), GN_ERR_MODEL);
    EXPECT_CONTAINS(heard.error.message, "/lib.js:3: ");
    EXPECT_EQUAL(load_beside_code("<gn stop='done' fundefs='lost.js'/>", code), GN_ERR_FILE);
    EXPECT_CONTAINS(heard.text, "1: error: the function file 'lost.js' was not found");
    EXPECT_EQUAL(heard.errors, 1);
    EXPECT_EQUAL(load_beside_code("<gn fundefs='m.xml'/>", code), GN_ERR_MODEL);
    EXPECT_CONTAINS(heard.text, "is XML");
    EXPECT_EQUAL(load_beside_code("<gn fundefs='.'/>", code), GN_ERR_FILE);
}

static void expect_refusal(const char *xml, const char *message)
{
    CU_ASSERT_PTR_NULL(parse_logged(xml, &heard));
    EXPECT_CONTAINS(heard.error.message, message);
    EXPECT_EQUAL(heard.errors, 1);
}

static void bad_files_are_refused_with_one_message(void)
{
    expect_refusal("", "m.xml:1: the file is empty");
    expect_refusal("id,place\n", "m.xml:1: malformed XML");
    expect_refusal("<gn>\n<places>\n</gn>", "m.xml:3: malformed XML: Opening and ending tag mismatch");
    expect_refusal("<gn>\n<functions>a < b</functions></gn>", "put code in <![CDATA[");
    expect_refusal("<gn stop='a < b'/>", "write &lt; for <");
    expect_refusal("<gn name='caf\xE9'/>", "must be saved as UTF-8");
    expect_refusal("<pnml><net/></pnml>", "its root is <pnml>");
    expect_refusal("<gn-model/>", "there is no <gn>");
    expect_refusal("<gn-model><gn/><gn/></gn-model>", "a file holds one net");
    expect_refusal("<gn><plaecs><place id='a'/></plaecs></gn>", "did you mean 'places'?");
    expect_refusal("<gn><matrix/></gn>", "<matrix> belongs in <transition>, not in <gn>");
    expect_refusal("<gn><places>\n\noops</places></gn>", "m.xml:3: <places> holds no text");
    expect_refusal("<gn><places><place id='a' colour='red'/></places></gn>", "it takes id, ids, name");
    expect_refusal("<gn clock='real'/>", "must be one of: stepped, event");
    expect_refusal("<gn><transitions><transition id='Z'><inputs>a</inputs><outputs>a</outputs><predicates>true true"
                   "</predicates></transition></transitions><places><place id='a'/></places></gn>",
                   "<predicates> lists 2 entries, but 1 inputs by 1 outputs need 1");

    gn_net *net;
    EXPECT_EQUAL(gn_net_load("no-such-model.xml", NULL, &net, &heard.error), GN_ERR_FILE);
    EXPECT_TEXT(heard.error.message, "no-such-model.xml: cannot be opened: No such file or directory");
}

static void entities_and_nesting_are_bounded(void)
{
    expect_refusal("<!DOCTYPE gn [<!ENTITY e SYSTEM 'other.xml'>]><gn>&e;</gn>", "never read");
    gn_net_destroy(parse("<!DOCTYPE gn SYSTEM 'no-such.dtd'><gn/>"));

    gni_text xml = {0};
    gni_text_add(&xml, "<!DOCTYPE gn [<!ENTITY e0 '          '>");
    for (int i = 0; i < 30; i++)
        gni_text_printf(&xml, "<!ENTITY e%d '&e%d;&e%d;&e%d;'>", i + 1, i, i, i);
    gni_text_add(&xml, "]><gn><functions>&e30;</functions></gn>");
    expect_refusal(gni_text_string(&xml), "entit"); /* The words depend on libxml2's version. */

    xml.count = 0;
    for (int i = 0; i < 1000; i++)
        gni_text_add(&xml, i == 0 ? "<gn>" : "<repeat>");
    expect_refusal(gni_text_string(&xml), "nest deeper than the limit of 200");
    free(xml.items);
}

int main(void)
{
    return RUN_TESTS(TEST(every_attribute_reaches_its_spec), TEST(the_namespace_and_the_code_choose_the_conventions),
                     TEST(other_tools_marks_are_ignored), TEST(the_positional_form_is_read),
                     TEST(a_gennete_output_is_found_by_its_arc), TEST(encodings_and_entities_are_decoded),
                     TEST(lines_are_those_of_the_file), TEST(function_files_are_found_beside_the_model),
                     TEST(bad_files_are_refused_with_one_message), TEST(entities_and_nesting_are_bounded));
}
