/* The open requests of one rank of a trace, where a wait names its request by the envelope. All zero is none. */
#ifndef MPI_PATTERNS_FORMATS_TRACE_REQUESTS_H
#define MPI_PATTERNS_FORMATS_TRACE_REQUESTS_H

#include "base/arena.h"
#include "base/array.h"
#include "base/map.h"

#include <gnet/mpi/program.h>

typedef struct gnmpii_envelope {
    int source, destination, tag;
} gnmpii_envelope;

typedef struct gnmpii_open_request {
    gnmpi_request request;
    uint32_t line, last_test; /* Among the trace's lines. `last_test` is 0 until there is one. */
    uint32_t next_op;         /* The first operation after its own. */
    bool needs_wait;
    bool polled; /* It was tested twice with no other call between. */

    bool taken;
    uint32_t queue;
    int next;
} gnmpii_open_request;

typedef struct gnmpii_open_requests {
    bool newest_first; /* Among those with one envelope. Otherwise the oldest is first. */
    size_t count;
    GNI_ARRAY(gnmpii_open_request) all;
    size_t first_open; /* Those before it have all been taken. */
    GNI_ARRAY(struct gnmpii_request_queue) queues;
    gni_map queue_numbers; /* By envelope. */
    gni_arena envelopes;
} gnmpii_open_requests;

/** False without memory. */
bool gnmpii_keep_request(gnmpii_open_requests *open, gnmpii_envelope envelope, gnmpii_open_request request);
/** The first with that envelope, or else with wildcards that cover it. NULL if there is none. */
gnmpii_open_request *gnmpii_find_request(gnmpii_open_requests *open, gnmpii_envelope envelope);
/** The first with the envelope of the oldest of all, or NULL. */
gnmpii_open_request *gnmpii_find_any_request(gnmpii_open_requests *open);
/** Closes one that was just found. Its last test may have been meant for the next, which gets it if it has none. */
void gnmpii_take_request(gnmpii_open_requests *open, gnmpii_open_request *request);
void gnmpii_release_requests(gnmpii_open_requests *open);

#endif
