/* What must hold of every drawing, on random nets and on real ones. */
#include "report/draw/figure.h"
#include "tests/harness.h"

#include <gnet/gn.h>

#include <glob.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

enum { MOST_PLACES = 40 };

static void expect_none(size_t faults, const char *what, const gni_figure *figure)
{
    if (faults > 0)
        fprintf(stderr, "\n%s: %zu %s\n", gn_net_describe(figure->net)->name, faults, what);
    EXPECT_EQUAL(faults, 0);
}

static gni_stroke stroke_of(const gni_figure *figure, size_t arc)
{
    return arc % 2 == 0 ? figure->circles[arc / 2].in : figure->circles[arc / 2].out;
}

static gni_box piece_of(gni_stroke stroke, size_t end)
{
    gn_point a = stroke.points[end - 1], b = stroke.points[end];
    return (gni_box){fmin(a.x, b.x), fmin(a.y, b.y), fmax(a.x, b.x), fmax(a.y, b.y)};
}

static bool overlap(gni_box a, gni_box b)
{
    return a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
}

static size_t count_arcs_through(const gni_figure *figure, gni_box box)
{
    size_t count = 0;
    for (size_t arc = 0; arc < 2 * figure->circle_count; arc++)
        for (size_t i = 1; i < stroke_of(figure, arc).count; i++)
            count += overlap(piece_of(stroke_of(figure, arc), i), box);
    return count;
}

/* The labels, circles and bars, one after another. */
static gni_box solid(const gni_figure *figure, size_t index)
{
    if (index < 2 * figure->circle_count) {
        const gni_circle *circle = &figure->circles[index / 2];
        double reach = GNI_PLACE_RADIUS - 0.01;
        gni_box round = {circle->at.x - reach, circle->at.y - reach, circle->at.x + reach, circle->at.y + reach};
        return index % 2 == 0 ? gni_label_box(&circle->label) : round;
    }
    const gni_bar *bar = &figure->bars[index / 2 - figure->circle_count];
    return index % 2 == 0 ? gni_label_box(&bar->label)
                          : (gni_box){bar->x, bar->top - GNI_TRIANGLE_HEIGHT, bar->x, bar->bottom};
}

static void expect_nothing_covered(const gni_figure *figure, bool arcs_may_cross_bars)
{
    size_t crossed = 0, covered = 0, outside = 0;
    for (size_t i = 0; i < 2 * (figure->circle_count + figure->bar_count); i++) {
        gni_box box = solid(figure, i);
        crossed += arcs_may_cross_bars && box.left == box.right ? 0 : count_arcs_through(figure, box);
        outside += !(box.left >= 0 && box.top >= 0 && box.right <= figure->width && box.bottom <= figure->height);
        for (size_t k = 0; k < i; k++)
            covered += overlap(box, solid(figure, k));
    }
    expect_none(crossed, "arcs through labels, places or bars", figure);
    expect_none(covered, "parts on top of others", figure);
    expect_none(outside, "parts outside the picture", figure);
}

static bool on_bar(const gni_bar *bar, gn_point point)
{
    return point.x == bar->x && point.y > bar->top && point.y < bar->bottom;
}

static bool on_rim(const gni_circle *circle, gn_point point)
{
    return fabs(hypot(point.x - circle->at.x, point.y - circle->at.y) - GNI_PLACE_RADIUS) < 1e-6;
}

static void expect_arcs_of_net(const gni_figure *figure)
{
    size_t wrong = 0;
    for (gn_index place = 0; place < figure->circle_count; place++) {
        const gni_circle *circle = &figure->circles[place];
        gni_stroke in = circle->in, out = circle->out;
        gn_index feeder = gn_net_feeder(figure->net, place), taker = gn_net_taker(figure->net, place);
        wrong += feeder == GN_NO_INDEX ? in.count > 0
                                       : in.count < 2 || !on_bar(&figure->bars[feeder], in.points[0]) ||
                                             !on_rim(circle, in.points[in.count - 1]);
        wrong += taker == GN_NO_INDEX ? out.count > 0
                                      : out.count < 2 || !on_rim(circle, out.points[0]) ||
                                            !on_bar(&figure->bars[taker], out.points[out.count - 1]);
    }
    expect_none(wrong, "arcs that do not join their place and transition", figure);
}

