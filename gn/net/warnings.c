/* Parts of a net that can never do anything. Any predicate that is not constant is assumed to hold some time. */
#include "base/number.h"
#include "gn/net/link.h"

enum { MAX_UNREACHABLE_NAMED = 100 };

static void warn(gni_linker *linker, gni_part part, const char *message)
{
    gni_report(linker->problems, GN_WARNING, part.origin, "%s '%.200s' %s", part.kind, part.id, message);
}

static bool has_every_arc(const gn_net *net, const gni_place *place)
{
    return place->arc_count == net->transitions.items[place->taker].spec.output_count;
}

static bool has_loop(const gn_net *net, gn_index index)
{
    const gni_place *place = &net->places.items[index];
    if (place->taker == GN_NO_INDEX || place->taker != place->feeder)
        return false;
    if (has_every_arc(net, place))
        return true;
    for (uint32_t i = 0; i < place->arc_count; i++)
        if (place->arcs[i].target == index)
            return true;
    return false;
}

static void warn_of_place(gni_linker *linker, gn_index index)
{
    const gni_place *place = &linker->net->places.items[index];
    if (place->spec.capacity == 0)
        warn(linker, gni_place_part(place), "has capacity 0, so no token can enter it");
    if (place->spec.capacity == 1 && has_loop(linker->net, index))
        warn(linker, gni_place_part(place),
             "has a loop that can never move: with capacity 1, the token that would take it fills the place");
}

/* Not so one whose inputs are all its own outputs: that is the usual way to park tokens that hold a model's data. */
static bool is_dead_end(const gn_net *net, const gni_transition *transition)
{
    bool parks = true;
    for (size_t i = 0; i < transition->spec.input_count; i++) {
        const gni_place *place = &net->places.items[transition->inputs[i]];
        if (place->arc_count > 0)
            return false;
        parks &= place->feeder == place->taker;
    }
    return !parks;
}

static void warn_of_transition(gni_linker *linker, gn_index index)
{
    const gn_net *net = linker->net;
    const gni_transition *transition = &net->transitions.items[index];
    const gn_transition_spec *spec = &transition->spec;
    gni_part part = gni_transition_part(transition, spec->origin);
    double end = spec->start_time + spec->life_time;
    if (spec->input_count == 0 || spec->output_count == 0)
        warn(linker, part, spec->input_count == 0 ? "has no inputs" : "has no outputs");
    else if (!linker->matrices[index].broken && is_dead_end(net, transition))
        warn(linker, part, "can move no token: every predicate is false or missing, or its arc has capacity 0");
    else if (transition->theta1 == NULL &&
             (net->spec.inclusive_life_time ? end < net->spec.time_start
                                            : end <= net->spec.time_start || spec->life_time == 0))
        warn(linker, part, "is never active: its lifeTime is over before the first step that it could take part in");
}

static void warn_of_source(gni_linker *linker, const gni_source *source)
{
    gni_part part = gni_source_part(source, source->spec.origin);
    if (source->spec.leaving <= source->spec.entering)
        warn(linker, part, "puts no token into the net: leaving is not after entering");
}

/* Whether a script may put a token where no arc leads: by gn.create, GNTCFL's split, or writing to token.host. */
static bool may_place_tokens(const char *script)
{
    if (strstr(script, "create") != NULL || strstr(script, "split") != NULL)
        return true;
    for (const char *at = script; (at = strstr(at, "host")) != NULL;) {
        at += strlen("host");
        at += strspn(at, " \t\r\n\"']");
        if (at[0] == '=' && at[1] != '=')
            return true;
    }
    return false;
}

/* A net with no sources gets its tokens from outside, as a sub-net does; and C callbacks may add them anywhere. */
static bool tokens_only_follow_arcs(const gn_net *net)
{
    for (size_t i = 0; i < net->scripts.code.count; i++)
        if (may_place_tokens(net->scripts.code.items[i].text))
            return false;
    for (size_t i = 0; i < net->scripts.functions.count; i++) {
        const gni_function *function = net->scripts.functions.items[i];
        /* A script that only draws a number is run as a callback, but has a routine too. */
        if ((function->kind == GNI_CALLBACK && function->routine == NULL) ||
            (function->spec != NULL && function->spec->script != NULL && may_place_tokens(function->spec->script)))
            return false;
    }
    return net->sources.count > 0;
}

typedef struct search {
    bool *reached, *exhausted; /* By place, and by transition. */
    gn_index *pending;
    size_t pending_count;
} search;

