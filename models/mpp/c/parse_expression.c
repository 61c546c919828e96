#include "base/suggest.h"
#include "models/mpp/c/parser.h"

#include <stdlib.h>
#include <string.h>

static mppi_syntax *number(mppi_parser *in, int32_t value)
{
    mppi_syntax *node = mppi_new_syntax(in, MPPI_FORM_NUMBER, NULL, NULL);
    node->number = value;
    return node;
}

/* A long sum is a list rather than a deep tree, so that nothing has to recurse over it. */
static mppi_syntax *binary(mppi_parser *in, mppi_syntax *left, mpp_op op, mppi_syntax *right, int line)
{
    mppi_syntax *step = mppi_new_syntax(in, MPPI_FORM_STEP, right, NULL);
    step->op = op;
    step->line = line;
    mppi_syntax *chain = left->form == MPPI_FORM_CHAIN ? left : mppi_new_syntax(in, MPPI_FORM_CHAIN, left, NULL);
    *(chain->third != NULL ? &chain->third->next : &chain->second) = step;
    chain->third = step;
    chain->line = gni_c_line(in->source);
    return chain;
}

/* A processor has no unary operations. */
static void *apply(void *parser, gni_c_operator op, int line, void *operands[3])
{
    mppi_parser *in = parser;
    if (op == GNI_C_NEGATE || op == GNI_C_PLUS)
        return binary(in, number(in, 0), op == GNI_C_NEGATE ? MPP_SUB : MPP_ADD, operands[0], line);
    if (op == GNI_C_NOT || op == GNI_C_COMPLEMENT)
        return binary(in, operands[0], op == GNI_C_NOT ? MPP_EQ : MPP_XOR, number(in, op == GNI_C_NOT ? 0 : -1), line);
    if (op != GNI_C_CHOICE)
        return binary(in, operands[0], (mpp_op)op, operands[1], line);
    mppi_syntax *node = mppi_new_syntax(in, MPPI_FORM_IF, operands[0], operands[1]);
    node->third = operands[2];
    node->line = line;
    return node;
}

static void require_variable(mppi_parser *in, const mppi_syntax *target)
{
    if (gni_c_failed(in->source))
        return;
    if (target->form != MPPI_FORM_VARIABLE)
        gni_c_refuse(in->source, target->line, "only a variable or an element of an array can be given a value");
    else if (in->task->variables.items[target->number].is_constant)
        gni_c_refuse(in->source, target->line, "'%.80s' is const", in->task->variables.items[target->number].name);
}

static mppi_syntax *assignment(mppi_parser *in, mppi_form form, mppi_syntax *target, mpp_op op, mppi_syntax *value)
{
    require_variable(in, target);
    mppi_syntax *node = mppi_new_syntax(in, form, target, value);
    node->op = op;
    node->line = target->line;
    return node;
}

static void refuse_name(mppi_parser *in)
{
    const gni_c_token *token = in->source->token;
    gni_suggestion suggestion = {.wanted = token->text};
    for (size_t i = 0; i < in->scope.count; i++)
        gni_suggest(&suggestion, in->task->variables.items[in->scope.items[i]].name);
    if (mppi_is_keyword(token->text))
        gni_c_expected(in->source, "a value");
    else if (gni_c_sees(in->source, "printf"))
        gni_c_refuse(in->source, token->line, "printf must be a statement of its own");
    else if (strcmp(token[1].text, "(") == 0)
        gni_c_refuse(in->source, token->line, "'%.80s' cannot be called: scanf and printf are the only functions",
                     token->text);
    else
        gni_c_refuse(in->source, token->line, "'%.80s' is not declared%s", token->text, suggestion.hint);
}

