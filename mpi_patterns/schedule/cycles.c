/* Finding and showing a cycle among one rank's dependencies. */
#include "base/error.h"
#include "base/text.h"
#include "mpi_patterns/schedule/builder.h"

#include <stdlib.h>

enum { LONGEST_SHOWN = 8 };

/* Indexed from the rank's first operation. */
typedef struct node {
    uint32_t waits;
    gnmpii_edge next; /* First on the stack of ready nodes, then to a prerequisite that never gets ready. */
} node;

enum { NO_NODE = INT32_MAX };

/* Kahn's algorithm. Those that still wait afterwards lie on a cycle or behind one. */
static void release_all(const gnmpi_builder *builder, node *nodes, uint32_t first, uint32_t count)
{
    for (size_t i = 0; i < builder->dependencies.count; i++)
        nodes[gnmpii_edge_op(builder->dependencies.items[i].dependant) - first].waits++;
    uint32_t ready = NO_NODE;
    for (uint32_t i = 0; i < count; i++) {
        if (nodes[i].waits == 0) {
            nodes[i].next = ready;
            ready = i;
        }
    }
    while (ready != NO_NODE) {
        const gnmpii_op *op = &builder->ops.items[first + ready];
        ready = nodes[ready].next;
        for (uint32_t edge = op->first_edge; edge < op[1].first_edge; edge++) {
            uint32_t dependant = gnmpii_edge_op(builder->edges.items[edge]) - first;
            if (--nodes[dependant].waits == 0) {
                nodes[dependant].next = ready;
                ready = dependant;
            }
        }
    }
}

static uint32_t find_cycle(const gnmpi_builder *builder, node *nodes, uint32_t first, uint32_t count)
{
    uint32_t at = NO_NODE;
    for (size_t i = 0; i < builder->dependencies.count; i++) {
        gnmpii_dependency dependency = builder->dependencies.items[i];
        if (nodes[dependency.prerequisite - first].waits > 0) {
            at = gnmpii_edge_op(dependency.dependant) - first;
            nodes[at].next = gnmpii_edge_to(dependency.prerequisite - first, gnmpii_edge_moment(dependency.dependant));
        }
    }
    if (at == NO_NODE)
        return NO_NODE;
    /* The first lap reaches the cycle and the second finds its earliest operation. */
    for (uint32_t step = 0; step < count; step++)
        at = gnmpii_edge_op(nodes[at].next);
    uint32_t earliest = at;
    for (uint32_t step = 0; step < count; step++) {
        at = gnmpii_edge_op(nodes[at].next);
        earliest = at < earliest ? at : earliest;
    }
    return earliest;
}

static void name_operation(gni_text *text, const gnmpi_schedule *schedule, uint32_t op)
{
    gnmpi_source source = gnmpi_schedule_source(schedule, op);
    if (source.name[0] != '\0')
        gni_text_add(text, source.name);
    else
        gni_text_printf(text, "operation %u", op);
    if (source.origin.line > 0)
        gni_text_printf(text, " (line %d)", source.origin.line);
}

static void show_cycle(gnmpi_builder *builder, const node *nodes, uint32_t first, uint32_t start)
{
    gni_text text = {0};
    uint32_t at = start, length = 0;
    do {
        if (length++ < LONGEST_SHOWN) {
            name_operation(&text, builder->schedule, first + at);
            gni_text_add(&text, gnmpii_edge_moment(nodes[at].next) == GNMPI_STARTED ? " irequires " : " requires ");
        }
        at = gnmpii_edge_op(nodes[at].next);
    } while (at != start);
    if (length > LONGEST_SHOWN)
        gni_text_printf(&text, "%u more, and then ", length - LONGEST_SHOWN);
    name_operation(&text, builder->schedule, first + start);
    gni_fail_at(&builder->error, GN_ERR_MODEL, gnmpi_schedule_source(builder->schedule, first + start).origin,
                "rank %u has a dependency cycle: %s", builder->rank, gni_text_string(&text));
    if (text.failed)
        gni_fail_memory(&builder->error);
    free(text.items);
}

void gnmpii_refuse_cycles(gnmpi_builder *builder)
{
    uint32_t first = builder->schedule->first_op[builder->rank], count = (uint32_t)builder->ops.count - first;
    node *nodes = calloc(count, sizeof *nodes);
    if (nodes == NULL) {
        gnmpii_fail_memory(builder);
        return;
    }
    release_all(builder, nodes, first, count);
    uint32_t start = find_cycle(builder, nodes, first, count);
    if (start != NO_NODE)
        show_cycle(builder, nodes, first, start);
    free(nodes);
}
