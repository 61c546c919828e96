/* What a run of a model came to, in a form that the stepper and the engine can both give. */
#ifndef TESTS_GN_REFERENCE_OUTCOME_H
#define TESTS_GN_REFERENCE_OUTCOME_H

#include "base/array.h"
#include "model.h"

#include <gnet/gn/sim.h>

enum { REF_ID_SIZE = 48 };

typedef struct ref_event {
    gn_event_kind kind;
    double time;
    char token[REF_ID_SIZE], holder[REF_ID_SIZE];
    int place, from;
    double chars[REF_KEYS]; /* One that the token lacks is NaN. */
    int leave_phase;        /* In the stepper's trace, events with the same positive number may come in any order. */
} ref_event;

/** A token that is still in the net or, without an id, a place's own characteristics. */
typedef struct ref_survivor {
    char id[REF_ID_SIZE];
    int place;
    double priority;
    double histories[REF_KEYS][REF_MAX_HISTORY]; /* Oldest first, and then NaN. */
} ref_survivor;

/** All zero before a run. */
typedef struct ref_outcome {
    GNI_ARRAY(ref_event) trace;
    GNI_ARRAY(ref_survivor) survivors; /* By place, then order of arrival. */
    gn_stop stop; /* GN_RUNNING if the run was cut short for its length. Only the trace counts then, or on failure. */
    double time;
    bool had_turn;   /* Of the stepper's sub-nets: false if the run ended between a token's arrival and its proxy's. */
    bool has_guests; /* Likewise. Then the time of its last step depends on which were skipped. */
    gn_sim_stats statistics;
    gn_place_stats places[REF_MAX_PLACES];
    gn_error error;
    struct ref_outcome *subnets[REF_MAX_SUBNETS]; /* Of those that a token has entered. Their traces do not count. */
} ref_outcome;

ref_outcome *ref_add_subnet_outcome(ref_outcome *outcome, int subnet);
void ref_outcome_free(ref_outcome *outcome);

/** Describes the first difference, if there is one. Sorts the events of each Leave phase. */
bool ref_outcomes_differ(const ref_model *model, ref_outcome *expected, ref_outcome *actual, gni_text *description);

/** Runs the outermost net on the engine, but not far beyond what is expected. */
void ref_run_engine(const ref_family *family, bool check_invariants, const ref_outcome *expected, ref_outcome *actual);

#endif
