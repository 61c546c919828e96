/* gnrun draw, as a user runs it. */
#include "tests/gnrun.h"

#include <libxml/parser.h>
#include <libxml/xpath.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define HOSTILE SOURCE_DIR "/tests/report/hostile.xml"
#define TANKS SOURCE_DIR "/tests/report/tanks.xml"
#define BANK SOURCE_DIR "/examples/bank.xml"

/* The text lasts until the next call. */
static const char *query(const char *svg, const char *expression)
{
    static char answer[256];
    xmlDoc *document = xmlReadMemory(svg, (int)strlen(svg), "drawing.svg", NULL, XML_PARSE_NONET);
    REQUIRE(document != NULL);
    xmlXPathContext *context = xmlXPathNewContext(document);
    xmlXPathObject *value = xmlXPathEvalExpression((const xmlChar *)expression, context);
    xmlChar *text = xmlXPathCastToString(value);
    snprintf(answer, sizeof answer, "%s", (const char *)text);
    xmlFree(text);
    xmlXPathFreeObject(value);
    xmlXPathFreeContext(context);
    xmlFreeDoc(document);
    return answer;
}

static void names_stay_text_in_svg(void)
{
    const char *svg = RUN_GNRUN("draw", HOSTILE).out;
    EXPECT_TEXT(query(svg, "//*[@data-place=0]/*[3]"), "</script><!--");
    EXPECT_TEXT(query(svg, "//*[@data-place=1]/*[3]"), "50% & a_b_c #1 $x ^~");
    EXPECT_TEXT(query(svg, "//*[@data-place=2]/*[3]"), "Изход α_1 中");
    EXPECT_TEXT(query(svg, "//*[@data-place=3]/*[3]"), "}\\input{nowhere}\\N\"'");
    EXPECT_TEXT(query(svg, "count(//*[local-name()='script' or local-name()='b'])"), "0");
}

static void braces_and_numbers_become_subscripts(void)
{
    const char *svg = RUN_GNRUN("draw", HOSTILE).out;
    EXPECT_TEXT(query(svg, "concat(//*[@data-place=4]/*[3]/text(), '|', //*[@data-place=4]/*[3]/*)"), "l|3");
    EXPECT_TEXT(query(svg, "concat(//*[@data-transition=0]/*[4]/text(), '|', //*[@data-transition=0]/*[4]/*)"), "Z|1");
    EXPECT_TEXT(query(svg, "count(//*[local-name()='tspan'])"), "3");
}

/* Place b is 200 to the right of a and 70 below it, and c is where `c_position` says. */
static const char *write_placed_net(const char *c_position)
{
    char xml[1024];
    snprintf(xml, sizeof xml,
             "<gn><places><place id='a' positionX='-20' positionY='50'/><place id='b' positionX='180' positionY='120'/>"
             "<place id='c' %s/></places><transitions><transition id='Z' positionX='60' positionY='20' sizeY='130'>"
             "<inputs><input ref='a'/></inputs><outputs><output ref='b'/></outputs><predicates default='true'/>"
             "</transition></transitions></gn>",
             c_position);
    return write_scratch_file("placed.xml", xml);
}

static const char *from_a_to_b(gnrun_result drawn)
{
    return query(drawn.out, "concat(//*[@data-place=1]/*/@cx - //*[@data-place=0]/*/@cx, ',',"
                            "//*[@data-place=1]/*/@cy - //*[@data-place=0]/*/@cy)");
}

static void own_coordinates_are_kept(void)
{
    const char *model = write_placed_net("positionX='300' positionY='50'");
    gnrun_result drawn = RUN_GNRUN("draw", model);
    EXPECT_TEXT(from_a_to_b(drawn), "200,70");
    CU_ASSERT_PTR_NULL(strstr(drawn.err, "afresh"));
    CU_ASSERT_STRING_NOT_EQUAL(from_a_to_b(RUN_GNRUN("draw", model, "--layout", "fresh")), "200,70");
}

static void missing_coordinates_are_filled_in(void)
{
    const char *model = write_placed_net("");
    gnrun_result drawn = RUN_GNRUN("draw", model);
    EXPECT_TEXT(from_a_to_b(drawn), "200,70");
    CU_ASSERT_PTR_NULL(strstr(drawn.err, "afresh"));
    EXPECT_STATUS(RUN_GNRUN("draw", model, "--layout", "own"), 1);
}

static void one_fixed_part_keeps_the_fresh_layout(void)
{
    char *fresh = strdup(RUN_GNRUN("draw", TANKS).out), model[4096];
    const char *xml = read_whole_file(TANKS), *end = strstr(xml, "</gn>");
    snprintf(model, sizeof model, "%.*s<layout><position transition='Z3' positionX='-50' positionY='7'/></layout></gn>",
             (int)(end - xml), xml);
    EXPECT_TEXT(RUN_GNRUN("draw", write_scratch_file("one.xml", model)).out, fresh);
    free(fresh);
}

