/* Looking builtins up, and the checks on arguments that they share. */
#include "gn/script/vm/vm.h"

#include "base/number.h"

static const gni_interface no_interface;

static const struct {
    const char *description;
    const gni_interface *interface;
} kinds[GNI_KIND_COUNT] = {
    [GNI_KIND_NOTHING] = {"null", &no_interface},
    [GNI_KIND_BOOLEAN] = {"a truth value", &gni_boolean_interface},
    [GNI_KIND_NUMBER] = {"a number", &gni_number_interface},
    [GNI_KIND_TEXT] = {"text", &gni_text_interface},
    [GNI_KIND_VECTOR] = {"a vector", &gni_vector_interface},
    [GNI_KIND_RECORD] = {"a record", &gni_record_interface},
    [GNI_KIND_TOKEN] = {"a token", &gni_token_interface},
    [GNI_KIND_CHARS] = {"a token's characteristics", &gni_chars_interface},
    [GNI_KIND_CHAR] = {"a characteristic", &gni_char_interface},
    [GNI_KIND_SUBNET] = {"a sub-net", &no_interface},
    [GNI_KIND_CLOSURE] = {"a function", &no_interface},
    [GNI_KIND_FOREIGN] = {"a function", &no_interface},
    [GNI_KIND_BUILTIN] = {"a builtin", &no_interface},
    [GNI_KIND_ROUTINE] = {"a function", &no_interface},
    [GNI_KIND_PLACE] = {"a place", &gni_place_interface},
    [GNI_KIND_TRANSITION] = {"a transition", &gni_transition_interface},
    [GNI_KIND_PLACES] = {"the net's places", &gni_parts_interface},
    [GNI_KIND_TRANSITIONS] = {"the net's transitions", &gni_parts_interface},
    [GNI_KIND_INPUTS] = {"a transition's inputs", &gni_parts_interface},
    [GNI_KIND_OUTPUTS] = {"a transition's outputs", &gni_parts_interface},
};

const gni_interface *gni_interface_of(gni_kind kind)
{
    return kinds[kind].interface;
}

const char *gni_describe_kind(gni_kind kind)
{
    return kinds[kind].description;
}

const char *gni_advise_on_kind(gni_kind kind)
{
    switch (kind) {
    case GNI_KIND_VECTOR:
        return "; take an item, or its 'length'";
    case GNI_KIND_RECORD:
        return "; take one of its fields";
    case GNI_KIND_TOKEN:
        return "; name a characteristic, as in 'token.size'";
    case GNI_KIND_CHAR:
        return "; write 'token.NAME' or 'token.chars.NAME.value' for its value";
    case GNI_KIND_PLACE:
        return "; to count its tokens, write '.tokens.length'";
    default:
        return kind >= GNI_KIND_CLOSURE && kind <= GNI_KIND_ROUTINE ? "; call it, with '(...)'" : "";
    }
}

const char *gni_describe_value(gn_value value)
{
    return gni_same(value, GNI_UNDEFINED) ? "undefined" : kinds[gni_kind_of(value)].description;
}

const gni_builtin *gni_members_of(gn_value value)
{
    gni_kind kind = gni_kind_of(value);
    return kind == GNI_KIND_BUILTIN ? ((const gni_builtin *)gni_address(value))->members
                                    : kinds[kind].interface->members;
}

const gni_builtin *gni_find_builtin(const gni_builtin *table, const char *name)
{
    for (; table != NULL && table->name != NULL; table++)
        if (table->name[0] == name[0] && strcmp(table->name, name) == 0)
            return table;
    return NULL;
}

void gni_suggest_builtins(gni_suggestion *suggestion, const gni_builtin *table)
{
    for (; table != NULL && table->name != NULL; table++)
        gni_suggest(suggestion, table->name);
}

bool gni_is_function(gn_value value)
{
    gni_kind kind = gni_kind_of(value);
    if (kind == GNI_KIND_BUILTIN)
        return ((const gni_builtin *)gni_address(value))->run != NULL;
    return kind == GNI_KIND_ROUTINE || kind == GNI_KIND_CLOSURE;
}

gn_value gni_give_number(const gni_call *call)
{
    return gni_number(call->builtin->number);
}

