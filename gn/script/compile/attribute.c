/* Compiling the scripts that stand in a net's attributes: the name of a function, or JavaScript. */
#include "gn/script/compile/compiler.h"

#include "base/utf8.h"
#include "gn/script/js/words.h"
#include "gn/script/library/distributions.h"

#include <stdlib.h>

#define WORD_CHARACTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_$"

static bool wants_value(const gni_function *function)
{
    return function->role == GNI_ROLE_TEST || function->role == GNI_ROLE_MEASURE;
}

static gni_node *name_node(gni_syntax *syntax, const char *name, int line)
{
    return gni_node_named(syntax, GNI_NODE_NAME, line, name, strlen(name));
}

static gni_node *make_parameters(gni_syntax *syntax, const gni_function *function, int line)
{
    static const char *const names[] = {"absorber", "newcomer", "token"};
    gni_node *list = gni_node_leaf(syntax, GNI_NODE_SEQUENCE, line);
    bool merges = function->role == GNI_ROLE_MERGE;
    for (size_t i = merges ? 0 : 2; i < GNI_LENGTH(names) && (merges || function->has_token); i++) {
        gni_node *alias = merges && i == 2 ? name_node(syntax, names[0], line) : NULL;
        gni_node_append(syntax, list,
                        gni_node_declaration(syntax, GNI_BIND_VAR, name_node(syntax, names[i], line), alias));
    }
    return list;
}

static bool has_return(const gni_node *node)
{
    for (; node != NULL; node = node->next)
        if (node->kind == GNI_NODE_RETURN || (node->kind != GNI_NODE_FUNCTION && has_return(node->first)))
            return true;
    return false;
}

/* Makes the body return the value of its last statement. */
static void return_last_value(gni_syntax *syntax, const gni_function *function, gni_node *body)
{
    gni_node *last = body->last;
    if (last == NULL || !gni_node_is_expression(last)) {
        if (!has_return(body))
            gni_syntax_fail(syntax, GNI_FAULT_MISTAKE, body->line,
                            "'%s' needs an expression, or statements that return a value", function->attribute);
        return;
    }
    gni_node *value = gni_node_leaf(syntax, GNI_NODE_EMPTY, last->line);
    *value = *last;
    *last = (gni_node){.kind = GNI_NODE_RETURN, .line = value->line, .first = value, .last = value, .count = 1};
}

static gni_node *wrap_in_function(gni_syntax *syntax, const gni_function *function, gni_node *body)
{
    int line = gni_first_line(function->spec->origin);
    gni_node *only = body->count == 1 ? body->first : body;
    if (only->kind == GNI_NODE_DECLARE)
        only = only->first;
    /* For a function, this says that it has no name for itself; for a name, that a function was probably meant. */
    if (only->kind == GNI_NODE_FUNCTION || only->kind == GNI_NODE_NAME)
        only->binding = GNI_BIND_FUNCTION;
    if (only->kind == GNI_NODE_FUNCTION)
        return only;
    if (wants_value(function))
        return_last_value(syntax, function, body);
    return gni_node_create(syntax, GNI_NODE_FUNCTION, line, make_parameters(syntax, function, line), body);
}

/* NULL after a complaint. The nodes that it adds belong to `syntax`. */
static gni_node *as_function(gni_compiler *c, gni_syntax *syntax, const gni_function *function, gni_tree tree)
{
    gni_node *node = gni_parsed(c, &tree) ? wrap_in_function(syntax, function, tree.block) : NULL;
    gni_tree wrapped = {.fault = syntax->fault, .fault_line = syntax->line, .message = syntax->message};
    return gni_parsed(c, &wrapped) ? node : NULL;
}

static const gni_routine *compile_tree(gni_compiler *c, const gni_function *function, gni_tree tree)
{
    gni_syntax syntax = {0};
    gni_node *node = as_function(c, &syntax, function, tree);
    gni_routine *routine = node != NULL ? gni_add_routine(c, NULL) : NULL;
    if (routine != NULL)
        gni_compile_routine(c, node, routine);
    gni_arena_release(&syntax.arena);
    return routine;
}

