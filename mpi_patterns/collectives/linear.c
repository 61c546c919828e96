#include "mpi_patterns/collectives/algorithms.h"

/* What travels between the root and `rank`. */
typedef gnmpii_blocks share_of(const gnmpii_exchange *x, int rank);

static gnmpii_blocks everything(const gnmpii_exchange *x, int rank)
{
    (void)rank;
    return gnmpii_all_blocks(x);
}

static void fan_out(gnmpii_exchange *x, share_of *share)
{
    if (x->me != x->root)
        gnmpii_receive(x, x->root, share(x, x->me), GNMPII_STORE);
    else
        for (int rank = x->me + 1; rank < x->me + x->size; rank++)
            gnmpii_send(x, rank, share(x, rank));
    gnmpii_end_round(x);
}

static void fan_in(gnmpii_exchange *x, share_of *share, gnmpii_effect effect)
{
    if (x->me != x->root)
        gnmpii_send(x, x->root, share(x, x->me));
    else
        for (int rank = x->me + 1; rank < x->me + x->size; rank++)
            gnmpii_receive(x, rank, share(x, rank), effect);
    gnmpii_end_round(x);
}

void gnmpii_bcast_linear(gnmpii_exchange *x)
{
    fan_out(x, everything);
}

void gnmpii_scatter_linear(gnmpii_exchange *x)
{
    fan_out(x, gnmpii_block);
}

void gnmpii_reduce_linear(gnmpii_exchange *x)
{
    fan_in(x, everything, GNMPII_COMBINE);
}

void gnmpii_gather_linear(gnmpii_exchange *x)
{
    fan_in(x, gnmpii_block, GNMPII_STORE);
}

/* The root asks each rank in turn. A block comes in two parts, of which Open MPI leaves the second empty. */
void gnmpii_gather_synchronised(gnmpii_exchange *x)
{
    const gnmpii_blocks nothing = {0};
    if (x->me != x->root) {
        gnmpii_receive(x, x->root, nothing, GNMPII_STORE);
        gnmpii_end_round(x);
        gnmpii_send(x, x->root, gnmpii_block(x, x->me));
        gnmpii_end_round(x);
        gnmpii_send(x, x->root, nothing);
        gnmpii_end_round(x);
        return;
    }
    for (int rank = x->me + 1; rank < x->me + x->size; rank++) {
        gnmpii_send_and_receive(x, rank, nothing, rank, gnmpii_block(x, rank), GNMPII_STORE);
        gnmpii_receive(x, rank, nothing, GNMPII_STORE);
        gnmpii_end_round(x);
    }
}

void gnmpii_allreduce_linear(gnmpii_exchange *x)
{
    gnmpii_reduce_linear(x);
    gnmpii_flow_join(x->flow);
    gnmpii_bcast_linear(x);
}

void gnmpii_allgather_linear(gnmpii_exchange *x)
{
    for (int distance = 1; distance < x->size; distance++) {
        gnmpii_send(x, x->me + distance, gnmpii_block(x, x->me));
        gnmpii_receive(x, x->me - distance, gnmpii_block(x, x->me - distance), GNMPII_STORE);
    }
    gnmpii_end_round(x);
}

/* Each batch is a round. The first has one peer fewer, as the rank itself counts. */
static void exchange_in_batches(gnmpii_exchange *x, int batch)
{
    for (int distance = 1; distance < x->size; distance++) {
        if (distance % batch == 0) {
            gnmpii_end_round(x);
            gnmpii_flow_join(x->flow);
        }
        gnmpii_send(x, x->me + distance, gnmpii_block(x, distance));
        gnmpii_receive(x, x->me - distance, gnmpii_block(x, distance), GNMPII_STORE);
    }
    gnmpii_end_round(x);
}

void gnmpii_alltoall_linear(gnmpii_exchange *x)
{
    exchange_in_batches(x, x->size);
}

void gnmpii_alltoall_batched(gnmpii_exchange *x)
{
    enum { BATCH = 32 };
    exchange_in_batches(x, BATCH);
}

void gnmpii_alltoall_pairwise(gnmpii_exchange *x)
{
    for (int distance = 1; distance < x->size; distance++) {
        gnmpii_blocks block = gnmpii_block(x, distance);
        gnmpii_send_and_receive(x, x->me + distance, block, x->me - distance, block, GNMPII_STORE);
    }
}

void gnmpii_reduce_scatter_pairwise(gnmpii_exchange *x)
{
    for (int distance = 1; distance < x->size; distance++)
        gnmpii_send_and_receive(x, x->me + distance, gnmpii_block(x, x->me + distance), x->me - distance,
                                gnmpii_block(x, x->me), GNMPII_COMBINE);
}
