#include "models/c/source.h"

#include <stdio.h>
#include <string.h>

enum { DEEPEST = 1000 };

const gni_c_syntax gni_c_syntaxes[GNI_C_OPERATORS] = {
    [GNI_C_ADD] = {"+", 9},
    [GNI_C_SUB] = {"-", 9},
    [GNI_C_MUL] = {"*", 10},
    [GNI_C_DIV] = {"/", 10},
    [GNI_C_REMAINDER] = {"%", 10},
    [GNI_C_MODULO] = {"mod", 10},
    [GNI_C_SHL] = {"<<", 8},
    [GNI_C_SHR] = {">>", 8},
    [GNI_C_LT] = {"<", 7},
    [GNI_C_LE] = {"<=", 7},
    [GNI_C_GT] = {">", 7},
    [GNI_C_GE] = {">=", 7},
    [GNI_C_EQ] = {"==", 6},
    [GNI_C_NE] = {"!=", 6},
    [GNI_C_AND] = {"&", 5},
    [GNI_C_XOR] = {"^", 4},
    [GNI_C_OR] = {"|", 3},
    [GNI_C_BOTH] = {"&&", 2},
    [GNI_C_EITHER] = {"||", 1},
    [GNI_C_CHOICE] = {"?", GNI_C_LOOSEST},
    [GNI_C_NEGATE] = {"-", GNI_C_UNARY},
    [GNI_C_NOT] = {"!", GNI_C_UNARY},
    [GNI_C_COMPLEMENT] = {"~", GNI_C_UNARY},
    [GNI_C_PLUS] = {"+", GNI_C_UNARY},
};

void gni_c_refuse(gni_c_source *source, int line, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    if (!gni_c_failed(source))
        gni_vfail_at(&source->error, GN_ERR_MODEL, (gn_origin){source->name, line}, format, arguments);
    va_end(arguments);
}

void gni_c_refuse_excess(gni_c_source *source, int line, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    if (!gni_c_failed(source))
        gni_vfail_at(&source->error, GN_ERR_LIMIT, (gn_origin){source->name, line}, format, arguments);
    va_end(arguments);
}

gn_status gni_c_finish(gni_c_source *source, gn_error *error)
{
    free(source->tokens.items);
    gni_arena_release(&source->memory);
    return gni_c_failed(source) ? gni_fail(error, source->error.status, "%s", source->error.message) : GN_OK;
}

const gni_c_token *gni_c_peek(const gni_c_source *source)
{
    return gni_c_failed(source) ? &source->tokens.items[source->tokens.count - 1] : source->token;
}

int gni_c_line(const gni_c_source *source)
{
    return source->token[-1].line;
}

bool gni_c_sees(const gni_c_source *source, const char *text)
{
    const gni_c_token *token = source->token;
    return *token->text == *text && (token->kind == GNI_C_NAME || token->kind == GNI_C_SIGN) &&
           strcmp(token->text, text) == 0 && !gni_c_failed(source);
}

bool gni_c_accept(gni_c_source *source, const char *text)
{
    bool seen = gni_c_sees(source, text);
    source->token += seen;
    return seen;
}

/* `is_sign` says that what is wanted is probably missing from the end of a line, if the next token starts another. */
static void refuse_token(gni_c_source *source, const char *wanted, bool is_sign)
{
    const gni_c_token *token = gni_c_peek(source), *last = token - 1;
    if (token->kind == GNI_C_END)
        gni_c_refuse(source, token->line, "expected %s, but the file ends", wanted);
    else if (token->kind == GNI_C_STRING)
        gni_c_refuse(source, token->line, "expected %s, not a string", wanted);
    else if (source->language->explain != NULL)
        source->language->explain(source->parser);
    if (is_sign && token->line > last->line && last->kind != GNI_C_STRING)
        gni_c_refuse(source, last->line, "expected %s after '%.80s'", wanted, last->text);
    else
        gni_c_refuse(source, token->line, "expected %s, not '%.80s'", wanted, token->text);
}

void gni_c_expected(gni_c_source *source, const char *wanted)
{
    refuse_token(source, wanted, false);
}

void gni_c_expect(gni_c_source *source, const char *text)
{
    if (gni_c_accept(source, text))
        return;
    char quoted[16];
    snprintf(quoted, sizeof quoted, "'%s'", text);
    refuse_token(source, quoted, true);
}

void gni_c_descend(gni_c_source *source)
{
    if (++source->depth > DEEPEST)
        gni_c_refuse_excess(source, source->token->line, "this is nested more than %d deep", DEEPEST);
}

/* Takes the next token if it is one of these operators, and binds tighter than `above`. Otherwise GNI_C_OPERATORS. */
static gni_c_operator accept_operator(gni_c_source *source, gni_c_operator first, gni_c_operator last, int above)
{
    char initial = *source->token->text;
    for (gni_c_operator op = first; op <= last; op++) {
        gni_c_syntax syntax = gni_c_syntaxes[op];
        if (*syntax.sign == initial && syntax.precedence > above && gni_c_accept(source, syntax.sign))
            return op;
    }
    return GNI_C_OPERATORS;
}

void *gni_c_parse_unary(gni_c_source *source)
{
    gni_c_descend(source);
    gni_c_operator op = accept_operator(source, GNI_C_NEGATE, GNI_C_PLUS, GNI_C_LOOSEST);
    void *node = op != GNI_C_OPERATORS ? gni_c_parse_unary(source) : source->language->operand(source->parser);
    source->depth--;
    return op != GNI_C_OPERATORS ? source->language->apply(source->parser, op, gni_c_line(source), (void *[3]){node})
                                 : node;
}

static void *parse_binary(gni_c_source *source, int above)
{
    gni_c_operator last = source->language->is_par ? GNI_C_MODULO : GNI_C_EITHER;
    void *left = gni_c_parse_unary(source);
    for (gni_c_operator op; (op = accept_operator(source, GNI_C_ADD, last, above)) != GNI_C_OPERATORS;) {
        int line = gni_c_line(source);
        source->depth++;
        void *right = parse_binary(source, gni_c_syntaxes[op].precedence);
        source->depth--;
        left = source->language->apply(source->parser, op, line, (void *[3]){left, right});
    }
    return left;
}

void *gni_c_parse_conditional(gni_c_source *source)
{
    void *operands[3] = {parse_binary(source, GNI_C_LOOSEST)};
    if (!gni_c_accept(source, "?"))
        return operands[0];
    int line = gni_c_line(source);
    gni_c_descend(source);
    operands[1] = source->language->expression(source->parser);
    gni_c_expect(source, ":");
    operands[2] = gni_c_parse_conditional(source);
    source->depth--;
    return source->language->apply(source->parser, GNI_C_CHOICE, line, operands);
}
