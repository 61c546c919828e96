/* The builder, and the orders and tables that it hands to the engine. */
#include "gn/net/net.h"
#include "tests/gn/net/problem_log.h"
#include "tests/harness.h"

#include <math.h>
#include <stdio.h>

static problem_log heard;

static gn_net *finish(gn_builder *builder)
{
    gn_reporter reporter = log_problems(&heard);
    gn_net *net;
    gn_builder_finish(builder, &reporter, &net, &heard.error);
    return net;
}

static gn_index add_place(gn_builder *builder, const char *id, double priority)
{
    gn_place_spec spec = gn_place_defaults(id);
    spec.priority = priority;
    return gn_builder_add_place(builder, &spec);
}

static bool some_test(gn_sim *sim, gn_token *token, void *user)
{
    (void)sim, (void)token;
    return user != NULL;
}

static void a_net_keeps_its_own_copy_of_the_specs(void)
{
    char id[] = "a", file[] = "maker.c", text[] = "[1 2]";
    gn_point points[] = {{1, 2}, {3, 4}};
    gn_net_spec settings = gn_net_defaults("copy");
    gn_builder *builder = gn_builder_create(&settings);
    gn_transition_spec transition = gn_transition_defaults("Z");
    transition.inputs = transition.outputs = &(gn_port){.place = id, .points = points, .point_count = 2};
    transition.input_count = transition.output_count = 1;
    transition.default_predicate.script = "true";
    transition.origin = (gn_origin){file, 7};
    gn_builder_add_transition(builder, &transition);
    add_place(builder, id, 0);
    gn_source_spec source = gn_source_defaults("k", id);
    source.chars = &(gn_char_spec){.name = "v", .type = GN_VECTOR, .text = text, .history = INFINITY};
    source.char_count = 1;
    gn_builder_add_source(builder, &source);
    gn_key early = gn_builder_add_key(builder, "early");
    id[0] = file[0] = text[1] = 'X';
    points[1].y = 0;

    gn_net *net = finish(builder);
    REQUIRE(net != NULL);
    const gn_port *port = gn_net_transition(net, 0)->inputs;
    EXPECT_TEXT(port->place, "a");
    EXPECT_EQUAL(port->points[1].y, 4);
    EXPECT_TEXT(port->origin.file, "maker.c");
    EXPECT_EQUAL(port->origin.line, 7);
    EXPECT_EQUAL(gn_net_find_key(net, "early"), early);
    const gni_initial_char *initial = net->sources.items[0].chars;
    EXPECT_EQUAL(initial->key, gn_net_find_key(net, "v"));
    EXPECT_EQUAL(gn_value_number(gn_value_item(initial->value, 0)), 1);
    CU_ASSERT(initial->history == SIZE_MAX);
    EXPECT_EQUAL(gn_net_feeder(net, 0), 0);
    EXPECT_EQUAL(gn_net_taker(net, 1), GN_NO_INDEX);
    EXPECT_EQUAL(gn_net_find_place(net, "Z"), GN_NO_INDEX);
    CU_ASSERT_PTR_NULL(gn_net_place(net, 1));
    CU_ASSERT_PTR_NULL(net->scripts.program);
    gn_net_destroy(net);
}

static void a_missing_builder_fails_at_the_finish(void)
{
    EXPECT_EQUAL(add_place(NULL, "a", 0), GN_NO_INDEX);
    CU_ASSERT_PTR_NULL(finish(NULL));
    EXPECT_EQUAL(heard.error.status, GN_ERR_MEMORY);
}

enum { SIDE = 5, MAX_CELLS = 30 };

typedef struct random_matrix {
    bool as_listed, limited;
    double priorities[SIDE], capacities[SIDE * SIDE];
    gn_function fallback, cells[SIDE][SIDE];
    gn_arc_spec arcs[MAX_CELLS];
    size_t arc_count;
} random_matrix;

static const gn_port INPUTS[SIDE] = {{.place = "a"}, {.place = "b"}, {.place = "c"}, {.place = "d"}, {.place = "e"}};
static const gn_port OUTPUTS[SIDE] = {{.place = "v"}, {.place = "w"}, {.place = "x"}, {.place = "y"}, {.place = "z"}};

static unsigned below(unsigned *seed, unsigned bound)
{
    return (unsigned)rand_r(seed) % bound;
}

static gn_function random_predicate(unsigned *seed, void *mark)
{
    unsigned kind = below(seed, 3);
    return kind == 0 ? (gn_function){.test = some_test, .user = mark}
                     : (gn_function){.script = kind == 1 ? "true" : "false"};
}

