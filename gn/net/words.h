/* Papers state functions in words. A script may be prose, a quotation, or `code // words`. */
#ifndef GN_NET_WORDS_H
#define GN_NET_WORDS_H

#include "base/arena.h"
#include "base/text.h"

#include <gnet/gn/net.h>

/** Moves the words of a script to its description. */
void gni_part_words(gni_arena *arena, gn_function *function);
/** The reverse: appends the one text that gives both its script and its description. */
void gni_join_words(gni_text *out, const gn_function *function);
/** Whether it has plain words side by side, as no code does, and none of the marks of code. */
bool gni_is_prose(const char *text);

/* The length of the name or string that starts at `at`, or 0. */
size_t gni_words_name(const char *at);
/** Likewise, with a subscript in braces if one follows, as in W_{5,2}. */
size_t gni_words_symbol(const char *at);
size_t gni_words_string(const char *at);
/** JavaScript's operator for a sign of logic such as ∧, whose length it sets; or NULL. */
const char *gni_words_operator(const char *at, size_t *length);

/** A name, a string, a sign of logic or one other byte of a test. */
typedef struct gni_test_piece {
    size_t length;
    bool may_be_named; /* A name that is no member and no call, so perhaps a predicate's. */
    const char *code;  /* How JavaScript spells it. */
    size_t code_length;
} gni_test_piece;

gni_test_piece gni_test_piece_at(const char *test, const char *at);

#endif
