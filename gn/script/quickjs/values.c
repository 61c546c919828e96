/* Values on their way into and out of QuickJS, and the twins that stand for its objects on the run's heap. */
#include "gn/script/quickjs/bridge.h"

/* What prelude.js says that a value looks like, unless it gives a text. */
typedef enum shape { SHAPE_VECTOR, SHAPE_RECORD, SHAPE_FUNCTION } shape;

static const js_twin_class *class_of(const gni_object *twin)
{
    return (const js_twin_class *)twin->type;
}

static js_link *link_of(const gni_object *twin)
{
    const js_twin_class *type = class_of(twin);
    gni_tag tag = (gni_tag)(GNI_TAG_STRING + (type - type->js->twin_classes));
    return gni_js_link_find(&type->js->twins, gni_pointer(tag, twin).bits);
}

/* A small BigInt has no address, and needs no identity. */
static uint64_t address_of(JSValueConst value)
{
    return JS_VALUE_HAS_REF_COUNT(value) ? (uintptr_t)JS_VALUE_GET_PTR(value) : 0;
}

static JSValue ask_prelude(gni_js *js, js_helper helper, JSValue value)
{
    JSValue answer = JS_Call(js->context, js->helpers[helper], JS_UNDEFINED, 1, &value);
    return gni_js_succeeded(js, answer) ? answer : JS_UNDEFINED;
}

/* Half of a UTF-16 pair has no UTF-8, so it becomes the replacement character. */
static void replace_surrogates(gni_string *string)
{
    static const char replacement[] = {'\xEF', '\xBF', '\xBD'};
    char *end = string->text + string->length;
    for (char *at = string->text; (at = memchr(at, '\xED', (size_t)(end - at))) != NULL; at++)
        if ((unsigned char)at[1] >= 0xA0)
            memcpy(at, replacement, sizeof replacement);
}

static gn_value text_of(gni_js *js, JSValueConst value)
{
    size_t length;
    const char *text = JS_ToCStringLen(js->context, &length, value);
    if (text == NULL) {
        gni_js_succeeded(js, JS_EXCEPTION);
        return GNI_UNDEFINED;
    }
    gn_value result = gni_make_text(js->vm, text, length);
    JS_FreeCString(js->context, text);
    if (gni_is_text(result))
        replace_surrogates(gni_address(result));
    return result;
}

/* Frees the value, which may be an exception. */
static gn_value take_value(gni_js *js, JSValue value)
{
    gn_value result = gni_js_succeeded(js, value) ? js_to_value(js, value) : GNI_UNDEFINED;
    JS_FreeValue(js->context, value);
    gni_value_escapes(result);
    return result;
}

static void fill_vector(gni_js *js, gni_array *vector, JSValue original)
{
    JSValue items = JS_GetClassID(original) == js->array_class ? JS_DupValue(js->context, original)
                                                               : ask_prelude(js, JS_ITEMS_OF, original);
    double length = gni_as_number(take_value(js, JS_GetProperty(js->context, items, js->length)));
    vector->count = 0;
    if (length > 0 && length <= UINT32_MAX && gni_array_reserve(js->vm->heap, vector, (size_t)length))
        for (uint32_t i = 0; i < length; i++)
            gni_add_item(js->vm, vector, take_value(js, JS_GetPropertyUint32(js->context, items, i)));
    JS_FreeValue(js->context, items);
}

static void fill_record(gni_js *js, gni_record *record, JSValue original)
{
    JSContext *context = js->context;
    JSPropertyEnum *names;
    uint32_t count;
    record->count = record->deleted = 0;
    gni_map_release(&record->index);
    if (JS_GetOwnPropertyNames(context, &names, &count, original, JS_GPN_STRING_MASK | JS_GPN_ENUM_ONLY) < 0) {
        gni_js_succeeded(js, JS_EXCEPTION);
        return;
    }
    for (uint32_t i = 0; i < count; i++) {
        gn_value name = take_value(js, JS_AtomToString(context, names[i].atom));
        gn_value value = take_value(js, JS_GetProperty(context, original, names[i].atom));
        if (gni_is_text(name))
            gni_record_set(js->vm->heap, record, gni_address(name), value);
        JS_FreeAtom(context, names[i].atom);
    }
    js_free(context, names);
}

