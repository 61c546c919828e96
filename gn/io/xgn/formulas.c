/* Formulas over parameters and the counters of repeats, in numeric attributes and in `{...}` templates. */
#include "base/number.h"
#include "base/suggest.h"
#include "gn/io/xgn/reader.h"
#include "gn/script/formula.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_CACHED = 4096, MAX_MADE_BYTES = 256 << 20, MAX_NAMES_SUGGESTED = 200 };

typedef struct parsed {
    gni_formula *formula;
    const char *problem; /* Why `formula` is NULL. */
} parsed;

typedef struct xgn_formulas {
    gni_arena arena;
    gni_map texts;
    GNI_ARRAY(parsed) cache;
    GNI_ARRAY(gn_param) arguments; /* The variables of the formula in hand. */
} xgn_formulas;

static void empty_cache(xgn_formulas *formulas)
{
    while (formulas->cache.count > 0)
        gni_formula_destroy(formulas->cache.items[--formulas->cache.count].formula);
    gni_map_release(&formulas->texts);
    gni_arena_release(&formulas->arena);
}

void gni_xgn_release_formulas(xgn_reader *reader)
{
    if (reader->formulas == NULL)
        return;
    empty_cache(reader->formulas);
    free(reader->formulas->cache.items);
    free(reader->formulas->arguments.items);
}

/* Has neither a formula nor a problem without memory. */
static parsed parse(xgn_reader *reader, const char *text, size_t length)
{
    if (reader->formulas == NULL)
        reader->formulas = gni_arena_alloc(&reader->lasting, 1, sizeof *reader->formulas);
    xgn_formulas *formulas = reader->formulas;
    if (!xgn_allocated(reader, formulas != NULL))
        return (parsed){0};
    uint32_t index = gni_map_find(&formulas->texts, text, length);
    if (index != GNI_NOT_FOUND)
        return formulas->cache.items[index];

    if (formulas->cache.count == MAX_CACHED)
        empty_cache(formulas);
    const char *key = gni_arena_substring(&formulas->arena, text, length);
    index = (uint32_t)formulas->cache.count;
    if (!xgn_allocated(reader, key != NULL && GNI_PUSH(formulas->cache, (parsed){0}) &&
                                   gni_map_set(&formulas->texts, key, length, index)))
        return (parsed){0};
    parsed *entry = &formulas->cache.items[index];
    gn_error error;
    gn_status status = gni_formula_parse(key, length, &entry->formula, &error);
    if (status != GN_OK && status != GN_ERR_MEMORY)
        entry->problem = gni_arena_string(&formulas->arena, error.message);
    xgn_allocated(reader, entry->formula != NULL || entry->problem != NULL);
    return *entry;
}

static gn_param *find_variable(const xgn_reader *reader, const char *name)
{
    for (size_t i = reader->counters.count; i-- > 0;)
        if (strcmp(reader->counters.items[i].name, name) == 0)
            return &reader->counters.items[i];
    uint32_t index = gni_map_find(&reader->param_names, name, strlen(name));
    return index != GNI_NOT_FOUND ? &reader->params.items[index] : NULL;
}

typedef struct binding {
    const char *unknown; /* The first variable that has no value. */
    bool uses_known;
} binding;

static binding bind(xgn_reader *reader, const gni_formula *formula)
{
    static const gn_param inf = {.name = "inf", .number = INFINITY, .fixed = true};

    binding result = {0};
    reader->formulas->arguments.count = 0;
    const char *name;
    for (size_t i = 0; (name = gni_formula_variable(formula, i)) != NULL; i++) {
        const gn_param *variable = find_variable(reader, name);
        result.uses_known |= variable != NULL;
        if (variable != NULL || strcmp(name, inf.name) == 0)
            xgn_allocated(reader, GNI_PUSH(reader->formulas->arguments, variable != NULL ? *variable : inf));
        else if (result.unknown == NULL)
            result.unknown = name;
    }
    return result;
}

static gni_suggestion suggest_variable(const xgn_reader *reader, const char *unknown)
{
    gni_suggestion suggestion = {.wanted = unknown};
    for (size_t i = reader->counters.count; i-- > 0;)
        gni_suggest(&suggestion, reader->counters.items[i].name);
    for (size_t i = 0; i < reader->params.count && i < MAX_NAMES_SUGGESTED; i++)
        gni_suggest(&suggestion, reader->params.items[i].name);
    return suggestion;
}

static bool refuse(xgn_reader *reader, xgn_value value, const char *why)
{
    XGN_ERROR(reader, value.line, "%s=\"%.200s\": %.600s", value.label, value.text, why);
    return false;
}

static const char *hint_for_text(xgn_value value)
{
    return value.may_be_text ? "; text needs type=\"string\"" : "";
}

static bool refuse_variable(xgn_reader *reader, xgn_value value, const char *unknown)
{
    gni_suggestion suggestion = suggest_variable(reader, unknown);
    gni_text hint = {0};
    gni_text_add(&hint, suggestion.hint);
    if (suggestion.best == NULL && value.may_be_text)
        gni_text_add(&hint, hint_for_text(value));
    else if (suggestion.best == NULL && reader->counters.count > 0)
        gni_text_printf(&hint, "; the repeat counts with '%s'",
                        reader->counters.items[reader->counters.count - 1].name);
    XGN_ERROR(reader, value.line, "%s=\"%.200s\": unknown parameter '%.200s'%s", value.label, value.text, unknown,
              gni_text_string(&hint));
    free(hint.items);
    return false;
}

