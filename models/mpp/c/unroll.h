/* Running a task before its input is known. What does not depend on the input is worked out, loops among it; the rest
 * becomes the nodes of a listing. After a failure every value is 0, and every loop ends. */
#ifndef MODELS_MPP_C_UNROLL_H
#define MODELS_MPP_C_UNROLL_H

#include "base/map.h"
#include "models/mpp/c/syntax.h"
#include "models/mpp/synth/graph.h"

/** A scalar, an element of an array, or the count of the values that have been read under one name. */
typedef struct mppi_slot {
    mppi_value value;
    const char *name;  /* Made when first needed. */
    uint32_t storage;  /* MPPI_NONE for a count. */
    uint32_t saved_in; /* The arm that has its earlier value. */
} mppi_slot;

typedef struct mppi_storage {
    const char *name;
    uint32_t first;
    int rank;
    uint32_t extents[MPPI_MAX_RANK + 1]; /* The slots of the whole, of one row, and so on down to 1. */
} mppi_storage;

typedef struct mppi_change {
    uint32_t slot, saved_in;
    mppi_value value;
} mppi_change;

/** One side of a condition that depends on the input. */
typedef struct mppi_arm {
    uint32_t node; /* Its MPPI_IF or MPPI_ELSE. */
    GNI_ARRAY(mppi_change) changes;
    mppi_value result;
    const mppi_syntax *jump;
} mppi_arm;

typedef struct mppi_unroller {
    gni_c_source *source;
    const mppi_task *task;
    mppi_listing *listing;
    GNI_ARRAY(mppi_slot) slots;
    GNI_ARRAY(mppi_storage) storages;
    uint32_t *storage_of; /* By variable. */
    gni_map counts, inputs, known_nodes;

    mppi_arm *arm;           /* NULL where all paths run. */
    const mppi_syntax *jump; /* The break, continue or return that is under way. */
    int line;
    uint64_t steps;
    uint64_t cycles, hazards; /* Of the nodes so far. A hazard is one that cannot run on speculation. */
} mppi_unroller;

/** A statement gives no particular value. `node` may be NULL. */
mppi_value mppi_evaluate(mppi_unroller *state, const mppi_syntax *node);
/** Counts work against the limit. False once there is a failure. */
bool mppi_spend(mppi_unroller *state, uint64_t steps);

/* Nodes. */

mppi_value mppi_add_node(mppi_unroller *state, mppi_node node);
/** Folds constants, and reuses a node that is there already. */
mppi_value mppi_apply(mppi_unroller *state, mpp_op op, mppi_value left, mppi_value right);
/** Evaluates one of two, or if the condition depends on the input, both. NULL gives `usual`. With `as_truth`, the other
 *  gives 0 or 1. */
mppi_value mppi_choose(mppi_unroller *state, mppi_value condition, const mppi_syntax *then,
                       const mppi_syntax *otherwise, mppi_value usual, bool as_truth);

/* Variables. The first slot belongs to none, and is what a failure gives. */

void mppi_declare(mppi_unroller *state, const mppi_syntax *declaration);
uint32_t mppi_locate(mppi_unroller *state, const mppi_syntax *variable);
mppi_value mppi_load(mppi_unroller *state, uint32_t slot);
void mppi_assign(mppi_unroller *state, uint32_t index, mppi_value value);
const char *mppi_slot_name(mppi_unroller *state, uint32_t index);
void mppi_scan(mppi_unroller *state, uint32_t slot);

#endif