static void draw_matrix(random_matrix *m, unsigned seed)
{
    m->as_listed = below(&seed, 3) == 0;
    m->limited = below(&seed, 3) == 0;
    m->fallback = random_predicate(&seed, m);
    for (int i = 0; i < SIDE * SIDE; i++) {
        m->priorities[i % SIDE] = below(&seed, 3);
        m->capacities[i] = m->limited && below(&seed, 2) ? (double)below(&seed, 3) : INFINITY;
        m->cells[i / SIDE][i % SIDE] = m->fallback;
    }
    m->arc_count = below(&seed, MAX_CELLS);
    for (size_t i = 0; i < m->arc_count; i++) {
        unsigned row = below(&seed, SIDE), column = below(&seed, SIDE);
        m->cells[row][column] = random_predicate(&seed, &m->arcs[i]);
        m->arcs[i] = (gn_arc_spec){INPUTS[row].place, OUTPUTS[column].place, .predicate = m->cells[row][column]};
    }
}

static gn_net *build_matrix(const random_matrix *m)
{
    gn_net_spec settings = gn_net_defaults("matrix");
    settings.outputs_as_listed = m->as_listed;
    gn_builder *builder = gn_builder_create(&settings);
    for (int i = 0; i < 2 * SIDE; i++)
        add_place(builder, i < SIDE ? INPUTS[i].place : OUTPUTS[i - SIDE].place, m->priorities[i % SIDE]);
    gn_transition_spec spec = gn_transition_defaults("Z");
    spec.inputs = INPUTS;
    spec.outputs = OUTPUTS;
    spec.input_count = spec.output_count = SIDE;
    spec.arcs = m->arcs;
    spec.arc_count = m->arc_count;
    spec.default_predicate = m->fallback;
    spec.capacities = m->limited ? m->capacities : NULL;
    gn_builder_add_transition(builder, &spec);
    return finish(builder);
}

static void expect_row(const random_matrix *m, int row, const gni_place *place)
{
    uint32_t count = 0;
    for (int turn = 0; turn < 3 * SIDE; turn++) {
        int column = turn % SIDE, priority = 2 - turn / SIDE;
        const gn_function *cell = &m->cells[row][column];
        double capacity = m->capacities[row * SIDE + column];
        bool never = capacity == 0 || (cell->script != NULL && cell->script[0] == 'f');
        if (never || (m->as_listed ? 0 : m->priorities[column]) != priority)
            continue;
        REQUIRE(count < place->arc_count);
        const gni_arc *arc = &place->arcs[count++];
        EXPECT_EQUAL(arc->target, SIDE + column);
        EXPECT_EQUAL(arc->capacity, fmin(capacity, UINT32_MAX));
        CU_ASSERT_PTR_EQUAL(arc->predicate != NULL ? arc->predicate->spec->user : NULL, cell->user);
    }
    EXPECT_EQUAL(place->arc_count, count);
}

static void rows_of_arcs_match_the_dense_matrix(void)
{
    for (unsigned seed = 0; seed < 500; seed++) {
        random_matrix m;
        draw_matrix(&m, seed);
        gn_net *net = build_matrix(&m);
        REQUIRE(net != NULL);
        for (int row = 0; row < SIDE; row++)
            expect_row(&m, row, &net->places.items[row]);
        gn_net_destroy(net);
    }
}

static void places_are_visited_by_priority_then_by_their_transitions(void)
{
    gn_net *net = parse_logged("<gn><transitions>"
                               "<transition id='low'><inputs>a c e</inputs><outputs>x</outputs></transition>"
                               "<transition id='high' priority='1'><inputs>d b</inputs></transition>"
                               "</transitions><places><place id='x' priority='9'/><place id='a'/><place id='b'/>"
                               "<place id='c'/><place id='d'/><place id='e' priority='2'/></places></gn>",
                               &heard);
    REQUIRE(net != NULL);
    char order[7] = "";
    for (int i = 0; i < 6; i++)
        order[i] = gn_net_place(net, net->visit_order[i])->id[0];
    EXPECT_TEXT(order, "ebdacx");
    gn_net_destroy(net);
}

static void a_wide_transition_shares_one_row(void)
{
    gn_net *net = parse_logged("<gn><transitions><transition id='Z'>"
                               "<inputs><repeat var='i' from='1' to='20000'>a{i} </repeat></inputs>"
                               "<outputs><repeat var='i' from='1' to='20000'>b{i} </repeat></outputs>"
                               "<predicates default='true'><predicate input='a1' output='b1'>false</predicate>"
                               "</predicates></transition></transitions><places>"
                               "<repeat var='i' from='1' to='20000'><place id='a{i}'/><place id='b{i}'/></repeat>"
                               "</places></gn>",
                               &heard);
    REQUIRE(net != NULL);
    EXPECT_EQUAL(net->places.items[0].arc_count, 19999);
    EXPECT_EQUAL(net->places.items[2].arc_count, 20000);
    CU_ASSERT_PTR_EQUAL(net->places.items[2].arcs, net->places.items[39998].arcs);
    gn_net_destroy(net);
}