static bool run_together(gni_box a, gni_box b)
{
    bool level = a.top == a.bottom && b.top == b.bottom && a.top == b.top && a.left < b.right && b.left < a.right;
    return level ||
           (a.left == a.right && b.left == b.right && a.left == b.left && a.top <= b.bottom && b.top <= a.bottom);
}

/* Gives how often arcs run along each other. */
static size_t expect_notation(const gni_figure *figure)
{
    size_t slanting = 0, backward = 0, shared = 0;
    for (size_t arc = 0; arc < 2 * figure->circle_count; arc++) {
        gni_stroke stroke = stroke_of(figure, arc);
        for (size_t i = 1; i < stroke.count; i++) {
            gni_box piece = piece_of(stroke, i);
            slanting += piece.left != piece.right && piece.top != piece.bottom;
            backward += (i == 1 || i == stroke.count - 1) && stroke.points[i].x <= stroke.points[i - 1].x;
            for (size_t other = 0; other < arc; other++)
                for (size_t k = 1; k < stroke_of(figure, other).count; k++)
                    shared += run_together(piece, piece_of(stroke_of(figure, other), k));
        }
    }
    expect_none(slanting, "slanting arcs", figure);
    expect_none(backward, "arcs that do not start and end to the right", figure);
    return shared;
}

/* Of the places whose circles stand at the bar: all outputs, and the inputs that nothing feeds. */
static size_t count_misordered(const gni_figure *figure, const gn_port *ports, size_t count, bool are_inputs)
{
    size_t misordered = 0;
    double last = -INFINITY;
    for (size_t i = 0; i < count; i++) {
        gn_index place = gn_net_find_place(figure->net, ports[i].place);
        if (are_inputs && gn_net_feeder(figure->net, place) != GN_NO_INDEX)
            continue;
        misordered += figure->circles[place].at.y <= last;
        last = figure->circles[place].at.y;
    }
    return misordered;
}

static void expect_declared_order(const gni_figure *figure)
{
    size_t misordered = 0;
    for (gn_index i = 0; i < figure->bar_count; i++) {
        const gn_transition_spec *spec = gn_net_transition(figure->net, i);
        misordered += count_misordered(figure, spec->inputs, spec->input_count, true) +
                      count_misordered(figure, spec->outputs, spec->output_count, false);
    }
    expect_none(misordered, "places out of their order", figure);
}

static void check_layout(const gn_net *net, gn_layout layout)
{
    gni_figure figure;
    REQUIRE(gni_figure_make(&figure, net, &(gn_draw_options){.layout = layout}, NULL) == GN_OK);
    expect_arcs_of_net(&figure);
    expect_nothing_covered(&figure, layout != GN_LAYOUT_FRESH);
    if (layout == GN_LAYOUT_FRESH) {
        expect_none(expect_notation(&figure), "arcs that run along each other", &figure);
        expect_declared_order(&figure);
    }
    gni_figure_release(&figure);
}

static uint32_t roll(uint64_t *state, uint32_t sides)
{
    *state = *state * 6364136223846793005U + 1442695040888963407U;
    return (uint32_t)(*state >> 33) % sides;
}

/* On a coarse grid, and each in a cell of its own. */
static gn_point scattered(uint64_t *seed, uint32_t part, uint32_t one_in)
{
    uint32_t cell = part * 23 % 64, row = cell / 8;
    bool is_fixed = one_in > 0 && roll(seed, one_in) == 0;
    return is_fixed ? (gn_point){cell % 8 * 260.0 + roll(seed, 30), row * 700.0 + roll(seed, 30)}
                    : (gn_point){NAN, NAN};
}

