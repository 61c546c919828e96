/* Running a timed program as tokens in a net, which computes its values and verifies its times. */
#ifndef GNET_MPP_RUN_H
#define GNET_MPP_RUN_H

#include <gnet/gn/result.h>
#include <gnet/gn/sim.h>
#include <gnet/mpp/program.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct mpp_run mpp_run;

typedef struct mpp_output {
    const char *name; /* A name that is printed again becomes "s.2", "s.3", ... */
    int32_t value;
    int processor;
    int64_t time;
} mpp_output;

/** A row that has run, over [start, end). */
typedef struct mpp_interval {
    int processor, row;
    mpp_op op;
    gn_activity activity; /* GN_COMMUNICATE for send and receive, GN_IDLE for wait, and otherwise GN_COMPUTE. */
    int64_t start, end;
} mpp_interval;

typedef struct mpp_message {
    const char *name; /* Of the cell that was sent. */
    int32_t value;
    int from, to;
    int send_row, receive_row;       /* The second is -1 if it was never received. */
    int64_t sent, arrived, received; /* The start of the send, the earliest start of a receive, and the actual one. */
} mpp_message;

typedef struct mpp_load {
    int64_t rows;                     /* That have run, without waits. */
    int64_t computing, communicating; /* Cycles, summed over the lanes. */
    double load;                      /* Their sum as a share of lanes times makespan. */
    ifs_times overlap;
} mpp_load;

/** The pointers last as long as the run. After a failure it describes what had happened by then. */
typedef struct mpp_result {
    bool interrupted, deadlocked;
    int64_t makespan;  /* The start of the last stop. */
    ifs_times overlap; /* Summed over the processors. ifs_degrees_of gives mu, nu and pi. */
    const char *printed;
    const mpp_output *outputs;     /* In the order of the serial program. */
    const mpp_load *loads;         /* The first is processor 1's. */
    const mpp_interval *intervals; /* By start. */
    const mpp_message *messages;   /* By the time of sending. */
    size_t output_count, load_count, interval_count, message_count;
} mpp_result;

/** `program` must outlive the run. `machine` replaces the program's own, unless it is NULL. `options` may be NULL. The
 *  caller owns `*out`, which is NULL on failure. */
gn_status mpp_run_create(const mpp_program *program, const mpp_machine *machine, const gn_sim_options *options,
                         mpp_run **out, gn_error *error);
void mpp_run_destroy(mpp_run *run);
/** The run of the net, to observe, trace or step. It belongs to `run`. Processor 1 is its rank 0. */
gn_sim *mpp_run_sim(const mpp_run *run);

/** Gives an input its value. Naming `x` again gives `x.2`, which is what the program reads into x next. */
gn_status mpp_run_set_input(mpp_run *run, const char *name, int32_t value, gn_error *error);
/** The same from text: a number, or for an array a list such as "[1, 2]" or "[[1, 2], [3, 4]]". */
gn_status mpp_run_parse_input(mpp_run *run, const char *name, const char *text, gn_error *error);
/** Gives all the inputs, from a file that the serial program could read as its standard input. */
gn_status mpp_run_load_inputs(mpp_run *run, const char *path, gn_error *error);

/** Runs what is left, unless the run stands interrupted. Call it once. A row that cannot do its work at its time fails
 *  with GN_ERR_RUN, and so does a deadlock. */
gn_status mpp_run_finish(mpp_run *run, mpp_result *result, gn_error *error);

/** What `gnrun mpp run --json` prints, and what its --rows adds. */
void mpp_result_describe(const mpp_result *result, gn_sink *sink);
void mpp_rows_describe(const mpp_result *result, gn_sink *sink);

#ifdef __cplusplus
}
#endif

#endif
