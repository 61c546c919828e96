/* Which receive took which message. Messages do not overtake each other, so once the wildcards are resolved the Nth
 * send with some communicator, source, destination and tag belongs to the Nth receive that was posted with them. */
#include "mpi_patterns/record/recording.h"

#include <gnet/mpi/program.h>

#include <stdlib.h>

/* A receive that follows its probe within so many nanoseconds does the waiting for both. */
enum { PROMPTLY = 10000 };

/* A search that must pass over other tags leaves an entry for each. Beyond so many, those that are spent are dropped.
 */
enum { MOST_SPENT_TAGS = 1024 };

typedef struct envelope {
    uint32_t comm, from, to, traffic, tag;
} envelope;

/* Sends that have no receive yet, linked by their `partner`. */
typedef struct channel {
    uint32_t first, last;
    uint32_t probe; /* The earliest that found the first. */
} channel;

typedef struct channel_table {
    gni_arena envelopes;
    gni_map numbers;
    GNI_ARRAY(channel) channels;
} channel_table;

/* Most messages are received in the order in which they were sent. Only the others are sorted by their tags, which
 * may all differ. */
typedef struct matcher {
    gnmpi_recording *recording;
    channel_table of_any_tag, by_tag;
    size_t sorted_sends;
} matcher;

static void clear_table(channel_table *table)
{
    gni_arena_release(&table->envelopes);
    gni_map_release(&table->numbers);
    free(table->channels.items);
    *table = (channel_table){0};
}

static envelope envelope_of(const gnmpi_recording *recording, const gnmpii_recorded_operation *operation, int tag)
{
    uint32_t peer = gnmpii_peer_of(recording, operation);
    bool sends = operation->kind == GNMPII_SEND;
    return (envelope){operation->comm, sends ? operation->rank : peer, sends ? peer : operation->rank,
                      operation->traffic, (uint32_t)tag};
}

static channel *find_channel(const channel_table *table, envelope key)
{
    uint32_t number = gni_map_find(&table->numbers, (const char *)&key, sizeof key);
    return number < table->channels.count ? &table->channels.items[number] : NULL;
}

static bool queue_send(gnmpi_recording *recording, channel_table *table, uint32_t send, int tag)
{
    gnmpii_recorded_operation *operations = recording->operations.items;
    envelope key = envelope_of(recording, &operations[send], tag);
    channel *queue = find_channel(table, key);
    operations[send].partner = GNMPII_NONE;
    if (queue != NULL) {
        *(queue->first != GNMPII_NONE ? &operations[queue->last].partner : &queue->first) = send;
        queue->last = send;
        return true;
    }
    const char *kept = gni_arena_copy(&table->envelopes, &key, 1, sizeof key);
    return kept != NULL && gni_map_set(&table->numbers, kept, sizeof key, (uint32_t)table->channels.count) &&
           GNI_PUSH(table->channels, (channel){send, send, GNMPII_NONE});
}

static bool follows_promptly(const gnmpi_recording *recording, const gnmpii_recorded_operation *receive,
                             const gnmpii_recorded_operation *probe)
{
    const gnmpii_recorded_call *calls = recording->calls.items;
    return receive->done != GNMPII_NONE && calls[receive->done].previous == probe->posted &&
           calls[receive->done].begin - calls[probe->posted].end < PROMPTLY;
}

static void take_send(gnmpi_recording *recording, channel *queue, uint32_t receive)
{
    gnmpii_recorded_operation *operations = recording->operations.items;
    uint32_t send = queue->first, probe = queue->probe;
    *queue = (channel){operations[send].partner, queue->last, GNMPII_NONE};
    operations[send].partner = receive;
    operations[receive].partner = send;
    operations[receive].bytes = operations[send].bytes;
    operations[send].matched = operations[receive].matched = true;
    if (probe != GNMPII_NONE && !follows_promptly(recording, &operations[receive], &operations[probe])) {
        operations[probe].partner = send;
        operations[probe].matched = operations[send].probed = true;
    }
}

