/* The algorithms, and which serves what. */
#include "models/blocks/algorithms.h"

#include "base/compiler.h"
#include "base/error.h"
#include "base/suggest.h"
#include "models/blocks/scripts/broadcast.js.h"
#include "models/blocks/scripts/dimensions.js.h"
#include "models/blocks/scripts/exchange.js.h"
#include "models/blocks/scripts/feed.js.h"
#include "models/blocks/scripts/gather.js.h"
#include "models/blocks/scripts/join.js.h"
#include "models/blocks/scripts/pipeline.js.h"
#include "models/blocks/scripts/prefix.js.h"
#include "models/blocks/scripts/rank.js.h"
#include "models/blocks/scripts/relay.js.h"
#include "models/blocks/scripts/ring.js.h"
#include "models/blocks/scripts/route.js.h"
#include "models/blocks/scripts/semigroup.js.h"
#include "models/blocks/scripts/share.js.h"
#include "models/blocks/scripts/source.js.h"
#include "models/blocks/scripts/sweeps.js.h"
#include "models/blocks/scripts/totals.js.h"
#include "models/blocks/scripts/tree.js.h"

#include <stdio.h>
#include <string.h>
#include <strings.h>

#define DOES(task) (1U << BLOCKS_##task)
#define ON(kind) (1U << TOPO_##kind)

enum {
    COMBINING = DOES(SEMIGROUP) | DOES(PREFIX),
    ANYWHERE = ON(KIND_COUNT) - 1,
    UNDIRECTED = ANYWHERE & ~ON(SHUFFLE_EXCHANGE_DIRECTED) & ~ON(DE_BRUIJN_DIRECTED),
    MESHES = ON(LINEAR_ARRAY) | ON(MESH2D) | ON(MESH3D),
    TREES = ON(BINARY_TREE) | ON(BALANCED_TREE) | ON(FAT_TREE),
};

/* The most nodes, by how an algorithm's packets grow with them. A run of any then takes a minute or so at most. */
enum { LINEAR = 1 << 21, SUPERLINEAR = 1 << 18, QUADRATIC = 1 << 14, QUADRATIC_AT_ONCE = 1 << 10 };

static const char SWEEPS[] = "two-sweeps";

/* clang-format off */
/* The first that fits is the usual one. */
static const blocksi_algorithm algorithms[] = {
    {"both-ways", COMBINING, ON(RING), QUADRATIC, .scripts = {join_js, gather_js, ring_js}},
    {"all-port", COMBINING, ON(CLIQUE), QUADRATIC_AT_ONCE,
     .scripts = {join_js, gather_js, share_js}, .constants = "singlePort = false"},
    {"single-port", COMBINING, ON(CLIQUE), QUADRATIC,
     .scripts = {join_js, gather_js, share_js}, .constants = "singlePort = true"},
    {"dimensions", COMBINING, ON(HYPERCUBE), LINEAR, .scripts = {dimensions_js}},
    {"up-down", DOES(SEMIGROUP), ANYWHERE, LINEAR,
     .scripts = {tree_js, totals_js, semigroup_js}, .tables = BLOCKSI_UP | BLOCKSI_DOWN},
    {SWEEPS, DOES(SEMIGROUP), MESHES, LINEAR, .scripts = {join_js, sweeps_js}},
    {"up-down", DOES(PREFIX), TREES, LINEAR,
     .scripts = {tree_js, totals_js, prefix_js}, .tables = BLOCKSI_UP,
     .constants = "eager = false"},
    {"sweep", DOES(PREFIX), UNDIRECTED, LINEAR,
     .scripts = {tree_js, totals_js, prefix_js}, .tables = BLOCKSI_UP,
     .constants = "eager = true"},

    {"shortest", DOES(ROUTE), ANYWHERE, LINEAR,
     .scripts = {source_js, route_js}, .tables = BLOCKSI_PATH},
    {"flood", DOES(BROADCAST), ANYWHERE & ~ON(CLIQUE), LINEAR,
     .scripts = {source_js, tree_js, broadcast_js}, .tables = BLOCKSI_DOWN},
    {"all-port", DOES(BROADCAST), ON(CLIQUE), LINEAR,
     .scripts = {source_js, tree_js, broadcast_js}, .tables = BLOCKSI_DOWN},
    {"single-port", DOES(BROADCAST), ON(CLIQUE), LINEAR,
     .scripts = {source_js, relay_js}, .constants = "relays = false"},
    {"relays", DOES(BROADCAST), ON(CLIQUE), LINEAR,
     .scripts = {source_js, relay_js}, .constants = "relays = true"},

    {"odd-even", DOES(SORT), ON(LINEAR_ARRAY) | ON(RING), QUADRATIC,
     .scripts = {exchange_js}, .moves_keys = true},
    {"shearsort", DOES(SORT), ON(MESH2D) | ON(TORUS2D), SUPERLINEAR,
     .scripts = {exchange_js}, .moves_keys = true},
    {"feed", DOES(SORT), ON(LINEAR_ARRAY) | ON(RING), QUADRATIC, .scripts = {feed_js}},
    {"all-port", DOES(SORT), ON(CLIQUE), QUADRATIC_AT_ONCE,
     .scripts = {rank_js, share_js}, .constants = "singlePort = false"},
    {"single-port", DOES(SORT), ON(CLIQUE), QUADRATIC,
     .scripts = {rank_js, share_js}, .constants = "singlePort = true"},
    {"pipeline", DOES(SORT), UNDIRECTED & ~(ON(LINEAR_ARRAY) | ON(RING) | ON(MESH2D) | ON(TORUS2D)), 1 << 16,
     .scripts = {tree_js, pipeline_js}, .tables = BLOCKSI_UP},
};
/* clang-format on */

