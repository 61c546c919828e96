/* Writing a recording of two ranks entry by entry, into the scratch folder's `run`. */
#ifndef TESTS_MPI_PATTERNS_RECORD_ENTRIES_H
#define TESTS_MPI_PATTERNS_RECORD_ENTRIES_H

#include "mpi_patterns/record/format.h"

/** The rank has the world communicator and one call site. */
void begin_rank(int rank, const char *host, uint32_t clock_cost);
void end_rank(int64_t time);

void put_entry(gnmpii_entry entry);
void put_call(int64_t begin, int64_t end);
void put_send(int peer, int64_t bytes, gnmpii_mode mode);
/** A wildcard receive, from `posted` for 10 ns, and a wait for it. */
void put_receive(int64_t posted, int64_t wait_begin, int64_t wait_end);

/** Both ranks: a message and a collective, and no end. */
void write_conversation(void);
/** Both ranks have two threads, and operations of every kind. Rank 1 is killed in a call. */
void write_threaded_run(void);

#endif
