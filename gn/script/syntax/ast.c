#include "gn/script/syntax/ast.h"

#include <stdarg.h>
#include <stdio.h>

void gni_syntax_fail(gni_syntax *syntax, gni_fault fault, int line, const char *format, ...)
{
    if (syntax->fault != GNI_FAULT_NONE)
        return;
    syntax->fault = fault;
    syntax->line = line;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(syntax->message, sizeof syntax->message, format, arguments);
    va_end(arguments);
}

static void check_nesting(gni_syntax *syntax, int nesting, int line)
{
    if (nesting > GNI_MAX_NESTING)
        gni_syntax_fail(syntax, GNI_FAULT_MISTAKE, line, "the code is nested more than %d deep", GNI_MAX_NESTING);
}

bool gni_syntax_enter(gni_syntax *syntax, int line)
{
    check_nesting(syntax, syntax->nesting + 1, line);
    syntax->nesting += syntax->fault == GNI_FAULT_NONE;
    return syntax->fault == GNI_FAULT_NONE;
}

void gni_syntax_leave(gni_syntax *syntax)
{
    syntax->nesting--;
}

static gni_node *spare_node(gni_syntax *syntax, int line)
{
    gni_syntax_fail(syntax, GNI_FAULT_MEMORY, line, "out of memory");
    syntax->spare = (gni_node){.text = ""};
    return &syntax->spare;
}

gni_node *gni_node_leaf(gni_syntax *syntax, gni_node_kind kind, int line)
{
    gni_node *node = gni_arena_alloc(&syntax->arena, 1, sizeof *node);
    if (node == NULL)
        return spare_node(syntax, line);
    node->kind = kind;
    node->line = line;
    return node;
}

gni_node *gni_node_append(gni_syntax *syntax, gni_node *parent, gni_node *child)
{
    if (child == NULL || syntax->fault != GNI_FAULT_NONE)
        return parent;
    *(parent->last != NULL ? &parent->last->next : &parent->first) = child;
    parent->last = child;
    parent->count++;
    if (parent->height <= child->height)
        parent->height = (uint16_t)(child->height + 1);
    check_nesting(syntax, parent->height, child->line);
    return parent;
}

gni_node *gni_node_create(gni_syntax *syntax, gni_node_kind kind, int line, gni_node *first, gni_node *second)
{
    return gni_node_append(syntax, gni_node_append(syntax, gni_node_leaf(syntax, kind, line), first), second);
}

gni_node *gni_node_constant(gni_syntax *syntax, int line, gn_value value)
{
    gni_node *node = gni_node_leaf(syntax, GNI_NODE_CONSTANT, line);
    node->value = value;
    return node;
}

gni_node *gni_node_named(gni_syntax *syntax, gni_node_kind kind, int line, const char *text, size_t length)
{
    const char *copy = gni_arena_substring(&syntax->arena, text, length);
    if (copy == NULL)
        return spare_node(syntax, line);
    gni_node *node = gni_node_leaf(syntax, kind, line);
    node->text = copy;
    node->length = length;
    return node;
}

gni_node *gni_node_operation(gni_syntax *syntax, gni_node_kind kind, gni_operator operation, int line, gni_node *left,
                             gni_node *right)
{
    gni_node *node = gni_node_create(syntax, kind, line, left, right);
    node->operation = operation;
    return node;
}

gni_node *gni_node_declaration(gni_syntax *syntax, gni_binding binding, const gni_node *name, gni_node *value)
{
    gni_node *node = gni_node_named(syntax, GNI_NODE_DECLARE, name->line, name->text, name->length);
    node->binding = binding;
    return gni_node_append(syntax, node, value != NULL ? value : gni_node_leaf(syntax, GNI_NODE_EMPTY, name->line));
}

bool gni_node_is(const gni_node *node, gni_node_kind kind, const char *text)
{
    return node->kind == kind && strcmp(node->text, text) == 0;
}

bool gni_node_is_expression(const gni_node *node)
{
    if (node->kind == GNI_NODE_CONDITIONAL)
        return gni_node_is_expression(node->first->next) && gni_node_is_expression(node->last);
    if (node->kind == GNI_NODE_SEQUENCE)
        return node->last != NULL && gni_node_is_expression(node->last);
    return node->kind != GNI_NODE_EMPTY && node->kind < GNI_NODE_BLOCK;
}

bool gni_node_may_have_effect(const gni_node *node)
{
    bool found = node->kind == GNI_NODE_CALL || node->kind == GNI_NODE_ASSIGN || node->kind == GNI_NODE_POSTFIX ||
                 node->kind == GNI_NODE_DELETE || node->kind == GNI_NODE_BEYOND;
    for (const gni_node *child = node->first; child != NULL && !found; child = child->next)
        found = gni_node_may_have_effect(child);
    return found;
}
