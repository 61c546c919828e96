/* How long things take, and the trail that says why each instant of a run is when it is. */
#ifndef MPI_PATTERNS_RUN_COST_H
#define MPI_PATTERNS_RUN_COST_H

#include "base/compiler.h"
#include "base/splitmix.h"
#include "mpi_patterns/schedule/schedule.h"

#include <gnet/mpi/run.h>

/** An operation's estimated times. A computation has only `work`, or `overhead` if it is the library's, and a message
 *  all the others. */
typedef struct gnmpii_cost {
    double work;
    double latency, overhead, gap, byte_gap, byte_overhead; /* L, o, g, nG and nO, for n bytes after the first. */
    double hop_latency, occupancy;                          /* On a topology. A link is taken for all the bytes. */
    double stretch;                                         /* Actual over estimated. */
    bool rendezvous;
} gnmpii_cost;

typedef struct gnmpii_cost_model {
    gnmpi_machine machine;
    uint64_t seed;
    bool tells_nodes_apart;
    /* The last message's, since most are like the one before. */
    double bytes;
    bool inside_node;
    gnmpii_cost cost;
} gnmpii_cost_model;

gnmpii_cost_model gnmpii_cost_model_for(const gnmpi_machine *machine, uint64_t seed);
/** Whether no message can overtake another on its way. */
bool gnmpii_cost_model_keeps_order(const gnmpii_cost_model *costs);
bool gnmpii_cost_model_always_has_overhead(const gnmpii_cost_model *costs);
void gnmpii_cost_model_look_up(gnmpii_cost_model *costs, double bytes, bool inside_node);

GNI_INLINE double gnmpii_stretch(const gnmpii_cost_model *costs, double delay, uint32_t number)
{
    /* It depends only on the seed and the number, so an operation's cost can be asked for again. */
    double jitter = costs->machine.jitter;
    return jitter > 0 ? 1 + delay + jitter * gni_splitmix_fraction(costs->seed, number) : 1 + delay;
}

GNI_INLINE gnmpii_cost gnmpii_calc_cost(const gnmpii_cost_model *costs, const gnmpii_op *calc, uint32_t number)
{
    if (GNI_UNLIKELY(calc->purpose != GNMPII_OWN_WORK))
        return (gnmpii_cost){.overhead = calc->amount, .stretch = 1};
    return (gnmpii_cost){.work = calc->in_flops ? calc->amount * 1e9 / costs->machine.flops : calc->amount,
                         .stretch = gnmpii_stretch(costs, costs->machine.delay_comp, number)};
}

/** Valid until the next call. */
GNI_INLINE const gnmpii_cost *gnmpii_message_cost(gnmpii_cost_model *costs, const gnmpii_op *send, uint32_t number,
                                                  uint32_t rank)
{
    uint32_t per_node = (uint32_t)costs->machine.ranks_per_node;
    bool inside_node = costs->tells_nodes_apart && rank / per_node == (uint32_t)send->peer / per_node;
    if (GNI_UNLIKELY(send->amount != costs->bytes || inside_node != costs->inside_node))
        gnmpii_cost_model_look_up(costs, send->amount, inside_node);
    costs->cost.stretch = gnmpii_stretch(costs, costs->machine.delay_comm, number);
    return &costs->cost;
}

/** A stretch of time that one operation accounts for. */
typedef enum gnmpii_span {
    GNMPII_COMPUTING,
    GNMPII_CALLING,      /* Until the first byte can leave. */
    GNMPII_SENDING,      /* The sender's whole overhead. */
    GNMPII_INJECTING,    /* Until the last byte has left. */
    GNMPII_SENDER_GAP,   /* Until the NIC can send again. */
    GNMPII_FLYING,       /* This and the rest pass on the receiver's side. */
    GNMPII_ARRIVING,     /* CALLING, then FLYING. */
    GNMPII_STREAMING,    /* From the first byte until the CPU can take the message without ever waiting for more. */
    GNMPII_RECEIVING,    /* The receiver's whole overhead. */
    GNMPII_PULLING,      /* STREAMING, then RECEIVING. */
    GNMPII_RECEIVER_GAP, /* Until the NIC can receive again. */
    GNMPII_HOPPING,      /* The first byte crosses a link. The last link of a route is FLYING. */
    GNMPII_OCCUPYING,    /* Until the link can take another message. */
} gnmpii_span;

/** A span's estimated length, part by part. Gives the sum. */
GNI_INLINE double gnmpii_span_parts(gnmpii_span span, const gnmpii_cost *cost, double parts[GNMPI_PARTS])
{
    /* Adding -0.0 changes no number, so the compiler drops the parts that a span does not have. */
    const double none = -0.0;
    bool calls = span == GNMPII_CALLING || span == GNMPII_ARRIVING;
    bool copies = span == GNMPII_SENDING || span == GNMPII_RECEIVING || span == GNMPII_PULLING;
    bool gaps = span == GNMPII_SENDER_GAP || span == GNMPII_RECEIVER_GAP;
    bool streams = span == GNMPII_STREAMING || span == GNMPII_PULLING;
    bool flies = span == GNMPII_FLYING || span == GNMPII_ARRIVING;
    double excess = cost->byte_gap > cost->byte_overhead ? cost->byte_gap - cost->byte_overhead : 0;
    parts[GNMPI_PART_COMPUTATION] = span == GNMPII_COMPUTING ? cost->work : none;
    parts[GNMPI_PART_OVERHEAD] = calls ? cost->overhead : copies ? cost->overhead + cost->byte_overhead : none;
    parts[GNMPI_PART_LATENCY] = flies ? cost->latency : span == GNMPII_HOPPING ? cost->hop_latency : none;
    parts[GNMPI_PART_BANDWIDTH] = gaps || span == GNMPII_INJECTING ? cost->byte_gap
                                  : streams                        ? excess
                                  : span == GNMPII_OCCUPYING       ? cost->occupancy
                                                                   : none;
    parts[GNMPI_PART_WAITING] = gaps ? cost->gap : none;
    return parts[0] + parts[1] + parts[2] + parts[3] + parts[4];
}

GNI_INLINE double gnmpii_span_length(gnmpii_span span, const gnmpii_cost *cost)
{
    double parts[GNMPI_PARTS];
    return gnmpii_span_parts(span, cost, parts);
}

/** The end of a span: the number of the trail's entry at which it began, then GNMPII_SPAN_BITS that name it. The start
 *  of the run is 0. */
typedef uint32_t gnmpii_cause;
enum { GNMPII_SPAN_BITS = 4, GNMPII_MAX_TRAIL = 1 << (32 - GNMPII_SPAN_BITS) };

/** An operation took a step, at the instant that `cause` brought about. Following the causes gives the critical path.
 */
typedef struct gnmpii_trail_entry {
    gnmpii_cause cause;
    uint32_t op;
} gnmpii_trail_entry;

typedef struct gnmpii_instant {
    double time;
    gnmpii_cause cause;
} gnmpii_instant;

GNI_INLINE gnmpii_span gnmpii_span_of(gnmpii_cause cause)
{
    return (gnmpii_span)(cause & ((1U << GNMPII_SPAN_BITS) - 1));
}

GNI_INLINE gnmpii_instant gnmpii_later(gnmpii_instant a, gnmpii_instant b)
{
    return b.time > a.time ? b : a;
}

#endif
