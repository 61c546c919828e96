#include "mpi_patterns/record/builder.h"

#include "base/error.h"
#include "base/text.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_MEMBERS = 1 << 27 };
static const int64_t MAX_TIME = INT64_C(1) << 61;

struct gnmpii_recording_builder {
    gnmpi_recording *recording;
    gni_map site_numbers, address_numbers, host_numbers;
    size_t members; /* Of all communicators. */
    gn_error error;

    int rank; /* -1 before the first. The rest is this rank's. */
    uint32_t first_operation;
    uint16_t cpu_used; /* For its next call. */
    gni_map thread_numbers;
    GNI_ARRAY(uint32_t) latest_calls; /* By thread. */
};

/* Each check gives whether it held. */

static bool usable(const gnmpii_recording_builder *builder)
{
    return GNI_LIKELY(builder->error.status == GN_OK);
}

static bool require(gnmpii_recording_builder *builder, bool holds, const char *otherwise)
{
    if (GNI_UNLIKELY(!holds) && usable(builder))
        gni_fail(&builder->error, GN_ERR_MODEL, "%s", otherwise);
    return usable(builder);
}

static bool require_memory(gnmpii_recording_builder *builder, bool found)
{
    if (GNI_UNLIKELY(!found) && usable(builder))
        gni_fail_memory(&builder->error);
    return found && usable(builder);
}

static bool require_at_most(gnmpii_recording_builder *builder, size_t count, int limit, const char *what)
{
    if (GNI_UNLIKELY(count > (size_t)limit) && usable(builder))
        gni_fail_at(&builder->error, GN_ERR_LIMIT, (gn_origin){.file = builder->recording->folder},
                    "a recording may have at most %d %s", limit, what);
    return usable(builder);
}

static bool require_rank(gnmpii_recording_builder *builder)
{
    return require(builder, builder->rank >= 0, "a call has no rank");
}

gnmpii_recording_builder *gnmpii_begin_recording(const char *path, int ranks)
{
    gnmpii_recording_builder *builder = calloc(1, sizeof *builder);
    gnmpi_recording *recording = calloc(1, sizeof *recording);
    if (builder == NULL || recording == NULL) {
        free(builder);
        free(recording);
        return NULL;
    }
    *builder = (gnmpii_recording_builder){recording, .rank = -1};
    recording->folder = gni_arena_string(&recording->memory, path);
    if (require(builder, ranks > 0, "there are no ranks") &&
        require_at_most(builder, (size_t)ranks, GNMPI_MAX_RECORDED_RANKS, "ranks"))
        recording->ranks = gni_arena_alloc(&recording->memory, (size_t)ranks, sizeof *recording->ranks);
    recording->run.ranks = ranks;
    for (int rank = 0; recording->ranks != NULL && rank < ranks; rank++)
        recording->ranks[rank].first_incoming = recording->ranks[rank].unfinished_site = GNMPII_NONE;
    require_memory(builder, !recording->memory.failed);
    return builder;
}

const gn_error *gnmpii_recording_error(const gnmpii_recording_builder *builder)
{
    return &builder->error;
}

void gnmpii_record_library(gnmpii_recording_builder *builder, gnmpii_library library)
{
    builder->recording->library = library <= GNMPII_LIBRARY_OPEN_MPI ? library : GNMPII_LIBRARY_UNKNOWN;
}

/* The number of `key`, counting from 0 in the order in which keys are first seen. */
static uint32_t number_of(gnmpii_recording_builder *builder, gni_map *numbers, const char *key, size_t length)
{
    uint32_t number = gni_map_find(numbers, key, length), next = (uint32_t)numbers->count;
    if (number != GNI_NOT_FOUND)
        return number;
    const char *copy = gni_arena_substring(&builder->recording->memory, key, length);
    require_memory(builder, copy != NULL && gni_map_set(numbers, copy, length, next));
    return next;
}

/* Sites and communicators */

static const char *or_empty(const char *text)
{
    return text != NULL ? text : "";
}

