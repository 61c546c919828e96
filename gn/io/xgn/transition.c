/* A transition, whose ports and predicates are attributes, tables, elements or, in the positional form, words. */
#include "gn/io/xgn/transition.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef GNI_ARRAY(gn_point) point_list;

static void read_point(xgn_reader *reader, xgn_node *node, void *context)
{
    point_list *points = context;
    if (node->element == XGN_ARC)
        gni_xgn_each(reader, node, read_point, points);
    else
        xgn_allocated(reader, GNI_PUSH(*points, gni_xgn_position(reader, node)));
}

/* Gennete may name a transition as an output. The place is then the one at the end of the drawn arc, which stops half
 * a place's height below its position. */
static const char *place_at_end(xgn_reader *reader, const gn_port *port)
{
    enum { HALF_HEIGHT = 16, TOLERANCE = 2, MAX_PLACES_DRAWN = 10000 };

    if (port->point_count == 0 || reader->landmarks.count > MAX_PLACES_DRAWN)
        return port->place;
    gn_point end = port->points[port->point_count - 1];
    const char *found = NULL;
    for (size_t i = 0; i < reader->landmarks.count; i++) {
        const xgn_landmark *place = &reader->landmarks.items[i];
        if (strcmp(place->id, port->place) == 0)
            return port->place;
        if (fabs(place->position.x - end.x) <= TOLERANCE && fabs(place->position.y + HALF_HEIGHT - end.y) <= TOLERANCE)
            found = place->id;
    }
    if (found == NULL)
        return port->place;
    gni_report(reader->problems, GN_NOTE, port->origin, "output '%.200s' is taken to be '%.200s', where its arc ends",
               port->place, found);
    return found;
}

static void read_port(xgn_reader *reader, xgn_node *node, void *context)
{
    xgn_ports *ports = context;
    if (node->element == XGN_TEXT) {
        xgn_value list = gni_xgn_content(reader, node, "place"), word;
        while (!reader->halted && (word = gni_xgn_next_word(reader, &list)).text != NULL)
            xgn_allocated(reader, GNI_PUSH(*ports, (gn_port){word.text, .origin = xgn_origin(reader, word.line),
                                                             .element = node->written}));
        return;
    }
    gn_port port = {gni_xgn_value(reader, node, AT_REF).text, .origin = xgn_origin(reader, node->line),
                    .element = node->written};
    port.entry = gni_xgn_value(reader, node, AT_ENTRY).text;
    point_list points = {0};
    gni_xgn_each(reader, node, read_point, &points);
    if (points.count > 0) {
        port.points = gni_arena_copy(&reader->passing, points.items, points.count, sizeof *points.items);
        port.point_count = xgn_allocated(reader, port.points != NULL) ? points.count : 0;
    }
    free(points.items);
    if (node->element == XGN_OUTPUT && port.place != NULL)
        port.place = place_at_end(reader, &port);
    xgn_allocated(reader, GNI_PUSH(*ports, port));
}

static gn_function read_test(xgn_reader *reader, const xgn_node *predicate)
{
    gn_function test =
        gni_xgn_to_function(reader, gni_xgn_trim(reader, gni_xgn_content(reader, predicate, "predicate")));
    test.description = gni_xgn_value(reader, predicate, AT_DESCRIPTION).text;
    if (test.script == NULL)
        test.origin = xgn_origin(reader, predicate->line);
    return test;
}

void gni_xgn_read_named_predicate(xgn_reader *reader, xgn_node *node, void *context)
{
    (void)context;
    gn_predicate_spec spec = {gni_xgn_required(reader, node, AT_ID).text, read_test(reader, node), node->written};
    if (gni_xgn_attribute(node, AT_INPUT) != NULL || gni_xgn_attribute(node, AT_OUTPUT) != NULL)
        XGN_ERROR(reader, node->line,
                  "a <predicate> has an id for cells to use, or is in a transition with an input and an output");
    else if (spec.test.script == NULL && spec.test.description == NULL)
        XGN_ERROR(reader, node->line, "the predicate is empty; give it code, a description, or both");
    if (spec.id != NULL)
        gn_builder_add_predicate(reader->builder, &spec);
}

