/* From a net to an XGN file. Attributes that have their defaults are left out. */
#include "base/error.h"
#include "base/number.h"
#include "base/output.h"
#include "gn/io/xgn/markup.h"

#include <gnet/gn/io.h>

#include <math.h>
#include <stdlib.h>
#include <string.h>

static const char SPACE[] = " \t\r\n";

static gni_digits number_text(double number)
{
    return number == INFINITY ? (gni_digits){"inf"} : gni_format_number(number);
}

/* A plain -1 would mean no bound. */
static gni_digits bound_text(double bound)
{
    return bound == -1 ? (gni_digits){"0-1"} : number_text(bound);
}

static void put_number(xgn_writer *writer, xgn_name name, double number, double usual)
{
    if (number != usual && !isnan(number))
        gni_xgn_put(writer, name, number_text(number).text);
}

static void put_bound(xgn_writer *writer, xgn_name name, double bound, double usual)
{
    if (bound != usual && !isnan(bound))
        gni_xgn_put(writer, name, bound_text(bound).text);
}

static void put_if(xgn_writer *writer, bool wanted, xgn_name name, const char *word)
{
    gni_xgn_put(writer, name, wanted ? word : NULL);
}

static void put_position(xgn_writer *writer, gn_point position)
{
    put_number(writer, AT_POSITION_X, position.x, NAN);
    put_number(writer, AT_POSITION_Y, position.y, NAN);
}

/* NULL if there is none. */
static const char *script_of(xgn_writer *writer, const char *role, const gn_function *function)
{
    if (gn_function_is_callback(function))
        gni_xgn_refuse_to_write(writer, role, "is a C callback, and a file can hold only scripts");
    const char *script = function->script;
    return script != NULL && script[strspn(script, SPACE)] != '\0' ? script : NULL;
}

static void put_function(xgn_writer *writer, xgn_name name, const gn_function *function)
{
    gni_xgn_put(writer, name, script_of(writer, gni_xgn_attribute_name(name), function));
}

static void put_subnet(xgn_writer *writer, const gn_subnet *subnet)
{
    if (subnet->net != NULL && subnet->file == NULL)
        gni_xgn_refuse_to_write(writer, "the sub-net", "has no file of its own to be named by");
    gni_xgn_put(writer, AT_SUBNET, subnet->file);
    gni_xgn_put(writer, AT_WITH, subnet->with);
}

static void take_in_hand(xgn_writer *writer, xgn_element element, const char *id, gn_origin origin)
{
    writer->part.element = element;
    writer->part.id = id;
    writer->part.origin = origin;
}

static void open_part(xgn_writer *writer, xgn_element element, const char *id, gn_origin origin)
{
    take_in_hand(writer, element, id, origin);
    xgn_name attribute = element == XGN_GN || element == XGN_PARAM ? AT_NAME : AT_ID;
    if (attribute == AT_ID && id[0] != '\0' && (strchr(SPACE, id[0]) || strchr(SPACE, id[strlen(id) - 1])))
        gni_xgn_refuse_to_write(writer, "its id", "starts or ends with white space, which a file would drop");
    gni_xgn_open(writer, element);
    gni_xgn_put(writer, attribute, id);
}

static void write_param(xgn_writer *writer, gn_index index)
{
    const gn_param *param = gn_net_param(writer->net, index);
    writer->param_count = index;
    open_part(writer, XGN_PARAM, param->name, gn_net_describe(writer->net)->origin);
    put_if(writer, param->text != NULL, AT_TYPE, "string");
    gni_xgn_put(writer, AT_VALUE, param->text != NULL ? param->text : number_text(param->number).text);
    put_if(writer, param->fixed, AT_FIXED, "true");
    gni_xgn_close(writer, XGN_PARAM);
    writer->param_count = index + 1;
}

