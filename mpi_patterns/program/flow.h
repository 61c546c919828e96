/* One rank's thread of control. It adds operations in rounds: those of a round run together, after the last round. */
#ifndef MPI_PATTERNS_PROGRAM_FLOW_H
#define MPI_PATTERNS_PROGRAM_FLOW_H

#include "mpi_patterns/schedule/builder.h"

typedef GNI_ARRAY(gnmpii_edge) gnmpii_edges;

/** Start as {.builder = ...}. Failures go to the builder. */
typedef struct gnmpii_flow {
    gnmpi_builder *builder;
    gnmpii_edges after;                  /* What the operations of this round wait for. */
    uint32_t round_begin;                /* The first of them. */
    uint32_t opening_begin, opening_end; /* The first round since gnmpii_flow_open; equal until it has ended. */
} gnmpii_flow;

GNI_INLINE gnmpii_op *gnmpii_flow_add(gnmpii_flow *flow, gnmpi_kind kind, double amount)
{
    gnmpi_builder *builder = flow->builder;
    uint32_t number = (uint32_t)builder->ops.count;
    const gnmpii_edge *after = flow->after.items;
    for (size_t i = 0, count = flow->after.count; i < count; i++)
        gnmpii_require(builder, number, gnmpii_edge_op(after[i]), gnmpii_edge_moment(after[i]));
    gnmpii_op *op = gnmpii_add(builder, kind);
    op->amount = amount;
    return op;
}

/** `peer` is a world rank. */
GNI_INLINE void gnmpii_flow_transfer(gnmpii_flow *flow, gnmpi_kind kind, int64_t bytes, int peer, int tag, int context)
{
    gnmpii_op *op = gnmpii_flow_add(flow, kind, (double)bytes);
    op->peer = peer;
    op->tag = tag;
    op->context = (uint16_t)context;
}

void gnmpii_flow_begin_rank(gnmpii_flow *flow, int rank);
/** A round without operations changes nothing. */
void gnmpii_flow_end_round(gnmpii_flow *flow);
/** A round of one computation. */
void gnmpii_flow_compute(gnmpii_flow *flow, double amount, bool in_flops);
/** Gathers what is awaited into one empty computation, so that a wide round after a wide round costs few edges. */
void gnmpii_flow_join(gnmpii_flow *flow);

/** Begins a call that may be detached. */
void gnmpii_flow_open(gnmpii_flow *flow);
/** Makes that call non-blocking: the flow goes on once its first round has started. What completes the call is
 *  appended to `completion`. */
void gnmpii_flow_detach(gnmpii_flow *flow, gnmpii_edges *completion);
/** Also waits for that part of `completion`. */
void gnmpii_flow_await(gnmpii_flow *flow, const gnmpii_edges *completion, size_t first, size_t count);

/** Takes back all operations, for a caller that only wanted to look at them. */
void gnmpii_flow_forget(gnmpii_flow *flow);

void gnmpii_flow_release(gnmpii_flow *flow);

#endif
