#include "mpi_patterns/formats/trace_requests.h"

#include <stdlib.h>

enum { NONE = -1 };

typedef struct gnmpii_request_queue {
    int first, last;
} request_queue;

static uint32_t find_queue(const gnmpii_open_requests *open, const gnmpii_envelope *envelope)
{
    return gni_map_find(&open->queue_numbers, (const char *)envelope, sizeof *envelope);
}

static uint32_t add_queue(gnmpii_open_requests *open, const gnmpii_envelope *envelope)
{
    uint32_t number = (uint32_t)open->queues.count;
    const char *key = gni_arena_copy(&open->envelopes, envelope, 1, sizeof *envelope);
    bool added = key != NULL && GNI_PUSH(open->queues, (request_queue){NONE, NONE}) &&
                 gni_map_set(&open->queue_numbers, key, sizeof *envelope, number);
    return added ? number : GNI_NOT_FOUND;
}

bool gnmpii_keep_request(gnmpii_open_requests *open, gnmpii_envelope envelope, gnmpii_open_request request)
{
    request.queue = find_queue(open, &envelope);
    if (request.queue == GNI_NOT_FOUND && (request.queue = add_queue(open, &envelope)) == GNI_NOT_FOUND)
        return false;
    request_queue *queue = &open->queues.items[request.queue];
    request.next = open->newest_first ? queue->first : NONE;
    int added = (int)open->all.count;
    if (!GNI_PUSH(open->all, request))
        return false;
    if (queue->first == NONE || open->newest_first)
        queue->first = added;
    else
        open->all.items[queue->last].next = added;
    queue->last = added;
    open->count++;
    return true;
}

gnmpii_open_request *gnmpii_find_request(gnmpii_open_requests *open, gnmpii_envelope envelope)
{
    for (int wildcards = 0; wildcards < 4; wildcards++) {
        gnmpii_envelope posted = {wildcards & 1 ? GNMPI_ANY_SOURCE : envelope.source, envelope.destination,
                                  wildcards & 2 ? GNMPI_ANY_TAG : envelope.tag};
        uint32_t number = find_queue(open, &posted);
        if (number != GNI_NOT_FOUND && open->queues.items[number].first != NONE)
            return &open->all.items[open->queues.items[number].first];
    }
    return NULL;
}

gnmpii_open_request *gnmpii_find_any_request(gnmpii_open_requests *open)
{
    if (open->count == 0)
        return NULL;
    while (open->all.items[open->first_open].taken)
        open->first_open++;
    return &open->all.items[open->queues.items[open->all.items[open->first_open].queue].first];
}

void gnmpii_take_request(gnmpii_open_requests *open, gnmpii_open_request *request)
{
    request->taken = true;
    open->count--;
    open->queues.items[request->queue].first = request->next;
    if (request->next != NONE && open->all.items[request->next].last_test == 0)
        open->all.items[request->next].last_test = request->last_test;
}

void gnmpii_release_requests(gnmpii_open_requests *open)
{
    free(open->all.items);
    free(open->queues.items);
    gni_map_release(&open->queue_numbers);
    gni_arena_release(&open->envelopes);
}