/* Moves the first send of a channel to that of its tag, where there is none before it if a probe has found it. */
static bool sort_first(matcher *self, channel *queue)
{
    const gnmpii_recorded_operation *send = &self->recording->operations.items[queue->first];
    channel before = *queue;
    *queue = (channel){send->partner, queue->last, GNMPII_NONE};
    self->sorted_sends++;
    if (!queue_send(self->recording, &self->by_tag, before.first, send->tag))
        return false;
    if (before.probe != GNMPII_NONE)
        find_channel(&self->by_tag, envelope_of(self->recording, send, send->tag))->probe = before.probe;
    return true;
}

/* For a receive or a probe. False without memory. */
static bool seek_send(matcher *self, uint32_t seeker)
{
    gnmpi_recording *recording = self->recording;
    const gnmpii_recorded_operation *operations = recording->operations.items, *own = &operations[seeker];
    channel *queue = self->sorted_sends > 0 ? find_channel(&self->by_tag, envelope_of(recording, own, own->tag)) : NULL;
    bool is_sorted = queue != NULL && queue->first != GNMPII_NONE;
    if (!is_sorted)
        queue = find_channel(&self->of_any_tag, envelope_of(recording, own, 0));
    while (queue != NULL && queue->first != GNMPII_NONE && operations[queue->first].tag != own->tag)
        if (!sort_first(self, queue))
            return false;
    if (queue == NULL || queue->first == GNMPII_NONE)
        return true;
    if (own->kind == GNMPII_RECEIVE) {
        take_send(recording, queue, seeker);
        self->sorted_sends -= is_sorted;
    } else if (queue->probe == GNMPII_NONE) {
        queue->probe = seeker;
    }
    if (self->sorted_sends == 0 && self->by_tag.channels.count > MOST_SPENT_TAGS)
        clear_table(&self->by_tag);
    return true;
}

static bool is_live(const gnmpii_recorded_operation *operation, gnmpii_operation_kind kind)
{
    return operation->kind == kind && !operation->cancelled && operation->peer >= 0 && operation->tag >= 0;
}

/* A wildcard receive, of which the library did not say what it took, is given the oldest message that fits it. */
static void infer_envelope(const matcher *self, gnmpii_recorded_operation *receive)
{
    if (receive->kind != GNMPII_RECEIVE || receive->done == GNMPII_NONE || receive->cancelled || self->sorted_sends > 0)
        return;
    const gnmpi_recording *recording = self->recording;
    gnmpii_recorded_operation asked = *receive;
    int end = asked.peer < 0 ? recording->comms.items[asked.comm].size : asked.peer + 1;
    int64_t oldest = INT64_MAX;
    for (asked.peer = asked.peer < 0 ? 0 : asked.peer; asked.peer < end; asked.peer++) {
        const channel *queue = find_channel(&self->of_any_tag, envelope_of(recording, &asked, 0));
        if (queue == NULL || queue->first == GNMPII_NONE)
            continue;
        const gnmpii_recorded_operation *send = &recording->operations.items[queue->first];
        if ((asked.tag < 0 || asked.tag == send->tag) && recording->calls.items[send->posted].begin < oldest) {
            oldest = recording->calls.items[send->posted].begin;
            receive->peer = asked.peer;
            receive->tag = send->tag;
        }
    }
}

static bool match_messages(gnmpi_recording *recording)
{
    matcher self = {.recording = recording};
    bool done = true;
    for (uint32_t i = 0; i < recording->operations.count && done; i++)
        done = !is_live(&recording->operations.items[i], GNMPII_SEND) || queue_send(recording, &self.of_any_tag, i, 0);
    for (uint32_t i = 0; i < recording->operations.count && done; i++) {
        gnmpii_recorded_operation *operation = &recording->operations.items[i];
        if (operation->peer < 0 || operation->tag < 0)
            infer_envelope(&self, operation);
        if (is_live(operation, GNMPII_RECEIVE) || is_live(operation, GNMPII_PROBE))
            done = seek_send(&self, i);
    }
    clear_table(&self.of_any_tag);
    clear_table(&self.by_tag);
    return done;
}

/* Collectives */

