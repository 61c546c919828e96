/* <include>. All of them are loaded and measured first, so that a net past the limits is refused before it is built. */
#include "gn/io/xgn/reader.h"
#include "gn/net/compose/compose.h"

#include <stdlib.h>

typedef GNI_ARRAY(gn_join) join_list;

static xgn_inner find_component(xgn_reader *reader, const xgn_node *node)
{
    xgn_value file = gni_xgn_value(reader, node, AT_FILE), name = gni_xgn_value(reader, node, AT_COMPONENT);
    if ((file.text == NULL) != (name.text == NULL))
        return file.text != NULL ? gni_xgn_inner(reader, node, XGN_AS_COMPONENT, file)
                                 : gni_xgn_inner(reader, node, XGN_AS_SHIPPED_COMPONENT, name);
    XGN_ERROR(reader, node->line, "<include> needs either 'file', or 'component' for one that comes with gnet");
    return (xgn_inner){0};
}

static void measure_include(xgn_reader *reader, xgn_node *node, void *context)
{
    (void)context;
    xgn_inner component = find_component(reader, node);
    const gn_net *net = component.net;
    reader->component_is_missing |= net == NULL;
    if (net == NULL)
        return;
    size_t parts = net->places.count + net->transitions.count + net->sources.count + net->predicates.count +
                   net->scripts.params.count;
    size_t elements = parts + net->scripts.code.count;
    for (size_t i = 0; i < net->transitions.count; i++) {
        const gn_transition_spec *spec = &net->transitions.items[i].spec;
        elements += spec->input_count + spec->output_count + spec->arc_count;
    }
    const char *prefix = gni_xgn_value(reader, node, AT_PREFIX).text;
    gni_xgn_count(reader, node->line, elements, parts);
    gni_xgn_charge_text(reader, component.bytes + (prefix != NULL ? elements * strlen(prefix) : 0), node->line);
}

static void read_join(xgn_reader *reader, xgn_node *node, void *context)
{
    join_list *joins = context;
    gn_join join = {.place = gni_xgn_required(reader, node, AT_PLACE).text, .origin = xgn_origin(reader, node->line)};
    join.to = gni_xgn_required(reader, node, AT_TO).text;
    join.from = gni_xgn_value(reader, node, AT_FROM).text;
    if (join.place != NULL && join.to != NULL)
        xgn_allocated(reader, GNI_PUSH(*joins, join));
}

static void read_include(xgn_reader *reader, xgn_node *node, void *context)
{
    (void)context;
    join_list joins = {0};
    gni_xgn_each(reader, node, read_join, &joins);
    xgn_strings without = gni_xgn_to_ids(reader, gni_xgn_value(reader, node, AT_WITHOUT));
    gn_inclusion inclusion = {.net = find_component(reader, node).net,
                              .prefix = gni_xgn_value(reader, node, AT_PREFIX).text,
                              .joins = joins.items,
                              .join_count = joins.count,
                              .without = without.items,
                              .without_count = without.count,
                              .origin = xgn_origin(reader, node->line),
                              .element = node->written};
    if (!reader->halted && !gni_builder_include(reader->builder, &inclusion, reader->problems))
        reader->component_is_missing = true;
    free(joins.items);
    free(without.items);
}

void gni_xgn_read_includes(xgn_reader *reader, const xgn_node *net)
{
    gni_xgn_each_in(reader, net, XGN_GN, measure_include);
    for (size_t i = 0; i < reader->params.count; i++)
        gni_builder_reserve(reader->builder, reader->params.items[i].name);
    if (!reader->component_is_missing)
        gni_xgn_each_in(reader, net, XGN_GN, read_include);
}
