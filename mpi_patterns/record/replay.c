/* A recording as a schedule. The gaps between calls are its computation. The time inside calls is left for the machine
 * to decide, and so is the time spent polling.
 *
 * A schedule has only sends and receives, so the rest is made of them. A synchronous send waits for an empty reply. A
 * probe waits for an empty notice that goes ahead of its message. The target of a one-sided transfer stands ready to
 * answer from the start. */
#include "mpi_patterns/record/replay.h"

#include "base/error.h"

#include <stdlib.h>

typedef gnmpii_recorded_operation operation;

/* The first communicator's messages have context 0, and those of the others come after these. In these, the tag is the
 * number of the meeting or of the send, so that nothing else can match. */
enum { COLLECTIVES = 1, PAIRED, REPLIES, NOTICES };

/* A receive that owes a reply. */
typedef struct debt {
    uint32_t receive; /* In the schedule. */
    uint32_t send;    /* In the recording. */
} debt;

typedef struct replay {
    const gnmpi_recording *recording;
    gnmpi_program *program;
    gnmpii_flow *flow;
    gnmpi_request *requests; /* By operation. */

    /* The current rank's. */
    GNI_ARRAY(gnmpii_edges) threads; /* What each waits for. The flow has that of `thread`. */
    uint32_t thread;
    GNI_ARRAY(debt) debts;
} replay;

static const operation *operation_at(const replay *self, uint32_t number)
{
    return &self->recording->operations.items[number];
}

static void locate(replay *self, uint32_t call, const char *name)
{
    const gnmpi_call_site *site = &self->recording->sites.items[self->recording->calls.items[call].site];
    gnmpi_builder_set_source(self->flow->builder, site->origin, name != NULL ? name : site->function);
}

/* Collectives */

/* MPI libraries return at once from one that has no data. */
static bool is_empty(const gnmpi_call *call)
{
    return call->bytes == 0 && call->counts == NULL && call->kind != GNMPI_BARRIER;
}

void gnmpii_add_recorded_collective(gnmpi_program *program, const gnmpi_recording *recording, const operation *own)
{
    const gnmpii_recorded_comm *comm = &recording->comms.items[own->comm];
    gnmpi_call call = {(gnmpi_collective_kind)own->tag, .root = own->peer, .bytes = own->bytes};
    if (own->sizes != GNMPII_NONE)
        call.counts = recording->sizes.items + own->sizes;
    if (call.counts != NULL && call.kind == GNMPI_ALLTOALLV)
        call.recv_counts = call.counts + comm->size;
    gnmpii_flow_open(&program->flow);
    if (!is_empty(&call))
        gnmpii_add_collective(program, &call,
                              (gnmpii_exchange){.me = gnmpii_rank_in(comm, (int)own->rank),
                                                .size = comm->size,
                                                .members = comm->members,
                                                .tag = (int)own->partner,
                                                .context = COLLECTIVES});
}

/* Messages */

static bool involves_threads(const replay *self, const operation *own)
{
    const gnmpii_recorded_rank *ranks = self->recording->ranks;
    return ranks[own->rank].facts.threads > 1 || ranks[gnmpii_peer_of(self->recording, own)].facts.threads > 1;
}

/* Threads may post in another order than they did, so their messages are kept to the partners that they had. */
static void add_message(replay *self, gnmpi_kind kind, uint32_t send_number, int peer)
{
    const operation *send = operation_at(self, send_number);
    uint32_t context = send->comm > 0 ? NOTICES + send->comm : 0;
    bool keeps_tag = send->traffic == 0 && context <= GNMPI_MAX_CONTEXT && !involves_threads(self, send);
    gnmpii_flow_transfer(self->flow, kind, send->bytes, peer, keeps_tag ? send->tag : (int)send_number,
                         keeps_tag ? (int)context : PAIRED);
}

static void owe_reply(replay *self, uint32_t send)
{
    if (!GNI_PUSH(self->debts, (debt){(uint32_t)self->flow->builder->ops.count - 1, send}))
        gnmpii_fail_memory(self->flow->builder);
}

static int64_t bytes_if(const operation *own, gnmpii_operation_kind kind)
{
    return own->kind == kind ? own->bytes : 0;
}