uint32_t gnmpii_record_site(gnmpii_recording_builder *builder, gnmpi_call_site site)
{
    gnmpi_recording *recording = builder->recording;
    gni_text key = {0};
    gni_text_printf(&key, "%s\n%s\n%d\n%s\n%s\n%d", site.function, or_empty(site.origin.file), site.origin.line,
                    or_empty(site.routine), or_empty(site.caller.file), site.caller.line);
    uint32_t number =
        require_memory(builder, !key.failed) ? number_of(builder, &builder->site_numbers, key.items, key.count) : 0;
    free(key.items);
    if (!usable(builder) || number < recording->sites.count)
        return number;
    gni_arena *memory = &recording->memory;
    gnmpi_call_site kept = {.function = gni_arena_string(memory, site.function),
                            .origin = {gni_arena_string(memory, or_empty(site.origin.file)), site.origin.line},
                            .routine = gni_arena_string(memory, site.routine),
                            .caller = {gni_arena_string(memory, site.caller.file), site.caller.line}};
    require_memory(builder, !memory->failed && GNI_PUSH(recording->sites, kept));
    return number;
}

void gnmpii_record_address(gnmpii_recording_builder *builder, const char *address)
{
    gnmpi_recording *recording = builder->recording;
    if (number_of(builder, &builder->address_numbers, address, strlen(address)) < recording->addresses.count)
        return;
    const char *copy = gni_arena_string(&recording->memory, address);
    require_memory(builder, copy != NULL && GNI_PUSH(recording->addresses, copy));
}

static uint32_t add_comm(gnmpii_recording_builder *builder, gnmpii_recorded_comm comm)
{
    gnmpi_recording *recording = builder->recording;
    if (require_at_most(builder, recording->comms.count + 1, GNMPI_MAX_OPERATIONS, "communicators"))
        require_memory(builder, GNI_PUSH(recording->comms, comm));
    return (uint32_t)recording->comms.count - 1;
}

static int by_world_rank(const void *first, const void *second, void *all_members)
{
    const int *members = all_members;
    return members[*(const int *)first] - members[*(const int *)second];
}

uint32_t gnmpii_record_comm(gnmpii_recording_builder *builder, const int *members, int size)
{
    gnmpi_recording *recording = builder->recording;
    if (!require(builder, size > 0, "a communicator has no members"))
        return 0;
    builder->members += (size_t)size;
    for (int i = 0; i < size; i++)
        require(builder, members[i] >= 0 && members[i] < recording->run.ranks,
                "a communicator has ranks that do not exist");
    if (!require_at_most(builder, builder->members, MAX_MEMBERS, "members in all its communicators"))
        return 0;
    int *kept = gni_arena_copy(&recording->memory, members, (size_t)size, sizeof *kept);
    int *ascending = gni_arena_alloc(&recording->memory, (size_t)size, sizeof *ascending);
    if (!require_memory(builder, kept != NULL && ascending != NULL))
        return 0;
    for (int i = 0; i < size; i++)
        ascending[i] = i;
    qsort_r(ascending, (size_t)size, sizeof *ascending, by_world_rank, kept);
    for (int i = 1; i < size; i++)
        require(builder, kept[ascending[i - 1]] != kept[ascending[i]], "a communicator has a rank twice");
    return add_comm(builder, (gnmpii_recorded_comm){kept, ascending, .size = size});
}

static bool require_comm(gnmpii_recording_builder *builder, uint32_t comm)
{
    return require(builder, comm < builder->recording->comms.count, "there is no such communicator");
}

uint32_t gnmpii_record_duplicate(gnmpii_recording_builder *builder, uint32_t comm)
{
    return require_comm(builder, comm) ? add_comm(builder, builder->recording->comms.items[comm]) : 0;
}

/* Ranks */

static void add_unfinished(gnmpii_recording_builder *builder, uint32_t site, uint32_t thread, bool returned)
{
    gnmpi_unfinished_call call = {builder->rank, (int)thread, site, returned};
    if (require_memory(builder, GNI_PUSH(builder->recording->unfinished, call)) && !returned)
        builder->recording->ranks[builder->rank].unfinished_site = site;
}

