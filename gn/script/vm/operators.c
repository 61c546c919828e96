#include "gn/script/vm/vm.h"

#include <strings.h>

double gni_power(double base, double exponent)
{
    /* Where JavaScript and C differ. */
    return fabs(base) == 1 && !isfinite(exponent) ? NAN : pow(base, exponent);
}

uint32_t gni_to_uint32(double number)
{
    if (GNI_LIKELY(fabs(number) < 0x1p63))
        return (uint32_t)(int64_t)number;
    return isfinite(number) ? (uint32_t)(int64_t)fmod(number, 0x1p32) : 0;
}

double gni_calculate(gni_operator operation, double x, double y)
{
    switch (operation) {
    case GNI_ADD:
        return x + y;
    case GNI_SUBTRACT:
        return x - y;
    case GNI_MULTIPLY:
        return x * y;
    case GNI_DIVIDE:
        return x / y;
    case GNI_REMAINDER:
        return gni_remainder(x, y);
    case GNI_POWER:
        return gni_power(x, y);
    case GNI_BIT_AND:
        return (int32_t)(gni_to_uint32(x) & gni_to_uint32(y));
    case GNI_BIT_OR:
        return (int32_t)(gni_to_uint32(x) | gni_to_uint32(y));
    case GNI_BIT_XOR:
        return (int32_t)(gni_to_uint32(x) ^ gni_to_uint32(y));
    case GNI_SHIFT_LEFT:
        return (int32_t)(gni_to_uint32(x) << (gni_to_uint32(y) & 31));
    case GNI_SHIFT_RIGHT:
        return (int32_t)gni_to_uint32(x) >> (gni_to_uint32(y) & 31);
    default:
        return gni_to_uint32(x) >> (gni_to_uint32(y) & 31);
    }
}

double gni_calculate_with_time(gn_sim *sim, gni_operator operation, double time, double other)
{
    if (operation == GNI_ADD || operation == GNI_SUBTRACT)
        return gni_sim_add_times(sim, time, operation == GNI_ADD ? other : -other);
    bool multiplies = operation == GNI_MULTIPLY;
    double whole = rint(multiplies ? time * other : time / other), hit = multiplies ? whole / other : whole * other;
    if (gni_sim_align_time(sim, time, hit) != hit)
        return gni_calculate(operation, time, other);
    return operation == GNI_REMAINDER ? 0 : whole;
}

/* Every value that is not primitive turns into text. */
static bool is_textual(gn_value value)
{
    return gni_tag_of(value) > GNI_TAG_CONSTANT;
}

/* Whether its text says nothing of it, so that only a slip would add it to text or compare it with text. */
static bool is_opaque(gn_value value)
{
    gni_kind kind = gni_kind_of(value);
    return kind == GNI_KIND_CHAR || gni_is_function(value);
}

static bool meet_as_text(gn_value a, gn_value b)
{
    return gni_is_text(a) ? !is_opaque(b) : gni_is_text(b) && !is_opaque(a);
}

/* Perhaps without a terminator, which could cost a copy. */
static const gni_string *bytes_of(gni_vm *vm, gn_value value)
{
    return gni_is_text(value) ? gni_address(value) : gni_to_string(vm, value);
}

static int compare_text(gni_vm *vm, gn_value left, gn_value right)
{
    const gni_string *a = bytes_of(vm, left), *b = bytes_of(vm, right);
    if (a == NULL || b == NULL)
        return 0;
    size_t shared = a->length < b->length ? a->length : b->length;
    gni_vm_charge(vm, shared / GNI_BYTES_PER_STEP);
    int order = memcmp(a->text, b->text, shared);
    return order != 0 ? order : (a->length > b->length) - (a->length < b->length);
}

static bool is_ordered(gni_vm *vm, gni_operator operation, gn_value left, gn_value right)
{
    bool as_text = gni_is_text(left) && gni_is_text(right);
    double x = as_text ? compare_text(vm, left, right) : gni_to_number(vm, left);
    double y = as_text ? 0 : gni_to_number(vm, right);
    return operation == GNI_LESS         ? x < y
           : operation == GNI_LESS_EQUAL ? x <= y
           : operation == GNI_GREATER    ? x > y
                                         : x >= y;
}

bool gni_identical(gni_vm *vm, gn_value a, gn_value b)
{
    if (gni_tag_of(a) == GNI_TAG_TOKEN && gni_tag_of(b) == GNI_TAG_TOKEN) {
        gni_note_identity(vm->sim, gni_address(a));
        gni_note_identity(vm->sim, gni_address(b));
    } else if (gni_is_text(a) && gni_is_text(b)) {
        const gni_string *x = gni_address(a), *y = gni_address(b);
        gni_vm_charge(vm, x->length == y->length ? x->length / GNI_BYTES_PER_STEP : 0);
    }
    return gni_equal(a, b);
}

