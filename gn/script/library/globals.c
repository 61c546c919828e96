/* The names that JavaScript gives every script, and its Object. */
#include "gn/script/vm/vm.h"

typedef enum listing { KEYS, VALUES, ENTRIES } listing;

static gn_value get_field(gni_vm *vm, gn_value self, const gni_string *name)
{
    if (vm->sim != NULL && gni_host_of(vm->sim)->probe.recording)
        gni_note_part_read(vm->sim, gni_address(self), gni_hash_text(name->text, name->length));
    return gni_record_get(gni_contents(self), name->text, name->length);
}

static void set_field(gni_vm *vm, gn_value self, const gni_string *name, gn_value value)
{
    gni_vm_charge(vm, 2);
    gni_value_escapes(value);
    const gni_object *record = gni_address(self);
    uint64_t part = record->watched ? gni_hash_text(name->text, name->length) : GNI_ANY_PART;
    gni_record_set(vm->heap, gni_vm_write_part(vm, self, part), name, value);
}

static void list_fields(gni_vm *vm, gn_value self, gni_array *names)
{
    const gni_record *record = gni_vm_read(vm, self);
    for (size_t i = 0; i < record->count; i++)
        if (!gni_same(record->items[i].value, GNI_ABSENT))
            gni_add_item(vm, names, gni_pointer(GNI_TAG_STRING, record->items[i].name));
}

static gn_value has_own_field(const gni_call *call)
{
    return gni_boolean(gni_has_field(call->vm, call->self, gni_argument(call, 0)));
}

static const gni_builtin record_members[] = {GNI_STANDARD("hasOwnProperty", has_own_field), {0}};

const gni_interface gni_record_interface = {record_members, get_field, set_field, list_fields};

static gn_value list_object(const gni_call *call)
{
    gni_vm *vm = call->vm;
    gn_value object = gni_argument(call, 0);
    if (gni_is_nullish(object))
        return gni_reject(call, "an object", object);
    gn_value list = gni_list_fields(vm, object);
    gni_array *items = gni_address(list);
    for (size_t i = 0; call->builtin->variant != KEYS && !gni_vm_failed(vm) && i < items->count; i++) {
        gn_value entry[] = {items->items[i], gni_get_index(vm, object, items->items[i])};
        items->items[i] = call->builtin->variant == VALUES ? entry[1] : gni_make_vector(vm, entry, 2);
        gni_value_escapes(entry[1]);
    }
    return list;
}

void gni_assign_fields(gni_vm *vm, gn_value target, gn_value source)
{
    const gni_array *names = gni_address(gni_list_fields(vm, source));
    for (size_t i = 0; !gni_vm_failed(vm) && i < names->count; i++)
        gni_set_index(vm, target, names->items[i], gni_get_index(vm, source, names->items[i]));
}

static gn_value assign_objects(const gni_call *call)
{
    if (gni_kind_of(gni_argument(call, 0)) < GNI_KIND_VECTOR)
        return gni_reject(call, "an object", gni_argument(call, 0));
    for (size_t i = 1; i < call->count; i++)
        gni_assign_fields(call->vm, call->arguments[0], call->arguments[i]);
    return gni_argument(call, 0);
}

static gn_value make_object(const gni_call *call)
{
    return gni_object_value(GNI_TAG_RECORD, gni_record_create(call->vm->heap));
}

static gn_value to_boolean(const gni_call *call)
{
    return gni_boolean(gni_truthy(gni_argument(call, 0)));
}

static gn_value to_text(const gni_call *call)
{
    return gni_concatenate(call->vm, call->arguments, call->count > 0);
}

/* Asking whether an object is a number is no slip. */
static double tested_number(const gni_call *call)
{
    gn_value value = gni_argument(call, 0);
    return gni_to_number(call->vm, gni_kind_of(value) > GNI_KIND_TEXT ? gni_concatenate(call->vm, &value, 1) : value);
}

static gn_value is_nan(const gni_call *call)
{
    return gni_boolean(isnan(tested_number(call)));
}

static gn_value is_finite(const gni_call *call)
{
    return gni_boolean(isfinite(tested_number(call)));
}

static gn_value give_undefined(const gni_call *call)
{
    (void)call;
    return GNI_UNDEFINED;
}

static const gni_builtin object_statics[] = {
    GNI_STANDARD("keys", list_object, .variant = KEYS),
    GNI_STANDARD("values", list_object, .variant = VALUES),
    GNI_STANDARD("entries", list_object, .variant = ENTRIES),
    GNI_STANDARD("assign", assign_objects),
    {0},
};

const gni_builtin gni_standard_globals[] = {
    GNI_FIXED_PROPERTY("undefined", give_undefined),
    GNI_NUMBER_CONSTANT("NaN", NAN),
    GNI_NUMBER_CONSTANT("Infinity", INFINITY),
    GNI_NAMESPACE("Math", gni_math_members),
    GNI_STANDARD("Number", gni_call_number, .members = gni_number_statics),
    GNI_STANDARD("String", to_text, .members = gni_text_statics),
    GNI_STANDARD("Array", gni_call_array, .members = gni_vector_statics),
    GNI_FUNCTION("Object", 0, 0, make_object, .members = object_statics),
    GNI_STANDARD("Boolean", to_boolean),
    GNI_STANDARD("parseInt", gni_call_parse_int),
    GNI_STANDARD("parseFloat", gni_call_parse_float),
    GNI_STANDARD("isNaN", is_nan),
    GNI_STANDARD("isFinite", is_finite),
    {0},
};
