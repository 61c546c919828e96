/* From OnlineGN's JSON to a net. */
#include "gn/io/onlinegn/onlinegn.h"

#include "base/quote.h"
#include "gn/io/onlinegn/conventions.js.h"
#include "gn/io/onlinegn/document.h"
#include "gn/io/onlinegn/drawing.h"
#include "gn/net/builder.h"
#include "gn/script/js/words.h"
#include "gn/script/quickjs/engine.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define NAMES(...) ((const char *const[]){__VA_ARGS__, NULL})

/* A transition's capacities are a full matrix, however few its arcs. */
enum { MOST_CELLS = 1 << 24 };

typedef struct reader {
    json_document json;
    svg_drawing drawing;
    gn_builder *builder;
    const char *code;
    gni_map defined; /* The names in the code that may be those of functions. */
    gni_text scratch;
} reader;

/** The inputs or the outputs of a transition, in the order in which its arcs first name them. */
typedef struct port_list {
    GNI_ARRAY(gn_port) ports;
    gni_map positions;
} port_list;

static size_t bytes_before_value(const char *text, size_t size)
{
    size_t at = size >= 3 && memcmp(text, "\xEF\xBB\xBF", 3) == 0 ? 3 : 0;
    while (at < size && text[at] != '\0' && strchr(" \t\r\n", text[at]) != NULL)
        at++;
    return at;
}

bool gni_looks_like_json(const char *text, size_t size)
{
    size_t start = bytes_before_value(text, size);
    return start < size && text[start] == '{';
}

const char *gni_onlinegn_conventions(void)
{
    return conventions_js;
}

static bool allocated(reader *r, bool succeeded)
{
    r->json.arena.failed |= !succeeded;
    return succeeded;
}

/* Gives a copy of the scratch text, and empties it. */
static const char *take_scratch(reader *r)
{
    const char *copy = gni_arena_string(&r->json.arena, gni_text_string(&r->scratch));
    r->scratch.count = 0;
    return allocated(r, copy != NULL && !r->scratch.failed) ? copy : "";
}

/* Functions are known only once the code has run. But a name that it never sets, declares or lists cannot be one. */
static void find_definitions(reader *r)
{
    size_t length;
    for (const char *at = r->code; *at != '\0'; at += length > 0 ? length : 1) {
        length = gni_word_length(at);
        const char *next = at + length + (length > 0 ? strspn(at + length, "'\"] \t\r\n") : 0);
        if (length > 0 && *next != '\0' && strchr(":(=,}", *next) != NULL)
            allocated(r, gni_map_set(&r->defined, at, length, 0));
    }
}

/* NULL if the field names none. */
static const char *function_name(reader *r, const cJSON *part, const char *field)
{
    const char *name = gni_json_text(&r->json, part, field, false);
    if (name == NULL || gni_map_find(&r->defined, name, strlen(name)) != GNI_NOT_FOUND ||
        (name[gni_word_length(name)] != '\0' && gni_find_word(r->code, name) != NULL))
        return name;
    gni_suggestion suggestion = {.wanted = name};
    if (r->json.problems->errors < 100)
        gni_suggest_words(&suggestion, r->code);
    gni_report(r->json.problems, GN_ERROR, gni_json_origin(&r->json, cJSON_GetObjectItem(part, field)),
               "the model has no function '%.200s'%s", name, suggestion.hint);
    return name;
}

/* Either name may be NULL. */
static gn_function call_of(reader *r, const char *opening, const char *first, const char *second)
{
    gni_text_add(&r->scratch, opening);
    if (first != NULL || second != NULL)
        gni_text_add(&r->scratch, first != NULL ? ", " : ", null");
    if (first != NULL)
        gni_text_add_json(&r->scratch, first);
    if (second != NULL) {
        gni_text_add(&r->scratch, ", ");
        gni_text_add_json(&r->scratch, second);
    }
    gni_text_add(&r->scratch, ")");
    return (gn_function){.script = take_scratch(r)};
}

static gn_function test_in(reader *r, const cJSON *part, const char *field)
{
    const char *name = function_name(r, part, field);
    return name != NULL ? call_of(r, ONLINEGN_TEST, name, NULL) : (gn_function){0};
}

/* As in OnlineGN, one that is missing or 0 is 1. */
static double number_in(reader *r, const cJSON *part, const char *field)
{
    double number = gni_json_number(&r->json, part, field);
    return number != 0 ? number : 1;
}

