#include "gn/io/xgn/plain.h"

#include "gn/io/xml/syntax.h"
#include "gn/net/words.h"
#include "gn/script/js/words.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

static bool suits_xml_name(char byte)
{
    return (unsigned char)byte >= 0x80 || isalnum((unsigned char)byte) || strchr("_.-", byte) != NULL;
}

static bool is_xml_name(const char *text)
{
    for (const char *at = text; *at != '\0'; at++)
        if (!suits_xml_name(*at))
            return false;
    return strchr("0123456789.-", text[0]) == NULL;
}

static int count_parts_called(const gn_net *net, const char *id)
{
    return (gn_net_find_place(net, id) != GN_NO_INDEX) + (gn_net_find_transition(net, id) != GN_NO_INDEX) +
           (gn_net_find_source(net, id) != GN_NO_INDEX);
}

const char *gni_xgn_plain_net_name(xgn_writer *writer)
{
    gni_text *name = &writer->scratch;
    name->count = 0;
    for (const char *at = gn_net_describe(writer->net)->name; *at != '\0'; at++) {
        gni_text_add(name, name->count == 0 && strchr("0123456789.-", *at) != NULL ? "_" : "");
        gni_text_append(name, suits_xml_name(*at) ? at : "_", 1);
    }
    while (!name->failed && (name->count == 0 || count_parts_called(writer->net, gni_text_string(name)) > 0))
        gni_text_add(name, "_");
    return gni_text_string(name);
}

void gni_xgn_check_plain(xgn_writer *writer, xgn_name name, const char *value)
{
    static const char COUNTS[] = "time timeStart timeStep priority startTime lifeTime capacity entering leaving period "
                                 "history";
    static const char OTHERS[] = "id name language type ref input output char merge mergeRule host predicate positionX "
                                 "positionY sizeX sizeY";
    const char *attribute = gni_xgn_attribute_name(name);
    if (gni_find_word(COUNTS, attribute) != NULL) {
        if (value[strspn(value, "0123456789")] != '\0')
            gni_xgn_refuse_to_write(writer, attribute, "must be a whole number from 0 up in plain XGN");
    } else if (gni_find_word(OTHERS, attribute) == NULL) {
        gni_xgn_refuse_to_write(writer, attribute, "is not part of plain XGN");
    } else if (name == AT_TYPE && writer->part.element != XGN_TRANSITION && strcmp(value, "json") == 0) {
        gni_xgn_refuse_to_write(writer, "a characteristic in JSON", "is not part of plain XGN");
    } else if (name == AT_ID) {
        if (!is_xml_name(value))
            gni_xgn_refuse_to_write(writer, attribute,
                                    "must start with a letter and hold only letters, digits and _ . - in plain XGN");
        else if (count_parts_called(writer->net, value) > 1)
            gni_xgn_refuse_to_write(writer, attribute, "must differ from those of all other parts in plain XGN");
    }
}

typedef struct ranked_output {
    double priority;
    size_t listed;
} ranked_output;

static int compare_outputs(const void *left, const void *right)
{
    const ranked_output *a = left, *b = right;
    return a->priority != b->priority ? (a->priority < b->priority ? 1 : -1)
                                      : (a->listed > b->listed) - (a->listed < b->listed);
}

static void list_outputs_by_priority(xgn_writer *writer, gn_transition_spec *spec)
{
    size_t count = spec->output_count, cells = spec->capacities != NULL ? spec->input_count * count : 0;
    ranked_output *order = gni_arena_alloc(&writer->arena, count, sizeof *order);
    gn_port *outputs = gni_arena_alloc(&writer->arena, count, sizeof *outputs);
    double *capacities = cells > 0 ? gni_arena_alloc(&writer->arena, cells, sizeof *capacities) : NULL;
    if (order == NULL || outputs == NULL || (cells > 0 && capacities == NULL))
        return;
    for (size_t i = 0; i < count; i++)
        order[i] = (ranked_output){
            gn_net_place(writer->net, gn_net_find_place(writer->net, spec->outputs[i].place))->priority, i};
    qsort(order, count, sizeof *order, compare_outputs);
    for (size_t i = 0; i < count; i++) {
        outputs[i] = spec->outputs[order[i].listed];
        for (size_t row = 0; row < cells; row += count)
            capacities[row + i] = spec->capacities[row + order[i].listed];
    }
    spec->outputs = outputs;
    spec->capacities = capacities;
}

void gni_xgn_make_transition_plain(xgn_writer *writer, gn_transition_spec *spec)
{
    const gn_net *net = writer->net;
    if (spec->input_count == 0 || spec->output_count == 0)
        gni_xgn_refuse_to_write(writer, "it", "needs an input and an output in plain XGN");
    bool has_conventions = gn_net_describe(net)->language != GN_GNTCFL;
    if (has_conventions && isfinite(spec->life_time) && !gn_net_describe(net)->inclusive_life_time)
        gni_xgn_refuse_to_write(writer, "lifeTime",
                                "lasts longer in plain XGN; give the net lifeTimeEnd=\"inclusive\"");
    if (has_conventions && !gn_net_describe(net)->outputs_as_listed)
        list_outputs_by_priority(writer, spec);
    for (size_t i = 0; spec->capacities != NULL && i < spec->input_count * spec->output_count; i++)
        if (isinf(spec->capacities[i]))
            gni_xgn_refuse_to_write(writer, "its capacities", "must bound every arc in plain XGN");
}

