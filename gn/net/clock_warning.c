/* A net that has real-valued times but names no clock was probably meant for the event clock. */
#include "base/number.h"
#include "gn/net/link.h"

#include <ctype.h>
#include <math.h>

static bool is_in_name(char character)
{
    return isalnum((unsigned char)character) || character == '_' || character == '$';
}

static bool calls_any(const char *code, const char *end, const char *const *names)
{
    for (; *names != NULL; names++) {
        size_t length = strlen(*names);
        for (const char *at = code; (at = memmem(at, (size_t)(end - at), *names, length)) != NULL; at += length)
            if ((at == code || !is_in_name(at[-1])) && at[length + strspn(at + length, " ")] == '(')
                return true;
    }
    return false;
}

static bool draws_reals(const char *code, const char *end)
{
    static const char *const draws[] = {"exponential", "normal",  "uniform", "triangular", "lognormal", "gamma",
                                        "erlang",      "weibull", "beta",    "random",     NULL};
    static const char *const roundings[] = {"ceil", "floor", "round", "trunc", NULL};
    return calls_any(code, end, draws) && !calls_any(code, end, roundings);
}

/* The model's function that a script starts by naming is taken to end where the next one starts. */
static bool names_drawing_function(gni_linker *linker, const char *script)
{
    size_t length = 0;
    while (is_in_name(script[length]))
        length++;
    for (size_t i = 0; i < linker->net->scripts.code.count && length > 0; i++) {
        const char *code = linker->net->scripts.code.items[i].text;
        for (const char *at = strstr(code, "function "), *end; at != NULL && gni_link_may_suggest(linker, 1);
             at = end) {
            at += strlen("function ");
            end = strstr(at, "function ");
            if (strncmp(at, script, length) == 0 && !is_in_name(at[length]))
                return draws_reals(at, end != NULL ? end : at + strlen(at));
        }
    }
    return false;
}

static bool falls_between_steps(gni_linker *linker, const gni_function *function, const char *script)
{
    if (function == NULL || script == NULL)
        return false;
    if (function->kind == GNI_CONSTANT) {
        double steps = gn_value_number(function->constant) / linker->net->spec.time_step;
        return fabs(steps - round(steps)) > 1e-6;
    }
    return draws_reals(script, script + strlen(script)) || names_drawing_function(linker, script);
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
