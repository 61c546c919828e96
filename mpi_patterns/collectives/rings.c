#include "mpi_patterns/collectives/algorithms.h"

static gnmpii_blocks segment_of(const gnmpii_exchange *x, int segment, int segments)
{
    return segments == 1 ? gnmpii_all_blocks(x) : gnmpii_block(x, segment);
}

/* Passes the vector down a chain that starts at rank `head`. One segment is sent on while the next is received. */
static void relay(gnmpii_exchange *x, int segments, int head, int direction, gnmpii_effect effect)
{
    int position = gnmpii_wrap((x->me - head) * direction, x->size);
    for (int segment = 0; segment <= segments; segment++) {
        if (segment > 0 && position < x->size - 1)
            gnmpii_send(x, x->me + direction, segment_of(x, segment - 1, segments));
        if (segment < segments && position > 0)
            gnmpii_receive(x, x->me - direction, segment_of(x, segment, segments), effect);
        gnmpii_end_round(x);
    }
}

static int cut_into_segments(gnmpii_exchange *x)
{
    gnmpii_cut(x, (int)gnmpii_segments(x->bytes, x->segment_bytes));
    return x->block_count;
}

void gnmpii_bcast_ring(gnmpii_exchange *x)
{
    relay(x, 1, x->root, 1, GNMPII_STORE);
}

void gnmpii_bcast_pipelined(gnmpii_exchange *x)
{
    relay(x, cut_into_segments(x), x->root, 1, GNMPII_STORE);
}

void gnmpii_reduce_ring(gnmpii_exchange *x)
{
    relay(x, 1, gnmpii_wrap(x->root - 1, x->size), -1, GNMPII_COMBINE);
}

void gnmpii_reduce_pipelined(gnmpii_exchange *x)
{
    relay(x, cut_into_segments(x), gnmpii_wrap(x->root - 1, x->size), -1, GNMPII_COMBINE);
}

void gnmpii_scan_linear(gnmpii_exchange *x)
{
    relay(x, 1, 0, 1, GNMPII_PREPEND);
}

void gnmpii_scan_pipelined(gnmpii_exchange *x)
{
    relay(x, cut_into_segments(x), 0, 1, GNMPII_PREPEND);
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

/* Pairs swap their blocks. Then each rank swaps with its two neighbours in turn, and passes on the pair of blocks that
 * it got last. An odd number of ranks does not pair up. */
void gnmpii_allgather_neighbours(gnmpii_exchange *x)
{
    if (x->size % 2 == 1) {
        gnmpii_allgather_ring(x);
        return;
    }
    int own_pair = x->me & ~1, side = x->me == own_pair ? 1 : -1;
    gnmpii_send_and_receive(x, x->me + side, gnmpii_block(x, x->me), x->me + side, gnmpii_block(x, x->me + side),
                            GNMPII_STORE);
    gnmpii_blocks latest = {.first = own_pair, .count = 2};
    for (int step = 1; step < x->size / 2; step++) {
        side = -side;
        gnmpii_blocks next = {.first = gnmpii_wrap(own_pair + side * 2 * ((step + 1) / 2), x->size), .count = 2};
        gnmpii_send_and_receive(x, x->me + side, latest, x->me + side, next, GNMPII_STORE);
        latest = next;
    }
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
