#include "base/compiler.h"
#include "base/text.h"
#include "tests/harness.h"

#include <gnet/par.h>

/* The last array's values on three processors, or the error. */
static gn_error outcome(const char *text, const par_settings *settings)
{
    gn_error error = {0};
    par_program *program;
    par_run *run = NULL;
    par_result result = {0};
    gnmpi_machine machine = gnmpi_machine_defaults();
    gn_status status = par_parse(text, "p", settings, &program, &error);
    status = status ? status : par_run_create(program, &(par_options){.processors = 3}, &machine, NULL, &run, &error);
    status = status ? status : par_run_finish(run, &result, &error);
    const par_array *last = status == GN_OK ? &result.arrays[result.array_count - 1] : NULL;
    for (size_t i = 0, at = 0; last != NULL && i < last->length; i++)
        at +=
            (size_t)snprintf(error.message + at, sizeof error.message - at, "%s%d", i > 0 ? " " : "", last->values[i]);
    par_run_destroy(run);
    par_program_destroy(program);
    return error;
}

#define EXPECT_OUTCOME(text, expected) EXPECT_TEXT(outcome(text, NULL).message, expected)

static void operators_follow_c(void)
{
    const struct {
        const char *expression, *value;
    } cases[] = {
        {"1 + 2 * 3 - 4 / 3", "6"},
        {"10 - 3 - 2", "5"},
        {"010--1 // Unlike C, no octal, no `--`, and no joined lines: \\\n++2", "13"},
        {"-7 / 2 * 100 + -7 % 3 * 10 + -7 mod 3", "-308"},
        {"1 << 2 + 1 | 1 ^ 3 & 2", "11"},
        {"-8 >> 1", "-4"},
        {"(1 < 2) + (2 <= 2) + (1 > 2) + (1 >= 2) + (3 == 3) + (3 != 3) + !0 + ~0", "3"},
        {"0 && 1 / 0 || 0x10", "1"},
        {"0 ? 1 : 0 ? 2 : 3", "3"},
        {"min(3, -4) * max(3, -4) + abs(-5)", "-7"},
        {"2147483647 + 1", "-2147483648"},
        {"(-2147483647 - 1) / -1", "-2147483648"},
    };
    for (size_t i = 0; i < GNI_LENGTH(cases); i++) {
        char text[200];
        snprintf(text, sizeof text, "int a[1]; par (i in 0..0) a[i] = %s;", cases[i].expression);
        EXPECT_OUTCOME(text, cases[i].value);
    }
}

static void statements_read_before_they_write(void)
{
    EXPECT_OUTCOME("int a[5] = i; par (i in 1..4) a[i] = a[i - 1];", "0 0 1 2 3");
    EXPECT_OUTCOME("int a[5] = i; range I = {1..4}; repeat (2) par (I) a[i] = a[i - 1];", "0 0 0 1 2");
    EXPECT_OUTCOME("int a[2]; par (k in -3..6) a[k mod 2] = k;", "6 5");
    EXPECT_OUTCOME("int a[2] = {7, 8}; repeat (0) par (i in 0..1) a[i] = 0; par (i in 1..0) a[i] = 0;", "7 8");
    EXPECT_OUTCOME("const p[3] = {2, 0, 1}; int c[3] = 10 * i, a[3]; par (i in 0..2) a[p[i]] = c[i];", "10 20 0");
    EXPECT_OUTCOME("/* a\r\n b */ int a[4]; // c\r par (i in 0..3) { if (i % 2) a[i] = i; };", "0 1 0 3");
}

static void a_branch_that_is_not_taken_cannot_fail(void)
{
    EXPECT_OUTCOME("int a[3] = i + 1; par (i in 0..2) a[i] = i > 0 ? a[i - 1] : 9;", "9 1 2");
    EXPECT_OUTCOME("int a[3] = i + 1; par (i in 0..2) a[i] = a[i] > 1 ? a[i - 1] : 9;", "9 1 2");
    EXPECT_OUTCOME("int a[3] = i + 1; par (i in 0..2) a[i] = a[i] > 0 ? a[i - 1] : 9;",
                   "p:1: for i = 0, a[i - 1] is a[-1], but its indices go from 0 to 2");
}

