/* Calls from the engine into QuickJS, their limits, and their failures. */
#include "gn/script/quickjs/bridge.h"

#include <stdio.h>
#include <stdlib.h>
#include <time.h>

/* QuickJS interrupts itself after this many jumps and calls. */
enum { STEPS_PER_INTERRUPTION = 10000 };
/* It does not count the work inside its own functions, such as `indexOf`. That is charged by the time that it takes, at
 * a rate so low that other code never is. */
static const double STEPS_PER_SECOND = 5e6;

static double processor_seconds(void)
{
    struct timespec now = {0};
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

int gni_js_interrupt(JSRuntime *runtime, void *user)
{
    (void)runtime;
    gni_js *js = user;
    /* The steps before a call's first interruption may be those of earlier calls. */
    double now = processor_seconds(), elapsed = now - js->polled_at;
    js->polled_at = now;
    if (!isnan(elapsed))
        gni_vm_charge(js->vm, (size_t)fmax(STEPS_PER_INTERRUPTION, elapsed * STEPS_PER_SECOND));
    if (js->vm->fuel < 0 && js->thrown == NULL)
        gni_vm_poll(js->vm);
    return gni_vm_failed(js->vm) || js->refusal != GN_OK;
}

/* Reads "    at NAME (FILE:LINE:COLUMN)" lines, up to the innermost that is the model's. */
static bool read_backtrace(gni_js *js, const char *backtrace, gn_origin *origin, const char **function)
{
    static const char lead[] = "    at ", in_code[] = " (" JS_CODE_FILE ":";
    const char *frame = strstr(backtrace, in_code), *attribute = strstr(backtrace, " (" JS_ATTRIBUTE_FILE);
    if (frame == NULL || (attribute != NULL && attribute < frame))
        return false;
    const char *start = frame;
    while (start > backtrace && start[-1] != '\n')
        start--;
    start += strncmp(start, lead, strlen(lead)) == 0 && frame - start >= (ptrdiff_t)strlen(lead) ? strlen(lead) : 0;
    snprintf(js->function, sizeof js->function, "%.*s", (int)(frame - start), start);
    long line = strtol(frame + strlen(in_code), NULL, 10);
    *origin = gni_js_origin_of(gni_host_of(js->vm->sim)->scripts, line > 0 ? line : 1);
    *function = js->function[0] != '<' ? js->function : NULL;
    return true;
}

/* A property of an error, or NULL. The caller frees it with JS_FreeCString. */
static const char *text_in(gni_js *js, JSValueConst error, const char *name)
{
    JSValue value = JS_IsObject(error) && gni_same(js_unwrap(js, error), GNI_ABSENT)
                        ? JS_GetPropertyStr(js->context, error, name)
                        : JS_UNDEFINED;
    const char *text = JS_IsString(value) ? JS_ToCString(js->context, value) : NULL;
    JS_FreeValue(js->context, value);
    return text;
}

typedef struct whereabouts {
    gni_js *js;
    gn_origin *origin;
    const char **function;
    bool is_found;
} whereabouts;

static void take_backtrace(void *argument)
{
    whereabouts *wanted = argument;
    gni_js *js = wanted->js;
    JSValue error = JS_Call(js->context, js->helpers[JS_ERROR_OF], JS_UNDEFINED, 0, NULL);
    const char *backtrace = text_in(js, error, "stack");
    wanted->is_found = backtrace != NULL && read_backtrace(js, backtrace, wanted->origin, wanted->function);
    JS_FreeCString(js->context, backtrace);
    JS_FreeValue(js->context, error);
}

bool gni_js_locate(gni_js *js, gn_origin *origin, const char **function)
{
    if (js->is_broken)
        return false;
    if (js->thrown != NULL || js->depth == 0)
        return js->thrown != NULL && read_backtrace(js, js->thrown, origin, function);
    whereabouts wanted = {js, origin, function, false};
    js->thrown = "";
    js->limited = false;
    js->is_broken = !gni_js_guard(&js->pool, take_backtrace, &wanted);
    js->limited = true;
    js->thrown = NULL;
    return wanted.is_found;
}

static void fail_with(gni_js *js, JSValueConst thrown)
{
    gni_vm *vm = js->vm;
    gn_status refusal = js->refusal;
    const char *backtrace = text_in(js, thrown, "stack"), *message = text_in(js, thrown, "message");
    js->host_depth++;
    gn_value shown = message == NULL && refusal == GN_OK ? js_to_value(js, thrown) : GNI_UNDEFINED;
    js->thrown = backtrace != NULL ? backtrace : "";
    if (refusal != GN_OK)
        vm->heap->on_failure(vm->heap->owner, refusal);
    else if (message == NULL)
        gni_call_builtin(vm, &gni_syntax_throw, GNI_UNDEFINED, &shown, 1);
    else if (strcmp(message, "stack overflow") == 0)
        gni_sim_fail(vm->sim, GN_ERR_LIMIT, "calls are nested too deeply; is a recursion endless?");
    else
        gni_vm_fail(vm, "%s", message);
    js->thrown = NULL;
    js->host_depth--;
    JS_FreeCString(js->context, backtrace);
    JS_FreeCString(js->context, message);
}

bool gni_js_succeeded(gni_js *js, JSValueConst value)
{
    if (GNI_LIKELY(!JS_IsException(value)))
        return true;
    if (js->is_broken)
        gni_js_abandon(js);
    JSValue thrown = JS_GetException(js->context);
    /* Describing what was thrown may run a getter that throws again. */
    if (js->reporting && !gni_vm_failed(js->vm))
        gni_vm_fail(js->vm, "an exception was thrown that cannot be described");
    js->reporting = true;
    if (!gni_vm_failed(js->vm))
        fail_with(js, thrown);
    JS_FreeValue(js->context, thrown);
    return false;
}

JSValue gni_js_abandon(gni_js *js)
{
    /* Inner work has ended on the spot, and the script that asked for it cannot go on either. */
    if (js->is_broken)
        longjmp(*js->pool.escape, 1);
    return gni_vm_failed(js->vm) ? JS_Throw(js->context, JS_NULL) : JS_EXCEPTION;
}

JSValue gni_js_out_of_memory(gni_js *js)
{
    js->vm->heap->on_failure(js->vm->heap->owner, GN_ERR_MEMORY);
    return gni_js_abandon(js);
}

void gni_js_perform(gni_js *js, void (*work)(void *argument), void *argument)
{
    if (GNI_UNLIKELY(js->is_broken))
        return;
    unsigned depth = js->depth++;
    if (depth == 0) {
        JS_UpdateStackTop(js->runtime);
        js->vm->fuel_at_entry = js->vm->fuel;
        js->polled_at = NAN;
    }
    if (!gni_js_guard(&js->pool, work, argument))
        js->is_broken = true;
    if (depth == 0 && !js->is_broken)
        gni_js_recall_loans(js);
    /* A script may have caught the error, but the limit stands. */
    if (GNI_UNLIKELY(js->refusal != GN_OK))
        js->vm->heap->on_failure(js->vm->heap->owner, js->refusal);
    js->depth = depth;
}

/* Async functions finish within the call that started them, as there is nothing outside to wait for. */
GNI_NOINLINE static void settle_promises(gni_js *js)
{
    JSContext *context;
    while (JS_IsJobPending(js->runtime) && gni_vm_spend(js->vm, 1))
        if (JS_ExecutePendingJob(js->runtime, &context) < 0)
            gni_js_succeeded(js, JS_EXCEPTION);
    if (!JS_IsUninitialized(js->rejection))
        gni_js_succeeded(js, JS_Throw(js->context, JS_DupValue(js->context, js->rejection)));
}

/* Frees the result. */
GNI_INLINE gn_value finish_call(gni_js *js, JSValue result, bool wants_value)
{
    if (GNI_UNLIKELY(JS_IsException(result)))
        gni_js_succeeded(js, result);
    else if (js->depth == 1 && (JS_IsJobPending(js->runtime) || !JS_IsUninitialized(js->rejection)))
        settle_promises(js);
    js->rest.is_unnoted = false;
    js->generation++;
    js->vm->epoch++;
    gn_value value = wants_value && !gni_vm_failed(js->vm) ? js_to_value(js, result) : GNI_UNDEFINED;
    JS_FreeValue(js->context, result);
    return value;
}

/* Spends the code. */
static JSValue evaluate(gni_js *js, JSValue *code)
{
    JSValue spent = *code;
    *code = JS_UNDEFINED;
    return JS_EvalFunction(js->context, spent);
}

static void run_code(void *argument)
{
    gni_js *js = argument;
    finish_call(js, evaluate(js, &js->code), false);
}

void gni_js_start(gni_js *js)
{
    gni_js_perform(js, run_code, js);
}

GNI_NOINLINE static bool prepare_function(gni_js *js, js_function *function, const gni_routine *routine)
{
    function->value = evaluate(js, &function->value);
    JSAtom name = routine->name != NULL ? JS_NewAtom(js->context, routine->name) : JS_ATOM_NULL;
    JSPropertyDescriptor property;
    /* What the code declares cannot be deleted, and no `let` can hide it. */
    if (name != JS_ATOM_NULL && JS_GetOwnProperty(js->context, &property, js->global, name) > 0) {
        function->name = property.flags & JS_PROP_CONFIGURABLE ? JS_ATOM_NULL : name;
        JS_FreeValue(js->context, property.value);
    }
    return gni_js_succeeded(js, function->value);
}

GNI_INLINE JSValue apply(gni_js *js, const js_function *function, JSValue *arguments, int count)
{
    JSValue named = function->name != JS_ATOM_NULL ? JS_GetProperty(js->context, js->global, function->name) : JS_NULL;
    JSValue result = JS_Call(js->context, JS_IsFunction(js->context, named) ? named : function->value, JS_UNDEFINED,
                             count, arguments);
    JS_FreeValue(js->context, named);
    return result;
}

GNI_INLINE gn_value call_routine(gni_js *js, const gni_routine *routine, gn_token *token, gn_token *newcomer)
{
    gni_role role = gni_host_of(js->vm->sim)->probe.function->role;
    js_function *function = &js->functions[routine->index];
    if (gni_vm_failed(js->vm) || (js->host_depth == 0 && !gni_vm_spend(js->vm, 1)) ||
        (GNI_UNLIKELY(!JS_IsObject(function->value)) && !prepare_function(js, function, routine)))
        return finish_call(js, JS_UNDEFINED, false);
    js->rest.is_unnoted = routine->reads_only_token && js->depth == 1;
    if (!js->rest.is_unnoted)
        gni_js_note_call(js);
    JSValue arguments[] = {token != NULL ? gni_js_lend_token(js, token) : JS_UNDEFINED,
                           newcomer != NULL ? gni_js_wrap(js, gni_token_value(newcomer)) : JS_UNDEFINED};
    JSValue result = JS_IsException(arguments[0]) || JS_IsException(arguments[1])
                         ? JS_EXCEPTION
                         : apply(js, function, arguments, (token != NULL) + (newcomer != NULL));
    JS_FreeValue(js->context, arguments[0]);
    JS_FreeValue(js->context, arguments[1]);
    return finish_call(js, result, role == GNI_ROLE_TEST || role == GNI_ROLE_MEASURE);
}

typedef struct engine_call {
    gni_js *js;
    const gni_routine *routine;
    gn_token *token, *newcomer;
    gn_value result;
} engine_call;

static void make_call(void *argument)
{
    engine_call *call = argument;
    call->result = call_routine(call->js, call->routine, call->token, call->newcomer);
}

gn_value gni_js_call(gni_js *js, const gni_routine *routine, gn_token *token, gn_token *newcomer)
{
    engine_call call = {js, routine, token, newcomer, GNI_UNDEFINED};
    gni_js_perform(js, make_call, &call);
    return call.result;
}
