/* program    = { "const" item {"," item} ";" | "int" item {"," item} ";" | "range" NAME "=" range ";" | statement }
 * item       = NAME "=" known | NAME "[" known "]" [ "=" ( known | "{" known {"," known} "}" ) ]
 * statement  = "par" "(" [NAME "in"] range ")" body(assignment) | "repeat" "(" known ")" body(statement)
 * assignment = [ "if" "(" known ")" ] NAME "[" known "]" "=" expression ";"
 * range      = NAME | known ".." known | "{" known ".." known "}" */
#include "models/par/parser.h"

#include "base/error.h"
#include "base/number.h"
#include "base/suggest.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_FILE_SIZE = 16 << 20, MAX_EVALUATIONS = 1 << 28 };

/* Counts work before it is done, so that too much is refused at once. */
static bool afford(pari_parser *in, int line, double assignments, double evaluations)
{
    in->assignments += assignments;
    in->evaluations += evaluations;
    if (in->assignments > PAR_MAX_OPERATIONS)
        gni_c_refuse_excess(in->source, line, "this brings the assignments to %.0f, and the limit is %d",
                            in->assignments, PAR_MAX_OPERATIONS);
    else if (in->evaluations > MAX_EVALUATIONS)
        gni_c_refuse_excess(in->source, line, "this brings the terms to be evaluated to %.0f, and the limit is %d",
                            in->evaluations, MAX_EVALUATIONS);
    return !gni_c_failed(in->source);
}

static int32_t parse_value(pari_parser *in, const char *role)
{
    return pari_value_of(in, pari_parse_known(in, role), 0);
}

static const char *parse_new_name(pari_parser *in)
{
    static const char *const reserved[] = {"const", "int", "range", "par", "repeat", "in",
                                           "if",    "mod", "abs",   "min", "max"};
    bool usable = gni_c_peek(in->source)->kind == GNI_C_NAME;
    for (size_t i = 0; i < GNI_LENGTH(reserved); i++)
        usable &= !gni_c_sees(in->source, reserved[i]);
    if (!usable)
        gni_c_expected(in->source, "a new name");
    else if (pari_find_symbol(in) != NULL)
        gni_c_refuse(in->source, in->source->token->line, "'%s' is declared already", pari_find_symbol(in)->name);
    const char *name = gni_arena_string(&in->program->arena, in->source->token->text);
    if (pari_require_memory(in, true))
        in->source->token++;
    return name != NULL ? name : "";
}

static void declare(pari_parser *in, pari_symbol symbol)
{
    const pari_symbol *kept = gni_arena_copy(&in->program->arena, &symbol, 1, sizeof symbol);
    if (pari_require_memory(in, kept != NULL))
        pari_require_memory(in, GNI_PUSH(in->symbols, kept) &&
                                    gni_map_set(&in->symbol_numbers, symbol.name, strlen(symbol.name),
                                                (uint32_t)in->symbols.count - 1));
}

static void parse_constant(pari_parser *in, const char *name)
{
    gni_c_expect(in->source, "=");
    double value = parse_value(in, "a constant");
    for (size_t i = 0; i < in->settings->count; i++) {
        gn_setting setting = in->settings->items[i];
        if (strcmp(setting.name, name) != 0)
            continue;
        if (!gni_parse_number(setting.value, &value) || value != floor(value) || fabs(value) > INT32_MAX) {
            gni_c_refuse(in->source, gni_c_line(in->source), "'%s' is set to '%.40s', which is not a 32-bit integer",
                         name, setting.value);
            return;
        }
    }
    pari_node constant = {.op = PARI_NUMBER, .value = (int32_t)value, .name = name};
    declare(in, (pari_symbol){name, .constant = pari_make_node(&in->program->arena, constant)});
}

static void parse_list(pari_parser *in, pari_array *array)
{
    int32_t count = 0;
    for (bool more = true; more && !gni_c_sees(in->source, "}"); more = gni_c_accept(in->source, ","), count++) {
        int32_t value = parse_value(in, "an initial value");
        if (count < array->length)
            array->initial[count] = value;
    }
    gni_c_expect(in->source, "}");
    if (count != array->length)
        gni_c_refuse(in->source, gni_c_line(in->source), "'%s' has %d elements, but the list has %d", array->name,
                     array->length, count);
}

