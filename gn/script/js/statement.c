/* Parsing JavaScript's statements. */
#include "gn/script/js/parser.h"

#include <stdlib.h>

static gni_node *parse_statement(gni_lexer *lexer);

static bool at_block_end(const gni_lexer *lexer)
{
    return lexer->kind == GNI_LEX_END || gni_lex_at(lexer, "}") || lexer->syntax->fault != GNI_FAULT_NONE;
}

static bool at_statement_end(const gni_lexer *lexer)
{
    return gni_lex_at(lexer, ";") || lexer->after_newline || at_block_end(lexer);
}

/* A semicolon may be left out before a new line, a `}` or the end. */
static gni_node *finish(gni_lexer *lexer, gni_node *statement)
{
    if (!at_statement_end(lexer))
        gni_lex_unexpected(lexer, "an operator or ';'");
    gni_lex_accept(lexer, ";");
    return statement;
}

static gni_node *parse_statements(gni_lexer *lexer, gni_node_kind kind)
{
    gni_node *list = gni_node_leaf(lexer->syntax, kind, lexer->line);
    while (!at_block_end(lexer) && !gni_lex_at(lexer, "case") && !gni_lex_at(lexer, "default"))
        gni_node_append(lexer->syntax, list, parse_statement(lexer));
    return list;
}

gni_node *gni_js_block(gni_lexer *lexer)
{
    gni_lex_expect(lexer, "{");
    gni_node *block = parse_statements(lexer, GNI_NODE_BLOCK);
    gni_lex_expect(lexer, "}");
    return block;
}

/* The statement under an `if` or a loop. A lone function declaration gets a scope of its own. */
static gni_node *parse_body(gni_lexer *lexer)
{
    if (gni_lex_at(lexer, "let") || gni_lex_at(lexer, "const"))
        gni_lex_unexpected(lexer, "'{'");
    gni_node *body = parse_statement(lexer);
    return body->kind == GNI_NODE_DECLARE ? gni_node_create(lexer->syntax, GNI_NODE_BLOCK, body->line, body, NULL)
                                          : body;
}

static bool at_declaration(const gni_lexer *lexer)
{
    return gni_lex_at(lexer, "var") || gni_lex_at(lexer, "let") || gni_lex_at(lexer, "const");
}

static gni_node *parse_declarations(gni_lexer *lexer)
{
    gni_binding binding = gni_lex_at(lexer, "var")   ? GNI_BIND_VAR
                          : gni_lex_at(lexer, "let") ? GNI_BIND_LET
                                                     : GNI_BIND_CONST;
    gni_node *list = gni_node_leaf(lexer->syntax, GNI_NODE_SEQUENCE, lexer->line);
    gni_lex_next(lexer);
    do {
        gni_node *name = gni_js_name(lexer);
        gni_node *value = gni_lex_accept(lexer, "=") ? gni_js_assignment(lexer) : NULL;
        if (value == NULL && binding == GNI_BIND_CONST && !gni_lex_at(lexer, "in") && !gni_lex_at(lexer, "of"))
            gni_lex_unexpected(lexer, "'='");
        gni_js_declare(lexer, list, binding, name, value);
    } while (gni_lex_accept(lexer, ","));
    return list;
}

static gni_node *parse_condition(gni_lexer *lexer)
{
    gni_lex_expect(lexer, "(");
    gni_node *condition = gni_js_expression(lexer);
    gni_lex_expect(lexer, ")");
    return condition;
}

static gni_node *parse_if(gni_lexer *lexer, int line)
{
    gni_node *node = gni_node_create(lexer->syntax, GNI_NODE_CONDITIONAL, line, parse_condition(lexer), NULL);
    gni_node_append(lexer->syntax, node, parse_body(lexer));
    return gni_node_append(lexer->syntax, node,
                           gni_lex_accept(lexer, "else") ? parse_body(lexer) : gni_js_nothing(lexer));
}