static mppi_syntax *parse_variable(mppi_parser *in)
{
    const gni_c_token *name = gni_c_peek(in->source);
    uint32_t found =
        name->kind == GNI_C_NAME ? gni_map_find(&in->visible, name->text, strlen(name->text)) : GNI_NOT_FOUND;
    if (found == GNI_NOT_FOUND) {
        name->kind == GNI_C_NAME ? refuse_name(in) : gni_c_expected(in->source, "a value");
        return number(in, 0);
    }
    in->source->token++;
    mppi_syntax *node = mppi_new_syntax(in, MPPI_FORM_VARIABLE, NULL, NULL), **tail = &node->first;
    node->number = (int32_t)found;
    int indices = 0, rank = in->task->variables.items[found].rank;
    for (; gni_c_accept(in->source, "["); indices++) {
        tail = mppi_append(tail, mppi_parse_expression(in));
        gni_c_expect(in->source, "]");
    }
    if (indices != rank)
        gni_c_refuse(in->source, name->line, "'%.80s' takes %d %s, not %d", name->text, rank,
                     rank == 1 ? "index" : "indices", indices);
    return node;
}

/* Neighbouring literals are one string. */
static const char *parse_format(mppi_parser *in)
{
    gni_text joined = {0};
    gni_c_expect(in->source, "(");
    if (gni_c_peek(in->source)->kind != GNI_C_STRING)
        gni_c_expected(in->source, "a format in quotes");
    for (; gni_c_peek(in->source)->kind == GNI_C_STRING; in->source->token++)
        gni_text_add(&joined, in->source->token->text);
    const char *format = gni_arena_string(&in->source->memory, gni_text_string(&joined));
    free(joined.items);
    return gni_c_allocated(in->source, format != NULL && !joined.failed) ? format : "";
}

static void expect_argument(mppi_parser *in, const char *function)
{
    if (gni_c_sees(in->source, ")"))
        gni_c_refuse(in->source, in->source->token->line, "%s has fewer arguments than its format takes", function);
    gni_c_expect(in->source, ",");
}

static void expect_no_argument(mppi_parser *in, const char *function)
{
    if (gni_c_sees(in->source, ","))
        gni_c_refuse(in->source, in->source->token->line, "%s has more arguments than its format takes", function);
    gni_c_expect(in->source, ")");
}

static mppi_syntax *parse_scanf(mppi_parser *in)
{
    mppi_syntax *node = mppi_new_syntax(in, MPPI_FORM_SCANF, NULL, NULL), **tail = &node->first;
    for (const char *at = parse_format(in); !gni_c_failed(in->source) && (at = strchr(at, '%')) != NULL; at += 2) {
        if (at[1] != 'd' && at[1] != 'i')
            gni_c_refuse(in->source, node->line, "scanf can read only with %%d");
        expect_argument(in, "scanf");
        if (!gni_c_accept(in->source, "&"))
            gni_c_refuse(in->source, node->line, "an argument of scanf is written &x or &a[i]");
        mppi_syntax *target = parse_variable(in);
        require_variable(in, target);
        tail = mppi_append(tail, target);
    }
    expect_no_argument(in, "scanf");
    return node;
}

/* Each piece ends with its conversion, but the last takes the text after that too. */
mppi_syntax *mppi_parse_printf(mppi_parser *in)
{
    mppi_syntax *node = mppi_new_syntax(in, MPPI_FORM_PRINTF, NULL, NULL), **tail = &node->first;
    for (const char *at = parse_format(in); !gni_c_failed(in->source) && *at != '\0';) {
        const char *end = mppi_after_conversion(at);
        if (end == NULL) {
            gni_c_refuse(in->source, node->line,
                         "printf can write only an int: with %%d, or %%i, %%u, %%x, %%o or %%c");
            break;
        }
        mppi_syntax *piece = mppi_new_syntax(in, MPPI_FORM_PIECE, NULL, NULL);
        if (end != at) {
            expect_argument(in, "printf");
            piece->first = mppi_parse_assignment(in);
        }
        end = mppi_after_conversion(end) == end ? strchr(end, '\0') : end;
        piece->text = gni_arena_substring(&in->source->memory, at, (size_t)(end - at));
        gni_c_allocated(in->source, piece->text != NULL);
        tail = mppi_append(tail, piece);
        at = end;
    }
    expect_no_argument(in, "printf");
    return node;
}

/* -2147483648 is a long in C. It means the same as an int only where it is a whole value. */
static bool is_whole_negative(const gni_c_token *at)
{
    return strcmp(at[-1].text, "-") == 0 && strchr("={,", *at[-2].text) != NULL && strchr(";,}", *at[1].text) != NULL;
}

