/* Writing a schedule as an MPI program: each rank's calls, in order, with sizes in bytes and no data. */
#ifndef GNET_MPI_PROGRAM_H
#define GNET_MPI_PROGRAM_H

#include <gnet/mpi/schedule.h>

#ifdef __cplusplus
extern "C" {
#endif

/** Remembers its first error, ignores all calls after it, and reports it when it is finished. */
typedef struct gnmpi_program gnmpi_program;
typedef int gnmpi_comm;
typedef int64_t gnmpi_request;

enum {
    GNMPI_COMM_WORLD = 0,
    GNMPI_REQUEST_NULL = 0, /* Waiting for it does nothing. */
    GNMPI_PROC_NULL = -2,   /* Sending to it or receiving from it does nothing. */
    GNMPI_UNDEFINED = -1,
    GNMPI_MAX_COMMS = 32768,
};

/** NULL without memory, which all calls here accept. */
gnmpi_program *gnmpi_program_create(int ranks);
/** The calls that follow are this rank's. Ranks are written in ascending order, starting in rank 0. */
void gnmpi_begin_rank(gnmpi_program *program, int rank);
/** Where the calls that follow were made, for errors and results. `file` is copied. */
void gnmpi_locate(gnmpi_program *program, const char *file, int line);
bool gnmpi_program_failed(const gnmpi_program *program);
/** Destroys the program, whether or not it succeeds. The caller owns `*out`, which is NULL on failure. */
gn_status gnmpi_program_finish(gnmpi_program *program, gnmpi_schedule **out, gn_error *error);

/** MPI_Comm_split, called once for all ranks: the result stands, on each rank, for the part that it is in.
 *  Both arrays are indexed by world rank. NULL `colors` duplicates `parent`, and NULL `keys` keeps its order.
 *  A rank whose color is GNMPI_UNDEFINED is in no part. It takes no simulated time. */
gnmpi_comm gnmpi_comm_split(gnmpi_program *program, gnmpi_comm parent, const int *colors, const int *keys);
/** For the current rank. GNMPI_UNDEFINED and 0 if it is not a member. */
int gnmpi_comm_rank(const gnmpi_program *program, gnmpi_comm comm);
int gnmpi_comm_size(const gnmpi_program *program, gnmpi_comm comm);

void gnmpi_compute(gnmpi_program *program, double nanoseconds);
void gnmpi_compute_flops(gnmpi_program *program, double flops);

/* Peers are ranks of `comm`. A receive may name GNMPI_ANY_SIZE, GNMPI_ANY_SOURCE and GNMPI_ANY_TAG. */

void gnmpi_send(gnmpi_program *program, int64_t bytes, int to, int tag, gnmpi_comm comm);
void gnmpi_recv(gnmpi_program *program, int64_t bytes, int from, int tag, gnmpi_comm comm);
void gnmpi_sendrecv(gnmpi_program *program, int64_t send_bytes, int to, int send_tag, int64_t recv_bytes, int from,
                    int recv_tag, gnmpi_comm comm);
gnmpi_request gnmpi_isend(gnmpi_program *program, int64_t bytes, int to, int tag, gnmpi_comm comm);
gnmpi_request gnmpi_irecv(gnmpi_program *program, int64_t bytes, int from, int tag, gnmpi_comm comm);
/** A request may be waited for once, by the rank that made it. One that never is still completes. */
void gnmpi_wait(gnmpi_program *program, gnmpi_request request);
void gnmpi_waitall(gnmpi_program *program, size_t count, const gnmpi_request *requests);

typedef enum gnmpi_collective_kind {
    GNMPI_BCAST,
    GNMPI_REDUCE,
    GNMPI_ALLREDUCE,
    GNMPI_BARRIER,
    GNMPI_GATHER,
    GNMPI_SCATTER,
    GNMPI_ALLGATHER,
    GNMPI_ALLTOALL,
    GNMPI_REDUCE_SCATTER, /* `counts`, if given, on every rank. */
    GNMPI_SCAN,
    GNMPI_EXSCAN,
    GNMPI_GATHERV,    /* `counts` on the root, `bytes` on the others. */
    GNMPI_SCATTERV,   /* The same. */
    GNMPI_ALLGATHERV, /* `counts` on every rank. */
    GNMPI_ALLTOALLV,  /* `counts` to send and `recv_counts`. */
} gnmpi_collective_kind;

/** What a reduction combines its operands with. */
typedef enum gnmpi_operator {
    GNMPI_BUILT_IN_OP,
    GNMPI_COMMUTING_OP, /* The program's own, like the next. */
    GNMPI_ORDERED_OP,
} gnmpi_operator;

/** Zero is the default for every member: (gnmpi_call){.kind = GNMPI_ALLREDUCE, .bytes = 8}. */
typedef struct gnmpi_call {
    gnmpi_collective_kind kind;
    gnmpi_comm comm;
    int root;
    int64_t bytes;                       /* The vector, or one rank's block of it. */
    const int64_t *counts, *recv_counts; /* Bytes, by rank of `comm`. */
    const char *algorithm;               /* NULL for the program's choice. */
    int64_t segment_bytes;               /* For pipelined algorithms; 0 means 8192. */
    gnmpi_operator combined_by;          /* A library's choice for a reduction also depends on these two. */
    int element_bytes;                   /* 0 means 8. */
} gnmpi_call;

/** All members of a communicator must make the same collective calls in the same order. */
void gnmpi_collective(gnmpi_program *program, gnmpi_call call);
gnmpi_request gnmpi_icollective(gnmpi_program *program, gnmpi_call call);

/** Chooses for the calls that name no algorithm: "allreduce=ring,bcast=linear", or "ring" for every collective that
 *  has one of that name. With "library=mpich" or "library=openmpi", the rest use what that library would, and with
 *  "library=none" their defaults. NULL changes nothing. */
void gnmpi_choose_algorithms(gnmpi_program *program, const char *choices);

#ifdef __cplusplus
}
#endif

#endif
