/* Intuitionistic fuzzy predicates: a pair of degrees passes a token if the transition's rule says so. */
#include "base/number.h"
#include "gn/sim/call.h"
#include "gn/value/pair.h"

/* So that 1 - 0.7 - 0.2 counts as 0.1. */
static const double ROUNDING = 1e-12;

static const gni_passage MORE_TRUE_THAN_FALSE = {{{.mu = 1, .nu = -1, .strict = true}}, 1};

static const gni_passage *stated_rule(const gn_sim *sim)
{
    const gni_function *function = sim->host.probe.function;
    return function != NULL && function->passage != NULL ? function->passage : sim->host.net->passage;
}

bool gn_sim_judge(gn_sim *sim, ifs_pair degrees)
{
    if (!ifs_is_valid(degrees))
        gni_sim_fail(sim, GN_ERR_RUN, "the degrees mu = %s and nu = %s must be numbers from 0 that add up to at most 1",
                     gni_format_number(degrees.mu).text, gni_format_number(degrees.nu).text);
    sim->degrees = degrees;
    const gni_passage *rule = stated_rule(sim) != NULL ? stated_rule(sim) : &MORE_TRUE_THAN_FALSE;
    for (const gni_inequality *term = rule->terms; term != rule->terms + rule->count; term++) {
        double sum = term->mu * degrees.mu + term->nu * degrees.nu + term->constant;
        if (!(sum > (term->strict ? ROUNDING : -ROUNDING)))
            return false;
    }
    return true;
}

bool gni_judge_result(gn_sim *sim, gn_value result)
{
    if (sim->host.probe.function->kind == GNI_SCRIPT && sim->vm != NULL)
        gni_check_verdict(sim->vm, result);
    if (gni_tag_of(result) != GNI_TAG_ARRAY && gni_tag_of(result) != GNI_TAG_RECORD)
        return gni_truthy(result);
    gni_note_object_read(sim, gni_address(result));
    ifs_pair degrees = gni_pair_of(result);
    bool is_pair =
        gni_tag_of(result) == GNI_TAG_RECORD ? !(isnan(degrees.mu) && isnan(degrees.nu)) : ifs_is_valid(degrees);
    /* Where no rule is stated, any other vector or record is simply true, as in JavaScript. */
    return (!is_pair && stated_rule(sim) == NULL) || gn_sim_judge(sim, degrees);
}

void gni_token_keep_degrees(gn_sim *sim, gn_token *token, gn_key key, ifs_pair degrees)
{
    gni_token_set_key(sim, token, key, gni_pair_value(&sim->host.heap, degrees));
}
