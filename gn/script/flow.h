/* Following two kinds of number through a model's scripts before it runs: times, whose rounding errors some operators
 * must ignore, and real random numbers, which a stepped clock would round.
 *
 * A variable, a function's result or argument, and all the fields and characteristics of one name are taken to hold
 * whatever is put in them anywhere. */
#ifndef GN_SCRIPT_FLOW_H
#define GN_SCRIPT_FLOW_H

#include "gn/script/trees.h"

typedef enum gni_time_side { GNI_NO_TIME, GNI_TIME_ON_LEFT, GNI_TIME_ON_RIGHT } gni_time_side;

/** Fills `scripts->program->flow`, for the two calls below. False without memory. */
bool gni_follow_numbers(const gni_scripts *scripts, const gni_trees *trees);
/** For a binary operator that is to ignore rounding errors, which operand is the time; in a sum, the left counts as
 * that. Of attributes, only originals are known. */
gni_time_side gni_time_side_of(const gni_program *program, const gni_node *operation);
/** Whether the result of an attribute's text may be a random number that nothing has made whole. Known if no clock is
 * stated. */
bool gni_gives_drawn_real(const gni_program *program, const char *text);

#endif
