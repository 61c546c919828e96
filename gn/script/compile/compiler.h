/* The code generator, which turns the trees of both languages into instructions. */
#ifndef GN_SCRIPT_COMPILE_COMPILER_H
#define GN_SCRIPT_COMPILE_COMPILER_H

#include "gn/script/trees.h"
#include "gn/script/vm/vm.h"

/* Past this many mistakes, the search for what a name was meant to be is not worth its time. */
enum { GNI_MAX_HINTS = 200 };

typedef struct gni_local {
    const char *name;
    gni_binding binding;
    unsigned location; /* Its register. */
    bool boxed, is_parameter;
    bool ready;      /* Its declaration has been passed. */
    uint32_t hidden; /* The earlier one of the same name, or GNI_NOT_FOUND. */
} gni_local;

/** A routine that is being compiled. */
typedef struct gni_unit {
    struct gni_unit *outer;
    GNI_ARRAY(gni_instruction) code;
    GNI_ARRAY(gni_local) locals;
    gni_map innermost; /* For each name, the local that it means now, or GNI_NOT_FOUND. */
    GNI_ARRAY(const char *) captures;
    gni_map shared;     /* The names that inner functions mention. Variables with those names live in boxes. */
    unsigned registers; /* In use. They are taken and given back as a stack. */
    unsigned frame_size;
    size_t scope_start;     /* The first local of the scope that is being set up. */
    bool in_switch;         /* That scope is a switch's. */
    struct gni_exit *exits; /* Where `break` and `continue` can go. */
} gni_unit;

typedef enum gni_symbol_kind {
    GNI_SYMBOL_PARAMETER,
    GNI_SYMBOL_FUNCTION,
    GNI_SYMBOL_VARIABLE,
    GNI_SYMBOL_UNDECLARED, /* An error, unless something assigns to it. */
} gni_symbol_kind;

/** A name outside all functions. */
typedef struct gni_symbol {
    const char *name;
    gni_symbol_kind kind;
    gni_binding binding;
    gn_value value; /* GNI_ABSENT unless it is known at load. */
    uint32_t slot;  /* Among the globals. */
    bool assigned;
} gni_symbol;

/** A member, and whether the code gives any record a field of that name. */
typedef struct gni_member_use {
    gni_member member;
    bool defined;
} gni_member_use;

/** The use of a name that only the rest of the code can vouch for: an undeclared variable, or a method. */
typedef struct gni_doubt {
    gn_origin origin;
    const gni_symbol *symbol;
    const gni_member_use *method;
    const char *noun, *hint;
} gni_doubt;

/** What is wrong with the code for the subset. How much that matters depends on which engine gets the model. */
typedef struct gni_complaint {
    gni_fault fault;
    bool is_syntax;
    gn_origin origin;
    const char *message;
} gni_complaint;

typedef struct gni_compiler {
    gni_scripts *scripts;
    gni_program *program;
    gni_problems *problems;
    gni_trees trees;
    gni_arena arena; /* For what is not needed after compilation. */
    gni_vm folder;
    gn_error folding_error;
    struct gni_js_checker *checker; /* NULL until QuickJS is first asked about a text. */

    GNI_ARRAY(gni_symbol *) symbols;
    GNI_ARRAY(gni_member_use *) members;
    GNI_ARRAY(const gni_string *) strings;
    gni_map symbol_names, member_names, string_texts;
    GNI_ARRAY(gni_doubt) doubts;
    GNI_ARRAY(gni_complaint) complaints;
    size_t mistakes;
    size_t beyond_subset; /* Of the errors, those that a full JavaScript engine would not have. */
    bool out_of_memory;

    /* The code under way. */
    const char *file;
    gn_language language;
    bool is_inline;
    gni_unit *unit;
    gni_instruction spare; /* Stands in for the instructions that there was no memory for. */
} gni_compiler;

/* emit.c */

