/* Random nets: small, so that their features meet. */
#include "dice.h"

#include <math.h>
#include <string.h>

/** How often, in percent, the parts of this net get each feature. */
typedef struct taste {
    bool crowded;
    bool joins; /* Two ways lead from the first transition to the second. */
    int priorities, capacities, merging, splitting, delays, actions, predicates, windows, cycles, types, conditions,
        leaving, passages, degrees;
} taste;

int ref_below(ref_dice *dice, int bound)
{
    uint64_t z = dice->state += UINT64_C(0x9E3779B97F4A7C15); /* splitmix64 */
    z = (z ^ (z >> 30)) * UINT64_C(0xBF58476D1CE4E5B9);
    z = (z ^ (z >> 27)) * UINT64_C(0x94D049BB133111EB);
    return (int)((z ^ (z >> 31)) % (uint64_t)bound);
}

bool ref_chance(ref_dice *dice, int percent)
{
    return ref_below(dice, 100) < percent;
}

/** None at all in half of the nets. */
static int rate(ref_dice *dice, int most)
{
    return ref_chance(dice, 50) ? 0 : most / (1 + ref_below(dice, 3));
}

static taste choose_taste(ref_dice *dice)
{
    const ref_model *model = dice->model;
    /* On the event clock, most predicates that read the clock or draw a number end the run with an error. */
    bool restless = model->clock == GN_CLOCK_STEPPED || ref_chance(dice, 15);
    dice->clock = restless ? rate(dice, 60) : 0;
    dice->random = restless && ref_chance(dice, 50) ? rate(dice, 30) : 0;
    dice->variables = model->binding == REF_C_READS_RUN ? 0 : rate(dice, 55);
    dice->others = (int)REF_PICK(dice, 0, 20, 40, 70);
    dice->meddling = (int)REF_PICK(dice, 0, 20, 50, 90);
    dice->impure = ref_chance(dice, 60) ? rate(dice, 50) : 0;

    dice->place_chars = ref_chance(dice, 50) ? rate(dice, 60) : 0;

    taste t = {0};
    t.passages = rate(dice, 80);
    t.degrees = rate(dice, 100);
    dice->fuzzy = t.degrees > 0 ? 45 : 10;
    dice->degrees = t.degrees / 5;
    t.priorities = rate(dice, 100);
    t.capacities = (int)REF_PICK(dice, 0, 20, 40, 80);
    t.merging = rate(dice, 60);
    t.splitting = rate(dice, 60);
    t.delays = model->clock == GN_CLOCK_EVENT ? 80 : rate(dice, 70);
    t.actions = (int)REF_PICK(dice, 20, 60, 90);
    t.predicates = (int)REF_PICK(dice, 20, 60, 90);
    t.windows = rate(dice, 40);
    t.types = rate(dice, 60);
    t.leaving = rate(dice, 50);
    t.cycles = isinf(model->horizon) ? 0 : rate(dice, 40);
    t.conditions = rate(dice, 40);

    /* The hardest case for the engine: tokens that wake, hold and reorder each other in the middle of a visit. */
    t.crowded = ref_chance(dice, 35);
    if (t.crowded) {
        dice->meddling = (int)REF_PICK(dice, 30, 60, 90);
        dice->others = (int)REF_PICK(dice, 20, 50);
        t.actions = t.predicates = 90;
        t.capacities = (int)REF_PICK(dice, 30, 80);
        t.windows = 0;
    }
    /* Most tokens should get through a sub-net. */
    if (model->depth > 0 && ref_chance(dice, 70)) {
        t.predicates = t.capacities = 15;
        t.windows = t.types = t.conditions = 0;
        t.joins = ref_chance(dice, 35);
        t.merging = t.joins ? 60 : rate(dice, 60);
        t.splitting = t.joins ? 100 : t.splitting;
        t.delays /= t.joins ? 3 : 1;
    }
    return t;
}

