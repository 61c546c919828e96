/* gnrun topology, as a user runs it. */
#include "tests/gnrun.h"

#include <math.h>
#include <stdio.h>

#define TOPOLOGY(...) RUN_GNRUN("topology", __VA_ARGS__)

static void expect_list(const cJSON *json, const char *path, const char *expected)
{
    char *text = cJSON_PrintUnformatted(json_at(json, path));
    REQUIRE(text != NULL);
    EXPECT_TEXT(text, expected);
    free(text);
}

static void figures_are_exact_or_marked(void)
{
    const cJSON *cycles = TOPOLOGY("ccc", "4", "--json").json;
    EXPECT_EQUAL(json_number(cycles, "nodes"), 64);
    EXPECT_EQUAL(json_number(cycles, "edges"), 96);
    EXPECT_EQUAL(json_number(cycles, "degree"), 3);
    EXPECT_EQUAL(json_number(cycles, "diameter"), 8);
    EXPECT_EQUAL(json_number(cycles, "bisection"), 8);
    EXPECT_TEXT(json_text(cycles, "bisection_is"), "exact");
    EXPECT_CONTAINS(TOPOLOGY("butterfly", "20").out, "bisection  at most 1048576");
    EXPECT_CONTAINS(RUN_GNRUN("topology").out, "de_bruijn_directed");
    /* Help is a table too, and a bar in a cell's text does not end the cell. */
    EXPECT_CONTAINS(TOPOLOGY("--help").out, "concat, or 'a | b'\n");
}

static void nine_processors(void)
{
    static const char *const tasks[] = {"semigroup", "prefix", "route", "broadcast", "sort"};
    static const struct {
        const char *name, *size;
        int steps[5];
    } rows[] = {
        {"linear_array", "9", {16, 8, 8, 8, 9}}, {"ring", "9", {4, 4, 4, 4, 9}}, {"mesh2d", "3", {8, 6, 4, 4, 15}}};
    static const char *const values[] = {"[45,45,45,45,45,45,45,45,45]", "[5,7,15,21,24,31,40,41,45]", NULL,
                                         "[5,5,5,5,5,5,5,5,5]", "[1,2,3,4,5,6,7,8,9]"};
    for (size_t row = 0; row < 3; row++) {
        for (size_t task = 0; task < 5; task++) {
            gnrun_result result = TOPOLOGY(rows[row].name, rows[row].size, "--run", tasks[task], "--values",
                                           "5,2,8,6,3,7,9,1,4", "--json");
            EXPECT_EQUAL(json_number(result.json, "steps"), rows[row].steps[task]);
            if (values[task] != NULL)
                expect_list(result.json, "values", values[task]);
        }
    }
}

static void values_follow_the_order_of_the_algorithm(void)
{
    const cJSON *sorted = TOPOLOGY("mesh2d", "2x3", "--run", "sort", "--json").json;
    expect_list(sorted, "values", "[1,2,3,4,5,6]");
    expect_list(sorted, "placement", "[0,1,2,5,4,3]");
    const cJSON *joined =
        TOPOLOGY("balanced_tree", "4", "--run=prefix", "--op=concat", "--values=01,2,3,4", "--json").json;
    expect_list(joined, "values", "[\"01\",\"012\",\"0123\",\"01234\"]");
    expect_list(joined, "placement", "[0,1,3,2]");
    const cJSON *routed = TOPOLOGY("ring", "4", "--run=route", "--from=3", "--to=0", "--values=hello", "--json").json;
    expect_list(routed, "values", "[\"hello\",null,null,\"hello\"]");
}

static void values_may_come_from_a_file(void)
{
    write_scratch_file("values.txt", "\xEF\xBB\xBF"
                                     "1; 2\r\n\r\n4\t8,\r\n");
    gnrun_result result = TOPOLOGY("hypercube", "2", "--run=prefix", "--op", "a | b", "--values=@values.txt", "--json");
    expect_list(result.json, "values", "[1,3,7,15]");
    EXPECT_STATUS(TOPOLOGY("ring", "4", "--run=sort", "--values=@values.txt", "--trace=values.txt"), 2);
}

