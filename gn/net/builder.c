/* The builder only copies. What the copies mean is worked out by gni_link. */
#include "gn/net/builder.h"

#include "base/error.h"
#include "gn/net/compose/compose.h"
#include "gn/net/link.h"
#include "gn/net/placements.h"
#include "gn/net/words.h"

#include <math.h>
#include <stdlib.h>

struct gn_builder {
    gn_net *net;
    const char *file; /* The latest origin's, which the next one nearly always shares. */
    bool out_of_memory;
    gni_composition composition;
    GNI_ARRAY(gni_placement) placements;
};

static const gn_point NOWHERE = {NAN, NAN};

gn_net_spec gn_net_defaults(const char *name)
{
    return (gn_net_spec){.name = name, .time_step = 1, .horizon = NAN};
}

gn_place_spec gn_place_defaults(const char *id)
{
    return (gn_place_spec){.id = id, .capacity = INFINITY, .position = NOWHERE};
}

gn_transition_spec gn_transition_defaults(const char *id)
{
    return (gn_transition_spec){.id = id, .life_time = INFINITY, .position = NOWHERE, .size = NOWHERE};
}

gn_source_spec gn_source_defaults(const char *id, const char *host)
{
    return (gn_source_spec){.id = id, .host = host, .leaving = INFINITY, .period = 1, .count = INFINITY};
}

/* Each own_ function replaces what a spec borrows from the caller with the net's own copy. */

static void own_text(gn_builder *builder, const char **text)
{
    *text = gni_arena_string(&builder->net->arena, *text);
}

/* Ids are never NULL in a net. An empty one is reported when the net is linked. */
static void own_id(gn_builder *builder, const char **id)
{
    own_text(builder, id);
    if (*id == NULL)
        *id = "";
}

static void *own_items(gn_builder *builder, const void *items, size_t *count, size_t item_size)
{
    void *copy = items != NULL && *count > 0 ? gni_arena_copy(&builder->net->arena, items, *count, item_size) : NULL;
    if (copy == NULL)
        *count = 0;
    return copy;
}

static void own_origin(gn_builder *builder, gn_origin *origin, gn_origin fallback)
{
    if (origin->file == NULL) {
        *origin = (gn_origin){fallback.file, origin->line > 0 ? origin->line : fallback.line};
        return;
    }
    if (builder->file == NULL || strcmp(builder->file, origin->file) != 0)
        builder->file = gni_arena_string(&builder->net->arena, origin->file);
    origin->file = builder->file;
}

static void own_part(gn_builder *builder, const char **id, const char **name, gn_origin *origin)
{
    own_id(builder, id);
    own_text(builder, name);
    own_origin(builder, origin, (gn_origin){0});
}

static void own_function(gn_builder *builder, gn_function *function, gn_origin part)
{
    own_text(builder, &function->script);
    own_text(builder, &function->description);
    gni_part_words(&builder->net->arena, function);
    own_origin(builder, &function->origin, part);
}

static void own_subnet(gn_builder *builder, gn_subnet *subnet)
{
    own_text(builder, &subnet->file);
    own_text(builder, &subnet->with);
}

static const gn_port *own_ports(gn_builder *builder, const gn_port *given, size_t *count, gn_origin transition)
{
    gn_port *ports = own_items(builder, given, count, sizeof *ports);
    for (size_t i = 0; i < *count; i++) {
        own_id(builder, &ports[i].place);
        own_text(builder, &ports[i].entry);
        own_origin(builder, &ports[i].origin, transition);
        ports[i].points = own_items(builder, ports[i].points, &ports[i].point_count, sizeof(gn_point));
    }
    return ports;
}

static const gn_arc_spec *own_arcs(gn_builder *builder, const gn_arc_spec *given, size_t *count, gn_origin transition)
{
    gn_arc_spec *arcs = own_items(builder, given, count, sizeof *arcs);
    for (size_t i = 0; i < *count; i++) {
        own_id(builder, &arcs[i].input);
        own_id(builder, &arcs[i].output);
        own_origin(builder, &arcs[i].origin, transition);
        own_function(builder, &arcs[i].predicate, arcs[i].origin);
    }
    return arcs;
}

