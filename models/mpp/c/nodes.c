/* Adding nodes to the listing, for operators and for conditions that depend on the input. */
#include "models/mpp/c/unroll.h"

#include <gnet/mpp/synth.h>

#include <stdlib.h>

/* Arms that together take no longer than so many messages are both computed, which spares a branch in lockstep. */
enum { SPECULATION_IN_MESSAGES = 4 };

static mppi_node *node_at(const mppi_unroller *state, uint32_t index)
{
    return &state->listing->nodes.items[index];
}

static bool may_be_unset(const mppi_unroller *state, mppi_value value)
{
    return value.kind == MPPI_UNSET || (value.kind == MPPI_COMPUTED && node_at(state, value.index)->may_be_unset);
}

static bool is_same(mppi_value a, mppi_value b)
{
    return a.kind == b.kind && a.number == b.number;
}

mppi_value mppi_add_node(mppi_unroller *state, mppi_node node)
{
    mppi_nodes *nodes = &state->listing->nodes;
    node.block = state->arm != NULL ? state->arm->node : MPPI_NONE;
    node.line = state->line;
    if (nodes->count >= MPP_MAX_OPERATORS)
        gni_c_refuse(state->source, state->line, "unrolled, the task passes the limit of %d operators",
                     MPP_MAX_OPERATORS);
    if (gni_c_failed(state->source) || !gni_c_allocated(state->source, GNI_PUSH(*nodes, node)))
        return mppi_constant(0);
    state->cycles += (uint64_t)mppi_node_cycles(&state->listing->program->machine, node.op);
    state->hazards += mppi_has_effect(&node) || may_be_unset(state, node.operands[0]) ||
                      (node.op != MPP_SELECT && may_be_unset(state, node.operands[1]));
    return mppi_computed((uint32_t)nodes->count - 1);
}

/* Whether every path to the present point has computed the node. */
static bool is_available(const mppi_unroller *state, uint32_t index)
{
    uint32_t arm = node_at(state, index)->block;
    while (arm != MPPI_NONE && node_at(state, arm)->op == MPPI_ERASED)
        arm = node_at(state, arm)->block;
    return arm == MPPI_NONE || !node_at(state, arm)->closed;
}

static mppi_value find_or_add(mppi_unroller *state, unsigned op, mppi_value left, mppi_value right)
{
    const uint32_t key[] = {op << 4 | left.kind << 2 | right.kind, left.index, right.index};
    uint32_t known = gni_map_find(&state->known_nodes, (const char *)key, sizeof key);
    if (known != GNI_NOT_FOUND && is_available(state, known))
        return mppi_computed(known);
    mppi_value value = mppi_add_node(state, (mppi_node){.op = op, .operands = {left, right}});
    const char *kept = gni_arena_copy(&state->source->memory, key, 1, sizeof key);
    if (value.kind == MPPI_COMPUTED)
        gni_c_allocated(state->source, kept != NULL && gni_map_set(&state->known_nodes, kept, sizeof key, value.index));
    return value;
}

static bool commutes(mpp_op op)
{
    return op == MPP_ADD || op == MPP_MUL || (op >= MPP_AND && op <= MPP_XOR) || op == MPP_EQ || op == MPP_NE;
}

static bool changes_nothing(mpp_op op, int32_t right)
{
    return op <= MPP_XOR && op != MPP_MOD && right == mppi_neutral_element(op);
}

mppi_value mppi_apply(mppi_unroller *state, mpp_op op, mppi_value left, mppi_value right)
{
    if (gni_c_failed(state->source))
        return mppi_constant(0);
    if (commutes(op) && left.kind == MPPI_CONSTANT && right.kind != MPPI_CONSTANT)
        return mppi_apply(state, op, right, left);
    if (right.kind != MPPI_CONSTANT)
        return find_or_add(state, op, left, right);
    const char *objection = mppi_objection(op, right.number);
    if (objection != NULL && state->arm == NULL)
        gni_c_refuse(state->source, state->line, "%s", objection);
    if (objection == NULL && left.kind == MPPI_CONSTANT)
        return mppi_constant(mppi_calculate(op, left.number, right.number));
    if ((op == MPP_MUL || op == MPP_AND) && right.number == 0)
        return right;
    return changes_nothing(op, right.number) ? left : find_or_add(state, op, left, right);
}

