/* A layout in which the model fixes only some parts. Each of the others keeps the position that a fresh layout gave it
 * relative to the nearest fixed part, and then moves up or down until it has room. */
#include "report/draw/space.h"

#include <math.h>

enum {
    NUDGE = 16,
    MOST_NUDGES = 400,
    BAR_TO_PLACE = 40,
    PLACE_PITCH = 48,
    CLEARANCE = 3,
};

/* Parts are numbered with the places first. */
typedef struct fitter {
    gni_figure *figure;
    uint32_t places, parts;
    gn_point *fresh;
    gn_point *shifts; /* From the fresh layout; NaN until it is known. */
    uint32_t *queue, queued;
    uint32_t *members; /* Of the group that is being settled. */
    gni_box *settled;
    size_t settled_count;
} fitter;

static bool is_fixed(const fitter *self, uint32_t part)
{
    gn_point given = gni_given_position(self->figure, part);
    return !isnan(given.x) || !isnan(given.y);
}

static gn_point position_of(const fitter *self, uint32_t part)
{
    const gni_figure *figure = self->figure;
    return part < self->places ? figure->circles[part].at
                               : (gn_point){figure->bars[part - self->places].x, figure->bars[part - self->places].top};
}

static void move(fitter *self, uint32_t part, gn_point shift)
{
    gn_point from = position_of(self, part), to = {from.x + shift.x, from.y + shift.y};
    if (part < self->places) {
        self->figure->circles[part].at = to;
    } else {
        gni_bar *bar = &self->figure->bars[part - self->places];
        *bar = (gni_bar){to.x, to.y, bar->bottom + shift.y, bar->label};
    }
}

static size_t port_count(const fitter *self, uint32_t bar)
{
    const gn_transition_spec *spec = gn_net_transition(self->figure->net, bar - self->places);
    return spec->output_count + spec->input_count;
}

/* The outputs come first. */
static uint32_t place_at_port(const fitter *self, uint32_t bar, size_t port)
{
    const gn_transition_spec *spec = gn_net_transition(self->figure->net, bar - self->places);
    return gn_net_find_place(self->figure->net, port < spec->output_count
                                                    ? spec->outputs[port].place
                                                    : spec->inputs[port - spec->output_count].place);
}

static uint32_t as_part(const fitter *self, gn_index transition)
{
    return transition != GN_NO_INDEX ? self->places + transition : GN_NO_INDEX;
}

/* The transition at which a fresh layout draws a place. */
static uint32_t home_of(const fitter *self, uint32_t place)
{
    gn_index feeder = gn_net_feeder(self->figure->net, place);
    return as_part(self, feeder != GN_NO_INDEX ? feeder : gn_net_taker(self->figure->net, place));
}

/* Puts in `members` the places that move with a transition, and gives their number. */
static size_t gather_free_places(fitter *self, uint32_t bar)
{
    size_t count = 0, outputs = gn_net_transition(self->figure->net, bar - self->places)->output_count;
    for (size_t port = 0; port < port_count(self, bar); port++) {
        uint32_t place = place_at_port(self, bar, port);
        if (!is_fixed(self, place) && (port < outputs || gn_net_feeder(self->figure->net, place) == GN_NO_INDEX))
            self->members[count++] = place;
    }
    return count;
}

static void reach(fitter *self, uint32_t part, gn_point shift)
{
    if (part == GN_NO_INDEX || !isnan(self->shifts[part].x))
        return;
    self->shifts[part] = shift;
    self->queue[self->queued++] = part;
}

/* A transition with fixed places stands just before its outputs, or else just after its inputs. */
static void reach_from_fixed_places(fitter *self, uint32_t bar)
{
    double first_output = INFINITY, last_input = -INFINITY, level = NAN, rise = 0;
    for (size_t port = 0; port < port_count(self, bar); port++) {
        uint32_t place = place_at_port(self, bar, port);
        if (!is_fixed(self, place))
            continue;
        gn_point fresh = position_of(self, place), shift = self->shifts[place];
        if (as_part(self, gn_net_feeder(self->figure->net, place)) == bar)
            first_output = fmin(first_output, fresh.x + shift.x);
        else
            last_input = fmax(last_input, fresh.x + shift.x);
        rise = isnan(level) ? shift.y : rise;
        level = isnan(level) ? fresh.y + shift.y : level;
    }
    if (isnan(level))
        return;
    double x = isinf(first_output) ? last_input + BAR_TO_PLACE : first_output - BAR_TO_PLACE;
    if (last_input < first_output && first_output - last_input < 4 * BAR_TO_PLACE)
        x = round((last_input + first_output) / 2);
    gn_point fresh = position_of(self, bar);
    reach(self, bar,
          (gn_point){x - fresh.x, gather_free_places(self, bar) > 0 ? rise : level - GNI_BAR_ABOVE - fresh.y});
}

