/* Failing a run, with a message that says where, in what, for which token and when. */
#include "gn/sim/failure.h"
#include "base/error.h"
#include "base/number.h"
#include "gn/net/compose/spelling.h"
#include "gn/sim/call.h"

#include <stdio.h>

enum { PHRASE_SIZE = 200, WHAT_SIZE = 512 };

static void record(gn_sim *sim, gn_status status, gn_origin origin, const char *where, const gn_token *token,
                   const char *format, va_list arguments) GN_PRINTF(6, 0);

static void record(gn_sim *sim, gn_status status, gn_origin origin, const char *where, const gn_token *token,
                   const char *format, va_list arguments)
{
    char what[WHAT_SIZE], who[PHRASE_SIZE] = "";
    vsnprintf(what, sizeof what, format, arguments);
    sim->next_check = 0;
    sim->host.failure.status = status; /* Naming the token may fail in its turn. */
    if (token != NULL && token->state != GNI_TOKEN_FREE)
        snprintf(who, sizeof who, "token '%.100s', ", gn_token_id(sim, token));
    gni_fail_at(&sim->host.failure, status, origin, "%s (%s%sat time %s)", what, where, who,
                gni_format_number(sim->host.now).text);
    gni_respell(sim->host.net, sim->host.failure.message, sizeof sim->host.failure.message);
}

static void fail_in_function(gn_sim *sim, gn_status status, const char *format, va_list arguments) GN_PRINTF(3, 0);

static void fail_in_function(gn_sim *sim, gn_status status, const char *format, va_list arguments)
{
    if (gni_sim_failed(sim))
        return;
    const gni_function *function = sim->host.probe.function;
    gn_origin origin = function != NULL ? function->spec->origin : sim->host.net->spec.origin;
    const char *name = NULL;
    if (sim->vm != NULL)
        gni_vm_locate(sim->vm, &origin, &name);
    char where[PHRASE_SIZE] = "";
    if (name != NULL)
        snprintf(where, sizeof where, "in function '%.100s', ", name);
    else if (function != NULL && function->attribute != NULL && function->owner != NULL)
        snprintf(where, sizeof where, "in the %s of '%.100s', ", function->attribute, function->owner);
    record(sim, status, origin, where, function != NULL ? sim->host.probe.subject : NULL, format, arguments);
}

void gni_sim_fail(gn_sim *sim, gn_status status, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    fail_in_function(sim, status, format, arguments);
    va_end(arguments);
}

void gn_sim_fail(gn_sim *sim, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    fail_in_function(sim, GN_ERR_RUN, format, arguments);
    va_end(arguments);
}

void gni_sim_fail_at(gn_sim *sim, gn_status status, gn_origin origin, const gn_token *token, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    if (!gni_sim_failed(sim))
        record(sim, status, origin.file != NULL ? origin : sim->host.net->spec.origin, "", token, format, arguments);
    va_end(arguments);
}

void gni_sim_fail_with(gn_sim *sim, const gn_error *failure, const char *owner)
{
    if (!gni_sim_failed(sim))
        gni_fail(&sim->host.failure, failure->status, "%.900s, in the sub-net of '%.80s'", failure->message, owner);
    sim->next_check = 0;
}

void gni_sim_out_of_memory(gn_sim *sim)
{
    gni_sim_fail_at(sim, GN_ERR_MEMORY, sim->host.net->spec.origin, NULL, "out of memory");
}

void gni_sim_heap_failed(void *owner, gn_status status)
{
    gn_sim *sim = owner;
    if (status == GN_ERR_LIMIT)
        gni_sim_fail(sim, status, "the run's text, vectors and token names need more than the limit of %zu MiB",
                     sim->host.heap.limit >> 20);
    else if (status == GN_ERR_RUN)
        gni_sim_fail(sim, status, "a value that contains itself, or is nested more than %d deep, cannot be copied",
                     GNI_MAX_VALUE_DEPTH);
    else
        gni_sim_out_of_memory(sim);
}

double gni_fail_not_a_number(gn_sim *sim, gn_value value)
{
    gni_sim_fail(sim, GN_ERR_RUN, "a number is needed, but the result is %s",
                 gni_is_number(value) ? "NaN" : gni_describe(value));
    return 0;
}

gni_place_state *gni_place_state_at(const gn_sim *sim, gn_index place)
{
    if (GNI_LIKELY(place < sim->host.net->places.count))
        return &sim->places[place];
    gni_sim_fail((gn_sim *)sim, GN_ERR_ARGUMENT, "the net has no place number %u", place);
    return NULL;
}
