/* From a net to a drawing: choosing a layout, and framing it. */
#include "report/draw/figure.h"

#include "base/error.h"
#include "base/number.h"
#include "report/draw/space.h"
#include "report/draw/symbols.h"

#include <math.h>
#include <stdio.h>

enum { MARGIN = 16 };

gni_stroke gni_stroke_make(gni_figure *figure, const gn_point *points, size_t count)
{
    gn_point *copy = gni_arena_copy(&figure->arena, points, count, sizeof *points);
    return (gni_stroke){copy, .count = copy != NULL ? count : 0};
}

static void visit_stroke(gni_stroke *stroke, void (*visit)(gn_point *, void *), void *user)
{
    for (size_t i = 0; i < stroke->count; i++)
        visit(&stroke->points[i], user);
}

void gni_figure_visit(gni_figure *figure, void (*visit)(gn_point *point, void *user), void *user)
{
    for (gni_circle *circle = figure->circles; circle < figure->circles + figure->circle_count; circle++) {
        visit(&circle->at, user);
        visit_stroke(&circle->in, visit, user);
        visit_stroke(&circle->out, visit, user);
    }
    for (gni_bar *bar = figure->bars; bar < figure->bars + figure->bar_count; bar++) {
        gn_point top = {bar->x, bar->top}, bottom = {bar->x, bar->bottom};
        visit(&top, user);
        visit(&bottom, user);
        *bar = (gni_bar){top.x, top.y, bottom.y, bar->label};
    }
}

static void move_to_rim(gn_point *centre, gn_point toward)
{
    double dx = toward.x - centre->x, dy = toward.y - centre->y, length = hypot(dx, dy);
    if (length > GNI_PLACE_RADIUS)
        *centre = (gn_point){centre->x + dx / length * GNI_PLACE_RADIUS, centre->y + dy / length * GNI_PLACE_RADIUS};
}

static void trim_arcs(gni_circle *circle)
{
    if (circle->in.count > 1)
        move_to_rim(&circle->in.points[circle->in.count - 1], circle->in.points[circle->in.count - 2]);
    if (circle->out.count > 1)
        move_to_rim(&circle->out.points[0], circle->out.points[1]);
}

static void include_box(gni_box *bounds, gni_box box)
{
    *bounds = (gni_box){fmin(bounds->left, box.left), fmin(bounds->top, box.top), fmax(bounds->right, box.right),
                        fmax(bounds->bottom, box.bottom)};
}

static void include_point(gn_point *point, void *bounds)
{
    include_box(bounds, (gni_box){point->x - GNI_PLACE_RADIUS, point->y - GNI_PLACE_RADIUS, point->x + GNI_PLACE_RADIUS,
                                  point->y + GNI_PLACE_RADIUS});
}

static void shift(gn_point *point, void *offset)
{
    point->x += ((gn_point *)offset)->x;
    point->y += ((gn_point *)offset)->y;
}

gni_label *gni_figure_label(gni_figure *figure, size_t part)
{
    return part < figure->circle_count ? &figure->circles[part].label
                                       : &figure->bars[part - figure->circle_count].label;
}

static void frame(gni_figure *figure)
{
    size_t parts = figure->circle_count + figure->bar_count;
    gni_box bounds = parts > 0 ? gni_label_box(gni_figure_label(figure, 0)) : (gni_box){0};
    gni_figure_visit(figure, include_point, &bounds);
    for (size_t i = 0; i < parts; i++)
        include_box(&bounds, gni_label_box(gni_figure_label(figure, i)));

    gn_point offset = {ceil(MARGIN - bounds.left), ceil(MARGIN - bounds.top)};
    gni_figure_visit(figure, shift, &offset);
    for (size_t i = 0; i < parts; i++)
        shift(&gni_figure_label(figure, i)->at, &offset);
    figure->width = ceil(bounds.right + offset.x + MARGIN);
    figure->height = ceil(bounds.bottom + offset.y + MARGIN);
}

gn_point gni_circle_dot(const gni_circle *circle, size_t dot)
{
    static const gn_point offsets[GNI_MOST_DOTS][GNI_MOST_DOTS] = {
        {{0, 0}}, {{-4, 0}, {4, 0}}, {{0, -4.6}, {-4, 2.3}, {4, 2.3}}};
    gn_point offset = offsets[circle->dot_count - 1][dot];
    return (gn_point){circle->at.x + offset.x, circle->at.y + offset.y};
}

gn_point gni_circle_tally_baseline(const gni_circle *circle)
{
    return (gn_point){circle->at.x, circle->at.y + GNI_SUBSCRIPT_SIZE / 3.0};
}

/* Each place shows all the tokens that are to enter the net there. */
static void mark_tokens(gni_figure *figure)
{
    enum { MOST_COUNTED = 999 };
    double *counts = gni_arena_alloc(&figure->arena, figure->circle_count + 1, sizeof *counts);
    for (gn_index i = 0; counts != NULL && i < gn_net_source_count(figure->net); i++) {
        const gn_source_spec *source = gn_net_source(figure->net, i);
        counts[gn_net_find_place(figure->net, source->host)] += source->kind == GN_SOURCE_TOKEN ? 1 : source->count;
    }
    for (size_t i = 0; counts != NULL && i < figure->circle_count; i++) {
        if (counts[i] <= GNI_MOST_DOTS)
            figure->circles[i].dot_count = (size_t)counts[i];
        else if (counts[i] <= MOST_COUNTED)
            figure->circles[i].tally = gni_arena_string(&figure->arena, gni_format_number(counts[i]).text);
        else
            figure->circles[i].tally = isinf(counts[i]) ? "∞" : "…";
    }
}