static void spread_shifts(fitter *self)
{
    for (uint32_t part = 0; part < self->parts; part++)
        self->shifts[part] = (gn_point){NAN, NAN};
    for (uint32_t part = 0; part < self->parts; part++)
        self->fresh[part] = position_of(self, part);
    for (uint32_t part = 0; part < self->parts; part++) {
        gn_point given = gni_given_position(self->figure, part), fresh = position_of(self, part);
        if (is_fixed(self, part))
            reach(self, part,
                  (gn_point){isnan(given.x) ? 0 : given.x - fresh.x, isnan(given.y) ? 0 : given.y - fresh.y});
    }
    for (uint32_t bar = self->places; bar < self->parts; bar++)
        reach_from_fixed_places(self, bar);
    for (uint32_t next = 0, unreached = 0; next < self->parts; next++) {
        while (next == self->queued) /* A piece of the net with nothing fixed follows the first fixed part. */
            reach(self, unreached++, self->shifts[self->queue[0]]);
        uint32_t part = self->queue[next];
        if (part < self->places) {
            reach(self, as_part(self, gn_net_feeder(self->figure->net, part)), self->shifts[part]);
            reach(self, as_part(self, gn_net_taker(self->figure->net, part)), self->shifts[part]);
        }
        for (size_t port = 0; part >= self->places && port < port_count(self, part); port++)
            reach(self, place_at_port(self, part, port), self->shifts[part]);
    }
    for (uint32_t place = 0; place < self->places; place++)
        if (!is_fixed(self, place) && home_of(self, place) != GN_NO_INDEX)
            self->shifts[place] = self->shifts[home_of(self, place)];
}

/* A given position is copied, since adding a difference might round it. */
static void apply_shifts(fitter *self, bool keeps_shape)
{
    for (uint32_t part = 0; part < self->parts; part++) {
        gn_point given = gni_given_position(self->figure, part);
        move(self, part, self->shifts[part]);
        gn_point at = position_of(self, part);
        at = (gn_point){isnan(given.x) ? at.x : given.x, isnan(given.y) ? at.y : given.y};
        if (part < self->places) {
            self->figure->circles[part].at = at;
            continue;
        }
        gni_bar *bar = &self->figure->bars[part - self->places];
        double height = gni_given_height(self->figure, part - self->places);
        if (isnan(height))
            height = keeps_shape || gather_free_places(self, part) > 0 ? bar->bottom - bar->top
                                                                       : GNI_BAR_ABOVE + GNI_BAR_BELOW;
        *bar = (gni_bar){at.x, at.y, at.y + height, bar->label};
    }
}

/* A fresh layout stretches a bar to suit its neighbours. One that is fixed needs only room for its own places. */
static void line_up_at_fixed_bar(fitter *self, uint32_t part)
{
    gni_bar *bar = &self->figure->bars[part - self->places];
    double height = gni_given_height(self->figure, part - self->places), counts[2] = {0}, done[2] = {0};
    size_t count = gather_free_places(self, part);
    for (size_t i = 0; i < count; i++)
        counts[self->figure->circles[self->members[i]].at.x > bar->x]++;
    double gaps = fmax(fmax(counts[0], counts[1]) - 1, 0), ends = GNI_BAR_ABOVE + GNI_BAR_BELOW;
    double pitch = fmax(PLACE_PITCH, floor((height - ends) / fmax(gaps, 1)));
    for (size_t i = 0; i < count; i++) {
        gn_point *at = &self->figure->circles[self->members[i]].at;
        at->y = bar->top + GNI_BAR_ABOVE + pitch * done[at->x > bar->x]++;
    }
    bar->bottom = bar->top + (isnan(height) ? ends + pitch * gaps : height);
}

/* The room that a part takes: its shape with the ends of its arcs, and its label. */
static void outline(const fitter *self, uint32_t part, gni_box boxes[2])
{
    gni_label label = *gni_figure_label(self->figure, part);
    if (part < self->places) {
        const gni_circle *circle = &self->figure->circles[part];
        boxes[0] = gni_box_grown(gni_box_round(circle->at, GNI_PLACE_RADIUS), GNI_ARROW_LENGTH, CLEARANCE);
        label.at = gni_label_above_circle(circle);
    } else {
        const gni_bar *bar = &self->figure->bars[part - self->places];
        boxes[0] = gni_box_grown(gni_bar_line(bar), GNI_TRIANGLE_HALF_WIDTH, GNI_TRIANGLE_HEIGHT);
        label.at = gni_label_above_bar(bar);
    }
    boxes[1] = gni_box_grown(gni_label_box(&label), CLEARANCE, 0);
}

