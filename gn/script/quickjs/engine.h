/* Full JavaScript, for models that go beyond the compiled subset. A build without QuickJS has absent.c in its place. */
#ifndef GN_SCRIPT_QUICKJS_ENGINE_H
#define GN_SCRIPT_QUICKJS_ENGINE_H

#include "base/text.h"
#include "gn/script/script.h"

#define GNI_JS_ADVICE "this gnet was built without QuickJS (scripts/run installs it, or see docs/javascript.md)"

typedef struct gni_js gni_js; /* A run's interpreter. */

bool gni_js_available(void);

/* At load */

typedef struct gni_js_checker gni_js_checker;

/** Whether the text is a script, the body of a function, or an expression. Making a checker is slow, so it is kept in
 *  `*kept`, which starts as NULL. */
bool gni_js_parses(gni_js_checker **kept, const char *text, bool *out_of_memory);
void gni_js_checker_destroy(gni_js_checker *check);
/** Checks the syntax of the net's code and attributes, and gives each GNI_SCRIPT function a routine that holds its
 *  source: an expression whose value is the function. Runs no script. */
void gni_js_compile(gni_scripts *scripts, gni_problems *problems);
/** Appends an expression, in standard JavaScript, whose value is the function that an attribute stands for. */
void gni_js_write_function(gni_text *out, const gni_function *function);

/* In a run: what script.h promises of a gni_vm */

/** NULL without memory. */
gni_js *gni_js_create(gni_vm *vm);
void gni_js_destroy(gni_js *js);
void gni_js_start(gni_js *js);
gn_value gni_js_call(gni_js *js, const gni_routine *routine, gn_token *token, gn_token *newcomer);
bool gni_js_locate(gni_js *js, gn_origin *origin, const char **function);
void gni_js_mark(gni_js *js);
bool gni_js_review_step(gni_js *js, bool was_idle);

#endif