static bool is_comparison(const mppi_unroller *state, mppi_value value)
{
    return value.kind == MPPI_COMPUTED && mppi_is_comparison(node_at(state, value.index)->op);
}

/* 0 or 1. */
static mppi_value truth_of(mppi_unroller *state, mppi_value value)
{
    return is_comparison(state, value) ? value : mppi_apply(state, MPP_NE, value, mppi_constant(0));
}

typedef struct choice {
    mppi_value condition, usual;
    bool as_truth, speculates;
    mppi_arm then, otherwise;
} choice;

static mppi_value evaluate_side(mppi_unroller *state, const choice *made, const mppi_syntax *side)
{
    mppi_value value = side != NULL ? mppi_evaluate(state, side) : made->usual;
    return made->as_truth ? truth_of(state, value) : value;
}

/* Afterwards the variables are as they were, and the arm has the values that it gave them. The changes of the else arm
 * start with those of the then arm, in the same order. */
static void run_arm(mppi_unroller *state, choice *made, mppi_arm *arm, mppi_node start, const mppi_syntax *side)
{
    mppi_arm *outer = state->arm;
    size_t inherited = made->then.changes.count;
    arm->node = mppi_add_node(state, start).index;
    if (!mppi_spend(state, inherited))
        return;
    state->arm = arm;
    for (size_t i = 0; i < inherited; i++) {
        uint32_t slot = made->then.changes.items[i].slot;
        mppi_assign(state, slot, state->slots.items[slot].value);
    }
    arm->result = evaluate_side(state, made, side);
    arm->jump = state->jump;
    state->jump = NULL;
    state->arm = outer;
    node_at(state, arm->node)->closed = true;
    for (size_t i = 0; i < arm->changes.count; i++) {
        mppi_change *change = &arm->changes.items[i];
        mppi_slot *slot = &state->slots.items[change->slot];
        mppi_value given = slot->value;
        slot->value = change->value;
        slot->saved_in = change->saved_in;
        change->value = given;
    }
}

/* The t of `updated` = `base` op t, for an operator that can be regrouped; otherwise absent. */
static mppi_value update_of(const mppi_unroller *state, const choice *made, mppi_value updated, mppi_value base)
{
    if (updated.kind != MPPI_COMPUTED || updated.index < made->then.node || base.kind != MPPI_COMPUTED)
        return (mppi_value){0};
    const mppi_node *node = node_at(state, updated.index);
    if (mppi_family_of(node->op) == MPP_OPS)
        return (mppi_value){0};
    if (is_same(node->operands[0], base))
        return node->operands[1];
    return node->op != MPP_SUB && is_same(node->operands[1], base) ? node->operands[0] : (mppi_value){0};
}

/* MPPI_MIN or MPPI_MAX if that is all that the choice does; otherwise MPP_OPS. */
static unsigned extreme_of(const mppi_unroller *state, const choice *made, mppi_value then, mppi_value otherwise)
{
    const mppi_node *test = node_at(state, made->condition.index);
    if (test->op < MPP_LT || test->op > MPP_GE || made->otherwise.changes.count > 1)
        return MPP_OPS;
    bool in_order = is_same(test->operands[0], then) && is_same(test->operands[1], otherwise);
    if (!in_order && !(is_same(test->operands[1], then) && is_same(test->operands[0], otherwise)))
        return MPP_OPS;
    return (test->op <= MPP_LE) == in_order ? MPPI_MIN : MPPI_MAX;
}

static mppi_value add_merge(mppi_unroller *state, mppi_node node, mppi_value then, mppi_value otherwise)
{
    node.may_be_unset = may_be_unset(state, then) || may_be_unset(state, otherwise);
    return mppi_add_node(state, node);
}

/* `if (c) s += t` becomes `s += c ? t : 0`, and `if (t > s) s = t` a maximum, so that a loop of them can be regrouped.
 */
static mppi_value choose_after_both(mppi_unroller *state, const choice *made, mppi_value then, mppi_value otherwise)
{
    unsigned extreme = extreme_of(state, made, then, otherwise);
    if (extreme != MPP_OPS)
        return find_or_add(state, extreme, then, otherwise);
    mppi_value sides[2] = {then, otherwise};
    for (int side = 0; side < 2; side++) {
        mppi_value base = sides[!side], update = update_of(state, made, sides[side], base);
        if (update.kind == MPPI_ABSENT)
            continue;
        unsigned op = node_at(state, sides[side].index)->op;
        sides[side] = update;
        sides[!side] = mppi_constant(mppi_neutral_element(op));
        mppi_node selection = {.op = MPP_SELECT, .operands = {made->condition, sides[0], sides[1]}};
        return find_or_add(state, op, base, mppi_add_node(state, selection));
    }
    return add_merge(state, (mppi_node){.op = MPP_SELECT, .operands = {made->condition, then, otherwise}}, then,
                     otherwise);
}

