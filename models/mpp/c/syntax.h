/* A task as a tree in which every name is resolved. */
#ifndef MODELS_MPP_C_SYNTAX_H
#define MODELS_MPP_C_SYNTAX_H

#include "models/c/source.h"
#include "models/mpp/program/program.h"

enum { MPPI_MAX_RANK = 8 };

/** The meanings of `first`, `second` and `third`. A list is linked by `next`. */
typedef enum mppi_form {
    MPPI_FORM_NUMBER,
    MPPI_FORM_VARIABLE, /* the list of indices */
    MPPI_FORM_CHAIN,    /* an operand, the list of steps that apply to it from left to right, and the last of those */
    MPPI_FORM_STEP,     /* the right operand of `op` */
    MPPI_FORM_ASSIGN,   /* variable, value. `op` is MPP_STORE unless it is compound. */
    MPPI_FORM_POSTFIX,  /* The same, giving the old value. */
    MPPI_FORM_IF,       /* condition, then, else; also `?:` */
    MPPI_FORM_LIST,     /* the list of a block or of the comma operator */
    MPPI_FORM_BRACES,   /* the list of an initialiser */
    MPPI_FORM_SCANF,    /* the list of variables */
    MPPI_FORM_PRINTF,   /* the list of pieces */
    MPPI_FORM_PIECE,    /* the value for `text`, if it takes one */
    MPPI_FORM_DECLARE,  /* the list of sizes, the initialiser */
    MPPI_FORM_OPEN_SIZE,
    MPPI_FORM_WHILE, /* condition, body, step */
    MPPI_FORM_DO,
    MPPI_FORM_BREAK,
    MPPI_FORM_CONTINUE,
    MPPI_FORM_RETURN, /* the value, if any */
} mppi_form;

typedef struct mppi_syntax {
    mppi_form form;
    mpp_op op;
    int line;
    int32_t number; /* A number's value, or that of a variable among the task's. */
    const char *text;
    struct mppi_syntax *first, *second, *third, *next;
} mppi_syntax;

typedef struct mppi_variable {
    const char *name;
    int rank; /* 0 for a scalar. */
    bool is_constant, is_global;
    uint32_t hidden; /* The variable of this name in the scope around, or GNI_NOT_FOUND. */
} mppi_variable;

typedef struct mppi_task {
    GNI_ARRAY(mppi_variable) variables;
    mppi_syntax *body; /* The global declarations, and then main. It is in the source's memory. */
} mppi_task;

extern const gni_c_language mppi_language;

/** Cuts `text` up. */
void mppi_tokenise(gni_c_source *source, char *text);
void mppi_parse(gni_c_source *source, mppi_task *task);

#endif
