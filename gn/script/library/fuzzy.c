#include "gn/script/library/fuzzy.h"

#include "gn/script/vm/vm.h"
#include "gn/value/pair.h"

#include <stdlib.h>

/** One function of the library. Exactly one member is set, and says how it is called. */
typedef struct gni_fuzzy_operation {
    ifs_pair (*unary)(ifs_pair);
    ifs_pair (*binary)(ifs_pair, ifs_pair);
    ifs_pair (*with_number)(ifs_pair, double);
    ifs_pair (*with_numbers)(ifs_pair, double, double);
    double (*measure)(ifs_pair);
    bool (*test)(ifs_pair);
    int (*order)(ifs_pair, ifs_pair);
    ifs_pair (*bound)(const ifs_pair *, size_t);
    ifs_pair (*mean)(const ifs_pair *, const double *, size_t);
    double (*distance)(const ifs_pair *, const ifs_pair *, size_t, unsigned);
    bool (*inclusion)(const ifs_pair *, const ifs_pair *, size_t);
    double (*formula2)(double, double);
    double (*formula3)(double, double, double);
    double (*formula4)(double, double, double, double);
} operation;

/** An argument. A lone pair is a set of one. */
typedef struct operand {
    ifs_pair *items;
    size_t count;
    bool is_set;
} operand;

static gn_value pair_value(const gni_call *call, ifs_pair pair)
{
    if (!ifs_is_valid(pair))
        return gni_vm_fail(call->vm, "an argument of 'ifs.%s' is out of its range", call->builtin->name);
    return gni_pair_value(call->vm->heap, pair);
}

gn_value gni_read_overlap(const gni_call *call)
{
    return gni_overlap_value(call->vm->heap, gn_sim_overlap(call->vm->sim));
}

gn_value gni_read_rank_overlap(const gni_call *call)
{
    double rank = gni_number_argument(call, 0);
    if (!(rank >= 0 && rank < IFS_MAX_RANKS && rank == floor(rank)))
        return gni_reject(call, "a rank", gni_argument(call, 0));
    return gni_overlap_value(call->vm->heap, gn_sim_rank_overlap(call->vm->sim, (size_t)rank));
}

static bool is_set(gni_vm *vm, gn_value value)
{
    if (gni_tag_of(value) != GNI_TAG_ARRAY)
        return false;
    gni_note_object_read(vm->sim, gni_address(value));
    return !gni_is_number(gn_value_item(value, 0));
}

static ifs_pair read_pair(gni_vm *vm, gn_value pair)
{
    if (gni_tag_of(pair) == GNI_TAG_ARRAY || gni_tag_of(pair) == GNI_TAG_RECORD)
        gni_note_object_read(vm->sim, gni_address(pair));
    return gni_pair_of(pair);
}

/** The caller frees `items`. After a failure, it has none. */
static operand read_operand(const gni_call *call, size_t index)
{
    gn_value value = gni_argument(call, index);
    operand read = {.is_set = is_set(call->vm, value)};
    size_t count = read.is_set ? gn_value_length(value) : 1;
    gni_vm_charge(call->vm, 4 * count);
    if ((read.items = calloc(count + 1, sizeof *read.items)) == NULL)
        gni_sim_fail(call->vm->sim, GN_ERR_MEMORY, "out of memory");
    for (; read.items != NULL && read.count < count; read.count++) {
        gn_value item = read.is_set ? gn_value_item(value, read.count) : value;
        read.items[read.count] = read_pair(call->vm, item);
        if (!ifs_is_valid(read.items[read.count])) {
            gni_vm_fail(call->vm,
                        "'ifs.%s' needs pairs {mu, nu} of degrees that are not negative and add up to at most 1",
                        call->builtin->name);
            break;
        }
    }
    return read;
}

static gn_value apply_to_pair(const gni_call *call, ifs_pair x, ifs_pair y)
{
    const operation *op = call->builtin->fuzzy;
    if (op->measure != NULL || op->order != NULL)
        return gn_number(op->measure != NULL ? op->measure(x) : op->order(x, y));
    if (op->test != NULL)
        return gni_boolean(op->test(x));
    if (op->unary != NULL || op->binary != NULL)
        return pair_value(call, op->unary != NULL ? op->unary(x) : op->binary(x, y));
    double first = gni_number_argument(call, 1);
    return pair_value(call, op->with_number != NULL ? op->with_number(x, first)
                                                    : op->with_numbers(x, first, gni_number_argument(call, 2)));
}

static gn_value apply_to_each(const gni_call *call, operand a, operand b)
{
    if (!a.is_set)
        return apply_to_pair(call, a.items[0], b.items[0]);
    gni_array *results = gni_array_create(call->vm->heap, a.count);
    for (size_t i = 0; results != NULL && i < a.count && !gni_vm_failed(call->vm); i++)
        gni_add_item(call->vm, results, apply_to_pair(call, a.items[i], b.items[i]));
    return gni_object_value(GNI_TAG_ARRAY, results);
}

static gn_value apply_mean(const gni_call *call, operand set)
{
    if (call->count < 2)
        return pair_value(call, call->builtin->fuzzy->mean(set.items, NULL, set.count));
    gni_array *given = gni_vector_argument(call, 1);
    if (given == NULL || given->count != set.count)
        return gni_vm_fail(call->vm, "'ifs.%s' needs a weight for each pair", call->builtin->name);
    gni_note_object_read(call->vm->sim, &given->object);
    double *weights = calloc(set.count + 1, sizeof *weights);
    if (weights == NULL) {
        gni_sim_fail(call->vm->sim, GN_ERR_MEMORY, "out of memory");
        return GNI_UNDEFINED;
    }
    for (size_t i = 0; i < set.count; i++)
        weights[i] = gn_value_number(given->items[i]);
    ifs_pair mean = call->builtin->fuzzy->mean(set.items, weights, set.count);
    free(weights);
    return pair_value(call, mean);
}

