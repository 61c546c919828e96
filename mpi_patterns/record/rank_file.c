/* Reading one rank's file. Nothing in it is trusted, and it may end anywhere. */
#include "base/text.h"
#include "mpi_patterns/record/rank_files.h"

#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_DATA = 1 << 25 };
/* Other threads are at work if they have had a CPU for this share of the run, and for more than a tick or two. */
static const double LEAST_SHARE_OF_OTHERS = 0.05, LEAST_TIME_OF_OTHERS = 2e7;

typedef struct started_operation {
    uint32_t number; /* The recording's. */
    bool is_buffered;
} started_operation;

typedef struct known_thread {
    uint32_t site;    /* Of the call that it is in, or GNMPII_NONE. */
    int64_t cpu_time; /* At its latest CPU entry. */
} known_thread;

typedef struct reader {
    gnmpii_loader *loader;
    gnmpii_recording_builder *builder;
    const char *path;
    int rank;
    gnmpii_record_header header;
    uint64_t offset; /* Of the entry at hand. */
    gni_text data;   /* What follows it. */
    gn_error *error;

    /* By the file's numbers. */
    GNI_ARRAY(uint32_t) sites, comms;
    GNI_ARRAY(started_operation) operations;
    GNI_ARRAY(known_thread) threads;

    gnmpi_call_site site; /* The latest, until it is known whether it has a caller. */
    size_t drained;       /* No buffered send before this operation is under way. */
    uint32_t thread;
    gnmpii_made_call last_call;
    int64_t began;
    double time_of_others_at_first; /* NAN until it is known. */
} reader;

static gn_status damaged(const reader *in, const char *how)
{
    return gni_fail_at(in->error, GN_ERR_MODEL, (gn_origin){.file = in->path},
                       "the recording is damaged at byte %" PRIu64 ": %s", in->offset, how);
}

static gn_status unless_short_of_memory(const reader *in, bool succeeded)
{
    return succeeded ? GN_OK : gni_fail_memory(in->error);
}

static gn_status unless_refused(const reader *in)
{
    const gn_error *refusal = gnmpii_recording_error(in->builder);
    if (refusal->status == GN_ERR_MODEL)
        return damaged(in, refusal->message);
    if (refusal->status != GN_OK && in->error != NULL)
        *in->error = *refusal;
    return refusal->status;
}

/* Sites */

/* Whether the data hold all the texts that a SITE or a CALLER has. */
static bool has_all_texts(const reader *in, const gnmpii_entry *entry)
{
    int texts = 0;
    for (size_t i = 0; i < in->data.count; i++)
        texts += in->data.items[i] == '\0';
    return texts >= (entry->flavour == GNMPII_SITE_SOURCE ? 3 : 2);
}

/* `file` is the second of the entry's texts. Without memory, the loader's arena has failed. */
static gnmpii_frame frame_of(reader *in, const gnmpii_entry *entry, const char *file)
{
    gni_arena *memory = &in->loader->memory;
    if (entry->flavour == GNMPII_SITE_SOURCE)
        return (gnmpii_frame){gni_arena_string(memory, file + strlen(file) + 1),
                              .origin = {gni_arena_string(memory, file), (int)(entry->message.bytes & INT32_MAX)}};
    size_t room = strlen(file) + sizeof "+0x0123456789abcdef";
    char *address = gni_arena_alloc(memory, room, 1);
    if (address == NULL)
        return (gnmpii_frame){0};
    snprintf(address, room, "%s+0x%" PRIx64, file, (uint64_t)entry->message.bytes);
    gnmpii_record_address(in->builder, address);
    const gnmpii_frame *known = gnmpii_lines_find(&in->loader->lines, address);
    return known != NULL ? *known : (gnmpii_frame){.origin.file = address};
}

static gn_status read_site_or_caller(reader *in, const gnmpii_entry *entry)
{
    const char *function = gni_text_string(&in->data);
    size_t length = strlen(function);
    if (!has_all_texts(in, entry) ||
        strspn(function, "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz_") != length)
        return damaged(in, "a site has no name");
    gnmpii_frame frame = frame_of(in, entry, function + length + 1);
    if (entry->kind == GNMPII_ENTRY_SITE)
        in->site = (gnmpi_call_site){.function = gni_arena_string(&in->loader->memory, function),
                                     .origin = frame.origin,
                                     .routine = frame.routine != NULL && *frame.routine != '\0' ? frame.routine : NULL,
                                     .caller = frame.caller != NULL ? frame.caller->origin : (gn_origin){0}};
    else if (in->site.caller.file == NULL)
        in->site.caller = frame.origin;
    return unless_short_of_memory(in, !in->loader->memory.failed);
}

