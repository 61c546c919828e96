/* Loading the models that a model names: its sub-nets and its components. */
#include "base/list.h"
#include "base/output.h"
#include "gn/io/load.h"
#include "gn/io/xgn/reader.h"
#include "gn/net/net.h"
#include "gn/script/js/words.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_NESTING = 16, MAX_SUBNETS = 10000, MAX_COMPONENTS = 50000, MAX_SETTINGS = 64 };

static const char *noun_for(xgn_use use)
{
    return use == XGN_AS_SUBNET ? "sub-net" : "component";
}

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

/* An inner model's warnings would be about the tokens that it does not have yet. */
static void forward_error(const gn_problem *problem, void *user)
{
    const nested_problems *nested = user;
    if (problem->severity == GN_ERROR)
        gni_report_failure(nested->outer, nested->own.first.status, problem->origin, "%s", problem->message);
}

/* With other parameters a model may include itself, as a tree does its branches. */
static bool asks_the_same(const xgn_reader *outer, const xgn_request *request)
{
    const xgn_request *earlier = &outer->request;
    return earlier->use == request->use && strcmp(earlier->with, request->with) == 0 &&
           (strcmp(earlier->path, request->path) == 0 ||
            (outer->resolver.read == NULL && gni_path_same(earlier->path, request->path)));
}

static void list_includes(gni_text *list, const xgn_reader *first, const xgn_reader *last)
{
    if (last != first)
        list_includes(list, first, last->parent);
    gni_text_printf(list, "%s%s:%d includes %s", last != first ? ", and " : "", last->file, last->request.line,
                    gni_bare_name(last->request.path));
}

static bool closes_cycle(xgn_reader *reader)
{
    const xgn_reader *first = reader;
    while (first->parent != NULL && !asks_the_same(first->parent, &reader->request))
        first = first->parent;
    if (first->parent == NULL)
        return false;
    gni_text list = {0};
    list_includes(&list, first->parent, reader->parent);
    if (xgn_allocated(reader, !list.failed))
        gni_report(reader->problems, GN_ERROR, xgn_origin(first->parent, first->parent->request.line),
                   "a cycle of includes: %s", list.items);
    free(list.items);
    return true;
}

static bool may_load(xgn_reader *reader)
{
    bool is_subnet = reader->request.use == XGN_AS_SUBNET;
    if (!is_subnet && closes_cycle(reader))
        return false;
    int nesting = 0, most = is_subnet ? MAX_SUBNETS : MAX_COMPONENTS;
    for (const xgn_reader *outer = reader->parent; outer != NULL; outer = outer->parent)
        nesting++;
    size_t *loaded = is_subnet ? &reader->family->subnets : &reader->family->components;
    if (nesting < MAX_NESTING && ++*loaded <= (size_t)most)
        return true;
    XGN_ERROR(reader, reader->request.line, "%ss may be nested %d deep and number %d%s; does one contain itself?",
              noun_for(reader->request.use), MAX_NESTING, most, is_subnet ? "" : " that differ");
    return false;
}

/* The values are read in the inner model, which does not have the outer one's parameters. */
static bool names_own_parameter(const xgn_reader *reader, const gn_setting *settings, size_t count)
{
    for (size_t i = 0; i < count; i++)
        for (size_t j = 0; j < reader->params.count; j++)
            if (gni_find_word(settings[i].value, reader->params.items[j].name) != NULL)
                return true;
    return false;
}

static xgn_inner load(xgn_reader *reader, gni_file *file)
{
    gn_setting settings[MAX_SETTINGS];
    gn_load_options options = {.params = settings, .resolver = reader->resolver};
    xgn_request *request = &reader->request;
    request->path = gni_text_string(&file->path);
    if (!may_load(reader)) {
        reader->family->halted = true;
        return (xgn_inner){0};
    }
    char *text = request->with[0] != '\0' ? gni_arena_string(&reader->passing, request->with) : NULL;
    if (!xgn_allocated(reader, !reader->passing.failed))
        return (xgn_inner){0};
    if (!read_settings(text, settings, &options.param_count)) {
        XGN_ERROR(reader, request->line, "'with' sets parameters of the %s, as in with=\"n=3, rate={2*rate}\"",
                  noun_for(request->use));
        return (xgn_inner){0};
    }
    nested_problems problems = {{.reporter = {forward_error, &problems}}, reader->problems};
    xgn_inner inner = {.bytes = file->bytes.count};
    inner.net = gni_load_file(file, &options, reader, &problems.own);
    inner.bytes += reader->family->made_bytes;
    reader->family->halted |= problems.own.first.status == GN_ERR_LIMIT;
    if (inner.net == NULL && request->use != XGN_AS_SUBNET && !reader->family->halted)
        XGN_ERROR(reader, request->line, "%.200s cannot be included%s%.200s, for the errors in it%s",
                  gni_bare_name(request->path), text != NULL ? " with " : "", request->with,
                  names_own_parameter(reader, settings, options.param_count)
                      ? "; put this model's parameters in braces, as in with=\"n={n}\""
                      : "");
    return inner;
}

