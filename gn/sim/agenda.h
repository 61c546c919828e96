/* What is due at future ticks: a radix heap, behind a short sorted list. A small net needs only the list; in a large
 * one, each bucket ends up there once it is short.
 *
 * An item is filed by the highest bit in which its tick differs from the present one. Time only goes forward, so it
 * is refiled into ever lower buckets, in long sequential passes, and items with equal ticks stay together and in
 * order. Nothing is ever cancelled: the owner checks whether an item is still valid when it comes due. */
#ifndef GN_SIM_AGENDA_H
#define GN_SIM_AGENDA_H

#include "gn/sim/clock.h"

typedef struct gni_agenda_entry {
    gni_tick tick;
    uintptr_t item;
} gni_agenda_entry;

enum { GNI_PAGE_LENGTH = 127, GNI_BUCKETS = 64, GNI_SHORTLIST = 32 };

typedef struct gni_page {
    struct gni_page *next;
    gni_agenda_entry entries[GNI_PAGE_LENGTH];
} gni_page;

/** A chain of pages, all full but the last. It keeps that one when it is emptied. */
typedef struct gni_bucket {
    gni_agenda_entry *end, *limit;
    gni_tick earliest;
    gni_page *first;
} gni_bucket;

typedef struct gni_agenda {
    gni_agenda_entry *soonest;                     /* The last in use. */
    gni_agenda_entry shortlist[1 + GNI_SHORTLIST]; /* Latest first, after one that is never due. */
    gni_tick earliest_filed;
    gni_tick present;
    uint64_t occupied; /* A bit for each bucket. */
    size_t count;      /* In the buckets. */
    gn_sim *sim;       /* Fails when an item is lost for want of memory. */
    gni_page *spare;
    gni_bucket buckets[GNI_BUCKETS];
} gni_agenda;

typedef bool gni_agenda_handler(void *owner, gni_agenda_entry entry);

void gni_agenda_init(gni_agenda *agenda, gn_sim *sim, gni_tick present);
void gni_agenda_release(gni_agenda *agenda);
bool gni_agenda_add_page(gni_agenda *agenda, gni_bucket *bucket);
/** Looks through all of the agenda. */
bool gni_agenda_has(const gni_agenda *agenda, gni_agenda_entry wanted);
/** Keeps the items that `keep` approves of, and files them anew from `present`, which must be before them all. */
void gni_agenda_filter(gni_agenda *agenda, gni_tick present, gni_agenda_handler *keep, void *owner);

/** Takes the lowest bucket apart: into the shortlist if it fits, and otherwise into lower buckets, handing over the
 *  items of its earliest tick. Gives whether `deliver`, which must not add to the agenda, returned true for any. */
bool gni_agenda_open_bucket(gni_agenda *agenda, gni_agenda_handler *deliver, void *owner);

GNI_INLINE void gni_agenda_shortlist(gni_agenda *agenda, gni_agenda_entry entry)
{
    gni_agenda_entry *slot = agenda->soonest++;
    for (; slot->tick < entry.tick; slot--)
        slot[1] = slot[0];
    slot[1] = entry;
}

GNI_INLINE bool gni_agenda_file(gni_agenda *agenda, gni_agenda_entry entry)
{
    int level = 63 - __builtin_clzll(entry.tick ^ agenda->present);
    gni_bucket *bucket = &agenda->buckets[level];
    if (GNI_UNLIKELY(bucket->end == bucket->limit) && !gni_agenda_add_page(agenda, bucket))
        return false;
    *bucket->end++ = entry;
    __builtin_prefetch((const void *)((uintptr_t)bucket->end + GNI_CACHE_LINE));
    bucket->earliest = entry.tick < bucket->earliest ? entry.tick : bucket->earliest;
    agenda->occupied |= UINT64_C(1) << level;
    return true;
}

/** `tick` must be after the present. */
GNI_INLINE void gni_agenda_add(gni_agenda *agenda, gni_tick tick, uintptr_t item)
{
    if (agenda->occupied == 0 && agenda->soonest < agenda->shortlist + GNI_SHORTLIST / 4) {
        gni_agenda_shortlist(agenda, (gni_agenda_entry){tick, item});
        return;
    }
    if (GNI_UNLIKELY(!gni_agenda_file(agenda, (gni_agenda_entry){tick, item})))
        return;
    agenda->count++;
    agenda->earliest_filed = tick < agenda->earliest_filed ? tick : agenda->earliest_filed;
}

GNI_INLINE gni_tick gni_agenda_earliest(const gni_agenda *agenda)
{
    return agenda->soonest->tick < agenda->earliest_filed ? agenda->soonest->tick : agenda->earliest_filed;
}

#endif