/** For GNI_FAULT_BEYOND_SUBSET, the text only names the construct. */
void gni_complain(gni_compiler *c, gni_fault fault, int line, const char *format, ...) GN_PRINTF(4, 5);
/** Complains of the fault, if there was one. A syntax error is only beyond the subset if QuickJS accepts the text. */
bool gni_parsed(gni_compiler *c, const gni_tree *tree);

/** Gives `succeeded`, and remembers if it is false. */
GNI_INLINE bool gni_allocated(gni_compiler *c, bool succeeded)
{
    c->out_of_memory |= !succeeded;
    return succeeded;
}

/** The instruction is valid until the next is emitted. */
gni_instruction *gni_emit(gni_compiler *c, const gni_node *node, gni_opcode opcode, unsigned a, unsigned b);
void gni_emit_load(gni_compiler *c, const gni_node *node, unsigned target, gn_value value);
void gni_emit_move(gni_compiler *c, const gni_node *node, unsigned target, unsigned source);
unsigned gni_take_register(gni_compiler *c);

/** Jumps that wait for their destination, linked through their own distances. All zero is none. */
typedef struct gni_jumps {
    size_t last;
} gni_jumps;

/** Adds the instruction just emitted. */
void gni_defer_jump(gni_compiler *c, gni_jumps *jumps);
void gni_emit_jump(gni_compiler *c, const gni_node *node, gni_jumps *jumps);
void gni_land_at(gni_compiler *c, gni_jumps jumps, size_t position);
void gni_land(gni_compiler *c, gni_jumps jumps);

gn_value gni_intern_text(gni_compiler *c, const char *text, size_t length);
/** For the node's text. NULL without memory. */
gni_member_use *gni_intern_member(gni_compiler *c, const gni_node *node);

/* scope.c */

typedef enum gni_storage { GNI_UNKNOWN, GNI_IN_LOCAL, GNI_IN_CAPTURE, GNI_IN_SYMBOL, GNI_IN_BUILTIN } gni_storage;

typedef struct gni_variable {
    gni_storage storage;
    gni_local *local; /* Also the one that is captured. Valid until the next is declared. */
    gni_symbol *symbol;
    const gni_builtin *builtin;
} gni_variable;

/** Whether some standard object of full JavaScript has a member of that name. */
bool gni_is_standard_member(const char *name);
/** The builtin that any script knows by that name, or NULL. */
const gni_builtin *gni_find_global(const char *name);
gni_variable gni_find_variable(const gni_compiler *c, const char *name);
gni_symbol *gni_find_symbol(const gni_compiler *c, const char *name);
/** One of the model's functions, or NULL. */
const gni_routine *gni_find_function(const gni_compiler *c, const char *name, size_t length);
void gni_suggest_functions(const gni_compiler *c, gni_suggestion *suggestion);
/** Replaces any of that name. NULL without memory. */
gni_symbol *gni_add_symbol(gni_compiler *c, const char *name, gni_symbol_kind kind, gn_value value);
/** Gives the name a new register, which the caller fills before it calls gni_box_local. NULL without memory. */
gni_local *gni_add_local(gni_compiler *c, const char *name, gni_binding binding);
void gni_drop_locals(gni_compiler *c, size_t kept);
void gni_box_local(gni_compiler *c, const gni_node *node, const gni_local *local);
/** Puts the box of a boxed or captured variable in `target`. */
void gni_load_box(gni_compiler *c, const gni_node *node, const char *name, unsigned target);
void gni_load_variable(gni_compiler *c, const gni_node *name, unsigned target);
/** `name` is a name or a declaration. */
void gni_store_variable(gni_compiler *c, const gni_node *name, unsigned source);
void gni_settle_doubts(gni_compiler *c);

/* fold.c */

/** Rewrites the node as a constant, if its value is known at load; or as the clock. */
bool gni_fold(gni_compiler *c, gni_node *node);
/** The builtin that the node certainly is, or NULL. */
const gni_builtin *gni_known_builtin(gni_compiler *c, gni_node *node);

/* expression.c */