static void write_port(xgn_writer *writer, xgn_element element, const gn_port *port)
{
    gni_xgn_open(writer, element);
    gni_xgn_put(writer, AT_REF, port->place);
    gni_xgn_put(writer, AT_ENTRY, port->entry);
    if (port->point_count > 0) {
        gni_xgn_open(writer, XGN_ARC);
        for (size_t i = 0; i < port->point_count; i++) {
            gni_xgn_open(writer, XGN_POINT);
            put_position(writer, port->points[i]);
            gni_xgn_close(writer, XGN_POINT);
        }
        gni_xgn_close(writer, XGN_ARC);
    }
    gni_xgn_close(writer, element);
}

static void write_ports(xgn_writer *writer, xgn_element list, const gn_port *ports, size_t count)
{
    gni_xgn_open(writer, list);
    for (size_t i = 0; i < count; i++)
        write_port(writer, list == XGN_INPUTS ? XGN_INPUT : XGN_OUTPUT, &ports[i]);
    gni_xgn_close(writer, list);
}

static void write_predicates(xgn_writer *writer, const gn_transition_spec *spec)
{
    gni_xgn_open(writer, XGN_PREDICATES);
    gni_xgn_put(writer, AT_DEFAULT, script_of(writer, "the default predicate", &spec->default_predicate));
    for (size_t i = 0; i < spec->arc_count; i++) {
        const char *script = script_of(writer, "a predicate", &spec->arcs[i].predicate);
        gni_xgn_open(writer, XGN_PREDICATE);
        gni_xgn_put(writer, AT_INPUT, spec->arcs[i].input);
        gni_xgn_put(writer, AT_OUTPUT, spec->arcs[i].output);
        gni_xgn_put_text(writer, script != NULL ? script : "true");
        gni_xgn_close(writer, XGN_PREDICATE);
    }
    gni_xgn_close(writer, XGN_PREDICATES);
}

static void write_capacities(xgn_writer *writer, const gn_transition_spec *spec)
{
    gni_xgn_open(writer, XGN_CAPACITIES);
    put_if(writer, spec->capacities_per_period, AT_PER, "period");
    for (size_t i = 0; i < spec->input_count * spec->output_count; i++) {
        gni_xgn_put_text(writer, i == 0 ? "" : i % spec->output_count == 0 ? "  " : " ");
        gni_xgn_put_text(writer, bound_text(spec->capacities[i]).text);
    }
    gni_xgn_close(writer, XGN_CAPACITIES);
}

static void write_transition(xgn_writer *writer, gn_index index)
{
    const gn_transition_spec *spec = gn_net_transition(writer->net, index);
    open_part(writer, XGN_TRANSITION, spec->id, spec->origin);
    gni_xgn_put(writer, AT_NAME, spec->name);
    put_number(writer, AT_PRIORITY, spec->priority, 0);
    put_number(writer, AT_START_TIME, spec->start_time, 0);
    put_bound(writer, AT_LIFE_TIME, spec->life_time, INFINITY);
    gni_xgn_put(writer, AT_TYPE, spec->type);
    put_function(writer, AT_CONDITION, &spec->condition);
    put_function(writer, AT_THETA1, &spec->theta1);
    put_function(writer, AT_THETA2, &spec->theta2);
    put_subnet(writer, &spec->subnet);
    gni_xgn_put(writer, AT_PASSAGE, spec->passage);
    gni_xgn_put(writer, AT_DEGREES, spec->degrees);
    put_if(writer, spec->moves_all, AT_MOVES, "all");
    put_function(writer, AT_SPLIT, &spec->split);
    put_position(writer, spec->position);
    put_number(writer, AT_SIZE_X, spec->size.x, NAN);
    put_number(writer, AT_SIZE_Y, spec->size.y, NAN);
    write_ports(writer, XGN_INPUTS, spec->inputs, spec->input_count);
    write_ports(writer, XGN_OUTPUTS, spec->outputs, spec->output_count);
    write_predicates(writer, spec);
    if (spec->capacities != NULL)
        write_capacities(writer, spec);
    gni_xgn_close(writer, XGN_TRANSITION);
}

