/* A recording as a schedule. The gaps between calls are its computation. The time inside calls is left for the machine
 * to decide, and so is the time spent polling.
 *
 * A schedule has only sends and receives, so the rest is made of them. A synchronous send waits for an empty reply. A
 * probe waits for an empty notice that goes ahead of its message. The target of a one-sided transfer stands ready to
 * answer from the start. */
#include "mpi_patterns/record/replay.h"

#include "base/error.h"
#include "mpi_patterns/record/threads.h"

#include <stdlib.h>

typedef gnmpii_recorded_operation operation;

/* The first communicator's messages have context 0, and those of the others come after these. In these, the tag is the
 * number of the meeting or of the send, so that nothing else can match. */
enum { COLLECTIVES = 1, PAIRED, REPLIES, NOTICES };

/* Calls take place on the first CPU, and so does the computation of a rank that has one thread. */
enum { UNAIDED_CPU = 1, FIRST_THREAD_CPU, THREAD_CPUS = GNMPI_MAX_UNIT + 1 - FIRST_THREAD_CPU };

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
    gnmpii_thread_plan plan;

    /* The current rank's. */
    const gnmpii_recorded_rank *rank;
    gnmpii_edges returns; /* With several threads, by call: the moment at which it returns, or GNMPII_NONE. */
    GNI_ARRAY(debt) debts;
} replay;

static const operation *operation_at(const replay *self, uint32_t number)
{
    return &self->recording->operations.items[number];
}

static void locate_site(replay *self, uint32_t number, const char *name)
{
    const gnmpi_call_site *site = &self->recording->sites.items[number];
    gnmpi_builder_set_source(self->flow->builder, site->origin, name != NULL ? name : site->function);
}

static void locate(replay *self, uint32_t call, const char *name)
{
    locate_site(self, self->recording->calls.items[call].site, name);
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
    /* All members must come to the same algorithm, whatever their files say. */
    const operation *first = &recording->operations.items[recording->meetings.items[own->partner].first];
    gnmpi_call call = {(gnmpi_collective_kind)own->tag, .root = own->peer, .bytes = own->bytes,
                       .combined_by = first->combined_by, .element_bytes = first->element_bytes};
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
                                                .context = COLLECTIVES,
                                                .is_nonblocking = first->mode != GNMPII_BLOCKING});
}

/* Messages */

/* Threads may post in another order than they did, so their messages are kept to the partners that they had. */
static void add_message(replay *self, gnmpi_kind kind, uint32_t send_number, int peer)
{
    const operation *send = operation_at(self, send_number);
    uint32_t context = send->comm > 0 ? NOTICES + send->comm : 0;
    bool keeps_tag =
        send->traffic == 0 && context <= GNMPI_MAX_CONTEXT && !gnmpii_involves_threads(self->recording, send);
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

/* One end of a request or of its reply. What needs no call of its target runs beside that rank's computation. A message
 * arrives on the CPU that it left. */
static void add_leg(replay *self, gnmpi_kind kind, uint32_t number, int peer, int context)
{
    const operation *own = operation_at(self, number);
    gnmpi_builder *builder = self->flow->builder;
    gnmpii_flow_transfer(self->flow, kind, bytes_if(own, context == PAIRED ? GNMPII_PUT : GNMPII_GET), peer,
                         (int)number, context);
    if (self->recording->comms.items[own->comm].needs_no_target && !gnmpi_program_failed(self->program))
        builder->ops.items[builder->ops.count - 1].cpu = UNAIDED_CPU;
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
        if (own->synchronous)
            gnmpii_flow_transfer(self->flow, GNMPI_RECV, 0, peer, (int)number, REPLIES);
    } else {
        add_leg(self, GNMPI_SEND, number, peer, PAIRED);
        add_leg(self, GNMPI_RECV, number, peer, REPLIES);
    }
}

