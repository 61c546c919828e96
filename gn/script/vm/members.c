#include "gn/script/vm/vm.h"

#include <stdlib.h>

gni_member gni_member_named(const gni_string *name)
{
    gni_member member = {.name = name, .key = GN_NO_INDEX};
    for (gni_kind kind = 0; kind < GNI_KIND_COUNT; kind++)
        member.by_kind[kind] = gni_find_builtin(gni_interface_of(kind)->members, name->text);
    return member;
}

static const gni_builtin *builtin_for(gn_value object, const gni_member *member)
{
    gni_kind kind = gni_kind_of(object);
    return kind == GNI_KIND_BUILTIN ? gni_find_builtin(gni_members_of(object), member->name->text)
                                    : member->by_kind[kind];
}

gn_value gni_fail_missing_char(gni_vm *vm, const gn_token *token, const char *name)
{
    gni_suggestion suggestion = {.wanted = name};
    gn_char other;
    for (size_t cursor = 0; gn_token_next_char(vm->sim, token, &cursor, &other);)
        gni_suggest(&suggestion, other.name);
    return gni_vm_fail(vm, "the token '%s' has no characteristic '%s'%s", gn_token_id(vm->sim, token), name,
                       suggestion.hint);
}

gn_value gni_fail_surplus(gni_vm *vm, const gni_builtin *builtin, size_t count)
{
    return gni_vm_fail(vm, "'%s' takes at most %d argument%s, not %zu", builtin->name, builtin->most,
                       builtin->most == 1 ? "" : "s", count);
}

static gn_value get_field(gni_vm *vm, gn_value object, const gni_string *name)
{
    const gni_interface *interface = gni_interface_of(gni_kind_of(object));
    return interface->get != NULL ? interface->get(vm, object, name) : GNI_ABSENT;
}

/* `builtin` is the object's fixed member of that name, if it has one. */
static gn_value get_named(gni_vm *vm, gn_value object, const gni_string *name, const gni_builtin *builtin)
{
    if (builtin != NULL && builtin->access != GNI_CALLED)
        return gni_call_builtin(vm, builtin, object, NULL, 0);
    gn_value value = get_field(vm, object, name);
    gni_kind kind = gni_kind_of(object);
    if (!gni_same(value, GNI_ABSENT))
        return value;
    if (builtin != NULL && kind == GNI_KIND_BUILTIN)
        return gni_builtin_handle(builtin);
    if (builtin != NULL && kind != GNI_KIND_RECORD)
        return gni_vm_fail(vm, "the method '%s' can only be called", name->text);
    if (kind == GNI_KIND_TOKEN)
        return gni_fail_missing_char(vm, gni_address(object), name->text);
    if (kind == GNI_KIND_NOTHING || (kind <= GNI_KIND_VECTOR && strcmp(name->text, "value") == 0))
        return gni_vm_fail(vm, "cannot read '%s' of %s", name->text, gni_describe_value(object));
    if (kind != GNI_KIND_PLACE && kind != GNI_KIND_TRANSITION && kind != GNI_KIND_CHAR)
        return GNI_UNDEFINED;
    gni_suggestion suggestion = {.wanted = name->text};
    gni_suggest_builtins(&suggestion, gni_members_of(object));
    return gni_vm_fail(vm, "%s has no member '%s'%s", gni_describe_value(object), name->text, suggestion.hint);
}

static void set_named(gni_vm *vm, gn_value object, const gni_string *name, const gni_builtin *builtin, gn_value value)
{
    const gni_interface *interface = gni_interface_of(gni_kind_of(object));
    bool is_property = builtin != NULL && builtin->access != GNI_CALLED, deletes = gni_same(value, GNI_ABSENT);
    if (is_property && builtin->assign != NULL && !deletes)
        builtin->assign(&(gni_call){vm, builtin, object, &value, 1});
    else if (!is_property && interface->set != NULL)
        interface->set(vm, object, name, value);
    else
        gni_vm_fail(vm, "cannot %s '%s' of %s", deletes ? "delete" : "set", name->text, gni_describe_value(object));
}

static gn_value get_word(gni_vm *vm, gn_value object, const char *word)
{
    return gni_get_index(vm, object, gni_make_word(vm, word));
}

/* `object.chars.NAME`, where the object turns out not to be a token. */
static gn_value get_through_chars(gni_vm *vm, gn_value object, const gni_member *member)
{
    return gni_get_member(vm, get_word(vm, object, "chars"), member, GNI_PATH_MEMBER);
}

static bool reaches_char(gn_value object, const gni_member *member, gni_path path)
{
    return gni_tag_of(object) == GNI_TAG_TOKEN && (path != GNI_PATH_MEMBER || member->by_kind[GNI_KIND_TOKEN] == NULL);
}