static void choose_clock(ref_dice *dice)
{
    ref_model *model = dice->model;
    model->clock = ref_chance(dice, 35) ? GN_CLOCK_EVENT : GN_CLOCK_STEPPED;
    model->time_start = REF_PICK(dice, 0, 0, 0, 0, 0.5, 0.3, 2);
    model->time_step = model->clock == GN_CLOCK_EVENT ? 1 : REF_PICK(dice, 1, 1, 1, 1, 0.5, 0.1, 0.3, 2);
    model->horizon = model->time_start + (10 + ref_below(dice, 30)) * model->time_step;
    if (ref_chance(dice, 25))
        model->horizon = model->clock == GN_CLOCK_EVENT ? INFINITY : model->horizon + model->time_step / 2;
    if (model->depth > 0) /* It must make no difference. */
        model->horizon = model->time_start + 3;
    model->visit_by_tokens = ref_chance(dice, 15);
    model->outputs_as_listed = ref_chance(dice, 20);
    model->inclusive_life_time = ref_chance(dice, 20);
    model->char_on_entry = ref_chance(dice, 30);
    model->passage = (ref_passage)ref_below(dice, REF_PASSAGES);
}

/** A time early in the run, usually that of a step. */
static double some_span(ref_dice *dice, int steps)
{
    double span = ref_below(dice, steps);
    return (ref_chance(dice, 20) ? span + 0.5 : span) * dice->model->time_step;
}

static void connect_input(ref_model *model, int place, int taker)
{
    ref_transition *transition = &model->transitions[taker];
    if (model->places[place].taker != REF_NONE || transition->input_count == REF_MAX_INPUTS)
        return;
    model->places[place].taker = taker;
    transition->inputs[transition->input_count++] = place;
}

static void connect_output(ref_model *model, int place, int feeder)
{
    ref_transition *transition = &model->transitions[feeder];
    if (model->places[place].feeder != REF_NONE)
        return;
    model->places[place].feeder = feeder;
    transition->outputs[transition->output_count++] = place;
}

static void shuffle(ref_dice *dice, int *items, int count)
{
    for (int i = count - 1; i > 0; i--) {
        int other = ref_below(dice, i + 1), item = items[i];
        items[i] = items[other];
        items[other] = item;
    }
}

/* A chain gives each transition an input and an output; the other arcs fall where they may. */
static void choose_arcs(ref_dice *dice, const taste *t)
{
    ref_model *model = dice->model;
    bool inner = model->depth > 0;
    int transitions = model->transition_count =
        t->joins ? 2 : 1 + ref_below(dice, t->crowded || inner ? 2 : REF_MAX_TRANSITIONS);
    int throng = !inner && ref_chance(dice, 20) ? 7 : 0; /* So many inputs wait for room in another way than a few. */
    dice->core_places = transitions + 1 + ref_below(dice, 5) + throng + t->joins;
    model->place_count = dice->core_places + (!inner && ref_chance(dice, 5) ? 62 + ref_below(dice, 6) : 0);

    int order[REF_MAX_PLACES] = {0};
    for (int i = 0; i < model->place_count; i++) {
        model->places[i].feeder = model->places[i].taker = model->places[i].subnet = REF_NONE;
        order[i] = i;
    }
    shuffle(dice, order, dice->core_places);
    dice->hub = t->crowded ? order[0] : REF_NONE;
    for (int i = 0; i < transitions; i++) {
        model->transitions[i].subnet = REF_NONE;
        connect_input(model, order[i], i);
        connect_output(model, order[i + 1], i);
    }
    if (t->joins) {
        connect_output(model, order[3], 0);
        connect_input(model, order[3], 1);
    }
    for (int i = dice->core_places - throng; i < dice->core_places; i++)
        connect_input(model, order[i], 0);
    for (int i = 0; i < dice->core_places; i++) {
        if (ref_chance(dice, inner ? 25 : 65))
            connect_input(model, i, ref_below(dice, transitions));
        if (ref_chance(dice, inner && i == order[0] ? 20 : 75))
            connect_output(model, i, ref_below(dice, transitions));
    }
    for (int i = dice->core_places; i < model->place_count; i++)
        connect_output(model, i, 0);
    for (int i = 0; i < transitions; i++) {
        shuffle(dice, model->transitions[i].inputs, model->transitions[i].input_count);
        shuffle(dice, model->transitions[i].outputs, model->transitions[i].output_count);
    }
}