/* One part in `one_in` has a position, or none if that is 0. */
static gn_net *random_net(uint64_t seed, uint32_t one_in)
{
    char name[32], ids[MOST_PLACES][32];
    snprintf(name, sizeof name, "seed %u", (unsigned)seed);
    gn_net_spec spec = gn_net_defaults(name);
    gn_builder *builder = gn_builder_create(&spec);
    uint32_t transitions = 1 + roll(&seed, 12), places = 1 + roll(&seed, MOST_PLACES);
    bool two_columns = roll(&seed, 3) == 0; /* Many arcs then cross in one gap. */
    uint32_t feeders[MOST_PLACES], takers[MOST_PLACES];
    for (uint32_t i = 0; i < places; i++) {
        snprintf(ids[i], sizeof ids[i], roll(&seed, 8) == 0 ? "a place with a long name %u" : "l_%u", i);
        feeders[i] = roll(&seed, two_columns ? (transitions + 1) / 2 : transitions + 2);
        takers[i] = two_columns ? transitions / 2 + roll(&seed, transitions / 2 + 1) : roll(&seed, transitions + 2);
        gn_place_spec place = gn_place_defaults(ids[i]);
        place.position = scattered(&seed, i, one_in);
        gn_builder_add_place(builder, &place);
    }
    for (uint32_t t = 0; t < transitions; t++) {
        gn_port inputs[MOST_PLACES], outputs[MOST_PLACES];
        snprintf(name, sizeof name, roll(&seed, 8) == 0 ? "a wide transition %u" : "Z_%u", t);
        gn_transition_spec transition = gn_transition_defaults(name);
        for (uint32_t i = 0; i < places; i++) {
            if (takers[i] == t)
                inputs[transition.input_count++] = (gn_port){.place = ids[i]};
            if (feeders[i] == t)
                outputs[transition.output_count++] = (gn_port){.place = ids[i]};
        }
        transition.position = scattered(&seed, MOST_PLACES + t, one_in);
        transition.inputs = inputs;
        transition.outputs = outputs;
        gn_builder_add_transition(builder, &transition);
    }
    gn_net *net;
    REQUIRE(gn_builder_finish(builder, NULL, &net, NULL) == GN_OK);
    return net;
}

static void random_nets_are_drawn_cleanly(void)
{
    for (uint64_t seed = 1; seed <= 200; seed++) {
        gn_net *net = random_net(seed, 0);
        check_layout(net, GN_LAYOUT_FRESH);
        gn_net_destroy(net);
    }
}

static void expect_positions_kept(const gni_figure *figure)
{
    size_t moved = 0;
    for (gn_index i = 0; i < figure->circle_count; i++) {
        gn_point given = gn_net_place(figure->net, i)->position, at = figure->circles[i].at;
        moved += !isnan(given.x) && (given.x != at.x || given.y != at.y);
    }
    for (gn_index i = 0; i < figure->bar_count; i++) {
        gn_point given = gn_net_transition(figure->net, i)->position;
        const gni_bar *bar = &figure->bars[i];
        moved += !isnan(given.x) && (given.x != bar->x || given.y < bar->top || given.y > bar->bottom);
    }
    expect_none(moved, "fixed parts that moved", figure);
}

static void count_problem(const gn_problem *problem, void *count)
{
    (void)problem;
    ++*(size_t *)count;
}

static void the_rest_is_fitted_round_fixed_parts(void)
{
    size_t crowded = 0; /* Fixed bars may leave too narrow a passage for all the arcs that need it. */
    for (uint64_t seed = 1; seed <= 24; seed++) {
        gn_net *net = random_net(seed, 1 + seed % 4 * 2);
        size_t notes = 0;
        gn_draw_options options = {.reporter = {count_problem, &notes}};
        gni_figure figure;
        REQUIRE(gni_figure_plan(&figure, net, &options, NULL) == GN_OK);
        expect_positions_kept(&figure);
        gni_figure_release(&figure);
        REQUIRE(gni_figure_make(&figure, net, &options, NULL) == GN_OK);
        expect_none(notes, "layouts given up", &figure);
        expect_arcs_of_net(&figure);
        crowded += expect_notation(&figure) > 0;
        expect_nothing_covered(&figure, false);
        gni_figure_release(&figure);
        gn_net_destroy(net);
    }
    CU_ASSERT(crowded <= 1);
}

