/* The ids of tokens. */
#ifndef GN_SIM_NAMES_H
#define GN_SIM_NAMES_H

#include "gn/value/token.h"

/** A link in a token's id: a word, or a number after its parent. */
typedef struct gni_name {
    gni_object object;
    struct gni_name *parent;
    uint64_t number;
    uint64_t made, copies; /* The last numbers that were given out after an underscore and after a dot. */
    bool is_copy;
    char word[];
} gni_name;

gni_name *gni_name_create(gn_sim *sim, const char *word);
/** The prefix of ids that start with `id`. The run keeps it, so that their numbers go on. */
gni_name *gni_name_find(gn_sim *sim, const char *id);
void gni_name_copy(gn_sim *sim, gn_token *copy, gn_token *original);
/** Names it `ID_INDEX` after the whole, which it may be itself. */
void gni_name_part(gn_sim *sim, gn_token *part, const gn_token *whole, size_t index);

GNI_INLINE void gni_name_next(gn_token *token, gni_name *prefix)
{
    token->prefix = prefix;
    token->number = ++prefix->made;
}

#endif
