/* JavaScript's arrays. */
#include "gn/script/vm/vm.h"

typedef enum search { INDEX_OF, LAST_INDEX_OF, INCLUDES } search;

static gni_array *read_self(const gni_call *call)
{
    return gni_vm_read(call->vm, call->self);
}

static gni_array *write_self(const gni_call *call)
{
    return gni_vm_write(call->vm, call->self);
}

static gn_value get_length(const gni_call *call)
{
    return gni_number((double)read_self(call)->count);
}

static gn_value set_length(const gni_call *call)
{
    gni_resize_vector(call->vm, write_self(call), gni_to_number(call->vm, call->arguments[0]));
    return GNI_UNDEFINED;
}

/* Puts `added` items in place of the `removed` ones at `from`. Gives the new length. */
static gn_value replace_items(const gni_call *call, size_t from, size_t removed, const gn_value *items, size_t added)
{
    bool appends = from == ((const gni_array *)gni_address(call->self))->count;
    gni_array *vector = gni_vm_write_part(call->vm, call->self, appends ? from : GNI_ANY_PART);
    size_t tail = vector->count - from - removed;
    if (!gni_array_splice(call->vm->heap, vector, from, removed, added))
        return GNI_UNDEFINED;
    gni_vm_charge(call->vm, (from < tail ? from : tail) / 16);
    for (size_t i = 0; i < added; i++)
        gni_value_escapes(vector->items[from + i] = items[i]);
    return gni_number((double)vector->count);
}

/* `push` and `unshift`; the variant says whether it works at the end. */
static gn_value add_items(const gni_call *call)
{
    return replace_items(call, call->builtin->variant ? read_self(call)->count : 0, 0, call->arguments, call->count);
}

static gn_value take_item(const gni_call *call)
{
    const gni_array *vector = read_self(call);
    if (vector->count == 0)
        return GNI_UNDEFINED;
    size_t position = call->builtin->variant ? vector->count - 1 : 0;
    gn_value item = vector->items[position];
    replace_items(call, position, 1, NULL, 0);
    return item;
}

static gn_value copy_range(gni_vm *vm, const gni_array *vector, size_t from, size_t to)
{
    return to > from ? gni_make_vector(vm, vector->items + from, to - from) : gni_make_vector(vm, NULL, 0);
}

static gn_value splice(const gni_call *call)
{
    const gni_array *vector = read_self(call);
    size_t from = gni_position_argument(call, 0, vector->count, 0), rest = vector->count - from;
    size_t count = call->count == 1 ? rest : (size_t)fmin(fmax(gni_integer_argument(call, 1, 0), 0), (double)rest);
    gn_value removed = copy_range(call->vm, vector, from, from + count);
    size_t added = call->count > 2 ? call->count - 2 : 0;
    replace_items(call, from, count, added > 0 ? call->arguments + 2 : NULL, added);
    return removed;
}

static gn_value slice(const gni_call *call)
{
    const gni_array *vector = read_self(call);
    return copy_range(call->vm, vector, gni_position_argument(call, 0, vector->count, 0),
                      gni_position_argument(call, 1, vector->count, vector->count));
}

/* Appends a value, opening vectors down to that depth. */
static void add_flattened(gni_vm *vm, gni_array *result, gn_value value, int depth)
{
    if (depth < 0 || gni_tag_of(value) != GNI_TAG_ARRAY) {
        gni_add_item(vm, result, value);
        return;
    }
    const gni_array *vector = gni_vm_read(vm, value);
    for (size_t i = 0; i < vector->count && gni_vm_spend(vm, 1); i++)
        add_flattened(vm, result, vector->items[i], depth - 1);
}

/* `concat`, and as the variant `flat`. */
static gn_value flatten(const gni_call *call)
{
    bool is_flat = call->builtin->variant;
    gn_value result = gni_make_vector(call->vm, NULL, 0);
    if (!gni_vm_pin(call->vm, result))
        return GNI_UNDEFINED;
    int depth = is_flat ? (int)fmin(fmax(gni_integer_argument(call, 0, 1), 0), GNI_MAX_VALUE_DEPTH) : 0;
    add_flattened(call->vm, gni_address(result), call->self, depth);
    for (size_t i = 0; !is_flat && i < call->count; i++)
        add_flattened(call->vm, gni_address(result), call->arguments[i], 0);
    return result;
}

static gn_value join(const gni_call *call)
{
    bool has_separator = call->builtin->variant && !gni_same(gni_argument(call, 0), GNI_UNDEFINED);
    const gni_string *separator = has_separator ? gni_to_string(call->vm, call->arguments[0]) : NULL;
    gni_text text = {0};
    gni_write_joined(call->vm, &text, gni_address(call->self), separator != NULL ? separator->text : ",");
    return gni_finish_text(call->vm, &text);
}

static bool is_nan(gn_value value)
{
    return gni_is_number(value) && isnan(gni_as_number(value));
}