static void writing_the_layout_changes_nothing_else(void)
{
    const char *model = write_scratch_file("mine.xml", "<gn>\r\n"
                                                       "\t<param name='x' value='7'/> <!-- mine -->\r\n"
                                                       "\t<place id='a' positionX='x * 2' positionY='30'/>\r\n"
                                                       "\t<place ids='b c'/>\r\n"
                                                       "\t<transition id='Z' from='a c' to='b c'/>\r\n"
                                                       "</gn>\r\n");
    EXPECT_CONTAINS(RUN_GNRUN("draw", model, "--write-layout").out, "mine.xml: XGN, 1 transition and 3 places");
    char *written = strdup(read_whole_file("mine.xml"));
    EXPECT_TEXT(written, "<gn>\r\n"
                         "\t<param name='x' value='7'/> <!-- mine -->\r\n"
                         "\t<place id='a' positionX='x * 2' positionY='30'/>\r\n"
                         "\t<place ids='b c'/>\r\n"
                         "\t<transition id='Z' from='a c' to='b c' positionX='54' positionY='2' sizeY='92'/>\r\n"
                         "\t<layout>\r\n"
                         "\t\t<position place='b' positionX='88' positionY='30'/>\r\n"
                         "\t\t<position place='c' positionX='88' positionY='78'/>\r\n"
                         "\t\t<route from='c'>88 78  122 78  122 110  34 110  34 78  54 78</route>\r\n"
                         "\t</layout>\r\n"
                         "</gn>\r\n");
    EXPECT_STATUS(RUN_GNRUN("draw", model, "--write-layout"), 0);
    EXPECT_TEXT(read_whole_file("mine.xml"), written);
    free(written);

    EXPECT_STATUS(RUN_GNRUN("draw", model, "--write-layout", "--layout", "fresh"), 0);
    CU_ASSERT_PTR_NULL(strstr(read_whole_file("mine.xml"), "x * 2"));
}

static void a_layout_names_parts_by_their_ids(void)
{
    const char *model = write_scratch_file(
        "rows.xml",
        "<gn><place id='l0' positionX='0' positionY='0'/><place id='l1'/><layout><repeat var='i' from='0' to='2'>"
        "<position place='l{i}' positionX='90' positionY='50 * i'/></repeat></layout></gn>");
    EXPECT_TEXT(from_a_to_b(RUN_GNRUN("draw", model, "--layout", "own")), "90,50");
    model = write_scratch_file("wrong.xml",
                               "<gn><place id='a'/><layout>\n<position/>\n<route from='a'>1 2 3</route></layout></gn>");
    gnrun_result refused = RUN_GNRUN("draw", model);
    EXPECT_CONTAINS(refused.err, "wrong.xml:2: a <position> needs either 'place' or 'transition'");
    EXPECT_CONTAINS(refused.err, "wrong.xml:3: a <route> lists an x and a y");
}

static void bad_coordinates_are_set_aside(void)
{
    const char *model = write_placed_net("positionX='60' positionY='90'");
    EXPECT_CONTAINS(RUN_GNRUN("draw", model).err, "draw over place 'c', so the net is laid out afresh");
    CU_ASSERT_PTR_NULL(strstr(RUN_GNRUN("draw", model, "--layout", "own").err, "afresh"));

    model = write_placed_net("positionX='1e300' positionY='0'");
    EXPECT_CONTAINS(RUN_GNRUN("draw", model).err, "place 'c' has no usable coordinates");
    EXPECT_STATUS(RUN_GNRUN("draw", model, "--layout", "own"), 1);
}

static const char *define(const char *model)
{
    EXPECT_CONTAINS(RUN_GNRUN("draw", model, "-o", "a.tex", "--definitions", "--fragment").out, "a.tex: TikZ, ");
    return read_whole_file("a.tex");
}

static void definitions_have_tuples_and_matrices(void)
{
    const char *tex = define(TANKS);
    EXPECT_CONTAINS(tex, "r_{2}, M_{2},\\allowbreak \\vee(l_{2},\\allowbreak l_{7}) \\rangle");
    EXPECT_CONTAINS(tex, "l_{5} & W_{52} & W_{53} & \\neg W_{52}\\wedge W_{53} & \\mathit{true}\n");
    EXPECT_CONTAINS(tex, "l_{7} & W_{7,6} & W_{7,7}\n");
    EXPECT_CONTAINS(tex, "l_{7} & 2 & \\infty\n");
    EXPECT_CONTAINS(tex, "$W_{7,7}$ = \\texttt{token.q \\textless{} 100}");
    CU_ASSERT_PTR_NULL(strstr(tex, "\\documentclass"));
    EXPECT_CONTAINS(define(HOSTILE), "\\}, 1, 9, r_{1}, M_{1},");
}

