/* The frame of every recorded call. */
#include "mpi_patterns/record/preload/recorder.h"
#include "mpi_patterns/record/preload/sites.h"

#include <gnet/mpi/program.h>

static rec_kind kinds[REC_ROWS] = {
#define CALL(name, describer, detail, roles, is_large) {"MPI_" #name, roles, describer, detail, is_large, {0}},
#include "mpi_patterns/record/preload/calls.h"
};

static __attribute__((constructor)) void find_places(void)
{
    for (rec_kind *kind = kinds; kind < kinds + REC_ROWS; kind++)
        for (uint8_t i = 0; kind->roles[i] != '\0'; i++)
            kind->places[(int)kind->roles[i]] = i + 1;
}

int64_t rec_size_of(MPI_Datatype type)
{
    MPI_Count size = 0;
    PMPI_Type_size_x(type, &size);
    return size;
}

static int64_t count_of(const rec_call *call, rec_side side, int index)
{
    bool is_large = call->kind->is_large;
    if (rec_has(call, side.counts))
        return is_large ? REC_ARGUMENT(call, const MPI_Count *, side.counts)[index]
                        : REC_ARGUMENT(call, const int *, side.counts)[index];
    return is_large ? REC_ARGUMENT(call, MPI_Count, side.count) : rec_int_or(call, side.count, 0);
}

int64_t rec_bytes(const rec_call *call, rec_side side, int index)
{
    int64_t count = count_of(call, side, index);
    if (count <= 0)
        return 0;
    return count * rec_size_of(rec_has(call, side.types) ? REC_ARGUMENT(call, const MPI_Datatype *, side.types)[index]
                                                         : REC_ARGUMENT(call, MPI_Datatype, side.type));
}

void rec_enter(rec_call *call)
{
    int64_t begin = rec_now();
    rec_lock();
    rec_begin_call(call->in->thread, rec_site_of(call->in, call->kind->name), begin);
}

bool rec_run(rec_call *call)
{
    if (rec_has(call, 's') && REC_ARGUMENT(call, MPI_Status *, 's') == MPI_STATUS_IGNORE)
        *rec_word_of(call, 's') = (rec_word)&call->outcome;
    rec_unlock();
    call->status = rec_invoke(call->in);
    rec_lock();
    rec_resume_call(call->in->thread);
    /* A receive that was too small fails, but has taken its message. */
    return rec_is_open() && (call->status == MPI_SUCCESS || rec_error_class(call->status) == MPI_ERR_TRUNCATE);
}

bool rec_run_on(rec_call *call)
{
    if (!rec_run(call))
        return false;
    call->comm = rec_comm_of(call);
    if (call->comm == NULL || !call->comm->is_modelled) {
        call->flavour = GNMPII_CALL_UNMODELLED;
        return false;
    }
    call->makes_request = rec_mode(call) == GNMPII_NONBLOCKING;
    call->request.first = rec_operations();
    call->request.persistent = rec_has(call, 'q');
    /* Ranks may start their persistent collectives in different orders, so each matches in a communicator of its own.
     */
    if (call->request.persistent && call->kind->describe != rec_exchange)
        call->comm = rec_private_copy(call);
    if (call->request.persistent)
        rec_divert(&call->request.pattern);
    return true;
}

void rec_leave(rec_call *call)
{
    if (call->makes_request) {
        rec_divert(NULL);
        call->request.end = rec_operations();
        const MPI_Request *made = REC_ARGUMENT(call, MPI_Request *, call->request.persistent ? 'q' : 'r');
        rec_remember(REC_HANDLE(made), call->request);
    }
    rec_end_call(call->in->thread, call->flavour, call->spins || call->flavour == GNMPII_CALL_POLL);
    rec_unlock();
}

void rec_time(rec_call *call)
{
    call->flavour = (gnmpii_call_flavour)call->kind->detail;
    rec_run(call);
}

void rec_spin(rec_call *call)
{
    call->spins = true;
    rec_time(call);
}

int gnet_record_call(rec_invocation *in)
{
    rec_call call = {.kind = &kinds[in->row], .in = in};
    rec_describer *describe = call.kind->describe;
    if (describe == rec_initialise || describe == rec_finalise) {
        describe(&call);
    } else if (rec_is_open()) {
        rec_enter(&call);
        describe(&call);
        rec_leave(&call);
    } else {
        call.status = rec_invoke(in);
    }
    return call.status;
}
