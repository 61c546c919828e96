/* Making a recording of the calls in an OTF2 archive. The region around a call names its site. */
#include "mpi_patterns/traces/anchor.h"
#include "mpi_patterns/traces/otf2_archive.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef struct writer {
    otf2_archive *archive;
    gnmpii_recording_builder *builder;
    int rank;
    int64_t origin;  /* The recording's times may not be negative. */
    int64_t running; /* By when every rank's measurement had begun. */
    gni_map site_numbers;
    GNI_ARRAY(struct known_site) sites;
} writer;

/* What a function is, for calls whose records do not say. */
typedef enum call_role {
    UNKNOWN,
    QUERY,
    STARTUP,
    SHUTDOWN,
    SETUP,
    TRANSFER,
    SYNCHRONOUS,
    BUFFERED,
    WAIT,
    POLL,
    PROBE,
    PAUSE
} call_role;

typedef struct known_site {
    uint32_t number;
    call_role role;
} known_site;

/* The first role with a name that starts the function's, after "MPI_". */
static call_role role_of(const char *function)
{
    static const struct {
        call_role role;
        const char *names;
    } roles[] = {
        {QUERY, "Initialized Finalized Wtime Wtick Comm_rank Comm_size Comm_group Comm_compare Comm_get Comm_set "
                "Comm_test Comm_remote Type_ Group_ Op_ Info_ Attr_ Err Pack Unpack Dims_ Cart_rank Cart_coords "
                "Cart_shift Cart_get Cartdim Get_count Get_elements Get_address Get_processor Get_version Get_library "
                "Query_ Is_ Alloc_mem Free_mem Buffer_attach Request_free Cancel Test_cancelled Pcontrol Reduce_local"},
        {STARTUP, "Init"},
        {SHUTDOWN, "Finalize"},
        {SETUP, "Comm_dup Comm_split Comm_create Comm_free Cart_ Graph_ Dist_graph_"},
        {SYNCHRONOUS, "Ssend Issend"},
        {BUFFERED, "Bsend Ibsend"},
        {TRANSFER, "Send Isend Rsend Irsend Recv Irecv Mrecv Imrecv Start"},
        {WAIT, "Wait Test"},
        {POLL, "Iprobe Improbe"},
        {PROBE, "Probe Mprobe"},
    };
    if (strcmp(function, GNMPII_MEASUREMENT_OFF) == 0)
        return PAUSE;
    function += strnlen(function, strlen("MPI_"));
    for (size_t i = 0; i < GNI_LENGTH(roles); i++) {
        for (const char *name = roles[i].names; *name != '\0'; name += strspn(name, " ")) {
            size_t length = strcspn(name, " ");
            if (strncasecmp(function, name, length) == 0)
                return roles[i].role;
            name += length;
        }
    }
    return UNKNOWN;
}

static known_site make_site(const writer *out, const char *function, const otf2_region *caller)
{
    gnmpi_call_site made = {.function = function, .origin = {.file = basename(out->archive->anchor)}};
    if (caller != NULL) {
        const char *name = gnmpii_otf2_string(out->archive, caller->name);
        const char *file = gnmpii_otf2_string(out->archive, caller->file);
        bool has_line = *file != '\0' && caller->line > 0 && caller->line <= INT32_MAX;
        made.routine = has_line ? name : NULL;
        made.origin = has_line ? (gn_origin){file, (int)caller->line} : (gn_origin){.file = name};
    }
    return (known_site){gnmpii_record_site(out->builder, made), role_of(function)};
}

/* Comparing addresses is enough, since the builder also merges equal sites. */
static bool find_site(writer *out, const otf2_call *call, known_site *found)
{
    const void *key[] = {call->function, call->caller};
    uint32_t number = gnmpii_otf2_number_of(out->archive, &out->site_numbers, key, sizeof key);
    if (number < out->sites.count) {
        *found = out->sites.items[number];
        return true;
    }
    *found = (known_site){GNMPII_NONE, role_of(call->function)};
    if (found->role != QUERY && found->role != PAUSE)
        *found = make_site(out, call->function, call->caller);
    return number != GNI_NOT_FOUND && GNI_PUSH(out->sites, *found);
}

