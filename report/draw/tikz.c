/* A figure as TikZ: a document that pdflatex compiles as it is, or a part of one. */
#include "report/draw/latex.h"

#include "base/error.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static const double POINTS_PER_PIXEL = 0.7; /* Which makes the labels' room fit a 10 pt font. */
static const double LARGEST_PAGE = 14000;   /* In pixels. TeX has no lengths past 16384 pt. */

static void add_point(gni_text *text, const char *before, gn_point point)
{
    gni_text_add(text, before);
    gni_text_add_length(text, "(", point.x);
    gni_text_add_length(text, ",", point.y);
    gni_text_add(text, ")");
}

/* The room for words was measured in Times, and the document's font may be wider. */
static void add_label(gni_latex *latex, const gni_label *label)
{
    enum { SLACK = 12 };
    bool has_words = !label->symbol || label->gloss != NULL;
    add_point(&latex->body, " \\node[label text] at ", label->at);
    if (has_words)
        gni_text_add_length(&latex->body, " {\\gnetfit[", (label->width + SLACK) * POINTS_PER_PIXEL);
    gni_text_add(&latex->body, has_words ? "pt]{$" : " {$");
    gni_latex_add_label(latex, label);
    gni_text_add(&latex->body, label->gloss != NULL ? "$ " : "$");
    if (label->gloss != NULL)
        gni_latex_add_text(latex, label->gloss, strlen(label->gloss));
    gni_text_add(&latex->body, has_words ? "}};\n" : "};\n");
}

static void add_arc(gni_text *text, gni_stroke stroke)
{
    for (size_t i = 0; i < stroke.count; i++)
        add_point(text, i == 0 ? "  \\draw[arc] " : " -- ", stroke.points[i]);
    gni_text_add(text, stroke.count > 0 ? ";\n" : "");
}

static void add_tokens(gni_latex *latex, const gni_circle *circle)
{
    for (size_t i = 0; i < circle->dot_count; i++) {
        add_point(&latex->body, "  \\fill ", gni_circle_dot(circle, i));
        gni_text_printf(&latex->body, " circle (%d);\n", GNI_TOKEN_RADIUS);
    }
    if (circle->tally != NULL) {
        add_point(&latex->body, "  \\node[label text, font=\\scriptsize] at ", gni_circle_tally_baseline(circle));
        gni_text_add(&latex->body, " {");
        gni_latex_add_text(latex, circle->tally, strlen(circle->tally));
        gni_text_add(&latex->body, "};\n");
    }
}

static void add_picture(gni_latex *latex, const gni_figure *figure)
{
    gni_text *text = &latex->body;
    gni_text_add_length(text, "\\begin{tikzpicture}[x=", POINTS_PER_PIXEL);
    gni_text_add_length(text, "pt, y=", -POINTS_PER_PIXEL);
    gni_text_add(text, "pt, arc/.style={-latex, line width=0.5pt}, place/.style={line width=0.7pt},\n"
                       "    bar/.style={line width=1.3pt}, label text/.style={anchor=base, inner sep=0pt}]\n");
    add_point(text, "  \\useasboundingbox (0,0) rectangle ", (gn_point){figure->width, figure->height});
    gni_text_add(text, ";\n");
    for (const gni_bar *bar = figure->bars; bar < figure->bars + figure->bar_count; bar++) {
        add_point(text, "  \\draw[bar] ", (gn_point){bar->x, bar->top - 1});
        add_point(text, " -- ", (gn_point){bar->x, bar->bottom});
        add_point(text, "; \\draw[place, fill=white] ", (gn_point){bar->x, bar->top});
        gni_text_printf(text, " -- ++(%d,%d) -- ++(%d,0) -- cycle;", -GNI_TRIANGLE_HALF_WIDTH, -GNI_TRIANGLE_HEIGHT,
                        2 * GNI_TRIANGLE_HALF_WIDTH);
        add_label(latex, &bar->label);
    }
    for (const gni_circle *circle = figure->circles; circle < figure->circles + figure->circle_count; circle++) {
        add_point(text, "  \\draw[place] ", circle->at);
        gni_text_printf(text, " circle (%d);", GNI_PLACE_RADIUS);
        add_label(latex, &circle->label);
        add_tokens(latex, circle);
        add_arc(text, circle->in);
        add_arc(text, circle->out);
    }
    gni_text_add(text, "\\end{tikzpicture}");
}

static void add_preamble(gni_text *text, const gni_figure *figure, bool cyrillic, const gn_draw_options *options)
{
    gni_text_add(text, options->fragment ? "% Needs \\usepackage{amsmath,tikz}\n"
                                         : "\\documentclass{article}\n\\usepackage{amsmath,tikz}\n");
    if (cyrillic)
        gni_text_printf(text, "%s\\usepackage[T2A,OT1]{fontenc}\n", options->fragment ? "% and " : "");
    if (options->fragment)
        return;
    if (options->definitions) {
        gni_text_add(text, "\\usepackage[a4paper, margin=2cm]{geometry}\n");
    } else {
        gni_text_add_length(text, "\\usepackage[paperwidth=", figure->width * POINTS_PER_PIXEL + 2);
        gni_text_add_length(text, "pt, paperheight=", figure->height * POINTS_PER_PIXEL + 2);
        gni_text_add(text, "pt, margin=0pt]{geometry}\n");
    }
    gni_text_add(text, "\\pagestyle{empty}\n\\begin{document}\n");
}

gn_status gni_write_tikz(gni_text *text, const gni_figure *figure, const gn_draw_options *options, gn_error *error)
{
    if (fmax(figure->width, figure->height) > LARGEST_PAGE)
        return gni_fail(error, GN_ERR_LIMIT, "the drawing is larger than any page that TeX can make; SVG can hold it");
    /* Shrinks what is wider than its room, or taller than the page. */
    static const char fit[] =
        "\\providecommand{\\gnetfit}[2][\\linewidth]{{\\sbox0{#2}%\n"
        "  \\ifdim\\wd0>#1\\relax \\sbox0{\\resizebox{#1}{!}{\\usebox0}}\\fi\n"
        "  \\ifdim\\ht0>\\textheight\\relax \\sbox0{\\resizebox{!}{0.95\\textheight}{\\usebox0}}\\fi\n"
        "  \\usebox0}}%\n";
    gni_latex latex = {0};
    bool fitted = options->definitions || options->fragment;
    gni_text_add(&latex.body, fit);
    gni_text_add(&latex.body, fitted ? "\\noindent\\makebox[\\linewidth]{\\gnetfit{%\n" : "\\noindent\n");
    add_picture(&latex, figure);
    gni_text_add(&latex.body, fitted ? "}}\n" : "\n");
    if (options->definitions)
        gni_latex_add_definitions(&latex, figure);

    add_preamble(text, figure, latex.cyrillic, options);
    gni_text_append(text, latex.body.items, latex.body.count);
    gni_text_add(text, options->fragment ? "" : "\\end{document}\n");
    text->failed |= latex.body.failed;
    free(latex.body.items);
    return GN_OK;
}
