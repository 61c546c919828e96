#include "models/mpp/program/operations.h"

#include "base/number.h"

#include <math.h>
#include <string.h>
#include <strings.h>

/* Types from 60 are those of operations that the published tables do not have. */
const mppi_operation mppi_operations[MPP_OPS] = {
    [MPP_ADD] = {"+", "add", "rr-", 1, 1},
    [MPP_SUB] = {"-", "sub", "rr-", 1, 2},
    [MPP_MUL] = {"*", "mul", "rr-", 10, 3},
    [MPP_DIV] = {"/", "div", "rr-", 35, 4},
    [MPP_MOD] = {"%", "mod", "rr-", 35, 5},
    [MPP_SHL] = {"<<", "shl", "rr-", 1, 60},
    [MPP_SHR] = {">>", "shr", "rr-", 1, 61},
    [MPP_AND] = {"&", "and", "rr-", 1, 62},
    [MPP_OR] = {"|", "or", "rr-", 1, 63},
    [MPP_XOR] = {"^", "xor", "rr-", 1, 64},
    [MPP_LT] = {"<", "lt", "rr-", 1, 25},
    [MPP_LE] = {"<=", "le", "rr-", 1, 65},
    [MPP_GT] = {">", "gt", "rr-", 1, 66},
    [MPP_GE] = {">=", "ge", "rr-", 1, 67},
    [MPP_EQ] = {"==", "eq", "rr-", 1, 68},
    [MPP_NE] = {"!=", "ne", "rr-", 1, 69},
    [MPP_BOTH] = {"&&", "both", "rr-", 1, 70},
    [MPP_EITHER] = {"||", "either", "rr-", 1, 71},
    [MPP_SELECT] = {"?", "select", "rrr", 1, 72},
    [MPP_COPY] = {"copy", "copy", "r--", 1, 0},
    [MPP_STORE] = {"=", "store", "w--", 2, 12},
    [MPP_SCANF] = {"scanf", "scanf", "wi-", 2, 58},
    [MPP_PRINT] = {"print", "printf", "ro-", 1, 48},
    [MPP_SEND] = {"send", "send", "srp", 4, 0},
    [MPP_RECEIVE] = {"receive", "recv", "pcs", 9, 0},
    [MPP_UPL] = {"upl", "upl", "jj-", 1, 51},
    [MPP_BP] = {"bp", "bp", "j--", 1, 50},
    [MPP_WAIT] = {"wait", "wait", "n--", 1, 0},
    [MPP_STOP] = {"stop", "stop", "---", 1, 49},
};

const char *mpp_op_name(mpp_op op)
{
    return (unsigned)op < MPP_OPS ? mppi_operations[op].sign : NULL;
}

mpp_op mppi_find_op(const char *name)
{
    for (mpp_op op = 0; op < MPP_OPS; op++)
        if (*name == *mppi_operations[op].sign && strcmp(name, mppi_operations[op].sign) == 0)
            return op;
    for (mpp_op op = 0; op < MPP_OPS; op++)
        if (strcasecmp(name, mppi_operations[op].sign) == 0 || strcasecmp(name, mppi_operations[op].word) == 0)
            return op;
    return MPP_OPS;
}

bool mppi_parse_int(const char *text, int32_t *number)
{
    double value;
    if (!gni_parse_number(text, &value) || !(value >= INT32_MIN && value <= INT32_MAX) || value != floor(value))
        return false;
    *number = (int32_t)value;
    return true;
}