static bool loosely_equal(gni_vm *vm, gn_value a, gn_value b)
{
    if (gni_is_nullish(a) || gni_is_nullish(b))
        return gni_is_nullish(a) && gni_is_nullish(b);
    if (is_textual(a) && is_textual(b) && gni_is_text(a) == gni_is_text(b))
        return gni_identical(vm, a, b);
    if (is_textual(a) && is_textual(b) && meet_as_text(a, b))
        return compare_text(vm, a, b) == 0;
    return gni_to_number(vm, a) == gni_to_number(vm, b);
}

/* `x ^ 0` is a way to drop a fraction. */
static bool is_meant_as_power(double x, double y)
{
    return y != 0 && (x > floor(x) || y > floor(y));
}

gn_value gni_apply_binary(gni_vm *vm, gni_operator operation, gn_value left, gn_value right)
{
    if (operation == GNI_BIT_XOR && is_meant_as_power(gni_as_number(left), gni_as_number(right)))
        return gni_vm_fail(vm, "'^' works on the bits of whole numbers; for a power, write '**'");
    if (operation < GNI_LESS && gni_is_number(left) && gni_is_number(right))
        return gni_number(gni_calculate(operation, gni_as_number(left), gni_as_number(right)));
    if (operation == GNI_ADD && meet_as_text(left, right))
        return gni_concatenate(vm, (gn_value[]){left, right}, 2);
    if (operation < GNI_LESS)
        return gni_number(gni_calculate(operation, gni_to_number(vm, left), gni_to_number(vm, right)));
    if (operation < GNI_EQUAL)
        return gni_boolean(is_ordered(vm, operation, left, right));
    if (operation < GNI_IDENTICAL)
        return gni_boolean(loosely_equal(vm, left, right) == (operation == GNI_EQUAL));
    if (operation < GNI_IN)
        return gni_boolean(gni_identical(vm, left, right) == (operation == GNI_IDENTICAL));
    return gni_boolean(gni_has_field(vm, right, left));
}

void gni_check_verdict(gni_vm *vm, gn_value result)
{
    static const char *const denials[] = {"false", "no", "0", "off", "none", "null"};
    gni_kind kind = gni_kind_of(result);
    for (size_t i = 0; kind == GNI_KIND_TEXT && i < GNI_LENGTH(denials); i++)
        if (strcasecmp(gn_value_text(result), denials[i]) == 0)
            gni_vm_fail(vm, "the condition gives the text '%s', which would count as true; compare it with '=='",
                        gn_value_text(result));
    if (gni_is_fraction_of_one(result) && gni_host_of(vm->sim)->scripts->spec->language == GN_JAVASCRIPT)
        gni_vm_fail(vm,
                    "the condition gives %g, which would count as true and not as a chance; write a test, such as "
                    "'Math.random() < x' or 'x > 0'",
                    gni_as_number(result));
    bool is_false_char = kind == GNI_KIND_CHAR && !gni_truthy(gni_get_index(vm, result, gni_make_word(vm, "value")));
    if (is_false_char || kind == GNI_KIND_FOREIGN || gni_is_function(result))
        gni_vm_fail(vm, "the condition gives %s, which would count as true%s", gni_describe_value(result),
                    gni_advise_on_kind(kind));
}

static const char *type_name(gn_value value)
{
    switch (gni_kind_of(value)) {
    case GNI_KIND_BOOLEAN:
        return "boolean";
    case GNI_KIND_NUMBER:
        return "number";
    case GNI_KIND_TEXT:
        return "string";
    default:
        return gni_same(value, GNI_UNDEFINED) ? "undefined" : gni_is_function(value) ? "function" : "object";
    }
}

gn_value gni_apply_unary(gni_vm *vm, gni_operator operation, gn_value operand)
{
    switch (operation) {
    case GNI_NEGATE:
        return gni_number(-gni_to_number(vm, operand));
    case GNI_PLUS:
        return gni_number(gni_to_number(vm, operand));
    case GNI_NOT:
        return gni_boolean(!gni_truthy(operand));
    case GNI_BIT_NOT:
        return gni_number((int32_t)~gni_to_uint32(gni_to_number(vm, operand)));
    case GNI_TYPEOF:
        return gni_make_word(vm, type_name(operand));
    case GNI_TRUTH:
        return gni_number(gni_truthy(operand));
    default:
        return GNI_UNDEFINED;
    }
}
