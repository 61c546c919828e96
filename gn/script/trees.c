#include "gn/script/trees.h"

gni_tree gni_parse_tree(gni_arena *arena, gn_language language, const char *text, gn_origin origin)
{
    gni_syntax syntax = {.arena = *arena};
    gni_node *block =
        (language == GN_GNTCFL ? gni_parse_gntcfl : gni_parse_javascript)(&syntax, text, gni_first_line(origin));
    *arena = syntax.arena;
    if (syntax.fault == GNI_FAULT_NONE)
        return (gni_tree){text, origin, .block = block};
    const char *message = gni_arena_string(arena, syntax.message);
    arena->failed |= syntax.fault == GNI_FAULT_MEMORY;
    return (gni_tree){text,
                      origin,
                      syntax.is_whole ? block : NULL,
                      arena->failed ? GNI_FAULT_MEMORY : syntax.fault,
                      syntax.line,
                      message != NULL ? message : ""};
}

/* The flow of numbers knows an operator by its place in the original's text, so that is the text to read. */
static gni_tree parse_attribute(gni_arena *arena, const gni_function *function)
{
    return gni_parse_tree(arena, GN_JAVASCRIPT, function->original->spec->script, function->spec->origin);
}

gni_tree gni_attribute_tree(const gni_scripts *scripts, const gni_trees *trees, size_t index, gni_arena *arena)
{
    const gni_function *function = scripts->functions.items[index];
    return function->original == function ? trees->attributes[index] : parse_attribute(arena, function);
}

bool gni_parse_scripts(gni_scripts *scripts, gni_trees *out)
{
    gni_arena *arena = &out->arena;
    out->code = gni_arena_alloc(arena, scripts->code.count, sizeof *out->code);
    out->attributes = gni_arena_alloc(arena, scripts->functions.count, sizeof *out->attributes);
    for (size_t i = 0; i < scripts->code.count && !arena->failed; i++)
        out->code[i] =
            gni_parse_tree(arena, scripts->spec->language, scripts->code.items[i].text, scripts->code.items[i].origin);

    gni_map firsts[GNI_ROLE_MERGE + 1][2] = {0};
    for (uint32_t i = 0; i < scripts->functions.count && !arena->failed; i++) {
        gni_function *function = scripts->functions.items[i];
        if (function->kind != GNI_SCRIPT)
            continue;
        const char *text = function->spec->script;
        gni_map *texts = &firsts[function->role][function->has_token];
        uint32_t first = gni_map_find(texts, text, strlen(text));
        function->original = first != GNI_NOT_FOUND ? scripts->functions.items[first] : function;
        if (first == GNI_NOT_FOUND) {
            out->attributes[i] = parse_attribute(arena, function);
            arena->failed |= !gni_map_set(texts, text, strlen(text), i);
        }
    }
    for (size_t role = 0; role < GNI_LENGTH(firsts); role++) {
        gni_map_release(&firsts[role][false]);
        gni_map_release(&firsts[role][true]);
    }
    return !arena->failed;
}
