/* The models that stand in place of places and transitions. */
#include "base/list.h"
#include "gn/io/load.h"
#include "gn/io/xgn/reader.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_NESTING = 16, MAX_SUBNETS = 10000, MAX_SETTINGS = 64 };

/** Splits "a=1, b=max(2, 3)" in place. False if it is not of that form. */
static bool read_settings(char *text, gn_setting *settings, size_t *count)
{
    gn_setting pair;
    gni_pair_outcome outcome = GNI_PAIR_END;
    while (text != NULL && (outcome = gni_next_pair(&text, &pair)) == GNI_PAIR_READ && *count < MAX_SETTINGS)
        settings[(*count)++] = pair;
    return outcome == GNI_PAIR_END;
}

typedef struct nested_problems {
    gni_problems own, *outer;
} nested_problems;

/* A sub-net's warnings would be about the tokens that it does not have yet. */
static void forward_error(const gn_problem *problem, void *user)
{
    const nested_problems *nested = user;
    if (problem->severity == GN_ERROR)
        gni_report_failure(nested->outer, nested->own.first.status, problem->origin, "%s", problem->message);
}

static gn_net *load(xgn_reader *reader, gni_file *file, xgn_value with, int line)
{
    gn_setting settings[MAX_SETTINGS];
    gn_load_options options = {.params = settings, .resolver = reader->resolver};
    if (reader->nesting == MAX_NESTING || ++*reader->subnets_loaded > MAX_SUBNETS) {
        XGN_ERROR(reader, line, "sub-nets may be nested %d deep and number %d; does one contain itself?", MAX_NESTING,
                  MAX_SUBNETS);
        reader->halted = true;
        return NULL;
    }
    char *text = gni_arena_string(&reader->passing, with.text);
    if (!xgn_allocated(reader, !reader->passing.failed))
        return NULL;
    if (!read_settings(text, settings, &options.param_count)) {
        XGN_ERROR(reader, with.line, "'with' sets parameters of the sub-net, as in with=\"n=3, rate={2*rate}\"");
        return NULL;
    }
    nested_problems problems = {{.reporter = {forward_error, &problems}}, reader->problems};
    reader->subnet_settings_are_computed = with.computed;
    gn_net *net = gni_load_file(file, &options, reader, &problems.own);
    gn_builder_adopt(reader->builder, net);
    return net;
}

static const gn_net *seek_and_load(xgn_reader *reader, xgn_value name, xgn_value with)
{
    const gn_net *net = NULL;
    gni_file file = {0};
    gn_error error;
    if (gni_file_seek(&file, &reader->resolver, reader->file, name.text, GNI_MAX_MODEL_BYTES, &error) != GN_OK)
        gni_report_failure(reader->problems, error.status, xgn_origin(reader, name.line), "the sub-net '%.200s' %.700s",
                           name.text, gni_file_failure(&file, &error));
    else if (!file.found)
        XGN_ERROR(reader, name.line, "the sub-net '%.200s' was not found; it is sought relative to the model",
                  name.text);
    else
        net = load(reader, &file, with, name.line);
    gni_file_release(&file);
    return net;
}

/* Each file is loaded once for each way of setting its parameters. */
static const gn_net *recall_or_load(xgn_reader *reader, xgn_value name, xgn_value with)
{
    gni_text key = {0};
    gni_text_printf(&key, "%d %zu %s%s", with.computed, strlen(name.text), name.text,
                    with.text != NULL ? with.text : "");
    const gn_net *net = NULL;
    uint32_t index = gni_map_find(&reader->subnet_files, gni_text_string(&key), key.count);
    if (index != GNI_NOT_FOUND) {
        net = reader->subnets.items[index];
    } else if (xgn_allocated(reader, !key.failed)) {
        net = seek_and_load(reader, name, with);
        const char *kept = gni_arena_string(&reader->lasting, key.items);
        xgn_allocated(reader,
                      kept != NULL && GNI_PUSH(reader->subnets, net) &&
                          gni_map_set(&reader->subnet_files, kept, key.count, (uint32_t)reader->subnets.count - 1));
    }
    free(key.items);
    return net;
}

gn_subnet gni_xgn_subnet(xgn_reader *reader, const xgn_node *node)
{
    xgn_value file = gni_xgn_value(reader, node, AT_SUBNET), with = gni_xgn_value(reader, node, AT_WITH);
    gn_subnet subnet = {.file = file.text, .with = with.text};
    if (file.text != NULL)
        subnet.net = recall_or_load(reader, file, with);
    else if (with.text != NULL)
        XGN_ERROR(reader, with.line, "'with' sets the parameters of a sub-net, but there is no 'subnet'");
    return subnet;
}