/* MPI_COMM_SELF is another one on each rank. */
static uint32_t number_of(const writer *out, otf2_comm *comm)
{
    const otf2_group *group = gnmpii_otf2_find(out->archive, DEFINED_GROUPS, comm->group);
    if (comm->number == GNMPII_NONE || (group->members == NULL && comm->rank != out->rank))
        comm->number =
            gnmpii_record_comm(out->builder, group->members != NULL ? group->members : &out->rank, group->size);
    comm->rank = out->rank;
    return comm->number;
}

static void start(const writer *out, otf2_record *record, call_role role)
{
    otf2_comm *comm = gnmpii_otf2_find(out->archive, DEFINED_COMMS, record->comm);
    bool sends = record->kind == GNMPII_SEND;
    double bytes =
        record->kind == GNMPII_COLLECTIVE ? comm->collective_bytes.items[record->link] : (double)record->sent;
    gnmpii_started started = {.kind = record->kind,
                              .mode = sends && role == BUFFERED ? GNMPII_BUFFERED : record->mode,
                              .synchronous = sends && role == SYNCHRONOUS,
                              .comm = number_of(out, comm),
                              .peer = (int)record->peer,
                              .tag = (int)record->tag,
                              .bytes = llround(fmin(bytes, 0x1p62))};
    record->link = gnmpii_record_start(out->builder, &started);
}

static gnmpii_call_flavour flavour_without_records(const writer *out, call_role role)
{
    switch (role) {
    case SETUP:
    case STARTUP:
        return GNMPII_CALL_LOCAL;
    case TRANSFER:
    case SYNCHRONOUS:
    case BUFFERED: /* Its peer was MPI_PROC_NULL, unless the tool does not record such calls. */
        return out->archive->is_eztrace ? GNMPII_CALL_UNMODELLED : GNMPII_CALL_MODELLED;
    case WAIT:
        return out->archive->ranks[out->rank].has_lost_requests ? GNMPII_CALL_UNMODELLED : GNMPII_CALL_POLL;
    case POLL:
    case PROBE:
        return GNMPII_CALL_POLL;
    default:
        return GNMPII_CALL_UNMODELLED;
    }
}

static gnmpii_call_flavour add_records(const writer *out, const otf2_call *call, call_role role)
{
    otf2_record *records = out->archive->records.items;
    bool is_known = true;
    for (uint32_t i = call->first_record; i < call->end_record; i++) {
        otf2_record *record = &records[i];
        bool ends_request = record->action == RECORD_COMPLETES || record->action == RECORD_CANCELS;
        const otf2_record *begun = ends_request ? &records[record->link] : record;
        is_known &= begun->action != RECORD_IS_LOST;
        if (record->action == RECORD_STARTS)
            start(out, record, role);
        else if (begun->action == RECORD_STARTS)
            gnmpii_record_completion(out->builder, (gnmpii_completed){.operation = begun->link});
    }
    if (call->first_record == call->end_record)
        return flavour_without_records(out, role);
    return is_known ? GNMPII_CALL_MODELLED : GNMPII_CALL_UNMODELLED;
}

static void add_call(const writer *out, uint32_t site, gnmpii_call_flavour flavour, const otf2_call *call)
{
    gnmpii_record_call(out->builder, (gnmpii_made_call){site, call->thread, flavour, call->begin - out->origin,
                                                        call->end - out->origin});
}

/* The calls that start and end the run, which not every trace has. */
static void add_limit(const writer *out, const char *function, gnmpii_call_flavour flavour, int64_t time)
{
    add_call(out, make_site(out, function, NULL).number, flavour, &(otf2_call){.begin = time, .end = time});
}

static bool is_outside_run(const otf2_call *call)
{
    call_role role = role_of(call->function);
    return call->first_record == call->end_record &&
           (role == QUERY || role == STARTUP || role == SHUTDOWN || role == PAUSE);
}

