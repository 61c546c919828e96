/* Setting up a run's interpreter, with the builtins and the model's parameters as its globals. */
#include "gn/script/quickjs/bridge.h"

#include "gn/script/js/words.h"
#include "gn/script/quickjs/prelude.js.h"

#include <stdlib.h>
#include <sys/resource.h>

/* Room for about as many nested calls as the subset allows. */
enum { MOST_STACK = 4 << 20 };

static size_t stack_allowance(void)
{
    struct rlimit stack;
    /* Without a limit, threads get stacks of 2 MiB. */
    if (getrlimit(RLIMIT_STACK, &stack) != 0 || stack.rlim_cur == RLIM_INFINITY)
        return JS_DEFAULT_STACK_SIZE;
    return stack.rlim_cur / 2 < MOST_STACK ? stack.rlim_cur / 2 : MOST_STACK;
}

static void track_rejection(JSContext *context, JSValueConst promise, JSValueConst reason, JS_BOOL is_handled,
                            void *user)
{
    (void)promise;
    gni_js *js = user;
    if (is_handled ? !JS_SameValue(context, js->rejection, reason) : !JS_IsUninitialized(js->rejection))
        return;
    JS_FreeValue(context, js->rejection);
    js->rejection = is_handled ? JS_UNINITIALIZED : JS_DupValue(context, reason);
}

static JSClassID class_of(JSContext *context, JSValue sample)
{
    JSClassID class_id = JS_GetClassID(sample);
    JS_FreeValue(context, sample);
    return class_id;
}

static bool define_methods(gni_js *js)
{
    JSValue common = js->methods[GNI_KIND_NOTHING] = JS_NewObject(js->context);
    JS_SetClassProto(js->context, js->wrapper_class, JS_DupValue(js->context, common));
    for (gni_kind kind = GNI_KIND_TOKEN; kind < GNI_KIND_COUNT; kind++) {
        js->methods[kind] = JS_NewObjectProto(js->context, common);
        if (!gni_js_define_builtins(js, js->methods[kind], gni_interface_of(kind)->members, kind))
            return false;
    }
    return true;
}

/* They stand behind the global object, so that a model may use their names for things of its own. */
static bool define_globals(gni_js *js)
{
    JSValue builtins = JS_NewObject(js->context);
    return !JS_IsException(builtins) && gni_js_define_builtins(js, builtins, gni_run_globals, GNI_KIND_NOTHING) &&
           gni_js_define_builtins(js, builtins, gni_distributions, GNI_KIND_NOTHING) &&
           JS_SetPrototype(js->context, js->global, builtins) >= 0;
}

static bool run_prelude(gni_js *js)
{
    JSContext *context = js->context;
    JSValue arguments[] = {
        js->methods[GNI_KIND_NOTHING],
        js->methods[GNI_KIND_PLACE],
        gni_js_wrap(js, gni_builtin_handle(gni_find_builtin(gni_run_globals, "gn"))),
        JS_NewString(context, js->vm->program->fused_names),
        gni_js_function_of(js, &gni_syntax_token_at),
        gni_js_function_of(js, &gni_syntax_token_count),
        gni_js_function_of(js, gni_find_builtin(gni_math_members, "random")),
        gni_js_function_of(js, gni_find_builtin(gni_standard_globals, "String")),
        gni_js_function_of(js, gni_find_builtin(gni_standard_globals, "Number")),
        gni_js_function_of(js, &gni_js_operate),
        gni_js_function_of(js, &gni_js_field_changed),
        gni_js_function_of(js, &gni_js_read_unwatched),
    };
    JSValue prelude = JS_Eval(context, prelude_js, sizeof prelude_js - 1, "<prelude>", JS_EVAL_TYPE_GLOBAL);
    JSValue helpers =
        JS_IsException(prelude) ? prelude : JS_Call(context, prelude, JS_UNDEFINED, GNI_LENGTH(arguments), arguments);
    for (js_helper helper = 0; helper < JS_HELPER_COUNT && !JS_IsException(helpers); helper++)
        js->helpers[helper] = JS_GetPropertyUint32(context, helpers, helper);
    return !JS_IsException(helpers);
}

