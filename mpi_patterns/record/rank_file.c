/* Reading one rank's file. Nothing in it is trusted, and it may end anywhere. */
#include "base/error.h"
#include "base/text.h"
#include "mpi_patterns/record/recording.h"

#include <gnet/mpi/program.h>

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_MEMBERS = 1 << 27, MAX_DATA = 1 << 25 };
static const int64_t MAX_TIME = INT64_C(1) << 61;

typedef struct reader {
    gnmpii_loader *loader;
    gnmpi_recording *recording;
    const char *path;
    int rank;
    int64_t clock_cost;
    uint64_t offset; /* Of the entry at hand. */
    gni_text data;   /* What follows it. */
    uint32_t first_operation;
    GNI_ARRAY(uint32_t) sites, comms; /* The file's numbers, as the recording's. */
    gn_error *error;
} reader;

static gn_status damaged(const reader *in, const char *how)
{
    return gni_fail_at(in->error, GN_ERR_MODEL, (gn_origin){.file = in->path},
                       "the recording is damaged at byte %" PRIu64 ": %s", in->offset, how);
}

static gn_status too_many(const reader *in, const char *what, int limit)
{
    return gni_fail_at(in->error, GN_ERR_LIMIT, (gn_origin){.file = in->path}, "a recording may have at most %d %s",
                       limit, what);
}

static gn_status unless_short_of_memory(const reader *in, bool succeeded)
{
    return succeeded ? GN_OK : gni_fail_memory(in->error);
}

/* The number of `key`, which is `next` if it is new. GNI_NOT_FOUND without memory. */
static uint32_t intern(reader *in, gni_map *map, const char *key, size_t length, size_t next)
{
    uint32_t number = gni_map_find(map, key, length);
    if (number != GNI_NOT_FOUND)
        return number;
    const char *copy = gni_arena_substring(&in->recording->memory, key, length);
    return copy != NULL && gni_map_set(map, copy, length, (uint32_t)next) ? (uint32_t)next : GNI_NOT_FOUND;
}

/* Sites */

static bool add_site(reader *in, const char *function, gn_origin origin)
{
    gnmpi_recording *recording = in->recording;
    gni_text key = {0};
    gni_text_printf(&key, "%s %d %s", function, origin.line, origin.file);
    uint32_t number = key.failed ? GNI_NOT_FOUND
                                 : intern(in, &in->loader->site_numbers, key.items, key.count, recording->sites.count);
    free(key.items);
    if (number == recording->sites.count) {
        gnmpi_call_site site = {.function = gni_arena_string(&recording->memory, function),
                                .origin = {gni_arena_string(&recording->memory, origin.file), origin.line}};
        if (recording->memory.failed || !GNI_PUSH(recording->sites, site))
            return false;
    }
    return number != GNI_NOT_FOUND && GNI_PUSH(in->sites, number);
}

static gn_status read_site(reader *in, const gnmpii_entry *entry)
{
    const char *function = gni_text_string(&in->data);
    size_t length = strlen(function);
    if (length + 2 > in->data.count ||
        strspn(function, "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz_") != length)
        return damaged(in, "a site has no name");
    gni_text place = {0};
    gni_text_printf(&place, "%s+0x%" PRIx64, function + length + 1, (uint64_t)entry->message.bytes);
    uint32_t line = gni_map_find(&in->loader->line_numbers, gni_text_string(&place), place.count);
    gn_origin origin = line != GNI_NOT_FOUND ? in->loader->lines.items[line] : (gn_origin){.file = place.items};
    bool added = !place.failed && add_site(in, function, origin);
    free(place.items);
    return unless_short_of_memory(in, added);
}

/* Communicators */

