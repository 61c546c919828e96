/* From a net to an XGN file, in the shortest form that is clear. Attributes that have their defaults are left out. */
#include "base/error.h"
#include "base/number.h"
#include "base/output.h"
#include "gn/io/xgn/ids.h"
#include "gn/io/xgn/plain.h"
#include "gn/io/xgn/tree.h"

#include <gnet/gn/io.h>

#include <math.h>
#include <stdlib.h>
#include <string.h>

static const char SPACE[] = " \t\r\n";

static void put_bound(xgn_writer *writer, xgn_name name, double bound, double usual)
{
    if (bound != usual && !isnan(bound))
        gni_xgn_put(writer, name, gni_xgn_bound_text(bound).text);
}

static void put_if(xgn_writer *writer, bool wanted, xgn_name name, const char *word)
{
    gni_xgn_put(writer, name, wanted ? word : NULL);
}

static void put_function(xgn_writer *writer, xgn_name name, const gn_function *function)
{
    gni_xgn_put(writer, name, gni_xgn_function_text(writer, gni_xgn_attribute_name(name), function));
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
    gni_xgn_put(writer, AT_VALUE, param->text);
    if (param->text == NULL)
        gni_xgn_put(writer, AT_VALUE, param->number == INFINITY ? "inf" : gni_format_number(param->number).text);
    put_if(writer, param->fixed, AT_FIXED, "true");
    gni_xgn_close(writer, XGN_PARAM);
    writer->param_count = index + 1;
}

static void put_transition_attributes(xgn_writer *writer, const gn_transition_spec *spec)
{
    gni_xgn_put(writer, AT_NAME, spec->name);
    gni_xgn_put(writer, AT_DESCRIPTION, spec->description);
    gni_xgn_put_number(writer, AT_PRIORITY, spec->priority, 0);
    gni_xgn_put_number(writer, AT_START_TIME, spec->start_time, 0);
    put_bound(writer, AT_LIFE_TIME, spec->life_time, INFINITY);
    gni_xgn_put(writer, AT_TYPE, writer->is_plain ? gni_xgn_plain_type(writer, spec) : spec->type);
    put_function(writer, AT_CONDITION, &spec->condition);
    put_function(writer, AT_THETA1, &spec->theta1);
    put_function(writer, AT_THETA2, &spec->theta2);
    put_subnet(writer, &spec->subnet);
    gni_xgn_put(writer, AT_PASSAGE, spec->passage);
    gni_xgn_put(writer, AT_DEGREES, spec->degrees);
    put_if(writer, spec->moves_all, AT_MOVES, "all");
    put_function(writer, AT_SPLIT, &spec->split);
    gni_xgn_put_position(writer, spec->position);
    gni_xgn_put_coordinate(writer, AT_SIZE_X, spec->size.x);
    gni_xgn_put_coordinate(writer, AT_SIZE_Y, spec->size.y);
}

static void write_transition(xgn_writer *writer, gn_index index)
{
    gn_transition_spec spec = *gn_net_transition(writer->net, index);
    open_part(writer, XGN_TRANSITION, spec.id, spec.origin);
    if (writer->is_plain)
        gni_xgn_make_transition_plain(writer, &spec);
    gni_xgn_write_matrices(writer, &spec, put_transition_attributes);
    gni_xgn_close(writer, XGN_TRANSITION);
}

static void write_char(xgn_writer *writer, const gn_char_spec *spec)
{
    if (spec->type == GN_TEXT && spec->text != NULL && memchr(spec->text, '\n', strspn(spec->text, SPACE)) != NULL)
        gni_xgn_refuse_to_write(writer, spec->name, "starts on a new line, which a file would take for layout");
    gni_xgn_open(writer, XGN_CHAR);
    gni_xgn_put(writer, AT_NAME, spec->name);
    gni_xgn_put(writer, AT_DESCRIPTION, spec->description);
    gni_xgn_put(writer, AT_TYPE,
                spec->type == GN_TEXT     ? "string"
                : spec->type == GN_VECTOR ? "vector"
                : spec->type == GN_RECORD ? "json"
                : writer->is_plain        ? "double"
                                          : NULL);
    put_bound(writer, AT_HISTORY, fmax(spec->history, 1), 1);
    gni_xgn_put_text(writer, spec->text != NULL ? spec->text : gni_format_number(spec->number).text);
    gni_xgn_close(writer, XGN_CHAR);
}

