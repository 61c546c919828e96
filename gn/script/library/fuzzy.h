/* `ifs` and `gn.overlap`. A pair is an object with `mu` and `nu`, or an array of those two; a set is an array of pairs.
 */
#ifndef GN_SCRIPT_LIBRARY_FUZZY_H
#define GN_SCRIPT_LIBRARY_FUZZY_H

#include "gn/script/library/builtins.h"

extern const gni_builtin gni_ifs_members[];
gni_native gni_read_overlap, gni_read_rank_overlap;

#endif