static gn_status add_group(reader *in, const gnmpii_rank_run *runs, size_t count)
{
    int64_t size = 0, ranks = in->recording->run.ranks;
    for (const gnmpii_rank_run *run = runs; run < runs + count; run++) {
        int64_t last = run->first + ((int64_t)run->count - 1) * run->stride;
        size += run->count;
        if (run->count < 1 || size > ranks || run->first < 0 || run->first >= ranks || last < 0 || last >= ranks)
            return damaged(in, "a communicator has ranks that do not exist");
    }
    in->loader->members += (size_t)size;
    if (in->loader->members > MAX_MEMBERS)
        return too_many(in, "members in all its communicators", MAX_MEMBERS);
    int *members = gni_arena_alloc(&in->recording->memory, (size_t)size, sizeof *members), *next = members;
    for (const gnmpii_rank_run *run = runs; members != NULL && run < runs + count; run++)
        for (int i = 0; i < run->count; i++)
            *next++ = run->first + i * run->stride;
    gnmpii_recorded_group group = {.members = members, .size = (int)size};
    return unless_short_of_memory(in, members != NULL && GNI_PUSH(in->loader->groups, group));
}

/* The members of a group make its communicators in the same order, so the Nth on each is the same one. */
static bool join_comm(reader *in, gnmpii_recorded_group *group, bool seen_created)
{
    if (group->reader != in->rank)
        group->made = 0;
    group->reader = in->rank;
    uint32_t index = seen_created ? ++group->made : 0;
    while (group->comms.count <= index)
        if (!GNI_PUSH(group->comms, (uint32_t)in->recording->comms.count) ||
            !GNI_PUSH(in->recording->comms, (gnmpii_recorded_comm){group->members, .size = group->size}))
            return false;
    return GNI_PUSH(in->comms, group->comms.items[index]);
}

static gn_status read_comm(reader *in, const gnmpii_entry *entry)
{
    gnmpii_loader *loader = in->loader;
    if (in->data.count == 0 || in->data.count % sizeof(gnmpii_rank_run) != 0)
        return damaged(in, "a communicator has no members");
    uint32_t group = intern(in, &loader->group_numbers, in->data.items, in->data.count, loader->groups.count);
    gn_status status = unless_short_of_memory(in, group != GNI_NOT_FOUND);
    if (group == loader->groups.count)
        status = add_group(in, (const gnmpii_rank_run *)in->data.items, in->data.count / sizeof(gnmpii_rank_run));
    return status ? status : unless_short_of_memory(in, join_comm(in, &loader->groups.items[group], !entry->flavour));
}

/* Operations */

static gn_status read_sizes(reader *in, gnmpii_recorded_operation *collective, int ranks)
{
    gnmpi_recording *recording = in->recording;
    size_t count = (size_t)ranks * (collective->tag == GNMPI_ALLTOALLV ? 2 : 1);
    if (in->data.count != count * sizeof(int64_t))
        return damaged(in, "a collective lacks a size for each rank");
    if (recording->sizes.count + count > GNMPI_MAX_DEPENDENCIES)
        return too_many(in, "sizes in its uneven collectives", GNMPI_MAX_DEPENDENCIES);
    if (!GNI_RESERVE(recording->sizes, recording->sizes.count + count))
        return gni_fail_memory(in->error);
    collective->sizes = (uint32_t)recording->sizes.count;
    memcpy(recording->sizes.items + recording->sizes.count, in->data.items, in->data.count);
    recording->sizes.count += count;
    return GN_OK;
}

static gn_status read_operation(reader *in, const gnmpii_entry *entry)
{
    gnmpi_recording *recording = in->recording;
    if (entry->subject >= in->comms.count)
        return damaged(in, "there is no such communicator");
    if (recording->operations.count == GNMPI_MAX_OPERATIONS)
        return too_many(in, "sends, receives and collectives", GNMPI_MAX_OPERATIONS);
    uint32_t call = (uint32_t)recording->calls.count;
    gnmpii_recorded_operation made = {.bytes = entry->message.bytes,
                                      .comm = in->comms.items[entry->subject],
                                      .peer = entry->message.peer,
                                      .tag = entry->message.tag,
                                      .rank = (uint32_t)in->rank,
                                      .posted = call,
                                      .done = entry->flavour == GNMPII_NONBLOCKING ? GNMPII_NONE : call,
                                      .sizes = GNMPII_NONE,
                                      .kind = (uint8_t)entry->kind,
                                      .mode = (uint8_t)entry->flavour};
    gnmpii_recorded_comm *comm = &recording->comms.items[made.comm];
    bool collective = made.kind == GNMPII_ENTRY_COLLECTIVE;
    int least = made.kind == GNMPII_ENTRY_RECEIVE ? -1 : 0;
    if (made.peer < least || made.peer >= comm->size || made.tag < least || made.bytes < 0 ||
        made.bytes > GNMPI_MAX_BYTES || entry->flavour > GNMPII_BUFFERED || (collective && made.tag > GNMPI_ALLTOALLV))
        return damaged(in, "an argument is out of range");
    comm->used = true;
    gn_status status = collective && in->data.count > 0 ? read_sizes(in, &made, comm->size) : GN_OK;
    return status ? status : unless_short_of_memory(in, GNI_PUSH(recording->operations, made));
}

