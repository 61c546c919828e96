#include "models/par/expression.h"

#include "base/compiler.h"
#include "base/number.h"

enum { TIGHTEST = GNI_C_UNARY + 1 };

static gni_c_syntax syntax_of(const pari_node *node)
{
    return node->op < GNI_C_OPERATORS ? gni_c_syntaxes[node->op] : (gni_c_syntax){node->name, TIGHTEST};
}

const pari_node *pari_make_node(gni_arena *arena, pari_node node)
{
    static const pari_node zero = {.op = PARI_NUMBER, .size = 1, .depth = 1};
    node.from_data = node.op == PARI_ELEMENT && !node.array->constant;
    node.size = node.depth = 1;
    for (size_t i = 0; i < GNI_LENGTH(node.operands) && node.operands[i] != NULL; i++) {
        const pari_node *operand = node.operands[i];
        node.from_data |= operand->from_data;
        node.size += operand->size;
        node.depth = operand->depth >= node.depth ? operand->depth + 1 : node.depth;
    }
    const pari_node *copy = gni_arena_copy(arena, &node, 1, sizeof node);
    return copy != NULL ? copy : &zero;
}

const pari_node *pari_substitute(gni_arena *arena, const pari_node *node, const pari_node *thread)
{
    if (node->op == PARI_THREAD)
        return thread;
    pari_node copy = *node;
    for (size_t i = 0; i < GNI_LENGTH(copy.operands) && copy.operands[i] != NULL; i++)
        copy.operands[i] = pari_substitute(arena, copy.operands[i], thread);
    return pari_make_node(arena, copy);
}

static void print_operand(gni_text *text, const char *before, const pari_node *node, int least_precedence,
                          const char *thread_name)
{
    bool bracketed = syntax_of(node).precedence < least_precedence;
    gni_text_add(text, before);
    gni_text_add(text, bracketed ? "(" : "");
    pari_print(text, node, thread_name);
    gni_text_add(text, bracketed ? ")" : "");
}

static void print_call(gni_text *text, const char *name, const pari_node *node, const char *thread_name)
{
    gni_text_add(text, name);
    print_operand(text, node->op == PARI_ELEMENT ? "[" : "(", node->operands[0], GNI_C_LOOSEST, thread_name);
    if (node->operands[1] != NULL)
        print_operand(text, ", ", node->operands[1], GNI_C_LOOSEST, thread_name);
    gni_text_add(text, node->op == PARI_ELEMENT ? "]" : ")");
}

void pari_print(gni_text *text, const pari_node *node, const char *thread_name)
{
    gni_c_syntax syntax = syntax_of(node);
    if (node->op == PARI_THREAD) {
        gni_text_add(text, thread_name);
    } else if (node->op == PARI_NUMBER) {
        gni_text_add(text, node->name != NULL ? node->name : gni_format_number(node->value).text);
    } else if (syntax.precedence == TIGHTEST) {
        print_call(text, node->op == PARI_ELEMENT ? node->array->name : node->name, node, thread_name);
    } else if (syntax.precedence == GNI_C_UNARY) {
        print_operand(text, syntax.sign, node->operands[0], TIGHTEST, thread_name);
    } else if (node->op == GNI_C_CHOICE) {
        print_operand(text, "", node->operands[0], GNI_C_LOOSEST + 1, thread_name);
        print_operand(text, " ? ", node->operands[1], GNI_C_LOOSEST, thread_name);
        print_operand(text, " : ", node->operands[2], GNI_C_LOOSEST, thread_name);
    } else {
        print_operand(text, "", node->operands[0], syntax.precedence, thread_name);
        gni_text_printf(text, " %s", syntax.sign);
        print_operand(text, " ", node->operands[1], syntax.precedence + 1, thread_name);
    }
}
