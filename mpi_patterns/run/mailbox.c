/* Nearly every match is among the first few in a mailbox, so it starts as a list. One long search turns it into an
 * index, which lasts until it is empty again. */
#include "mpi_patterns/run/mailbox.h"

#include "base/arena.h"
#include "base/map.h"

#include <stdlib.h>

enum { RECEIVES, MESSAGES };
enum { LONG_SEARCH = 16, ANY = -1, VIEWS = 4, NONE = 0 };

enum { ALL_SOURCES = 1, ALL_TAGS = 2 }; /* The bits of a view. */

typedef struct envelope {
    int32_t source, tag;
    uint16_t context, view;
} envelope;

/* Each is listed under its envelope and, if there are wildcards, under the three views of it that leave out the source,
 * the tag or both. A search for ANY uses the view that leaves it out; the others look under their value and ANY. */
typedef struct entry {
    gn_token *token; /* NULL once taken. */
    uint32_t next[VIEWS];
} entry;

typedef struct entry_list {
    uint32_t first, last;
} entry_list;

typedef struct gnmpii_mail_index {
    GNI_ARRAY(entry) entries; /* In order of arrival, from 1. */
    GNI_ARRAY(entry_list) lists;
    gni_map list_numbers; /* By envelope. */
    gni_arena envelopes;
    size_t untaken;
} mail_index;

GNI_INLINE envelope envelope_of(const gnmpi_run *run, const gn_token *token, int side)
{
    const gnmpii_payload *payload = gnmpii_payload_of(token);
    const gnmpii_op *op = &run->ops[payload->op];
    return (envelope){side == RECEIVES ? op->peer : (int32_t)payload->rank, op->tag, .context = op->context};
}

GNI_INLINE bool agree(int32_t a, int32_t b)
{
    return a == b || a == ANY || b == ANY;
}

static envelope view_of(envelope whole, int view)
{
    return (envelope){view & ALL_SOURCES ? 0 : whole.source, view & ALL_TAGS ? 0 : whole.tag, whole.context,
                      (uint16_t)view};
}

static entry_list *find_list(const mail_index *index, envelope key)
{
    uint32_t number = gni_map_find(&index->list_numbers, (const char *)&key, sizeof key);
    return number != GNI_NOT_FOUND ? &index->lists.items[number] : NULL;
}

static entry_list *add_list(mail_index *index, envelope key)
{
    uint32_t number = (uint32_t)index->lists.count;
    const char *kept = gni_arena_copy(&index->envelopes, &key, 1, sizeof key);
    bool added = kept != NULL && GNI_PUSH(index->lists, (entry_list){NONE, NONE}) &&
                 gni_map_set(&index->list_numbers, kept, sizeof key, number);
    return added ? &index->lists.items[number] : NULL;
}

static int view_count(const gnmpi_run *run)
{
    return run->schedule->has_wildcards ? VIEWS : 1;
}

static void add_entry(gnmpi_run *run, mail_index *index, gn_token *token, envelope own)
{
    uint32_t number = (uint32_t)index->entries.count;
    bool added = GNI_PUSH(index->entries, (entry){.token = token});
    for (int view = 0; added && view < view_count(run); view++) {
        entry_list *list = find_list(index, view_of(own, view));
        added = list != NULL || (list = add_list(index, view_of(own, view))) != NULL;
        if (added) {
            *(list->first == NONE ? &list->first : &index->entries.items[list->last].next[view]) = number;
            list->last = number;
        }
    }
    index->untaken++;
    if (!added)
        gnmpii_abandon_for_memory(run);
}

static uint32_t oldest_under(mail_index *index, envelope key)
{
    entry_list *list = find_list(index, key);
    while (list != NULL && list->first != NONE && index->entries.items[list->first].token == NULL)
        list->first = index->entries.items[list->first].next[key.view];
    return list != NULL ? list->first : NONE;
}

static void drop_index(gnmpii_mailbox *box)
{
    free(box->index->entries.items);
    free(box->index->lists.items);
    gni_map_release(&box->index->list_numbers);
    gni_arena_release(&box->index->envelopes);
    free(box->index);
    box->index = NULL;
}

