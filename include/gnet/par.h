/* Programs of arrays and `par` statements, mapped onto processors by the owner-computes rule and run on an MPI machine.
 * Statements and arrays are numbered from 0 in the order in which they are written; people know the first as s1. */
#ifndef GNET_PAR_H
#define GNET_PAR_H

#include <gnet/gn.h>
#include <gnet/mpi/run.h>

#ifdef __cplusplus
extern "C" {
#endif

enum {
    PAR_MAX_PROCESSORS = 1 << 20,
    PAR_MAX_ELEMENTS = 1 << 24,   /* In all arrays. */
    PAR_MAX_OPERATIONS = 1 << 23, /* Assignments of single elements, sends and receives. */
};

/** Immutable; threads may share it. Every index that a thread is sure to use is within its array. */
typedef struct par_program par_program;

/** New values for a program's constants. */
typedef struct par_settings {
    const gn_setting *items;
    size_t count;
    /** Takes those that name no constant, as its keys; `machine.L` is always a key. If NULL, they are errors. */
    gnmpi_machine *machine;
} par_settings;

/** `settings` may be NULL. The caller owns `*out`, which is NULL on failure. */
gn_status par_load(const char *path, const par_settings *settings, par_program **out, gn_error *error);
/** The same for text. `name` stands for the file in messages. */
gn_status par_parse(const char *text, const char *name, const par_settings *settings, par_program **out,
                    gn_error *error);
void par_program_destroy(par_program *program);

/** How a statement `a[f(i)] = ...` comes to obey the owner-computes rule. */
typedef enum par_rule {
    PAR_DIRECT,    /* f is the identity. */
    PAR_REWRITTEN, /* f is invertible, so thread f(i) does the work of thread i. */
    PAR_DUMMY,     /* Threads collide. A dummy statement after this one makes the owners read what they wrote. */
} par_rule;

typedef struct par_statement {
    int line;
    par_rule rule;
    const char *text;
    const char *transformed; /* The rewritten statement, or the dummy. NULL under PAR_DIRECT. */
} par_statement;

/** The array belongs to the program. */
const par_statement *par_statements(const par_program *program, size_t *count);
/** "direct", "rewritten" or "dummy". */
const char *par_rule_name(par_rule rule);

/* The synchronisation graph */

typedef enum par_dependence_kind { PAR_FLOW, PAR_ANTI, PAR_OUTPUT } par_dependence_kind;

typedef struct par_dependence {
    size_t from, to; /* Statements. */
    bool to_dummy;   /* The sink is the dummy after `to`, so there is no `before`. */
    par_dependence_kind kind;
    const char *array;
    const char *before,
        *after; /* From source to sink thread, such as "i -> 8 - i", either side of the transformation. */
} par_dependence;

typedef struct par_graph {
    const par_dependence *dependences;
    size_t count;
    const char *dot; /* Both graphs side by side, for Graphviz. */
} par_graph;

/** Exact: a dependence is listed if some element has it. The caller owns `*out`, which the program must outlive. */
gn_status par_graph_create(const par_program *program, par_graph **out, gn_error *error);
void par_graph_destroy(par_graph *graph);
/** "flow", "anti" or "output". */
const char *par_dependence_name(par_dependence_kind kind);

/* Running */

typedef struct par_options {
    int processors;
    double compute; /* Nanoseconds for one assignment. With 0, each of its operators takes one flop. */
    bool inexact;   /* As without exact dependence analysis: no value comes straight from its writer. */
    bool no_dummy;  /* Shows what they are for: owners miss remote writes, so the arrays may be wrong. */
} par_options;

enum { PAR_INITIAL = -1 };

typedef struct par_message {
    int from, to;
    uint32_t array, index;
    int32_t value;
    uint32_t statement;     /* The one that reads it, */
    bool for_dummy;         /* or whose dummy does. */
    int32_t writer, thread; /* The statement, or PAR_INITIAL, and its thread before any rewriting. */
    double sent, received;  /* NaN until then. */
} par_message;

typedef struct par_array {
    const char *name;
    size_t length;
    const int32_t *values; /* As their owners hold them at the end. NULL if the run was interrupted. */
} par_array;

/** Its arrays belong to the run. */
typedef struct par_result {
    gnmpi_result mpi;
    int processors;
    const par_array *arrays; /* Without the constant ones. */
    size_t array_count;
    const par_message *messages; /* In the order of the statements. */
    size_t message_count;
} par_result;

typedef struct par_run par_run;

/** Maps the program and prepares its run. `program` must outlive it, and `sim_options` may be NULL. The caller owns
 *  `*out`, which is NULL on failure. Takes time and memory in proportion to the elements read and written. */
gn_status par_run_create(const par_program *program, const par_options *options, const gnmpi_machine *machine,
                         const gn_sim_options *sim_options, par_run **out, gn_error *error);
void par_run_destroy(par_run *run);

/** The schedule has an operation for each assignment, send and receive; a message's tag is its number. */
const gnmpi_schedule *par_run_schedule(const par_run *run);
/** For its net's run, its ranks and its critical path. It has an observer already, so use the next call instead. */
const gnmpi_run *par_run_mpi(const par_run *run);
void par_run_observe(par_run *run, const gnmpi_observer *observer);

/** Runs what is left, once. Fails with GN_ERR_RUN if an assignment has no value, as after a division by zero. */
gn_status par_run_finish(par_run *run, par_result *result, gn_error *error);

/** These four, in turn, give what `gnrun par --json` prints. Its --summary leaves out the last: the messages and the
 *  arrays, which an interrupted run does not have. */
void par_result_describe(const par_result *result, gn_sink *sink);
void par_program_describe(const par_program *program, gn_sink *sink);
void par_graph_describe(const par_graph *graph, gn_sink *sink);
void par_data_describe(const par_result *result, gn_sink *sink);
/** The messages alone. Of the arrays it reads only the names. */
void par_messages_describe(const par_result *result, gn_sink *sink);

#ifdef __cplusplus
}
#endif

#endif
