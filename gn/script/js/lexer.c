#include "gn/script/js/lexer.h"

#include "base/utf8.h"

#include <stdio.h>

/* Longer ones first. */
static const char *const compound_symbols[] = {
    ">>>=", "===", "!==", "**=", "<<=", ">>=", ">>>", "...", "&&=", "||=", "?\?=", "=>", "==", "!=", "<=", ">=", "&&",
    "||",   "??",  "?.",  "++",  "--",  "+=",  "-=",  "*=",  "/=",  "%=",  "&=",   "|=", "^=", "<<", ">>", "**",
};

static void fail(gni_lexer *lexer, const char *message)
{
    gni_syntax_fail(lexer->syntax, GNI_FAULT_MISTAKE, lexer->line, "syntax error: %s", message);
}

static bool is_digit(char c)
{
    return c >= '0' && c <= '9';
}

/* The bytes of the name character at `at`, or 0. Beyond ASCII, all but spaces and typographic marks are letters. */
static size_t letter_size(const char *at)
{
    const char *next = at;
    uint32_t c = gni_utf8_read(&next);
    bool letter = c < 0x80 ? ((c | 32) >= 'a' && (c | 32) <= 'z') || is_digit((char)c) || c == '_' || c == '$'
                           : c >= 0xC0 && c != 0xD7 && c != 0xFEFF && (c < 0x2000 || c > 0x2BFF);
    return letter ? (size_t)(next - at) : 0;
}

static const char *skip_block_comment(gni_lexer *lexer, const char *at)
{
    const char *close = strstr(at + 2, "*/");
    if (close == NULL) {
        lexer->line = lexer->end_line;
        fail(lexer, "this comment is never closed");
        return at + strlen(at);
    }
    for (; at < close; at++)
        lexer->end_line += *at == '\n';
    return close + 2;
}

static const char *skip_blanks(gni_lexer *lexer, const char *at)
{
    lexer->comment = NULL;
    for (int line = lexer->end_line;;) {
        if (at[0] == '/' && at[1] == '/' && lexer->end_line == line)
            lexer->comment = at + 2;
        size_t space = gni_utf8_space(at);
        lexer->end_line += *at == '\n';
        if (space > 0)
            at += space;
        else if (at[0] == '/' && at[1] == '/')
            at += strcspn(at, "\n");
        else if (at[0] == '/' && at[1] == '*')
            at = skip_block_comment(lexer, at);
        else
            return at;
    }
}

static void read_number(gni_lexer *lexer)
{
    const char *at = lexer->start;
    int mark = at[0] == '0' ? at[1] | 32 : 0;
    int radix = mark == 'x' ? 16 : mark == 'o' ? 8 : mark == 'b' ? 2 : 10;
    lexer->kind = GNI_LEX_NUMBER;
    lexer->number = radix == 10 ? gni_scan_decimal(at, &lexer->end) : gni_scan_digits(at + 2, radix, &lexer->end);
    if (at[0] == '0' && is_digit(at[1]))
        gni_lex_note_beyond(lexer, "a number with a leading zero");
    if (*lexer->end == 'n' || *lexer->end == '_') {
        gni_lex_note_beyond(lexer, *lexer->end == 'n' ? "a BigInt" : "a separator in a number");
        lexer->number = NAN;
        while (letter_size(lexer->end) > 0 || (lexer->end[0] == '.' && is_digit(lexer->end[1])))
            lexer->end++;
    } else if (isnan(lexer->number) || letter_size(lexer->end) > 0) {
        fail(lexer, "malformed number");
    }
}

/* Reads the `HH`, `HHHH` or `{H...}` of an escape. */
static uint32_t read_code(gni_lexer *lexer, size_t digits)
{
    bool braced = digits == 4 && *lexer->end == '{';
    char text[8] = "";
    memcpy(text, lexer->end + braced, strnlen(lexer->end + braced, braced ? sizeof text - 1 : digits));
    const char *end;
    double code = gni_scan_digits(text, 16, &end);
    size_t length = (size_t)(end - text);
    if (!(code <= 0x10FFFF) || (braced ? *end != '}' : length != digits)) {
        fail(lexer, "malformed escape");
        return 0;
    }
    lexer->end += length + (braced ? 2 : 0);
    return (uint32_t)code;
}

static void read_escape(gni_lexer *lexer)
{
    static const char letters[] = "nrtbfv0", meanings[] = "\n\r\t\b\f\v";
    char c = *lexer->end++;
    const char *letter = strchr(letters, c);
    if (c == '\r' || c == '\n') {
        lexer->end += c == '\r' && *lexer->end == '\n';
        lexer->end_line++;
    } else if (c == 'x' || c == 'u') {
        uint32_t code = read_code(lexer, c == 'x' ? 2 : 4);
        if (code >> 10 == 0xD800 >> 10 && strncmp(lexer->end, "\\u", 2) == 0) {
            lexer->end += 2;
            code = 0x10000 + ((code & 0x3FF) << 10) + (read_code(lexer, 4) & 0x3FF);
        }
        gni_utf8_write(&lexer->string, code);
    } else if (is_digit(c) && (c != '0' || is_digit(*lexer->end))) {
        gni_lex_note_beyond(lexer, "an octal escape");
    } else {
        gni_text_append(&lexer->string, letter != NULL ? &meanings[letter - letters] : &c, 1);
    }
}

