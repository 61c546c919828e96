#include "gn/net/link.h"

#include "gn/script/script.h"
#include "gn/value/literal.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

enum { HINT_BUDGET = 2000000 };

void gni_link_error(gni_linker *linker, gni_part part, const char *format, ...)
{
    char message[sizeof linker->problems->first.message];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    if (linker->out_of_memory || linker->scratch.failed || linker->net->arena.failed)
        gni_report_no_memory(linker->problems);
    else if (part.id[0] == '\0')
        gni_report(linker->problems, GN_ERROR, part.origin, "%s: %s", part.kind, message);
    else
        gni_report(linker->problems, GN_ERROR, part.origin, "%s '%.200s': %s", part.kind, part.id, message);
}

bool gni_link_may_suggest(gni_linker *linker, size_t candidates)
{
    bool allowed = linker->names_compared < HINT_BUDGET;
    linker->names_compared += allowed ? candidates : 0;
    return allowed;
}

gn_index gni_link_find_place(gni_linker *linker, gni_part part, const char *role, const char *id)
{
    const gn_net *net = linker->net;
    gn_index place = gn_net_find_place(net, id);
    if (place != GN_NO_INDEX)
        return place;
    if (id[0] == '\0') {
        gni_link_error(linker, part, "the %s names no place", role);
        return GN_NO_INDEX;
    }
    gni_suggestion suggestion = {.wanted = id};
    if (gni_link_may_suggest(linker, net->places.count))
        for (size_t i = 0; i < net->places.count; i++)
            gni_suggest(&suggestion, net->places.items[i].spec.id);
    gn_index meant = gn_net_find_place(net, suggestion.best);
    if (meant != GN_NO_INDEX)
        linker->in_doubt[meant] = true;
    bool is_transition = gn_net_find_transition(net, id) != GN_NO_INDEX;
    gni_link_error(linker, part, "unknown place '%.200s' as %s%s", id, role,
                   is_transition ? "; that is a transition" : suggestion.hint);
    return GN_NO_INDEX;
}

/* Gives the index of an earlier part with the same id, if there is one. */
static gn_index declare(gni_linker *linker, gni_map *ids, gni_part part, size_t index)
{
    size_t length = strlen(part.id);
    gn_index earlier = gni_map_find(ids, part.id, length);
    if (length == 0)
        gni_report(linker->problems, GN_ERROR, part.origin, "a %s has no id", part.kind);
    else if (earlier == GN_NO_INDEX)
        linker->out_of_memory |= !gni_map_set(ids, part.id, length, (uint32_t)index);
    return earlier;
}

static void report_duplicate(gni_linker *linker, gni_part part, gn_origin first)
{
    if (first.line == 0)
        gni_link_error(linker, part, "duplicate id");
    else if (first.line == part.origin.line)
        gni_link_error(linker, part, "duplicate id, first used on the same line");
    else
        gni_link_error(linker, part, "duplicate id, first used on line %d", first.line);
}

static void declare_parts(gni_linker *linker)
{
    gn_net *net = linker->net;
    for (size_t i = 0; i < net->places.count; i++) {
        gni_part part = gni_place_part(&net->places.items[i]);
        gn_index earlier = declare(linker, &net->place_ids, part, i);
        if (earlier != GN_NO_INDEX)
            report_duplicate(linker, part, net->places.items[earlier].spec.origin);
        linker->in_doubt[i] = earlier != GN_NO_INDEX || part.id[0] == '\0';
    }
    for (size_t i = 0; i < net->transitions.count; i++) {
        gni_part part = gni_transition_part(&net->transitions.items[i], net->transitions.items[i].spec.origin);
        gn_index earlier = declare(linker, &net->transition_ids, part, i);
        if (earlier != GN_NO_INDEX)
            report_duplicate(linker, part, net->transitions.items[earlier].spec.origin);
    }
    for (size_t i = 0; i < net->sources.count; i++) {
        gni_part part = gni_source_part(&net->sources.items[i], net->sources.items[i].spec.origin);
        gn_index earlier = declare(linker, &net->source_ids, part, i);
        if (earlier != GN_NO_INDEX)
            report_duplicate(linker, part, net->sources.items[earlier].spec.origin);
    }
}

static void declare_predicates(gni_linker *linker)
{
    gn_net *net = linker->net;
    for (size_t i = 0; i < net->predicates.count; i++) {
        gni_part part = {"predicate", net->predicates.items[i].id, net->predicates.items[i].test.origin};
        gn_index earlier = declare(linker, &net->predicate_ids, part, i);
        if (earlier != GN_NO_INDEX)
            report_duplicate(linker, part, net->predicates.items[earlier].test.origin);
        if (gn_function_is_callback(&net->predicates.items[i].test))
            gni_link_error(linker, part, "a named predicate is a script or words, not a callback");
    }
}

static const gni_function *of_token(gni_linker *linker, gni_part part, const char *attribute, gni_role role,
                                    const gn_function *spec)
{
    return gni_link_function(linker, part,
                             (gni_function){.role = role, .has_token = true, .spec = spec, .attribute = attribute});
}

