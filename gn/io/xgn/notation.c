/* The short forms of a model file, for programs that build a net. */
#include "base/error.h"
#include "gn/io/xgn/transition.h"

#include <stdlib.h>

static gn_status finish(xgn_reader *reader, gn_error *error)
{
    gni_xgn_release_formulas(reader);
    gni_arena_release(&reader->passing);
    gni_arena_release(&reader->lasting);
    return gni_problems_status(reader->problems, error);
}

static void read_table(xgn_reader *reader, xgn_element element, const char *table, xgn_draft *made)
{
    int line = made->spec.origin.line;
    xgn_node text = {.element = XGN_TEXT, .text = table, .line = line};
    xgn_node node = {.element = (uint8_t)element, .children = &text, .line = line};
    if (table != NULL)
        gni_xgn_read_table(reader, &node, made);
}

static void read_ports(xgn_reader *reader, const gn_port *given, size_t count, xgn_value list, xgn_ports *ports)
{
    for (size_t i = 0; given != NULL && i < count; i++)
        xgn_allocated(reader, GNI_PUSH(*ports, given[i]));
    gni_xgn_read_ports(reader, list, GN_NO_ELEMENT, ports);
}

gn_status gn_builder_add_notation(gn_builder *builder, const gn_transition_spec *spec, const gn_notation *notation,
                                  gn_error *error)
{
    if (spec == NULL || notation == NULL)
        return gni_fail(error, GN_ERR_ARGUMENT, "gn_builder_add_notation: spec or notation is NULL");
    gni_problems problems = {0};
    xgn_reader reader = {.file = spec->origin.file, .problems = &problems, .builder = builder};
    int line = spec->origin.line;
    xgn_draft made = {.spec = *spec, .capacities_line = line, .has_predicates = spec->arcs != NULL};
    read_ports(&reader, spec->inputs, spec->input_count, (xgn_value){"from", notation->from, .line = line},
               &made.inputs);
    read_ports(&reader, spec->outputs, spec->output_count, (xgn_value){"to", notation->to, .line = line},
               &made.outputs);
    read_table(&reader, XGN_MATRIX, notation->matrix, &made);
    read_table(&reader, XGN_CAPACITIES, notation->capacities, &made);
    for (size_t i = 0; spec->arcs != NULL && i < spec->arc_count; i++)
        xgn_allocated(&reader, GNI_PUSH(made.arcs, spec->arcs[i]));
    made.spec.capacities = NULL;
    for (size_t i = 0; spec->capacities != NULL && i < spec->input_count * spec->output_count; i++)
        xgn_allocated(&reader, GNI_PUSH(made.capacities, spec->capacities[i]));
    gni_xgn_add_transition(&reader, &made, true);
    return finish(&reader, error);
}

gn_status gn_builder_add_places(gn_builder *builder, const gn_place_spec *spec, gn_error *error)
{
    if (spec == NULL || spec->id == NULL)
        return gni_fail(error, GN_ERR_ARGUMENT, "gn_builder_add_places: spec or its id is NULL");
    gni_problems problems = {0};
    xgn_reader reader = {.file = spec->origin.file, .problems = &problems};
    xgn_strings ids = gni_xgn_to_ids(&reader, (xgn_value){"ids", spec->id, .line = spec->origin.line});
    gn_place_spec each = *spec;
    for (size_t i = 0; i < ids.count && problems.errors == 0; i++) {
        each.id = ids.items[i];
        gn_builder_add_place(builder, &each);
    }
    free(ids.items);
    return finish(&reader, error);
}
