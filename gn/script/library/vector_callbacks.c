/* The methods of arrays that call a function. It may change the vector or start a collection at any time. */
#include "gn/script/vm/vm.h"

static bool has_function(const gni_call *call, size_t index)
{
    if (!gni_is_function(gni_argument(call, index)))
        gni_reject(call, "a function", gni_argument(call, index));
    return !gni_vm_failed(call->vm);
}

/* A new vector that is safe from the collector, or NULL. */
static gni_array *pinned(gni_vm *vm, gn_value vector)
{
    return gni_vm_pin(vm, vector) ? gni_address(vector) : NULL;
}

gn_value gni_vector_visit(const gni_call *call)
{
    gni_vm *vm = call->vm;
    gni_visit what = call->builtin->variant;
    bool collects = what == GNI_MAP || what == GNI_FILTER;
    gni_array *results = collects ? pinned(vm, gni_make_vector(vm, NULL, 0)) : NULL;
    if (!has_function(call, 0) || !gni_vm_pin(vm, GNI_UNDEFINED))
        return GNI_UNDEFINED;
    gn_value *item = vm->top - 1;
    const gni_array *vector = gni_vm_read(vm, call->self);
    size_t count = vector->count;
    /* If the function shortens the vector, only a search goes on to where the end was. */
    for (size_t i = 0; i < count && (i < vector->count || what >= GNI_FIND) && !gni_vm_failed(vm); i++) {
        *item = i < vector->count ? vector->items[i] : GNI_UNDEFINED;
        gn_value result =
            gni_vm_apply(vm, call->arguments[0], (gn_value[]){*item, gni_number((double)i), call->self}, 3);
        if (what == GNI_MAP || (what == GNI_FILTER && gni_truthy(result)))
            gni_add_item(vm, results, what == GNI_MAP ? result : *item);
        else if (what >= GNI_SOME && gni_truthy(result) != (what == GNI_EVERY))
            return what == GNI_FIND         ? *item
                   : what == GNI_FIND_INDEX ? gni_number((double)i)
                                            : gni_boolean(what == GNI_SOME);
    }
    if (what == GNI_MAP)
        gni_resize_vector(vm, results, (double)count);
    if (what == GNI_SOME || what == GNI_EVERY)
        return gni_boolean(what == GNI_EVERY);
    return what == GNI_FIND_INDEX ? gni_number(-1) : gni_object_value(GNI_TAG_ARRAY, results);
}

gn_value gni_vector_reduce(const gni_call *call)
{
    const gni_array *vector = gni_vm_read(call->vm, call->self);
    bool has_start = call->count > 1;
    if (!has_function(call, 0) || (!has_start && vector->count == 0))
        return gni_vm_fail(call->vm, "'reduce' needs a starting value for an empty vector");
    gn_value total = has_start ? call->arguments[1] : vector->items[0];
    for (size_t i = !has_start, count = vector->count; i < count && i < vector->count && !gni_vm_failed(call->vm); i++)
        total = gni_vm_apply(call->vm, call->arguments[0],
                             (gn_value[]){total, vector->items[i], gni_number((double)i), call->self}, 4);
    return total;
}

gn_value gni_vector_from(const gni_call *call)
{
    gni_vm *vm = call->vm;
    gn_value source = gni_argument(call, 0);
    double length = gni_to_number(vm, gni_get_index(vm, source, gni_make_word(vm, "length")));
    gni_array *result = pinned(vm, gni_make_vector(vm, NULL, 0));
    if ((call->count > 1 && !has_function(call, 1)) || !gni_resize_vector(vm, result, length > 0 ? floor(length) : 0))
        return GNI_UNDEFINED;
    for (size_t i = 0; i < result->count && gni_vm_spend(vm, 1); i++) {
        gn_value position = gni_number((double)i), item = gni_get_index(vm, source, position);
        result->items[i] =
            call->count > 1 ? gni_vm_apply(vm, call->arguments[1], (gn_value[]){item, position}, 2) : item;
        gni_value_escapes(result->items[i]);
    }
    return gni_pointer(GNI_TAG_ARRAY, result);
}

/* Undefined goes last. Without a function, items are compared as text. */
static bool goes_after(gni_vm *vm, gn_value compare, gn_value a, gn_value b)
{
    if (gni_same(a, GNI_UNDEFINED) || gni_same(b, GNI_UNDEFINED))
        return !gni_same(b, GNI_UNDEFINED);
    if (!gni_same(compare, GNI_UNDEFINED))
        return gni_to_number(vm, gni_vm_apply(vm, compare, (gn_value[]){b, a}, 2)) < 0;
    if (!gni_vm_spend(vm, 4))
        return false;
    gn_value left = gni_object_value(GNI_TAG_STRING, gni_to_string(vm, a));
    return gni_truthy(gni_apply_binary(vm, GNI_GREATER, left, gni_object_value(GNI_TAG_STRING, gni_to_string(vm, b))));
}

/* Sorts into `to`, which starts with the same items as `from`. A merge is stable, and is safe with any comparison. */
static void merge_sort(gni_vm *vm, gn_value compare, gn_value *from, gn_value *to, size_t count)
{
    if (count < 2)
        return;
    size_t half = count / 2;
    merge_sort(vm, compare, to, from, half);
    merge_sort(vm, compare, to + half, from + half, count - half);
    for (size_t left = 0, right = half, out = 0; out < count && !gni_vm_failed(vm); out++) {
        bool take_right = left == half || (right < count && goes_after(vm, compare, from[left], from[right]));
        to[out] = from[take_right ? right++ : left++];
    }
}

static void check_order(gni_vm *vm, const gni_array *sorted)
{
    bool all_numbers = true, falls = false;
    for (size_t i = 0; i < sorted->count; i++) {
        all_numbers &= gni_is_number(sorted->items[i]);
        falls |= i > 0 && gni_as_number(sorted->items[i - 1]) > gni_as_number(sorted->items[i]);
    }
    if (all_numbers && falls)
        gni_vm_fail(vm, "'sort()' orders numbers as text, 10 before 9; write 'sort((a, b) => a - b)'");
}

gn_value gni_vector_sort(const gni_call *call)
{
    gni_vm *vm = call->vm;
    gn_value compare = gni_argument(call, 0);
    gni_array *vector = gni_vm_read(vm, call->self);
    gni_array *scratch = pinned(vm, gni_make_vector(vm, vector->items, vector->count));
    gni_array *sorted = pinned(vm, gni_make_vector(vm, vector->items, vector->count));
    if (scratch == NULL || sorted == NULL || (!gni_same(compare, GNI_UNDEFINED) && !has_function(call, 0)))
        return GNI_UNDEFINED;
    merge_sort(vm, compare, scratch->items, sorted->items, sorted->count);
    if (gni_same(compare, GNI_UNDEFINED))
        check_order(vm, sorted);
    gni_vm_write(vm, call->self);
    for (size_t i = 0; i < sorted->count && i < vector->count; i++)
        vector->items[i] = sorted->items[i];
    return call->self;
}
