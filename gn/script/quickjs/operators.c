/* QuickJS's operators know nothing of times or slips. Where the compiled subset's would do more, the source gets a call
 * of a function from prelude.js instead:
 *
 *     time - since >= 0.2    timed$[">="](time - since, 0.2, OPERATOR, SIDE)
 *     token.size + 1         checked$["+"](token.size, 1)
 */
#include "gn/script/quickjs/bridge.h"

#include "gn/script/flow.h"

#include <stdio.h>
#include <stdlib.h>

typedef struct edit {
    const char *at;
    size_t removed, serial;
    char text[24];
} edit;

typedef struct rewriting {
    const gni_program *program;
    GNI_ARRAY(edit) edits;
    bool failed;
} rewriting;

static bool may_be_object(const gni_node *node)
{
    return node->kind == GNI_NODE_MEMBER && strcmp(node->text, "length") != 0;
}

static bool may_be_number(const gni_node *node)
{
    return node->kind == GNI_NODE_MEMBER || (node->kind == GNI_NODE_CONSTANT && gni_is_number(node->value));
}

/* A call costs more than the operator, so sums of plain variables, as in loops, are left alone. */
static bool needs_check(const gni_node *node)
{
    if (node->operation != GNI_ADD && node->operation != GNI_EQUAL && node->operation != GNI_UNEQUAL)
        return node->operation == GNI_BIT_XOR;
    return (may_be_object(node->first) && may_be_number(node->last)) ||
           (may_be_number(node->first) && may_be_object(node->last));
}

static void add_edit(rewriting *work, const char *at, size_t removed, const char *text)
{
    edit added = {at, removed, work->edits.count, ""};
    snprintf(added.text, sizeof added.text, "%s", text);
    work->failed |= !GNI_PUSH(work->edits, added);
}

static void find_edits(rewriting *work, const gni_node *node)
{
    gni_time_side side = node->kind == GNI_NODE_BINARY ? gni_time_side_of(work->program, node) : GNI_NO_TIME;
    if (side == GNI_NO_TIME && !(node->kind == GNI_NODE_BINARY && needs_check(node))) {
        for (const gni_node *child = node->first; child != NULL; child = child->next)
            find_edits(work, child);
        return;
    }
    char text[sizeof(edit){0}.text];
    size_t length = 1 + (gni_is_comparison(node->operation) ? strspn(node->spelling + 1, "=") : 0);
    snprintf(text, sizeof text, " %s$[\"%.*s\"](", side != GNI_NO_TIME ? "timed" : "checked", (int)length % 4,
             node->spelling);
    add_edit(work, node->spelling - node->extent.before, 0, text);
    find_edits(work, node->first);
    add_edit(work, node->spelling, length, ",");
    find_edits(work, node->last);
    snprintf(text, sizeof text, ", %d, %d)", (uint8_t)node->operation, (uint8_t)side);
    add_edit(work, node->spelling + node->extent.after, 0, text);
}

static int compare_edits(const void *left, const void *right)
{
    const edit *a = left, *b = right;
    return (a->at != b->at ? a->at > b->at : a->serial > b->serial) ? 1 : -1;
}

void gni_js_spell_out_operators(gni_text *out, const gni_program *program, const char *text)
{
    gni_syntax syntax = {0};
    rewriting work = {.program = program};
    const gni_node *block = gni_parse_javascript(&syntax, text, 1);
    if (syntax.is_whole)
        find_edits(&work, block);
    if (work.edits.count > 0)
        qsort(work.edits.items, work.edits.count, sizeof(edit), compare_edits);
    for (size_t i = 0; i < work.edits.count; i++) {
        const edit *next = &work.edits.items[i];
        gni_text_append(out, text, (size_t)(next->at - text));
        gni_text_add(out, next->text);
        text = next->at + next->removed;
    }
    gni_text_add(out, text);
    out->failed |= work.failed || syntax.fault == GNI_FAULT_MEMORY;
    free(work.edits.items);
    gni_arena_release(&syntax.arena);
}

/* Takes two numbers, then the operator and the side. */
static gn_value operate(const gni_call *call)
{
    const gn_value *given = call->arguments;
    double code = gni_as_number(given[2]), side = gni_as_number(given[3]);
    if (!(code > GNI_NO_OPERATOR && code < GNI_IN))
        return GNI_UNDEFINED;
    gni_operator operation = (gni_operator)code;
    double x = gni_as_number(given[0]), y = gni_as_number(given[1]);
    if (side == GNI_NO_TIME || isunordered(x, y))
        return gni_apply_binary(call->vm, operation, given[0], given[1]);
    if (gni_is_comparison(operation))
        return gni_apply_binary(call->vm, operation, gni_number(gni_sim_align_time(call->vm->sim, x, y)), given[1]);
    return gn_number(side == GNI_TIME_ON_LEFT ? gni_calculate_with_time(call->vm->sim, operation, x, y)
                                              : gni_calculate_with_time(call->vm->sim, operation, y, x));
}

const gni_builtin gni_js_operate = GNI_FUNCTION("operate", 4, 4, operate);
