#include "state.h"

#include "tests/harness.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

void ref_fail(ref_state *s, const char *why)
{
    if (s->halted)
        return;
    s->halted = true;
    s->outcome->stop = GN_STOP_FAILED;
    snprintf(s->outcome->error.message, sizeof s->outcome->error.message, "%s", why);
}

double ref_on_grid(ref_state *s, double time)
{
    return gni_time_on_grid(&s->grid, time);
}

bool ref_reached(const ref_state *s, double time)
{
    return time <= s->now + s->tolerance;
}

bool ref_full(const ref_state *s, int place)
{
    return (double)s->queues[place].tokens.count >= s->model->places[place].capacity;
}

double ref_draw(ref_state *s)
{
    s->restless = true;
    return gn_sim_uniform(s->random);
}

double ref_call(ref_state *s, ref_program program, ref_token *own, ref_token *newcomer)
{
    if (s->halted)
        return 0;
    uint64_t writes = s->world.variable_writes;
    double result = ref_evaluate(&s->world, program, own, newcomer);
    /* The variables of C functions are their own affair, and so are those in QuickJS. */
    if (s->world.variable_writes != writes && s->model->binding == REF_JAVASCRIPT &&
        s->model->engine != GN_ENGINE_QUICKJS)
        s->last_activity = s->now;
    return result;
}

/* Tokens */

static double value_of(const ref_token *token, ref_key key)
{
    const ref_char *c = &token->chars[key];
    return c->count > 0 ? c->values[c->count - 1] : NAN;
}

ref_token *ref_new_token(ref_state *s, const ref_token *model, const char *stem, char separator, int number)
{
    ref_token *token = malloc(sizeof *token);
    REQUIRE(token != NULL && GNI_PUSH(s->all_tokens, token));
    *token = (ref_token){.serial = s->all_tokens.count,
                         .tried_in_step = -1,
                         .priority = model->priority,
                         .leaving = model->leaving,
                         .entered_at = model->entered_at,
                         .place = REF_NONE};
    memcpy(token->chars, model->chars, sizeof token->chars);
    int length = number == 0 ? snprintf(token->id, REF_ID_SIZE, "%s", stem)
                             : snprintf(token->id, REF_ID_SIZE, "%s%c%d", stem, separator, number);
    s->halted |= length >= REF_ID_SIZE;
    return token;
}

void ref_record(ref_state *s, gn_event_kind kind, const ref_token *token, int place, int from, const ref_token *holder)
{
    if (s->halted)
        return;
    ref_event event = {.kind = kind, .time = s->now, .place = place, .from = from, .leave_phase = s->leave_phase};
    for (int key = 0; key < REF_KEYS; key++)
        event.chars[key] = value_of(token, key);
    memcpy(event.token, token->id, REF_ID_SIZE);
    memcpy(event.holder, holder->id, REF_ID_SIZE);
    REQUIRE(GNI_PUSH(s->outcome->trace, event));
    s->stirred = true;
    s->changes++;
    s->last_activity = s->now;
}

void ref_put(ref_state *s, ref_token *token, int place)
{
    token->position = s->queues[place].tokens.count;
    REQUIRE(GNI_PUSH(s->queues[place].tokens, token));
    token->place = place;
    token->stay++;
    token->arrival = ++s->arrivals;
    token->arrived_in_step = s->step;
    token->arrived_at = s->now;
    token->held = token->was_refused = false;
}

void ref_take(ref_state *s, ref_token *token)
{
    ref_call_off_trip(s, token);
    ref_queue *queue = &s->queues[token->place];
    queue->tokens.count--;
    for (size_t i = token->position; i < queue->tokens.count; i++) {
        queue->tokens.items[i] = queue->tokens.items[i + 1];
        queue->tokens.items[i]->position = i;
    }
    queue->stays++;
    queue->total_stay += s->now - token->arrived_at;
    token->place = REF_NONE;
    token->stay++;
}

void ref_enter(ref_state *s, ref_token *token, int place)
{
    token->entered_at = s->now;
    ref_put(s, token, place);
    ref_record(s, GN_EVENT_ENTER, token, place, REF_NONE, token);
}

void ref_leave(ref_state *s, ref_token *token)
{
    int place = token->place;
    ref_record(s, GN_EVENT_LEAVE, token, place, REF_NONE, token);
    ref_take(s, token);
    s->total_time_in_net += s->now - token->entered_at;
    ref_proxy_left(s, token, place);
}

void ref_hold(ref_state *s, ref_token *token, double duration)
{
    if (token->place == REF_NONE)
        return;
    bool was_held = token->held;
    token->held_until =
        s->model->clock == GN_CLOCK_EVENT ? gni_time_after(&s->grid, s->now, duration) : s->now + duration;
    token->held = !ref_reached(s, token->held_until);
    if (was_held && !token->held)
        s->stirred = s->seen[REF_RELEASED_EARLY] = true;
}

void ref_assign(ref_state *s, ref_token *token, ref_key key, double value)
{
    ref_char *c = &token->chars[key];
    if (c->count == 0)
        c->depth = 1;
    if (c->count == c->depth) {
        s->seen[REF_HISTORY_OVERFLOWED] |= c->depth > 1;
        memmove(c->values, c->values + 1, (size_t)--c->count * sizeof *c->values);
    }
    c->values[c->count++] = value;
}