gn_value gni_reject(const gni_call *call, const char *wanted, gn_value given)
{
    gni_digits digits = gni_format_number(gni_as_number(given));
    return gni_vm_fail(call->vm, "'%s' needs %s, not %s", call->builtin->name, wanted,
                       gni_is_number(given) ? digits.text : gni_describe_value(given));
}

double gni_integer_argument(const gni_call *call, size_t index, double fallback)
{
    gn_value argument = gni_argument(call, index);
    if (gni_same(argument, GNI_UNDEFINED))
        return fallback;
    double number = gni_to_number(call->vm, argument);
    return isnan(number) ? 0 : trunc(number);
}

size_t gni_position_argument(const gni_call *call, size_t index, size_t length, size_t fallback)
{
    double position = gni_integer_argument(call, index, (double)fallback);
    return (size_t)(position < 0 ? fmax(0, position + (double)length) : fmin(position, (double)length));
}

double gni_number_argument(const gni_call *call, size_t index)
{
    gn_value argument = gni_argument(call, index);
    if (GNI_LIKELY(!isnan(gni_as_number(argument))))
        return gni_as_number(argument);
    gni_reject(call, "a number", argument);
    return NAN;
}

static void *argument_of_kind(const gni_call *call, size_t index, gni_kind kind)
{
    gn_value argument = gni_argument(call, index);
    if (GNI_LIKELY(gni_kind_of(argument) == kind))
        return gni_address(argument);
    gni_reject(call, kinds[kind].description, argument);
    return NULL;
}

const gni_string *gni_text_argument(const gni_call *call, size_t index)
{
    return argument_of_kind(call, index, GNI_KIND_TEXT);
}

gni_array *gni_vector_argument(const gni_call *call, size_t index)
{
    return argument_of_kind(call, index, GNI_KIND_VECTOR) != NULL ? gni_vm_read(call->vm, call->arguments[index])
                                                                  : NULL;
}

gn_token *gni_token_argument(const gni_call *call, size_t index)
{
    return argument_of_kind(call, index, GNI_KIND_TOKEN);
}

gn_index gni_find_place_of(gni_vm *vm, const gn_net *net, const char *id)
{
    gn_index place = gn_net_find_place(net, id);
    if (place != GN_NO_INDEX)
        return place;
    gni_suggestion suggestion = {.wanted = id};
    for (gn_index i = 0; i < gn_net_place_count(net); i++)
        gni_suggest(&suggestion, gn_net_place(net, i)->id);
    gni_vm_fail(vm, "%s has no place '%s'%s", net == gn_sim_net(vm->sim) ? "the net" : "the sub-net", id,
                suggestion.hint);
    return GN_NO_INDEX;
}

gn_index gni_place_argument(const gni_call *call, size_t index)
{
    gn_value argument = gni_argument(call, index);
    if (gni_kind_of(argument) == GNI_KIND_PLACE)
        return gni_handle_index(argument);
    if (gni_is_text(argument))
        return gni_find_place_of(call->vm, gn_sim_net(call->vm->sim), gn_value_text(argument));
    gni_reject(call, "a place or its id", argument);
    return GN_NO_INDEX;
}

bool gni_add_item(gni_vm *vm, gni_array *vector, gn_value item)
{
    gni_vm_charge(vm, 1);
    gni_value_escapes(item);
    return vector != NULL && gni_array_push(vm->heap, vector, item);
}

gn_value gni_make_vector(gni_vm *vm, const gn_value *items, size_t count)
{
    gni_array *vector = gni_array_create(vm->heap, count);
    for (size_t i = 0; i < count && gni_add_item(vm, vector, items[i]); i++)
        continue;
    return gni_object_value(GNI_TAG_ARRAY, vector);
}

bool gni_resize_vector(gni_vm *vm, gni_array *vector, double length)
{
    if (!(length >= 0 && length <= UINT32_MAX && length == floor(length)))
        gni_vm_fail(vm, "%s cannot be the length of a vector", gni_format_number(length).text);
    if (vector == NULL || gni_vm_failed(vm) || !gni_array_reserve(vm->heap, vector, (size_t)length))
        return false;
    for (; vector->count < (size_t)length; gni_vm_charge(vm, 1))
        vector->items[vector->count++] = GNI_UNDEFINED;
    vector->count = (size_t)length;
    return true;
}
