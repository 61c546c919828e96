/* A task's tokens, with its #include lines dropped and its macros expanded. */
#include "base/map.h"
#include "models/mpp/c/syntax.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_TOKENS = 10000000, DEEPEST_MACRO = 200, LONGEST_NAME = 127 };

typedef struct macro {
    size_t first, end; /* In the expander's `bodies`. */
    bool expanding;
} macro;

typedef struct expander {
    gni_c_source *source;
    gni_c_lexer lexer;
    size_t expanded; /* Tokens, macros and characters of strings met so far. */
    gni_map macro_numbers;
    GNI_ARRAY(macro) macros;
    GNI_ARRAY(gni_c_token) bodies;
} expander;

static gni_c_token read_quoted(gni_c_lexer *in)
{
    gni_c_kind kind = *in->at == '"' ? GNI_C_STRING : GNI_C_CHARACTER;
    const char *text = mppi_unquote(&in->at);
    if (text == NULL)
        gni_c_refuse(in->source, in->line, "this has no closing quote, or an escape that is not supported");
    else if (kind == GNI_C_CHARACTER && (strlen(text) != 1 || (unsigned char)*text > INT8_MAX))
        gni_c_refuse(in->source, in->line, "a character constant holds one ASCII character");
    return (gni_c_token){text != NULL ? text : "", kind, in->line};
}

/* GNI_C_END at the end of a line. */
static gni_c_token read_token(gni_c_lexer *in)
{
    gni_c_skip_blanks(in);
    if ((*in->at == '"' || *in->at == '\'') && !gni_c_failed(in->source))
        return read_quoted(in);
    gni_c_token token = gni_c_read_token(in);
    /* Every element of an array gets a copy of its name. */
    if (token.kind == GNI_C_NAME && strlen(token.text) > LONGEST_NAME)
        gni_c_refuse(in->source, in->line, "the name '%.40s...' is longer than %d characters", token.text,
                     LONGEST_NAME);
    return token;
}

static void read_definition(expander *in)
{
    gni_c_token name = read_token(&in->lexer), token;
    if (name.kind != GNI_C_NAME || *in->lexer.at == '(')
        gni_c_refuse(in->source, name.line, "a #define gives a name and its text; parameters are not supported");
    size_t first = in->bodies.count;
    while ((token = read_token(&in->lexer)).kind != GNI_C_END)
        gni_c_allocated(in->source, GNI_PUSH(in->bodies, token));
    gni_c_allocated(in->source,
                    GNI_PUSH(in->macros, (macro){first, in->bodies.count, false}) &&
                        gni_map_set(&in->macro_numbers, name.text, strlen(name.text), (uint32_t)in->macros.count - 1));
}

static void read_directive(expander *in)
{
    in->lexer.at++;
    gni_c_token word = read_token(&in->lexer);
    if (strcmp(word.text, "define") == 0) {
        read_definition(in);
    } else if (strcmp(word.text, "include") == 0) {
        for (gni_c_skip_blanks(&in->lexer); *in->lexer.at != '\0' && *in->lexer.at != '\n';
             gni_c_skip_blanks(&in->lexer))
            in->lexer.at++;
    } else {
        gni_c_refuse(in->source, word.line, "'#%.80s' is not supported: only #include and #define are", word.text);
    }
}

static void add_token(expander *in, gni_c_token token, int depth)
{
    in->expanded += 1 + (token.kind == GNI_C_STRING ? strlen(token.text) : 0);
    if (in->expanded > MOST_TOKENS || depth > DEEPEST_MACRO)
        gni_c_refuse(in->source, token.line, "the limits are %d tokens, and macros %d deep", MOST_TOKENS,
                     DEEPEST_MACRO);
    uint32_t number =
        token.kind == GNI_C_NAME ? gni_map_find(&in->macro_numbers, token.text, strlen(token.text)) : GNI_NOT_FOUND;
    macro *used = number < in->macros.count ? &in->macros.items[number] : NULL;
    if (used == NULL || used->expanding) {
        gni_c_add_token(in->source, token);
        return;
    }
    used->expanding = true;
    for (size_t i = used->first; i < used->end && !gni_c_failed(in->source); i++) {
        gni_c_token part = in->bodies.items[i];
        part.line = token.line;
        add_token(in, part, depth + 1);
    }
    used->expanding = false;
}

static void read_lines(expander *in, char *text)
{
    in->lexer.at = text;
    for (in->lexer.line = 1; !gni_c_failed(in->source); in->lexer.line++, in->lexer.at++) {
        gni_c_skip_blanks(&in->lexer);
        if (*in->lexer.at == '#')
            read_directive(in);
        for (gni_c_token token; (token = read_token(&in->lexer)).kind != GNI_C_END;)
            add_token(in, token, 0);
        if (*in->lexer.at == '\0')
            return;
    }
}

void mppi_tokenise(gni_c_source *source, char *text)
{
    char standard[] = "#define INT_MAX 2147483647\n#define INT_MIN (-INT_MAX - 1)\n"
                      "#define EXIT_SUCCESS 0\n#define EXIT_FAILURE 1";
    expander in = {source, .lexer.source = source};
    read_lines(&in, standard);
    read_lines(&in, text);
    gni_map_release(&in.macro_numbers);
    free(in.macros.items);
    free(in.bodies.items);
}
