#include "gn/sim/agenda.h"

#include "gn/sim/failure.h"
#include "gn/sim/state.h"

#include <stdlib.h>

enum { LOOKAHEAD = 20 };

static void empty_buckets(gni_agenda *agenda, gni_tick present)
{
    agenda->present = present;
    agenda->occupied = 0;
    agenda->count = 0;
    agenda->earliest_filed = agenda->shortlist[0].tick = GNI_NEVER;
    agenda->soonest = agenda->shortlist;
    for (int level = 0; level < GNI_BUCKETS; level++)
        agenda->buckets[level] = (gni_bucket){.earliest = GNI_NEVER};
}

void gni_agenda_init(gni_agenda *agenda, gn_sim *sim, gni_tick present)
{
    *agenda = (gni_agenda){.sim = sim};
    empty_buckets(agenda, present);
}

static void free_pages(gni_page *page)
{
    for (gni_page *next; page != NULL; page = next) {
        next = page->next;
        free(page);
    }
}

void gni_agenda_release(gni_agenda *agenda)
{
    free_pages(agenda->spare);
    for (int level = 0; level < GNI_BUCKETS; level++)
        free_pages(agenda->buckets[level].first);
}

bool gni_agenda_add_page(gni_agenda *agenda, gni_bucket *bucket)
{
    gni_page *page = agenda->spare != NULL ? agenda->spare : calloc(1, sizeof *page);
    if (page == NULL) {
        gni_sim_out_of_memory(agenda->sim);
        return false;
    }
    agenda->spare = page->next;
    page->next = NULL;
    if (bucket->first == NULL)
        bucket->first = page;
    else
        ((gni_page *)((char *)(bucket->limit - GNI_PAGE_LENGTH) - offsetof(gni_page, entries)))->next = page;
    bucket->end = page->entries;
    bucket->limit = page->entries + GNI_PAGE_LENGTH;
    return true;
}

static void spare_page(gni_agenda *agenda, gni_page *page)
{
    page->next = agenda->spare;
    agenda->spare = page;
}

static const gni_agenda_entry *end_of_page(const gni_bucket *bucket, const gni_page *page)
{
    return page->next != NULL ? page->entries + GNI_PAGE_LENGTH : bucket->end;
}

static bool is_among(const gni_agenda_entry *entry, const gni_agenda_entry *end, gni_agenda_entry wanted)
{
    while (entry != end && (entry->tick != wanted.tick || entry->item != wanted.item))
        entry++;
    return entry != end;
}

bool gni_agenda_has(const gni_agenda *agenda, gni_agenda_entry wanted)
{
    bool found = is_among(agenda->shortlist + 1, agenda->soonest + 1, wanted);
    for (const gni_bucket *bucket = agenda->buckets; !found && bucket != agenda->buckets + GNI_BUCKETS; bucket++)
        for (const gni_page *page = bucket->first; !found && page != NULL; page = page->next)
            found = is_among(page->entries, end_of_page(bucket, page), wanted);
    return found;
}

static void shortlist_bucket(gni_agenda *agenda, const gni_bucket *bucket)
{
    /* Backwards, so that items with equal ticks come off the list in the order in which they were added. */
    for (const gni_agenda_entry *entry = bucket->end; entry != bucket->first->entries; agenda->count--)
        gni_agenda_shortlist(agenda, *--entry);
}

/* Most items are tokens. */
GNI_INLINE void prefetch_item(const gni_agenda_entry *entry)
{
    __builtin_prefetch((const void *)(entry->item + offsetof(gn_token, state)));
}

static bool split_bucket(gni_agenda *agenda, gni_bucket *bucket, gni_agenda_handler *deliver, void *owner)
{
    gni_tick present = agenda->present;
    bool any = false;
    for (gni_page *page = bucket->first;; page = bucket->first) {
        const gni_agenda_entry *end = end_of_page(bucket, page);
        for (const gni_agenda_entry *entry = page->entries; entry != end; entry++) {
            if (entry->tick != present) {
                gni_agenda_file(agenda, *entry);
                continue;
            }
            if (end - entry > LOOKAHEAD)
                prefetch_item(&entry[LOOKAHEAD]);
            else if (page->next != NULL)
                prefetch_item(&page->next->entries[LOOKAHEAD - (end - entry)]);
            agenda->count--;
            any |= deliver(owner, *entry);
        }
        if (page->next == NULL)
            return any;
        bucket->first = page->next;
        spare_page(agenda, page);
    }
}

bool gni_agenda_open_bucket(gni_agenda *agenda, gni_agenda_handler *deliver, void *owner)
{
    gni_bucket *bucket = &agenda->buckets[__builtin_ctzll(agenda->occupied)];
    agenda->present = bucket->earliest;
    agenda->occupied &= agenda->occupied - 1;
    bucket->earliest = GNI_NEVER;
    bool any = false;
    ptrdiff_t room = agenda->shortlist + GNI_SHORTLIST - agenda->soonest;
    if (bucket->first->next == NULL && bucket->end - bucket->first->entries <= room)
        shortlist_bucket(agenda, bucket);
    else
        any = split_bucket(agenda, bucket, deliver, owner);
    bucket->end = bucket->first->entries;
    agenda->earliest_filed =
        agenda->occupied != 0 ? agenda->buckets[__builtin_ctzll(agenda->occupied)].earliest : GNI_NEVER;
    return any;
}

static void keep_entries(gni_agenda *agenda, const gni_agenda_entry *entry, const gni_agenda_entry *end,
                         gni_agenda_handler *keep, void *owner)
{
    for (; entry != end; entry++)
        if (keep(owner, *entry))
            gni_agenda_add(agenda, entry->tick, entry->item);
}

void gni_agenda_filter(gni_agenda *agenda, gni_tick present, gni_agenda_handler *keep, void *owner)
{
    const gni_agenda old = *agenda;
    empty_buckets(agenda, present);
    keep_entries(agenda, old.shortlist + 1, old.shortlist + 1 + (old.soonest - agenda->shortlist), keep, owner);
    for (const gni_bucket *bucket = old.buckets; bucket != old.buckets + GNI_BUCKETS; bucket++) {
        for (gni_page *page = bucket->first, *next; page != NULL; page = next) {
            next = page->next;
            keep_entries(agenda, page->entries, end_of_page(bucket, page), keep, owner);
            spare_page(agenda, page);
        }
    }
}
