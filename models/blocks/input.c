#include "models/blocks/input.h"

#include "base/compiler.h"
#include "base/error.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

typedef struct operation {
    const char *name, *expression;
    bool takes_words;
} operation;

static const operation operations[] = {
    {"sum", "a + b", false},          {"product", "a * b", false},    {"min", "Math.min(a, b)", false},
    {"max", "Math.max(a, b)", false}, {"concat", "`${a}${b}`", true},
};

static gn_status find_operation(const char *text, operation *out, gn_error *error)
{
    for (size_t i = 0; i < GNI_LENGTH(operations); i++) {
        if (text == NULL || strcasecmp(text, operations[i].name) == 0) {
            *out = operations[i];
            return GN_OK;
        }
    }
    *out = (operation){text, text, true};
    if (strcmp(text, "a") == 0 || strcmp(text, "b") == 0 ||
        (strpbrk(text, "ab") != NULL && strpbrk(text, "+-*/%&|^?(`[")))
        return GN_OK;
    return gni_fail(error, GN_ERR_MODEL,
                    "unknown operation '%.100s'; give sum, product, min, max, concat, or an expression in a and b",
                    text);
}

/* `user` is what needs numbers, or NULL. */
static gn_status check_values(const blocks_job *job, const char *user, gn_error *error)
{
    if (job->numbers == NULL && job->words == NULL)
        return gni_fail(error, GN_ERR_ARGUMENT, "the job has neither numbers nor words");
    if (job->numbers == NULL && user != NULL)
        return gni_fail(error, GN_ERR_MODEL, "%s takes numbers, not words", user);
    for (size_t i = 0; i < job->count; i++) {
        if (job->numbers != NULL && !isfinite(job->numbers[i]))
            return gni_fail(error, GN_ERR_MODEL, "value %zu of %zu is not a finite number", i + 1, job->count);
        if (job->numbers == NULL && strchr(job->words[i], '"') != NULL && strchr(job->words[i], '\'') != NULL)
            return gni_fail(error, GN_ERR_MODEL, "value %zu of %zu has both kinds of quotation mark", i + 1,
                            job->count);
    }
    return GN_OK;
}

gn_status blocksi_check_node(const topo_network *network, uint64_t node, gn_error *error)
{
    if (node < network->nodes)
        return GN_OK;
    return gni_fail(error, GN_ERR_MODEL, "%s has no node %" PRIu64 "; its nodes are 0 to %u", network->label, node,
                    network->nodes - 1);
}

gn_status blocksi_check_job(const topo_network *network, const blocks_job *job, const char **expression,
                            gn_error *error)
{
    bool has_source = blocks_has_source(job->task);
    uint64_t highest = job->task == BLOCKS_ROUTE && job->to > job->from ? job->to : job->from;
    if (has_source && blocksi_check_node(network, highest, error) != GN_OK)
        return GN_ERR_MODEL;
    if (job->count != network->nodes && !(has_source && job->count == 1))
        return gni_fail(error, GN_ERR_MODEL, "%s has %u nodes, so %s takes %u values%s, not %zu", network->label,
                        network->nodes, blocks_task_name(job->task), network->nodes,
                        has_source ? " (or the source's alone)" : "", job->count);
    operation chosen = {blocks_task_name(job->task), NULL, has_source};
    gn_status status = blocks_combines(job->task) ? find_operation(job->operation, &chosen, error) : GN_OK;
    *expression = chosen.expression;
    return status != GN_OK ? status : check_values(job, chosen.takes_words ? NULL : chosen.name, error);
}

static void add_item(gni_text *text, double number)
{
    gni_text_add(text, text->count > 0 ? " " : "");
    gni_text_add_number(text, number);
}

void blocksi_write_values(gni_text *text, const topo_network *network, const blocks_job *job)
{
    (void)network;
    for (size_t i = 0; i < job->count; i++) {
        if (job->numbers != NULL) {
            add_item(text, job->numbers[i]);
        } else {
            char quote = strchr(job->words[i], '"') != NULL ? '\'' : '"';
            gni_text_printf(text, "%s%c%s%c", i > 0 ? " " : "", quote, job->words[i], quote);
        }
    }
}

void blocksi_write_up(gni_text *text, const topo_network *network, const blocks_job *job)
{
    (void)job;
    add_item(text, -1);
    for (topo_node node = 1; node < network->nodes; node++)
        add_item(text, topo_next_hop(network, node, 0).node);
}

/* Breadth first, so in a mesh the value runs along the source's row and then down all the columns. */
static void find_parents(const topo_network *network, topo_node source, topo_node *parents, topo_node *queue)
{
    memset(parents, 0xFF, network->nodes * sizeof *parents);
    parents[source] = queue[0] = source;
    for (uint32_t head = 0, tail = 1; head < tail && tail < network->nodes; head++) {
        for (uint32_t port = 0; port < network->ports; port++) {
            topo_node next = topo_neighbour(network, queue[head], port);
            if (next != TOPO_NONE && parents[next] == TOPO_NONE) {
                parents[next] = queue[head];
                queue[tail++] = next;
            }
        }
    }
}

void blocksi_write_down(gni_text *text, const topo_network *network, const blocks_job *job)
{
    topo_node source = blocks_has_source(job->task) ? (topo_node)job->from : 0;
    topo_node *parents = malloc(2 * (size_t)network->nodes * sizeof *parents);
    if (parents == NULL) {
        text->failed = true;
        return;
    }
    find_parents(network, source, parents, parents + network->nodes);
    for (topo_node node = 0; node < network->nodes; node++)
        add_item(text, node == source ? -1.0 : parents[node]);
    free(parents);
}

void blocksi_write_path(gni_text *text, const topo_network *network, const blocks_job *job)
{
    topo_node end = (topo_node)job->to;
    for (topo_node node = (topo_node)job->from; node != end; node = topo_next_hop(network, node, end).node)
        add_item(text, node);
    add_item(text, end);
}
