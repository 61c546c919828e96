/* Overlap from the outside of the MPI library.
 *
 * The machine says how long a message keeps a rank communicating: partly on its CPU, which is exposed, and partly in
 * flight. The calls give a window in which the flight took place, but not where in it. So whatever of the flight does
 * not fit into the window's time inside calls was hidden, and whatever does not fit into its computation was exposed.
 * Where the rank may have computed unseen, nothing is certainly exposed. */
#include "base/error.h"
#include "mpi_patterns/record/replay.h"
#include "mpi_patterns/run/cost.h"

#include <math.h>
#include <stdlib.h>

typedef gnmpii_recorded_operation operation;
typedef gnmpii_window window;

/* What a message asks of the rank at one of its ends. */
typedef struct demand {
    double cpu, flight;
    bool rendezvous;
} demand;

enum { REMEMBERED_COLLECTIVES = 256 };

typedef struct remembered {
    const operation *collective;
    demand asked;
} remembered;

typedef struct survey {
    const gnmpi_recording *recording;
    gnmpii_cost_model costs;
    gnmpi_program *scratch; /* Takes the messages of one collective at a time. */
    remembered
        collectives[REMEMBERED_COLLECTIVES]; /* Programs repeat a few, and each may have a message for every rank. */
} survey;

static double computation_in(const gnmpi_recording *recording, const operation *of, window span)
{
    return (double)gnmpii_computation_in(recording, of->rank, of->posted, span);
}

static demand demand_of(survey *self, double bytes, bool sends, bool inside_node)
{
    gnmpii_cost_model *costs = &self->costs;
    if (bytes != costs->bytes || inside_node != costs->inside_node)
        gnmpii_cost_model_look_up(costs, bytes, inside_node);
    const gnmpii_cost *cost = &costs->cost;
    bool by_cpu = costs->machine.progress == GNMPI_CPU;
    double streaming = gnmpii_span_length(GNMPII_STREAMING, cost);
    return (demand){.cpu = gnmpii_span_length(GNMPII_SENDING, cost) + (by_cpu && !sends ? streaming : 0),
                    .flight = (sends ? 0 : cost->latency) + (by_cpu ? 0 : streaming),
                    .rendezvous = cost->rendezvous};
}

/* Another thread can hide the CPU's part as well as the flight. */
static ifs_times bound_among_threads(const gnmpi_recording *recording, const operation *of, demand asked, window work)
{
    double length = (double)(work.end - work.begin), needed = fmin(asked.cpu + asked.flight, length);
    double hidden = fmax(0, needed - (length - computation_in(recording, of, work)));
    return (ifs_times){.hidden = hidden, .uncertain = needed - hidden, .concurrent = hidden};
}

/* The CPU's part fell within `work`, and the flight within `flight`. Where they have less room than the machine asks
 * for, the machine is wrong, and the recording is believed. */
static ifs_times bound(const gnmpi_recording *recording, const operation *of, demand asked, window work, window flight)
{
    const gnmpii_recorded_rank *rank = &recording->ranks[of->rank];
    if (rank->facts.threads > 1)
        return bound_among_threads(recording, of, asked, work);
    flight.end = gnmpii_later_time(flight.begin, flight.end);
    double length = (double)(flight.end - flight.begin), computing = computation_in(recording, of, flight);
    double inside = (double)(work.end - work.begin) - computation_in(recording, of, work);
    double polling = (double)gnmpii_time_within(recording, rank->polling, flight.begin, flight.end);
    double flying = fmin(asked.flight, length);
    double hidden = fmax(0, flying - (length - computing)), waited = fmax(0, flying - computing);
    double overhead = fmin(asked.cpu, inside - waited);
    double exposed = rank->facts.unseen_work ? 0 : fmax(0, waited - polling) + overhead;
    return (ifs_times){.hidden = hidden,
                       .exposed = exposed,
                       .uncertain = fmax(0, flying + overhead - hidden - exposed),
                       .concurrent = hidden};
}

static ifs_times bound_message(survey *self, const operation *own)
{
    const gnmpi_recording *recording = self->recording;
    const operation *other = &recording->operations.items[own->partner];
    bool sends = own->kind == GNMPII_SEND, one_clock = gnmpii_share_host(recording, own->rank, other->rank);
    demand asked = demand_of(self, (double)own->bytes, sends, one_clock);
    const operation *send = sends ? own : other;
    window life = gnmpii_life_of(recording, own), flight = life;
    int64_t flying = (int64_t)ceil(fmin(asked.flight, 0x1p60));

    if (asked.rendezvous && one_clock) {
        /* It needs both ends. */
        flight.begin = gnmpii_later_time(life.begin, gnmpii_life_of(recording, other).begin);
    } else if (!asked.rendezvous && (sends || one_clock)) {
        /* It leaves with its call, whatever the receiver is doing. */
        const gnmpii_recorded_call *call = &recording->calls.items[send->posted];
        flight = (window){call->begin, sends ? call->end + flying : gnmpii_earlier_time(call->end + flying, life.end)};
    } else if (!asked.rendezvous) {
        /* The sender's clock says nothing here. A message that the receive did not last for was under way before. */
        flight.begin = gnmpii_earlier_time(life.begin, life.end - flying);
    }
    window work = {gnmpii_earlier_time(life.begin, flight.begin), gnmpii_later_time(life.end, flight.end)};
    return bound(recording, own, asked, work, flight);
}

