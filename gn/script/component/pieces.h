/* Sound JavaScript as a row of lexemes, for changing some of them and leaving all else as it was typed. */
#ifndef GN_SCRIPT_COMPONENT_PIECES_H
#define GN_SCRIPT_COMPONENT_PIECES_H

#include "base/array.h"
#include "gn/script/js/lexer.h"

typedef enum gni_word_use {
    GNI_NOT_A_NAME,
    GNI_VARIABLE,
    GNI_MEMBER,    /* After a dot. */
    GNI_KEY,       /* Of a record's field or a class's member. */
    GNI_SHORTHAND, /* Both key and variable, as in `{n}`. */
} gni_word_use;

typedef struct gni_piece {
    const char *start;
    size_t length;
    gni_lexeme kind;
    gni_word_use use;
    size_t partner; /* The other of a pair of brackets; otherwise its own position. */
    bool after_newline, ends_operand;
    const char *before, *instead, *after; /* The changes, or NULL. */
} gni_piece;

typedef GNI_ARRAY(gni_piece) gni_pieces;

/** The first and the last two are empty, so that every lexeme has neighbours. False without memory. */
bool gni_cut_into_pieces(gni_pieces *pieces, const char *text);
void gni_write_pieces(gni_text *out, const gni_pieces *pieces);
/** Whether it is one of the words or symbols, which have spaces between them. */
bool gni_piece_is(const gni_piece *piece, const char *choices);
/** Where the operand that ends at `last` starts, with all its members, items and calls. */
size_t gni_operand_start(const gni_piece *pieces, size_t last);
/** Where the expression without commas that starts at `first` ends. */
size_t gni_expression_end(const gni_piece *pieces, size_t first);

#endif
