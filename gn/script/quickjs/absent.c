/* Stands in for the rest of this folder in a build without QuickJS, where no net ever asks for an interpreter. */
#include "gn/script/quickjs/engine.h"

bool gni_js_available(void)
{
    return false;
}

bool gni_js_parses(gni_js_checker **kept, const char *text, bool *out_of_memory)
{
    *out_of_memory = false;
    (void)kept, (void)text;
    return false;
}

void gni_js_checker_destroy(gni_js_checker *check)
{
    (void)check;
}

void gni_js_compile(gni_scripts *scripts, gni_problems *problems)
{
    gni_report(problems, GN_ERROR, scripts->spec->origin, GNI_JS_ADVICE);
}

void gni_js_write_function(gni_text *out, const gni_function *function)
{
    (void)function;
    out->failed = true;
}

gni_js *gni_js_create(gni_vm *vm)
{
    (void)vm;
    return NULL;
}

void gni_js_destroy(gni_js *js)
{
    (void)js;
}

void gni_js_start(gni_js *js)
{
    (void)js;
}

gn_value gni_js_call(gni_js *js, const gni_routine *routine, gn_token *token, gn_token *newcomer)
{
    (void)js, (void)routine, (void)token, (void)newcomer;
    return GNI_UNDEFINED;
}

bool gni_js_locate(gni_js *js, gn_origin *origin, const char **function)
{
    (void)js, (void)origin, (void)function;
    return false;
}

void gni_js_mark(gni_js *js)
{
    (void)js;
}

bool gni_js_review_step(gni_js *js, bool was_idle)
{
    (void)js;
    return was_idle;
}
