/* The life of wrappers. A value has at most one at a time, so that `===` and the keys of a Map mean what they should.
 */
#include "gn/script/quickjs/bridge.h"

#include <assert.h>

static_assert(sizeof(void *) == sizeof(gn_value), "a wrapper keeps its value in place of a pointer");

static void point_at(JSValue wrapper, gn_value value)
{
    JS_SetOpaque(wrapper, (void *)(uintptr_t)value.bits);
}

static void forget_wrapper(JSRuntime *runtime, JSValue wrapper)
{
    gni_js *js = JS_GetRuntimeOpaque(runtime);
    gni_js_link_remove(&js->wrappers, js_unwrap(js, wrapper).bits);
}

bool gni_js_define_wrappers(gni_js *js)
{
    /* JS_NewClassID would draw on a global of the process. */
    for (js->wrapper_class = 1; JS_IsRegisteredClass(js->runtime, js->wrapper_class);)
        js->wrapper_class++;
    JSClassDef type = {"Object", forget_wrapper, .exotic = (JSClassExoticMethods *)&gni_js_wrapper_access};
    for (js_loan loan = 0; loan < JS_LOAN_COUNT; loan++)
        js->loans[loan].wrapper = JS_UNDEFINED;
    return JS_NewClass(js->runtime, js->wrapper_class, &type) == 0;
}

/* Lists a wrapper that may outlive the call, which keeps its value from the collector. */
static bool enlist(gni_js *js, JSValue wrapper, gn_value value)
{
    gni_value_escapes(value);
    return gni_js_link_add(&js->wrappers, (js_link){value.bits, value, wrapper, 0});
}

JSValue gni_js_wrap(gni_js *js, gn_value value)
{
    if (js->loans[JS_LENT_TOKEN].is_out && gni_same(js->loans[JS_LENT_TOKEN].value, value))
        return JS_DupValue(js->context, js->loans[JS_LENT_TOKEN].wrapper);
    const js_link *link = gni_js_link_find(&js->wrappers, value.bits);
    if (link != NULL)
        return JS_DupValue(js->context, link->theirs);
    JSValue wrapper = JS_NewObjectClass(js->context, (int)js->wrapper_class);
    if (JS_IsException(wrapper))
        return wrapper;
    point_at(wrapper, value);
    if (enlist(js, wrapper, value))
        return wrapper;
    JS_FreeValue(js->context, wrapper);
    return gni_js_out_of_memory(js);
}

static bool is_held(JSValueConst wrapper)
{
    return ((const JSRefCountHeader *)JS_VALUE_GET_PTR(wrapper))->ref_count > 1;
}

/* Turns a loan into an ordinary wrapper. */
static void give_away(gni_js *js, js_loan loan)
{
    gn_value value = js->loans[loan].value;
    if (loan != JS_LENT_TOKEN)
        gni_value_escapes(gni_token_value(((const gni_view *)gni_address(value))->token));
    if (!enlist(js, js->loans[loan].wrapper, value))
        js->vm->heap->on_failure(js->vm->heap->owner, GN_ERR_MEMORY);
    JS_FreeValue(js->context, js->loans[loan].wrapper);
    js->loans[loan].wrapper = JS_UNDEFINED;
    js->loans[loan].is_out = false;
}

static bool prepare_loan(gni_js *js, js_loan loan)
{
    gn_value value = loan != JS_LENT_TOKEN ? gni_view_create(js->vm, NULL, NULL) : GNI_NULL;
    JSValue wrapper =
        gni_same(value, GNI_UNDEFINED) ? gni_js_abandon(js) : JS_NewObjectClass(js->context, (int)js->wrapper_class);
    if (JS_IsException(wrapper))
        return false;
    point_at(wrapper, value);
    js->loans[loan].wrapper = wrapper;
    js->loans[loan].value = value;
    return true;
}

GNI_INLINE bool take_loan(gni_js *js, js_loan loan)
{
    if (js->loans[loan].is_out && is_held(js->loans[loan].wrapper))
        give_away(js, loan);
    return js->loans[loan].is_out = GNI_LIKELY(JS_IsObject(js->loans[loan].wrapper)) || prepare_loan(js, loan);
}

JSValue gni_js_lend_token(gni_js *js, gn_token *token)
{
    gn_value value = gni_token_value(token);
    if (js->loans[JS_LENT_TOKEN].is_out || gni_js_link_find(&js->wrappers, value.bits) != NULL)
        return gni_js_wrap(js, value);
    if (!take_loan(js, JS_LENT_TOKEN))
        return JS_EXCEPTION;
    point_at(js->loans[JS_LENT_TOKEN].wrapper, js->loans[JS_LENT_TOKEN].value = value);
    return JS_DupValue(js->context, js->loans[JS_LENT_TOKEN].wrapper);
}

JSValue gni_js_lend_view(gni_js *js, gn_token *token, const gni_string *name)
{
    js_loan loan = name != NULL ? JS_LENT_CHAR : JS_LENT_CHARS;
    if (!take_loan(js, loan))
        return JS_EXCEPTION;
    gni_view *view = gni_address(js->loans[loan].value);
    view->header.object.serial = js->vm->heap->serial++;
    view->header.kind = name != NULL ? GNI_KIND_CHAR : GNI_KIND_CHARS;
    view->token = token;
    view->name = name;
    return JS_DupValue(js->context, js->loans[loan].wrapper);
}

gn_value gni_js_keep_view(gni_js *js, gn_value value)
{
    for (js_loan loan = JS_LENT_CHARS; loan <= JS_LENT_CHAR; loan++)
        if (js->loans[loan].is_out && gni_same(js->loans[loan].value, value))
            give_away(js, loan);
    return value;
}

void gni_js_recall_loans(gni_js *js)
{
    for (js_loan loan = 0; loan < JS_LOAN_COUNT; loan++) {
        if (!js->loans[loan].is_out)
            continue;
        js->loans[loan].is_out = false;
        if (GNI_UNLIKELY(is_held(js->loans[loan].wrapper)))
            give_away(js, loan);
        else if (loan == JS_LENT_TOKEN)
            point_at(js->loans[loan].wrapper, GNI_NULL);
        else
            ((gni_view *)gni_address(js->loans[loan].value))->token = NULL;
    }
}

void gni_js_mark(gni_js *js)
{
    gni_heap *heap = js->vm->heap;
    for (size_t i = 0; i < js->wrappers.capacity; i++)
        if (js->wrappers.slots[i].key != 0)
            gni_heap_mark(heap, js->wrappers.slots[i].ours);
    for (js_loan loan = JS_LENT_CHARS; loan <= JS_LENT_CHAR; loan++)
        if (JS_IsObject(js->loans[loan].wrapper))
            gni_heap_mark(heap, js->loans[loan].value);
    for (size_t i = 0; i < JS_CACHED_MEMBERS; i++)
        gni_heap_mark(heap, gni_object_value(GNI_TAG_STRING, js->members[i].member.name));
}
