/* Generating code to read and write variables, members and items. */
#include "gn/script/compile/compiler.h"

/* Somewhere that a value is kept, with the parts of the way there already in registers. */
typedef struct reference {
    gni_node *node;
    unsigned object, key;
    gni_member_use *use;
    gni_path path;
} reference;

static bool is_member(const gni_node *node, const char *name)
{
    return gni_node_is(node, GNI_NODE_MEMBER, name);
}

void gni_spell_out_default(gni_compiler *c, gni_node *node)
{
    gni_node *inner = node->first;
    if (!is_member(inner, "Default") || is_member(inner->first, "chars") ||
        gni_find_builtin(gni_char_interface.members, node->text) == NULL)
        return;
    gni_node chars = {.kind = GNI_NODE_MEMBER,
                      .line = node->line,
                      .text = "chars",
                      .length = strlen("chars"),
                      .first = inner->first,
                      .last = inner->first,
                      .count = 1};
    gni_node *copy = gni_arena_copy(&c->arena, &chars, 1, sizeof chars);
    if (gni_allocated(c, copy != NULL))
        inner->first = inner->last = copy;
}

/* Keys are few and make every token larger, so only what is likely to be a token's member gets one. */
static bool looks_like_token(const gni_compiler *c, const gni_node *node)
{
    if (node->kind != GNI_NODE_NAME)
        return false;
    gni_variable variable = gni_find_variable(c, node->text);
    return variable.local != NULL && variable.local->is_parameter;
}

static reference refer_to_member(gni_compiler *c, gni_node *name, gni_node *object, gni_path path,
                                 const gni_node *later)
{
    gni_member_use *use = gni_intern_member(c, name);
    if (use != NULL && use->member.key == GN_NO_INDEX &&
        (path != GNI_PATH_MEMBER || (use->member.by_kind[GNI_KIND_TOKEN] == NULL &&
                                     use->member.by_kind[GNI_KIND_VECTOR] == NULL && looks_like_token(c, object)))) {
        use->member.key = gni_scripts_add_key(c->scripts, name->text, name->length);
        gni_allocated(c, use->member.key != GN_NO_INDEX);
    }
    return (reference){name, gni_compile_before(c, object, later), .use = use, .path = path};
}

/* `later` and its siblings hold all that is evaluated before the access; NULL if that is only the node itself. */
static reference refer_to(gni_compiler *c, gni_node *node, const gni_node *later)
{
    gni_node *object = node->first;
    if (node->kind == GNI_NODE_INDEX) {
        unsigned container = gni_compile_before(c, object, later != NULL ? later : node->last);
        return (reference){node, container, .key = gni_compile_before(c, node->last, later)};
    }
    if (node->kind != GNI_NODE_MEMBER)
        return (reference){.node = node};
    gni_spell_out_default(c, node);
    if (is_member(node, "value") && object->kind == GNI_NODE_MEMBER && is_member(object->first, "chars"))
        return refer_to_member(c, object, object->first->first, GNI_PATH_CHARS, later);
    return refer_to_member(c, node, object, GNI_PATH_MEMBER, later);
}

static void emit_member_access(gni_compiler *c, const reference *to, bool stores, unsigned value)
{
    if (to->use == NULL)
        return;
    const gni_member *member = &to->use->member;
    bool in_cell =
        member->key < GNI_MAX_CELLS && (to->path != GNI_PATH_MEMBER || member->by_kind[GNI_KIND_TOKEN] == NULL);
    gni_opcode opcode =
        in_cell ? (stores ? GNI_OP_SET_CELL : GNI_OP_GET_CELL) : (stores ? GNI_OP_SET_MEMBER : GNI_OP_GET_MEMBER);
    gni_instruction *access = gni_emit(c, to->node, opcode, value, to->object);
    access->variant = (uint8_t)to->path;
    access->c = in_cell ? (uint16_t)member->key : 0;
    access->member = member;
    to->use->defined |= stores;
}

static void emit_access(gni_compiler *c, const reference *to, bool stores, unsigned value)
{
    if (to->node->kind == GNI_NODE_INDEX)
        gni_emit(c, to->node, stores ? GNI_OP_SET_INDEX : GNI_OP_GET_INDEX, value, to->object)->c = (uint16_t)to->key;
    else if (to->node->kind != GNI_NODE_NAME && to->node->kind != GNI_NODE_DECLARE)
        emit_member_access(c, to, stores, value);
    else if (stores)
        gni_store_variable(c, to->node, value);
    else
        gni_load_variable(c, to->node, value);
}

