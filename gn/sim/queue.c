#include "gn/sim/queue.h"

#include "base/heap.h"

#include <stdlib.h>
#include <string.h>

/* Merging costs a pass over the whole queue, so it waits for a batch that is a fair share of it. */
enum { SMALLEST_BATCH = 32, BATCH_SHARE = 4, SHORTEST_RUN = 8 };

bool gni_entry_is_always_live(const gni_entry *entry, const void *owner)
{
    (void)entry, (void)owner;
    return true;
}

static size_t run_length(const gni_queue *queue)
{
    return (size_t)(queue->end - queue->first);
}

/* Moves the run to the start of its storage, with room for `wanted` entries. */
static bool make_room(gni_queue *queue, size_t wanted)
{
    size_t length = run_length(queue), capacity = (size_t)(queue->limit - queue->items);
    if (length > 0 && queue->first != queue->items)
        memmove(queue->items, queue->first, length * sizeof(gni_entry));
    bool enough = wanted <= capacity || gni_grow(&queue->items, &capacity, wanted, sizeof(gni_entry));
    if (queue->items != NULL) {
        queue->first = queue->items;
        queue->end = queue->items + length;
        queue->limit = queue->items + capacity;
    }
    return enough;
}

static gni_entry *end_of_ascent(gni_entry *from, const gni_entry *end)
{
    while (from != end && ++from != end && !gni_entry_precedes(from, from - 1))
        ;
    return from;
}

/* Lengthens short ascents by insertion, which is cheaper than merging them. */
static void sort_short_stretches(gni_entry *start, const gni_entry *end)
{
    while (start != end) {
        gni_entry *next = end_of_ascent(start, end);
        for (; next != end && next - start < SHORTEST_RUN; next++) {
            gni_entry entry = *next, *slot = next;
            for (; slot != start && gni_entry_precedes(&entry, slot - 1); slot--)
                slot[0] = slot[-1];
            *slot = entry;
        }
        start = next;
    }
}

static gni_entry *merge(const gni_entry *left, const gni_entry *middle, const gni_entry *end, gni_entry *out)
{
    const gni_entry *right = middle;
    while (left != middle && right != end)
        *out++ = gni_entry_precedes(right, left) ? *right++ : *left++;
    out = mempcpy(out, left, (size_t)(middle - left) * sizeof *out);
    return mempcpy(out, right, (size_t)(end - right) * sizeof *out);
}

/* A natural merge sort, since a batch is mostly a few ascents. Gives whichever array has the result. */
static gni_entry *sort(gni_entry *items, gni_entry *spare, size_t count)
{
    sort_short_stretches(items, items + count);
    for (size_t merges = 2; merges > 1;) {
        gni_entry *end = items + count, *out = spare;
        merges = 0;
        for (gni_entry *left = items; left != end; merges++) {
            gni_entry *middle = end_of_ascent(left, end), *stop = end_of_ascent(middle, end);
            out = merge(left, middle, stop, out);
            left = stop;
        }
        spare = items;
        items = out - count;
    }
    return items;
}

static bool merge_latecomers(gni_queue *queue)
{
    gni_latecomers *late = &queue->late;
    size_t count = run_length(queue) + late->count;
    if (!make_room(queue, count) || !GNI_RESERVE(*late, count))
        return false;
    memcpy(queue->end, late->items, late->count * sizeof(gni_entry));
    if (sort(queue->items, late->items, count) != queue->items)
        memcpy(queue->items, late->items, count * sizeof(gni_entry));
    queue->end = queue->items + count;
    late->count = late->heaped = 0;
    return true;
}

/* A token that left and came back has two entries, and sorting has put them side by side. */
static void drop_dead_entries(gni_queue *queue, gni_entry_test *is_live, const void *owner)
{
    gni_entry *kept = queue->first;
    for (const gni_entry *entry = queue->first; entry != queue->end; entry++)
        if (is_live(entry, owner) && (kept == queue->first || kept[-1].arrival != entry->arrival))
            *kept++ = *entry;
    queue->end = kept;
}

bool gni_queue_push_aside(gni_queue *queue, gni_entry entry, gni_entry_test *is_live, const void *owner)
{
    if (run_length(queue) + queue->late.count > 2 * queue->live + SMALLEST_BATCH && merge_latecomers(queue))
        drop_dead_entries(queue, is_live, owner);

    bool in_order = queue->first == queue->end || !gni_entry_precedes(&entry, queue->end - 1);
    bool pushed;
    if (in_order) {
        pushed = queue->end != queue->limit || make_room(queue, run_length(queue) * 3 / 2 + 1);
        if (pushed)
            *queue->end++ = entry;
    } else {
        pushed = GNI_PUSH(queue->late, entry);
        queue->irregular = true;
    }
    queue->live -= !pushed;
    return pushed;
}

GNI_DEFINE_HEAP(heap, gni_entry, gni_entry_precedes)

gni_entry *gni_queue_first_of_both(gni_queue *queue)
{
    gni_latecomers *late = &queue->late;
    size_t batch = late->count - late->heaped;
    if (batch >= SMALLEST_BATCH && batch * BATCH_SHARE >= run_length(queue) + late->count && merge_latecomers(queue))
        return queue->first;
    for (; late->heaped < late->count; late->heaped++)
        heap_push(late->items, late->heaped, late->items[late->heaped]);
    return queue->first == queue->end || gni_entry_precedes(late->items, queue->first) ? late->items : queue->first;
}

void gni_queue_drop_late(gni_queue *queue)
{
    gni_latecomers *late = &queue->late;
    heap_pop(late->items, late->count);
    late->heaped = --late->count;
}

void gni_queue_release(gni_queue *queue)
{
    free(queue->items);
    free(queue->late.items);
}
