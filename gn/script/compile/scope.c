/* Resolving names: to registers, boxes, globals, constants and builtins. */
#include "gn/script/compile/compiler.h"

#include "gn/script/js/words.h"

/* Names that full JavaScript has, so that using one is no misspelling. */
static const char standard_names[] =
    "arguments eval globalThis Function Symbol BigInt Date JSON RegExp Promise Proxy Reflect Iterator Map Set WeakMap "
    "WeakSet Error AggregateError EvalError RangeError ReferenceError SyntaxError TypeError URIError ArrayBuffer "
    "DataView "
    "Int8Array Int16Array Int32Array BigInt64Array Uint8Array Uint8ClampedArray Uint16Array Uint32Array BigUint64Array "
    "Float16Array Float32Array Float64Array encodeURI encodeURIComponent decodeURI decodeURIComponent escape unescape";
static const char standard_members[] =
    "add apply assign bind call catch clear codePointAt copyWithin create debug defineProperties defineProperty delete "
    "difference drop entries error exec f16round finally findLast findLastIndex flatMap freeze fromCodePoint "
    "fromEntries "
    "get getOwnPropertyNames getPrototypeOf groupBy has hasOwn info intersection is isFrozen keys localeCompare match "
    "matchAll next normalize parse prototype raw reduceRight return search seal set setPrototypeOf stringify subarray "
    "sumPrecise take test then throw toArray toLocaleString toReversed toSorted toSpliced trimLeft trimRight union "
    "valueOf values warn with";

bool gni_is_standard_member(const char *name)
{
    return gni_find_word(standard_members, name) != NULL;
}

static const gni_builtin *const global_tables[] = {gni_run_globals, gni_distributions, gni_standard_globals};

const gni_builtin *gni_find_global(const char *name)
{
    const gni_builtin *builtin = NULL;
    for (size_t i = 0; builtin == NULL && i < GNI_LENGTH(global_tables); i++)
        builtin = gni_find_builtin(global_tables[i], name);
    return builtin;
}

gni_symbol *gni_find_symbol(const gni_compiler *c, const char *name)
{
    uint32_t index = gni_map_find(&c->symbol_names, name, strlen(name));
    return index != GNI_NOT_FOUND ? c->symbols.items[index] : NULL;
}

const gni_routine *gni_find_function(const gni_compiler *c, const char *name, size_t length)
{
    uint32_t index = gni_map_find(&c->symbol_names, name, length);
    if (index == GNI_NOT_FOUND || c->symbols.items[index]->kind != GNI_SYMBOL_FUNCTION)
        return NULL;
    return c->program->routines.items[gni_handle_index(c->symbols.items[index]->value)];
}

void gni_suggest_functions(const gni_compiler *c, gni_suggestion *suggestion)
{
    for (size_t i = 0; i < c->symbols.count && c->mistakes < GNI_MAX_HINTS; i++)
        if (c->symbols.items[i]->kind == GNI_SYMBOL_FUNCTION)
            gni_suggest(suggestion, c->symbols.items[i]->name);
}

gni_symbol *gni_add_symbol(gni_compiler *c, const char *name, gni_symbol_kind kind, gn_value value)
{
    gni_symbol *symbol = gni_arena_alloc(&c->arena, 1, sizeof *symbol);
    name = gni_arena_string(&c->program->arena, name);
    if (!gni_allocated(c, symbol != NULL && name != NULL && GNI_PUSH(c->symbols, symbol)))
        return NULL;
    *symbol = (gni_symbol){.name = name, .kind = kind, .value = value, .slot = (uint32_t)c->program->globals.count};
    bool is_stored = kind == GNI_SYMBOL_VARIABLE || kind == GNI_SYMBOL_UNDECLARED;
    bool added = (!is_stored || GNI_PUSH(c->program->globals, ((gni_global_spec){name, GNI_ABSENT}))) &&
                 gni_map_set(&c->symbol_names, name, strlen(name), (uint32_t)c->symbols.count - 1);
    return gni_allocated(c, added) ? symbol : NULL;
}