static gn_value search_items(const gni_call *call)
{
    const gni_array *vector = read_self(call);
    search what = call->builtin->variant;
    gn_value wanted = gni_argument(call, 0);
    ptrdiff_t count = (ptrdiff_t)vector->count, i = (ptrdiff_t)gni_position_argument(call, 1, vector->count, 0);
    if (what == LAST_INDEX_OF) {
        double last = call->count > 1 ? gni_integer_argument(call, 1, 0) : -1;
        i = (ptrdiff_t)fmax(-1, last < 0 ? last + (double)count : fmin(last, (double)count - 1));
    }
    for (; i >= 0 && i < count && gni_vm_spend(call->vm, 1); i += what == LAST_INDEX_OF ? -1 : 1)
        if (gni_identical(call->vm, vector->items[i], wanted) ||
            (what == INCLUDES && is_nan(wanted) && is_nan(vector->items[i])))
            return what == INCLUDES ? GNI_TRUE : gni_number((double)i);
    return what == INCLUDES ? GNI_FALSE : gni_number(-1);
}

static gn_value item_at(const gni_call *call)
{
    const gni_array *vector = read_self(call);
    double position = gni_integer_argument(call, 0, 0);
    position += position < 0 ? (double)vector->count : 0;
    return position >= 0 && position < (double)vector->count ? vector->items[(size_t)position] : GNI_UNDEFINED;
}

static gn_value reverse(const gni_call *call)
{
    gni_array *vector = write_self(call);
    for (size_t low = 0, high = vector->count; low + 1 < high; low++) {
        gn_value item = vector->items[--high];
        vector->items[high] = vector->items[low];
        vector->items[low] = item;
    }
    gni_vm_charge(call->vm, vector->count / 2);
    return call->self;
}

static gn_value fill(const gni_call *call)
{
    gni_array *vector = write_self(call);
    size_t end = gni_position_argument(call, 2, vector->count, vector->count);
    for (size_t i = gni_position_argument(call, 1, vector->count, 0); i < end; i++, gni_vm_charge(call->vm, 1))
        gni_value_escapes(vector->items[i] = gni_argument(call, 0));
    return call->self;
}

static gn_value of_arguments(const gni_call *call)
{
    return gni_make_vector(call->vm, call->arguments, call->count);
}

gn_value gni_call_array(const gni_call *call)
{
    if (call->count != 1 || !gni_is_number(call->arguments[0]))
        return of_arguments(call);
    gni_array *vector = gni_array_create(call->vm->heap, 0);
    gni_resize_vector(call->vm, vector, gni_as_number(call->arguments[0]));
    return gni_object_value(GNI_TAG_ARRAY, vector);
}

static gn_value is_vector(const gni_call *call)
{
    return gni_boolean(gni_tag_of(gni_argument(call, 0)) == GNI_TAG_ARRAY);
}

const gni_builtin gni_vector_statics[] = {
    GNI_STANDARD("isArray", is_vector),
    GNI_STANDARD("of", of_arguments),
    GNI_STANDARD("from", gni_vector_from),
    {0},
};

static const gni_builtin vector_members[] = {
    GNI_PROPERTY("length", get_length, .assign = set_length),
    GNI_STANDARD("push", add_items, .variant = true),
    GNI_STANDARD("unshift", add_items, .variant = false),
    GNI_STANDARD("pop", take_item, .variant = true),
    GNI_STANDARD("shift", take_item, .variant = false),
    GNI_STANDARD("splice", splice),
    GNI_STANDARD("slice", slice),
    GNI_STANDARD("concat", flatten, .variant = false),
    GNI_STANDARD("flat", flatten, .variant = true),
    GNI_STANDARD("join", join, .variant = true),
    GNI_STANDARD("toString", join, .variant = false),
    GNI_STANDARD("indexOf", search_items, .variant = INDEX_OF),
    GNI_STANDARD("lastIndexOf", search_items, .variant = LAST_INDEX_OF),
    GNI_STANDARD("includes", search_items, .variant = INCLUDES),
    GNI_STANDARD("at", item_at),
    GNI_STANDARD("reverse", reverse),
    GNI_STANDARD("fill", fill),
    GNI_STANDARD("forEach", gni_vector_visit, .variant = GNI_FOR_EACH),
    GNI_STANDARD("map", gni_vector_visit, .variant = GNI_MAP),
    GNI_STANDARD("filter", gni_vector_visit, .variant = GNI_FILTER),
    GNI_STANDARD("some", gni_vector_visit, .variant = GNI_SOME),
    GNI_STANDARD("every", gni_vector_visit, .variant = GNI_EVERY),
    GNI_STANDARD("find", gni_vector_visit, .variant = GNI_FIND),
    GNI_STANDARD("findIndex", gni_vector_visit, .variant = GNI_FIND_INDEX),
    GNI_STANDARD("reduce", gni_vector_reduce),
    GNI_STANDARD("sort", gni_vector_sort),
    {0},
};

const gni_interface gni_vector_interface = {.members = vector_members};
