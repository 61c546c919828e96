/* Running a schedule on a machine, as tokens in a net, and what the run shows. Times are in nanoseconds. */
#ifndef GNET_MPI_RUN_H
#define GNET_MPI_RUN_H

#include <gnet/gn/sim.h>
#include <gnet/ifs/meter.h>
#include <gnet/mpi/machine.h>
#include <gnet/mpi/patterns.h>
#include <gnet/mpi/schedule.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct gnmpi_run gnmpi_run;

/** What the time on the critical path is spent on. */
typedef enum gnmpi_part {
    GNMPI_PART_COMPUTATION,
    GNMPI_PART_OVERHEAD,  /* o and O */
    GNMPI_PART_LATENCY,   /* L */
    GNMPI_PART_BANDWIDTH, /* G, also that of the messages ahead on a link. */
    GNMPI_PART_WAITING,   /* g: for a NIC to take the next message. */
    GNMPI_PARTS
} gnmpi_part;

/** "computation", "overhead", "latency", "bandwidth" or "waiting". */
const char *gnmpi_part_name(gnmpi_part part);

enum { GNMPI_WORST = 5 };

/** An operation, and how much of the critical path is its own. A send stands for its message too. */
typedef struct gnmpi_share {
    uint32_t operation;
    double time;
} gnmpi_share;

/** The use of a topology's links. All zero on a machine without one. */
typedef struct gnmpi_traffic {
    char network[64]; /* "bus", "hypercube 4" */
    uint64_t hops;
    double waiting;                     /* For links, summed over the messages. */
    double busiest_share;               /* Of the run, for which the busiest link was in use. */
    topo_node busiest_from, busiest_to; /* TOPO_NONE on a bus, and if nothing was carried. */
} gnmpi_traffic;

typedef struct gnmpi_result {
    bool interrupted; /* Then the rest describes the operations that had started. */
    double time;
    uint64_t messages;
    uint64_t stalled_messages; /* Under GNMPI_IN_CALL: those that had to wait for a rank to stop computing. */
    ifs_times overlap;         /* Summed over the ranks. */
    double path[GNMPI_PARTS];  /* Adds up to `time`. */
    /** The path's overhead, plus the longer of its computation and all the rest; but no less than the work of the
     *  busiest CPU, or than the time for which any one rank communicates. */
    double perfect_time;
    gnmpi_traffic traffic;

    /* The worst come first. */
    int worst_ranks[GNMPI_WORST]; /* By exposed time. */
    gnmpi_share worst_messages[GNMPI_WORST], worst_computations[GNMPI_WORST];
    size_t worst_rank_count, worst_message_count, worst_computation_count;
} gnmpi_result;

/** Runs a schedule to its end. `options` may be NULL; its seed drives the jitter, and its console may interrupt the
 *  run. Fails with GN_ERR_RUN on a deadlock, and with GN_ERR_MODEL on a message that is truncated or never received. */
gn_status gnmpi_simulate(const gnmpi_schedule *schedule, const gnmpi_machine *machine, const gn_sim_options *options,
                         gnmpi_result *result, gn_error *error);

/** Why a key of gnmpi_machine_set cannot change this schedule's result on this machine, as when "L" is set but no
 *  message leaves its node. The text is empty if it can. */
gnmpi_description gnmpi_why_unused(const gnmpi_schedule *schedule, const gnmpi_machine *machine, const char *key);

/* The same in stages, for those who want to watch the run or to ask more of it. */

/** `schedule` must outlive the run; the machine is copied. The caller owns `*out`, which is NULL on failure. */
gn_status gnmpi_run_create(const gnmpi_schedule *schedule, const gnmpi_machine *machine, const gn_sim_options *options,
                           gnmpi_run **out, gn_error *error);
void gnmpi_run_destroy(gnmpi_run *run);
/** The run of the net, to observe or to step. It belongs to `run`. */
gn_sim *gnmpi_run_sim(const gnmpi_run *run);
/** What measures its overlap, to observe or flush. It belongs to `run`. */
ifs_meter *gnmpi_run_meter(const gnmpi_run *run);

/** Any callback may be NULL. Each call tells of the present or the future, so times come only roughly in order. */
typedef struct gnmpi_observer {
    /** Every interval that the degrees are measured from. A message's belong to its send, on both ranks. */
    void (*on_busy)(const ifs_activity *activity, uint32_t operation, void *user);
    /** A message's first byte leaves its sender. */
    void (*on_departure)(uint32_t send, int from, int to, double time, void *user);
    /** Its receive is complete. */
    void (*on_receipt)(uint32_t send, uint32_t receive, double time, void *user);
    void *user;
} gnmpi_observer;

void gnmpi_run_observe(gnmpi_run *run, const gnmpi_observer *observer);
/** Runs what is left, unless the run stands interrupted, and fails as gnmpi_simulate does. The run must not be stepped
 *  again. The calls below are for afterwards. */
gn_status gnmpi_run_finish(gnmpi_run *run, gnmpi_result *result, gn_error *error);

typedef struct gnmpi_rank_result {
    double finish;
    ifs_times overlap;
} gnmpi_rank_result;

gnmpi_rank_result gnmpi_run_rank(const gnmpi_run *run, int rank);

typedef struct gnmpi_path_step {
    uint32_t operation;
    int rank; /* Where the time is spent. A message in flight is on the receiver's. */
    double start, end;
    double parts[GNMPI_PARTS];
} gnmpi_path_step;

/** Visits the critical path from the end of the run back to time 0. */
void gnmpi_run_walk_path(const gnmpi_run *run, void (*visit)(const gnmpi_path_step *step, void *user), void *user);

/** An operation that can never finish. */
typedef struct gnmpi_blockage {
    uint32_t operation;
    int rank, peer;     /* The peer may be GNMPI_ANY_SOURCE. */
    bool peer_finished; /* Otherwise it is stuck too. */
    bool in_cycle;
} gnmpi_blockage;

/** After a deadlock, one wait for each rank that is stuck; otherwise none. Those at the root of it come first: a cycle
 *  in its order, or the waits for ranks that have finished. The array belongs to the run. */
const gnmpi_blockage *gnmpi_run_waits(const gnmpi_run *run, size_t *count);

typedef struct gnmpi_standing {
    const char *algorithm;
    gn_error error; /* Why it could not be run, unless its status is GN_OK. */
    gnmpi_result result;
} gnmpi_standing;

/** Runs a pattern with each of its algorithms, and lists them from the fastest to those that are past a limit. After
 *  an interruption it lists those that ran to their end. free() `*out`. */
gn_status gnmpi_rank_algorithms(const gnmpi_pattern *pattern, const gnmpi_machine *machine,
                                const gn_sim_options *options, gnmpi_standing **out, size_t *count, gn_error *error);

#ifdef __cplusplus
}
#endif

#endif