static void definitions_use_the_words_of_the_model(void)
{
    const char *tex = define(TANKS);
    EXPECT_CONTAINS(tex, "$W_{52}$ = ``there is a request for residue from $l_{2}$''");
    EXPECT_CONTAINS(tex, "$W_{7,6}$ = ``the reservoir is full''");
    EXPECT_CONTAINS(tex, "$l_{3}$ and $l_{4}$ obtain the characteristic ``residue, quantity drawn off''.");
    EXPECT_CONTAINS(tex, "at intervals of $2$, $10$ in all, with the initial characteristic ``quantity of residue''");
    EXPECT_CONTAINS(tex, "enters place $l_{5}$ at time $3$.");
    EXPECT_CONTAINS(tex, "The capacity of $l_{5}$ is $2$.");
    EXPECT_CONTAINS(tex, "The priority of $Z_{2}$ is $3$.");
}

static void a_symbol_means_one_thing(void)
{
    const char *tex =
        define(write_scratch_file("clash.xml", "<gn><place ids='W1 r_1 l1 l_1'/><place ids='x y' name='twin'/>"
                                               "<transition id='Z_1' from='W1' to='r_1' test='token.q > 1'/>"
                                               "<transition id='T_1' from='r_1' to='l1 l_1' test='token.q > 2'/>"
                                               "<transition id='y' from='x' to='y' test='token.q > 3'/></gn>"));
    EXPECT_CONTAINS(tex, "$Z_{1} = \\langle \\{W_{1}\\},\\allowbreak \\{r_{1}\\}, r_{Z1} ");
    EXPECT_CONTAINS(tex, "\\{l_{1},\\allowbreak l'_{1}\\}, r_{T1} ");
    EXPECT_CONTAINS(tex, "$y' = \\langle \\{x\\},\\allowbreak \\{y\\}");
    EXPECT_CONTAINS(tex, "$W_{2}$ = \\texttt{token.q \\textgreater{} 1}");
    EXPECT_CONTAINS(tex, "$W_{3}$ = \\texttt{token.q \\textgreater{} 2}");
    EXPECT_CONTAINS(tex, "$W_{4}$ = \\texttt{token.q \\textgreater{} 3}");
}

static void a_large_matrix_is_listed(void)
{
    const char *tex = define(
        write_scratch_file("wide.xml", "<gn><place ids='l0..l60'/><transition id='Z1' from='l0' to='l1..l60'>"
                                       "<predicate input='l0' output='l7'>time > 1</predicate></transition></gn>"));
    EXPECT_CONTAINS(tex, "$r_{1}(l_{0}, l_{7}) = W_{0,7}$,\nand every other cell of $r_{1}$ is $\\mathit{false}$.");
}

static void tokens_and_capacities_are_shown_on_request(void)
{
    EXPECT_TEXT(query(RUN_GNRUN("draw", TANKS).out, "count(//*[@class='dot' or @class='tally'])"), "0");
    const char *svg = RUN_GNRUN("draw", TANKS, "--tokens", "--capacities").out;
    EXPECT_TEXT(query(svg, "//*[*='l1']/*[@class='tally']"), "10");
    EXPECT_TEXT(query(svg, "count(//*[*='l5']/*[@class='dot'])"), "2");
    EXPECT_TEXT(query(svg, "count(//*[@class='dot'])"), "2");
    EXPECT_TEXT(query(svg, "//*[*='l5']/*[3]"), "l5[2]");
}

static void mistakes_leave_no_file(void)
{
    EXPECT_STATUS(RUN_GNRUN("draw", BANK, "-o", "no.jpg"), 2);
    EXPECT_STATUS(RUN_GNRUN("draw", BANK, "-o", "no.svg", "--definitions"), 2);
    EXPECT_STATUS(RUN_GNRUN("draw", "absent.xml", "-o", "no.svg"), 1);
    EXPECT_STATUS(RUN_GNRUN("draw", BANK, "-o", "absent/no.svg"), 1);
    gnrun_result huge = RUN_GNRUN("draw", SOURCE_DIR "/examples/mpi/overlap.xml", "--set", "n=6000", "-o", "no.svg");
    EXPECT_STATUS(huge, 1);
    EXPECT_CONTAINS(huge.err, "at most 20000");
    EXPECT_EQUAL(count_scratch_files("*no.*"), 0);
}

int main(void)
{
    return RUN_TESTS(TEST(names_stay_text_in_svg), TEST(braces_and_numbers_become_subscripts),
                     TEST(own_coordinates_are_kept), TEST(missing_coordinates_are_filled_in),
                     TEST(one_fixed_part_keeps_the_fresh_layout), TEST(writing_the_layout_changes_nothing_else),
                     TEST(a_layout_names_parts_by_their_ids), TEST(bad_coordinates_are_set_aside),
                     TEST(definitions_have_tuples_and_matrices), TEST(definitions_use_the_words_of_the_model),
                     TEST(a_symbol_means_one_thing), TEST(a_large_matrix_is_listed),
                     TEST(tokens_and_capacities_are_shown_on_request), TEST(mistakes_leave_no_file));
}
