/* The pieces of a definition's sentences: symbols, numbers, the model's words, and its code. */
#include "report/draw/section.h"

#include "base/compiler.h"
#include "base/number.h"

#include <gnet/gn/component.h>

#include <math.h>
#include <stdlib.h>
#include <string.h>

void gni_say_symbol(gni_section *section, const char *before, const gni_label *symbol)
{
    gni_say(section, before);
    gni_latex_add_label(section->latex, symbol);
}

void gni_say_bound(gni_section *section, const char *before, double bound)
{
    gni_digits digits = gni_format_number(bound);
    const char *exponent = strchr(digits.text, 'e');
    gni_say(section, before);
    if (isinf(bound))
        gni_say(section, "\\infty");
    else if (exponent != NULL)
        gni_text_printf(&section->latex->body, "%.*s \\cdot 10^{%s}", (int)(exponent - digits.text), digits.text,
                        exponent + 1 + (exponent[1] == '+'));
    else
        gni_say(section, digits.text);
}

void gni_say_name(gni_section *section, const char *before, const gni_label *symbol)
{
    gni_say(section, before);
    gni_say_symbol(section, "$", symbol);
    gni_say(section, "$");
}

void gni_say_number(gni_section *section, const char *before, double number)
{
    gni_say(section, before);
    gni_say_bound(section, "$", number);
    gni_say(section, "$");
}

static const gni_label *symbol_of_id(const gni_section *section, const char *id)
{
    gn_index found;
    if ((found = gn_net_find_place(section->net, id)) != GN_NO_INDEX)
        return &section->figure->circles[found].label;
    if ((found = gn_net_find_transition(section->net, id)) != GN_NO_INDEX)
        return &section->figure->bars[found].label;
    if ((found = gn_net_find_source(section->net, id)) != GN_NO_INDEX)
        return &section->sources[found];
    return NULL;
}

void gni_say_words(gni_section *section, const char *before, const char *words)
{
    static const char breaks[] = " \t\r\n,.;:()!?";
    gni_say(section, before);
    const char *plain = words;
    for (const char *at = words; *(at += strspn(at, breaks)) != '\0';) {
        size_t length = strcspn(at, breaks);
        const char *word = gni_arena_substring(&section->arena, at, length);
        const gni_label *symbol = word != NULL ? symbol_of_id(section, word) : NULL;
        if (symbol != NULL && symbol->subscript[0] != '\0' && strpbrk(word, "_0123456789") != NULL) {
            gni_latex_add_text(section->latex, plain, (size_t)(at - plain));
            gni_say_name(section, "", symbol);
            plain = at + length;
        }
        at += length;
    }
    gni_latex_add_text(section->latex, plain, strlen(plain));
}

static const struct {
    const char *sign, *spelling;
} connectives[] = {{"!", "\\neg "},  {"¬", "\\neg "}, {"&&", "\\wedge "}, {"∧", "\\wedge "},
                   {"||", "\\vee "}, {"∨", "\\vee "}, {"(", "("},         {")", ")"},
                   {" ", ""},        {"\t", ""},      {"\n", ""}};

/* A piece of a test: a connective, a named predicate, or else a word or a byte that is neither. */
typedef struct piece {
    size_t length;
    const char *connective;
    gn_index predicate;
} piece;

static piece connective_at(const char *at)
{
    for (size_t i = 0; i < GNI_LENGTH(connectives); i++)
        if (strncmp(at, connectives[i].sign, strlen(connectives[i].sign)) == 0)
            return (piece){strlen(connectives[i].sign), connectives[i].spelling, GN_NO_INDEX};
    return (piece){0, NULL, GN_NO_INDEX};
}

static piece piece_at(const gni_section *section, const char *at)
{
    piece found = connective_at(at);
    if (found.connective != NULL)
        return found;
    while (at[found.length] != '\0' && connective_at(at + found.length).connective == NULL)
        found.length++;
    char name[256];
    if (found.length < sizeof name) {
        *(char *)mempcpy(name, at, found.length) = '\0';
        found.predicate = gn_net_find_predicate(section->net, name);
    }
    return found;
}

/* A predicate's id may be any text when it stands alone. */
static piece next_piece(const gni_section *section, const char *script, const char *at)
{
    gn_index whole = at == script ? gn_net_find_predicate(section->net, script) : GN_NO_INDEX;
    return whole != GN_NO_INDEX ? (piece){strlen(script), NULL, whole} : piece_at(section, at);
}

static void use_predicate(gni_section *section, gn_index predicate)
{
    if (predicate == GN_NO_INDEX || section->is_used[predicate])
        return;
    section->is_used[predicate] = true;
    section->used[section->used_count++] = predicate;
}

bool gni_is_formula(const gni_section *section, const gn_function *test)
{
    if (test->script == NULL || test->description != NULL || gn_net_predicate_count(section->net) == 0)
        return false;
    const char *at = test->script;
    for (piece next; *at != '\0'; at += next.length)
        if ((next = next_piece(section, test->script, at)).connective == NULL && next.predicate == GN_NO_INDEX)
            return false;
    return at > test->script;
}

void gni_say_formula(gni_section *section, const gn_function *test)
{
    for (const char *at = test->script; *at != '\0';) {
        piece next = next_piece(section, test->script, at);
        if (next.connective != NULL)
            gni_say(section, next.connective);
        else
            gni_say_symbol(section, "", &section->predicates[next.predicate]);
        use_predicate(section, next.predicate);
        at += next.length;
    }
}

const char *gni_shown_names(gni_section *section, const char *code)
{
    char *shown = gn_net_show_names(section->net, code);
    const char *kept = gni_arena_string(&section->arena, shown);
    section->arena.failed |= shown == NULL;
    free(shown);
    return kept != NULL ? kept : "";
}

void gni_say_code(gni_section *section, const char *before, const char *code)
{
    enum { LONGEST_UNBROKEN = 12 };
    gni_say(section, before);
    gni_say(section, "\\texttt{");
    code = gni_shown_names(section, code);
    for (const char *at = code; *at != '\0';) {
        size_t length = strcspn(at, ".,(_");
        length += at[length] != '\0';
        gni_latex_add_text(section->latex, at, length);
        at += length;
        if (*at != '\0' && at - code > LONGEST_UNBROKEN && at[-1] != '.')
            gni_say(section, "\\allowbreak{}");
    }
    gni_say(section, "}");
}

bool gni_say_function(gni_section *section, const char *before, const gn_function *function)
{
    if (function->description != NULL) {
        gni_say(section, before);
        gni_say_words(section, "``", function->description);
        gni_say(section, "''");
    } else if (gni_is_formula(section, function)) {
        gni_say(section, before);
        gni_say(section, "$");
        gni_say_formula(section, function);
        gni_say(section, "$");
    } else if (gni_function_text(function, NULL) != NULL) {
        const char *code = gni_function_text(function, NULL);
        gni_say_code(section, before, code);
        for (piece next; *code != '\0'; code += next.length)
            use_predicate(section, (next = piece_at(section, code)).predicate);
    } else {
        return false;
    }
    return true;
}

void gni_say_used_predicates(gni_section *section)
{
    while (section->defined_count < section->used_count) {
        gn_index predicate = section->used[section->defined_count++];
        gni_say_name(section, "\\item[] ", &section->predicates[predicate]);
        gni_say_function(section, " = ", &gn_net_predicate(section->net, predicate)->test);
        gni_say(section, "\n");
    }
}