static double some_priority(ref_dice *dice, const taste *t)
{
    return ref_chance(dice, t->priorities) ? ref_below(dice, 4) : 0;
}

static void choose_place(ref_dice *dice, const taste *t, int index)
{
    ref_place *place = &dice->model->places[index];
    place->priority = some_priority(dice, t);
    if (index >= dice->core_places) { /* Tried first and mostly shut, so that the usual outputs come after the 64th. */
        place->priority = 4;
        place->capacity = ref_chance(dice, 1);
        place->delay = place->capacity > 0 ? ref_random_duration(dice, index) : NULL;
        return;
    }
    place->keep = place->taker == REF_NONE && ref_chance(dice, 20);
    place->merge = ref_chance(dice, t->merging);
    if (place->merge && ref_chance(dice, 55))
        place->merge_key = ref_random_key(dice);
    if (place->merge && ref_chance(dice, 40))
        place->merge_rule = ref_random_merge_rule(dice, index);
    if (ref_chance(dice, t->actions))
        place->characteristic = ref_random_action(dice, index);
    if (place->subnet == REF_NONE && ref_chance(dice, t->delays))
        place->delay = ref_random_duration(dice, index);
}

static void choose_matrix(ref_dice *dice, const taste *t, ref_transition *transition)
{
    bool wide = transition->output_count > 60;
    if (wide || ref_chance(dice, 40))
        transition->default_predicate =
            ref_chance(dice, 50) ? ref_random_predicate(dice, transition->inputs[0]) : ref_constant_truth(dice, true);
    transition->has_capacities = ref_chance(dice, transition->theta1 != NULL ? 60 : t->capacities / 2);
    transition->capacities_per_period =
        transition->has_capacities && ref_chance(dice, transition->theta1 != NULL ? 70 : 15);
    for (int in = 0; in < transition->input_count; in++) {
        for (int out = 0; out < transition->output_count; out++) {
            transition->capacities[in][out] =
                transition->has_capacities ? REF_PICK(dice, 0, 1, 1, 1, 2, 3, INFINITY, INFINITY) : INFINITY;
            if (ref_chance(dice, transition->outputs[out] >= dice->core_places ? 97 : 20))
                continue;
            transition->predicates[in][out] = ref_chance(dice, t->predicates)
                                                  ? ref_random_predicate(dice, transition->inputs[in])
                                                  : ref_constant_truth(dice, ref_chance(dice, 90));
        }
    }
}

static void choose_transition(ref_dice *dice, const taste *t, ref_transition *transition)
{
    transition->priority = some_priority(dice, t);
    transition->start_time = ref_chance(dice, t->windows) ? some_span(dice, 10) : 0;
    transition->life_time = ref_chance(dice, t->windows) ? some_span(dice, 25) : INFINITY;
    if (ref_chance(dice, t->cycles)) {
        transition->life_time = ref_chance(dice, 70) ? INFINITY : some_span(dice, 5);
        transition->theta2 = isinf(transition->life_time) ? ref_random_duration(dice, REF_NONE) : NULL;
        transition->theta1 = ref_chance(dice, 85) ? ref_random_later_time(dice) : NULL;
        if (isfinite(transition->life_time) && transition->life_time > 0 && ref_chance(dice, 50))
            transition->theta1 = ref_random_early_time(dice);
    }
    if (ref_chance(dice, t->passages))
        transition->passage = (ref_passage)ref_below(dice, REF_PASSAGES);
    transition->keeps_degrees = ref_chance(dice, t->degrees);
    if (ref_chance(dice, t->conditions))
        transition->condition = ref_random_condition(dice);
    if (ref_chance(dice, t->types))
        transition->type = (ref_type)REF_PICK(dice, REF_ALL, REF_ANY, REF_OR_OF_ANDS, REF_AND_OF_ORS);
    for (int i = 0; i < 2; i++)
        transition->terms[i] = 1U + (unsigned)ref_below(dice, (1 << transition->input_count) - 1);
    transition->moves_all = ref_chance(dice, t->crowded ? 75 : 40);
    if (ref_chance(dice, t->splitting))
        transition->split =
            ref_chance(dice, 50) ? ref_random_predicate(dice, transition->inputs[0]) : ref_constant_truth(dice, true);
    choose_matrix(dice, t, transition);
}

