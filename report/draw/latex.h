/* Text and formulas for LaTeX. */
#ifndef REPORT_DRAW_LATEX_H
#define REPORT_DRAW_LATEX_H

#include "report/draw/figure.h"

typedef struct gni_latex {
    gni_text body;
    bool cyrillic; /* The body needs the T2A font encoding. */
} gni_latex;

/** Any text, so that it prints as itself. For text mode. */
void gni_latex_add_text(gni_latex *latex, const char *text, size_t length);
/** For math mode. */
void gni_latex_add_label(gni_latex *latex, const gni_label *label);
/** The section of an article that defines the net. */
void gni_latex_add_definitions(gni_latex *latex, const gni_figure *figure);

#endif
