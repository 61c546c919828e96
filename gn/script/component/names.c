#include "gn/script/component/names.h"

#include "gn/script/syntax/ast.h"

bool gni_names_have(const gni_names *names, const char *name)
{
    return gni_map_find(&names->index, name, strlen(name)) != GNI_NOT_FOUND;
}

void gni_names_add(gni_names *names, const char *name, int line)
{
    if (gni_names_have(names, name))
        return;
    gni_name added = {gni_arena_string(&names->arena, name), line, names->latest};
    names->arena.failed |= added.text == NULL || !gni_map_set(&names->index, added.text, strlen(name), 0);
    if (!names->arena.failed)
        names->latest = gni_arena_copy(&names->arena, &added, 1, sizeof added);
}

void gni_names_release(gni_names *names)
{
    gni_map_release(&names->index);
    gni_arena_release(&names->arena);
}

/* The declarations whose scope is `scope`: in its inner blocks, only those made with `var`. */
static void add_declared(gni_names *names, const gni_node *scope, bool is_inner)
{
    for (const gni_node *node = scope->first; node != NULL; node = node->next) {
        if (node->kind == GNI_NODE_DECLARE && node->length > 0 && (!is_inner || node->binding == GNI_BIND_VAR))
            gni_names_add(names, node->text, node->line);
        else if (node->kind == GNI_NODE_SEQUENCE || !gni_node_is_expression(node))
            add_declared(names, node, is_inner || node->kind != GNI_NODE_SEQUENCE);
    }
}

typedef struct scope {
    gni_names declared;
    const struct scope *outer;
} scope;

static void add_if_undeclared(gni_names *names, const gni_node *target, const scope *inner)
{
    if (target->kind == GNI_NODE_VECTOR || target->kind == GNI_NODE_RECORD)
        for (const gni_node *part = target->first; part != NULL; part = part->next)
            add_if_undeclared(names, part, inner);
    if (target->kind != GNI_NODE_NAME)
        return;
    while (inner != NULL && !gni_names_have(&inner->declared, target->text))
        inner = inner->outer;
    if (inner == NULL)
        gni_names_add(names, target->text, target->line);
}

static void add_assigned(gni_names *names, const gni_node *node, const scope *outer)
{
    scope own = {.outer = outer};
    if (node->kind == GNI_NODE_FUNCTION || !gni_node_is_expression(node))
        add_declared(&own.declared, node, false);
    if (node->kind == GNI_NODE_ASSIGN || node->kind == GNI_NODE_FOR_IN || node->kind == GNI_NODE_FOR_OF)
        add_if_undeclared(names, node->first, &own);
    for (const gni_node *child = node->first; child != NULL; child = child->next)
        add_assigned(names, child, &own);
    names->arena.failed |= own.declared.arena.failed;
    gni_names_release(&own.declared);
}

void gni_names_add_globals(gni_names *names, const char *script, int line, bool in_attribute)
{
    static const char *const arguments[] = {"token", "absorber", "newcomer"};

    gni_syntax syntax = {0};
    scope given = {0};
    for (size_t i = 0; in_attribute && i < GNI_LENGTH(arguments); i++)
        gni_names_add(&given.declared, arguments[i], line);
    const gni_node *block = gni_parse_javascript(&syntax, script, line);
    if (syntax.is_whole && !in_attribute)
        add_declared(names, block, false);
    if (syntax.is_whole)
        add_assigned(names, block, &given);
    names->arena.failed |= syntax.fault == GNI_FAULT_MEMORY || given.declared.arena.failed;
    gni_names_release(&given.declared);
    gni_arena_release(&syntax.arena);
}
