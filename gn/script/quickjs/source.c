/* Preparing a net's scripts for QuickJS: joining its code, making a function of each attribute, and checking both. */
#include "gn/script/quickjs/bridge.h"

#include "base/utf8.h"
#include "gn/script/compile/compiler.h"
#include "gn/script/js/words.h"

#include <stdio.h>
#include <stdlib.h>

/* How many of an attribute's last statements may be tried as the start of its value. */
enum { MOST_CUTS = 16 };

/** Only ever compiles. */
typedef struct gni_js_checker {
    js_pool pool;
    JSContext *context;
    gni_text source; /* What was last tried. Any want of memory counts as its failure, and ends all trying. */
    bool has_compiled;
    gni_text fused; /* See gni_js_spell_out_idioms. */
    bool may_fuse;
    char complaint[256];
    long line;
} checker;

bool gni_js_available(void)
{
    return true;
}

JSContext *gni_js_new_context(JSRuntime *runtime)
{
    JSContext *context = JS_NewContextRaw(runtime);
    if (context != NULL) {
        JS_AddIntrinsicBaseObjects(context);
        JS_AddIntrinsicEval(context);
        JS_AddIntrinsicStringNormalize(context);
        JS_AddIntrinsicRegExp(context);
        JS_AddIntrinsicJSON(context);
        JS_AddIntrinsicProxy(context);
        JS_AddIntrinsicMapSet(context);
        JS_AddIntrinsicTypedArrays(context);
        JS_AddIntrinsicPromise(context);
    }
    return context;
}

static void make_context(void *argument)
{
    checker *check = argument;
    JSRuntime *runtime = gni_js_new_runtime(&check->pool, NULL);
    check->context = runtime != NULL ? gni_js_new_context(runtime) : NULL;
}

static bool open_checker(checker *check)
{
    *check = (checker){0};
    check->source.failed = !gni_js_guard(&check->pool, make_context, check) || check->context == NULL;
    return !check->source.failed;
}

static void close_checker(checker *check)
{
    gni_js_release_pool(&check->pool);
    free(check->source.items);
    free(check->fused.items);
}

static void note_complaint(checker *check)
{
    JSContext *context = check->context;
    JSValue error = JS_GetException(context);
    JSValue message = JS_GetPropertyStr(context, error, "message"),
            line = JS_GetPropertyStr(context, error, "lineNumber");
    const char *text = JS_IsString(message) ? JS_ToCString(context, message) : NULL;
    snprintf(check->complaint, sizeof check->complaint, "%s", text != NULL ? text : "it cannot be compiled");
    check->line = JS_VALUE_GET_TAG(line) == JS_TAG_INT ? JS_VALUE_GET_INT(line) : 1;
    JS_FreeCString(context, text);
    JS_FreeValue(context, line);
    JS_FreeValue(context, message);
    JS_FreeValue(context, error);
}

static void try_source(void *argument)
{
    checker *check = argument;
    JSValue code = JS_Eval(check->context, gni_text_string(&check->source), check->source.count, JS_CODE_FILE,
                           JS_EVAL_FLAG_COMPILE_ONLY);
    if (JS_IsException(code))
        note_complaint(check);
    JS_FreeValue(check->context, code);
    check->has_compiled = !JS_IsException(code);
}

static bool compiles(checker *check)
{
    check->source.failed = check->source.failed || !gni_js_guard(&check->pool, try_source, check);
    return !check->source.failed && check->has_compiled;
}

#define TRY(check, ...) ((check)->source.count = 0, gni_text_printf(&(check)->source, __VA_ARGS__), compiles(check))

bool gni_js_parses(gni_js_checker **kept, const char *text, bool *out_of_memory)
{
    if (*kept == NULL && (*kept = malloc(sizeof **kept)) != NULL)
        open_checker(*kept);
    checker *check = *kept;
    bool parses = check != NULL && (TRY(check, "(function () {%s\n})", text) || TRY(check, "(%s\n)", text));
    *out_of_memory |= check == NULL || check->source.failed;
    return parses;
}

void gni_js_checker_destroy(gni_js_checker *check)
{
    if (check != NULL)
        close_checker(check);
    free(check);
}

