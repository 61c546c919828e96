#include "models/par/parser.h"

#include "base/number.h"
#include "base/suggest.h"

#include <string.h>

enum { MAX_DEPTH = 2000 };

static const pari_node *make(pari_parser *in, pari_node node)
{
    const pari_node *made = pari_make_node(&in->program->arena, node);
    if (made->depth > MAX_DEPTH)
        gni_c_refuse_excess(in->source, in->source->token->line, "this expression chains more than %d operators",
                            MAX_DEPTH);
    pari_require_memory(in, true);
    return made;
}

static const pari_node *placeholder(pari_parser *in)
{
    return make(in, (pari_node){.op = PARI_NUMBER});
}

const pari_symbol *pari_find_symbol(const pari_parser *in)
{
    const char *name = gni_c_peek(in->source)->text;
    uint32_t number = gni_map_find(&in->symbol_numbers, name, strlen(name));
    return number != GNI_NOT_FOUND ? in->symbols.items[number] : NULL;
}

static const pari_node *parse_number(pari_parser *in)
{
    const gni_c_token *token = in->source->token++;
    double value;
    if (strchr(token->text, '.') == NULL && gni_parse_number(token->text, &value) && value <= INT32_MAX)
        return make(in, (pari_node){.op = PARI_NUMBER, .value = (int32_t)value});
    gni_c_refuse(in->source, token->line, "a number must be whole, and at most %d", INT32_MAX);
    return placeholder(in);
}

static const pari_node *parse_element(pari_parser *in, const pari_array *array)
{
    if (!gni_c_accept(in->source, "["))
        gni_c_refuse(in->source, gni_c_line(in->source), "'%s' is an array, and needs an index", array->name);
    const pari_node *index = pari_parse_known(in, "an index");
    gni_c_expect(in->source, "]");
    const pari_node *node = make(in, (pari_node){PARI_ELEMENT, {index}, .array = array, .read = in->reads.count});
    pari_require_memory(in, array->constant || GNI_PUSH(in->reads, node));
    return node;
}

static const pari_node *parse_call(pari_parser *in, pari_operator op, const char *name)
{
    pari_node call = {op, .name = name};
    gni_c_expect(in->source, "(");
    call.operands[0] = gni_c_parse_conditional(in->source);
    if (op != PARI_ABS) {
        gni_c_expect(in->source, ",");
        call.operands[1] = gni_c_parse_conditional(in->source);
    }
    gni_c_expect(in->source, ")");
    return make(in, call);
}

static void refuse_name(pari_parser *in)
{
    const char *name = in->source->token->text;
    gni_suggestion suggestion = {.wanted = name};
    for (size_t i = 0; i < in->symbols.count; i++)
        gni_suggest(&suggestion, in->symbols.items[i]->name);
    if (in->thread_name != NULL)
        gni_suggest(&suggestion, in->thread_name);
    gni_c_refuse(in->source, in->source->token->line, "'%.63s' has not been declared%s", name, suggestion.hint);
}

static const pari_node *parse_name(pari_parser *in)
{
    const pari_symbol *symbol = pari_find_symbol(in);
    static const char *const functions[] = {"abs", "min", "max"};
    if (symbol != NULL && (symbol->constant != NULL || symbol->array != NULL)) {
        in->source->token++;
        return symbol->array != NULL ? parse_element(in, symbol->array) : symbol->constant;
    }
    if (in->thread_name != NULL && gni_c_accept(in->source, in->thread_name))
        return make(in, (pari_node){.op = PARI_THREAD});
    for (unsigned i = 0; i < GNI_LENGTH(functions); i++)
        if (gni_c_accept(in->source, functions[i]))
            return parse_call(in, PARI_ABS + i, functions[i]);
    if (symbol != NULL)
        gni_c_refuse(in->source, in->source->token->line, "'%s' is a range, not a number", symbol->name);
    else
        refuse_name(in);
    return placeholder(in);
}

static const pari_node *parse_primary(pari_parser *in)
{
    if (gni_c_peek(in->source)->kind == GNI_C_NUMBER)
        return parse_number(in);
    if (gni_c_peek(in->source)->kind == GNI_C_NAME)
        return parse_name(in);
    if (!gni_c_accept(in->source, "(")) {
        gni_c_expected(in->source, "a number, a name or '('");
        return placeholder(in);
    }
    const pari_node *node = gni_c_parse_conditional(in->source);
    gni_c_expect(in->source, ")");
    return node;
}

static void *parse_operand(void *parser)
{
    return (void *)parse_primary(parser);
}

static void *parse_expression(void *parser)
{
    return gni_c_parse_conditional(((pari_parser *)parser)->source);
}

static void *apply(void *parser, gni_c_operator op, int line, void *operands[3])
{
    (void)line;
    pari_node node = {op, .operands = {operands[0], operands[1], operands[2]}};
    return op == GNI_C_PLUS ? operands[0] : (void *)make(parser, node);
}

const gni_c_language pari_language = {true, parse_operand, parse_expression, apply, NULL};

const pari_node *pari_parse_known(pari_parser *in, const char *role)
{
    size_t reads = in->reads.count;
    const pari_node *node = gni_c_parse_conditional(in->source);
    if (in->reads.count == reads)
        return node;
    gni_c_refuse(
        in->source, gni_c_line(in->source),
        "%s must be known before the run, so it cannot read '%s'; an array that is declared 'const' may be read", role,
        in->reads.items[reads]->array->name);
    return placeholder(in);
}

int32_t pari_value_of(pari_parser *in, const pari_node *known, int32_t thread)
{
    pari_scope scope = {.thread = thread};
    int32_t value = !gni_c_failed(in->source) ? pari_evaluate(known, &scope) : 0;
    if (scope.fault != NULL) {
        gn_error fault;
        pari_fail(&scope, in->thread_name, GN_ERR_MODEL, (gn_origin){0}, &fault);
        gni_c_refuse(in->source, gni_c_line(in->source), "%s", fault.message);
    }
    return value;
}