static void read_string(gni_lexer *lexer, char quote)
{
    lexer->string.count = 0;
    lexer->kind = quote == '`' ? GNI_LEX_TEMPLATE_END : GNI_LEX_STRING;
    for (char c; (c = *lexer->end) != '\0' && (c != '\n' || quote == '`');) {
        lexer->end++;
        lexer->end_line += c == '\n';
        if (c == quote)
            return;
        if (quote == '`' && c == '$' && *lexer->end == '{') {
            lexer->end++;
            lexer->kind = GNI_LEX_TEMPLATE_PART;
            return;
        }
        if (c == '\\' && *lexer->end != '\0')
            read_escape(lexer);
        else if (c != '\r')
            gni_text_append(&lexer->string, &c, 1);
    }
    fail(lexer, "this string is never closed");
}

static void read_symbol(gni_lexer *lexer)
{
    const char *at = lexer->start;
    lexer->kind = GNI_LEX_SYMBOL;
    gni_utf8_read(&lexer->end);
    bool may_go_on = at[1] == at[0] || at[1] == '=' || at[1] == '>' || at[1] == '.';
    if (!may_go_on || (at[0] == '?' && at[1] == '.' && is_digit(at[2])))
        return;
    for (size_t i = 0; i < GNI_LENGTH(compound_symbols); i++) {
        const char *symbol = compound_symbols[i];
        if (symbol[0] == at[0] && strncmp(at, symbol, strlen(symbol)) == 0) {
            lexer->end = at + strlen(symbol);
            return;
        }
    }
}

static void settle(gni_lexer *lexer)
{
    if (lexer->string.failed)
        gni_syntax_fail(lexer->syntax, GNI_FAULT_MEMORY, lexer->line, "out of memory");
    if (lexer->syntax->fault != GNI_FAULT_NONE)
        lexer->kind = GNI_LEX_END;
}

void gni_lex_next(gni_lexer *lexer)
{
    int previous_line = lexer->end_line;
    lexer->previous_end = lexer->end;
    const char *at = lexer->start = lexer->end = skip_blanks(lexer, lexer->end);
    lexer->line = *at != '\0' ? lexer->end_line : previous_line;
    lexer->after_newline = lexer->end_line > previous_line;
    if (*at == '\0') {
        lexer->kind = GNI_LEX_END;
    } else if (is_digit(at[0]) || (at[0] == '.' && is_digit(at[1]))) {
        read_number(lexer);
    } else if (letter_size(at) > 0) {
        lexer->kind = GNI_LEX_WORD;
        for (size_t size; (size = letter_size(lexer->end)) > 0;)
            lexer->end += size;
    } else if (*at == '"' || *at == '\'' || *at == '`') {
        read_string(lexer, *lexer->end++);
    } else {
        read_symbol(lexer);
    }
    settle(lexer);
}

void gni_lex_resume_template(gni_lexer *lexer)
{
    if (gni_lex_at(lexer, "}"))
        read_string(lexer, '`');
    else
        gni_lex_unexpected(lexer, "'}'");
    settle(lexer);
}

void gni_lex_skip_pattern(gni_lexer *lexer)
{
    const char *at = lexer->start + 1;
    for (bool in_class = false; *at != '\0' && *at != '\n' && (in_class || *at != '/'); at++) {
        in_class = *at == '[' || (in_class && *at != ']');
        at += at[0] == '\\' && at[1] != '\0';
    }
    if (*at != '/')
        fail(lexer, "this regular expression is never closed");
    for (lexer->end = at + (*at == '/'); letter_size(lexer->end) > 0;)
        lexer->end += letter_size(lexer->end);
    gni_lex_next(lexer);
}

void gni_lex_expect(gni_lexer *lexer, const char *text)
{
    if (gni_lex_accept(lexer, text))
        return;
    char quoted[16];
    snprintf(quoted, sizeof quoted, "'%s'", text);
    gni_lex_unexpected(lexer, quoted);
}

void gni_lex_unexpected(gni_lexer *lexer, const char *what)
{
    char found[64] = "the end of the code";
    if (lexer->kind >= GNI_LEX_STRING)
        strcpy(found, "a string");
    else if (lexer->kind != GNI_LEX_END)
        snprintf(found, sizeof found, "'%.*s'", (int)(lexer->end - lexer->start), lexer->start);
    gni_syntax_fail(lexer->syntax, GNI_FAULT_MISTAKE, lexer->line, "syntax error: expected %s but found %s", what,
                    found);
    lexer->kind = GNI_LEX_END;
}

void gni_lex_note_beyond(gni_lexer *lexer, const char *construct)
{
    if (lexer->beyond == NULL && lexer->syntax->fault == GNI_FAULT_NONE) {
        lexer->beyond = construct;
        lexer->beyond_line = lexer->line;
    }
}

bool gni_lex_accept_beyond(gni_lexer *lexer, const char *text, const char *construct)
{
    if (!gni_lex_at(lexer, text))
        return false;
    gni_lex_note_beyond(lexer, construct);
    gni_lex_next(lexer);
    return true;
}
