/* Slips that show in how the source is spelt: `010`, `1,5`, `x^2` and `x // 2`. */
#include "gn/script/slips/search.h"

static bool is_number(const gni_node *node)
{
    return node->kind == GNI_NODE_CONSTANT && node->spelling != NULL;
}

void gni_slip_check_number(slip_search *search, const gni_node *number)
{
    const char *digits = is_number(number) ? number->spelling : "";
    size_t length = strspn(digits, "0123456789"), zeros = strspn(digits, "0");
    if (zeros > 0 && length > zeros + 1 && strspn(digits, "01234567") == length)
        gni_slip(search, number, "JavaScript reads %.*s as octal; leave out the leading zero", (int)length, digits);
}

/* Whether the node's source starts with its first child's, and ends with its last's. */
static bool is_infix(const gni_node *node)
{
    return !node->in_parentheses && node->kind >= GNI_NODE_UNARY && node->kind <= GNI_NODE_ASSIGN;
}

bool gni_slip_check_decimal_comma(slip_search *search, const gni_node *node)
{
    const gni_node *before = node, *after = node->next;
    while (is_infix(before) && before->last != NULL)
        before = before->last;
    while (is_infix(after) && after->first != NULL)
        after = after->first;
    if (!is_number(before) || !is_number(after) || after->spelling[-1] != ',')
        return false;
    gni_slip(search, after,
             "this comma cuts a number in two; the decimal mark is '.', and thousands have no separator");
    return true;
}

/* Hexadecimal and binary numbers, shifts and masks all say that bits are meant. */
static bool shows_bits(const gni_node *node)
{
    return is_number(node)
               ? node->spelling[0] == '0' && node->spelling[1] != '\0' && strchr("xXbBoO", node->spelling[1]) != NULL
               : gni_slip_is_bitwise(node) && node->operation != GNI_BIT_XOR;
}

static bool is_arithmetic(const gni_node *node)
{
    return node->kind == GNI_NODE_BINARY && node->operation <= GNI_DIVIDE;
}

static bool binds_before_caret(const gni_node *node)
{
    bool is_binary = is_arithmetic(node) || (node->kind == GNI_NODE_BINARY && gni_is_comparison(node->operation));
    return !node->in_parentheses && (is_binary || node->operation == GNI_NEGATE);
}

static double literal_value(const gni_node *node)
{
    return is_number(node) ? gni_as_number(node->value) : NAN;
}

/* `x^2` and `10^n` are powers, and `node ^ 1` and `node ^ bit` are not. */
static bool looks_like_power(const slip_search *search, const gni_node *node, slip_use use, slip_facts left,
                             slip_facts right)
{
    /* In `a * x ^ 2 + b < c` the caret is applied last, so its neighbours are deep in the tree. */
    const gni_node *before = node->first, *after = node->last;
    while (binds_before_caret(before))
        before = before->last;
    while (binds_before_caret(after))
        after = after->first;
    double base = literal_value(before), exponent = literal_value(after);
    bool is_tight = node->spelling[1] != ' ',
         joins_truths = left.kind == GNI_KIND_BOOLEAN && right.kind == GNI_KIND_BOOLEAN;
    if (base == 0 || base == 1 || exponent == 0 || exponent == 1 || (joins_truths && !is_tight))
        return false;
    if (left.is_fraction || right.is_fraction || base > floor(base) || exponent > floor(exponent))
        return true;
    if (base == 2 || base == 10 || exponent == 2 || exponent == 3 || (is_number(before) && is_number(after)))
        return true;
    bool is_in_formula = is_arithmetic(node->first) || is_arithmetic(node->last) || before != node->first ||
                         after != node->last || search->result == SLIP_AS_NUMBER;
    bool is_usual_exponent = right.is_constant && (right.number == 2 || right.number == 3);
    return (use == SLIP_AS_NUMBER && search->result == SLIP_AS_NUMBER && right.is_constant) ||
           (is_tight && (is_in_formula || is_usual_exponent || is_number(before) || is_number(after)));
}

void gni_slip_check_caret(slip_search *search, const gni_node *node, slip_use use, slip_facts left, slip_facts right,
                          bool among_bits)
{
    if (!among_bits && !shows_bits(node->first) && !shows_bits(node->last) &&
        looks_like_power(search, node, use, left, right))
        gni_slip(search, node,
                 "'^' is not a power; write '**'. For exclusive or, show that bits are meant, as in 'x ^ 0b10' or 'x ^ "
                 "(1 << k)'");
}

/* Whether each name in it means something here, as the words of a real comment seldom do. */
static bool is_code(slip_search *search, const gni_node *node)
{
    bool is_known = node->kind != GNI_NODE_NAME || search->formula != NULL ||
                    gni_slip_variable(search, node->text) != NULL ||
                    gni_slip_name(search, node).kind != GNI_KIND_NOTHING;
    for (const gni_node *child = node->first; child != NULL && is_known; child = child->next)
        is_known = is_code(search, child);
    return is_known && node->kind != GNI_NODE_ASSIGN && node->kind != GNI_NODE_POSTFIX &&
           node->kind != GNI_NODE_SEQUENCE;
}

static bool starts_with_divisor(slip_search *search, const gni_node *node)
{
    while (is_infix(node) && node->kind != GNI_NODE_UNARY && node->first != NULL)
        node = node->first;
    if (node->kind == GNI_NODE_CONSTANT)
        return is_number(node) && gni_as_number(node->value) != 0;
    if (node->kind != GNI_NODE_NAME)
        return node->kind != GNI_NODE_TEXT;
    const slip_variable *variable = gni_slip_variable(search, node->text);
    return search->formula != NULL || (variable != NULL && variable->facts.kind <= GNI_KIND_NUMBER);
}

void gni_slip_check_comment(slip_search *search, const gni_node *operand, slip_use use)
{
    gni_syntax syntax = {0};
    const char *comment = operand->comment + (use == SLIP_UNUSED && *operand->comment == '='); /* x //= 2 */
    const char *text = gni_arena_substring(&syntax.arena, comment, strcspn(comment, "\n"));
    const gni_node *rest = text != NULL ? gni_parse_javascript(&syntax, text, operand->line)->first : NULL;
    search->out_of_memory |= text == NULL || syntax.fault == GNI_FAULT_MEMORY;
    if (rest != NULL && syntax.fault == GNI_FAULT_NONE && gni_node_is_expression(rest) && is_code(search, rest) &&
        starts_with_divisor(search, rest))
        gni_slip(search, operand,
                 "'//' starts a comment, which drops the rest of the line; to divide, write 'Math.floor(a / b)', and "
                 "for a comment here, '/* ... */'");
    gni_arena_release(&syntax.arena);
}
