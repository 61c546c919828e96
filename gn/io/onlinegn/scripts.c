/* A net's scripts as OnlineGN's `code`, and the names by which its parts call them. */
#include "gn/io/onlinegn/writer.h"

#include "base/json.h"
#include "base/utf8.h"
#include "gn/io/onlinegn/adapter.js.h"
#include "gn/script/js/words.h"
#include "gn/script/quickjs/engine.h"

#include <stdlib.h>

/* An editor may have changed the spaces, or the ends of lines. */
static bool is_same_but_for_spaces(const char *a, const char *b)
{
    for (;; a++, b++) {
        a += strspn(a, " \t\r\n");
        b += strspn(b, " \t\r\n");
        if (*a != *b || *a == '\0')
            return *a == *b;
    }
}

cJSON *gni_onlinegn_arguments(onlinegn_writer *writer, const char *script, const char *opening)
{
    script = gni_utf8_skip_spaces(script != NULL ? script : "");
    const char *end = strrchr(script, ')');
    if (strncmp(script, opening, strlen(opening)) != 0 || end == NULL || *gni_utf8_skip_spaces(end + 1) != '\0')
        return NULL;
    const char *start = script + strlen(opening);
    start += *start == ',';
    gni_text list = {0};
    gni_text_printf(&list, "[%.*s]", (int)(end - start), start);
    gni_parsed_json arguments = gni_parse_json(gni_text_string(&list), list.count);
    if (list.failed || arguments.out_of_memory)
        gni_report_no_memory(&writer->problems);
    free(list.items);
    return arguments.root;
}

bool gni_onlinegn_is_native(onlinegn_writer *writer)
{
    const gn_net *net = writer->net;
    cJSON *start = gni_onlinegn_arguments(writer, net->spec.on_start.script, ONLINEGN_START);
    bool starts = start != NULL;
    cJSON_Delete(start);
    return starts && net->scripts.code.count > 0 &&
           is_same_but_for_spaces(net->scripts.code.items[0].text, gni_onlinegn_conventions()) &&
           net->spec.on_step.script != NULL && is_same_but_for_spaces(net->spec.on_step.script, ONLINEGN_END_STEP);
}

static const char *native_name(onlinegn_writer *writer, const gni_function *function, int which)
{
    cJSON *arguments = gni_onlinegn_arguments(writer, function->spec->script,
                                              function->role == GNI_ROLE_TEST ? ONLINEGN_TEST : ONLINEGN_ARRIVE);
    const char *name = gni_arena_string(&writer->arena, cJSON_GetStringValue(cJSON_GetArrayItem(arguments, which)));
    if (arguments == NULL)
        gni_report(&writer->problems, GN_ERROR, function->spec->origin,
                   "OnlineGN cannot express the %s of '%.200s': in a model from there, it must be a call of %s)",
                   function->attribute, function->owner,
                   function->role == GNI_ROLE_TEST ? ONLINEGN_TEST ", \"NAME\"" : ONLINEGN_ARRIVE ", \"NAME\"");
    cJSON_Delete(arguments);
    return name;
}

/* A function that an attribute only names keeps its name. */
static const char *invent_name(onlinegn_writer *writer, const gni_function *function)
{
    const char *text = gni_utf8_skip_spaces(function->spec->script);
    size_t length = gni_word_length(text);
    bool is_word = *gni_utf8_skip_spaces(text + length) == '\0';
    gni_text name = {0};
    if (is_word && function->kind == GNI_SCRIPT)
        gni_text_append(&name, text, length);
    else
        gni_text_printf(&name, "%s_%zu", function->attribute, writer->names.count + 1);
    const char *kept = gni_arena_string(&writer->arena, gni_text_string(&name));
    writer->arena.failed |= name.failed;
    free(name.items);
    return kept;
}

const char *gni_onlinegn_function_name(onlinegn_writer *writer, const gni_function *function, int which)
{
    if (function == NULL || (!writer->is_native && which > 0))
        return NULL;
    if (writer->is_native)
        return native_name(writer, function, which);
    const char *text = function->spec->script;
    gni_map *known = &writer->function_names[function->role == GNI_ROLE_TEST];
    uint32_t index = gni_map_find(known, text, strlen(text));
    if (index != GNI_NOT_FOUND)
        return writer->names.items[index];
    const char *name = invent_name(writer, function);
    if (name == NULL || !GNI_PUSH(writer->names, name) ||
        !gni_map_set(known, text, strlen(text), (uint32_t)writer->names.count - 1)) {
        writer->arena.failed = true;
        return NULL;
    }
    gni_text_printf(&writer->functions, "  %s: function (token) { return ", name);
    gni_js_write_function(&writer->functions, function);
    gni_text_add(&writer->functions, "(asXgnToken(token)); },\n");
    return name;
}

void gni_onlinegn_write_code(const onlinegn_writer *writer, gni_text *code)
{
    const gn_net *net = writer->net;
    if (!writer->is_native)
        gni_text_add(code, "this.globalObj = (function (asXgnToken, print) {\n");
    for (size_t i = 0; i < net->scripts.params.count; i++)
        gni_write_parameter(code, &net->scripts.params.items[i]);
    for (size_t i = writer->is_native; i < net->scripts.code.count; i++)
        gni_text_printf(code, "%s%s", net->scripts.code.items[i].text,
                        writer->is_native && i + 1 == net->scripts.code.count ? "" : "\n;\n");
    if (!writer->is_native)
        gni_text_printf(code, "return {\n%s};\n})(\n%s, console.log);\n", gni_text_string(&writer->functions),
                        adapter_js);
    code->failed |= writer->functions.failed;
}