gni_local *gni_add_local(gni_compiler *c, const char *name, gni_binding binding)
{
    gni_unit *unit = c->unit;
    gni_local local = {name, binding, gni_take_register(c),
                       .boxed = gni_map_find(&unit->shared, name, strlen(name)) != GNI_NOT_FOUND,
                       .ready = binding == GNI_BIND_VAR || binding == GNI_BIND_FUNCTION};
    local.hidden = gni_map_find(&unit->innermost, name, strlen(name));
    /* One too many makes the whole function an error, so the rest need not be kept. */
    if (local.location > GNI_MAX_REGISTERS ||
        !gni_allocated(c, GNI_RESERVE(unit->locals, unit->locals.count + 1) &&
                              gni_map_set(&unit->innermost, name, strlen(name), (uint32_t)unit->locals.count)))
        return NULL;
    unit->locals.items[unit->locals.count] = local;
    return &unit->locals.items[unit->locals.count++];
}

void gni_drop_locals(gni_compiler *c, size_t kept)
{
    while (c->unit->locals.count > kept) {
        const gni_local *local = &c->unit->locals.items[--c->unit->locals.count];
        gni_allocated(c, gni_map_set(&c->unit->innermost, local->name, strlen(local->name), local->hidden));
    }
}

void gni_box_local(gni_compiler *c, const gni_node *node, const gni_local *local)
{
    if (local != NULL && local->boxed)
        gni_emit(c, node, GNI_OP_BOX, local->location, local->location);
}

gni_variable gni_find_variable(const gni_compiler *c, const char *name)
{
    for (const gni_unit *unit = c->unit; unit != NULL; unit = unit->outer) {
        uint32_t index = gni_map_find(&unit->innermost, name, strlen(name));
        if (index != GNI_NOT_FOUND)
            return (gni_variable){unit == c->unit ? GNI_IN_LOCAL : GNI_IN_CAPTURE, .local = &unit->locals.items[index]};
    }

    gni_symbol *symbol = gni_find_symbol(c, name);
    bool is_javascript = c->language == GN_JAVASCRIPT;
    if (symbol != NULL &&
        (is_javascript ? symbol->kind != GNI_SYMBOL_UNDECLARED : symbol->kind == GNI_SYMBOL_PARAMETER))
        return (gni_variable){GNI_IN_SYMBOL, .symbol = symbol};
    const gni_builtin *builtin = is_javascript ? gni_find_global(name) : NULL;
    return (gni_variable){builtin != NULL ? GNI_IN_BUILTIN : GNI_UNKNOWN, .builtin = builtin};
}

static const char *hint_for(gni_compiler *c, const char *name)
{
    if (c->doubts.count + c->mistakes > GNI_MAX_HINTS)
        return "";
    if (strcmp(name, "token") == 0)
        return c->is_inline ? "; this function is not called for a token" : "; make it the function's parameter";
    if (c->language == GN_JAVASCRIPT && gn_net_find_key(c->scripts->net, name) != GN_NO_INDEX)
        return "; to reach the characteristic, write 'token.' before it";
    gni_suggestion suggestion = {.wanted = name};
    for (const gni_unit *unit = c->unit; unit != NULL; unit = unit->outer)
        for (size_t i = 0; i < unit->locals.count; i++)
            gni_suggest(&suggestion, unit->locals.items[i].name);
    for (size_t i = 0; i < c->symbols.count; i++) {
        gni_symbol_kind kind = c->symbols.items[i]->kind;
        if (c->language == GN_JAVASCRIPT ? kind != GNI_SYMBOL_UNDECLARED : kind == GNI_SYMBOL_PARAMETER)
            gni_suggest(&suggestion, c->symbols.items[i]->name);
    }
    for (size_t i = 0; c->language == GN_JAVASCRIPT && i < GNI_LENGTH(global_tables); i++)
        gni_suggest_builtins(&suggestion, global_tables[i]);
    gni_suggest(&suggestion, c->language == GN_JAVASCRIPT ? "true" : "tokenobj");
    gni_suggest(&suggestion, c->language == GN_JAVASCRIPT ? "false" : "time");
    const char *hint = gni_arena_string(&c->arena, suggestion.hint);
    return gni_allocated(c, hint != NULL) ? hint : "";
}