static gn_status read_completion(reader *in, const gnmpii_entry *entry)
{
    gnmpi_recording *recording = in->recording;
    if (entry->subject >= recording->operations.count - in->first_operation)
        return damaged(in, "there is no such request");
    uint32_t number = in->first_operation + entry->subject;
    gnmpii_recorded_operation *operation = &recording->operations.items[number];
    operation->cancelled = entry->flavour != 0;
    if (operation->mode == GNMPII_BUFFERED)
        return GN_OK;
    if (operation->done != GNMPII_NONE)
        return damaged(in, "a request is completed twice");
    operation->done = (uint32_t)recording->calls.count;
    if (operation->kind == GNMPII_ENTRY_RECEIVE && !operation->cancelled) {
        operation->peer = operation->peer < 0 ? entry->message.peer : operation->peer;
        operation->tag = operation->tag < 0 ? entry->message.tag : operation->tag;
        if (operation->peer >= recording->comms.items[operation->comm].size)
            return damaged(in, "a message comes from a rank that does not exist");
    }
    return unless_short_of_memory(in, GNI_PUSH(recording->completions, number));
}

/* Calls */

/* Threads' calls may overlap. Each is then taken to begin where the one before it ends. */
static gn_status read_call(reader *in, const gnmpii_entry *entry)
{
    gnmpi_recording *recording = in->recording;
    if (entry->subject >= in->sites.count || entry->flavour > GNMPII_CALL_FINALIZE)
        return damaged(in, "there is no such call");
    if (entry->span.begin < 0 || entry->span.end < entry->span.begin || entry->span.end > MAX_TIME)
        return damaged(in, "a call's times are impossible");
    if (recording->calls.count == GNMPI_MAX_OPERATIONS)
        return too_many(in, "calls", GNMPI_MAX_OPERATIONS);
    gnmpii_recorded_call call = {.begin = entry->span.begin - in->clock_cost,
                                 .end = entry->span.end,
                                 .site = in->sites.items[entry->subject],
                                 .operations_end = (uint32_t)recording->operations.count,
                                 .completions_end = (uint32_t)recording->completions.count,
                                 .flavour = (uint8_t)entry->flavour};
    if (recording->calls.count > recording->ranks[in->rank].first_call) {
        const gnmpii_recorded_call *before = &recording->calls.items[recording->calls.count - 1];
        call.begin = call.begin > before->end ? call.begin : before->end;
        call.end = call.end > call.begin ? call.end : call.begin;
        call.computed = before->computed + (call.begin - before->end);
    } else {
        call.begin = call.end; /* The run starts as MPI_Init returns. */
    }
    return unless_short_of_memory(in, GNI_PUSH(recording->calls, call));
}

/* Takes back what a call had written when its rank was killed. */
static void drop_unfinished_call(reader *in)
{
    gnmpi_recording *recording = in->recording;
    uint32_t call = (uint32_t)recording->calls.count;
    while (recording->completions.count > gnmpii_first_completion(recording, call))
        recording->operations.items[recording->completions.items[--recording->completions.count]].done = GNMPII_NONE;
    recording->operations.count = gnmpii_first_operation(recording, call);
    recording->ranks[in->rank].end_call = call;
}

/* The file */

static gn_status read_entry(reader *in, const gnmpii_entry *entry)
{
    if (in->data.failed)
        return gni_fail_memory(in->error);
    switch (entry->kind) {
    case GNMPII_ENTRY_CALL:
        return read_call(in, entry);
    case GNMPII_ENTRY_SEND:
    case GNMPII_ENTRY_RECEIVE:
    case GNMPII_ENTRY_COLLECTIVE:
        return read_operation(in, entry);
    case GNMPII_ENTRY_DONE:
        return read_completion(in, entry);
    case GNMPII_ENTRY_SITE:
        return read_site(in, entry);
    case GNMPII_ENTRY_COMM:
        return read_comm(in, entry);
    default:
        return damaged(in, "there is no such kind of entry");
    }
}

