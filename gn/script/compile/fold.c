/* Working out at load whatever is the same in every run. */
#include "gn/script/compile/compiler.h"

/* Longer text is left to the run, which has a limit on memory and a collector. */
enum { MAX_FOLDED_TEXT = 256 };

/* The engine's clock has instructions of its own. */
static gn_value fold_builtin(gni_compiler *c, gni_node *node, const gni_builtin *builtin)
{
    if (builtin->access == GNI_CALLED)
        return gni_builtin_handle(builtin);
    if (builtin->access == GNI_FIXED)
        return gni_call_builtin(&c->folder, builtin, GNI_UNDEFINED, NULL, 0);
    if (builtin->run == gni_read_time)
        node->kind = GNI_NODE_CLOCK;
    return GNI_ABSENT;
}

static gn_value fold_name(gni_compiler *c, gni_node *node)
{
    gni_variable variable = gni_find_variable(c, node->text);
    if (variable.builtin != NULL)
        return fold_builtin(c, node, variable.builtin);
    return variable.symbol != NULL ? variable.symbol->value : GNI_ABSENT;
}

static gn_value fold_part(gni_compiler *c, const gni_node *node, gni_kind kind)
{
    bool is_place = kind == GNI_KIND_PLACE;
    gn_index index =
        is_place ? gn_net_find_place(c->scripts->net, node->text) : gn_net_find_transition(c->scripts->net, node->text);
    if (index != GN_NO_INDEX)
        return gni_handle(kind, index);
    gni_suggestion suggestion = {.wanted = node->text};
    size_t count = is_place ? gn_net_place_count(c->scripts->net) : gn_net_transition_count(c->scripts->net);
    for (gn_index i = 0; i < count && c->mistakes < GNI_MAX_HINTS; i++)
        gni_suggest(&suggestion,
                    is_place ? gn_net_place(c->scripts->net, i)->id : gn_net_transition(c->scripts->net, i)->id);
    gni_complain(c, GNI_FAULT_MISTAKE, node->line, "unknown %s '%s'%s", is_place ? "place" : "transition", node->text,
                 suggestion.hint);
    return GNI_UNDEFINED;
}

static gn_value fold_member(gni_compiler *c, gni_node *node, gn_value object)
{
    gni_kind kind = gni_kind_of(object);
    if (kind == GNI_KIND_PLACES || kind == GNI_KIND_TRANSITIONS)
        return fold_part(c, node, kind == GNI_KIND_PLACES ? GNI_KIND_PLACE : GNI_KIND_TRANSITION);
    if (kind != GNI_KIND_BUILTIN)
        return GNI_ABSENT;
    const gni_builtin *owner = gni_address(object), *member = gni_find_builtin(owner->members, node->text);
    if (member != NULL)
        return fold_builtin(c, node, member);
    gni_suggestion suggestion = {.wanted = node->text};
    gni_suggest_builtins(&suggestion, owner->members);
    if ((suggestion.best != NULL && !gni_is_standard_member(node->text)) || owner->members == gni_net_members)
        gni_complain(c, GNI_FAULT_MISTAKE, node->line, "'%s' has no member '%s'%s", owner->name, node->text,
                     suggestion.hint);
    else
        gni_complain(c, GNI_FAULT_BEYOND_SUBSET, node->line, "'%s.%s'", owner->name, node->text);
    return GNI_UNDEFINED;
}

/* Whether operators can be applied to it without a run. */
static bool is_plain_constant(gni_compiler *c, gni_node *node)
{
    return gni_fold(c, node) && gni_kind_of(node->value) <= GNI_KIND_TEXT &&
           (!gni_is_text(node->value) || ((const gni_string *)gni_address(node->value))->length <= MAX_FOLDED_TEXT);
}

static gn_value fold_value(gni_compiler *c, gni_node *node)
{
    gni_node *first = node->first, *last = node->last;
    switch (node->kind) {
    case GNI_NODE_EMPTY:
        return GNI_UNDEFINED;
    case GNI_NODE_TEXT:
        return gni_intern_text(c, node->text, node->length);
    case GNI_NODE_NAME:
        return fold_name(c, node);
    case GNI_NODE_PLACE_ID:
        return fold_part(c, node, GNI_KIND_PLACE);
    case GNI_NODE_MEMBER:
        return gni_fold(c, first) ? fold_member(c, node, first->value) : GNI_ABSENT;
    case GNI_NODE_UNARY:
        return is_plain_constant(c, first) ? gni_apply_unary(&c->folder, node->operation, first->value) : GNI_ABSENT;
    case GNI_NODE_BINARY:
        if (node->operation == GNI_IN || !is_plain_constant(c, first) || !is_plain_constant(c, last))
            return GNI_ABSENT;
        return gni_apply_binary(&c->folder, node->operation, first->value, last->value);
    case GNI_NODE_LOGICAL:
        if (!gni_fold(c, first) || !gni_fold(c, last))
            return GNI_ABSENT;
        return gni_short_circuits(node->operation, first->value) ? first->value : last->value;
    case GNI_NODE_CONDITIONAL:
        if (!gni_fold(c, first) || !gni_fold(c, first->next) || !gni_fold(c, last))
            return GNI_ABSENT;
        return gni_truthy(first->value) ? first->next->value : last->value;
    default:
        return GNI_ABSENT;
    }
}

bool gni_fold(gni_compiler *c, gni_node *node)
{
    if (!node->examined) {
        node->examined = true;
        gn_value value = fold_value(c, node);
        if (!gni_same(value, GNI_ABSENT)) {
            node->kind = GNI_NODE_CONSTANT;
            node->value = value;
        }
    }
    return node->kind == GNI_NODE_CONSTANT;
}

const gni_builtin *gni_known_builtin(gni_compiler *c, gni_node *node)
{
    return gni_fold(c, node) && gni_kind_of(node->value) == GNI_KIND_BUILTIN ? gni_address(node->value) : NULL;
}
