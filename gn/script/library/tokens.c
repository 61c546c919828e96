/* Tokens and their characteristics, as JavaScript sees them. */
#include "gn/script/vm/vm.h"

#include "gn/script/library/console.h"

static void mark_view(gni_heap *heap, gni_object *object)
{
    const gni_view *self = (gni_view *)object;
    gni_heap_mark(heap, gni_token_value(self->token));
    gni_heap_mark(heap, gni_object_value(GNI_TAG_STRING, self->name));
}

gn_value gni_view_create(gni_vm *vm, gn_token *token, const gni_string *name)
{
    static const gni_class type = {.name = "a characteristic", .mark = mark_view};
    gni_view *self = gni_heap_alloc(vm->heap, &type, sizeof *self);
    if (self != NULL) {
        self->header.kind = name != NULL ? GNI_KIND_CHAR : GNI_KIND_CHARS;
        self->token = token;
        self->name = name;
        gni_value_escapes(gni_token_value(token));
    }
    return gni_object_value(GNI_TAG_OBJECT, self);
}

static gn_token *token_of(gn_value self)
{
    return gni_tag_of(self) == GNI_TAG_TOKEN ? gni_address(self) : ((const gni_view *)gni_address(self))->token;
}

/* The fields of a token, and of its `chars` */

static gn_value get_char_value(gni_vm *vm, gn_value self, const gni_string *name)
{
    return gni_token_get_named(vm->sim, token_of(self), name);
}

static void set_char_value(gni_vm *vm, gn_value self, const gni_string *name, gn_value value)
{
    gni_token_set_named(vm->sim, token_of(self), name, value);
}

static gn_value get_char(gni_vm *vm, gn_value self, const gni_string *name)
{
    return gni_same(get_char_value(vm, self, name), GNI_ABSENT) ? GNI_ABSENT
                                                                : gni_view_create(vm, token_of(self), name);
}

static void list_chars(gni_vm *vm, gn_value self, gni_array *names)
{
    gn_char next;
    for (size_t cursor = 0; gn_token_next_char(vm->sim, token_of(self), &cursor, &next);)
        gni_add_item(vm, names, gni_make_word(vm, next.name));
}

const gni_interface gni_chars_interface = {.get = get_char, .set = set_char_value, .list = list_chars};

/* One characteristic */

static const gni_string *name_of(const gni_call *call)
{
    return ((const gni_view *)gni_vm_read(call->vm, call->self))->name;
}

static gn_value get_name(const gni_call *call)
{
    return gni_pointer(GNI_TAG_STRING, name_of(call));
}

static gn_value set_name(const gni_call *call)
{
    const gni_string *name = gni_text_argument(call, 0);
    if (name != NULL) {
        gni_token_rename_char(call->vm->sim, token_of(call->self), name_of(call), name);
        ((gni_view *)gni_vm_write(call->vm, call->self))->name = name;
    }
    return GNI_UNDEFINED;
}

static gn_value get_value(const gni_call *call)
{
    gn_value value = get_char_value(call->vm, call->self, name_of(call));
    return gni_same(value, GNI_ABSENT) ? gni_fail_missing_char(call->vm, token_of(call->self), name_of(call)->text)
                                       : value;
}

static gn_value set_value(const gni_call *call)
{
    set_char_value(call->vm, call->self, name_of(call), call->arguments[0]);
    return GNI_UNDEFINED;
}

const char *gni_char_type(gn_value value)
{
    gni_kind kind = gni_kind_of(value);
    return kind == GNI_KIND_VECTOR ? "vector" : kind <= GNI_KIND_NUMBER ? "double" : "string";
}

static gn_value get_type(const gni_call *call)
{
    return gni_make_word(call->vm, gni_char_type(get_value(call)));
}

static gn_value get_history(const gni_call *call)
{
    gn_value history = gn_token_history(call->vm->sim, token_of(call->self), name_of(call)->text);
    gni_vm_charge(call->vm, gn_value_length(history));
    return history;
}

static gn_value read_value(const gni_call *call)
{
    if (call->count > 0)
        gni_print_javascript(call);
    if (!gni_ask_for_char(call->vm, token_of(call->self), name_of(call)))
        gni_fail_unanswered(call->vm, name_of(call)->text);
    return get_value(call);
}

static const gni_builtin char_members[] = {
    GNI_PROPERTY("name", get_name, .assign = set_name),
    GNI_PROPERTY("value", get_value, .assign = set_value),
    GNI_PROPERTY("type", get_type),
    GNI_PROPERTY("history", get_history),
    GNI_FUNCTION("read", 0, 1, read_value),
    {0},
};

const gni_interface gni_char_interface = {.members = char_members};

/* `owner.history[key]`, which for a characteristic needs no copy of its history. */
static gn_value history_at(const gni_call *call)
{
    gni_vm *vm = call->vm;
    gn_value owner = call->arguments[0], key = call->arguments[1];
    if (gni_members_of(owner) == char_members) {
        const char *name = ((const gni_view *)gni_vm_read(vm, owner))->name->text;
        double count = (double)gni_token_history_count(vm->sim, token_of(owner), name), index = gni_as_number(key);
        if (gni_is_text(key) && strcmp(gn_value_text(key), "length") == 0)
            return gni_number(count);
        if (index >= 0 && index < count && index == floor(index))
            return gni_token_history_at(vm->sim, token_of(owner), name, (size_t)index);
    }
    return gni_get_index(vm, gni_get_index(vm, owner, gni_make_word(vm, "history")), key);
}

