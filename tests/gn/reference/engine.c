/* Runs a model on the engine: from XGN, or through the builder with its programs as C callbacks. */
#include "outcome.h"
#include "program.h"

#include "gn/sim/invariants.h"
#include "tests/harness.h"
#include "tests/scratch.h"

#include <gnet/gn.h>

#include <math.h>
#include <stdio.h>
#include <string.h>

/** The run of one net of the family, as its C functions see it. */
typedef struct engine_world {
    ref_world world;
    gn_sim *sim;
    bool failed;
} engine_world;

typedef struct engine_run {
    const ref_family *family;
    gn_net *nets[REF_MAX_NETS];
    engine_world worlds[REF_MAX_NETS];
    ref_outcome *outcome;
    size_t most_events;
} engine_run;

typedef struct name {
    char text[16];
} name;

/** The number that stands for a characteristic's value: NaN if it is missing or has the wrong form. */
static double number_of(ref_key key, gn_value value)
{
    if (key == REF_EXIT)
        return gn_value_type(value) == GN_TEXT ? strtod(gn_value_text(value) + 1, NULL) : NAN;
    if (key != REF_DEGREES)
        return gn_value_number(value);
    ifs_pair degrees = {NAN, NAN};
    for (size_t i = 0; gn_value_type(value) == GN_RECORD && i < gn_value_length(value); i++) {
        if (strcmp(gn_value_field_name(value, i), "mu") == 0)
            degrees.mu = gn_value_number(gn_value_item(value, i));
        if (strcmp(gn_value_field_name(value, i), "nu") == 0)
            degrees.nu = gn_value_number(gn_value_item(value, i));
    }
    return ref_degrees_number(degrees);
}

/* What programs may do. The first two keys are used by number and the others by name, so that both ways are tested. */

static gn_sim *sim_of(ref_world *world)
{
    return ((engine_world *)world)->sim;
}

static bool has_failed(ref_world *world)
{
    return ((engine_world *)world)->failed;
}

static double read_clock(ref_world *world)
{
    return gn_sim_time(sim_of(world));
}

static double draw(ref_world *world)
{
    return gn_sim_uniform(sim_of(world));
}

static size_t count_tokens(ref_world *world, int place)
{
    return gn_sim_token_count(sim_of(world), (gn_index)place);
}

static void *next_token(ref_world *world, int place, void *token)
{
    return token == NULL ? gn_sim_first_token(sim_of(world), (gn_index)place) : gn_token_next(token);
}

static void *place_chars(ref_world *world, int place)
{
    return gn_sim_place_chars(sim_of(world), (gn_index)place, true);
}

static const char *id_of(ref_world *world, void *token)
{
    return gn_token_id(sim_of(world), token);
}

static double get_char(ref_world *world, void *token, ref_key key)
{
    gn_sim *sim = sim_of(world);
    if (key <= REF_K)
        return gn_token_number(sim, token, gn_net_find_key(gn_sim_net(sim), ref_key_names[key]));
    return number_of(key, gn_token_get(sim, token, ref_key_names[key]));
}

static void set_char(ref_world *world, void *token, ref_key key, double value)
{
    gn_sim *sim = sim_of(world);
    if (key <= REF_K)
        gn_token_set_number(sim, token, gn_net_find_key(gn_sim_net(sim), ref_key_names[key]), value);
    else
        gn_token_set(sim, token, ref_key_names[key], gn_number(value));
}

static double get_priority(ref_world *world, void *token)
{
    return gn_token_priority(sim_of(world), token);
}

static void set_priority(ref_world *world, void *token, double priority)
{
    gn_token_set_priority(sim_of(world), token, priority);
}

static void hold(ref_world *world, void *token, double duration)
{
    gn_token_hold(sim_of(world), token, duration);
}

static void release(ref_world *world, void *token)
{
    gn_token_release(sim_of(world), token);
}

static void remove_token(ref_world *world, void *token)
{
    gn_token_remove(sim_of(world), token);
}

static void *create(ref_world *world, int place)
{
    gn_token *token = gn_sim_add_token(sim_of(world), (gn_index)place, NULL, NULL);
    ((engine_world *)world)->failed |= token == NULL;
    return token;
}

static bool judge(ref_world *world, ifs_pair degrees)
{
    return gn_sim_judge(sim_of(world), degrees);
}

static const ref_operations operations = {has_failed, read_clock,   draw,     count_tokens, next_token,   place_chars,
                                          id_of,      get_char,     set_char, get_priority, set_priority, hold,
                                          release,    remove_token, NULL,     create,       judge};

/* Building */

