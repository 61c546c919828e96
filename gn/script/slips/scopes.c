/* Slips in declarations, functions and statements; and the variables that are in scope meanwhile. */
#include "gn/script/slips/search.h"

#include "gn/script/js/words.h"

slip_variable *gni_slip_variable(const slip_search *search, const char *name)
{
    uint32_t index = gni_map_find(&search->innermost, name, strlen(name));
    return index != GNI_NOT_FOUND ? &search->variables.items[index] : NULL;
}

static size_t index_of(const slip_search *search, const slip_variable *variable)
{
    return (size_t)(variable - search->variables.items);
}

static void learn(const slip_search *search, slip_variable *variable, slip_facts facts)
{
    bool may_change = variable->is_declared_twice || (gni_slip_notes(search, variable->name) & SLIP_VARIABLE_ASSIGNED);
    variable->facts = may_change ? (slip_facts){0} : facts;
}

/* NULL without memory. */
static slip_variable *add_variable(slip_search *search, const char *name, slip_facts facts)
{
    size_t length = strlen(name);
    slip_variable variable = {name, .hidden = gni_map_find(&search->innermost, name, length)};
    /* The map goes on holding a name after its scope, and perhaps its tree, has gone. */
    if (variable.hidden != GNI_NOT_FOUND)
        variable.name = search->variables.items[variable.hidden].name;
    else
        variable.name = gni_arena_string(&search->arena, name);
    if (variable.name == NULL || !GNI_RESERVE(search->variables, search->variables.count + 1) ||
        !gni_map_set(&search->innermost, variable.name, length, (uint32_t)search->variables.count)) {
        search->out_of_memory = true;
        return NULL;
    }
    learn(search, &variable, facts);
    search->variables.items[search->variables.count] = variable;
    return &search->variables.items[search->variables.count++];
}

void gni_slip_declare(slip_search *search, const char *name, slip_facts facts)
{
    add_variable(search, name, facts);
}

void gni_slip_close_scope(slip_search *search, size_t first)
{
    while (search->variables.count > first) {
        const slip_variable *last = &search->variables.items[--search->variables.count];
        search->out_of_memory |= !gni_map_set(&search->innermost, last->name, strlen(last->name), last->hidden);
    }
}

static bool ends_with_value(const gni_node *node)
{
    bool found = node->kind == GNI_NODE_THROW || (node->kind == GNI_NODE_RETURN && node->first->kind != GNI_NODE_EMPTY);
    for (const gni_node *child = node->first; child != NULL && !found; child = child->next)
        found = child->kind != GNI_NODE_FUNCTION && ends_with_value(child);
    return found;
}

static slip_facts facts_of_function(const gni_node *function)
{
    return (slip_facts){GNI_KIND_ROUTINE, .function = function,
                        .returns_nothing = !function->is_resumable && !ends_with_value(function->last)};
}

static void check_global_name(slip_search *search, const gni_node *declaration)
{
    if (gni_find_word("time token gn Math Infinity NaN undefined", declaration->text) != NULL &&
        !search->is_from_onlinegn)
        gni_slip(search, declaration,
                 "the name '%s' already has a meaning in scripts, which this would hide; choose another",
                 declaration->text);
}

static void declare(slip_search *search, const gni_node *node, size_t first)
{
    slip_variable *variable = gni_slip_variable(search, node->text);
    if (variable != NULL && index_of(search, variable) >= first) {
        variable->is_declared_twice = true;
        variable->facts = (slip_facts){0};
        return;
    }
    if (search->is_declaring_globals)
        check_global_name(search, node);
    bool is_function = node->binding == GNI_BIND_FUNCTION;
    variable = add_variable(search, node->text, is_function ? facts_of_function(node->first) : (slip_facts){0});
    if (variable != NULL)
        variable->is_pending = node->binding == GNI_BIND_VAR;
}

static void declare_vars(slip_search *search, const gni_node *node, size_t first)
{
    if (node->kind == GNI_NODE_DECLARE && node->binding == GNI_BIND_VAR)
        declare(search, node, first);
    for (const gni_node *child = node->first; child != NULL && node->kind != GNI_NODE_FUNCTION; child = child->next)
        declare_vars(search, child, first);
}