static gni_symbol *undeclared_symbol(gni_compiler *c, const char *name)
{
    gni_symbol *symbol = gni_find_symbol(c, name);
    return symbol != NULL ? symbol : gni_add_symbol(c, name, GNI_SYMBOL_UNDECLARED, GNI_ABSENT);
}

/* Reports the use of a name that nothing declares, unless other code assigns to it. */
static gni_symbol *doubt_name(gni_compiler *c, const gni_node *name, const char *noun)
{
    if (c->language == GN_GNTCFL) {
        gni_complain(c, GNI_FAULT_MISTAKE, name->line, "unknown variable '%s'%s", name->text, hint_for(c, name->text));
        return NULL;
    }
    gni_symbol *symbol = undeclared_symbol(c, name->text);
    if (symbol != NULL && !symbol->assigned) {
        gni_doubt doubt = {{c->file, name->line}, symbol, .noun = noun, .hint = hint_for(c, name->text)};
        gni_allocated(c, GNI_PUSH(c->doubts, doubt));
    }
    return symbol;
}

static void report_variable(gni_compiler *c, const gni_doubt *doubt)
{
    const char *name = doubt->symbol->name;
    if (gni_find_word(standard_names, name) != NULL)
        gni_complain(c, GNI_FAULT_BEYOND_SUBSET, doubt->origin.line, "'%s'", name);
    else
        gni_complain(c, GNI_FAULT_MISTAKE, doubt->origin.line, "unknown %s '%s'%s", doubt->noun, name, doubt->hint);
}

static void report_method(gni_compiler *c, const gni_doubt *doubt)
{
    gni_suggestion suggestion = {.wanted = doubt->method->member.name->text};
    for (gni_kind kind = 0; kind < GNI_KIND_COUNT; kind++)
        gni_suggest_builtins(&suggestion, gni_interface_of(kind)->members);
    if (suggestion.best != NULL && !gni_is_standard_member(suggestion.wanted))
        gni_complain(c, GNI_FAULT_MISTAKE, doubt->origin.line, "unknown method '%s'%s", suggestion.wanted,
                     suggestion.hint);
    else
        gni_complain(c, GNI_FAULT_BEYOND_SUBSET, doubt->origin.line, "the method '%s'", suggestion.wanted);
}

void gni_settle_doubts(gni_compiler *c)
{
    for (size_t i = 0; i < c->doubts.count; i++) {
        const gni_doubt *doubt = &c->doubts.items[i];
        c->file = doubt->origin.file;
        if (doubt->symbol != NULL && !doubt->symbol->assigned)
            report_variable(c, doubt);
        if (doubt->method != NULL && !doubt->method->defined)
            report_method(c, doubt);
    }
}

void gni_load_box(gni_compiler *c, const gni_node *node, const char *name, unsigned target)
{
    gni_variable variable = gni_find_variable(c, name);
    if (variable.storage == GNI_IN_LOCAL) {
        gni_emit_move(c, node, target, variable.local->location);
        return;
    }
    gni_unit *unit = c->unit;
    size_t index = 0;
    while (index < unit->captures.count && strcmp(unit->captures.items[index], name) != 0)
        index++;
    if (index == unit->captures.count)
        gni_allocated(c, GNI_PUSH(unit->captures, name));
    gni_emit(c, node, GNI_OP_CAPTURED, target, 0)->index = (int32_t)index;
}

