/* What the two halves of the JavaScript parser ask of each other. */
#ifndef GN_SCRIPT_JS_PARSER_H
#define GN_SCRIPT_JS_PARSER_H

#include "gn/script/js/lexer.h"

gni_node *gni_js_expression(gni_lexer *lexer);
/** An expression without commas. */
gni_node *gni_js_assignment(gni_lexer *lexer);
/** The name of a variable or a function that is being declared. */
gni_node *gni_js_name(gni_lexer *lexer);
/** Gives `target`, and records a fault unless it can be assigned to. */
gni_node *gni_js_target(gni_lexer *lexer, gni_node *target);
/** From the `(` of the parameters. `name` may be NULL. */
gni_node *gni_js_function(gni_lexer *lexer, const gni_node *name);
gni_node *gni_js_block(gni_lexer *lexer);

static inline gni_node *gni_js_nothing(gni_lexer *lexer)
{
    return gni_node_leaf(lexer->syntax, GNI_NODE_EMPTY, lexer->line);
}

#endif
