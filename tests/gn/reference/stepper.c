#include "state.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

/* A run is cut short at either of these. */
enum { MOST_EVENTS = 500, MOST_STEPS = 600 };
enum { STEPS_PAST_HORIZON = 40, LONG_QUEUE = 32, IDLE_STEPS = 3 };

bool ref_going(ref_state *s)
{
    s->halted |= s->outcome->trace.count >= MOST_EVENTS || s->step >= MOST_STEPS;
    return !s->halted;
}

static bool ready(const ref_state *s, const ref_token *token)
{
    return token->place != REF_NONE && token->arrived_in_step < s->step && !token->held;
}

static bool holds(ref_state *s, ref_program predicate, ref_token *token)
{
    return predicate != NULL && ref_call(s, predicate, token, NULL) != 0 && !s->halted;
}

/** For a predicate, `split` or condition. It leaves the degrees of one that holds in the state. */
static bool holds_for(ref_state *s, const ref_transition *transition, ref_program test, ref_token *token)
{
    s->passage = transition->passage;
    s->degrees = (ifs_pair){1, 0};
    bool result = holds(s, test, token);
    s->passage = REF_UNSTATED;
    return result;
}

static void end_holds(ref_state *s)
{
    for (size_t i = 0; i < s->all_tokens.count; i++) {
        ref_token *token = s->all_tokens.items[i];
        if (token->place != REF_NONE && token->held && ref_reached(s, token->held_until)) {
            token->held = false;
            s->last_activity = s->now;
        }
    }
}

/* 1. Leave */

static void leave(ref_state *s)
{
    s->leave_phase = s->step + 1;
    for (size_t i = 0; i < s->all_tokens.count; i++) {
        ref_token *token = s->all_tokens.items[i];
        if (token->place == REF_NONE)
            continue;
        const ref_place *place = &s->model->places[token->place];
        bool at_exit = place->feeder != REF_NONE && place->taker == REF_NONE && ready(s, token);
        bool expired = ref_reached(s, token->leaving);
        s->seen[REF_KEPT] |= at_exit && place->keep;
        s->seen[REF_EXPIRED] |= expired;
        if ((at_exit && !place->keep) || expired)
            ref_leave(s, token);
    }
    s->leave_phase = 0;
}

/* 2. Activate */

static bool type_holds(const ref_state *s, const ref_transition *transition)
{
    unsigned marked = 0, all = (1U << transition->input_count) - 1;
    for (int in = 0; in < transition->input_count; in++) {
        const ref_queue *queue = &s->queues[transition->inputs[in]];
        for (size_t i = 0; i < queue->tokens.count; i++)
            marked |= (unsigned)ready(s, queue->tokens.items[i]) << in;
    }
    const unsigned *terms = transition->terms;
    switch (transition->type) {
    case REF_ALL:
        return marked == all;
    case REF_ANY:
        return marked != 0;
    case REF_OR_OF_ANDS:
        return (marked & terms[0]) == terms[0] || (marked & terms[1]) == terms[1];
    case REF_AND_OF_ORS:
        return (marked & terms[0]) != 0 && (marked & terms[1]) != 0;
    default:
        return true;
    }
}

static void turn_periods(ref_state *s, const ref_transition *transition, ref_period *period)
{
    while (!s->halted && ref_reached(s, period->begun ? period->end : period->start)) {
        if (period->begun) {
            double next = transition->theta1 != NULL ? ref_call(s, transition->theta1, NULL, NULL) : INFINITY;
            s->seen[REF_PERIOD_WAS_OVERDUE] |= next < s->now;
            next = fmax(ref_on_grid(s, next), s->now);
            *period = (ref_period){.start = next, .end = next};
            s->seen[REF_LATER_PERIOD] |= isfinite(next);
        } else {
            period->begun = true;
            double length =
                transition->theta2 != NULL ? ref_call(s, transition->theta2, NULL, NULL) : transition->life_time;
            period->end = gni_time_after(&s->grid, period->start, length);
        }
    }
}

static bool condition_holds(ref_state *s, const ref_transition *transition)
{
    s->restless = false;
    if (transition->condition == NULL || holds_for(s, transition, transition->condition, NULL))
        return true;
    s->seen[REF_CONDITION_FAILED] = true;
    if (s->restless && s->model->clock == GN_CLOCK_EVENT)
        ref_fail(s, "on the event clock, a transition waits for the time or for luck");
    return false;
}