static void mark_capacities(gni_figure *figure)
{
    for (gn_index i = 0; i < figure->circle_count; i++) {
        double capacity = gn_net_place(figure->net, i)->capacity;
        if (isinf(capacity))
            continue;
        char words[64];
        snprintf(words, sizeof words, "[%s]", gni_format_number(capacity).text);
        gni_label_append(&figure->arena, &figure->circles[i].label, words);
    }
}

static bool make_parts(gni_figure *figure, const gn_draw_options *options)
{
    gni_arena *arena = &figure->arena;
    figure->circles = gni_arena_alloc(arena, figure->circle_count + 1, sizeof *figure->circles);
    figure->bars = gni_arena_alloc(arena, figure->bar_count + 1, sizeof *figure->bars);
    for (gn_index i = 0; i < figure->circle_count && !arena->failed; i++) {
        const gn_place_spec *place = gn_net_place(figure->net, i);
        figure->circles[i].label = gni_label_make(arena, place->name, place->id);
    }
    for (gn_index i = 0; i < figure->bar_count && !arena->failed; i++) {
        const gn_transition_spec *transition = gn_net_transition(figure->net, i);
        figure->bars[i].label = gni_label_make(arena, transition->name, transition->id);
    }
    if (options->definitions && !arena->failed)
        gni_figure_tell_labels_apart(figure);
    if (options->tokens && !arena->failed)
        mark_tokens(figure);
    if (options->capacities && !arena->failed)
        mark_capacities(figure);
    return !arena->failed;
}

static gn_status begin(gni_figure *figure, const gn_net *net, const gn_draw_options *options, gn_error *error)
{
    *figure = (gni_figure){net, .circle_count = gn_net_place_count(net), .bar_count = gn_net_transition_count(net)};
    if (options->layout > GN_LAYOUT_FRESH)
        return gni_fail(error, GN_ERR_ARGUMENT, "gn_draw: there is no such layout");
    if (figure->circle_count + figure->bar_count > GN_DRAW_MAX_PARTS)
        return gni_fail(error, GN_ERR_LIMIT, "the net has %zu places and transitions, and a drawing holds at most %d",
                        figure->circle_count + figure->bar_count, GN_DRAW_MAX_PARTS);
    return make_parts(figure, options) ? GN_OK : gni_fail_memory(error);
}

static bool starts_afresh(const gni_figure *figure, gn_layout layout)
{
    for (size_t i = 0; layout == GN_LAYOUT_AUTO && i < figure->circle_count + figure->bar_count; i++)
        if (!isnan(gni_given_position(figure, i).x) || !isnan(gni_given_position(figure, i).y))
            return false;
    return layout != GN_LAYOUT_OWN;
}

static gn_status follow_model(gni_figure *figure, gni_fidelity fidelity, const gn_reporter *reporter, gn_error *error)
{
    const char *problem;
    gn_status status = gni_lay_out_own(figure, fidelity, &problem, error);
    if (figure->arena.failed)
        return gni_fail_memory(error);
    if (status != GN_OK || problem == NULL)
        return status;

    gn_origin origin = {.file = gn_net_describe(figure->net)->origin.file};
    if (fidelity != GNI_KEEP_IF_CLEAN)
        return gni_fail_at(error, GN_ERR_MODEL, origin, "%s", problem);
    if (reporter->report != NULL) {
        char message[512];
        snprintf(message, sizeof message, "%s, so the net is laid out afresh", problem);
        reporter->report(&(gn_problem){GN_NOTE, origin, message}, reporter->user);
    }
    return gni_lay_out_fresh(figure, error);
}

gn_status gni_figure_make(gni_figure *figure, const gn_net *net, const gn_draw_options *options, gn_error *error)
{
    gni_fidelity fidelity = options->layout == GN_LAYOUT_OWN ? GNI_KEEP_SHAPE : GNI_KEEP_IF_CLEAN;
    gn_status status = begin(figure, net, options, error);
    if (status == GN_OK)
        status = starts_afresh(figure, options->layout) ? gni_lay_out_fresh(figure, error)
                                                        : follow_model(figure, fidelity, &options->reporter, error);
    if (status != GN_OK)
        return status;
    for (size_t i = 0; i < figure->circle_count; i++)
        trim_arcs(&figure->circles[i]);
    frame(figure);
    return GN_OK;
}

gn_status gni_figure_plan(gni_figure *figure, const gn_net *net, const gn_draw_options *options, gn_error *error)
{
    gn_status status = begin(figure, net, options, error);
    if (status != GN_OK)
        return status;
    if (!starts_afresh(figure, options->layout))
        return follow_model(figure, GNI_KEEP_POSITIONS, &options->reporter, error);
    status = gni_lay_out_fresh(figure, error);
    if (status == GN_OK)
        frame(figure);
    return status;
}

void gni_figure_release(gni_figure *figure)
{
    gni_arena_release(&figure->arena);
}