/* Emits a GET_BOX or SET_BOX, or the move that does the same for a variable in a register. */
static void access_local(gni_compiler *c, const gni_node *name, gni_variable variable, gni_opcode opcode,
                         unsigned value)
{
    unsigned location = variable.local->location, registers = c->unit->registers;
    if (variable.storage == GNI_IN_CAPTURE)
        gni_load_box(c, name, name->text, location = gni_take_register(c));
    else if (!variable.local->ready)
        gni_complain(c, GNI_FAULT_MISTAKE, name->line, "'%s' is used before its declaration", name->text);
    if (variable.local->boxed)
        gni_emit(c, name, opcode, value, location);
    else if (opcode == GNI_OP_GET_BOX)
        gni_emit_move(c, name, value, location);
    else
        gni_emit_move(c, name, location, value);
    c->unit->registers = registers;
}

void gni_load_variable(gni_compiler *c, const gni_node *name, unsigned target)
{
    gni_variable variable = gni_find_variable(c, name->text);
    if (variable.local != NULL) {
        access_local(c, name, variable, GNI_OP_GET_BOX, target);
    } else if (variable.builtin != NULL) {
        gni_compile_builtin(c, name, variable.builtin, NULL, 0, target);
    } else {
        const char *noun = name->binding == GNI_BIND_FUNCTION ? "function" : "variable";
        const gni_symbol *symbol = variable.symbol != NULL ? variable.symbol : doubt_name(c, name, noun);
        gni_emit(c, name, GNI_OP_GET_GLOBAL, target, 0)->index = symbol != NULL ? (int32_t)symbol->slot : 0;
    }
}

/* JavaScript lets an assignment create a global. Older models rely on that, but more often it is a slip. */
static gni_symbol *create_by_assignment(gni_compiler *c, const gni_node *name)
{
    gni_symbol *symbol = undeclared_symbol(c, name->text);
    if (symbol == NULL || symbol->assigned || name->operation != GNI_NO_OPERATOR)
        return symbol;
    symbol->assigned = true;
    gni_report(c->problems, GN_WARNING, (gn_origin){c->file, name->line},
               "'%s' is not declared, so assigning to it makes a global variable%s", name->text,
               hint_for(c, name->text));
    return symbol;
}

void gni_store_variable(gni_compiler *c, const gni_node *name, unsigned source)
{
    gni_variable variable = gni_find_variable(c, name->text);
    gni_symbol *symbol = variable.storage == GNI_UNKNOWN ? create_by_assignment(c, name) : variable.symbol;
    gni_binding binding = variable.local != NULL ? variable.local->binding
                          : symbol != NULL       ? symbol->binding
                                                 : GNI_BIND_VAR;
    bool declares = name->kind == GNI_NODE_DECLARE;
    if (variable.builtin != NULL) {
        gni_complain(c, GNI_FAULT_MISTAKE, name->line, "'%s' is built in and cannot be assigned to", name->text);
    } else if (binding == GNI_BIND_CONST && !declares) {
        gni_complain(c, GNI_FAULT_MISTAKE, name->line, "'%s' is a constant and cannot be assigned to", name->text);
    } else if (variable.local != NULL) {
        variable.local->ready |= declares;
        access_local(c, name, variable, GNI_OP_SET_BOX, source);
    } else if (symbol != NULL && symbol->kind == GNI_SYMBOL_PARAMETER) {
        gni_complain(c, GNI_FAULT_MISTAKE, name->line, "'%s' is a parameter and cannot be assigned to", name->text);
    } else if (symbol != NULL && symbol->kind == GNI_SYMBOL_FUNCTION) {
        gni_complain(c, GNI_FAULT_BEYOND_SUBSET, name->line, "assigning to the function '%s'", name->text);
    } else if (symbol != NULL) {
        gni_emit(c, name, GNI_OP_SET_GLOBAL, source, 0)->index = (int32_t)symbol->slot;
    }
}