/** Whether the node or a later sibling may change a variable. */
bool gni_may_assign(const gni_node *node);
/** `target` may be written before the expression has finished. */
void gni_compile_into(gni_compiler *c, gni_node *node, unsigned target);
/** Gives the register that has the value: a variable's own, or one that it takes. */
unsigned gni_compile_value(gni_compiler *c, gni_node *node);
/** Likewise, but the value outlasts the evaluation of `later` and its siblings. */
unsigned gni_compile_before(gni_compiler *c, gni_node *node, const gni_node *later);
/** Jumps if the node's truth is `truth`, and otherwise goes on. */
void gni_compile_branch(gni_compiler *c, gni_node *node, bool truth, gni_jumps *jumps);
/** Jumps if `left` is already the value of the node's `&&`, `||` or `??`. */
void gni_compile_short_circuit(gni_compiler *c, const gni_node *node, unsigned left, gni_jumps *jumps);
/** target = the register `left` OPERATION the node `right`. Gives the instruction. */
gni_instruction *gni_compile_operation(gni_compiler *c, gni_operator operation, unsigned target, unsigned left,
                                       gni_node *right);

/* access.c */

/** GN IDE's `token.Default` is the characteristic, where the shorthand gives its value. The member that follows it,
 *  which is `node`, decides. */
void gni_spell_out_default(gni_compiler *c, gni_node *node);
void gni_compile_read(gni_compiler *c, gni_node *node, unsigned target);
/** Gives the register that has the value. */
unsigned gni_compile_assignment(gni_compiler *c, gni_node *node);
void gni_compile_store(gni_compiler *c, gni_node *destination, unsigned source);
void gni_compile_delete(gni_compiler *c, gni_node *node, unsigned target);
/** GNTCFL's `get-named` or `set-named`, where the name is a literal. */
void gni_compile_named(gni_compiler *c, gni_node *form, unsigned target);

/* call.c */

void gni_compile_call(gni_compiler *c, gni_node *node, unsigned target);
void gni_compile_form(gni_compiler *c, gni_node *node, unsigned target);
/** Calls a builtin with `count` arguments: `first` and its siblings. */
void gni_compile_builtin(gni_compiler *c, const gni_node *node, const gni_builtin *builtin, gni_node *first,
                         size_t count, unsigned target);
/** The same, with the arguments already in the registers from `row` on. */
void gni_emit_builtin(gni_compiler *c, const gni_node *node, const gni_builtin *builtin, unsigned row, size_t count,
                      unsigned target);

/* statement.c */

void gni_compile_statement(gni_compiler *c, gni_node *node);

/* function.c */

/** NULL without memory. `name` may be NULL. */
gni_routine *gni_add_routine(gni_compiler *c, const char *name);
/** Compiles a function that is inside no other. */
void gni_compile_routine(gni_compiler *c, gni_node *function, gni_routine *routine);
/** Compiles the statements outside functions. Their variables must be symbols already. */
void gni_compile_opening(gni_compiler *c, gni_node *block, gni_routine *routine);
void gni_compile_closure(gni_compiler *c, gni_node *function, unsigned target);

typedef struct gni_scope {
    size_t locals;
    unsigned registers;
} gni_scope;

/** Declares the `let`, `const` and `function` names that `owner` has as its own statements. */
gni_scope gni_open_scope(gni_compiler *c, gni_node *owner);
void gni_close_scope(gni_compiler *c, gni_scope scope);

typedef void gni_declarer(gni_compiler *c, gni_node *declaration);
/** Visits the `var`s at any depth, except in inner functions. */
void gni_each_var(gni_compiler *c, gni_node *node, gni_declarer *declare);
/** Visits the other declarations, that belong to the scope of `owner`. */
void gni_each_declaration(gni_compiler *c, gni_node *owner, gni_declarer *declare);

/* attribute.c */

/** Gives a routine to each of the net's functions that is a script. */
void gni_compile_attributes(gni_compiler *c);
/** Only parses them. */
void gni_check_attributes(gni_compiler *c);
/** A routine that does nothing but give one value makes the function a constant. */
void gni_assign_routine(gni_compiler *c, gni_function *function, const gni_routine *routine);

#endif
