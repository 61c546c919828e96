/* A set of small numbers that is walked in order: a tree of words, each bit of which stands for a member or for a word
 * below that has some. A walk costs in proportion to the members, not to the range. */
#ifndef GN_SIM_WORKLIST_H
#define GN_SIM_WORKLIST_H

#include "base/compiler.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define GNI_WORKLIST_END UINT32_MAX

enum { GNI_WORKLIST_LEVELS = 6 };

/** It must not move once it is initialised. */
typedef struct gni_worklist {
    uint64_t root;                         /* 0 if the set is empty. */
    uint64_t *levels[GNI_WORKLIST_LEVELS]; /* From the members up to the root. */
    int top;
} gni_worklist;

bool gni_worklist_init(gni_worklist *list, size_t range);
void gni_worklist_release(gni_worklist *list);

GNI_INLINE uint64_t gni_bit(uint32_t index)
{
    return UINT64_C(1) << index % 64;
}

GNI_INLINE uint32_t gni_lowest_bit(uint64_t bits)
{
    return (uint32_t)__builtin_ctzll(bits);
}

GNI_INLINE bool gni_worklist_has(const gni_worklist *list, uint32_t member)
{
    return list->levels[0][member / 64] & gni_bit(member);
}

GNI_INLINE void gni_worklist_add(gni_worklist *list, uint32_t member)
{
    if (list->top == 0) {
        list->root |= gni_bit(member);
        return;
    }
    for (int level = 0; level <= list->top; level++, member /= 64) {
        uint64_t *word = &list->levels[level][member / 64], before = *word;
        *word = before | gni_bit(member);
        if (before != 0)
            break;
    }
}

/** Brings the levels above a word of members up to date, and finds the next word that has any. */
GNI_INLINE uint32_t gni_worklist_next_word(gni_worklist *list, uint32_t word)
{
    for (int level = 1; level <= list->top; level++, word /= 64) {
        uint64_t *above = &list->levels[level][word / 64];
        if (list->levels[level - 1][word] == 0)
            *above &= ~gni_bit(word);
        uint64_t later = *above >> word % 64 >> 1;
        if (later != 0) {
            word += 1 + gni_lowest_bit(later);
            while (--level > 0)
                word = 64 * word + gni_lowest_bit(list->levels[level][word]);
            return word;
        }
    }
    return GNI_WORKLIST_END;
}

/** Calls `stays(owner, member)` for each member in order, those that it adds ahead included, and removes those that it
 *  refuses. It is a macro so that the call can always be expanded. */
#define GNI_WORKLIST_WALK(list, stays, owner)                                                                          \
    for (uint32_t word = 0; word != GNI_WORKLIST_END; word = gni_worklist_next_word(list, word))                       \
        for (uint64_t *members = &(list)->levels[0][word], ahead = *members, bit; ahead != 0;                          \
             ahead = *members & -(bit + bit))                                                                          \
            if (bit = ahead & -ahead, !stays(owner, 64 * word + gni_lowest_bit(ahead)))                                \
    *members &= ~bit

#endif
