#include "gn/sim/contest.h"

#include <stdlib.h>
#include <string.h>

bool gni_contest_init(gni_contest *contest, size_t count)
{
    size_t matches = 2 * (count + 1);
    *contest = (gni_contest){calloc(count + 1, sizeof *contest->contestants),
                             reallocarray(NULL, matches, sizeof *contest->winners), count};
    if (contest->winners != NULL)
        memset(contest->winners, 0xFF, matches * sizeof *contest->winners);
    return contest->contestants != NULL && contest->winners != NULL;
}

void gni_contest_release(gni_contest *contest)
{
    free(contest->contestants);
    free(contest->winners);
}

static bool beats(const gni_contestant *a, const gni_contestant *b)
{
    return a->place_priority != b->place_priority ? a->place_priority > b->place_priority
                                                  : gni_entry_precedes(&a->entry, &b->entry);
}

bool gni_contest_enter(gni_contest *contest, uint32_t number, double place_priority, const gni_entry *entry)
{
    gni_contestant *all = contest->contestants;
    const gni_entry *old = &all[number].entry;
    bool was_in = gni_contest_has(contest, number);
    if (entry == NULL ? !was_in : was_in && old->arrival == entry->arrival && old->priority == entry->priority)
        return false;
    if (entry != NULL)
        all[number] = (gni_contestant){place_priority, *entry};
    uint32_t winner = entry != NULL ? number : GNI_NO_CONTESTANT;
    for (size_t match = contest->count + number;; match /= 2) {
        if (contest->winners[match] == winner && winner != number)
            return true;
        contest->winners[match] = winner;
        if (match == 1)
            return true;
        uint32_t rival = contest->winners[match ^ 1];
        if (rival != GNI_NO_CONTESTANT && (winner == GNI_NO_CONTESTANT || beats(&all[rival], &all[winner])))
            winner = rival;
    }
}