static gn_status end_site(reader *in)
{
    if (GNI_LIKELY(in->site.function == NULL))
        return GN_OK;
    uint32_t number = gnmpii_record_site(in->builder, in->site);
    in->site.function = NULL;
    return unless_short_of_memory(in, GNI_PUSH(in->sites, number));
}

/* Communicators */

static bool remember(reader *in, gni_map *map, const void *key, size_t length, uint32_t value)
{
    const char *copy = gni_arena_copy(&in->loader->memory, key, length, 1);
    return copy != NULL && gni_map_set(map, copy, length, value);
}

static gn_status add_group(reader *in, const gnmpii_rank_run *runs, size_t count)
{
    gnmpii_loader *loader = in->loader;
    int64_t size = 0, ranks = loader->ranks;
    for (const gnmpii_rank_run *run = runs; run < runs + count; run++) {
        int64_t last = run->first + ((int64_t)run->count - 1) * run->stride;
        size += run->count;
        if (run->count < 1 || size > ranks || run->first < 0 || run->first >= ranks || last < 0 || last >= ranks)
            return damaged(in, "a communicator has ranks that do not exist");
    }
    int *members = calloc((size_t)size + 1, sizeof *members), *next = members;
    if (members == NULL)
        return gni_fail_memory(in->error);
    for (const gnmpii_rank_run *run = runs; run < runs + count; run++)
        for (int i = 0; i < run->count; i++)
            *next++ = run->first + i * run->stride;
    gnmpii_recorded_group group = {.first_comm = gnmpii_record_comm(in->builder, members, (int)size)};
    free(members);
    return unless_short_of_memory(
        in, remember(in, &loader->group_numbers, runs, count * sizeof *runs, (uint32_t)loader->groups.count) &&
                GNI_PUSH(loader->groups, group));
}

/* In version 1, the members of a group make its communicators in the same order. */
static int64_t name_of_comm(const reader *in, gnmpii_recorded_group *group, const gnmpii_entry *entry)
{
    if (in->header.version > 1)
        return entry->message.bytes;
    group->made = group->reader == in->rank ? group->made : 0;
    group->reader = in->rank;
    return entry->flavour == GNMPII_COMM_MADE ? ++group->made : 0;
}

static gn_status read_comm(reader *in, const gnmpii_entry *entry)
{
    gnmpii_loader *loader = in->loader;
    if (in->data.count == 0 || in->data.count % sizeof(gnmpii_rank_run) != 0)
        return damaged(in, "a communicator has no members");
    uint32_t number = gni_map_find(&loader->group_numbers, in->data.items, in->data.count);
    bool is_new_group = number == GNI_NOT_FOUND;
    if (is_new_group) {
        number = (uint32_t)loader->groups.count;
        gn_status status =
            add_group(in, (const gnmpii_rank_run *)in->data.items, in->data.count / sizeof(gnmpii_rank_run));
        if (status != GN_OK)
            return status;
    }
    gnmpii_recorded_group *group = &loader->groups.items[number];
    int64_t key[] = {number, name_of_comm(in, group, entry)};
    uint32_t comm = gni_map_find(&loader->comm_numbers, (const char *)key, sizeof key);
    if (comm == GNI_NOT_FOUND) {
        comm = is_new_group ? group->first_comm : gnmpii_record_duplicate(in->builder, group->first_comm);
        if (!remember(in, &loader->comm_numbers, key, sizeof key, comm))
            return gni_fail_memory(in->error);
    }
    return unless_short_of_memory(in, GNI_PUSH(in->comms, comm));
}

/* Operations */

static gn_status read_operation(reader *in, const gnmpii_entry *entry, gnmpii_operation_kind kind)
{
    if (entry->subject >= in->comms.count)
        return damaged(in, "there is no such communicator");
    gnmpii_started started = {.kind = kind,
                              .mode = (gnmpii_mode)(entry->flavour & GNMPII_MODE_MASK),
                              .traffic = entry->flavour & (GNMPII_NEIGHBOURLY | GNMPII_SIGNAL),
                              .synchronous = (entry->flavour & GNMPII_SYNCHRONOUS) != 0,
                              .comm = in->comms.items[entry->subject],
                              .peer = entry->message.peer,
                              .tag = entry->message.tag,
                              .bytes = entry->message.bytes,
                              .sizes = (const int64_t *)in->data.items,
                              .size_count = in->data.count / sizeof(int64_t)};
    started_operation made = {gnmpii_record_start(in->builder, &started), started.mode == GNMPII_BUFFERED};
    return unless_short_of_memory(in, kind == GNMPII_PROBE || GNI_PUSH(in->operations, made));
}