static gni_node *make_loop(gni_lexer *lexer, gni_node_kind kind, int line, gni_node *test, gni_node *body)
{
    gni_node *loop = gni_node_create(lexer->syntax, kind, line, gni_js_nothing(lexer), test);
    return gni_node_append(lexer->syntax, gni_node_append(lexer->syntax, loop, gni_js_nothing(lexer)), body);
}

static gni_node *parse_while(gni_lexer *lexer, int line)
{
    gni_node *test = parse_condition(lexer);
    return make_loop(lexer, GNI_NODE_FOR, line, test, parse_body(lexer));
}

static gni_node *parse_do(gni_lexer *lexer, int line)
{
    gni_node *body = parse_body(lexer);
    gni_lex_expect(lexer, "while");
    gni_node *test = parse_condition(lexer);
    gni_lex_accept(lexer, ";");
    return make_loop(lexer, GNI_NODE_DO, line, test, body);
}

/* The head of a `for`, from just after its first part. */
static gni_node *parse_for_head(gni_lexer *lexer, int line, gni_node *start, bool declares)
{
    gni_syntax *syntax = lexer->syntax;
    if (syntax->fault != GNI_FAULT_NONE)
        return start;
    if (start->kind == GNI_NODE_BINARY && start->operation == GNI_IN) {
        start->kind = GNI_NODE_FOR_IN;
        gni_js_target(lexer, start->first);
        return start;
    }
    gni_node_kind kind = gni_lex_at(lexer, "in") ? GNI_NODE_FOR_IN : GNI_NODE_FOR_OF;
    if ((!declares || start->count == 1 || lexer->beyond != NULL) &&
        gni_lex_accept(lexer, kind == GNI_NODE_FOR_IN ? "in" : "of")) {
        gni_node *target = !declares ? gni_js_target(lexer, start) : start->count == 1 ? start->first : start;
        return gni_node_create(syntax, kind, line, target, gni_js_expression(lexer));
    }
    gni_node *loop = gni_node_create(syntax, GNI_NODE_FOR, line, start, NULL);
    gni_lex_expect(lexer, ";");
    gni_node_append(syntax, loop,
                    gni_lex_at(lexer, ";") ? gni_node_constant(syntax, line, GNI_TRUE) : gni_js_expression(lexer));
    gni_lex_expect(lexer, ";");
    return gni_node_append(syntax, loop, gni_lex_at(lexer, ")") ? gni_js_nothing(lexer) : gni_js_expression(lexer));
}

static gni_node *parse_for(gni_lexer *lexer, int line)
{
    gni_lex_accept_beyond(lexer, "await", "'await'");
    gni_lex_expect(lexer, "(");
    bool declares = at_declaration(lexer);
    gni_node *start = declares                 ? parse_declarations(lexer)
                      : gni_lex_at(lexer, ";") ? gni_js_nothing(lexer)
                                               : gni_js_expression(lexer);
    gni_node *loop = parse_for_head(lexer, line, start, declares);
    gni_lex_expect(lexer, ")");
    return gni_node_append(lexer->syntax, loop, parse_body(lexer));
}

static gni_node *parse_switch(gni_lexer *lexer, int line)
{
    gni_node *node = gni_node_create(lexer->syntax, GNI_NODE_SWITCH, line, parse_condition(lexer), NULL);
    gni_lex_expect(lexer, "{");
    for (bool has_default = false; !at_block_end(lexer);) {
        bool is_default = !has_default && gni_lex_accept(lexer, "default");
        has_default |= is_default;
        if (!is_default)
            gni_lex_expect(lexer, "case");
        gni_node *value = is_default ? gni_js_nothing(lexer) : gni_js_expression(lexer);
        gni_lex_expect(lexer, ":");
        gni_node *statements = parse_statements(lexer, GNI_NODE_SEQUENCE);
        gni_node_append(lexer->syntax, node,
                        gni_node_create(lexer->syntax, GNI_NODE_CASE, value->line, value, statements));
    }
    gni_lex_expect(lexer, "}");
    return node;
}