static bool fetch(FILE *file, gnmpii_entry *entry)
{
    return fread_unlocked(entry, sizeof *entry, 1, file) == 1 && entry->kind != GNMPII_ENTRY_NONE;
}

static gn_status read_entries(reader *in, FILE *file)
{
    gnmpii_entry entry, next;
    gn_status status = GN_OK;
    in->offset = sizeof(gnmpii_record_header);
    for (bool more = fetch(file, &next); more && status == GN_OK;) {
        size_t entries = 1;
        entry = next;
        in->data.count = 0;
        for (; (more = fetch(file, &next)) && next.kind == GNMPII_ENTRY_DATA; entries++) {
            if (next.subject == 0 || next.subject > sizeof next.data || in->data.count > MAX_DATA)
                return damaged(in, "its data have an impossible length");
            gni_text_append(&in->data, next.data, next.subject);
        }
        /* Any other last entry may lack some of its data, and belongs to a call that has no end. */
        if (more || entry.kind == GNMPII_ENTRY_CALL)
            status = read_entry(in, &entry);
        in->offset += entries * sizeof entry;
    }
    return status;
}

static gn_status use_header(reader *in, const gnmpii_record_header *header)
{
    gnmpi_recording *recording = in->recording;
    gn_origin origin = {.file = in->path};
    if (memcmp(header->magic, GNMPII_RECORD_MAGIC, sizeof header->magic) != 0)
        return gni_fail_at(in->error, GN_ERR_MODEL, origin, "this was not written by gnrun record");
    if (header->version < 1 || header->version > GNMPII_RECORD_VERSION)
        return gni_fail_at(in->error, GN_ERR_MODEL, origin, "this has version %u of the format, and gnet reads only %d",
                           header->version, GNMPII_RECORD_VERSION);
    if (header->ranks > GNMPI_MAX_RECORDED_RANKS)
        return too_many(in, "ranks", GNMPI_MAX_RECORDED_RANKS);
    if (header->rank != in->rank || header->ranks <= in->rank ||
        (recording->ranks != NULL && header->ranks != recording->run.ranks))
        return gni_fail_at(in->error, GN_ERR_MODEL, origin, "this holds rank %d of %d, so it is from another run",
                           header->rank, header->ranks);
    if (recording->ranks == NULL) {
        recording->ranks = gni_arena_alloc(&recording->memory, (size_t)header->ranks, sizeof *recording->ranks);
        recording->run.ranks = header->ranks;
    }
    gni_map *hosts = &in->loader->host_numbers;
    uint32_t host = intern(in, hosts, header->host, strnlen(header->host, sizeof header->host), hosts->count);
    if (recording->ranks == NULL || host == GNI_NOT_FOUND)
        return gni_fail_memory(in->error);
    recording->ranks[in->rank] = (gnmpii_recorded_rank){(uint32_t)recording->calls.count, .host = host};
    in->clock_cost = header->clock_cost;
    return GN_OK;
}

gn_status gnmpii_read_rank(gnmpii_loader *loader, const char *path, int rank, gn_error *error)
{
    FILE *file = fopen(path, "rbe");
    if (file == NULL)
        return gni_fail_file(error, path, "read", errno);
    reader in = {loader, loader->recording, path, rank, .error = error};
    in.first_operation = (uint32_t)in.recording->operations.count;
    gnmpii_record_header header = {0};
    gn_status status = GN_OK;
    /* A rank that was killed as it started leaves nothing, or zeros. */
    if (fread(&header, 1, sizeof header, file) > 0 && header.magic[0] != '\0') {
        status = use_header(&in, &header);
        status = status ? status : read_entries(&in, file);
        if (status == GN_OK)
            drop_unfinished_call(&in);
    }
    if (status == GN_OK && ferror(file))
        status = gni_fail_file(error, path, "read", errno);
    fclose(file);
    free(in.data.items);
    free(in.sites.items);
    free(in.comms.items);
    return status;
}
