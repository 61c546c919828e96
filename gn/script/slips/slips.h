/* Refusing slips: valid JavaScript that cannot mean what it seems to, such as `10^3` or `a < b < c`. The search reads
 * the source itself, so it finds the same whichever engine then runs the model. */
#ifndef GN_SCRIPT_SLIPS_SLIPS_H
#define GN_SCRIPT_SLIPS_SLIPS_H

#include "gn/script/script.h"
#include "gn/script/trees.h"

/** In the net's JavaScript code and attributes. Leaves syntax errors to the compiler. */
void gni_find_slips(const gni_scripts *scripts, const gni_trees *trees, gni_problems *problems);
/** The first becomes the fault of `syntax`. */
void gni_find_slips_in_formula(gni_syntax *syntax, const gni_node *formula);

#endif