static const gn_char_spec *own_chars(gn_builder *builder, const gn_char_spec *given, size_t *count, gn_origin source)
{
    gn_char_spec *chars = own_items(builder, given, count, sizeof *chars);
    for (size_t i = 0; i < *count; i++) {
        own_id(builder, &chars[i].name);
        own_text(builder, &chars[i].text);
        own_text(builder, &chars[i].description);
        own_origin(builder, &chars[i].origin, source);
    }
    return chars;
}

gn_builder *gni_builder_create(const gn_net_spec *spec)
{
    gn_builder *builder = calloc(1, sizeof *builder);
    gn_net *net = calloc(1, sizeof *net);
    if (builder == NULL || net == NULL) {
        free(builder);
        free(net);
        return NULL;
    }
    builder->net = builder->composition.host = net;
    gni_net_open_scripts(net);
    net->spec = *spec;
    own_id(builder, &net->spec.name);
    own_text(builder, &net->spec.passage);
    own_text(builder, &net->spec.description);
    own_origin(builder, &net->spec.origin, (gn_origin){0});
    gn_function *functions[] = {&net->spec.stop, &net->spec.on_start, &net->spec.on_step, &net->spec.on_end};
    for (size_t i = 0; i < GNI_LENGTH(functions); i++)
        own_function(builder, functions[i], net->spec.origin);
    return builder;
}

void gn_builder_destroy(gn_builder *builder)
{
    if (builder == NULL)
        return;
    gn_net_destroy(builder->net);
    gni_composition_release(&builder->composition);
    free(builder->placements.items);
    free(builder);
}

gni_composition *gni_builder_composition(gn_builder *builder)
{
    return builder != NULL ? &builder->composition : NULL;
}

static bool succeeded(gn_builder *builder, bool success)
{
    builder->out_of_memory |= !success;
    return success;
}

void gn_builder_adopt(gn_builder *builder, gn_net *subnet)
{
    if (builder == NULL || !succeeded(builder, GNI_PUSH(builder->net->adopted, subnet)))
        gn_net_destroy(subnet);
}

gn_index gn_builder_add_place(gn_builder *builder, const gn_place_spec *spec)
{
    if (builder == NULL)
        return GN_NO_INDEX;
    gn_net *net = builder->net;
    if (!succeeded(builder, GNI_PUSH(net->places, (gni_place){*spec, .feeder = GN_NO_INDEX, .taker = GN_NO_INDEX,
                                                              .subnet = GN_NO_INDEX})))
        return GN_NO_INDEX;
    gn_place_spec *own = &net->places.items[net->places.count - 1].spec;
    own_part(builder, &own->id, &own->name, &own->origin);
    own_text(builder, &own->description);
    gn_function *functions[] = {&own->merge_key, &own->merge_rule, &own->characteristic,
                                &own->delay,     &own->rank,       &own->estimate};
    for (size_t i = 0; i < GNI_LENGTH(functions); i++)
        own_function(builder, functions[i], own->origin);
    own->chars = own_chars(builder, own->chars, &own->char_count, own->origin);
    own_subnet(builder, &own->subnet);
    own_text(builder, &own->entry);
    return (gn_index)(net->places.count - 1);
}

gn_index gn_builder_add_transition(gn_builder *builder, const gn_transition_spec *spec)
{
    if (builder == NULL)
        return GN_NO_INDEX;
    gn_net *net = builder->net;
    if (!succeeded(builder, GNI_PUSH(net->transitions, (gni_transition){*spec, .type = GN_NO_INDEX})))
        return GN_NO_INDEX;
    gn_transition_spec *own = &net->transitions.items[net->transitions.count - 1].spec;
    own_part(builder, &own->id, &own->name, &own->origin);
    own_text(builder, &own->description);
    own_text(builder, &own->type);
    own_text(builder, &own->passage);
    own_text(builder, &own->degrees);
    own_subnet(builder, &own->subnet);
    gn_function *functions[] = {&own->split, &own->default_predicate, &own->condition, &own->theta1, &own->theta2};
    for (size_t i = 0; i < GNI_LENGTH(functions); i++)
        own_function(builder, functions[i], own->origin);
    own->inputs = own_ports(builder, own->inputs, &own->input_count, own->origin);
    own->outputs = own_ports(builder, own->outputs, &own->output_count, own->origin);
    own->arcs = own_arcs(builder, own->arcs, &own->arc_count, own->origin);
    size_t cells = own->input_count * own->output_count;
    own->capacities = own_items(builder, own->capacities, &cells, sizeof(double));
    return (gn_index)(net->transitions.count - 1);
}