static void close_with_chars(xgn_writer *writer, xgn_element element, const gn_char_spec *chars, size_t count)
{
    enum { ROOM_FOR_A_CHAR = 72 };
    if (writer->is_plain && element == XGN_PLACE && count > 0)
        gni_xgn_refuse_to_write(writer, "its own characteristics", "are not part of plain XGN");
    writer->on_one_line = count == 1 && gni_xgn_column(writer) < ROOM_FOR_A_CHAR;
    for (size_t i = 0; i < count; i++)
        write_char(writer, &chars[i]);
    gni_xgn_close(writer, element);
    writer->on_one_line = false;
}

/* All that follows its id. */
static void finish_place(xgn_writer *writer, const gn_place_spec *spec)
{
    gni_xgn_put(writer, AT_NAME, spec->name);
    gni_xgn_put(writer, AT_DESCRIPTION, spec->description);
    gni_xgn_put_number(writer, AT_PRIORITY, spec->priority, 0);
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
    gni_xgn_put_position(writer, spec->position);
    close_with_chars(writer, XGN_PLACE, spec->chars, spec->char_count);
}

/* Writes a place and takes it back. The text is in the arena, and is NULL if the place cannot share an element. */
static const char *try_place(xgn_writer *writer, const gn_place_spec *spec)
{
    size_t start = writer->xml.count;
    bool was_in_tag = writer->in_tag;
    take_in_hand(writer, XGN_PLACE, spec->id, spec->origin);
    gni_xgn_open(writer, XGN_PLACE);
    size_t body = writer->xml.count;
    finish_place(writer, spec);
    bool may_share = gni_xgn_can_list(spec->id) && !writer->xml.failed;
    const char *text = may_share ? gni_arena_string(&writer->arena, writer->xml.items + body) : NULL;
    writer->xml.count = start;
    writer->in_tag = was_in_tag;
    return text;
}

/* Neighbours that differ only in their ids share an element. Gives how many it wrote. */
static size_t write_places(xgn_writer *writer, gn_index first)
{
    enum { MOST_IN_A_LIST = 1000 };
    const gn_place_spec *spec = gn_net_place(writer->net, first), *next;
    const char *ids[MOST_IN_A_LIST], *text = try_place(writer, spec), *other;
    size_t count = 0;
    ids[count++] = spec->id;
    while (text != NULL && count < MOST_IN_A_LIST &&
           (next = gn_net_place(writer->net, first + (gn_index)count)) != NULL &&
           (other = try_place(writer, next)) != NULL && strcmp(other, text) == 0)
        ids[count++] = next->id;
    if (count == 1) {
        open_part(writer, XGN_PLACE, spec->id, spec->origin);
    } else {
        gni_xgn_open(writer, XGN_PLACE);
        gni_xgn_put_ids(writer, AT_IDS, ids, count);
    }
    finish_place(writer, spec);
    return count;
}

static void write_place(xgn_writer *writer, gn_index index)
{
    const gn_place_spec *spec = gn_net_place(writer->net, index);
    open_part(writer, XGN_PLACE, spec->id, spec->origin);
    finish_place(writer, spec);
}

static void write_named_predicate(xgn_writer *writer, gn_index index)
{
    const gn_predicate_spec *spec = gn_net_predicate(writer->net, index);
    open_part(writer, XGN_PREDICATE, spec->id, spec->test.origin);
    gni_xgn_put(writer, AT_DESCRIPTION, spec->test.description);
    if (spec->test.script != NULL)
        gni_xgn_put_text(writer, spec->test.script);
    gni_xgn_close(writer, XGN_PREDICATE);
}

