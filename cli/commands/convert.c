/* gnrun convert IN OUT */
#include "base/error.h"
#include "base/output.h"
#include "cli/commands/commands.h"
#include "cli/support/files.h"
#include "cli/support/load.h"
#include "cli/support/problems.h"
#include "cli/support/written.h"
#include "gn/io/files.h"

#include <gnet/gn/document.h>

#include <stdlib.h>
#include <strings.h>

/* A sub-net's file is only named, and is sought from wherever its parent is. */
static void warn_if_subnets_are_lost(const gn_net *net, const char *path)
{
    bool has_subnet = false;
    for (gn_index i = 0; i < gn_net_place_count(net); i++)
        has_subnet |= gn_net_place(net, i)->subnet.file != NULL;
    for (gn_index i = 0; i < gn_net_transition_count(net); i++)
        has_subnet |= gn_net_transition(net, i)->subnet.file != NULL;
    gn_net *again = NULL;
    gn_error error;
    if (has_subnet && gn_net_load(path, NULL, &again, &error) != GN_OK)
        fprintf(stderr, "warning: copy the sub-nets' files beside the new model: %s\n", error.message);
    gn_net_destroy(again);
}

static int save_net(const gn_net *net, const char *path, bool to_onlinegn, bool plain)
{
    cli_problems refusals = {0};
    gn_reporter reporter = cli_problems_reporter(&refusals);
    gn_error error;
    gn_status status = to_onlinegn ? gn_net_save_onlinegn(net, path, &reporter, &error)
                                   : (plain ? gn_net_save_plain : gn_net_save)(net, path, &error);
    if (status == GN_OK) {
        warn_if_subnets_are_lost(net, path);
        cli_print_written_net(net, path, to_onlinegn ? "OnlineGN" : "XGN", NULL);
    } else {
        cli_problems_add_failure(&refusals, &error);
        cli_problems_fail(&refusals);
    }
    cli_problems_release(&refusals);
    return status == GN_OK ? CLI_DONE : CLI_FAILED;
}

/* Their names are made as the net runs, so they cannot be rewritten. */
static void warn_if_scripts_load_subnets(const gn_net *net, const char *path)
{
    bool loads = false;
    for (size_t i = 0; i < gn_net_code_count(net); i++)
        loads |= gn_net_describe(net)->language == GN_GNTCFL && strstr(gn_net_code(net, i)->text, "gn-embed") != NULL;
    if (loads)
        fprintf(stderr, "warning: the sub-nets that gn-embed loads are sought beside '%s'\n", path);
}

/* The copy must load where it will stand. In a file, a text with braces may also be taken for a template. */
static gn_status check_copy(const gn_document *copy, const gn_net *original, gn_error *error)
{
    gn_net *net;
    gn_status status = gn_document_build(copy, NULL, &net, error);
    for (size_t i = 0; status == GN_OK && i < gn_net_param_count(original); i++) {
        const gn_param *param = gn_net_param(original, i), *written = gn_net_param(net, i);
        if (param->text != NULL &&
            (written == NULL || written->text == NULL || strcmp(param->text, written->text) != 0))
            status = gni_fail(error, GN_ERR_ARGUMENT, "in a file, the value of '%.200s' would be read as a template",
                              param->name);
    }
    gn_net_destroy(net);
    return status;
}

/* A copy looks like any model that someone wrote, so nothing shows that an older one is ours to replace. */
static gn_status check_vacancy(const gn_document *copy, const char *path, gn_error *error)
{
    struct stat facts;
    if (stat(path, &facts) != 0 || !S_ISREG(facts.st_mode) || facts.st_size == 0)
        return GN_OK;
    gni_text old = {0};
    char *bytes;
    size_t size;
    gn_status status = gn_document_bytes(copy, &bytes, &size, error);
    if (status == GN_OK && (gni_text_read_exactly(&old, path, size, NULL) != GN_OK || old.count != size ||
                            memcmp(old.items, bytes, size) != 0))
        status = gni_fail_at(error, GN_ERR_FILE, (gn_origin){.file = path},
                             "exists and holds something else; give another name, or --overwrite to replace a model");
    free(old.items);
    free(bytes);
    return status;
}

