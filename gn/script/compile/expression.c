/* Generating code for operators, literals and conditions. */
#include "gn/script/compile/compiler.h"

#include "gn/script/flow.h"

bool gni_may_assign(const gni_node *node)
{
    for (; node != NULL; node = node->next)
        if (node->kind == GNI_NODE_ASSIGN || node->kind == GNI_NODE_POSTFIX ||
            (node->kind != GNI_NODE_FUNCTION && gni_may_assign(node->first)))
            return true;
    return false;
}

static unsigned compile_fresh(gni_compiler *c, gni_node *node)
{
    unsigned target = gni_take_register(c);
    gni_compile_into(c, node, target);
    return target;
}

unsigned gni_compile_value(gni_compiler *c, gni_node *node)
{
    if (!gni_fold(c, node) && node->kind == GNI_NODE_NAME) {
        gni_variable variable = gni_find_variable(c, node->text);
        if (variable.storage == GNI_IN_LOCAL && !variable.local->boxed && variable.local->ready)
            return variable.local->location;
    }
    return compile_fresh(c, node);
}

unsigned gni_compile_before(gni_compiler *c, gni_node *node, const gni_node *later)
{
    return node->kind == GNI_NODE_NAME && gni_may_assign(later) ? compile_fresh(c, node) : gni_compile_value(c, node);
}

/* The first of the operator's instructions, which the one with a constant follows. */
static gni_opcode opcode_for(gni_operator operation)
{
    if (operation <= GNI_REMAINDER)
        return GNI_OP_ADD + (operation - GNI_ADD) * (GNI_OP_SUBTRACT - GNI_OP_ADD);
    if (!gni_is_comparison(operation))
        return GNI_OP_BINARY;
    if (operation >= GNI_IDENTICAL) /* For numbers, `===` is `==`. */
        operation -= GNI_IDENTICAL - GNI_EQUAL;
    return GNI_OP_LESS + (operation - GNI_LESS) * (GNI_OP_LESS_EQUAL - GNI_OP_LESS);
}

static gni_instruction *emit_operation(gni_compiler *c, const gni_node *node, gni_operator operation, unsigned target,
                                       unsigned left, unsigned right)
{
    gni_instruction *instruction = gni_emit(c, node, opcode_for(operation), target, left);
    instruction->variant = (uint8_t)operation;
    instruction->c = (uint16_t)right;
    return instruction;
}

static bool is_small_power_of_two(gn_value value)
{
    double number = gni_as_number(value);
    int exponent;
    return number >= 1 && number <= 0x1p30 && frexp(number, &exponent) == 0.5;
}

gni_instruction *gni_compile_operation(gni_compiler *c, gni_operator operation, unsigned target, unsigned left,
                                       gni_node *right)
{
    if (opcode_for(operation) == GNI_OP_BINARY || !gni_fold(c, right))
        return emit_operation(c, right, operation, target, left, gni_compile_value(c, right));
    gni_instruction *instruction = emit_operation(c, right, operation, target, left, 0);
    instruction->opcode++;
    instruction->constant = right->value;
    if (operation == GNI_DIVIDE && is_small_power_of_two(right->value)) {
        instruction->opcode = GNI_OP_MULTIPLY_CONSTANT;
        instruction->variant = GNI_MULTIPLY;
        instruction->constant = gni_number(1 / gni_as_number(right->value));
    }
    if (operation == GNI_REMAINDER && is_small_power_of_two(right->value)) {
        instruction->opcode = GNI_OP_LOW_BITS;
        instruction->index = (int32_t)gni_as_number(right->value) - 1;
    }
    return instruction;
}

/* The operator that gives the same with its operands exchanged, or GNI_NO_OPERATOR. */
static gni_operator mirror(gni_operator operation)
{
    if (operation >= GNI_LESS && operation <= GNI_GREATER_EQUAL)
        return operation < GNI_GREATER ? operation + (GNI_GREATER - GNI_LESS) : operation - (GNI_GREATER - GNI_LESS);
    return operation == GNI_MULTIPLY || gni_is_comparison(operation) ? operation : GNI_NO_OPERATOR;
}

static gni_instruction *compile_with_time(gni_compiler *c, gni_node *node, unsigned target, gni_time_side side)
{
    unsigned left = gni_compile_before(c, node->first, node->last), right = gni_compile_value(c, node->last);
    if (gni_is_comparison(node->operation)) {
        unsigned aligned = gni_take_register(c);
        gni_emit(c, node, GNI_OP_ALIGN_TIME, aligned, left)->c = (uint16_t)right;
        return emit_operation(c, node, node->operation, target, aligned, right);
    }
    gni_instruction *instruction = side == GNI_TIME_ON_LEFT
                                       ? emit_operation(c, node, node->operation, target, left, right)
                                       : emit_operation(c, node, node->operation, target, right, left);
    instruction->opcode = GNI_OP_WITH_TIME;
    return instruction;
}

