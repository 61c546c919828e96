/* What an algorithm is written in. It states one rank's part: rounds of messages that carry blocks of a buffer.
 *
 * A send carries the blocks as the earlier rounds left them. A receive changes them when its round ends. */
#ifndef MPI_PATTERNS_COLLECTIVES_EXCHANGE_H
#define MPI_PATTERNS_COLLECTIVES_EXCHANGE_H

#include "mpi_patterns/collectives/library.h"
#include "mpi_patterns/program/flow.h"

#include <gnet/mpi/program.h>

/** `count` blocks from `first`, wrapping round the buffer. With a `bit`, just those whose number has it. */
typedef struct gnmpii_blocks {
    _Alignas(8) int first; /* So that it is passed in two whole registers. */
    int count, bit;
} gnmpii_blocks;

typedef enum gnmpii_effect {
    GNMPII_STORE,
    GNMPII_COMBINE, /* By an operation that commutes. */
    GNMPII_PREPEND, /* As the left operand of one that need not. */
} gnmpii_effect;

typedef struct gnmpii_exchange gnmpii_exchange;

/** Hears what each message carries, which the schedule does not keep. */
typedef void gnmpii_block_observer(const gnmpii_exchange *exchange, uint32_t op, gnmpii_blocks blocks,
                                   gnmpii_effect effect);

struct gnmpii_exchange {
    gnmpii_flow *flow;
    int me, size, root;
    const int *members; /* The world rank of each, or NULL where they are the same. */
    int tag, context;

    int64_t bytes, segment_bytes;
    const int64_t *offsets;                   /* Where blocks differ in size: the start of each, and the end. */
    const int64_t *send_counts, *recv_counts; /* Or the size of the one message for each peer. */
    bool omits_empty;                         /* Messages of no bytes are left out. */

    gnmpii_library library; /* Whose form of the algorithm it is. It chooses by the next three as well as by size. */
    bool is_nonblocking;
    gnmpi_operator combined_by;
    int element_bytes;

    int block_count;
    int64_t block_bytes, longer_blocks; /* So many of the first blocks have one byte more. */
    int grid[3];                        /* A stencil's extents, worked out at its first use. */

    gnmpii_block_observer *on_blocks;
    void *user;
};

/** For a number within one lap of the range. */
static inline int gnmpii_wrap(int number, int size)
{
    return number < 0 ? number + size : number >= size ? number - size : number;
}

static inline int gnmpii_highest_bit(int number)
{
    return 1 << (31 - __builtin_clz((unsigned)number));
}

/** Divides a vector evenly. Until then it is one block. */
static inline void gnmpii_cut(gnmpii_exchange *x, int block_count)
{
    x->block_count = block_count;
    x->block_bytes = x->bytes / block_count;
    x->longer_blocks = x->bytes % block_count;
}

static inline gnmpii_blocks gnmpii_all_blocks(const gnmpii_exchange *x)
{
    return (gnmpii_blocks){.count = x->block_count};
}

static inline gnmpii_blocks gnmpii_block(const gnmpii_exchange *x, int block)
{
    return (gnmpii_blocks){.first = gnmpii_wrap(block, x->block_count), .count = 1};
}

/* Peers wrap round the communicator. */
void gnmpii_send(gnmpii_exchange *x, int to, gnmpii_blocks blocks);
void gnmpii_receive(gnmpii_exchange *x, int from, gnmpii_blocks blocks, gnmpii_effect effect);

static inline void gnmpii_end_round(gnmpii_exchange *x)
{
    gnmpii_flow_end_round(x->flow);
}

/** A round of one send and one receive. */
static inline void gnmpii_send_and_receive(gnmpii_exchange *x, int to, gnmpii_blocks sent, int from,
                                           gnmpii_blocks received, gnmpii_effect effect)
{
    gnmpii_send(x, to, sent);
    gnmpii_receive(x, from, received, effect);
    gnmpii_end_round(x);
}

/** How many segments a pipelined algorithm cuts the vector into. The limit on operations keeps it within an int. */
int64_t gnmpii_segments(int64_t bytes, int64_t segment_bytes);

#endif