const gni_builtin gni_syntax_history_at = GNI_FUNCTION("history", 2, 2, history_at);

/* The token itself */

static gn_value get_id(const gni_call *call)
{
    return gni_concatenate(call->vm, &call->self, 1);
}

static gn_value get_priority(const gni_call *call)
{
    return gni_number(gn_token_priority(call->vm->sim, token_of(call->self)));
}

static gn_value set_priority(const gni_call *call)
{
    double priority = gni_number_argument(call, 0);
    if (!isnan(priority))
        gn_token_set_priority(call->vm->sim, token_of(call->self), priority);
    return GNI_UNDEFINED;
}

gn_value gni_read_chars(const gni_call *call)
{
    return gni_view_create(call->vm, token_of(call->self), NULL);
}

static gn_value get_host(const gni_call *call)
{
    gn_index place = gni_token_host(call->vm->sim, token_of(call->self));
    return place != GN_NO_INDEX ? gni_handle(GNI_KIND_PLACE, place) : GNI_NULL;
}

static gn_value remove_token(const gni_call *call)
{
    gn_token_remove(call->vm->sim, token_of(call->self));
    call->vm->epoch++;
    return GNI_UNDEFINED;
}

static gn_value set_host(const gni_call *call)
{
    if (gni_same(call->arguments[0], GNI_NULL))
        return remove_token(call);
    gn_index place = gni_place_argument(call, 0);
    if (place != GN_NO_INDEX)
        gni_token_relocate(call->vm->sim, token_of(call->self), place);
    call->vm->epoch++;
    return GNI_UNDEFINED;
}

static gn_value hold(const gni_call *call)
{
    double duration = gni_number_argument(call, 0);
    if (!isnan(duration))
        gn_token_hold(call->vm->sim, token_of(call->self), duration);
    return GNI_UNDEFINED;
}

static gn_value release(const gni_call *call)
{
    gn_token_release(call->vm->sim, token_of(call->self));
    return GNI_UNDEFINED;
}

static gn_value empty_value(const gni_call *call)
{
    const gni_string *type = call->count > 1 ? gni_text_argument(call, 1) : NULL;
    if (type == NULL || strcmp(type->text, "double") == 0)
        return GNI_NULL;
    if (strcmp(type->text, "string") == 0)
        return gni_make_word(call->vm, "");
    if (strcmp(type->text, "vector") == 0)
        return gni_make_vector(call->vm, NULL, 0);
    return gni_vm_fail(call->vm, "a characteristic's type is double, string or vector, not '%s'", type->text);
}

static gn_value add_char(const gni_call *call)
{
    const gni_string *name = gni_text_argument(call, 0);
    gn_value value = empty_value(call);
    double history = call->count > 2 ? gni_number_argument(call, 2) : 1;
    if (gni_vm_failed(call->vm))
        return GNI_UNDEFINED;
    set_char_value(call->vm, call->self, name, value);
    if (call->count > 2)
        gni_token_set_history(call->vm->sim, token_of(call->self), name,
                              history < 0 || history > 0x1p53 ? SIZE_MAX : (size_t)fmax(history, 1));
    return gni_view_create(call->vm, token_of(call->self), name);
}

static gn_value delete_char(const gni_call *call)
{
    const gni_string *name = gni_text_argument(call, 0);
    if (name != NULL)
        set_char_value(call->vm, call->self, name, GNI_ABSENT);
    return GNI_UNDEFINED;
}

gn_value gni_admit_token(const gni_call *call, gn_token *token, gn_index place, size_t first_pair, bool run_function)
{
    gni_vm *vm = call->vm;
    if (call->count > first_pair && (call->count - first_pair) % 2 != 0)
        gni_vm_fail(vm, "'%s' needs a value after each characteristic's name", call->builtin->name);
    for (size_t i = first_pair; i < call->count && !gni_vm_failed(vm); i += 2) {
        const gni_string *name = gni_text_argument(call, i);
        if (name != NULL)
            gni_token_set_named(vm->sim, token, name, call->arguments[i + 1]);
    }
    if (gni_vm_pin(vm, gni_token_value(token)))
        gni_token_insert(vm->sim, token, place, run_function);
    vm->epoch++;
    gni_vm_charge(vm, 16);
    return gni_token_value(token);
}

static gn_value split(const gni_call *call)
{
    gn_sim *sim = call->vm->sim;
    gn_index place = gni_token_host(sim, token_of(call->self));
    const gni_string *id = gni_to_string(call->vm, call->count > 0 ? call->arguments[0] : call->self);
    if (place == GN_NO_INDEX || id == NULL)
        return gni_vm_fail(call->vm, "a token that is outside the net cannot split");
    return gni_admit_token(call, gni_token_draft(sim, id->text, token_of(call->self)), place, 1, false);
}

static const gni_builtin token_members[] = {
    GNI_PROPERTY("id", get_id),
    GNI_PROPERTY("priority", get_priority, .assign = set_priority),
    GNI_PROPERTY("chars", gni_read_chars),
    GNI_PROPERTY("host", get_host, .assign = set_host),
    GNI_FUNCTION("hold", 1, 1, hold),
    GNI_FUNCTION("release", 0, 0, release),
    GNI_FUNCTION("remove", 0, 0, remove_token),
    GNI_FUNCTION("addChar", 1, 3, add_char),
    GNI_FUNCTION("delChar", 1, 1, delete_char),
    GNI_FUNCTION("split", 0, 1, split),
    {0},
};

const gni_interface gni_token_interface = {token_members, get_char_value, set_char_value, list_chars};