static double capacity_in(reader *r, const cJSON *part)
{
    double capacity = number_in(r, part, "capacity");
    return capacity >= ONLINEGN_NO_LIMIT ? INFINITY : capacity;
}

static void read_place(reader *r, const cJSON *part)
{
    if (!gni_json_expect_object(&r->json, part, "a place",
                                NAMES("id", "name", "charFunc", "mergeFunction", "priority", "capacity")))
        return;
    gn_place_spec spec = gn_place_defaults(gni_json_text(&r->json, part, "id", true));
    if (spec.id == NULL)
        return;
    spec.origin = gni_json_origin(&r->json, part);
    spec.name = gni_json_text(&r->json, part, "name", false);
    spec.priority = number_in(r, part, "priority");
    spec.capacity = capacity_in(r, part);
    spec.keep = true;
    const char *on_arrival = function_name(r, part, "charFunc");
    spec.characteristic = call_of(r, ONLINEGN_ARRIVE, on_arrival, function_name(r, part, "mergeFunction"));
    svg_shape circle = gni_svg_find(&r->drawing, "node place %s", spec.id);
    if (circle.count > 0)
        spec.position = circle.points[0];
    gn_builder_add_place(r->builder, &spec);
}

static uint32_t position_of(const port_list *list, const char *place)
{
    return gni_map_find(&list->positions, place, strlen(place));
}

static void add_port(reader *r, port_list *list, const char *place, svg_shape line, gn_origin origin)
{
    gn_port port = {.place = place, .points = line.points, .point_count = line.count, .origin = origin};
    if (position_of(list, place) == GNI_NOT_FOUND)
        allocated(r, GNI_PUSH(list->ports, port) &&
                         gni_map_set(&list->positions, place, strlen(place), (uint32_t)list->ports.count - 1));
}

/* Fills `arcs` and `limits`, and gives how many there are. */
static size_t read_arcs(reader *r, const cJSON *data, const char *id, port_list *sides, gn_arc_spec *arcs,
                        double *limits)
{
    size_t count = 0;
    for (const cJSON *item = data->child; item != NULL; item = item->next) {
        if (!gni_json_expect_object(&r->json, item, "an arc", NAMES("source", "target", "predicate", "capacity")))
            continue;
        gn_arc_spec arc = {.origin = gni_json_origin(&r->json, item)};
        arc.input = gni_json_text(&r->json, item, "source", true);
        arc.output = gni_json_text(&r->json, item, "target", true);
        arc.predicate = test_in(r, item, "predicate");
        if (arc.input == NULL || arc.output == NULL)
            continue;
        add_port(r, &sides[0], arc.input, gni_svg_find(&r->drawing, "edge %s___%s", arc.input, id), arc.origin);
        add_port(r, &sides[1], arc.output, gni_svg_find(&r->drawing, "edge %s___%s", id, arc.output), arc.origin);
        limits[count] = capacity_in(r, item);
        arcs[count++] = arc;
    }
    return count;
}

/* The caller frees it. NULL after a problem. */
static double *make_capacities(reader *r, const gn_transition_spec *spec, const port_list *sides, const double *limits)
{
    if (spec->input_count * spec->output_count > MOST_CELLS) {
        gni_report_failure(r->json.problems, GN_ERR_LIMIT, spec->origin,
                           "a transition's inputs times its outputs may be at most %d", MOST_CELLS);
        return NULL;
    }
    double *matrix = calloc(spec->input_count * spec->output_count + 1, sizeof *matrix);
    for (size_t i = 0; allocated(r, matrix != NULL) && !r->json.arena.failed && i < spec->arc_count; i++) {
        const gn_arc_spec *arc = &spec->arcs[i];
        double *cell =
            &matrix[position_of(&sides[0], arc->input) * spec->output_count + position_of(&sides[1], arc->output)];
        if (*cell != 0)
            gni_report(r->json.problems, GN_ERROR, arc->origin, "there is already an arc from '%.200s' to '%.200s'",
                       arc->input, arc->output);
        *cell = limits[i];
    }
    return matrix;
}

