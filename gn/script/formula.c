/* A formula is evaluated a few times at most, straight from its tree. */
#include "gn/script/formula.h"

#include "base/error.h"
#include "base/suggest.h"
#include "gn/script/slips/slips.h"
#include "gn/script/syntax/ast.h"
#include "gn/script/vm/vm.h"

#include <stdlib.h>

enum { MEMORY_LIMIT = 64 << 20 };

struct gni_formula {
    gni_syntax syntax;
    const gni_node *root;
    GNI_ARRAY(const char *) variables;
    gni_map variable_names;
    gni_heap heap;
};

typedef struct evaluation {
    gni_vm vm;
    const gn_param *constants;
    size_t count;
} evaluation;

static gn_value evaluate(evaluation *e, const gni_node *node);

static bool may_stand_in_formula(gni_node_kind kind)
{
    return (kind >= GNI_NODE_CONSTANT && kind <= GNI_NODE_VECTOR) ||
           (kind >= GNI_NODE_UNARY && kind <= GNI_NODE_CONDITIONAL) ||
           (kind >= GNI_NODE_MEMBER && kind <= GNI_NODE_CALL);
}

/* Checks the tree, and lists its variables. */
static void survey(gni_formula *formula, const gni_node *node)
{
    if (node->kind == GNI_NODE_SEQUENCE)
        gni_syntax_fail(&formula->syntax, GNI_FAULT_MISTAKE, 0, "a formula has one value; the decimal mark is '.'");
    if (!may_stand_in_formula(node->kind))
        gni_syntax_fail(&formula->syntax, GNI_FAULT_MISTAKE, 0,
                        "a formula is one expression, without assignments or functions");
    if (node->kind == GNI_NODE_NAME && gni_find_builtin(gni_standard_globals, node->text) == NULL &&
        gni_map_find(&formula->variable_names, node->text, node->length) == GNI_NOT_FOUND &&
        !(gni_map_set(&formula->variable_names, node->text, node->length, 0) &&
          GNI_PUSH(formula->variables, node->text)))
        gni_syntax_fail(&formula->syntax, GNI_FAULT_MEMORY, 0, "out of memory");
    for (const gni_node *child = node->first; child != NULL; child = child->next)
        survey(formula, child);
}

gn_status gni_formula_parse(const char *text, size_t length, gni_formula **out, gn_error *error)
{
    *out = NULL;
    gni_formula *formula = calloc(1, sizeof *formula);
    const char *source = formula != NULL ? gni_arena_substring(&formula->syntax.arena, text, length) : NULL;
    if (source == NULL) {
        gni_formula_destroy(formula);
        return gni_fail_memory(error);
    }
    gni_syntax *syntax = &formula->syntax;
    const gni_node *block = gni_parse_javascript(syntax, source, 1);
    formula->root = block->count == 1 ? block->first : block;
    if (block->count == 0)
        gni_syntax_fail(syntax, GNI_FAULT_MISTAKE, 0, "the formula is empty");
    if (syntax->fault == GNI_FAULT_NONE)
        survey(formula, formula->root);
    if (syntax->fault == GNI_FAULT_NONE)
        gni_find_slips_in_formula(syntax, formula->root);
    if (syntax->fault == GNI_FAULT_NONE) {
        *out = formula;
        return GN_OK;
    }
    gn_status status =
        gni_fail(error, syntax->fault == GNI_FAULT_MEMORY ? GN_ERR_MEMORY : GN_ERR_MODEL, "%s%s", syntax->message,
                 syntax->fault == GNI_FAULT_BEYOND_SUBSET ? " cannot stand in a formula" : "");
    gni_formula_destroy(formula);
    return status;
}

void gni_formula_destroy(gni_formula *formula)
{
    if (formula == NULL)
        return;
    gni_heap_release(&formula->heap);
    gni_map_release(&formula->variable_names);
    free(formula->variables.items);
    gni_arena_release(&formula->syntax.arena);
    free(formula);
}

const char *gni_formula_variable(const gni_formula *formula, size_t index)
{
    return index < formula->variables.count ? formula->variables.items[index] : NULL;
}

static gn_value look_up(evaluation *e, const char *name)
{
    for (size_t i = e->count; i-- > 0;) {
        const gn_param *constant = &e->constants[i];
        if (strcmp(constant->name, name) == 0)
            return constant->text != NULL ? gni_make_word(&e->vm, constant->text) : gn_number(constant->number);
    }
    const gni_builtin *builtin = gni_find_builtin(gni_standard_globals, name);
    if (builtin != NULL)
        return builtin->access == GNI_CALLED ? gni_builtin_handle(builtin)
                                             : gni_call_builtin(&e->vm, builtin, GNI_UNDEFINED, NULL, 0);
    gni_suggestion suggestion = {.wanted = name};
    for (size_t i = 0; i < e->count; i++)
        gni_suggest(&suggestion, e->constants[i].name);
    return gni_vm_fail(&e->vm, "unknown parameter '%s'%s", name, suggestion.hint);
}

