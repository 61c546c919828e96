/* The syntax trees of a net's scripts. Each script is parsed once: the search for slips and the flow of numbers read
 * its tree, and then the compiler uses it up. */
#ifndef GN_SCRIPT_TREES_H
#define GN_SCRIPT_TREES_H

#include "gn/script/scripts.h"
#include "gn/script/syntax/ast.h"

typedef struct gni_tree {
    const char *text;
    gn_origin origin;
    gni_node *block; /* NULL if the text could not be read to its end. */
    gni_fault fault;
    int fault_line;
    const char *message;
} gni_tree;

typedef struct gni_trees {
    gni_tree *code;       /* For each of `scripts->code`. */
    gni_tree *attributes; /* For each of `scripts->functions`; all zero unless that is an original. */
    gni_arena arena;      /* Holds all of it. */
} gni_trees;

static inline int gni_first_line(gn_origin origin)
{
    return origin.line > 0 ? origin.line : 1;
}

/** Also sets each function's `original`. False without memory. */
bool gni_parse_scripts(gni_scripts *scripts, gni_trees *out);
gni_tree gni_parse_tree(gni_arena *arena, gn_language language, const char *text, gn_origin origin);
/** An original's tree. Any other function's is made in `arena`, so that messages have its own lines. */
gni_tree gni_attribute_tree(const gni_scripts *scripts, const gni_trees *trees, size_t index, gni_arena *arena);

#endif