const char *blocks_task_name(blocks_task task)
{
    static const char *const names[] = {"semigroup", "prefix", "route", "broadcast", "sort"};
    return task < BLOCKS_TASK_COUNT ? names[task] : NULL;
}

gn_status blocks_find_task(const char *name, blocks_task *out, gn_error *error)
{
    gni_suggestion suggestion = {.wanted = name};
    for (blocks_task task = 0; task < BLOCKS_TASK_COUNT; task++) {
        if (strcasecmp(name, blocks_task_name(task)) == 0) {
            *out = task;
            return GN_OK;
        }
        gni_suggest(&suggestion, blocks_task_name(task));
    }
    return gni_fail(error, GN_ERR_MODEL, "unknown task '%.100s'%s", name,
                    suggestion.best != NULL ? suggestion.hint
                                            : "; the tasks are semigroup, prefix, route, broadcast, sort");
}

static const blocksi_algorithm *fitting(topo_kind kind, blocks_task task, size_t index)
{
    for (size_t i = 0; i < GNI_LENGTH(algorithms) && kind < TOPO_KIND_COUNT && task < BLOCKS_TASK_COUNT; i++)
        if (algorithms[i].kinds >> kind & algorithms[i].tasks >> task & 1 && index-- == 0)
            return &algorithms[i];
    return NULL;
}

const char *blocks_algorithm_name(topo_kind kind, blocks_task task, size_t index)
{
    const blocksi_algorithm *algorithm = fitting(kind, task, index);
    return algorithm != NULL ? algorithm->name : NULL;
}

static const blocksi_algorithm *named(topo_kind kind, blocks_task task, const char *name)
{
    const blocksi_algorithm *algorithm;
    for (size_t i = 0; (algorithm = fitting(kind, task, i)) != NULL; i++)
        if (strcasecmp(algorithm->name, name) == 0)
            break;
    return algorithm;
}

/* As in the textbooks, a mesh finds an extreme from both ends at once. */
static const blocksi_algorithm *usual(topo_kind kind, const blocks_job *job)
{
    const char *operation = job->operation != NULL ? job->operation : "";
    bool extreme = strcasecmp(operation, "min") == 0 || strcasecmp(operation, "max") == 0;
    const blocksi_algorithm *sweeps = extreme ? named(kind, job->task, SWEEPS) : NULL;
    return sweeps != NULL ? sweeps : fitting(kind, job->task, 0);
}

static gn_status refuse_algorithm(topo_kind kind, const blocks_job *job, gn_error *error)
{
    char names[128] = "";
    const char *name;
    for (size_t i = 0, used = 0; (name = blocks_algorithm_name(kind, job->task, i)) != NULL; i++)
        used += (size_t)snprintf(names + used, sizeof names - used, "%s%s", i > 0 ? ", " : "", name);
    if (names[0] == '\0')
        return gni_fail(error, GN_ERR_MODEL, "%s needs links that work both ways, and those of %s do not",
                        blocks_task_name(job->task), topo_kind_name(kind));
    return gni_fail(error, GN_ERR_MODEL, "%s on %s has no algorithm '%.100s'; it has %s", blocks_task_name(job->task),
                    topo_kind_name(kind), job->algorithm, names);
}

gn_status blocksi_find_algorithm(const topo_network *network, const blocks_job *job, const blocksi_algorithm **out,
                                 gn_error *error)
{
    if (job->task >= BLOCKS_TASK_COUNT)
        return gni_fail(error, GN_ERR_ARGUMENT, "no such task");
    *out = job->algorithm != NULL ? named(network->kind, job->task, job->algorithm) : usual(network->kind, job);
    if (*out == NULL)
        return refuse_algorithm(network->kind, job, error);
    if (network->nodes > (*out)->most_nodes)
        return gni_fail(error, GN_ERR_LIMIT, "%s has %u nodes, but %s by the algorithm '%s' is limited to %u",
                        network->label, network->nodes, blocks_task_name(job->task), (*out)->name, (*out)->most_nodes);
    return GN_OK;
}
