/* A layout by the model's own coordinates. What they leave open, a part's position or an arc's way, is filled in. */
#include "report/draw/space.h"

#include <math.h>
#include <stdio.h>

enum {
    OVERHANG = 14,     /* The least that a bar reaches above an arc. Below, it is half of that. */
    ARC_PITCH = 16,    /* The length of bar that an arc needs. */
    MOST_GROWTH = 600, /* Of a bar, for the sake of one arc. */
    NEAR = 40,         /* A drawn arc that ends farther than this from its part was left behind when that was moved. */
};
static const double FARTHEST = 1e7;

static bool is_given(gn_point point)
{
    return fabs(point.x) < FARTHEST && fabs(point.y) < FARTHEST;
}

static const char *flaw(gni_figure *figure, const char *before, const char *id, const char *after)
{
    enum { SIZE = 400 };
    char *message = gni_arena_alloc(&figure->arena, SIZE, 1);
    if (message == NULL)
        return "";
    snprintf(message, SIZE, "%s '%.200s'%s", before, id, after);
    return message;
}

/* Tools end an arc anywhere within its place. */
static void snap(gn_point *end, gn_point *corner, gn_point centre)
{
    if (corner->y == end->y)
        corner->y = centre.y;
    else if (corner->x == end->x)
        corner->x = centre.x;
    *end = centre;
}

/* One of a transition's arcs. */
typedef struct arc {
    const gn_port *port;
    bool is_input;
    gni_bar *bar;
    gni_circle *circle;
    gni_stroke *stroke;
} arc;

static void visit_arcs(gni_figure *figure, void (*visit)(gni_figure *figure, arc way))
{
    for (gn_index i = 0; i < figure->bar_count; i++) {
        const gn_transition_spec *spec = gn_net_transition(figure->net, i);
        for (size_t k = 0; k < spec->output_count + spec->input_count; k++) {
            bool is_input = k >= spec->output_count;
            const gn_port *port = is_input ? &spec->inputs[k - spec->output_count] : &spec->outputs[k];
            gni_circle *circle = &figure->circles[gn_net_find_place(figure->net, port->place)];
            visit(figure, (arc){port, is_input, &figure->bars[i], circle, is_input ? &circle->out : &circle->in});
        }
    }
}

static bool is_drawn(arc way)
{
    const gn_port *port = way.port;
    for (size_t i = 0; i < port->point_count; i++)
        if (!is_given(port->points[i]))
            return false;
    if (port->point_count < 2)
        return false;
    gn_point first = port->points[0], last = port->points[port->point_count - 1];
    gn_point at_place = way.is_input ? first : last, at_bar = way.is_input ? last : first;
    return hypot(at_place.x - way.circle->at.x, at_place.y - way.circle->at.y) <= NEAR &&
           fabs(at_bar.x - way.bar->x) <= NEAR && at_bar.y >= way.bar->top - NEAR;
}

static void copy_drawn_arc(gni_figure *figure, arc way)
{
    if (!is_drawn(way))
        return;
    *way.stroke = gni_stroke_make(figure, way.port->points, way.port->point_count);
    if (way.stroke->count == 0)
        return;
    way.stroke->is_given = true;
    gn_point *first = way.stroke->points, *last = first + way.stroke->count - 1;
    if (way.is_input)
        snap(first, first + 1, way.circle->at);
    else
        snap(last, last - 1, way.circle->at);
    gn_point *end = way.is_input ? last : first;
    end->x = way.bar->x;
    way.bar->top = fmin(way.bar->top, end->y - OVERHANG);
    way.bar->bottom = fmax(way.bar->bottom, end->y + OVERHANG / 2.0);
}

static void drop_arc_through_place(gni_figure *figure, arc way)
{
    for (const gni_circle *other = figure->circles; other < figure->circles + figure->circle_count; other++)
        if (other != way.circle && gni_stroke_meets(*way.stroke, gni_box_round(other->at, GNI_PLACE_RADIUS - 2)))
            *way.stroke = (gni_stroke){0};
}

/* Lengthens a bar to reach a height, unless that is far or something is in between. */
static bool reach_height(const gni_figure *figure, gni_bar *bar, double y)
{
    bool rises = y - OVERHANG < bar->top;
    if (!rises && y + OVERHANG / 2.0 <= bar->bottom)
        return true;
    gni_box added = {bar->x, bar->bottom, bar->x, y + GNI_BAR_BELOW};
    if (rises)
        added = (gni_box){bar->x, y - GNI_BAR_ABOVE - GNI_TRIANGLE_HEIGHT, bar->x, bar->top};
    if (added.bottom - added.top > MOST_GROWTH || !gni_is_clear(figure, added, NULL, bar) ||
        !gni_is_clear_of_parts(figure, gni_box_grown(added, GNI_TRIANGLE_HALF_WIDTH, 0), NULL, bar))
        return false;
    *(rises ? &bar->top : &bar->bottom) = rises ? y - GNI_BAR_ABOVE : y + GNI_BAR_BELOW;
    return true;
}