static void write_source(xgn_writer *writer, gn_index index)
{
    const gn_source_spec *spec = gn_net_source(writer->net, index);
    xgn_element element = spec->kind == GN_SOURCE_TOKEN ? XGN_TOKEN : XGN_GENERATOR;
    open_part(writer, element, spec->id, spec->origin);
    gni_xgn_put(writer, AT_NAME, spec->name);
    gni_xgn_put(writer, AT_DESCRIPTION, spec->description);
    gni_xgn_put(writer, AT_HOST, spec->host);
    gni_xgn_put_number(writer, AT_PRIORITY, spec->priority, 0);
    gni_xgn_put_number(writer, AT_ENTERING, spec->entering, 0);
    put_bound(writer, AT_LEAVING, spec->leaving, INFINITY);
    if (element == XGN_GENERATOR) {
        put_if(writer, spec->kind == GN_SOURCE_PERIODIC && writer->is_plain, AT_TYPE, "periodic");
        put_if(writer, spec->kind == GN_SOURCE_CONDITIONAL, AT_TYPE, "conditional");
        put_if(writer, spec->kind == GN_SOURCE_RANDOM, AT_TYPE, "random");
        if (spec->kind == GN_SOURCE_PERIODIC)
            gni_xgn_put_number(writer, AT_PERIOD, spec->period, NAN);
        put_function(writer, AT_PREDICATE, &spec->predicate);
        put_function(writer, AT_INTERVAL, &spec->interval);
        put_bound(writer, AT_COUNT, spec->count, INFINITY);
    }
    close_with_chars(writer, element, spec->chars, spec->char_count);
}

static void end_part(xgn_writer *writer)
{
    writer->xml.failed |= writer->arena.failed || writer->scratch.failed;
    gni_arena_release(&writer->arena);
}

static void write_each(xgn_writer *writer, size_t count, void (*write)(xgn_writer *, gn_index))
{
    for (gn_index i = 0; i < count; i++, end_part(writer))
        write(writer, i);
}

static void put_settings(xgn_writer *writer, const gn_net_spec *spec)
{
    bool gntcfl = spec->language == GN_GNTCFL, as_in_gn_ide = writer->is_plain && !gntcfl;
    put_if(writer, spec->clock == GN_CLOCK_EVENT || (spec->clock_is_stated && !writer->is_plain), AT_CLOCK,
           spec->clock == GN_CLOCK_EVENT ? "event" : "stepped");
    put_bound(writer, AT_TIME, spec->horizon, NAN);
    gni_xgn_put_number(writer, AT_TIME_START, spec->time_start, 0);
    gni_xgn_put_number(writer, AT_TIME_STEP, spec->time_step, 1);
    put_if(writer, gntcfl, AT_LANGUAGE, "GNTCFL");
    put_if(writer, spec->outputs_as_listed && !as_in_gn_ide, AT_OUTPUT_ORDER, "listed");
    put_if(writer, spec->outputs_by_arcs && !spec->outputs_as_listed, AT_OUTPUT_ORDER, "predicates");
    put_if(writer, spec->visit_by_transitions && !spec->visit_by_tokens, AT_VISIT_ORDER, "transitions");
    put_if(writer, spec->visit_by_tokens, AT_VISIT_ORDER, "tokens");
    put_if(writer, spec->split_into_parts, AT_SPLIT_NAMES, "parts");
    put_if(writer, spec->overfill, AT_OVERFILL, "true");
    put_if(writer, spec->inclusive_life_time && !as_in_gn_ide, AT_LIFE_TIME_END, "inclusive");
    put_if(writer, spec->char_on_entry != gntcfl, AT_CHAR_ON_ENTRY, spec->char_on_entry ? "true" : "false");
    gni_xgn_put(writer, AT_PASSAGE, spec->passage);
    put_function(writer, AT_STOP, &spec->stop);
    put_function(writer, AT_ON_START, &spec->on_start);
    put_function(writer, AT_ON_STEP, &spec->on_step);
    put_function(writer, AT_ON_END, &spec->on_end);
    if (spec->name_token != NULL)
        gni_xgn_refuse_to_write(writer, "name_token", "is a C callback, and a file can hold only scripts");
}