static bool is_active(ref_state *s, const ref_transition *transition, ref_period *period)
{
    if (ref_is_cyclic(transition))
        turn_periods(s, transition, period);
    if (!transition->capacities_per_period)
        memset(period->crossings, 0, sizeof period->crossings);
    bool inclusive = s->model->inclusive_life_time && !ref_is_cyclic(transition);
    bool over = inclusive ? s->now > period->end + s->tolerance : ref_reached(s, period->end);
    bool in_period = ref_reached(s, period->start) && !over, typed = type_holds(s, transition);
    s->seen[REF_OUTSIDE_ACTIVE_PERIOD] |= !in_period;
    s->seen[REF_TYPE_FAILED] |= !typed;
    return typed && condition_holds(s, transition) && in_period;
}

/* 3. Move */

typedef struct visit {
    const ref_transition *transition;
    int place, row;
    int columns[REF_MAX_PLACES];      /* The outputs, in the order in which they are tried. */
    int *used;                        /* Of each arc's capacity. */
    ifs_pair degrees[REF_MAX_PLACES]; /* For each output that the latest token has passed. */
} visit;

static ref_token *find_absorber(ref_state *s, int index, ref_token *newcomer)
{
    const ref_place *place = &s->model->places[index];
    const ref_queue *queue = &s->queues[index];
    for (size_t i = 0; place->merge && i < queue->tokens.count; i++) {
        ref_token *token = queue->tokens.items[i];
        if (token != newcomer && (place->merge_key == NULL || ref_call(s, place->merge_key, token, NULL) ==
                                                                  ref_call(s, place->merge_key, newcomer, NULL)))
            return token;
    }
    return NULL;
}

static void absorb(ref_state *s, const ref_place *place, ref_token *absorber, ref_token *newcomer)
{
    s->seen[REF_MERGED] = true;
    s->seen[REF_MERGED_BY_KEY] |= place->merge_key != NULL;
    s->seen[REF_MERGED_BY_RULE] |= place->merge_rule != NULL;
    s->seen[REF_MERGED_WHEN_FULL] |= ref_full(s, absorber->place);
    absorber->arrived_in_step = s->step;
    if (place->merge_rule != NULL) {
        ref_call(s, place->merge_rule, absorber, newcomer);
        return;
    }
    for (int key = 0; key < REF_KEYS; key++) {
        const ref_char *theirs = &newcomer->chars[key];
        if (absorber->chars[key].count == 0)
            absorber->chars[key] = *theirs;
        else if (theirs->count > 0)
            ref_assign(s, absorber, key, theirs->values[theirs->count - 1]);
    }
}

void ref_settle(ref_state *s, ref_token *token, int index, bool run_function)
{
    const ref_place *place = &s->model->places[index];
    int stay = token->stay;
    if (run_function && place->characteristic != NULL)
        ref_call(s, place->characteristic, token, NULL);
    if (place->delay != NULL && token->stay == stay) {
        ref_hold(s, token, ref_call(s, place->delay, token, NULL));
        s->seen[REF_DELAYED] |= token->held;
    }
    if (place->subnet != REF_NONE && token->stay == stay)
        ref_hand_over(s, token);
}

static void arrive(ref_state *s, gn_event_kind kind, ref_token *token, int place, int from)
{
    ref_token *absorber = find_absorber(s, place, token);
    if (absorber != NULL) {
        ref_record(s, GN_EVENT_MERGE, token, place, from, absorber);
        ref_proxy_absorbed(s, token, absorber);
        int stay = absorber->stay;
        absorb(s, &s->model->places[place], absorber, token);
        if (absorber->stay == stay)
            ref_settle(s, absorber, place, true);
    } else if (ref_full(s, place)) {
        ref_fail(s, "a function filled an output that had passed");
    } else {
        ref_put(s, token, place);
        ref_record(s, kind, token, place, from, token);
        ref_settle(s, token, place, true);
    }
}

static bool passes(ref_state *s, const visit *v, ref_token *token, int column)
{
    const ref_transition *transition = v->transition;
    int output = transition->outputs[column];
    if (v->used[column] >= transition->capacities[v->row][column]) {
        s->seen[transition->capacities_per_period ? REF_ARC_USED_UP_FOR_PERIOD : REF_ARC_USED_UP] |=
            v->used[column] > 0;
        return false;
    }
    if (ref_full(s, output) && find_absorber(s, output, token) == NULL) {
        s->seen[output == v->place ? REF_LOOP_FULL : REF_OUTPUT_FULL] = true;
        return false;
    }
    ref_program predicate = transition->predicates[v->row][column];
    return holds_for(s, transition, predicate != NULL ? predicate : transition->default_predicate, token);
}

