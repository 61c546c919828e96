/* A net's drawing as geometry, which each format then spells. Lengths are CSS pixels, and y grows downwards. */
#ifndef REPORT_DRAW_FIGURE_H
#define REPORT_DRAW_FIGURE_H

#include "base/arena.h"
#include "base/text.h"

#include <gnet/report/draw.h>

enum {
    GNI_PLACE_RADIUS = 11,
    GNI_TOKEN_RADIUS = 3,
    GNI_MOST_DOTS = 3,
    GNI_TRIANGLE_HALF_WIDTH = 7,
    GNI_TRIANGLE_HEIGHT = 12,
    GNI_BAR_ABOVE = 28, /* How far a bar reaches past its outermost arcs. */
    GNI_BAR_BELOW = 16,
    GNI_ARROW_HALF_WIDTH = 3,
    GNI_ARROW_LENGTH = 7,
    GNI_FONT_SIZE = 14,
    GNI_SUBSCRIPT_SIZE = 10,
    GNI_LABEL_ASCENT = 10,
    GNI_LABEL_DESCENT = 4,
};

typedef struct gni_box {
    double left, top, right, bottom;
} gni_box;

typedef struct gni_label {
    const char *base, *subscript; /* The second may be empty. */
    bool symbol;                  /* Set in italics, as in a formula. */
    const char *gloss;            /* Words after a symbol, or NULL. Formulas leave them out. */
    double width;
    gn_point at; /* The middle of its baseline. */
} gni_label;

typedef struct gni_stroke {
    gn_point *points;
    size_t count;  /* 0 if there is no such arc. */
    bool is_given; /* By the model. */
} gni_stroke;

/** A place has at most two arcs. A layout runs them to its centre; in a finished figure they stop at its rim. */
typedef struct gni_circle {
    gn_point at;
    gni_stroke in, out;
    gni_label label;
    size_t dot_count;  /* A few tokens are dots, */
    const char *tally; /* and more are a number, or else this is NULL. */
} gni_circle;

/** The triangle's tip is at `top`. */
typedef struct gni_bar {
    double x, top, bottom;
    gni_label label;
} gni_bar;

typedef struct gni_figure {
    const gn_net *net;
    gni_circle *circles; /* By place. */
    gni_bar *bars;       /* By transition. */
    size_t circle_count, bar_count;
    double width, height;
    gni_arena arena;
} gni_figure;

/** Release the figure whether or not this succeeds. */
gn_status gni_figure_make(gni_figure *figure, const gn_net *net, const gn_draw_options *options, gn_error *error);
/** Likewise, for coordinates that are to be stored: no given position is changed unless the layout is fresh, and arcs
 *  run to the centres of their places. */
gn_status gni_figure_plan(gni_figure *figure, const gn_net *net, const gn_draw_options *options, gn_error *error);
void gni_figure_release(gni_figure *figure);
/** Of a copy of the points. */
gni_stroke gni_stroke_make(gni_figure *figure, const gn_point *points, size_t count);
/** Parts are numbered with the places first. */
gni_label *gni_figure_label(gni_figure *figure, size_t part);
/** Calls `visit` on the centres, the corners of the arcs and the ends of the bars, which it may move. */
void gni_figure_visit(gni_figure *figure, void (*visit)(gn_point *point, void *user), void *user);

/** Shows `name`, or `id` if there is none. An id such as l_3 is shown before a name that is not like that. */
gni_label gni_label_make(gni_arena *arena, const char *name, const char *id);
/** Shows the whole id, and then the name. */
gni_label gni_label_by_id(gni_arena *arena, const char *name, const char *id);
/** Adds words at its end. */
void gni_label_append(gni_arena *arena, gni_label *label, const char *words);
gni_box gni_label_box(const gni_label *label);
gn_point gni_label_above_circle(const gni_circle *circle);
gn_point gni_label_above_bar(const gni_bar *bar);
gn_point gni_circle_dot(const gni_circle *circle, size_t dot);
gn_point gni_circle_tally_baseline(const gni_circle *circle);

/** How far a layout follows the model's coordinates. */
typedef enum gni_fidelity {
    GNI_KEEP_IF_CLEAN,  /* It fills in what is missing, may pull them apart, and gives up if a place stays covered. */
    GNI_KEEP_SHAPE,     /* It needs them all, and may pull them apart. */
    GNI_KEEP_POSITIONS, /* It fills in what is missing, and moves nothing. */
} gni_fidelity;

/** Sets `*problem` to NULL, or to why the model's coordinates will not do. */
gn_status gni_lay_out_own(gni_figure *figure, gni_fidelity fidelity, const char **problem, gn_error *error);
gn_status gni_lay_out_fresh(gni_figure *figure, gn_error *error);

void gni_write_svg(gni_text *text, const gni_figure *figure);
/** PNG or PDF, by way of the SVG. */
gn_status gni_render(gni_text *bytes, const gni_figure *figure, const gn_draw_options *options, gn_error *error);
void gni_write_dot(gni_text *text, const gni_figure *figure);
gn_status gni_write_tikz(gni_text *text, const gni_figure *figure, const gn_draw_options *options, gn_error *error);

/** Appends `before`, and a length to a tenth of a pixel. */
void gni_text_add_length(gni_text *text, const char *before, double length);
/** For XML and HTML, in content or in a quoted attribute. */
void gni_text_add_markup(gni_text *text, const char *string);
/** A script as it was typed, "true", "false" or "C function". `absent` stands for no function. */
const char *gni_function_text(const gn_function *function, const char *absent);

#endif
