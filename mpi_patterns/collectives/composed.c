/* Collectives that are two others in a row. The library chooses for each as it would for a call of its own. */
#include "mpi_patterns/collectives/choice.h"

/* With the whole buffer as the vector. Its blocks stay as they are, so the default stands in for an algorithm
 * that would cut it. No library comes here with such a size. */
static void run_on_vector(gnmpii_exchange *x, gnmpi_collective_kind kind)
{
    gnmpii_exchange vector = *x;
    vector.bytes = x->offsets != NULL ? x->offsets[x->size] : x->block_bytes * x->block_count;
    vector.offsets = NULL;
    const gnmpii_family *family = &gnmpii_families[kind];
    const gnmpii_algorithm *chosen = x->is_nonblocking ? family->algorithms : gnmpii_choose(family, &vector);
    gnmpii_flow_join(x->flow);
    (chosen->cuts_vector ? family->algorithms : chosen)->run(x);
}

void gnmpii_allreduce_reduce_bcast(gnmpii_exchange *x)
{
    run_on_vector(x, GNMPI_REDUCE);
    run_on_vector(x, GNMPI_BCAST);
}

void gnmpii_barrier_dissemination_bcast(gnmpii_exchange *x)
{
    gnmpii_barrier_dissemination(x);
    run_on_vector(x, GNMPI_BCAST);
}

void gnmpii_allgather_gather_bcast(gnmpii_exchange *x)
{
    gnmpii_gather_linear(x);
    run_on_vector(x, GNMPI_BCAST);
}

void gnmpii_reduce_scatter_composed(gnmpii_exchange *x)
{
    run_on_vector(x, GNMPI_REDUCE);
    gnmpii_flow_join(x->flow);
    if (x->offsets != NULL || x->is_nonblocking)
        gnmpii_scatter_linear(x);
    else
        gnmpii_choose(&gnmpii_families[GNMPI_SCATTER], x)->run(x);
}