static void add_arc(xgn_reader *reader, xgn_draft *made, const char *input, const char *output, gn_function test,
                    int line, gn_element element)
{
    gn_arc_spec arc = {input, output, test, xgn_origin(reader, line), element};
    made->has_predicates = true;
    if (test.script == NULL && test.description == NULL)
        XGN_ERROR(reader, line, "the predicate is empty; write true, false, a function's name or an expression");
    xgn_allocated(reader, GNI_PUSH(made->arcs, arc));
}

static void read_predicate(xgn_reader *reader, xgn_node *node, void *context)
{
    xgn_draft *made = context;
    if (gni_xgn_attribute(node, AT_ID) != NULL) {
        gni_xgn_read_named_predicate(reader, node, NULL);
        return;
    }
    if (node->element == XGN_TEXT) {
        xgn_value text = gni_xgn_content(reader, node, "predicate"), word;
        while (!reader->halted && (word = gni_xgn_next_word(reader, &text)).text != NULL)
            xgn_allocated(reader, GNI_PUSH(made->positional, word));
        return;
    }
    const char *input = gni_xgn_required(reader, node, AT_INPUT).text;
    const char *output = gni_xgn_required(reader, node, AT_OUTPUT).text;
    if (input != NULL && output != NULL)
        add_arc(reader, made, input, output, read_test(reader, node), node->line, node->written);
}

static void read_capacities(xgn_reader *reader, xgn_node *node, void *context)
{
    xgn_draft *made = context;
    xgn_value list = gni_xgn_content(reader, node, "capacity"), word;
    while (!reader->halted && (word = gni_xgn_next_word(reader, &list)).text != NULL)
        xgn_allocated(reader, GNI_PUSH(made->capacities, gni_xgn_to_bound(reader, word, INFINITY)));
}

static void read_section(xgn_reader *reader, xgn_node *node, void *context)
{
    xgn_draft *made = context;
    if (node->element == XGN_PREDICATES) {
        made->positional_line = node->line;
        made->positional_element = node->written;
        made->has_predicates = true;
        if (gni_xgn_attribute(node, AT_DEFAULT) != NULL)
            made->spec.default_predicate = gni_xgn_function(reader, node, AT_DEFAULT);
        gni_xgn_each(reader, node, read_predicate, made);
    } else if (node->element == XGN_PREDICATE) {
        read_predicate(reader, node, made);
    } else if (node->element == XGN_MATRIX) {
        gni_xgn_read_table(reader, node, made);
    } else if (node->element == XGN_CAPACITIES) {
        made->capacities_line = node->line;
        made->spec.capacities_per_period = gni_xgn_choice(reader, node, AT_PER, "step, period", 0) == 1;
        if (gni_xgn_holds_table(node))
            gni_xgn_read_table(reader, node, made);
        else
            gni_xgn_each(reader, node, read_capacities, made);
    } else {
        gni_xgn_each(reader, node, read_port, node->element == XGN_INPUTS ? &made->inputs : &made->outputs);
    }
}

/* Whether a list has one entry for each input and output. */
static bool fills_matrix(xgn_reader *reader, const xgn_draft *made, size_t count, const char *element, int line)
{
    size_t needed = made->inputs.count * made->outputs.count;
    if (count > 0 && count != needed && !reader->halted)
        XGN_ERROR(reader, line, "<%s> lists %zu entries, but %zu inputs by %zu outputs need %zu", element, count,
                  made->inputs.count, made->outputs.count, needed);
    return count > 0 && count == needed;
}

static void add_positional_arcs(xgn_reader *reader, xgn_draft *made)
{
    const xgn_value *test = made->positional.items;
    for (size_t i = 0; i < made->inputs.count; i++)
        for (size_t j = 0; j < made->outputs.count; j++, test++)
            add_arc(reader, made, made->inputs.items[i].place, made->outputs.items[j].place,
                    gni_xgn_to_function(reader, *test), test->line, made->positional_element);
}

