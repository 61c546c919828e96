#include "base/decimal.h"

#include <ctype.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { LARGEST_EXPONENT = 9999 };

gni_decimal gni_decimal_of(gni_int128 digits, int exponent)
{
    for (; digits != 0 && digits % 10 == 0; digits /= 10)
        exponent++;
    return (gni_decimal){digits, digits != 0 ? exponent : 0};
}

static bool parse_exponent(const char *text, int *exponent)
{
    *exponent = 0;
    if (*text != 'e' && *text != 'E')
        return *text == '\0';
    char *end;
    long written = strtol(text + 1, &end, 10);
    *exponent = (int)written;
    return !isspace((unsigned char)text[1]) && end > text + 1 && *end == '\0' && written >= -LARGEST_EXPONENT &&
           written <= LARGEST_EXPONENT;
}

bool gni_decimal_parse(const char *text, gni_decimal *out)
{
    const char *first = text + (*text == '-' || *text == '+'), *at = first;
    gni_int128 digits = 0;
    int kept = 0, places = 0, exponent;
    bool past_mark = false;
    for (; (*at >= '0' && *at <= '9') || (!past_mark && (*at == '.' || *at == ',')); at++) {
        if (*at < '0') {
            past_mark = true;
        } else if (kept < GNI_DECIMAL_DIGITS) {
            digits = digits * 10 + (*at - '0');
            kept += digits != 0;
            places += past_mark;
        } else if (!past_mark) {
            return false;
        }
    }
    if (at == first + past_mark || !parse_exponent(at, &exponent))
        return false;
    *out = gni_decimal_of(*text == '-' ? -digits : digits, exponent - places);
    return true;
}

gni_decimal_text gni_decimal_format(gni_decimal number)
{
    gni_decimal_text result = {""};
    char reversed[2 * GNI_DECIMAL_DIGITS + 4], *out = result.text;
    bool scientific = abs(number.exponent) > GNI_DECIMAL_DIGITS;
    int count = 0, places = scientific ? 0 : -number.exponent;
    for (; places < 0; places++)
        reversed[count++] = '0';
    for (gni_int128 rest = number.digits; rest != 0 || count <= places; rest /= 10)
        reversed[count++] = (char)('0' + abs((int)(rest % 10)));
    if (number.digits < 0)
        *out++ = '-';
    while (count > 0) {
        if (count == places)
            *out++ = '.';
        *out++ = reversed[--count];
    }
    if (scientific)
        snprintf(out, sizeof "e-2147483648", "e%d", number.exponent);
    return result;
}

int gni_decimal_magnitude(gni_decimal number)
{
    int magnitude = number.exponent;
    for (gni_int128 power = 1, size = number.digits < 0 ? -number.digits : number.digits; power <= size; power *= 10)
        magnitude++;
    return magnitude;
}

gni_int128 gni_decimal_in_units(gni_decimal number, int exponent)
{
    for (; number.exponent > exponent; number.exponent--)
        number.digits *= 10;
    for (; number.exponent < exponent && number.digits != 0; number.exponent++)
        number.digits /= 10;
    return number.digits;
}

static int larger(int a, int b)
{
    return a > b ? a : b;
}

gni_decimal gni_decimal_subtract(gni_decimal a, gni_decimal b)
{
    if (a.digits == 0 || b.digits == 0)
        return (gni_decimal){a.digits - b.digits, a.exponent + b.exponent};
    int finest = a.exponent < b.exponent ? a.exponent : b.exponent;
    int unit = larger(finest, larger(gni_decimal_magnitude(a), gni_decimal_magnitude(b)) - GNI_DECIMAL_DIGITS);
    return gni_decimal_of(gni_decimal_in_units(a, unit) - gni_decimal_in_units(b, unit), unit);
}

double gni_times_ten_to(double number, int exponent)
{
    /* A positive power of ten is exact where a negative one is not. */
    return exponent == 0 ? number : exponent > 0 ? number * pow(10, exponent) : number / pow(10, -exponent);
}
