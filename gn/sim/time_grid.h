/* Sums of times that come out the same in any unit.
 *
 * In floating point, three times 0.1 is not 0.3, and the error grows with every sum. So each sum is rounded to a grid
 * of 14 or 15 decimal digits. A time is then always the double nearest to its true value, equal times are equal
 * doubles, and errors do not add up. Once a duration such as 1/3 or 1/60 has been seen, the grid has thirds too. */
#ifndef GN_SIM_TIME_GRID_H
#define GN_SIM_TIME_GRID_H

#include "gn/value/value.h"

enum { GNI_SEEN_DURATIONS = 16 };

typedef struct gni_time_grid {
    uint64_t exponent;      /* The sign and exponent of the times that the next three members are for. */
    double scale;           /* Grid points in a unit of time. */
    double least_duration;  /* Shorter ones need gni_time_after_with_care. */
    long double wide_scale; /* For very large and small times, whose scale a double cannot hold exactly. */
    uint32_t denominator;   /* The scale is this times a power of ten. */
    uint32_t patience;      /* After this many more durations that are no simple fraction, none is examined. */
    double seen[GNI_SEEN_DURATIONS];
} gni_time_grid;

gni_time_grid gni_time_grid_create(void);
/** Adds the multiples of a duration to the grid, if it is a simple fraction. */
void gni_time_grid_admit(gni_time_grid *grid, double duration);
/** Gives each grid the points of the other. */
void gni_time_grids_join(gni_time_grid *a, gni_time_grid *b);

/** The point of the grid that differs from `time` by a rounding error at most; if there is none, `time` itself. */
double gni_time_on_grid(gni_time_grid *grid, double time);
/** `a + b` for a script, moved to the grid at `now` if it misses that by a rounding error. Either may be negative. */
double gni_time_sum(gni_time_grid *grid, double now, double a, double b);
/** Whether two times or durations are closer than the clock can tell apart at `now`. */
bool gni_times_agree(gni_time_grid *grid, double now, double a, double b);

double gni_time_after_with_care(gni_time_grid *grid, double time, double duration);

GNI_INLINE uint64_t gni_sign_and_exponent(double number)
{
    return gni_number(number).bits >> 52;
}

/** Rounds a number below 2^51, faster than the library does. */
GNI_INLINE double gni_nearest_whole(double number)
{
    return number + 0x1.8p52 - 0x1.8p52;
}

/** `time + duration`, on the grid. */
GNI_INLINE double gni_time_after(gni_time_grid *grid, double time, double duration)
{
    double sum = time + duration;
    if (GNI_LIKELY(gni_sign_and_exponent(sum) == grid->exponent && duration >= grid->least_duration))
        return gni_nearest_whole(sum * grid->scale) / grid->scale;
    return gni_time_after_with_care(grid, time, duration);
}

#endif