static void mistakes_are_named_with_their_lines(void)
{
    const char *const cases[][2] = {
        {"", "p:1: there is no assignment"},
        {"int a[3]\npar (i in 0..2) a[i] = 1;", "p:1: expected ';' after ']'"},
        {"int a[3];\npar (i in 0..2) {\na[i] = 1;\n", "p:3: expected '}', but the file ends"},
        {"int heat[3];\n\npar (i in 0..2) heta[i] = 1;", "p:3: 'heta' has not been declared; did you mean 'heat'?"},
        {"int a[3], a[2];", "'a' is declared already"},
        {"int a[0];", "'a' has a length of 0"},
        {"int x;", "'x' needs a length"},
        {"int a[3] = {1, 2};", "'a' has 3 elements, but the list has 2"},
        {"int a[3] = 1.5;", "a number must be whole"},
        {"int a[3] = 3000000000;", "at most 2147483647"},
        {"int a[3] = 6 / (i - 1);", "for i = 1, 6 / (i - 1) is a division by zero"},
        {"int a[3];\n/* par", "p:2: this comment is never closed"},
        {"int a[3]; par (i in 0..3) a[i] = 1;", "for i = 3, a[i] is a[3], but its indices go from 0 to 2"},
        {"int a[3]; par (i in 0..2) a[i] = a[(i - 1) % 3];", "'mod' does not"},
        {"int a[3]; par (i in 0..2) a[a[i]] = 1;", "an index must be known before the run, so it cannot read 'a'"},
        {"int a[3]; par (i in 0..2) if (a[i]) a[i] = 1;", "the condition of an 'if' must be known"},
        {"int a[3]; par (i in 0..2) a[i] += 1;", "expected '=', not '+='"},
        {"int a[3]; par (i in 0..2) i = 1;", "only an element of an array"},
        {"int a[3]; par (i in 0..2) a = 1;", "'a' is an array, and needs an index"},
        {"const a[3]; par (i in 0..2) a[i] = 1;", "'a' is constant"},
        {"int a[3]; par (I) a[i] = 1;", "'I' is not a declared range"},
        {"int a[3] = i;\npar (i in 0..2)\na[i] = 1 / (a[i] - 2);",
         "p:3: for i = 2, 1 / (a[i] - 2) is a division by zero"},
        {"int a[3] = 40; par (i in 0..0) a[i] = 1 << a[i];", "shifts by 40"},
        {"int a[2000000000];", "the limit is 16777216"},
        {"int a[1]; par (i in -2000000000..2000000000) a[0] = i;", "the limit is 8388608"},
        {"int a[1]; repeat (99999) repeat (99999) par (i in 1..0) a[0] = i;", "the limit is 8388608"},
        {"int a[1]; repeat (-1) par (i in 0..0) a[0] = i;", "repeated -1 times"},
    };
    for (size_t i = 0; i < GNI_LENGTH(cases); i++)
        EXPECT_CONTAINS(outcome(cases[i][0], NULL).message, cases[i][1]);
}

static void deep_nesting_is_refused(void)
{
    const char *const cases[][2] = {{"int a[1] = ", "("},
                                    {"int a[1] = ", "-"},
                                    {"int a[1] = ", "1+"},
                                    {"int a[1] = ", "1?1:"},
                                    {"", "repeat (1) "}};
    for (size_t i = 0; i < GNI_LENGTH(cases); i++) {
        gni_text text = {0};
        gni_text_add(&text, cases[i][0]);
        for (int depth = 0; depth < 100000; depth++)
            gni_text_add(&text, cases[i][1]);
        EXPECT_EQUAL(outcome(gni_text_string(&text), NULL).status, GN_ERR_LIMIT);
        free(text.items);
    }
}

