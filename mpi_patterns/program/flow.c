#include "mpi_patterns/program/flow.h"

#include <stdlib.h>

void gnmpii_flow_begin_rank(gnmpii_flow *flow, int rank)
{
    gnmpi_builder_begin_rank(flow->builder, rank);
    flow->after.count = 0;
}

static void follow(gnmpii_flow *flow, uint32_t begin, uint32_t end, gnmpi_moment moment)
{
    if (!GNI_RESERVE(flow->after, (size_t)(end - begin))) {
        gnmpii_fail_memory(flow->builder);
        return;
    }
    for (uint32_t op = begin; op < end; op++)
        flow->after.items[op - begin] = gnmpii_edge_to(op, moment);
    flow->after.count = end - begin;
}

void gnmpii_flow_end_round(gnmpii_flow *flow)
{
    uint32_t end = (uint32_t)flow->builder->ops.count;
    if (end == flow->round_begin)
        return;
    follow(flow, flow->round_begin, end, GNMPI_FINISHED);
    if (flow->opening_end == flow->opening_begin)
        flow->opening_end = end;
    flow->round_begin = end;
}

void gnmpii_flow_compute(gnmpii_flow *flow, double amount, bool in_flops)
{
    gnmpii_flow_add(flow, GNMPI_CALC, amount)->in_flops = in_flops;
    gnmpii_flow_end_round(flow);
}

void gnmpii_flow_join(gnmpii_flow *flow)
{
    if (flow->after.count > 1)
        gnmpii_flow_compute(flow, 0, false);
}

void gnmpii_flow_open(gnmpii_flow *flow)
{
    flow->opening_begin = flow->opening_end = flow->round_begin;
}

static void append(gnmpi_builder *builder, gnmpii_edges *to, const gnmpii_edges *from, size_t first, size_t count)
{
    if (!GNI_RESERVE(*to, to->count + count)) {
        gnmpii_fail_memory(builder);
        return;
    }
    for (size_t i = first; i < first + count; i++)
        to->items[to->count++] = from->items[i];
}

void gnmpii_flow_detach(gnmpii_flow *flow, gnmpii_edges *completion)
{
    if (flow->opening_end == flow->opening_begin)
        return;
    append(flow->builder, completion, &flow->after, 0, flow->after.count);
    follow(flow, flow->opening_begin, flow->opening_end, GNMPI_STARTED);
}

void gnmpii_flow_await(gnmpii_flow *flow, const gnmpii_edges *completion, size_t first, size_t count)
{
    append(flow->builder, &flow->after, completion, first, count);
}

void gnmpii_flow_forget(gnmpii_flow *flow)
{
    flow->builder->ops.count = flow->builder->dependencies.count = flow->after.count = 0;
    flow->round_begin = flow->opening_begin = flow->opening_end = 0;
}

void gnmpii_flow_release(gnmpii_flow *flow)
{
    free(flow->after.items);
}
