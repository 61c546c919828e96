/* What the parts of the JavaScript parser ask of each other. */
#ifndef GN_SCRIPT_JS_PARSER_H
#define GN_SCRIPT_JS_PARSER_H

#include "gn/script/js/lexer.h"

gni_node *gni_js_expression(gni_lexer *lexer);
/** An expression without commas. */
gni_node *gni_js_assignment(gni_lexer *lexer);
/** An operand, with its members, items and calls. */
gni_node *gni_js_postfix(gni_lexer *lexer);
/** The name of a variable or a function that is being declared, or a pattern of names. */
gni_node *gni_js_name(gni_lexer *lexer);
/** The key of a record's field or a class's member, after any word such as `get` or `static`. */
gni_node *gni_js_key(gni_lexer *lexer);
/** Gives `target`, and records a fault unless it can be assigned to. */
gni_node *gni_js_target(gni_lexer *lexer, gni_node *target);
/** From the `(` of the parameters. `name` may be NULL. */
gni_node *gni_js_function(gni_lexer *lexer, const gni_node *name);
/** From just after the word `function`. */
gni_node *gni_js_function_declaration(gni_lexer *lexer, int line);
gni_node *gni_js_block(gni_lexer *lexer);

/* beyond.c */

/** NULL unless an operand that is beyond the subset starts here. */
gni_node *gni_js_operand_beyond(gni_lexer *lexer);
/** Likewise for a statement. */
gni_node *gni_js_statement_beyond(gni_lexer *lexer);
/** Steps over the `*` of a generator, if there is one. */
bool gni_js_accept_star(gni_lexer *lexer);
/** Appends to `list` the declaration of a name, or those of the names in a pattern. `value` may be NULL. */
void gni_js_declare(gni_lexer *lexer, gni_node *list, gni_binding binding, const gni_node *target, gni_node *value);

static inline gni_node *gni_js_nothing(gni_lexer *lexer)
{
    return gni_node_leaf(lexer->syntax, GNI_NODE_EMPTY, lexer->line);
}

#endif