static void fill_twin(void *twin)
{
    gni_js *js = class_of(twin)->js;
    const js_link *link = link_of(twin);
    js->host_depth++;
    if (gni_tag_of(link->ours) == GNI_TAG_ARRAY)
        fill_vector(js, twin, link->theirs);
    else
        fill_record(js, twin, link->theirs);
    js->host_depth--;
}

static void refresh_twin(gni_object *twin)
{
    gni_js *js = class_of(twin)->js;
    js_link *link = link_of(twin);
    if (link->stamp == js->generation)
        return;
    link->stamp = js->generation;
    gni_js_perform(js, fill_twin, twin);
}

typedef struct copying {
    gni_object *twin;
    gn_value copy;
} copying;

static void make_copy(void *argument)
{
    copying *task = argument;
    gni_js *js = class_of(task->twin)->js;
    js->host_depth++;
    task->copy = take_value(js, ask_prelude(js, JS_COPY_OF, link_of(task->twin)->theirs));
    js->host_depth--;
}

static gn_value copy_twin(gni_object *twin)
{
    copying task = {twin, GNI_UNDEFINED};
    gni_js_perform(class_of(twin)->js, make_copy, &task);
    return task.copy;
}

static void release_twin(gni_object *twin)
{
    const js_twin_class *type = class_of(twin);
    js_link link = *link_of(twin);
    gni_js_link_remove(&type->js->twins, link.key);
    gni_js_link_remove(&type->js->twins, address_of(link.theirs));
    if (!type->js->is_broken)
        JS_FreeValue(type->js->context, link.theirs);
    if (type->plain->release != NULL)
        type->plain->release(twin);
}

/* Makes `ours`, an ordinary object of the run's heap, the twin of `theirs`. */
static bool pair_up(gni_js *js, gn_value ours, JSValueConst theirs)
{
    js_link link = {ours.bits, ours, theirs, 0}, reverse = {address_of(theirs), ours, theirs, 0};
    if (!gni_js_link_add(&js->twins, link) ||
        (JS_VALUE_HAS_REF_COUNT(theirs) && !gni_js_link_add(&js->twins, reverse))) {
        gni_js_link_remove(&js->twins, link.key);
        js->vm->heap->on_failure(js->vm->heap->owner, GN_ERR_MEMORY);
        return false;
    }
    JS_DupValue(js->context, theirs);
    gni_object *twin = gni_address(ours);
    bool has_contents = gni_tag_of(ours) == GNI_TAG_ARRAY || gni_tag_of(ours) == GNI_TAG_RECORD;
    js_twin_class *type = &js->twin_classes[gni_tag_of(ours) - GNI_TAG_STRING];
    *type = (js_twin_class){*twin->type, twin->type, js};
    type->type.release = release_twin;
    type->type.refresh = has_contents ? refresh_twin : NULL;
    type->type.copy = has_contents ? copy_twin : NULL;
    twin->type = &type->type;
    return true;
}

static gn_value make_function(gni_js *js)
{
    static const gni_class type = {.name = "a function"};
    gni_script_object *function = gni_heap_alloc(js->vm->heap, &type, sizeof *function);
    if (function != NULL)
        function->kind = GNI_KIND_FOREIGN;
    return gni_object_value(GNI_TAG_OBJECT, function);
}

