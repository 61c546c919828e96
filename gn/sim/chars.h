/* The characteristics of tokens. */
#ifndef GN_SIM_CHARS_H
#define GN_SIM_CHARS_H

#include "gn/net/net.h"

/** A token outside the net, with the characteristics that a model declares. */
gn_token *gni_token_declare(gn_sim *sim, const char *id, const gni_initial_char *chars, size_t count);
void gni_chars_copy(gn_sim *sim, gn_token *copy, const gn_token *original);
void gni_chars_absorb(gn_sim *sim, gn_token *absorber, const gn_token *newcomer);

#endif
