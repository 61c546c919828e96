/* Tokens in the order in which they are tried: by falling priority, then by arrival.
 *
 * Those that come in order, as all do when priorities are equal, join a sorted run in O(1). The others wait aside
 * until the first is wanted; then a few go into a heap, and many are merged into the run. A token that leaves out of
 * turn leaves its entry behind, and the owner skips that when it comes up. */
#ifndef GN_SIM_QUEUE_H
#define GN_SIM_QUEUE_H

#include "base/array.h"

#include <gnet/gn/net.h>

typedef struct gni_entry {
    double priority;
    uint64_t arrival;
    union {
        gn_token *token;
        struct gni_wait *wait; /* In a wait queue. */
    };
} gni_entry;

typedef struct gni_latecomers {
    gni_entry *items;
    size_t count, capacity;
    size_t heaped; /* The first so many are a heap. */
} gni_latecomers;

/** All zero is an empty queue. */
typedef struct gni_queue {
    gni_entry *first, *end; /* The run. */
    gni_entry *limit;
    size_t live;    /* Entries that have not been left behind. */
    bool irregular; /* It may have latecomers, or entries that were left behind. */
    gni_entry *items;
    gni_latecomers late;
} gni_queue;

/** Whether an entry is still valid for its token. */
typedef bool gni_entry_test(const gni_entry *entry, const void *owner);

gni_entry_test gni_entry_is_always_live;

bool gni_queue_push_aside(gni_queue *queue, gni_entry entry, gni_entry_test *is_live, const void *owner);
gni_entry *gni_queue_first_of_both(gni_queue *queue);
void gni_queue_drop_late(gni_queue *queue);
void gni_queue_release(gni_queue *queue);

GNI_INLINE bool gni_entry_precedes(const gni_entry *a, const gni_entry *b)
{
    return a->priority > b->priority || (a->priority >= b->priority && a->arrival < b->arrival);
}

/** False without memory. */
GNI_INLINE bool gni_queue_push(gni_queue *queue, gni_entry entry, gni_entry_test *is_live, const void *owner)
{
    gni_entry *end = queue->end;
    if (queue->live++ == 0) {
        queue->first = end = queue->items;
        if (GNI_UNLIKELY(queue->irregular))
            queue->late.count = queue->late.heaped = queue->irregular = false;
    } else if (end != queue->first && gni_entry_precedes(&entry, end - 1)) {
        return gni_queue_push_aside(queue, entry, is_live, owner);
    }
    if (GNI_UNLIKELY(end == queue->limit))
        return gni_queue_push_aside(queue, entry, is_live, owner);
    *end = entry;
    queue->end = end + 1;
    return true;
}

/** One of its tokens has left out of turn. */
GNI_INLINE void gni_queue_forget(gni_queue *queue)
{
    queue->live--;
    queue->irregular = true;
}

/** Any number of them may have, and so many remain. */
GNI_INLINE void gni_queue_recount(gni_queue *queue, size_t live)
{
    queue->live = live;
    queue->irregular = true;
}

/** Discards the entry that gni_queue_first gave. */
GNI_INLINE void gni_queue_drop(gni_queue *queue, const gni_entry *first)
{
    if (GNI_LIKELY(first == queue->first))
        queue->first++;
    else
        gni_queue_drop_late(queue);
}

/** The first live entry, of which there must be one. */
GNI_INLINE gni_entry *gni_queue_first(gni_queue *queue, gni_entry_test *is_live, const void *owner)
{
    while (GNI_UNLIKELY(queue->irregular)) {
        gni_entry *first = queue->late.count > 0 ? gni_queue_first_of_both(queue) : queue->first;
        if (GNI_LIKELY(is_live(first, owner)))
            return first;
        gni_queue_drop(queue, first);
    }
    return queue->first;
}

GNI_INLINE gn_token *gni_queue_take(gni_queue *queue, const gni_entry *first)
{
    gn_token *token = first->token;
    gni_queue_drop(queue, first);
    queue->live--;
    return token;
}

#endif