/** Gives the number of outputs that the token takes, and their columns. */
static int choose_outputs(ref_state *s, visit *v, ref_token *token, int *chosen)
{
    int count = 0;
    s->restless = false;
    for (int i = 0; i < v->transition->output_count && ready(s, token); i++) {
        if (!passes(s, v, token, v->columns[i]) || !ready(s, token))
            continue;
        s->seen[REF_PAST_64_OUTPUTS] |= i >= 64;
        v->degrees[count] = s->degrees;
        chosen[count++] = v->columns[i];
        if (count == 1 && !holds_for(s, v->transition, v->transition->split, token))
            break;
    }
    if (!ready(s, token)) {
        s->seen[REF_STOPPED_BY_OWN_PREDICATE] = true;
        return 0;
    }
    if (count == 0 && s->restless && s->model->clock == GN_CLOCK_EVENT)
        ref_fail(s, "on the event clock, a token waits for the time or for luck");
    return s->halted ? 0 : count;
}

static void keep_degrees(ref_state *s, const visit *v, ref_token *const *movers, int count)
{
    for (int i = 0; i < count; i++) {
        double number = ref_degrees_number(v->degrees[i]);
        ref_assign(s, movers[i], REF_DEGREES, number);
        s->seen[v->degrees[i].mu == 1 ? REF_KEPT_CRISP_DEGREES : REF_KEPT_FUZZY_DEGREES] = true;
        s->seen[REF_KEPT_DEGREES_OF_PATH] |= movers[i]->chars[REF_DEGREES].count > 2;
        s->seen[REF_COPY_KEPT_OTHER_DEGREES] |= number != ref_degrees_number(v->degrees[0]);
    }
}

static bool try_token(ref_state *s, visit *v, ref_token *token)
{
    int chosen[REF_MAX_PLACES];
    int count = choose_outputs(s, v, token, chosen);
    s->seen[REF_MOVED_AFTER_REFUSAL] |= count > 0 && token->was_refused;
    token->was_refused = count == 0;
    if (count == 0)
        return false;
    s->seen[REF_SPLIT] |= count > 1;
    s->seen[REF_LEFT_LONG_QUEUE] |= s->queues[v->place].tokens.count >= LONG_QUEUE;

    ref_token *movers[REF_MAX_PLACES] = {token};
    for (int i = 1; i < count; i++) {
        movers[i] = ref_new_token(s, token, token->id, '.', ++token->copies);
        movers[i]->errand = token->errand;
        if (token->errand != NULL)
            token->errand->stand_ins++;
    }
    if (v->transition->keeps_degrees)
        keep_degrees(s, v, movers, count);
    ref_take(s, token);
    for (int i = 0; i < count && !s->halted; i++) {
        int output = v->transition->outputs[chosen[i]];
        s->seen[REF_LOOPED] |= output == v->place;
        v->used[chosen[i]]++;
        arrive(s, i == 0 ? GN_EVENT_MOVE : GN_EVENT_SPLIT, movers[i], output, v->place);
    }
    return true;
}

static ref_token *best_untried(ref_state *s, int place)
{
    ref_token *best = NULL;
    for (size_t i = 0; i < s->queues[place].tokens.count; i++) {
        ref_token *token = s->queues[place].tokens.items[i];
        if ((best == NULL || token->priority > best->priority) && token->tried_in_step != s->step && ready(s, token)) {
            s->seen[REF_OVERTOOK_BY_PRIORITY] |= best != NULL;
            best = token;
        }
    }
    return best;
}

static void order_outputs(const ref_model *model, visit *v)
{
    const int *outputs = v->transition->outputs;
    for (int column = 0; column < v->transition->output_count; column++) {
        int at = column;
        for (; at > 0 && !model->outputs_as_listed &&
               model->places[outputs[v->columns[at - 1]]].priority < model->places[outputs[column]].priority;
             at--)
            v->columns[at] = v->columns[at - 1];
        v->columns[at] = column;
    }
}

static visit begin_visit(ref_state *s, int place)
{
    visit v = {.transition = &s->model->transitions[s->model->places[place].taker], .place = place};
    while (v.transition->inputs[v.row] != place)
        v.row++;
    v.used = s->periods[s->model->places[place].taker].crossings[v.row];
    order_outputs(s->model, &v);
    return v;
}

static void visit_place(ref_state *s, int place)
{
    visit v = begin_visit(s, place);
    s->visited_place = place;
    int moved = 0, refused = 0;
    for (ref_token *token;
         ref_going(s) && (moved == 0 || v.transition->moves_all) && (token = best_untried(s, place));) {
        token->tried_in_step = s->step;
        if (try_token(s, &v, token)) {
            s->seen[REF_SEVERAL_MOVED] |= moved++ > 0;
            s->seen[REF_OVERTOOK_BLOCKED] |= refused > 0;
        } else {
            refused++;
        }
    }
    s->visited_place = REF_NONE;
}

