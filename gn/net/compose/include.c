/* Copying a component's parts into its host, under their new names. */
#include "gn/net/compose/compose.h"

#include "base/number.h"
#include "gn/net/compose/spelling.h"
#include "gn/net/link.h"
#include "gn/script/component/instance.h"

#include <math.h>
#include <stdlib.h>

static const gn_point NOWHERE = {NAN, NAN};

typedef struct copier {
    gn_builder *builder;
    gni_composition *composition;
    const gn_inclusion *inclusion;
    const gn_net *net;
    const gn_join **joins; /* By place. */
    bool *is_left_out[GNI_PART_KINDS];
    gni_instance instance;
} copier;

#define REFUSE(self, ...) gni_report((self)->instance.problems, GN_ERROR, (self)->inclusion->origin, __VA_ARGS__)

/* Gives no items without memory. */
static void *copy_items(copier *self, const void *items, size_t *count, size_t size)
{
    void *copy = *count > 0 ? gni_arena_copy(&self->instance.arena, items, *count, size) : NULL;
    *count = copy != NULL ? *count : 0;
    return copy;
}

static const char *prefixed(copier *self, const char *id)
{
    return gni_instance_id(&self->instance, id);
}

static const char *place_id(const copier *self, const char *id)
{
    return self->instance.place_ids[gn_net_find_place(self->net, id)];
}

/* A place that is replaced has another id for its taker than for all others. */
static const char *input_id(const copier *self, gn_index place)
{
    return self->is_left_out[GNI_PLACES][place] ? self->joins[place]->from : self->instance.place_ids[place];
}

static gn_origin origin_of(const copier *self, const gn_join *join)
{
    return join->origin.file != NULL ? join->origin : self->inclusion->origin;
}

static void rewrite(copier *self, gn_function *function)
{
    function->script = gni_instance_script(&self->instance, function->script, function->origin);
    if (function->route != NULL)
        REFUSE(self, "a component cannot have a `route` callback, since its places get other indexes");
}

static const gn_char_spec *copy_chars(copier *self, const gn_char_spec *given, size_t *count)
{
    gn_char_spec *chars = copy_items(self, given, count, sizeof *chars);
    for (size_t i = 0; i < *count; i++)
        chars[i].element = self->inclusion->element;
    return chars;
}

/* A saved net seeks it from the host's folder. */
static void rename_subnet(const copier *self, gn_subnet *subnet)
{
    const char *host = self->composition->host->spec.origin.file, *slash = host != NULL ? strrchr(host, '/') : NULL;
    const char *path = subnet->file != NULL && subnet->net != NULL ? subnet->net->spec.origin.file : NULL;
    size_t folder = slash != NULL ? (size_t)(slash + 1 - host) : 0;
    if (path != NULL)
        subnet->file = path + (folder > 0 && strncmp(path, host, folder) == 0 ? folder : 0);
}

/* By default a place enters its sub-net at its namesake, which it may have no longer. */
static const char *entry_of(const copier *self, const gni_place *place)
{
    return self->net->subnets.items[place->subnet].net->places.items[place->entry].spec.id;
}

static void copy_place(copier *self, gn_index index)
{
    gn_place_spec spec = self->net->places.items[index].spec;
    spec.id = self->instance.place_ids[index];
    spec.position = NOWHERE;
    spec.element = self->inclusion->element;
    spec.chars = copy_chars(self, spec.chars, &spec.char_count);
    if (spec.subnet.net != NULL)
        spec.entry = entry_of(self, &self->net->places.items[index]);
    rename_subnet(self, &spec.subnet);
    gn_function *functions[] = {&spec.merge_key, &spec.merge_rule, &spec.characteristic,
                                &spec.delay,     &spec.rank,       &spec.estimate};
    for (size_t i = 0; i < GNI_LENGTH(functions); i++)
        rewrite(self, functions[i]);
    if (gn_builder_add_place(self->builder, &spec) == GN_NO_INDEX || self->joins[index] == NULL)
        return;
    /* The builder's copy is set aside until the host's place is sure to be there. */
    gn_net *host = self->composition->host;
    gni_join join = {host->places.items[--host->places.count].spec, origin_of(self, self->joins[index])};
    join.origin.file = gni_arena_string(&host->arena, join.origin.file);
    self->instance.arena.failed |= !GNI_PUSH(self->composition->joins, join);
}

