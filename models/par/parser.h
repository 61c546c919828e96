/* Reading a program. */
#ifndef MODELS_PAR_PARSER_H
#define MODELS_PAR_PARSER_H

#include "base/map.h"
#include "models/c/source.h"
#include "models/par/program.h"

/** A constant, an array or a range. */
typedef struct pari_symbol {
    const char *name;
    const pari_node *constant;
    const pari_array *array;
    pari_range range;
} pari_symbol;

typedef struct pari_parser {
    par_program *program;
    gni_c_source *source;
    GNI_ARRAY(const pari_symbol *) symbols;
    gni_map symbol_numbers;
    const char *thread_name; /* NULL where there is none. */
    GNI_ARRAY(const pari_node *) reads;

    const par_settings *settings;
    double elements, assignments, evaluations; /* So far, against their limits. */
} pari_parser;

extern const gni_c_language pari_language;

/** Fails unless an allocation succeeded, and says whether all is well. */
static inline bool pari_require_memory(pari_parser *in, bool succeeded)
{
    return gni_c_allocated(in->source, succeeded && !in->program->arena.failed) && !gni_c_failed(in->source);
}

/** NULL if the next token is not a declared name. */
const pari_symbol *pari_find_symbol(const pari_parser *in);
/** An expression that reads no distributed array. `role` names it in the message. */
const pari_node *pari_parse_known(pari_parser *in, const char *role);
/** Fails the parse if it has no value. */
int32_t pari_value_of(pari_parser *in, const pari_node *known, int32_t thread);

#endif