/* The values of `node` and its later siblings, or NULL after a failure. */
static gni_array *evaluate_list(evaluation *e, const gni_node *node)
{
    gni_array *list = gni_array_create(e->vm.heap, 0);
    for (; node != NULL && !gni_vm_failed(&e->vm); node = node->next) {
        gn_value item = evaluate(e, node);
        if (gni_is_function(item))
            gni_vm_fail(&e->vm, "a formula cannot pass a function on");
        gni_add_item(&e->vm, list, item);
    }
    return gni_vm_failed(&e->vm) ? NULL : list;
}

static gn_value evaluate_call(evaluation *e, const gni_node *callee)
{
    bool is_method = callee->kind == GNI_NODE_MEMBER;
    gn_value target = evaluate(e, is_method ? callee->first : callee);
    const gni_array *arguments = evaluate_list(e, callee->next);
    if (arguments == NULL)
        return GNI_UNDEFINED;
    const gni_builtin *builtin = is_method                 ? gni_find_builtin(gni_members_of(target), callee->text)
                                 : gni_is_function(target) ? gni_address(target)
                                                           : NULL;
    if (builtin == NULL || builtin->access != GNI_CALLED)
        return gni_vm_fail(&e->vm, "'%s' is not a function", callee->text != NULL ? callee->text : "this");
    return gni_call_builtin(&e->vm, builtin, target, arguments->items, arguments->count);
}

static gn_value evaluate(evaluation *e, const gni_node *node)
{
    gni_vm *vm = &e->vm;
    switch (node->kind) {
    case GNI_NODE_CONSTANT:
        return node->value;
    case GNI_NODE_TEXT:
        return gni_make_text(vm, node->text, node->length);
    case GNI_NODE_NAME:
        return look_up(e, node->text);
    case GNI_NODE_VECTOR:
        return gni_object_value(GNI_TAG_ARRAY, evaluate_list(e, node->first));
    case GNI_NODE_TEMPLATE: {
        const gni_array *parts = evaluate_list(e, node->first);
        return parts != NULL ? gni_concatenate(vm, parts->items, parts->count) : GNI_UNDEFINED;
    }
    case GNI_NODE_CALL:
        return evaluate_call(e, node->first);
    default:
        break;
    }
    gn_value first = evaluate(e, node->first);
    switch (node->kind) {
    case GNI_NODE_UNARY:
        return gni_apply_unary(vm, node->operation, first);
    case GNI_NODE_BINARY:
        return gni_apply_binary(vm, node->operation, first, evaluate(e, node->last));
    case GNI_NODE_LOGICAL:
        return gni_short_circuits(node->operation, first) ? first : evaluate(e, node->last);
    case GNI_NODE_CONDITIONAL:
        return evaluate(e, gni_truthy(first) ? node->first->next : node->last);
    case GNI_NODE_MEMBER:
        return gni_get_index(vm, first, gni_make_text(vm, node->text, node->length));
    default:
        return gni_get_index(vm, first, evaluate(e, node->last));
    }
}

/* Whether its value comes from arithmetic, and is not just picked from those that are written. */
static bool is_computed(evaluation *e, const gni_node *node)
{
    switch (node->kind) {
    case GNI_NODE_CONSTANT:
    case GNI_NODE_TEXT:
        return false;
    case GNI_NODE_NAME:
        for (size_t i = e->count; i-- > 0;)
            if (strcmp(e->constants[i].name, node->text) == 0)
                return e->constants[i].computed;
        return false;
    case GNI_NODE_UNARY:
        return node->operation != GNI_NEGATE || node->first->kind != GNI_NODE_CONSTANT;
    case GNI_NODE_LOGICAL:
        return is_computed(e, gni_short_circuits(node->operation, evaluate(e, node->first)) ? node->first : node->last);
    case GNI_NODE_CONDITIONAL:
        return is_computed(e, gni_truthy(evaluate(e, node->first)) ? node->first->next : node->last);
    default:
        return true;
    }
}

static void note_heap_failure(void *owner, gn_status status)
{
    gn_error *error = owner;
    if (error->status == GN_OK)
        gni_fail(error, status, status == GN_ERR_MEMORY ? "out of memory" : "the formula's value is too large");
}

gn_status gni_formula_evaluate(gni_formula *formula, const gn_param *constants, size_t count, gn_param *out,
                               gn_error *error)
{
    gn_error failure;
    failure.status = GN_OK;
    gni_heap_release(&formula->heap);
    formula->heap = (gni_heap){.limit = MEMORY_LIMIT, .on_failure = note_heap_failure, .owner = &failure};
    evaluation e = {{.heap = &formula->heap, .error = &failure}, constants, count};

    gn_value value = evaluate(&e, formula->root);
    out->computed = is_computed(&e, formula->root);
    gni_kind kind = gni_kind_of(value);
    if (kind != GNI_KIND_TEXT && kind != GNI_KIND_NUMBER && kind != GNI_KIND_BOOLEAN)
        gni_vm_fail(&e.vm, "the formula gives %s, not a number or text", gni_describe_value(value));
    formula->heap.owner = NULL;
    if (failure.status != GN_OK)
        return gni_fail(error, failure.status, "%s", failure.message);
    out->text = gn_value_text(value);
    out->number = out->text != NULL ? 0 : gn_value_number(value);
    return GN_OK;
}