/* Only its origin sees it, and so answers for the whole way. */
static ifs_times bound_one_sided(survey *self, const operation *own)
{
    bool one_host = gnmpii_share_host(self->recording, own->rank, gnmpii_peer_of(self->recording, own));
    window life = gnmpii_life_of(self->recording, own);
    return bound(self->recording, own, demand_of(self, (double)own->bytes, false, one_host), life, life);
}

static demand demand_of_collective(survey *self, const operation *own)
{
    gnmpii_flow *flow = &self->scratch->flow;
    gnmpii_add_recorded_collective(self->scratch, self->recording, own);
    demand sum = {0};
    for (size_t i = 0; i < flow->builder->ops.count; i++) {
        const gnmpii_op *part = &flow->builder->ops.items[i];
        if (part->kind == GNMPI_CALC)
            continue;
        demand asked = demand_of(self, part->amount, part->kind == GNMPI_SEND,
                                 gnmpii_share_host(self->recording, own->rank, (uint32_t)part->peer));
        sum.cpu += asked.cpu;
        sum.flight += asked.flight;
    }
    gnmpii_flow_forget(flow);
    return sum;
}

static bool are_alike(const operation *a, const operation *b)
{
    return a->rank == b->rank && a->comm == b->comm && a->tag == b->tag && a->peer == b->peer && a->bytes == b->bytes &&
           a->sizes == b->sizes && a->mode == b->mode && a->combined_by == b->combined_by &&
           a->element_bytes == b->element_bytes;
}

static ifs_times bound_collective(survey *self, const operation *own)
{
    uint32_t hash =
        gni_hash_bits((uint64_t)own->bytes << 32 | (own->comm << 16 ^ (uint32_t)own->peer << 5 ^ (uint32_t)own->tag));
    remembered *known = &self->collectives[hash % REMEMBERED_COLLECTIVES];
    if (known->collective == NULL || !are_alike(known->collective, own))
        *known = (remembered){own, demand_of_collective(self, own)};
    window life = gnmpii_life_of(self->recording, own);
    return bound(self->recording, own, known->asked, life, life);
}

static ifs_times bound_operation(survey *self, const operation *own)
{
    return own->kind == GNMPII_COLLECTIVE ? bound_collective(self, own)
           : gnmpii_is_one_sided(own)     ? bound_one_sided(self, own)
                                          : bound_message(self, own);
}

/* A call that is not modelled, or whose partner is missing, may have communicated all the time. */
static ifs_times bound_call(survey *self, uint32_t number)
{
    const gnmpi_recording *recording = self->recording;
    const gnmpii_recorded_call *call = &recording->calls.items[number];
    ifs_times times = {0};
    for (uint32_t i = gnmpii_first_operation(recording, number); i < call->operations_end; i++) {
        const operation *own = &recording->operations.items[i];
        if (own->matched && own->kind != GNMPII_PROBE)
            times = ifs_add_times(times, bound_operation(self, own));
    }
    if (gnmpii_call_is_unknown(recording, number))
        times.uncertain += fmax(GNMPII_LEAST_UNKNOWN, (double)(call->end - call->begin) - ifs_communication(times));
    return times;
}

static double computation_of(const gnmpi_recording *recording, const gnmpii_recorded_rank *rank)
{
    if (rank->facts.threads > 1)
        return (double)gnmpii_time_within(recording, rank->working, INT64_MIN, INT64_MAX);
    return rank->first_call < rank->end_call ? (double)recording->calls.items[rank->end_call - 1].computed : 0;
}

static ifs_times bound_rank(survey *self, const gnmpii_recorded_rank *rank, ifs_times *sites)
{
    ifs_times sum = {.computation = computation_of(self->recording, rank)};
    for (uint32_t call = rank->first_call; call < rank->end_call && !gnmpi_program_failed(self->scratch); call++) {
        ifs_times times = bound_call(self, call), *site = &sites[self->recording->calls.items[call].site];
        *site = ifs_add_times(*site, times);
        sum = ifs_add_times(sum, times);
    }
    if (rank->unfinished_site != GNMPII_NONE) {
        sites[rank->unfinished_site].uncertain += GNMPII_LEAST_UNKNOWN;
        sum.uncertain += GNMPII_LEAST_UNKNOWN;
    }
    return sum;
}

gn_status gnmpi_recording_overlap(const gnmpi_recording *recording, const gnmpi_machine *machine, ifs_times *ranks,
                                  ifs_times *sites, gn_error *error)
{
    gn_status status = gnmpi_machine_check(machine, error);
    if (status != GN_OK)
        return status;
    survey self = {recording, gnmpii_cost_model_for(machine, 0), .scratch = gnmpi_program_create(recording->run.ranks)};
    if (self.scratch != NULL)
        gnmpii_use_library(self.scratch, recording->library);
    for (size_t site = 0; site < recording->sites.count; site++)
        sites[site] = (ifs_times){0};
    for (int rank = 0; rank < recording->run.ranks; rank++) {
        gnmpi_begin_rank(self.scratch, rank);
        ranks[rank] = bound_rank(&self, &recording->ranks[rank], sites);
    }
    gnmpi_schedule *empty;
    status = gnmpi_program_finish(self.scratch, &empty, error);
    gnmpi_schedule_destroy(empty);
    return status;
}
