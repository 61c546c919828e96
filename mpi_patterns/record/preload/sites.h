/* Where in the user's own code a call was made. */
#ifndef MPI_PATTERNS_RECORD_PRELOAD_SITES_H
#define MPI_PATTERNS_RECORD_PRELOAD_SITES_H

#include "mpi_patterns/record/preload/journal.h"

/** The site's number. A new one is appended. The lock is held, and may be let go meanwhile. */
uint32_t rec_site_of(const rec_invocation *in, const char *function);

/** A line of Python. Its texts last for good, and their addresses identify them. */
typedef struct rec_source {
    const char *file, *routine;
    int line;
} rec_source;

/** The line that this thread is at, and its caller. Gives how many of the two it found. Not with the lock held. */
int rec_python_sources(rec_source found[2]);

#endif
