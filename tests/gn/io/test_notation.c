/* The short forms mean what the long one does, and a net in words is checked but not run. */
#include "base/text.h"
#include "tests/gn/io/behaviour.h"
#include "tests/gn/net/problem_log.h"
#include "tests/gn/reference/dice.h"
#include "tests/harness.h"

#include <gnet/gn.h>

#include <stdio.h>

static problem_log heard;

static char *behaviour_of(const char *xml)
{
    gn_net *net = parse_logged(xml, &heard);
    EXPECT_TEXT(heard.error.message, "");
    if (net == NULL)
        puts(xml);
    REQUIRE(net != NULL);
    char *text = behaviour(net);
    gn_net_destroy(net);
    return text;
}

static void expect_alike(const char *short_form, const char *long_form)
{
    char *actual = behaviour_of(short_form), *expected = behaviour_of(long_form);
    EXPECT_TEXT(actual, expected);
    free(actual);
    free(expected);
}

enum { MAX_SIDE = 4, TRANSITIONS = 4 };

/** A way to type a table. */
typedef struct style {
    const char *title, *start, *corner, *after_label, *between, *end, *rule;
} style;

static const style STYLES[] = {
    {"", "   ", "", " | ", " | ", "\n", ""},
    {"", "", "", "|", "|", "\r\n\r\n", "---+---\r\n"},
    {"", "| ", "", " | ", " | ", " |\n", "|---|:-:|\n"},
    {"", "|", "r", "\t|\t", "\t|\t", "|\n", "|===|\n"},
    {"", "\t", "", "\t", "\t", "\r\n", ""},
    {"r1 =\n", "  ", "", " | ", "    ", "\n", "  ____|_______\n"},
    {"", "  ", "", "   ", "   ", "  \n", ""},
    {"", "", "", " │ ", " │ ", "\n", "───┼───\n"},
    {"", "  ", "r", "\t", "\t", "\n", ""}, /* Not for capacities, where it is a list of formulas. */
};

/** Its inputs and its outputs are each a run of places. */
typedef struct random_transition {
    int first_input, inputs, first_output, outputs;
    const char *tests[MAX_SIDE * MAX_SIDE], *capacities[MAX_SIDE * MAX_SIDE];
    bool is_uniform, has_capacities;
} random_transition;

static random_transition draw_transition(ref_dice *dice, int first_input, int inputs, int first_output)
{
    static const char *const tests[] = {"true",
                                        "false",
                                        "false",
                                        "odd",
                                        "token.q > 1",
                                        "time > 2 || token.q == 0",
                                        "Math.random() &lt; 0.5",
                                        "token.id != 'a | b'"};
    random_transition made = {first_input, inputs, first_output, .outputs = 1 + ref_below(dice, MAX_SIDE)};
    made.is_uniform = ref_chance(dice, 25);
    made.has_capacities = ref_chance(dice, 40);
    for (int i = 0; i < made.inputs * made.outputs; i++) {
        made.tests[i] = made.is_uniform && i > 0 ? made.tests[0] : tests[ref_below(dice, GNI_LENGTH(tests))];
        made.capacities[i] = (const char *[]){"0", "1", "2", "inf"}[ref_below(dice, 4)];
    }
    return made;
}

static void write_long(gni_text *xml, const random_transition *z)
{
    gni_text_add(xml, "><inputs>");
    for (int i = 0; i < z->inputs; i++)
        gni_text_printf(xml, "<input ref='p%d'/>", z->first_input + i);
    gni_text_add(xml, "</inputs><outputs>");
    for (int j = 0; j < z->outputs; j++)
        gni_text_printf(xml, "<output ref='p%d'/>", z->first_output + j);
    gni_text_add(xml, "</outputs><predicates>");
    for (int i = 0; i < z->inputs * z->outputs; i++)
        gni_text_printf(xml, "<predicate input='p%d' output='p%d'>%s</predicate>", z->first_input + i / z->outputs,
                        z->first_output + i % z->outputs, z->tests[i]);
    gni_text_add(xml, "</predicates><capacities>");
    for (int i = 0; z->has_capacities && i < z->inputs * z->outputs; i++)
        gni_text_printf(xml, "%s ", z->capacities[i]);
    gni_text_add(xml, "</capacities>");
}

