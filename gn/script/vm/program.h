/* Compiled code: the instructions of a register machine. */
#ifndef GN_SCRIPT_VM_PROGRAM_H
#define GN_SCRIPT_VM_PROGRAM_H

#include "gn/script/vm/members.h"

/* A comparison has four instructions: against c or against `constant`, and storing in a or jumping if its truth is a.
 */
#define GNI_COMPARISON_OPCODES(X, NAME) X(NAME) X(NAME##_CONSTANT) X(JUMP_##NAME) X(JUMP_##NAME##_CONSTANT)
#define GNI_ARITHMETIC_OPCODES(X, NAME) X(NAME) X(NAME##_CONSTANT)

/* a, b and c stand for the registers that those fields name. */
/* clang-format off */
#define GNI_OPCODES(X)                                                                                                 \
    X(LOAD)          /* a = constant */                                                                                \
    X(MOVE)          /* a = b */                                                                                       \
    X(GET_GLOBAL)    /* a = the global `index` */                                                                      \
    X(SET_GLOBAL)    /* the global `index` = a */                                                                      \
    X(BOX)           /* a = a new box that holds b: a variable that closures share */                                  \
    X(GET_BOX)       /* a = what the box b holds */                                                                    \
    X(SET_BOX)       /* the box b holds a */                                                                           \
    X(CAPTURED)      /* a = the running closure's box `index` */                                                       \
    X(CALLEE)        /* a = the running function */                                                                    \
    X(CLOSURE)       /* a = `routine`, with the c boxes from b on */                                                   \
    GNI_ARITHMETIC_OPCODES(X, ADD) /* a = b + c, or b + constant; these are in the order of gni_operator */            \
    GNI_ARITHMETIC_OPCODES(X, SUBTRACT)                                                                                \
    GNI_ARITHMETIC_OPCODES(X, MULTIPLY)                                                                                \
    GNI_ARITHMETIC_OPCODES(X, DIVIDE)                                                                                  \
    GNI_ARITHMETIC_OPCODES(X, REMAINDER)                                                                               \
    GNI_COMPARISON_OPCODES(X, LESS)                                                                                    \
    GNI_COMPARISON_OPCODES(X, LESS_EQUAL)                                                                              \
    GNI_COMPARISON_OPCODES(X, GREATER)                                                                                 \
    GNI_COMPARISON_OPCODES(X, GREATER_EQUAL)                                                                           \
    GNI_COMPARISON_OPCODES(X, EQUAL)                                                                                   \
    GNI_COMPARISON_OPCODES(X, UNEQUAL)                                                                                 \
    X(LOW_BITS)      /* a = b % constant, a power of two that is `index` + 1 */                                        \
    X(LOW_BITS_TEST) /* the same, and then the EQUAL_CONSTANT that follows, which compares a with `c` */               \
    X(BINARY)        /* a = b OPERATOR c */                                                                            \
    X(UNARY)         /* a = OPERATOR b */                                                                              \
    X(JUMP)                                                                                                            \
    X(JUMP_IF)       /* if the truth of b is a */                                                                      \
    X(TURN)          /* begins a turn of a loop, which costs `index` steps */                                          \
    X(NEXT)          /* if the vector b has an item at the count b + 1: a = that item, count it and jump */            \
    X(VECTOR)        /* a = a new vector with room for `index` items */                                                \
    X(PUSH)          /* appends b to the new vector a */                                                               \
    X(RECORD)        /* a = a new record */                                                                            \
    X(GET_CELL)      /* as GET_MEMBER, where a token keeps the member in its cell c */                                 \
    X(SET_CELL)                                                                                                        \
    X(GET_MEMBER)    /* a = b.member */                                                                                \
    X(SET_MEMBER)    /* b.member = a */                                                                                \
    X(GET_INDEX)     /* a = b[c] */                                                                                    \
    X(SET_INDEX)     /* b[c] = a */                                                                                    \
    X(CALL)          /* a = b(the c registers after b); the two before b are for the way back */                       \
    X(CALL_METHOD)   /* a = b.member(the c registers after b) */                                                       \
    X(CALL_BUILTIN)  /* a = builtin(the c registers from b on) */                                                      \
    X(CALL_MATH)     /* a = builtin(b), a function of one number */                                                    \
    X(TIME)          /* a = the time */                                                                                \
    X(TIME_AGAINST)  /* a = the time, which is only going to be compared with b */                                     \
    X(ALIGN_TIME)    /* a = c if the times b and c differ only by rounding, and otherwise b */                         \
    X(WITH_TIME)     /* a = b `variant` c, for gni_calculate_with_time */ \
    X(SUBJECT)       /* a = the token that the engine called for */                                                    \
    X(DECLARED)      /* a = the token of the source `index`, or Global for -1 */                                       \
    X(RETURN)        /* a */                                                                                           \
    X(END)           /* returns undefined */
/* clang-format on */

#define GNI_OPCODE_NAME(NAME) GNI_OP_##NAME,
typedef enum gni_opcode { GNI_OPCODES(GNI_OPCODE_NAME) } gni_opcode;

typedef struct gni_instruction {
    uint8_t opcode;
    uint8_t variant; /* A gni_operator or a gni_path. */
    uint16_t a, b, c;
    int32_t index; /* In a jump, the distance. */
    int32_t line;
    union {
        gn_value constant;
        const gni_member *member;
        const gni_builtin *builtin;
        const gni_routine *routine;
    };
} gni_instruction;

enum { GNI_MAX_REGISTERS = 10000, GNI_LINK_REGISTERS = 2 };
/* What a routine for QuickJS claims to have, which keeps it off the short way into the interpreter at no cost. */
enum { GNI_FOREIGN_PARAMETERS = 3 };

/** The steps that a call or a turn of a loop is charged, so that the limit on steps is also one on time. */
GNI_INLINE uint32_t gni_cost_of(size_t instructions)
{
    return (uint32_t)(1 + instructions / 8);
}

/** The arguments arrive in the first registers, and the function itself in the one before them. */
struct gni_routine {
    const gni_instruction *code;
    uint32_t length, parameter_count;
    uint32_t frame_size; /* At least 2. */
    gn_index index;
    bool is_inline;        /* It stands in an attribute, and perhaps in many, so it has no origin of its own. */
    bool reads_only_token; /* For QuickJS: it names no variable and calls nothing. */
    const char *name, *file;
    const char *source; /* For QuickJS, in place of `code`. */
};

typedef struct gni_global_spec {
    const char *name;
    gn_value initial; /* GNI_ABSENT if reading it before it is set is an error. */
} gni_global_spec;

struct gni_program {
    GNI_ARRAY(gni_routine *) routines;
    GNI_ARRAY(const gni_routine *) openings; /* The statements outside functions, of each piece of code. */
    GNI_ARRAY(gni_global_spec) globals;
    uint32_t largest_frame;
    gni_map flow;            /* See flow.h. */
    const char *source;      /* All of the code, if it is for QuickJS; otherwise NULL. */
    const char *fused_names; /* For QuickJS: see quickjs/idioms.c. */
    bool may_watch_fields;   /* For QuickJS: see quickjs/rest.c. */
    gni_arena arena;
};

#endif
