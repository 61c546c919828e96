/* A call that is being recorded, as its describer sees it. A describer holds the lock, but for the time in rec_run.
 * The recorder sends no message, so it cannot disturb the program's, or hang where only some ranks have it. */
#ifndef MPI_PATTERNS_RECORD_PRELOAD_RECORDER_H
#define MPI_PATTERNS_RECORD_PRELOAD_RECORDER_H

#include "mpi_patterns/record/preload/requests.h"

#include <mpi.h>

typedef struct rec_call rec_call;
typedef void rec_describer(rec_call *call);

/** A row of calls.h. */
typedef struct rec_kind {
    const char *name, *roles;
    rec_describer *describe;
    int detail;
    bool is_large;
    uint8_t places[128]; /* By role: 1 for the first argument, 0 for none. */
} rec_kind;

typedef enum rec_epoch { REC_ACCESS, REC_EXPOSURE } rec_epoch;

typedef struct rec_ranks {
    int *items, count;
} rec_ranks;

typedef struct rec_transfer {
    uint32_t operation;
    int target;
} rec_transfer;

/** A communicator or a window. */
typedef struct rec_comm {
    bool is_alive;
    bool is_modelled; /* Not so between two groups, or with processes that were started later. */
    uint32_t number;
    uint64_t identity;
    GNI_ARRAY(rec_transfer) transfers; /* A window's, until they are synchronised, */
    rec_ranks partners[2];             /* and those of its open epochs. */
} rec_comm;

struct rec_call {
    const rec_kind *kind;
    rec_invocation *in;
    gnmpii_call_flavour flavour;
    bool spins; /* Repeats without a pause count as one call, as polls do. */
    int status;
    rec_comm *comm;     /* Set by rec_run_on. */
    bool makes_request; /* Likewise. Then `request` is remembered after the describer returns. */
    rec_request request;
    MPI_Status outcome; /* A wildcard is resolved by the status, so there is one even if the program wants none. */
};

/* Details */
enum { REC_SESSION = 1 };
enum { REC_MEMBERS_ONLY = 1 /* The other ranks of the parent take no part. */ };
enum { REC_PUTS = 1, REC_GETS = 2, REC_ONE_ELEMENT = 4 };

rec_describer rec_time, rec_spin, rec_initialise, rec_finalise;
rec_describer rec_exchange, rec_probe, rec_receive_matched;
rec_describer rec_start, rec_complete, rec_inspect, rec_cancel, rec_free_request;
rec_describer rec_collective, rec_neighbourly;
rec_describer rec_make, rec_free;
rec_describer rec_access, rec_fence, rec_open_epoch, rec_close_epoch, rec_flush;

/* Arguments */

static inline bool rec_has(const rec_call *call, char role)
{
    return call->kind->places[(int)role] != 0;
}

static inline rec_word *rec_word_of(const rec_call *call, char role)
{
    return &call->in->arguments[call->kind->places[(int)role] - 1];
}

#define REC_ARGUMENT(call, Type, role) ((Type)*rec_word_of(call, role))

static inline int rec_int_or(const rec_call *call, char role, int otherwise)
{
    return rec_has(call, role) ? REC_ARGUMENT(call, int, role) : otherwise;
}

/** False for a test or a probe that found nothing. */
static inline bool rec_found(const rec_call *call)
{
    return !rec_has(call, 'f') || *REC_ARGUMENT(call, int *, 'f');
}

static inline gnmpii_mode rec_mode(const rec_call *call)
{
    return rec_has(call, 'r') || rec_has(call, 'q') ? GNMPII_NONBLOCKING : GNMPII_BLOCKING;
}

/** The roles of the data that go one way. */
typedef struct rec_side {
    char count, counts, type, types;
} rec_side;

#define REC_OUT ((rec_side){'n', 'v', 't', 'w'})
#define REC_IN ((rec_side){'N', 'V', 'T', 'W'})

int64_t rec_size_of(MPI_Datatype type);
/** Of the block with that index, where the blocks differ. */
int64_t rec_bytes(const rec_call *call, rec_side side, int index);

/* Making the call */

static inline int rec_error_class(int status)
{
    if (status != MPI_SUCCESS)
        PMPI_Error_class(status, &status);
    return status;
}

/** rec_leave follows. It is the frame around every describer but those that begin and end a recording. */
void rec_enter(rec_call *call);
void rec_leave(rec_call *call);
/** Calls the library. Whether the call took place, and the recording goes on. */
bool rec_run(rec_call *call);
/** The same on a communicator or window. False if that cannot be modelled. */
bool rec_run_on(rec_call *call);
/** Completes the operations of a request or a matched message, and forgets it unless it is persistent. */
void rec_finish(rec_call *call, rec_handle handle, const MPI_Status *outcome);

/* Communicators */

/** Takes the group of all ranks. */
void rec_begin_communicators(MPI_Group all);
void rec_describe_world(void);
/** The one that has the role 'c' or 'x'. NULL without memory. */
rec_comm *rec_comm_of(const rec_call *call);
/** A new communicator with the same members as the call's, for it alone. Valid while the lock is held. */
rec_comm *rec_private_copy(const rec_call *call);
/** The ranks that the members of `group` have in `whole`. The caller frees the items. */
rec_ranks rec_translate(MPI_Group group, MPI_Group whole);
void rec_append_barrier(const rec_comm *comm, gnmpii_mode mode);

#endif
