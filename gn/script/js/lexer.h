/* The words and symbols of JavaScript. */
#ifndef GN_SCRIPT_JS_LEXER_H
#define GN_SCRIPT_JS_LEXER_H

#include "gn/script/syntax/ast.h"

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
    const char *previous_end;
    int line, end_line;
    gni_lexeme kind;
    bool after_newline;
    const char *comment; /* What follows a `//` on the line of the lexeme before; or NULL. */
    double number;
    gni_text string;    /* With its escapes decoded. The owner frees it. */
    const char *beyond; /* The first construct outside the subset, or NULL. */
    int beyond_line;
    bool has_generator; /* From then on, `yield` is an operator. */
} gni_lexer;

void gni_lex_next(gni_lexer *lexer);
/** Goes on with a template from the `}` that is the current lexeme. */
void gni_lex_resume_template(gni_lexer *lexer);
/** Steps over the regular expression that starts with the current lexeme. */
void gni_lex_skip_pattern(gni_lexer *lexer);

/** Whether the current lexeme is that word or symbol. The parser asks dozens of times for each, so it is inline. */
GNI_INLINE bool gni_lex_at(const gni_lexer *lexer, const char *text)
{
    if (*text != *lexer->start || (lexer->kind != GNI_LEX_WORD && lexer->kind != GNI_LEX_SYMBOL))
        return false;
    const char *at = lexer->start;
    while (at < lexer->end && *at == *text)
        at++, text++;
    return at == lexer->end && *text == '\0';
}

GNI_INLINE bool gni_lex_accept(gni_lexer *lexer, const char *text)
{
    if (!gni_lex_at(lexer, text))
        return false;
    gni_lex_next(lexer);
    return true;
}

void gni_lex_expect(gni_lexer *lexer, const char *text);
/** Records a syntax error: "expected WHAT but found ...". */
void gni_lex_unexpected(gni_lexer *lexer, const char *what);
/** Records that the source uses a construct outside the subset. Reading goes on. */
void gni_lex_note_beyond(gni_lexer *lexer, const char *construct);
/** gni_lex_accept, for a word or symbol that begins such a construct. */
bool gni_lex_accept_beyond(gni_lexer *lexer, const char *text, const char *construct);

#endif
