/* Overlap from the outside of the MPI library.
 *
 * The machine says how long a message keeps a rank communicating: partly on its CPU, which is exposed, and partly in
 * flight. The calls give a window in which the flight took place, but not where in it. So whatever of the flight does
 * not fit into the window's time inside calls was hidden, and whatever does not fit into its computation was exposed.
 */
#include "base/error.h"
#include "mpi_patterns/record/recording.h"
#include "mpi_patterns/run/cost.h"

#include <math.h>
#include <stdlib.h>

typedef gnmpii_recorded_operation operation;

/* What a message asks of the rank at one of its ends. */
typedef struct demand {
    double cpu, flight;
    bool rendezvous;
} demand;

typedef struct window {
    int64_t begin, end;
} window;

typedef struct survey {
    const gnmpi_recording *recording;
    gnmpii_cost_model costs;
    gnmpi_schedule *schedule; /* For the messages that collectives consist of. */
    gnmpii_parts *parts;
} survey;

static int64_t earlier(int64_t a, int64_t b)
{
    return a < b ? a : b;
}

static int64_t later(int64_t a, int64_t b)
{
    return a > b ? a : b;
}

static bool share_host(const gnmpi_recording *recording, uint32_t a, uint32_t b)
{
    return recording->ranks[a].host == recording->ranks[b].host;
}

/* How long the rank had computed by that time. The search widens from a call that is close to it. */
static int64_t computed_by(const gnmpi_recording *recording, const operation *near, int64_t time)
{
    const gnmpii_recorded_rank *rank = &recording->ranks[near->rank];
    const gnmpii_recorded_call *calls = recording->calls.items;
    int64_t low = near->posted, high = low + 1; /* The last call to begin by then is in [low, high). */
    for (int64_t step = 1; low > rank->first_call && calls[low].begin > time; step *= 2)
        low = later(low - step, rank->first_call);
    for (int64_t step = 1; high < rank->end_call && calls[high].begin <= time; step *= 2)
        high = earlier(high + step, rank->end_call);
    while (high - low > 1) {
        int64_t middle = low + (high - low) / 2;
        *(calls[middle].begin <= time ? &low : &high) = middle;
    }
    return calls[low].computed + (high < rank->end_call ? later(time - calls[low].end, 0) : 0);
}

static double computation_in(const gnmpi_recording *recording, const operation *of, window span)
{
    return (double)(computed_by(recording, of, span.end) - computed_by(recording, of, span.begin));
}

/* From the call that posted it to the one that saw it done, or else to the rank's last. */
static window life_of(const gnmpi_recording *recording, const operation *of)
{
    uint32_t last = of->done != GNMPII_NONE ? of->done : recording->ranks[of->rank].end_call - 1;
    return (window){recording->calls.items[of->posted].begin, recording->calls.items[last].end};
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

/* The CPU's part fell within `work`, and the flight within `flight`. Where they have less room than the machine asks
 * for, the machine is wrong, and the recording is believed. */
static ifs_times bound(const gnmpi_recording *recording, const operation *of, demand asked, window work, window flight)
{
    flight.end = later(flight.begin, flight.end);
    double length = (double)(flight.end - flight.begin), computing = computation_in(recording, of, flight);
    double inside = (double)(work.end - work.begin) - computation_in(recording, of, work);
    double flying = fmin(asked.flight, length);
    double hidden = fmax(0, flying - (length - computing)), exposed = fmax(0, flying - computing);
    return (ifs_times){.hidden = hidden,
                       .exposed = exposed + fmin(asked.cpu, inside - exposed),
                       .uncertain = fmax(0, flying - hidden - exposed),
                       .concurrent = hidden};
}

static ifs_times bound_message(survey *self, const operation *own)
{
    const gnmpi_recording *recording = self->recording;
    const operation *other = &recording->operations.items[own->partner];
    bool sends = own->kind == GNMPII_ENTRY_SEND, one_clock = share_host(recording, own->rank, other->rank);
    demand asked = demand_of(self, (double)own->bytes, sends, one_clock);
    const operation *send = sends ? own : other;
    window life = life_of(recording, own), flight = life;
    int64_t flying = (int64_t)ceil(fmin(asked.flight, 0x1p60));

    if (asked.rendezvous && one_clock) {
        /* It needs both ends. */
        flight.begin = later(life.begin, life_of(recording, other).begin);
    } else if (!asked.rendezvous && (sends || one_clock)) {
        /* It leaves with its call, whatever the receiver is doing. */
        const gnmpii_recorded_call *call = &recording->calls.items[send->posted];
        flight = (window){call->begin, sends ? call->end + flying : earlier(call->end + flying, life.end)};
    } else if (!asked.rendezvous) {
        /* The sender's clock says nothing here. A message that the receive did not last for was under way before. */
        flight.begin = earlier(life.begin, life.end - flying);
    }
    window work = {earlier(life.begin, flight.begin), later(life.end, flight.end)};
    return bound(recording, own, asked, work, flight);
}

static ifs_times bound_collective(survey *self, const operation *own, gnmpii_parts parts)
{
    demand sum = {0};
    for (uint32_t i = parts.first; i < parts.end; i++) {
        gnmpi_operation part = gnmpi_schedule_operation(self->schedule, i);
        if (part.kind == GNMPI_CALC)
            continue;
        demand asked = demand_of(self, part.amount, part.kind == GNMPI_SEND,
                                 share_host(self->recording, own->rank, (uint32_t)part.peer));
        sum.cpu += asked.cpu;
        sum.flight += asked.flight;
    }
    window life = life_of(self->recording, own);
    return bound(self->recording, own, sum, life, life);
}

static void add_up(survey *self, ifs_times *ranks, ifs_times *sites)
{
    const gnmpi_recording *recording = self->recording;
    for (size_t site = 0; site < recording->sites.count; site++)
        sites[site] = (ifs_times){0};
    for (int rank = 0; rank < recording->run.ranks; rank++) {
        const gnmpii_recorded_rank *own = &recording->ranks[rank];
        bool ran = own->first_call < own->end_call;
        ranks[rank] = (ifs_times){.computation = ran ? (double)recording->calls.items[own->end_call - 1].computed : 0};
    }
    for (size_t i = 0; i < recording->operations.count; i++) {
        const operation *own = &recording->operations.items[i];
        if (!own->matched)
            continue;
        ifs_times times = own->kind == GNMPII_ENTRY_COLLECTIVE ? bound_collective(self, own, self->parts[i])
                                                               : bound_message(self, own);
        ifs_times *site = &sites[recording->calls.items[own->posted].site];
        *site = ifs_add_times(*site, times);
        ranks[own->rank] = ifs_add_times(ranks[own->rank], times);
    }
}

gn_status gnmpi_recording_overlap(const gnmpi_recording *recording, const gnmpi_machine *machine, ifs_times *ranks,
                                  ifs_times *sites, gn_error *error)
{
    gn_status status = gnmpi_machine_check(machine, error);
    if (status != GN_OK)
        return status;
    survey self = {recording, .costs = gnmpii_cost_model_for(machine, 0)};
    self.parts = calloc(recording->operations.count + 1, sizeof *self.parts);
    if (self.parts == NULL)
        return gni_fail_memory(error);
    if (recording->run.tally.collectives > 0)
        status = gnmpii_replay(recording, NULL, self.parts, &self.schedule, error);
    if (status == GN_OK)
        add_up(&self, ranks, sites);
    gnmpi_schedule_destroy(self.schedule);
    free(self.parts);
    return status;
}
