/* Showing a false predicate to the user. */
#ifndef GN_SIM_EXPLAIN_H
#define GN_SIM_EXPLAIN_H

#include "gn/sim/state.h"

/** Of a fixed size, so that explaining needs no memory and cannot fail. What does not fit is left out. */
typedef struct gni_sentence {
    char text[512];
    size_t length;
} gni_sentence;

/** Appends the text of some predicates, and the present values of what they and their functions name:
 *  ": `token.x > limit` is false, with token.x = 3, limit = 5". Runs none of them. Those in C add nothing. */
void gni_explain_predicates(gni_sentence *out, const gn_sim *sim, const gni_arc *arcs, size_t count,
                            const gn_token *token);

#endif
