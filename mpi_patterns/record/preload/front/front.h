/* The front stands in for the MPI functions of whichever library the program turns out to use. */
#ifndef MPI_PATTERNS_RECORD_PRELOAD_FRONT_FRONT_H
#define MPI_PATTERNS_RECORD_PRELOAD_FRONT_FRONT_H

#include "mpi_patterns/record/preload/invocation.h"

typedef struct rec_route {
    const char *name;
    rec_function *own;
    rec_function *target; /* What the program would have called without us; NULL if its library lacks it. */
} rec_route;

enum { REC_ROUTES = 2 * REC_ROWS };

/** A handle for dlsym that reaches the program's MPI library, or NULL if it has opened none. */
void *rec_find_library(void);
/** NULL if there is none that fits, which it explains. */
rec_recorder *rec_load_recorder(void *library);
/** Makes the functions that have no target look absent, as they would without us. */
void rec_withdraw(const rec_route *routes);

#endif