/* A thread that was killed between two tests was as good as in one. */
static void locate_killed_rank(gnmpii_recording_builder *builder, const gnmpii_recorded_call *last)
{
    const gnmpii_recorded_call *calls = builder->recording->calls.items;
    for (uint32_t thread = 0; thread < builder->latest_calls.count; thread++) {
        uint32_t latest = builder->latest_calls.items[thread];
        if (latest != GNMPII_NONE && calls[latest].flavour == GNMPII_CALL_POLL)
            add_unfinished(builder, calls[latest].site, thread, false);
    }
    if (builder->recording->ranks[builder->rank].unfinished_site == GNMPII_NONE)
        add_unfinished(builder, last->site, last->thread, true);
}

/* Takes back what a call had added when its rank was killed. */
static void end_rank(gnmpii_recording_builder *builder)
{
    gnmpi_recording *recording = builder->recording;
    if (builder->rank < 0 || !usable(builder))
        return;
    uint32_t call = (uint32_t)recording->calls.count;
    while (recording->completions.count > gnmpii_first_completion(recording, call))
        recording->operations.items[recording->completions.items[--recording->completions.count]].done = GNMPII_NONE;
    recording->operations.count = gnmpii_first_operation(recording, call);
    gnmpii_recorded_rank *rank = &recording->ranks[builder->rank];
    rank->end_call = call;
    rank->facts.threads = (int)builder->latest_calls.count;
    rank->facts.unseen_work |= rank->facts.threads > 1;
    if (call > rank->first_call && recording->calls.items[call - 1].flavour != GNMPII_CALL_FINALIZE)
        locate_killed_rank(builder, &recording->calls.items[call - 1]);
}

void gnmpii_record_rank(gnmpii_recording_builder *builder, int rank, const char *host)
{
    gnmpi_recording *recording = builder->recording;
    if (!require(builder, rank > builder->rank && rank < recording->run.ranks, "a rank is out of order"))
        return;
    end_rank(builder);
    builder->rank = rank;
    builder->first_operation = (uint32_t)recording->operations.count;
    builder->latest_calls.count = 0;
    gni_map_release(&builder->thread_numbers);
    builder->thread_numbers = (gni_map){0};
    recording->ranks[rank].first_call = (uint32_t)recording->calls.count;
    recording->ranks[rank].host = number_of(builder, &builder->host_numbers, host, strlen(host));
}

void gnmpii_record_unseen_threads(gnmpii_recording_builder *builder)
{
    if (require_rank(builder))
        builder->recording->ranks[builder->rank].facts.unseen_work = true;
}

/* Operations */

static uint32_t keep_sizes(gnmpii_recording_builder *builder, const gnmpii_started *started, int members)
{
    gnmpi_recording *recording = builder->recording;
    size_t first = recording->sizes.count, count = (size_t)members * (started->tag == GNMPI_ALLTOALLV ? 2 : 1);
    if (require(builder, started->size_count == count, "a collective lacks a size for each rank") &&
        require_at_most(builder, first + count, GNMPI_MAX_DEPENDENCIES, "sizes in its uneven collectives") &&
        require_memory(builder, GNI_RESERVE(recording->sizes, first + count))) {
        memcpy(recording->sizes.items + first, started->sizes, count * sizeof *started->sizes);
        recording->sizes.count += count;
    }
    return (uint32_t)first;
}

static bool is_in_range(const gnmpii_started *started, const gnmpii_recorded_comm *comm, int rank)
{
    int least = started->kind == GNMPII_RECEIVE ? -1 : 0;
    if (started->kind == GNMPII_COLLECTIVE && (started->tag > GNMPI_ALLTOALLV || gnmpii_rank_in(comm, rank) < 0))
        return false;
    return started->peer >= least && started->peer < comm->size && started->tag >= least && started->bytes >= 0 &&
           started->bytes <= GNMPI_MAX_BYTES && started->mode <= GNMPII_BUFFERED;
}

