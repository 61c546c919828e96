/* A figure as PNG or PDF. librsvg draws its SVG on one of cairo's surfaces. */
#include "report/draw/figure.h"

#include "base/error.h"

#ifndef GNET_RSVG_FILE

gn_status gni_render(gni_text *bytes, const gni_figure *figure, const gn_draw_options *options, gn_error *error)
{
    (void)bytes, (void)figure, (void)options;
    return gni_fail(error, GN_ERR_FILE,
                    "PNG and PDF need librsvg, and this gnet was built without it (Debian: librsvg2-dev)");
}

#else

#include "base/file_kind.h"
#include "base/loadable.h"

#include <cairo-pdf.h>
#include <librsvg/rsvg.h>
#include <math.h>
#include <stdlib.h>

/* Those of cairo and GLib are found through librsvg, which needs them. */
/* clang-format off */
#define FUNCTIONS(X)                                                                                                   \
    X(rsvg_handle_new_from_data) X(rsvg_handle_render_document) X(g_object_unref) X(g_error_free)                      \
    X(cairo_image_surface_create) X(cairo_surface_write_to_png_stream) X(cairo_pdf_surface_create_for_stream)          \
    X(cairo_surface_finish) X(cairo_surface_status) X(cairo_surface_destroy) X(cairo_status_to_string)                 \
    X(cairo_create) X(cairo_destroy)
/* clang-format on */

typedef struct library {
    FUNCTIONS(GNI_LOADABLE_POINTER)
} library;

enum {
    SVG_DPI = 96,
    PDF_DPI = 72,
    DEFAULT_DPI = 300,
    LONGEST_SIDE = 32767, /* cairo's limit */
    MOST_PIXELS = 200000000,
};

static cairo_status_t collect(void *bytes, const unsigned char *data, unsigned length)
{
    gni_text_append(bytes, (const char *)data, length);
    return ((gni_text *)bytes)->failed ? CAIRO_STATUS_NO_MEMORY : CAIRO_STATUS_SUCCESS;
}

static gn_status paint(const library *lib, cairo_surface_t *surface, const gni_figure *figure, RsvgRectangle area,
                       gn_error *error)
{
    gni_text svg = {0};
    gni_write_svg(&svg, figure);
    GError *problem = NULL;
    RsvgHandle *picture =
        svg.failed ? NULL : lib->rsvg_handle_new_from_data((const guint8 *)svg.items, svg.count, &problem);
    free(svg.items);
    if (picture != NULL) {
        cairo_t *brush = lib->cairo_create(surface);
        lib->rsvg_handle_render_document(picture, brush, &area, &problem);
        lib->cairo_destroy(brush);
        lib->g_object_unref(picture);
    }
    if (problem == NULL)
        return svg.failed ? gni_fail_memory(error) : GN_OK;
    gni_fail(error, GN_ERR_LIMIT, "librsvg could not draw the net: %s", problem->message);
    lib->g_error_free(problem);
    return GN_ERR_LIMIT;
}

static void add_big_endian(gni_text *bytes, uint32_t number)
{
    gni_text_append(bytes, (char[]){(char)(number >> 24), (char)(number >> 16), (char)(number >> 8), (char)number}, 4);
}

/* A PNG chunk is its length, a name of four letters, its data, and a CRC-32 of those two. */
static void add_chunk(gni_text *png, const char *named_data, size_t size)
{
    uint32_t check = UINT32_MAX;
    for (size_t i = 0; i < size; i++) {
        check ^= (unsigned char)named_data[i];
        for (int bit = 0; bit < 8; bit++)
            check = check >> 1 ^ (check & 1 ? 0xEDB88320 : 0);
    }
    add_big_endian(png, (uint32_t)size - 4);
    gni_text_append(png, named_data, size);
    add_big_endian(png, ~check);
}

/* cairo records neither who wrote an image nor its resolution, without which an article shows it far too large. */
static void sign_png(gni_text *png, const gni_text *plain, double dpi)
{
    enum { HEADER_SIZE = 33 };
    static const double METRES_PER_INCH = 0.0254;
    gni_text resolution = {0};
    gni_text_add(&resolution, "pHYs");
    for (int axis = 0; axis < 2; axis++)
        add_big_endian(&resolution, (uint32_t)round(dpi / METRES_PER_INCH));
    gni_text_add(&resolution, "\1"); /* The unit is the metre. */

    gni_text_append(png, plain->items, HEADER_SIZE);
    add_chunk(png, GNI_PNG_MARK, sizeof GNI_PNG_MARK - 1);
    add_chunk(png, resolution.items, resolution.count);
    gni_text_append(png, plain->items + HEADER_SIZE, plain->count - HEADER_SIZE);
    png->failed |= resolution.failed;
    free(resolution.items);
}

/* The second line is a comment of any four bytes past ASCII, so others can take their place. */
static void sign_pdf(gni_text *pdf, const gni_text *plain)
{
    size_t start = strlen("%PDF-1.5"), end = start + strlen(GNI_PDF_MARK);
    gni_text_append(pdf, plain->items, start);
    gni_text_add(pdf, GNI_PDF_MARK);
    gni_text_append(pdf, plain->items + end, plain->count - end);
}

gn_status gni_render(gni_text *bytes, const gni_figure *figure, const gn_draw_options *options, gn_error *error)
{
    bool is_png = options->format == GN_DRAW_PNG;
    double dpi = !is_png ? PDF_DPI : options->dpi != 0 ? options->dpi : DEFAULT_DPI;
    if (!(dpi >= 1))
        return gni_fail(error, GN_ERR_ARGUMENT, "dpi must be at least 1");
    RsvgRectangle area = {0, 0, figure->width * dpi / SVG_DPI, figure->height * dpi / SVG_DPI};
    if (is_png && (fmax(area.width, area.height) > LONGEST_SIDE || area.width * area.height > MOST_PIXELS))
        return gni_fail(error, GN_ERR_LIMIT,
                        "the image would be %.0f by %.0f pixels; choose a lower dpi, or PDF or SVG", area.width,
                        area.height);
    library lib;
    gn_status status = gni_load_library(GNET_RSVG_FILE, "librsvg2-2", FUNCTIONS(GNI_LOADABLE_NAME), &lib, error);
    if (status != GN_OK)
        return status;

    gni_text plain = {0};
    cairo_surface_t *surface =
        is_png ? lib.cairo_image_surface_create(CAIRO_FORMAT_ARGB32, (int)ceil(area.width), (int)ceil(area.height))
               : lib.cairo_pdf_surface_create_for_stream(collect, &plain, area.width, area.height);
    status = paint(&lib, surface, figure, area, error);
    cairo_status_t outcome = is_png ? lib.cairo_surface_write_to_png_stream(surface, collect, &plain) : 0;
    lib.cairo_surface_finish(surface);
    outcome = outcome ? outcome : lib.cairo_surface_status(surface);
    lib.cairo_surface_destroy(surface);
    if (outcome != CAIRO_STATUS_SUCCESS)
        status =
            gni_fail(error, GN_ERR_MEMORY, "cairo could not draw the net: %s", lib.cairo_status_to_string(outcome));
    if (status == GN_OK && is_png)
        sign_png(bytes, &plain, dpi);
    else if (status == GN_OK)
        sign_pdf(bytes, &plain);
    free(plain.items);
    return status;
}

#endif
