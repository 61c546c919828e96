#include "gn/script/library/distributions.h"

#include "gn/script/vm/vm.h"

/* Below this mean or number of trials, counting one by one is quickest. */
enum { SMALL_COUNT = 16 };

GNI_INLINE bool in_domain(double x, gni_domain domain)
{
    if (domain == GNI_POSITIVE)
        return x > 0 && x < INFINITY;
    if (domain == GNI_FINITE || domain == GNI_NOT_NEGATIVE)
        return isfinite(x) && (domain == GNI_FINITE || x >= 0);
    if (domain == GNI_PROBABILITY || domain == GNI_POSITIVE_PROBABILITY)
        return x <= 1 && (domain == GNI_PROBABILITY ? x >= 0 : x > 0);
    return x == floor(x) && fabs(x) <= 0x1p53 && (domain == GNI_WHOLE || x >= (domain == GNI_POSITIVE_COUNT));
}

bool gni_check_distribution(const gni_call *call, double *arguments)
{
    const gni_distribution *distribution = call->builtin->distribution;
    for (size_t i = 0; i < call->builtin->least; i++) {
        arguments[i] = gni_as_number(call->arguments[i]);
        if (!in_domain(arguments[i], distribution->arguments[i].domain)) {
            gni_reject(call, distribution->arguments[i].description, call->arguments[i]);
            return false;
        }
        if (distribution->rising && i > 0 && arguments[i] < arguments[i - 1]) {
            gni_vm_fail(call->vm, "'%s' needs its arguments in rising order", call->builtin->name);
            return false;
        }
    }
    return true;
}

gn_value gni_draw(const gni_call *call)
{
    const gni_distribution *distribution = call->builtin->distribution;
    double arguments[GNI_MAX_DISTRIBUTION_ARGUMENTS];
    gni_vm_charge(call->vm, distribution->cost);
    return gni_check_distribution(call, arguments) ? gni_number(distribution->draw(call->vm->sim, arguments))
                                                   : GNI_UNDEFINED;
}

static double uniform(gn_sim *sim, const double *x)
{
    return x[0] + (x[1] - x[0]) * gn_sim_uniform(sim);
}

static double random_integer(gn_sim *sim, const double *x)
{
    return x[0] + floor((x[1] - x[0] + 1) * gn_sim_uniform(sim));
}

static double triangular(gn_sim *sim, const double *x)
{
    double low = x[0], mode = x[1], high = x[2], width = high - low, u = gn_sim_uniform(sim);
    return u * width < mode - low ? low + sqrt(u * width * (mode - low)) : high - sqrt((1 - u) * width * (high - mode));
}

static double exponential(gn_sim *sim, const double *x)
{
    return gn_sim_exponential(sim) / x[0];
}

static double normal(gn_sim *sim, const double *x)
{
    return x[0] + x[1] * gn_sim_normal(sim);
}

static double lognormal(gn_sim *sim, const double *x)
{
    return exp(normal(sim, x));
}

static double weibull(gn_sim *sim, const double *x)
{
    return x[1] * pow(gn_sim_exponential(sim), 1 / x[0]);
}

static double geometric(gn_sim *sim, const double *x)
{
    return 1 + floor(gn_sim_exponential(sim) / -log1p(-x[0]));
}

static double bernoulli(gn_sim *sim, const double *x)
{
    return gn_sim_uniform(sim) < x[0];
}

/* Marsaglia and Tsang's method, for a shape of at least 1. */
static double draw_gamma(gn_sim *sim, double shape)
{
    double d = shape - 1.0 / 3, c = 1 / sqrt(9 * d);
    for (;;) {
        double x = gn_sim_normal(sim), root = 1 + c * x, v = root * root * root;
        if (v > 0 && -gn_sim_exponential(sim) < x * x / 2 + d * (1 - v + log(v)))
            return d * v;
    }
}

/* For any shape. Small ones give values that only a logarithm can hold. */
static double draw_log_gamma(gn_sim *sim, double shape)
{
    double boosted = log(draw_gamma(sim, shape + 1));
    return boosted - gn_sim_exponential(sim) / shape;
}

static double gamma_variate(gn_sim *sim, const double *x)
{
    return (x[0] >= 1 ? draw_gamma(sim, x[0]) : exp(draw_log_gamma(sim, x[0]))) / x[1];
}

static double beta(gn_sim *sim, const double *x)
{
    double first = draw_log_gamma(sim, x[0]);
    return 1 / (1 + exp(draw_log_gamma(sim, x[1]) - first));
}

/* The median of n uniform numbers has a beta distribution, and settles half of the trials at once. */
static double binomial(gn_sim *sim, const double *x)
{
    double trials = x[0], p = x[1], successes = 0;
    while (trials > SMALL_COUNT) {
        double rank = floor(trials / 2) + 1, median = beta(sim, (double[]){rank, trials + 1 - rank});
        successes += median < p ? rank : 0;
        trials = median < p ? trials - rank : rank - 1;
        p = median < p ? (p - median) / (1 - median) : p / median;
    }
    for (int i = 0; i < (int)trials; i++)
        successes += gn_sim_uniform(sim) < p;
    return successes;
}

