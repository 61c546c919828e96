/* A recording in memory. Calls, operations and completions lie in their order, rank after rank. The calls of a rank's
 * threads are mixed, and each thread's are linked. */
#ifndef MPI_PATTERNS_RECORD_RECORDING_H
#define MPI_PATTERNS_RECORD_RECORDING_H

#include "base/arena.h"
#include "base/array.h"
#include "base/map.h"
#include "mpi_patterns/record/format.h"

#include <gnet/mpi/record.h>

#define GNMPII_NONE UINT32_MAX

typedef struct gnmpii_recorded_call {
    int64_t begin, end;
    int64_t computed; /* By its thread, in all the gaps before it. */
    uint32_t site;
    uint32_t operations_end, completions_end; /* Its own begin where those of the call before end. */
    uint32_t previous;                        /* Of its thread, or GNMPII_NONE. */
    uint32_t thread;                          /* From 0 on each rank. */
    uint16_t cpu_used; /* Microseconds since its thread's last call that has this; at least 1, or 0 if unknown. */
    uint8_t flavour;
} gnmpii_recorded_call;

typedef enum gnmpii_operation_kind {
    GNMPII_SEND,
    GNMPII_RECEIVE,
    GNMPII_COLLECTIVE,
    GNMPII_PROBE, /* One that found a message. */
    GNMPII_PUT,   /* This and the next are one-sided: their peer makes no call. */
    GNMPII_GET,
} gnmpii_operation_kind;

typedef struct gnmpii_recorded_operation {
    int64_t bytes;
    uint32_t comm;
    int32_t peer, tag; /* As in gnmpii_started. */
    uint32_t rank;
    uint32_t posted, done; /* Calls. It may never have been seen to be done. */
    /* The matching send or receive; a probe's send; a collective's meeting; the next one-sided one with its target. */
    uint32_t partner;
    uint32_t sizes; /* Where those of an uneven collective begin, if it is one. */
    uint8_t kind, mode, traffic;
    uint8_t combined_by;    /* A reduction's gnmpi_operator, */
    uint16_t element_bytes; /* and the size of its elements, or 0. */
    bool synchronous : 1, cancelled : 1, matched : 1;
    bool probed : 1; /* A send whose arrival a probe waited for, well before its receive. */
} gnmpii_recorded_operation;

/** One collective, as all its members made it. */
typedef struct gnmpii_meeting {
    int64_t own_time; /* What a local call takes apart from waiting: the time of the shortest. */
    uint32_t first;   /* The operation of the lowest rank. */
    int present;      /* The members that agree with it. */
} gnmpii_meeting;

typedef struct gnmpii_recorded_comm {
    const int *members;
    const int *ascending; /* Their ranks in it, by world rank. */
    int size;
    bool needs_no_target; /* A window that can be reached while its owner computes. */
} gnmpii_recorded_comm;

typedef struct gnmpii_window {
    int64_t begin, end;
} gnmpii_window;

typedef struct gnmpii_stretch_of_time {
    int64_t begin, end;
    int64_t before; /* The length of the rank's earlier ones. */
} gnmpii_stretch_of_time;

/** In `stretches`, where they are apart and in order. */
typedef struct gnmpii_stretches {
    size_t first, end;
} gnmpii_stretches;

typedef struct gnmpii_recorded_rank {
    uint32_t first_call, end_call, host;
    uint32_t first_incoming;  /* The one-sided operations whose target it is, linked by their `partner`. */
    uint32_t unfinished_site; /* Of a call that never returned, or GNMPII_NONE. */
    gnmpii_stretches polling; /* Loops that were taken for waiting, though they may have done a little work. */
    gnmpii_stretches working; /* If it has several threads: when one is known to have computed. */
    gnmpi_recorded_rank facts;
} gnmpii_recorded_rank;

typedef struct gnmpii_unmodelled {
    const char *function;
    uint64_t calls;
} gnmpii_unmodelled;