static void write_table(gni_text *xml, const char *tag, const random_transition *z, const char *const *cells,
                        const style *how)
{
    gni_text_printf(xml, "<%s>\n%s%s%s", tag, how->title, how->start, how->corner);
    for (int j = 0; j < z->outputs; j++)
        gni_text_printf(xml, "%sp%d", j == 0 ? how->after_label : how->between, z->first_output + j);
    gni_text_printf(xml, "%s%s", how->end, how->rule);
    for (int i = 0; i < z->inputs; i++) {
        gni_text_printf(xml, "%sp%d", how->start, z->first_input + i);
        for (int j = 0; j < z->outputs; j++)
            gni_text_printf(xml, "%s%s", j == 0 ? how->after_label : how->between, *cells++);
        gni_text_add(xml, how->end);
    }
    gni_text_printf(xml, "</%s>", tag);
}

static void write_list(gni_text *xml, const char *name, int first, int count, ref_dice *dice)
{
    gni_text_printf(xml, " %s='p%d", name, first);
    if (ref_chance(dice, 50))
        gni_text_printf(xml, "..p%d", first + count - 1);
    else
        for (int i = 1; i < count; i++)
            gni_text_printf(xml, "%sp%d", ref_chance(dice, 50) ? " " : ", ", first + i);
    gni_text_add(xml, "'");
}

static void write_short(gni_text *xml, const random_transition *z, ref_dice *dice)
{
    if (z->is_uniform) {
        write_list(xml, "from", z->first_input, z->inputs, dice);
        write_list(xml, "to", z->first_output, z->outputs, dice);
        REQUIRE(z->tests[0] != NULL);
        if (strcmp(z->tests[0], "true") != 0)
            gni_text_printf(xml, " test=\"%s\"", z->tests[0]);
    }
    gni_text_add(xml, ">");
    if (!z->is_uniform)
        write_table(xml, "matrix", z, z->tests, &STYLES[ref_below(dice, GNI_LENGTH(STYLES))]);
    if (z->has_capacities)
        write_table(xml, "capacities", z, z->capacities, &STYLES[ref_below(dice, GNI_LENGTH(STYLES) - 1)]);
}

static void compare_forms(uint64_t seed)
{
    ref_dice dice = {.state = seed};
    gni_text brief = {0}, full = {0};
    gni_text_add(&brief, "<gn time='12'>");
    gni_text_add(&full, "<gn time='12'><transitions>");
    int input = 0, output = 1 + ref_below(&dice, MAX_SIDE);
    for (int i = 0; i < TRANSITIONS; i++) {
        random_transition z = draw_transition(&dice, input, 1 + ref_below(&dice, MAX_SIDE), output);
        input += z.inputs;
        output += z.outputs;
        gni_text_printf(&brief, "<transition id='Z%d' moves='all'", i);
        gni_text_printf(&full, "<transition id='Z%d' moves='all'", i);
        write_short(&brief, &z, &dice);
        write_long(&full, &z);
        gni_text_add(&brief, "</transition>\n");
        gni_text_add(&full, "</transition>\n");
    }
    int places = input > output ? input : output;
    gni_text_add(&brief, "<place char='token.q++'");
    write_list(&brief, "ids", 0, places, &dice);
    gni_text_add(&full, "</transitions><places>");
    for (int i = 0; i < places; i++)
        gni_text_printf(&full, "<place id='p%d' char='token.q++'/>", i);
    const char *source = "<repeat var='i' from='0' to='2'><generator id='g{i}' host='p0' period='1'>"
                         "<char name='q'>i</char></generator></repeat>";
    const char *code = "<functions>function odd(t) { return t.q % 2 == 1 }</functions></gn>";
    gni_text_printf(&brief, "/>%s%s", source, code);
    gni_text_printf(&full, "</places><tokens>%s</tokens>%s", source, code);
    expect_alike(brief.items, full.items);
    free(brief.items);
    free(full.items);
}