static void parse_formula(pari_parser *in, pari_array *array)
{
    in->thread_name = "i";
    const pari_node *formula = pari_parse_known(in, "an initial value");
    afford(in, gni_c_line(in->source), 0, (double)array->length * formula->size);
    for (int32_t index = 0; index < array->length && !gni_c_failed(in->source); index++)
        array->initial[index] = pari_value_of(in, formula, index);
    in->thread_name = NULL;
}

static void parse_array(pari_parser *in, const char *name, bool constant)
{
    par_program *program = in->program;
    int32_t length = parse_value(in, "a length");
    gni_c_expect(in->source, "]");
    in->elements += length;
    if (length < 1)
        gni_c_refuse(in->source, gni_c_line(in->source), "'%s' has a length of %d, but needs 1 or more", name, length);
    else if (in->elements > PAR_MAX_ELEMENTS)
        gni_c_refuse_excess(in->source, gni_c_line(in->source), "'%s' brings the elements to %.0f, and the limit is %d",
                            name, in->elements, PAR_MAX_ELEMENTS);
    if (gni_c_failed(in->source))
        return;
    pari_array *array = gni_arena_alloc(&program->arena, 1, sizeof *array);
    int32_t *initial = gni_arena_alloc(&program->arena, (size_t)length, sizeof *initial);
    if (!pari_require_memory(in, constant || GNI_PUSH(program->arrays, array)))
        return;
    *array = (pari_array){name, length, initial, constant, (uint32_t)program->arrays.count - 1, program->element_count};
    program->element_count += constant ? 0 : (size_t)length;
    if (gni_c_accept(in->source, "="))
        (gni_c_accept(in->source, "{") ? parse_list : parse_formula)(in, array);
    declare(in, (pari_symbol){name, .array = array});
}

static void parse_declarations(pari_parser *in, bool constant)
{
    do {
        const char *name = parse_new_name(in);
        if (gni_c_accept(in->source, "["))
            parse_array(in, name, constant);
        else if (constant)
            parse_constant(in, name);
        else
            gni_c_refuse(in->source, gni_c_line(in->source), "'%s' needs a length in brackets, or to be 'const'", name);
    } while (gni_c_accept(in->source, ","));
    gni_c_expect(in->source, ";");
}

static bool sees_range_name(const pari_parser *in)
{
    const pari_symbol *symbol = pari_find_symbol(in);
    return symbol != NULL && symbol->constant == NULL && symbol->array == NULL;
}

static pari_range parse_range(pari_parser *in)
{
    if (sees_range_name(in)) {
        pari_range named = pari_find_symbol(in)->range;
        in->source->token++;
        return named;
    }
    bool braced = gni_c_accept(in->source, "{");
    pari_range range = {.low = parse_value(in, "a range")};
    gni_c_expect(in->source, "..");
    range.high = parse_value(in, "a range");
    if (braced)
        gni_c_expect(in->source, "}");
    return range;
}

static void parse_named_range(pari_parser *in)
{
    pari_symbol symbol = {.name = parse_new_name(in)};
    gni_c_expect(in->source, "=");
    symbol.range = parse_range(in);
    gni_c_expect(in->source, ";");
    declare(in, symbol);
}

static const pari_node *parse_target(pari_parser *in)
{
    int line = in->source->token->line;
    if (gni_c_sees(in->source, "par") || gni_c_sees(in->source, "repeat") || gni_c_sees(in->source, "int") ||
        gni_c_sees(in->source, "else"))
        gni_c_expected(in->source, "an assignment");
    const pari_node *target = gni_c_parse_conditional(in->source);
    if (target->op != PARI_ELEMENT)
        gni_c_refuse(in->source, line, "only an element of an array can be assigned to");
    else if (target->array->constant)
        gni_c_refuse(in->source, line, "'%s' is constant, and cannot be assigned to", target->array->name);
    return target;
}

