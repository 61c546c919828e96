/* What is known about each operation, for the reader, the run and the synthesiser alike. */
#ifndef MODELS_MPP_PROGRAM_OPERATIONS_H
#define MODELS_MPP_PROGRAM_OPERATIONS_H

#include "models/c/operators.h"

#include <gnet/mpp/machine.h>

#include <stdbool.h>
#include <stdint.h>

/** What a row's A1, A2 or A3 stands for. */
typedef enum mppi_field {
    MPPI_UNUSED = '-',
    MPPI_SOURCE = 'r', /* A cell that is read. */
    MPPI_TARGET = 'w', /* A cell that is written. */
    MPPI_CELL = 'c',   /* A cell that is only named. */
    MPPI_ROW = 'j',
    MPPI_SELF = 's',
    MPPI_PEER = 'p',
    MPPI_INPUT = 'i',
    MPPI_OUTPUT = 'o',
    MPPI_CYCLES = 'n',
} mppi_field;

typedef struct mppi_operation {
    const char *sign, *word;
    const char *fields; /* Three of mppi_field. */
    int cycles;         /* By default. */
    int type;           /* TYP in the table BF. */
} mppi_operation;

extern const mppi_operation mppi_operations[MPP_OPS];

/** By its sign or its word, in any letter case. MPP_OPS if there is none. */
mpp_op mppi_find_op(const char *name);

static inline bool mppi_is_binary(mpp_op op)
{
    return op <= MPP_EITHER;
}

static inline bool mppi_is_comparison(mpp_op op)
{
    return op >= MPP_LT && op <= MPP_NE;
}

/** Whether it leaves a result for the next row to take. */
static inline bool mppi_has_result(mpp_op op)
{
    return op <= MPP_COPY || op == MPP_RECEIVE;
}

static inline bool mppi_takes_lane(mpp_op op)
{
    return op != MPP_SCANF && op != MPP_WAIT;
}

static inline bool mppi_ends_block(mpp_op op)
{
    return op == MPP_UPL || op == MPP_BP || op == MPP_STOP;
}

/** The cycles of an operation together with the `=` that stores its result, if it has one. */
static inline int mppi_stored_cycles(const mpp_machine *machine, mpp_op op)
{
    return machine->cycles[op] + (mppi_has_result(op) ? machine->cycles[MPP_STORE] : 0);
}

_Static_assert((int)MPP_EITHER == (int)GNI_C_EITHER, "the binary operations are C's operators, in the same order");

static inline const char *mppi_objection(mpp_op op, int32_t right)
{
    return mppi_is_binary(op) ? gni_c_objection((gni_c_operator)op, right) : NULL;
}

static inline int32_t mppi_calculate(mpp_op op, int32_t left, int32_t right)
{
    return gni_c_calculate((gni_c_operator)op, left, right);
}

/** Whether all of `text` is a decimal number that an int holds. */
bool mppi_parse_int(const char *text, int32_t *number);

gn_status mppi_machine_check(const mpp_machine *machine, gn_error *error);
/** The cycles from the end of a send to the earliest receive, at [from * count + to], both from 0. free() `*out`. */
gn_status mppi_flight_times(const mpp_machine *machine, int count, int32_t **out, gn_error *error);

#endif