typedef struct request {
    const char *in, *out;
    cli_settings params;
    bool flatten, plain, overwrite;
} request;

static int save_document(const request *asked, const gni_text *text, const gn_net *net)
{
    gn_document *copy;
    gn_error error;
    gn_status status = gn_document_parse(text->items, text->count, asked->in, &copy, &error);
    for (size_t i = 0; i < asked->params.count && status == GN_OK; i++)
        status = gn_document_set_param(copy, asked->params.items[i].name, asked->params.items[i].value, &error);
    if (status == GN_OK)
        status = gn_document_relocate(copy, asked->out, &error);
    if (status == GN_OK)
        status = check_copy(copy, net, &error);
    if (status == GN_OK && !asked->overwrite)
        status = check_vacancy(copy, asked->out, &error);
    if (status == GN_OK)
        status = gn_document_save(copy, asked->out, &error);
    gn_document_destroy(copy);
    if (status != GN_OK)
        return cli_fail(&error);
    warn_if_scripts_load_subnets(net, asked->out);
    cli_print_written_net(net, asked->out, "XGN", NULL);
    return CLI_DONE;
}

static int convert_file(const request *asked, bool to_onlinegn)
{
    gni_text text = {0};
    gn_error error;
    gn_net *net = NULL;
    int status = CLI_FAILED;
    if (gni_text_read_exactly(&text, asked->in, GNI_MAX_MODEL_BYTES, &error) != GN_OK)
        cli_fail(&error);
    else if ((net = cli_load((cli_model){asked->in, &asked->params, .text = &text})) != NULL)
        status = to_onlinegn || asked->flatten || asked->plain || gn_net_describe(net)->element == GN_NO_ELEMENT
                     ? save_net(net, asked->out, to_onlinegn, asked->plain)
                     : save_document(asked, &text, net);
    gn_net_destroy(net);
    free(text.items);
    return status;
}

static int convert(const cli_command *command, char **arguments)
{
    request asked = {0};
    const cli_option options[] = {
        {"IN", NULL, "A model in XGN, in its older positional form, or in OnlineGN's JSON", cli_text(&asked.in)},
        {"OUT", NULL, ".xml or .xgn for XGN, .json for OnlineGN", cli_text(&asked.out)},
        cli_set_option(&asked.params),
        {"--flatten", NULL, "Write out repeats, formulas, imports, includes and older forms", cli_flag(&asked.flatten)},
        {"--plain", NULL, "Write plain XGN, which GN IDE reads", cli_flag(&asked.plain)},
        {"--overwrite", NULL, "From XGN to XGN, replace another model at OUT", cli_flag(&asked.overwrite)},
        cli_json_option(),
        {0},
    };
    cli_parse(command, arguments, options, NULL);
    cli_protect_input(command, asked.in, asked.out);
    const char *extension = gni_path_extension(asked.out);
    bool to_onlinegn = strcasecmp(extension, "json") == 0;
    if (!to_onlinegn && strcasecmp(extension, "xml") != 0 && strcasecmp(extension, "xgn") != 0)
        cli_usage_error(command, "'%s' must end in .xml, .xgn or .json", asked.out);
    if (to_onlinegn && asked.plain)
        cli_usage_error(command, "--plain writes XGN, so '%s' must end in .xml or .xgn", asked.out);
    int status = convert_file(&asked, to_onlinegn);
    free(asked.params.items);
    return status;
}

const cli_command cli_convert_command = {
    .name = "convert",
    .summary = "Write a model as XGN or as OnlineGN's JSON, with its positions and scripts",
    .example = "gnrun convert examples/automaton.json automaton.xml",
    .run = convert,
};