static bool shares_scope(const gni_node *node)
{
    return node->kind == GNI_NODE_SEQUENCE || node->kind == GNI_NODE_CASE;
}

void gni_slip_open_scope(slip_search *search, const gni_node *owner, size_t first, bool with_vars)
{
    if (with_vars)
        declare_vars(search, owner, first);
    for (const gni_node *child = owner->first; child != NULL; child = child->next) {
        if (child->kind == GNI_NODE_DECLARE && child->binding != GNI_BIND_VAR)
            declare(search, child, first);
        else if (shares_scope(child))
            gni_slip_open_scope(search, child, first, false);
    }
}

slip_use gni_slip_result_use(const gni_function *caller)
{
    if (caller == NULL || caller->role == GNI_ROLE_TEST)
        return caller == NULL ? SLIP_AS_VALUE : SLIP_AS_VERDICT;
    if (caller->role != GNI_ROLE_MEASURE)
        return SLIP_UNUSED;
    return strcmp(caller->attribute, "mergeKey") == 0 ? SLIP_AS_VALUE : SLIP_AS_NUMBER;
}

static void declare_parameters(slip_search *search, const gni_node *function, const gni_function *caller)
{
    size_t tokens = caller == NULL ? 0 : caller->role == GNI_ROLE_MERGE ? 2 : caller->has_token, position = 0;
    for (const gni_node *node = function->first->first; node != NULL; node = node->next, position++) {
        if (caller != NULL && node->first->kind == GNI_NODE_EMPTY && gni_find_word("time gn", node->text) != NULL)
            gni_slip(search, node,
                     "'%s' does not pass '%s' to its function, so this parameter only hides it; leave it out",
                     caller->attribute, node->text);
        gni_slip_expression(search, node->first, SLIP_AS_VALUE);
        slip_facts facts = {.kind = position < tokens ? GNI_KIND_TOKEN : GNI_KIND_NOTHING};
        slip_variable *variable = add_variable(search, node->text, facts);
        if (variable != NULL)
            variable->is_parameter = true;
        tokens = node->length > 0 ? tokens : 0; /* What follows are the parts of a pattern. */
    }
}

void gni_slip_statements(slip_search *search, const gni_node *owner)
{
    for (const gni_node *statement = owner->first; statement != NULL; statement = statement->next)
        gni_slip_statement(search, statement);
}

slip_facts gni_slip_function(slip_search *search, const gni_node *function, const gni_function *caller)
{
    const gni_node *outer_body = search->body;
    size_t outer_first = search->first_local, first = search->variables.count, found = search->found;
    slip_use outer_result = search->result, result = gni_slip_result_use(caller);
    search->body = function->last;
    search->first_local = first;
    search->result = result != SLIP_UNUSED ? result : SLIP_AS_VALUE;
    if (function->text != NULL && function->binding != GNI_BIND_FUNCTION)
        gni_slip_declare(search, function->text, (slip_facts){0});
    declare_parameters(search, function, caller);
    gni_slip_open_scope(search, function->last, first, true);
    gni_slip_statements(search, function->last);
    gni_slip_functions(search, function->last);
    gni_slip_close_scope(search, first);
    search->body = outer_body;
    search->first_local = outer_first;
    search->result = outer_result;

    slip_facts facts = facts_of_function(function);
    if (caller != NULL && result != SLIP_UNUSED && facts.returns_nothing && search->found == found)
        gni_slip(search, function, "'%s' needs a value, but this function has no 'return' that gives one",
                 caller->attribute);
    return facts;
}

/* The attribute that names the function which is being declared, or NULL. */
static const gni_function *caller_of(const slip_search *search, const gni_node *declaration)
{
    const slip_variable *variable = gni_slip_variable(search, declaration->text);
    uint32_t index = gni_map_find(&search->callers, declaration->text, declaration->length);
    bool is_global = variable != NULL && index_of(search, variable) < search->global_count;
    return is_global && !variable->is_declared_twice && index != GNI_NOT_FOUND ? search->scripts->functions.items[index]
                                                                               : NULL;
}

