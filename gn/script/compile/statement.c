/* Generating code for statements. */
#include "gn/script/compile/compiler.h"

/* A loop, a switch or a label. */
typedef struct gni_exit {
    struct gni_exit *outer;
    const gni_node *node;
    gni_jumps breaks, continues;
} gni_exit;

static bool is_loop(const gni_node *node)
{
    return node->kind >= GNI_NODE_FOR && node->kind <= GNI_NODE_FOR_OF;
}

static void open_exit(gni_compiler *c, gni_exit *way_out, const gni_node *node)
{
    *way_out = (gni_exit){.outer = c->unit->exits, .node = node};
    c->unit->exits = way_out;
}

static void close_exit(gni_compiler *c, const gni_exit *way_out)
{
    gni_land(c, way_out->breaks);
    c->unit->exits = way_out->outer;
}

static gni_exit *find_exit(const gni_compiler *c, const gni_node *jump)
{
    bool breaks = jump->kind == GNI_NODE_BREAK;
    gni_exit *labelled = NULL; /* The statement that the labels seen last belong to, if it is a loop. */
    for (gni_exit *way_out = c->unit->exits; way_out != NULL; way_out = way_out->outer) {
        const gni_node *node = way_out->node;
        if (node->kind != GNI_NODE_LABEL) {
            if (jump->text == NULL && (breaks || is_loop(node)))
                return way_out;
            labelled = is_loop(node) ? way_out : NULL;
            continue;
        }
        if (!is_loop(node->first) && node->first->kind != GNI_NODE_LABEL)
            labelled = NULL;
        if (jump->text != NULL && strcmp(node->text, jump->text) == 0)
            return breaks ? way_out : labelled;
    }
    return NULL;
}

static void compile_jump(gni_compiler *c, const gni_node *node)
{
    bool breaks = node->kind == GNI_NODE_BREAK;
    gni_exit *way_out = find_exit(c, node);
    if (way_out != NULL)
        gni_emit_jump(c, node, breaks ? &way_out->breaks : &way_out->continues);
    else
        gni_complain(c, GNI_FAULT_MISTAKE, node->line, "syntax error: this '%s' is not inside a loop%s",
                     breaks ? "break" : "continue", node->text != NULL ? " with that label" : "");
}

static void compile_if(gni_compiler *c, gni_node *node)
{
    gni_jumps otherwise = {0}, end = {0};
    gni_compile_branch(c, node->first, false, &otherwise);
    gni_compile_statement(c, node->first->next);
    if (node->last->kind > GNI_NODE_CONSTANT)
        gni_emit_jump(c, node, &end);
    gni_land(c, otherwise);
    gni_compile_statement(c, node->last);
    gni_land(c, end);
}

static size_t begin_turn(gni_compiler *c, const gni_node *loop)
{
    gni_emit(c, loop, GNI_OP_TURN, 0, 0);
    return c->unit->code.count - 1;
}

static void end_turn(gni_compiler *c, size_t turn, gni_jumps again)
{
    gni_land_at(c, again, turn);
    if (!c->out_of_memory)
        c->unit->code.items[turn].index = (int32_t)gni_cost_of(c->unit->code.count - turn);
}

/* Each turn has its own `let` variables, which only matters to closures. */
static void renew_boxes(gni_compiler *c, const gni_node *loop, gni_scope scope)
{
    for (size_t i = scope.locals; i < c->unit->locals.count; i++) {
        const gni_local *local = &c->unit->locals.items[i];
        if (local->boxed)
            gni_emit(c, loop, GNI_OP_GET_BOX, local->location, local->location);
        gni_box_local(c, loop, local);
    }
}

static void compile_for(gni_compiler *c, gni_node *node)
{
    gni_node *start = node->first, *test = start->next, *update = test->next;
    gni_scope scope = gni_open_scope(c, start);
    gni_compile_statement(c, start);
    gni_jumps to_test = {0}, again = {0};
    if (node->kind == GNI_NODE_FOR)
        gni_emit_jump(c, node, &to_test);

    gni_exit way_out;
    open_exit(c, &way_out, node);
    size_t turn = begin_turn(c, node);
    gni_compile_statement(c, node->last);
    gni_land(c, way_out.continues);
    renew_boxes(c, node, scope);
    gni_compile_statement(c, update);
    gni_land(c, to_test);
    gni_compile_branch(c, test, true, &again);
    end_turn(c, turn, again);
    close_exit(c, &way_out);
    gni_close_scope(c, scope);
}

static void compile_for_each(gni_compiler *c, gni_node *node)
{
    unsigned items = gni_take_register(c), position = gni_take_register(c);
    unsigned subject = gni_take_register(c), item = gni_take_register(c);
    gni_compile_into(c, node->first->next, subject);
    gni_emit_builtin(c, node, node->kind == GNI_NODE_FOR_IN ? &gni_syntax_for_in : &gni_syntax_for_of, subject, 1,
                     items);
    gni_emit_load(c, node, position, gni_number(0));

    gni_exit way_out;
    open_exit(c, &way_out, node);
    gni_emit_jump(c, node, &way_out.continues);
    size_t turn = begin_turn(c, node);
    if (node->kind == GNI_NODE_FOR_IN) {
        /* A field that an earlier turn has deleted is passed over. */
        unsigned is_there = gni_take_register(c);
        gni_emit_builtin(c, node, &gni_syntax_still_has, subject, 2, is_there);
        gni_emit(c, node, GNI_OP_JUMP_IF, false, is_there);
        gni_defer_jump(c, &way_out.continues);
    }
    gni_scope scope = gni_open_scope(c, node);
    gni_compile_store(c, node->first, item);
    gni_compile_statement(c, node->last);
    gni_close_scope(c, scope);
    gni_land(c, way_out.continues);
    gni_jumps again = {0};
    gni_emit(c, node, GNI_OP_NEXT, item, items);
    gni_defer_jump(c, &again);
    end_turn(c, turn, again);
    close_exit(c, &way_out);
}