gn_value gni_get_member(gni_vm *vm, gn_value object, const gni_member *member, gni_path path)
{
    if (reaches_char(object, member, path)) {
        const gn_token *token = gni_address(object);
        gn_value value = member->key != GN_NO_INDEX ? gni_token_get_key(vm->sim, token, member->key)
                                                    : gni_token_get_named(vm->sim, token, member->name);
        if (path == GNI_PATH_NAMED)
            return gni_or_zero(value);
        return gni_same(value, GNI_ABSENT) ? gni_fail_missing_char(vm, token, member->name->text) : value;
    }
    if (path == GNI_PATH_NAMED)
        return gni_vm_fail(vm, "'get-named' needs a token, not %s", gni_describe_value(object));
    if (path == GNI_PATH_CHARS)
        return get_word(vm, get_through_chars(vm, object, member), "value");
    return get_named(vm, object, member->name, builtin_for(object, member));
}

void gni_set_member(gni_vm *vm, gn_value object, const gni_member *member, gni_path path, gn_value value)
{
    if (reaches_char(object, member, path) && member->key != GN_NO_INDEX)
        gni_token_set_key(vm->sim, gni_address(object), member->key, value);
    else if (reaches_char(object, member, path))
        gni_token_set_named(vm->sim, gni_address(object), member->name, value);
    else if (path == GNI_PATH_NAMED)
        gni_vm_fail(vm, "'set-named' needs a token, not %s", gni_describe_value(object));
    else if (path == GNI_PATH_CHARS)
        gni_set_index(vm, get_through_chars(vm, object, member), gni_make_word(vm, "value"), value);
    else
        set_named(vm, object, member->name, builtin_for(object, member), value);
}

gn_value gni_call_method(gni_vm *vm, gn_value object, const gni_member *member, const gn_value *arguments, size_t count)
{
    const gni_builtin *builtin = builtin_for(object, member);
    bool is_method = builtin != NULL && builtin->access == GNI_CALLED && builtin->run != NULL;
    gn_value field =
        !is_method || gni_tag_of(object) == GNI_TAG_RECORD ? get_field(vm, object, member->name) : GNI_ABSENT;
    if (!gni_same(field, GNI_ABSENT) && gni_is_function(field))
        return gni_vm_apply(vm, field, arguments, count);
    if (is_method && builtin->most != GNI_ANY_COUNT && count > builtin->most)
        return gni_fail_surplus(vm, builtin, count);
    if (is_method)
        return gni_call_builtin(vm, builtin, object, arguments, count);
    return gni_vm_fail(vm, "%s has no method '%s'", gni_describe_value(object), member->name->text);
}

/* The position that a key stands for, or -1 if it is not a whole number spelt in the plain way. */
static double as_position(gn_value key)
{
    double position = gni_as_number(key);
    if (gni_is_text(key)) {
        const gni_string *name = gni_address(key);
        const char *end = name->text;
        position = name->length <= 10 && (name->text[0] != '0' || name->length == 1)
                       ? gni_scan_digits(name->text, 10, &end)
                       : NAN;
        position = end == name->text + name->length ? position : NAN;
    }
    return position >= 0 && position < UINT32_MAX && position == floor(position) ? position : -1;
}

/* The number of items in a vector or a text; otherwise -1. */
static double item_count(gni_vm *vm, gn_value object)
{
    if (gni_tag_of(object) == GNI_TAG_ARRAY)
        return (double)((const gni_array *)gni_vm_read(vm, object))->count;
    return gni_is_text(object) ? (double)gni_character_count(vm, gni_address(object)) : -1;
}

static const gni_string *as_name(gni_vm *vm, gn_value key)
{
    const gni_string *name = gni_to_string(vm, key);
    gni_vm_charge(vm, name != NULL ? name->length / GNI_BYTES_PER_STEP : 0);
    return name;
}

gn_value gni_get_index(gni_vm *vm, gn_value object, gn_value key)
{
    double count = item_count(vm, object), position = count >= 0 ? as_position(key) : -1;
    if (position >= 0 && position >= count)
        return GNI_UNDEFINED;
    if (position >= 0)
        return gni_is_text(object) ? gni_character_at(vm, gni_address(object), (size_t)position)
                                   : ((const gni_array *)gni_address(object))->items[(size_t)position];
    const gni_string *name = as_name(vm, key);
    return name != NULL ? get_named(vm, object, name, gni_find_builtin(gni_members_of(object), name->text))
                        : GNI_UNDEFINED;
}

void gni_set_index(gni_vm *vm, gn_value object, gn_value key, gn_value value)
{
    double position = gni_tag_of(object) == GNI_TAG_ARRAY ? as_position(key) : -1;
    if (position < 0) {
        const gni_string *name = as_name(vm, key);
        if (name != NULL)
            set_named(vm, object, name, gni_find_builtin(gni_members_of(object), name->text), value);
        return;
    }
    gni_array *vector = gni_vm_write_part(vm, object, (uint64_t)position);
    bool deletes = gni_same(value, GNI_ABSENT);
    gni_value_escapes(value);
    if (position < (double)vector->count || (!deletes && gni_resize_vector(vm, vector, position + 1)))
        vector->items[(size_t)position] = deletes ? GNI_UNDEFINED : value;
}

