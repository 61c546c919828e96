/* Places, tokens and generators. */
#include "base/number.h"
#include "gn/io/xgn/reader.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef GNI_ARRAY(gn_char_spec) char_list;

static bool looks_like_vector(const char *text)
{
    return text[0] == '[' || strncmp(text, "nx ", strlen("nx ")) == 0;
}

static void set_number(xgn_reader *reader, gn_char_spec *spec, xgn_value value)
{
    if (value.text == NULL) {
        spec->text = "";
    } else if (looks_like_vector(value.text)) {
        gni_report(reader->problems, GN_NOTE, spec->origin,
                   "characteristic '%.200s' is read as the vector that it holds", spec->name);
        spec->type = GN_VECTOR;
    } else {
        spec->text = NULL;
        if (!gni_parse_number(value.text, &spec->number))
            spec->number = gni_xgn_to_number(reader, value, 0);
    }
}

static void add_char(xgn_reader *reader, char_list *chars, const xgn_node *node, xgn_name type, xgn_value value)
{
    static const gn_type types[] = {GN_NUMBER, GN_TEXT, GN_VECTOR, GN_NUMBER, GN_TEXT, GN_RECORD, GN_NONE};

    gn_char_spec spec = {
        .name = value.label, .text = value.text, .origin = xgn_origin(reader, node->line), .element = node->written};
    int unknown = gni_xgn_attribute(node, type) != NULL ? GNI_LENGTH(types) - 1 : 0;
    spec.type = types[gni_xgn_choice(reader, node, type, "double, string, vector, number, text, json", unknown)];
    spec.description = node->element == XGN_CHAR ? gni_xgn_value(reader, node, AT_DESCRIPTION).text : NULL;
    spec.history = gni_xgn_bound(reader, node, AT_HISTORY, 1);
    xgn_value trimmed = gni_xgn_trim(reader, value);
    trimmed.may_be_text = gni_xgn_attribute(node, type) == NULL;
    if (spec.type == GN_NUMBER)
        set_number(reader, &spec, trimmed);
    else if (spec.type == GN_NONE)
        spec.type = GN_TEXT;
    else if (trimmed.line > value.line) /* Set on lines of its own, so the space around it is layout. */
        spec.text = trimmed.text != NULL ? trimmed.text : "";
    xgn_allocated(reader, GNI_PUSH(*chars, spec));
}

static void read_char(xgn_reader *reader, xgn_node *node, void *chars)
{
    const char *name = gni_xgn_value(reader, node, AT_NAME).text;
    add_char(reader, chars, node, AT_TYPE, gni_xgn_content(reader, node, name != NULL ? name : "Default"));
}

static void add_each_place(xgn_reader *reader, const xgn_node *node, gn_place_spec spec)
{
    if (spec.id != NULL)
        XGN_ERROR(reader, node->line, "<place> has 'id' for one place or 'ids' for several, but not both");
    xgn_strings ids = gni_xgn_to_ids(reader, gni_xgn_required(reader, node, AT_IDS));
    size_t bytes = spec.char_count * sizeof *spec.chars; /* Each place gets its own copy. */
    for (size_t i = 0; i < spec.char_count; i++)
        bytes += spec.chars[i].text != NULL ? strlen(spec.chars[i].text) : 0;
    for (size_t i = 0; i < node->attribute_count; i++)
        bytes += node->attributes[i].name != AT_IDS ? strlen(node->attributes[i].value) : 0;
    gni_xgn_count(reader, node->line, 0, ids.count);
    gni_xgn_charge_text(reader, ids.count * bytes, node->line);
    for (size_t i = 0; i < ids.count && !reader->halted; i++) {
        spec.id = ids.items[i];
        gn_builder_add_place(reader->builder, &spec);
    }
    free(ids.items);
}