static mppi_value merge(mppi_unroller *state, const choice *made, mppi_value then, mppi_value otherwise)
{
    if (is_same(then, otherwise))
        return then;
    if (made->speculates)
        return choose_after_both(state, made, then, otherwise);
    return add_merge(state, (mppi_node){.op = MPPI_MERGE, .operands = {then, otherwise}, .detail = made->then.node},
                     then, otherwise);
}

static void merge_variables(mppi_unroller *state, const choice *made)
{
    for (size_t i = 0; i < made->otherwise.changes.count && mppi_spend(state, 1); i++) {
        const mppi_change *change = &made->otherwise.changes.items[i];
        const mppi_slot *slot = &state->slots.items[change->slot];
        mppi_value then = i < made->then.changes.count ? made->then.changes.items[i].value : slot->value;
        mppi_value merged = slot->storage != MPPI_NONE           ? merge(state, made, then, change->value)
                            : then.number > change->value.number ? then
                                                                 : change->value;
        mppi_assign(state, change->slot, merged);
    }
}

static void merge_jumps(mppi_unroller *state, const choice *made)
{
    static const char *const words[] = {"break", "continue", "return"};
    const mppi_syntax *then = made->then.jump, *otherwise = made->otherwise.jump;
    state->jump = then != NULL ? then : otherwise;
    if (state->jump != NULL && (then == NULL || otherwise == NULL || then->form != otherwise->form))
        gni_c_refuse(state->source, state->jump->line,
                     "whether this '%s' is reached depends on the input; put what it skips under an if instead",
                     words[state->jump->form - MPPI_FORM_BREAK]);
}

static mppi_node start_of_then(const mppi_unroller *state, mppi_value condition)
{
    if (!is_comparison(state, condition))
        return (mppi_node){.op = MPPI_IF, .operands = {condition, mppi_constant(0)}, .detail = MPP_NE};
    const mppi_node *comparison = node_at(state, condition.index);
    return (mppi_node){
        .op = MPPI_IF, .operands = {comparison->operands[0], comparison->operands[1]}, .detail = comparison->op};
}

static void end_arms(mppi_unroller *state, const choice *made)
{
    if (!made->speculates) {
        mppi_add_node(state, (mppi_node){.op = MPPI_JOIN, .detail = made->then.node});
        state->hazards++;
        return;
    }
    uint32_t outer = node_at(state, made->then.node)->block;
    *node_at(state, made->then.node) = *node_at(state, made->otherwise.node) =
        (mppi_node){.op = MPPI_ERASED, .block = outer};
}

mppi_value mppi_choose(mppi_unroller *state, mppi_value condition, const mppi_syntax *then,
                       const mppi_syntax *otherwise, mppi_value usual, bool as_truth)
{
    choice made = {.condition = condition, .usual = usual, .as_truth = as_truth};
    if (condition.kind == MPPI_CONSTANT)
        return evaluate_side(state, &made, condition.number != 0 ? then : otherwise);

    int line = state->line;
    uint64_t hazards = state->hazards, cycles = state->cycles;
    run_arm(state, &made, &made.then, start_of_then(state, condition), then);
    run_arm(state, &made, &made.otherwise, (mppi_node){.op = MPPI_ELSE, .detail = made.then.node}, otherwise);
    state->line = line;
    uint64_t allowance = (uint64_t)mppi_message_cycles(&state->listing->program->machine) * SPECULATION_IN_MESSAGES;
    made.speculates = state->hazards == hazards && state->cycles - cycles <= allowance;

    mppi_value result = mppi_constant(0);
    merge_jumps(state, &made);
    if (!gni_c_failed(state->source)) {
        end_arms(state, &made);
        merge_variables(state, &made);
        result = merge(state, &made, made.then.result, made.otherwise.result);
    }
    free(made.then.changes.items);
    free(made.otherwise.changes.items);
    return result;
}