static const gn_port *copy_ports(copier *self, const gn_port *given, size_t *count, bool input, bool enter_subnet)
{
    gn_port *ports = copy_items(self, given, count, sizeof *ports);
    for (size_t i = 0; i < *count; i++) {
        gn_index place = gn_net_find_place(self->net, ports[i].place);
        ports[i].place = input ? input_id(self, place) : self->instance.place_ids[place];
        ports[i].point_count = 0;
        ports[i].element = self->inclusion->element;
        if (enter_subnet)
            ports[i].entry = entry_of(self, &self->net->places.items[place]);
        if (self->joins[place] != NULL)
            ports[i].origin = origin_of(self, self->joins[place]);
    }
    return ports;
}

/* Between its brackets and commas stand operators and the ids of inputs; or it is the name of a function. */
static const char *copy_type(copier *self, gn_index index)
{
    const gni_transition *transition = &self->net->transitions.items[index];
    const char *at = transition->spec.type;
    if (at == NULL || transition->type == GN_NO_INDEX)
        return gni_instance_script(&self->instance, at, transition->spec.origin);
    gni_text type = {0};
    while (*at != '\0') {
        size_t marks = strspn(at, "(), \t\r\n"), whole = strcspn(at + marks, "(),"), length = whole;
        gni_text_append(&type, at, marks);
        for (at += marks; length > 0 && (unsigned char)at[length - 1] <= ' ';)
            length--;
        gn_index place = gni_map_find(&self->net->place_ids, at, length);
        if (at[whole] != '(' && place != GN_NO_INDEX && self->net->places.items[place].taker == index)
            gni_text_add(&type, input_id(self, place));
        else
            gni_text_append(&type, at, length);
        at += whole;
    }
    return gni_instance_keep(&self->instance, type);
}

static void copy_transition(copier *self, gn_index index)
{
    gn_transition_spec spec = self->net->transitions.items[index].spec;
    spec.id = prefixed(self, spec.id);
    spec.position = spec.size = NOWHERE;
    spec.element = self->inclusion->element;
    spec.type = copy_type(self, index);
    spec.passage = spec.passage != NULL ? spec.passage : self->net->spec.passage;
    spec.inputs = copy_ports(self, spec.inputs, &spec.input_count, true, spec.subnet.net != NULL);
    spec.outputs = copy_ports(self, spec.outputs, &spec.output_count, false, false);
    rename_subnet(self, &spec.subnet);
    gn_arc_spec *arcs = copy_items(self, spec.arcs, &spec.arc_count, sizeof *arcs);
    for (size_t i = 0; i < spec.arc_count; i++) {
        arcs[i].input = input_id(self, gn_net_find_place(self->net, arcs[i].input));
        arcs[i].output = place_id(self, arcs[i].output);
        arcs[i].element = spec.element;
        rewrite(self, &arcs[i].predicate);
    }
    spec.arcs = arcs;
    gn_function *functions[] = {&spec.split, &spec.default_predicate, &spec.condition, &spec.theta1, &spec.theta2};
    for (size_t i = 0; i < GNI_LENGTH(functions); i++)
        rewrite(self, functions[i]);
    gn_builder_add_transition(self->builder, &spec);
}

static void copy_source(copier *self, gn_index index)
{
    gn_source_spec spec = self->net->sources.items[index].spec;
    spec.id = prefixed(self, spec.id);
    spec.host = place_id(self, spec.host);
    spec.element = self->inclusion->element;
    spec.chars = copy_chars(self, spec.chars, &spec.char_count);
    rewrite(self, &spec.predicate);
    rewrite(self, &spec.interval);
    gn_builder_add_source(self->builder, &spec);
}

