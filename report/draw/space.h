/* Drawing by the model's own coordinates: what its stages share. */
#ifndef REPORT_DRAW_SPACE_H
#define REPORT_DRAW_SPACE_H

#include "report/draw/figure.h"

/* Places. Each is compared with everything, so a larger drawing is taken on trust. */
enum { GNI_MOST_CHECKED = 2000 };

static inline gni_box gni_box_round(gn_point at, double reach)
{
    return (gni_box){at.x - reach, at.y - reach, at.x + reach, at.y + reach};
}

static inline gni_box gni_box_grown(gni_box box, double sideways, double upright)
{
    return (gni_box){box.left - sideways, box.top - upright, box.right + sideways, box.bottom + upright};
}

static inline bool gni_boxes_meet(gni_box a, gni_box b)
{
    return a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
}

static inline gni_box gni_bar_line(const gni_bar *bar)
{
    return (gni_box){bar->x, bar->top, bar->x, bar->bottom};
}

static inline gni_box gni_bar_triangle(const gni_bar *bar)
{
    return (gni_box){bar->x - GNI_TRIANGLE_HALF_WIDTH, bar->top - GNI_TRIANGLE_HEIGHT, bar->x + GNI_TRIANGLE_HALF_WIDTH,
                     bar->top};
}

bool gni_stroke_meets(gni_stroke stroke, gni_box box);
/** Whether a box is clear of every circle and bar but those two, which may be NULL. */
bool gni_is_clear_of_parts(const gni_figure *figure, gni_box box, const gni_circle *own_circle, const gni_bar *own_bar);
/** And of the arcs of the other circles. */
bool gni_is_clear(const gni_figure *figure, gni_box box, const gni_circle *own, const gni_bar *own_bar);
/** The first place that something is drawn over, or GN_NO_INDEX. */
gn_index gni_find_covered_place(const gni_figure *figure);
/** Gives each label a free side of its part. False if some found none. */
bool gni_put_labels(gni_figure *figure);
/** Makes room for the labels, and keeps the drawing's right angles and the order of its parts. */
void gni_pull_apart(gni_figure *figure);

/* As the model has them, or NaN. */
gn_point gni_given_position(const gni_figure *figure, size_t part);
double gni_given_height(const gni_figure *figure, size_t bar);

/** Moves the parts of a fresh layout: those that the model fixes to their positions, and the others beside them.
 *  Only the arcs that still fit stay. */
void gni_fit_round_fixed_parts(gni_figure *figure);
/** Draws the arcs that the figure lacks, round all that it has. */
void gni_route_arcs(gni_figure *figure);

#endif