/* Adds anything but a collective to the current round. */
static void add_transfer(replay *self, uint32_t number)
{
    const operation *own = operation_at(self, number);
    int peer = (int)gnmpii_peer_of(self->recording, own);
    if (own->kind == GNMPII_RECEIVE) {
        add_message(self, GNMPI_RECV, own->partner, peer);
        if (operation_at(self, own->partner)->synchronous)
            owe_reply(self, own->partner);
    } else if (own->kind == GNMPII_PROBE) {
        gnmpii_flow_transfer(self->flow, GNMPI_RECV, 0, peer, (int)own->partner, NOTICES);
    } else if (own->kind == GNMPII_SEND) {
        if (own->probed)
            gnmpii_flow_transfer(self->flow, GNMPI_SEND, 0, peer, (int)number, NOTICES);
        add_message(self, GNMPI_SEND, number, peer);
    } else {
        gnmpii_flow_transfer(self->flow, GNMPI_SEND, bytes_if(own, GNMPII_PUT), peer, (int)number, PAIRED);
    }
    if (own->synchronous || gnmpii_is_one_sided(own))
        gnmpii_flow_transfer(self->flow, GNMPI_RECV, bytes_if(own, GNMPII_GET), peer, (int)number, REPLIES);
}

/* What the library does for other ranks without being called. No thread waits for it. */
static void add_answers(replay *self, const gnmpii_recorded_rank *rank)
{
    gnmpii_flow *flow = self->flow;
    flow->after.count = 0;
    for (uint32_t i = rank->first_incoming; i != GNMPII_NONE; i = operation_at(self, i)->partner) {
        const operation *incoming = operation_at(self, i);
        locate(self, incoming->posted, NULL);
        gnmpii_flow_transfer(flow, GNMPI_RECV, bytes_if(incoming, GNMPII_PUT), (int)incoming->rank, (int)i, PAIRED);
        owe_reply(self, i);
    }
    for (size_t i = 0; i < self->debts.count; i++) {
        debt owed = self->debts.items[i];
        const operation *asking = operation_at(self, owed.send);
        locate(self, asking->posted, NULL);
        gnmpii_require(flow->builder, (uint32_t)flow->builder->ops.count, owed.receive, GNMPI_FINISHED);
        gnmpii_flow_transfer(flow, GNMPI_SEND, bytes_if(asking, GNMPII_GET), (int)asking->rank, (int)owed.send,
                             REPLIES);
    }
    self->debts.count = 0;
    gnmpii_flow_end_round(flow);
}

/* Calls */

/* Where threads sent alike messages at once, the recording does not say which went where. A thread never waits for a
 * partner that came only after it had finished, so no guess can make a deadlock. */
static bool may_wait_for(const replay *self, const operation *own)
{
    const gnmpi_recording *recording = self->recording;
    if (own->kind == GNMPII_COLLECTIVE || gnmpii_is_one_sided(own) || !involves_threads(self, own))
        return true;
    const operation *other = operation_at(self, own->partner);
    return !gnmpii_share_host(recording, own->rank, other->rank) ||
           recording->calls.items[other->posted].begin <= recording->calls.items[own->done].end;
}

static bool holds_its_call(const replay *self, const operation *own)
{
    return own->matched && own->mode == GNMPII_BLOCKING && may_wait_for(self, own);
}

static void start(replay *self, uint32_t number)
{
    const operation *own = operation_at(self, number);
    if (own->kind == GNMPII_COLLECTIVE) {
        gnmpii_add_recorded_collective(self->program, self->recording, own);
    } else {
        gnmpii_flow_open(self->flow);
        add_transfer(self, number);
        gnmpii_flow_end_round(self->flow);
    }
    if (!holds_its_call(self, own))
        self->requests[number] = gnmpii_detach(self->program);
}

/* The blocking transfers of one call run together. */
static void replay_operations(replay *self, uint32_t first, uint32_t end)
{
    for (uint32_t i = first; i < end; i++)
        if (operation_at(self, i)->matched && !holds_its_call(self, operation_at(self, i)))
            start(self, i);
    for (uint32_t i = first; i < end; i++)
        if (operation_at(self, i)->kind != GNMPII_COLLECTIVE && holds_its_call(self, operation_at(self, i)))
            add_transfer(self, i);
    gnmpii_flow_end_round(self->flow);
    for (uint32_t i = first; i < end; i++)
        if (operation_at(self, i)->kind == GNMPII_COLLECTIVE && holds_its_call(self, operation_at(self, i)))
            start(self, i);
}

/* Waits for what the call completed: either that which it had started itself, or the rest. */
static void await(replay *self, uint32_t call, bool started_here)
{
    const gnmpi_recording *recording = self->recording;
    for (uint32_t i = gnmpii_first_completion(recording, call); i < recording->calls.items[call].completions_end; i++) {
        uint32_t number = recording->completions.items[i];
        const operation *own = operation_at(self, number);
        if (own->matched && (own->posted == call) == started_here && may_wait_for(self, own))
            gnmpi_wait(self->program, self->requests[number]);
    }
}

