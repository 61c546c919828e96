/* What the files of this folder share. The search walks a tree, passing down how each value is used and up what is
 * known of it. It says nothing where it does not know. */
#ifndef GN_SCRIPT_SLIPS_SEARCH_H
#define GN_SCRIPT_SLIPS_SEARCH_H

#include "gn/script/library/builtins.h"
#include "gn/script/slips/slips.h"

enum { SLIP_MOST_REPORTS = 200 };

typedef enum slip_use {
    SLIP_UNUSED,
    SLIP_AS_VALUE,
    SLIP_AS_NUMBER,
    SLIP_AS_TRUTH,
    SLIP_AS_VERDICT, /* The result of a predicate: a truth, or a fuzzy pair. */
} slip_use;

/** What is known of a value before the run. All zero is nothing. */
typedef struct slip_facts {
    gni_kind kind; /* GNI_KIND_NOTHING if it is not known. */
    bool is_constant;
    double number;    /* Of a constant. */
    bool is_fraction; /* It is not always a whole number. */
    bool is_missing;  /* It is the result of a function that returns nothing. */
    const gni_builtin *builtin;
    const gni_node *function;
    bool returns_nothing; /* Of that function. */
    const gni_node *record;
} slip_facts;

typedef struct slip_variable {
    const char *name;
    slip_facts facts;
    bool is_parameter, is_declared_twice;
    bool is_pending; /* A `var` whose declaration has not been reached. */
    uint32_t hidden; /* The earlier one of the same name, or GNI_NOT_FOUND. */
} slip_variable;

/** What the whole model does with a name. */
typedef enum slip_note {
    SLIP_VARIABLE_ASSIGNED = 1,
    SLIP_FIELD_DEFINED = 2, /* The code gives some object a field of that name. */
    SLIP_FIELD_MAY_BE_FALSE = 4,
    SLIP_CHAR_IS_FRACTION = 8, /* In some token that the model declares. */
    SLIP_CHAR_IS_VECTOR = 16,
    SLIP_CHAR_IS_NOT_VECTOR = 32,
    SLIP_FIELD_ASSIGNED = 64,
    SLIP_CHAR_COUNT = 128, /* The bits from here up count the tokens and generators that declare it. */
} slip_note;

typedef struct slip_search {
    const gni_scripts *scripts; /* NULL for a formula. */
    const gni_trees *trees;
    gni_problems *problems;
    gni_syntax *formula;
    gni_arena arena;
    gni_map notes;
    gni_map callers; /* For each function that an attribute names, that attribute's index in `scripts->functions`. */
    GNI_ARRAY(slip_variable) variables;
    gni_map innermost;
    size_t global_count;
    bool is_declaring_globals;
    bool is_from_onlinegn;
    bool has_variadic_calls; /* Some function reads `arguments`. */
    bool is_partial;         /* Some code could not be read, and may declare any name. */
    size_t found;
    bool out_of_memory;

    /* The code under way. */
    const char *file;
    const gni_function *attribute; /* Whose text this is, or NULL. */
    const gni_node *body;          /* Of the innermost function. */
    size_t first_local;            /* Its first variable. */
    slip_use result;               /* How its result is used. */
} slip_search;

/* slips.c */

void gni_slip(slip_search *search, const gni_node *node, const char *format, ...) GN_PRINTF(3, 4);
/** OnlineGN's code was written where `time`, `leaving` and the net's other names mean nothing. */
bool gni_slip_is_from_onlinegn(const gni_scripts *scripts);
uint32_t gni_slip_notes(const slip_search *search, const char *name);

/* scopes.c */

/** NULL if nothing declares it. Valid until the next is declared. */
slip_variable *gni_slip_variable(const slip_search *search, const char *name);
void gni_slip_declare(slip_search *search, const char *name, slip_facts facts);
/** Declares what belongs to the scope of `owner`, which started at the variable `first`. */
void gni_slip_open_scope(slip_search *search, const gni_node *owner, size_t first, bool with_vars);
void gni_slip_close_scope(slip_search *search, size_t first);
/** These examine the statements of an open scope: the functions that it declares, and the others. */
void gni_slip_functions(slip_search *search, const gni_node *owner);
void gni_slip_statements(slip_search *search, const gni_node *owner);
void gni_slip_statement(slip_search *search, const gni_node *node);
/** `caller` is the attribute that calls it, or NULL. */
slip_facts gni_slip_function(slip_search *search, const gni_node *function, const gni_function *caller);
slip_use gni_slip_result_use(const gni_function *caller);

/* values.c */

slip_facts gni_slip_expression(slip_search *search, const gni_node *node, slip_use use);
/** Refuses a value that is not fit for the use. */
void gni_slip_check_use(slip_search *search, const gni_node *node, slip_facts facts, slip_use use);

/* members.c */

slip_facts gni_slip_name(slip_search *search, const gni_node *node);
/** For a member or an item. `assigned` is the value that it is given, or NULL. */
slip_facts gni_slip_member(slip_search *search, const gni_node *node, const slip_facts *assigned);
slip_facts gni_slip_call(slip_search *search, const gni_node *node);
/** Whether the node calls one of these standard methods, whose names stand between spaces. */
bool gni_slip_calls_method(const slip_search *search, const gni_node *node, const char *names);

/* operators.c */

slip_facts gni_slip_unary(slip_search *search, const gni_node *node, slip_use use);
slip_facts gni_slip_binary(slip_search *search, const gni_node *node, slip_use use, bool among_bits);

/* spellings.c */

void gni_slip_check_number(slip_search *search, const gni_node *number);
void gni_slip_check_comment(slip_search *search, const gni_node *operand, slip_use use);
void gni_slip_check_caret(slip_search *search, const gni_node *node, slip_use use, slip_facts left, slip_facts right,
                          bool among_bits);
/** Refuses `1,5`, where the node ends with the 1 and its next sibling starts with the 5. Gives whether it did. */
bool gni_slip_check_decimal_comma(slip_search *search, const gni_node *node);

GNI_INLINE bool gni_slip_is_test(slip_use use)
{
    return use == SLIP_AS_TRUTH || use == SLIP_AS_VERDICT;
}

GNI_INLINE bool gni_slip_is_function(slip_facts facts)
{
    return facts.function != NULL || (facts.builtin != NULL && facts.builtin->run != NULL);
}

GNI_INLINE bool gni_slip_is_bitwise(const gni_node *node)
{
    return node->operation == GNI_BIT_NOT || (node->operation >= GNI_BIT_AND && node->operation <= GNI_SHIFT_UNSIGNED);
}

GNI_INLINE slip_facts gni_slip_constant(double number)
{
    return (slip_facts){GNI_KIND_NUMBER, true, number, .is_fraction = number != floor(number) && !isnan(number)};
}

#endif
