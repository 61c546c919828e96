/* Slips with operators, most of which mean something else in mathematics, Python or MATLAB. */
#include "gn/script/slips/search.h"

static bool is_bare_comparison(const gni_node *node)
{
    return node->kind == GNI_NODE_BINARY && gni_is_comparison(node->operation) && !node->in_parentheses;
}

static bool is_ordering(gni_operator operation)
{
    return operation >= GNI_LESS && operation <= GNI_GREATER_EQUAL;
}

/* Whether it is certainly neither a truth nor the 0 or 1 that stands for one. */
static bool is_no_truth(slip_facts facts)
{
    return facts.kind == GNI_KIND_TEXT || (facts.is_constant && facts.number != 0 && facts.number != 1);
}

slip_facts gni_slip_unary(slip_search *search, const gni_node *node, slip_use use)
{
    gni_operator operation = node->operation;
    if (operation == GNI_NOT || operation == GNI_TYPEOF || operation == GNI_VOID) {
        gni_slip_expression(search, node->first, operation == GNI_NOT ? SLIP_AS_TRUTH : SLIP_AS_VALUE);
        return (slip_facts){.kind = operation == GNI_NOT ? GNI_KIND_BOOLEAN : GNI_KIND_NOTHING};
    }
    slip_facts operand = gni_slip_expression(search, node->first, SLIP_AS_NUMBER);
    if (operation != GNI_BIT_NOT)
        return operand.is_constant ? gni_slip_constant(operation == GNI_NEGATE ? -operand.number : operand.number)
                                   : (slip_facts){GNI_KIND_NUMBER, .is_fraction = operand.is_fraction};
    /* `~list.indexOf(x)` and `~~x` are meant. */
    const gni_node *inner = node->first;
    bool searches = inner->kind == GNI_NODE_CALL && inner->first->kind == GNI_NODE_MEMBER;
    if (gni_slip_is_test(use) && !searches && !gni_slip_is_bitwise(inner))
        gni_slip(search, node, "'~' flips bits, and so is true of both 0 and 1; for 'not', write '!'");
    return (slip_facts){.kind = GNI_KIND_NUMBER};
}

static bool has_id(slip_facts facts)
{
    return facts.kind == GNI_KIND_TOKEN || facts.kind == GNI_KIND_PLACE || facts.kind == GNI_KIND_TRANSITION;
}

static void check_comparison(slip_search *search, const gni_node *node, slip_facts left, slip_facts right)
{
    const gni_node *first = node->first, *last = node->last;
    bool orders = is_ordering(node->operation);
    bool is_chain = is_bare_comparison(first) ? orders || is_no_truth(right) ||
                                                    (!is_ordering(first->operation) && right.kind != GNI_KIND_BOOLEAN)
                                              : is_bare_comparison(last) && is_no_truth(left);
    if (is_chain)
        gni_slip(search, node,
                 "comparisons cannot be chained: 'a < b < c' compares true or false with c; write 'a < b && b < c'");
    else if (first->operation == GNI_NOT && !first->in_parentheses && (orders || is_no_truth(right)))
        gni_slip(search, node, "'!' applies to the left side alone; put the comparison in parentheses");
    else if (!orders && (first->kind == GNI_NODE_VECTOR || first->kind == GNI_NODE_RECORD ||
                         last->kind == GNI_NODE_VECTOR || last->kind == GNI_NODE_RECORD))
        gni_slip(search, node, "'==' does not look inside vectors or records; compare their items, or the 'length'");
    else if (!orders && (gni_node_is(first, GNI_NODE_NAME, "NaN") || gni_node_is(last, GNI_NODE_NAME, "NaN")))
        gni_slip(search, node, "nothing equals NaN; write 'isNaN(x)'");
    else if (last->kind == GNI_NODE_LOGICAL &&
             (last->first->kind == GNI_NODE_TEXT || last->first->kind == GNI_NODE_CONSTANT))
        gni_slip(search, node, "'x == (a || b)' compares x with only one of them; write 'x == a || x == b'");
    else if (node->operation >= GNI_IDENTICAL && (has_id(left)    ? right
                                                  : has_id(right) ? left
                                                                  : (slip_facts){0})
                                                         .kind == GNI_KIND_TEXT)
        gni_slip(search, node, "an object of the net is never identical to text; compare its 'id'");
}

/* For `+` and `==`, which take more than numbers: an object is out of place beside some values only. */
static void check_beside(slip_search *search, const gni_node *node, const gni_node *operand, slip_facts facts,
                         slip_facts other)
{
    bool adds = node->operation == GNI_ADD,
         is_other_plain = other.kind >= GNI_KIND_BOOLEAN && other.kind <= GNI_KIND_TEXT;
    bool has_no_text = facts.kind == GNI_KIND_CHAR || gni_slip_is_function(facts) || facts.is_missing;
    bool is_out_of_place =
        has_no_text ? adds || is_other_plain || (facts.kind == GNI_KIND_CHAR && other.kind == GNI_KIND_CHAR)
                    : (is_other_plain && other.kind != GNI_KIND_TEXT) || (adds && other.kind > GNI_KIND_TEXT);
    if (is_out_of_place)
        gni_slip_check_use(search, operand, facts, SLIP_AS_NUMBER);
}