struct gnmpi_recording {
    const char *folder; /* Or file. */
    gnmpi_recorded_run run;
    gnmpii_library library;
    gnmpii_recorded_rank *ranks;
    GNI_ARRAY(gnmpii_recorded_call) calls;
    GNI_ARRAY(gnmpii_recorded_operation) operations;
    GNI_ARRAY(uint32_t) completions; /* Operations. */
    GNI_ARRAY(int64_t) sizes;
    GNI_ARRAY(gnmpi_call_site) sites;
    GNI_ARRAY(gnmpii_recorded_comm) comms;
    GNI_ARRAY(gnmpii_meeting) meetings;
    GNI_ARRAY(gnmpii_stretch_of_time) stretches;
    GNI_ARRAY(gnmpi_unfinished_call) unfinished;
    GNI_ARRAY(gnmpii_unmodelled) unmodelled;
    GNI_ARRAY(const char *) addresses; /* Of sites and callers, for finding their lines. */
    gni_arena memory;
};

/* What the builder does last, in this order. False without memory. */
bool gnmpii_find_computation(gnmpi_recording *recording);
bool gnmpii_match_recording(gnmpi_recording *recording);
bool gnmpii_sum_up_recording(gnmpi_recording *recording);

/** How much of the time from `begin` to `end` lies in those stretches. */
int64_t gnmpii_time_within(const gnmpi_recording *recording, gnmpii_stretches stretches, int64_t begin, int64_t end);
/** How long the rank is known to have computed in that time. The search starts at `near`, which is a call of it. */
int64_t gnmpii_computation_in(const gnmpi_recording *recording, uint32_t rank, uint32_t near, gnmpii_window window);
/** From the call that posted it to the one that saw it done, or else to the rank's last. A buffered send that nothing
 *  waited for is over with its call. */
gnmpii_window gnmpii_life_of(const gnmpi_recording *recording, const gnmpii_recorded_operation *operation);
/** Whether it may have communicated unseen: it is not modelled, or a partner is missing. */
bool gnmpii_call_is_unknown(const gnmpi_recording *recording, uint32_t call);
/** A world rank's rank in the communicator, or -1. */
int gnmpii_rank_in(const gnmpii_recorded_comm *comm, int world_rank);

static inline int64_t gnmpii_earlier_time(int64_t a, int64_t b)
{
    return a < b ? a : b;
}

static inline int64_t gnmpii_later_time(int64_t a, int64_t b)
{
    return a > b ? a : b;
}

static inline uint32_t gnmpii_first_operation(const gnmpi_recording *recording, uint32_t call)
{
    return call > 0 ? recording->calls.items[call - 1].operations_end : 0;
}

static inline uint32_t gnmpii_first_completion(const gnmpi_recording *recording, uint32_t call)
{
    return call > 0 ? recording->calls.items[call - 1].completions_end : 0;
}

/** Its peer as a world rank. */
static inline uint32_t gnmpii_peer_of(const gnmpi_recording *recording, const gnmpii_recorded_operation *operation)
{
    return (uint32_t)recording->comms.items[operation->comm].members[operation->peer];
}

static inline bool gnmpii_is_one_sided(const gnmpii_recorded_operation *operation)
{
    return operation->kind == GNMPII_PUT || operation->kind == GNMPII_GET;
}

static inline bool gnmpii_lacks_partner(const gnmpii_recorded_operation *operation)
{
    return !operation->matched && !operation->cancelled && operation->kind != GNMPII_PROBE;
}

/** For anything but a collective. */
static inline bool gnmpii_involves_threads(const gnmpi_recording *recording, const gnmpii_recorded_operation *operation)
{
    const gnmpii_recorded_rank *ranks = recording->ranks;
    return ranks[operation->rank].facts.threads > 1 || ranks[gnmpii_peer_of(recording, operation)].facts.threads > 1;
}

static inline bool gnmpii_share_host(const gnmpi_recording *recording, uint32_t rank, uint32_t other)
{
    return recording->ranks[rank].host == recording->ranks[other].host;
}

#endif
