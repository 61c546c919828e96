#include "gn/sim/clock.h"

enum { MOST_DECIMALS = 22 }; /* Larger powers of ten are not exact. */
enum { LARGEST_SCALED_STEP = 1000000000 };

static bool is_whole_at(double number, double scale)
{
    return round(number * scale) / scale == number;
}

gni_clock gni_clock_create(const gn_net_spec *spec)
{
    double start = spec->time_start, step = spec->time_step, scale = 1;
    bool stepped = spec->clock == GN_CLOCK_STEPPED;
    for (int decimals = 0; decimals <= MOST_DECIMALS && (decimals < 10 || step * scale < LARGEST_SCALED_STEP);
         decimals++) {
        if (is_whole_at(start, scale) && is_whole_at(step, scale))
            return (gni_clock){stepped, start, step, scale, round(start * scale), round(step * scale)};
        scale *= 10;
    }
    return (gni_clock){stepped, start, step, 1, start, step};
}

gni_tick gni_tick_after(const gni_clock *clock, double time)
{
    if (clock->stepped)
        return gni_tick_of(clock, time + 2 * GNI_STEP_TOLERANCE * clock->step);
    return gni_tick_of(clock, nextafter(time, INFINITY));
}