static bool has_test(const gn_transition_spec *spec)
{
    const gn_function *test = &spec->default_predicate;
    return test->script != NULL || test->description != NULL || gn_function_is_callback(test);
}

static void complete(xgn_reader *reader, xgn_draft *made)
{
    gn_transition_spec *spec = &made->spec;
    gni_xgn_apply_tables(reader, made);
    if (made->has_matrix && has_test(spec))
        XGN_ERROR(reader, made->matrix_line,
                  "a <matrix> gives every cell, so its transition has no 'test' or 'default'");
    if (fills_matrix(reader, made, made->positional.count, "predicates", made->positional_line))
        add_positional_arcs(reader, made);
    else if (made->positional.count > 0) /* After that error, a warning that nothing moves would only mislead. */
        spec->default_predicate.script = "true";
    if (fills_matrix(reader, made, made->capacities.count, "capacities", made->capacities_line))
        spec->capacities = made->capacities.items;
    spec->inputs = made->inputs.items;
    spec->input_count = made->inputs.count;
    spec->outputs = made->outputs.items;
    spec->output_count = made->outputs.count;
    spec->arcs = made->arcs.items;
    spec->arc_count = made->arcs.count;
}

void gni_xgn_add_transition(xgn_reader *reader, xgn_draft *made, bool is_short)
{
    if (is_short && !made->has_predicates && !has_test(&made->spec))
        made->spec.default_predicate.script = "true";
    complete(reader, made);
    gn_builder_add_transition(reader->builder, &made->spec);

    free(made->inputs.items);
    free(made->outputs.items);
    free(made->rows.items);
    free(made->columns.items);
    free(made->limits.items);
    free(made->arcs.items);
    free(made->positional.items);
    free(made->capacities.items);
}

void gni_xgn_read_transition(xgn_reader *reader, xgn_node *node, void *context)
{
    (void)context;
    xgn_draft made = {.spec = gn_transition_defaults(gni_xgn_value(reader, node, AT_ID).text)};
    gn_transition_spec *spec = &made.spec;
    spec->origin = xgn_origin(reader, node->line);
    spec->element = node->written;
    spec->name = gni_xgn_value(reader, node, AT_NAME).text;
    spec->description = gni_xgn_value(reader, node, AT_DESCRIPTION).text;
    spec->priority = gni_xgn_number(reader, node, AT_PRIORITY, spec->priority);
    spec->start_time = gni_xgn_number(reader, node, AT_START_TIME, spec->start_time);
    spec->life_time = gni_xgn_bound(reader, node, AT_LIFE_TIME, spec->life_time);
    spec->type = gni_xgn_value(reader, node, AT_TYPE).text;
    spec->moves_all = gni_xgn_choice(reader, node, AT_MOVES, "one, all", 0) == 1;
    spec->split = gni_xgn_function(reader, node, AT_SPLIT);
    spec->condition = gni_xgn_function(reader, node, AT_CONDITION);
    spec->theta1 = gni_xgn_function(reader, node, AT_THETA1);
    spec->theta2 = gni_xgn_function(reader, node, AT_THETA2);
    spec->passage = gni_xgn_value(reader, node, AT_PASSAGE).text;
    spec->degrees = gni_xgn_value(reader, node, AT_DEGREES).text;
    spec->subnet = gni_xgn_subnet(reader, node);
    spec->position = gni_xgn_position(reader, node);
    spec->size.x = gni_xgn_number(reader, node, AT_SIZE_X, NAN);
    spec->size.y = gni_xgn_number(reader, node, AT_SIZE_Y, NAN);
    gni_xgn_read_ports(reader, gni_xgn_value(reader, node, AT_FROM), node->written, &made.inputs);
    gni_xgn_read_ports(reader, gni_xgn_value(reader, node, AT_TO), node->written, &made.outputs);
    spec->default_predicate = gni_xgn_function(reader, node, AT_TEST);
    gni_xgn_each(reader, node, read_section, &made);
    gni_xgn_add_transition(reader, &made,
                           gni_xgn_attribute(node, AT_FROM) != NULL || gni_xgn_attribute(node, AT_TO) != NULL);
}