/* After the parts, since the helpers that any script needs go before all of the code. */
static void copy_definitions(copier *self)
{
    const gni_scripts *scripts = &self->net->scripts;
    for (size_t i = 0; i < scripts->params.count; i++) {
        gn_param param = scripts->params.items[i];
        param.name = gni_instance_name(&self->instance, param.name);
        param.fixed = true;
        param.element = self->inclusion->element;
        gn_builder_add_param(self->builder, &param);
    }
    for (gn_index i = 0; i < gn_net_predicate_count(self->net); i++) {
        gn_predicate_spec predicate = *gn_net_predicate(self->net, i);
        predicate.id = gni_instance_name(&self->instance, predicate.id);
        predicate.element = self->inclusion->element;
        rewrite(self, &predicate.test);
        gn_builder_add_predicate(self->builder, &predicate);
    }
    size_t count = scripts->code.count;
    gn_code *code = copy_items(self, scripts->code.items, &count, sizeof *code);
    for (size_t i = 0; i < count; i++)
        code[i].text = gni_instance_script(&self->instance, code[i].text, code[i].origin);
    gn_code helpers = {gni_instance_helpers(&self->instance), self->net->spec.origin};
    if (helpers.text[0] != '\0')
        gn_builder_add_code(self->builder, &helpers);
    for (size_t i = 0; i < count; i++)
        gn_builder_add_code(self->builder, &code[i]);
}

/* The host decides when the run ends, but it must do so itself, or a component's end would be lost unseen. */
static void check_ending(copier *self)
{
    const gn_net_spec *own = &self->net->spec, *host = &self->composition->host->spec;
    if (isfinite(own->horizon) && isnan(host->horizon))
        REFUSE(
            self,
            "the component '%.200s' has a 'time', but only the host's counts; give the host one, such as time=\"%s\"",
            own->name, gni_format_number(own->horizon).text);
    if (gni_function_given(&own->stop) && !gni_function_given(&host->stop))
        REFUSE(self,
               "the component '%.200s' has a 'stop', but only the host's counts; give the host one, or stop=\"false\"",
               own->name);
}

/* What holds for a whole net cannot differ from part to part. */
static void check_settings(copier *self)
{
    const gn_net_spec *own = &self->net->spec, *host = &self->composition->host->spec;
    bool states_clock = own->clock_is_stated || own->clock == GN_CLOCK_EVENT;
    const struct {
        bool differs;
        const char *name;
    } settings[] = {
        {states_clock && own->clock != host->clock, "clock"},
        {own->time_start != 0 && own->time_start != host->time_start, "timeStart"},
        {own->time_step != 1 && own->time_step != host->time_step, "timeStep"},
        {own->outputs_as_listed > host->outputs_as_listed || own->outputs_by_arcs > host->outputs_by_arcs,
         "outputOrder"},
        {own->visit_by_transitions > host->visit_by_transitions || own->visit_by_tokens > host->visit_by_tokens,
         "visitOrder"},
        {own->split_into_parts > host->split_into_parts, "splitNames"},
        {own->inclusive_life_time > host->inclusive_life_time, "lifeTimeEnd"},
        {own->char_on_entry > host->char_on_entry, "charOnEntry"},
        {own->overfill > host->overfill, "overfill"},
        {own->payload_size > host->payload_size, "payload_size"},
    };
    if (own->language == GN_GNTCFL || host->language == GN_GNTCFL) {
        REFUSE(self, "a model in GNTCFL can neither be nor have a component; make '%.200s' a sub-net", own->name);
        return;
    }
    for (size_t i = 0; i < GNI_LENGTH(settings); i++)
        if (settings[i].differs)
            REFUSE(self,
                   "the component '%.200s' has another '%s' than its host; give both the same, or make it a sub-net",
                   own->name, settings[i].name);
    if (gni_function_given(&own->on_start) || gni_function_given(&own->on_step) || gni_function_given(&own->on_end))
        REFUSE(self, "the component '%.200s' has an onStart, onStep or onEnd, which only the host may have", own->name);
    check_ending(self);
    for (gn_key key = 0; key < self->net->added_keys; key++) {
        const char *name = self->net->scripts.keys.items[key]->text;
        gn_key added = gn_builder_add_key(self->builder, name);
        if (added != key && added != GN_NO_INDEX)
            REFUSE(self,
                   "the callbacks of '%.200s' know '%.200s' by another key than the host's; add the same keys to "
                   "both, in the same order",
                   own->name, name);
    }
}

