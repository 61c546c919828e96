#include "gn/io/xgn/latex.h"

#include "base/compiler.h"
#include "gn/script/js/words.h"

#include <ctype.h>

/* Steps over `{...}`, with the braces inside it. */
static const char *after_group(const char *at)
{
    if (*at != '{')
        return at;
    int depth = 0;
    do
        depth += (*at == '{') - (*at == '}');
    while (*++at != '\0' && depth > 0);
    return at;
}

xml_span gni_xgn_latex_rows(const char *text)
{
    const char *begin = strstr(text, "\\begin{array}");
    if (begin == NULL && (begin = strstr(text, "\\begin{tabular}")) == NULL) {
        const char *row_end = strstr(text, " \\\\");
        bool has_rows = row_end != NULL && memchr(text, '&', (size_t)(row_end - text)) != NULL && !strchr(text, '|');
        return has_rows ? xml_span_of(text) : (xml_span){0};
    }
    const char *rows = after_group(after_group(strchr(begin, '{'))), *end = strstr(rows, "\\end{");
    return (xml_span){rows, end != NULL ? end : rows + strlen(rows)};
}

const char *gni_xgn_latex_row_start(const char *at)
{
    if (*at == '[' && at[strcspn(at, "]&\n")] == ']')
        at += strcspn(at, "]") + 1;
    for (;;) {
        at += strspn(at, XML_SPACE);
        if (xml_starts_with(at, "\\hline"))
            at += strlen("\\hline");
        else if (*at == '%')
            at += strcspn(at, "\n");
        else
            return at;
    }
}

/* NULL if it has no plain form, and so is left for an error to show. */
static const char *meaning_of(const char *command)
{
    static const char *const meanings[][2] = {
        {"hline toprule midrule bottomrule quad , ; !", " "},
        {"text textit textbf textrm texttt emph mathit mathrm mathbf mathsf mathtt mbox it rm bf", ""},
        {"neg lnot", "¬"},
        {"wedge land &", "∧"},
        {"vee lor", "∨"},
        {"le leq", "≤"},
        {"ge geq", "≥"},
        {"ne neq", "≠"},
        {"infty", "∞"},
        {"dots ldots", "..."},
        {"_", "_"},
        {"%", "%"},
    };
    for (size_t i = 0; i < GNI_LENGTH(meanings); i++)
        if (gni_find_word(meanings[i][0], command) != NULL)
            return meanings[i][1];
    return NULL;
}

/* `at` is a backslash. Gives what follows the command. */
static const char *add_command(gni_text *out, const char *at)
{
    char command[16] = {at[1]};
    size_t length = at[1] != '\0';
    for (; length + 1 < sizeof command && isalpha((unsigned char)at[1]) && isalpha((unsigned char)at[length + 1]);
         length++)
        command[length] = at[length + 1];
    if (strcmp(command, "cline") == 0 || strcmp(command, "noalign") == 0)
        return after_group(at + 1 + length);
    const char *meaning = meaning_of(command);
    gni_text_append(out, meaning != NULL ? meaning : at, meaning != NULL ? strlen(meaning) : length + 1);
    return at + 1 + length;
}

/* Only a subscript that is more than a number keeps its braces: l_{10} is l_10, but W_{1,2} stays. */
static const char *add_subscript(gni_text *out, const char *at)
{
    const char *close = at + strlen("_{") + strcspn(at + strlen("_{"), "{}&\\\n");
    bool is_number = close == at + strlen("_{") + strspn(at + strlen("_{"), "0123456789");
    gni_text_add(out, is_number ? "_" : "_{");
    for (at += strlen("_{"); at < close; at++)
        gni_text_append(out, at, *at != ' ');
    gni_text_add(out, is_number ? "" : "}");
    return close;
}

void gni_xgn_add_unlatexed(gni_text *out, xml_span latex)
{
    for (const char *at = latex.at; at < latex.end;) {
        if (*at == '\\') {
            at = add_command(out, at);
        } else if (xml_starts_with(at, "_{")) {
            at = add_subscript(out, at);
        } else {
            if (*at == '&' || strchr(XML_SPACE "~", *at) != NULL)
                gni_text_add(out, *at == '&' ? " | " : " ");
            else if (strchr("${}", *at) == NULL)
                gni_text_append(out, at, 1);
            at++;
        }
    }
}
