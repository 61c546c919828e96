/* Both clocks count in ticks, which are ordered like the times that they stand for. A stepped clock's tick is the
 * number of its step; an event clock's is its time, bit for bit. */
#ifndef GN_SIM_CLOCK_H
#define GN_SIM_CLOCK_H

#include "gn/value/value.h"

#include <math.h>

typedef uint64_t gni_tick;
#define GNI_NEVER UINT64_C(0xFFF0000000000000) /* An event clock's tick for INFINITY. */

#define GNI_STEP_TOLERANCE 1e-9
#define GNI_SIGN_BIT (UINT64_C(1) << 63)

typedef struct gni_clock {
    bool stepped;
    double start, step;
    /* The same in units of the last decimal that they have, so that three steps of 0.1 make 0.3. */
    double scale, scaled_start, scaled_step;
} gni_clock;

gni_clock gni_clock_create(const gn_net_spec *spec);

/** All those of a negative number, and the sign of any other: that orders them as integers. */
GNI_INLINE uint64_t gni_bits_to_flip(uint64_t bits)
{
    return (uint64_t)((int64_t)bits >> 63) | GNI_SIGN_BIT;
}

GNI_INLINE double gni_time_of(const gni_clock *clock, gni_tick tick)
{
    if (clock->stepped)
        return (clock->scaled_start + (double)(int64_t)tick * clock->scaled_step) / clock->scale;
    return gni_as_number((gn_value){tick ^ gni_bits_to_flip(~tick)});
}

/** How many steps it takes for `duration` to pass. */
GNI_INLINE gni_tick gni_steps_in(const gni_clock *clock, double duration)
{
    double steps = duration / clock->step - GNI_STEP_TOLERANCE;
    if (!(steps < 0x1p61))
        return duration == INFINITY ? GNI_NEVER : UINT64_C(1) << 61;
    if (steps <= 0)
        return 0;
    int64_t whole = (int64_t)steps;
    return (gni_tick)whole + ((double)whole < steps);
}

/** Whether `duration` had to be rounded up to make that many steps. */
GNI_INLINE bool gni_falls_short_of(const gni_clock *clock, double duration, gni_tick steps)
{
    return duration / clock->step < (double)(int64_t)steps - 1e-6;
}

GNI_INLINE gni_tick gni_event_tick_of(double time)
{
    uint64_t bits = gni_number(time + 0.0).bits; /* The sum has no negative zero. */
    return bits ^ gni_bits_to_flip(bits);
}

/** The first tick at or after `time`. */
GNI_INLINE gni_tick gni_tick_of(const gni_clock *clock, double time)
{
    return clock->stepped ? gni_steps_in(clock, time - clock->start) : gni_event_tick_of(time);
}

/** The first tick later than `time`. */
gni_tick gni_tick_after(const gni_clock *clock, double time);

#endif
