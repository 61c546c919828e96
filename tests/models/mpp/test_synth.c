/* The objectives, the tables, and what synthesis refuses. */
#include "base/compiler.h"
#include "base/text.h"
#include "tests/gnrun.h"
#include "tests/models/mpp/programs.h"

#include <string.h>

/* Its statements are on line 3. */
#define TASK(statements) "int main(void) {\nint x, y, z, a[4]; scanf(\"%d %d\", &x, &y);\n" statements "\n}\n"

static mpp_figures figures_of(const char *source, int processors, int64_t deadline)
{
    mpp_synthesis *synthesis = synthesise_task(source, processors, deadline);
    mpp_figures figures = mpp_synthesis_figures(synthesis);
    mpp_synthesis_destroy(synthesis);
    return figures;
}

static void wide_tasks_gain_from_8_processors(void)
{
    const char *files[] = {MPP_EXAMPLES "dot.c", MPP_EXAMPLES "matrix.c", MPP_EXAMPLES "polynomial.c"};
    for (size_t i = 0; i < GNI_LENGTH(files); i++) {
        const char *source = read_whole_file(files[i]);
        CU_ASSERT(6 * figures_of(source, 8, 0).makespan <= figures_of(source, 1, 0).makespan);
    }
    const char *conditional = TASK("z = 0; for (int i = 0; i < 400; i++) {"
                                   "  scanf(\"%d\", &x); if (x > 0) z += x * x; if (x < y) y = x;"
                                   "} printf(\"%d %d\", y, z);");
    CU_ASSERT(5 * figures_of(conditional, 8, 0).makespan <= figures_of(conditional, 1, 0).makespan);
}

static void the_three_objectives(void)
{
    /* From cycle 1: a scanf, 7 times a product and a sum, a print and the bp. */
    const char *source = read_whole_file(MPP_EXAMPLES "polynomial.c");
    mpp_figures fastest = figures_of(source, 0, 0);
    EXPECT_EQUAL(fastest.makespan, 1 + 2 + 7 * (12 + 3) + 1 + 1);
    EXPECT_EQUAL(fastest.processors, 32);

    mpp_figures in_time = figures_of(source, 8, 1200);
    CU_ASSERT(in_time.makespan <= 1200 && in_time.imbalance < 1.05);
    EXPECT_EQUAL(in_time.processors, 3);
    CU_ASSERT(figures_of(source, 2, 0).lower_bound > 1200);

    gnrun_result result =
        RUN_GNRUN("mpp", "synth", MPP_EXAMPLES "task.c", "--processors", "2", "--deadline", "100", "-o", "late.mpp");
    EXPECT_STATUS(result, 1);
    EXPECT_CONTAINS(result.err, "impossible to meet the deadline of 100 cycles: what is possible is 143");
    EXPECT_EQUAL(count_scratch_files("*late*"), 0);
}

static void a_sum_of_10000_terms_is_regrouped(void)
{
    gni_text source = {0};
    gni_text_add(&source, "int main() { int a[10000]; for (int i = 0; i < 10000; i++) scanf(\"%d\", &a[i]);\n"
                          "printf(\"%d\", a[0]");
    for (int i = 1; i < 10000; i++)
        gni_text_printf(&source, " %c a[%d]", i % 3 ? '+' : '-', i);
    gni_text_add(&source, "); }");
    CU_ASSERT(figures_of(source.items, 4, 0).makespan < 9999 * 3 / 8 + 100);
    free(source.items);
}

