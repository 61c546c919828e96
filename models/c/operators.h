/* C's operators on 32-bit integers that wrap. */
#ifndef MODELS_C_OPERATORS_H
#define MODELS_C_OPERATORS_H

#include "base/compiler.h"

#include <stdint.h>
#include <stdlib.h>

/* clang-format off */
typedef enum gni_c_operator {
    GNI_C_ADD, GNI_C_SUB, GNI_C_MUL, GNI_C_DIV, GNI_C_REMAINDER, GNI_C_SHL, GNI_C_SHR, GNI_C_AND, GNI_C_OR, GNI_C_XOR,
    GNI_C_LT, GNI_C_LE, GNI_C_GT, GNI_C_GE, GNI_C_EQ, GNI_C_NE, GNI_C_BOTH, GNI_C_EITHER,
    GNI_C_MODULO, /* `mod`, which is never negative. Only `par` has it. */
    GNI_C_NEGATE, GNI_C_NOT, GNI_C_COMPLEMENT, GNI_C_PLUS,
    GNI_C_CHOICE,
    GNI_C_OPERATORS
} gni_c_operator;
/* clang-format on */

enum { GNI_C_LOOSEST, GNI_C_UNARY = 11 };

typedef struct gni_c_syntax {
    const char *sign;
    int precedence; /* The higher binds tighter. */
} gni_c_syntax;

extern const gni_c_syntax gni_c_syntaxes[GNI_C_OPERATORS];

/** Why an operator has no result with this right operand, or NULL if it has one. */
static inline const char *gni_c_objection(gni_c_operator op, int32_t right)
{
    if ((op == GNI_C_DIV || op == GNI_C_REMAINDER || op == GNI_C_MODULO) && right == 0)
        return "division by zero";
    if ((op == GNI_C_SHL || op == GNI_C_SHR) && (right < 0 || right > 31))
        return "a shift by a count outside 0 to 31";
    return NULL;
}

/** For operands to which there is no objection. A unary operator ignores `b`. No result overflows 64 bits, so narrowing
 *  it does all the wrapping. */
GNI_INLINE int32_t gni_c_calculate(gni_c_operator op, int64_t a, int64_t b)
{
    /* clang-format off */
    switch (op) {
    case GNI_C_ADD:        return (int32_t)(a + b);
    case GNI_C_SUB:        return (int32_t)(a - b);
    case GNI_C_MUL:        return (int32_t)(a * b);
    case GNI_C_DIV:        return (int32_t)(a / b);
    case GNI_C_REMAINDER:  return (int32_t)(a % b);
    case GNI_C_MODULO:     return (int32_t)(a % b < 0 ? a % b + llabs(b) : a % b);
    case GNI_C_SHL:        return (int32_t)((uint32_t)a << b);
    case GNI_C_SHR:        return (int32_t)(a >> b);
    case GNI_C_AND:        return (int32_t)(a & b);
    case GNI_C_OR:         return (int32_t)(a | b);
    case GNI_C_XOR:        return (int32_t)(a ^ b);
    case GNI_C_LT:         return a < b;
    case GNI_C_LE:         return a <= b;
    case GNI_C_GT:         return a > b;
    case GNI_C_GE:         return a >= b;
    case GNI_C_EQ:         return a == b;
    case GNI_C_NE:         return a != b;
    case GNI_C_BOTH:       return a && b;
    case GNI_C_EITHER:     return a || b;
    case GNI_C_NEGATE:     return (int32_t)-a;
    case GNI_C_NOT:        return !a;
    case GNI_C_COMPLEMENT: return (int32_t)~a;
    default:               return (int32_t)a;
    }
    /* clang-format on */
}

#endif