static void short_forms_match_the_long_one_on_random_nets(void)
{
    for (uint64_t seed = 1; seed <= 400; seed++)
        compare_forms(seed);
}

static void repeats_and_templates_make_rows(void)
{
    expect_alike("<gn><param name='n' value='2'/><place ids='a1..a{n} b c none0..none{n - 3}'/><transition "
                 "id='Z'><matrix> | b | c"
                 "<repeat var='i' from='1' to='n'>a{i} | time > {i} | {i == n}</repeat></matrix></transition></gn>",
                 "<gn><params><param name='n' value='2'/></params><place ids='a1 a2 b c'/>"
                 "<transition id='Z' from='a1 a2' to='b c'><predicate input='a1' output='b'>time > 1</predicate>"
                 "<predicate input='a1' output='c'>0</predicate><predicate input='a2' output='b'>time > 2</predicate>"
                 "<predicate input='a2' output='c'>1</predicate></transition></gn>");
}

static void expect_pasted(const char *table)
{
    static const char FRAME[] =
        "<gn><predicate id='W_{1,2}'>time > 1</predicate><place ids='l_1, ..., l_4'/>"
        "<token id='t' host='l_1'/><transition id='Z'><matrix><![CDATA[%s]]></matrix></transition></gn>";
    char pasted[1000], typed[1000];
    snprintf(pasted, sizeof pasted, FRAME, table);
    snprintf(typed, sizeof typed, FRAME, "| l_3 | l_4\nl_1 | W_{1,2} | ¬ W_{1,2}\nl_2 | false | true");
    expect_alike(pasted, typed);
}

static void tables_may_be_pasted_from_latex_or_a_spreadsheet(void)
{
    expect_pasted("\\[ r_1 = \\begin{array}{c|cc}\n & l_3 & l_{4} \\\\ \\hline\n"
                  "l_1 & W_{1, 2} & \\neg W_{1,2} \\\\[2pt]\nl_2 & \\text{false} & true \\\\\n\\end{array} \\]");
    expect_pasted("\\begin{tabular}{c|cc} % a & b \\\\\n & $l_3$ & $l_4$ \\\\ \\cline{1-3}\n"
                  "$l_1$ & $W_{1,2}$ & $\\lnot W_{1,2}$ \\\\\n$l_2$ & $F$ & \\textit{T} \\end{tabular}");
    expect_pasted("| | $l_3$ | $l_4$ |\n|-|-|-|\n| $l_1$ | $W_{1,2}$ | $\\neg W_{1,2}$ |\n| $l_2$ | *F* | *T* |");
    expect_pasted("\tl_3\tl_4\t\r\nl_1\tW_{1,2}\t¬ W_{1,2}\t\r\nl_2\t\tTRUE\t\r\n\t\t\t\r\n");
    expect_pasted(",l_3,l_4,\nl_1,\"W_{1,2}\",\"¬ W_{1,2}\",\nl_2,,T,\n,,,\n");
    expect_pasted("\"\",\"l_3\",\"l_4\"\n\"l_1\",\"W_{1,2}\",\"¬ W_{1,2}\"\n\"l_2\",\"\",\"T\"");
    expect_pasted("r1;l_3;l_4\nl_1;W_{1,2};¬ W_{1,2}\nl_2;0;1");
    expect_pasted("| l_3 | l_4\nr = l_1 | W_{1,2} | ¬ W_{1,2}\nl_2 | F | T");
}