/* The run lasts from the end of MPI_Init to MPI_Finalize, or for as much of that as was measured. */
static bool add_calls(writer *out, const otf2_rank *rank)
{
    const otf2_call *calls = out->archive->calls.items;
    size_t first = rank->first_call, end = rank->end_call;
    int64_t from = out->running, till = rank->end;
    for (; end > first && is_outside_run(&calls[end - 1]) && role_of(calls[end - 1].function) != STARTUP; end--)
        till = role_of(calls[end - 1].function) != QUERY ? calls[end - 1].begin : till;
    for (; first < end && is_outside_run(&calls[first]); first++)
        from = role_of(calls[first].function) != QUERY ? calls[first].end : from;
    from = first < end && calls[first].begin < from ? calls[first].begin : from;
    add_limit(out, "MPI_Init", GNMPII_CALL_LOCAL, from);
    for (size_t i = first; i < end; i++) {
        known_site found;
        if (!find_site(out, &calls[i], &found))
            return false;
        if (found.role == QUERY && calls[i].first_record == calls[i].end_record)
            continue;
        if (found.number == GNMPII_NONE)
            found = make_site(out, calls[i].function, calls[i].caller);
        add_call(out, found.number, add_records(out, &calls[i], found.role), &calls[i]);
    }
    add_limit(out, "MPI_Finalize", GNMPII_CALL_FINALIZE, till > from ? till : from);
    return true;
}

/* EZTrace names no hosts, and its ranks' clocks differ by more than a message takes. */
static void begin_rank(const writer *out, const otf2_rank *rank)
{
    char host[16];
    snprintf(host, sizeof host, "%u", out->archive->is_eztrace ? (unsigned)out->rank : rank->process->node);
    gnmpii_record_rank(out->builder, out->rank, host);
    if (rank->has_silent_threads)
        gnmpii_record_unseen_threads(out->builder);
}

static bool add_ranks(writer *out)
{
    otf2_archive *archive = out->archive;
    for (const otf2_rank *rank = archive->ranks; rank < archive->ranks + archive->rank_count; rank++) {
        out->origin = rank->begin < out->origin ? rank->begin : out->origin;
        out->running = rank->begin > out->running && rank->begin <= rank->end ? rank->begin : out->running;
    }
    const gn_error *refusal = gnmpii_recording_error(out->builder);
    for (; out->rank < archive->rank_count; out->rank++) {
        begin_rank(out, &archive->ranks[out->rank]);
        if (!gnmpii_otf2_has_memory(archive, add_calls(out, &archive->ranks[out->rank])))
            return false;
        if (refusal->status == GN_ERR_MODEL)
            return gnmpii_otf2_refuse(archive, "the OTF2 trace is damaged on rank %d: %s", out->rank, refusal->message);
    }
    return true;
}

static gn_status make_recording(otf2_archive *archive, gnmpi_recording **recording)
{
    gnmpii_path folder = gnmpii_folder_of_recording(archive->anchor);
    writer out = {archive, .builder = gnmpii_begin_recording(folder.text, archive->rank_count)};
    if (out.builder == NULL || add_ranks(&out))
        gnmpii_finish_recording(out.builder, recording, &archive->error);
    else
        gnmpii_abandon_recording(out.builder);
    gni_map_release(&out.site_numbers);
    free(out.sites.items);
    return archive->error.status;
}

gn_status gnmpii_read_otf2_anchor(const char *anchor, gnmpi_recording **out, gn_error *error)
{
    otf2_archive archive = {.anchor = anchor};
    *out = NULL;
    bool is_read =
        gnmpii_open_otf2(&archive) && gnmpii_read_otf2_calls(&archive) && gnmpii_link_otf2_requests(&archive);
    gn_status status = is_read ? make_recording(&archive, out) : archive.error.status;
    if (status != GN_OK && error != NULL)
        *error = archive.error;
    gnmpii_close_otf2(&archive);
    return status;
}
