/* Telling a function's words from its code. */
#include "gn/net/words.h"

#include "base/compiler.h"
#include "base/utf8.h"

#include <ctype.h>
#include <string.h>

static const char SPACE[] = " \t\r\n";

const char *gni_words_operator(const char *at, size_t *length)
{
    static const char *const signs[][2] = {{"¬", "!"}, {"∧", "&&"}, {"∨", "||"}, {"≤", "<="}, {"≥", ">="}, {"≠", "!="}};
    for (size_t i = 0; (unsigned char)*at >= 0x80 && i < GNI_LENGTH(signs); i++)
        if (strncmp(at, signs[i][0], *length = strlen(signs[i][0])) == 0)
            return signs[i][1];
    return NULL;
}

size_t gni_words_name(const char *at)
{
    size_t length = 0, sign;
    while (isalnum((unsigned char)at[length]) || at[length] == '_' || at[length] == '$' ||
           ((unsigned char)at[length] >= 0x80 && gni_words_operator(at + length, &sign) == NULL))
        length++;
    return length;
}

size_t gni_words_symbol(const char *at)
{
    size_t name = gni_words_name(at), end = name;
    if (name < 2 || at[name - 1] != '_' || at[name] != '{')
        return name;
    do
        end += 1 + gni_words_name(at + end + 1);
    while (at[end] == ',' || at[end] == ' ');
    return at[end] == '}' && end > name + 1 ? end + 1 : name;
}

size_t gni_words_string(const char *at)
{
    if (*at != '"' && *at != '\'' && *at != '`')
        return 0;
    size_t length = 1;
    while (at[length] != '\0' && at[length] != *at)
        length += at[length] == '\\' && at[length + 1] != '\0' ? 2 : 1;
    return length + (at[length] != '\0');
}

/* Not one that may stand beside another in code, nor `and`, `or` or `not`, which are more likely mistakes in it. */
static bool is_plain_word(const char *at, size_t length)
{
    static const char *const keywords[] = {"let", "const", "var",      "return", "typeof", "new",
                                           "in",  "else",  "void",     "delete", "throw",  "instanceof",
                                           "do",  "await", "function", "and",    "or",     "not"};
    for (size_t i = 0; i < GNI_LENGTH(keywords); i++)
        if (strlen(keywords[i]) == length && strncmp(keywords[i], at, length) == 0)
            return false;
    return length > 0 && !isdigit((unsigned char)*at);
}

bool gni_is_prose(const char *text)
{
    if (strchr(text, ' ') == NULL || strpbrk(text, "=<>;{}[]\"`&|!*+") != NULL || strstr(text, "//") != NULL)
        return false;
    bool found = false, follows_word = false;
    for (const char *at = text; *at != '\0';) {
        size_t length = gni_words_name(at);
        const char *end = at + length;
        bool is_member = length > 0 && *end == '.' && isalpha((unsigned char)end[1]) && length > 1;
        if (is_member || (length > 0 && *end == '(') || (length == 0 && *at == '\'' && at[1] != 's'))
            return false;
        found |= follows_word && is_plain_word(at, length);
        follows_word = is_plain_word(at, length) && *end == ' ';
        at = end + strspn(end, " ");
        if (at == end && *at != '\0')
            gni_utf8_read(&at);
    }
    return found;
}

static const char *trimmed(gni_arena *arena, const char *start, const char *end)
{
    start += strspn(start, SPACE);
    while (end > start && strchr(SPACE, end[-1]) != NULL)
        end--;
    return end > start ? gni_arena_substring(arena, start, (size_t)(end - start)) : NULL;
}

static const char *quotation(gni_arena *arena, const char *text)
{
    if (text[0] != '"' && text[0] != "“"[0])
        return NULL;
    const char *end = text + strlen(text);
    if (text[0] == '"' && strchr(text + 1, '"') == end - 1)
        return trimmed(arena, text + 1, end - 1);
    size_t mark = strlen("“");
    bool is_curly = strncmp(text, "“", mark) == 0 && strcmp(end - mark, "”") == 0;
    return is_curly ? trimmed(arena, text + mark, end - mark) : NULL;
}

static const char *find_comment(const char *line)
{
    for (const char *at = line; *at != '\0'; at += gni_words_string(at) > 0 ? gni_words_string(at) : 1)
        if (at[0] == '/' && (at[1] == '/' || at[1] == '*'))
            return at[1] == '/' && (at == line || at[-1] == ' ') ? at : NULL;
    return NULL;
}

static const char *as_words(gni_arena *arena, const char *text)
{
    const char *quoted = quotation(arena, text);
    return quoted != NULL ? quoted : gni_is_prose(text) ? text : NULL;
}

/* As the divisor in the slip `a // b` does not. */
static bool starts_with_two_words(const char *text)
{
    size_t first = gni_words_name(text);
    return first > 0 && text[first] == ' ' && gni_words_name(text + first + 1) > 0;
}

void gni_part_words(gni_arena *arena, gn_function *function)
{
    if (function->description != NULL && function->description[strspn(function->description, SPACE)] == '\0')
        function->description = NULL;
    const char *text = function->script;
    if (text == NULL)
        return;
    const char *words = as_words(arena, text), *code = NULL;
    if (words == NULL && function->description == NULL) {
        const char *line_end = strrchr(text, '\n'), *comment = find_comment(line_end != NULL ? line_end + 1 : text);
        if (comment == NULL || (code = trimmed(arena, text, comment)) == NULL)
            return;
        comment += strlen("//");
        comment += strspn(comment, SPACE);
        /* A comment at the end of a longer script is more likely about its last line. */
        words = line_end != NULL ? quotation(arena, comment) : as_words(arena, comment);
        if (words == NULL && line_end == NULL && starts_with_two_words(comment))
            words = comment;
    }
    if (words != NULL)
        function->script = code;
    if (function->description == NULL)
        function->description = words;
}

void gni_join_words(gni_text *out, const gn_function *function)
{
    const char *code = function->script != NULL ? function->script : "", *words = function->description;
    bool has_code = code[strspn(code, SPACE)] != '\0';
    gni_text_add(out, has_code ? code : "");
    if (words == NULL)
        return;
    bool is_plain = strchr(code, '\n') == NULL && strstr(code, "//") == NULL && strstr(code, "/*") == NULL;
    bool quoted = !is_plain || !gni_is_prose(words);
    gni_text_add(out, !has_code ? "" : is_plain ? " // " : "\n// ");
    gni_text_add(out, quoted ? "“" : "");
    for (; *words != '\0'; words++)
        gni_text_append(out, strchr(SPACE, *words) != NULL ? " " : words, 1);
    gni_text_add(out, quoted ? "”" : "");
}

gni_test_piece gni_test_piece_at(const char *test, const char *at)
{
    size_t length = gni_words_symbol(at);
    if (length > 0)
        return (gni_test_piece){length, (at == test || at[-1] != '.') && at[length] != '(', at, length};
    const char *sign = gni_words_operator(at, &length);
    if (sign != NULL)
        return (gni_test_piece){length, false, sign, strlen(sign)};
    length = gni_words_string(at) > 0 ? gni_words_string(at) : 1;
    return (gni_test_piece){length, false, at, length};
}