bool gni_has_field(gni_vm *vm, gn_value object, gn_value key)
{
    if (gni_kind_of(object) < GNI_KIND_VECTOR)
        gni_vm_fail(vm, "'in' cannot search %s", gni_describe_value(object));
    const gni_string *name = as_name(vm, key);
    if (name == NULL)
        return false;
    double position = as_position(key);
    const gni_builtin *builtin = gni_find_builtin(gni_members_of(object), name->text);
    return (position >= 0 && position < item_count(vm, object)) || (builtin != NULL && builtin->access != GNI_CALLED) ||
           !gni_same(get_field(vm, object, name), GNI_ABSENT);
}

static int compare_positions(const void *a, const void *b)
{
    double x = as_position(*(const gn_value *)a), y = as_position(*(const gn_value *)b);
    return (x > y) - (x < y);
}

/* JavaScript lists the names that are whole numbers first, in rising order. */
static gni_array *numbers_first(gni_vm *vm, const gni_array *names)
{
    gni_array *ordered = gni_array_create(vm->heap, names->count);
    for (int pass = 0; pass < 2 && ordered != NULL; pass++) {
        for (size_t i = 0; i < names->count; i++)
            if ((as_position(names->items[i]) < 0) == pass)
                gni_add_item(vm, ordered, names->items[i]);
        if (pass == 0 && ordered->count > 1) {
            gni_vm_charge(vm, ordered->count * 32);
            qsort(ordered->items, ordered->count, sizeof *ordered->items, compare_positions);
        }
    }
    return ordered;
}

gn_value gni_list_fields(gni_vm *vm, gn_value object)
{
    gni_array *names = gni_array_create(vm->heap, 0);
    if (names == NULL)
        return GNI_UNDEFINED;
    size_t count = (size_t)fmax(0, item_count(vm, object));
    for (size_t i = 0; i < count && !gni_vm_failed(vm); i++)
        gni_add_item(vm, names, gni_object_value(GNI_TAG_STRING, gni_to_string(vm, gni_number((double)i))));
    const gni_interface *interface = gni_interface_of(gni_kind_of(object));
    if (interface->list != NULL)
        interface->list(vm, object, names);
    return gni_object_value(GNI_TAG_ARRAY, gni_tag_of(object) == GNI_TAG_RECORD ? numbers_first(vm, names) : names);
}

static gn_value run_template(const gni_call *call)
{
    return gni_concatenate(call->vm, call->arguments, call->count);
}

static gn_value run_delete(const gni_call *call)
{
    gni_set_index(call->vm, call->arguments[0], call->arguments[1], GNI_ABSENT);
    return GNI_TRUE;
}

static gn_value run_throw(const gni_call *call)
{
    gn_value thrown = call->arguments[0];
    gn_value message = gni_tag_of(thrown) == GNI_TAG_RECORD ? get_word(call->vm, thrown, "message") : thrown;
    gni_text text = {0};
    gni_write_value(call->vm, &text, gni_is_text(message) ? message : thrown, GNI_STYLE_CONSOLE);
    gni_vm_fail(call->vm, "%s", gni_text_string(&text));
    free(text.items);
    return GNI_UNDEFINED;
}

static gn_value run_for_in(const gni_call *call)
{
    return gni_list_fields(call->vm, call->arguments[0]);
}

static gn_value run_still_has(const gni_call *call)
{
    return gni_boolean(gni_is_text(call->arguments[0]) ||
                       gni_has_field(call->vm, call->arguments[0], call->arguments[1]));
}

static gn_value run_for_of(const gni_call *call)
{
    gn_value subject = call->arguments[0];
    if (gni_is_text(subject))
        return gni_split_characters(call->vm, gni_address(subject));
    return gni_tag_of(subject) == GNI_TAG_ARRAY ? subject : gni_reject(call, "a vector or text", subject);
}

const gni_builtin gni_syntax_template = GNI_STANDARD("template", run_template);
const gni_builtin gni_syntax_delete = GNI_FUNCTION("delete", 2, 2, run_delete);
const gni_builtin gni_syntax_throw = GNI_FUNCTION("throw", 1, 1, run_throw);
const gni_builtin gni_syntax_for_in = GNI_FUNCTION("for ... in", 1, 1, run_for_in);
const gni_builtin gni_syntax_still_has = GNI_FUNCTION("for ... in", 2, 2, run_still_has);
const gni_builtin gni_syntax_for_of = GNI_FUNCTION("for ... of", 1, 1, run_for_of);