static GNI_NOINLINE gn_token *take_entry(const gnmpi_run *run, gnmpii_mailbox *box, envelope wanted)
{
    uint32_t oldest = NONE;
    int view = (wanted.source == ANY ? ALL_SOURCES : 0) | (wanted.tag == ANY ? ALL_TAGS : 0);
    for (int choice = 0; choice < view_count(run) && box->index->untaken > 0; choice++) {
        envelope key = {choice & 1 ? ANY : wanted.source, choice & 2 ? ANY : wanted.tag, .context = wanted.context};
        uint32_t number = oldest_under(box->index, view_of(key, view));
        if (number != NONE && (oldest == NONE || number < oldest))
            oldest = number;
    }
    if (oldest == NONE)
        return NULL;
    gn_token *token = box->index->entries.items[oldest].token;
    box->index->entries.items[oldest].token = NULL;
    if (--box->index->untaken == 0)
        drop_index(box);
    return token;
}

static GNI_COLD bool build_index(gnmpi_run *run, gnmpii_mailbox *box, int side)
{
    run->has_indexed_mail = true;
    box->index = calloc(1, sizeof *box->index);
    if (box->index == NULL || !GNI_PUSH(box->index->entries, (entry){0})) {
        gnmpii_abandon_for_memory(run);
        return false;
    }
    gn_token *token = box->last;
    do {
        token = gnmpii_payload_of(token)->partner;
        add_entry(run, box->index, token, envelope_of(run, token, side));
    } while (token != box->last);
    box->last = NULL;
    return true;
}

GNI_INLINE gn_token *take(gnmpi_run *run, gnmpii_mailbox *box, int side, envelope wanted)
{
    if (box->last == NULL)
        return GNI_UNLIKELY(box->index != NULL) ? take_entry(run, box, wanted) : NULL;
    gn_token *before = box->last;
    for (int searched = 0; searched < LONG_SEARCH; searched++) {
        gn_token **link = &gnmpii_payload_of(before)->partner, *token = *link;
        envelope own = envelope_of(run, token, side);
        if (agree(own.source, wanted.source) && agree(own.tag, wanted.tag) && own.context == wanted.context) {
            *link = gnmpii_payload_of(token)->partner;
            if (token == box->last)
                box->last = token == before ? NULL : before;
            return token;
        }
        if (token == box->last)
            return NULL;
        before = token;
    }
    return build_index(run, box, side) ? take_entry(run, box, wanted) : NULL;
}

GNI_INLINE void keep(gnmpi_run *run, gnmpii_mailbox *box, gn_token *token, envelope own)
{
    if (GNI_UNLIKELY(box->index != NULL)) {
        add_entry(run, box->index, token, own);
        return;
    }
    gn_token **after_last = &gnmpii_payload_of(box->last != NULL ? box->last : token)->partner;
    gnmpii_payload_of(token)->partner = *after_last;
    *after_last = box->last = token;
}

GNI_INLINE gn_token *match(gnmpi_run *run, size_t rank, gn_token *token, int side)
{
    envelope own = envelope_of(run, token, side);
    gn_token *found = take(run, &gnmpii_rank_state_of(run, rank, 0, 0)->mailboxes[!side], !side, own);
    if (found == NULL)
        keep(run, &gnmpii_rank_state_of(run, rank, 0, 0)->mailboxes[side], token, own);
    return found;
}

gn_token *gnmpii_match_receive(gnmpi_run *run, gn_token *receive)
{
    return match(run, gnmpii_payload_of(receive)->rank, receive, RECEIVES);
}

gn_token *gnmpii_match_message(gnmpi_run *run, gn_token *message)
{
    return match(run, (size_t)run->ops[gnmpii_payload_of(message)->op].peer, message, MESSAGES);
}

void gnmpii_release_mailboxes(gnmpi_run *run)
{
    for (size_t rank = 0; run->has_indexed_mail && rank < run->schedule->rank_count; rank++)
        for (int side = RECEIVES; side <= MESSAGES; side++)
            if (gnmpii_rank_state_of(run, rank, 0, 0)->mailboxes[side].index != NULL)
                drop_index(&gnmpii_rank_state_of(run, rank, 0, 0)->mailboxes[side]);
}