static void parse_assignment(pari_parser *in, pari_range threads)
{
    par_program *program = in->program;
    pari_assignment assignment = {in->source->token->line, in->thread_name, .threads = threads};
    if (gni_c_accept(in->source, "if")) {
        gni_c_expect(in->source, "(");
        assignment.guard = pari_parse_known(in, "the condition of an 'if'");
        gni_c_expect(in->source, ")");
    }
    assignment.target = parse_target(in);
    gni_c_expect(in->source, "=");
    in->reads.count = 0;
    assignment.value = gni_c_parse_conditional(in->source);
    gni_c_expect(in->source, ";");
    assignment.read_count = (uint32_t)in->reads.count;
    assignment.reads = gni_arena_copy(&program->arena, in->reads.items, in->reads.count, sizeof *in->reads.items);
    program->most_reads = assignment.read_count > program->most_reads ? assignment.read_count : program->most_reads;

    double count = fmax(1, (double)pari_thread_count(threads));
    double terms = assignment.target->size + assignment.value->size + (assignment.guard ? assignment.guard->size : 0);
    if (afford(in, assignment.line, count, count * terms))
        pari_require_memory(in, GNI_PUSH(program->order, (uint32_t)program->assignments.count) &&
                                    GNI_PUSH(program->assignments, assignment));
}

/* Whether a block that began with a brace goes on. */
static bool block_continues(pari_parser *in)
{
    if (gni_c_peek(in->source)->kind == GNI_C_END)
        gni_c_expect(in->source, "}");
    return gni_c_peek(in->source)->kind != GNI_C_END && !gni_c_accept(in->source, "}");
}

static void parse_par(pari_parser *in)
{
    gni_c_expect(in->source, "(");
    const char *thread_name = "i";
    if (gni_c_peek(in->source)->kind == GNI_C_NAME && pari_find_symbol(in) == NULL) {
        thread_name = parse_new_name(in);
        if (!gni_c_accept(in->source, "in") && !gni_c_accept(in->source, "="))
            gni_c_refuse(in->source, gni_c_line(in->source),
                         "'%s' is not a declared range, so expected something like 'par (%s in 0..9)'", thread_name,
                         thread_name);
    }
    pari_range threads = parse_range(in);
    gni_c_expect(in->source, ")");
    in->thread_name = thread_name;
    if (!gni_c_accept(in->source, "{"))
        parse_assignment(in, threads);
    else
        while (block_continues(in))
            parse_assignment(in, threads);
    in->thread_name = NULL;
}

static void parse_statement(pari_parser *in, const char *expected);

static void parse_repeat(pari_parser *in)
{
    int line = gni_c_line(in->source);
    gni_c_expect(in->source, "(");
    int32_t times = parse_value(in, "the count of a 'repeat'");
    gni_c_expect(in->source, ")");
    if (times < 0)
        gni_c_refuse(in->source, line, "nothing can be repeated %d times", times);
    size_t first = in->program->order.count;
    double assignments = in->assignments, evaluations = in->evaluations;
    if (!gni_c_accept(in->source, "{"))
        parse_statement(in, "'par' or 'repeat'");
    else
        while (block_continues(in))
            parse_statement(in, "'par' or 'repeat'");

    double more = fmax(0, times - 1.0);
    if (!afford(in, line, more * (in->assignments - assignments), more * (in->evaluations - evaluations)))
        return;
    par_program *program = in->program;
    size_t length = program->order.count - first, end = first + length * (size_t)times;
    if (!pari_require_memory(in, GNI_RESERVE(program->order, end)))
        return;
    for (size_t i = first + length; i < end; i++)
        program->order.items[i] = program->order.items[i - length];
    program->order.count = end;
}

static void parse_statement(pari_parser *in, const char *expected)
{
    gni_c_descend(in->source);
    if (gni_c_accept(in->source, "par"))
        parse_par(in);
    else if (gni_c_accept(in->source, "repeat"))
        parse_repeat(in);
    else if (!gni_c_accept(in->source, ";"))
        gni_c_expected(in->source, expected);
    in->source->depth--;
}