/** The engine starts the runs of sub-nets, so each gets its world when it first calls a function. */
static ref_world *world_of(gn_sim *sim)
{
    engine_run *run = gn_sim_user(sim);
    engine_world *found = run->worlds;
    while (found->sim != NULL && found->sim != sim)
        REQUIRE(++found < run->worlds + REF_MAX_NETS);
    for (int i = 0; found->sim == NULL && i < run->family->count; i++)
        if (run->nets[i] == gn_sim_net(sim))
            *found = (engine_world){{.model = &run->family->nets[i], .operations = &operations}, .sim = sim};
    return &found->world;
}

static double call_measure(gn_sim *sim, gn_token *token, void *program)
{
    return ref_evaluate(world_of(sim), program, token, NULL);
}

static bool call_test(gn_sim *sim, gn_token *token, void *program)
{
    return call_measure(sim, token, program) != 0;
}

static void call_act(gn_sim *sim, gn_token *token, void *program)
{
    call_measure(sim, token, program);
}

static void call_merge(gn_sim *sim, gn_token *absorber, gn_token *newcomer, void *program)
{
    ref_evaluate(world_of(sim), program, absorber, newcomer);
}

/** `function` has the callback for the role. */
static gn_function bind(const ref_model *model, ref_program program, gn_function function)
{
    if (program == NULL)
        return (gn_function){0};
    if (program->op == REF_TRUTH)
        return (gn_function){.script = program->number != 0 ? "true" : "false"};
    function.user = (void *)program;
    function.reads = model->binding == REF_C_READS_RUN ? GN_READS_RUN : GN_READS_ANYTHING;
    return function;
}

#define BIND(role, program) bind(model, program, (gn_function){.role = call_##role})

static name name_of(char letter, int number)
{
    name result;
    snprintf(result.text, sizeof result.text, "%c%d", letter, number);
    return result;
}

static void add_place(gn_builder *builder, const ref_model *model, const name *places, gn_net *const *nets, int index)
{
    const ref_place *place = &model->places[index];
    gn_place_spec spec = gn_place_defaults(places[index].text);
    spec.priority = place->priority;
    spec.capacity = place->capacity;
    spec.keep = place->keep;
    spec.merge = place->merge;
    spec.merge_key = BIND(measure, place->merge_key);
    spec.merge_rule = BIND(merge, place->merge_rule);
    spec.characteristic = BIND(act, place->characteristic);
    spec.delay = BIND(measure, place->delay);
    gn_char_spec x = {ref_key_names[REF_X], GN_NUMBER, .number = 1, .history = place->history};
    spec.chars = &x;
    spec.char_count = place->history > 0;
    if (ref_has_own_subnet(model, place)) {
        spec.subnet.net = nets[model->subnets[place->subnet]->number];
        spec.entry = places[place->entry].text;
    }
    gn_builder_add_place(builder, &spec);
}

static void add_transition(gn_builder *builder, const ref_model *model, const name *places, gn_net *const *nets,
                           int index)
{
    const ref_transition *transition = &model->transitions[index];
    name id = name_of('z', index);
    gn_transition_spec spec = gn_transition_defaults(id.text);
    gn_port inputs[REF_MAX_INPUTS], outputs[REF_MAX_PLACES];
    gn_arc_spec arcs[REF_MAX_INPUTS * REF_MAX_PLACES];
    double capacities[REF_MAX_INPUTS * REF_MAX_PLACES];
    for (int in = 0; in < transition->input_count; in++) {
        inputs[in] = (gn_port){.place = places[transition->inputs[in]].text};
        if (transition->subnet != REF_NONE)
            inputs[in].entry = places[model->places[transition->inputs[in]].entry].text;
        for (int out = 0; out < transition->output_count; out++) {
            outputs[out] = (gn_port){.place = places[transition->outputs[out]].text};
            capacities[in * transition->output_count + out] = transition->capacities[in][out];
            if (transition->predicates[in][out] != NULL)
                arcs[spec.arc_count++] = (gn_arc_spec){inputs[in].place, outputs[out].place,
                                                       .predicate = BIND(test, transition->predicates[in][out])};
        }
    }
    gni_text type = {0};
    ref_write_type(&type, transition);
    spec.type = gni_text_string(&type);
    spec.priority = transition->priority;
    spec.start_time = transition->start_time;
    spec.life_time = transition->life_time;
    spec.moves_all = transition->moves_all;
    spec.split = BIND(test, transition->split);
    spec.condition = BIND(test, transition->condition);
    spec.theta1 = BIND(measure, transition->theta1);
    spec.theta2 = BIND(measure, transition->theta2);
    spec.capacities_per_period = transition->capacities_per_period;
    spec.passage = ref_passage_rules[transition->passage];
    spec.degrees = transition->keeps_degrees ? ref_key_names[REF_DEGREES] : NULL;
    if (transition->subnet != REF_NONE)
        spec.subnet.net = nets[model->subnets[transition->subnet]->number];
    spec.default_predicate = BIND(test, transition->default_predicate);
    spec.inputs = inputs;
    spec.input_count = (size_t)transition->input_count;
    spec.outputs = outputs;
    spec.output_count = (size_t)transition->output_count;
    spec.arcs = arcs;
    spec.capacities = transition->has_capacities ? capacities : NULL;
    gn_builder_add_transition(builder, &spec);
    free(type.items);
}