static mppi_syntax *parse_number(mppi_parser *in)
{
    const gni_c_token *token = in->source->token++;
    char *end;
    unsigned long long value = strtoull(token->text, &end, 0);
    if (*end != '\0')
        gni_c_refuse(in->source, token->line, "'%.80s' is not an int, and int is the only type", token->text);
    else if (value > (unsigned long long)INT32_MAX + (*token->text != '0'))
        gni_c_refuse(in->source, token->line, "%.80s is too large for an int", token->text);
    else if (value > INT32_MAX && !is_whole_negative(token))
        gni_c_refuse(in->source, token->line, "%s is too large for an int; the least one is INT_MIN", token->text);
    return number(in, (int32_t)value);
}

static mppi_syntax *parse_primary(mppi_parser *in)
{
    if (gni_c_peek(in->source)->kind == GNI_C_NUMBER)
        return parse_number(in);
    if (gni_c_peek(in->source)->kind == GNI_C_CHARACTER)
        return number(in, *in->source->token++->text);
    if (gni_c_accept(in->source, "scanf"))
        return parse_scanf(in);
    if (!gni_c_accept(in->source, "("))
        return parse_variable(in);
    mppi_syntax *inner = mppi_parse_expression(in);
    gni_c_expect(in->source, ")");
    return inner;
}

static bool accept_cast(mppi_parser *in)
{
    bool cast = gni_c_sees(in->source, "(") && strcmp(in->source->token[1].text, "int") == 0 &&
                strcmp(in->source->token[2].text, ")") == 0;
    in->source->token += cast ? 3 : 0;
    return cast;
}

/* `++` adds, and `--` subtracts. MPP_OPS if the next token is neither. */
static mpp_op accept_step(mppi_parser *in)
{
    return gni_c_accept(in->source, "++") ? MPP_ADD : gni_c_accept(in->source, "--") ? MPP_SUB : MPP_OPS;
}

static void *parse_operand(void *parser)
{
    mppi_parser *in = parser;
    if (accept_cast(in)) {
        void *operands[3] = {gni_c_parse_unary(in->source)};
        return apply(in, GNI_C_PLUS, gni_c_line(in->source), operands);
    }
    mpp_op prefix = accept_step(in);
    mppi_syntax *operand = prefix != MPP_OPS ? gni_c_parse_unary(in->source) : parse_primary(in);
    mpp_op op = prefix != MPP_OPS ? prefix : accept_step(in);
    if (op == MPP_OPS)
        return operand;
    return assignment(in, prefix != MPP_OPS ? MPPI_FORM_ASSIGN : MPPI_FORM_POSTFIX, operand, op, number(in, 1));
}

/* The operation of the next token if it is one such as `+=`, and otherwise MPP_OPS. */
static mpp_op compound_operation(const gni_c_token *token)
{
    size_t length = token->kind == GNI_C_SIGN ? strcspn(token->text, "=") : 0;
    for (mpp_op op = 0; length > 0 && token->text[length] == '=' && op <= MPP_XOR; op++)
        if (strlen(mppi_operations[op].sign) == length && strncmp(token->text, mppi_operations[op].sign, length) == 0)
            return op;
    return MPP_OPS;
}

mppi_syntax *mppi_parse_assignment(mppi_parser *in)
{
    mppi_syntax *node = gni_c_parse_conditional(in->source);
    mpp_op op = gni_c_sees(in->source, "=") ? MPP_STORE : compound_operation(gni_c_peek(in->source));
    if (op == MPP_OPS)
        return node;
    in->source->token++;
    gni_c_descend(in->source);
    node = assignment(in, MPPI_FORM_ASSIGN, node, op, mppi_parse_assignment(in));
    in->source->depth--;
    return node;
}

mppi_syntax *mppi_parse_expression(mppi_parser *in)
{
    mppi_syntax *first = mppi_parse_assignment(in), **tail = &first->next;
    while (gni_c_accept(in->source, ","))
        tail = mppi_append(tail, mppi_parse_assignment(in));
    return first->next != NULL ? mppi_new_syntax(in, MPPI_FORM_LIST, first, NULL) : first;
}

static void *parse_expression(void *parser)
{
    return mppi_parse_expression(parser);
}

const gni_c_language mppi_language = {false, parse_operand, parse_expression, apply, mppi_refuse_unsupported};
