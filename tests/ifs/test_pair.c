#include "tests/harness.h"

#include <gnet/ifs.h>

#include <math.h>

static const ifs_pair x = {0.5, 0.3}, y = {0.2, 0.6};

#define EXPECT_PAIR(pair, expected_mu, expected_nu)                                                                    \
    (EXPECT_NEAR((pair).mu, expected_mu, 1e-6), EXPECT_NEAR((pair).nu, expected_nu, 1e-6))

static void operations_give_the_worked_examples(void)
{
    EXPECT_PAIR(ifs_complement(x), 0.3, 0.5);
    EXPECT_PAIR(ifs_union(x, y), 0.5, 0.3);
    EXPECT_PAIR(ifs_intersection(x, y), 0.2, 0.6);
    EXPECT_PAIR(ifs_sum(x, y), 0.6, 0.18);
    EXPECT_PAIR(ifs_product(x, y), 0.1, 0.72);
    EXPECT_PAIR(ifs_average(x, y), 0.35, 0.45);
    EXPECT_PAIR(ifs_implication(x, y), 0.3, 0.5);
    EXPECT_PAIR(ifs_multiple(x, 2), 0.75, 0.09);
    EXPECT_PAIR(ifs_power(x, 2), 0.25, 0.51);
    EXPECT_PAIR(ifs_necessity(x), 0.5, 0.5);
    EXPECT_PAIR(ifs_possibility(x), 0.7, 0.3);
    EXPECT_PAIR(ifs_d(x, 0.25), 0.55, 0.45);
    EXPECT_PAIR(ifs_f(x, 0.25, 0.5), 0.55, 0.4);
    EXPECT_PAIR(ifs_g(x, 0.25, 0.5), 0.125, 0.15);
    EXPECT_PAIR(ifs_h(x, 0.25, 0.5), 0.125, 0.4);
    EXPECT_PAIR(ifs_j(x, 0.25, 0.5), 0.55, 0.15);
}

static void sets_give_the_worked_examples(void)
{
    const ifs_pair set[] = {x, y};
    EXPECT_PAIR(ifs_closure(set, 2), 0.5, 0.3);
    EXPECT_PAIR(ifs_interior(set, 2), 0.2, 0.6);
    EXPECT_PAIR(ifs_weighted_mean(set, NULL, 2), 0.35, 0.45);
    EXPECT_PAIR(ifs_weighted_mean(set, ((double[]){3, 1}), 2), 0.425, 0.375);
    EXPECT_PAIR(ifs_ifwa(set, NULL, 2), 0.367544, 0.424264);
    EXPECT_PAIR(ifs_ifwg(set, NULL, 2), 0.316228, 0.470850);

    ifs_pair out[2] = {ifs_complement(set[0]), ifs_complement(set[1])};
    CU_ASSERT(!ifs_is_subset(set, out, 2));
    out[0] = ifs_union(set[0], out[0]);
    EXPECT_PAIR(out[0], 0.5, 0.3);
    CU_ASSERT(ifs_is_subset(set, out, 2));
}

static void distances_sum_over_elements(void)
{
    for (unsigned flags = 0; flags <= IFS_THREE_TERMS; flags++) {
        EXPECT_NEAR(ifs_hamming(&x, &y, 1, flags), 0.3, 1e-12);
        EXPECT_NEAR(ifs_euclidean(&x, &y, 1, flags), 0.3, 1e-12);
    }
    const ifs_pair a[] = {x, {1, 0}}, b[] = {y, {0, 0}};
    EXPECT_NEAR(ifs_hamming(a, b, 2, 0), 0.8, 1e-12);
    EXPECT_NEAR(ifs_hamming(a, b, 2, IFS_THREE_TERMS | IFS_NORMALISED), 0.65, 1e-12);
    EXPECT_NEAR(ifs_euclidean(a, b, 2, IFS_NORMALISED), sqrt(0.59 / 2), 1e-12);
    EXPECT_NEAR(ifs_euclidean(a, b, 2, IFS_THREE_TERMS), sqrt(1.09), 1e-12);
}

static void pairs_are_ordered_by_score_then_accuracy(void)
{
    CU_ASSERT(ifs_at_most(y, x) && !ifs_at_most(x, y) && !ifs_at_most((ifs_pair){0.1, 0.1}, x));
    EXPECT_EQUAL(ifs_compare(x, y), 1);
    EXPECT_EQUAL(ifs_compare(x, (ifs_pair){0.6, 0.4}), -1);
    EXPECT_EQUAL(ifs_compare(x, x), 0);
    CU_ASSERT(ifs_is_tautology(x) && !ifs_is_tautology(y));
}

