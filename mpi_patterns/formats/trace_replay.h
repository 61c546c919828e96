/* Replaying a trace's lines as the calls of a program.
 *
 * Some lines can be understood only from others: whether a test was the last of its request, say. A trace that has such
 * lines is first surveyed, by a replay that makes no calls and only takes notes. */
#ifndef MPI_PATTERNS_FORMATS_TRACE_REPLAY_H
#define MPI_PATTERNS_FORMATS_TRACE_REPLAY_H

#include "base/number.h"
#include "mpi_patterns/formats/trace.h"
#include "mpi_patterns/formats/trace_requests.h"
#include "mpi_patterns/program/program.h"

#include <math.h>

enum { TRACE_DERIVED_TYPE = -1 };

typedef struct gnmpii_rank_survey {
    int64_t spare_receives;    /* Its receives, less the messages for it. */
    int64_t spare_sendrecvs;   /* The same, for those of sendRecv alone. */
    int64_t undefined_sources; /* Its irecvs from a source that is either the wildcard or MPI_PROC_NULL. */
} gnmpii_rank_survey;

typedef struct gnmpii_survey {
    gnmpii_rank_survey *ranks; /* NULL if the trace needs no survey, like `completed`. */
    uint32_t *completed;       /* By line: how many requests that test completes. */
    bool gives_both_types;     /* In some gather or scatter, as the tracer does. */
} gnmpii_survey;

typedef struct gnmpii_trace_replay {
    const gnmpii_trace *trace;
    gnmpi_builder *builder; /* Takes the failures. */
    gnmpi_program *program; /* Takes the calls. NULL during the survey. */
    gnmpii_survey survey;
    size_t ranks;
    int64_t *counts; /* Room for two lists with a size for each rank, from the first that is needed. */

    /* Before version 3.20 a transfer had a count and a type where it now has a tag and a count. */
    size_t maybe_untagged; /* The first line that reads either way, plus 1. */
    bool has_init, surely_tagged;

    /* The rank at hand. */
    int rank, default_type_bytes;
    bool has_split;
    gnmpii_open_requests requests;
    double unnamed_waits;     /* How many requests the waits since the last other action took without naming them, */
    size_t unnamed_wait_line; /* and the last of those waits. */
    size_t after_last_call;   /* Only tests and waits have come since this line. */

    /* The line at hand. */
    size_t line;
    GNI_ARRAY(double) arguments;
} replay;

#define GNMPII_NO_COMMUNICATORS                                                                                        \
    "; a trace names no communicator, so a collective on a part of MPI_Comm_split cannot be replayed"

#define FAIL(r, ...) gnmpii_fail((r)->builder, GN_ERR_MODEL, __VA_ARGS__)

static inline bool is_survey(const replay *r)
{
    return r->program == NULL;
}

/** Names that line of the rank at hand in the failures and operations that follow. */
static inline void locate_line(replay *r, size_t line)
{
    gnmpi_builder_set_source(r->builder, (gn_origin){r->trace->ranks[r->rank].path, r->trace->lines[line].number},
                             NULL);
}

/* Arguments, by position. After a failure these give harmless values. */

static inline double whole(replay *r, size_t at, const char *what, double least, double most)
{
    double value = r->arguments.items[at];
    if (value >= least && value <= most && value == floor(value))
        return value;
    FAIL(r, "%s must be a whole number from %s to %s, not %s", what, gni_format_number(least).text,
         gni_format_number(most).text, gni_format_number(value).text);
    return 0;
}

/** It is 0 where it is left out. */
static inline int rank_at(replay *r, size_t at)
{
    return at < r->arguments.count ? (int)whole(r, at, "a rank of this trace", 0, (double)r->ranks - 1) : 0;
}

static inline int type_bytes(replay *r, size_t at)
{
    /* By SimGrid's code, on x86-64. */
    static const uint8_t sizes[] = {
        8,  4,  1,  2,  8,  4,  1,  8,  1, 1,  2,  4,  8, 8, 16, 4, 1, /* C's own types. */
        1,  2,  4,  8,  1,  2,  4,  8,  8, 16, 32, 8,  8,              /* Fixed widths, complex numbers, addresses. */
        8,  16, 16, 8,  8,  8,  16, 16,                                /* Pairs. */
        4,  4,  8,  16, 8,  16, 32, 1,  2, 4,  8,  16,                 /* Fortran. */
        32, 1,  8,  16, 32, 0,  0,  1,  8, 8, /* A last pair, C++, bounds, packed, pointer, count. */
    };
    if (at >= r->arguments.count)
        return r->default_type_bytes;
    if (r->arguments.items[at] == TRACE_DERIVED_TYPE)
        FAIL(r, "type -1 is a derived type, whose size the trace does not record; give the count in bytes, as type 6");
    return sizes[(size_t)whole(r, at, "a type", 0, sizeof sizes - 1)];
}

static inline int64_t bytes(replay *r, size_t count_at, size_t type_at)
{
    return (int64_t)whole(r, count_at, "a count", 0, (double)GNMPI_MAX_BYTES / 32) * type_bytes(r, type_at);
}

/* trace_transfers.c: the actions of these names, whose arguments have been counted. */

void gnmpii_replay_send(replay *r);
void gnmpii_replay_isend(replay *r);
void gnmpii_replay_bsend(replay *r);
void gnmpii_replay_ibsend(replay *r);
void gnmpii_replay_recv(replay *r);
void gnmpii_replay_irecv(replay *r);
void gnmpii_replay_sendrecv(replay *r);
void gnmpii_replay_wait(replay *r);
void gnmpii_replay_waitall(replay *r);
void gnmpii_replay_waitany(replay *r);
void gnmpii_replay_test(replay *r);

/** A wait names a collective's request by a negative tag alone. */
void gnmpii_keep_collective_request(replay *r, int tag, gnmpi_request request);
/** After a series of waits that do not name their requests. Fails unless they have taken all that are open. */
void gnmpii_end_unnamed_waits(replay *r);
/** After a rank's last line. Fails if the trace has lost a wait. */
void gnmpii_end_requests(replay *r);

/* trace_collectives.c */

/** MPI_Reduce_scatter_block is traced as a reducescatter with a zero for each element of a block, and then the type. */
bool gnmpii_is_block_reduce_scatter(const replay *r);
void gnmpii_replay_collective(replay *r, gnmpi_collective_kind kind, bool blocking);

#endif
