/* What is free in a figure, and finding room there for the labels, of which a model's coordinates say nothing. */
#include "report/draw/space.h"

#include "base/array.h"

#include <math.h>
#include <stdlib.h>

static bool segment_meets(gn_point a, gn_point b, gni_box box)
{
    if (!gni_boxes_meet(box, (gni_box){fmin(a.x, b.x), fmin(a.y, b.y), fmax(a.x, b.x), fmax(a.y, b.y)}))
        return false;
    /* A slanting one may still pass beside it. */
    double dx = b.x - a.x, dy = b.y - a.y;
    double off_centre = ((box.left + box.right) / 2 - a.x) * dy - ((box.top + box.bottom) / 2 - a.y) * dx;
    return 2 * fabs(off_centre) < (box.right - box.left) * fabs(dy) + (box.bottom - box.top) * fabs(dx);
}

bool gni_stroke_meets(gni_stroke stroke, gni_box box)
{
    for (size_t i = 1; i < stroke.count; i++)
        if (segment_meets(stroke.points[i - 1], stroke.points[i], box))
            return true;
    return false;
}

bool gni_is_clear_of_parts(const gni_figure *figure, gni_box box, const gni_circle *own_circle, const gni_bar *own_bar)
{
    if (figure->circle_count > GNI_MOST_CHECKED)
        return true;
    for (const gni_circle *circle = figure->circles; circle < figure->circles + figure->circle_count; circle++)
        if (circle != own_circle && gni_boxes_meet(box, gni_box_round(circle->at, GNI_PLACE_RADIUS)))
            return false;
    for (const gni_bar *bar = figure->bars; bar < figure->bars + figure->bar_count; bar++)
        if (bar != own_bar &&
            (gni_boxes_meet(box, gni_box_grown(gni_bar_line(bar), 2, 0)) || gni_boxes_meet(box, gni_bar_triangle(bar))))
            return false;
    return true;
}

bool gni_is_clear(const gni_figure *figure, gni_box box, const gni_circle *own, const gni_bar *own_bar)
{
    if (figure->circle_count > GNI_MOST_CHECKED)
        return true;
    for (const gni_circle *circle = figure->circles; circle < figure->circles + figure->circle_count; circle++)
        if (circle != own && (gni_stroke_meets(circle->in, box) || gni_stroke_meets(circle->out, box)))
            return false;
    return gni_is_clear_of_parts(figure, box, own, own_bar);
}

gn_index gni_find_covered_place(const gni_figure *figure)
{
    for (gn_index i = 0; i < figure->circle_count && figure->circle_count <= GNI_MOST_CHECKED; i++)
        if (!gni_is_clear(figure, gni_box_round(figure->circles[i].at, GNI_PLACE_RADIUS), &figure->circles[i], NULL))
            return i;
    return GN_NO_INDEX;
}

/* Tries the spots in turn, and settles for the first if none is free. Labels still to be put are at NaN. */
static bool put_label(const gni_figure *figure, gni_label *label, const gn_point *spots, size_t count)
{
    for (size_t k = 0; k < count; k++) {
        gni_box box = gni_label_box(&(gni_label){.width = label->width + 2, .at = spots[k]});
        bool vacant = gni_is_clear(figure, box, NULL, NULL);
        for (size_t i = 0; vacant && i < figure->circle_count; i++)
            vacant = !gni_boxes_meet(box, gni_label_box(&figure->circles[i].label));
        for (size_t i = 0; vacant && i < figure->bar_count; i++)
            vacant = !gni_boxes_meet(box, gni_label_box(&figure->bars[i].label));
        if (vacant) {
            label->at = spots[k];
            return true;
        }
    }
    label->at = spots[0];
    return false;
}

