/* Decimal numbers that keep their digits, for differences that doubles would lose. */
#ifndef BASE_DECIMAL_H
#define BASE_DECIMAL_H

#include <stdbool.h>

__extension__ typedef __int128 gni_int128;

enum { GNI_DECIMAL_DIGITS = 37 };

/** digits x 10^exponent. The digits do not end in 0, so equal numbers have equal fields. */
typedef struct gni_decimal {
    gni_int128 digits;
    int exponent;
} gni_decimal;

typedef struct gni_decimal_text {
    char text[96];
} gni_decimal_text;

gni_decimal gni_decimal_of(gni_int128 digits, int exponent);
/** Whether all of `text` is a number, with a point or a comma as its mark. Digits past GNI_DECIMAL_DIGITS are dropped
 *  after the mark, and refused before it. */
bool gni_decimal_parse(const char *text, gni_decimal *out);
gni_decimal_text gni_decimal_format(gni_decimal number);

/** The least n for which |number| < 10^n, or 0 for zero. */
int gni_decimal_magnitude(gni_decimal number);
/** How many whole units of 10^exponent it holds. They must fit. */
gni_int128 gni_decimal_in_units(gni_decimal number, int exponent);
/** Exact, if both fit in the same GNI_DECIMAL_DIGITS places. */
gni_decimal gni_decimal_subtract(gni_decimal a, gni_decimal b);
/** number x 10^exponent */
double gni_times_ten_to(double number, int exponent);

#endif
