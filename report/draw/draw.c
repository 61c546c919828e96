/* The public calls: a figure in the format that is asked for. */
#include "report/draw/figure.h"

#include "base/compiler.h"
#include "base/error.h"
#include "base/output.h"

#include <stdlib.h>
#include <strings.h>

gn_status gn_draw_format_of(const char *path, gn_draw_format *out, gn_error *error)
{
    static const struct {
        const char *extension;
        gn_draw_format format;
    } known[] = {{"svg", GN_DRAW_SVG}, {"tex", GN_DRAW_TIKZ}, {"tikz", GN_DRAW_TIKZ}, {"dot", GN_DRAW_DOT},
                 {"gv", GN_DRAW_DOT},  {"png", GN_DRAW_PNG},  {"pdf", GN_DRAW_PDF}};
    for (size_t i = 0; i < GNI_LENGTH(known); i++) {
        if (strcasecmp(gni_path_extension(path), known[i].extension) == 0) {
            *out = known[i].format;
            return GN_OK;
        }
    }
    return gni_fail_at(error, GN_ERR_ARGUMENT, (gn_origin){.file = path},
                       "a drawing's name ends in .svg, .png, .pdf, .tex or .dot");
}

static gn_status write_figure(gni_text *text, const gni_figure *figure, const gn_draw_options *options, gn_error *error)
{
    switch (options->format) {
    case GN_DRAW_SVG:
        gni_write_svg(text, figure);
        return GN_OK;
    case GN_DRAW_DOT:
        gni_write_dot(text, figure);
        return GN_OK;
    case GN_DRAW_TIKZ:
        return gni_write_tikz(text, figure, options, error);
    case GN_DRAW_PNG:
    case GN_DRAW_PDF:
        return gni_render(text, figure, options, error);
    }
    return gni_fail(error, GN_ERR_ARGUMENT, "gn_draw: there is no such format");
}

gn_status gn_draw_bytes(const gn_net *net, const gn_draw_options *options, char **out, size_t *size, gn_error *error)
{
    gn_draw_options chosen = options != NULL ? *options : (gn_draw_options){0};
    gni_figure figure;
    gni_text text = {0};
    gn_status status = gni_figure_make(&figure, net, &chosen, error);
    status = status ? status : write_figure(&text, &figure, &chosen, error);
    gni_figure_release(&figure);
    if (text.failed)
        status = gni_fail_memory(error);
    if (status != GN_OK)
        free(text.items);
    *out = status == GN_OK ? text.items : NULL;
    *size = status == GN_OK ? text.count : 0;
    return status;
}

gn_status gn_draw(const gn_net *net, const gn_draw_options *options, char **out, gn_error *error)
{
    *out = NULL;
    if (options != NULL && (options->format == GN_DRAW_PNG || options->format == GN_DRAW_PDF))
        return gni_fail(error, GN_ERR_ARGUMENT, "gn_draw: PNG and PDF are not text; call gn_draw_bytes");
    return gn_draw_bytes(net, options, out, &(size_t){0}, error);
}

gn_status gn_draw_save(const gn_net *net, const gn_draw_options *options, const char *path, gn_error *error)
{
    gn_draw_options chosen = options != NULL ? *options : (gn_draw_options){0};
    char *bytes = NULL;
    size_t size;
    gni_output output;
    gn_status status = gn_draw_format_of(path, &chosen.format, error);
    status = status ? status : gn_draw_bytes(net, &chosen, &bytes, &size, error);
    status = status ? status : gni_output_claim(&output, path, GNI_FILE_DRAWING, error);
    if (status == GN_OK) {
        gni_output_write(&output, bytes, size);
        status = gni_output_commit(&output, error);
    }
    free(bytes);
    return status;
}
