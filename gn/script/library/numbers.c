/* JavaScript's Number: reading, testing and formatting. */
#include "gn/script/vm/vm.h"

#include "base/utf8.h"

#include <fenv.h>
#include <float.h>
#include <stdio.h>
#include <stdlib.h>

enum { MAX_DIGITS = 100, FORMAT_COST = 100 };
typedef enum number_test { IS_NAN, IS_FINITE, IS_INTEGER, IS_SAFE_INTEGER } number_test;

gn_value gni_call_number(const gni_call *call)
{
    return gni_number(call->count > 0 ? gni_to_number(call->vm, call->arguments[0]) : 0);
}

/* The first argument as text, past its leading spaces. */
static const char *text_to_parse(const gni_call *call)
{
    const gni_string *string = gni_to_string(call->vm, gni_argument(call, 0));
    if (string == NULL)
        return "";
    gni_vm_charge(call->vm, string->length);
    return gni_utf8_skip_spaces(string->text);
}

gn_value gni_call_parse_float(const gni_call *call)
{
    const char *end;
    return gni_number(gni_scan_decimal(text_to_parse(call), &end));
}

gn_value gni_call_parse_int(const gni_call *call)
{
    const char *text = text_to_parse(call), *end;
    int radix = (int32_t)gni_to_uint32(gni_integer_argument(call, 1, 0));
    double sign = *text == '-' ? -1 : 1;
    text += *text == '-' || *text == '+';
    if ((radix == 0 || radix == 16) && text[0] == '0' && (text[1] | 32) == 'x') {
        text += 2;
        radix = 16;
    }
    return gni_number(radix < 0 || radix == 1 || radix > 36 ? NAN
                                                            : sign * gni_scan_digits(text, radix ? radix : 10, &end));
}

static gn_value test_number(const gni_call *call)
{
    gn_value argument = gni_argument(call, 0);
    double x = gni_as_number(argument);
    switch ((number_test)call->builtin->variant) {
    case IS_NAN:
        return gni_boolean(gni_is_number(argument) && isnan(x));
    case IS_FINITE:
        return gni_boolean(isfinite(x));
    default:
        return gni_boolean(x == floor(x) && fabs(x) < (call->builtin->variant == IS_INTEGER ? INFINITY : 0x1p53));
    }
}

/* Writes the magnitude with `decimals` digits after the point, in the style of printf's 'f' or 'e'. */
static void write_rounded(gni_text *text, double magnitude, int decimals, bool scientific)
{
    /* JavaScript rounds an exact half up, and C to even. Every digit of a double fits in this many. */
    char digits[1400];
    const char *format = scientific ? "%.*e" : "%.*f";
    snprintf(digits, sizeof digits, format, decimals + 1, magnitude);
    size_t cut = strcspn(digits, "e");
    bool is_half = digits[cut - 1] == '5';
    if (is_half) {
        /* A double has no more decimals than it has binary places. */
        int binary_exponent;
        frexp(magnitude, &binary_exponent);
        snprintf(digits, sizeof digits, format, decimals + 1 + DBL_MANT_DIG + abs(binary_exponent), magnitude);
        is_half = digits[cut - 1] == '5' && cut + strspn(digits + cut, "0") == strcspn(digits, "e");
    }
    int mode = fegetround();
    fesetround(is_half ? FE_UPWARD : mode);
    snprintf(digits, sizeof digits, format, decimals, magnitude);
    fesetround(mode);

    /* The decimal mark is the locale's, and the exponent has a leading zero. */
    const char *fraction = digits + strspn(digits, "0123456789"), *exponent = strchrnul(digits, 'e');
    gni_text_append(text, digits, (size_t)(fraction - digits));
    if (decimals > 0)
        gni_text_printf(text, ".%.*s", decimals, exponent - decimals);
    if (scientific)
        gni_text_printf(text, "e%+ld", strtol(exponent + 1, NULL, 10));
}

/* The power of ten of the first digit, once the magnitude is rounded to that many. */
static int rounded_exponent(double magnitude, int digits)
{
    gni_text text = {0};
    write_rounded(&text, magnitude, digits - 1, true);
    const char *mark = strchr(gni_text_string(&text), 'e');
    int exponent = mark != NULL ? (int)strtol(mark + 1, NULL, 10) : 0;
    free(text.items);
    return exponent;
}

static gn_value to_text(const gni_call *call)
{
    return gni_concatenate(call->vm, &call->self, 1);
}

