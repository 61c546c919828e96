#include "base/utf8.h"
#include "models/c/source.h"

#include <string.h>

#define DIGITS "0123456789"
#define WORD_CHARACTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_" DIGITS
#define NO_BREAK_SPACE "\xC2\xA0"

static bool sees_pair(const gni_c_lexer *in, const char *pair)
{
    return in->at[0] == pair[0] && in->at[1] == pair[1];
}

static bool skip_splice(gni_c_lexer *in)
{
    if (*in->at != '\\' || in->source->language->is_par)
        return false;
    size_t length = strncmp(in->at, "\\\n", 2) == 0 ? 2 : strncmp(in->at, "\\\r\n", 3) == 0 ? 3 : 0;
    in->at += length;
    in->line += length > 0;
    return length > 0;
}

static void skip_line(gni_c_lexer *in)
{
    while (*in->at != '\0' && *in->at != '\n')
        if (!skip_splice(in))
            in->at++;
}

static void skip_comment(gni_c_lexer *in)
{
    const char *close = strstr(in->at + 2, "*/");
    if (close == NULL)
        gni_c_refuse(in->source, in->line, "this comment is never closed");
    for (const char *end = close != NULL ? close + 2 : strchr(in->at, '\0'); in->at < end; in->at++)
        in->line += *in->at == '\n';
}

void gni_c_skip_blanks(gni_c_lexer *in)
{
    for (;;) {
        in->at += strspn(in->at, " \t\r\f\v");
        if (sees_pair(in, "//"))
            skip_line(in);
        else if (sees_pair(in, "/*"))
            skip_comment(in);
        else if (sees_pair(in, NO_BREAK_SPACE))
            in->at += 2;
        else if (!skip_splice(in))
            return;
    }
}

static const char *take_text(gni_c_lexer *in, size_t length)
{
    const char *text = gni_arena_substring(&in->source->memory, in->at, length);
    in->at += length;
    gni_c_allocated(in->source, text != NULL);
    return text != NULL ? text : "";
}

/* It takes in a fraction, so that the message can show it whole, but not the `..` of a range. */
static size_t number_length(const char *at)
{
    size_t length = strspn(at, WORD_CHARACTERS);
    return at[length] == '.' && at[length + 1] != '.' ? length + 1 + strspn(at + length + 1, WORD_CHARACTERS) : length;
}

static const char *take_sign(gni_c_lexer *in)
{
    static const char *const signs[] = {"(",  ")",  "[",  "]",  ";",  ",",  "{",  "}",  "<<=", ">>=", "<<", ">>",
                                        "<=", ">=", "==", "!=", "&&", "||", "++", "--", "+=",  "-=",  "*=", "/=",
                                        "%=", "&=", "|=", "^=", "->", "+",  "-",  "*",  "/",   "%",   "&",  "|",
                                        "^",  "~",  "!",  "<",  ">",  "=",  "?",  ":",  "..",  "."};
    bool is_doubled = (*in->at == '+' || *in->at == '-') && in->at[1] == *in->at;
    size_t longest = is_doubled && in->source->language->is_par ? 1 : SIZE_MAX;
    for (size_t i = 0; i < GNI_LENGTH(signs); i++) {
        if (*in->at == *signs[i] && strlen(signs[i]) <= longest && strncmp(in->at, signs[i], strlen(signs[i])) == 0) {
            in->at += strlen(signs[i]);
            return signs[i];
        }
    }
    size_t length = 1;
    while (gni_utf8_continues(in->at[length]))
        length++;
    if ((unsigned char)*in->at < ' ' || *in->at == '\x7F')
        gni_c_refuse(in->source, in->line, "there is a control character (code %d) here", *in->at);
    else if (gni_utf8_span(in->at, length) == length)
        gni_c_refuse(in->source, in->line, "'%.*s' has no meaning here", (int)length, in->at);
    else
        gni_c_refuse(in->source, in->line, "the byte 0x%02X has no meaning here", (unsigned char)*in->at);
    return "";
}

gni_c_token gni_c_read_token(gni_c_lexer *in)
{
    gni_c_skip_blanks(in);
    if (*in->at == '\0' || *in->at == '\n' || gni_c_failed(in->source))
        return (gni_c_token){"", GNI_C_END, in->line};
    if (strchr(DIGITS, *in->at) != NULL)
        return (gni_c_token){take_text(in, number_length(in->at)), GNI_C_NUMBER, in->line};
    if (strchr(WORD_CHARACTERS, *in->at) != NULL)
        return (gni_c_token){take_text(in, strspn(in->at, WORD_CHARACTERS)), GNI_C_NAME, in->line};
    return (gni_c_token){take_sign(in), GNI_C_SIGN, in->line};
}

void gni_c_add_token(gni_c_source *source, gni_c_token token)
{
    gni_c_token start = {"", GNI_C_END, token.line};
    gni_c_allocated(source,
                    (source->tokens.count > 0 || GNI_PUSH(source->tokens, start)) && GNI_PUSH(source->tokens, token));
}

bool gni_c_start_parsing(gni_c_source *source)
{
    size_t count = source->tokens.count;
    gni_c_add_token(source, (gni_c_token){"", GNI_C_END, count > 0 ? source->tokens.items[count - 1].line : 1});
    source->token = gni_c_failed(source) ? NULL : source->tokens.items + 1;
    return source->token != NULL;
}