static void add_source(gn_builder *builder, const ref_model *model, const name *places, int index)
{
    const ref_source *source = &model->sources[index];
    name id = name_of(ref_source_letter(model), index);
    gn_source_spec spec = gn_source_defaults(id.text, places[source->host].text);
    gn_char_spec chars[REF_EXTRA + 1];
    for (int key = 0; key < REF_EXTRA; key++)
        chars[key] = (gn_char_spec){ref_key_names[key], GN_NUMBER, .number = source->chars[key], .history = 1};
    chars[REF_X].history = source->history;
    chars[REF_EXTRA] =
        (gn_char_spec){ref_key_names[REF_DEGREES], GN_RECORD, REF_NO_DEGREES, .history = source->degrees_history};
    spec.chars = chars;
    spec.char_count = REF_EXTRA + (source->degrees_history > 0);
    spec.kind = source->kind;
    spec.priority = source->priority;
    spec.entering = source->entering;
    spec.leaving = source->leaving;
    if (source->kind != GN_SOURCE_TOKEN) {
        spec.period = source->period;
        spec.count = source->count;
    }
    spec.predicate = BIND(test, source->predicate);
    spec.interval = BIND(measure, source->interval);
    gn_builder_add_source(builder, &spec);
}

/** `nets` has the sub-nets, by their numbers, and gets this one. */
static gn_status build(const ref_model *model, gn_net **nets, gn_error *error)
{
    gn_net_spec spec = gn_net_defaults("random");
    spec.clock = model->clock;
    spec.time_start = model->time_start;
    spec.time_step = model->time_step;
    spec.horizon = model->horizon;
    spec.visit_by_tokens = model->visit_by_tokens;
    spec.outputs_as_listed = model->outputs_as_listed;
    spec.inclusive_life_time = model->inclusive_life_time;
    spec.char_on_entry = model->char_on_entry;
    spec.stop = BIND(test, model->stop);
    spec.passage = ref_passage_rules[model->passage];
    gn_builder *builder = gn_builder_create(&spec);
    gn_builder_add_key(builder, ref_key_names[REF_X]);
    gn_builder_add_key(builder, ref_key_names[REF_K]);

    name places[REF_MAX_PLACES];
    for (int i = 0; i < REF_MAX_PLACES; i++)
        places[i] = name_of('p', i);
    for (int i = 0; i < model->place_count; i++)
        add_place(builder, model, places, nets, i);
    for (int i = 0; i < model->transition_count; i++)
        add_transition(builder, model, places, nets, i);
    for (int i = 0; i < model->source_count; i++)
        add_source(builder, model, places, i);
    return gn_builder_finish(builder, NULL, &nets[model->number], error);
}

/** As for `build`, but a sub-net is only written, for its parent to load. */
static gn_status parse(const ref_model *model, gn_net **nets, gn_error *error)
{
    char file[16];
    snprintf(file, sizeof file, REF_FILE_NAME, model->number);
    gni_text xml = {0};
    ref_write_xgn(&xml, model);
    gn_status status = GN_OK;
    if (model->depth > 0)
        write_scratch_file(file, gni_text_string(&xml));
    else
        status = gn_net_parse(xml.items, xml.count, file, &(gn_load_options){.engine = model->engine}, nets, error);
    free(xml.items);
    return status;
}

/* Running */

/* A parent's event may come from within a sub-net's step, and that one would otherwise go on. */
static void fail_at_every_depth(gn_sim *sim)
{
    gn_sim_fail(sim, "more events than were wanted");
    for (gn_index place = 0; place < gn_net_place_count(gn_sim_net(sim)); place++)
        if (gn_sim_subnet(sim, place) != NULL)
            fail_at_every_depth(gn_sim_subnet(sim, place));
}