static bool compile(gni_js *js, const char *source, const char *file, JSValue *code)
{
    *code = JS_Eval(js->context, source, strlen(source), file, JS_EVAL_FLAG_COMPILE_ONLY);
    return !JS_IsException(*code);
}

/* All at once, since later on neither a want of memory nor the run's limit may strike within the compiler. */
static bool compile_scripts(gni_js *js)
{
    const gni_program *program = js->vm->program;
    bool compiled = compile(js, program->source, JS_CODE_FILE, &js->code);
    for (size_t i = 0; compiled && i < program->routines.count; i++)
        compiled = compile(js, program->routines.items[i]->source, JS_ATTRIBUTE_FILE, &js->functions[i].value);
    return compiled;
}

typedef struct creation {
    gni_js *js;
    gni_text parameters; /* As code. */
    bool succeeded;
} creation;

static bool define_parameters(gni_js *js, const gni_text *code)
{
    return !JS_IsException(
        JS_Eval(js->context, gni_text_string(code), code->count, "<parameters>", JS_EVAL_TYPE_GLOBAL));
}

/* What this makes lasts as long as the run, so it keeps no account of references. */
static void set_up(void *argument)
{
    creation *task = argument;
    gni_js *js = task->js;
    if ((js->runtime = gni_js_new_runtime(&js->pool, js)) == NULL ||
        (js->context = gni_js_new_context(js->runtime)) == NULL)
        return;
    JS_SetRuntimeOpaque(js->runtime, js);
    JS_SetContextOpaque(js->context, js);
    JS_SetHostPromiseRejectionTracker(js->runtime, track_rejection, js);
    js->global = JS_GetGlobalObject(js->context);
    js->length = JS_NewAtom(js->context, "length");
    js->array_class = class_of(js->context, JS_NewArray(js->context));
    js->object_class = class_of(js->context, JS_NewObject(js->context));
    task->succeeded = gni_js_define_wrappers(js) && define_methods(js) && define_globals(js) && run_prelude(js) &&
                      gni_js_guard_array_methods(js) && define_parameters(js, &task->parameters) && compile_scripts(js);
}

static bool mentions_compiler(const char *source)
{
    return gni_find_word(source, "eval") != NULL || gni_find_word(source, "Function") != NULL ||
           strstr(source, ".constructor") != NULL;
}

static bool may_compile(const gni_program *program)
{
    bool found = mentions_compiler(program->source);
    for (size_t i = 0; i < program->routines.count && !found; i++)
        found = mentions_compiler(program->routines.items[i]->source);
    return found;
}

gni_js *gni_js_create(gni_vm *vm)
{
    gni_js *js = calloc(1, sizeof *js);
    if (js == NULL)
        return NULL;
    js->vm = vm;
    js->rejection = JS_UNINITIALIZED;
    js->generation = 1;
    js->functions = calloc(vm->program->routines.count + 1, sizeof *js->functions);
    creation task = {.js = js};
    const gni_scripts *scripts = gni_host_of(vm->sim)->scripts;
    for (size_t i = 0; i < scripts->params.count; i++)
        gni_write_parameter(&task.parameters, &scripts->params.items[i]);
    if (js->functions != NULL && !task.parameters.failed)
        gni_js_guard(&js->pool, set_up, &task);
    free(task.parameters.items);
    if (!task.succeeded) {
        gni_js_destroy(js);
        return NULL;
    }
    JS_SetMaxStackSize(js->runtime, stack_allowance());
    JS_SetInterruptHandler(js->runtime, gni_js_interrupt, js);
    js->limited = true;
    js->may_compile = may_compile(vm->program);
    return js;
}

void gni_js_destroy(gni_js *js)
{
    if (js == NULL)
        return;
    gni_js_release_pool(&js->pool);
    free(js->functions);
    free(js->wrappers.slots);
    free(js->twins.slots);
    free(js);
}
