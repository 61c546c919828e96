/* Making one net of a host and its components, and finding where they clash. */
#include "gn/net/compose/compose.h"

#include "gn/net/link.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct joiner {
    gni_composition *composition;
    gn_net *net;
    gni_problems *problems;
    gni_map ids[GNI_PART_KINDS];
    size_t errors;
} joiner;

typedef struct location {
    char text[400];
} location;

/* The other line of a clash. */
static location locate(gn_origin origin)
{
    location at;
    snprintf(at.text, sizeof at.text, "%.360s:%d", origin.file != NULL ? origin.file : "line", origin.line);
    return at;
}

static bool goes_on(const joiner *self)
{
    return self->errors < GNI_JOIN_ERRORS;
}

#define REFUSE(self, origin, ...) ((self)->errors++, gni_report((self)->problems, GN_ERROR, origin, __VA_ARGS__))

static gni_part part_at(const gn_net *net, gni_part_kind kind, size_t index)
{
    if (kind == GNI_PLACES)
        return gni_place_part(&net->places.items[index]);
    return kind == GNI_TRANSITIONS
               ? gni_transition_part(&net->transitions.items[index], net->transitions.items[index].spec.origin)
               : gni_source_part(&net->sources.items[index], net->sources.items[index].spec.origin);
}

/* Where the host declares or includes a part. */
static gn_origin origin_in_host(const joiner *self, gni_part_kind kind, size_t index)
{
    for (size_t i = 0; i < self->composition->included.count; i++) {
        const gni_included *included = &self->composition->included.items[i];
        if (index >= included->first[kind] && index < included->end[kind])
            return included->origin;
    }
    return part_at(self->net, kind, index).origin;
}

static bool index_ids(joiner *self, gni_part_kind kind)
{
    for (size_t i = 0; i < gni_count_parts(self->net, kind) && goes_on(self); i++) {
        gni_part part = part_at(self->net, kind, i);
        size_t length = strlen(part.id);
        gn_index earlier = gni_map_find(&self->ids[kind], part.id, length);
        if (earlier != GN_NO_INDEX)
            REFUSE(self, origin_in_host(self, kind, i),
                   "%s '%.200s': duplicate id, first used at %s; each component needs a prefix of its own", part.kind,
                   part.id, locate(origin_in_host(self, kind, earlier)).text);
        else if (!gni_map_set(&self->ids[kind], part.id, length, (uint32_t)i))
            return false;
    }
    return true;
}

/* Each of these gives false if both sides have a value. */

static bool unite_numbers(double *host, double own, double usual)
{
    bool agree = *host == usual || own == usual || *host == own;
    *host = own != usual ? own : *host;
    return agree;
}

static bool unite_functions(gn_function *host, const gn_function *own)
{
    bool agree = !gni_function_given(host) || !gni_function_given(own);
    if (gni_function_given(own))
        *host = *own;
    return agree;
}

/* The attribute that both sides set, or NULL. */
static const char *unite(gn_net *net, gn_place_spec *host, const gn_place_spec *own)
{
    const struct {
        bool agree;
        const char *name;
    } attributes[] = {
        {unite_numbers(&host->priority, own->priority, 0), "priority"},
        {unite_numbers(&host->capacity, own->capacity, INFINITY), "capacity"},
        {unite_functions(&host->characteristic, &own->characteristic), "char"},
        {unite_functions(&host->delay, &own->delay), "delay"},
        {unite_functions(&host->merge_key, &own->merge_key), "mergeKey"},
        {unite_functions(&host->merge_rule, &own->merge_rule), "mergeRule"},
        {unite_functions(&host->rank, &own->rank), "rank"},
        {unite_functions(&host->estimate, &own->estimate), "estimate"},
        {host->activity == GN_IDLE || own->activity == GN_IDLE || host->activity == own->activity, "activity"},
        {host->subnet.net == NULL || own->subnet.net == NULL, "subnet"},
    };
    host->merge |= own->merge;
    host->name = host->name != NULL ? host->name : own->name;
    host->description = host->description != NULL ? host->description : own->description;
    host->activity = own->activity != GN_IDLE ? own->activity : host->activity;
    if (own->subnet.net != NULL) {
        host->subnet = own->subnet;
        host->entry = own->entry;
    }
    for (size_t i = 0; i < GNI_LENGTH(attributes); i++)
        if (!attributes[i].agree)
            return attributes[i].name;
    size_t count = host->char_count + own->char_count;
    gn_char_spec *chars = own->char_count > 0 ? gni_arena_alloc(&net->arena, count, sizeof *chars) : NULL;
    for (size_t i = 0; chars != NULL && i < count; i++) {
        chars[i] = i < host->char_count ? host->chars[i] : own->chars[i - host->char_count];
        for (size_t j = 0; i >= host->char_count && j < host->char_count; j++)
            if (strcmp(chars[j].name, chars[i].name) == 0)
                return chars[i].name;
    }
    if (chars != NULL) {
        host->chars = chars;
        host->char_count = count;
    }
    return NULL;
}

