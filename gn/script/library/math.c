/* JavaScript's Math. */
#include "gn/script/vm/vm.h"

static double round_half_up(double x)
{
    double below = floor(x);
    return copysign(x - below >= 0.5 ? below + 1 : below, x);
}

static double sign(double x)
{
    return x > 0 ? 1 : x < 0 ? -1 : x;
}

static double to_single(double x)
{
    return (float)x;
}

static double leading_zeros(double x)
{
    return gni_to_uint32(x) == 0 ? 32 : __builtin_clz(gni_to_uint32(x));
}

static double multiply_int32(double x, double y)
{
    return (int32_t)(gni_to_uint32(x) * gni_to_uint32(y));
}

/* Unlike fmin and fmax, these pass a NaN on and tell the zeros apart. */
static double smaller(double x, double y)
{
    return isnan(x) || x < y || (x == y && signbit(x)) ? x : y;
}

static double larger(double x, double y)
{
    return isnan(x) || x > y || (x == y && !signbit(x)) ? x : y;
}

gn_value gni_call_math(const gni_call *call)
{
    const gni_builtin *function = call->builtin;
    double x = gni_to_number(call->vm, gni_argument(call, 0));
    return gni_number(function->unary != NULL ? function->unary(x)
                                              : function->binary(x, gni_to_number(call->vm, gni_argument(call, 1))));
}

static gn_value combine_all(const gni_call *call)
{
    double result = call->builtin->number;
    for (size_t i = 0; i < call->count; i++)
        result = call->builtin->binary(result, gni_to_number(call->vm, call->arguments[i]));
    return gni_number(result);
}

static gn_value draw(const gni_call *call)
{
    if (call->vm->sim == NULL)
        return gni_vm_fail(call->vm, "a formula cannot draw random numbers");
    return gni_number(gn_sim_uniform(call->vm->sim));
}

#define UNARY(name, function) GNI_STANDARD(name, gni_call_math, .unary = (function))
#define BINARY(name, function) GNI_STANDARD(name, gni_call_math, .binary = (function))

const gni_builtin gni_math_members[] = {
    UNARY("abs", fabs),
    UNARY("floor", floor),
    UNARY("ceil", ceil),
    UNARY("round", round_half_up),
    UNARY("trunc", trunc),
    UNARY("sign", sign),
    UNARY("sqrt", sqrt),
    UNARY("cbrt", cbrt),
    UNARY("exp", exp),
    UNARY("expm1", expm1),
    UNARY("log", log),
    UNARY("log1p", log1p),
    UNARY("log2", log2),
    UNARY("log10", log10),
    UNARY("sin", sin),
    UNARY("cos", cos),
    UNARY("tan", tan),
    UNARY("asin", asin),
    UNARY("acos", acos),
    UNARY("atan", atan),
    UNARY("sinh", sinh),
    UNARY("cosh", cosh),
    UNARY("tanh", tanh),
    UNARY("asinh", asinh),
    UNARY("acosh", acosh),
    UNARY("atanh", atanh),
    UNARY("fround", to_single),
    UNARY("clz32", leading_zeros),
    BINARY("pow", gni_power),
    BINARY("atan2", atan2),
    BINARY("imul", multiply_int32),
    GNI_STANDARD("min", combine_all, .binary = smaller, .number = INFINITY),
    GNI_STANDARD("max", combine_all, .binary = larger, .number = -INFINITY),
    GNI_STANDARD("hypot", combine_all, .binary = hypot),
    GNI_STANDARD("random", draw),
    GNI_NUMBER_CONSTANT("PI", M_PI),
    GNI_NUMBER_CONSTANT("E", M_E),
    GNI_NUMBER_CONSTANT("LN2", M_LN2),
    GNI_NUMBER_CONSTANT("LN10", M_LN10),
    GNI_NUMBER_CONSTANT("LOG2E", M_LOG2E),
    GNI_NUMBER_CONSTANT("LOG10E", M_LOG10E),
    GNI_NUMBER_CONSTANT("SQRT2", M_SQRT2),
    GNI_NUMBER_CONSTANT("SQRT1_2", M_SQRT1_2),
    {0},
};
