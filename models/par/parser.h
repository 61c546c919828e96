/* Reading a program. After the first error the text seems to end, so that every rule unwinds by itself. */
#ifndef MODELS_PAR_PARSER_H
#define MODELS_PAR_PARSER_H

#include "base/map.h"
#include "models/par/program.h"

typedef enum pari_token_kind { PARI_END, PARI_WORD, PARI_DIGITS, PARI_MARK } pari_token_kind;

typedef struct pari_token {
    pari_token_kind kind;
    const char *text;
    int length, line;
} pari_token;

/** A constant, an array or a range. */
typedef struct pari_symbol {
    const char *name;
    const pari_node *constant;
    const pari_array *array;
    pari_range range;
} pari_symbol;

typedef struct pari_parser {
    par_program *program;
    pari_token token, previous;
    gn_error error;
    GNI_ARRAY(const pari_symbol *) symbols;
    gni_map symbol_numbers;
    const char *thread_name; /* NULL where there is none. */
    GNI_ARRAY(const pari_node *) reads;
    int nesting;

    const par_settings *settings;
    double elements, assignments, evaluations; /* So far, against their limits. */
} pari_parser;

/* lexer.c */

void pari_refuse(pari_parser *in, gn_status status, int line, const char *format, ...) GN_PRINTF(4, 5);
/** Fails unless an allocation succeeded, and says whether all is well. */
bool pari_require_memory(pari_parser *in, bool succeeded);
void pari_advance(pari_parser *in);
bool pari_sees(const pari_parser *in, const char *text);
bool pari_accept(pari_parser *in, const char *text);
void pari_expect(pari_parser *in, const char *text);
/** Fails, since the present token is not `what`. */
void pari_expected(pari_parser *in, const char *what);
/** Whether one more level of brackets or blocks is allowed. If so, end it with `in->nesting--`. */
bool pari_nest(pari_parser *in);

/* parse_expression.c */

/** NULL if the present token is not a declared name. */
const pari_symbol *pari_find_symbol(const pari_parser *in);
const pari_node *pari_parse_expression(pari_parser *in);
/** One that reads no distributed array. `role` names it in the message. */
const pari_node *pari_parse_known(pari_parser *in, const char *role);
/** Fails the parse if it has no value. */
int32_t pari_value_of(pari_parser *in, const pari_node *known, int32_t thread);

#endif
