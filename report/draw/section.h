/* The section of an article that defines a net: what its writers share. */
#ifndef REPORT_DRAW_SECTION_H
#define REPORT_DRAW_SECTION_H

#include "report/draw/latex.h"
#include "report/draw/symbols.h"

typedef struct gni_section {
    gni_latex *latex;
    const gni_figure *figure;
    const gn_net *net;
    gni_arena arena;
    gni_symbols symbols;
    gni_label *sources, *predicates; /* The symbols of the tokens, and of the predicates that the model names. */
    /* Those predicates in the order of their first use. The first `defined_count` have been spelt out. */
    gn_index *used;
    bool *is_used;
    size_t used_count, defined_count;
    bool places_are_numbered; /* Each has a subscript of its own, so W_{3,5} can lead from l_3 to l_5. */
    size_t last_number;       /* Of the predicates that are only counted: W_1, W_2, ... */
} gni_section;

static inline void gni_say(gni_section *section, const char *latex)
{
    gni_text_add(&section->latex->body, latex);
}

static inline const gni_label *gni_place_symbol(const gni_section *section, const char *id)
{
    return &section->figure->circles[gn_net_find_place(section->net, id)].label;
}

/* These write `before`, which is LaTeX, and then their subject. In math mode: */
void gni_say_symbol(gni_section *section, const char *before, const gni_label *symbol);
void gni_say_bound(gni_section *section, const char *before, double bound);
/* In text mode: */
void gni_say_name(gni_section *section, const char *before, const gni_label *symbol);
void gni_say_number(gni_section *section, const char *before, double number);
/** An id such as l_3 among the words becomes its part's symbol. */
void gni_say_words(gni_section *section, const char *before, const char *words);
void gni_say_code(gni_section *section, const char *before, const char *code);
/** Its words in quotation marks, or else its code. Gives false, and writes nothing, if there is no such function. */
bool gni_say_function(gni_section *section, const char *before, const gn_function *function);

/** Whether a test is made only of named predicates, "not", "and", "or" and brackets. */
bool gni_is_formula(const gni_section *section, const gn_function *test);
/** In math mode. */
void gni_say_formula(gni_section *section, const gn_function *test);
/** An \item for each named predicate that has been used and not yet spelt out. */
void gni_say_used_predicates(gni_section *section);

#define GNI_BEGIN_PREDICATES                                                                                           \
    "\\begin{list}{}{\\leftmargin=3em \\itemindent=-1.5em \\itemsep=0pt \\parsep=0pt \\topsep=2pt}\\raggedright\n"
#define GNI_END_PREDICATES "\\end{list}\n"

/** The words that lead up to a transition's tuple. */
void gni_say_heading(gni_section *section, gn_index transition);
/** The tuple, the index matrices, and what their predicates mean. */
void gni_say_definition(gni_section *section, gn_index transition);
/** With a component's names after its prefix. In the section's arena. */
const char *gni_shown_names(gni_section *section, const char *code);

#endif