uint32_t gnmpii_record_start(gnmpii_recording_builder *builder, const gnmpii_started *started)
{
    gnmpi_recording *recording = builder->recording;
    size_t number = recording->operations.count;
    if (!require_rank(builder) || !require_comm(builder, started->comm))
        return 0;
    const gnmpii_recorded_comm *comm = &recording->comms.items[started->comm];
    if (!require(builder, is_in_range(started, comm, builder->rank), "an argument is out of range") ||
        !require_at_most(builder, number + 1, GNMPI_MAX_OPERATIONS, "sends, receives and collectives"))
        return 0;
    uint32_t call = (uint32_t)recording->calls.count;
    bool is_uneven = started->kind == GNMPII_COLLECTIVE && started->size_count > 0;
    gnmpii_recorded_operation made = {.bytes = started->bytes,
                                      .comm = started->comm,
                                      .peer = started->peer,
                                      .tag = started->tag,
                                      .rank = (uint32_t)builder->rank,
                                      .posted = call,
                                      .done = started->mode == GNMPII_BLOCKING ? call : GNMPII_NONE,
                                      .sizes = is_uneven ? keep_sizes(builder, started, comm->size) : GNMPII_NONE,
                                      .kind = (uint8_t)started->kind,
                                      .mode = (uint8_t)started->mode,
                                      .traffic = (uint8_t)started->traffic,
                                      .synchronous = started->synchronous && started->kind == GNMPII_SEND};
    require_memory(builder, GNI_PUSH(recording->operations, made));
    return (uint32_t)number;
}

void gnmpii_record_reduction(gnmpii_recording_builder *builder, gnmpi_operator combined_by, uint32_t element_bytes)
{
    gnmpi_recording *recording = builder->recording;
    if (!require(builder, recording->operations.count > builder->first_operation, "a reduction has no collective"))
        return;
    gnmpii_recorded_operation *latest = &recording->operations.items[recording->operations.count - 1];
    latest->combined_by = (uint8_t)combined_by;
    latest->element_bytes = element_bytes < UINT16_MAX ? (uint16_t)element_bytes : UINT16_MAX;
}

/* NULL unless the current rank has it under way. */
static gnmpii_recorded_operation *open_operation(gnmpii_recording_builder *builder, uint32_t number)
{
    gnmpi_recording *recording = builder->recording;
    bool is_open =
        require(builder, number >= builder->first_operation && number < recording->operations.count,
                "there is no such request") &&
        require(builder, recording->operations.items[number].done == GNMPII_NONE, "a request is completed twice");
    return is_open ? &recording->operations.items[number] : NULL;
}

static void require_source(gnmpii_recording_builder *builder, const gnmpii_recorded_operation *receive)
{
    require(builder, receive->peer < builder->recording->comms.items[receive->comm].size,
            "a message comes from a rank that does not exist");
}

void gnmpii_record_comm_of(gnmpii_recording_builder *builder, uint32_t operation, uint32_t comm)
{
    gnmpii_recorded_operation *receive = open_operation(builder, operation);
    if (receive == NULL || !require_comm(builder, comm) ||
        !require(builder, receive->kind == GNMPII_RECEIVE, "a request is completed as a receive, but is none"))
        return;
    receive->comm = comm;
    require_source(builder, receive);
}

void gnmpii_record_completion(gnmpii_recording_builder *builder, gnmpii_completed completed)
{
    gnmpi_recording *recording = builder->recording;
    gnmpii_recorded_operation *operation = open_operation(builder, completed.operation);
    if (operation == NULL)
        return;
    operation->cancelled = completed.cancelled;
    operation->done = (uint32_t)recording->calls.count;
    if (operation->kind == GNMPII_RECEIVE && !completed.cancelled) {
        operation->peer = operation->peer < 0 ? completed.source : operation->peer;
        operation->tag = operation->tag < 0 ? completed.tag : operation->tag;
        require_source(builder, operation);
    }
    require_memory(builder, GNI_PUSH(recording->completions, completed.operation));
}

/* Calls */

static uint32_t thread_named(gnmpii_recording_builder *builder, uint32_t name)
{
    uint32_t thread = gni_map_find_key(&builder->thread_numbers, (uint64_t)name + 1);
    if (GNI_LIKELY(thread != GNI_NOT_FOUND))
        return thread;
    thread = (uint32_t)builder->latest_calls.count;
    require_memory(builder, gni_map_set_key(&builder->thread_numbers, (uint64_t)name + 1, thread) &&
                                GNI_PUSH(builder->latest_calls, GNMPII_NONE));
    return thread;
}

