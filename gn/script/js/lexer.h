/* The words and symbols of JavaScript. */
#ifndef GN_SCRIPT_JS_LEXER_H
#define GN_SCRIPT_JS_LEXER_H

#include "gn/script/ast.h"

typedef enum gni_lexeme {
    GNI_LEX_END, /* Also all that follows a fault. */
    GNI_LEX_WORD,
    GNI_LEX_SYMBOL,
    GNI_LEX_NUMBER,
    GNI_LEX_STRING,
    GNI_LEX_TEMPLATE_PART, /* Up to a `${`. */
    GNI_LEX_TEMPLATE_END,
} gni_lexeme;

/** The source, and the one lexeme that the parser is looking at. */
typedef struct gni_lexer {
    gni_syntax *syntax;
    const char *start, *end; /* Of the lexeme. */
    int line, end_line;
    gni_lexeme kind;
    bool after_newline;
    double number;
    gni_text string; /* With its escapes decoded. The owner frees it. */
} gni_lexer;

void gni_lex_next(gni_lexer *lexer);
/** Goes on with a template from the `}` that is the current lexeme. */
void gni_lex_resume_template(gni_lexer *lexer);

/** Whether the current lexeme is that word or symbol. */
bool gni_lex_at(const gni_lexer *lexer, const char *text);
bool gni_lex_accept(gni_lexer *lexer, const char *text);
void gni_lex_expect(gni_lexer *lexer, const char *text);
/** Records a syntax error: "expected WHAT but found ...". */
void gni_lex_unexpected(gni_lexer *lexer, const char *what);
/** Records that the source uses a construct outside the subset. */
void gni_lex_refuse(gni_lexer *lexer, const char *construct);

#endif