/* What the library does for other ranks without being called. No thread waits for it. */
static void add_answers(replay *self)
{
    gnmpii_flow *flow = self->flow;
    flow->after.count = 0;
    for (uint32_t i = self->rank->first_incoming; i != GNMPII_NONE; i = operation_at(self, i)->partner) {
        const operation *incoming = operation_at(self, i);
        locate(self, incoming->posted, NULL);
        add_leg(self, GNMPI_RECV, i, (int)incoming->rank, PAIRED);
        owe_reply(self, i);
    }
    for (size_t i = 0; i < self->debts.count; i++) {
        debt owed = self->debts.items[i];
        const operation *asking = operation_at(self, owed.send);
        locate(self, asking->posted, NULL);
        gnmpii_require(flow->builder, (uint32_t)flow->builder->ops.count, owed.receive, GNMPI_FINISHED);
        add_leg(self, GNMPI_SEND, owed.send, (int)asking->rank, REPLIES);
    }
    self->debts.count = 0;
    gnmpii_flow_end_round(flow);
}

/* Calls */

static bool may_wait_for(const replay *self, uint32_t number)
{
    return operation_at(self, number)->matched && (self->plan.is_unawaited == NULL || !self->plan.is_unawaited[number]);
}

static bool holds_its_call(const replay *self, uint32_t number)
{
    return operation_at(self, number)->mode == GNMPII_BLOCKING && may_wait_for(self, number);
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
    if (!holds_its_call(self, number))
        self->requests[number] = gnmpii_detach(self->program);
}

/* The blocking transfers of one call run together. */
static void replay_operations(replay *self, uint32_t first, uint32_t end)
{
    for (uint32_t i = first; i < end; i++)
        if (operation_at(self, i)->matched && !holds_its_call(self, i))
            start(self, i);
    for (uint32_t i = first; i < end; i++)
        if (operation_at(self, i)->kind != GNMPII_COLLECTIVE && holds_its_call(self, i))
            add_transfer(self, i);
    gnmpii_flow_end_round(self->flow);
    for (uint32_t i = first; i < end; i++)
        if (operation_at(self, i)->kind == GNMPII_COLLECTIVE && holds_its_call(self, i))
            start(self, i);
}

/* Waits for what the call completed: either that which it had started itself, or the rest. */
static void await(replay *self, uint32_t call, bool started_here)
{
    const gnmpi_recording *recording = self->recording;
    for (uint32_t i = gnmpii_first_completion(recording, call); i < recording->calls.items[call].completions_end; i++) {
        uint32_t number = recording->completions.items[i];
        if ((operation_at(self, number)->posted == call) == started_here && may_wait_for(self, number))
            gnmpi_wait(self->program, self->requests[number]);
    }
}

static void spend(replay *self, uint32_t call, gnmpii_purpose purpose, int64_t time)
{
    if (time <= 0)
        return;
    locate(self, call, purpose == GNMPII_OWN_WORK ? "compute" : NULL);
    gnmpii_op *op = gnmpii_flow_add(self->flow, GNMPI_CALC, (double)time);
    op->purpose = purpose & 3U;
    if (self->rank->facts.threads > 1)
        op->cpu = (uint8_t)(FIRST_THREAD_CPU + self->recording->calls.items[call].thread % THREAD_CPUS);
    gnmpii_flow_end_round(self->flow);
}

/* What a call takes apart from the waits that are replayed. One for a lock is not among those. */
static int64_t own_time_of(const gnmpi_recording *recording, uint32_t number)
{
    const gnmpii_recorded_call *call = &recording->calls.items[number];
    uint32_t first = gnmpii_first_operation(recording, number);
    if (first == call->operations_end)
        return gnmpii_first_completion(recording, number) == call->completions_end ? call->end - call->begin : 0;
    const operation *own = &recording->operations.items[first];
    return own->kind == GNMPII_COLLECTIVE ? recording->meetings.items[own->partner].own_time : 0;
}

/* An unknown call keeps its time. That passes while it waits for whatever is known. */
static void replay_call(replay *self, uint32_t number)
{
    const gnmpi_recording *recording = self->recording;
    const gnmpii_recorded_call *call = &recording->calls.items[number];
    uint32_t first = gnmpii_first_operation(recording, number);
    bool is_unknown = gnmpii_call_is_unknown(recording, number);
    if (is_unknown)
        spend(self, number, GNMPII_UNKNOWN_WORK, gnmpii_later_time(call->end - call->begin, GNMPII_LEAST_UNKNOWN));
    await(self, number, false);
    if (first < call->operations_end) {
        locate(self, number, NULL);
        replay_operations(self, first, call->operations_end);
        await(self, number, true);
    }
    if ((call->flavour == GNMPII_CALL_LOCAL || call->flavour == GNMPII_CALL_WAITING) && !is_unknown)
        spend(self, number, GNMPII_LIBRARY_WORK, own_time_of(recording, number));
}

