/* Users' text in LaTeX. Only what is known to print as itself is let through. */
#include "report/draw/latex.h"

#include "base/compiler.h"
#include "base/utf8.h"

#include <string.h>

static const struct {
    uint32_t code;
    const char *spelling;
} specials[] = {
    {'\\', "\\textbackslash{}"},
    {'^', "\\textasciicircum{}"},
    {'~', "\\textasciitilde{}"},
    {'<', "\\textless{}"},
    {'>', "\\textgreater{}"},
    {'|', "\\textbar{}"},
    {'"', "\\texttt{\\char34}"},
    {'`', "\\texttt{\\char18}"},
    {'-', "-{}"},
    {0xAC, "$\\neg$"},
    {0xB0, "$^\\circ$"},
    {0xB1, "$\\pm$"},
    {0xD7, "$\\times$"},
    {0x2013, "--"},
    {0x2014, "---"},
    {0x2018, "`"},
    {0x2019, "'"},
    {0x201C, "``"},
    {0x201D, "''"},
    {0x2026, "\\dots{}"},
    {0x2032, "$'$"},
    {0x2192, "$\\to$"},
    {0x221E, "$\\infty$"},
    {0x2227, "$\\wedge$"},
    {0x2228, "$\\vee$"},
    {0x2260, "$\\ne$"},
    {0x2264, "$\\le$"},
    {0x2265, "$\\ge$"},
};

/* From U+0391 and U+03B1. A single letter stands for the Latin one of the same shape. */
/* clang-format off */
static const char *const greek[2][25] = {
    {"A", "B", "Gamma", "Delta", "E", "Z", "H", "Theta", "I", "K", "Lambda", "M", "N", "Xi", "O", "Pi", "P", "S",
     "Sigma", "T", "Upsilon", "Phi", "X", "Psi", "Omega"},
    {"alpha", "beta", "gamma", "delta", "varepsilon", "zeta", "eta", "theta", "iota", "kappa", "lambda", "mu", "nu",
     "xi", "o", "pi", "rho", "varsigma", "sigma", "tau", "upsilon", "varphi", "chi", "psi", "omega"},
};
/* clang-format on */

static bool is_cyrillic(uint32_t code)
{
    return (code >= 0x400 && code <= 0x45F) || code == 0x490 || code == 0x491;
}

/* The accented letters that LaTeX can build from its default fonts. */
static bool is_latin_letter(uint32_t code)
{
    static const uint16_t lacking[] = {0xD0,  0xDE,  0xF0,  0xF7,  0xFE,  0x104, 0x105, 0x110, 0x111,
                                       0x118, 0x119, 0x126, 0x127, 0x12E, 0x12F, 0x138, 0x13F, 0x140,
                                       0x149, 0x14A, 0x14B, 0x166, 0x167, 0x172, 0x173};
    for (size_t i = 0; i < GNI_LENGTH(lacking); i++)
        if (code == lacking[i])
            return false;
    return code >= 0xC0 && code < 0x17F;
}

static const char *greek_name(uint32_t code)
{
    bool small = code >= 0x3B1;
    uint32_t index = code - (small ? 0x3B1 : 0x391);
    return index < GNI_LENGTH(greek[0]) ? greek[small][index] : NULL;
}

static void add_character(gni_text *body, uint32_t code)
{
    for (size_t i = 0; i < GNI_LENGTH(specials); i++) {
        if (code == specials[i].code) {
            gni_text_add(body, specials[i].spelling);
            return;
        }
    }
    const char *letter = greek_name(code);
    if (code <= ' ' || code == 0xA0)
        gni_text_add(body, " ");
    else if (code < 0x7F)
        gni_text_printf(body, strchr("#$%&_{}", (int)code) != NULL ? "\\%c" : "%c", (int)code);
    else if (is_cyrillic(code) || is_latin_letter(code))
        gni_utf8_write(body, code);
    else if (letter != NULL)
        gni_text_printf(body, letter[1] != '\0' ? "$\\%s$" : "%s", letter);
    else
        gni_text_printf(body, "[U+%04X]", code);
}

void gni_latex_add_text(gni_latex *latex, const char *text, size_t length)
{
    bool in_cyrillic = false;
    for (const char *end = text + length; text < end;) {
        uint32_t code = gni_utf8_read(&text);
        if (is_cyrillic(code) != in_cyrillic)
            gni_text_add(&latex->body, in_cyrillic ? "}" : "{\\fontencoding{T2A}\\selectfont ");
        in_cyrillic = is_cyrillic(code);
        latex->cyrillic |= in_cyrillic;
        add_character(&latex->body, code);
    }
    gni_text_add(&latex->body, in_cyrillic ? "}" : "");
}

static void add_formula(gni_latex *latex, const char *text, bool symbol)
{
    static const char plain[] = "0123456789,'abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";
    if (symbol && text[strspn(text, plain)] == '\0') {
        gni_text_add(&latex->body, text);
        return;
    }
    gni_text_add(&latex->body, "\\textrm{");
    gni_latex_add_text(latex, text, strlen(text));
    gni_text_add(&latex->body, "}");
}

void gni_latex_add_label(gni_latex *latex, const gni_label *label)
{
    add_formula(latex, label->base, label->symbol);
    if (label->subscript[0] == '\0')
        return;
    gni_text_add(&latex->body, "_{");
    size_t letters = 0;
    for (const char *at = label->subscript; *at != '\0' && letters < 3; at++)
        letters = *at >= 'A' ? letters + 1 : 0;
    add_formula(latex, label->subscript,
                letters < 3 && strchr(label->subscript, '\'') == NULL); /* A word is upright. */
    gni_text_add(&latex->body, "}");
}