/* The request of a buffered send is done at once, but its message is not. */
static gn_status read_completion(reader *in, const gnmpii_entry *entry)
{
    if (entry->subject >= in->operations.count)
        return damaged(in, "there is no such request");
    started_operation *started = &in->operations.items[entry->subject];
    bool cancelled = entry->flavour != 0;
    if (started->is_buffered && !cancelled)
        return GN_OK;
    started->is_buffered = false;
    gnmpii_record_completion(in->builder,
                             (gnmpii_completed){started->number, entry->message.peer, entry->message.tag, cancelled});
    return GN_OK;
}

static void drain_buffered_sends(reader *in)
{
    for (; in->drained < in->operations.count; in->drained++)
        if (in->operations.items[in->drained].is_buffered)
            gnmpii_record_completion(in->builder,
                                     (gnmpii_completed){.operation = in->operations.items[in->drained].number});
}

/* Calls and threads */

static gn_status read_call(reader *in, const gnmpii_entry *entry)
{
    if (entry->subject >= in->sites.count)
        return damaged(in, "there is no such call");
    if (entry->span.begin < 0 || entry->span.end < entry->span.begin)
        return damaged(in, "a call's times are impossible");
    if (entry->flavour == GNMPII_CALL_DRAIN)
        drain_buffered_sends(in);
    in->began = in->began < 0 ? entry->span.end : in->began;
    in->last_call = (gnmpii_made_call){in->sites.items[entry->subject], in->thread, (gnmpii_call_flavour)entry->flavour,
                                       entry->span.begin - in->header.clock_cost, entry->span.end};
    gnmpii_record_call(in->builder, in->last_call);
    return GN_OK;
}

static void read_usage(reader *in, const gnmpii_entry *entry)
{
    double time_of_others = (double)entry->usage.process - (double)entry->usage.thread;
    if (isnan(in->time_of_others_at_first))
        in->time_of_others_at_first = time_of_others;
    double elapsed = (double)in->last_call.end - (double)in->began;
    if (entry->subject > 0 ||
        time_of_others - in->time_of_others_at_first > LEAST_TIME_OF_OTHERS + LEAST_SHARE_OF_OTHERS * elapsed)
        gnmpii_record_unseen_threads(in->builder);
    if (in->thread < in->threads.count && entry->usage.thread >= 0) {
        gnmpii_record_cpu_used(in->builder, entry->usage.thread - in->threads.items[in->thread].cpu_time);
        in->threads.items[in->thread].cpu_time = entry->usage.thread;
    }
}

static void add_unfinished_calls(reader *in)
{
    for (uint32_t thread = 0; thread < in->threads.count && in->last_call.flavour != GNMPII_CALL_FINALIZE; thread++)
        if (in->threads.items[thread].site < in->sites.count)
            gnmpii_record_unfinished_call(in->builder, in->sites.items[in->threads.items[thread].site], thread);
}

/* The file */

static gnmpi_operator operator_of(const gnmpii_entry *reduction)
{
    return reduction->flavour & GNMPII_BUILT_IN   ? GNMPI_BUILT_IN_OP
           : reduction->flavour & GNMPII_COMMUTES ? GNMPI_COMMUTING_OP
                                                  : GNMPI_ORDERED_OP;
}

static gn_status use_entry(reader *in, const gnmpii_entry *entry)
{
    switch (entry->kind) {
    case GNMPII_ENTRY_CALL:
        return read_call(in, entry);
    case GNMPII_ENTRY_SEND:
        return read_operation(in, entry, GNMPII_SEND);
    case GNMPII_ENTRY_RECEIVE:
        return read_operation(in, entry, GNMPII_RECEIVE);
    case GNMPII_ENTRY_COLLECTIVE:
        return read_operation(in, entry, GNMPII_COLLECTIVE);
    case GNMPII_ENTRY_PROBE:
        return read_operation(in, entry, GNMPII_PROBE);
    case GNMPII_ENTRY_PUT:
        return read_operation(in, entry, GNMPII_PUT);
    case GNMPII_ENTRY_GET:
        return read_operation(in, entry, GNMPII_GET);
    case GNMPII_ENTRY_DONE:
        return read_completion(in, entry);
    case GNMPII_ENTRY_SITE:
    case GNMPII_ENTRY_CALLER:
        return read_site_or_caller(in, entry);
    case GNMPII_ENTRY_COMM:
        return read_comm(in, entry);
    case GNMPII_ENTRY_THREAD:
        return unless_short_of_memory(
            in, GNI_PUSH(in->threads, (known_thread){.site = entry->flavour != 0 ? entry->subject : GNMPII_NONE}));
    case GNMPII_ENTRY_SWITCH:
        in->thread = entry->subject;
        return GN_OK;
    case GNMPII_ENTRY_CPU:
        read_usage(in, entry);
        return GN_OK;
    case GNMPII_ENTRY_LIBRARY:
        gnmpii_record_library(in->builder, entry->flavour);
        return GN_OK;
    case GNMPII_ENTRY_REDUCTION:
        gnmpii_record_reduction(in->builder, operator_of(entry), entry->subject);
        return unless_refused(in);
    case GNMPII_ENTRY_FREE:
        return GN_OK;
    default:
        return damaged(in, "there is no such kind of entry");
    }
}

