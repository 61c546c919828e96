/* Drawing a net in GN notation. */
#ifndef GNET_REPORT_DRAW_H
#define GNET_REPORT_DRAW_H

#include <gnet/gn/document.h>

#ifdef __cplusplus
extern "C" {
#endif

enum { GN_DRAW_MAX_PARTS = 20000 }; /* Places and transitions in one drawing. */

typedef enum gn_draw_format { GN_DRAW_SVG, GN_DRAW_TIKZ, GN_DRAW_DOT, GN_DRAW_PNG, GN_DRAW_PDF } gn_draw_format;

typedef enum gn_layout {
    GN_LAYOUT_AUTO,  /* The model's own coordinates, with the rest fitted round them, unless they cover a place. */
    GN_LAYOUT_OWN,   /* Those, whatever they look like. Missing ones are an error. */
    GN_LAYOUT_FRESH, /* Columns from left to right, whatever coordinates the model has. */
} gn_layout;

/** All zero is a valid default, and so is a NULL pointer to it. */
typedef struct gn_draw_options {
    gn_draw_format format;
    gn_layout layout;
    bool definitions;     /* TikZ: add the net's formal definition, as an article gives it. */
    bool fragment;        /* TikZ: leave out the preamble, for \input. */
    gn_reporter reporter; /* Hears why coordinates were set aside. */
    bool tokens;          /* Show in each place the tokens that enter the net there. */
    bool capacities;      /* Show each place's capacity after its label, as in [2], if it has one. */
    double dpi;           /* PNG: pixels in an inch, where the SVG has 96. 0 is taken as 300. */
} gn_draw_options;

/** The format that a file's name asks for: .svg, .tex or .tikz, .dot or .gv, .png, .pdf. Otherwise GN_ERR_ARGUMENT. */
gn_status gn_draw_format_of(const char *path, gn_draw_format *out, gn_error *error);

/** The caller passes `*out`, which is NULL on failure, to free(). The SVG has no XML declaration, script or style
 * sheet, so it can stand inside a page. GN_ERR_LIMIT if the net is too large to draw. */
gn_status gn_draw(const gn_net *net, const gn_draw_options *options, char **out, gn_error *error);
/** The same with the size, which PNG and PDF need. They open librsvg, and give GN_ERR_FILE without it. */
gn_status gn_draw_bytes(const gn_net *net, const gn_draw_options *options, char **out, size_t *size, gn_error *error);
/** Writes that in the format of the file's name, whole or not at all. It replaces no file but a drawing. */
gn_status gn_draw_save(const gn_net *net, const gn_draw_options *options, const char *path, gn_error *error);

/** Writes the coordinates of the drawing into the document, and changes nothing else. `net` is one that was built from
 *  it. Positions that the model gives are kept, unless the layout is GN_LAYOUT_FRESH. */
gn_status gn_document_write_layout(gn_document *document, const gn_net *net, const gn_draw_options *options,
                                   gn_error *error);

#ifdef __cplusplus
}
#endif

#endif
