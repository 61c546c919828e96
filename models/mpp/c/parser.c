#include "models/mpp/c/parser.h"

#include <string.h>

static const char other_types[] = " char short long unsigned float double bool _Bool size_t struct union enum ";
static const char other_keywords[] =
    " auto case default extern goto inline register sizeof static switch typedef volatile ";
static const char own_keywords[] = " break const continue do else for if int return signed void while ";

static bool is_among(const char *word, const char *words)
{
    size_t length = strlen(word);
    for (const char *at = words; length > 0 && (at = strstr(at + 1, word)) != NULL;)
        if (at[-1] == ' ' && at[length] == ' ')
            return true;
    return false;
}

bool mppi_is_keyword(const char *word)
{
    return is_among(word, other_types) || is_among(word, other_keywords) || is_among(word, own_keywords);
}

void mppi_refuse_unsupported(void *parser)
{
    mppi_parser *in = parser;
    const gni_c_token *token = in->source->token;
    if (is_among(token->text, other_types))
        gni_c_refuse(in->source, token->line, "'%s' is not supported: int is the only type", token->text);
    else if (is_among(token->text, other_keywords))
        gni_c_refuse(in->source, token->line, "'%s' is not supported", token->text);
    else if (gni_c_sees(in->source, "*") || gni_c_sees(in->source, "&") || gni_c_sees(in->source, "->"))
        gni_c_refuse(in->source, token->line, "pointers are not supported");
}

mppi_syntax *mppi_new_syntax(mppi_parser *in, mppi_form form, mppi_syntax *first, mppi_syntax *second)
{
    mppi_syntax *node = gni_arena_alloc(&in->source->memory, 1, sizeof *node);
    if (!gni_c_allocated(in->source, node != NULL))
        node = &in->spare;
    *node = (mppi_syntax){.form = form, .line = gni_c_line(in->source), .first = first, .second = second};
    return node;
}

mppi_syntax **mppi_append(mppi_syntax **tail, mppi_syntax *item)
{
    *tail = item;
    return &item->next;
}
