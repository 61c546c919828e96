/* Parsing what full JavaScript has beyond the subset. QuickJS judges its syntax, so the tree only has to keep the
 * declarations and expressions inside it, for the search for slips. */
#include "gn/script/js/parser.h"

static gni_node *wrap(gni_lexer *lexer, gni_node *part)
{
    return gni_node_create(lexer->syntax, GNI_NODE_BEYOND, part != NULL ? part->line : lexer->line, part, NULL);
}

bool gni_js_accept_star(gni_lexer *lexer)
{
    bool found = gni_lex_accept_beyond(lexer, "*", "a generator function");
    lexer->has_generator |= found;
    return found;
}

static void declare_pattern(gni_lexer *lexer, gni_node *list, gni_binding binding, const gni_node *pattern)
{
    if (pattern->kind == GNI_NODE_NAME)
        gni_node_append(lexer->syntax, list, gni_node_declaration(lexer->syntax, binding, pattern, NULL));
    for (const gni_node *part = pattern->first; part != NULL;
         part = pattern->kind == GNI_NODE_ASSIGN ? NULL : part->next)
        declare_pattern(lexer, list, binding, part);
}

void gni_js_declare(gni_lexer *lexer, gni_node *list, gni_binding binding, const gni_node *target, gni_node *value)
{
    if (target->kind == GNI_NODE_NAME) {
        gni_node_append(lexer->syntax, list, gni_node_declaration(lexer->syntax, binding, target, value));
        return;
    }
    /* The whole comes first, without a name, so that no part is taken for a function's first argument. */
    gni_node whole = {.line = target->line, .text = ""};
    gni_node_append(lexer->syntax, list, gni_node_declaration(lexer->syntax, binding, &whole, value));
    declare_pattern(lexer, list, binding, target);
}

static gni_node *parse_class_member(gni_lexer *lexer)
{
    gni_js_key(lexer);
    if (gni_lex_at(lexer, "("))
        return gni_js_function(lexer, NULL);
    if (gni_lex_at(lexer, "{"))
        return gni_js_block(lexer);
    return gni_lex_accept(lexer, "=") ? gni_js_assignment(lexer) : NULL;
}

/* From just after its name. */
static gni_node *parse_class(gni_lexer *lexer)
{
    gni_node *node = wrap(lexer, gni_lex_accept(lexer, "extends") ? gni_js_postfix(lexer) : NULL);
    gni_lex_expect(lexer, "{");
    while (lexer->syntax->fault == GNI_FAULT_NONE && !gni_lex_accept(lexer, "}"))
        if (!gni_lex_accept(lexer, ";"))
            gni_node_append(lexer->syntax, node, parse_class_member(lexer));
    return node;
}

/* From just after the word. */
static gni_node *parse_async(gni_lexer *lexer)
{
    gni_node *function = gni_js_assignment(lexer);
    function->is_resumable = true;
    return function;
}

gni_node *gni_js_operand_beyond(gni_lexer *lexer)
{
    static const char *const words[][2] = {{"this", "'this'"},     {"super", "'super'"},   {"with", "'with'"},
                                           {"import", "'import'"}, {"export", "'export'"}, {"debugger", "'debugger'"}};
    for (size_t i = 0; i < GNI_LENGTH(words); i++)
        if (gni_lex_accept_beyond(lexer, words[i][0], words[i][1]))
            return wrap(lexer, NULL);
    if (gni_lex_at(lexer, "/") || gni_lex_at(lexer, "/=")) {
        gni_lex_note_beyond(lexer, "a regular expression");
        gni_lex_skip_pattern(lexer);
        return wrap(lexer, NULL);
    }
    if (gni_lex_accept_beyond(lexer, "class", "a class")) {
        if (!gni_lex_at(lexer, "{") && !gni_lex_at(lexer, "extends"))
            gni_js_name(lexer);
        return parse_class(lexer);
    }
    if (gni_lex_accept_beyond(lexer, "async", "'async'"))
        return parse_async(lexer);
    if (gni_lex_accept_beyond(lexer, "await", "'await'"))
        return wrap(lexer, gni_js_postfix(lexer));
    if (gni_lex_accept_beyond(lexer, "...", "spreading with '...'"))
        return wrap(lexer, gni_js_assignment(lexer));
    if (!lexer->has_generator || !gni_lex_accept(lexer, "yield"))
        return NULL;
    gni_lex_accept(lexer, "*");
    bool is_bare = lexer->after_newline || (lexer->kind == GNI_LEX_SYMBOL && strchr(";,)]}", *lexer->start) != NULL);
    return wrap(lexer, is_bare ? NULL : gni_js_assignment(lexer));
}

static gni_node *parse_try(gni_lexer *lexer)
{
    gni_syntax *syntax = lexer->syntax;
    gni_node *parts = gni_node_leaf(syntax, GNI_NODE_BLOCK, lexer->line);
    gni_node_append(syntax, parts, gni_js_block(lexer));
    if (gni_lex_accept(lexer, "catch")) {
        gni_node *handler = gni_node_leaf(syntax, GNI_NODE_BLOCK, lexer->line);
        if (gni_lex_accept(lexer, "(")) {
            gni_js_declare(lexer, handler, GNI_BIND_LET, gni_js_name(lexer), NULL);
            gni_lex_expect(lexer, ")");
        }
        gni_node_append(syntax, parts, gni_node_append(syntax, handler, gni_js_block(lexer)));
    }
    return gni_lex_accept(lexer, "finally") ? gni_node_append(syntax, parts, gni_js_block(lexer)) : parts;
}

gni_node *gni_js_statement_beyond(gni_lexer *lexer)
{
    if (gni_lex_accept_beyond(lexer, "try", "'try'"))
        return parse_try(lexer);
    if (gni_lex_accept_beyond(lexer, "class", "a class")) {
        gni_node *list = gni_node_leaf(lexer->syntax, GNI_NODE_SEQUENCE, lexer->line), *name = gni_js_name(lexer);
        gni_js_declare(lexer, list, GNI_BIND_LET, name, parse_class(lexer));
        return list;
    }
    if (!gni_lex_accept_beyond(lexer, "async", "'async'"))
        return NULL;
    if (!gni_lex_accept(lexer, "function"))
        return parse_async(lexer);
    gni_node *declaration = gni_js_function_declaration(lexer, lexer->line);
    if (declaration->first != NULL)
        declaration->first->is_resumable = true;
    return declaration;
}