static void find_join(copier *self, const gn_join *join)
{
    gn_index place = gn_net_find_place(self->net, join->place);
    gni_problems *problems = self->instance.problems;
    if (join->place == NULL || join->to == NULL) {
        gni_report(problems, GN_ERROR, origin_of(self, join), "a join needs both 'place' and 'to'");
    } else if (place == GN_NO_INDEX) {
        gni_suggestion suggestion = {.wanted = join->place};
        for (size_t i = 0; i < self->net->places.count && problems->errors < GNI_JOIN_ERRORS; i++)
            gni_suggest(&suggestion, self->net->places.items[i].spec.id);
        gni_report(problems, GN_ERROR, origin_of(self, join), "the component '%.200s' has no place '%.200s'%s",
                   self->net->spec.name, join->place, suggestion.hint);
    } else if (self->joins[place] != NULL) {
        gni_report(problems, GN_ERROR, origin_of(self, join),
                   "the place '%.200s' is already joined to '%.200s', on line %d", join->place, self->joins[place]->to,
                   origin_of(self, self->joins[place]).line);
    } else {
        self->joins[place] = join;
        self->is_left_out[GNI_PLACES][place] = join->from != NULL;
    }
}

static void leave_out(copier *self, const char *id)
{
    gn_index transition = gn_net_find_transition(self->net, id), source = gn_net_find_source(self->net, id);
    if (transition != GN_NO_INDEX)
        self->is_left_out[GNI_TRANSITIONS][transition] = true;
    else if (source != GN_NO_INDEX)
        self->is_left_out[GNI_SOURCES][source] = true;
    else
        REFUSE(self, "the component '%.200s' has no transition or token '%.200s' to leave out", self->net->spec.name,
               id != NULL ? id : "");
}

static void name_parts(copier *self)
{
    gni_arena *arena = &self->instance.arena;
    size_t count = self->net->places.count;
    const char **ids = gni_arena_alloc(arena, count, sizeof *ids);
    self->joins = gni_arena_alloc(arena, count, sizeof(gn_join *));
    for (gni_part_kind kind = 0; kind < GNI_PART_KINDS; kind++)
        self->is_left_out[kind] = gni_arena_alloc(arena, gni_count_parts(self->net, kind), sizeof(bool));
    if (arena->failed)
        return;
    for (size_t i = 0; i < self->inclusion->join_count; i++)
        find_join(self, &self->inclusion->joins[i]);
    for (size_t i = 0; i < self->inclusion->without_count; i++)
        leave_out(self, self->inclusion->without[i]);
    for (size_t i = 0; i < count; i++)
        ids[i] = self->joins[i] != NULL ? self->joins[i]->to : prefixed(self, self->net->places.items[i].spec.id);
    self->instance.place_ids = ids;
    self->instance.lacks_transition = self->is_left_out[GNI_TRANSITIONS];
}

static void note_file(copier *self, const char *path)
{
    gn_net *host = self->composition->host;
    if (path == NULL || gni_map_find(&self->composition->files, path, strlen(path)) != GNI_NOT_FOUND)
        return;
    const char *kept = gni_arena_string(&host->arena, path);
    self->instance.arena.failed |= kept == NULL || !GNI_PUSH(host->included_files, kept) ||
                                   !gni_map_set(&self->composition->files, kept, strlen(kept), 0);
}