static void settings_replace_constants(void)
{
    const char *text = "const size = 2, last = size - 1; int a[size]; par (i in 0..last) a[i] = i;";
    EXPECT_TEXT(outcome(text, &(par_settings){&(gn_setting){"size", "4"}, .count = 1}).message, "0 1 2 3");
    EXPECT_CONTAINS(outcome(text, &(par_settings){&(gn_setting){"size", "2.5"}, .count = 1}).message, "not a 32-bit");
    EXPECT_TEXT(outcome(text, &(par_settings){&(gn_setting){"sise", "4"}, .count = 1}).message,
                "p: there is no constant 'sise' to set; did you mean 'size'?");
}

static void inverses_are_spelt_out(void)
{
    const char *const cases[][2] = {
        {"i + 3", "a[i] = c[i - 3]"},
        {"19 - i", "a[i] = c[19 - i]"},
        {"2 * i + 1", "a[i] = c[(i - 1) / 2]"},
        {"(3 * i + 1) % 10", "a[i] = c[s1_inverse(i)]"},
        {"i ^ 1", "a[i] = c[s1_inverse(i)]"},
        {"(i + 15) % 20", "a[i] = c[(i + 5) mod 20]"},
        {"7 * i % 20", "a[i] = c[3 * i mod 20]"},
    };
    for (size_t i = 0; i < GNI_LENGTH(cases); i++) {
        char text[100];
        snprintf(text, sizeof text, "int a[20], c[20]; par (i in 0..9) a[%s] = c[i];", cases[i][0]);
        par_program *program;
        size_t count;
        REQUIRE(par_parse(text, "p", NULL, &program, NULL) == GN_OK);
        EXPECT_TEXT(par_statements(program, &count)->transformed, cases[i][1]);
        par_program_destroy(program);
    }
}

static void expect_graph(const char *text, const char *expected)
{
    par_program *program;
    par_graph *graph;
    REQUIRE(par_parse(text, "p", NULL, &program, NULL) == GN_OK && par_graph_create(program, &graph, NULL) == GN_OK);
    gni_text found = {0};
    for (const par_dependence *edge = graph->dependences; edge < graph->dependences + graph->count; edge++)
        gni_text_printf(&found, "%zu %zu %s: %s | %s\n", edge->from + 1, edge->to + 1, par_dependence_name(edge->kind),
                        edge->to_dummy ? "dummy" : edge->before, edge->after);
    EXPECT_TEXT(gni_text_string(&found), expected);
    free(found.items);
    par_graph_destroy(graph);
    par_program_destroy(program);
}

static void the_graph_has_exactly_the_dependences(void)
{
    expect_graph("int a[9], b[9], c[9]; par (i in 0..8) { a[i * i % 9] = c[i]; b[i] = a[i / 2]; a[i] = 0; }",
                 "1 2 flow: i -> each j with j / 2 = i * i % 9 | i -> each j with j / 2 = i * i % 9\n"
                 "1 3 output: i -> i * i % 9 | i -> i * i % 9\n"
                 "2 3 anti: i -> i / 2 | i -> i / 2\n"
                 "1 1 flow: dummy | i -> i * i % 9\n");
    expect_graph("int a[10], b[10]; par (i in 0..4) { a[2 * i] = 1; b[i] = a[2 * i + 1]; }", "");
    expect_graph("int a[9], b[9]; par (i in 0..7) { a[i] = 1; b[i + 1] = a[i]; }", "1 2 flow: i -> i | i -> i + 1\n");
    expect_graph("int a[9]; repeat (2) par (i in 1..8) a[i] = a[i - 1];", "1 1 flow: i -> i + 1 | i -> i + 1\n"
                                                                          "1 1 anti: i -> i - 1 | i -> i - 1\n"
                                                                          "1 1 output: i -> i | i -> i\n");
}

int main(void)
{
    return RUN_TESTS(TEST(operators_follow_c), TEST(statements_read_before_they_write),
                     TEST(a_branch_that_is_not_taken_cannot_fail), TEST(mistakes_are_named_with_their_lines),
                     TEST(deep_nesting_is_refused), TEST(settings_replace_constants), TEST(inverses_are_spelt_out),
                     TEST(the_graph_has_exactly_the_dependences));
}
