/* The Activate phase. Only a transition that is not always active has a state of its own. */
#ifndef GN_SIM_TRANSITIONS_H
#define GN_SIM_TRANSITIONS_H

#include "gn/sim/state.h"

/** A transition that is not always active. */
typedef struct gni_transition_state {
    const gni_transition *model;
    gni_tick opens, closes; /* The present or next active period. */
    gni_tick ends;          /* As the model gives it: an inclusive period closes a tick later. */
    gni_tick alarm;         /* When the clock may change its condition. */
    gni_tick due;           /* The tick of its item in the agenda. */
    double start;
    uint32_t index;
    bool begun;                      /* The period's length is known. */
    bool type_holds;                 /* With its condition, as tested in this step. */
    bool woken;                      /* It has been made due since it was last tested. */
    gni_place_state *waiting_inputs; /* A list of the inputs that wait for it to be active. */
} gni_transition_state;

bool gni_transition_states_init(gn_sim *sim);
void gni_transitions_activate(gn_sim *sim);
/** After the clock has been put back. */
void gni_transitions_reschedule(gn_sim *sim);
/** A place that is in a type has gained its first ready token, or lost its last. */
void gni_transition_input_changed(gn_sim *sim, const gni_place_state *place);
/** Whether its type holds now, the condition aside. */
bool gni_transition_has_inputs(const gn_sim *sim, const gni_transition_state *transition);
/** Whether time alone may let a token through it. */
bool gni_transition_may_admit(const gn_sim *sim, const gni_transition_state *transition);
void gni_place_await_transition(gni_place_state *place);

GNI_INLINE bool gni_transition_is_active(const gn_sim *sim, const gni_transition_state *transition)
{
    return transition->type_holds && transition->opens <= sim->tick && sim->tick < transition->closes;
}

GNI_INLINE void gni_transition_make_due(gn_sim *sim, gni_transition_state *transition)
{
    transition->woken = true;
    gni_worklist_add(&sim->due_transitions, transition->index);
}

#endif