static void parse_program(pari_parser *in)
{
    while (gni_c_peek(in->source)->kind != GNI_C_END) {
        bool constant = gni_c_accept(in->source, "const");
        if (gni_c_accept(in->source, "int") || constant)
            parse_declarations(in, constant);
        else if (gni_c_accept(in->source, "range"))
            parse_named_range(in);
        else
            parse_statement(in, "'const', 'int', 'range', 'par' or 'repeat'");
    }
    if (in->program->assignments.count == 0)
        gni_c_refuse(in->source, in->source->token->line, "there is no assignment in a 'par' statement");
}

static void set_machine_key(pari_parser *in, gn_setting setting)
{
    static const char prefix[] = "machine.";
    size_t skipped = strncmp(setting.name, prefix, strlen(prefix)) == 0 ? strlen(prefix) : 0;
    gn_error refusal;
    if (gnmpi_machine_set(in->settings->machine, setting.name + skipped, setting.value, &refusal) == GN_OK)
        return;
    if (skipped > 0)
        in->source->error = refusal;
    else
        gni_fail(&in->source->error, refusal.status, "%s has no constant '%.60s', and %s", in->program->file,
                 setting.name, refusal.message);
}

static void refuse_setting(pari_parser *in, gn_setting setting)
{
    gni_suggestion name = {.wanted = setting.name};
    for (size_t k = 0; k < in->symbols.count; k++)
        if (in->symbols.items[k]->constant != NULL)
            gni_suggest(&name, in->symbols.items[k]->name);
    gni_c_refuse(in->source, 0, "there is no constant '%.60s' to set%s", name.wanted, name.hint);
}

static void apply_other_settings(pari_parser *in)
{
    for (size_t i = 0; i < in->settings->count && !gni_c_failed(in->source); i++) {
        gn_setting setting = in->settings->items[i];
        uint32_t number = gni_map_find(&in->symbol_numbers, setting.name, strlen(setting.name));
        if (number == GNI_NOT_FOUND || in->symbols.items[number]->constant == NULL)
            (in->settings->machine != NULL ? set_machine_key : refuse_setting)(in, setting);
    }
}

static bool tokenise(gni_c_source *source, const char *text)
{
    gni_c_lexer in = {source, gni_arena_string(&source->memory, text), 1};
    if (!gni_c_allocated(source, in.at != NULL))
        return false;
    gni_end_lines_at_returns(in.at, strchr(in.at, '\0'));
    for (; *in.at != '\0' && !gni_c_failed(source); in.line++, in.at += *in.at == '\n')
        for (gni_c_token token; (token = gni_c_read_token(&in)).kind != GNI_C_END;)
            gni_c_add_token(source, token);
    return gni_c_start_parsing(source);
}

gn_status par_parse(const char *text, const char *name, const par_settings *settings, par_program **out,
                    gn_error *error)
{
    *out = NULL;
    par_program *program = calloc(1, sizeof *program);
    if (program == NULL)
        return gni_fail_memory(error);
    program->file = gni_arena_string(&program->arena, name);
    gni_c_source source = {name, .language = &pari_language};
    pari_parser in = {program, &source, .settings = settings ? settings : &(par_settings){0}};
    source.parser = &in;
    if (pari_require_memory(&in, true) && tokenise(&source, text))
        parse_program(&in);
    if (pari_require_memory(&in, true))
        apply_other_settings(&in);
    free(in.symbols.items);
    free(in.reads.items);
    gni_map_release(&in.symbol_numbers);

    gn_status status = gni_c_finish(&source, error);
    status = status ? status : pari_transform(program, error);
    if (status == GN_OK)
        *out = program;
    else
        par_program_destroy(program);
    return status;
}

gn_status par_load(const char *path, const par_settings *settings, par_program **out, gn_error *error)
{
    *out = NULL;
    gni_text text = {0};
    gn_status status = gni_text_read_file(&text, path, MAX_FILE_SIZE, error);
    status = status ? status : par_parse(gni_text_string(&text), path, settings, out, error);
    free(text.items);
    return status;
}

void par_program_destroy(par_program *program)
{
    if (program == NULL)
        return;
    free(program->arrays.items);
    free(program->assignments.items);
    free(program->order.items);
    gni_arena_release(&program->arena);
    free(program);
}