/* What programs may do */

static ref_state *state_of(ref_world *world)
{
    return (ref_state *)world;
}

static ref_token *changing(ref_world *world, void *opaque)
{
    ref_state *s = state_of(world);
    ref_token *token = opaque;
    s->changes++;
    s->last_activity = s->now;
    s->seen[REF_CHANGED_IN_VISITED_PLACE] |= token->place == s->visited_place && token->was_refused;
    return token;
}

static bool has_halted(ref_world *world)
{
    return state_of(world)->halted;
}

static double read_clock(ref_world *world)
{
    state_of(world)->restless = true;
    return state_of(world)->now;
}

static double draw(ref_world *world)
{
    return ref_draw(state_of(world));
}

static size_t count_tokens(ref_world *world, int place)
{
    return state_of(world)->queues[place].tokens.count;
}

static ref_token *next_created(const ref_queue *queue, const ref_token *token)
{
    ref_token *next = NULL;
    for (size_t i = 0; i < queue->tokens.count; i++) {
        ref_token *other = queue->tokens.items[i];
        if ((token == NULL || other->serial > token->serial) && (next == NULL || other->serial < next->serial))
            next = other;
    }
    return next;
}

static void *next_token(ref_world *world, int place, void *token)
{
    const ref_queue *queue = &state_of(world)->queues[place];
    /* The order of a script's list shows only where ids repeat, as they may in a sub-net. */
    if (world->model->binding == REF_JAVASCRIPT && world->model->depth > 0)
        return next_created(queue, token);
    size_t next = token == NULL ? 0 : ((ref_token *)token)->position + 1;
    return next < queue->tokens.count ? queue->tokens.items[next] : NULL;
}

static void *place_chars(ref_world *world, int place)
{
    return &state_of(world)->queues[place].own;
}

static bool is_place(const ref_token *token)
{
    return token->serial == 0;
}

static const char *id_of(ref_world *world, void *token)
{
    (void)world;
    return ((ref_token *)token)->id;
}

static double get_char(ref_world *world, void *token, ref_key key)
{
    state_of(world)->seen[REF_PLACE_CHAR_READ] |= is_place(token);
    state_of(world)->seen[REF_EXIT_READ] |= key == REF_EXIT && !isnan(value_of(token, key));
    return value_of(token, key);
}

static void set_char(ref_world *world, void *token, ref_key key, double value)
{
    state_of(world)->seen[isnan(value_of(token, key)) ? REF_PLACE_CHAR_CREATED : REF_PLACE_CHAR_CHANGED] |=
        is_place(token);
    ref_assign(state_of(world), changing(world, token), key, value);
}

static double get_priority(ref_world *world, void *token)
{
    (void)world;
    return ((ref_token *)token)->priority;
}

static void set_priority(ref_world *world, void *token, double priority)
{
    changing(world, token)->priority = priority;
}

static void hold(ref_world *world, void *token, double duration)
{
    ref_hold(state_of(world), changing(world, token), duration);
}

static void release(ref_world *world, void *token)
{
    hold(world, token, 0);
}

static void remove_token(ref_world *world, void *token)
{
    if (changing(world, token)->place != REF_NONE)
        ref_leave(state_of(world), token);
}

static void relocate(ref_world *world, void *token, int place)
{
    ref_state *s = state_of(world);
    int from = changing(world, token)->place;
    if (from == REF_NONE)
        return;
    ref_take(s, token);
    ref_put(s, token, place);
    ref_record(s, GN_EVENT_MOVE, token, place, from, token);
}

static void *create(ref_world *world, int place)
{
    ref_state *s = state_of(world);
    if (ref_full(s, place)) {
        ref_fail(s, "a token was created in a full place");
        return NULL;
    }
    char stem[16];
    snprintf(stem, sizeof stem, "p%d", place);
    ref_token *token = ref_new_token(s, &(ref_token){.leaving = INFINITY}, stem, '_', ++s->queues[place].created);
    ref_enter(s, token, place);
    return token;
}

static bool rule_passes(ref_passage rule, ifs_pair degrees)
{
    switch (rule) {
    case REF_HALF_TRUE:
        return degrees.mu >= 0.5;
    case REF_HARDLY_IN_DOUBT:
        return 1 - degrees.mu - degrees.nu <= 0.25 && degrees.nu == 0;
    case REF_TAUTOLOGY:
        return degrees.mu >= degrees.nu;
    default:
        return degrees.mu > degrees.nu;
    }
}

static bool judge(ref_world *world, ifs_pair degrees)
{
    ref_state *s = state_of(world);
    s->degrees = degrees;
    bool passes = rule_passes(s->passage != REF_UNSTATED ? s->passage : s->model->passage, degrees);
    s->seen[REF_OWN_RULE_DECIDED] |= passes != rule_passes(s->model->passage, degrees);
    return passes;
}

