/* A cluster whose problem grows with it, by the formulas of Shvachych, Moroz, Pobochii, Sushko and Busygin, and as a
 * simulated exchange. Volumes are in Gbit, rates in Gbit/s and times in seconds. */
#ifndef GNET_SCALING_H
#define GNET_SCALING_H

#include <gnet/mpi/run.h>

#ifdef __cplusplus
extern "C" {
#endif

enum { SCALING_MAX_MESSAGES = 1 << 19, SCALING_MAX_SIZES = 72 };

typedef struct scaling_cluster {
    double volume;         /* R: of one node. */
    double speed;          /* Vc: the volume that one processor handles in a second. */
    double bandwidth;      /* Vp: of one port. */
    double directions;     /* m: 1 for a one-way exchange, 2 for two-way. */
    double duplex;         /* d: 1 for half duplex, 2 for full. */
    double networks;       /* k */
    double cell;           /* w: the volume of one cell of the grid. The paper's formula is the case of 1. */
    gnmpi_machine machine; /* For the simulation alone, which replaces its G and its links. */
} scaling_cluster;

/** R=24, Vc=14, Vp=8, m=2, d=2, k=1 and w=1, on a bus without latency or overhead. */
scaling_cluster scaling_defaults(void);
/** Sets one of those, or the machine's L, o, g, topology, hop_latency or jitter. A failure changes nothing. */
gn_status scaling_set(scaling_cluster *cluster, const char *key, const char *value, gn_error *error);
/** Finds values out of range in a cluster whose fields were written directly. The formulas expect none. */
gn_status scaling_check(const scaling_cluster *cluster, gn_error *error);

/** The cluster against an ideal machine: one processor with unlimited memory. */
typedef struct scaling_summary {
    double computation;   /* c = R / Vc */
    double factor;        /* f, in T_ex = f N^1.5 */
    double rho;           /* c / f */
    double n_low, n_high; /* The cluster is faster between these. NaN if it never is. */
    double n_best;        /* Where its advantage peaks, */
    double peak_advantage;
    double best_nodes; /* and the whole number of nodes, perhaps 1, with the greatest. */
} scaling_summary;

scaling_summary scaling_summarise(const scaling_cluster *cluster);
/** The summary and the parameters, by the paper's names. */
void scaling_describe(const scaling_cluster *cluster, gn_sink *sink);

typedef struct scaling_row {
    double nodes, volume;              /* N and S */
    double exchange, iteration, ideal; /* T_ex, T_it and T_id */
    double advantage;                  /* T_id / T_it */
} scaling_row;

scaling_row scaling_row_at(const scaling_cluster *cluster, double nodes);
/** Sizes worth a row, in rising order: the smallest, powers of 2, and those either side of the best size and of the
 *  crossovers. Gives their number. */
size_t scaling_choose_sizes(const scaling_cluster *cluster, double sizes[SCALING_MAX_SIZES]);

/** One iteration, as the MPI net ran it. */
typedef struct scaling_simulation {
    bool interrupted;           /* Then the rest means nothing. */
    double exchange, iteration; /* Computing first, and exchanging afterwards. */
    double overlapped;          /* The iteration, when both start together, */
    ifs_degrees degrees;        /* and its overlap. */
} scaling_simulation;

/** `options` may be NULL. Fails with GN_ERR_LIMIT if N m k d is more than SCALING_MAX_MESSAGES, or if a message is not
 *  from 1 byte to GNMPI_MAX_BYTES. */
gn_status scaling_simulate(const scaling_cluster *cluster, double nodes, const gn_sim_options *options,
                           scaling_simulation *out, gn_error *error);

typedef struct scaling_line {
    scaling_row formulas;
    scaling_simulation simulation;
    bool simulated;
} scaling_line;

/** A cluster at several sizes. */
typedef struct scaling_table {
    scaling_cluster cluster;
    scaling_line *lines;
    size_t count;
    gn_error omission; /* Why the first line that could not be simulated was not. */
} scaling_table;

/** The formulas at these sizes or, if `count` is 0, at those of scaling_choose_sizes. The caller owns `*out`, which is
 *  NULL on failure. */
gn_status scaling_table_create(const scaling_cluster *cluster, const double *sizes, size_t count, scaling_table **out,
                               gn_error *error);
void scaling_table_destroy(scaling_table *table);
/** Simulates each line that is within the limits, until a run is interrupted. `options` may be NULL. */
gn_status scaling_table_simulate(scaling_table *table, const gn_sim_options *options, gn_error *error);
/** What `gnrun scaling --json` prints. */
void scaling_table_describe(const scaling_table *table, gn_sink *sink);

/* What a simulation runs, for those who want to watch. Its times are in nanoseconds. */

gnmpi_machine scaling_machine(const scaling_cluster *cluster);
/** The caller owns `*out`, which is NULL on failure. */
gn_status scaling_schedule(const scaling_cluster *cluster, double nodes, bool overlapped, gnmpi_schedule **out,
                           gn_error *error);

#ifdef __cplusplus
}
#endif

#endif