static void compile_switch(gni_compiler *c, gni_node *node)
{
    gni_jumps *entries = gni_arena_alloc(&c->arena, node->count, sizeof *entries), *entry = entries;
    if (!gni_allocated(c, entries != NULL))
        return;
    unsigned subject = gni_take_register(c);
    gni_compile_into(c, node->first, subject);
    gni_scope scope = gni_open_scope(c, node);
    gni_exit way_out;
    open_exit(c, &way_out, node);

    gni_jumps *otherwise = &way_out.breaks;
    unsigned registers = c->unit->registers;
    for (gni_node *arm = node->first->next; arm != NULL; arm = arm->next, entry++) {
        if (arm->first->kind == GNI_NODE_EMPTY) {
            otherwise = entry;
            continue;
        }
        gni_compile_operation(c, GNI_IDENTICAL, true, subject, arm->first)->opcode += GNI_OP_JUMP_LESS - GNI_OP_LESS;
        gni_defer_jump(c, entry);
        c->unit->registers = registers;
    }
    gni_emit_jump(c, node, otherwise);
    for (gni_node *arm = node->first->next; arm != NULL; arm = arm->next) {
        gni_land(c, *entries++);
        gni_compile_statement(c, arm->last);
    }
    close_exit(c, &way_out);
    gni_close_scope(c, scope);
}

static void compile_declaration(gni_compiler *c, gni_node *node)
{
    gni_node *value = node->first;
    if (node->binding == GNI_BIND_FUNCTION || (node->binding == GNI_BIND_VAR && value->kind == GNI_NODE_EMPTY))
        return;
    gni_variable variable = gni_find_variable(c, node->text);
    if (variable.storage == GNI_IN_LOCAL && !variable.local->boxed && !variable.local->ready) {
        unsigned location = variable.local->location;
        gni_compile_into(c, value, location);
        gni_store_variable(c, node, location);
        return;
    }
    gni_store_variable(c, node, gni_compile_value(c, value));
    if (variable.symbol != NULL && node->binding == GNI_BIND_CONST && gni_fold(c, value))
        variable.symbol->value = value->value;
}

/* Nothing in the subset can catch what is thrown, so all that matters of `new Error(message)` is the message. */
static gni_node *message_of(gni_node *thrown)
{
    bool is_error =
        thrown->kind == GNI_NODE_CALL && thrown->count == 2 && gni_node_is(thrown->first, GNI_NODE_NAME, "Error");
    return is_error ? thrown->last : thrown;
}

static void compile_each(gni_compiler *c, gni_node *list)
{
    for (gni_node *statement = list->first; statement != NULL; statement = statement->next)
        gni_compile_statement(c, statement);
}

void gni_compile_statement(gni_compiler *c, gni_node *node)
{
    unsigned registers = c->unit->registers;
    switch (node->kind) {
    case GNI_NODE_EMPTY:
    case GNI_NODE_CONSTANT:
        break;
    case GNI_NODE_BLOCK: {
        gni_scope scope = gni_open_scope(c, node);
        compile_each(c, node);
        gni_close_scope(c, scope);
        break;
    }
    case GNI_NODE_SEQUENCE:
        compile_each(c, node);
        break;
    case GNI_NODE_DECLARE:
        compile_declaration(c, node);
        break;
    case GNI_NODE_CONDITIONAL:
        compile_if(c, node);
        break;
    case GNI_NODE_FOR:
    case GNI_NODE_DO:
        compile_for(c, node);
        break;
    case GNI_NODE_FOR_IN:
    case GNI_NODE_FOR_OF:
        compile_for_each(c, node);
        break;
    case GNI_NODE_SWITCH:
        compile_switch(c, node);
        break;
    case GNI_NODE_LABEL: {
        gni_exit way_out;
        open_exit(c, &way_out, node);
        gni_compile_statement(c, node->first);
        close_exit(c, &way_out);
        break;
    }
    case GNI_NODE_BREAK:
    case GNI_NODE_CONTINUE:
        compile_jump(c, node);
        break;
    case GNI_NODE_RETURN:
        gni_emit(c, node, GNI_OP_RETURN, gni_compile_value(c, node->first), 0);
        break;
    case GNI_NODE_THROW:
        gni_compile_builtin(c, node, &gni_syntax_throw, message_of(node->first), 1, gni_take_register(c));
        break;
    case GNI_NODE_ASSIGN:
    case GNI_NODE_POSTFIX:
        node->kind = GNI_NODE_ASSIGN; /* Nobody wants the old value. */
        gni_compile_assignment(c, node);
        break;
    default:
        gni_compile_value(c, node);
    }
    c->unit->registers = registers;
}