static gni_instruction *compile_binary(gni_compiler *c, gni_node *node, unsigned target)
{
    gni_node *left = node->first, *right = node->last;
    gni_operator operation = node->operation;
    gni_fold(c, right);
    bool is_constant = gni_fold(c, left);
    if (gni_is_comparison(operation) && (left->kind == GNI_NODE_CLOCK || right->kind == GNI_NODE_CLOCK)) {
        bool clock_is_left = left->kind == GNI_NODE_CLOCK;
        unsigned bound = gni_compile_value(c, clock_is_left ? right : left), time = gni_take_register(c);
        gni_emit(c, node, GNI_OP_TIME_AGAINST, time, bound);
        return emit_operation(c, node, clock_is_left ? operation : mirror(operation), target, time, bound);
    }
    gni_time_side side = gni_time_side_of(c->program, node);
    if (side != GNI_NO_TIME)
        return compile_with_time(c, node, target, side);
    if (is_constant && mirror(operation) != GNI_NO_OPERATOR)
        return gni_compile_operation(c, mirror(operation), target, gni_compile_value(c, right), left);
    return gni_compile_operation(c, operation, target, gni_compile_before(c, left, right), right);
}

/* `x % 2 == 0` and its like need not turn the remainder back into a double. */
static void fuse_remainder_test(gni_compiler *c, const gni_node *node)
{
    if (c->out_of_memory || node->first->kind != GNI_NODE_BINARY || node->first->operation != GNI_REMAINDER)
        return;
    gni_instruction *test = &c->unit->code.items[c->unit->code.count - 1], *remainder = test - 1;
    double wanted = gni_as_number(test->constant);
    if (test->opcode == GNI_OP_EQUAL_CONSTANT && remainder->opcode == GNI_OP_LOW_BITS && wanted >= 0 &&
        wanted <= UINT16_MAX && wanted == floor(wanted)) {
        remainder->opcode = GNI_OP_LOW_BITS_TEST;
        remainder->c = (uint16_t)wanted;
    }
}

static void branch_on_logic(gni_compiler *c, gni_node *node, bool truth, gni_jumps *jumps)
{
    bool decisive = node->operation == GNI_OR;
    gni_jumps past = {0};
    gni_compile_branch(c, node->first, decisive, decisive == truth ? jumps : &past);
    gni_compile_branch(c, node->last, truth, jumps);
    gni_land(c, past);
}

void gni_compile_branch(gni_compiler *c, gni_node *node, bool truth, gni_jumps *jumps)
{
    unsigned registers = c->unit->registers;
    if (gni_fold(c, node)) {
        if (gni_truthy(node->value) == truth)
            gni_emit_jump(c, node, jumps);
    } else if (node->kind == GNI_NODE_UNARY && (node->operation == GNI_NOT || node->operation == GNI_TRUTH)) {
        gni_compile_branch(c, node->first, truth == (node->operation == GNI_TRUTH), jumps);
    } else if (node->kind == GNI_NODE_LOGICAL && node->operation != GNI_COALESCE) {
        branch_on_logic(c, node, truth, jumps);
    } else if (node->kind == GNI_NODE_BINARY && gni_is_comparison(node->operation)) {
        compile_binary(c, node, truth)->opcode += GNI_OP_JUMP_LESS - GNI_OP_LESS;
        gni_defer_jump(c, jumps);
    } else {
        gni_emit(c, node, GNI_OP_JUMP_IF, truth, gni_compile_value(c, node));
        gni_defer_jump(c, jumps);
    }
    c->unit->registers = registers;
}

static void compile_choice(gni_compiler *c, gni_node *test, gni_node *if_true, gni_node *if_false, unsigned target)
{
    gni_jumps otherwise = {0}, end = {0};
    gni_compile_branch(c, test, false, &otherwise);
    gni_compile_into(c, if_true, target);
    gni_emit_jump(c, test, &end);
    gni_land(c, otherwise);
    gni_compile_into(c, if_false, target);
    gni_land(c, end);
}

static void compile_unary(gni_compiler *c, gni_node *node, unsigned target)
{
    gni_node if_true = {.kind = GNI_NODE_CONSTANT, .line = node->line}, if_false = if_true;
    if (node->operation == GNI_NOT || node->operation == GNI_TRUTH) {
        if_true.value = node->operation == GNI_NOT ? GNI_FALSE : gni_number(1);
        if_false.value = node->operation == GNI_NOT ? GNI_TRUE : gni_number(0);
        compile_choice(c, node->first, &if_true, &if_false, target);
    } else {
        gni_emit(c, node, GNI_OP_UNARY, target, gni_compile_value(c, node->first))->variant = (uint8_t)node->operation;
    }
}

void gni_compile_short_circuit(gni_compiler *c, const gni_node *node, unsigned left, gni_jumps *jumps)
{
    if (node->operation == GNI_COALESCE) {
        gni_instruction *test = gni_emit(c, node, GNI_OP_JUMP_UNEQUAL_CONSTANT, true, left);
        test->variant = GNI_UNEQUAL;
        test->constant = GNI_NULL;
    } else {
        gni_emit(c, node, GNI_OP_JUMP_IF, node->operation == GNI_OR, left);
    }
    gni_defer_jump(c, jumps);
}

