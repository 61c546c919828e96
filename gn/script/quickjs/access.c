/* What scripts do to wrappers and builtins. Each operation converts its operands and hands them to members.h. */
#include "gn/script/quickjs/bridge.h"

#include <stdlib.h>

/** Begins an operation. A safe point, since every value that a script can reach is in a token or a wrapper. */
GNI_INLINE bool begin(gni_js *js)
{
    if (js->host_depth++ == 0) {
        js->generation++;
        return gni_vm_spend(js->vm, 1);
    }
    return !gni_vm_failed(js->vm);
}

GNI_INLINE JSValue end_with(gni_js *js, JSValue result)
{
    js->host_depth--;
    return result;
}

GNI_INLINE JSValue end_with_value(gni_js *js, gn_value value, uint64_t first_fresh)
{
    return end_with(js, gni_vm_failed(js->vm) ? gni_js_abandon(js) : js_from_value(js, value, first_fresh));
}

/** Gives -1 after a failure. */
GNI_INLINE int end_with_answer(gni_js *js, bool answer)
{
    js->host_depth--;
    if (!gni_vm_failed(js->vm))
        return answer;
    gni_js_abandon(js);
    return -1;
}

GNI_NOINLINE static const js_member *learn_member(gni_js *js, js_member *cached, JSAtom atom)
{
    JSValue key = JS_AtomToValue(js->context, atom);
    gn_value name = JS_IsSymbol(key) || !gni_js_succeeded(js, key) ? GNI_NULL : js_to_value(js, key);
    JS_FreeValue(js->context, key);
    if (gni_vm_failed(js->vm))
        return NULL;
    JS_FreeAtom(js->context, cached->atom);
    *cached = (js_member){.atom = JS_DupAtom(js->context, atom),
                          .is_common = JS_HasProperty(js->context, js->methods[GNI_KIND_NOTHING], atom) > 0,
                          .member.key = GN_NO_INDEX};
    if (gni_is_text(name)) {
        gni_string *text = gni_address(name);
        size_t suffix = strlen(JS_FUSED_SUFFIX);
        if (cached->is_common && text->length > suffix &&
            strcmp(text->text + text->length - suffix, JS_FUSED_SUFFIX) == 0) {
            text->text[text->length -= suffix] = '\0';
            cached->path = GNI_PATH_CHARS;
        }
        cached->member = gni_member_named(gni_address(name));
        cached->member.key = gn_net_find_key(gn_sim_net(js->vm->sim), gn_value_text(name));
    }
    return cached;
}

/** Begins an operation on a property. NULL after a failure. */
GNI_INLINE const js_member *begin_with(gni_js *js, JSAtom atom)
{
    js_member *cached = &js->members[atom % JS_CACHED_MEMBERS];
    return !begin(js) ? NULL : GNI_LIKELY(cached->atom == atom) ? cached : learn_member(js, cached, atom);
}

static gn_value name_of(const js_member *named)
{
    return gni_pointer(GNI_TAG_STRING, named->member.name);
}

static gn_token *token_of(gn_value view)
{
    return ((const gni_view *)gni_address(view))->token;
}

/* Whether the access reaches a cell of a token's, as most do. */
GNI_INLINE bool is_cell(gn_value self, const js_member *named)
{
    return gni_tag_of(self) == GNI_TAG_TOKEN && named->member.key < GNI_MAX_CELLS &&
           (named->path == GNI_PATH_CHARS || (named->member.by_kind[GNI_KIND_TOKEN] == NULL && !named->is_common));
}

