/* Generating code for functions, and setting up their variables and those of blocks. */
#include "gn/script/compile/compiler.h"

#include <stdlib.h>

void gni_each_var(gni_compiler *c, gni_node *node, gni_declarer *declare)
{
    if (node->kind == GNI_NODE_DECLARE && node->binding == GNI_BIND_VAR)
        declare(c, node);
    for (gni_node *child = node->first; child != NULL && node->kind != GNI_NODE_FUNCTION; child = child->next)
        gni_each_var(c, child, declare);
}

void gni_each_declaration(gni_compiler *c, gni_node *owner, gni_declarer *declare)
{
    for (gni_node *child = owner->first; child != NULL; child = child->next) {
        if (child->kind == GNI_NODE_DECLARE && child->binding != GNI_BIND_VAR)
            declare(c, child);
        else if (child->kind == GNI_NODE_SEQUENCE || child->kind == GNI_NODE_CASE)
            gni_each_declaration(c, child, declare);
    }
}

static void declare_local(gni_compiler *c, gni_node *node)
{
    gni_variable earlier = gni_find_variable(c, node->text);
    if (earlier.storage == GNI_IN_LOCAL && earlier.local >= c->unit->locals.items + c->unit->scope_start) {
        if (gni_is_lexical(node->binding) || gni_is_lexical(earlier.local->binding))
            gni_complain(c, GNI_FAULT_MISTAKE, node->line, "'%s' is already declared", node->text);
        return;
    }
    const gni_local *local = gni_add_local(c, node->text, node->binding);
    /* Only in a switch can the declaration of a `let` be jumped over. */
    if (local != NULL && (local->boxed || node->binding == GNI_BIND_VAR || c->unit->in_switch))
        gni_emit_load(c, node, local->location, GNI_UNDEFINED);
    gni_box_local(c, node, local);
}

static void define_function(gni_compiler *c, gni_node *node)
{
    if (node->binding != GNI_BIND_FUNCTION)
        return;
    unsigned registers = c->unit->registers;
    gni_store_variable(c, node, gni_compile_value(c, node->first));
    c->unit->registers = registers;
}

static void declare_block(gni_compiler *c, gni_node *owner)
{
    c->unit->in_switch = owner->kind == GNI_NODE_SWITCH;
    gni_each_declaration(c, owner, declare_local);
    gni_each_declaration(c, owner, define_function);
}

gni_scope gni_open_scope(gni_compiler *c, gni_node *owner)
{
    gni_scope scope = {c->unit->locals.count, c->unit->registers};
    c->unit->scope_start = scope.locals;
    declare_block(c, owner);
    return scope;
}

void gni_close_scope(gni_compiler *c, gni_scope scope)
{
    gni_drop_locals(c, scope.locals);
    c->unit->registers = scope.registers;
}

static void find_shared_names(gni_compiler *c, const gni_node *parent, bool in_function)
{
    for (const gni_node *node = parent->first; node != NULL; node = node->next) {
        if (in_function && node->kind == GNI_NODE_NAME)
            gni_allocated(c, gni_map_set(&c->unit->shared, node->text, node->length, 0));
        find_shared_names(c, node, in_function || node->kind == GNI_NODE_FUNCTION);
    }
}

gni_routine *gni_add_routine(gni_compiler *c, const char *name)
{
    gni_program *program = c->program;
    gni_routine *routine = gni_arena_alloc(&program->arena, 1, sizeof *routine);
    if (!gni_allocated(c, routine != NULL && GNI_PUSH(program->routines, routine)))
        return NULL;
    routine->index = (gn_index)program->routines.count - 1;
    routine->is_inline = c->is_inline;
    routine->name = gni_arena_string(&program->arena, name);
    routine->file = c->file;
    return routine;
}

static void begin_unit(gni_compiler *c, gni_unit *unit, const gni_node *node)
{
    *unit = (gni_unit){.outer = c->unit, .frame_size = 2};
    c->unit = unit;
    find_shared_names(c, node, false);
}

