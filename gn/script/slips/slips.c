/* The search of a whole model: first what it does with each name, then its code, then its attributes. */
#include "gn/script/slips/search.h"

#include "base/utf8.h"
#include "gn/script/compile/compiler.h"
#include "gn/script/js/words.h"

#include <stdio.h>
#include <stdlib.h>

void gni_slip(slip_search *search, const gni_node *node, const char *format, ...)
{
    char message[512];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    if (search->formula != NULL)
        gni_syntax_fail(search->formula, GNI_FAULT_MISTAKE, node->line, "%s", message);
    else if (search->found < SLIP_MOST_REPORTS)
        gni_report(search->problems, GN_ERROR, (gn_origin){search->file, node->line}, "%s", message);
    search->found++;
}

bool gni_slip_is_from_onlinegn(const gni_scripts *scripts)
{
    return scripts->code.count > 0 && strstr(scripts->code.items[0].text, "const onlinegn =") != NULL;
}

uint32_t gni_slip_notes(const slip_search *search, const char *name)
{
    uint32_t notes = gni_map_find(&search->notes, name, strlen(name));
    return notes != GNI_NOT_FOUND ? notes : 0;
}

static void note(slip_search *search, const char *name, uint32_t added)
{
    uint32_t old = gni_slip_notes(search, name);
    uint32_t notes = (old | (added & ~(uint32_t)SLIP_CHAR_COUNT)) + (added & SLIP_CHAR_COUNT);
    if (notes != old)
        search->out_of_memory |= !gni_map_set(&search->notes, name, strlen(name), notes);
}

static void note_declared_chars(slip_search *search, const gn_source_spec *source)
{
    for (size_t i = 0; i < source->char_count; i++) {
        const gn_char_spec *spec = &source->chars[i];
        const char *end;
        double number = spec->text == NULL        ? spec->number
                        : spec->type == GN_NUMBER ? gni_scan_decimal(gni_utf8_skip_spaces(spec->text), &end)
                                                  : NAN;
        note(search, spec->name,
             SLIP_CHAR_COUNT | (number == 0 ? SLIP_FIELD_MAY_BE_FALSE : 0) |
                 (gni_slip_constant(number).is_fraction ? SLIP_CHAR_IS_FRACTION : 0) |
                 (spec->text != NULL && spec->type == GN_VECTOR ? SLIP_CHAR_IS_VECTOR : SLIP_CHAR_IS_NOT_VECTOR));
    }
}

static bool may_be_false(const gni_node *value)
{
    return value->kind == GNI_NODE_CONSTANT ? !gni_truthy(value->value)
                                            : value->operation == GNI_NOT || gni_is_comparison(value->operation);
}

/* `target` may be a pattern. */
static void note_target(slip_search *search, const gni_node *target, const gni_node *value)
{
    if (target->kind == GNI_NODE_NAME) {
        note(search, target->text, SLIP_VARIABLE_ASSIGNED);
    } else if (target->kind == GNI_NODE_MEMBER) {
        bool is_through_chars = strcmp(target->text, "value") == 0 && target->first->kind == GNI_NODE_MEMBER;
        note(search, is_through_chars ? target->first->text : target->text,
             SLIP_FIELD_ASSIGNED | (may_be_false(value) ? SLIP_FIELD_MAY_BE_FALSE : 0));
    } else if (target->kind != GNI_NODE_INDEX && target->kind != GNI_NODE_DECLARE) {
        for (const gni_node *part = target->first; part != NULL; part = part->next)
            note_target(search, part, value);
    }
}

static void note_names(slip_search *search, const gni_node *node)
{
    search->has_variadic_calls |= gni_node_is(node, GNI_NODE_NAME, "arguments");
    if (node->kind == GNI_NODE_ASSIGN || node->kind == GNI_NODE_POSTFIX || node->kind == GNI_NODE_FOR_IN ||
        node->kind == GNI_NODE_FOR_OF)
        note_target(search, node->first, node->last);
    for (const gni_node *key = node->first; node->kind == GNI_NODE_RECORD && key != NULL; key = key->next->next)
        if (key->kind == GNI_NODE_TEXT)
            note(search, key->text, SLIP_FIELD_DEFINED);
    for (const gni_node *child = node->first; child != NULL; child = child->next)
        note_names(search, child);
}

/* A function that is called both for a verdict and otherwise is examined for the verdict. */
static void note_attribute(slip_search *search, const gni_function *attribute, uint32_t index)
{
    const char *text = gni_utf8_skip_spaces(attribute->spec->script);
    size_t length = gni_word_length(text);
    if (gni_is_path(text) && text[length] != '.' &&
        (attribute->role == GNI_ROLE_TEST || gni_map_find(&search->callers, text, length) == GNI_NOT_FOUND))
        search->out_of_memory |= !gni_map_set(&search->callers, text, length, index);
    if (search->trees->attributes[index].block != NULL)
        note_names(search, search->trees->attributes[index].block);
}

static void examine_inline(slip_search *search, const gni_function *attribute, const gni_node *block)
{
    size_t first = search->first_local = search->variables.count;
    static const slip_facts token = {.kind = GNI_KIND_TOKEN};
    if (attribute->role == GNI_ROLE_MERGE) {
        gni_slip_declare(search, "absorber", token);
        gni_slip_declare(search, "newcomer", token);
    }
    if (attribute->role == GNI_ROLE_MERGE || attribute->has_token)
        gni_slip_declare(search, "token", token);
    gni_slip_open_scope(search, block, first, true);
    search->body = block;
    search->result = gni_slip_result_use(attribute);
    for (const gni_node *statement = block->first; statement != NULL; statement = statement->next) {
        if (statement == block->last && gni_node_is_expression(statement))
            gni_slip_expression(search, statement, search->result);
        else
            gni_slip_statement(search, statement);
    }
    gni_slip_functions(search, block);
    gni_slip_close_scope(search, first);
}