static bool require_site(gnmpii_recording_builder *builder, uint32_t site)
{
    return require_rank(builder) && require(builder, site < builder->recording->sites.count, "there is no such call");
}

void gnmpii_record_cpu_used(gnmpii_recording_builder *builder, int64_t time)
{
    builder->cpu_used = (uint16_t)gnmpii_earlier_time(gnmpii_later_time(time / 1000, 1), UINT16_MAX);
}

void gnmpii_record_call(gnmpii_recording_builder *builder, gnmpii_made_call call)
{
    gnmpi_recording *recording = builder->recording;
    uint32_t number = (uint32_t)recording->calls.count;
    if (!require_site(builder, call.site) ||
        !require(builder, call.flavour <= GNMPII_CALL_WAITING, "there is no such call") ||
        !require(builder, call.begin >= -MAX_TIME && call.begin <= call.end && call.end <= MAX_TIME,
                 "a call's times are impossible") ||
        !require_at_most(builder, number + 1, GNMPI_MAX_OPERATIONS, "calls"))
        return;
    uint32_t thread = thread_named(builder, call.thread), first = recording->ranks[builder->rank].first_call;
    if (!require_memory(builder, GNI_RESERVE(recording->calls, number + 1)))
        return;
    gnmpii_recorded_call *calls = recording->calls.items;
    uint32_t previous = builder->latest_calls.items[thread];
    /* No call begins before the run does, or before its thread is back from the last. */
    int64_t begin = number == first
                        ? call.end
                        : gnmpii_later_time(call.begin, calls[previous != GNMPII_NONE ? previous : first].end);
    calls[recording->calls.count++] = (gnmpii_recorded_call){.begin = begin,
                                                             .end = gnmpii_later_time(begin, call.end),
                                                             .site = call.site,
                                                             .operations_end = (uint32_t)recording->operations.count,
                                                             .completions_end = (uint32_t)recording->completions.count,
                                                             .previous = previous,
                                                             .thread = thread,
                                                             .cpu_used = builder->cpu_used,
                                                             .flavour = (uint8_t)call.flavour};
    builder->latest_calls.items[thread] = number;
    builder->cpu_used = 0;
}

void gnmpii_record_unfinished_call(gnmpii_recording_builder *builder, uint32_t site, uint32_t thread)
{
    uint32_t number = require_site(builder, site) ? thread_named(builder, thread) : 0;
    if (!usable(builder))
        return;
    builder->latest_calls.items[number] = GNMPII_NONE;
    add_unfinished(builder, site, number, false);
}

gn_status gnmpii_finish_recording(gnmpii_recording_builder *builder, gnmpi_recording **out, gn_error *error)
{
    *out = NULL;
    if (builder == NULL)
        return gni_fail_memory(error);
    gnmpi_recording *recording = builder->recording;
    end_rank(builder);
    recording->run.hosts = (int)builder->host_numbers.count;
    if (usable(builder))
        require_memory(builder, gnmpii_find_computation(recording) && gnmpii_match_recording(recording) &&
                                    gnmpii_sum_up_recording(recording));
    gn_status status = builder->error.status;
    if (status == GN_ERR_MODEL)
        gni_fail_at(error, status, (gn_origin){.file = recording->folder}, "%s", builder->error.message);
    else if (status != GN_OK && error != NULL)
        *error = builder->error;
    if (status == GN_OK) {
        *out = recording;
        builder->recording = NULL;
    }
    gnmpii_abandon_recording(builder);
    return status;
}

void gnmpii_abandon_recording(gnmpii_recording_builder *builder)
{
    if (builder == NULL)
        return;
    gnmpi_recording_destroy(builder->recording);
    gni_map_release(&builder->site_numbers);
    gni_map_release(&builder->address_numbers);
    gni_map_release(&builder->host_numbers);
    gni_map_release(&builder->thread_numbers);
    free(builder->latest_calls.items);
    free(builder);
}