static void add_type_leaf(xgn_writer *writer, const gn_transition_spec *spec, const char *word)
{
    gn_index place = gn_net_find_place(writer->net, word);
    bool all = strcasecmp(word, "all") == 0;
    if (place != GN_NO_INDEX && gn_net_taker(writer->net, place) == gn_net_find_transition(writer->net, spec->id)) {
        gni_text_add(&writer->scratch, word);
    } else if (all || strcasecmp(word, "any") == 0) {
        for (size_t i = 0; i < spec->input_count; i++)
            gni_text_printf(&writer->scratch, "%s%s", i > 0 ? "," : all ? "and(" : "or(", spec->inputs[i].place);
        gni_text_add(&writer->scratch, ")");
    } else {
        gni_xgn_refuse_to_write(writer, "type", "may name only inputs in plain XGN");
    }
}

const char *gni_xgn_plain_type(xgn_writer *writer, const gn_transition_spec *spec)
{
    if (spec->type == NULL ||
        (strcasecmp(spec->type, "true") == 0 && gn_net_find_place(writer->net, spec->type) == GN_NO_INDEX))
        return NULL;
    writer->scratch.count = 0;
    for (const char *at = spec->type; *(at += strspn(at, XML_SPACE)) != '\0';) {
        size_t length = strcspn(at, "()," XML_SPACE);
        const char *word = gni_arena_substring(&writer->arena, at, length),
                   *next = at + length + strspn(at + length, XML_SPACE);
        if (length == 0)
            gni_text_append(&writer->scratch, next++, 1);
        else if (word != NULL && *next == '(')
            gni_text_add(&writer->scratch, strcasecmp(word, "and") == 0 ? "and" : "or");
        else if (word != NULL)
            add_type_leaf(writer, spec, word);
        at = next;
    }
    return gni_text_string(&writer->scratch);
}

static bool is_function_name(const gn_net *net, const char *script)
{
    gni_text head = {0};
    gni_text_printf(&head, "function %s", script);
    bool found = false;
    for (size_t i = 0; i < gn_net_code_count(net) && script[gni_words_name(script)] == '\0' && !found; i++)
        found = gni_find_word(gn_net_code(net, i)->text, gni_text_string(&head)) != NULL;
    free(head.items);
    return found;
}

/* Named predicates are functions here, and the signs of logic are JavaScript's. */
static void add_test(xgn_writer *writer, const char *script)
{
    gni_text *out = &writer->definitions;
    gni_text_add(out, "return ");
    if (is_function_name(writer->net, script)) {
        gni_text_printf(out, "%s(token)", script);
        return;
    }
    for (const char *at = script; *at != '\0';) {
        gni_test_piece piece = gni_test_piece_at(script, at);
        const char *word = piece.may_be_named ? gni_arena_substring(&writer->arena, at, piece.length) : NULL;
        gn_index named = gn_net_find_predicate(writer->net, word);
        if (named != GN_NO_INDEX)
            gni_text_printf(out, "xgn_predicate%u(token)", named + 1);
        else
            gni_text_append(out, piece.code, piece.code_length);
        at += piece.length;
    }
}

const char *gni_xgn_plain_function(xgn_writer *writer, const char *role, const gn_function *function)
{
    const char *script = function->script;
    if (script == NULL && function->description != NULL)
        gni_xgn_refuse_to_write(writer, role, "has words but no code, which plain XGN needs");
    if (script == NULL || gn_net_describe(writer->net)->language == GN_GNTCFL || strcmp(script, "true") == 0 ||
        strcmp(script, "false") == 0 || is_function_name(writer->net, script))
        return script;
    gni_text name = {0};
    gni_text_printf(&name, "xgn_script%zu", ++writer->definition_count);
    const char *kept = gni_arena_string(&writer->arena, gni_text_string(&name));
    bool merges = strcmp(role, "mergeRule") == 0;
    gni_text_printf(&writer->definitions, "function %s(%s) {\n  ", gni_text_string(&name),
                    merges ? "absorber, newcomer" : "token");
    if (merges || strcmp(role, "char") == 0)
        gni_text_add(&writer->definitions, script);
    else
        add_test(writer, script + strspn(script, XML_SPACE));
    gni_text_add(&writer->definitions, "\n}\n");
    writer->definitions.failed |= name.failed;
    free(name.items);
    return kept;
}

static void define_param(gni_text *out, const gn_param *param)
{
    gni_text_printf(out, "var %s = ", param->name);
    if (param->text == NULL) {
        gni_text_printf(out, "%s;\n", param->number == INFINITY ? "Infinity" : gni_format_number(param->number).text);
        return;
    }
    gni_text_add(out, "'");
    for (const char *at = param->text; *at != '\0'; at++)
        gni_text_printf(out, (unsigned char)*at < ' ' || strchr("'\\", *at) != NULL ? "\\x%02x" : "%c", *at);
    gni_text_add(out, "';\n");
}

void gni_xgn_define_plain_names(xgn_writer *writer)
{
    const gn_net *net = writer->net;
    for (gn_index i = 0; i < gn_net_param_count(net); i++)
        define_param(&writer->definitions, gn_net_param(net, i));
    for (gn_index i = 0; i < gn_net_predicate_count(net); i++) {
        const gn_predicate_spec *named = gn_net_predicate(net, i);
        const char *script = named->test.script != NULL ? named->test.script : named->id;
        if (named->test.script == NULL && !is_function_name(net, script))
            gni_xgn_refuse_to_write(writer, named->id, "has words but no code, which plain XGN needs");
        gni_text_printf(&writer->definitions, "function xgn_predicate%u(token) {\n  ", i + 1);
        add_test(writer, script + strspn(script, XML_SPACE));
        gni_text_add(&writer->definitions, "\n}\n");
    }
    if (writer->definitions.count > 0 && gn_net_describe(net)->language == GN_GNTCFL)
        gni_xgn_refuse_to_write(writer, "its parameters and named predicates", "are not part of plain XGN");
}
