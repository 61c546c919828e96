#include "gn/sim/time_grid.h"

#include "base/map.h"

#include <math.h>

enum {
    PATIENCE = 64,
    LARGEST_DENOMINATOR = 1000, /* Each of its digits costs the grid a decimal. */
    GRID_BITS = 50,             /* The other three of a double absorb the errors of a sum. */
    SHORT_DURATION = 1024,      /* In grid spacings. Rounding would distort a shorter one. */
};

static const uint64_t NO_EXPONENT = UINT64_MAX;
static const double ROUNDING_ERROR = 0x1.8p-52; /* Relative, of a few operations. */

gni_time_grid gni_time_grid_create(void)
{
    return (gni_time_grid){.exponent = NO_EXPONENT, .denominator = 1, .patience = PATIENCE};
}

static void add_denominator(gni_time_grid *grid, uint32_t denominator)
{
    uint32_t multiple = grid->denominator;
    while (multiple % denominator != 0 && multiple <= LARGEST_DENOMINATOR)
        multiple += grid->denominator;
    if (multiple != grid->denominator && multiple <= LARGEST_DENOMINATOR) {
        grid->denominator = multiple;
        grid->exponent = NO_EXPONENT;
    }
}

void gni_time_grids_join(gni_time_grid *a, gni_time_grid *b)
{
    add_denominator(a, b->denominator);
    add_denominator(b, a->denominator);
}

/** By continued fractions, for a number from 1 on. 0 if it is no fraction so simple that chance is ruled out. */
static uint32_t denominator_of(double number)
{
    double rest = number, denominator = 1, previous = 0;
    while (fabs(round(number * denominator) / denominator - number) > 2 * ROUNDING_ERROR * number) {
        rest = 1 / (rest - floor(rest));
        double next = floor(rest) * denominator + previous;
        if (!(next * next * number < 1e11))
            return 0;
        previous = denominator;
        denominator = next;
    }
    return (uint32_t)denominator;
}

void gni_time_grid_admit(gni_time_grid *grid, double duration)
{
    double *seen = &grid->seen[gni_hash_bits(gni_number(duration).bits) % GNI_SEEN_DURATIONS];
    if (grid->patience == 0 || *seen == duration || !isnormal(duration))
        return;
    *seen = duration;
    long double digits = fabs(duration);
    while (digits < 1)
        digits *= 10;
    uint32_t denominator = denominator_of((double)digits);
    if (denominator == 0) {
        if (--grid->patience == 0)
            grid->exponent = NO_EXPONENT; /* So that `least_duration` is set anew. */
        return;
    }
    denominator >>= __builtin_ctz(denominator);
    while (denominator % 5 == 0)
        denominator /= 5;
    add_denominator(grid, denominator);
}

static long double power_of_ten(int exponent)
{
    long double power = 1, square = 10;
    for (int bits = exponent < 0 ? -exponent : exponent; bits > 0; bits /= 2, square *= square)
        power *= bits % 2 != 0 ? square : 1;
    return exponent < 0 ? 1 / power : power;
}

static void set_scale(gni_time_grid *grid, double time)
{
    int bits = ilogb(time) + 1, denominator_bits = grid->denominator > 1 ? 32 - __builtin_clz(grid->denominator) : 0;
    int decimals = (int)floor((GRID_BITS - bits - denominator_bits) * (M_LN2 / M_LN10));
    /* Whole numbers stay exact for as long as a double can hold them. */
    grid->wide_scale = decimals < 0 && bits <= 53 ? 1 : grid->denominator * power_of_ten(decimals);
    grid->scale = (double)grid->wide_scale;
    grid->exponent = gni_sign_and_exponent(time);
    bool is_plain = grid->patience == 0 && decimals >= 0 && grid->scale == grid->wide_scale;
    grid->least_duration = is_plain ? SHORT_DURATION / grid->scale : INFINITY;
}

/** On the grid for times of that size. */
static double nearest_point_at(gni_time_grid *grid, double time, double size)
{
    if (gni_sign_and_exponent(size) != grid->exponent)
        set_scale(grid, size);
    if (grid->scale > 1 && grid->scale == grid->wide_scale)
        return gni_nearest_whole(time * grid->scale) / grid->scale;
    return (double)(rintl(time * grid->wide_scale) / grid->wide_scale);
}

static double nearest_point(gni_time_grid *grid, double time)
{
    return nearest_point_at(grid, time, time);
}

/** Whole numbers, halves, 1/1024 and so on need no grid: their sums are exact. */
static bool is_short_in_binary(double number)
{
    return (uint16_t)gni_number(number).bits == 0;
}

static double mend_rounding(gni_time_grid *grid, double time)
{
    double point = nearest_point(grid, time);
    return fabs(point - time) <= ROUNDING_ERROR * fabs(time) ? point : time;
}

double gni_time_on_grid(gni_time_grid *grid, double time)
{
    gni_time_grid_admit(grid, time);
    return isnormal(time) && !is_short_in_binary(time) ? mend_rounding(grid, time) : time;
}

double gni_time_after_with_care(gni_time_grid *grid, double time, double duration)
{
    double sum = time + duration;
    if ((is_short_in_binary(time) && is_short_in_binary(duration)) || !(duration > 0) || !isnormal(sum))
        return sum;
    gni_time_grid_admit(grid, duration);
    if (time < 0 && sum > time / 2 && sum < -time / 2) {
        /* Near 0 the grid is finer than the errors that the terms bring along. */
        double point = nearest_point(grid, time), spacings = round(sum * grid->scale);
        return point == time && duration * grid->scale >= SHORT_DURATION ? (double)(spacings / grid->wide_scale) : sum;
    }
    double point = nearest_point(grid, sum);
    return duration * grid->scale >= SHORT_DURATION ? point : mend_rounding(grid, sum);
}

static double larger_size(double a, double b)
{
    return fabs(a) > fabs(b) ? fabs(a) : fabs(b);
}

double gni_time_sum(gni_time_grid *grid, double now, double a, double b)
{
    double sum = a + b, size = larger_size(larger_size(a, b), larger_size(sum, now));
    if ((is_short_in_binary(a) && is_short_in_binary(b)) || !isnormal(size))
        return sum;
    double point = nearest_point_at(grid, sum, size);
    bool are_long =
        fabs(a != 0 ? a : b) * grid->scale >= SHORT_DURATION && fabs(b != 0 ? b : a) * grid->scale >= SHORT_DURATION;
    return are_long && fabs(point - sum) <= ROUNDING_ERROR * size ? point : sum;
}

bool gni_times_agree(gni_time_grid *grid, double now, double a, double b)
{
    double size = fmax(fabs(now), fabs(a)), gap = fabs(a - b);
    if (!(gap < 0x1p-40 * size) || !isnormal(size))
        return false;
    if (gni_sign_and_exponent(size) != grid->exponent)
        set_scale(grid, size);
    return gap * grid->scale < 0.75;
}