void gni_xgn_read_place(xgn_reader *reader, xgn_node *node, void *context)
{
    (void)context;
    gn_place_spec spec = gn_place_defaults(gni_xgn_value(reader, node, AT_ID).text);
    spec.origin = xgn_origin(reader, node->line);
    spec.element = node->written;
    spec.name = gni_xgn_value(reader, node, AT_NAME).text;
    spec.description = gni_xgn_value(reader, node, AT_DESCRIPTION).text;
    spec.priority = gni_xgn_number(reader, node, AT_PRIORITY, spec.priority);
    spec.capacity = gni_xgn_bound(reader, node, AT_CAPACITY, spec.capacity);
    spec.keep = gni_xgn_flag(reader, node, AT_KEEP, false);
    spec.merge = gni_xgn_flag(reader, node, AT_MERGE, false);
    spec.merge_key = gni_xgn_function(reader, node, AT_MERGE_KEY);
    spec.merge_rule = gni_xgn_function(reader, node, AT_MERGE_RULE);
    spec.characteristic = gni_xgn_function(reader, node, AT_CHAR);
    spec.delay = gni_xgn_function(reader, node, AT_DELAY);
    spec.activity = (gn_activity)gni_xgn_choice(reader, node, AT_ACTIVITY, "idle, compute, communicate", GN_IDLE);
    spec.rank = gni_xgn_function(reader, node, AT_RANK);
    spec.estimate = gni_xgn_function(reader, node, AT_ESTIMATE);
    spec.subnet = gni_xgn_subnet(reader, node);
    spec.entry = gni_xgn_value(reader, node, AT_ENTRY).text;
    spec.position = gni_xgn_position(reader, node);
    char_list chars = {0};
    gni_xgn_each(reader, node, read_char, &chars);
    spec.chars = chars.items;
    spec.char_count = chars.count;
    if (gni_xgn_attribute(node, AT_IDS) != NULL)
        add_each_place(reader, node, spec);
    else
        gn_builder_add_place(reader->builder, &spec);
    free(chars.items);

    if (reader->maybe_gennete && spec.id != NULL && !isnan(spec.position.x)) {
        xgn_landmark landmark = {gni_arena_string(&reader->lasting, spec.id), spec.position};
        xgn_allocated(reader, landmark.id != NULL && GNI_PUSH(reader->landmarks, landmark));
    }
}

/* The old form: one characteristic, in the token's own attributes. */
static void read_default_char(xgn_reader *reader, const xgn_node *node, char_list *chars)
{
    bool own_type = node->element == XGN_TOKEN && gni_xgn_attribute(node, AT_DEFAULTTYPE) == NULL;
    xgn_name type = own_type ? AT_TYPE : AT_DEFAULTTYPE;
    xgn_value value = gni_xgn_value(reader, node, AT_DEFAULT);
    if (value.text != NULL || gni_xgn_attribute(node, type) != NULL || gni_xgn_attribute(node, AT_HISTORY) != NULL)
        add_char(reader, chars, node, type,
                 (xgn_value){"Default", value.text != NULL ? value.text : "", .line = value.line});
}

static gn_source_kind read_kind(xgn_reader *reader, const xgn_node *node, const gn_source_spec *spec)
{
    static const gn_source_kind kinds[] = {GN_SOURCE_PERIODIC, GN_SOURCE_CONDITIONAL, GN_SOURCE_RANDOM};

    int implied = spec->predicate.script != NULL;
    if (gni_xgn_attribute(node, AT_TYPE) != NULL)
        return kinds[gni_xgn_choice(reader, node, AT_TYPE, "periodic, conditional, random", implied)];
    if (spec->interval.script != NULL)
        return GN_SOURCE_INTERVAL;
    if (gni_xgn_attribute(node, AT_PERIOD) == NULL && gni_xgn_attribute(node, AT_PREDICATE) == NULL)
        XGN_ERROR(reader, node->line, "<generator> needs a type (periodic, conditional or random) or an interval");
    return kinds[implied];
}

static void read_generator(xgn_reader *reader, const xgn_node *node, gn_source_spec *spec)
{
    spec->count = gni_xgn_bound(reader, node, AT_COUNT, spec->count);
    spec->period = gni_xgn_number(reader, node, AT_PERIOD, spec->period);
    spec->interval = gni_xgn_function(reader, node, AT_INTERVAL);
    spec->predicate = gni_xgn_function(reader, node, AT_PREDICATE);
    /* Editors write out the defaults, period="1" and predicate="true", whatever the type. */
    if (spec->predicate.script != NULL && strcmp(spec->predicate.script, "true") == 0)
        spec->predicate = (gn_function){0};
    spec->kind = read_kind(reader, node, spec);
    if (spec->kind != GN_SOURCE_PERIODIC && spec->period != 1)
        XGN_ERROR(reader, node->line, "only a periodic generator has a period");
}

void gni_xgn_read_source(xgn_reader *reader, xgn_node *node, void *context)
{
    (void)context;
    gn_source_spec spec = gn_source_defaults(gni_xgn_value(reader, node, AT_ID).text, NULL);
    spec.origin = xgn_origin(reader, node->line);
    spec.element = node->written;
    spec.host = gni_xgn_value(reader, node, AT_HOST).text;
    spec.name = gni_xgn_value(reader, node, AT_NAME).text;
    spec.description = gni_xgn_value(reader, node, AT_DESCRIPTION).text;
    spec.priority = gni_xgn_number(reader, node, AT_PRIORITY, spec.priority);
    spec.entering = gni_xgn_number(reader, node, AT_ENTERING, spec.entering);
    spec.leaving = gni_xgn_bound(reader, node, AT_LEAVING, spec.leaving);
    if (node->element == XGN_GENERATOR)
        read_generator(reader, node, &spec);

    char_list chars = {0};
    read_default_char(reader, node, &chars);
    gni_xgn_each(reader, node, read_char, &chars);
    spec.chars = chars.items;
    spec.char_count = chars.count;
    gn_builder_add_source(reader->builder, &spec);
    free(chars.items);
}