/* The key of `x.NAME` or `x[key]`, as a node. */
static gni_node key_of(const gni_node *node)
{
    if (node->kind == GNI_NODE_INDEX)
        return *node->last;
    return (gni_node){.kind = GNI_NODE_TEXT, .line = node->line, .text = node->text, .length = node->length};
}

static void call_with_key(gni_compiler *c, const gni_builtin *builtin, const gni_node *object, const gni_node *access,
                          unsigned target)
{
    gni_node first = *object, second = key_of(access);
    first.next = &second;
    gni_compile_builtin(c, access, builtin, &first, 2, target);
}

void gni_compile_read(gni_compiler *c, gni_node *node, unsigned target)
{
    if (node->kind != GNI_NODE_NAME && is_member(node->first, "tokens")) {
        if (is_member(node, "length"))
            gni_compile_builtin(c, node, &gni_syntax_token_count, node->first->first, 1, target);
        else
            call_with_key(c, &gni_syntax_token_at, node->first->first, node, target);
        return;
    }
    if (node->kind != GNI_NODE_NAME && is_member(node->first, "history")) {
        call_with_key(c, &gni_syntax_history_at, node->first->first, node, target);
        return;
    }
    reference from = refer_to(c, node, NULL);
    emit_access(c, &from, false, target);
}

void gni_compile_delete(gni_compiler *c, gni_node *node, unsigned target)
{
    call_with_key(c, &gni_syntax_delete, node->first, node, target);
}

void gni_compile_store(gni_compiler *c, gni_node *destination, unsigned source)
{
    reference to = refer_to(c, destination, NULL);
    emit_access(c, &to, true, source);
}

void gni_compile_named(gni_compiler *c, gni_node *form, unsigned target)
{
    gni_node *name = form->first->next, *value = name->next;
    reference to = refer_to_member(c, name, form->first, GNI_PATH_NAMED, value);
    unsigned location = value != NULL ? gni_compile_value(c, value) : target;
    emit_access(c, &to, value != NULL, location);
    gni_emit_move(c, form, target, location);
}

/* Whether the node's code writes its target only once it has read all else. */
static bool writes_last(const gni_node *node)
{
    return node->kind <= GNI_NODE_TEMPLATE || node->kind == GNI_NODE_BINARY || node->kind == GNI_NODE_UNARY ||
           (node->kind >= GNI_NODE_MEMBER && node->kind <= GNI_NODE_FORM);
}

/* The register in which to work out a variable's new value: its own, where it has one. */
static unsigned working_register(gni_compiler *c, const gni_node *destination)
{
    if (destination->kind == GNI_NODE_NAME) {
        gni_variable variable = gni_find_variable(c, destination->text);
        if (variable.storage == GNI_IN_LOCAL && !variable.local->boxed)
            return variable.local->location;
    }
    return gni_take_register(c);
}

static unsigned compile_update(gni_compiler *c, gni_node *node, const reference *to)
{
    gni_node *destination = node->first, *amount = node->last;
    bool in_place = node->kind == GNI_NODE_ASSIGN && !gni_may_assign(amount);
    unsigned old = in_place ? working_register(c, destination) : gni_take_register(c), result = old;
    emit_access(c, to, false, old);
    if (node->kind == GNI_NODE_POSTFIX) {
        gni_emit(c, node, GNI_OP_SUBTRACT_CONSTANT, old, old)->variant = GNI_SUBTRACT; /* Less 0: as a number. */
        result = working_register(c, destination);
    }
    gni_compile_operation(c, node->operation, result, old, amount);
    emit_access(c, to, true, result);
    return old;
}

unsigned gni_compile_assignment(gni_compiler *c, gni_node *node)
{
    gni_node *destination = node->first, *value = node->last;
    reference to = refer_to(c, destination, destination);
    destination->operation = node->operation; /* An update cannot be what creates a global. */
    if (node->operation != GNI_NO_OPERATOR && node->operation < GNI_AND)
        return compile_update(c, node, &to);

    gni_jumps end = {0};
    unsigned result;
    if (node->operation != GNI_NO_OPERATOR) {
        emit_access(c, &to, false, result = gni_take_register(c));
        gni_compile_short_circuit(c, node, result, &end);
        gni_compile_into(c, value, result);
    } else if (destination->kind == GNI_NODE_NAME && writes_last(value)) {
        gni_compile_into(c, value, result = working_register(c, destination));
    } else {
        result = gni_compile_value(c, value);
    }
    emit_access(c, &to, true, result);
    gni_land(c, end);
    return result;
}