static void add_transition(reader *r, gn_transition_spec spec, const cJSON *data)
{
    size_t most = (size_t)cJSON_GetArraySize(data);
    gn_arc_spec *arcs = gni_arena_alloc(&r->json.arena, most, sizeof *arcs);
    double *limits = gni_arena_alloc(&r->json.arena, most, sizeof *limits);
    if (arcs == NULL || limits == NULL)
        return;
    port_list sides[2] = {0};
    spec.arc_count = read_arcs(r, data, spec.id, sides, arcs, limits);
    spec.arcs = arcs;
    spec.inputs = sides[0].ports.items;
    spec.input_count = sides[0].ports.count;
    spec.outputs = sides[1].ports.items;
    spec.output_count = sides[1].ports.count;
    double *capacities = make_capacities(r, &spec, sides, limits);
    spec.capacities = spec.arc_count > 0 ? capacities : NULL;
    gn_builder_add_transition(r->builder, &spec);
    free(capacities);
    for (size_t i = 0; i < GNI_LENGTH(sides); i++) {
        free(sides[i].ports.items);
        gni_map_release(&sides[i].positions);
    }
}

static void read_transition(reader *r, const cJSON *part)
{
    if (!gni_json_expect_object(&r->json, part, "a transition",
                                NAMES("id", "name", "splitFunction", "priority", "data")))
        return;
    gn_transition_spec spec = gn_transition_defaults(gni_json_text(&r->json, part, "id", true));
    const cJSON *data = gni_json_field(&r->json, part, "data", cJSON_Array, true);
    if (spec.id == NULL || data == NULL)
        return;
    spec.origin = gni_json_origin(&r->json, part);
    spec.name = gni_json_text(&r->json, part, "name", false);
    spec.priority = number_in(r, part, "priority");
    spec.split = test_in(r, part, "splitFunction");
    spec.moves_all = true;
    svg_shape bar = gni_svg_find(&r->drawing, "node transition %s", spec.id);
    if (bar.count > 0) {
        spec.position = bar.points[0];
        spec.size.y = bar.points[bar.count - 1].y - bar.points[0].y;
    }
    add_transition(r, spec, data);
}

static gn_char_spec read_char(reader *r, const cJSON *value)
{
    gn_char_spec spec = {.name = value->string, .type = GN_NUMBER, .origin = gni_json_origin(&r->json, value)};
    const char *text = cJSON_GetStringValue(value);
    bool is_plain_text = text != NULL; /* XML could hold it as it is. */
    for (const char *at = text; is_plain_text && *at != '\0'; at++)
        is_plain_text = (unsigned char)*at >= ' ';
    if (cJSON_IsNumber(value)) {
        spec.number = value->valuedouble;
    } else {
        spec.type = is_plain_text ? GN_TEXT : GN_RECORD;
        spec.text = is_plain_text ? text : gni_json_source(&r->json, value);
    }
    return spec;
}

static void read_token(reader *r, const cJSON *part)
{
    if (!gni_json_expect_object(&r->json, part, "a token", NAMES("id", "name", "host", "priority", "initialChars")))
        return;
    const char *id = gni_json_text(&r->json, part, "id", true);
    gn_source_spec spec = gn_source_defaults(id, gni_json_text(&r->json, part, "host", true));
    const cJSON *given = gni_json_field(&r->json, part, "initialChars", cJSON_Object, false);
    gn_char_spec *chars = gni_arena_alloc(&r->json.arena, (size_t)cJSON_GetArraySize(given), sizeof *chars);
    if (spec.id == NULL || spec.host == NULL || chars == NULL)
        return;
    spec.origin = gni_json_origin(&r->json, part);
    spec.name = gni_json_text(&r->json, part, "name", false);
    spec.priority = number_in(r, part, "priority");
    for (const cJSON *value = given != NULL ? given->child : NULL; value != NULL; value = value->next)
        chars[spec.char_count++] = read_char(r, value);
    spec.chars = chars;
    gn_builder_add_source(r->builder, &spec);
}

/* Scripts cannot ask the engine for a token's name, so the call hands them over. */
static gn_function call_to_start(reader *r, const cJSON *raw)
{
    const cJSON *settings = cJSON_GetObjectItem(cJSON_GetObjectItem(r->json.root, "settings"), "simulationSettings");
    const cJSON *duration = cJSON_GetObjectItem(settings, "stepDurationMS"),
                *tokens = cJSON_GetObjectItem(raw, "tokens");
    gni_text_add(&r->scratch, ONLINEGN_START);
    gni_text_add_json_number(&r->scratch, cJSON_IsNumber(duration) ? duration->valuedouble : ONLINEGN_USUAL_STEP_MS);
    gni_text_add(&r->scratch, ", {");
    const char *separator = "";
    for (const cJSON *token = tokens != NULL ? tokens->child : NULL; token != NULL; token = token->next) {
        const char *id = cJSON_GetStringValue(cJSON_GetObjectItem(token, "id"));
        const char *name = cJSON_GetStringValue(cJSON_GetObjectItem(token, "name"));
        if (id == NULL || name == NULL)
            continue;
        gni_text_add(&r->scratch, separator);
        gni_text_add_json(&r->scratch, id);
        gni_text_add(&r->scratch, ": ");
        gni_text_add_json(&r->scratch, name);
        separator = ", ";
    }
    gni_text_add(&r->scratch, "})");
    return (gn_function){.script = take_scratch(r)};
}