static bool has_room(const fitter *self, const gni_box *boxes, size_t count, double rise)
{
    for (const gni_box *box = boxes; box < boxes + count; box++)
        for (size_t i = 0; i < self->settled_count; i++)
            if (gni_boxes_meet((gni_box){box->left, box->top + rise, box->right, box->bottom + rise}, self->settled[i]))
                return false;
    return true;
}

/* Moves some parts together, as little as gives them room. */
static void settle(fitter *self, const uint32_t *parts, size_t count, bool may_move)
{
    gni_box *boxes = self->settled + self->settled_count;
    for (size_t i = 0; i < count; i++)
        outline(self, parts[i], boxes + 2 * i);
    double rise = 0;
    for (int tries = 0; may_move && tries < MOST_NUDGES && !has_room(self, boxes, 2 * count, rise); tries++)
        rise = rise > 0 ? -rise : NUDGE - rise;
    for (size_t i = 0; i < count; i++) {
        move(self, parts[i], (gn_point){0, rise});
        outline(self, parts[i], boxes + 2 * i);
    }
    self->settled_count += 2 * count;
}

static void settle_all(fitter *self)
{
    for (uint32_t part = 0; part < self->parts; part++)
        if (is_fixed(self, part))
            settle(self, &part, 1, false);
    for (uint32_t i = 0; i < self->parts; i++) {
        uint32_t part = self->queue[i];
        if (is_fixed(self, part))
            continue;
        if (part >= self->places) {
            size_t count = gather_free_places(self, part);
            self->members[count] = part;
            settle(self, self->members, count + 1, true);
        } else if (home_of(self, part) == GN_NO_INDEX || is_fixed(self, home_of(self, part))) {
            settle(self, &part, 1, true);
        }
    }
}

static bool is_same(gn_point a, gn_point b)
{
    static const double ROUNDING = 1e-6;
    return fabs(a.x - b.x) < ROUNDING && fabs(a.y - b.y) < ROUNDING;
}

static gn_point distance_moved(const fitter *self, uint32_t part)
{
    gn_point now = position_of(self, part);
    return (gn_point){now.x - self->fresh[part].x, now.y - self->fresh[part].y};
}

/* An arc that bends keeps its way if both its ends have moved alike, and nothing has come between them. */
static void carry_arc(fitter *self, uint32_t place, uint32_t transition, gni_stroke *stroke)
{
    if (stroke->count == 0)
        return;
    const gni_circle *circle = &self->figure->circles[place];
    const gni_bar *bar = &self->figure->bars[transition];
    gn_point shift = distance_moved(self, place), *points = stroke->points;
    bool fits = stroke->count > 2 && is_same(shift, distance_moved(self, as_part(self, transition))) &&
                points[stroke->count - 1].y + shift.y < bar->bottom;
    for (size_t i = 0; fits && i < stroke->count; i++) {
        gn_point a = points[i] = (gn_point){points[i].x + shift.x, points[i].y + shift.y}, b = points[i - (i > 0)];
        gni_box piece = {fmin(a.x, b.x), fmin(a.y, b.y), fmax(a.x, b.x), fmax(a.y, b.y)};
        fits = gni_is_clear_of_parts(self->figure, piece, circle, i + 1 == stroke->count ? bar : NULL);
    }
    stroke->count = fits ? stroke->count : 0;
}

static bool all_move_alike(const fitter *self)
{
    for (uint32_t part = 0; part < self->parts; part++)
        if (!is_same(self->shifts[part], self->shifts[0]))
            return false;
    return true;
}

void gni_fit_round_fixed_parts(gni_figure *figure)
{
    gni_arena *arena = &figure->arena;
    size_t parts = figure->circle_count + figure->bar_count;
    fitter self = {figure,
                   (uint32_t)figure->circle_count,
                   (uint32_t)parts,
                   .fresh = gni_arena_alloc(arena, parts, sizeof(gn_point)),
                   .shifts = gni_arena_alloc(arena, parts, sizeof(gn_point)),
                   .queue = gni_arena_alloc(arena, parts, sizeof(uint32_t)),
                   .members = gni_arena_alloc(arena, parts, sizeof(uint32_t)),
                   .settled = gni_arena_alloc(arena, 2 * parts, sizeof(gni_box))};
    if (arena->failed)
        return;
    spread_shifts(&self);
    bool keeps_shape = all_move_alike(&self);
    apply_shifts(&self, keeps_shape);
    for (uint32_t bar = self.places; bar < self.parts && !keeps_shape; bar++)
        if (is_fixed(&self, bar))
            line_up_at_fixed_bar(&self, bar);
    if (!keeps_shape && figure->circle_count <= GNI_MOST_CHECKED)
        settle_all(&self);
    for (uint32_t place = 0; place < self.places; place++) {
        carry_arc(&self, place, gn_net_feeder(figure->net, place), &figure->circles[place].in);
        carry_arc(&self, place, gn_net_taker(figure->net, place), &figure->circles[place].out);
    }
}
