#include "mpi_patterns/collectives/algorithms.h"

/* Passes the blocks down a chain that starts at rank `head`. One is sent on while the next is received. */
static void relay(gnmpii_exchange *x, int head, int direction, gnmpii_effect effect)
{
    int position = gnmpii_wrap((x->me - head) * direction, x->size);
    for (int block = 0; block <= x->block_count; block++) {
        if (block > 0 && position < x->size - 1)
            gnmpii_send(x, x->me + direction, gnmpii_block(x, block - 1));
        if (block < x->block_count && position > 0)
            gnmpii_receive(x, x->me - direction, gnmpii_block(x, block), effect);
        gnmpii_end_round(x);
    }
}

static void cut_into_segments(gnmpii_exchange *x)
{
    gnmpii_cut(x, (int)gnmpii_segments(x->bytes, x->segment_bytes));
}

void gnmpii_bcast_ring(gnmpii_exchange *x)
{
    relay(x, x->root, 1, GNMPII_STORE);
}

void gnmpii_bcast_pipelined(gnmpii_exchange *x)
{
    cut_into_segments(x);
    gnmpii_bcast_ring(x);
}

void gnmpii_reduce_pipelined(gnmpii_exchange *x)
{
    cut_into_segments(x);
    relay(x, gnmpii_wrap(x->root - 1, x->size), -1, GNMPII_COMBINE);
}

void gnmpii_scan_linear(gnmpii_exchange *x)
{
    relay(x, 0, 1, GNMPII_PREPEND);
}

void gnmpii_scan_pipelined(gnmpii_exchange *x)
{
    cut_into_segments(x);
    gnmpii_scan_linear(x);
}

/* Every rank sends `block` to the right, and from then on what it has just received from the left. */
static void circulate(gnmpii_exchange *x, int block, gnmpii_effect effect)
{
    for (int step = 1; step < x->size; step++, block--)
        gnmpii_send_and_receive(x, x->me + 1, gnmpii_block(x, block), x->me - 1, gnmpii_block(x, block - 1), effect);
}

void gnmpii_allgather_ring(gnmpii_exchange *x)
{
    circulate(x, x->me, GNMPII_STORE);
}

void gnmpii_reduce_scatter_ring(gnmpii_exchange *x)
{
    circulate(x, x->me - 1, GNMPII_COMBINE);
}

void gnmpii_allreduce_ring(gnmpii_exchange *x)
{
    gnmpii_cut(x, x->size);
    gnmpii_reduce_scatter_ring(x);
    gnmpii_allgather_ring(x);
}
