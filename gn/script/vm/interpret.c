/* The interpreter's loop, and the ways into it. */
#include "gn/script/vm/vm.h"

#include "gn/script/quickjs/engine.h"

/* A call that passes through C code uses the C stack, and so counts as many. */
enum { NATIVE_DEPTH = 25 };

/* What lies before a frame's registers. */
enum { FUNCTION = -1, SAVED_CALL = -2, SAVED_TOP = -3 };

static gn_value execute(gni_vm *vm, const gni_instruction *at, gn_value *r);

/* A sub-net's calls lie on the same C stack as those of the scripts that are stepping it. */
GNI_NOINLINE static bool check_depth(gni_vm *vm)
{
    unsigned depth = 0;
    for (const gni_vm *level = vm; level != NULL; level = level->parent)
        depth += level->depth;
    if (depth > GNI_MAX_CALL_DEPTH)
        gni_sim_fail(vm->sim, GN_ERR_LIMIT, "calls are nested too deeply; is a recursion endless?");
    return depth <= GNI_MAX_CALL_DEPTH;
}

GNI_INLINE bool descend(gni_vm *vm, unsigned levels)
{
    vm->depth += levels;
    return GNI_LIKELY(vm->depth <= GNI_MAX_CALL_DEPTH && vm->parent == NULL) || check_depth(vm);
}

/* NULL unless the value is a function that a script defines. */
GNI_INLINE const gni_routine *routine_of(const gni_vm *vm, gn_value function)
{
    if (GNI_LIKELY(gni_is_handle(function, GNI_KIND_ROUTINE)))
        return vm->program->routines.items[gni_handle_index(function)];
    return gni_kind_of(function) == GNI_KIND_CLOSURE ? ((const gni_closure *)gni_address(function))->routine : NULL;
}

/* Readies the registers `r`, of which the first `count` are arguments. The caller restores `top` and `depth`. */
GNI_INLINE bool open_frame(gni_vm *vm, const gni_routine *routine, gn_value *r, size_t count, unsigned levels)
{
    gn_value *end = r + routine->frame_size;
    if (!descend(vm, levels) || (GNI_UNLIKELY(end > vm->reach) && !gni_vm_extend(vm, end)))
        return false;
    for (; GNI_UNLIKELY(count < routine->parameter_count); count++)
        r[count] = GNI_UNDEFINED;
    if (vm->top < end)
        vm->top = end;
    return gni_vm_spend(vm, gni_cost_of(routine->length));
}

gn_value gni_vm_apply(gni_vm *vm, gn_value function, const gn_value *arguments, size_t count)
{
    gn_value *slot = vm->top, result = GNI_UNDEFINED;
    if (slot + 1 + count > vm->reach && !gni_vm_extend(vm, slot + 1 + count))
        return result;
    slot[0] = function;
    for (size_t i = 0; i < count; i++)
        slot[1 + i] = arguments[i];
    vm->top += 1 + count;

    const gni_instruction *caller = vm->at;
    const gni_routine *routine = routine_of(vm, function);
    unsigned depth = vm->depth;
    if (routine != NULL && open_frame(vm, routine, slot + 1, count, NATIVE_DEPTH))
        result = execute(vm, routine->code, slot + 1);
    else if (!gni_is_function(function))
        gni_vm_fail(vm, "%s cannot be called", gni_describe_value(function));
    else if (routine == NULL && descend(vm, NATIVE_DEPTH) && gni_vm_spend(vm, 1))
        result = gni_call_builtin(vm, gni_address(function), GNI_UNDEFINED, slot + 1, count);
    vm->depth = depth;
    vm->top = slot;
    vm->at = caller;
    return result;
}

gn_value gni_call_builtin(gni_vm *vm, const gni_builtin *builtin, gn_value self, const gn_value *arguments,
                          size_t count)
{
    if (count < builtin->least)
        return gni_vm_fail(vm, "'%s' needs %d argument%s", builtin->name, builtin->least,
                           builtin->least > 1 ? "s" : "");
    gn_value *top = vm->top;
    gn_value result = builtin->run(&(gni_call){vm, builtin, self, arguments, count});
    vm->top = top;
    return result;
}

GNI_INLINE gn_value token_argument(const gn_token *token)
{
    return token != NULL ? gni_pointer(GNI_TAG_TOKEN, token) : GNI_UNDEFINED;
}