gn_index gn_builder_add_source(gn_builder *builder, const gn_source_spec *spec)
{
    if (builder == NULL)
        return GN_NO_INDEX;
    gn_net *net = builder->net;
    if (!succeeded(builder, GNI_PUSH(net->sources, (gni_source){*spec, .host = GN_NO_INDEX})))
        return GN_NO_INDEX;
    gn_source_spec *own = &net->sources.items[net->sources.count - 1].spec;
    own_part(builder, &own->id, &own->name, &own->origin);
    own_text(builder, &own->description);
    own_id(builder, &own->host);
    own_function(builder, &own->predicate, own->origin);
    own_function(builder, &own->interval, own->origin);
    own->chars = own_chars(builder, own->chars, &own->char_count, own->origin);
    return (gn_index)(net->sources.count - 1);
}

void gn_builder_add_predicate(gn_builder *builder, const gn_predicate_spec *spec)
{
    if (builder == NULL)
        return;
    gn_predicate_spec own = *spec;
    own_id(builder, &own.id);
    own_function(builder, &own.test, (gn_origin){0});
    succeeded(builder, GNI_PUSH(builder->net->predicates, own));
}

void gni_builder_add_placement(gn_builder *builder, const gni_placement *placement)
{
    if (builder == NULL)
        return;
    gni_placement own = *placement;
    own_id(builder, &own.id);
    own.points = gni_arena_copy(&builder->net->arena, own.points, own.point_count, sizeof *own.points);
    succeeded(builder, GNI_PUSH(builder->placements, own));
}

void gn_builder_add_param(gn_builder *builder, const gn_param *param)
{
    if (builder == NULL)
        return;
    gn_param own = *param;
    own_id(builder, &own.name);
    own_text(builder, &own.text);
    succeeded(builder, GNI_PUSH(builder->net->scripts.params, own));
}

void gn_builder_add_code(gn_builder *builder, const gn_code *code)
{
    if (builder == NULL)
        return;
    gn_code own = *code;
    own_id(builder, &own.text);
    own_origin(builder, &own.origin, (gn_origin){0});
    succeeded(builder, GNI_PUSH(builder->net->scripts.code, own));
}

gn_key gn_builder_add_key(gn_builder *builder, const char *name)
{
    if (builder == NULL)
        return GN_NO_INDEX;
    gn_key key = gni_scripts_add_key(&builder->net->scripts, name, strlen(name));
    if (succeeded(builder, key != GN_NO_INDEX) && key >= builder->net->added_keys)
        builder->net->added_keys = key + 1;
    return key;
}

gn_net *gni_builder_finish(gn_builder *builder, gni_problems *problems, bool code_is_missing)
{
    if (builder == NULL || builder->out_of_memory || builder->net->arena.failed) {
        gni_report_no_memory(problems);
    } else if (gni_join_components(&builder->composition, problems)) {
        if (gni_apply_placements(builder->net, builder->placements.items, builder->placements.count))
            gni_link(builder->net, problems, code_is_missing);
        else
            gni_report_no_memory(problems);
    }

    gn_net *net = NULL;
    if (builder != NULL && problems->errors == 0) {
        net = builder->net;
        builder->net = NULL;
    }
    gn_builder_destroy(builder);
    return net;
}

gn_status gn_builder_finish(gn_builder *builder, const gn_reporter *reporter, gn_net **out, gn_error *error)
{
    if (out == NULL) {
        gn_builder_destroy(builder);
        return gni_fail(error, GN_ERR_ARGUMENT, "gn_builder_finish: out is NULL");
    }
    gni_problems problems = {.reporter = reporter != NULL ? *reporter : (gn_reporter){0}};
    *out = gni_builder_finish(builder, &problems, false);
    return gni_problems_status(&problems, error);
}