static void write_char(xgn_writer *writer, const gn_char_spec *spec)
{
    if (spec->type == GN_TEXT && spec->text != NULL && memchr(spec->text, '\n', strspn(spec->text, SPACE)) != NULL)
        gni_xgn_refuse_to_write(writer, spec->name, "starts on a new line, which a file would take for layout");
    gni_xgn_open(writer, XGN_CHAR);
    gni_xgn_put(writer, AT_NAME, spec->name);
    gni_xgn_put(writer, AT_TYPE,
                spec->type == GN_TEXT     ? "string"
                : spec->type == GN_VECTOR ? "vector"
                : spec->type == GN_RECORD ? "json"
                                          : "double");
    put_bound(writer, AT_HISTORY, fmax(spec->history, 1), 1);
    gni_xgn_put_text(writer, spec->text != NULL ? spec->text : gni_format_number(spec->number).text);
    gni_xgn_close(writer, XGN_CHAR);
}

static void write_place(xgn_writer *writer, gn_index index)
{
    const gn_place_spec *spec = gn_net_place(writer->net, index);
    open_part(writer, XGN_PLACE, spec->id, spec->origin);
    gni_xgn_put(writer, AT_NAME, spec->name);
    put_number(writer, AT_PRIORITY, spec->priority, 0);
    put_bound(writer, AT_CAPACITY, spec->capacity, INFINITY);
    put_if(writer, spec->keep, AT_KEEP, "true");
    put_if(writer, spec->merge, AT_MERGE, "true");
    put_function(writer, AT_MERGE_KEY, &spec->merge_key);
    put_function(writer, AT_MERGE_RULE, &spec->merge_rule);
    put_function(writer, AT_CHAR, &spec->characteristic);
    put_function(writer, AT_DELAY, &spec->delay);
    put_if(writer, spec->activity != GN_IDLE, AT_ACTIVITY, spec->activity == GN_COMPUTE ? "compute" : "communicate");
    put_function(writer, AT_RANK, &spec->rank);
    put_function(writer, AT_ESTIMATE, &spec->estimate);
    put_subnet(writer, &spec->subnet);
    gni_xgn_put(writer, AT_ENTRY, spec->entry);
    put_position(writer, spec->position);
    for (size_t i = 0; i < spec->char_count; i++)
        write_char(writer, &spec->chars[i]);
    gni_xgn_close(writer, XGN_PLACE);
}

static void write_source(xgn_writer *writer, gn_index index)
{
    static const char *const types[GN_SOURCE_INTERVAL + 1] = {
        [GN_SOURCE_PERIODIC] = "periodic", [GN_SOURCE_CONDITIONAL] = "conditional", [GN_SOURCE_RANDOM] = "random"};
    const gn_source_spec *spec = gn_net_source(writer->net, index);
    xgn_element element = spec->kind == GN_SOURCE_TOKEN ? XGN_TOKEN : XGN_GENERATOR;
    open_part(writer, element, spec->id, spec->origin);
    gni_xgn_put(writer, AT_NAME, spec->name);
    gni_xgn_put(writer, AT_HOST, spec->host);
    put_number(writer, AT_PRIORITY, spec->priority, 0);
    put_number(writer, AT_ENTERING, spec->entering, 0);
    put_bound(writer, AT_LEAVING, spec->leaving, INFINITY);
    if (element == XGN_GENERATOR) {
        gni_xgn_put(writer, AT_TYPE, types[spec->kind]);
        if (spec->kind == GN_SOURCE_PERIODIC)
            put_number(writer, AT_PERIOD, spec->period, NAN);
        put_function(writer, AT_PREDICATE, &spec->predicate);
        put_function(writer, AT_INTERVAL, &spec->interval);
        put_bound(writer, AT_COUNT, spec->count, INFINITY);
    }
    for (size_t i = 0; i < spec->char_count; i++)
        write_char(writer, &spec->chars[i]);
    gni_xgn_close(writer, element);
}

static void write_list(xgn_writer *writer, xgn_element list, size_t count, void (*write)(xgn_writer *, gn_index))
{
    if (count == 0)
        return;
    gni_xgn_open(writer, list);
    for (gn_index i = 0; i < count; i++)
        write(writer, i);
    gni_xgn_close(writer, list);
}

