/* Slips in what a value is used for: as a number, as a truth, or not at all. */
#include "gn/script/slips/search.h"

/* What to write in place of a constant such as 0.3 in a predicate's cell. */
#define ADVICE_ON_WEIGHTS                                                                                              \
    "to route at random, write a test such as 'Math.random() < 0.2'. Outputs are tried in turn, so weights of 0.2, "   \
    "0.3 and 0.5 become 'Math.random() < 0.2', 'Math.random() < 0.3 / 0.8' and 'true'"

static const char *name_of(const gni_node *node)
{
    return node->kind == GNI_NODE_NAME || node->kind == GNI_NODE_MEMBER ? node->text : "...";
}

static bool is_named_alike(const gni_node *node, const gni_node *model)
{
    return node->kind == model->kind && strcmp(name_of(node), name_of(model)) == 0;
}

/* Whether the code calls `tested`, reads its members or creates it. Then a test of it asks whether it exists. */
static bool depends_on(const gni_node *code, const gni_node *tested)
{
    bool uses_first = code->kind == GNI_NODE_CALL || code->kind == GNI_NODE_MEMBER || code->kind == GNI_NODE_ASSIGN;
    bool found =
        (uses_first && is_named_alike(code->first, tested)) || gni_node_is(code, GNI_NODE_TEXT, name_of(tested));
    for (const gni_node *child = code->first; child != NULL && !found; child = child->next)
        found = depends_on(child, tested);
    return found;
}

/* `token.chars.x` is true whenever the token has an x. That is no slip unless x can be false, or is always there. */
static bool hides_value(const slip_search *search, const gni_node *node)
{
    uint32_t notes = gni_slip_notes(search, name_of(node)), declared = notes / SLIP_CHAR_COUNT;
    return (notes & SLIP_FIELD_MAY_BE_FALSE) || (declared > 0 && declared == gn_net_source_count(search->scripts->net));
}

static void refuse_object(slip_search *search, const gni_node *node, slip_facts facts, const char *wanted)
{
    const char *name = name_of(node);
    if (gni_slip_is_function(facts))
        gni_slip(search, node, "'%s' is a function, not %s; call it, as in '%s(%s)'", name, wanted, name,
                 facts.function != NULL && facts.function->first->count > 0 ? "token"
                 : facts.builtin != NULL && facts.builtin->least > 0        ? "..."
                                                                            : "");
    else
        gni_slip(search, node, "%s is not %s%s", gni_describe_kind(facts.kind), wanted, gni_advise_on_kind(facts.kind));
}

static void check_truth(slip_search *search, const gni_node *node, slip_facts facts, slip_use use)
{
    bool is_literal = node->kind == GNI_NODE_CONSTANT;
    bool is_weight = facts.is_constant ? facts.is_fraction || (is_literal && facts.number > 1) : facts.is_fraction;
    if (gni_slip_is_function(facts) || (facts.kind == GNI_KIND_CHAR && hides_value(search, node))) {
        if (search->found < SLIP_MOST_REPORTS && !depends_on(search->body, node))
            refuse_object(search, node, facts, "a truth value");
    } else if (facts.kind == GNI_KIND_VECTOR &&
               (use == SLIP_AS_TRUTH || node->kind == GNI_NODE_CALL || gni_node_is(node, GNI_NODE_MEMBER, "tokens"))) {
        gni_slip(search, node, "a vector counts as true even if it is empty; test its 'length'");
    } else if (facts.kind == GNI_KIND_TEXT &&
               (node->kind == GNI_NODE_TEXT ? node->length > 0 : node->kind == GNI_NODE_TEMPLATE)) {
        gni_slip(search, node, "text counts as true whatever it says; compare it with '==', or write true or false");
    } else if (gni_slip_calls_method(search, node, "indexOf lastIndexOf findIndex")) {
        gni_slip(search, node, "'%s' gives 0 for the first item, and -1 for none, which counts as true; write '>= 0'",
                 node->first->text);
    } else if (is_weight && use == SLIP_AS_VERDICT && (node->kind != GNI_NODE_BINARY || facts.is_constant)) {
        gni_slip(search, node, "a condition takes every number but 0 as true, not as a weight; " ADVICE_ON_WEIGHTS);
    } else if (is_weight && node->kind == GNI_NODE_CALL) {
        gni_slip(search, node,
                 "this draw is hardly ever 0, so it counts as true; compare it, as in 'Math.random() < 0.5'");
    }
}