static gn_index find_place(const joiner *self, const char *id)
{
    return gni_map_find(&self->ids[GNI_PLACES], id, strlen(id));
}

static void join_place(joiner *self, const gni_join *join)
{
    gn_net *net = self->net;
    gn_index place = find_place(self, join->place.id);
    if (place == GN_NO_INDEX) {
        gni_suggestion suggestion = {.wanted = join->place.id};
        for (size_t i = 0; i < net->places.count; i++)
            gni_suggest(&suggestion, net->places.items[i].spec.id);
        REFUSE(self, join->origin, "there is no place '%.200s' to join to%s", join->place.id, suggestion.hint);
        return;
    }
    gn_place_spec *host = &net->places.items[place].spec;
    const char *clash = unite(net, host, &join->place);
    if (clash != NULL)
        REFUSE(self, join->origin, "place '%.200s' gets its '%.100s' from both %s and %s", host->id, clash,
               locate(host->origin).text, locate(join->place.origin).text);
}

/* The linker would name only the transitions, which does not tell which of the joins are at fault. */
static bool check_claims(joiner *self, bool input)
{
    const gn_net *net = self->net;
    const gn_port **claims = calloc(net->places.count + 1, sizeof(gn_port *));
    for (size_t i = 0; claims != NULL && i < net->transitions.count; i++) {
        const gn_transition_spec *spec = &net->transitions.items[i].spec;
        for (size_t j = 0; j < (input ? spec->input_count : spec->output_count) && goes_on(self); j++) {
            const gn_port *port = input ? &spec->inputs[j] : &spec->outputs[j];
            gn_index place = find_place(self, port->place);
            if (place != GN_NO_INDEX && claims[place] != NULL)
                REFUSE(self, port->origin, "transition '%.200s': place '%.200s' already has a %s, at %s", spec->id,
                       port->place, input ? "taker" : "feeder", locate(claims[place]->origin).text);
            else if (place != GN_NO_INDEX)
                claims[place] = port;
        }
    }
    free(claims);
    return claims != NULL;
}

static void check_name(joiner *self, const char *name, gn_origin origin)
{
    if (gni_names_have(&self->composition->builtins, name))
        REFUSE(self, origin, "'%s' would hide the built-in function that a component uses; give it another name", name);
}

static bool check_code(joiner *self, size_t first, size_t end)
{
    bool fits = true;
    for (size_t i = first; i < end && self->composition->builtins.latest != NULL; i++) {
        const gn_code *code = &self->net->scripts.code.items[i];
        gni_names declared = {0};
        gni_names_add_globals(&declared, code->text, code->origin.line, false);
        for (const gni_name *name = declared.latest; name != NULL; name = name->earlier)
            check_name(self, name->text, (gn_origin){code->origin.file, name->line});
        fits &= !declared.arena.failed;
        gni_names_release(&declared);
    }
    return fits;
}

/* A component's own names are its own, but it shares the built-in ones with its host. */
static bool check_builtins(joiner *self)
{
    const gni_scripts *scripts = &self->net->scripts;
    for (size_t i = 0; i < scripts->params.count; i++)
        check_name(self, scripts->params.items[i].name, self->net->spec.origin);
    size_t first = 0;
    for (size_t i = 0; i < self->composition->included.count; i++) {
        const gni_included *included = &self->composition->included.items[i];
        if (!check_code(self, first, included->first_code))
            return false;
        first = included->end_code;
    }
    return check_code(self, first, scripts->code.count);
}

bool gni_join_components(gni_composition *composition, gni_problems *problems)
{
    size_t errors = problems->errors;
    for (size_t i = 0; i < composition->problems.count; i++) {
        const gn_problem *problem = &composition->problems.items[i];
        gni_report(problems, problem->severity, problem->origin, "%s", problem->message);
    }
    if (problems->errors > errors)
        return false;
    if (composition->included.count == 0)
        return true;
    joiner self = {composition, composition->host, .problems = problems};
    bool fits = index_ids(&self, GNI_PLACES) && index_ids(&self, GNI_TRANSITIONS) && index_ids(&self, GNI_SOURCES);
    if (fits && self.errors == 0) {
        for (size_t i = 0; i < composition->joins.count && goes_on(&self); i++)
            join_place(&self, &composition->joins.items[i]);
        fits = check_claims(&self, true) && check_claims(&self, false) && check_builtins(&self);
    }
    if (!fits || self.net->arena.failed)
        gni_report_no_memory(problems);
    for (gni_part_kind kind = 0; kind < GNI_PART_KINDS; kind++)
        gni_map_release(&self.ids[kind]);
    return fits && self.errors == 0;
}

void gni_composition_release(gni_composition *composition)
{
    free(composition->included.items);
    free(composition->joins.items);
    free(composition->problems.items);
    gni_map_release(&composition->files);
    gni_names_release(&composition->builtins);
}