static void put_settings(xgn_writer *writer, const gn_net_spec *spec)
{
    bool gntcfl = spec->language == GN_GNTCFL;
    put_if(writer, spec->clock == GN_CLOCK_EVENT || spec->clock_is_stated, AT_CLOCK,
           spec->clock == GN_CLOCK_EVENT ? "event" : "stepped");
    put_bound(writer, AT_TIME, spec->horizon, NAN);
    put_number(writer, AT_TIME_START, spec->time_start, 0);
    put_number(writer, AT_TIME_STEP, spec->time_step, 1);
    put_if(writer, gntcfl, AT_LANGUAGE, "GNTCFL");
    put_if(writer, spec->outputs_as_listed, AT_OUTPUT_ORDER, "listed");
    put_if(writer, spec->outputs_by_arcs && !spec->outputs_as_listed, AT_OUTPUT_ORDER, "predicates");
    put_if(writer, spec->visit_by_transitions, AT_VISIT_ORDER, "transitions");
    put_if(writer, spec->split_into_parts, AT_SPLIT_NAMES, "parts");
    put_if(writer, spec->overfill, AT_OVERFILL, "true");
    put_if(writer, spec->inclusive_life_time, AT_LIFE_TIME_END, "inclusive");
    put_if(writer, spec->char_on_entry != gntcfl, AT_CHAR_ON_ENTRY, spec->char_on_entry ? "true" : "false");
    gni_xgn_put(writer, AT_PASSAGE, spec->passage);
    put_function(writer, AT_STOP, &spec->stop);
    put_function(writer, AT_ON_START, &spec->on_start);
    put_function(writer, AT_ON_STEP, &spec->on_step);
    put_function(writer, AT_ON_END, &spec->on_end);
    if (spec->name_token != NULL)
        gni_xgn_refuse_to_write(writer, "name_token", "is a C callback, and a file can hold only scripts");
}

static void write_net(xgn_writer *writer)
{
    const gn_net *net = writer->net;
    const gn_net_spec *spec = gn_net_describe(net);
    writer->param_count = gn_net_param_count(net);
    gni_text_add(&writer->xml, "<?xml version=\"1.0\" encoding=\"UTF-8\"?>");
    open_part(writer, XGN_GN, spec->name, spec->origin);
    put_settings(writer, spec);
    write_list(writer, XGN_PARAMS, gn_net_param_count(net), write_param);
    write_list(writer, XGN_TRANSITIONS, gn_net_transition_count(net), write_transition);
    write_list(writer, XGN_PLACES, gn_net_place_count(net), write_place);
    write_list(writer, XGN_TOKENS, gn_net_source_count(net), write_source);
    for (size_t i = 0; i < gn_net_code_count(net); i++) {
        take_in_hand(writer, XGN_GN, spec->name, gn_net_code(net, i)->origin);
        gni_xgn_open(writer, XGN_FUNCTIONS);
        gni_xgn_put_code(writer, gn_net_code(net, i)->text);
        gni_xgn_close(writer, XGN_FUNCTIONS);
    }
    gni_xgn_close(writer, XGN_GN);
    gni_text_add(&writer->xml, "\n");
    if (writer->status == GN_OK && writer->xml.failed)
        writer->status = gni_fail_memory(writer->error);
}

gn_status gn_net_xml(const gn_net *net, char **out, gn_error *error)
{
    if (out != NULL)
        *out = NULL;
    if (net == NULL || out == NULL)
        return gni_fail(error, GN_ERR_ARGUMENT, "gn_net_xml: net or out is NULL");
    xgn_writer writer = {.net = net, .error = error};
    write_net(&writer);
    if (writer.status == GN_OK)
        *out = writer.xml.items;
    else
        free(writer.xml.items);
    return writer.status;
}

gn_status gn_net_save(const gn_net *net, const char *path, gn_error *error)
{
    if (net == NULL || path == NULL)
        return gni_fail(error, GN_ERR_ARGUMENT, "gn_net_save: net or path is NULL");
    xgn_writer writer = {.net = net, .error = error};
    write_net(&writer);
    gn_status status = writer.status == GN_OK ? gni_output_save(path, &writer.xml, error) : writer.status;
    free(writer.xml.items);
    return status;
}