gni_node *gni_js_function_declaration(gni_lexer *lexer, int line)
{
    bool is_generator = gni_js_accept_star(lexer);
    if (lexer->kind != GNI_LEX_WORD)
        gni_lex_unexpected(lexer, "a name");
    gni_node *name = gni_js_name(lexer);
    name->line = line;
    gni_node *function = gni_js_function(lexer, name);
    function->binding = GNI_BIND_FUNCTION;
    function->is_resumable = is_generator;
    return gni_node_declaration(lexer->syntax, GNI_BIND_FUNCTION, name, function);
}

static gni_node *parse_jump(gni_lexer *lexer, gni_node_kind kind, int line)
{
    gni_node *jump = at_statement_end(lexer) ? gni_js_nothing(lexer) : gni_js_name(lexer);
    jump->kind = kind;
    jump->line = line;
    return finish(lexer, jump);
}

static gni_node *parse_break(gni_lexer *lexer, int line)
{
    return parse_jump(lexer, GNI_NODE_BREAK, line);
}

static gni_node *parse_continue(gni_lexer *lexer, int line)
{
    return parse_jump(lexer, GNI_NODE_CONTINUE, line);
}

static gni_node *parse_return(gni_lexer *lexer, int line)
{
    gni_node *value = at_statement_end(lexer) ? gni_js_nothing(lexer) : gni_js_expression(lexer);
    return finish(lexer, gni_node_create(lexer->syntax, GNI_NODE_RETURN, line, value, NULL));
}

static gni_node *parse_throw(gni_lexer *lexer, int line)
{
    return finish(lexer, gni_node_create(lexer->syntax, GNI_NODE_THROW, line, gni_js_expression(lexer), NULL));
}

static const struct {
    const char *keyword;
    gni_node *(*parse)(gni_lexer *lexer, int line);
} keyword_statements[] = {
    {"if", parse_if},       {"while", parse_while},       {"do", parse_do},
    {"for", parse_for},     {"switch", parse_switch},     {"function", gni_js_function_declaration},
    {"break", parse_break}, {"continue", parse_continue}, {"return", parse_return},
    {"throw", parse_throw},
};

static gni_node *choose_statement(gni_lexer *lexer)
{
    int line = lexer->line;
    for (size_t i = 0; i < GNI_LENGTH(keyword_statements); i++)
        if (gni_lex_accept(lexer, keyword_statements[i].keyword))
            return keyword_statements[i].parse(lexer, line);
    if (gni_lex_at(lexer, "{"))
        return gni_js_block(lexer);
    if (gni_lex_accept(lexer, ";"))
        return gni_js_nothing(lexer);
    if (at_declaration(lexer))
        return finish(lexer, parse_declarations(lexer));
    gni_node *node = gni_js_statement_beyond(lexer);
    if (node != NULL)
        return node;
    node = gni_js_expression(lexer);
    if (node->kind != GNI_NODE_NAME || !gni_lex_accept(lexer, ":"))
        return finish(lexer, node);
    node->kind = GNI_NODE_LABEL;
    return gni_node_append(lexer->syntax, node, parse_body(lexer));
}

static gni_node *parse_statement(gni_lexer *lexer)
{
    if (!gni_syntax_enter(lexer->syntax, lexer->line))
        return gni_js_nothing(lexer);
    gni_node *statement = choose_statement(lexer);
    gni_syntax_leave(lexer->syntax);
    return statement;
}

gni_node *gni_parse_javascript(gni_syntax *syntax, const char *text, int line)
{
    gni_lexer lexer = {.syntax = syntax, .end = text, .end_line = line};
    gni_lex_next(&lexer);
    gni_node *block = parse_statements(&lexer, GNI_NODE_BLOCK);
    if (lexer.kind != GNI_LEX_END)
        gni_lex_unexpected(&lexer, "a statement");
    free(lexer.string.items);
    syntax->is_whole = syntax->fault == GNI_FAULT_NONE;
    /* What follows such a construct is for a full engine to judge. */
    if (lexer.beyond != NULL && syntax->fault != GNI_FAULT_MEMORY) {
        syntax->fault = GNI_FAULT_NONE;
        gni_syntax_fail(syntax, GNI_FAULT_BEYOND_SUBSET, lexer.beyond_line, "%s", lexer.beyond);
    }
    return block;
}
