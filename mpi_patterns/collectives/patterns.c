#include <gnet/mpi/patterns.h>

#include "base/error.h"
#include "base/number.h"
#include "base/splitmix.h"
#include "mpi_patterns/collectives/choice.h"

#include <math.h>
#include <stdlib.h>

enum { USUAL_BYTES = 1024, USUAL_COMPUTE = 50000 };

typedef struct plan {
    gnmpi_pattern pattern;
    const gnmpii_family *family;
    const gnmpii_algorithm *algorithm;
    gnmpii_library library;
} plan;

gnmpi_pattern gnmpi_pattern_defaults(const char *name, int ranks)
{
    return (gnmpi_pattern){.name = name,
                           .ranks = ranks,
                           .iterations = 1,
                           .bytes = GNMPI_DEFAULT,
                           .compute = GNMPI_DEFAULT,
                           .seed = 1,
                           .slices = 1};
}

static bool within(const char *what, double value, double least, double most, gn_error *error)
{
    if (value >= least && value <= most)
        return true;
    gni_fail(error, GN_ERR_ARGUMENT, "%s must be from %s to %s, not %s", what, gni_format_number(least).text,
             gni_format_number(most).text, gni_format_number(value).text);
    return false;
}

static bool check_ranges(const gnmpi_pattern *p, const gnmpii_family *family, gn_error *error)
{
    return within("ranks", p->ranks, 1, GNMPI_MAX_RANKS, error) && within("root", p->root, 0, p->ranks - 1, error) &&
           within("iterations", p->iterations, 1, GNMPI_MAX_OPERATIONS, error) &&
           within("bytes", (double)p->bytes, 0, (double)gnmpii_most_bytes(family, p->ranks), error) &&
           within("segment bytes", (double)p->segment_bytes, 0, (double)GNMPI_MAX_BYTES, error) &&
           within("spread", p->spread, 0, 1, error) &&
           within("compute", p->compute, 0, GNMPI_MAX_AMOUNT / (1 + p->spread), error) &&
           within("slices", p->slices, 1, GNMPI_MAX_OPERATIONS, error);
}

static gn_status check_size(const plan *chosen, gn_error *error)
{
    const gnmpi_pattern *p = &chosen->pattern;
    double computations = p->compute > 0 ? p->slices : 0;
    double joins = p->compute > 0 && !p->overlapped ? 0 : p->iterations - 1;
    double operations = p->iterations * gnmpii_estimate(chosen->algorithm, p->ranks, p->bytes, p->segment_bytes) +
                        p->ranks * (p->iterations * computations + joins);
    if (operations <= GNMPI_MAX_OPERATIONS)
        return GN_OK;
    return gni_fail(error, GN_ERR_LIMIT, "%s (%s) on %d ranks needs about %s operations, and the limit is %d", p->name,
                    p->algorithm, p->ranks, gni_format_number(operations).text, GNMPI_MAX_OPERATIONS);
}

static gnmpii_exchange exchange_of(const plan *chosen)
{
    const gnmpi_pattern *p = &chosen->pattern;
    return (gnmpii_exchange){.size = p->ranks,
                             .root = chosen->family->rooted ? p->root : 0,
                             .bytes = p->bytes,
                             .segment_bytes = p->segment_bytes,
                             .library = chosen->library,
                             .is_nonblocking = p->overlapped};
}

static gn_status make_plan(plan *chosen, gn_error *error)
{
    gnmpi_pattern *p = &chosen->pattern;
    if ((chosen->family = gnmpii_find_pattern(p->name, error)) == NULL ||
        (chosen->algorithm = gnmpii_find_algorithm(chosen->family, p->algorithm, error)) == NULL ||
        gnmpii_find_library(p->library, &chosen->library, error) != GN_OK)
        return GN_ERR_ARGUMENT;
    p->name = chosen->family->name;
    p->library = chosen->library != GNMPII_LIBRARY_UNKNOWN ? gnmpii_library_name(chosen->library) : NULL;
    if (p->bytes == GNMPI_DEFAULT)
        p->bytes = chosen->family == &gnmpii_families[GNMPI_BARRIER] ? 0 : USUAL_BYTES;
    if (p->compute == GNMPI_DEFAULT)
        p->compute = p->overlapped || chosen->family == &gnmpii_families[GNMPII_STENCIL] ? USUAL_COMPUTE : 0;
    if (p->slices == 0 || (p->slices > 1 && !p->overlapped))
        p->slices = 1;
    if (!check_ranges(p, chosen->family, error))
        return GN_ERR_ARGUMENT;
    gnmpii_exchange x = exchange_of(chosen);
    if (p->algorithm == NULL)
        chosen->algorithm = gnmpii_choose(chosen->family, &x);
    p->algorithm = chosen->algorithm->name;
    return check_size(chosen, error);
}

gn_status gnmpi_pattern_resolve(gnmpi_pattern *pattern, gn_error *error)
{
    plan chosen = {.pattern = *pattern};
    gn_status status = make_plan(&chosen, error);
    if (status == GN_OK)
        *pattern = chosen.pattern;
    return status;
}

/* It depends on nothing but the seed, rank and iteration, so that algorithms are compared on the same work. Whole
 * nanoseconds stay whole, as other readers of GOAL need. */
static double draw_compute(const gnmpi_pattern *p, int rank, int iteration)
{
    if (p->spread == 0)
        return p->compute;
    double unit = gni_splitmix_fraction(gni_scramble(p->seed), (uint64_t)rank << 32 | (uint32_t)iteration);
    double duration = p->compute * (1 + p->spread * (2 * unit - 1));
    return p->compute == floor(p->compute) ? round(duration) : duration;
}

static void iterate(const plan *chosen, gnmpii_exchange *x, gnmpii_edges *completion)
{
    const gnmpi_pattern *p = &chosen->pattern;
    gnmpii_perform(chosen->family, chosen->algorithm, x);
    if (p->compute == 0)
        return;
    completion->count = 0;
    if (p->overlapped)
        gnmpii_flow_detach(x->flow, completion);
    double slice = draw_compute(p, x->me, x->tag) / p->slices;
    for (int i = 0; i < p->slices; i++)
        gnmpii_flow_compute(x->flow, slice, false);
    gnmpii_flow_await(x->flow, completion, 0, completion->count);
}

gn_status gnmpi_pattern_build(const gnmpi_pattern *pattern, gnmpi_schedule **out, gn_error *error)
{
    *out = NULL;
    plan chosen = {.pattern = *pattern};
    gn_status status = make_plan(&chosen, error);
    if (status != GN_OK)
        return status;
    const gnmpi_pattern *p = &chosen.pattern;
    gnmpii_flow flow = {.builder = gnmpi_builder_create(p->ranks)};
    if (flow.builder == NULL)
        return gni_fail_memory(error);
    gnmpi_builder_set_source(flow.builder, (gn_origin){0}, p->name);
    flow.builder->schedule->pattern = p->name;
    flow.builder->schedule->algorithm = p->algorithm;
    flow.builder->schedule->library = p->library;

    gnmpii_exchange x = exchange_of(&chosen);
    x.flow = &flow;
    gnmpii_edges completion = {0};
    for (x.me = 0; x.me < p->ranks && !gnmpii_failed(flow.builder); x.me++) {
        gnmpii_flow_begin_rank(&flow, x.me);
        for (x.tag = 0; x.tag < p->iterations; x.tag++)
            iterate(&chosen, &x, &completion);
    }
    free(completion.items);
    gnmpii_flow_release(&flow);
    return gnmpi_builder_finish(flow.builder, out, error);
}