/* With several threads, each computes on a CPU of its own, and leaves the first to the library. */
static void compute(replay *self, const gnmpii_recorded_rank *rank, uint32_t call, int64_t time)
{
    if (time <= 0)
        return;
    locate(self, call, "compute");
    uint32_t cpu = rank->facts.threads > 1 ? 1 + self->thread % GNMPI_MAX_UNIT : 0;
    gnmpii_flow_add(self->flow, GNMPI_CALC, (double)time)->cpu = (uint8_t)cpu;
    gnmpii_flow_end_round(self->flow);
}

/* What a call takes on any machine. */
static int64_t fixed_time(const gnmpi_recording *recording, uint32_t number)
{
    const gnmpii_recorded_call *call = &recording->calls.items[number];
    if (call->flavour != GNMPII_CALL_LOCAL)
        return call->flavour == GNMPII_CALL_UNMODELLED ? call->end - call->begin : 0;
    uint32_t first = gnmpii_first_operation(recording, number);
    if (first == call->operations_end)
        return gnmpii_first_completion(recording, number) == call->completions_end ? call->end - call->begin : 0;
    const operation *own = &recording->operations.items[first];
    return own->kind == GNMPII_COLLECTIVE && own->matched ? recording->meetings.items[own->partner].own_time : 0;
}

/* Threads */

static void switch_thread(replay *self, uint32_t thread)
{
    self->threads.items[self->thread] = self->flow->after;
    self->flow->after = self->threads.items[thread];
    self->threads.items[thread] = (gnmpii_edges){0};
    self->thread = thread;
}

/* Gives how long the thread computes before the call. A new thread sets out from the call before, if that had returned,
 * and otherwise from the start of the run. */
static int64_t enter_thread(replay *self, const gnmpii_recorded_rank *rank, uint32_t number)
{
    const gnmpii_recorded_call *calls = self->recording->calls.items, *call = &calls[number];
    const gnmpii_edges *before = &self->threads.items[self->thread];
    if (call->thread != self->thread)
        switch_thread(self, call->thread);
    if (call->previous != GNMPII_NONE)
        return call->begin - calls[call->previous].end;
    if (number == rank->first_call || call[-1].end > call->begin)
        return call->begin - calls[rank->first_call].end;
    gnmpii_flow_await(self->flow, before, 0, before->count);
    return call->begin - call[-1].end;
}

static void release_threads(replay *self)
{
    for (size_t i = 0; i < self->threads.count; i++)
        free(self->threads.items[i].items);
    self->threads.count = self->thread = 0;
}

static void replay_rank(replay *self, const gnmpii_recorded_rank *rank)
{
    const gnmpi_recording *recording = self->recording;
    for (int thread = 0; thread < rank->facts.threads; thread++)
        if (!GNI_PUSH(self->threads, (gnmpii_edges){0}))
            gnmpii_fail_memory(self->flow->builder);
    for (uint32_t call = rank->first_call; call < rank->end_call && !gnmpi_program_failed(self->program); call++) {
        uint32_t first = gnmpii_first_operation(recording, call), end = recording->calls.items[call].operations_end;
        int64_t gap = enter_thread(self, rank, call), fixed = fixed_time(recording, call);
        compute(self, rank, call, gap + (first == end ? fixed : 0));
        await(self, call, false);
        if (first == end)
            continue;
        locate(self, call, NULL);
        replay_operations(self, first, end);
        await(self, call, true);
        compute(self, rank, call, fixed);
    }
    add_answers(self, rank);
    release_threads(self);
}

gn_status gnmpi_recording_schedule(const gnmpi_recording *recording, const char *algorithms, gnmpi_schedule **out,
                                   gn_error *error)
{
    replay self = {recording, .program = gnmpi_program_create(recording->run.ranks)};
    if (self.program == NULL)
        return gnmpi_program_finish(NULL, out, error);
    self.flow = &self.program->flow;
    self.requests = calloc(recording->operations.count + 1, sizeof *self.requests);
    if (self.requests == NULL)
        gnmpii_fail_memory(self.flow->builder);
    gnmpi_choose_algorithms(self.program, algorithms);
    for (int rank = 0; rank < recording->run.ranks && !gnmpi_program_failed(self.program); rank++) {
        gnmpi_begin_rank(self.program, rank);
        replay_rank(&self, &recording->ranks[rank]);
    }
    free(self.requests);
    free(self.threads.items);
    free(self.debts.items);
    gn_status status = gnmpi_program_finish(self.program, out, error);
    if (status == GN_OK)
        (*out)->recorded_time = recording->run.time;
    return status;
}