/* Each piece of the code is followed by a line of its own, which ends whatever it has left open. */
gn_origin gni_js_origin_of(const gni_scripts *scripts, long line)
{
    for (size_t i = 0; i < scripts->code.count; i++) {
        const gn_code *piece = &scripts->code.items[i];
        long lines = 1;
        for (const char *at = piece->text; (at = strchr(at, '\n')) != NULL; at++)
            lines++;
        if (line <= lines + 1 || i + 1 == scripts->code.count)
            return (gn_origin){piece->origin.file,
                               gni_first_line(piece->origin) + (int)(line < lines ? line : lines) - 1};
        line -= lines + 1;
    }
    return scripts->spec->origin;
}

static void spell_out(checker *check, gni_text *out, const gni_program *program, const char *script)
{
    gni_text text = {0};
    gni_js_spell_out_operators(&text, program, script);
    gni_js_spell_out_idioms(out, check->may_fuse ? &check->fused : NULL, gni_text_string(&text));
    out->failed |= text.failed;
    free(text.items);
}

static void join_code(checker *check, gni_scripts *scripts, gni_problems *problems)
{
    check->may_fuse = gni_js_may_fuse(scripts);
    scripts->program->may_watch_fields = check->may_fuse && gni_js_may_watch_fields(scripts);
    for (size_t i = 0; i < scripts->code.count; i++) {
        spell_out(check, &check->source, scripts->program, scripts->code.items[i].text);
        gni_text_add(&check->source, "\n;\n");
    }
    scripts->program->source = gni_arena_string(&scripts->program->arena, gni_text_string(&check->source));
    if (!compiles(check) && !check->source.failed)
        gni_report(problems, GN_ERROR, gni_js_origin_of(scripts, check->line), "syntax error: %s", check->complaint);
}

static bool is_function(const char *text)
{
    if (gni_find_word(text, "function") == text || gni_find_word(text, "async") == text)
        return true;
    const char *end = text + gni_word_length(text);
    for (size_t open = 0; *text == '(' && *end != '\0' && (open > 0 || end == text); end++)
        open += *end == '(' ? 1 : *end == ')' ? SIZE_MAX : 0;
    return strncmp(gni_utf8_skip_spaces(end), "=>", 2) == 0;
}

/* Leaves the function in `check->source`, if the statements before the last few and those as an expression make one. */
static bool return_last_value(checker *check, const char *parameters, const char *text, int length)
{
    static const char *const separators[] = {";}", "\n"};
    for (size_t kind = 0; kind < GNI_LENGTH(separators); kind++)
        for (int cut = length, cuts = 0; --cut > 0 && cuts < MOST_CUTS;)
            if (strchr(separators[kind], text[cut - 1]) != NULL && ++cuts > 0 &&
                TRY(check, "(function (%s) {%.*s\nreturn (%.*s\n)})", parameters, cut, text, length - cut, text + cut))
                return true;
    return false;
}

/* Leaves the function in `check->source`, or else a complaint. */
static bool make_function(checker *check, const gni_function *function, const char *text)
{
    bool merges = function->role == GNI_ROLE_MERGE;
    const char *arguments = merges ? "absorber, newcomer" : function->has_token ? "token" : "";
    const char *parameters = merges ? "absorber, newcomer, token = absorber" : arguments;
    int length = (int)strlen(text);
    while (length > 0 && strchr("; \t\r\n", text[length - 1]) != NULL)
        length--;
    if (gni_is_path(text) && TRY(check, "(function (%s) { return typeof %s == 'function' ? %s(%s) : %s })", parameters,
                                 text, text, arguments, text))
        return true;
    if (is_function(text) && TRY(check, "(%.*s\n)", length, text))
        return true;
    bool wants_value = function->role == GNI_ROLE_TEST || function->role == GNI_ROLE_MEASURE;
    if (wants_value && (TRY(check, "(function (%s) { return (%.*s\n)})", parameters, length, text) ||
                        return_last_value(check, parameters, text, length)))
        return true;
    if (!TRY(check, "(function (%s) {%s\n})", parameters, text))
        return false;
    snprintf(check->complaint, sizeof check->complaint, "it needs an expression, or statements that return a value");
    return !wants_value || gni_find_word(text, "return") != NULL;
}