static void try_straight_arc(gni_figure *figure, arc way)
{
    gn_point centre = way.circle->at, on_bar = {way.bar->x, centre.y};
    gn_point from = way.is_input ? centre : on_bar, to = way.is_input ? on_bar : centre;
    if (way.stroke->count == 0 && to.x > from.x &&
        gni_is_clear_of_parts(figure, (gni_box){from.x, from.y - 1, to.x, to.y + 1}, way.circle, way.bar) &&
        reach_height(figure, way.bar, centre.y))
        *way.stroke = gni_stroke_make(figure, (gn_point[]){from, to}, 2);
}

static void make_room_on_bar(gni_figure *figure, arc way)
{
    const gn_transition_spec *spec = gn_net_transition(figure->net, (gn_index)(way.bar - figure->bars));
    double arcs = (double)(way.is_input ? spec->input_count : spec->output_count);
    if (way.stroke->count == 0)
        way.bar->bottom = fmax(way.bar->bottom, way.bar->top + (arcs + 1) * ARC_PITCH);
}

/* A bar that grew for a straight arc may now reach an arc that was drawn high on it. */
static void copy_arc_if_reached(gni_figure *figure, arc way)
{
    gn_point given = gn_net_transition(figure->net, (gn_index)(way.bar - figure->bars))->position;
    const gn_port *port = way.port;
    if (way.stroke->count == 0 && port->point_count > 0 &&
        port->points[way.is_input ? port->point_count - 1 : 0].y < given.y - NEAR)
        copy_drawn_arc(figure, way);
}

static void shrink_to_given_top(gni_figure *figure, arc way)
{
    double given = gn_net_transition(figure->net, (gn_index)(way.bar - figure->bars))->position.y;
    way.bar->top = fmax(way.bar->top, given);
}

static void rise_above_arc(gni_figure *figure, arc way)
{
    (void)figure;
    if (way.stroke->count > 0)
        way.bar->top = fmin(way.bar->top, way.stroke->points[way.is_input ? way.stroke->count - 1 : 0].y - OVERHANG);
}

static void draw_arcs(gni_figure *figure, bool insist)
{
    visit_arcs(figure, copy_drawn_arc);
    if (!insist && figure->circle_count <= GNI_MOST_CHECKED)
        visit_arcs(figure, drop_arc_through_place);
    visit_arcs(figure, make_room_on_bar);
    visit_arcs(figure, try_straight_arc);
    visit_arcs(figure, copy_arc_if_reached);
    gni_route_arcs(figure);
    /* How far a fixed bar rises must not depend on which arcs were given, or storing them would move it. */
    visit_arcs(figure, shrink_to_given_top);
    visit_arcs(figure, rise_above_arc);
}

gn_point gni_given_position(const gni_figure *figure, size_t part)
{
    return part < figure->circle_count
               ? gn_net_place(figure->net, (gn_index)part)->position
               : gn_net_transition(figure->net, (gn_index)(part - figure->circle_count))->position;
}

double gni_given_height(const gni_figure *figure, size_t bar)
{
    double height = gn_net_transition(figure->net, (gn_index)bar)->size.y;
    return height > 0 && height < FARTHEST ? height : NAN;
}

static const char *check_positions(gni_figure *figure, bool may_be_missing)
{
    for (gn_index i = 0; i < figure->circle_count + figure->bar_count; i++) {
        gn_point at = gni_given_position(figure, i);
        if (is_given(at) || (may_be_missing && !(fabs(at.x) >= FARTHEST || fabs(at.y) >= FARTHEST)))
            continue;
        return i < figure->circle_count
                   ? flaw(figure, "place", gn_net_place(figure->net, i)->id, " has no usable coordinates")
                   : flaw(figure, "transition", gn_net_transition(figure->net, i - (gn_index)figure->circle_count)->id,
                          " has no usable coordinates");
    }
    return NULL;
}

static void copy_positions(gni_figure *figure)
{
    for (size_t i = 0; i < figure->circle_count; i++)
        figure->circles[i].at = gni_given_position(figure, i);
    for (size_t i = 0; i < figure->bar_count; i++) {
        gn_point at = gni_given_position(figure, figure->circle_count + i);
        double height = isnan(gni_given_height(figure, i)) ? OVERHANG : gni_given_height(figure, i);
        figure->bars[i] = (gni_bar){at.x, at.y, at.y + height, figure->bars[i].label};
    }
}

gn_status gni_lay_out_own(gni_figure *figure, gni_fidelity fidelity, const char **problem, gn_error *error)
{
    if ((*problem = check_positions(figure, fidelity != GNI_KEEP_SHAPE)) != NULL)
        return GN_OK;
    if (check_positions(figure, false) == NULL) {
        copy_positions(figure);
    } else {
        gn_status status = gni_lay_out_fresh(figure, error);
        if (status != GN_OK)
            return status;
        gni_fit_round_fixed_parts(figure);
    }
    draw_arcs(figure, fidelity == GNI_KEEP_SHAPE);
    if ((gni_put_labels(figure) && gni_find_covered_place(figure) == GN_NO_INDEX) || fidelity == GNI_KEEP_POSITIONS)
        return GN_OK;
    gni_pull_apart(figure);
    gni_put_labels(figure);
    gn_index covered = fidelity == GNI_KEEP_IF_CLEAN ? gni_find_covered_place(figure) : GN_NO_INDEX;
    if (covered != GN_NO_INDEX)
        *problem = flaw(figure, "the model's coordinates draw over place", gn_net_place(figure->net, covered)->id, "");
    return GN_OK;
}
