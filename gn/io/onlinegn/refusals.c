/* All that a net may have and OnlineGN has not. Each thing is refused by the name that XGN gives it. */
#include "gn/io/onlinegn/writer.h"

#include "gn/script/js/words.h"
#include "gn/script/library/builtins.h"

#include <stdlib.h>

/* OnlineGN runs until nothing moves, and gnet gives its models the usual horizon. */
enum { USUAL_HORIZON = 256 };

typedef struct extra {
    bool is_present;
    const char *what;
} extra;

static void refuse(onlinegn_writer *writer, const char *kind, const char *id, gn_origin origin, const extra *extras,
                   size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (extras[i].is_present)
            gni_report(&writer->problems, GN_ERROR, origin, "%s '%.200s': OnlineGN cannot express %s", kind,
                       id != NULL ? id : "", extras[i].what);
}

static bool is_given(const gn_function *function)
{
    return (function->script != NULL && function->script[strspn(function->script, " \t\r\n")] != '\0') ||
           function->test != NULL || function->act != NULL || function->measure != NULL || function->merge != NULL;
}

static void check_settings(onlinegn_writer *writer)
{
    const gn_net_spec *spec = &writer->net->spec;
    const extra extras[] = {
        {spec->clock == GN_CLOCK_EVENT, "clock=\"event\""},
        {!isnan(spec->horizon) && spec->horizon != USUAL_HORIZON, "'time': it runs until no token moves"},
        {spec->time_start != 0, "'timeStart'"},
        {spec->time_step != 1, "'timeStep'"},
        {spec->char_on_entry, "'charOnEntry'"},
        {spec->passage != NULL, "'passage'"},
        {spec->language == GN_GNTCFL, "GNTCFL"},
        {is_given(&spec->stop), "'stop'"},
        {is_given(&spec->on_start) && !writer->is_native, "'onStart'"},
        {is_given(&spec->on_step) && !writer->is_native, "'onStep'"},
        {is_given(&spec->on_end), "'onEnd'"},
        {spec->name_token != NULL, "a C callback"},
        {writer->net->lacks_code != NULL, "functions that have words but no code"},
    };
    refuse(writer, "net", spec->name, spec->origin, extras, GNI_LENGTH(extras));
}

static bool walks_by_priority(const gn_net *net, const gni_place *place)
{
    for (uint32_t i = 1; i < place->arc_count; i++)
        if (net->places.items[place->arcs[i].target].spec.priority >
            net->places.items[place->arcs[i - 1].target].spec.priority)
            return false;
    return true;
}

/* `is_lonely`: the net never has more than one token. */
static void check_place(onlinegn_writer *writer, const gni_place *place, size_t first_tokens, bool is_lonely)
{
    const gn_net *net = writer->net;
    const gn_place_spec *spec = &place->spec;
    bool moves_one = place->taker != GN_NO_INDEX && !net->transitions.items[place->taker].spec.moves_all;
    const extra extras[] = {
        {place->feeder != GN_NO_INDEX && place->taker == GN_NO_INDEX && !spec->keep,
         "tokens that leave the net; give the place keep=\"true\""},
        {moves_one && place->arc_count > 1 && fmax(spec->capacity, (double)first_tokens) > 1 && !is_lonely,
         "one move a step among several outputs; give its transition moves=\"all\""},
        {(double)first_tokens > spec->capacity && !net->spec.overfill, "tokens that wait for room to enter"},
        {!walks_by_priority(net, place), "outputOrder=\"listed\" against the priorities of outputs"},
        {spec->capacity == 0, "capacity=\"0\""},
        {spec->merge, "'merge'"},
        {is_given(&spec->merge_key), "'mergeKey'"},
        {is_given(&spec->merge_rule), "'mergeRule'"},
        {is_given(&spec->delay), "'delay'"},
        {spec->activity != GN_IDLE, "'activity'"},
        {is_given(&spec->rank), "'rank'"},
        {is_given(&spec->estimate), "'estimate'"},
        {spec->char_count > 0, "a place's own <char>"},
        {spec->subnet.net != NULL, "'subnet'"},
        {writer->is_native && place->feeder != GN_NO_INDEX && place->characteristic == NULL,
         "a place without its call of " ONLINEGN_ARRIVE ")"},
        {writer->is_drawn && isnan(spec->position.x + spec->position.y), "a drawing in which this has no position"},
    };
    refuse(writer, "place", spec->id, spec->origin, extras, GNI_LENGTH(extras));
}

static void check_transition(onlinegn_writer *writer, const gni_transition *transition)
{
    const gn_transition_spec *spec = &transition->spec;
    const extra extras[] = {
        {spec->start_time != 0, "'startTime'"},
        {spec->life_time != INFINITY, "'lifeTime'"},
        {transition->type != GN_NO_INDEX, "'type'"},
        {is_given(&spec->condition), "'condition'"},
        {is_given(&spec->theta1), "'theta1'"},
        {is_given(&spec->theta2), "'theta2'"},
        {spec->passage != NULL, "'passage'"},
        {spec->degrees != NULL, "'degrees'"},
        {spec->capacities_per_period, "capacities per=\"period\""},
        {spec->subnet.net != NULL, "'subnet'"},
        {transition->split != NULL && !writer->net->spec.split_into_parts,
         "a 'split' whose copies are named ID.1; give the net splitNames=\"parts\""},
        {writer->is_drawn && isnan(spec->position.x + spec->position.y), "a drawing in which this has no position"},
    };
    refuse(writer, "transition", spec->id, spec->origin, extras, GNI_LENGTH(extras));
}