/* The fewest digits after the point that give the number back in scientific notation. */
static int shortest_decimals(double magnitude)
{
    char digits[40];
    int decimals = 0;
    while (snprintf(digits, sizeof digits, "%.*e", decimals, magnitude) > 0 && strtod(digits, NULL) != magnitude)
        decimals++;
    return decimals;
}

/* toFixed, toExponential and toPrecision, as the variants 'f', 'e' and 'g'. */
static gn_value format_number(const gni_call *call)
{
    int style = call->builtin->variant;
    double x = gni_as_number(call->self), magnitude = fabs(x);
    if (!isfinite(x) || (style == 'f' && magnitude >= 1e21) ||
        (style == 'g' && gni_same(gni_argument(call, 0), GNI_UNDEFINED)))
        return to_text(call);
    double digits = gni_integer_argument(call, 0, style == 'e' ? shortest_decimals(magnitude) : 0);
    if (digits < (style == 'g') || digits > MAX_DIGITS)
        return gni_reject(call, style == 'g' ? "from 1 to 100 digits" : "from 0 to 100 digits", gni_number(digits));
    int decimals = (int)digits - (style == 'g'), exponent = style == 'g' ? rounded_exponent(magnitude, (int)digits) : 0;
    bool scientific = style == 'e' || exponent < -6 || exponent > decimals;
    gni_text text = {0};
    gni_text_add(&text, x < 0 ? "-" : "");
    write_rounded(&text, magnitude, scientific ? decimals : decimals - exponent, scientific);
    gni_vm_charge(call->vm, style == 'f' ? FORMAT_COST : 4 * FORMAT_COST);
    return gni_finish_text(call->vm, &text);
}

static gn_value to_radix(const gni_call *call)
{
    static const char symbols[] = "0123456789abcdefghijklmnopqrstuvwxyz";
    double x = gni_as_number(call->self), radix = gni_integer_argument(call, 0, 10);
    if (radix < 2 || radix > 36)
        return gni_reject(call, "a radix from 2 to 36", gni_number(radix));
    if (radix == 10 || !isfinite(x))
        return to_text(call);
    if (x != floor(x) || fabs(x) > 0x1p53)
        return gni_reject(call, "a whole number up to 2^53 for any radix but 10", call->self);
    char digits[DBL_MANT_DIG + 2], *end = digits + sizeof digits, *start = end;
    for (uint64_t rest = (uint64_t)fabs(x); rest > 0 || start == end; rest /= (uint64_t)radix)
        *--start = symbols[rest % (uint64_t)radix];
    if (x < 0)
        *--start = '-';
    return gni_make_text(call->vm, start, (size_t)(end - start));
}

const gni_builtin gni_number_statics[] = {
    GNI_STANDARD("isNaN", test_number, .variant = IS_NAN),
    GNI_STANDARD("isFinite", test_number, .variant = IS_FINITE),
    GNI_STANDARD("isInteger", test_number, .variant = IS_INTEGER),
    GNI_STANDARD("isSafeInteger", test_number, .variant = IS_SAFE_INTEGER),
    GNI_STANDARD("parseFloat", gni_call_parse_float),
    GNI_STANDARD("parseInt", gni_call_parse_int),
    GNI_NUMBER_CONSTANT("EPSILON", DBL_EPSILON),
    GNI_NUMBER_CONSTANT("MAX_VALUE", DBL_MAX),
    GNI_NUMBER_CONSTANT("MIN_VALUE", DBL_TRUE_MIN),
    GNI_NUMBER_CONSTANT("MAX_SAFE_INTEGER", 0x1p53 - 1),
    GNI_NUMBER_CONSTANT("MIN_SAFE_INTEGER", 1 - 0x1p53),
    GNI_NUMBER_CONSTANT("POSITIVE_INFINITY", INFINITY),
    GNI_NUMBER_CONSTANT("NEGATIVE_INFINITY", -INFINITY),
    GNI_NUMBER_CONSTANT("NaN", NAN),
    {0},
};

static const gni_builtin number_members[] = {
    GNI_STANDARD("toString", to_radix),
    GNI_STANDARD("toFixed", format_number, .variant = 'f'),
    GNI_STANDARD("toExponential", format_number, .variant = 'e'),
    GNI_STANDARD("toPrecision", format_number, .variant = 'g'),
    {0},
};

static const gni_builtin boolean_members[] = {GNI_STANDARD("toString", to_text), {0}};

const gni_interface gni_number_interface = {.members = number_members};
const gni_interface gni_boolean_interface = {.members = boolean_members};