static bool declares_function(const gni_node *node)
{
    return node->kind == GNI_NODE_DECLARE && node->first->kind == GNI_NODE_FUNCTION;
}

/* Functions come after the other statements, so that they know the constants that are declared below them. */
void gni_slip_functions(slip_search *search, const gni_node *owner)
{
    for (const gni_node *child = owner->first; child != NULL; child = child->next) {
        if (declares_function(child))
            gni_slip_function(search, child->first, caller_of(search, child));
        else if (shares_scope(child))
            gni_slip_functions(search, child);
    }
}

static void examine_declaration(slip_search *search, const gni_node *node)
{
    slip_facts facts = declares_function(node) ? facts_of_function(node->first)
                                               : gni_slip_expression(search, node->first, SLIP_AS_VALUE);
    slip_variable *variable = gni_slip_variable(search, node->text);
    if (variable == NULL)
        return;
    variable->is_pending = false;
    /* The declaration of a `var` may be passed over, and then a test of it means something. */
    bool is_object = facts.kind > GNI_KIND_TEXT && facts.function == NULL;
    learn(search, variable, node->binding == GNI_BIND_VAR && is_object ? (slip_facts){0} : facts);
}

static void examine_loop(slip_search *search, const gni_node *loop)
{
    const gni_node *start = loop->first, *test = start->next;
    gni_slip_statement(search, start);
    if (loop->kind >= GNI_NODE_FOR_IN) {
        gni_slip_expression(search, test, SLIP_AS_VALUE);
    } else {
        /* As in `while (item = next())`. */
        bool fetches = test->kind == GNI_NODE_ASSIGN && test->last->kind >= GNI_NODE_MEMBER;
        gni_slip_expression(search, test, fetches ? SLIP_AS_VALUE : SLIP_AS_TRUTH);
        gni_slip_statement(search, test->next);
    }
    gni_slip_statement(search, loop->last);
}

static void examine_scope(slip_search *search, const gni_node *owner)
{
    size_t first = search->variables.count;
    gni_slip_open_scope(search, owner, first, false);
    if (owner->kind == GNI_NODE_BLOCK) {
        gni_slip_statements(search, owner);
    } else if (owner->kind == GNI_NODE_SWITCH) {
        gni_slip_expression(search, owner->first, SLIP_AS_VALUE);
        for (const gni_node *arm = owner->first->next; arm != NULL; arm = arm->next) {
            gni_slip_expression(search, arm->first, SLIP_AS_VALUE);
            gni_slip_statements(search, arm->last);
        }
    } else {
        examine_loop(search, owner);
    }
    gni_slip_functions(search, owner);
    gni_slip_close_scope(search, first);
}

void gni_slip_statement(slip_search *search, const gni_node *node)
{
    if (gni_node_is_expression(node)) {
        gni_slip_expression(search, node, SLIP_UNUSED);
    } else if (node->kind == GNI_NODE_DECLARE) {
        examine_declaration(search, node);
    } else if (node->kind == GNI_NODE_RETURN || node->kind == GNI_NODE_THROW) {
        bool is_result = node->kind == GNI_NODE_RETURN && search->result != SLIP_UNUSED;
        gni_slip_expression(search, node->first, is_result ? search->result : SLIP_AS_VALUE);
    } else if (node->kind == GNI_NODE_CONDITIONAL) {
        if (node->first->next->kind == GNI_NODE_EMPTY && node->last->kind == GNI_NODE_EMPTY)
            gni_slip(search, node, "the ';' after the condition ends this 'if'; leave it out");
        gni_slip_expression(search, node->first, SLIP_AS_TRUTH);
        gni_slip_statement(search, node->first->next);
        gni_slip_statement(search, node->last);
    } else if (node->kind >= GNI_NODE_BLOCK && node->kind <= GNI_NODE_SWITCH) {
        examine_scope(search, node);
    } else {
        gni_slip_statements(search, node);
    }
}
