/* From a net to OnlineGN's JSON. */
#include "gn/io/onlinegn/writer.h"

#include "base/error.h"
#include "base/output.h"
#include "base/quote.h"
#include "gn/io/onlinegn/drawing.h"
#include "gn/io/result_chars.h"
#include "gn/script/quickjs/engine.h"

#include <math.h>
#include <stdlib.h>

/** OnlineGN takes a priority of 0 for 1. If there is one, all of its kind are raised, which keeps their order. */
typedef struct priorities {
    double lowest;
    bool has_zero;
} priorities;

static void note_priority(priorities *all, double priority)
{
    *all = (priorities){fmin(all->lowest, priority), all->has_zero || priority == 0};
}

/* Begins a line of a list. */
static void begin_item(gni_text *json, const char *indent)
{
    gni_text_printf(json, "%s\n%s{", json->count > 0 && json->items[json->count - 1] == '[' ? "" : ",", indent);
}

static void begin_field(gni_text *json, const char *name)
{
    gni_text_printf(json, "%s\"%s\": ", json->count > 0 && json->items[json->count - 1] == '{' ? "" : ", ", name);
}

static void put_text(gni_text *json, const char *name, const char *text)
{
    begin_field(json, name);
    if (text != NULL)
        gni_text_add_json(json, text);
    else
        gni_text_add(json, "null");
}

static void put_number(gni_text *json, const char *name, double number)
{
    begin_field(json, name);
    gni_text_add_json_number(json, number);
}

static void begin_part(gni_text *json, const char *id, const char *name, double priority, priorities all)
{
    begin_item(json, "      ");
    put_text(json, "id", id);
    put_text(json, "name", name != NULL ? name : id);
    put_number(json, "priority", all.has_zero ? priority + 1 - all.lowest : priority);
}

static void write_places(onlinegn_writer *writer)
{
    const gn_net *net = writer->net;
    priorities all = {0};
    for (size_t i = 0; i < net->places.count; i++)
        note_priority(&all, net->places.items[i].spec.priority);
    for (size_t i = 0; i < net->places.count; i++) {
        const gni_place *place = &net->places.items[i];
        begin_part(&writer->json, place->spec.id, place->spec.name, place->spec.priority, all);
        put_number(&writer->json, "capacity", fmin(place->spec.capacity, ONLINEGN_NO_LIMIT));
        put_text(&writer->json, "charFunc", gni_onlinegn_function_name(writer, place->characteristic, 0));
        put_text(&writer->json, "mergeFunction", gni_onlinegn_function_name(writer, place->characteristic, 1));
        gni_text_add(&writer->json, "}");
    }
}

static void write_arc(onlinegn_writer *writer, gn_index source, gni_arc arc)
{
    begin_item(&writer->json, "        ");
    put_text(&writer->json, "source", writer->net->places.items[source].spec.id);
    put_text(&writer->json, "target", writer->net->places.items[arc.target].spec.id);
    put_text(&writer->json, "predicate", gni_onlinegn_function_name(writer, arc.predicate, 0));
    put_number(&writer->json, "capacity", fmin(arc.capacity, ONLINEGN_NO_LIMIT));
    gni_text_add(&writer->json, "}");
}

/* There, only arcs say what a transition's places are, so one that no token can take or reach gets a closed arc. */
static void write_closed_arc(onlinegn_writer *writer, const gni_transition *transition, gn_index source,
                             gn_index target, bool *is_reached)
{
    gn_function never = {.script = "false", .origin = transition->spec.origin};
    gni_function predicate = {.kind = GNI_CONSTANT,
                              .role = GNI_ROLE_TEST,
                              .spec = &never,
                              .attribute = "predicate",
                              .owner = transition->spec.id};
    write_arc(writer, source, (gni_arc){target, 1, &predicate});
    is_reached[target] = true;
}

/* `next_input` chains a transition's inputs in the order in which they are visited. */
static void write_arcs(onlinegn_writer *writer, const gni_transition *transition, gn_index first,
                       const gn_index *next_input, bool *is_reached)
{
    for (gn_index source = first; source != GN_NO_INDEX; source = next_input[source]) {
        const gni_place *place = &writer->net->places.items[source];
        for (uint32_t i = 0; i < place->arc_count; i++) {
            gni_arc arc = place->arcs[i];
            arc.capacity = transition->spec.moves_all ? arc.capacity : 1;
            is_reached[arc.target] = true;
            write_arc(writer, source, arc);
        }
        if (place->arc_count == 0 && transition->spec.output_count > 0)
            write_closed_arc(writer, transition, source, transition->outputs[0], is_reached);
    }
    for (size_t i = 0; first != GN_NO_INDEX && i < transition->spec.output_count; i++)
        if (!is_reached[transition->outputs[i]])
            write_closed_arc(writer, transition, first, transition->outputs[i], is_reached);
}

static void write_transition(onlinegn_writer *writer, const gni_transition *transition, priorities all)
{
    begin_part(&writer->json, transition->spec.id, transition->spec.name, transition->spec.priority, all);
    put_text(&writer->json, "splitFunction", gni_onlinegn_function_name(writer, transition->split, 0));
    begin_field(&writer->json, "data");
    gni_text_add(&writer->json, "[");
}