static JSValue get_property(JSContext *context, JSValueConst wrapper, JSAtom atom, JSValueConst receiver)
{
    gni_js *js = js_of(context);
    const js_member *named = begin_with(js, atom);
    if (named == NULL)
        return end_with(js, gni_js_abandon(js));
    gn_value self = js_unwrap(js, wrapper);
    const gni_member *member = &named->member;
    gn_value cell = is_cell(self, named) ? gni_token_get_cell(js->vm->sim, gni_address(self), member->key) : GNI_ABSENT;
    if (GNI_LIKELY(gni_is_number(cell)))
        return end_with(js, JS_NewFloat64(context, gni_as_number(cell)));
    uint64_t first_fresh = js->vm->heap->serial;
    if (named->path != GNI_PATH_MEMBER)
        return end_with_value(js, gni_get_member(js->vm, self, member, named->path), first_fresh);

    gni_kind kind = gni_kind_of(self);
    const gni_builtin *builtin = member->by_kind[kind];
    bool is_method = named->is_common || (builtin != NULL && builtin->access == GNI_CALLED);
    if (member->name == NULL || (is_method && !gni_has_field(js->vm, self, name_of(named)))) {
        gni_js_note_object(js);
        return end_with(js, JS_GetPropertyInternal(context, js->methods[kind], atom, receiver, false));
    }
    if (builtin != NULL && builtin->run == gni_read_chars)
        return end_with(js, gni_js_lend_view(js, gni_address(self), NULL));
    if (kind == GNI_KIND_CHARS && !gni_same(gni_token_get_named(js->vm->sim, token_of(self), member->name), GNI_ABSENT))
        return end_with(js, gni_js_lend_view(js, token_of(self), member->name));
    return end_with_value(js, gni_get_member(js->vm, self, member, GNI_PATH_MEMBER), first_fresh);
}

/* With NULL for the value, deletes. */
static int store(gni_js *js, JSValueConst wrapper, JSAtom atom, const JSValue *value)
{
    const js_member *named = begin_with(js, atom);
    gn_value self = js_unwrap(js, wrapper);
    if (named != NULL && named->member.name == NULL) {
        gni_vm_fail(js->vm, "%s cannot have a symbol for a name", gni_describe_value(self));
    } else if (named != NULL) {
        gn_value converted = value != NULL ? js_to_value(js, *value) : GNI_ABSENT;
        if (is_cell(self, named))
            gni_token_set_cell(js->vm->sim, gni_address(self), named->member.key, converted);
        else
            gni_set_member(js->vm, self, &named->member, named->path, converted);
    }
    return end_with_answer(js, true);
}

static int set_property(JSContext *context, JSValueConst wrapper, JSAtom atom, JSValueConst value,
                        JSValueConst receiver, int flags)
{
    (void)receiver, (void)flags;
    return store(js_of(context), wrapper, atom, &value);
}

static int define_property(JSContext *context, JSValueConst wrapper, JSAtom atom, JSValueConst value,
                           JSValueConst getter, JSValueConst setter, int flags)
{
    (void)getter, (void)setter;
    if (flags & JS_PROP_HAS_VALUE)
        return store(js_of(context), wrapper, atom, &value);
    JS_ThrowTypeError(context, "a part of the net can only be given values");
    return -1;
}

static int delete_property(JSContext *context, JSValueConst wrapper, JSAtom atom)
{
    return store(js_of(context), wrapper, atom, NULL);
}

static int has_property(JSContext *context, JSValueConst wrapper, JSAtom atom)
{
    gni_js *js = js_of(context);
    const js_member *named = begin_with(js, atom);
    return end_with_answer(js, named != NULL && named->member.name != NULL &&
                                   gni_has_field(js->vm, js_unwrap(js, wrapper), name_of(named)));
}

static int get_own_property(JSContext *context, JSPropertyDescriptor *descriptor, JSValueConst wrapper, JSAtom atom)
{
    int found = has_property(context, wrapper, atom);
    if (found <= 0 || descriptor == NULL)
        return found;
    *descriptor = (JSPropertyDescriptor){JS_PROP_C_W_E, get_property(context, wrapper, atom, wrapper), JS_UNDEFINED,
                                         JS_UNDEFINED};
    return JS_IsException(descriptor->value) ? -1 : 1;
}

static int list_properties(JSContext *context, JSPropertyEnum **list, uint32_t *count, JSValueConst wrapper)
{
    gni_js *js = js_of(context);
    gn_value names = begin(js) ? gni_list_fields(js->vm, js_unwrap(js, wrapper)) : GNI_UNDEFINED;
    *count = 0;
    *list = gni_vm_failed(js->vm) ? NULL : js_mallocz(context, (gn_value_length(names) + 1) * sizeof **list);
    for (; *list != NULL && *count < gn_value_length(names); ++*count)
        (*list)[*count].atom = JS_NewAtom(context, gn_value_text(gn_value_item(names, *count)));
    if (*list == NULL || js->refusal != GN_OK)
        gni_js_succeeded(js, JS_EXCEPTION);
    return end_with_answer(js, false);
}

