/* The Activate phase: active periods, types and conditions. Each term of a type counts its true operands, so a change
 * in one place costs only the depth of the formula. */
#include "gn/sim/motion.h"

#include <stdlib.h>

static bool is_cyclic(const gni_transition *transition)
{
    return transition->theta1 != NULL || transition->theta2 != NULL;
}

static void plan_period(gn_sim *sim, gni_transition_state *transition, double start)
{
    transition->start = start;
    transition->opens = transition->ends = transition->closes = gni_tick_of(&sim->clock, start);
    transition->begun = false;
}

static void begin_period(gn_sim *sim, gni_transition_state *transition, double length)
{
    double end = length == INFINITY ? INFINITY : gni_time_after(&sim->grid, transition->start, length);
    bool inclusive = sim->host.net->spec.inclusive_life_time && !is_cyclic(transition->model);
    transition->ends = gni_tick_of(&sim->clock, end);
    transition->closes = inclusive ? gni_tick_after(&sim->clock, end) : transition->ends;
    transition->begun = true;
}

static gni_transition_state make_state(gn_sim *sim, const gni_transition *model)
{
    gni_transition_state transition = {
        .model = model,
        .index = (uint32_t)sim->transitions.count,
        .type_holds = model->type == GN_NO_INDEX && model->condition == NULL,
    };
    plan_period(sim, &transition, gn_sim_round_time(sim, model->spec.start_time));
    if (!is_cyclic(model))
        begin_period(sim, &transition, model->spec.life_time);
    return transition;
}

bool gni_transition_states_init(gn_sim *sim)
{
    const gn_net *net = sim->host.net;
    for (size_t i = 0; i < net->transitions.count; i++) {
        const gni_transition *model = &net->transitions.items[i];
        gni_transition_state transition = make_state(sim, model);
        bool is_always_active = gni_transition_is_active(sim, &transition) && transition.closes == GNI_NEVER;
        if (!is_always_active && !GNI_PUSH(sim->transitions, transition))
            return false;
        sim->periods_may_be_endless |= is_cyclic(model) || model->condition != NULL;
    }
    if (!gni_worklist_init(&sim->due_transitions, sim->transitions.count))
        return false;
    for (size_t i = 0; i < sim->transitions.count; i++) {
        gni_transition_state *transition = &sim->transitions.items[i];
        for (size_t input = 0; input < transition->model->spec.input_count; input++)
            sim->places[transition->model->inputs[input]].transition = transition;
        gni_transition_make_due(sim, transition);
    }
    sim->true_operands = calloc(net->terms.count + 1, sizeof *sim->true_operands);
    return sim->true_operands != NULL;
}

void gni_transition_input_changed(gn_sim *sim, const gni_place_state *place)
{
    const gni_term *terms = sim->host.net->terms.items;
    for (uint32_t mention = 0; mention < place->model->term_count; mention++) {
        for (uint32_t term = place->model->terms[mention]; term != GN_NO_INDEX; term = terms[term].parent) {
            uint32_t count = place->ready > 0 ? ++sim->true_operands[term] : sim->true_operands[term]--;
            if (count != terms[term].needed)
                break;
        }
    }
    gni_transition_make_due(sim, place->transition);
}

bool gni_transition_has_inputs(const gn_sim *sim, const gni_transition_state *transition)
{
    uint32_t root = transition->model->type;
    return root == GN_NO_INDEX || sim->true_operands[root] >= sim->host.net->terms.items[root].needed;
}

static void restore_arc_capacities(gn_sim *sim, const gni_transition *transition)
{
    for (size_t input = 0; transition->spec.capacities_per_period && input < transition->spec.input_count; input++)
        gni_place_forget_crossings(&sim->places[transition->inputs[input]]);
}

static double measure_time(gn_sim *sim, const gni_function *theta, double fallback)
{
    if (theta == NULL)
        return fallback;
    gni_probe_begin(sim);
    double time = gni_measure(sim, theta, NULL);
    gni_probe_end(sim, 0);
    gni_forbid_effects(sim);
    return time;
}