/* All the calls from the engine that gni_vm_call's short way does not suit. */
GNI_NOINLINE static gn_value call_with_care(gni_vm *vm, const gni_routine *routine, gn_token *token, gn_token *newcomer)
{
    if (vm->js != NULL)
        return gni_js_call(vm->js, routine, token, newcomer);
    const gni_instruction *caller = vm->at;
    if (caller == NULL) {
        vm->at = routine->code;
        vm->top = vm->stack;
        vm->fuel_at_entry = vm->fuel;
    }
    gn_value arguments[] = {token_argument(token), token_argument(newcomer)};
    gn_value result = gni_vm_apply(vm, gni_handle(GNI_KIND_ROUTINE, routine->index), arguments, GNI_LENGTH(arguments));
    vm->at = caller;
    vm->epoch++;
    return result;
}

gn_value gni_vm_call(gni_vm *vm, const gni_routine *routine, gn_token *token, gn_token *newcomer)
{
    vm->epoch++;
    if (GNI_UNLIKELY(vm->at != NULL || routine->parameter_count > 2 || gni_sim_collection_due(vm->sim)))
        return call_with_care(vm, routine, token, newcomer);
    gn_value *r = vm->stack + 1;
    r[0] = token_argument(token);
    r[1] = token_argument(newcomer);
    vm->top = r + routine->frame_size;
    vm->at = routine->code;
    vm->fuel_at_entry = vm->fuel;
    gn_value result = execute(vm, routine->code, r);
    vm->at = NULL;
    return result;
}

/* Kept out of line, so that the loop needs no room on the stack. The compiler has counted the arguments. */
GNI_NOINLINE static gn_value call_builtin(gni_vm *vm, const gni_instruction *at, const gn_value *r)
{
    gn_value *top = vm->top;
    gn_value result = at->builtin->run(&(gni_call){vm, at->builtin, GNI_UNDEFINED, &r[at->b], at->c});
    vm->top = top;
    return result;
}

/* Whether the object is the token that the engine called for, with a number in that cell. */
GNI_INLINE bool is_plain_cell(const gni_vm *vm, gn_value object, gn_key key)
{
    return gni_tag_of(object) == GNI_TAG_TOKEN && gni_address(object) == gni_host_of(vm->sim)->probe.subject &&
           gni_is_number(((const gn_token *)gni_address(object))->cells[key]);
}

/* Whether it is a whole number from +0 to below 2^53. As bits, those doubles come first. */
GNI_INLINE bool is_natural(gn_value value)
{
    return value.bits < gni_number(0x1p53).bits && gni_same(gni_number((double)(int64_t)gni_as_number(value)), value);
}

/* The place of an item that a vector has, or NULL. */
GNI_INLINE gn_value *find_item(gn_value object, gn_value key)
{
    double position = gni_as_number(key);
    if (gni_tag_of(object) != GNI_TAG_ARRAY || !(position >= 0 && position < 0x1p53))
        return NULL;
    const gni_array *vector = gni_address(object);
    int64_t index = (int64_t)position;
    return (double)index == position && (size_t)index < vector->count ? &vector->items[index] : NULL;
}

/* The macros that follow are the vocabulary of `execute`, and their arguments are labels and operators. */
/* NOLINTBEGIN(bugprone-macro-parentheses) */
#define A r[at->a]
#define B r[at->b]
#define C r[at->c]
#define HANDLER(NAME) &&NAME,
#define GO(distance) goto *handlers[(at += (distance))->opcode]
#define PROCEED GO(1)
#define JUMP_WHEN(condition)                                                                                           \
    do {                                                                                                               \
        if (condition)                                                                                                 \
            GO(at->index);                                                                                             \
        PROCEED;                                                                                                       \
    } while (0)

/* For work that may fail, and so needs the instruction to be known. */
#define CALL_OUT(statement)                                                                                            \
    do {                                                                                                               \
        vm->at = at;                                                                                                   \
        gni_vm_charge(vm, 1);                                                                                          \
        statement;                                                                                                     \
        if (gni_vm_failed(vm))                                                                                         \
            return GNI_UNDEFINED;                                                                                      \
        PROCEED;                                                                                                       \
    } while (0)

/* Every value that is not a number is a NaN, so one test of the result covers both operands. */
#define ARITHMETIC_WITH(LABEL, operand, formula)                                                                       \
    LABEL : {                                                                                                          \
        double x = gni_as_number(B), y = gni_as_number(operand), result = formula;                                     \
        if (GNI_UNLIKELY(isnan(result))) {                                                                             \
            value = operand;                                                                                           \
            goto apply_operator;                                                                                       \
        }                                                                                                              \
        A = gni_number(result);                                                                                        \
        PROCEED;                                                                                                       \
    }
