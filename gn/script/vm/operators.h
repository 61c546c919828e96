/* JavaScript's operators and conversions, as the interpreter, constant folding and formulas all apply them. */
#ifndef GN_SCRIPT_VM_OPERATORS_H
#define GN_SCRIPT_VM_OPERATORS_H

#include "base/text.h"
#include "gn/script/script.h"

#include <math.h>

typedef enum gni_operator {
    GNI_NO_OPERATOR,
    GNI_ADD,
    GNI_SUBTRACT,
    GNI_MULTIPLY,
    GNI_DIVIDE,
    GNI_REMAINDER,
    GNI_POWER,
    GNI_BIT_AND,
    GNI_BIT_OR,
    GNI_BIT_XOR,
    GNI_SHIFT_LEFT,
    GNI_SHIFT_RIGHT,
    GNI_SHIFT_UNSIGNED,

    GNI_LESS,
    GNI_LESS_EQUAL,
    GNI_GREATER,
    GNI_GREATER_EQUAL,
    GNI_EQUAL,
    GNI_UNEQUAL,
    GNI_IDENTICAL,
    GNI_NOT_IDENTICAL,

    GNI_IN,
    GNI_AND,
    GNI_OR,
    GNI_COALESCE,

    GNI_NEGATE,
    GNI_PLUS,
    GNI_NOT,
    GNI_BIT_NOT,
    GNI_TYPEOF,
    GNI_VOID,
    GNI_TRUTH, /* GNTCFL's: 1 or 0. */
} gni_operator;

GNI_INLINE bool gni_is_comparison(gni_operator operation)
{
    return operation >= GNI_LESS && operation <= GNI_NOT_IDENTICAL;
}

GNI_INLINE bool gni_is_nullish(gn_value value)
{
    return gni_same(value, GNI_UNDEFINED) || gni_same(value, GNI_NULL);
}

GNI_INLINE bool gni_is_text(gn_value value)
{
    return gni_tag_of(value) == GNI_TAG_STRING;
}

/** Whether `left` is already the value of an `&&`, `||` or `??`. */
GNI_INLINE bool gni_short_circuits(gni_operator operation, gn_value left)
{
    return operation == GNI_COALESCE ? !gni_is_nullish(left) : gni_truthy(left) == (operation == GNI_OR);
}

GNI_INLINE double gni_remainder(double x, double y)
{
    if (GNI_LIKELY(x > 0 && x < 0x1p53 && y >= 1 && y < 0x1p53)) {
        int64_t dividend = (int64_t)x, divisor = (int64_t)y;
        if (GNI_LIKELY((double)dividend == x && (double)divisor == y))
            return (double)(dividend % divisor);
    }
    return fmod(x, y);
}

double gni_power(double base, double exponent);
/** For an operator before GNI_LESS. */
double gni_calculate(gni_operator operation, double x, double y);
/** `+` and `-` without their rounding errors; and `*`, `/` and `%`, where a time that misses a whole product or
 * quotient only by rounding is taken to hit it. */
double gni_calculate_with_time(gn_sim *sim, gni_operator operation, double time, double other);
uint32_t gni_to_uint32(double number);

gn_value gni_apply_unary(gni_vm *vm, gni_operator operation, gn_value operand);
gn_value gni_apply_binary(gni_vm *vm, gni_operator operation, gn_value left, gn_value right);
/** `===`, which tells the probe when the identity of a token mattered. */
bool gni_identical(gni_vm *vm, gn_value a, gn_value b);

/* Conversions. Those that give a string give NULL after a failure. */

/** Fails for anything but a number, text, a truth value, null and undefined. */
double gni_to_number(gni_vm *vm, gn_value value);
/** Reads the longest decimal number at `text`; without one, gives NaN and leaves `*end` at `text`. */
double gni_scan_decimal(const char *text, const char **end);
/** Likewise for a whole number in any radix up to 36. */
double gni_scan_digits(const char *text, int radix, const char **end);
const gni_string *gni_to_string(gni_vm *vm, gn_value value);

typedef enum gni_style {
    GNI_STYLE_STRING,  /* 1,a */
    GNI_STYLE_CONSOLE, /* [ 1, 'a' ] */
    GNI_STYLE_MODEL,   /* [1 "a"] */
} gni_style;

void gni_write_value(gni_vm *vm, gni_text *text, gn_value value, gni_style style);
/** Appends the items of a vector as `join` does. */
void gni_write_joined(gni_vm *vm, gni_text *text, gni_array *vector, const char *separator);
/** The text of each value, one after another. */
gn_value gni_concatenate(gni_vm *vm, const gn_value *values, size_t count);

#endif