static gn_source_kind some_kind(ref_dice *dice)
{
    if (ref_chance(dice, 72))
        return GN_SOURCE_TOKEN;
    if (dice->model->clock == GN_CLOCK_STEPPED && ref_chance(dice, 30))
        return ref_chance(dice, 60) ? GN_SOURCE_CONDITIONAL : GN_SOURCE_RANDOM;
    return ref_chance(dice, 50) ? GN_SOURCE_PERIODIC : GN_SOURCE_INTERVAL;
}

static void choose_source(ref_dice *dice, const taste *t, ref_source *source)
{
    const ref_model *model = dice->model;
    const ref_transition *taker = &model->transitions[ref_below(dice, model->transition_count)];
    source->host = taker->inputs[ref_below(dice, taker->input_count)];
    if (ref_chance(dice, 10))
        source->host = ref_below(dice, dice->core_places);
    if (t->crowded && ref_chance(dice, 80))
        source->host = dice->hub;
    source->priority = some_priority(dice, t);
    source->entering = ref_chance(dice, 35) ? some_span(dice, 15) : 0;
    source->leaving = ref_chance(dice, t->leaving) ? model->time_start + some_span(dice, 30) : INFINITY;
    source->history = ref_chance(dice, 30) ? 1 + ref_below(dice, REF_MAX_HISTORY) : 1;
    source->degrees_history = ref_chance(dice, t->degrees) ? ref_below(dice, REF_MAX_HISTORY + 1) : 0;
    source->chars[REF_X] = ref_below(dice, 4);
    source->chars[REF_K] = ref_below(dice, 2);
    source->chars[REF_DUE] = model->time_start + some_span(dice, 20);
    source->period = REF_PICK(dice, 1, 2, 3, 5, 1.5, 0.5);
    source->count = source->kind == GN_SOURCE_INTERVAL || ref_chance(dice, 60) ? (double)ref_below(dice, 12) : INFINITY;
    if (source->kind == GN_SOURCE_CONDITIONAL)
        source->predicate = ref_random_predicate(dice, REF_NONE);
    if (source->kind == GN_SOURCE_INTERVAL)
        source->interval = ref_random_duration(dice, REF_NONE);
}

/* Turns the first source into one that makes dozens of different tokens at once. */
static void add_long_queue(ref_dice *dice)
{
    static const ref_node at_once = {.op = REF_NUMBER};
    ref_model *model = dice->model;
    ref_source *source = &model->sources[0];
    source->interval = &at_once;
    source->count = 20 + ref_below(dice, 40);
    model->char_on_entry = true;
    ref_place *host = &model->places[source->host];
    host->capacity = INFINITY;
    host->characteristic = ref_random_scatter(dice, source->host);
}

static void choose_net(ref_family *family, ref_model *model);

static ref_model *add_net(ref_family *family, uint64_t seed, ref_binding binding, gn_engine engine)
{
    ref_model *model = &family->nets[family->count];
    memset(model, 0, offsetof(ref_model, nodes));
    model->number = family->count++;
    model->seed = seed;
    model->binding = binding;
    model->engine = engine;
    return model;
}

/** Gives the index of a further sub-net, which may be the first one again. */
static int add_subnet(ref_dice *dice, ref_family *family)
{
    ref_model *model = dice->model;
    if (model->subnet_count > 0 && ref_chance(dice, 40)) {
        model->subnets[model->subnet_count] = model->subnets[0];
    } else {
        ref_model *inner = add_net(family, model->seed, model->binding, model->engine);
        inner->depth = model->depth + 1;
        choose_net(family, inner);
        model->subnets[model->subnet_count] = inner;
    }
    return model->subnet_count++;
}

