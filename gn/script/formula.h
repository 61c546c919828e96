/* JavaScript expressions over named constants, for a model's numeric attributes and `{...}` templates. They have
 * operators, `Math` and text, but no run: no clock, no tokens and no random numbers. */
#ifndef GN_SCRIPT_FORMULA_H
#define GN_SCRIPT_FORMULA_H

#include <gnet/gn/net.h>

typedef struct gni_formula gni_formula;

/** Messages carry no origin; the caller adds its own. */
gn_status gni_formula_parse(const char *text, size_t length, gni_formula **out, gn_error *error);
void gni_formula_destroy(gni_formula *formula);

/** The variables that it reads, other than `Math`, `Infinity` and their like; NULL at the end. */
const char *gni_formula_variable(const gni_formula *formula, size_t index);

/** Of two constants with one name, the later counts. Fills in `out->text` or `out->number` (a truth is 0 or 1),
 *  and `out->computed`. The text lasts until the next call for this formula. */
gn_status gni_formula_evaluate(gni_formula *formula, const gn_param *constants, size_t count, gn_param *out,
                               gn_error *error);

#endif
