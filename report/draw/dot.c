/* A figure in Graphviz's language, with every position pinned. A pixel is a point there, and y grows upwards. */
#include "report/draw/figure.h"

#include <math.h>
#include <string.h>

enum { POINTS_PER_INCH = 72 };

static void add_point(gni_text *text, const char *before, const gni_figure *figure, gn_point point)
{
    gni_text_add_length(text, before, point.x);
    gni_text_add_length(text, ",", figure->height - point.y);
}

static void add_inches(gni_text *text, const char *before, double pixels)
{
    gni_text_add(text, before);
    gni_text_add_number(text, round(pixels / POINTS_PER_INCH * 1000) / 1000);
}

/* Graphviz expands \N and its like even in an HTML label. */
static void add_words(gni_text *text, const char *words)
{
    for (; *words != '\0'; words++)
        gni_text_add_markup(text, *words == '\\' ? "\\\\" : (char[]){*words, '\0'});
}

static void add_label(gni_text *text, const gni_figure *figure, const gni_label *label)
{
    gni_text_add(text, label->symbol ? ", xlabel=<<I>" : ", xlabel=<");
    add_words(text, label->base[0] != '\0' ? label->base : " ");
    gni_text_add(text, label->symbol ? "</I>" : "");
    if (label->subscript[0] != '\0') {
        gni_text_printf(text, "<FONT POINT-SIZE=\"%d\"><SUB>", GNI_SUBSCRIPT_SIZE);
        add_words(text, label->subscript);
        gni_text_add(text, "</SUB></FONT>");
    }
    if (label->gloss != NULL) {
        gni_text_add(text, " ");
        add_words(text, label->gloss);
    }
    add_point(text, ">, xlp=\"", figure, (gn_point){label->at.x, label->at.y - GNI_LABEL_DESCENT});
    gni_text_add(text, "\"];\n");
}

/* A straight piece is a curve whose control points lie on its ends. */
static void add_route(gni_text *text, const gni_figure *figure, gni_stroke stroke)
{
    gn_point tip = stroke.points[stroke.count - 1], tail = stroke.points[stroke.count - 2];
    double share = GNI_ARROW_LENGTH / fmax(hypot(tip.x - tail.x, tip.y - tail.y), GNI_ARROW_LENGTH);
    gn_point neck = {tip.x + (tail.x - tip.x) * share, tip.y + (tail.y - tip.y) * share};
    add_point(text, " [pos=\"e,", figure, tip);
    add_point(text, " ", figure, stroke.points[0]);
    for (size_t i = 1; i < stroke.count; i++) {
        gn_point end = i + 1 < stroke.count ? stroke.points[i] : neck;
        add_point(text, " ", figure, stroke.points[i - 1]);
        add_point(text, " ", figure, end);
        add_point(text, " ", figure, end);
    }
    gni_text_add(text, "\"];\n");
}

static void add_tokens(gni_text *text, const gni_circle *circle)
{
    static const char *const dots[GNI_MOST_DOTS + 1] = {NULL, "•", "••", "•••"};
    const char *shown = circle->tally != NULL ? circle->tally : dots[circle->dot_count];
    if (shown != NULL)
        gni_text_printf(text, ", label=\"%s\"", shown);
}

static void add_places(gni_text *text, const gni_figure *figure)
{
    add_inches(text, "  node [shape=circle, width=", 2 * GNI_PLACE_RADIUS);
    gni_text_add(text, "];\n");
    for (size_t i = 0; i < figure->circle_count; i++) {
        gni_text_printf(text, "  p%zu", i);
        add_point(text, " [pos=\"", figure, figure->circles[i].at);
        gni_text_add(text, "\"");
        add_tokens(text, &figure->circles[i]);
        add_label(text, figure, &figure->circles[i].label);
    }
}

static void add_transitions(gni_text *text, const gni_figure *figure)
{
    gni_text_add(text, "  node [shape=box, width=0.02, style=filled, fillcolor=black];\n");
    for (size_t i = 0; i < figure->bar_count; i++) {
        const gni_bar *bar = &figure->bars[i];
        gni_text_printf(text, "  t%zu", i);
        add_point(text, " [pos=\"", figure, (gn_point){bar->x, (bar->top + bar->bottom) / 2 - 1});
        add_inches(text, "\", height=", bar->bottom - bar->top + 2);
        add_label(text, figure, &bar->label);
    }
    add_inches(text, "  node [shape=invtriangle, fillcolor=white, width=", 2 * GNI_TRIANGLE_HALF_WIDTH);
    add_inches(text, ", height=", GNI_TRIANGLE_HEIGHT + 2);
    gni_text_add(text, "];\n");
    for (size_t i = 0; i < figure->bar_count; i++) {
        gni_text_printf(text, "  head%zu", i);
        add_point(text, " [pos=\"", figure, (gn_point){figure->bars[i].x, figure->bars[i].top - 7});
        gni_text_add(text, "\"];\n");
    }
}

void gni_write_dot(gni_text *text, const gni_figure *figure)
{
    gni_text_printf(text,
                    "digraph net {\n  layout=nop2; // Keeps the positions below.\n  rankdir=LR;\n  pad=0.2;\n"
                    "  node [label=\"\", fixedsize=true, fontname=\"Times\", fontsize=%d];\n  edge [arrowsize=0.6];\n",
                    GNI_FONT_SIZE);
    add_places(text, figure);
    add_transitions(text, figure);
    for (gn_index i = 0; i < figure->circle_count; i++) {
        const gni_circle *circle = &figure->circles[i];
        if (circle->in.count > 1) {
            gni_text_printf(text, "  t%u -> p%u", gn_net_feeder(figure->net, i), i);
            add_route(text, figure, circle->in);
        }
        if (circle->out.count > 1) {
            gni_text_printf(text, "  p%u -> t%u", i, gn_net_taker(figure->net, i));
            add_route(text, figure, circle->out);
        }
    }
    gni_text_add(text, "}\n");
}
