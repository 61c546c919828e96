/* A binary heap in any array, with the first item at index 0. */
#ifndef BASE_HEAP_H
#define BASE_HEAP_H

#include <stddef.h>

/** Defines these for items of `type`, ordered by `bool precedes(const type *, const type *)`. The caller owns the
 *  array and its count; `count` is the number of items before the call.
 *
 *      NAME_push(items, count, item)           The array must have room for one more.
 *      NAME_pop(items, count)                  Removes the first, and gives it.
 *      NAME_replace_first(items, count, item)  A pop and a push in one.
 */
/* NOLINTBEGIN(bugprone-macro-parentheses) */
#define GNI_DEFINE_HEAP(NAME, type, precedes)                                                                          \
    __attribute__((unused)) static inline void NAME##_push(type *items, size_t count, type item)                       \
    {                                                                                                                  \
        size_t slot = count;                                                                                           \
        for (; slot > 0 && precedes(&item, &items[(slot - 1) / 2]); slot = (slot - 1) / 2)                             \
            items[slot] = items[(slot - 1) / 2];                                                                       \
        items[slot] = item;                                                                                            \
    }                                                                                                                  \
                                                                                                                       \
    /* A new item mostly belongs near the bottom, so the gap sinks all the way before the item rises. */               \
    __attribute__((unused)) static inline void NAME##_replace_first(type *items, size_t count, type item)              \
    {                                                                                                                  \
        size_t slot = 0;                                                                                               \
        for (size_t child; (child = 2 * slot + 1) < count; slot = child) {                                             \
            child += child + 1 < count && precedes(&items[child + 1], &items[child]);                                  \
            items[slot] = items[child];                                                                                \
        }                                                                                                              \
        NAME##_push(items, slot, item);                                                                                \
    }                                                                                                                  \
                                                                                                                       \
    __attribute__((unused)) static inline type NAME##_pop(type *items, size_t count)                                   \
    {                                                                                                                  \
        type first = items[0];                                                                                         \
        NAME##_replace_first(items, count - 1, items[count - 1]);                                                      \
        return first;                                                                                                  \
    }
/* NOLINTEND(bugprone-macro-parentheses) */

#endif
