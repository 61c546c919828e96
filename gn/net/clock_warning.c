/* A net that has real-valued times but names no clock was probably meant for the event clock. */
#include "base/number.h"
#include "gn/net/link.h"
#include "gn/script/flow.h"

#include <math.h>

static bool falls_between_steps(gni_linker *linker, const gni_function *function, const char *script)
{
    if (function == NULL || script == NULL)
        return false;
    if (function->kind == GNI_CONSTANT) {
        double steps = gn_value_number(function->constant) / linker->net->spec.time_step;
        return fabs(steps - round(steps)) > 1e-6;
    }
    return linker->net->scripts.program != NULL && gni_gives_drawn_real(linker->net->scripts.program, script);
}

static bool warn_if_rounded(gni_linker *linker, gni_part part, const gni_function *function, const gn_function *written)
{
    if (!falls_between_steps(linker, function, written->script))
        return false;
    gni_report(linker->problems, GN_WARNING, written->origin,
               "%s '%.200s': its %s gives times between steps, which the default clock rounds up to steps of %s; for "
               "real time write clock=\"event\" on <gn>, or else clock=\"stepped\"",
               part.kind, part.id, function->attribute, gni_format_number(linker->net->spec.time_step).text);
    return true;
}

/* Only of the first, since one attribute mends them all. */
void gni_warn_of_rounded_times(gni_linker *linker)
{
    const gn_net *net = linker->net;
    bool done = net->spec.clock == GN_CLOCK_EVENT || net->spec.clock_is_stated;
    for (size_t i = 0; i < net->places.count && !done; i++) {
        const gni_place *place = &net->places.items[i];
        done = warn_if_rounded(linker, gni_place_part(place), place->delay, &place->spec.delay);
    }
    for (size_t i = 0; i < net->sources.count && !done; i++) {
        const gni_source *source = &net->sources.items[i];
        done = warn_if_rounded(linker, gni_source_part(source, source->spec.origin), source->interval,
                               &source->spec.interval);
    }
}