static void a_model_keeps_its_own_meaning_of_a_letter(void)
{
    gn_net *net =
        parse_logged("<gn><place ids='a1, a3, …, a7'/><transition id='Z'><matrix>| a3 | a5\na1 | F | T</matrix>"
                     "</transition><functions>function F() { return time > 1 }</functions></gn>",
                     &heard);
    REQUIRE(net != NULL && gn_net_transition(net, 0)->arc_count == 2);
    EXPECT_EQUAL(gn_net_place_count(net), 4);
    EXPECT_TEXT(gn_net_transition(net, 0)->arcs[0].predicate.script, "F");
    EXPECT_TEXT(gn_net_transition(net, 0)->arcs[1].predicate.script, "true");
    gn_net_destroy(net);
}

static void expect_error(const char *transition, const char *message)
{
    char xml[1000];
    snprintf(xml, sizeof xml, "<gn><place ids='l1..l5'/>\n%s</gn>", transition);
    CU_ASSERT_PTR_NULL(parse_logged(xml, &heard));
    EXPECT_CONTAINS(heard.text, message);
    EXPECT_TEXT(heard.errors == 1 ? "" : heard.text, "");
}

#define MATRIX(rows) "<transition id='Z'><matrix>\n | l3 | l4\n" rows "</matrix></transition>"

static void mistakes_are_named_with_their_lines(void)
{
    expect_error(MATRIX("l1 | true | true\n\nl2 | true\n"),
                 "6: error: transition 'Z': row 'l2' has 1 cell, but the table has 2 columns");
    expect_error(MATRIX("l1 | true | true | true\n"), "4: error: transition 'Z': row 'l1' has 3 cells");
    expect_error(MATRIX("l1 | true | true\nl9 | true | true\n"), "5: error: transition 'Z': unknown place 'l9'");
    expect_error(MATRIX("l1 | true | true\nl1 | true | true\n"), "5: error: the table has a second row for 'l1'");
    expect_error(MATRIX("l1 | true | true\nl2 | W9 | true\n"), "5: error: unknown function 'W9'");
    expect_error(MATRIX("l1 | W_{1,3} | F\n"), "4: error: transition 'Z': unknown predicate 'W_{1,3}'");
    expect_error("<place ids='m1, m3, ..., m6'/>", "2: error: 'm1, m3, ..., m6' is not a range");
    expect_error("<transition id='Z' from='l1' to='l5..l2'/>", "2: error: 'l5..l2' is not a range");
    expect_error("<transition id='Z' from='l1' to='l2'><capacities> | l3\nl1 | 1</capacities></transition>",
                 "<capacities> names 'l3'");
    expect_error("<predicate id='A'>!B</predicate><predicate id='B'>A || true</predicate><transition id='Z' from='l1' "
                 "to='l2' test='A'/>",
                 "in a circle");
}

static void named_predicates_combine(void)
{
    gn_net *net = parse_logged(
        "<gn><predicate id='Big'>token.q ≥ 2</predicate><predicate id='Odd'>odd</predicate>"
        "<transition id='Z'><matrix> | both | big | rest\n in | Big ∧ Odd | Big | ¬Big</matrix></transition>"
        "<place id='in'/><place ids='both big rest' keep='true'/><repeat var='i' from='0' to='6'>"
        "<token id='t{i}' host='in'><char name='q'>i</char></token></repeat>"
        "<functions>function odd(t) { return t.q % 2 == 1 }</functions></gn>",
        &heard);
    EXPECT_TEXT(heard.text, "");
    gn_sim *sim;
    REQUIRE(net != NULL && gn_sim_create(net, NULL, &sim, NULL) == GN_OK && gn_sim_run(sim, NULL) == GN_OK);
    CU_ASSERT(gn_sim_token_count(sim, 1) == 2 && gn_sim_token_count(sim, 2) == 3 && gn_sim_token_count(sim, 3) == 2);
    gn_sim_destroy(sim);
    gn_net_destroy(net);
}

