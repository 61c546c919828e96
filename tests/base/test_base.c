#include "base/map.h"
#include "base/number.h"
#include "base/suggest.h"
#include "tests/harness.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

static void numbers_are_spelt_as_in_javascript(void)
{
    const struct {
        double number;
        const char *text;
    } cases[] = {{-0.0, "0"},
                 {-120, "-120"},
                 {0.1 + 0.2, "0.30000000000000004"},
                 {1e21, "1e+21"},
                 {1e-7, "1e-7"},
                 {1e-6, "0.000001"},
                 {1e20, "100000000000000000000"},
                 {-12.5, "-12.5"},
                 {5e-324, "5e-324"},
                 {NAN, "NaN"},
                 {-1.5e300, "-1.5e+300"},
                 {-INFINITY, "-Infinity"}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++)
        EXPECT_TEXT(gni_format_number(cases[i].number).text, cases[i].text);
}

static void numbers_read_back_exactly(void)
{
    uint64_t bits = 1;
    for (int i = 0; i < 20000; i++) {
        bits = bits * 6364136223846793005 + 1442695040888963407;
        double number, read;
        memcpy(&number, &bits, sizeof number);
        CU_ASSERT(gni_parse_number(gni_format_number(number).text, &read) && (read == number || isnan(number)));
        char text[32];
        snprintf(text, sizeof text, "%.*f", i % 17, (double)(bits >> 11) / pow(10, i % 19));
        CU_ASSERT(gni_parse_number(text, &read) && read == strtod(text, NULL));
    }
}

static int significant_digits(const char *text)
{
    int count = 0;
    for (text += strspn(text, "0."); *text != '\0' && *text != 'e'; text++)
        count += *text != '.';
    return count;
}

static void fractions_have_the_fewest_digits(void)
{
    uint64_t bits = 1;
    for (int i = 0; i < 20000; i++) {
        bits = bits * 6364136223846793005 + 1442695040888963407;
        double number = i % 2 == 0 ? ldexp((double)(bits >> 11 | 1), -1 - i % 121) : (double)(bits >> 44) / 1e7;
        gni_digits shortest = gni_format_number(number);
        char shorter[400];
        snprintf(shorter, sizeof shorter, "%.*g", significant_digits(shortest.text) - 1, number);
        CU_ASSERT(strtod(shortest.text, NULL) == number);
        CU_ASSERT(significant_digits(shortest.text) == 1 || strtod(shorter, NULL) != number);
    }
}

static void a_map_finds_what_was_set(void)
{
    static char names[1000][16];
    gni_map map = {0};
    for (uint32_t i = 0; i < 1000; i++)
        REQUIRE(gni_map_set(&map, names[i], (size_t)snprintf(names[i], sizeof names[i], "place_%u", i), i));
    for (uint32_t i = 0; i < 1000; i++)
        EXPECT_EQUAL(gni_map_find(&map, names[i], strlen(names[i])), i);
    EXPECT_EQUAL(gni_map_find(&map, "place_", 6), GNI_NOT_FOUND);
    gni_map_release(&map);
}

static void only_close_names_are_suggested(void)
{
    gni_suggestion suggestion = {.wanted = "capcaity"};
    gni_suggest(&suggestion, "priority");
    EXPECT_TEXT(suggestion.hint, "");
    gni_suggest(&suggestion, "capacity");
    EXPECT_TEXT(suggestion.hint, "; did you mean 'capacity'?");
}

int main(void)
{
    return RUN_TESTS(TEST(numbers_are_spelt_as_in_javascript), TEST(numbers_read_back_exactly),
                     TEST(fractions_have_the_fewest_digits), TEST(a_map_finds_what_was_set),
                     TEST(only_close_names_are_suggested));
}