/* The type's value for each marking of a, b and c, with a as the lowest bit, found by counting as the engine does. */
static void expect_truth_table(const char *type, const char *expected)
{
    char xml[400], table[9] = "";
    snprintf(xml, sizeof xml,
             "<gn><transitions><transition id='Z' type='%s'><inputs>a b c</inputs></transition></transitions>"
             "<places><place id='a'/><place id='b'/><place id='c'/></places></gn>",
             type);
    gn_net *net = parse_logged(xml, &heard);
    REQUIRE(net != NULL && net->terms.count <= 8);
    for (unsigned marking = 0; marking < 8; marking++) {
        uint32_t counts[8] = {0}, root = net->transitions.items[0].type;
        for (unsigned place = 0; place < 3; place++)
            for (uint32_t i = 0; marking >> place & 1 && i < net->places.items[place].term_count; i++)
                for (uint32_t term = net->places.items[place].terms[i];
                     term != GN_NO_INDEX && ++counts[term] == net->terms.items[term].needed;)
                    term = net->terms.items[term].parent;
        table[marking] = root == GN_NO_INDEX || counts[root] >= net->terms.items[root].needed ? '1' : '0';
    }
    EXPECT_TEXT(table, expected);
    gn_net_destroy(net);
}

static void types_become_counting_terms(void)
{
    expect_truth_table(" ", "11111111");
    expect_truth_table("b", "00110011");
    expect_truth_table("all", "00000001");
    expect_truth_table("any", "01111111");
    expect_truth_table("and(a, a)", "01010101");
    expect_truth_table(" AND( a , or(b,c) ) ", "00010101");
    expect_truth_table("or(and(a, b), and(b, c), and(c, a))", "00010111");
}

static void predicates_that_compile_to_constants_leave_no_test(void)
{
    gn_net *net = parse_logged("<gn stop='false'><transitions><transition id='Z' split='false'><inputs>a</inputs>"
                               "<outputs>x y z</outputs><predicates>(false) (true) time>1</predicates></transition>"
                               "</transitions><places><place id='a' delay='2.5'/><place id='x'/><place id='y'/>"
                               "<place id='z'/></places></gn>",
                               &heard);
    REQUIRE(net != NULL && net->places.items[0].arc_count == 2);
    CU_ASSERT_PTR_NULL(net->places.items[0].arcs[0].predicate);
    CU_ASSERT_PTR_NOT_NULL(net->places.items[0].arcs[1].predicate);
    CU_ASSERT_PTR_NULL(net->stop);
    CU_ASSERT_PTR_NULL(net->transitions.items[0].split);
    EXPECT_EQUAL(gn_value_number(net->places.items[0].delay->constant), 2.5);
    gn_net_destroy(net);
}

static void what_only_c_can_get_wrong_is_refused(void)
{
    gn_net_spec settings = gn_net_defaults("c");
    settings.stop = (gn_function){.script = "true", .test = some_test};
    gn_builder *builder = gn_builder_create(&settings);
    gn_place_spec place = gn_place_defaults("a");
    place.delay.test = some_test;
    place.priority = NAN;
    gn_builder_add_place(builder, &place);
    add_place(builder, NULL, 0);
    CU_ASSERT_PTR_NULL(finish(builder));
    EXPECT_TEXT(heard.text, "0: error: net 'c': stop has both a script and a C callback\n"
                            "0: error: a place has no id\n"
                            "0: error: place 'a': delay takes a C callback of the kind `measure`, and no other\n"
                            "0: error: place 'a': priority must be a finite number, not NaN\n");
    EXPECT_TEXT(heard.error.message, "net 'c': stop has both a script and a C callback");
}

int main(void)
{
    return RUN_TESTS(
        TEST(a_net_keeps_its_own_copy_of_the_specs), TEST(a_missing_builder_fails_at_the_finish),
        TEST(rows_of_arcs_match_the_dense_matrix), TEST(places_are_visited_by_priority_then_by_their_transitions),
        TEST(a_wide_transition_shares_one_row), TEST(types_become_counting_terms),
        TEST(predicates_that_compile_to_constants_leave_no_test), TEST(what_only_c_can_get_wrong_is_refused));
}