static double first_due_time(ref_state *s, const ref_source *source)
{
    if (source->kind != GN_SOURCE_PERIODIC)
        return source->entering;
    double due = 0;
    while (due < fmax(source->entering, s->now) - s->tolerance)
        due += source->period;
    return due;
}

static const ref_operations operations = {has_halted, read_clock,   draw,     count_tokens, next_token,   place_chars,
                                          id_of,      get_char,     set_char, get_priority, set_priority, hold,
                                          release,    remove_token, relocate, create,       judge};

/* Beginning and end */

void ref_state_start(ref_state *s, const ref_model *model, uint64_t seed, ref_outcome *outcome, ref_coverage *coverage)
{
    *s = (ref_state){.world = {.model = model, .operations = &operations},
                     .model = model,
                     .outcome = outcome,
                     .coverage = coverage,
                     .seen = coverage->situations,
                     .seed = seed,
                     .step = -1,
                     .grid = gni_time_grid_create(),
                     .visited_place = REF_NONE,
                     .now = model->time_start,
                     .last_activity = model->time_start,
                     .tolerance = model->clock == GN_CLOCK_STEPPED ? 1e-9 * model->time_step : 0};
    for (int i = 0; i < model->source_count; i++)
        s->supplies[i].next_due = first_due_time(s, &model->sources[i]);
    for (int i = 0; i < model->transition_count; i++) {
        const ref_transition *transition = &model->transitions[i];
        s->periods[i].start = transition->start_time;
        s->periods[i].end =
            gni_time_after(&s->grid, transition->start_time, ref_is_cyclic(transition) ? 0 : transition->life_time);
    }
    for (int i = 0; i < model->place_count; i++) {
        int history = model->places[i].history;
        s->queues[i].own = (ref_token){.place = i, .chars[REF_X] = {{1}, .count = history > 0, .depth = history}};
    }
    gn_net_spec spec = gn_net_defaults("empty");
    gn_sim_options options = gn_sim_defaults();
    options.seed = seed;
    REQUIRE(gn_builder_finish(gn_builder_create(&spec), NULL, &s->empty_net, NULL) == GN_OK);
    REQUIRE(gn_sim_create(s->empty_net, &options, &s->random, NULL) == GN_OK);
}

static double mean(double total, double count)
{
    return count > 0 ? total / count : NAN;
}

static void add_survivor(ref_outcome *outcome, const ref_token *token)
{
    ref_survivor survivor = {.place = token->place, .priority = token->priority};
    memcpy(survivor.id, token->id, REF_ID_SIZE);
    for (int key = 0; key < REF_KEYS; key++)
        for (int i = 0; i < REF_MAX_HISTORY; i++)
            survivor.histories[key][i] = i < token->chars[key].count ? token->chars[key].values[i] : NAN;
    REQUIRE(GNI_PUSH(outcome->survivors, survivor));
}

static void summarise_place(ref_state *s, int place)
{
    const ref_queue *queue = &s->queues[place];
    double token_time = queue->total_stay;
    add_survivor(s->outcome, &queue->own);
    s->outcome->statistics.tokens += queue->tokens.count;
    for (size_t i = 0; i < queue->tokens.count; i++) {
        token_time += s->outcome->time - queue->tokens.items[i]->arrived_at;
        add_survivor(s->outcome, queue->tokens.items[i]);
    }
    gn_place_stats *stats = &s->outcome->places[place];
    stats->tokens = queue->tokens.count;
    stats->mean_tokens = mean(token_time, s->outcome->time - s->model->time_start);
    stats->mean_stay = mean(queue->total_stay, queue->stays);
}

static void summarise_trace(ref_state *s)
{
    gn_sim_stats *stats = &s->outcome->statistics;
    for (size_t i = 0; i < s->outcome->trace.count; i++) {
        const ref_event *event = &s->outcome->trace.items[i];
        stats->entered += event->kind == GN_EVENT_ENTER;
        stats->left += event->kind == GN_EVENT_LEAVE;
        stats->moves += event->kind != GN_EVENT_ENTER && event->kind != GN_EVENT_LEAVE;
        s->outcome->places[event->place].entered += event->kind != GN_EVENT_LEAVE;
    }
    stats->mean_time_in_net = mean(s->total_time_in_net, (double)stats->left);
}

void ref_state_finish(ref_state *s, double time)
{
    s->outcome->time = time;
    s->coverage->ops |= s->world.ops_run;
    s->outcome->has_guests = s->in_use;
    for (int i = 0; i < s->model->subnet_count; i++) {
        if (s->subnets[i] != NULL)
            ref_state_finish(s->subnets[i], s->subnets[i]->now);
        free(s->subnets[i]);
    }
    for (size_t i = 0; i < s->trips.count; i++)
        free(s->trips.items[i]);
    free(s->trips.items);
    for (int place = 0; place < s->model->place_count; place++) {
        summarise_place(s, place);
        free(s->queues[place].tokens.items);
    }
    summarise_trace(s);
    for (size_t i = 0; i < s->all_tokens.count; i++)
        free(s->all_tokens.items[i]);
    free(s->all_tokens.items);
    gn_sim_destroy(s->random);
    gn_net_destroy(s->empty_net);
}
