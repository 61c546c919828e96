/* The calls that start and complete requests. Completing overwrites the handles, so those are noted beforehand. */
#include "mpi_patterns/record/preload/recorder.h"

#include <stdlib.h>
#include <string.h>

enum { FEW = 32 /* So many requests need no allocation. */ };

void rec_start(rec_call *call)
{
    const MPI_Request *requests = REC_ARGUMENT(call, MPI_Request *, 'R');
    for (int i = 0, count = rec_run(call) ? rec_int_or(call, 'k', 1) : 0; i < count; i++) {
        rec_request *request = rec_recall(REC_HANDLE(requests + i));
        if (request == NULL) {
            call->flavour = GNMPII_CALL_UNMODELLED;
            continue;
        }
        request->first = rec_operations();
        for (size_t k = 0; k < request->pattern.count; k++)
            rec_append(request->pattern.items[k]);
        request->end = rec_operations();
    }
}

/* Whether the request is known. It is not if its call was not modelled, and then neither is this one. */
static bool append_completion(rec_call *call, rec_request *request, const MPI_Status *outcome)
{
    if (request == NULL) {
        call->flavour = GNMPII_CALL_UNMODELLED;
        return false;
    }
    int cancelled = 0;
    if (request->cancelling)
        PMPI_Test_cancelled(outcome, &cancelled);
    int source = request->lacks_status ? -1 : outcome->MPI_SOURCE, tag = request->lacks_status ? -1 : outcome->MPI_TAG;
    for (; request->first < request->end; request->first++)
        rec_append((gnmpii_entry){GNMPII_ENTRY_DONE, cancelled != 0, request->first, .message = {source, tag, 0}});
    request->cancelling = false;
    return true;
}

void rec_finish(rec_call *call, rec_handle handle, const MPI_Status *outcome)
{
    rec_request *request = rec_recall(handle);
    if (append_completion(call, request, outcome) && !request->persistent)
        rec_forget(handle);
}

static int count_completed(const rec_call *call, int requests)
{
    if (!rec_found(call))
        return 0;
    if (!rec_has(call, 'i'))
        return requests;
    int answer = *REC_ARGUMENT(call, int *, rec_has(call, 'd') ? 'd' : 'i');
    return answer == MPI_UNDEFINED ? 0 : rec_has(call, 'd') ? answer : 1;
}

/* `handles` and `statuses` have room for every request. */
static void complete(rec_call *call, int requests, MPI_Request *handles, MPI_Status *statuses)
{
    const MPI_Request *variables = REC_ARGUMENT(call, MPI_Request *, 'R');
    for (int i = 0; i < requests; i++)
        handles[i] = variables[i];
    char role = rec_has(call, 'S') ? 'S' : 's';
    if (role == 'S' && REC_ARGUMENT(call, MPI_Status *, 'S') == MPI_STATUSES_IGNORE)
        *rec_word_of(call, 'S') = (rec_word)statuses;
    bool took_place = rec_run(call), some_failed = rec_error_class(call->status) == MPI_ERR_IN_STATUS;
    int count = took_place || some_failed ? count_completed(call, requests) : 0;
    if (count == 0)
        call->flavour = GNMPII_CALL_POLL;
    const MPI_Status *outcomes = REC_ARGUMENT(call, MPI_Status *, role);
    for (int i = 0; i < count; i++) {
        int index = rec_has(call, 'i') ? REC_ARGUMENT(call, int *, 'i')[i] : i;
        bool is_pending = some_failed && outcomes[i].MPI_ERROR == MPI_ERR_PENDING;
        if (index >= 0 && index < requests && handles[index] != MPI_REQUEST_NULL && !is_pending)
            rec_finish(call, (rec_handle){(uintptr_t)handles[index], variables + index}, &outcomes[i]);
    }
}

void rec_complete(rec_call *call)
{
    int requests = REC_ARGUMENT(call, MPI_Request *, 'R') != NULL ? rec_int_or(call, 'k', 1) : 0;
    if (requests <= FEW) {
        MPI_Request handles[FEW];
        MPI_Status statuses[FEW];
        complete(call, requests, handles, statuses);
        return;
    }
    MPI_Status *statuses = malloc((size_t)requests * (sizeof(MPI_Status) + sizeof(MPI_Request)));
    if (rec_allocated(statuses != NULL))
        complete(call, requests, (MPI_Request *)(statuses + requests), statuses);
    else
        rec_run(call);
    free(statuses);
}

/* The request lives on, but its operations are done when the program first sees that they are. */
void rec_inspect(rec_call *call)
{
    MPI_Request handle = (MPI_Request)call->in->arguments[0];
    if (rec_run(call) && rec_found(call) && handle != MPI_REQUEST_NULL)
        append_completion(call, rec_recall((rec_handle){(uintptr_t)handle, NULL}),
                          REC_ARGUMENT(call, MPI_Status *, 's'));
    else
        call->flavour = GNMPII_CALL_POLL;
}

void rec_cancel(rec_call *call)
{
    const MPI_Request *request = REC_ARGUMENT(call, MPI_Request *, 'R');
    rec_request *known = rec_recall(REC_HANDLE(request));
    if (known != NULL)
        known->cancelling = true; /* Beforehand, since another thread may be waiting for it. */
    rec_run(call);
}

void rec_free_request(rec_call *call)
{
    const MPI_Request *request = REC_ARGUMENT(call, MPI_Request *, 'R');
    rec_handle handle = REC_HANDLE(request);
    /* This is the last chance to learn whether it was cancelled, and so took no message. */
    const rec_request *known = rec_recall(handle);
    int is_over = 0;
    if (known != NULL && known->cancelling) {
        rec_unlock();
        PMPI_Request_get_status(*request, &is_over, &call->outcome);
        rec_lock();
    }
    if (!rec_run(call))
        return;
    if (is_over)
        append_completion(call, rec_recall(handle), &call->outcome);
    rec_forget(handle);
}
