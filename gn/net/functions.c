/* Deciding what kind of function a spec gives: a constant, a script, a C callback or only words. */
#include "base/number.h"
#include "gn/net/link.h"

#include <math.h>

static const char SPACE[] = " \t\r\n";
static const char *const CALLBACK_OF_ROLE[] = {
    [GNI_ROLE_TEST] = "test", [GNI_ROLE_MEASURE] = "measure", [GNI_ROLE_ACT] = "act", [GNI_ROLE_MERGE] = "merge"};

static bool is_word(const char *text, const char *word)
{
    text += strspn(text, SPACE);
    size_t length = strlen(word);
    return strncmp(text, word, length) == 0 && text[length + strspn(text + length, SPACE)] == '\0';
}

static bool has_script(const gn_function *spec)
{
    return spec->script != NULL && !is_word(spec->script, "");
}

enum { ROUTE = 1U << GNI_LENGTH(CALLBACK_OF_ROLE) };

/* A bit for each role that the spec has a callback for, and one for a route. */
static unsigned callbacks_of(const gn_function *spec)
{
    return (unsigned)(spec->test != NULL) << GNI_ROLE_TEST | (unsigned)(spec->measure != NULL) << GNI_ROLE_MEASURE |
           (unsigned)(spec->act != NULL) << GNI_ROLE_ACT | (unsigned)(spec->merge != NULL) << GNI_ROLE_MERGE |
           (spec->route != NULL ? ROUTE : 0);
}

bool gn_function_is_callback(const gn_function *function)
{
    return callbacks_of(function) != 0;
}

bool gni_has_code(const gn_function *spec)
{
    return has_script(spec) || callbacks_of(spec) != 0;
}

bool gni_function_given(const gn_function *spec)
{
    return gni_has_code(spec) || spec->description != NULL;
}

static bool read_constant(const char *script, gni_role role, gn_value *constant)
{
    double number;
    if (role == GNI_ROLE_TEST && (is_word(script, "true") || is_word(script, "false")))
        *constant = gni_boolean(is_word(script, "true"));
    else if (role == GNI_ROLE_MEASURE && gni_parse_number(script, &number) && !isnan(number))
        *constant = gni_number(number);
    else
        return false;
    return true;
}

/* JavaScript would take 1,5 for 5. */
static bool has_decimal_comma(const char *script)
{
    return strchr(script, ',') != NULL && script[strspn(script, "0123456789,. ")] == '\0';
}

static bool is_sound(gni_linker *linker, gni_part part, const gni_function *function)
{
    const gn_function *spec = function->spec;
    unsigned callbacks = callbacks_of(spec);
    if (callbacks != 0 && has_script(spec))
        gni_link_error(linker, part, "%s has both a script and a C callback", function->attribute);
    else if (callbacks != 0 && callbacks != (function->is_route ? ROUTE : 1U << function->role))
        gni_link_error(linker, part, "%s takes a C callback of the kind `%s`, and no other", function->attribute,
                       CALLBACK_OF_ROLE[function->role]);
    else if (callbacks == 0 && has_decimal_comma(spec->script))
        gni_link_error(linker, part, "%s=\"%.200s\": write decimals with a point, and no separators",
                       function->attribute, spec->script);
    else
        return true;
    return false;
}

const gni_function *gni_link_function(gni_linker *linker, gni_part part, gni_function wanted)
{
    if (!gni_function_given(wanted.spec))
        return NULL;
    part.origin = wanted.spec->origin;
    const gn_function *spec = gni_link_code(linker, part, &wanted);
    if (spec == NULL) { /* The net will not run. To the checks, words are as opaque as a callback. */
        wanted.kind = GNI_CALLBACK;
        return gni_arena_copy(&linker->net->arena, &wanted, 1, sizeof wanted);
    }
    wanted.spec = spec;
    if (!is_sound(linker, part, &wanted))
        return NULL;
    if (callbacks_of(spec) != 0)
        wanted.kind = GNI_CALLBACK;
    else
        wanted.kind = read_constant(spec->script, wanted.role, &wanted.constant) ? GNI_CONSTANT : GNI_SCRIPT;
    wanted.owner = part.id;
    gni_function *function = gni_arena_copy(&linker->net->arena, &wanted, 1, sizeof wanted);
    linker->out_of_memory |= function == NULL || !GNI_PUSH(linker->net->scripts.functions, function);
    return function;
}

const gni_function *gni_link_predicate(gni_linker *linker, gni_part part, const gn_function *spec, bool if_none)
{
    /* Its constant is the number zero. */
    static const gni_function never = {.kind = GNI_CONSTANT};

    if (!gni_function_given(spec))
        return if_none ? NULL : &never;
    gn_value constant;
    if (callbacks_of(spec) == 0 && has_script(spec) && read_constant(spec->script, GNI_ROLE_TEST, &constant))
        return gni_truthy(constant) ? NULL : &never;
    gni_function wanted = {.role = GNI_ROLE_TEST, .has_token = true, .spec = spec, .attribute = "predicate"};
    wanted.is_route = spec->route != NULL;
    return gni_link_function(linker, part, wanted);
}

bool gni_is_constantly(const gni_function *function, bool truth)
{
    return function != NULL && function->kind == GNI_CONSTANT && gni_truthy(function->constant) == truth;
}