static void record(gn_sim *sim, const gn_event *event, void *user)
{
    engine_run *run = user;
    ref_event copy = {.kind = event->kind,
                      .time = event->time,
                      .place = (int)event->place,
                      .from = event->from == GN_NO_INDEX ? REF_NONE : (int)event->from};
    for (int key = 0; key < REF_KEYS; key++)
        copy.chars[key] = number_of(key, gn_token_get(sim, event->token, ref_key_names[key]));
    snprintf(copy.token, REF_ID_SIZE, "%s", gn_token_id(sim, event->token));
    snprintf(copy.holder, REF_ID_SIZE, "%s", gn_token_id(sim, event->holder));
    REQUIRE(GNI_PUSH(run->outcome->trace, copy));
    if (run->outcome->trace.count > run->most_events)
        fail_at_every_depth(sim);
}

static void add_survivor(gn_sim *sim, const gn_token *token, ref_survivor survivor, ref_outcome *outcome)
{
    for (int key = 0; key < REF_KEYS; key++) {
        bool has = token != NULL && gn_value_type(gn_token_get(sim, token, ref_key_names[key])) != GN_NONE;
        gn_value history = has ? gn_token_history(sim, token, ref_key_names[key]) : gn_none();
        for (size_t i = 0; i < REF_MAX_HISTORY; i++)
            survivor.histories[key][i] = i < gn_value_length(history) ? number_of(key, gn_value_item(history, i)) : NAN;
    }
    REQUIRE(GNI_PUSH(outcome->survivors, survivor));
}

static void summarise(gn_sim *sim, const ref_model *model, ref_outcome *outcome)
{
    outcome->stop = gn_sim_stop(sim);
    outcome->time = gn_sim_time(sim);
    if (outcome->stop == GN_STOP_FAILED)
        return;
    outcome->statistics = gn_sim_statistics(sim);
    for (gn_index place = 0; place < (gn_index)model->place_count; place++) {
        outcome->places[place] = gn_sim_place_statistics(sim, place);
        add_survivor(sim, gn_sim_place_chars(sim, place, false), (ref_survivor){.place = (int)place}, outcome);
        for (const gn_token *token = gn_sim_first_token(sim, place); token != NULL; token = gn_token_next(token)) {
            ref_survivor survivor = {.place = (int)gn_token_place(sim, token),
                                     .priority = gn_token_priority(sim, token)};
            snprintf(survivor.id, REF_ID_SIZE, "%s", gn_token_id(sim, token));
            add_survivor(sim, token, survivor, outcome);
        }
        int subnet = model->places[place].subnet;
        if (gn_sim_subnet(sim, place) != NULL && outcome->subnets[subnet] == NULL)
            summarise(gn_sim_subnet(sim, place), model->subnets[subnet], ref_add_subnet_outcome(outcome, subnet));
    }
}

/* The three ways to drive a run must agree, so the nets take turns at them. */
static void drive(gn_sim *sim, const ref_model *model, bool may_be_endless, gn_error *error)
{
    enum { MOST_STEPS = 2000, PAUSES = 5 };
    if (may_be_endless || model->seed % 3 == 0) {
        for (int step = 0; step < MOST_STEPS && gn_sim_stop(sim) == GN_RUNNING; step++)
            gn_sim_step(sim, error);
        return;
    }
    for (int pause = 1; model->seed % 3 == 1 && pause <= PAUSES && gn_sim_stop(sim) == GN_RUNNING; pause++)
        gn_sim_advance(sim, model->time_start + 2.5 * pause * model->time_step, error);
    if (gn_sim_stop(sim) == GN_RUNNING)
        gn_sim_run(sim, error);
}

void ref_run_engine(const ref_family *family, bool check_invariants, const ref_outcome *expected, ref_outcome *actual)
{
    const ref_model *model = &family->nets[0];
    engine_run run = {.family = family, .outcome = actual, .most_events = expected->trace.count + 3};
    /* A run that was cut short ends with its last event here too, before a sub-net can run away unobserved. */
    if (expected->stop == GN_RUNNING && expected->trace.count > 0)
        run.most_events = expected->trace.count - 1;
    gn_sim_options options = gn_sim_defaults();
    options.seed = model->seed;
    options.user = &run;
    gn_status status = GN_OK;
    for (int i = family->count - 1; i >= 0 && status == GN_OK; i--)
        status = (model->binding == REF_JAVASCRIPT ? parse : build)(&family->nets[i], run.nets, &actual->error);
    gn_sim *sim = NULL;
    actual->stop = GN_STOP_FAILED;
    if (status == GN_OK && gn_sim_create(run.nets[0], &options, &sim, &actual->error) == GN_OK) {
        gn_sim_observe(sim, &(gn_observer){.on_event = record, .user = &run});
        if (check_invariants)
            gni_sim_check_every_step(sim);
        drive(sim, model, expected->stop == GN_RUNNING, &actual->error);
        summarise(sim, model, actual);
    }
    gn_sim_destroy(sim);
    for (int i = 0; i < family->count; i++)
        gn_net_destroy(run.nets[i]);
}
