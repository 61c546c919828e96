/* One-sided transfers, and the calls that complete them. */
#include "mpi_patterns/record/preload/recorder.h"

#include <stdlib.h>

enum { EVERY_TARGET = INT32_MIN };
enum { OPENED_TAG, CLOSED_TAG };

static void append_transfer(rec_call *call, gnmpii_entry_kind kind, rec_side side)
{
    rec_transfer transfer = {rec_operations(), REC_ARGUMENT(call, int, 'p')};
    if (transfer.target == MPI_PROC_NULL)
        return;
    int64_t bytes = call->kind->detail & REC_ONE_ELEMENT ? rec_size_of(REC_ARGUMENT(call, MPI_Datatype, 't'))
                                                         : rec_bytes(call, side, 0);
    rec_append((gnmpii_entry){kind, GNMPII_NONBLOCKING, call->comm->number, .message = {transfer.target, 0, bytes}});
    if (!call->makes_request)
        rec_allocated(GNI_PUSH(call->comm->transfers, transfer));
}

void rec_access(rec_call *call)
{
    if (!rec_run_on(call))
        return;
    if (call->kind->detail & REC_PUTS && !(rec_has(call, 'o') && REC_ARGUMENT(call, MPI_Op, 'o') == MPI_NO_OP))
        append_transfer(call, GNMPII_ENTRY_PUT, REC_OUT);
    if (call->kind->detail & REC_GETS)
        append_transfer(call, GNMPII_ENTRY_GET, REC_IN);
}

static void complete_transfers(rec_comm *window, int target)
{
    size_t kept = 0;
    for (size_t i = 0; i < window->transfers.count; i++) {
        rec_transfer transfer = window->transfers.items[i];
        if (target == EVERY_TARGET || target == transfer.target)
            rec_append((gnmpii_entry){GNMPII_ENTRY_DONE, .subject = transfer.operation});
        else
            window->transfers.items[kept++] = transfer;
    }
    window->transfers.count = kept;
}

void rec_flush(rec_call *call)
{
    if (!rec_run_on(call))
        return;
    size_t before = call->comm->transfers.count;
    complete_transfers(call->comm, rec_int_or(call, 'p', EVERY_TARGET));
    if (call->comm->transfers.count == before)
        call->flavour = GNMPII_CALL_WAITING;
}

void rec_fence(rec_call *call)
{
    if (!rec_run_on(call))
        return;
    complete_transfers(call->comm, EVERY_TARGET);
    rec_append_barrier(call->comm, GNMPII_BLOCKING);
}

/* A target tells its origins that it is open, and they tell it when they have finished. */
static void append_signals(const rec_call *call, bool sends, int tag)
{
    rec_ranks partners = call->comm->partners[call->kind->detail];
    for (int i = 0; i < partners.count; i++)
        rec_append((gnmpii_entry){sends ? GNMPII_ENTRY_SEND : GNMPII_ENTRY_RECEIVE,
                                  (sends ? GNMPII_BUFFERED : GNMPII_BLOCKING) | GNMPII_SIGNAL, call->comm->number,
                                  .message = {partners.items[i], tag, 0}});
}

void rec_open_epoch(rec_call *call)
{
    if (!rec_run_on(call))
        return;
    MPI_Group members;
    PMPI_Win_get_group(REC_ARGUMENT(call, MPI_Win, 'x'), &members);
    rec_ranks *partners = &call->comm->partners[call->kind->detail];
    free(partners->items);
    *partners = rec_translate(REC_ARGUMENT(call, MPI_Group, 'u'), members);
    PMPI_Group_free(&members);
    append_signals(call, call->kind->detail == REC_EXPOSURE, OPENED_TAG);
}

void rec_close_epoch(rec_call *call)
{
    if (!rec_run_on(call))
        return;
    if (!rec_found(call)) {
        call->flavour = GNMPII_CALL_POLL;
        return;
    }
    if (call->kind->detail == REC_ACCESS)
        complete_transfers(call->comm, EVERY_TARGET);
    append_signals(call, call->kind->detail == REC_ACCESS, CLOSED_TAG);
}