void gni_slip_check_use(slip_search *search, const gni_node *node, slip_facts facts, slip_use use)
{
    if (facts.is_missing && use > SLIP_AS_VALUE)
        gni_slip(search, node, "'%s' has no 'return' that gives a value",
                 name_of(node->kind == GNI_NODE_CALL ? node->first : node));
    else if (use == SLIP_AS_NUMBER && facts.kind > GNI_KIND_TEXT)
        refuse_object(search, node, facts, "a number");
    else if (gni_slip_is_test(use))
        check_truth(search, node, facts, use);
    else if (use == SLIP_UNUSED && gni_slip_is_function(facts) && node->kind != GNI_NODE_FUNCTION)
        refuse_object(search, node, facts, "a statement");
    else if (use == SLIP_UNUSED && node->kind == GNI_NODE_BINARY && !gni_node_may_have_effect(node))
        gni_slip(search, node,
                 "this computes a value that nothing takes; to change a characteristic, write "
                 "'token.NAME = ...', and to give a result, 'return ...'");
}

static bool is_literal(const gni_node *node)
{
    return node->kind == GNI_NODE_CONSTANT || node->kind == GNI_NODE_TEXT;
}

static slip_facts examine_assignment(slip_search *search, const gni_node *node, slip_use use)
{
    const gni_node *target = node->first, *value = node->last;
    bool is_plain = node->operation == GNI_NO_OPERATOR;
    bool is_meant = node->in_parentheses ? !is_literal(value) : value->kind == GNI_NODE_CALL;
    if (is_plain && (use == SLIP_AS_VERDICT || (use == SLIP_AS_TRUTH && !is_meant)))
        gni_slip(search, node, "this condition assigns with '='; to compare, write '=='");

    bool calculates = !is_plain && node->operation < GNI_AND;
    slip_facts given =
        gni_slip_expression(search, value, calculates && node->operation != GNI_ADD ? SLIP_AS_NUMBER : SLIP_AS_VALUE);
    if (target->kind != GNI_NODE_MEMBER && target->kind != GNI_NODE_INDEX)
        return (slip_facts){0};
    slip_facts old = gni_slip_member(search, target, &given);
    if (calculates)
        gni_slip_check_use(search, target, old, SLIP_AS_NUMBER);
    return (slip_facts){0};
}

static slip_facts examine_logical(slip_search *search, const gni_node *node, slip_use use)
{
    const gni_node *left = node->first, *right = node->last;
    bool is_test = node->operation == GNI_AND || (node->operation == GNI_OR && use == SLIP_UNUSED);
    slip_use as_choice = use == SLIP_AS_VERDICT ? SLIP_AS_TRUTH : use == SLIP_UNUSED ? SLIP_AS_VALUE : use;
    /* What stands before `||` may be the pair that the predicate gives. */
    bool may_be_pair = use == SLIP_AS_VERDICT && !is_test && left->kind == GNI_NODE_VECTOR;
    gni_slip_expression(search, left, is_test ? SLIP_AS_TRUTH : may_be_pair ? use : as_choice);
    bool is_equality =
        left->kind == GNI_NODE_BINARY && left->operation >= GNI_EQUAL && left->operation <= GNI_NOT_IDENTICAL;
    if (node->operation == GNI_OR && is_equality && !left->in_parentheses && is_literal(left->last) &&
        (right->kind == GNI_NODE_TEXT || right->spelling != NULL) && is_literal(right) &&
        (gni_slip_is_test(use) || gni_truthy(right->value)))
        gni_slip(search, node, "'x == a || b' does not compare x with b; write 'x == a || x == b'");
    else
        gni_slip_expression(search, right, use);
    return (slip_facts){0};
}

