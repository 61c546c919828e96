/* The five building blocks of parallel algorithms, as nets on an interconnection network.
 *
 * Every node is a processor with one value. In a step of the net, each link may carry one value each way. The nets use
 * only scripts, so gn_net_save can write them, and the time at which a run comes to rest is its count of steps. */
#ifndef GNET_BLOCKS_H
#define GNET_BLOCKS_H

#include <gnet/gn/sim.h>
#include <gnet/topology.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef enum blocks_task {
    BLOCKS_SEMIGROUP, /* All end with the combination of all values. */
    BLOCKS_PREFIX,    /* The i-th ends with values 0 to i combined. */
    BLOCKS_ROUTE,     /* `to` ends with the value of `from`. */
    BLOCKS_BROADCAST, /* All end with the value of `from`. */
    BLOCKS_SORT,      /* The i-th ends with the i-th smallest. */
    BLOCKS_TASK_COUNT
} blocks_task;

/** Whether a task uses a job's `operation`. */
static inline bool blocks_combines(blocks_task task)
{
    return task == BLOCKS_SEMIGROUP || task == BLOCKS_PREFIX;
}

/** Whether it uses `from`. */
static inline bool blocks_has_source(blocks_task task)
{
    return task == BLOCKS_ROUTE || task == BLOCKS_BROADCAST;
}

typedef struct blocks_job {
    blocks_task task;
    const char *algorithm; /* NULL: the usual one for the task, the network and the operation. */
    /** `sum` (also for NULL), `product`, `min`, `max`, `concat`, or a JavaScript expression in `a` and `b`. It must be
     *  associative, but need not commute. */
    const char *operation;
    uint64_t from, to; /* Nodes. */
    /** A value for each processor; a route or a broadcast may have the source's alone. They are `numbers` unless that
     *  is NULL. Words cannot be sorted, added, multiplied or compared. */
    const double *numbers;
    const char *const *words;
    size_t count;
} blocks_job;

/** For blocks_job_complete: no values, from node 0, and `to` left open. */
blocks_job blocks_job_defaults(blocks_task task);
/** A copy of the job with all that it left open decided: the algorithm, a route's end (the farthest node), and the
 *  values. If the job has none they are read from `list`, which is "A,B,..." or "@FILE"; if that is NULL too they are
 *  1, 2, ..., which `seed` shuffles for a sort. The caller owns `*out`, which is NULL on failure. It shares whatever
 *  the job points to. */
gn_status blocks_job_complete(const topo_network *network, const blocks_job *job, const char *list, uint64_t seed,
                              blocks_job **out, gn_error *error);
/** Only for a job from blocks_job_complete. */
void blocks_job_destroy(blocks_job *job);

/** NULL past the last task. */
const char *blocks_task_name(blocks_task task);
/** Ignores letter case. The error suggests a name. */
gn_status blocks_find_task(const char *name, blocks_task *out, gn_error *error);
/** The algorithms for a task on a kind of network; NULL at the end. */
const char *blocks_algorithm_name(topo_kind kind, blocks_task task, size_t index);

/** The caller owns `*out`, which is NULL on failure. Takes O(nodes) memory. */
gn_status blocks_build(const topo_network *network, const blocks_job *job, gn_net **out, gn_error *error);

typedef struct blocks_processor {
    topo_node node;
    gn_value value; /* GN_NONE if it has none. */
} blocks_processor;

/** Reads the processors from a run of such a net, in the order of the job's values. That is the order of the nodes,
 *  except where an algorithm needs another: along the snake of a mesh, or the preorder of a spanning tree.
 *  Gives how many there are, and fills in those below `capacity`. */
size_t blocks_read(gn_sim *sim, blocks_processor *processors, size_t capacity);

/** What --run adds to `gnrun topology --json`, for a complete job and the run of its net. */
void blocks_describe(const blocks_job *job, gn_sim *sim, gn_sink *sink);

#ifdef __cplusplus
}
#endif

#endif
