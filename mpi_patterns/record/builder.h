/* Making a recording in memory, for the readers of every format. It checks all that it is given, keeps its first
 * error, ignores what follows, and reports it when it is finished. Times are nanoseconds on the clock of a host. */
#ifndef MPI_PATTERNS_RECORD_BUILDER_H
#define MPI_PATTERNS_RECORD_BUILDER_H

#include "mpi_patterns/record/recording.h"

#include <gnet/mpi/program.h>

typedef struct gnmpii_recording_builder gnmpii_recording_builder;

/** `path` stands for the recording in messages. NULL without memory, which only the next two accept. */
gnmpii_recording_builder *gnmpii_begin_recording(const char *path, int ranks);
/** Matches and sums what it was given, and destroys the builder. The caller owns `*out`, which is NULL on failure. */
gn_status gnmpii_finish_recording(gnmpii_recording_builder *builder, gnmpi_recording **out, gn_error *error);
/** For a reader that has failed by itself. */
void gnmpii_abandon_recording(gnmpii_recording_builder *builder);
/** Its status is GN_OK until something fails. GN_ERR_MODEL comes with a bare phrase, for the reader to place. */
const gn_error *gnmpii_recording_error(const gnmpii_recording_builder *builder);

void gnmpii_record_library(gnmpii_recording_builder *builder, gnmpii_library library);
/** Copies the strings, and ignores the tally. Equal sites get one number, which holds on all ranks. A caller is
 *  kept only if the same line is also reached from another. */
uint32_t gnmpii_record_site(gnmpii_recording_builder *builder, gnmpi_call_site site);
/** Keeps a "MODULE+0xADDRESS" for gnmpi_recording_save_lines. */
void gnmpii_record_address(gnmpii_recording_builder *builder, const char *address);
/** A new communicator of these world ranks. Its number holds on all ranks. */
uint32_t gnmpii_record_comm(gnmpii_recording_builder *builder, const int *members, int size);
/** Another communicator with the members of `comm`. */
uint32_t gnmpii_record_duplicate(gnmpii_recording_builder *builder, uint32_t comm);

/** Ranks come in ascending order. Those with one `host` have one clock. Whatever the rank before had added since its
 *  last call is dropped. */
void gnmpii_record_rank(gnmpii_recording_builder *builder, int rank, const char *host);
/** The current rank has threads that make no calls, so that their work cannot be seen. */
void gnmpii_record_unseen_threads(gnmpii_recording_builder *builder);

/* A call is what it started and completed, and then the call itself. Each thread's calls come in their order, and a
 * start comes before its completion. The run begins as the rank's first call ends, which is usually MPI_Init. */

typedef struct gnmpii_started {
    gnmpii_operation_kind kind;
    gnmpii_mode mode;
    int traffic;      /* 0, GNMPII_NEIGHBOURLY or GNMPII_SIGNAL. */
    bool synchronous; /* A send that ends only once it is received. */
    uint32_t comm;
    int peer; /* A rank of the communicator, or a collective's root. A receive's may be -1 until it is completed. */
    int tag;  /* Likewise. A collective's gnmpi_collective_kind. */
    int64_t bytes; /* As in gnmpi_call for a collective. A receive takes those of its send. */
    /* An uneven collective's bytes for each member; for an all-to-all, those sent and then those received. */
    const int64_t *sizes;
    size_t size_count;
} gnmpii_started;

/** Gives the operation's number. */
uint32_t gnmpii_record_start(gnmpii_recording_builder *builder, const gnmpii_started *started);
/** Optional, just after the start of a collective that combines its data. */
void gnmpii_record_reduction(gnmpii_recording_builder *builder, gnmpi_operator combined_by, uint32_t element_bytes);

typedef struct gnmpii_completed {
    uint32_t operation;
    int source, tag; /* For a receive that was started without them. */
    bool cancelled;
} gnmpii_completed;

void gnmpii_record_completion(gnmpii_recording_builder *builder, gnmpii_completed completed);
/** For a format that names a receive's communicator only as it completes: call it just before that. */
void gnmpii_record_comm_of(gnmpii_recording_builder *builder, uint32_t operation, uint32_t comm);

typedef struct gnmpii_made_call {
    uint32_t site;
    uint32_t thread; /* Any number that tells it from the rank's others. */
    gnmpii_call_flavour flavour;
    int64_t begin, end;
} gnmpii_made_call;

/** Optional, before a call: how long its thread has had a CPU since it last told that. It tells sleep from work. */
void gnmpii_record_cpu_used(gnmpii_recording_builder *builder, int64_t time);
void gnmpii_record_call(gnmpii_recording_builder *builder, gnmpii_made_call call);
/** After the rank's calls: a thread was in one from `site` when the recording ended. */
void gnmpii_record_unfinished_call(gnmpii_recording_builder *builder, uint32_t site, uint32_t thread);

#endif
