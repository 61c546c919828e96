/* gnrun draw MODEL -o FILE */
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

static int draw(const cli_command *command, char **arguments)
{
    const char *model = NULL, *path = NULL;
    cli_settings params = {0};
    gn_draw_options drawing = {0};
    const cli_option options[] = {
        {"MODEL", NULL, "The file of the net", cli_text(&model)},
        {"-o, --output", "FILE", ".svg, .png, .pdf, .tex (TikZ) or .dot; without it, SVG on standard output",
         cli_text(&path)},
        {"--layout", "WHICH", "own (the file's coordinates), fresh, or auto (default)", {read_layout, &drawing.layout}},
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
    if (cli_json_wanted() && path == NULL)
        cli_usage_error(command, "--json needs -o FILE");
    cli_protect_input(command, model, path);

    gn_net *net = cli_load((cli_model){model, .params = &params});
    int status = net != NULL ? draw_net(net, &drawing, path) : CLI_FAILED;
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