static bool outranks(const ref_model *model, int place, int other)
{
    const ref_place *a = &model->places[place], *b = &model->places[other];
    if (a->priority != b->priority)
        return a->priority > b->priority;
    return model->transitions[a->taker].priority > model->transitions[b->taker].priority;
}

static bool goes_before(const ref_model *model, const ref_token *a, const ref_token *b)
{
    double ours = model->places[a->place].priority, theirs = model->places[b->place].priority;
    return ours != theirs               ? ours > theirs
           : a->priority != b->priority ? a->priority > b->priority
                                        : a->arrival < b->arrival;
}

static void move_best_token(ref_state *s, const bool to_visit[REF_MAX_PLACES])
{
    for (bool refused = false; ref_going(s); refused = true) {
        ref_token *best = NULL;
        for (int place = 0; place < s->model->place_count; place++) {
            ref_token *token = to_visit[place] ? best_untried(s, place) : NULL;
            best = token != NULL && (best == NULL || goes_before(s->model, token, best)) ? token : best;
        }
        if (best == NULL)
            return;
        visit v = begin_visit(s, best->place);
        uint64_t changes = s->changes + s->world.variable_writes;
        best->tried_in_step = s->step;
        if (try_token(s, &v, best)) {
            s->seen[REF_MOVED_AS_BEST_OF_NET] |= refused;
            return;
        }
        /* Who sees what a refusing predicate has changed is not defined. */
        s->halted |= s->changes + s->world.variable_writes != changes;
    }
}

static void move(ref_state *s)
{
    const ref_model *model = s->model;
    bool to_visit[REF_MAX_PLACES] = {false};
    for (int i = 0; i < model->transition_count; i++) {
        bool active = is_active(s, &model->transitions[i], &s->periods[i]);
        for (int in = 0; in < model->transitions[i].input_count; in++)
            to_visit[model->transitions[i].inputs[in]] = active;
    }
    if (model->visit_by_tokens) {
        move_best_token(s, to_visit);
        return;
    }
    for (;;) {
        int best = REF_NONE;
        for (int place = 0; place < model->place_count; place++)
            if (to_visit[place] && (best == REF_NONE || outranks(model, place, best)))
                best = place;
        if (best == REF_NONE)
            return;
        to_visit[best] = false;
        visit_place(s, best);
    }
}

/* 4. Enter */

static bool can_make(const ref_state *s, const ref_source *source, const ref_supply *supply)
{
    return ref_reached(s, source->entering) && !ref_reached(s, source->leaving) && supply->made < source->count;
}

static void generate(ref_state *s, const ref_source *source, ref_supply *supply)
{
    int before = supply->made;
    if (source->kind == GN_SOURCE_INTERVAL) {
        while (can_make(s, source, supply) && ref_reached(s, supply->next_due) && !s->halted)
            if (++supply->made < source->count)
                supply->next_due =
                    gni_time_after(&s->grid, supply->next_due, ref_call(s, source->interval, NULL, NULL));
    } else if (!can_make(s, source, supply)) {
        return;
    } else if (source->kind == GN_SOURCE_PERIODIC) {
        for (; can_make(s, source, supply) && ref_reached(s, supply->next_due); supply->next_due += source->period)
            supply->made++;
    } else {
        supply->made += source->kind == GN_SOURCE_RANDOM ? ref_draw(s) < 0.5 : holds(s, source->predicate, NULL);
    }
    s->seen[REF_MADE_PERIODIC + source->kind - GN_SOURCE_PERIODIC] |= supply->made > before;
}

static void admit(ref_state *s, int index)
{
    const ref_source *source = &s->model->sources[index];
    bool plain = source->kind == GN_SOURCE_TOKEN;
    ref_token model = {.priority = source->priority, .leaving = plain ? source->leaving : INFINITY};
    for (int key = 0; key < REF_EXTRA; key++)
        model.chars[key] = (ref_char){{source->chars[key]}, .count = 1, .depth = key == REF_X ? source->history : 1};
    model.chars[REF_DEGREES] = (ref_char){.count = source->degrees_history > 0, .depth = source->degrees_history};
    char stem[16];
    snprintf(stem, sizeof stem, "%c%d", ref_source_letter(s->model), index);
    int number = ++s->supplies[index].entered;
    ref_token *token = ref_new_token(s, &model, stem, '_', plain ? 0 : number);
    ref_enter(s, token, source->host);
    s->seen[REF_FUNCTION_ON_ENTRY] |= s->model->char_on_entry && s->model->places[source->host].characteristic;
    ref_settle(s, token, source->host, s->model->char_on_entry);
}