static gn_value make_twin(gni_js *js, JSValueConst value)
{
    JSClassID class_id = JS_GetClassID(value);
    JSValue answer = class_id == js->array_class    ? JS_NewInt32(js->context, SHAPE_VECTOR)
                     : class_id == js->object_class ? JS_NewInt32(js->context, SHAPE_RECORD)
                                                    : ask_prelude(js, JS_SHAPE_OF, value);
    if (JS_VALUE_GET_TAG(answer) != JS_TAG_INT)
        return take_value(js, answer);
    switch ((shape)JS_VALUE_GET_INT(answer)) {
    case SHAPE_VECTOR:
        return gni_make_vector(js->vm, NULL, 0);
    case SHAPE_RECORD:
        return gni_object_value(GNI_TAG_RECORD, gni_record_create(js->vm->heap));
    default:
        return make_function(js);
    }
}

gn_value gni_js_to_other(gni_js *js, JSValueConst value)
{
    if (js->is_broken)
        return GNI_UNDEFINED;
    if (JS_IsNumber(value))
        return gn_number(JS_VALUE_GET_FLOAT64(value));
    if (JS_IsString(value))
        return text_of(js, value);
    if (JS_IsNull(value) || JS_IsUndefined(value))
        return JS_IsNull(value) ? GNI_NULL : GNI_UNDEFINED;
    gn_value ours = js_unwrap(js, value);
    if (!gni_same(ours, GNI_ABSENT))
        return gni_js_keep_view(js, ours);
    const js_link *link = gni_js_link_find(&js->twins, address_of(value));
    if (link != NULL)
        return link->ours;
    ours = make_twin(js, value);
    return gni_is_object(ours) && pair_up(js, ours, value) ? ours : GNI_UNDEFINED;
}

static bool add_contents(gni_js *js, JSValueConst target, gn_value source, uint64_t first_fresh)
{
    for (size_t i = 0, count = gn_value_length(source); i < count; i++) {
        JSValue item = js_from_value(js, gn_value_item(source, i), first_fresh);
        const char *name = gn_value_field_name(source, i);
        if (JS_IsException(item) ||
            (name != NULL ? JS_DefinePropertyValueStr(js->context, target, name, item, JS_PROP_C_W_E)
                          : JS_DefinePropertyValueUint32(js->context, target, (uint32_t)i, item, JS_PROP_C_W_E)) < 0)
            return false;
    }
    return true;
}

/* From now on the script's copy is the real thing. Such a value comes from a file, a builtin or C, so it has no cycle.
 */
static JSValue adopt(gni_js *js, gn_value value, uint64_t first_fresh)
{
    JSValue result = gni_tag_of(value) == GNI_TAG_ARRAY ? JS_NewArray(js->context) : JS_NewObject(js->context);
    bool is_fresh = ((const gni_object *)gni_address(value))->serial >= first_fresh;
    if (!JS_IsException(result) && add_contents(js, result, value, first_fresh) &&
        (is_fresh || pair_up(js, value, result)))
        return result;
    JS_FreeValue(js->context, result);
    return gni_js_abandon(js);
}

JSValue gni_js_from_other(gni_js *js, gn_value value, uint64_t first_fresh)
{
    gni_tag tag = gni_tag_of(value);
    if (tag == GNI_TAG_CONSTANT)
        return gni_same(value, GNI_UNDEFINED) ? JS_UNDEFINED
               : gni_same(value, GNI_NULL)    ? JS_NULL
                                              : JS_NewBool(js->context, gni_truthy(value));
    const gni_object *object = gni_address(value);
    if (tag == GNI_TAG_RECORD && object->type->release == release_twin && gni_js_watch_fields(js))
        return ask_prelude(js, JS_WATCHER_OF, link_of(object)->theirs);
    if (tag != GNI_TAG_STRING)
        gni_js_note_object(js);
    if (gni_is_object(value) && object->type->release == release_twin)
        return JS_DupValue(js->context, link_of(object)->theirs);
    if (tag == GNI_TAG_STRING)
        return JS_NewStringLen(js->context, ((const gni_string *)object)->text, ((const gni_string *)object)->length);
    return tag == GNI_TAG_ARRAY || tag == GNI_TAG_RECORD ? adopt(js, value, first_fresh) : gni_js_wrap(js, value);
}
