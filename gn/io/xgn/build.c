/* From an XGN tree to a net. */
#include "gn/io/xgn/reader.h"
#include "gn/net/builder.h"

#include <stdlib.h>
#include <string.h>

static const char *name_after_file(xgn_reader *reader)
{
    const char *slash = strrchr(reader->file, '/'), *start = slash != NULL ? slash + 1 : reader->file;
    const char *dot = strrchr(start, '.');
    return gni_arena_substring(&reader->passing, start, dot != NULL ? (size_t)(dot - start) : strlen(start));
}

static void read_conventions(xgn_reader *reader, const xgn_tree *tree, gn_net_spec *spec)
{
    const xgn_node *net = tree->net;
    bool gn_ide = tree->in_gn_ide_namespace && spec->language != GN_GNTCFL;
    int output_order = gni_xgn_choice(reader, net, AT_OUTPUT_ORDER, "priority, listed, predicates", gn_ide);
    spec->outputs_as_listed = output_order == 1;
    spec->outputs_by_arcs = output_order == 2;
    int visit_order = gni_xgn_choice(reader, net, AT_VISIT_ORDER, "places, transitions, tokens", 0);
    spec->visit_by_transitions = visit_order == 1;
    spec->visit_by_tokens = visit_order == 2;
    spec->split_into_parts = gni_xgn_choice(reader, net, AT_SPLIT_NAMES, "copies, parts", 0) == 1;
    spec->overfill = gni_xgn_flag(reader, net, AT_OVERFILL, false);
    spec->passage = gni_xgn_value(reader, net, AT_PASSAGE).text;
    spec->inclusive_life_time = gni_xgn_choice(reader, net, AT_LIFE_TIME_END, "exclusive, inclusive", gn_ide) == 1;
    spec->char_on_entry = gni_xgn_flag(reader, net, AT_CHAR_ON_ENTRY, spec->language == GN_GNTCFL);

    if (gn_ide && gni_xgn_attribute(net, AT_OUTPUT_ORDER) == NULL)
        gni_report(reader->problems, GN_NOTE, spec->origin,
                   "as in GN IDE, outputOrder=\"listed\": outputs are tried as listed, whatever their priorities");
    if (gn_ide && gni_xgn_attribute(net, AT_LIFE_TIME_END) == NULL)
        gni_report(reader->problems, GN_NOTE, spec->origin,
                   "as in GN IDE, lifeTimeEnd=\"inclusive\": a transition is still active at startTime + lifeTime");
}

static gn_net_spec read_settings(xgn_reader *reader, const xgn_tree *tree, gn_language language)
{
    const xgn_node *net = tree->net;
    const char *name = gni_xgn_value(reader, net, AT_NAME).text;
    reader->maybe_gennete = name == NULL;
    gn_net_spec spec = gn_net_defaults(name != NULL ? name : name_after_file(reader));
    spec.origin = xgn_origin(reader, net->line);
    spec.element = net->written;
    spec.description = gni_xgn_value(reader, net, AT_DESCRIPTION).text;
    spec.resolver = reader->resolver;
    spec.language = language;
    spec.clock_is_stated = gni_xgn_attribute(net, AT_CLOCK) != NULL;
    spec.clock = (gn_clock)gni_xgn_choice(reader, net, AT_CLOCK, "stepped, event", GN_CLOCK_STEPPED);
    spec.horizon = gni_xgn_bound(reader, net, AT_TIME, spec.horizon);
    spec.time_start = gni_xgn_number(reader, net, AT_TIME_START, spec.time_start);
    spec.time_step = gni_xgn_number(reader, net, AT_TIME_STEP, spec.time_step);
    spec.stop = gni_xgn_function(reader, net, AT_STOP);
    spec.on_start = gni_xgn_function(reader, net, AT_ON_START);
    spec.on_step = gni_xgn_function(reader, net, AT_ON_STEP);
    spec.on_end = gni_xgn_function(reader, net, AT_ON_END);
    read_conventions(reader, tree, &spec);
    xgn_allocated(reader, !reader->passing.failed);
    return spec;
}

static void read_net(xgn_reader *reader, const xgn_tree *tree, const gn_load_options *options)
{
    gni_xgn_read_params(reader, tree->net, options);
    gn_net_spec spec = read_settings(reader, tree, gni_xgn_read_code(reader, tree->net));
    spec.engine = options->engine;
    reader->builder = gn_builder_create(&spec);
    for (size_t i = 0; i < reader->code.count; i++)
        gn_builder_add_code(reader->builder, &reader->code.items[i]);
    gni_xgn_each_in(reader, tree->net, XGN_PLACES, gni_xgn_read_place);
    gni_xgn_each_in(reader, tree->net, XGN_PREDICATES, gni_xgn_read_named_predicate);
    gni_xgn_each_in(reader, tree->net, XGN_TRANSITIONS, gni_xgn_read_transition);
    gni_xgn_each_in(reader, tree->net, XGN_TOKENS, gni_xgn_read_source);
    gni_xgn_read_includes(reader, tree->net);
    gni_xgn_each_in(reader, tree->net, XGN_LAYOUT, gni_xgn_read_placement);
    /* Last, when it is known which of them the formulas have used. */
    for (size_t i = 0; i < reader->params.count; i++)
        gn_builder_add_param(reader->builder, &reader->params.items[i]);
    xgn_allocated(reader, !reader->lasting.failed);
}

static void release(xgn_reader *reader)
{
    gni_xgn_release_formulas(reader);
    free(reader->params.items);
    free(reader->counters.items);
    free(reader->expansion.items);
    free(reader->code.items);
    free(reader->landmarks.items);
    gni_map_release(&reader->param_names);
    gni_map_release(&reader->imported_names);
    gni_map_release(&reader->imported_code);
    gni_xgn_release_inner(reader);
    gni_arena_release(&reader->passing);
    gni_arena_release(&reader->lasting);
}

gn_net *gni_xgn_build(xgn_tree tree, const char *file, const gn_load_options *options, const xgn_reader *parent,
                      gni_problems *problems)
{
    xgn_family family = {0};
    xgn_reader reader = {
        .file = file,
        .problems = problems,
        .resolver = options->resolver,
        .halted = tree.net == NULL,
        .parent = parent,
        .family = parent != NULL ? parent->family : &family,
    };
    if (!reader.halted)
        read_net(&reader, &tree, options);
    release(&reader);
    gni_arena_release(&tree.arena);
    reader.family->made_bytes = reader.made_bytes;
    if (!reader.halted && !reader.component_is_missing)
        return gni_builder_finish(reader.builder, problems, reader.code_is_missing);
    gn_builder_destroy(reader.builder);
    return NULL;
}
