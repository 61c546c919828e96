/* The requests that are alive. Libraries reuse their handles, so a handle keeps its place in the map for good. */
#include "mpi_patterns/record/preload/requests.h"
#include "base/arena.h"
#include "base/array.h"
#include "base/map.h"

#include <stdlib.h>

/* How many requests with one handle are searched for the right variable, before the oldest is taken. */
enum { REACH = 64 };

typedef struct node {
    rec_request request;
    const void *variable;
    struct node *next;
} node;

typedef struct queue {
    node *first, **end;
} queue;

static gni_arena memory;
static gni_map queue_numbers;
static GNI_ARRAY(queue *) queues;
static node *spare_nodes;

static queue *find_queue(uintptr_t bits)
{
    uint32_t number = gni_map_find_key(&queue_numbers, bits);
    return number != GNI_NOT_FOUND ? queues.items[number] : NULL;
}

static queue *add_queue(uintptr_t bits)
{
    queue *added = gni_arena_alloc(&memory, 1, sizeof *added);
    if (added == NULL || !GNI_PUSH(queues, added))
        return NULL;
    *added = (queue){.end = &added->first};
    return gni_map_set_key(&queue_numbers, bits, (uint32_t)queues.count - 1) ? added : NULL;
}

void rec_remember(rec_handle handle, rec_request request)
{
    queue *line = find_queue(handle.bits);
    line = line != NULL ? line : add_queue(handle.bits);
    node *added = spare_nodes != NULL ? spare_nodes : gni_arena_alloc(&memory, 1, sizeof *added);
    if (line == NULL || added == NULL) {
        rec_allocated(false);
        free(request.pattern.items);
        return;
    }
    spare_nodes = added->next;
    *added = (node){request, handle.variable, NULL};
    *line->end = added;
    line->end = &added->next;
}

/* The link that leads to the request; NULL if there is none. */
static node **find_link(queue *line, const void *variable)
{
    if (line == NULL || line->first == NULL)
        return NULL;
    node **link = &line->first;
    for (int i = 0; i < REACH && *link != NULL; i++, link = &(*link)->next)
        if ((*link)->variable == variable)
            return link;
    return &line->first;
}

rec_request *rec_recall(rec_handle handle)
{
    node **link = find_link(find_queue(handle.bits), handle.variable);
    return link != NULL ? &(*link)->request : NULL;
}

void rec_forget(rec_handle handle)
{
    queue *line = find_queue(handle.bits);
    node **link = find_link(line, handle.variable);
    if (link == NULL)
        return;
    node *gone = *link;
    free(gone->request.pattern.items);
    *link = gone->next;
    if (gone->next == NULL)
        line->end = link;
    gone->next = spare_nodes;
    spare_nodes = gone;
}
