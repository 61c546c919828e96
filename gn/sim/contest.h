/* Under visitOrder="tokens": which place has the best token of the whole net. It is a knock-out tournament, in which a
 * place that changes its candidate plays only the matches on its own way to the top. */
#ifndef GN_SIM_CONTEST_H
#define GN_SIM_CONTEST_H

#include "gn/sim/queue.h"

#define GNI_NO_CONTESTANT UINT32_MAX

typedef struct gni_contestant {
    double place_priority;
    gni_entry entry;
} gni_contestant;

/** Contestants are numbered from 0. All zero is a contest that is not held. */
typedef struct gni_contest {
    gni_contestant *contestants;
    uint32_t *winners; /* Match m is between the winners of 2m and 2m + 1. The contestants stand from `count` on. */
    size_t count;
} gni_contest;

bool gni_contest_init(gni_contest *contest, size_t count);
void gni_contest_release(gni_contest *contest);
/** An `entry` of NULL withdraws it. Gives whether that changed anything. */
bool gni_contest_enter(gni_contest *contest, uint32_t number, double place_priority, const gni_entry *entry);

GNI_INLINE uint32_t gni_contest_winner(const gni_contest *contest)
{
    return contest->winners[1];
}

GNI_INLINE bool gni_contest_has(const gni_contest *contest, uint32_t number)
{
    return contest->count > 0 && contest->winners[contest->count + number] == number;
}

#endif
