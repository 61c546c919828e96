/* A recording as a program. The gaps between calls are its computation. The time inside calls is left for the machine
 * to decide, and so is the time spent polling. */
#include "base/error.h"
#include "mpi_patterns/program/program.h"
#include "mpi_patterns/record/recording.h"
#include "mpi_patterns/schedule/schedule.h"

#include <stdlib.h>

typedef struct replay {
    const gnmpi_recording *recording;
    gnmpi_program *program;
    gnmpi_comm *comms;       /* By the recording's. */
    gnmpi_request *requests; /* By operation. */
    gnmpii_parts *parts;
} replay;

/* Communicators that share no rank become the parts of one split: each joins the first that has none of its members.
 * Gives the number of splits. */
static int plan_splits(replay *self, int *splits_by_rank)
{
    int splits = 0;
    for (size_t i = 0; i < self->recording->comms.count; i++) {
        const gnmpii_recorded_comm *comm = &self->recording->comms.items[i];
        int last = 0;
        if (!comm->used)
            continue;
        for (int k = 0; k < comm->size; k++)
            last = splits_by_rank[comm->members[k]] > last ? splits_by_rank[comm->members[k]] : last;
        for (int k = 0; k < comm->size; k++)
            splits_by_rank[comm->members[k]] = last + 1;
        self->comms[i] = last + 1;
        splits = last + 1 > splits ? last + 1 : splits;
    }
    return splits;
}

typedef struct planned_comm {
    gnmpi_comm split;
    int index; /* In the recording. */
} planned_comm;

static int compare_splits(const void *first, const void *second)
{
    return ((const planned_comm *)first)->split - ((const planned_comm *)second)->split;
}

/* A program numbers its splits from 1, as they were planned. */
static void make_splits(replay *self, planned_comm *plan, int *colors, int *keys)
{
    size_t count = 0;
    for (size_t i = 0; i < self->recording->comms.count; i++)
        if (self->recording->comms.items[i].used)
            plan[count++] = (planned_comm){self->comms[i], (int)i};
    qsort(plan, count, sizeof *plan, compare_splits);
    for (size_t next = 0; next < count;) {
        for (int rank = 0; rank < self->recording->run.ranks; rank++)
            colors[rank] = GNMPI_UNDEFINED;
        for (gnmpi_comm split = plan[next].split; next < count && plan[next].split == split; next++) {
            const gnmpii_recorded_comm *comm = &self->recording->comms.items[plan[next].index];
            for (int k = 0; k < comm->size; k++) {
                colors[comm->members[k]] = plan[next].index;
                keys[comm->members[k]] = k;
            }
        }
        gnmpi_comm_split(self->program, GNMPI_COMM_WORLD, colors, keys);
    }
}

static gn_status make_communicators(replay *self, gn_error *error)
{
    size_t ranks = (size_t)self->recording->run.ranks;
    int *scratch = calloc(2 * ranks, sizeof *scratch);
    planned_comm *plan = calloc(self->recording->comms.count + 1, sizeof *plan);
    bool allocated = scratch != NULL && plan != NULL;
    int splits = allocated ? plan_splits(self, scratch) : 0;
    if (allocated && splits < GNMPI_MAX_COMMS)
        make_splits(self, plan, scratch, scratch + ranks);
    free(plan);
    free(scratch);
    if (!allocated)
        return gni_fail_memory(error);
    if (splits >= GNMPI_MAX_COMMS)
        return gni_fail(error, GN_ERR_LIMIT, "a recorded rank may use at most %d communicators", GNMPI_MAX_COMMS - 1);
    return GN_OK;
}

static gnmpi_call collective_of(const replay *self, const gnmpii_recorded_operation *operation)
{
    gnmpi_call call = {(gnmpi_collective_kind)operation->tag, self->comms[operation->comm], operation->peer,
                       .bytes = operation->bytes};
    if (operation->sizes != GNMPII_NONE)
        call.counts = self->recording->sizes.items + operation->sizes;
    if (call.counts != NULL && call.kind == GNMPI_ALLTOALLV)
        call.recv_counts = call.counts + self->recording->comms.items[operation->comm].size;
    return call;
}

static gnmpi_request start(replay *self, const gnmpii_recorded_operation *operation)
{
    gnmpi_comm comm = self->comms[operation->comm];
    if (operation->kind == GNMPII_ENTRY_COLLECTIVE)
        return gnmpi_icollective(self->program, collective_of(self, operation));
    return (operation->kind == GNMPII_ENTRY_SEND ? gnmpi_isend : gnmpi_irecv)(self->program, operation->bytes,
                                                                              operation->peer, operation->tag, comm);
}

