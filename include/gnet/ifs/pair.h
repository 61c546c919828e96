/* Intuitionistic fuzzy pairs, and sets as arrays of them. Valid operands give a valid result; an operation whose
 * parameter is out of range gives a pair of NaNs. */
#ifndef GNET_IFS_PAIR_H
#define GNET_IFS_PAIR_H

#include <stdbool.h>
#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

/** Degrees of membership and non-membership. */
typedef struct ifs_pair {
    double mu, nu;
} ifs_pair;

/** Neither degree is negative and their sum is at most 1, but for rounding. */
bool ifs_is_valid(ifs_pair x);
/** The degree of uncertainty, 1 - mu - nu. */
double ifs_pi(ifs_pair x);
double ifs_score(ifs_pair x);
double ifs_accuracy(ifs_pair x);
bool ifs_is_tautology(ifs_pair x);
/** The partial order x <= y. */
bool ifs_at_most(ifs_pair x, ifs_pair y);
/** The total order, by score and then by accuracy: -1, 0 or 1. Differences within rounding are ties. */
int ifs_compare(ifs_pair x, ifs_pair y);

ifs_pair ifs_complement(ifs_pair x);
ifs_pair ifs_necessity(ifs_pair x);
ifs_pair ifs_possibility(ifs_pair x);

ifs_pair ifs_union(ifs_pair x, ifs_pair y);
ifs_pair ifs_intersection(ifs_pair x, ifs_pair y);
ifs_pair ifs_sum(ifs_pair x, ifs_pair y);
ifs_pair ifs_product(ifs_pair x, ifs_pair y);
ifs_pair ifs_average(ifs_pair x, ifs_pair y);
ifs_pair ifs_implication(ifs_pair x, ifs_pair y);

/* n > 0 */
ifs_pair ifs_multiple(ifs_pair x, double n);
ifs_pair ifs_power(ifs_pair x, double n);

/* The extended modal operators. alpha and beta lie in [0, 1], and for F so does their sum. */
ifs_pair ifs_d(ifs_pair x, double alpha);
ifs_pair ifs_f(ifs_pair x, double alpha, double beta);
ifs_pair ifs_g(ifs_pair x, double alpha, double beta);
ifs_pair ifs_h(ifs_pair x, double alpha, double beta);
ifs_pair ifs_j(ifs_pair x, double alpha, double beta);

/* A set is an array of pairs. */
bool ifs_is_subset(const ifs_pair *a, const ifs_pair *b, size_t count);
ifs_pair ifs_closure(const ifs_pair *set, size_t count);
ifs_pair ifs_interior(const ifs_pair *set, size_t count);

/* Weights are scaled to add up to 1, and NULL means equal ones. None may be negative, and one must be positive. */
ifs_pair ifs_weighted_mean(const ifs_pair *set, const double *weights, size_t count);
ifs_pair ifs_ifwa(const ifs_pair *set, const double *weights, size_t count);
ifs_pair ifs_ifwg(const ifs_pair *set, const double *weights, size_t count);

typedef enum ifs_distance_flag {
    IFS_THREE_TERMS = 1, /* Count the difference in pi too. */
    IFS_NORMALISED = 2,  /* Divide by the number of elements. */
} ifs_distance_flag;

double ifs_hamming(const ifs_pair *a, const ifs_pair *b, size_t count, unsigned flags);
double ifs_euclidean(const ifs_pair *a, const ifs_pair *b, size_t count, unsigned flags);

#ifdef __cplusplus
}
#endif

#endif