static void parameters_out_of_range_give_no_pair(void)
{
    const ifs_pair extremes[] = {x, {1, 0}, {0, 1}};
    EXPECT_PAIR(ifs_ifwa(extremes, ((double[]){1, 0, 0}), 3), 0.5, 0.3);
    EXPECT_PAIR(ifs_ifwg(extremes, ((double[]){1, 0, 0}), 3), 0.5, 0.3);
    const ifs_pair wrong[] = {ifs_f(x, 0.75, 0.5), ifs_d(x, 2),     ifs_g(x, -1, 0),
                              ifs_j(x, 0, 2),      ifs_power(x, 0), ifs_ifwa(extremes, (double[]){2, -1, 0}, 3),
                              {0.7, 0.4},          {-0.1, 0.4},     ifs_weighted_mean(extremes, NULL, 0)};
    for (size_t i = 0; i < sizeof wrong / sizeof *wrong; i++)
        CU_ASSERT(!ifs_is_valid(wrong[i]));
}

static void every_operation_keeps_pairs_valid(void)
{
    unsigned short seed[3] = {1};
    for (int i = 0; i < 2000; i++) {
        double a = erand48(seed), c = erand48(seed), alpha = erand48(seed), beta = erand48(seed);
        const ifs_pair p = {a, (1 - a) * (i % 2 ? 1 : erand48(seed))}, q = {c, (1 - c) * erand48(seed)}, set[] = {p, q};
        const ifs_pair results[] = {ifs_sum(p, q),         ifs_product(p, q),      ifs_implication(p, q),
                                    ifs_power(p, 9 * c),   ifs_multiple(p, 9 * c), ifs_d(p, alpha),
                                    ifs_h(p, alpha, beta), ifs_j(p, alpha, beta),  ifs_ifwa(set, NULL, 2),
                                    ifs_ifwg(set, NULL, 2)};
        for (size_t k = 0; k < sizeof results / sizeof *results; k++)
            CU_ASSERT(ifs_is_valid(results[k]));
    }
}

static void the_two_degrees_agree_only_when_computation_covers_the_transfer(void)
{
    EXPECT_EQUAL(ifs_structural_degree(2, 8), 0.8);
    EXPECT_EQUAL(ifs_measured_degree(3, 10, ifs_overlapped_time(3, 2, 8)), 0.3);
    EXPECT_EQUAL(ifs_measured_degree(8, 10, ifs_overlapped_time(8, 2, 8)), 0.8);
    EXPECT_NEAR(ifs_achieved_speedup(3, 10, 0.3), ifs_serial_time(3, 2, 8) / 10, 1e-12);
    EXPECT_EQUAL(ifs_ideal_speedup(5, 5), 2);
    EXPECT_EQUAL(ifs_ideal_speedup(8, 2), 1.25);
    EXPECT_EQUAL(ifs_ideal_speedup(2, 8), 1.25);
}

static void delay_terms_invert_the_run_time(void)
{
    double saving = ifs_predicted_saving(12, 10, 0.8);
    EXPECT_EQUAL(ifs_run_time(12, 10, saving, 0), ifs_overlapped_time(12, 2, 8));
    EXPECT_EQUAL(ifs_saving_delay(saving, 12 + 10 - ifs_run_time(12, 10, saving, 0.25)), 0.25);
    EXPECT_EQUAL(ifs_saving_delay(0, 3), 0);
    EXPECT_EQUAL(ifs_delay(8, ifs_delayed_time(8, 0.5)), 0.5);
    CU_ASSERT(ifs_delay_is_degree(ifs_delay(0, 0)) && ifs_delay_is_degree(ifs_delay(4, 8)));
    CU_ASSERT(!ifs_delay_is_degree(ifs_delay(4, 3)) && !ifs_delay_is_degree(ifs_delay(4, 9)));
}

int main(void)
{
    return RUN_TESTS(TEST(operations_give_the_worked_examples), TEST(sets_give_the_worked_examples),
                     TEST(distances_sum_over_elements), TEST(pairs_are_ordered_by_score_then_accuracy),
                     TEST(parameters_out_of_range_give_no_pair), TEST(every_operation_keeps_pairs_valid),
                     TEST(the_two_degrees_agree_only_when_computation_covers_the_transfer),
                     TEST(delay_terms_invert_the_run_time));
}
