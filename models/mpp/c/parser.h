/* What the parsers of expressions and of statements share. */
#ifndef MODELS_MPP_C_PARSER_H
#define MODELS_MPP_C_PARSER_H

#include "base/map.h"
#include "models/mpp/c/syntax.h"

typedef struct mppi_parser {
    gni_c_source *source;
    mppi_task *task;
    gni_map visible;           /* Variables, by name. */
    GNI_ARRAY(uint32_t) scope; /* The same, in order of declaration. */
    uint32_t first_in_scope;   /* Variables from this one on belong to the innermost block. */
    int loops;
    mppi_syntax spare; /* Stands for any node that there was no memory for. */
} mppi_parser;

/** Refuses the next token if it is something that C has and tasks do not. */
void mppi_refuse_unsupported(void *parser);
bool mppi_is_keyword(const char *word);

mppi_syntax *mppi_new_syntax(mppi_parser *in, mppi_form form, mppi_syntax *first, mppi_syntax *second);
/** Adds to a list at its tail, and gives the new tail. */
mppi_syntax **mppi_append(mppi_syntax **tail, mppi_syntax *item);

mppi_syntax *mppi_parse_expression(mppi_parser *in);
/** An expression that a comma ends. */
mppi_syntax *mppi_parse_assignment(mppi_parser *in);
/** What follows the name `printf`. */
mppi_syntax *mppi_parse_printf(mppi_parser *in);

#endif