static void enter(ref_state *s)
{
    for (int i = 0; i < s->model->source_count && ref_going(s); i++) {
        const ref_source *source = &s->model->sources[i];
        ref_supply *supply = &s->supplies[i];
        if (source->kind != GN_SOURCE_TOKEN)
            generate(s, source, supply);
        else if (supply->entered == 0)
            supply->made = ref_reached(s, source->entering) && !ref_reached(s, source->leaving);
        while (supply->entered < supply->made && !ref_full(s, source->host) && ref_going(s))
            admit(s, i);
        s->seen[REF_WAITED_OUTSIDE] |= supply->entered < supply->made;
    }
}

/* The clocks */

static void consider(const ref_state *s, double *next, double time)
{
    if (time > s->now && time < *next)
        *next = time;
}

static double next_entry(const ref_source *source, const ref_supply *supply)
{
    double due = supply->next_due;
    bool spent = source->kind != GN_SOURCE_TOKEN && supply->made >= source->count;
    return due < source->leaving && !spent ? due : INFINITY;
}

static double next_due_time(const ref_state *s)
{
    const ref_model *model = s->model;
    double next = INFINITY;
    for (size_t i = 0; i < s->all_tokens.count; i++) {
        const ref_token *token = s->all_tokens.items[i];
        if (token->place != REF_NONE)
            consider(s, &next, token->leaving);
        if (token->place != REF_NONE && token->held)
            consider(s, &next, token->held_until);
    }
    for (int i = 0; i < model->source_count; i++)
        consider(s, &next, next_entry(&model->sources[i], &s->supplies[i]));
    for (int i = 0; i < model->transition_count; i++) {
        consider(s, &next, s->periods[i].start);
        consider(s, &next, s->periods[i].end);
    }
    for (int i = 0; i < model->subnet_count; i++)
        if (s->subnets[i] != NULL && s->subnets[i]->in_use)
            next = fmin(next, fmax(s->now, ref_next_step_time(s->subnets[i])));
    return next;
}

double ref_next_step_time(ref_state *s)
{
    if (s->stopped)
        return INFINITY;
    if (s->step < 0)
        return s->model->time_start;
    if (s->model->clock == GN_CLOCK_STEPPED) /* As a person would write it: 0.3, which 3 * 0.1 is not. */
        return round((s->model->time_start + (s->step + 1) * s->model->time_step) * 1e6) / 1e6;
    double next = s->stirred ? s->now : next_due_time(s);
    s->seen[REF_CLOCK_JUMPED] |= next > s->now && isfinite(next);
    return next;
}

void ref_step(ref_state *s)
{
    s->now = ref_next_step_time(s);
    s->step++;
    s->stirred = false;
    end_holds(s);
    leave(s);
    size_t before = s->outcome->trace.count;
    move(s);
    s->seen[REF_MOVED_AFTER_IDLE_STEPS] |= s->idle_steps >= IDLE_STEPS && s->outcome->trace.count > before;
    enter(s);
    ref_run_subnets(s);
    s->stopped = holds(s, s->model->stop, NULL);
    s->idle_steps = s->stirred ? 0 : s->idle_steps + 1;
}

static gn_stop run(ref_state *s, double horizon)
{
    while (ref_going(s)) {
        ref_step(s);
        if (s->stopped)
            return GN_STOP_CONDITION;
        if (s->halted)
            break;
        double next = ref_next_step_time(s);
        if (isinf(next))
            return GN_STOP_QUIESCENT;
        if (horizon <= next + s->tolerance)
            return GN_STOP_HORIZON;
    }
    return s->outcome->stop;
}

void ref_run_stepper(const ref_model *model, bool expect_rest, ref_outcome *outcome, ref_coverage *coverage)
{
    ref_state s;
    ref_state_start(&s, model, model->seed, outcome, coverage);
    gn_stop stop = run(&s, model->horizon + (expect_rest ? STEPS_PAST_HORIZON * model->time_step : 0));
    outcome->stop = expect_rest && stop == GN_STOP_HORIZON ? GN_STOP_QUIESCENT : stop;
    if (outcome->stop == GN_STOP_QUIESCENT)
        ref_state_finish(&s, s.last_activity);
    else
        ref_state_finish(&s, stop == GN_STOP_HORIZON ? model->horizon : s.now);
}
