/* A figure as SVG. Classes and data attributes let a report find the parts; the looks need no style sheet. */
#include "report/draw/figure.h"

#include "base/number.h"

#include <math.h>
#include <string.h>

void gni_text_add_length(gni_text *text, const char *before, double length)
{
    gni_text_add(text, before);
    gni_text_add_number(text, round(length * 10) / 10);
}

void gni_text_add_markup(gni_text *text, const char *string)
{
    for (; *string != '\0'; string++) {
        if (strchr("<>&\"'", *string) != NULL)
            gni_text_printf(text, "&#%d;", *string);
        else
            gni_text_append(text, (unsigned char)*string < ' ' ? " " : string, 1);
    }
}

static void add_point(gni_text *text, const char *command, gn_point point)
{
    gni_text_add_length(text, command, point.x);
    gni_text_add_length(text, " ", point.y);
}

static void add_label(gni_text *text, const gni_label *label)
{
    gni_text_add_length(text, "<text x=\"", label->at.x);
    gni_text_add_length(text, "\" y=\"", label->at.y);
    gni_text_add(text, label->symbol ? "\" font-style=\"italic\">" : "\">");
    gni_text_add_markup(text, label->base);
    if (label->subscript[0] != '\0') {
        gni_text_printf(text, "<tspan dy=\"3\" font-size=\"%d\" font-style=\"normal\">", GNI_SUBSCRIPT_SIZE);
        gni_text_add_markup(text, label->subscript);
        gni_text_add(text, "</tspan>");
    }
    if (label->gloss != NULL) {
        gni_text_add(text, label->subscript[0] != '\0' ? "<tspan dy=\"-3\"" : "<tspan");
        gni_text_add(text, " dx=\"3\" font-style=\"normal\">");
        gni_text_add_markup(text, label->gloss);
        gni_text_add(text, "</tspan>");
    }
    gni_text_add(text, "</text>");
}

/* Arrowheads are plain paths, since a marker needs an id, and ids clash when a page holds several drawings. */
static void add_arc(gni_text *text, gni_stroke stroke, size_t place, const char *side)
{
    if (stroke.count < 2)
        return;
    gn_point tip = stroke.points[stroke.count - 1], tail = stroke.points[stroke.count - 2];
    double length = fmax(hypot(tip.x - tail.x, tip.y - tail.y), 1e-9);
    gn_point along = {(tip.x - tail.x) / length, (tip.y - tail.y) / length};
    gn_point neck = {tip.x - along.x * GNI_ARROW_LENGTH, tip.y - along.y * GNI_ARROW_LENGTH};
    gn_point across = {along.y * GNI_ARROW_HALF_WIDTH, -along.x * GNI_ARROW_HALF_WIDTH};

    gni_text_printf(text, "<g class=\"arc\" data-%s=\"%zu\"><path fill=\"none\" stroke=\"currentColor\" d=\"", side,
                    place);
    for (size_t i = 0; i + 1 < stroke.count; i++)
        add_point(text, i == 0 ? "M" : "L", stroke.points[i]);
    add_point(text, "L", neck);
    add_point(text, "\"/><path d=\"M", tip);
    add_point(text, "L", (gn_point){neck.x + across.x, neck.y + across.y});
    add_point(text, "L", (gn_point){neck.x - across.x, neck.y - across.y});
    gni_text_add(text, "Z\"/></g>\n");
}

static void begin_part(gni_text *text, const char *kind, size_t index, const char *id)
{
    gni_text_printf(text, "<g class=\"%s\" data-%s=\"%zu\"><title>", kind, kind, index);
    gni_text_add_markup(text, id);
    gni_text_add(text, "</title>");
}

static void add_tokens(gni_text *text, const gni_circle *circle)
{
    for (size_t i = 0; i < circle->dot_count; i++) {
        gni_text_add_length(text, "<circle class=\"dot\" cx=\"", gni_circle_dot(circle, i).x);
        gni_text_add_length(text, "\" cy=\"", gni_circle_dot(circle, i).y);
        gni_text_printf(text, "\" r=\"%d\"/>", GNI_TOKEN_RADIUS);
    }
    if (circle->tally != NULL) {
        gni_text_add_length(text, "<text class=\"tally\" x=\"", circle->at.x);
        gni_text_add_length(text, "\" y=\"", gni_circle_tally_baseline(circle).y);
        gni_text_printf(text, "\" font-size=\"%d\">%s</text>", GNI_SUBSCRIPT_SIZE, circle->tally);
    }
}

static void add_place(gni_text *text, const gni_figure *figure, gn_index place)
{
    const gni_circle *circle = &figure->circles[place];
    begin_part(text, "place", place, gn_net_place(figure->net, place)->id);
    gni_text_add_length(text, "<circle cx=\"", circle->at.x);
    gni_text_add_length(text, "\" cy=\"", circle->at.y);
    gni_text_printf(text, "\" r=\"%d\" fill=\"#fff\" stroke=\"currentColor\" stroke-width=\"1.3\"/>", GNI_PLACE_RADIUS);
    add_label(text, &circle->label);
    add_tokens(text, circle);
    gni_text_add(text, "</g>\n");
}

static void add_transition(gni_text *text, const gni_figure *figure, gn_index transition)
{
    const gni_bar *bar = &figure->bars[transition];
    begin_part(text, "transition", transition, gn_net_transition(figure->net, transition)->id);
    add_point(text, "<path stroke=\"currentColor\" stroke-width=\"2\" d=\"M", (gn_point){bar->x, bar->top - 1});
    gni_text_add_length(text, "V", bar->bottom);
    add_point(text, "\"/><path fill=\"#fff\" stroke=\"currentColor\" stroke-width=\"1.3\" d=\"M",
              (gn_point){bar->x, bar->top});
    gni_text_printf(text, "l%d %dh%dZ\"/>", -GNI_TRIANGLE_HALF_WIDTH, -GNI_TRIANGLE_HEIGHT,
                    2 * GNI_TRIANGLE_HALF_WIDTH);
    add_label(text, &bar->label);
    gni_text_add(text, "</g>\n");
}

void gni_write_svg(gni_text *text, const gni_figure *figure)
{
    const char *name = gn_net_describe(figure->net)->name;
    gni_text_add_length(text, "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"", figure->width);
    gni_text_add_length(text, "\" height=\"", figure->height);
    add_point(text, "\" viewBox=\"0 0 ", (gn_point){figure->width, figure->height});
    gni_text_printf(text,
                    "\" color=\"#000\" fill=\"currentColor\" text-anchor=\"middle\" font-size=\"%d\" "
                    "font-family=\"'Times New Roman', 'Liberation Serif', Times, serif\">\n<desc>",
                    GNI_FONT_SIZE);
    gni_text_add_markup(text, name != NULL ? name : "");
    gni_text_add(text, "</desc>\n<rect width=\"100%\" height=\"100%\" fill=\"#fff\"/>\n");
    for (size_t i = 0; i < figure->circle_count; i++) {
        add_arc(text, figure->circles[i].in, i, "into");
        add_arc(text, figure->circles[i].out, i, "from");
    }
    for (gn_index i = 0; i < figure->bar_count; i++)
        add_transition(text, figure, i);
    for (gn_index i = 0; i < figure->circle_count; i++)
        add_place(text, figure, i);
    gni_text_add(text, "</svg>\n");
}