/* Threads */

static void await_return(replay *self, uint32_t call)
{
    if (call != GNMPII_NONE && self->returns.items[call - self->rank->first_call] != GNMPII_NONE)
        gnmpii_flow_await(self->flow, &self->returns, call - self->rank->first_call, 1);
}

/* The flow is left waiting for nothing, since the next call may be another thread's. */
static void note_return(replay *self)
{
    gnmpii_edges *after = &self->flow->after;
    gnmpii_flow_join(self->flow);
    if (!GNI_PUSH(self->returns, after->count > 0 ? after->items[0] : GNMPII_NONE))
        gnmpii_fail_memory(self->flow->builder);
    after->count = 0;
}

static void replay_rank(replay *self)
{
    const gnmpii_recorded_rank *rank = self->rank;
    bool has_threads = rank->facts.threads > 1;
    self->returns.count = 0;
    for (uint32_t call = rank->first_call; call < rank->end_call && !gnmpi_program_failed(self->program); call++) {
        gnmpii_gap gap = gnmpii_gap_before(self->recording, &self->plan, rank, call);
        if (has_threads) {
            await_return(self, self->recording->calls.items[call].previous);
            spend(self, call, GNMPII_OWN_WORK, gap.before);
            await_return(self, gap.waker);
        }
        spend(self, call, GNMPII_OWN_WORK, gap.after);
        replay_call(self, call);
        if (has_threads)
            note_return(self);
    }
    if (rank->unfinished_site != GNMPII_NONE) {
        locate_site(self, rank->unfinished_site, NULL);
        gnmpii_flow_add(self->flow, GNMPI_CALC, GNMPII_LEAST_UNKNOWN)->purpose = GNMPII_UNKNOWN_WORK;
        gnmpii_flow_end_round(self->flow);
    }
    add_answers(self);
}

/* NULL if there is none. */
static bool *find_unseen_work(replay *self)
{
    const gnmpi_recording *recording = self->recording;
    bool *ranks =
        recording->run.ranks_with_unseen_work > 0 ? calloc((size_t)recording->run.ranks, sizeof *ranks) : NULL;
    if (ranks == NULL && recording->run.ranks_with_unseen_work > 0)
        gnmpii_fail_memory(self->flow->builder);
    for (int rank = 0; ranks != NULL && rank < recording->run.ranks; rank++)
        ranks[rank] = recording->ranks[rank].facts.unseen_work;
    return ranks;
}

gn_status gnmpi_recording_schedule(const gnmpi_recording *recording, const char *algorithms, gnmpi_schedule **out,
                                   gn_error *error)
{
    replay self = {recording, .program = gnmpi_program_create(recording->run.ranks)};
    if (self.program == NULL)
        return gnmpi_program_finish(NULL, out, error);
    self.flow = &self.program->flow;
    self.requests = calloc(recording->operations.count + 1, sizeof *self.requests);
    if (self.requests == NULL || !gnmpii_plan_threads(recording, &self.plan))
        gnmpii_fail_memory(self.flow->builder);
    gnmpii_use_library(self.program, recording->library);
    gnmpi_choose_algorithms(self.program, algorithms);
    for (int rank = 0; rank < recording->run.ranks && !gnmpi_program_failed(self.program); rank++) {
        gnmpi_begin_rank(self.program, rank);
        self.rank = &recording->ranks[rank];
        replay_rank(&self);
    }
    free(self.requests);
    gnmpii_release_thread_plan(&self.plan);
    free(self.returns.items);
    free(self.debts.items);
    bool *unseen_work = find_unseen_work(&self);
    gn_status status = gnmpi_program_finish(self.program, out, error);
    if (status != GN_OK) {
        free(unseen_work);
        return status;
    }
    (*out)->recorded_time = recording->run.time;
    (*out)->unseen_work = unseen_work;
    return GN_OK;
}