static const gni_function *of_run(gni_linker *linker, gni_part part, const char *attribute, gni_role role,
                                  const gn_function *spec)
{
    return gni_link_function(linker, part, (gni_function){.role = role, .spec = spec, .attribute = attribute});
}

static void link_hooks(gni_linker *linker)
{
    gn_net *net = linker->net;
    gni_part part = {"net", net->spec.name, net->spec.origin};
    net->passage = gni_link_passage(linker, part, net->spec.passage);
    net->stop = of_run(linker, part, "stop", GNI_ROLE_TEST, &net->spec.stop);
    net->scripts.on_start = of_run(linker, part, "onStart", GNI_ROLE_ACT, &net->spec.on_start);
    net->scripts.on_step = of_run(linker, part, "onStep", GNI_ROLE_ACT, &net->spec.on_step);
    net->scripts.on_end = of_run(linker, part, "onEnd", GNI_ROLE_ACT, &net->spec.on_end);
}

static void link_transition(gni_linker *linker, gn_index index)
{
    gni_transition *transition = &linker->net->transitions.items[index];
    gni_link_ports(linker, index);
    if (linker->out_of_memory)
        return;
    const gn_transition_spec *spec = &transition->spec;
    gni_part part = gni_transition_part(transition, spec->origin);
    size_t first_function = linker->net->scripts.functions.count;
    gni_link_matrix(linker, index);
    transition->condition = of_run(linker, part, "condition", GNI_ROLE_TEST, gni_link_type(linker, transition));
    transition->split = of_token(linker, part, "split", GNI_ROLE_TEST, &spec->split);
    transition->theta1 = of_run(linker, part, "theta1", GNI_ROLE_MEASURE, &spec->theta1);
    transition->theta2 = of_run(linker, part, "theta2", GNI_ROLE_MEASURE, &spec->theta2);
    transition->degrees = spec->degrees != NULL
                              ? gni_scripts_add_key(&linker->net->scripts, spec->degrees, strlen(spec->degrees))
                              : GN_NO_INDEX;
    linker->out_of_memory |= spec->degrees != NULL && transition->degrees == GN_NO_INDEX;
    const gni_passage *passage = gni_link_passage(linker, part, spec->passage);
    for (size_t i = first_function; i < linker->net->scripts.functions.count; i++)
        linker->net->scripts.functions.items[i]->passage = passage;
    gni_check_transition(linker, transition);
}

static gni_initial_char link_char(gni_linker *linker, gni_part part, const gn_char_spec *spec)
{
    gni_initial_char initial = {
        .key = gni_scripts_add_key(&linker->net->scripts, spec->name, strlen(spec->name)),
        .value = gn_number(spec->number),
        .history = spec->history >= 0x1p53 ? SIZE_MAX : (size_t)(spec->history >= 1 ? spec->history : 1),
    };
    linker->out_of_memory |= initial.key == GN_NO_INDEX;
    const char *wrong = NULL;
    if (spec->text != NULL && (spec->type < GN_NUMBER || spec->type == GN_BOOLEAN || spec->type > GN_RECORD))
        wrong = "its type must be a number, text, a vector or a record";
    else if (spec->text != NULL)
        wrong = gni_parse_literal(&linker->net->scripts.constants, spec->type, spec->text, &initial.value);
    if (wrong != NULL)
        gni_link_error(linker, (gni_part){part.kind, part.id, spec->origin}, "characteristic '%.200s': %s", spec->name,
                       wrong);
    return initial;
}

static const gni_initial_char *link_chars(gni_linker *linker, gni_part part, const gn_char_spec *specs, size_t count)
{
    gni_initial_char *chars = gni_arena_alloc(&linker->net->arena, count, sizeof *chars);
    for (size_t i = 0; chars != NULL && i < count; i++)
        chars[i] = link_char(linker, part, &specs[i]);
    return chars;
}

static void link_place(gni_linker *linker, gni_place *place)
{
    gni_part part = gni_place_part(place);
    place->merge_key = of_token(linker, part, "mergeKey", GNI_ROLE_MEASURE, &place->spec.merge_key);
    place->merge_rule = of_token(linker, part, "mergeRule", GNI_ROLE_MERGE, &place->spec.merge_rule);
    place->characteristic = of_token(linker, part, "char", GNI_ROLE_ACT, &place->spec.characteristic);
    place->delay = of_token(linker, part, "delay", GNI_ROLE_MEASURE, &place->spec.delay);
    place->rank = of_token(linker, part, "rank", GNI_ROLE_MEASURE, &place->spec.rank);
    place->estimate = of_token(linker, part, "estimate", GNI_ROLE_MEASURE, &place->spec.estimate);
    place->chars = link_chars(linker, part, place->spec.chars, place->spec.char_count);
    gni_check_place(linker, place);
}

static void link_source(gni_linker *linker, gni_source *source)
{
    const gn_source_spec *spec = &source->spec;
    gni_part part = gni_source_part(source, spec->origin);
    source->host = gni_link_find_place(linker, part, "host", spec->host);
    if (spec->kind == GN_SOURCE_CONDITIONAL)
        source->predicate = of_run(linker, part, "predicate", GNI_ROLE_TEST, &spec->predicate);
    if (spec->kind == GN_SOURCE_INTERVAL)
        source->interval = of_run(linker, part, "interval", GNI_ROLE_MEASURE, &spec->interval);
    source->chars = link_chars(linker, part, spec->chars, spec->char_count);
    gni_check_source(linker, source);
}