static void copy_net(copier *self)
{
    static void (*const copy[])(copier *, gn_index) = {copy_place, copy_transition, copy_source};

    gn_net *host = self->composition->host;
    gni_included included = {.origin = self->inclusion->origin};
    included.origin.file = gni_arena_string(&host->arena, included.origin.file);
    for (gni_part_kind kind = 0; kind < GNI_PART_KINDS; kind++) {
        included.first[kind] = gni_count_parts(host, kind);
        for (gn_index i = 0; i < gni_count_parts(self->net, kind); i++)
            if (!self->is_left_out[kind][i])
                copy[kind](self, i);
        included.end[kind] = gni_count_parts(host, kind);
    }
    included.first_code = host->scripts.code.count;
    copy_definitions(self);
    included.end_code = host->scripts.code.count;
    if (self->instance.own.latest != NULL || self->instance.helpers != 0)
        self->instance.arena.failed |=
            !gni_note_prefixes(host, self->net, self->instance.prefix, self->instance.suffix);
    note_file(self, self->net->spec.origin.file);
    for (size_t i = 0; i < self->net->included_files.count; i++)
        note_file(self, self->net->included_files.items[i]);
    self->instance.arena.failed |= !GNI_PUSH(self->composition->included, included);
}

static void reserve_numbers(gni_composition *composition, const char *text)
{
    while ((text = strchr(text, '$')) != NULL) {
        size_t number = (uint32_t)strtoul(++text, NULL, 10);
        composition->last_number = number > composition->last_number ? number : composition->last_number;
    }
}

void gni_builder_reserve(gn_builder *builder, const char *name)
{
    if (builder != NULL)
        reserve_numbers(gni_builder_composition(builder), name);
}

/* The host may be a saved net, which has the numbers of its former components in its names. */
static size_t next_number(gni_composition *composition)
{
    const gn_net *host = composition->host;
    if (composition->included.count == 0) {
        for (size_t i = 0; i < host->scripts.params.count; i++)
            reserve_numbers(composition, host->scripts.params.items[i].name);
        for (size_t i = 0; i < host->predicates.count; i++)
            reserve_numbers(composition, host->predicates.items[i].id);
        for (size_t i = 0; i < host->scripts.code.count; i++)
            reserve_numbers(composition, host->scripts.code.items[i].text);
    }
    return ++composition->last_number;
}

bool gni_builder_include(gn_builder *builder, const gn_inclusion *inclusion, gni_problems *problems)
{
    gni_composition *composition = gni_builder_composition(builder);
    if (composition == NULL) {
        gni_report_no_memory(problems);
        return false;
    }
    copier self = {builder, composition, inclusion, inclusion->net,
                   .instance = {.scripts = &inclusion->net->scripts,
                                .prefix = inclusion->prefix != NULL ? inclusion->prefix : "",
                                .number = next_number(composition),
                                .problems = problems,
                                .builtins = &composition->builtins}};
    size_t errors = problems->errors;
    check_settings(&self);
    name_parts(&self);
    if (problems->errors == errors)
        gni_instance_open(&self.instance);
    if (problems->errors == errors && !self.instance.arena.failed)
        copy_net(&self);
    if (self.instance.arena.failed || composition->builtins.arena.failed)
        gni_report_no_memory(problems);
    gni_instance_release(&self.instance);
    return problems->errors == errors;
}

static void keep_problem(const gn_problem *problem, void *user)
{
    gni_composition *composition = user;
    gni_arena *arena = &composition->host->arena;
    gn_problem kept = {problem->severity,
                       {gni_arena_string(arena, problem->origin.file), problem->origin.line},
                       gni_arena_string(arena, problem->message)};
    arena->failed |= !GNI_PUSH(composition->problems, kept);
}

void gn_builder_include(gn_builder *builder, const gn_inclusion *inclusion)
{
    gni_composition *composition = gni_builder_composition(builder);
    if (composition == NULL)
        return;
    gni_problems problems = {.reporter = {keep_problem, composition}};
    if (inclusion == NULL || inclusion->net == NULL)
        gni_report(&problems, GN_ERROR, (gn_origin){0}, "gn_builder_include: the net is NULL");
    else
        gni_builder_include(builder, inclusion, &problems);
    composition->host->arena.failed |= problems.first.status == GN_ERR_MEMORY;
}
