#include "mpi_patterns/collectives/exchange.h"

enum { USUAL_SEGMENT_BYTES = 8192 };

int64_t gnmpii_segments(int64_t bytes, int64_t segment_bytes)
{
    int64_t segments = (bytes - 1) / (segment_bytes > 0 ? segment_bytes : USUAL_SEGMENT_BYTES) + 1;
    return segments > 1 ? segments : 1;
}

GNI_INLINE int64_t offset_of(const gnmpii_exchange *x, int block)
{
    if (x->offsets != NULL)
        return x->offsets[block];
    return x->block_bytes * block + (block < x->longer_blocks ? block : x->longer_blocks);
}

GNI_INLINE int64_t bytes_in(const gnmpii_exchange *x, gnmpii_blocks blocks)
{
    if (blocks.bit != 0) {
        int period = 2 * blocks.bit, rest = blocks.count % period;
        return x->block_bytes * (blocks.count / period * blocks.bit + (rest > blocks.bit ? rest - blocks.bit : 0));
    }
    int end = blocks.first + blocks.count;
    if (end <= x->block_count)
        return offset_of(x, end) - offset_of(x, blocks.first);
    return offset_of(x, x->block_count) - offset_of(x, blocks.first) + offset_of(x, end - x->block_count);
}

GNI_INLINE void transfer(gnmpii_exchange *x, gnmpi_kind kind, int peer, gnmpii_blocks blocks, gnmpii_effect effect)
{
    peer = gnmpii_wrap(peer, x->size);
    const int64_t *counts = kind == GNMPI_SEND ? x->send_counts : x->recv_counts;
    int64_t bytes = counts != NULL ? counts[peer] : bytes_in(x, blocks);
    if (bytes == 0 && x->omits_empty)
        return;
    gnmpii_flow_transfer(x->flow, kind, bytes, x->members != NULL ? x->members[peer] : peer, x->tag, x->context);
    if (GNI_UNLIKELY(x->on_blocks != NULL))
        x->on_blocks(x, (uint32_t)x->flow->builder->ops.count - 1, blocks, effect);
}

void gnmpii_send(gnmpii_exchange *x, int to, gnmpii_blocks blocks)
{
    transfer(x, GNMPI_SEND, to, blocks, GNMPII_STORE);
}

void gnmpii_receive(gnmpii_exchange *x, int from, gnmpii_blocks blocks, gnmpii_effect effect)
{
    transfer(x, GNMPI_RECV, from, blocks, effect);
}