/* A communicator's meetings, while the ranks are taken in turn. */
typedef struct agenda {
    GNI_ARRAY(uint32_t) meetings;
    uint32_t rank, attended; /* The latest rank, and how many it has been at. */
} agenda;

static bool agree(const gnmpii_recorded_operation *a, const gnmpii_recorded_operation *b)
{
    bool is_uneven = a->tag >= GNMPI_GATHERV || a->sizes != GNMPII_NONE;
    return a->tag == b->tag && a->peer == b->peer && (is_uneven || a->bytes == b->bytes);
}

/* A call that completes transfers lasts as long as they do. */
static int64_t own_time_of(const gnmpi_recording *recording, uint32_t number)
{
    const gnmpii_recorded_call *call = &recording->calls.items[number];
    return gnmpii_first_completion(recording, number) == call->completions_end ? call->end - call->begin : 0;
}

static bool attend(gnmpi_recording *recording, agenda *of, uint32_t number)
{
    gnmpii_recorded_operation *operation = &recording->operations.items[number];
    of->attended = of->rank == operation->rank ? of->attended : 0;
    of->rank = operation->rank;
    if (of->attended == of->meetings.count && !(GNI_PUSH(of->meetings, (uint32_t)recording->meetings.count) &&
                                                GNI_PUSH(recording->meetings, (gnmpii_meeting){INT64_MAX, number, 0})))
        return false;
    operation->partner = of->meetings.items[of->attended++];
    gnmpii_meeting *meeting = &recording->meetings.items[operation->partner];
    int64_t own_time = own_time_of(recording, operation->posted);
    meeting->own_time = own_time < meeting->own_time ? own_time : meeting->own_time;
    meeting->present += agree(operation, &recording->operations.items[meeting->first]);
    return true;
}

static bool gather_meetings(gnmpi_recording *recording)
{
    agenda *agendas = calloc(recording->comms.count + 1, sizeof *agendas);
    bool done = agendas != NULL;
    for (uint32_t i = 0; i < recording->operations.count && done; i++)
        if (recording->operations.items[i].kind == GNMPII_COLLECTIVE)
            done = attend(recording, &agendas[recording->operations.items[i].comm], i);
    for (size_t i = 0; i < recording->comms.count && agendas != NULL; i++)
        free(agendas[i].meetings.items);
    free(agendas);
    return done;
}

/* Some libraries move one-sided data only while the target is inside a call. One transfer that was done while its
 * target computed shows that a window is not like that. Between hosts nothing shows it, and it is taken for granted. */
static bool needed_no_target(const gnmpi_recording *recording, const gnmpii_recorded_operation *transfer)
{
    uint32_t target = gnmpii_peer_of(recording, transfer), first_call = recording->ranks[target].first_call;
    if (first_call == recording->ranks[target].end_call || !gnmpii_share_host(recording, transfer->rank, target))
        return true;
    gnmpii_window life = gnmpii_life_of(recording, transfer);
    return gnmpii_computation_in(recording, target, first_call, life) == life.end - life.begin;
}

/* A collective counts if all its members came back from it. A one-sided transfer needs no partner. */
static void settle(gnmpi_recording *recording, uint32_t number)
{
    gnmpii_recorded_operation *operation = &recording->operations.items[number];
    if (operation->kind == GNMPII_COLLECTIVE) {
        operation->matched =
            recording->meetings.items[operation->partner].present == recording->comms.items[operation->comm].size;
    } else if (gnmpii_is_one_sided(operation)) {
        gnmpii_recorded_rank *target = &recording->ranks[gnmpii_peer_of(recording, operation)];
        operation->partner = target->first_incoming;
        target->first_incoming = number;
        operation->matched = true;
        gnmpii_recorded_comm *window = &recording->comms.items[operation->comm];
        window->needs_no_target = window->needs_no_target || needed_no_target(recording, operation);
    }
    recording->run.unmatched += gnmpii_lacks_partner(operation);
}

bool gnmpii_match_recording(gnmpi_recording *recording)
{
    if (!match_messages(recording) || !gather_meetings(recording))
        return false;
    for (uint32_t i = (uint32_t)recording->operations.count; i-- > 0;)
        settle(recording, i);
    return true;
}
