/* Calling the functions of a net. */
#ifndef GN_SIM_CALL_H
#define GN_SIM_CALL_H

#include "gn/sim/state.h"

/* A predicate that did any of these must be tested again in the next step. */
enum { GNI_IMPURE = GNI_HAD_EFFECT | GNI_DREW_RANDOM | GNI_READ_UNKNOWN };

bool gni_judge_result(gn_sim *sim, gn_value result);
void gni_token_keep_degrees(gn_sim *sim, gn_token *token, gn_key key, ifs_pair degrees);

GNI_COLD double gni_fail_not_a_number(gn_sim *sim, gn_value value);

GNI_INLINE gn_value gni_call_back(gn_sim *sim, const gn_function *spec, gni_role role, gn_token *token,
                                  gn_token *newcomer)
{
    switch (role) {
    case GNI_ROLE_TEST:
    case GNI_ROLE_MEASURE:
        /* C code can look at a token without asking. */
        gni_note_flag(sim, spec->reads == GN_READS_RUN ? GNI_READ_TOKEN : GNI_READ_UNKNOWN);
        return role == GNI_ROLE_TEST ? gni_boolean(spec->test(sim, token, spec->user))
                                     : gn_number(spec->measure(sim, token, spec->user));
    case GNI_ROLE_ACT:
        spec->act(sim, token, spec->user);
        break;
    case GNI_ROLE_MERGE:
        spec->merge(sim, token, newcomer, spec->user);
        break;
    }
    return GNI_UNDEFINED;
}

GNI_INLINE gn_value gni_invoke(gn_sim *sim, const gni_function *function, gni_role role, gn_token *token,
                               gn_token *newcomer)
{
    sim->host.probe.subject = token;
    sim->host.probe.function = function;
    if (function->kind == GNI_SCRIPT)
        return gni_vm_call(sim->vm, function->routine, token, newcomer);
    return function->kind == GNI_CONSTANT ? function->constant
                                          : gni_call_back(sim, function->spec, role, token, newcomer);
}

GNI_INLINE void gni_act(gn_sim *sim, const gni_function *function, gn_token *token)
{
    gni_invoke(sim, function, GNI_ROLE_ACT, token, NULL);
}

/** Never NaN: a result that is not a number fails the run, and gives 0. */
GNI_INLINE double gni_measure(gn_sim *sim, const gni_function *function, gn_token *token)
{
    gn_value value = gni_invoke(sim, function, GNI_ROLE_MEASURE, token, NULL);
    return GNI_LIKELY(!isnan(gni_as_number(value))) ? gni_as_number(value) : gni_fail_not_a_number(sim, value);
}

GNI_INLINE bool gni_test(gn_sim *sim, const gni_function *function, gn_token *token)
{
    gn_value result = gni_invoke(sim, function, GNI_ROLE_TEST, token, NULL);
    if (GNI_LIKELY(gni_tag_of(result) == GNI_TAG_CONSTANT))
        return gni_same(result, GNI_TRUE);
    return gni_is_number(result) && !gni_is_fraction_of_one(result) ? gni_truthy(result)
                                                                    : gni_judge_result(sim, result);
}

/** For a function that the engine may call any number of times, and has just called with the flags cleared. */
GNI_INLINE void gni_forbid_effects(gn_sim *sim)
{
    if (GNI_UNLIKELY(sim->host.probe.flags & GNI_HAD_EFFECT))
        gni_sim_fail(sim, GN_ERR_RUN, "this function must not change or print anything");
}

/** Starts recording what the functions called from now on read. */
GNI_INLINE void gni_probe_begin(gn_sim *sim)
{
    gni_probe *probe = &sim->host.probe;
    probe->flags = 0;
    probe->recording = true;
    probe->first_local = sim->host.heap.serial;
    probe->alarm = GNI_NEVER;
    probe->reads.count = 0;
}

GNI_INLINE void gni_probe_end(gn_sim *sim, unsigned flags)
{
    sim->host.probe.recording = false;
    if (GNI_UNLIKELY(flags & GNI_HAD_EFFECT))
        sim->last_active = sim->tick;
}

GNI_INLINE gn_index gni_route(gn_sim *sim, const gni_function *function, gn_token *token)
{
    sim->host.probe.subject = token;
    sim->host.probe.function = function;
    sim->host.probe.flags = 0;
    gn_index place = function->spec->route(sim, token, function->spec->user);
    gni_probe_end(sim, sim->host.probe.flags);
    return place;
}

/** Tests a predicate that has no token. If it is false, `*again` is when the clock alone may change that. */
GNI_INLINE bool gni_test_condition(gn_sim *sim, const gni_function *function, gni_tick *again)
{
    gni_probe_begin(sim);
    bool holds = gni_test(sim, function, NULL) && !gni_sim_failed(sim);
    gni_probe_end(sim, sim->host.probe.flags);
    *again = sim->host.probe.flags & GNI_IMPURE ? sim->tick + 1 : sim->host.probe.alarm;
    return holds;
}

#endif