/* Counts the arrivals of a unit-rate process, passing most of them in one gamma-distributed stride. */
static double poisson(gn_sim *sim, const double *x)
{
    double left = x[0], arrivals = 0;
    while (left > SMALL_COUNT) {
        double stride = floor(left * 0.875), time = draw_gamma(sim, stride);
        if (time >= left)
            return arrivals + binomial(sim, (double[]){stride - 1, left / time});
        arrivals += stride;
        left -= time;
    }
    while ((left -= gn_sim_exponential(sim)) > 0)
        arrivals++;
    return arrivals;
}

static gn_value choose_by_weight(const gni_call *call, const gni_array *items, const gni_array *weights)
{
    double total = 0;
    for (size_t i = 0; i < weights->count; i++) {
        if (!in_domain(gni_as_number(weights->items[i]), GNI_NOT_NEGATIVE))
            return gni_reject(call, "weights of 0 or more", weights->items[i]);
        total += gni_as_number(weights->items[i]);
    }
    if (weights->count != items->count || !in_domain(total, GNI_POSITIVE))
        return gni_vm_fail(call->vm, "'choice' needs one weight for each item, and not all 0");
    gni_vm_charge(call->vm, weights->count);
    double point = total * gn_sim_uniform(call->vm->sim), sum = 0;
    size_t i = 0;
    while ((sum += gni_as_number(weights->items[i])) <= point && i + 1 < weights->count)
        i++;
    return items->items[i];
}

static gn_value choice(const gni_call *call)
{
    const gni_array *items = gni_vector_argument(call, 0),
                    *weights = call->count > 1 ? gni_vector_argument(call, 1) : NULL;
    if (items == NULL || items->count == 0)
        return gni_vm_fail(call->vm, "'choice' needs at least one item");
    if (weights != NULL)
        return choose_by_weight(call, items, weights);
    return items->items[(size_t)((double)items->count * gn_sim_uniform(call->vm->sim))];
}

/* The domains of arguments, and how messages name them. */
#define BOUND GNI_FINITE, "finite numbers"
#define WHOLE_BOUND GNI_WHOLE, "whole numbers"
#define MEAN GNI_FINITE, "a finite mean"
#define DEVIATION GNI_NOT_NEGATIVE, "a deviation of 0 or more"
#define RATE GNI_POSITIVE, "a positive rate"
#define SHAPE GNI_POSITIVE, "a positive shape"
#define CHANCE GNI_PROBABILITY, "a probability"
#define DISTRIBUTION(name, count, ...)                                                                                 \
    GNI_FUNCTION(name, count, count, gni_draw, .distribution = &(const gni_distribution){__VA_ARGS__})

const gni_distribution gni_exponential = {exponential, {{RATE}}, .cost = 2};
const gni_distribution gni_normal = {normal, {{MEAN}, {DEVIATION}}, .cost = 4};

const gni_builtin gni_distributions[] = {
    GNI_FUNCTION("exponential", 1, 1, gni_draw, .distribution = &gni_exponential),
    GNI_FUNCTION("normal", 2, 2, gni_draw, .distribution = &gni_normal),
    DISTRIBUTION("uniform", 2, uniform, {{BOUND}, {BOUND}}, .rising = true),
    DISTRIBUTION("randomInt", 2, random_integer, {{WHOLE_BOUND}, {WHOLE_BOUND}}, .rising = true),
    DISTRIBUTION("triangular", 3, triangular, {{BOUND}, {BOUND}, {BOUND}}, .rising = true),
    DISTRIBUTION("lognormal", 2, lognormal, {{MEAN}, {DEVIATION}}, .cost = 8),
    DISTRIBUTION("gamma", 2, gamma_variate, {{SHAPE}, {RATE}}, .cost = 8),
    DISTRIBUTION("erlang", 2, gamma_variate, {{GNI_POSITIVE_COUNT, "a whole number of stages"}, {RATE}}, .cost = 8),
    DISTRIBUTION("weibull", 2, weibull, {{SHAPE}, {GNI_POSITIVE, "a positive scale"}}, .cost = 8),
    DISTRIBUTION("beta", 2, beta, {{SHAPE}, {SHAPE}}, .cost = 16),
    DISTRIBUTION("poisson", 1, poisson, {{GNI_NOT_NEGATIVE, "a mean of 0 or more"}}, .cost = 64),
    DISTRIBUTION("binomial", 2, binomial, {{GNI_COUNT, "a whole number of trials"}, {CHANCE}}, .cost = 128),
    DISTRIBUTION("geometric", 1, geometric, {{GNI_POSITIVE_PROBABILITY, "a probability above 0"}}, .cost = 4),
    DISTRIBUTION("bernoulli", 1, bernoulli, {{CHANCE}}, .cost = 1),
    GNI_FUNCTION("choice", 1, 2, choice),
    {0},
};