static void a_net_in_words_is_checked_but_not_run(void)
{
    gn_net *net = parse_logged("<gn><predicate id='W' description='there is a request'/>\n"
                               "<transition id='Z'><matrix> | b | c\n a | ¬W | the tank is full</matrix></transition>\n"
                               "<place ids='a c far'/><place id='b' char='“quantity”' delay='2 // in hours or days'/>"
                               "<token id='t' host='a'/></gn>",
                               &heard);
    REQUIRE(net != NULL);
    EXPECT_EQUAL(heard.notes, 3);
    EXPECT_CONTAINS(heard.text, "place 'far' is unreachable");
    const gn_place_spec *b = gn_net_place(net, 3);
    CU_ASSERT_PTR_NULL(b->characteristic.script);
    EXPECT_TEXT(b->characteristic.description, "quantity");
    EXPECT_TEXT(b->delay.script, "2");
    EXPECT_TEXT(b->delay.description, "in hours or days");
    gn_sim *sim;
    gn_error error;
    EXPECT_EQUAL(gn_sim_create(net, NULL, &sim, &error), GN_ERR_MODEL);
    EXPECT_CONTAINS(error.message, "the test of predicate 'W' (line 1), the predicate of transition 'Z' (line 3), "
                                   "the char of place 'b' (line 4)");
    gn_net_destroy(net);
}

static void c_has_the_same_forms(void)
{
    gn_net_spec spec = gn_net_defaults("m");
    gn_builder *builder = gn_builder_create(&spec);
    gn_place_spec places = gn_place_defaults("l1..l4");
    gn_transition_spec y = gn_transition_defaults("Y"), z = gn_transition_defaults("Z");
    gn_net *net;
    REQUIRE(gn_builder_add_places(builder, &places, NULL) == GN_OK &&
            gn_builder_add_notation(builder, &y, &(gn_notation){.from = "l1", .to = "l2"}, NULL) == GN_OK &&
            gn_builder_add_notation(
                builder, &z, &(gn_notation){.matrix = "| l3 | l4\nl2 | time > 1 | true", .capacities = "| l4\nl2 | 2"},
                NULL) == GN_OK &&
            gn_builder_finish(builder, NULL, &net, NULL) == GN_OK);
    char *built = behaviour(net);
    char *loaded =
        behaviour_of("<gn><place ids='l1 l2 l3 l4'/><transition id='Y' from='l1' to='l2'/>"
                     "<transition id='Z'><inputs>l2</inputs><outputs>l3 l4</outputs><predicates default='true'>"
                     "<predicate input='l2' output='l3'>time > 1</predicate></predicates>"
                     "<capacities>inf 2</capacities></transition></gn>");
    EXPECT_TEXT(built, loaded);
    free(built);
    free(loaded);
    gn_net_destroy(net);
}

static void a_document_finds_a_place_in_a_list(void)
{
    const char *xml = "<gn><place ids='l1, l08..l11'/><place ids='l'/></gn>";
    gn_document *document;
    REQUIRE(gn_document_parse(xml, strlen(xml), "m.xml", &document, NULL) == GN_OK);
    static const struct {
        const char *id;
        gn_element element;
    } cases[] = {{"l1", 2}, {"l09", 2}, {"l11", 2}, {"l", 3}, {"l9", GN_NO_ELEMENT}, {"l12", GN_NO_ELEMENT}};
    for (size_t i = 0; i < GNI_LENGTH(cases); i++)
        EXPECT_EQUAL(gn_document_find(document, GN_NO_ELEMENT, GN_NO_ELEMENT, "place", cases[i].id), cases[i].element);
    gn_document_destroy(document);
}

int main(void)
{
    return RUN_TESTS(TEST(short_forms_match_the_long_one_on_random_nets), TEST(repeats_and_templates_make_rows),
                     TEST(tables_may_be_pasted_from_latex_or_a_spreadsheet),
                     TEST(a_model_keeps_its_own_meaning_of_a_letter), TEST(mistakes_are_named_with_their_lines),
                     TEST(named_predicates_combine), TEST(a_net_in_words_is_checked_but_not_run),
                     TEST(c_has_the_same_forms), TEST(a_document_finds_a_place_in_a_list));
}