static void what_is_not_supported_is_refused_with_its_line(void)
{
    static const char *const cases[][2] = {
        {TASK("float f;"), "task.c:3: 'float' is not supported"},
        {TASK("z = 1.5;"), "task.c:3: '1.5' is not an int"},
        {TASK("z = 4294967295;"), "task.c:3: 4294967295 is too large"},
        {TASK("z = x / -2147483648;"), "task.c:3: 2147483648 is too large"},
        {TASK("int *p;"), "task.c:3: pointers are not supported"},
        {TASK("z = abs(x);"), "task.c:3: 'abs' cannot be called"},
        {TASK("switch (x) {}"), "task.c:3: 'switch' is not supported"},
        {TASK("if (0) goto end;"), "task.c:3: 'goto' is not supported"},
        {TASK("#if 1"), "task.c:3: '#if' is not supported"},
        {TASK("z = 1"), "task.c:3: expected ';'"},
        {TASK("/* z = 1;"), "task.c:3: this comment is never closed"},
        {TASK("int total; z = totl;"), "task.c:3: 'totl' is not declared; did you mean 'total'?"},
        {TASK("int x;"), "task.c:3: 'x' is declared twice"},
        {TASK("printf(\"%s\", x);"), "task.c:3: printf can write only an int"},
        {TASK("printf(\"%d %d\", x);"), "task.c:3: printf has fewer arguments"},
        {TASK("scanf(\"%d\", z);"), "task.c:3: an argument of scanf is written &x"},
        {TASK("while (x > 0) x--;"), "task.c:3: this loop's condition depends on the input"},
        {TASK("for (z = 0; z < 3; z++) if (x) break;"), "task.c:3: whether this 'break' is reached"},
        {TASK("a[x] = 1;"), "task.c:3: an index of 'a' depends on the input"},
        {TASK("for (z = 0; z <= 4; z++) a[z] = 1;"), "task.c:3: the index 4 is outside 'a'"},
        {TASK("int b[2] = {1, 2, 3};"), "task.c:3: there are more values"},
        {TASK("int b[99999][99999];"), "task.c:3: the array 'b' must have from 1 to"},
        {TASK("while (1) { int b[100000]; }"), "task.c:3: unrolling passes the limit"},
        {TASK("x = a[2] + 1;"), "task.c:3: the variable 'a[2]' is unset"},
        {TASK("z = x / (3 - 3);"), "task.c:3: division by zero"},
        {"int twice(int x) { return 2 * x; }", "task.c:1: the function 'twice' is not supported"},
        {"", "there is no function main"},
    };
    for (size_t i = 0; i < GNI_LENGTH(cases); i++) {
        timed_run done = run_task(cases[i][0], 2, "");
        EXPECT_CONTAINS(done.error.message, cases[i][1]);
        release_timed_run(&done);
    }
}

static void faults_show_only_on_the_paths_that_have_them(void)
{
    static const struct {
        const char *source, *inputs, *outcome;
    } cases[] = {
        {TASK("z = x / y;"), "x=1 y=0", "division by zero: 'y' is 0"},
        {TASK("printf(\"%d\", y && x / y);"), "x=1 y=0", "0"},
        {TASK("if (y) x = 1 / 0; printf(\"%d\", x);"), "x=5 y=0", "5"},
        {TASK("printf(\"%d\", x << y);"), "x=1 y=32", "a shift by a count outside 0 to 31"},
        {TASK("printf(\"%d %d\", x / y, x % y);"), "x=-2147483648 y=-1", "-2147483648 0"},
        {TASK("if (x) z = y; printf(\"%d\", z);"), "x=0 y=4", "the variable 'z' is unset"},
        {TASK("if (x) z = 9 / y; printf(\"%d\", z);"), "x=0 y=4", "the variable 'z' is unset"},
        {TASK("if (x) z = y; if (x) y = z + 1; printf(\"%d\", y);"), "x=0 y=4", "4"},
        {TASK("printf(\"%d\", x);"), "x=1", "the input 'y' is missing"},
        {TASK("if (x) scanf(\"%d\", &z); printf(\"%d\", y);"), "x=0 y=8", "8"},
        {TASK("if (x) scanf(\"%d\", &z); else scanf(\"%d\", &z); printf(\"%d\", z);"), "x=0 y=0 z=3", "3"},
        {TASK("z = x; scanf(\"%d %d\", &x, &a[1]); printf(\"%d\", z - x * a[1]);"), "x=[9,2] y=0 a[1]=3", "3"},
    };
    for (size_t i = 0; i < GNI_LENGTH(cases); i++) {
        timed_run done = run_task(cases[i].source, 2, cases[i].inputs);
        if (done.error.status == GN_OK)
            EXPECT_TEXT(done.result.printed, cases[i].outcome);
        else
            EXPECT_CONTAINS(done.error.message, strlen(cases[i].outcome) > 15 ? cases[i].outcome : "no failure");
        release_timed_run(&done);
    }
}

