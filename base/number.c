#include "base/number.h"

#include <ctype.h>
#include <float.h>
#include <locale.h>
#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* The value is 0.DIGITS x 10^point. */
typedef struct decimal {
    char digits[24];
    int count, point;
} decimal;

/* Gives the number of digits, of which 0 has none. */
static int write_whole(char *out, uint64_t whole)
{
    int count = 0;
    for (uint64_t power = 1; power <= whole; power *= 10)
        count++;
    for (int i = count; i-- > 0; whole /= 10)
        out[i] = (char)('0' + whole % 10);
    return count;
}

static decimal whole_decimal(uint64_t whole)
{
    decimal result = {0};
    result.point = result.count = write_whole(result.digits, whole);
    return result;
}

/* Long division that stops once the digits lie nearer to this double than to its neighbours (Steele and White). It is
 * exact for a number from 2^-64 that is not whole, whose fraction fits in 128 bits with room to multiply by ten. */
static decimal fractional_decimal(double magnitude)
{
    __extension__ typedef unsigned __int128 fixed;
    int exponent;
    uint64_t significand = (uint64_t)(frexp(magnitude, &exponent) * 0x1p53);
    int shift = DBL_MANT_DIG - exponent + 2; /* The unit is a quarter of the last place. */
    fixed one = (fixed)1 << shift, rest = (fixed)significand << 2 & (one - 1);
    fixed above = 2, below = significand == UINT64_C(1) << 52 ? 1 : 2;

    decimal result = whole_decimal((uint64_t)magnitude);
    for (bool down = false, up = false; !down && !up;) {
        rest *= 10, above *= 10, below *= 10;
        int digit = (int)(rest >> shift);
        rest &= one - 1;
        down = rest < below;
        up = rest + above > one;
        digit += up && (!down || 2 * rest + digit % 2 > one);
        if (digit == 0 && result.count == 0)
            result.point--;
        else
            result.digits[result.count++] = (char)('0' + digit);
    }
    return result;
}

static decimal shortest_decimal(double magnitude)
{
    if (magnitude < 0x1p53 && magnitude == floor(magnitude))
        return whole_decimal((uint64_t)magnitude);
    if (magnitude < 0x1p53 && magnitude >= 0x1p-64)
        return fractional_decimal(magnitude);

    /* Writing and reading back in the same locale makes its decimal mark irrelevant. */
    char text[40];
    for (int digits = magnitude < DBL_MIN ? 1 : DBL_DIG;; digits++) {
        snprintf(text, sizeof text, "%.*e", digits - 1, magnitude);
        if (digits == DBL_DECIMAL_DIG || strtod(text, NULL) == magnitude)
            break;
    }
    decimal result = {0};
    const char *at = text;
    for (; *at != 'e'; at++)
        if (isdigit((unsigned char)*at))
            result.digits[result.count++] = *at;
    result.point = (int)strtol(at + 1, NULL, 10) + 1;
    while (result.digits[result.count - 1] == '0')
        result.digits[--result.count] = '\0';
    return result;
}

size_t gni_write_number(char *out, double number)
{
    if (number >= 1 && number < 0x1p53 && number == (double)(int64_t)number)
        return (size_t)write_whole(out, (uint64_t)number);
    char *start = out;
    if (number < 0)
        *out++ = '-';
    if (!isfinite(number) || number == 0)
        return (size_t)(stpcpy(out, isnan(number) ? "NaN" : isinf(number) ? "Infinity" : "0") - start);

    decimal value = shortest_decimal(fabs(number));
    bool scientific = value.point > 21 || value.point < -5;
    int point = scientific ? 1 : value.point;
    for (int i = point > 0 ? 0 : point - 1; i < value.count || i < point; i++) {
        if (i == point)
            *out++ = '.';
        *out++ = (char)(i >= 0 && i < value.count ? value.digits[i] : '0');
    }
    if (scientific)
        out += snprintf(out, sizeof "e-308", "e%+d", (value.point - 1) % 1000);
    return (size_t)(out - start);
}

gni_digits gni_format_number(double number)
{
    gni_digits result = {""};
    gni_write_number(result.text, number);
    return result;
}

/* Up to 15 digits and a power of ten are both exact, so their quotient is rounded rightly. NaN for any other number. */
static double scan_short_decimal(const char *text, const char **end)
{
    double whole = 0, scale = 1;
    const char *point = NULL, *at = text;
    for (; (*at >= '0' && *at <= '9') || (*at == '.' && point == NULL && at > text); at++) {
        if (*at == '.') {
            point = at;
        } else {
            whole = 10 * whole + (*at - '0');
            scale *= point != NULL ? 10 : 1;
        }
    }
    *end = at;
    return at > text && at - text <= DBL_DIG && (*at | 32) != 'e' && (*at | 32) != 'x' ? whole / scale : NAN;
}

double gni_scan_number(const char *text, const char **end)
{
    double quick = scan_short_decimal(text, end);
    if (!isnan(quick))
        return quick;
    /* The C locale is built in: asking for it allocates nothing and cannot fail. */
    locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    char *stop;
    double number = strtod_l(text, &stop, plain);
    freelocale(plain);
    *end = stop;
    return number;
}

bool gni_parse_number(const char *text, double *number)
{
    const char *end;
    *number = gni_scan_number(text, &end);
    return end != text && end[strspn(end, " \t\r\n")] == '\0';
}