/* Such a function is examined where it is declared, and the compiler has its own word on a name that is not. */
static bool only_names_function(const slip_search *search, const char *text)
{
    bool is_gntcfl = search->scripts->spec->language == GN_GNTCFL; /* Its names may have hyphens. */
    text = gni_utf8_skip_spaces(text);
    size_t length = is_gntcfl ? strcspn(text, " \t\r\n") : gni_word_length(text);
    if (*gni_utf8_skip_spaces(text + length) != '\0' || (*text >= '0' && *text <= '9'))
        return false;
    uint32_t index = gni_map_find(&search->innermost, text, length);
    return index != GNI_NOT_FOUND ? search->variables.items[index].facts.function != NULL
                                  : length == gni_word_length(text);
}

static void examine_attribute(slip_search *search, const gni_function *attribute, uint32_t index)
{
    if (only_names_function(search, attribute->spec->script))
        return;
    gni_arena arena = {0};
    const gni_node *block = gni_attribute_tree(search->scripts, search->trees, index, &arena).block;
    const gni_node *only = block != NULL && block->count == 1 ? block->first : block;
    search->file = attribute->spec->origin.file;
    search->attribute = attribute;
    if (only != NULL && only->kind == GNI_NODE_DECLARE)
        only = only->first;
    if (only != NULL && only->kind == GNI_NODE_FUNCTION)
        gni_slip_function(search, only, attribute);
    else if (only != NULL)
        examine_inline(search, attribute, block);
    search->out_of_memory |= arena.failed;
    gni_arena_release(&arena);
}

/* Visits each distinct text once for each way of being called. */
static void each_attribute(slip_search *search, void (*visit)(slip_search *, const gni_function *, uint32_t index))
{
    for (uint32_t i = 0; i < search->scripts->functions.count && !search->out_of_memory; i++) {
        gni_function *attribute = search->scripts->functions.items[i], *original = attribute->original;
        size_t found = search->found;
        if (original == attribute || (original != NULL && original->is_suspect && found <= SLIP_MOST_REPORTS)) {
            visit(search, attribute, i);
            original->is_suspect |= search->found > found;
        }
    }
}

static void declare_globals(slip_search *search, const gni_node *block)
{
    gni_slip_open_scope(search, block, 0, true);
}

static void each_piece(slip_search *search, void (*visit)(slip_search *, const gni_node *))
{
    for (size_t i = 0; i < search->scripts->code.count && search->scripts->spec->language == GN_JAVASCRIPT; i++) {
        search->file = search->trees->code[i].origin.file;
        search->body = search->trees->code[i].block;
        if (search->body != NULL)
            visit(search, search->body);
    }
}

/* Of GNTCFL, all that matters is which functions the attributes can call. */
static void declare_gntcfl_functions(slip_search *search, const gni_node *block)
{
    for (const gni_node *node = block->first; node != NULL; node = node->next)
        if (node->kind == GNI_NODE_DECLARE && node->binding == GNI_BIND_FUNCTION)
            gni_slip_declare(search, node->text, (slip_facts){GNI_KIND_ROUTINE, .function = node->first});
}

static void examine_model(slip_search *search)
{
    const gni_scripts *scripts = search->scripts;
    for (size_t i = 0; i < scripts->code.count; i++) {
        const gni_node *block = search->trees->code[i].block;
        search->is_partial |= block == NULL;
        if (block != NULL)
            (scripts->spec->language == GN_GNTCFL ? declare_gntcfl_functions : note_names)(search, block);
    }
    for (gn_index i = 0; i < gn_net_source_count(scripts->net); i++)
        note_declared_chars(search, gn_net_source(scripts->net, i));
    each_attribute(search, note_attribute);

    for (size_t i = 0; i < scripts->params.count; i++) {
        const gn_param *param = &scripts->params.items[i];
        gni_slip_declare(search, param->name,
                         param->text != NULL ? (slip_facts){.kind = GNI_KIND_TEXT} : gni_slip_constant(param->number));
    }
    search->is_declaring_globals = true;
    each_piece(search, declare_globals);
    search->is_declaring_globals = false;
    search->global_count = search->variables.count;
    each_piece(search, gni_slip_statements);
    each_piece(search, gni_slip_functions);
    each_attribute(search, examine_attribute);
}

static void release(slip_search *search)
{
    free(search->variables.items);
    gni_map_release(&search->innermost);
    gni_map_release(&search->callers);
    gni_map_release(&search->notes);
    gni_arena_release(&search->arena);
}

void gni_find_slips(const gni_scripts *scripts, const gni_trees *trees, gni_problems *problems)
{
    slip_search search = {scripts, trees, problems, .is_from_onlinegn = gni_slip_is_from_onlinegn(scripts)};
    examine_model(&search);
    if (search.out_of_memory)
        gni_report_no_memory(problems);
    release(&search);
}

void gni_find_slips_in_formula(gni_syntax *syntax, const gni_node *formula)
{
    slip_search search = {.formula = syntax, .body = formula};
    gni_slip_expression(&search, formula, SLIP_AS_VALUE);
    if (search.out_of_memory)
        gni_syntax_fail(syntax, GNI_FAULT_MEMORY, 0, "out of memory");
    release(&search);
}