static void perform(replay *self, const gnmpii_recorded_operation *operation)
{
    gnmpi_comm comm = self->comms[operation->comm];
    if (operation->kind == GNMPII_ENTRY_COLLECTIVE)
        gnmpi_collective(self->program, collective_of(self, operation));
    else
        (operation->kind == GNMPII_ENTRY_SEND ? gnmpi_send : gnmpi_recv)(self->program, operation->bytes,
                                                                         operation->peer, operation->tag, comm);
}

static bool is_sendrecv(const gnmpii_recorded_operation *first, uint32_t count)
{
    return count == 2 && first[0].kind == GNMPII_ENTRY_SEND && first[1].kind == GNMPII_ENTRY_RECEIVE &&
           first[0].mode == GNMPII_BLOCKING && first[0].matched && first[1].matched;
}

static void replay_operations(replay *self, uint32_t first, uint32_t end)
{
    const gnmpii_recorded_operation *operations = self->recording->operations.items;
    if (first < end && is_sendrecv(&operations[first], end - first)) {
        const gnmpii_recorded_operation *out = &operations[first], *in = out + 1;
        gnmpi_sendrecv(self->program, out->bytes, out->peer, out->tag, in->bytes, in->peer, in->tag,
                       self->comms[out->comm]);
        return;
    }
    for (uint32_t i = first; i < end; i++) {
        uint32_t before = (uint32_t)self->program->builder->ops.count;
        if (operations[i].matched && operations[i].mode == GNMPII_BLOCKING)
            perform(self, &operations[i]);
        else if (operations[i].matched)
            self->requests[i] = start(self, &operations[i]);
        if (self->parts != NULL)
            self->parts[i] = (gnmpii_parts){before, (uint32_t)self->program->builder->ops.count};
    }
}

static void replay_rank(replay *self, const gnmpii_recorded_rank *rank)
{
    const gnmpi_recording *recording = self->recording;
    int64_t computed = 0;
    for (uint32_t i = rank->first_call; i < rank->end_call && !gnmpi_program_failed(self->program); i++) {
        const gnmpii_recorded_call *call = &recording->calls.items[i];
        bool keeps_its_time = call->flavour == GNMPII_CALL_LOCAL || call->flavour == GNMPII_CALL_UNMODELLED;
        int64_t work = call->computed - computed + (keeps_its_time ? call->end - call->begin : 0);
        gn_origin origin = recording->sites.items[call->site].origin;
        computed = call->computed;
        gnmpi_locate(self->program, origin.file, origin.line);
        if (work > 0)
            gnmpi_compute(self->program, (double)work);
        replay_operations(self, gnmpii_first_operation(recording, i), call->operations_end);
        for (uint32_t k = gnmpii_first_completion(recording, i); k < call->completions_end; k++)
            gnmpi_wait(self->program, self->requests[recording->completions.items[k]]);
    }
}

static gn_status write_program(replay *self, const char *algorithms, gn_error *error)
{
    if (self->program == NULL || self->comms == NULL || self->requests == NULL)
        return gni_fail_memory(error);
    gnmpi_choose_algorithms(self->program, algorithms);
    gn_status status = make_communicators(self, error);
    for (int rank = 0; rank < self->recording->run.ranks && status == GN_OK; rank++) {
        gnmpi_begin_rank(self->program, rank);
        replay_rank(self, &self->recording->ranks[rank]);
    }
    return status;
}

gn_status gnmpii_replay(const gnmpi_recording *recording, const char *algorithms, gnmpii_parts *parts,
                        gnmpi_schedule **out, gn_error *error)
{
    replay self = {recording, gnmpi_program_create(recording->run.ranks),
                   calloc(recording->comms.count + 1, sizeof *self.comms),
                   calloc(recording->operations.count + 1, sizeof *self.requests), parts};
    gn_status status = write_program(&self, algorithms, error);
    free(self.comms);
    free(self.requests);
    if (status == GN_OK)
        return gnmpi_program_finish(self.program, out, error);
    gnmpi_program_finish(self.program, out, NULL);
    gnmpi_schedule_destroy(*out);
    *out = NULL;
    return status;
}

gn_status gnmpi_recording_schedule(const gnmpi_recording *recording, const char *algorithms, gnmpi_schedule **out,
                                   gn_error *error)
{
    gn_status status = gnmpii_replay(recording, algorithms, NULL, out, error);
    if (status == GN_OK)
        (*out)->recorded_time = recording->run.time;
    return status;
}

gn_status gnmpii_read_recorded_schedule(const char *folder, const char *algorithms, gnmpi_schedule **out,
                                        gn_error *error)
{
    gnmpi_recording *recording;
    gn_status status = gnmpi_recording_read(folder, &recording, error);
    status = status ? status : gnmpi_recording_schedule(recording, algorithms, out, error);
    gnmpi_recording_destroy(recording);
    return status;
}
