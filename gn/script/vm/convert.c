/* Turning values into numbers and into text. */
#include "gn/script/vm/vm.h"

#include "base/number.h"
#include "base/utf8.h"

#include <stdlib.h>

/* Finding the shortest digits of a fraction is slow, and is charged as such. */
enum { FRACTION_COST = 100 };
enum { MAX_TEXT_BYTES = 64 << 20 };

double gni_scan_digits(const char *text, int radix, const char **end)
{
    long double number = 0;
    for (*end = text;; ++*end) {
        int letter = **end | 32;
        int digit = **end >= '0' && **end <= '9'     ? **end - '0'
                    : letter >= 'a' && letter <= 'z' ? letter - 'a' + 10
                                                     : radix;
        if (digit >= radix)
            return *end > text ? (double)number : NAN;
        number = number * radix + digit;
    }
}

double gni_scan_decimal(const char *text, const char **end)
{
    /* C also reads hexadecimal, "inf" and "nan", which must not get through. */
    const char *digits = text + (*text == '+' || *text == '-');
    double sign = *text == '-' ? -1 : 1;
    if (strncmp(digits, "Infinity", strlen("Infinity")) == 0) {
        *end = digits + strlen("Infinity");
        return sign * INFINITY;
    }
    if (digits[0] == '0' && (digits[1] | 32) == 'x') {
        *end = digits + 1;
        return sign * 0;
    }
    char first = digits[digits[0] == '.'];
    *end = text;
    return first >= '0' && first <= '9' ? gni_scan_number(text, end) : NAN;
}

static double text_to_number(const gni_string *string)
{
    const char *start = gni_utf8_skip_spaces(string->text), *limit = string->text + string->length, *end;
    if (start == limit)
        return 0;
    int mark = start[0] == '0' ? start[1] | 32 : 0;
    int radix = mark == 'x' ? 16 : mark == 'o' ? 8 : mark == 'b' ? 2 : 10;
    double number = radix == 10 ? gni_scan_decimal(start, &end) : gni_scan_digits(start + 2, radix, &end);
    return gni_utf8_skip_spaces(end) == limit ? number : NAN;
}

double gni_to_number(gni_vm *vm, gn_value value)
{
    if (GNI_LIKELY(gni_is_number(value)))
        return gni_as_number(value);
    if (gni_tag_of(value) == GNI_TAG_CONSTANT)
        return gni_same(value, GNI_UNDEFINED) ? NAN : (double)gni_same(value, GNI_TRUE);
    if (!gni_is_text(value))
        gni_vm_fail(vm, "%s is not a number%s", gni_describe_value(value), gni_advise_on_kind(gni_kind_of(value)));
    const gni_string *string = gni_is_text(value) ? gni_to_string(vm, value) : NULL;
    if (string == NULL)
        return NAN;
    gni_vm_charge(vm, string->length);
    return text_to_number(string);
}

/* The vectors and records that are being written, innermost first. */
typedef struct nesting {
    const struct nesting *outer;
    gn_value value;
    int depth;
} nesting;

static void write_nested(gni_vm *vm, gni_text *text, gn_value value, gni_style style, const nesting *outer);

bool gni_text_may_grow(gni_vm *vm, const gni_text *text)
{
    gni_vm_charge(vm, 4);
    if (text->failed)
        vm->heap->on_failure(vm->heap->owner, GN_ERR_MEMORY);
    if (text->count > MAX_TEXT_BYTES)
        gni_vm_fail(vm, "a text has grown past the limit of %d MiB", MAX_TEXT_BYTES >> 20);
    return !gni_vm_failed(vm);
}

static void write_items(gni_vm *vm, gni_text *text, gni_style style, const char *separator, const nesting *self)
{
    const gni_array *vector = gni_vm_read(vm, self->value);
    for (size_t i = 0; i < vector->count && gni_text_may_grow(vm, text); i++) {
        gni_text_add(text, i > 0 ? separator : "");
        if (style != GNI_STYLE_STRING || !gni_is_nullish(vector->items[i]))
            write_nested(vm, text, vector->items[i], style, self);
    }
}

static void write_vector(gni_vm *vm, gni_text *text, gni_style style, const nesting *self)
{
    bool padded = style == GNI_STYLE_CONSOLE && gn_value_length(self->value) > 0;
    gni_text_add(text, style == GNI_STYLE_STRING ? "" : padded ? "[ " : "[");
    write_items(vm, text, style, style == GNI_STYLE_STRING ? "," : padded ? ", " : " ", self);
    gni_text_add(text, style == GNI_STYLE_STRING ? "" : padded ? " ]" : "]");
}

static void write_record(gni_vm *vm, gni_text *text, gni_style style, const nesting *self)
{
    const gni_record *record = gni_vm_read(vm, self->value);
    bool any = false;
    for (size_t i = 0; i < record->count && gni_text_may_grow(vm, text); i++) {
        if (gni_same(record->items[i].value, GNI_ABSENT))
            continue;
        gni_text_printf(text, "%s %s: ", any ? "," : "{", record->items[i].name->text);
        write_nested(vm, text, record->items[i].value, style, self);
        any = true;
    }
    gni_text_add(text, any ? " }" : "{}");
}