/* In the order in which they are first visited, since that breaks ties there. */
static void write_transitions(onlinegn_writer *writer)
{
    const gn_net *net = writer->net;
    gn_index *first_input = gni_arena_alloc(&writer->arena, net->transitions.count, sizeof *first_input);
    gn_index *next_input = gni_arena_alloc(&writer->arena, net->places.count, sizeof *next_input);
    bool *is_reached = gni_arena_alloc(&writer->arena, net->places.count, sizeof *is_reached);
    if (writer->arena.failed)
        return;
    priorities all = {0};
    for (size_t i = 0; i < net->transitions.count; i++) {
        note_priority(&all, net->transitions.items[i].spec.priority);
        first_input[i] = GN_NO_INDEX;
    }
    for (size_t i = net->places.count; i-- > 0;) {
        gn_index place = net->visit_order[i], taker = net->places.items[place].taker;
        if (taker != GN_NO_INDEX) {
            next_input[place] = first_input[taker];
            first_input[taker] = place;
        }
    }
    for (size_t i = 0; i < net->places.count; i++) {
        gn_index place = net->visit_order[i], taker = net->places.items[place].taker;
        if (taker == GN_NO_INDEX || first_input[taker] != place)
            continue;
        write_transition(writer, &net->transitions.items[taker], all);
        write_arcs(writer, &net->transitions.items[taker], place, next_input, is_reached);
        gni_text_add(&writer->json, "]}");
    }
    for (size_t i = 0; i < net->transitions.count; i++) {
        if (first_input[i] != GN_NO_INDEX)
            continue;
        write_transition(writer, &net->transitions.items[i], all);
        gni_text_add(&writer->json, "]}");
    }
}

static void write_tokens(onlinegn_writer *writer)
{
    const gn_net *net = writer->net;
    gni_text *json = &writer->json;
    priorities all = {0};
    for (size_t i = 0; i < net->sources.count; i++)
        note_priority(&all, net->sources.items[i].spec.priority);
    for (size_t i = 0; i < net->sources.count; i++) {
        const gni_source *source = &net->sources.items[i];
        begin_part(json, source->spec.id, source->spec.name, source->spec.priority, all);
        put_text(json, "host", source->spec.host);
        begin_field(json, "initialChars");
        gni_text_add(json, "{");
        for (size_t k = 0; k < source->spec.char_count; k++) {
            gni_text_add(json, k > 0 ? ", " : "");
            gni_text_add_json(json, net->scripts.keys.items[source->chars[k].key]->text);
            gni_text_add(json, ": ");
            gni_text_add_value(json, source->chars[k].value);
        }
        gni_text_add(json, "}}");
    }
}

/* Releases the text. */
static void put_long_text(gni_text *json, const char *name, gni_text *text)
{
    gni_text_printf(json, ",\n  \"%s\": ", name);
    gni_text_add_json(json, gni_text_string(text));
    json->failed |= text->failed;
    free(text->items);
}

static void write_model(onlinegn_writer *writer)
{
    gni_text *json = &writer->json, code = {0}, svg = {0};
    gni_text_add(json, "{\n  \"genNetRaw\": {\n    \"places\": [");
    write_places(writer);
    gni_text_add(json, "\n    ],\n    \"transitions\": [");
    write_transitions(writer);
    gni_text_add(json, "\n    ],\n    \"tokens\": [");
    write_tokens(writer);
    gni_text_add(json, "\n    ]\n  },\n  \"settings\": {\"simulationSettings\": {");
    cJSON *start = gni_onlinegn_arguments(writer, writer->net->spec.on_start.script, ONLINEGN_START);
    const cJSON *duration = cJSON_GetArrayItem(start, 0);
    put_number(json, "stepDurationMS", cJSON_IsNumber(duration) ? duration->valuedouble : ONLINEGN_USUAL_STEP_MS);
    cJSON_Delete(start);
    gni_text_add(json, "}}");
    gni_onlinegn_write_code(writer, &code);
    put_long_text(json, "code", &code);
    if (writer->is_drawn) {
        gni_svg_write(&svg, writer->net);
        put_long_text(json, "svg", &svg);
    }
    gni_text_add(json, "\n}\n");
}

static bool keeps_conventions(const onlinegn_writer *writer)
{
    return writer->is_native && writer->net->spec.visit_by_transitions;
}

gn_status gn_net_save_onlinegn(const gn_net *net, const char *path, const gn_reporter *reporter, gn_error *error)
{
    if (net == NULL || path == NULL)
        return gni_fail(error, GN_ERR_ARGUMENT, "gn_net_save_onlinegn: net or path is NULL");
    if (!gni_js_available())
        return gni_fail_at(error, GN_ERR_MODEL, net->spec.origin,
                           "an OnlineGN model needs full JavaScript, and " GNI_JS_ADVICE);
    onlinegn_writer writer = {.net = net};
    if (reporter != NULL)
        writer.problems.reporter = *reporter;
    writer.is_native = gni_onlinegn_is_native(&writer);
    gni_onlinegn_refuse_extras(&writer);
    if (writer.problems.errors == 0)
        write_model(&writer);
    if (writer.json.failed || writer.arena.failed)
        gni_report_no_memory(&writer.problems);
    if (writer.problems.errors == 0 && !keeps_conventions(&writer))
        gni_onlinegn_compare_runs(&writer);
    gn_status status = writer.problems.errors == 0 ? gni_output_save(path, &writer.json, error)
                                                   : gni_problems_status(&writer.problems, error);
    free(writer.json.items);
    free(writer.functions.items);
    free(writer.names.items);
    gni_map_release(&writer.function_names[false]);
    gni_map_release(&writer.function_names[true]);
    gni_arena_release(&writer.arena);
    return status;
}
