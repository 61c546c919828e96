/* gnrun draw MODEL -o FILE */
#include "base/error.h"
#include "cli/commands/commands.h"
#include "cli/support/files.h"
#include "cli/support/load.h"
#include "cli/support/problems.h"
#include "cli/support/written.h"

#include <gnet/report.h>

#include <stdlib.h>
#include <strings.h>

static const char *read_layout(char *text, void *variable) /* NOLINT(readability-non-const-parameter) */
{
    static const char *const names[] = {
        [GN_LAYOUT_AUTO] = "auto", [GN_LAYOUT_OWN] = "own", [GN_LAYOUT_FRESH] = "fresh"};
    for (gn_layout layout = 0; layout < GNI_LENGTH(names); layout++) {
        if (strcasecmp(text, names[layout]) == 0) {
            *(gn_layout *)variable = layout;
            return NULL;
        }
    }
    return "auto, own or fresh";
}

static int draw_net(const gn_net *net, gn_draw_options *options, const char *path)
{
    static const char *const formats[] = {[GN_DRAW_SVG] = "SVG",
                                          [GN_DRAW_TIKZ] = "TikZ",
                                          [GN_DRAW_DOT] = "DOT",
                                          [GN_DRAW_PNG] = "PNG",
                                          [GN_DRAW_PDF] = "PDF"};
    cli_problems notes = {0};
    options->reporter = cli_problems_reporter(&notes);
    gn_error error;
    char *drawing = NULL;
    gn_status status =
        path != NULL ? gn_draw_save(net, options, path, &error) : gn_draw(net, options, &drawing, &error);
    if (drawing != NULL)
        fputs(drawing, stdout);
    if (status == GN_OK && path != NULL)
        cli_print_written_net(net, path, formats[options->format], &notes);
    else
        cli_problems_print(&notes, GN_NOTE, stderr);
    cli_problems_release(&notes);
    free(drawing);
    return status == GN_OK ? CLI_DONE : cli_fail(&error);
}

/* The file is saved only if it still loads. Gives the net as it then is, or NULL after a message. */
static gn_net *write_layout(const gn_net *net, cli_model model, const gn_draw_options *options)
{
    gn_document *document = NULL;
    gn_net *drawn = NULL;
    gn_error error;
    gn_load_options loading = {.params = model.params->items, .param_count = model.params->count};
    gn_status status = gn_net_describe(net)->element != GN_NO_ELEMENT
                           ? gn_document_load(model.path, &document, &error)
                           : gni_fail_at(&error, GN_ERR_FILE, (gn_origin){.file = model.path},
                                         "a layout is written only into XGN, which 'gnrun convert' makes");
    status = status ? status : gn_document_write_layout(document, net, options, &error);
    status = status ? status : gn_document_build(document, &loading, &drawn, &error);
    status = status ? status : gn_document_save(document, model.path, &error);
    gn_document_destroy(document);
    if (status == GN_OK)
        return drawn;
    gn_net_destroy(drawn);
    cli_fail(&error);
    return NULL;
}

static int draw(const cli_command *command, char **arguments)
{
    const char *model = NULL, *path = NULL;
    cli_settings params = {0};
    gn_draw_options drawing = {0};
    bool writes_layout = false;
    const cli_option options[] = {
        {"MODEL", NULL, "The file of the net", cli_text(&model)},
        {"-o, --output", "FILE", ".svg, .png, .pdf, .tex (TikZ) or .dot; without it, SVG on standard output",
         cli_text(&path)},
        {"--layout", "WHICH", "own (the file's coordinates), fresh, or auto (default)", {read_layout, &drawing.layout}},
        {"--write-layout", NULL, "Store the positions in the model's file", cli_flag(&writes_layout)},
        {"--tokens", NULL, "Show the tokens in the places where they enter", cli_flag(&drawing.tokens)},
        {"--capacities", NULL, "Show the places' capacities", cli_flag(&drawing.capacities)},
        {"--dpi", "N", "In .png: pixels in an inch (default 300)", cli_number(&drawing.dpi)},
        {"--definitions", NULL, "In .tex: add the tokens, transitions and index matrices",
         cli_flag(&drawing.definitions)},
        {"--fragment", NULL, "In .tex: leave out the preamble, for \\input", cli_flag(&drawing.fragment)},
        cli_set_option(&params),
        cli_json_option(),
        {0},
    };
    cli_parse(command, arguments, options, NULL);
    gn_error error;
    if (path != NULL && gn_draw_format_of(path, &drawing.format, &error) != GN_OK)
        cli_usage_error(command, "%s", error.message);
    if ((drawing.definitions || drawing.fragment) && drawing.format != GN_DRAW_TIKZ)
        cli_usage_error(command, "--definitions and --fragment need -o FILE.tex");
    if (drawing.dpi != 0 && drawing.format != GN_DRAW_PNG)
        cli_usage_error(command, "--dpi needs -o FILE.png");
    if (cli_json_wanted() && path == NULL && !writes_layout)
        cli_usage_error(command, "--json needs -o FILE");
    cli_protect_input(command, model, path);

    cli_model source = {model, .params = &params};
    gn_net *net = cli_load(source);
    if (net != NULL && writes_layout) {
        gn_net *before = net;
        net = write_layout(before, source, &drawing);
        gn_net_destroy(before);
        drawing.layout = GN_LAYOUT_AUTO;
    }
    int status = net != NULL ? CLI_DONE : CLI_FAILED;
    if (net != NULL && writes_layout && path == NULL)
        cli_print_written_net(net, model, "XGN", NULL);
    else if (net != NULL)
        status = draw_net(net, &drawing, path);
    gn_net_destroy(net);
    free(params.items);
    return status;
}

const cli_command cli_draw_command = {
    .name = "draw",
    .summary = "Draw a net in GN notation, as SVG, PNG, PDF, TikZ or DOT",
    .example = "gnrun draw examples/bank.xml -o bank.svg\n"
               "gnrun draw examples/assembly.xml -o assembly.tex --definitions",
    .run = draw,
};
