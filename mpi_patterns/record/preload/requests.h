/* The program's requests, and the messages that it has matched and not yet received. */
#ifndef MPI_PATTERNS_RECORD_PRELOAD_REQUESTS_H
#define MPI_PATTERNS_RECORD_PRELOAD_REQUESTS_H

#include "mpi_patterns/record/preload/journal.h"

typedef struct rec_request {
    uint32_t first, end; /* The operations that are still to be completed. */
    bool persistent;     /* Then each start appends `pattern`, which it owns. */
    bool cancelling;     /* MPI_Cancel was called, and may or may not succeed. */
    bool lacks_status;   /* The library's says nothing of the message, so wildcards stay open. */
    rec_entries pattern;
} rec_request;

/** A handle's bits, and the variable that the program keeps it in. The variable tells requests apart where the library
 *  gives all that are complete at once the same handle. */
typedef struct rec_handle {
    uintptr_t bits;
    const void *variable;
} rec_handle;

#define REC_HANDLE(pointer) ((pointer) != NULL ? (rec_handle){(uintptr_t)(pointer)[0], (pointer)} : (rec_handle){0})

void rec_remember(rec_handle handle, rec_request request);
/** NULL if it is unknown. Valid until the next call here. */
rec_request *rec_recall(rec_handle handle);
void rec_forget(rec_handle handle);

#endif