static xgn_inner seek_and_load(xgn_reader *reader, xgn_value name)
{
    xgn_use use = reader->request.use;
    xgn_inner inner = {0};
    gni_file file = {0};
    gn_error error;
    gn_status status = use == XGN_AS_SHIPPED_COMPONENT ? gni_file_of_component(&file, name.text, &error)
                                                       : gni_file_seek(&file, &reader->resolver, reader->file,
                                                                       name.text, GNI_MAX_MODEL_BYTES, &error);
    if (status != GN_OK && use == XGN_AS_SHIPPED_COMPONENT)
        gni_report_failure(reader->problems, status, xgn_origin(reader, name.line), "%s", error.message);
    else if (status != GN_OK)
        gni_report_failure(reader->problems, status, xgn_origin(reader, name.line), "the %s '%.200s' %.700s",
                           noun_for(use), name.text, gni_file_failure(&file, &error));
    else if (!file.found)
        XGN_ERROR(reader, name.line, "the %s '%.200s' was not found; it is sought relative to the model", noun_for(use),
                  name.text);
    else
        inner = load(reader, &file);
    gni_file_release(&file);
    reader->halted |= reader->family->halted;
    /* A component is copied, so it is needed afterwards only for the sake of its own sub-nets. */
    inner.is_needed = inner.net != NULL && (use == XGN_AS_SUBNET || inner.net->subnets.count > 0);
    return inner;
}

/* The reader then owns the net, or has destroyed it. */
static bool remember(xgn_reader *reader, const gni_text *key, xgn_inner inner)
{
    const char *kept = gni_arena_string(&reader->lasting, key->items);
    if (kept != NULL && GNI_PUSH(reader->inner, inner))
        return gni_map_set(&reader->inner_keys, kept, key->count, (uint32_t)reader->inner.count - 1);
    gn_net_destroy(inner.net);
    return false;
}

xgn_inner gni_xgn_inner(xgn_reader *reader, const xgn_node *node, xgn_use use, xgn_value name)
{
    xgn_value with = gni_xgn_value(reader, node, AT_WITH);
    reader->request = (xgn_request){use, .with = with.text != NULL ? with.text : "", with.computed, name.line};
    gni_text key = {0};
    gni_text_printf(&key, "%d %d %zu %s%s", use, with.computed, strlen(name.text), name.text, reader->request.with);
    xgn_inner inner = {0};
    uint32_t index = gni_map_find(&reader->inner_keys, gni_text_string(&key), key.count);
    if (index != GNI_NOT_FOUND) {
        inner = reader->inner.items[index];
    } else if (xgn_allocated(reader, !key.failed)) {
        inner = seek_and_load(reader, name);
        if (!xgn_allocated(reader, remember(reader, &key, inner)))
            inner.net = NULL;
    }
    free(key.items);
    return inner;
}

void gni_xgn_release_inner(xgn_reader *reader)
{
    for (size_t i = 0; i < reader->inner.count; i++) {
        if (reader->inner.items[i].is_needed)
            gn_builder_adopt(reader->builder, reader->inner.items[i].net);
        else
            gn_net_destroy(reader->inner.items[i].net);
    }
    free(reader->inner.items);
    gni_map_release(&reader->inner_keys);
}

gn_subnet gni_xgn_subnet(xgn_reader *reader, const xgn_node *node)
{
    xgn_value file = gni_xgn_value(reader, node, AT_SUBNET), with = gni_xgn_value(reader, node, AT_WITH);
    gn_subnet subnet = {.file = file.text, .with = with.text};
    if (file.text != NULL)
        subnet.net = gni_xgn_inner(reader, node, XGN_AS_SUBNET, file).net;
    else if (with.text != NULL)
        XGN_ERROR(reader, with.line, "'with' sets the parameters of a sub-net, but there is no 'subnet'");
    return subnet;
}