/* Whether the word is a global variable, or a field of one such as `rules.check`. */
static bool starts_at_variable(const gni_compiler *c, const char *word)
{
    uint32_t index = gni_map_find(&c->symbol_names, word, gni_word_length(word));
    const gni_symbol *symbol = index != GNI_NOT_FOUND ? c->symbols.items[index] : NULL;
    return gni_is_path(word) && symbol != NULL && symbol->kind == GNI_SYMBOL_VARIABLE &&
           gni_same(symbol->value, GNI_ABSENT);
}

/* A global variable may hold a function, as after `const isBig = t => ...`, or else be the value that is wanted. */
static const gni_routine *compile_variable(gni_compiler *c, const gni_function *function, const char *name)
{
    gni_text text = {0};
    gni_text_printf(&text, "typeof %s != 'function' ? %s : %s(%s)", name, name, name,
                    function->role == GNI_ROLE_MERGE ? "absorber, newcomer"
                    : function->has_token            ? "token"
                                                     : "");
    gni_tree tree = gni_parse_tree(&c->trees.arena, GN_JAVASCRIPT, gni_text_string(&text), function->spec->origin);
    const gni_routine *routine = gni_allocated(c, !text.failed) ? compile_tree(c, function, tree) : NULL;
    free(text.items);
    return routine;
}

/* Whether a lone word must have been meant as a function, though it could be read as JavaScript: `beta` would be
 * true, and GNTCFL's `is-big` a difference. */
static bool is_missing_function(const gni_compiler *c, char *word)
{
    size_t head = strspn(word, WORD_CHARACTERS);
    bool has_hyphen = word[head] == '-' && head > 0 && (word[0] < '0' || word[0] > '9') &&
                      word[strspn(word, WORD_CHARACTERS "-")] == '\0';
    if (!has_hyphen || c->scripts->spec->language != GN_GNTCFL) {
        const gni_builtin *builtin = gni_find_variable(c, word).builtin;
        return builtin != NULL && builtin->access == GNI_CALLED;
    }
    word[head] = '\0';
    bool is_unknown = gni_find_variable(c, word).storage == GNI_UNKNOWN;
    word[head] = '-';
    return is_unknown;
}

static const gni_routine *compile_inline(gni_compiler *c, const gni_function *function, gni_tree tree)
{
    const char *text = gni_utf8_skip_spaces(tree.text);
    size_t length = strcspn(text, " \t\r\n");
    bool is_one_word = *gni_utf8_skip_spaces(text + length) == '\0';
    const gni_routine *named = is_one_word ? gni_find_function(c, text, length) : NULL;
    char *word = is_one_word && named == NULL ? gni_arena_substring(&c->arena, text, length) : NULL;
    c->file = function->spec->origin.file;
    if (word == NULL)
        return named != NULL ? named : compile_tree(c, function, tree);

    if (starts_at_variable(c, word))
        return compile_variable(c, function, word);
    if (!is_missing_function(c, word))
        return compile_tree(c, function, tree);
    gni_suggestion suggestion = {.wanted = word};
    gni_suggest_functions(c, &suggestion);
    gni_complain(c, GNI_FAULT_MISTAKE, function->spec->origin.line, "the model has no function '%s'%s", word,
                 suggestion.hint);
    return NULL;
}

/* A function of the net that is one draw with constant arguments, as most delays are. */
typedef struct fixed_draw {
    gn_function spec;
    double (*draw)(gn_sim *sim, const double *arguments);
    double arguments[GNI_MAX_DISTRIBUTION_ARGUMENTS];
} fixed_draw;

static double measure_fixed_draw(gn_sim *sim, gn_token *token, void *user)
{
    (void)token;
    const fixed_draw *self = user;
    return self->draw(sim, self->arguments);
}