bool gni_put_labels(gni_figure *figure)
{
    bool checked = figure->circle_count <= GNI_MOST_CHECKED, all_free = true;
    for (size_t i = 0; i < figure->circle_count; i++)
        figure->circles[i].label.at = (gn_point){NAN, NAN};
    for (size_t i = 0; i < figure->bar_count; i++)
        figure->bars[i].label.at = (gn_point){NAN, NAN};
    for (gni_bar *bar = figure->bars; bar < figure->bars + figure->bar_count; bar++) {
        double aside = bar->label.width / 2 + GNI_TRIANGLE_HALF_WIDTH + 3, y = bar->top - 3;
        gn_point spots[] = {gni_label_above_bar(bar), {bar->x - aside, y}, {bar->x + aside, y}};
        all_free &= put_label(figure, &bar->label, spots, checked ? GNI_LENGTH(spots) : 0);
    }
    for (gni_circle *circle = figure->circles; circle < figure->circles + figure->circle_count; circle++) {
        gn_point above = gni_label_above_circle(circle), at = circle->at;
        double half = circle->label.width / 2, aside = half + GNI_PLACE_RADIUS + 3;
        gn_point spots[] = {above,
                            {at.x + half - GNI_PLACE_RADIUS, above.y},
                            {at.x - half + GNI_PLACE_RADIUS, above.y},
                            {at.x + aside, at.y + GNI_LABEL_DESCENT},
                            {at.x - aside, at.y + GNI_LABEL_DESCENT},
                            {at.x, at.y + GNI_PLACE_RADIUS + GNI_LABEL_ASCENT + 3}};
        all_free &= put_label(figure, &circle->label, spots, checked ? GNI_LENGTH(spots) : 0);
    }
    return all_free || !checked;
}

/* A coordinate that is in use, and the room that it needs on each side. */
typedef struct mark {
    double at, before, after, moved;
} mark;

typedef struct axes {
    GNI_ARRAY(mark) x, y;
    bool failed;
} axes;

static void add_marks(axes *both, gn_point at, double aside, double above, double below)
{
    both->failed |=
        !GNI_PUSH(both->x, (mark){at.x, aside, aside, 0}) || !GNI_PUSH(both->y, (mark){at.y, above, below, 0});
}

static void mark_point(gn_point *point, void *both)
{
    enum { LINE_ROOM = 4 };
    add_marks(both, *point, LINE_ROOM, LINE_ROOM, LINE_ROOM);
}

static int compare_marks(const void *a, const void *b)
{
    double x = ((const mark *)a)->at, y = ((const mark *)b)->at;
    return (x > y) - (x < y);
}

/* Merges equal marks, moves them apart, and gives their number. */
static size_t spread(mark *marks, size_t count)
{
    qsort(marks, count, sizeof *marks, compare_marks);
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        if (kept == 0 || marks[kept - 1].at != marks[i].at)
            marks[kept++] = marks[i];
        marks[kept - 1].before = fmax(marks[kept - 1].before, marks[i].before);
        marks[kept - 1].after = fmax(marks[kept - 1].after, marks[i].after);
    }
    for (size_t i = 1; i < kept; i++)
        marks[i].moved =
            marks[i - 1].moved + ceil(fmax(marks[i].at - marks[i - 1].at, marks[i - 1].after + marks[i].before));
    return kept;
}

static double moved(const mark *marks, size_t count, double at)
{
    const mark *found = bsearch(&(mark){.at = at}, marks, count, sizeof *marks, compare_marks);
    return found != NULL ? found->moved : at;
}

static void move_point(gn_point *point, void *user)
{
    const axes *both = user;
    *point = (gn_point){moved(both->x.items, both->x.count, point->x), moved(both->y.items, both->y.count, point->y)};
}

void gni_pull_apart(gni_figure *figure)
{
    enum { LABEL_ROOM = GNI_LABEL_ASCENT + GNI_LABEL_DESCENT + 4 };
    axes both = {0};
    gni_figure_visit(figure, mark_point, &both);
    for (const gni_circle *circle = figure->circles; circle < figure->circles + figure->circle_count; circle++)
        add_marks(&both, circle->at, fmax(circle->label.width / 2 + 2, GNI_PLACE_RADIUS + GNI_ARROW_LENGTH + 4),
                  GNI_PLACE_RADIUS + LABEL_ROOM, GNI_PLACE_RADIUS + 2);
    for (const gni_bar *bar = figure->bars; bar < figure->bars + figure->bar_count; bar++)
        add_marks(&both, (gn_point){bar->x, bar->top}, GNI_ARROW_LENGTH + 3, GNI_TRIANGLE_HEIGHT + LABEL_ROOM, 0);
    if (!both.failed && both.x.count > 0) {
        both.x.count = spread(both.x.items, both.x.count);
        both.y.count = spread(both.y.items, both.y.count);
        gni_figure_visit(figure, move_point, &both);
    }
    figure->arena.failed |= both.failed;
    free(both.x.items);
    free(both.y.items);
}