static void a_saved_net_runs_alone(void)
{
    static const char *const tasks[] = {"semigroup", "prefix", "route", "broadcast", "sort"};
    for (size_t task = 0; task < 5; task++) {
        const cJSON *direct =
            TOPOLOGY("mesh2d", "3x4", "--run", tasks[task], "--save=net.xml", "--trace=a.csv", "--json").json;
        gnrun_result alone = RUN_GNRUN("net.xml", "--trace=b.csv", "--json");
        EXPECT_TEXT(alone.err, "");
        EXPECT_EQUAL(json_number(alone.json, "time"), json_number(direct, "steps"));
        EXPECT_TEXT(read_whole_file("b.csv"), read_whole_file("a.csv"));
        REQUIRE(json_length(alone.json, "tokens") == 12);
        for (int i = 0; i < 12; i++) {
            const cJSON *token = cJSON_GetArrayItem(json_at(alone.json, "tokens"), i);
            double index = json_number(token, "chars/index");
            const cJSON *value = cJSON_GetArrayItem(json_at(direct, "values"), isnan(index) ? i : (int)index);
            CU_ASSERT(cJSON_Compare(json_at(token, "chars/value"), value, true));
        }
    }
}

static void a_report_shows_the_network_and_the_run(void)
{
    EXPECT_STATUS(TOPOLOGY("mesh2d", "3", "--run=sort", "--report=sort.html"), 0);
    EXPECT_CONTAINS(read_whole_file("sort.html"), "shearsort");
    EXPECT_STATUS(TOPOLOGY("butterfly", "3", "--report=butterfly.html"), 0);
    EXPECT_CONTAINS(read_whole_file("butterfly.html"), "\"bisection\"");
}

static void expect_error(gnrun_result result, int status, const char *message)
{
    EXPECT_STATUS(result, status);
    EXPECT_CONTAINS(result.err, message);
}

static void mistakes_are_named(void)
{
    expect_error(TOPOLOGY("hypercub", "3"), 1, "did you mean 'hypercube'?");
    expect_error(TOPOLOGY("pyramid", "12"), 1, "the nearest valid sizes are 8 and 16");
    expect_error(TOPOLOGY("ring"), 2, "SIZE is missing");
    expect_error(TOPOLOGY("ring", "4", "--run=srot"), 1, "did you mean 'sort'?");
    expect_error(TOPOLOGY("mesh2d", "3", "--run=sort", "--values=3,1,2"), 1, "sort takes 9 values, not 3");
    expect_error(TOPOLOGY("ring", "4", "--run=sort", "--values=1,5;2,5"), 1, "may mark decimals");
    expect_error(TOPOLOGY("ring", "3", "--run=sort", "--values=1,5 2 3,25"), 1, "may mark decimals");
    expect_error(TOPOLOGY("ring", "3", "--run=broadcast", "--values=1,5"), 1, "may mark decimals");
    expect_error(TOPOLOGY("ring", "3", "--run=prefix", "--values=3,l,2"), 1, "value 2, 'l', is not a number");
    expect_error(TOPOLOGY("ring", "3", "--run=prefix", "--values=3,l,2", "--op=max"), 1, "max takes numbers");
    expect_error(TOPOLOGY("ring", "3", "--run=sort", "--values=3,nan,2"), 1, "value 2 of 3 is not a finite number");
    expect_error(TOPOLOGY("ring", "3", "--run=prefix", "--op=average"), 1, "unknown operation 'average'");
    expect_error(TOPOLOGY("ring", "3", "--run=prefix", "--op=a + c"), 1, "the operation:1:");
    expect_error(TOPOLOGY("ring", "3", "--run=prefix", "--op=[a, b]"), 1, "must give a number or a word");
    expect_error(TOPOLOGY("ring", "3", "--run=route", "--to=3"), 1, "its nodes are 0 to 2");
    expect_error(TOPOLOGY("ring", "3", "--run=sort", "--algorithm=quick"), 1, "it has odd-even, feed");
    expect_error(TOPOLOGY("ring", "3", "--run=sort", "--set=n=1"), 1, "no parameter 'n'");
    expect_error(TOPOLOGY("de_bruijn_directed", "3", "--run=sort"), 1, "links that work both ways");
    expect_error(TOPOLOGY("hypercube", "30", "--run=semigroup"), 1, "is limited to");
    expect_error(TOPOLOGY("ring", "3", "--values=1,2,3"), 2, "add --run TASK");
    expect_error(TOPOLOGY("ring", "3", "--run=sort", "--op=max"), 2, "--op goes with");
}

int main(void)
{
    return RUN_TESTS(TEST(figures_are_exact_or_marked), TEST(nine_processors),
                     TEST(values_follow_the_order_of_the_algorithm), TEST(values_may_come_from_a_file),
                     TEST(a_saved_net_runs_alone), TEST(a_report_shows_the_network_and_the_run),
                     TEST(mistakes_are_named));
}
