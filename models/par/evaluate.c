#include "models/par/expression.h"

#include "base/compiler.h"
#include "base/error.h"

#include <stdlib.h>

static GNI_COLD int32_t fault(pari_scope *scope, const pari_node *node, int64_t culprit)
{
    if (scope->fault == NULL) {
        scope->fault = node;
        scope->culprit = (int32_t)culprit;
    }
    return 0;
}

int32_t pari_index(const pari_node *element, pari_scope *scope)
{
    int32_t index = pari_evaluate(element->operands[0], scope);
    if (index < 0 || index >= element->array->length)
        fault(scope, element, index);
    return scope->fault == NULL ? index : -1;
}

static int32_t read_element(const pari_node *node, pari_scope *scope)
{
    if (!node->array->constant && scope->cells[node->read] != PARI_NO_CELL)
        return scope->memory[scope->cells[node->read]];
    int32_t index = pari_index(node, scope);
    return index >= 0 ? node->array->initial[index] : 0;
}

static int32_t apply(const pari_node *node, int32_t a, int32_t b, pari_scope *scope)
{
    if (node->op == PARI_ABS)
        return (int32_t)llabs(a);
    if (node->op == PARI_MIN || node->op == PARI_MAX)
        return (a < b) == (node->op == PARI_MIN) ? a : b;
    return gni_c_objection(node->op, b) == NULL ? gni_c_calculate(node->op, a, b) : fault(scope, node, b);
}

int32_t pari_evaluate(const pari_node *node, pari_scope *scope)
{
    const pari_node *const *operands = node->operands;
    switch (node->op) {
    case PARI_NUMBER:
        return node->value;
    case PARI_THREAD:
        return scope->thread;
    case PARI_ELEMENT:
        return read_element(node, scope);
    case GNI_C_CHOICE:
        return pari_evaluate(operands[pari_evaluate(operands[0], scope) ? 1 : 2], scope);
    case GNI_C_BOTH:
        return pari_evaluate(operands[0], scope) && pari_evaluate(operands[1], scope);
    case GNI_C_EITHER:
        return pari_evaluate(operands[0], scope) || pari_evaluate(operands[1], scope);
    default: {
        int32_t first = pari_evaluate(operands[0], scope);
        return apply(node, first, operands[1] != NULL ? pari_evaluate(operands[1], scope) : 0, scope);
    }
    }
}

gn_status pari_fail(const pari_scope *scope, const char *thread_name, gn_status status, gn_origin origin,
                    gn_error *error)
{
    const pari_node *node = scope->fault;
    gni_text text = {0};
    if (thread_name != NULL)
        gni_text_printf(&text, "for %s = %d, ", thread_name, scope->thread);
    pari_print(&text, node, thread_name);
    if (node->op == PARI_ELEMENT)
        gni_text_printf(&text, " is %s[%d], but its indices go from 0 to %d%s", node->array->name, scope->culprit,
                        node->array->length - 1,
                        node->operands[0]->op == GNI_C_REMAINDER && scope->culprit < 0
                            ? "; '%' keeps the sign as in C, and 'mod' does not"
                            : "");
    else if (node->op == GNI_C_SHL || node->op == GNI_C_SHR)
        gni_text_printf(&text, " shifts by %d, which is not from 0 to 31", scope->culprit);
    else
        gni_text_add(&text, " is a division by zero");
    gni_fail_at(error, status, origin, "%s", gni_text_string(&text));
    free(text.items);
    return status;
}
