/* Generating code for calls. */
#include "gn/script/compile/compiler.h"

static const gni_builtin *const primitive_tables[] = {gni_gntcfl_primitives, gni_math_members, gni_distributions};

/* Puts `count` nodes in registers that follow one another, and gives the first. */
static unsigned compile_row(gni_compiler *c, gni_node *node, size_t count)
{
    unsigned first = c->unit->registers;
    for (; count > 0; count--, node = node->next)
        gni_compile_into(c, node, gni_take_register(c));
    return first;
}

static void reserve_link(gni_compiler *c)
{
    for (int i = 0; i < GNI_LINK_REGISTERS; i++)
        gni_take_register(c);
}

static void check_count(gni_compiler *c, const gni_node *call, const char *name, size_t least, size_t most,
                        size_t count)
{
    if (count >= least && count <= most)
        return;
    size_t bound = count < least ? least : most;
    gni_complain(c, GNI_FAULT_MISTAKE, call->line, "'%s' takes %s%zu argument%s, not %zu", name,
                 least == most   ? ""
                 : count < least ? "at least "
                                 : "at most ",
                 bound, bound == 1 ? "" : "s", count);
}

void gni_compile_builtin(gni_compiler *c, const gni_node *node, const gni_builtin *builtin, gni_node *first,
                         size_t count, unsigned target)
{
    if (builtin->access == GNI_CALLED)
        check_count(c, node, builtin->name, builtin->least, builtin->most == GNI_ANY_COUNT ? SIZE_MAX : builtin->most,
                    count);
    gni_emit_builtin(c, node, builtin, count == 1 ? gni_compile_value(c, first) : compile_row(c, first, count), count,
                     target);
}

void gni_emit_builtin(gni_compiler *c, const gni_node *node, const gni_builtin *builtin, unsigned row, size_t count,
                      unsigned target)
{
    bool is_math = builtin->run == gni_call_math && builtin->unary != NULL && count == 1;
    gni_instruction *call = gni_emit(c, node, is_math ? GNI_OP_CALL_MATH : GNI_OP_CALL_BUILTIN, target, row);
    call->c = (uint16_t)count;
    call->builtin = builtin;
}

static void compile_method_call(gni_compiler *c, gni_node *node, unsigned target)
{
    gni_node *callee = node->first;
    gni_spell_out_default(c, callee);
    unsigned object = compile_row(c, callee->first, 1);
    compile_row(c, callee->next, node->count - 1);
    const gni_member_use *use = gni_intern_member(c, callee);
    if (use == NULL)
        return;
    gni_instruction *call = gni_emit(c, callee, GNI_OP_CALL_METHOD, target, object);
    call->c = (uint16_t)(node->count - 1);
    call->member = &use->member;

    bool is_known = use->defined || gni_find_builtin(gni_math_members, callee->text) != NULL ||
                    gni_find_builtin(gni_net_members, callee->text) != NULL;
    for (gni_kind kind = 0; kind < GNI_KIND_COUNT; kind++)
        is_known |= use->member.by_kind[kind] != NULL;
    if (!is_known)
        gni_allocated(c, GNI_PUSH(c->doubts, ((gni_doubt){{c->file, callee->line}, .method = use})));
}

void gni_compile_call(gni_compiler *c, gni_node *node, unsigned target)
{
    gni_node *callee = node->first;
    const gni_builtin *builtin = gni_known_builtin(c, callee);
    if (builtin != NULL && builtin->run != NULL) {
        gni_compile_builtin(c, node, builtin, callee->next, node->count - 1, target);
    } else if (callee->kind == GNI_NODE_MEMBER) {
        compile_method_call(c, node, target);
    } else {
        if (callee->kind == GNI_NODE_NAME)
            callee->binding = GNI_BIND_FUNCTION;
        reserve_link(c);
        gni_emit(c, node, GNI_OP_CALL, target, compile_row(c, callee, node->count))->c = (uint16_t)(node->count - 1);
    }
}

static void report_unknown_form(gni_compiler *c, gni_node *form)
{
    gni_suggestion suggestion = {.wanted = form->text};
    gni_suggest_functions(c, &suggestion);
    for (size_t i = 0; i < GNI_LENGTH(primitive_tables); i++)
        gni_suggest_builtins(&suggestion, primitive_tables[i]);
    gni_complain(c, GNI_FAULT_MISTAKE, form->line, "unknown function '%s'%s", form->text, suggestion.hint);
    compile_row(c, form->first, form->count);
}

static void call_defined(gni_compiler *c, gni_node *form, const gni_routine *routine, unsigned target)
{
    check_count(c, form, form->text, routine->parameter_count, routine->parameter_count, form->count);
    reserve_link(c);
    unsigned slot = gni_take_register(c);
    gni_emit_load(c, form, slot, gni_handle(GNI_KIND_ROUTINE, routine->index));
    compile_row(c, form->first, form->count);
    gni_emit(c, form, GNI_OP_CALL, target, slot)->c = (uint16_t)form->count;
}

void gni_compile_form(gni_compiler *c, gni_node *node, unsigned target)
{
    const gni_routine *routine = gni_find_function(c, node->text, node->length);
    if (routine != NULL) {
        call_defined(c, node, routine, target);
        return;
    }
    const gni_builtin *primitive = NULL;
    for (size_t i = 0; primitive == NULL && i < GNI_LENGTH(primitive_tables); i++)
        primitive = gni_find_builtin(primitive_tables[i], node->text);
    bool is_access = strcmp(node->text, node->count == 2 ? "get-named" : "set-named") == 0;
    if (primitive == NULL)
        report_unknown_form(c, node);
    else if (is_access && node->count == primitive->least && node->first->next->kind == GNI_NODE_TEXT)
        gni_compile_named(c, node, target);
    else
        gni_compile_builtin(c, node, primitive, node->first, node->count, target);
}