static void examine_commas(slip_search *search, const gni_node *node, slip_use use)
{
    for (const gni_node *part = node->first; part != NULL; part = part->next)
        if (part->next != NULL && gni_slip_check_decimal_comma(search, part))
            return;
    for (const gni_node *part = node->first; part != NULL; part = part->next) {
        slip_use part_use = part == node->last ? use : SLIP_UNUSED;
        if (part_use == SLIP_UNUSED && !gni_node_may_have_effect(part)) {
            gni_slip(search, part,
                     "a comma throws this value away; join conditions with '&&', and write a vector in '[...]'");
            return;
        }
        gni_slip_expression(search, part, part_use);
    }
}

static slip_facts examine_parts(slip_search *search, const gni_node *node, gni_kind kind)
{
    for (const gni_node *part = node->first; part != NULL; part = part->next) {
        if (part->kind == GNI_NODE_BLOCK)
            gni_slip_statement(search, part);
        else
            gni_slip_expression(search, part, SLIP_AS_VALUE);
    }
    return (slip_facts){.kind = kind};
}

static slip_facts facts_of(slip_search *search, const gni_node *node, slip_use use)
{
    switch (node->kind) {
    case GNI_NODE_CONSTANT:
        gni_slip_check_number(search, node);
        return gni_is_number(node->value) ? gni_slip_constant(gni_as_number(node->value))
                                          : (slip_facts){.kind = gni_kind_of(node->value)};
    case GNI_NODE_TEXT:
    case GNI_NODE_TEMPLATE:
        return examine_parts(search, node, GNI_KIND_TEXT);
    case GNI_NODE_VECTOR:
        return examine_parts(search, node, GNI_KIND_VECTOR);
    case GNI_NODE_RECORD:
        examine_parts(search, node, GNI_KIND_RECORD);
        /* One with a `valueOf` can stand for a number. */
        return (slip_facts){gni_slip_notes(search, "valueOf") ? GNI_KIND_NOTHING : GNI_KIND_RECORD, .record = node};
    case GNI_NODE_NAME:
        return gni_slip_name(search, node);
    case GNI_NODE_MEMBER:
    case GNI_NODE_INDEX:
        return gni_slip_member(search, node, NULL);
    case GNI_NODE_CALL:
        return gni_slip_call(search, node);
    case GNI_NODE_FUNCTION:
        return gni_slip_function(search, node, NULL);
    case GNI_NODE_UNARY:
        return gni_slip_unary(search, node, use);
    case GNI_NODE_BINARY:
        return gni_slip_binary(search, node, use, false);
    case GNI_NODE_LOGICAL:
        return examine_logical(search, node, use);
    case GNI_NODE_ASSIGN:
    case GNI_NODE_POSTFIX:
        return examine_assignment(search, node, use);
    case GNI_NODE_CONDITIONAL:
        gni_slip_expression(search, node->first, SLIP_AS_TRUTH);
        gni_slip_expression(search, node->first->next, use);
        gni_slip_expression(search, node->last, use);
        return (slip_facts){0};
    case GNI_NODE_SEQUENCE:
        examine_commas(search, node, use);
        return (slip_facts){0};
    default:
        return examine_parts(search, node, GNI_KIND_NOTHING);
    }
}

slip_facts gni_slip_expression(slip_search *search, const gni_node *node, slip_use use)
{
    size_t found = search->found;
    slip_facts facts = facts_of(search, node, use);
    if (search->found == found && node->comment != NULL && (use != SLIP_UNUSED || !gni_node_may_have_effect(node)) &&
        facts.kind <= GNI_KIND_NUMBER && facts.kind != GNI_KIND_BOOLEAN)
        gni_slip_check_comment(search, node, use);
    if (search->found == found)
        gni_slip_check_use(search, node, facts, use);
    /* One slip is enough for an expression. */
    return search->found == found ? facts : (slip_facts){0};
}
