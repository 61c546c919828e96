/* A recording in memory. Calls, operations and completions lie in their order, rank after rank. */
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
    int64_t computed; /* By its rank, in all the gaps before it. */
    uint32_t site;
    uint32_t operations_end, completions_end; /* Its own begin where those of the call before end. */
    uint8_t flavour;
} gnmpii_recorded_call;

typedef struct gnmpii_recorded_operation {
    int64_t bytes;
    uint32_t comm;
    int32_t peer, tag; /* As in its entry. */
    uint32_t rank;
    uint32_t posted, done; /* Calls. It may never have been seen to be done. */
    uint32_t partner;      /* The matching send or receive; for a collective, its number in its communicator. */
    uint32_t sizes;        /* Where those of an uneven collective begin, if it is one. */
    uint8_t kind, mode;
    bool cancelled, matched;
} gnmpii_recorded_operation;

/** Some world ranks in some order, and the communicators that were made of them. */
typedef struct gnmpii_recorded_group {
    const int *members;
    int size;
    GNI_ARRAY(uint32_t) comms; /* The first stands for all whose creation was not seen. */
    int reader;                /* The rank that was last read, */
    uint32_t made;             /* and how many it has made. */
} gnmpii_recorded_group;

typedef struct gnmpii_recorded_comm {
    const int *members;
    int size;
    bool used;
} gnmpii_recorded_comm;

typedef struct gnmpii_recorded_rank {
    uint32_t first_call, end_call, host;
    gnmpi_recorded_rank facts;
} gnmpii_recorded_rank;

typedef struct gnmpii_unmodelled {
    const char *function;
    uint64_t calls;
} gnmpii_unmodelled;

struct gnmpi_recording {
    const char *folder;
    gnmpi_recorded_run run;
    gnmpii_recorded_rank *ranks;
    GNI_ARRAY(gnmpii_recorded_call) calls;
    GNI_ARRAY(gnmpii_recorded_operation) operations;
    GNI_ARRAY(uint32_t) completions; /* Operations. */
    GNI_ARRAY(int64_t) sizes;
    GNI_ARRAY(gnmpi_call_site) sites;
    GNI_ARRAY(gnmpii_recorded_comm) comms;
    GNI_ARRAY(gnmpii_unmodelled) unmodelled;
    gni_arena memory;
};

/** What the ranks' files have in common while they are read. */
typedef struct gnmpii_loader {
    gnmpi_recording *recording;
    GNI_ARRAY(gnmpii_recorded_group) groups;
    size_t members; /* Of all groups. */
    gni_map group_numbers, site_numbers, host_numbers;
    GNI_ARRAY(gn_origin) lines;
    gni_map line_numbers; /* By "MODULE+0xADDRESS". */
} gnmpii_loader;

/** Ranks are read in ascending order. The first file says how many there are. */
gn_status gnmpii_read_rank(gnmpii_loader *loader, const char *path, int rank, gn_error *error);
/** Reads what gnmpi_recording_save_lines wrote, if it is there. */
gn_status gnmpii_read_lines(gnmpii_loader *loader, const char *folder, gn_error *error);
/** Finds each operation's partners. False without memory. */
bool gnmpii_match_recording(gnmpi_recording *recording);

/** gnmpi_recording_schedule, which also tells what became of each operation, unless `parts` is NULL. */
typedef struct gnmpii_parts {
    uint32_t first, end; /* In the schedule. */
} gnmpii_parts;

gn_status gnmpii_replay(const gnmpi_recording *recording, const char *algorithms, gnmpii_parts *parts,
                        gnmpi_schedule **out, gn_error *error);
gn_status gnmpii_read_recorded_schedule(const char *folder, const char *algorithms, gnmpi_schedule **out,
                                        gn_error *error);

static inline uint32_t gnmpii_first_operation(const gnmpi_recording *recording, uint32_t call)
{
    return call > 0 ? recording->calls.items[call - 1].operations_end : 0;
}

static inline uint32_t gnmpii_first_completion(const gnmpi_recording *recording, uint32_t call)
{
    return call > 0 ? recording->calls.items[call - 1].completions_end : 0;
}

#endif