/* Makes it a C callback, which needs neither the interpreter nor a check on its arguments. */
static void specialise_draw(gni_compiler *c, gni_function *function, const gni_instruction *code)
{
    gn_value arguments[GNI_MAX_DISTRIBUTION_ARGUMENTS];
    size_t count = 0;
    for (; count < GNI_LENGTH(arguments) && code[count].opcode == GNI_OP_LOAD && code[count].a == code[0].a + count;
         count++)
        arguments[count] = code[count].constant;
    const gni_instruction *call = &code[count];
    if (call->opcode != GNI_OP_CALL_BUILTIN || call->builtin->distribution == NULL || call->b != code[0].a ||
        count != call->builtin->least || call[1].opcode != GNI_OP_RETURN || call[1].a != call->a)
        return;
    fixed_draw draw = {*function->spec, .draw = call->builtin->distribution->draw};
    gn_error refusal; /* Left for the run to report, if it ever calls the function. */
    refusal.status = GN_OK;
    if (!gni_check_distribution(
            &(gni_call){&(gni_vm){.error = &refusal}, call->builtin, GNI_UNDEFINED, arguments, count}, draw.arguments))
        return;
    fixed_draw *copy = gni_arena_copy(&c->program->arena, &draw, 1, sizeof draw);
    if (copy == NULL)
        return;
    copy->spec =
        (gn_function){.measure = measure_fixed_draw, .user = copy, .reads = GN_READS_RUN, .origin = draw.spec.origin};
    function->spec = &copy->spec;
    function->kind = GNI_CALLBACK;
}

void gni_assign_routine(gni_compiler *c, gni_function *function, const gni_routine *routine)
{
    const gni_instruction *code = routine->code;
    function->routine = routine;
    if (code == NULL)
        return;
    bool gives_constant = code[0].opcode == GNI_OP_LOAD && code[1].opcode == GNI_OP_RETURN && code[1].a == code[0].a;
    gn_value value = gives_constant ? code[0].constant : GNI_UNDEFINED;
    if (function->role == GNI_ROLE_MEASURE ? gni_is_number(value) : gives_constant || code[0].opcode == GNI_OP_END) {
        function->kind = GNI_CONSTANT;
        function->constant = function->role == GNI_ROLE_MEASURE ? value : gni_boolean(gni_truthy(value));
    } else if (function->role == GNI_ROLE_MEASURE) {
        specialise_draw(c, function, code);
    }
}

static size_t suspicions(const gni_compiler *c)
{
    return c->mistakes + c->beyond_subset + c->doubts.count;
}

static void compile_attribute(gni_compiler *c, size_t index)
{
    gni_function *function = c->scripts->functions.items[index], *original = function->original;
    size_t earlier = suspicions(c);
    bool is_done = original->routine != NULL && (!original->is_suspect || earlier > GNI_MAX_HINTS);
    gni_arena arena = {0};
    function->routine = is_done ? original->routine
                                : compile_inline(c, function, gni_attribute_tree(c->scripts, &c->trees, index, &arena));
    gni_arena_release(&arena);
    original->is_suspect |= suspicions(c) > earlier;
}

void gni_compile_attributes(gni_compiler *c)
{
    c->language = GN_JAVASCRIPT;
    c->is_inline = true;
    for (size_t i = 0; i < c->scripts->functions.count && !c->out_of_memory; i++)
        if (c->scripts->functions.items[i]->kind == GNI_SCRIPT)
            compile_attribute(c, i);
}

void gni_check_attributes(gni_compiler *c)
{
    for (size_t i = 0; i < c->scripts->functions.count && c->mistakes < GNI_MAX_HINTS; i++) {
        const gni_function *function = c->scripts->functions.items[i];
        if (function->kind != GNI_SCRIPT)
            continue;
        gni_syntax syntax = {0};
        c->file = function->spec->origin.file;
        as_function(c, &syntax, function, gni_attribute_tree(c->scripts, &c->trees, i, &syntax.arena));
        gni_arena_release(&syntax.arena);
    }
}