const JSClassExoticMethods gni_js_wrapper_access = {
    .get_own_property = get_own_property,
    .get_own_property_names = list_properties,
    .delete_property = delete_property,
    .define_own_property = define_property,
    .has_property = has_property,
    .get_property = get_property,
    .set_property = set_property,
};

/* The builtin's address is the function's datum, and the kind of value that it is a method of is its magic number. */
static JSValue call_builtin(JSContext *context, JSValueConst this, int count, JSValueConst *arguments, int kind,
                            JSValue *data)
{
    enum { USUAL_COUNT = 8 };
    gni_js *js = js_of(context);
    const gni_builtin *builtin = (const gni_builtin *)(uintptr_t)JS_VALUE_GET_FLOAT64(data[0]);
    gn_value self = kind != GNI_KIND_NOTHING ? js_unwrap(js, this) : GNI_UNDEFINED;
    if (kind != GNI_KIND_NOTHING && (gni_same(self, GNI_ABSENT) || gni_kind_of(self) != (gni_kind)kind))
        return JS_ThrowTypeError(context, "the method '%s' has been parted from its object", builtin->name);
    gn_value few[USUAL_COUNT], *values = count <= USUAL_COUNT ? few : calloc((size_t)count, sizeof *values);
    if (values == NULL)
        return gni_js_out_of_memory(js);

    if (begin(js) && builtin->most != GNI_ANY_COUNT && count > builtin->most)
        gni_fail_surplus(js->vm, builtin, (size_t)count);
    for (int i = 0; i < count; i++)
        values[i] = js_to_value(js, arguments[i]);
    uint64_t first_fresh = js->vm->heap->serial;
    gn_value result =
        gni_vm_failed(js->vm) ? GNI_UNDEFINED : gni_call_builtin(js->vm, builtin, self, values, (size_t)count);
    if (values != few)
        free(values);
    return end_with_value(js, result, first_fresh);
}

static JSValue refuse_assignment(JSContext *context, JSValueConst this, int count, JSValueConst *arguments, int magic,
                                 JSValue *data)
{
    (void)this, (void)count, (void)arguments, (void)magic;
    const gni_builtin *builtin = (const gni_builtin *)(uintptr_t)JS_VALUE_GET_FLOAT64(data[0]);
    return JS_ThrowTypeError(context, "'%s' is built in and cannot be assigned to", builtin->name);
}

static JSValue make_function(gni_js *js, JSCFunctionData *code, const gni_builtin *builtin, gni_kind kind)
{
    JSValue address = __JS_NewFloat64(js->context, (double)(uintptr_t)builtin);
    return JS_NewCFunctionData(js->context, code, 0, (int)kind, 1, &address);
}

JSValue gni_js_function_of(gni_js *js, const gni_builtin *builtin)
{
    return make_function(js, call_builtin, builtin, GNI_KIND_NOTHING);
}

static bool define_builtin(gni_js *js, JSValueConst owner, const gni_builtin *builtin, gni_kind kind)
{
    JSContext *context = js->context;
    JSValue value = builtin->run != NULL ? make_function(js, call_builtin, builtin, kind) : JS_NewObject(context);
    if (JS_IsException(value) || !gni_js_define_builtins(js, value, builtin->members, GNI_KIND_NOTHING))
        return false;
    if (builtin->access == GNI_CALLED)
        return JS_DefinePropertyValueStr(context, owner, builtin->name, value,
                                         JS_PROP_CONFIGURABLE | JS_PROP_WRITABLE) >= 0;
    JSValue setter = make_function(js, refuse_assignment, builtin, kind);
    JSAtom name = JS_NewAtom(context, builtin->name);
    bool defined = !JS_IsException(setter) && name != JS_ATOM_NULL &&
                   JS_DefinePropertyGetSet(context, owner, name, value, setter, JS_PROP_CONFIGURABLE) >= 0;
    JS_FreeAtom(context, name);
    return defined;
}

bool gni_js_define_builtins(gni_js *js, JSValueConst owner, const gni_builtin *table, gni_kind kind)
{
    for (; table != NULL && table->name != NULL; table++)
        if ((kind == GNI_KIND_NOTHING || table->access == GNI_CALLED) && !define_builtin(js, owner, table, kind))
            return false;
    return true;
}