static void check_bits(slip_search *search, const gni_node *node, slip_use use, slip_facts left, slip_facts right)
{
    if ((left.kind == GNI_KIND_BOOLEAN) == (right.kind == GNI_KIND_BOOLEAN))
        return;
    const gni_node *truth = left.kind == GNI_KIND_BOOLEAN ? node->first : node->last;
    const gni_node *other = truth == node->first ? node->last : node->first;
    /* A call may well give a truth. */
    bool may_be_truth = other->kind == GNI_NODE_CALL || other->kind == GNI_NODE_LOGICAL;
    if (!may_be_truth && (is_bare_comparison(truth) || (gni_slip_is_test(use) && node->operation == GNI_BIT_AND)))
        gni_slip(search, node,
                 "'%c' works on bits, and after any comparison; write '%s' to join conditions, or '(x %c y) == z' to "
                 "test bits",
                 *node->spelling,
                 node->operation == GNI_BIT_AND  ? "&&"
                 : node->operation == GNI_BIT_OR ? "||"
                                                 : "!=",
                 *node->spelling);
}

static void check_membership(slip_search *search, const gni_node *node, slip_facts left, slip_facts right)
{
    if (node->first->operation == GNI_NOT && !node->first->in_parentheses)
        gni_slip(search, node, "'!' applies to the left side alone; write '!(name in token)'");
    else if (right.kind == GNI_KIND_VECTOR && (node->last->kind != GNI_NODE_NAME || left.kind != GNI_KIND_NUMBER))
        gni_slip(search, node, "'in' searches a vector's positions, not its items; write 'vector.includes(x)'");
}

static slip_facts examine_operand(slip_search *search, const gni_node *node, const gni_node *operand)
{
    gni_operator operation = node->operation;
    if (gni_slip_is_bitwise(node) && operand->kind == GNI_NODE_BINARY && operand->operation == GNI_BIT_XOR)
        return gni_slip_binary(search, operand, SLIP_AS_NUMBER, operation != GNI_BIT_XOR);
    if (operation == GNI_IN && operand->operation == GNI_NOT)
        return (slip_facts){0};
    return gni_slip_expression(search, operand,
                               operation == GNI_ADD || operation >= GNI_EQUAL ? SLIP_AS_VALUE : SLIP_AS_NUMBER);
}

static slip_facts facts_of_result(const gni_node *node, slip_facts left, slip_facts right)
{
    gni_operator operation = node->operation;
    if (operation >= GNI_LESS ||
        (gni_slip_is_bitwise(node) && left.kind == GNI_KIND_BOOLEAN && right.kind == GNI_KIND_BOOLEAN))
        return (slip_facts){.kind = GNI_KIND_BOOLEAN};
    if (left.is_constant && right.is_constant)
        return gni_slip_constant(gni_calculate(operation, left.number, right.number));
    if (operation == GNI_ADD && (left.kind == GNI_KIND_TEXT || right.kind == GNI_KIND_TEXT))
        return (slip_facts){.kind = GNI_KIND_TEXT};
    bool is_number = operation != GNI_ADD || (left.kind == GNI_KIND_NUMBER && right.kind == GNI_KIND_NUMBER);
    return (slip_facts){is_number ? GNI_KIND_NUMBER : GNI_KIND_NOTHING,
                        .is_fraction = operation <= GNI_SUBTRACT && left.is_fraction != right.is_fraction};
}

slip_facts gni_slip_binary(slip_search *search, const gni_node *node, slip_use use, bool among_bits)
{
    size_t found = search->found;
    gni_operator operation = node->operation;
    slip_facts left = examine_operand(search, node, node->first), right = examine_operand(search, node, node->last);
    if (search->found == found && gni_is_comparison(operation))
        check_comparison(search, node, left, right);
    if (search->found == found && (operation == GNI_ADD || (operation >= GNI_EQUAL && operation < GNI_IN))) {
        check_beside(search, node, node->first, left, right);
        if (search->found == found)
            check_beside(search, node, node->last, right, left);
    }
    if (search->found == found && operation == GNI_BIT_XOR)
        gni_slip_check_caret(search, node, use, left, right, among_bits);
    if (search->found == found && operation >= GNI_BIT_AND && operation <= GNI_BIT_XOR)
        check_bits(search, node, use, left, right);
    if (search->found == found && operation == GNI_IN)
        check_membership(search, node, left, right);
    return facts_of_result(node, left, right);
}