static void begin_net(reader *r, const cJSON *raw)
{
    const char *file = r->json.file, *slash = strrchr(file, '/'), *stem = slash != NULL ? slash + 1 : file;
    const char *dot = strrchr(stem, '.');
    gn_net_spec spec =
        gn_net_defaults(gni_arena_substring(&r->json.arena, stem, dot != NULL ? (size_t)(dot - stem) : strlen(stem)));
    spec.origin = gni_json_origin(&r->json, raw);
    spec.outputs_by_arcs = spec.visit_by_transitions = spec.split_into_parts = spec.overfill = true;
    spec.engine = GN_ENGINE_QUICKJS;
    spec.on_start = call_to_start(r, raw);
    spec.on_step.script = ONLINEGN_END_STEP;
    r->builder = gn_builder_create(&spec);
    gn_builder_add_code(r->builder, &(gn_code){conventions_js, {"OnlineGN's conventions", 1}});
    /* The code stands on one line of the file, so its own lines are counted apart. */
    gni_text_printf(&r->scratch, "%s (code)", file);
    gn_builder_add_code(r->builder, &(gn_code){r->code, {take_scratch(r), 1}});
}

static void read_each(reader *r, const cJSON *raw, const char *field, void (*read)(reader *, const cJSON *))
{
    const cJSON *list = gni_json_field(&r->json, raw, field, cJSON_Array, false);
    for (const cJSON *part = list != NULL ? list->child : NULL; part != NULL; part = part->next)
        read(r, part);
}

static void read_net(reader *r, const gn_load_options *options)
{
    json_document *json = &r->json;
    gn_origin top = gni_json_origin(json, json->root);
    const cJSON *raw = cJSON_GetObjectItem(json->root, "genNetRaw");
    if (raw == NULL) {
        gni_report(json->problems, GN_ERROR, top, "this JSON is not an OnlineGN model: it has no field 'genNetRaw'");
        return;
    }
    gni_json_expect_object(json, json->root, "the model", NAMES("genNetRaw", "settings", "code", "svg"));
    if (!gni_json_expect_object(json, raw, "'genNetRaw'", NAMES("places", "transitions", "tokens")))
        return;
    if (options->param_count > 0)
        gni_report(json->problems, GN_ERROR, top, "there is no parameter '%.200s': an OnlineGN model has none",
                   options->params[0].name);
    const char *code = gni_json_text(json, json->root, "code", false),
               *svg = gni_json_text(json, json->root, "svg", false);
    r->code = code != NULL ? code : "";
    find_definitions(r);
    if (svg != NULL && !gni_svg_read(&r->drawing, svg))
        gni_report(json->problems, GN_WARNING, gni_json_origin(json, cJSON_GetObjectItem(json->root, "svg")),
                   "no positions can be read from 'svg'");
    begin_net(r, raw);
    read_each(r, raw, "places", read_place);
    read_each(r, raw, "transitions", read_transition);
    read_each(r, raw, "tokens", read_token);
}

gn_net *gni_onlinegn_read(const char *text, size_t size, const char *file, const gn_load_options *options,
                          gni_problems *problems)
{
    size_t mark = text[0] == '\xEF' ? 3 : 0;
    reader r = {.json = {.text = text + mark, .size = size - mark, .file = file, .problems = problems}};
    gni_json_parse(&r.json);
    if (r.json.root != NULL)
        read_net(&r, options);
    if (r.json.arena.failed || r.drawing.arena.failed)
        gni_report_no_memory(problems);
    bool is_begun = r.code != NULL, can_run = gni_js_available();
    if (is_begun && !can_run)
        gni_report(problems, GN_ERROR, (gn_origin){.file = file},
                   "an OnlineGN model needs full JavaScript, and " GNI_JS_ADVICE);
    free(r.scratch.items);
    gni_map_release(&r.defined);
    gni_svg_release(&r.drawing);
    gni_json_release(&r.json);
    return is_begun ? gni_builder_finish(r.builder, problems, !can_run) : NULL;
}