static bool is_finite_throughout(gn_value value)
{
    for (size_t i = 0; i < gn_value_length(value); i++)
        if (!is_finite_throughout(gn_value_item(value, i)))
            return false;
    return !gni_is_number(value) || isfinite(gni_as_number(value));
}

static void check_source(onlinegn_writer *writer, const gni_source *source)
{
    const gn_source_spec *spec = &source->spec;
    bool has_history = false, is_finite = true;
    for (size_t i = 0; i < spec->char_count; i++) {
        has_history |= source->chars[i].history > 1;
        is_finite &= is_finite_throughout(source->chars[i].value);
    }
    const extra extras[] = {
        {spec->kind != GN_SOURCE_TOKEN, "a <generator>"}, {spec->entering != 0, "'entering'"},
        {spec->leaving != INFINITY, "'leaving'"},         {has_history, "a characteristic's 'history'"},
        {!is_finite, "a number that is not finite"},
    };
    refuse(writer, "token", spec->id, spec->origin, extras, GNI_LENGTH(extras));
}

/* Where the name first stands after a dot, or as the case may be without one. */
static const char *find_use(const char *code, const char *name, bool as_member)
{
    const char *at = gni_find_word(code, name);
    while (at != NULL && (at > code && at[-1] == '.') != as_member)
        at = gni_find_word(at + strlen(name), name);
    return at;
}

static void refuse_use(onlinegn_writer *writer, const char *code, gn_origin origin, const char *name, bool as_member)
{
    const char *use = find_use(code, name, as_member);
    for (const char *at = code; use != NULL && at < use; at++)
        origin.line += *at == '\n';
    if (use != NULL)
        gni_report(&writer->problems, GN_ERROR, origin, "OnlineGN cannot express '%s' in a script", name);
}

static void check_script(onlinegn_writer *writer, const char *text, gn_origin origin)
{
    static const char *const globals[] = {"time", "gn", "ifs"};
    static const char *const members[] = {"hold", "release", "remove", "host", "priority", "history", "read", "random"};
    char *code = gni_without_prose(text);
    writer->arena.failed |= code == NULL;
    for (size_t i = 0; code != NULL && i < GNI_LENGTH(globals); i++)
        refuse_use(writer, code, origin, globals[i], false);
    for (const gni_builtin *draw = gni_distributions; code != NULL && draw->name != NULL; draw++)
        refuse_use(writer, code, origin, draw->name, false);
    for (size_t i = 0; code != NULL && i < GNI_LENGTH(members); i++)
        refuse_use(writer, code, origin, members[i], true);
    free(code);
}

static void check_scripts(onlinegn_writer *writer)
{
    const gn_net *net = writer->net;
    if (writer->is_native || net->spec.language == GN_GNTCFL)
        return;
    for (size_t i = 0; i < net->scripts.code.count; i++)
        check_script(writer, net->scripts.code.items[i].text, net->scripts.code.items[i].origin);
    for (size_t i = 0; i < net->scripts.functions.count; i++) {
        const gn_function *spec = net->scripts.functions.items[i]->spec;
        if (spec->script != NULL)
            check_script(writer, spec->script, spec->origin);
    }
}

void gni_onlinegn_refuse_extras(onlinegn_writer *writer)
{
    const gn_net *net = writer->net;
    size_t *first_tokens = gni_arena_alloc(&writer->arena, net->places.count, sizeof *first_tokens);
    if (first_tokens == NULL)
        return;
    bool is_lonely = net->sources.count <= 1;
    for (size_t i = 0; i < net->places.count; i++)
        writer->is_drawn |= !isnan(net->places.items[i].spec.position.x);
    for (size_t i = 0; i < net->transitions.count; i++) {
        writer->is_drawn |= !isnan(net->transitions.items[i].spec.position.x);
        is_lonely &= net->transitions.items[i].split == NULL;
    }
    check_settings(writer);
    for (size_t i = 0; i < net->sources.count; i++) {
        check_source(writer, &net->sources.items[i]);
        first_tokens[net->sources.items[i].host]++;
    }
    for (size_t i = 0; i < net->transitions.count; i++)
        check_transition(writer, &net->transitions.items[i]);
    for (size_t i = 0; i < net->places.count; i++)
        check_place(writer, &net->places.items[i], first_tokens[i], is_lonely);
    check_scripts(writer);
    /* The compiler turns some scripts into callbacks; those have been refused already. */
    for (size_t i = 0; i < net->scripts.functions.count && writer->problems.errors == 0; i++)
        if (net->scripts.functions.items[i]->kind == GNI_CALLBACK)
            gni_report(&writer->problems, GN_ERROR, net->scripts.functions.items[i]->spec->origin,
                       "OnlineGN cannot express a C callback");
}