static bool lists_as_consumer(const mpp_tables *tables, const mpp_link *operand, int consumer)
{
    for (int at = tables->operators[operand->other].first_consumer; at >= 0; at = tables->consumers[at].next)
        if (tables->consumers[at].other == consumer && tables->consumers[at].other_port == operand->own_port)
            return tables->consumers[at].own_port == operand->other_port && tables->consumers[at].type == operand->type;
    return false;
}

static void the_tables_agree_with_each_other(void)
{
    mpp_synthesis *synthesis = synthesise_task(read_whole_file(MPP_EXAMPLES "task.c"), 2, 0);
    mpp_tables tables;
    REQUIRE(mpp_synthesis_tables(synthesis, &tables, NULL) == GN_OK);
    int by_type[100] = {0};
    for (int n = 0; n < (int)tables.operator_count; n++) {
        const mpp_operator *own = &tables.operators[n];
        int operands = 0;
        for (int at = own->first_operand; at >= 0; at = tables.operands[at].next, operands++) {
            const mpp_operator *producer = &tables.operators[tables.operands[at].other];
            CU_ASSERT(lists_as_consumer(&tables, &tables.operands[at], n));
            CU_ASSERT(producer->tier < own->tier && producer->start <= own->start);
        }
        EXPECT_EQUAL(operands, own->operand_count);
        by_type[own->type]++;
    }
    /* As many of each type as in the published BF. */
    static const int published[][2] = {{1, 2},  {2, 3},  {3, 5},  {4, 1},  {5, 2},  {25, 1}, {47, 10}, {48, 2},
                                       {49, 1}, {50, 3}, {51, 1}, {53, 3}, {54, 1}, {57, 1}, {58, 3}};
    for (size_t i = 0; i < GNI_LENGTH(published); i++)
        EXPECT_EQUAL(by_type[published[i][0]], published[i][1]);
    mpp_synthesis_destroy(synthesis);
}

static void the_commands_work_together(void)
{
    write_scratch_file("sum.c", "#include <stdio.h>\r\nvoid main(void) {\r\nint m[2][2], s = 0;\r\n"
                                "for (int i = 0; i < 4; i++) { scanf(\"%d\", &m[i / 2][i % 2]);\r\n"
                                "s = s * 10 + m[i / 2][i % 2]; printf(\"%d;\", s); } }\r\n");
    gnrun_result result = RUN_GNRUN("mpp", "synth", "sum.c", "--processors", "2", "-o", "sum.mpp", "--set", "mul=3",
                                    "--json", "--tables");
    EXPECT_STATUS(result, 0);
    EXPECT_EQUAL(json_number(result.json, "makespan"), 1 + 2 + 3 * (5 + 3) + 1 + 1);
    EXPECT_TEXT(json_text(result.json, "bfm/1/RES"), "m[0][0]_in");

    result = RUN_GNRUN("mpp", "run", "sum.mpp", "--input", "m=[[1,2],[3,4]]", "--json");
    EXPECT_EQUAL(json_number(result.json, "outputs/s.4"), 1234);
    write_scratch_file("numbers", "4 3\n2\n1\n");
    EXPECT_TEXT(RUN_GNRUN("mpp", "run", "sum.mpp", "--stdin", "numbers", "--print").out, "4;43;432;4321;");
    write_scratch_file("numbers", "4 3\n");
    EXPECT_CONTAINS(RUN_GNRUN("mpp", "run", "sum.mpp", "--stdin", "numbers").err, "the input 'm[1][0]' is missing");

    result = RUN_GNRUN("mpp", "synth", "sum.c");
    EXPECT_CONTAINS(result.out, "BFM: ");
    EXPECT_CONTAINS(result.out, "int processor_1(void)");
    EXPECT_STATUS(RUN_GNRUN("mpp", "synth", "sum.c", "-o", "sum.c"), 2);
}

int main(void)
{
    return RUN_TESTS(TEST(wide_tasks_gain_from_8_processors), TEST(the_three_objectives),
                     TEST(a_sum_of_10000_terms_is_regrouped), TEST(what_is_not_supported_is_refused_with_its_line),
                     TEST(faults_show_only_on_the_paths_that_have_them), TEST(the_tables_agree_with_each_other),
                     TEST(the_commands_work_together));
}