void gni_js_write_function(gni_text *out, const gni_function *function)
{
    checker check;
    out->failed |=
        !open_checker(&check) || !make_function(&check, function, gni_utf8_skip_spaces(function->spec->script));
    gni_text_add(out, gni_text_string(&check.source));
    close_checker(&check);
}

/* A lone name that nothing in the model mentions can only be a slip. */
static bool is_known(const gni_scripts *scripts, const gni_function *function, const char *text, gni_problems *problems)
{
    char name[JS_NAME_SIZE];
    size_t length = gni_word_length(text);
    snprintf(name, sizeof name, "%.*s", (int)length, text);
    if (!gni_is_path(text) || text[length] == '.' || length >= sizeof name ||
        gni_find_word("true false null undefined Infinity NaN time token", name) != NULL ||
        gni_find_word(scripts->program->source, name) != NULL)
        return true;
    for (size_t i = 0; i < scripts->params.count; i++)
        if (strcmp(scripts->params.items[i].name, name) == 0)
            return true;
    gni_suggestion suggestion = {.wanted = name};
    gni_suggest_words(&suggestion, scripts->program->source);
    gni_report(problems, GN_ERROR, function->spec->origin, "the model has no function '%s'%s", name, suggestion.hint);
    return false;
}

/* NULL after a problem. */
static const gni_routine *make_routine(checker *check, gni_scripts *scripts, const gni_function *function,
                                       gni_problems *problems)
{
    gni_program *program = scripts->program;
    gni_text text = {0};
    spell_out(check, &text, program, gni_utf8_skip_spaces(function->spec->script));
    bool known = !text.failed && is_known(scripts, function, gni_utf8_skip_spaces(gni_text_string(&text)), problems);
    bool made = known && make_function(check, function, gni_text_string(&text));
    free(text.items);
    check->source.failed |= text.failed;
    if (known && !made && !check->source.failed)
        gni_report(problems, GN_ERROR, function->spec->origin, "syntax error in '%s': %s", function->attribute,
                   check->complaint);
    gni_routine *routine = made ? gni_arena_alloc(&program->arena, 1, sizeof *routine) : NULL;
    if (routine == NULL)
        return NULL;
    const char *script = gni_utf8_skip_spaces(function->spec->script);
    size_t length = gni_word_length(script);
    *routine = (gni_routine){.name = gni_is_path(script) && script[length] != '.'
                                         ? gni_arena_substring(&program->arena, script, length)
                                         : NULL,
                             .reads_only_token = gni_js_reads_only_token(scripts, script),
                             .parameter_count = GNI_FOREIGN_PARAMETERS,
                             .index = (gn_index)program->routines.count,
                             .source = gni_arena_string(&program->arena, gni_text_string(&check->source))};
    check->source.failed |= !GNI_PUSH(program->routines, routine);
    return check->source.failed ? NULL : routine;
}

static void make_routines(checker *check, gni_scripts *scripts, gni_problems *problems)
{
    for (size_t i = 0; i < scripts->functions.count && problems->errors < GNI_MAX_HINTS && !check->source.failed; i++) {
        gni_function *function = scripts->functions.items[i];
        if (function->kind != GNI_SCRIPT)
            continue;
        bool is_done = function->original != function && function->original->routine != NULL;
        function->routine = is_done ? function->original->routine : make_routine(check, scripts, function, problems);
    }
}

void gni_js_compile(gni_scripts *scripts, gni_problems *problems)
{
    checker check;
    if (open_checker(&check))
        join_code(&check, scripts, problems);
    if (scripts->program->source != NULL)
        make_routines(&check, scripts, problems);
    scripts->program->fused_names = gni_arena_string(&scripts->program->arena, gni_text_string(&check.fused));
    if (scripts->program->source == NULL || check.source.failed || check.fused.failed || scripts->program->arena.failed)
        gni_report_no_memory(problems);
    close_checker(&check);
}
