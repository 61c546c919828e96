/* Sends, receives and probes. A receive's size is that of the send it matches, so it is not recorded. */
#include "mpi_patterns/record/preload/recorder.h"

static void append_send(const rec_call *call)
{
    int to = REC_ARGUMENT(call, int, 'p'), detail = call->kind->detail;
    uint16_t mode = (uint16_t)(detail == GNMPII_BUFFERED ? detail : detail | (int)rec_mode(call));
    if (to != MPI_PROC_NULL)
        rec_append((gnmpii_entry){GNMPII_ENTRY_SEND, mode, call->comm->number,
                                  .message = {to, REC_ARGUMENT(call, int, 'g'), rec_bytes(call, REC_OUT, 0)}});
}

static void append_receive(const rec_call *call, gnmpii_mode mode, int from, int tag)
{
    if (from != MPI_PROC_NULL)
        rec_append((gnmpii_entry){GNMPII_ENTRY_RECEIVE, mode, call->comm->number,
                                  .message = {from == MPI_ANY_SOURCE ? -1 : from, tag == MPI_ANY_TAG ? -1 : tag, 0}});
}

void rec_exchange(rec_call *call)
{
    if (!rec_run_on(call))
        return;
    if (rec_has(call, 'p'))
        append_send(call);
    if (rec_has(call, 's')) {
        const MPI_Status *matched = REC_ARGUMENT(call, MPI_Status *, 's');
        append_receive(call, GNMPII_BLOCKING, matched->MPI_SOURCE, matched->MPI_TAG);
    } else if (rec_has(call, 'P')) {
        append_receive(call, GNMPII_NONBLOCKING, REC_ARGUMENT(call, int, 'P'), REC_ARGUMENT(call, int, 'G'));
#ifdef MPICH
        call->request.lacks_status = rec_has(call, 'p'); /* That of an MPI_Isendrecv is left over from earlier calls. */
#endif
    }
}

/* A probe that matches its message is also the start of a receive. */
void rec_probe(rec_call *call)
{
    if (!rec_run_on(call))
        return;
    if (!rec_found(call)) {
        call->flavour = GNMPII_CALL_POLL;
        return;
    }
    const MPI_Status *found = REC_ARGUMENT(call, MPI_Status *, 's');
    MPI_Count bytes = 0;
    PMPI_Get_elements_x(found, MPI_BYTE, &bytes);
    if (found->MPI_SOURCE != MPI_PROC_NULL)
        rec_append((gnmpii_entry){GNMPII_ENTRY_PROBE, .subject = call->comm->number,
                                  .message = {found->MPI_SOURCE, found->MPI_TAG, bytes}});
    if (rec_has(call, 'm')) {
        const MPI_Message *message = REC_ARGUMENT(call, MPI_Message *, 'm');
        uint32_t first = rec_operations();
        append_receive(call, GNMPII_NONBLOCKING, found->MPI_SOURCE, found->MPI_TAG);
        rec_remember(REC_HANDLE(message), (rec_request){.first = first, .end = rec_operations()});
    }
}

void rec_receive_matched(rec_call *call)
{
    const MPI_Message *message = REC_ARGUMENT(call, MPI_Message *, 'm');
    rec_handle handle = REC_HANDLE(message);
    if (!rec_run(call))
        return;
    if (rec_has(call, 's')) {
        rec_finish(call, handle, REC_ARGUMENT(call, MPI_Status *, 's'));
        return;
    }
    const rec_request *known = rec_recall(handle);
    if (known != NULL) {
        const MPI_Request *made = REC_ARGUMENT(call, MPI_Request *, 'r');
        rec_request receive = *known;
        rec_forget(handle);
        rec_remember(REC_HANDLE(made), receive);
    }
}