static bool has_scripts(const gn_net *net)
{
    for (size_t i = 0; i < net->scripts.functions.count; i++)
        if (net->scripts.functions.items[i]->kind == GNI_SCRIPT)
            return true;
    return net->scripts.code.count > 0;
}

static void forget_if(const gni_function **function, bool truth)
{
    if (gni_is_constantly(*function, truth))
        *function = NULL;
}

/* Spares the engine the tests that say no more than having none. */
static void forget_idle_tests(gn_net *net)
{
    forget_if(&net->stop, false);
    for (size_t i = 0; i < net->transitions.count; i++) {
        forget_if(&net->transitions.items[i].split, false);
        forget_if(&net->transitions.items[i].condition, true);
    }
    for (size_t i = 0; i < net->sources.count; i++)
        forget_if(&net->sources.items[i].predicate, true);
}

typedef struct visit {
    double keys[5]; /* The lower is visited first. */
    gn_index place;
} visit;

static int compare_visits(const void *left, const void *right)
{
    const visit *a = left, *b = right;
    for (size_t i = 0; i < GNI_LENGTH(a->keys); i++)
        if (a->keys[i] != b->keys[i])
            return a->keys[i] < b->keys[i] ? -1 : 1;
    return a->place < b->place ? -1 : 1;
}

static visit visit_of(const gni_linker *linker, gn_index index)
{
    const gn_net *net = linker->net;
    const gni_place *place = &net->places.items[index];
    if (place->taker == GN_NO_INDEX)
        return (visit){{1}, index};
    double own = place->spec.priority, takers = net->transitions.items[place->taker].spec.priority;
    return net->spec.visit_by_transitions
               ? (visit){{0, -takers, place->taker, -own, linker->as_input[index].position}, index}
               : (visit){{0, -own, -takers}, index};
}

static void order_visits(gni_linker *linker)
{
    gn_net *net = linker->net;
    visit *visits = gni_arena_alloc(&linker->scratch, net->places.count, sizeof *visits);
    gn_index *order = gni_arena_alloc(&net->arena, net->places.count, sizeof *order);
    if (visits == NULL || order == NULL)
        return;
    for (gn_index i = 0; i < net->places.count; i++)
        visits[i] = visit_of(linker, i);
    qsort(visits, net->places.count, sizeof *visits, compare_visits);
    for (size_t i = 0; i < net->places.count; i++)
        order[i] = visits[i].place;
    net->visit_order = order;
}

static bool has_memory(const gni_linker *linker)
{
    return !linker->out_of_memory && !linker->scratch.failed && !linker->net->arena.failed;
}

static void link_parts(gni_linker *linker)
{
    gn_net *net = linker->net;
    gni_check_settings(linker);
    declare_predicates(linker);
    gni_link_short_truths(net);
    link_hooks(linker);
    declare_parts(linker);
    for (gn_index i = 0; i < net->transitions.count && has_memory(linker); i++)
        link_transition(linker, i);
    for (size_t i = 0; i < net->places.count && has_memory(linker); i++)
        link_place(linker, &net->places.items[i]);
    for (size_t i = 0; i < net->sources.count && has_memory(linker); i++)
        link_source(linker, &net->sources.items[i]);
    if (has_memory(linker))
        gni_link_subnets(linker);
    gni_link_lacks(linker);
    gni_link_mentions(linker);
}

void gni_link(gn_net *net, gni_problems *problems, bool code_is_missing)
{
    gni_linker linker = {.net = net, .problems = problems};
    linker.as_input = gni_arena_alloc(&linker.scratch, net->places.count, sizeof(gni_listing));
    linker.as_output = gni_arena_alloc(&linker.scratch, net->places.count, sizeof(gni_listing));
    linker.in_doubt = gni_arena_alloc(&linker.scratch, net->places.count, sizeof(bool));
    linker.predicate_is_noted = gni_arena_alloc(&linker.scratch, net->predicates.count, sizeof(bool));
    linker.matrices = gni_arena_alloc(&linker.scratch, net->transitions.count, sizeof(gni_matrix));

    if (has_memory(&linker))
        link_parts(&linker);
    if (has_memory(&linker) && !code_is_missing)
        gni_check_char_names(&net->scripts, problems);
    if (has_memory(&linker) && !code_is_missing && has_scripts(net))
        gni_program_compile(&net->scripts, problems);
    if (has_memory(&linker))
        gni_link_arcs(&linker);
    if (has_memory(&linker) && !code_is_missing)
        gni_warn_of_dead_parts(&linker);
    if (has_memory(&linker) && problems->errors == 0) {
        forget_idle_tests(net);
        order_visits(&linker);
    }
    if (!has_memory(&linker))
        gni_report_no_memory(problems);
    free(linker.mentions.items);
    free(linker.lacking.items);
    gni_arena_release(&linker.scratch);
}