#define ARITHMETIC(NAME, formula)                                                                                      \
    ARITHMETIC_WITH(NAME, C, formula) ARITHMETIC_WITH(NAME##_CONSTANT, at->constant, formula)

#define COMPARISON_WITH(LABEL, operand, relation)                                                                      \
    LABEL:                                                                                                             \
    if (GNI_UNLIKELY(isunordered(gni_as_number(B), gni_as_number(operand)))) {                                         \
        value = operand;                                                                                               \
        goto apply_operator;                                                                                           \
    }                                                                                                                  \
    A = gni_boolean(gni_as_number(B) relation gni_as_number(operand));                                                 \
    PROCEED;                                                                                                           \
    JUMP_##LABEL : if (GNI_UNLIKELY(isunordered(gni_as_number(B), gni_as_number(operand))))                            \
    {                                                                                                                  \
        value = operand;                                                                                               \
        goto jump_by_operator;                                                                                         \
    }                                                                                                                  \
    JUMP_WHEN((gni_as_number(B) relation gni_as_number(operand)) == at->a);
#define COMPARISON(NAME, relation)                                                                                     \
    COMPARISON_WITH(NAME, C, relation) COMPARISON_WITH(NAME##_CONSTANT, at->constant, relation)
/* NOLINTEND(bugprone-macro-parentheses) */

/* clang-format off */
static gn_value execute(gni_vm *vm, const gni_instruction *at, gn_value *r)
{
    static const void *const handlers[] = {GNI_OPCODES(HANDLER)};
    const gn_value *first_frame = r;
    gn_value value;
    GO(0);

LOAD:
    A = at->constant;
    PROCEED;
MOVE:
    A = B;
    PROCEED;
GET_GLOBAL: {
    gni_global *global = &vm->globals[at->index];
    gni_note_read(vm->sim, global, &global->watched);
    if (GNI_UNLIKELY(gni_same(global->value, GNI_ABSENT)))
        CALL_OUT(gni_vm_fail(vm, "'%s' is read before it has a value", vm->program->globals.items[at->index].name));
    A = global->value;
    PROCEED;
}
SET_GLOBAL: {
    gni_global *global = &vm->globals[at->index];
    gni_value_escapes(global->value = A);
    gni_note_write(vm->sim, global, global->watched);
    PROCEED;
}
BOX:
    CALL_OUT(A = gni_box_create(vm, B));
GET_BOX:
    gni_note_object_read(vm->sim, gni_address(B));
    A = ((const gni_box *)gni_address(B))->value;
    PROCEED;
SET_BOX:
    gni_value_escapes(((gni_box *)gni_address(B))->value = A);
    gni_note_object_write(vm->sim, gni_address(B), GNI_ANY_PART);
    PROCEED;
CAPTURED:
    A = ((const gni_closure *)gni_address(r[FUNCTION]))->boxes[at->index];
    PROCEED;
CALLEE:
    A = r[FUNCTION];
    PROCEED;
CLOSURE:
    CALL_OUT(A = gni_closure_create(vm, at->routine, &B, at->c));

    ARITHMETIC(ADD, x + y)
    ARITHMETIC(SUBTRACT, x - y)
    ARITHMETIC(MULTIPLY, x * y)
    ARITHMETIC(DIVIDE, x / y)
    ARITHMETIC(REMAINDER, gni_remainder(x, y))
    COMPARISON(LESS, <)
    COMPARISON(LESS_EQUAL, <=)
    COMPARISON(GREATER, >)
    COMPARISON(GREATER_EQUAL, >=)
    COMPARISON(EQUAL, ==)
    COMPARISON(UNEQUAL, !=)
LOW_BITS:
    if (GNI_UNLIKELY(!is_natural(B)))
        goto REMAINDER_CONSTANT;
    A = gni_number((double)((int64_t)gni_as_number(B) & at->index));
    PROCEED;
LOW_BITS_TEST:
    if (GNI_UNLIKELY(!is_natural(B)))
        goto REMAINDER_CONSTANT;
    r[at[1].a] = gni_boolean(((int64_t)gni_as_number(B) & at->index) == at->c);
    GO(2);
BINARY:
    value = C;
apply_operator:
    CALL_OUT(A = gni_apply_binary(vm, at->variant, B, value));
UNARY:
    CALL_OUT(A = gni_apply_unary(vm, at->variant, B));

jump_by_operator:
    vm->at = at;
    value = gni_apply_binary(vm, at->variant, B, value);
    if (gni_vm_failed(vm))
        return GNI_UNDEFINED;
    JUMP_WHEN(gni_same(value, GNI_TRUE) == at->a);
JUMP:
    GO(at->index);
JUMP_IF:
    JUMP_WHEN(gni_truthy(B) == at->a);
TURN:
    vm->at = at;
    if (!gni_vm_spend(vm, (size_t)at->index))
        return GNI_UNDEFINED;
    PROCEED;
NEXT: {
    gni_note_object_read(vm->sim, gni_address(B));
    const gn_value *item = find_item(B, r[at->b + 1]);
    if (item == NULL)
        PROCEED;
    A = *item;
    r[at->b + 1] = gni_number(gni_as_number(r[at->b + 1]) + 1);
    GO(at->index);
}

VECTOR:
    CALL_OUT(A = gni_object_value(GNI_TAG_ARRAY, gni_array_create(vm->heap, (size_t)at->index)));
PUSH:
    CALL_OUT(gni_add_item(vm, gni_address(A), B));
RECORD:
    CALL_OUT(A = gni_object_value(GNI_TAG_RECORD, gni_record_create(vm->heap)));
GET_CELL:
    if (GNI_LIKELY(is_plain_cell(vm, B, at->c))) {
        A = gni_token_get_cell(vm->sim, gni_address(B), at->c);
        PROCEED;
    }
GET_MEMBER:
    CALL_OUT(A = gni_get_member(vm, B, at->member, at->variant));
SET_CELL:
    if (GNI_LIKELY(is_plain_cell(vm, B, at->c) && gni_is_number(A) && !(((gn_token *)gni_address(B))->flags & GNI_TOKEN_WATCHED))) {
        gni_token_set_cell(vm->sim, gni_address(B), at->c, A);
        PROCEED;
    }
SET_MEMBER:
    CALL_OUT(gni_set_member(vm, B, at->member, at->variant, A));
GET_INDEX: {
    const gn_value *item = find_item(B, C);
    if (item == NULL)
        CALL_OUT(A = gni_get_index(vm, B, C));
    gni_note_part_read(vm->sim, gni_address(B), (uint64_t)(int64_t)gni_as_number(C));
    A = *item;
    PROCEED;
}
SET_INDEX: {
    gn_value *item = find_item(B, C);
    if (item == NULL)
        CALL_OUT(gni_set_index(vm, B, C, A));
    gni_value_escapes(*item = A);
    gni_note_object_write(vm->sim, gni_address(B), (uint64_t)(int64_t)gni_as_number(C));
    PROCEED;
}

CALL: {
    const gni_routine *routine = routine_of(vm, B);
    if (GNI_UNLIKELY(routine == NULL))
        CALL_OUT(A = gni_vm_apply(vm, B, &B + 1, at->c));
    /* To the collector, bare addresses look like numbers. */
    r += at->b + 1;
    r[SAVED_CALL].bits = (uintptr_t)at;
    r[SAVED_TOP].bits = (uintptr_t)vm->top;
    vm->at = at;
    if (!open_frame(vm, routine, r, at->c, 1))
        return GNI_UNDEFINED;
    at = routine->code;
    GO(0);
}
CALL_METHOD:
    CALL_OUT(A = gni_call_method(vm, B, at->member, &B + 1, at->c));
CALL_MATH:
    if (GNI_LIKELY(gni_is_number(B))) {
        A = gni_number(at->builtin->unary(gni_as_number(B)));
        PROCEED;
    }
CALL_BUILTIN:
    CALL_OUT(A = call_builtin(vm, at, r));
TIME_AGAINST:
    if (GNI_LIKELY(!isnan(gni_as_number(B)))) {
        A = gni_number(gni_sim_time_against(vm->sim, gni_as_number(B)));
        PROCEED;
    }
TIME:
    A = gni_number(gn_sim_time(vm->sim));
    PROCEED;
ALIGN_TIME:
    A = isunordered(gni_as_number(B), gni_as_number(C)) ? B : gni_number(gni_sim_align_time(vm->sim, gni_as_number(B), gni_as_number(C)));
    PROCEED;
WITH_TIME:
    if (GNI_UNLIKELY(isunordered(gni_as_number(B), gni_as_number(C))))
        goto BINARY;
    A = gn_number(gni_calculate_with_time(vm->sim, at->variant, gni_as_number(B), gni_as_number(C)));
    PROCEED;
SUBJECT:
    A = gni_token_value(gni_host_of(vm->sim)->probe.subject);
    PROCEED;
DECLARED:
    CALL_OUT(A = gni_vm_declared_token(vm, (gn_index)at->index));
END:
    value = GNI_UNDEFINED;
    goto leave;
RETURN:
    value = A;
leave:
    if (r == first_frame)
        return value;
    at = gni_address(r[SAVED_CALL]);
    vm->top = gni_address(r[SAVED_TOP]);
    vm->depth--;
    r -= at->b + 1;
    A = value;
    PROCEED;
}
/* clang-format on */