/** Begins and ends the periods that are due, of which a stepped clock may have passed several. */
static void turn_periods(gn_sim *sim, gni_transition_state *transition)
{
    const gni_transition *model = transition->model;
    while (sim->tick >= (transition->begun ? transition->closes : transition->opens) && !gni_sim_failed(sim)) {
        if (!transition->begun) {
            double length = measure_time(sim, model->theta2, model->spec.life_time);
            if (length < 0)
                gni_sim_fail(sim, GN_ERR_RUN, "an active period cannot have a negative length");
            begin_period(sim, transition, length);
            restore_arc_capacities(sim, model);
            continue;
        }
        double next = fmax(gn_sim_round_time(sim, measure_time(sim, model->theta1, INFINITY)), sim->host.now);
        if (next <= transition->start)
            gni_sim_fail(sim, GN_ERR_RUN, "the active periods follow each other while no time passes");
        plan_period(sim, transition, next);
    }
}

/** Gives whether it must be tested again in the next step, whatever happens. */
static bool test_condition(gn_sim *sim, gni_transition_state *transition)
{
    transition->type_holds = gni_test_condition(sim, transition->model->condition, &transition->alarm);
    unsigned flags = sim->host.probe.flags;
    gni_forbid_effects(sim);
    gni_watch_reads(sim, gni_sleeper(GNI_SLEEPER_TRANSITION, transition), 0);
    if (sim->clock.stepped)
        return false;
    if (!transition->type_holds && (flags & (GNI_READ_CLOCK | GNI_DREW_RANDOM)))
        gni_sim_fail(sim, GN_ERR_RUN,
                     "the condition %s and is false, so an event clock cannot tell when to test it again; give the "
                     "transition active periods with 'theta1' and 'theta2' instead",
                     flags & GNI_READ_CLOCK ? "read the clock" : "drew a random number");
    transition->alarm = GNI_NEVER;
    return flags & (GNI_IMPURE | GNI_READ_CLOCK);
}

static void schedule(gn_sim *sim, gni_transition_state *transition)
{
    gni_tick edge = transition->opens > sim->tick  ? transition->opens
                    : transition->ends > sim->tick ? transition->ends
                                                   : GNI_NEVER;
    gni_tick due = edge < transition->alarm ? edge : transition->alarm;
    if (due != transition->due && due != GNI_NEVER)
        gni_agenda_add(&sim->agenda, due, gni_sleeper(GNI_SLEEPER_TRANSITION, transition));
    transition->due = due;
}

static void wake_inputs(gn_sim *sim, gni_transition_state *transition)
{
    for (gni_place_state *place = transition->waiting_inputs; place != NULL; place = place->next_waiting_input) {
        place->awaits_transition = false;
        gni_place_make_due(sim, place);
    }
    transition->waiting_inputs = NULL;
}

static bool test_transition(gn_sim *sim, uint32_t index)
{
    gni_transition_state *transition = &sim->transitions.items[index];
    if (is_cyclic(transition->model))
        turn_periods(sim, transition);
    transition->woken = false;
    transition->alarm = GNI_NEVER;
    transition->type_holds = gni_transition_has_inputs(sim, transition);
    bool must_retest = transition->type_holds && transition->model->condition != NULL && !gni_sim_failed(sim) &&
                       test_condition(sim, transition);
    schedule(sim, transition);
    if (gni_transition_is_active(sim, transition))
        wake_inputs(sim, transition);
    return must_retest || transition->woken;
}

void gni_transitions_activate(gn_sim *sim)
{
    GNI_WORKLIST_WALK(&sim->due_transitions, test_transition, sim);
}

void gni_transitions_reschedule(gn_sim *sim)
{
    for (size_t i = 0; i < sim->transitions.count; i++) {
        sim->transitions.items[i].due = GNI_NEVER;
        schedule(sim, &sim->transitions.items[i]);
    }
}

bool gni_transition_may_admit(const gn_sim *sim, const gni_transition_state *transition)
{
    bool opens_again =
        transition->opens != GNI_NEVER && (transition->opens > sim->tick || transition->model->theta1 != NULL);
    if (transition->alarm != GNI_NEVER)
        return transition->waiting_inputs != NULL && (opens_again || sim->tick < transition->closes);
    return transition->waiting_inputs != NULL && opens_again && transition->type_holds;
}

void gni_place_await_transition(gni_place_state *place)
{
    if (place->awaits_transition || place->transition == NULL)
        return;
    place->awaits_transition = true;
    place->next_waiting_input = place->transition->waiting_inputs;
    place->transition->waiting_inputs = place;
}