static void reach(search *s, gn_index place)
{
    if (place == GN_NO_INDEX || s->reached[place])
        return;
    s->reached[place] = true;
    s->pending[s->pending_count++] = place;
}

/* What an error has cut off counts as reached, so that one mistake gives one message. So do the entrances of a GNTCFL
 * model, which may be a sub-net that is handed tokens there. */
static void start_search(const gni_linker *linker, search *s)
{
    const gn_net *net = linker->net;
    for (size_t i = 0; i < net->sources.count; i++)
        reach(s, net->sources.items[i].host);
    for (gn_index i = 0; i < net->places.count; i++) {
        gn_index feeder = net->places.items[i].feeder;
        bool cut_off = linker->in_doubt[i] || (feeder != GN_NO_INDEX && linker->matrices[feeder].broken);
        bool entrance = feeder == GN_NO_INDEX && net->places.items[i].taker != GN_NO_INDEX;
        if (cut_off || (entrance && net->spec.language == GN_GNTCFL))
            reach(s, i);
    }
}

static void follow_arcs(const gn_net *net, search *s)
{
    while (s->pending_count > 0) {
        const gni_place *place = &net->places.items[s->pending[--s->pending_count]];
        if (place->taker == GN_NO_INDEX || s->exhausted[place->taker])
            continue;
        for (uint32_t i = 0; i < place->arc_count; i++)
            reach(s, place->arcs[i].target);
        s->exhausted[place->taker] = has_every_arc(net, place);
    }
}

static void warn_of_unreachable_places(gni_linker *linker)
{
    const gn_net *net = linker->net;
    search s = {.reached = gni_arena_alloc(&linker->scratch, net->places.count, sizeof(bool)),
                .exhausted = gni_arena_alloc(&linker->scratch, net->transitions.count, sizeof(bool)),
                .pending = gni_arena_alloc(&linker->scratch, net->places.count, sizeof(gn_index))};
    if (linker->scratch.failed)
        return;
    start_search(linker, &s);
    follow_arcs(net, &s);

    size_t count = 0;
    for (size_t i = 0; i < net->places.count; i++) {
        const gni_place *place = &net->places.items[i];
        bool only_holds_data =
            place->spec.char_count > 0 && place->feeder == GN_NO_INDEX && place->taker == GN_NO_INDEX;
        if (!s.reached[i] && !only_holds_data && count++ < MAX_UNREACHABLE_NAMED)
            warn(linker, gni_place_part(place),
                 place->feeder == GN_NO_INDEX ? "is unreachable: no token enters it, and no transition feeds it"
                                              : "is unreachable: no token has a way to it");
    }
    if (count > MAX_UNREACHABLE_NAMED)
        gni_report(linker->problems, GN_WARNING, net->spec.origin, "%zu more places are unreachable",
                   count - MAX_UNREACHABLE_NAMED);
}

static void warn_of_idle_chars(gni_linker *linker)
{
    const gn_net *net = linker->net;
    bool *told = gni_arena_alloc(&linker->scratch, net->places.count, sizeof(bool));
    for (size_t i = 0; i < net->sources.count && told != NULL && !net->spec.char_on_entry; i++) {
        gn_index host = net->sources.items[i].host;
        if (host == GN_NO_INDEX || told[host] || linker->in_doubt[host])
            continue;
        const gni_place *place = &net->places.items[host];
        told[host] = true;
        if (place->feeder == GN_NO_INDEX && place->characteristic != NULL)
            warn(linker, gni_place_part(place),
                 "has a 'char' that never runs: tokens only enter the net there, and it runs for those only with "
                 "charOnEntry=\"true\" on <gn>");
    }
}

void gni_warn_of_dead_parts(gni_linker *linker)
{
    const gn_net *net = linker->net;
    if (linker->problems->reporter.report == NULL)
        return;
    if (net->spec.horizon <= net->spec.time_start)
        gni_report(linker->problems, GN_WARNING, net->spec.origin,
                   "no step runs: time (%s) is not after timeStart (%s)", gni_format_number(net->spec.horizon).text,
                   gni_format_number(net->spec.time_start).text);
    gni_warn_of_rounded_times(linker);
    for (gn_index i = 0; i < net->transitions.count; i++)
        warn_of_transition(linker, i);
    for (gn_index i = 0; i < net->places.count; i++)
        warn_of_place(linker, i);
    for (size_t i = 0; i < net->sources.count; i++)
        warn_of_source(linker, &net->sources.items[i]);
    if (tokens_only_follow_arcs(net)) {
        warn_of_unreachable_places(linker);
        warn_of_idle_chars(linker);
    }
}
