/* The syntax tree that both languages are parsed into. */
#ifndef GN_SCRIPT_SYNTAX_AST_H
#define GN_SCRIPT_SYNTAX_AST_H

#include "base/arena.h"
#include "gn/script/vm/operators.h"

/* Each comment lists the node's children. One that the source leaves out is a GNI_NODE_EMPTY. */
typedef enum gni_node_kind {
    GNI_NODE_EMPTY,
    GNI_NODE_CONSTANT,
    GNI_NODE_TEXT,
    GNI_NODE_NAME,
    GNI_NODE_TEMPLATE,    /* parts... */
    GNI_NODE_VECTOR,      /* items... */
    GNI_NODE_RECORD,      /* key, value, key, value... */
    GNI_NODE_FUNCTION,    /* a sequence of declarations (the parameters), a block */
    GNI_NODE_UNARY,       /* operand */
    GNI_NODE_BINARY,      /* left, right */
    GNI_NODE_LOGICAL,     /* left, right */
    GNI_NODE_CONDITIONAL, /* test, then, else; also the `if` statement */
    GNI_NODE_SEQUENCE,    /* parts... */
    GNI_NODE_ASSIGN,      /* target, value */
    GNI_NODE_POSTFIX,     /* as an assignment, but yields the old value */
    GNI_NODE_DELETE,      /* a member or an index */
    GNI_NODE_MEMBER,      /* object */
    GNI_NODE_INDEX,       /* object, key */
    GNI_NODE_CALL,        /* function, arguments... */
    GNI_NODE_BEYOND,      /* parts... of JavaScript beyond the subset, which is searched for slips but not compiled */

    /* GNTCFL's own. */
    GNI_NODE_FORM, /* arguments... of the function or primitive that it names */
    GNI_NODE_SUBJECT,
    GNI_NODE_CLOCK,
    GNI_NODE_TOKEN_ID,
    GNI_NODE_PLACE_ID,

    /* Statements. */
    GNI_NODE_BLOCK,   /* statements... */
    GNI_NODE_DECLARE, /* initial value; with GNI_BIND_FUNCTION, the function */
    GNI_NODE_FOR,     /* start, test, update, body */
    GNI_NODE_DO,      /* the same, but the first turn is not tested */
    GNI_NODE_FOR_IN,  /* a declaration or a target, object, body */
    GNI_NODE_FOR_OF,
    GNI_NODE_SWITCH, /* subject, cases... */
    GNI_NODE_CASE,   /* value, a sequence */
    GNI_NODE_LABEL,  /* statement */
    GNI_NODE_BREAK,
    GNI_NODE_CONTINUE,
    GNI_NODE_RETURN, /* value */
    GNI_NODE_THROW,  /* value */
} gni_node_kind;

typedef enum gni_binding { GNI_BIND_VAR, GNI_BIND_LET, GNI_BIND_CONST, GNI_BIND_FUNCTION } gni_binding;

GNI_INLINE bool gni_is_lexical(gni_binding binding)
{
    return binding == GNI_BIND_LET || binding == GNI_BIND_CONST;
}

/** All the trees of a net are in memory at once, so a node is kept small. */
typedef struct gni_node {
    gni_node_kind kind : 8;
    gni_operator operation : 8;
    gni_binding
        binding : 8; /* Of a declaration. GNI_BIND_FUNCTION also marks its function, and a name that is called. */
    bool examined;   /* Constant folding has been here. */
    bool in_parentheses;
    bool is_resumable; /* An async function or a generator. */
    uint16_t height;
    int line;
    uint32_t count;
    const char *spelling; /* In the source, for a number or a binary operator. */
    const char *comment;  /* In the source, what follows a `//` directly after this operand; or NULL. */
    const char *text;     /* The name, label or text that it has; otherwise NULL. */
    union {
        size_t length;
        struct {
            uint32_t before, after;
        } extent; /* Of a binary operator with its operands, from `spelling`. */
    };
    gn_value value;
    struct gni_node *first, *last, *next;
} gni_node;

typedef enum gni_fault {
    GNI_FAULT_NONE,
    GNI_FAULT_MISTAKE,
    GNI_FAULT_BEYOND_SUBSET, /* It may be good JavaScript, which a full engine would run. */
    GNI_FAULT_MEMORY,
} gni_fault;

enum { GNI_MAX_NESTING = 1000 };

/** Owns a tree, and remembers the first thing that went wrong in making it. All zero is an empty one. After a fault,
 *  the calls below still give nodes, but the tree means nothing unless `is_whole`. */
typedef struct gni_syntax {
    gni_arena arena;
    gni_fault fault;
    bool is_whole; /* All of the JavaScript was read, though it may be beyond the subset. */
    int line, nesting;
    char message[256];
    gni_node spare; /* Stands in for the nodes that there was no memory for. */
} gni_syntax;

void gni_syntax_fail(gni_syntax *syntax, gni_fault fault, int line, const char *format, ...) GN_PRINTF(4, 5);
/** A parser brackets its recursion with these. False after any fault, and then there is nothing to leave. */
bool gni_syntax_enter(gni_syntax *syntax, int line);
void gni_syntax_leave(gni_syntax *syntax);

/** Either child may be NULL. */
gni_node *gni_node_create(gni_syntax *syntax, gni_node_kind kind, int line, gni_node *first, gni_node *second);
gni_node *gni_node_leaf(gni_syntax *syntax, gni_node_kind kind, int line);
gni_node *gni_node_constant(gni_syntax *syntax, int line, gn_value value);
gni_node *gni_node_named(gni_syntax *syntax, gni_node_kind kind, int line, const char *text, size_t length);
gni_node *gni_node_operation(gni_syntax *syntax, gni_node_kind kind, gni_operator operation, int line, gni_node *left,
                             gni_node *right);
gni_node *gni_node_declaration(gni_syntax *syntax, gni_binding binding, const gni_node *name, gni_node *value);
/** Gives `parent`. */
gni_node *gni_node_append(gni_syntax *syntax, gni_node *parent, gni_node *child);
bool gni_node_is(const gni_node *node, gni_node_kind kind, const char *text);
/** False for a statement. */
bool gni_node_is_expression(const gni_node *node);
bool gni_node_may_have_effect(const gni_node *node);

/* The front ends. Each gives a block, whose first character is on `line`. */
gni_node *gni_parse_javascript(gni_syntax *syntax, const char *text, int line);
gni_node *gni_parse_gntcfl(gni_syntax *syntax, const char *text, int line);

#endif