static char *draw_document(const gn_document *document, gn_layout layout, gn_net **net)
{
    char *svg;
    REQUIRE(gn_document_build(document, NULL, net, NULL) == GN_OK);
    REQUIRE(gn_draw(*net, &(gn_draw_options){.layout = layout}, &svg, NULL) == GN_OK);
    return svg;
}

static void expect_same_once_written(gn_document *document, gn_layout layout)
{
    gn_net *before, *after;
    char *drawn = draw_document(document, layout, &before);
    REQUIRE(gn_document_write_layout(document, before, &(gn_draw_options){.layout = layout}, NULL) == GN_OK);
    char *stored = draw_document(document, GN_LAYOUT_OWN, &after);
    EXPECT_TEXT(stored, drawn);
    free(drawn);
    free(stored);
    gn_net_destroy(before);
    gn_net_destroy(after);
    gn_document_destroy(document);
}

static void a_fixed_bar_that_grew_is_drawn_alike_once_stored(void)
{
    const char *xml = "<gn><place ids='waiting_room1 waiting_room2'/><place id='l3' positionX='75' positionY='187'/>"
                      "<transition id='Z0' positionX='434' positionY='178' from='waiting_room1 l3' to='waiting_room1 "
                      "waiting_room2 l3'/></gn>";
    gn_document *document;
    REQUIRE(gn_document_parse(xml, strlen(xml), "m.xml", &document, NULL) == GN_OK);
    expect_same_once_written(document, GN_LAYOUT_AUTO);
}

static void check_files(const char *pattern)
{
    glob_t found;
    if (glob(pattern, GLOB_BRACE, NULL, &found) != 0) {
        printf("skipped, since there is no %s ", pattern);
        return;
    }
    size_t loaded = 0;
    for (size_t i = 0; i < found.gl_pathc; i++) {
        gn_net *net;
        if (gn_net_load(found.gl_pathv[i], NULL, &net, NULL) != GN_OK)
            continue;
        check_layout(net, GN_LAYOUT_AUTO);
        check_layout(net, GN_LAYOUT_FRESH);
        gn_document *document;
        REQUIRE(gn_document_load(found.gl_pathv[i], &document, NULL) == GN_OK);
        expect_same_once_written(document, GN_LAYOUT_FRESH);
        gn_net_destroy(net);
        loaded++;
    }
    CU_ASSERT(loaded > found.gl_pathc / 2);
    globfree(&found);
}

static void the_examples_are(void)
{
    check_files(SOURCE_DIR "/examples/{,*/}*.xml");
}

static void the_public_models_are(void)
{
    check_files(SHARED_DIR "/public/gn-ide/*.xml");
}

static void loops_are_short(void)
{
    gn_net *net;
    REQUIRE(gn_net_load(SOURCE_DIR "/tests/report/tanks.xml", NULL, &net, NULL) == GN_OK);
    gni_figure figure;
    REQUIRE(gni_figure_make(&figure, net, &(gn_draw_options){0}, NULL) == GN_OK);
    size_t loops = 0;
    for (gn_index place = 0; place < figure.circle_count; place++) {
        if (gn_net_feeder(net, place) != gn_net_taker(net, place))
            continue;
        loops++;
        const gni_circle *circle = &figure.circles[place];
        for (const gn_point *corner = circle->out.points; corner < circle->out.points + circle->out.count; corner++)
            CU_ASSERT(fabs(corner->x - circle->at.x) <= 60 && fabs(corner->y - circle->at.y) <= 32);
    }
    EXPECT_EQUAL(loops, 3);
    gni_figure_release(&figure);
    gn_net_destroy(net);
}

int main(void)
{
    return RUN_TESTS(TEST(random_nets_are_drawn_cleanly), TEST(loops_are_short),
                     TEST(a_fixed_bar_that_grew_is_drawn_alike_once_stored), TEST(the_rest_is_fitted_round_fixed_parts),
                     TEST(the_examples_are), TEST(the_public_models_are));
}