/* Leaves the unit's captures for the caller to free. */
static void finish_unit(gni_compiler *c, gni_node *body, gni_routine *routine)
{
    gni_unit *unit = c->unit;
    for (gni_node *statement = body->first; statement != NULL; statement = statement->next)
        gni_compile_statement(c, statement);
    gni_emit(c, body, GNI_OP_END, 0, 0);

    routine->code = gni_arena_copy(&c->program->arena, unit->code.items, unit->code.count, sizeof *routine->code);
    routine->length = (uint32_t)unit->code.count;
    routine->frame_size = unit->frame_size;
    if (unit->frame_size > GNI_MAX_REGISTERS)
        gni_complain(c, GNI_FAULT_MISTAKE, body->line, "a function may have at most %d variables and arguments in use",
                     GNI_MAX_REGISTERS);
    else if (c->program->largest_frame < unit->frame_size)
        c->program->largest_frame = unit->frame_size;

    c->unit = unit->outer;
    free(unit->code.items);
    free(unit->locals.items);
    gni_map_release(&unit->innermost);
    gni_map_release(&unit->shared);
}

static void compile_default_argument(gni_compiler *c, gni_node *parameter)
{
    unsigned registers = c->unit->registers;
    gni_node name = {.kind = GNI_NODE_NAME, .line = parameter->line, .text = parameter->text};
    gni_node undefined = {.kind = GNI_NODE_EMPTY, .line = parameter->line};
    gni_jumps given = {0};
    gni_compile_operation(c, GNI_IDENTICAL, false, gni_compile_value(c, &name), &undefined)->opcode +=
        GNI_OP_JUMP_LESS - GNI_OP_LESS;
    gni_defer_jump(c, &given);
    gni_compile_statement(c, parameter);
    gni_land(c, given);
    c->unit->registers = registers;
}

static void declare_parameters(gni_compiler *c, gni_node *function)
{
    for (gni_node *parameter = function->first->first; parameter != NULL; parameter = parameter->next) {
        gni_local *local = gni_add_local(c, parameter->text, GNI_BIND_VAR);
        if (local != NULL)
            local->is_parameter = true;
        gni_box_local(c, parameter, local);
    }
    /* A function expression may call itself by its name. */
    if (function->text != NULL && function->binding != GNI_BIND_FUNCTION &&
        gni_find_variable(c, function->text).storage != GNI_IN_LOCAL) {
        const gni_local *self = gni_add_local(c, function->text, GNI_BIND_FUNCTION);
        gni_emit(c, function, GNI_OP_CALLEE, self != NULL ? self->location : 0, 0);
        gni_box_local(c, function, self);
    }
    for (gni_node *parameter = function->first->first; parameter != NULL; parameter = parameter->next)
        if (parameter->first->kind != GNI_NODE_EMPTY)
            compile_default_argument(c, parameter);
}

static void compile_unit(gni_compiler *c, gni_unit *unit, gni_node *function, gni_routine *routine)
{
    routine->parameter_count = (uint32_t)function->first->count;
    begin_unit(c, unit, function);
    declare_parameters(c, function);
    gni_each_var(c, function->last, declare_local);
    declare_block(c, function->last);
    finish_unit(c, function->last, routine);
}

void gni_compile_routine(gni_compiler *c, gni_node *function, gni_routine *routine)
{
    gni_unit unit;
    compile_unit(c, &unit, function, routine);
    free(unit.captures.items);
}

void gni_compile_opening(gni_compiler *c, gni_node *block, gni_routine *routine)
{
    gni_unit unit;
    begin_unit(c, &unit, block);
    finish_unit(c, block, routine);
    free(unit.captures.items);
}

void gni_compile_closure(gni_compiler *c, gni_node *function, unsigned target)
{
    gni_routine *routine = gni_add_routine(c, function->text);
    if (routine == NULL)
        return;
    gni_unit unit;
    compile_unit(c, &unit, function, routine);
    unsigned boxes = c->unit->registers;
    for (size_t i = 0; i < unit.captures.count; i++)
        gni_load_box(c, function, unit.captures.items[i], gni_take_register(c));
    if (unit.captures.count == 0) {
        gni_emit_load(c, function, target, gni_handle(GNI_KIND_ROUTINE, routine->index));
    } else {
        gni_instruction *closure = gni_emit(c, function, GNI_OP_CLOSURE, target, boxes);
        closure->c = (uint16_t)unit.captures.count;
        closure->routine = routine;
    }
    free(unit.captures.items);
}
