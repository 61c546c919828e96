/* What tasks in C and `par` programs share: their tokens, and the grammar of their expressions. The first failure is
 * kept, and after it the text seems to end, so that every rule unwinds by itself. */
#ifndef MODELS_C_SOURCE_H
#define MODELS_C_SOURCE_H

#include "base/arena.h"
#include "base/array.h"
#include "base/error.h"
#include "models/c/operators.h"

/** The lexer leaves a number as text, and gives no characters or strings: a language that has them reads them. */
typedef enum gni_c_kind { GNI_C_END, GNI_C_NAME, GNI_C_NUMBER, GNI_C_SIGN, GNI_C_CHARACTER, GNI_C_STRING } gni_c_kind;

typedef struct gni_c_token {
    const char *text;
    gni_c_kind kind;
    int line;
} gni_c_token;

/** What a language adds to the grammar. Its functions are given the source's `parser`, and nodes of its own tree. */
typedef struct gni_c_language {
    bool is_par;                       /* It has `..` and `mod`, but no `++`, `--`, or lines joined by a backslash. */
    void *(*operand)(void *parser);    /* Parses what an operator can apply to. */
    void *(*expression)(void *parser); /* Parses what may stand between `?` and `:`. */
    void *(*apply)(void *parser, gni_c_operator op, int line, void *operands[3]);
    void (*explain)(void *parser); /* May refuse an unexpected token with a better reason. May be NULL. */
} gni_c_language;

typedef struct gni_c_source {
    const char *name;
    const gni_c_language *language;
    void *parser;
    GNI_ARRAY(gni_c_token) tokens; /* The first and the last are GNI_C_END. */
    const gni_c_token *token;      /* The next to be parsed. */
    int depth;
    gni_arena memory;
    gn_error error;
} gni_c_source;

void gni_c_refuse(gni_c_source *source, int line, const char *format, ...) GN_PRINTF(3, 4);
void gni_c_refuse_excess(gni_c_source *source, int line, const char *format, ...) GN_PRINTF(3, 4); /* GN_ERR_LIMIT */
/** Frees what the source holds, and gives its failure, if any. */
gn_status gni_c_finish(gni_c_source *source, gn_error *error);

static inline bool gni_c_failed(const gni_c_source *source)
{
    return source->error.status != GN_OK;
}

/** Gives `succeeded` back, and fails for want of memory unless it is true. */
static inline bool gni_c_allocated(gni_c_source *source, bool succeeded)
{
    if (!succeeded && !gni_c_failed(source))
        gni_fail_memory(&source->error);
    return succeeded;
}

/* Making tokens */

/** Every line of the text ends with a line feed, or with the text. */
typedef struct gni_c_lexer {
    gni_c_source *source;
    char *at;
    int line;
} gni_c_lexer;

/** Skips comments too, but stops at the end of a line. */
void gni_c_skip_blanks(gni_c_lexer *in);
/** GNI_C_END at the end of a line. */
gni_c_token gni_c_read_token(gni_c_lexer *in);
void gni_c_add_token(gni_c_source *source, gni_c_token token);
/** After the last token is added. False if there has been a failure. */
bool gni_c_start_parsing(gni_c_source *source);

/* Parsing them */

const gni_c_token *gni_c_peek(const gni_c_source *source);
/** The line of the last token that was taken. */
int gni_c_line(const gni_c_source *source);
/** These three are for signs and keywords. */
bool gni_c_sees(const gni_c_source *source, const char *text);
bool gni_c_accept(gni_c_source *source, const char *text);
void gni_c_expect(gni_c_source *source, const char *text);
/** Fails, since the next token is not `wanted`. */
void gni_c_expected(gni_c_source *source, const char *wanted);
/** Guards the stack. Pair it with `source->depth--`. */
void gni_c_descend(gni_c_source *source);

/** Operands with unary and binary operators, and `?:`. */
void *gni_c_parse_conditional(gni_c_source *source);
void *gni_c_parse_unary(gni_c_source *source);

#endif