static void write_container(gni_vm *vm, gni_text *text, gn_value value, gni_style style, const nesting *outer)
{
    nesting self = {outer, value, outer != NULL ? outer->depth + 1 : 1};
    while (outer != NULL && !gni_same(outer->value, value))
        outer = outer->outer;
    if (outer != NULL)
        gni_text_add(text, style == GNI_STYLE_STRING ? "" : "[Circular]");
    else if (self.depth > GNI_MAX_VALUE_DEPTH)
        gni_vm_fail(vm, "a value nested more than %d deep cannot be turned into text", GNI_MAX_VALUE_DEPTH);
    else if (gni_tag_of(value) == GNI_TAG_ARRAY)
        write_vector(vm, text, style, &self);
    else if (style == GNI_STYLE_STRING)
        gni_text_add(text, "[object Object]");
    else
        write_record(vm, text, style, &self);
}

static const char *name_of(gni_vm *vm, gn_value value)
{
    switch (gni_kind_of(value)) {
    case GNI_KIND_NOTHING:
        return gni_describe_value(value);
    case GNI_KIND_BOOLEAN:
        return gni_truthy(value) ? "true" : "false";
    case GNI_KIND_TOKEN:
        gni_note_identity(vm->sim, gni_address(value));
        return gn_token_id(vm->sim, gni_address(value));
    case GNI_KIND_PLACE:
        return gn_net_place(gn_sim_net(vm->sim), gni_handle_index(value))->id;
    case GNI_KIND_TRANSITION:
        return gn_net_transition(gn_sim_net(vm->sim), gni_handle_index(value))->id;
    case GNI_KIND_FOREIGN:
        return "[function]";
    case GNI_KIND_SUBNET:
        return "[sub-net]";
    default:
        return gni_is_function(value) ? "[function]" : "[object Object]";
    }
}

static void write_nested(gni_vm *vm, gni_text *text, gn_value value, gni_style style, const nesting *outer)
{
    if (gni_is_number(value)) {
        gni_vm_charge(vm, gni_as_number(value) == floor(gni_as_number(value)) ? 1 : FRACTION_COST);
        gni_text_add_number(text, gni_as_number(value));
    } else if (gni_is_text(value)) {
        const gni_string *string = gni_address(value);
        const char *quote = outer == NULL || style == GNI_STYLE_STRING ? "" : style == GNI_STYLE_CONSOLE ? "'" : "\"";
        gni_text_add(text, quote);
        gni_text_append(text, string->text, string->length);
        gni_text_add(text, quote);
    } else if (gni_tag_of(value) == GNI_TAG_ARRAY || gni_tag_of(value) == GNI_TAG_RECORD) {
        write_container(vm, text, value, style, outer);
    } else {
        gni_text_add(text, name_of(vm, value));
    }
}

void gni_write_value(gni_vm *vm, gni_text *text, gn_value value, gni_style style)
{
    if (gni_text_may_grow(vm, text))
        write_nested(vm, text, value, style, NULL);
    if (text->failed)
        vm->heap->on_failure(vm->heap->owner, GN_ERR_MEMORY);
}

void gni_write_joined(gni_vm *vm, gni_text *text, gni_array *vector, const char *separator)
{
    write_items(vm, text, GNI_STYLE_STRING, separator, &(nesting){NULL, gni_pointer(GNI_TAG_ARRAY, vector), 1});
}

static gn_value append(gni_vm *vm, const gni_string *head, const char *tail, size_t length)
{
    gni_vm_charge(vm, ((gni_string_has_room(head, length) ? 0 : head->length) + length) / GNI_BYTES_PER_STEP / 16);
    return gni_object_value(GNI_TAG_STRING, gni_string_append(vm->heap, head, tail, length));
}

gn_value gni_concatenate(gni_vm *vm, const gn_value *values, size_t count)
{
    /* As in a template that starts with `${`. */
    for (; count > 1 && gni_is_text(values[0]) && !gni_truthy(values[0]); count--)
        values++;
    const gni_string *head = count > 0 && gni_is_text(values[0]) ? gni_address(values[0]) : NULL;
    if (head != NULL && count == 2 && gni_is_text(values[1])) {
        const gni_string *tail = gni_address(values[1]);
        return append(vm, head, tail->text, tail->length);
    }
    /* Room for most results at once. If there is none, the writes find that out. */
    gni_text text = {0};
    (void)GNI_RESERVE(text, 128);
    for (size_t i = head != NULL; i < count; i++)
        gni_write_value(vm, &text, values[i], GNI_STYLE_STRING);
    if (head == NULL)
        return gni_finish_text(vm, &text);
    gn_value result = gni_text_may_grow(vm, &text) ? append(vm, head, text.items, text.count) : GNI_UNDEFINED;
    free(text.items);
    return result;
}

const gni_string *gni_to_string(gni_vm *vm, gn_value value)
{
    if (!gni_is_text(value))
        value = gni_concatenate(vm, &value, 1);
    return gni_is_text(value) && gni_string_terminate(gni_address(value)) ? gni_address(value) : NULL;
}

gn_value gni_make_text(gni_vm *vm, const char *text, size_t length)
{
    gni_vm_charge(vm, 4 + length / GNI_BYTES_PER_STEP);
    return gni_object_value(GNI_TAG_STRING, gni_string_create(vm->heap, text, length));
}

gn_value gni_make_word(gni_vm *vm, const char *text)
{
    return gni_make_text(vm, text, strlen(text));
}

gn_value gni_finish_text(gni_vm *vm, gni_text *text)
{
    gn_value result =
        gni_text_may_grow(vm, text) ? gni_make_text(vm, gni_text_string(text), text->count) : GNI_UNDEFINED;
    free(text->items);
    return result;
}
