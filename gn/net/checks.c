/* Errors that a part has by itself: numbers out of range, and attributes that do not go together. */
#include "base/number.h"
#include "gn/net/link.h"

#include <math.h>

typedef enum range { ANY, FINITE, POSITIVE, NOT_NEGATIVE, COUNT } range;

static bool is_in(range wanted, double value)
{
    switch (wanted) {
    case FINITE:
        return isfinite(value);
    case POSITIVE:
        return isfinite(value) && value > 0;
    case NOT_NEGATIVE:
        return value >= 0;
    case COUNT:
        return value >= 0 && value == floor(value);
    default:
        return !isnan(value);
    }
}

static bool require(gni_linker *linker, gni_part part, const char *attribute, range wanted, double value)
{
    static const char *const phrases[] = {[ANY] = "a number",
                                          [FINITE] = "a finite number",
                                          [POSITIVE] = "a finite number above 0",
                                          [NOT_NEGATIVE] = "0 or more",
                                          [COUNT] = "a whole number from 0, or inf"};
    if (is_in(wanted, value))
        return true;
    gni_link_error(linker, part, "%s must be %s, not %s", attribute, phrases[wanted], gni_format_number(value).text);
    return false;
}

/* Only a plain number is known before the run. Gives NaN for any other function. */
static double require_duration(gni_linker *linker, gni_part part, const gni_function *function)
{
    if (function == NULL || function->kind != GNI_CONSTANT)
        return NAN;
    require(linker, part, function->attribute, NOT_NEGATIVE, gni_as_number(function->constant));
    return gni_as_number(function->constant);
}

static void check_params(gni_linker *linker, gni_part part)
{
    gni_map names = {0};
    for (size_t i = 0; i < linker->net->scripts.params.count; i++) {
        const char *name = linker->net->scripts.params.items[i].name;
        if (name[0] == '\0')
            gni_link_error(linker, part, "a parameter has no name");
        else if (gni_map_find(&names, name, strlen(name)) != GNI_NOT_FOUND)
            gni_link_error(linker, part, "duplicate parameter '%.200s'", name);
        else
            linker->out_of_memory |= !gni_map_set(&names, name, strlen(name), 0);
    }
    gni_map_release(&names);
}

void gni_check_settings(gni_linker *linker)
{
    const gn_net_spec *spec = &linker->net->spec;
    gni_part part = {"net", spec->name, spec->origin};
    require(linker, part, "timeStart", FINITE, spec->time_start);
    require(linker, part, "timeStep", POSITIVE, spec->time_step);
    if ((unsigned)spec->clock > GN_CLOCK_EVENT || (unsigned)spec->language > GN_GNTCFL)
        gni_link_error(linker, part, "its clock or language is not one of the constants for it");
    check_params(linker, part);
}

void gni_check_place(gni_linker *linker, const gni_place *place)
{
    const gn_place_spec *spec = &place->spec;
    gni_part part = gni_place_part(place);
    require(linker, part, "priority", FINITE, spec->priority);
    require(linker, part, "capacity", COUNT, spec->capacity);
    require_duration(linker, part, place->delay);
    require_duration(linker, part, place->estimate);
    if (!spec->merge && place->merge_key != NULL)
        gni_link_error(linker, part, "mergeKey needs merge=\"true\"");
    if (!spec->merge && place->merge_rule != NULL)
        gni_link_error(linker, part, "mergeRule needs merge=\"true\"");
    if ((unsigned)spec->activity > GN_COMMUNICATE)
        gni_link_error(linker, part, "its activity is not a gn_activity");
    if (spec->activity == GN_IDLE && (place->rank != NULL || place->estimate != NULL))
        gni_link_error(linker, part, "%s needs activity=\"compute\" or activity=\"communicate\"",
                       place->rank != NULL ? "rank" : "estimate");
}

void gni_check_transition(gni_linker *linker, const gni_transition *transition)
{
    const gn_transition_spec *spec = &transition->spec;
    gni_part part = gni_transition_part(transition, spec->origin);
    require(linker, part, "priority", FINITE, spec->priority);
    require(linker, part, "startTime", ANY, spec->start_time);
    require(linker, part, "lifeTime", NOT_NEGATIVE, spec->life_time);
    if (transition->theta2 != NULL && isfinite(spec->life_time))
        gni_link_error(linker, part, "theta2 takes the place of lifeTime; give only one of them");
    if (transition->theta1 != NULL && transition->theta2 == NULL && isinf(spec->life_time))
        gni_link_error(linker, part, "theta1 is taken when an active period ends, so it needs theta2 or lifeTime");
    for (size_t i = 0; spec->capacities != NULL && i < spec->input_count * spec->output_count; i++)
        if (!require(linker, part, "an arc's capacity", COUNT, spec->capacities[i]))
            break;
}

static void check_generator(gni_linker *linker, const gni_source *source, gni_part part)
{
    const gn_source_spec *spec = &source->spec;
    require(linker, part, "count", COUNT, spec->count);
    if (spec->kind == GN_SOURCE_PERIODIC)
        require(linker, part, "period", POSITIVE, spec->period);
    bool needs_steps = spec->kind == GN_SOURCE_CONDITIONAL || spec->kind == GN_SOURCE_RANDOM;
    if (needs_steps && linker->net->spec.clock == GN_CLOCK_EVENT)
        gni_link_error(linker, part, "a %s generator decides in each step, so it needs the stepped clock; use interval",
                       spec->kind == GN_SOURCE_RANDOM ? "random" : "conditional");
    if (spec->kind == GN_SOURCE_INTERVAL && !gni_function_given(&spec->interval))
        gni_link_error(linker, part, "it has no interval");
    if (require_duration(linker, part, source->interval) == 0 && isinf(spec->count))
        gni_link_error(linker, part, "an interval of 0 makes tokens without end, unless there is a count");
}

void gni_check_source(gni_linker *linker, const gni_source *source)
{
    const gn_source_spec *spec = &source->spec;
    gni_part part = gni_source_part(source, spec->origin);
    require(linker, part, "priority", FINITE, spec->priority);
    require(linker, part, "entering", ANY, spec->entering);
    require(linker, part, "leaving", ANY, spec->leaving);
    if ((unsigned)spec->kind > GN_SOURCE_INTERVAL)
        gni_link_error(linker, part, "its kind is not a gn_source_kind");
    else if (spec->kind != GN_SOURCE_TOKEN)
        check_generator(linker, source, part);
    if (spec->kind != GN_SOURCE_CONDITIONAL && gni_function_given(&spec->predicate))
        gni_link_error(linker, part, "only a conditional generator has a predicate");
    if (spec->kind != GN_SOURCE_INTERVAL && gni_function_given(&spec->interval))
        gni_link_error(linker, part, "a generator has either a type or an interval");

    for (size_t i = 0; i < spec->char_count; i++) {
        part.origin = spec->chars[i].origin;
        require(linker, part, "history", COUNT, spec->chars[i].history);
        if (spec->chars[i].name[0] == '\0')
            gni_link_error(linker, part, "a characteristic has no name");
    }
}