/** Seldom an entry that can be full, since that fails the run. */
static void lead_into(ref_dice *dice, ref_place *place, int subnet)
{
    const ref_model *inner = dice->model->subnets[subnet];
    place->subnet = subnet;
    do {
        const ref_transition *taker = &inner->transitions[ref_chance(dice, 70) ? 0 : inner->transition_count - 1];
        place->entry = ref_chance(dice, 10) ? ref_below(dice, inner->place_count)
                                            : taker->inputs[ref_below(dice, taker->input_count)];
    } while (isfinite(inner->places[place->entry].capacity) && ref_chance(dice, 90));
}

static void choose_subnets(ref_dice *dice, ref_family *family)
{
    ref_model *model = dice->model;
    int chosen = ref_chance(dice, 50) ? ref_below(dice, model->transition_count) : REF_NONE;
    int room = REF_MAX_SUBNETS - (chosen != REF_NONE);
    for (int i = 0; i < dice->core_places && model->subnet_count < room; i++)
        if ((chosen == REF_NONE || model->places[i].taker != chosen) && ref_chance(dice, 35))
            lead_into(dice, &model->places[i], add_subnet(dice, family));
    if (chosen != REF_NONE) {
        ref_transition *transition = &model->transitions[chosen];
        transition->subnet = add_subnet(dice, family);
        for (int in = 0; in < transition->input_count; in++)
            lead_into(dice, &model->places[transition->inputs[in]], transition->subnet);
    }
    dice->exits = 20;
    /* An event clock also steps whenever a sub-net may have work, and no function may tell how often that is. */
    if (model->clock == GN_CLOCK_EVENT)
        dice->impure = dice->clock = dice->random = 0;
}

static void choose_net(ref_family *family, ref_model *model)
{
    ref_dice dice = {.model = model, .state = model->seed * 3 + model->binding + ((uint64_t)model->number << 48)};
    choose_clock(&dice);
    taste t = choose_taste(&dice);
    choose_arcs(&dice, &t);
    if (model->depth < 2 && isfinite(model->horizon) && ref_chance(&dice, 30))
        choose_subnets(&dice, family);

    /* Programs need to know which sources are plain tokens, and what room and characteristics places have. */
    model->source_count = t.crowded ? REF_MAX_SOURCES : 1 + ref_below(&dice, REF_MAX_SOURCES);
    if (model->depth > 0)
        model->source_count = 1 + ref_below(&dice, 2);
    bool long_queue = model->depth == 0 && ref_chance(&dice, 5);
    for (int i = 0; i < dice.core_places && dice.place_chars > 0; i++)
        model->places[i].history = ref_below(&dice, REF_MAX_HISTORY + 1);
    for (int i = 0; i < model->source_count; i++)
        model->sources[i].kind = long_queue && i == 0 ? GN_SOURCE_INTERVAL : some_kind(&dice);
    for (int i = 0; i < dice.core_places; i++)
        model->places[i].capacity = ref_chance(&dice, t.capacities) ? REF_PICK(&dice, 1, 1, 1, 2, 2, 3, 5) : INFINITY;
    if (t.crowded)
        model->places[dice.hub].capacity = REF_PICK(&dice, 4, 8, INFINITY, INFINITY);

    for (int i = 0; i < model->place_count; i++)
        choose_place(&dice, &t, i);
    for (int i = 0; i < model->transition_count; i++)
        choose_transition(&dice, &t, &model->transitions[i]);
    for (int i = 0; i < model->source_count; i++)
        choose_source(&dice, &t, &model->sources[i]);
    if (long_queue)
        add_long_queue(&dice);
    if (ref_chance(&dice, 10) && (model->clock == GN_CLOCK_STEPPED || model->subnet_count == 0))
        model->stop = ref_random_stop(&dice);
}

void ref_random_family(ref_family *family, uint64_t seed, ref_binding binding, gn_engine engine)
{
    family->count = 0;
    choose_net(family, add_net(family, seed, binding, engine));
}