static void write_list(xgn_writer *writer, xgn_element list, size_t count, void (*write)(xgn_writer *, gn_index))
{
    gni_xgn_open(writer, list);
    write_each(writer, count, write);
    gni_xgn_close(writer, list);
}

static void write_plain_content(xgn_writer *writer)
{
    const gn_net *net = writer->net;
    gni_text_printf(&writer->xml, " xmlns=\"%s\"", XGN_GN_IDE_NAMESPACE);
    gni_xgn_define_plain_names(writer);
    write_list(writer, XGN_TRANSITIONS, gn_net_transition_count(net), write_transition);
    write_list(writer, XGN_PLACES, gn_net_place_count(net), write_place);
    write_list(writer, XGN_TOKENS, gn_net_source_count(net), write_source);
    take_in_hand(writer, XGN_GN, gn_net_describe(net)->name, gn_net_describe(net)->origin);
    for (size_t i = 0; i < gn_net_code_count(net); i++)
        gni_text_printf(&writer->definitions, "%s\n", gn_net_code(net, i)->text);
    gni_xgn_open(writer, XGN_FUNCTIONS);
    gni_xgn_put_code(writer, gni_text_string(&writer->definitions));
    gni_xgn_close(writer, XGN_FUNCTIONS);
    writer->xml.failed |= writer->definitions.failed;
}

static void write_content(xgn_writer *writer)
{
    const gn_net *net = writer->net;
    write_each(writer, gn_net_param_count(net), write_param);
    write_each(writer, gn_net_predicate_count(net), write_named_predicate);
    write_each(writer, gn_net_transition_count(net), write_transition);
    for (size_t i = 0; i < gn_net_place_count(net); end_part(writer))
        i += write_places(writer, (gn_index)i);
    write_each(writer, gn_net_source_count(net), write_source);
    for (size_t i = 0; i < gn_net_code_count(net); i++) {
        take_in_hand(writer, XGN_GN, gn_net_describe(net)->name, gn_net_code(net, i)->origin);
        gni_xgn_open(writer, XGN_FUNCTIONS);
        gni_xgn_put_code(writer, gn_net_code(net, i)->text);
        gni_xgn_close(writer, XGN_FUNCTIONS);
    }
}

static void write_net(xgn_writer *writer)
{
    const gn_net_spec *spec = gn_net_describe(writer->net);
    writer->param_count = writer->is_plain ? 0 : gn_net_param_count(writer->net);
    gni_text_add(&writer->xml, "<?xml version=\"1.0\" encoding=\"UTF-8\"?>");
    open_part(writer, XGN_GN, writer->is_plain ? gni_xgn_plain_net_name(writer) : spec->name, spec->origin);
    take_in_hand(writer, XGN_GN, spec->name, spec->origin);
    gni_xgn_put(writer, AT_DESCRIPTION, spec->description);
    put_settings(writer, spec);
    (writer->is_plain ? write_plain_content : write_content)(writer);
    gni_xgn_close(writer, XGN_GN);
    gni_text_add(&writer->xml, "\n");
    end_part(writer);
    free(writer->scratch.items);
    free(writer->definitions.items);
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

static gn_status save(const gn_net *net, const char *path, bool is_plain, gn_error *error)
{
    if (net == NULL || path == NULL)
        return gni_fail(error, GN_ERR_ARGUMENT, "gn_net_save%s: net or path is NULL", is_plain ? "_plain" : "");
    xgn_writer writer = {.net = net, .is_plain = is_plain, .error = error};
    write_net(&writer);
    gn_status status = writer.status == GN_OK ? gni_output_save(path, &writer.xml, error) : writer.status;
    free(writer.xml.items);
    return status;
}

gn_status gn_net_save(const gn_net *net, const char *path, gn_error *error)
{
    return save(net, path, false, error);
}

gn_status gn_net_save_plain(const gn_net *net, const char *path, gn_error *error)
{
    return save(net, path, true, error);
}