static void compile_logical(gni_compiler *c, gni_node *node, unsigned target)
{
    gni_jumps end = {0};
    gni_compile_into(c, node->first, target);
    gni_compile_short_circuit(c, node, target, &end);
    gni_compile_into(c, node->last, target);
    gni_land(c, end);
}

static void compile_vector(gni_compiler *c, gni_node *node, unsigned target)
{
    gni_emit(c, node, GNI_OP_VECTOR, target, 0)->index = (int32_t)node->count;
    unsigned registers = c->unit->registers;
    for (gni_node *item = node->first; item != NULL; item = item->next) {
        gni_emit(c, item, GNI_OP_PUSH, target, gni_compile_value(c, item));
        c->unit->registers = registers;
    }
}

static bool changes_conversions(const char *field)
{
    return strcmp(field, "toString") == 0 || strcmp(field, "valueOf") == 0 || strcmp(field, "__proto__") == 0;
}

static void compile_record(gni_compiler *c, gni_node *node, unsigned target)
{
    gni_emit(c, node, GNI_OP_RECORD, target, 0);
    unsigned registers = c->unit->registers;
    for (gni_node *key = node->first; key != NULL; key = key->next->next) {
        gni_member_use *use = key->kind == GNI_NODE_TEXT ? gni_intern_member(c, key) : NULL;
        if (use != NULL)
            use->defined = true;
        if (use != NULL && changes_conversions(key->text))
            gni_complain(c, GNI_FAULT_BEYOND_SUBSET, key->line, "an object's own '%s'", key->text);
        unsigned name = compile_fresh(c, key);
        gni_emit(c, key, GNI_OP_SET_INDEX, gni_compile_value(c, key->next), target)->c = (uint16_t)name;
        c->unit->registers = registers;
    }
}

static void compile_token_id(gni_compiler *c, const gni_node *node, unsigned target)
{
    gn_index source = gn_net_find_source(c->scripts->net, node->text);
    gni_emit(c, node, GNI_OP_DECLARED, target, 0)->index = (int32_t)source;
    if (source != GN_NO_INDEX || strcmp(node->text, "Global") == 0)
        return;
    gni_suggestion suggestion = {.wanted = node->text};
    gni_suggest(&suggestion, "Global");
    for (gn_index i = 0; i < gn_net_source_count(c->scripts->net) && c->mistakes < GNI_MAX_HINTS; i++)
        gni_suggest(&suggestion, gn_net_source(c->scripts->net, i)->id);
    gni_complain(c, GNI_FAULT_MISTAKE, node->line, "unknown token '%s'%s", node->text, suggestion.hint);
}

void gni_compile_into(gni_compiler *c, gni_node *node, unsigned target)
{
    unsigned registers = c->unit->registers;
    gni_fold(c, node);
    switch (node->kind) {
    case GNI_NODE_CONSTANT:
        gni_emit_load(c, node, target, node->value);
        break;
    case GNI_NODE_TEMPLATE:
        gni_compile_builtin(c, node, &gni_syntax_template, node->first, node->count, target);
        break;
    case GNI_NODE_VECTOR:
        compile_vector(c, node, target);
        break;
    case GNI_NODE_RECORD:
        compile_record(c, node, target);
        break;
    case GNI_NODE_FUNCTION:
        gni_compile_closure(c, node, target);
        break;
    case GNI_NODE_UNARY:
        compile_unary(c, node, target);
        break;
    case GNI_NODE_BINARY:
        compile_binary(c, node, target);
        fuse_remainder_test(c, node);
        break;
    case GNI_NODE_LOGICAL:
        compile_logical(c, node, target);
        break;
    case GNI_NODE_CONDITIONAL:
        compile_choice(c, node->first, node->first->next, node->last, target);
        break;
    case GNI_NODE_SEQUENCE:
        for (gni_node *part = node->first; part != node->last; part = part->next)
            gni_compile_statement(c, part);
        gni_compile_into(c, node->last, target);
        break;
    case GNI_NODE_ASSIGN:
    case GNI_NODE_POSTFIX:
        gni_emit_move(c, node, target, gni_compile_assignment(c, node));
        break;
    case GNI_NODE_DELETE:
        gni_compile_delete(c, node->first, target);
        break;
    case GNI_NODE_CALL:
        gni_compile_call(c, node, target);
        break;
    case GNI_NODE_FORM:
        gni_compile_form(c, node, target);
        break;
    case GNI_NODE_SUBJECT:
    case GNI_NODE_CLOCK:
        gni_emit(c, node, node->kind == GNI_NODE_CLOCK ? GNI_OP_TIME : GNI_OP_SUBJECT, target, 0);
        break;
    case GNI_NODE_TOKEN_ID:
        compile_token_id(c, node, target);
        break;
    default:
        gni_compile_read(c, node, target);
    }
    c->unit->registers = registers;
}
