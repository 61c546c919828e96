/* Expressions over 32-bit integers that wrap, as trees. */
#ifndef MODELS_PAR_EXPRESSION_H
#define MODELS_PAR_EXPRESSION_H

#include "base/arena.h"
#include "base/text.h"
#include "models/c/operators.h"

#include <stdint.h>

typedef struct pari_array {
    const char *name;
    int32_t length;
    int32_t *initial;
    bool constant;   /* Every processor has all of it. */
    uint32_t number; /* Among those that are not constant, */
    size_t first;    /* and where its elements start among theirs. */
} pari_array;

/** A gni_c_operator, or one of the following. */
typedef unsigned pari_operator;

enum {
    PARI_NUMBER = GNI_C_OPERATORS,
    PARI_THREAD,
    PARI_ELEMENT,
    PARI_INVERSE, /* An index function's inverse that has no formula. It is only ever printed. */
    PARI_ABS,
    PARI_MIN,
    PARI_MAX,
};

typedef struct pari_node {
    pari_operator op;
    const struct pari_node *operands[3];
    int32_t value;
    const char *name; /* Of a constant, a function or an inverse. */
    const pari_array *array;
    uint32_t read;  /* Which of its statement's reads this is, for an element of an array that is not constant. */
    bool from_data; /* Some part is such a read, so the value is known only in the run. */
    uint32_t size, depth;
} pari_node;

/** Fills in the last three fields. Without memory the arena has failed, and the result is a number. */
const pari_node *pari_make_node(gni_arena *arena, pari_node node);
/** With `thread` in the place of the thread's number. */
const pari_node *pari_substitute(gni_arena *arena, const pari_node *node, const pari_node *thread);
void pari_print(gni_text *text, const pari_node *node, const char *thread_name);

#define PARI_NO_CELL UINT32_MAX

/** Where an expression is evaluated. One that is not `from_data` needs only the thread. */
typedef struct pari_scope {
    int32_t thread;
    const int32_t *memory;
    const uint32_t *cells;  /* By read. PARI_NO_CELL for an index outside its array. */
    const pari_node *fault; /* The first node that had no value, */
    int32_t culprit;        /* and the operand that was to blame. */
} pari_scope;

int32_t pari_evaluate(const pari_node *node, pari_scope *scope);
/** An element's index, or -1 after a fault. */
int32_t pari_index(const pari_node *element, pari_scope *scope);
/** Describes the scope's fault. `thread_name` is NULL where there is no thread. */
gn_status pari_fail(const pari_scope *scope, const char *thread_name, gn_status status, gn_origin origin,
                    gn_error *error);

#endif
