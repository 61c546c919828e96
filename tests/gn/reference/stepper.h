/* The plain reading of docs/semantics.md and docs/theory.md: it runs every step, visits every place and tests every
 * ready token. */
#ifndef TESTS_GN_REFERENCE_STEPPER_H
#define TESTS_GN_REFERENCE_STEPPER_H

#include "outcome.h"

/** Situations that a run may get into, counted so that a test can tell whether its nets exercise them. */
#define REF_SITUATIONS(X)                                                                                              \
    X(EXPIRED)                                                                                                         \
    X(KEPT)                                                                                                            \
    X(OUTSIDE_ACTIVE_PERIOD)                                                                                           \
    X(LATER_PERIOD)                                                                                                    \
    X(CONDITION_FAILED)                                                                                                \
    X(ARC_USED_UP_FOR_PERIOD)                                                                                          \
    X(TYPE_FAILED)                                                                                                     \
    X(ARC_USED_UP)                                                                                                     \
    X(OUTPUT_FULL)                                                                                                     \
    X(LOOP_FULL)                                                                                                       \
    X(LOOPED)                                                                                                          \
    X(OVERTOOK_BY_PRIORITY)                                                                                            \
    X(OVERTOOK_BLOCKED)                                                                                                \
    X(MOVED_AFTER_REFUSAL)                                                                                             \
    X(MOVED_AS_BEST_OF_NET)                                                                                            \
    X(SEVERAL_MOVED)                                                                                                   \
    X(LEFT_LONG_QUEUE)                                                                                                 \
    X(PAST_64_OUTPUTS)                                                                                                 \
    X(SPLIT)                                                                                                           \
    X(MERGED)                                                                                                          \
    X(MERGED_BY_KEY)                                                                                                   \
    X(MERGED_BY_RULE)                                                                                                  \
    X(MERGED_WHEN_FULL)                                                                                                \
    X(HISTORY_OVERFLOWED)                                                                                              \
    X(DELAYED)                                                                                                         \
    X(WAITED_OUTSIDE)                                                                                                  \
    X(FUNCTION_ON_ENTRY)                                                                                               \
    X(MADE_PERIODIC)                                                                                                   \
    X(MADE_CONDITIONAL)                                                                                                \
    X(MADE_RANDOM)                                                                                                     \
    X(MADE_INTERVAL)                                                                                                   \
    X(RELEASED_EARLY)                                                                                                  \
    X(CHANGED_IN_VISITED_PLACE)                                                                                        \
    X(STOPPED_BY_OWN_PREDICATE)                                                                                        \
    X(MOVED_AFTER_IDLE_STEPS)                                                                                          \
    X(CLOCK_JUMPED)                                                                                                    \
    X(PERIOD_WAS_OVERDUE)                                                                                              \
    X(PLACE_CHAR_READ)                                                                                                 \
    X(PLACE_CHAR_CHANGED)                                                                                              \
    X(PLACE_CHAR_CREATED)                                                                                              \
    X(OWN_RULE_DECIDED)                                                                                                \
    X(KEPT_CRISP_DEGREES)                                                                                              \
    X(KEPT_FUZZY_DEGREES)                                                                                              \
    X(KEPT_DEGREES_OF_PATH)                                                                                            \
    X(COPY_KEPT_OTHER_DEGREES)                                                                                         \
    X(BACK_TO_PLACE)                                                                                                   \
    X(BACK_TO_TRANSITION)                                                                                              \
    X(BACK_FROM_NESTED_SUBNET)                                                                                         \
    X(BACK_FROM_OTHER_CLOCK)                                                                                           \
    X(BACK_BY_COPY)                                                                                                    \
    X(EXIT_READ)                                                                                                       \
    X(SUBNET_CAUGHT_UP)                                                                                                \
    X(ENTRY_FULL)                                                                                                      \
    X(ABSORBED_BY_OWN_COPY)                                                                                            \
    X(ABSORBED_BY_OTHER_PROXY)                                                                                         \
    X(ABSORBED_BY_NATIVE)                                                                                              \
    X(GUEST_ABSORBED_ANOTHER)                                                                                          \
    X(SUBNET_STOPPED)                                                                                                  \
    X(OUTLIVED_TRIP)                                                                                                   \
    X(GUEST_WAS_RELEASED)                                                                                              \
    X(GUEST_DEPARTED)

#define REF_ENUMERATE(name) REF_##name,
typedef enum ref_situation { REF_SITUATIONS(REF_ENUMERATE) REF_SITUATION_COUNT } ref_situation;

typedef struct ref_coverage {
    bool situations[REF_SITUATION_COUNT];
    uint32_t ops; /* A bit for each ref_op that ran. */
} ref_coverage;

/** The stepper cannot tell that the steps to come will all be empty. With `expect_rest` it runs well past the horizon,
 *  and then calls the run quiescent: its trace matches that of an engine which says so only if the engine is right. */
void ref_run_stepper(const ref_model *model, bool expect_rest, ref_outcome *outcome, ref_coverage *coverage);

#endif