static gn_status read_entry(reader *in, const gnmpii_entry *entry)
{
    gn_status status = unless_short_of_memory(in, !in->data.failed);
    if (status == GN_OK && entry->kind != GNMPII_ENTRY_CALLER)
        status = end_site(in);
    status = status ? status : use_entry(in, entry);
    return status ? status : unless_refused(in);
}

/* The last entry of a file may lack some of its data. Most kinds then belong to a call that has no end anyway. */
static bool counts_as_last(const reader *in, const gnmpii_entry *entry)
{
    if (entry->kind == GNMPII_ENTRY_SITE || entry->kind == GNMPII_ENTRY_CALLER)
        return has_all_texts(in, entry);
    return entry->kind == GNMPII_ENTRY_CALL || entry->kind == GNMPII_ENTRY_THREAD;
}

static bool fetch(FILE *file, gnmpii_entry *entry)
{
    return fread_unlocked(entry, sizeof *entry, 1, file) == 1 && entry->kind != GNMPII_ENTRY_NONE;
}

static gn_status read_entries(reader *in, FILE *file)
{
    gnmpii_entry entry, next;
    gn_status status = GN_OK;
    in->offset = sizeof in->header;
    for (bool more = fetch(file, &next); more && status == GN_OK;) {
        size_t entries = 1;
        entry = next;
        in->data.count = 0;
        for (; (more = fetch(file, &next)) && next.kind == GNMPII_ENTRY_DATA; entries++) {
            if (next.subject == 0 || next.subject > sizeof next.data || in->data.count > MAX_DATA)
                return damaged(in, "its data have an impossible length");
            gni_text_append(&in->data, next.data, next.subject);
        }
        if (more || in->data.failed || counts_as_last(in, &entry))
            status = read_entry(in, &entry);
        in->offset += entries * sizeof entry;
    }
    status = status ? status : end_site(in);
    if (status == GN_OK)
        add_unfinished_calls(in);
    return status ? status : unless_refused(in);
}

static gn_status use_header(reader *in)
{
    gnmpii_loader *loader = in->loader;
    const gnmpii_record_header *header = &in->header;
    gn_origin origin = {.file = in->path};
    if (memcmp(header->magic, GNMPII_RECORD_MAGIC, sizeof header->magic) != 0)
        return gni_fail_at(in->error, GN_ERR_MODEL, origin, "this was not written by gnrun record");
    if (header->version < 1 || header->version > GNMPII_RECORD_VERSION)
        return gni_fail_at(in->error, GN_ERR_MODEL, origin,
                           "this has version %u of the format, and gnet reads only 1 to %d", header->version,
                           GNMPII_RECORD_VERSION);
    if (header->rank != in->rank || header->ranks <= in->rank ||
        (loader->builder != NULL && header->ranks != loader->ranks))
        return gni_fail_at(in->error, GN_ERR_MODEL, origin, "this holds rank %d of %d, so it is from another run",
                           header->rank, header->ranks);
    loader->ranks = header->ranks;
    if (loader->builder == NULL && (loader->builder = gnmpii_begin_recording(loader->folder, loader->ranks)) == NULL)
        return gni_fail_memory(in->error);
    in->builder = loader->builder;
    char host[sizeof header->host + 1] = "";
    memcpy(host, header->host, sizeof header->host);
    gnmpii_record_rank(in->builder, in->rank, host);
    return unless_refused(in);
}

gn_status gnmpii_read_rank(gnmpii_loader *loader, const char *path, int rank, gn_error *error)
{
    FILE *file = fopen(path, "rbe");
    if (file == NULL)
        return gni_fail_file(error, path, "read", errno);
    reader in = {loader, .path = path, .rank = rank, .error = error, .began = -1, .time_of_others_at_first = NAN};
    gn_status status = GN_OK;
    /* A rank that was killed as it started leaves nothing, or zeros. */
    if (fread(&in.header, 1, sizeof in.header, file) > 0 && in.header.magic[0] != '\0') {
        status = use_header(&in);
        status = status ? status : read_entries(&in, file);
    }
    if (status == GN_OK && ferror(file))
        status = gni_fail_file(error, path, "read", errno);
    fclose(file);
    free(in.data.items);
    free(in.sites.items);
    free(in.comms.items);
    free(in.operations.items);
    free(in.threads.items);
    return status;
}
