#include "gn/script/js/words.h"

#include "base/quote.h"
#include "base/utf8.h"

#include <string.h>

static bool is_word_byte(char byte)
{
    unsigned char code = (unsigned char)byte, letter = code | 32;
    return (letter >= 'a' && letter <= 'z') || (code >= '0' && code <= '9') || code == '_' || code == '$' || code > 127;
}

size_t gni_word_length(const char *text)
{
    size_t length = 0;
    while (is_word_byte(text[length]))
        length++;
    return length;
}

bool gni_is_path(const char *text)
{
    for (size_t length; (length = gni_word_length(text)) > 0 && (*text < '0' || *text > '9'); text += length + 1)
        if (text[length] != '.')
            return *gni_utf8_skip_spaces(text + length) == '\0';
    return false;
}

const char *gni_find_word(const char *text, const char *word)
{
    size_t length = strlen(word);
    for (const char *at = text; length > 0 && (at = strstr(at, word)) != NULL; at++)
        if ((at == text || !is_word_byte(at[-1])) && !is_word_byte(at[length]))
            return at;
    return NULL;
}

bool gni_scripts_mention(const gni_scripts *scripts, const char *word)
{
    for (size_t i = 0; i < scripts->code.count; i++)
        if (gni_find_word(scripts->code.items[i].text, word) != NULL)
            return true;
    for (size_t i = 0; i < scripts->functions.count; i++)
        if (scripts->functions.items[i]->original == scripts->functions.items[i] &&
            gni_find_word(scripts->functions.items[i]->spec->script, word) != NULL)
            return true;
    return false;
}

void gni_suggest_words(gni_suggestion *suggestion, const char *text)
{
    char word[64];
    for (size_t length; *text != '\0'; text += length > 0 ? length : 1) {
        length = gni_word_length(text);
        if (length > 0 && length < sizeof word) {
            *(char *)mempcpy(word, text, length) = '\0';
            gni_suggest(suggestion, word);
        }
    }
    suggestion->best = NULL;
}

/* The end of the comment, string or literal part of a template that starts at `at`; otherwise `at`. */
static const char *skip_prose(const char *at, bool resumes_template)
{
    if (at[0] == '/' && at[1] == '/')
        return at + strcspn(at, "\n");
    if (at[0] == '/' && at[1] == '*')
        return strstr(at + 2, "*/") != NULL ? strstr(at + 2, "*/") + 2 : at + strlen(at);
    char quote = *at;
    if (resumes_template)
        quote = '`';
    if (quote != '\'' && quote != '"' && quote != '`')
        return at;
    /* A quotation mark in a regular expression misleads this, but only to the end of its line. */
    for (at++; *at != '\0' && *at != quote && (quote == '`' ? strncmp(at, "${", 2) != 0 : *at != '\n'); at++)
        at += at[0] == '\\' && at[1] != '\0';
    return at + (*at == quote);
}

char *gni_without_prose(const char *text)
{
    char *code = strdup(text);
    uint64_t braces = 0; /* A bit for each that is open, which is set if it is a template's. */
    for (const char *at = text, *end; code != NULL && *at != '\0'; at = end > at ? end : at + 1) {
        end = skip_prose(at, *at == '}' && (braces & 1));
        if (*at == '{' || *at == '}')
            braces = *at == '{' ? braces << 1 | (at > text && at[-1] == '$') : braces >> 1;
        for (const char *prose = at; prose < end; prose++)
            code[prose - text] = *prose == '\n' ? '\n' : ' ';
    }
    return code;
}

void gni_write_parameter(gni_text *code, const gn_param *param)
{
    gni_text_printf(code, "const %s = ", param->name);
    if (param->text != NULL)
        gni_text_add_json(code, param->text);
    else
        gni_text_add_number(code, param->number);
    gni_text_add(code, ";\n");
}