static gn_value apply(const gni_call *call, operand a, operand b)
{
    const operation *op = call->builtin->fuzzy;
    if (a.count != b.count || a.is_set != b.is_set)
        return gni_vm_fail(call->vm, "'ifs.%s' needs two pairs, or two sets of one size", call->builtin->name);
    if (op->bound != NULL)
        return pair_value(call, op->bound(a.items, a.count));
    if (op->mean != NULL)
        return apply_mean(call, a);
    if (op->inclusion != NULL)
        return gni_boolean(op->inclusion(a.items, b.items, a.count));
    if (op->distance == NULL)
        return apply_to_each(call, a, b);
    unsigned flags = (gni_truthy(gni_argument(call, 2)) ? IFS_THREE_TERMS : 0) |
                     (gni_truthy(gni_argument(call, 3)) ? IFS_NORMALISED : 0);
    return gn_number(op->distance(a.items, b.items, a.count, flags));
}

static gn_value call_operation(const gni_call *call)
{
    const operation *op = call->builtin->fuzzy;
    bool takes_two = op->binary != NULL || op->order != NULL || op->distance != NULL || op->inclusion != NULL;
    operand a = read_operand(call, 0), b = takes_two ? read_operand(call, 1) : (operand){0};
    bool complete = a.items != NULL && (!takes_two || b.items != NULL) && !gni_vm_failed(call->vm);
    gn_value result = complete ? apply(call, a, takes_two ? b : a) : GNI_UNDEFINED;
    free(a.items);
    free(b.items);
    return result;
}

static gn_value call_formula(const gni_call *call)
{
    const operation *op = call->builtin->fuzzy;
    double x[4] = {0};
    for (size_t i = 0; i < call->builtin->least; i++)
        x[i] = gni_number_argument(call, i);
    if (op->formula2 != NULL)
        return gn_number(op->formula2(x[0], x[1]));
    return gn_number(op->formula3 != NULL ? op->formula3(x[0], x[1], x[2]) : op->formula4(x[0], x[1], x[2], x[3]));
}

static gn_value make_pair(const gni_call *call)
{
    return pair_value(call, (ifs_pair){gni_number_argument(call, 0), gni_number_argument(call, 1)});
}

#define OPERATION(name, least, most, ...)                                                                              \
    GNI_FUNCTION(name, least, most, call_operation, .fuzzy = &(const operation){__VA_ARGS__})
#define FORMULA(name, count, function)                                                                                 \
    GNI_FUNCTION(name, count, count, call_formula, .fuzzy = &(const operation){.formula##count = (function)})

const gni_builtin gni_ifs_members[] = {
    GNI_FUNCTION("pair", 2, 2, make_pair),
    OPERATION("pi", 1, 1, .measure = ifs_pi),
    OPERATION("score", 1, 1, .measure = ifs_score),
    OPERATION("accuracy", 1, 1, .measure = ifs_accuracy),
    OPERATION("isTautology", 1, 1, .test = ifs_is_tautology),
    OPERATION("compare", 2, 2, .order = ifs_compare),
    OPERATION("atMost", 2, 2, .inclusion = ifs_is_subset),
    OPERATION("complement", 1, 1, .unary = ifs_complement),
    OPERATION("necessity", 1, 1, .unary = ifs_necessity),
    OPERATION("possibility", 1, 1, .unary = ifs_possibility),
    OPERATION("union", 2, 2, .binary = ifs_union),
    OPERATION("intersection", 2, 2, .binary = ifs_intersection),
    OPERATION("sum", 2, 2, .binary = ifs_sum),
    OPERATION("product", 2, 2, .binary = ifs_product),
    OPERATION("average", 2, 2, .binary = ifs_average),
    OPERATION("implication", 2, 2, .binary = ifs_implication),
    OPERATION("multiple", 2, 2, .with_number = ifs_multiple),
    OPERATION("power", 2, 2, .with_number = ifs_power),
    OPERATION("D", 2, 2, .with_number = ifs_d),
    OPERATION("F", 3, 3, .with_numbers = ifs_f),
    OPERATION("G", 3, 3, .with_numbers = ifs_g),
    OPERATION("H", 3, 3, .with_numbers = ifs_h),
    OPERATION("J", 3, 3, .with_numbers = ifs_j),
    OPERATION("closure", 1, 1, .bound = ifs_closure),
    OPERATION("interior", 1, 1, .bound = ifs_interior),
    OPERATION("weightedMean", 1, 2, .mean = ifs_weighted_mean),
    OPERATION("ifwa", 1, 2, .mean = ifs_ifwa),
    OPERATION("ifwg", 1, 2, .mean = ifs_ifwg),
    OPERATION("hamming", 2, 4, .distance = ifs_hamming),
    OPERATION("euclidean", 2, 4, .distance = ifs_euclidean),
    FORMULA("serialTime", 3, ifs_serial_time),
    FORMULA("overlappedTime", 3, ifs_overlapped_time),
    FORMULA("idealSpeedup", 2, ifs_ideal_speedup),
    FORMULA("structuralDegree", 2, ifs_structural_degree),
    FORMULA("measuredDegree", 3, ifs_measured_degree),
    FORMULA("achievedSpeedup", 3, ifs_achieved_speedup),
    FORMULA("predictedSaving", 3, ifs_predicted_saving),
    FORMULA("runTime", 4, ifs_run_time),
    FORMULA("delay", 2, ifs_delay),
    FORMULA("delayedTime", 2, ifs_delayed_time),
    FORMULA("savingDelay", 2, ifs_saving_delay),
    {0},
};