static void fix_arguments(xgn_reader *reader)
{
    const xgn_formulas *formulas = reader->formulas;
    for (size_t i = 0; i < formulas->arguments.count; i++)
        if (!formulas->arguments.items[i].fixed)
            find_variable(reader, formulas->arguments.items[i].name)->fixed = true;
}

/* Once the formula is bound. */
static bool evaluate(xgn_reader *reader, xgn_value value, gni_formula *formula, gn_param *out)
{
    const xgn_formulas *formulas = reader->formulas;
    gn_error error;
    gn_status status = gni_formula_evaluate(formula, formulas->arguments.items, formulas->arguments.count, out, &error);
    if (status != GN_OK && xgn_allocated(reader, status != GN_ERR_MEMORY))
        refuse(reader, value, error.message);
    reader->halted |= status == GN_ERR_LIMIT;
    if (status == GN_OK && (out->text == NULL || strcmp(out->text, "{") != 0)) /* A saved brace only names one. */
        fix_arguments(reader);
    return status == GN_OK;
}

bool gni_xgn_evaluate(xgn_reader *reader, xgn_value formula, gn_param *out)
{
    *out = (gn_param){.computed = formula.computed};
    if (gni_parse_number(formula.text, &out->number))
        return true;
    parsed entry = parse(reader, formula.text, strlen(formula.text));
    if (entry.formula == NULL) {
        if (entry.problem != NULL)
            XGN_ERROR(reader, formula.line, "%s=\"%.200s\" is not a number or a formula: %.600s%s", formula.label,
                      formula.text, entry.problem, hint_for_text(formula));
        return false;
    }
    const char *unknown = bind(reader, entry.formula).unknown;
    if (unknown != NULL)
        return refuse_variable(reader, formula, unknown);
    if (!evaluate(reader, formula, entry.formula, out))
        return false;
    out->computed |= formula.computed;
    if (out->text != NULL && !gni_xgn_charge_text(reader, strlen(out->text), formula.line))
        return false;
    out->text = gni_arena_string(&reader->passing, out->text);
    return xgn_allocated(reader, !reader->passing.failed);
}

bool gni_xgn_charge_text(xgn_reader *reader, size_t bytes, int line)
{
    reader->made_bytes += bytes;
    if (reader->made_bytes > MAX_MADE_BYTES && !reader->halted) {
        gni_report_failure(reader->problems, GN_ERR_LIMIT, xgn_origin(reader, line),
                           "repeats, templates and imports make more text than the limit of %d MiB",
                           MAX_MADE_BYTES >> 20);
        reader->halted = true;
    }
    return !reader->halted;
}

/* The value of what stands between a pair of braces, if that is meant as a template. */
static bool fill_in(xgn_reader *reader, xgn_value template, bool is_id, const char *text, size_t length, gn_param *out)
{
    bool in_repeat = reader->counters.count > 0;
    parsed entry = parse(reader, text, length);
    if (entry.formula == NULL)
        return is_id && in_repeat && entry.problem != NULL && refuse(reader, template, entry.problem);
    binding variables = bind(reader, entry.formula);
    bool meant = in_repeat || variables.uses_known;
    if (variables.unknown == NULL)
        return meant && evaluate(reader, template, entry.formula, out);
    if (is_id && (meant || suggest_variable(reader, variables.unknown).best != NULL))
        refuse_variable(reader, template, variables.unknown);
    return false;
}

/* Also as in "-{n}". */
static bool makes_minus_one(const gni_text *before, gn_param value)
{
    if (value.text != NULL)
        return value.computed && strcmp(value.text, "-1") == 0;
    bool negated = before->count > 0 && before->items[before->count - 1] == '-';
    return negated ? value.number == 1 : value.computed && value.number == -1;
}

xgn_value gni_xgn_expand(xgn_reader *reader, xgn_value template, bool is_id)
{
    if (reader->counters.count > 0)
        gni_xgn_charge_text(reader, strlen(template.text), template.line);
    else if (reader->params.count == 0)
        return template;

    gni_text *result = &reader->expansion;
    result->count = 0;
    const char *copied = template.text;
    for (const char *open = copied; !reader->halted && (open = strchr(open, '{')) != NULL; open++) {
        size_t length = strcspn(open + 1, "{};\n");
        bool javascript_literal = open > template.text && open[-1] == '$' && !is_id;
        gn_param value = {0};
        if (open[1 + length] != '}' || javascript_literal ||
            !fill_in(reader, template, is_id, open + 1, length, &value))
            continue;
        gni_text_append(result, copied, (size_t)(open - copied));
        template.computed |= makes_minus_one(result, value);
        if (value.text == NULL)
            gni_text_add_number(result, value.number);
        else if (gni_xgn_charge_text(reader, strlen(value.text), template.line))
            gni_text_add(result, value.text);
        copied = open + length + 2;
    }
    if (copied == template.text || reader->halted)
        return template;
    gni_text_add(result, copied);
    const char *text = gni_arena_substring(&reader->passing, gni_text_string(result), result->count);
    if (xgn_allocated(reader, text != NULL && !result->failed))
        template.text = text;
    return template;
}
