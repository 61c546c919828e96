#include <gnet/ifs/pair.h>

#include <math.h>

bool ifs_is_subset(const ifs_pair *a, const ifs_pair *b, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (!ifs_at_most(a[i], b[i]))
            return false;
    return true;
}

static ifs_pair fold(ifs_pair (*operation)(ifs_pair, ifs_pair), ifs_pair result, const ifs_pair *set, size_t count)
{
    for (size_t i = 0; i < count; i++)
        result = operation(result, set[i]);
    return result;
}

ifs_pair ifs_closure(const ifs_pair *set, size_t count)
{
    return fold(ifs_union, (ifs_pair){0, 1}, set, count);
}

ifs_pair ifs_interior(const ifs_pair *set, size_t count)
{
    return fold(ifs_intersection, (ifs_pair){1, 0}, set, count);
}

typedef ifs_pair (*accumulator)(ifs_pair so_far, ifs_pair element, double weight);

static ifs_pair aggregate(accumulator add, ifs_pair result, const ifs_pair *set, const double *weights, size_t count)
{
    double total = 0;
    for (size_t i = 0; i < count; i++)
        total += weights == NULL ? 1 : weights[i] >= 0 ? weights[i] : NAN;
    if (!(total > 0 && isfinite(total)))
        return (ifs_pair){NAN, NAN};
    for (size_t i = 0; i < count; i++) {
        double weight = (weights == NULL ? 1 : weights[i]) / total;
        if (weight > 0)
            result = add(result, set[i], weight);
    }
    return result;
}

static ifs_pair add_share(ifs_pair so_far, ifs_pair element, double weight)
{
    return (ifs_pair){so_far.mu + weight * element.mu, so_far.nu + weight * element.nu};
}

static ifs_pair add_multiple(ifs_pair so_far, ifs_pair element, double weight)
{
    return ifs_sum(so_far, ifs_multiple(element, weight));
}

static ifs_pair multiply_by_power(ifs_pair so_far, ifs_pair element, double weight)
{
    return ifs_product(so_far, ifs_power(element, weight));
}

ifs_pair ifs_weighted_mean(const ifs_pair *set, const double *weights, size_t count)
{
    return aggregate(add_share, (ifs_pair){0, 0}, set, weights, count);
}

ifs_pair ifs_ifwa(const ifs_pair *set, const double *weights, size_t count)
{
    return aggregate(add_multiple, (ifs_pair){0, 1}, set, weights, count);
}

ifs_pair ifs_ifwg(const ifs_pair *set, const double *weights, size_t count)
{
    return aggregate(multiply_by_power, (ifs_pair){1, 0}, set, weights, count);
}

static double half_sum(double (*term)(double), const ifs_pair *a, const ifs_pair *b, size_t count, unsigned flags)
{
    double sum = 0;
    for (size_t i = 0; i < count; i++) {
        sum += term(a[i].mu - b[i].mu) + term(a[i].nu - b[i].nu);
        if (flags & IFS_THREE_TERMS)
            sum += term(ifs_pi(a[i]) - ifs_pi(b[i]));
    }
    return sum / 2 / ((flags & IFS_NORMALISED) && count > 0 ? (double)count : 1);
}

static double square(double value)
{
    return value * value;
}

double ifs_hamming(const ifs_pair *a, const ifs_pair *b, size_t count, unsigned flags)
{
    return half_sum(fabs, a, b, count, flags);
}

double ifs_euclidean(const ifs_pair *a, const ifs_pair *b, size_t count, unsigned flags)
{
    return sqrt(half_sum(square, a, b, count, flags));
}
