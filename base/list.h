/* Cutting up a list of values that a person has typed. Commas within brackets or double quotes belong to a value. */
#ifndef BASE_LIST_H
#define BASE_LIST_H

#include <gnet/gn/setting.h>

/** The comma or terminator that ends a value; NULL if a bracket or quote is left open. */
char *gni_end_of_value(char *text);
/** Ends the text at `end`, and drops the spaces around it. */
char *gni_cut_and_trim(char *start, char *end);
/** Drops the double quotes around a value that is one quoted text. */
char *gni_unquote(char *value);

typedef enum gni_pair_outcome { GNI_PAIR_READ, GNI_PAIR_END, GNI_PAIR_NAMELESS, GNI_PAIR_UNCLOSED } gni_pair_outcome;

/** Cuts the first NAME=VALUE off a list, and moves `*rest` past it. */
gni_pair_outcome gni_next_pair(char **rest, gn_setting *pair);

#endif
