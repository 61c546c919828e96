/* Reading the events of an OTF2 archive. A call is the time in an MPI region, with the records that lie in it. */
#include "base/decimal.h"
#include "mpi_patterns/traces/otf2_archive.h"

#include <inttypes.h>
#include <stdlib.h>
#include <strings.h>

static const int64_t FARTHEST = INT64_C(1) << 59;

/* Of one thread at a time. */
typedef struct reader {
    otf2_archive *archive;
    otf2_rank *rank;
    uint32_t thread;
    GNI_ARRAY(otf2_region *) open;
    otf2_call call;    /* The one under way, if it has a function. */
    size_t call_depth; /* How many regions were open before it. */
    int64_t now;
    bool some_have_definitions;           /* Of their own. A tool writes those for all its threads or for none, */
    const otf2_thread *lacks_definitions; /* so then this one's file is lost. */
} reader;

/* In nanoseconds. A tool's correction of the clocks may put events before the start, or out of order. */
static void advance(reader *in, OTF2_TimeStamp tick)
{
    gni_int128 time = ((gni_int128)tick - in->archive->first_tick) * 1000000000 / in->archive->ticks_per_second;
    if (time > in->now)
        in->now = time < FARTHEST ? (int64_t)time : FARTHEST;
    in->rank->begin = in->now < in->rank->begin ? in->now : in->rank->begin;
    in->rank->end = in->now > in->rank->end ? in->now : in->rank->end;
}

static void begin_call(reader *in, const char *function)
{
    in->call_depth = in->open.count;
    in->call = (otf2_call){.begin = in->now,
                           .function = function,
                           .caller = in->open.count > 0 ? in->open.items[in->open.count - 1] : NULL,
                           .thread = in->thread,
                           .first_record = (uint32_t)in->archive->records.count};
}

static bool end_call(reader *in)
{
    otf2_call call = in->call;
    call.end = in->now;
    call.order = (uint32_t)in->archive->calls.count;
    call.end_record = (uint32_t)in->archive->records.count;
    in->call.function = NULL;
    if (in->archive->calls.count == GNMPI_MAX_OPERATIONS || in->archive->records.count / 2 > GNMPI_MAX_OPERATIONS)
        return gnmpii_otf2_refuse(in->archive, "a recording may have at most %d calls", GNMPI_MAX_OPERATIONS);
    return gnmpii_otf2_has_memory(in->archive, GNI_PUSH(in->archive->calls, call));
}

static OTF2_CallbackCode go_on_if(bool succeeded)
{
    return succeeded ? OTF2_CALLBACK_SUCCESS : OTF2_CALLBACK_INTERRUPT;
}

static OTF2_CallbackCode enter(reader *in, OTF2_TimeStamp tick, OTF2_RegionRef id)
{
    otf2_region *region = gnmpii_otf2_find(in->archive, DEFINED_REGIONS, id);
    if (region == NULL)
        return go_on_if(gnmpii_otf2_refuse(in->archive, "the OTF2 trace enters region %u, but does not define it", id));
    advance(in, tick);
    const char *name = gnmpii_otf2_string(in->archive, region->name);
    if (in->call.function == NULL && (in->archive->marks_mpi ? region->is_mpi : strncasecmp(name, "MPI_", 4) == 0))
        begin_call(in, name);
    region->open++;
    return go_on_if(gnmpii_otf2_has_memory(in->archive, GNI_PUSH(in->open, region)));
}

/* Regions that users mark by hand do not always nest. Leaving one also leaves all that were entered after it. */
static OTF2_CallbackCode leave(reader *in, OTF2_TimeStamp tick, OTF2_RegionRef id)
{
    const otf2_region *region = gnmpii_otf2_find(in->archive, DEFINED_REGIONS, id);
    advance(in, tick);
    if (region == NULL || region->open == 0)
        return OTF2_CALLBACK_SUCCESS;
    for (otf2_region *left = NULL; left != region; left->open--)
        left = in->open.items[--in->open.count];
    return go_on_if(in->call.function == NULL || in->open.count > in->call_depth || end_call(in));
}

/* Outside any MPI region it is a call of its own, to `function`. */
static OTF2_CallbackCode add(reader *in, OTF2_TimeStamp tick, const char *function, otf2_record record)
{
    bool stands_alone = in->call.function == NULL;
    advance(in, tick);
    if (stands_alone)
        begin_call(in, function);
    return go_on_if(gnmpii_otf2_has_memory(in->archive, GNI_PUSH(in->archive->records, record)) &&
                    (!stands_alone || end_call(in)));
}

static otf2_record message(gnmpii_operation_kind kind, uint32_t peer, OTF2_CommRef comm, uint32_t tag, uint64_t bytes)
{
    return (otf2_record){.kind = kind, .comm = comm, .peer = peer, .tag = tag, .sent = bytes};
}

static otf2_record collective(OTF2_CollectiveOp op, OTF2_CommRef comm, uint32_t root, uint64_t sent, uint64_t received)
{
    return (otf2_record){
        .kind = GNMPII_COLLECTIVE, .comm = comm, .peer = root, .tag = op, .sent = sent, .received = received};
}

static otf2_record of_request(otf2_action action, uint64_t request, otf2_record record)
{
    record.action = action;
    record.request = request;
    record.mode = GNMPII_NONBLOCKING;
    return record;
}

static const otf2_record UNDESCRIBED = {.comm = OTF2_UNDEFINED_COMM};

static OTF2_RegionRef region_of(const reader *in, OTF2_CallingContextRef context)
{
    const OTF2_RegionRef *region = gnmpii_otf2_find(in->archive, DEFINED_CONTEXTS, context);
    return region != NULL ? *region : OTF2_UNDEFINED_REGION;
}

/* The callbacks' parameters are libotf2's. */
#pragma GCC diagnostic ignored "-Wunused-parameter"
/* NOLINTBEGIN(misc-unused-parameters) */
#define EVENT OTF2_LocationRef location, OTF2_TimeStamp tick, uint64_t position, void *in, OTF2_AttributeList *extras

static OTF2_CallbackCode onEnter(EVENT, OTF2_RegionRef region)
{
    return enter(in, tick, region);
}

static OTF2_CallbackCode onLeave(EVENT, OTF2_RegionRef region)
{
    return leave(in, tick, region);
}

static OTF2_CallbackCode onCallingContextEnter(EVENT, OTF2_CallingContextRef context, uint32_t distance)
{
    return enter(in, tick, region_of(in, context));
}

static OTF2_CallbackCode onCallingContextLeave(EVENT, OTF2_CallingContextRef context)
{
    return leave(in, tick, region_of(in, context));
}

/* What happens meanwhile is unknown, so it is a call that is not modelled. */
static OTF2_CallbackCode onMeasurementOnOff(EVENT, OTF2_MeasurementMode mode)
{
    reader *self = in;
    advance(self, tick);
    bool ended = self->call.function == NULL || end_call(self);
    if (mode == OTF2_MEASUREMENT_OFF)
        begin_call(self, GNMPII_MEASUREMENT_OFF);
    return go_on_if(ended);
}

static OTF2_CallbackCode onMpiSend(EVENT, uint32_t peer, OTF2_CommRef comm, uint32_t tag, uint64_t bytes)
{
    return add(in, tick, "MPI_Send", message(GNMPII_SEND, peer, comm, tag, bytes));
}

static OTF2_CallbackCode onMpiRecv(EVENT, uint32_t peer, OTF2_CommRef comm, uint32_t tag, uint64_t bytes)
{
    return add(in, tick, "MPI_Recv", message(GNMPII_RECEIVE, peer, comm, tag, bytes));
}

static OTF2_CallbackCode onMpiIsend(EVENT, uint32_t peer, OTF2_CommRef comm, uint32_t tag, uint64_t bytes, uint64_t id)
{
    return add(in, tick, "MPI_Isend", of_request(RECORD_STARTS, id, message(GNMPII_SEND, peer, comm, tag, bytes)));
}

static OTF2_CallbackCode onMpiIsendComplete(EVENT, uint64_t id)
{
    return add(in, tick, "MPI_Wait", of_request(RECORD_COMPLETES, id, UNDESCRIBED));
}

static OTF2_CallbackCode onMpiIrecvRequest(EVENT, uint64_t id)
{
    return add(in, tick, "MPI_Irecv", of_request(RECORD_STARTS, id, UNDESCRIBED));
}

static OTF2_CallbackCode onMpiIrecv(EVENT, uint32_t peer, OTF2_CommRef comm, uint32_t tag, uint64_t bytes, uint64_t id)
{
    return add(in, tick, "MPI_Wait", of_request(RECORD_COMPLETES, id, message(GNMPII_RECEIVE, peer, comm, tag, bytes)));
}

static OTF2_CallbackCode onMpiRequestCancelled(EVENT, uint64_t id)
{
    return add(in, tick, "MPI_Wait", of_request(RECORD_CANCELS, id, UNDESCRIBED));
}

static OTF2_CallbackCode onMpiCollectiveEnd(EVENT, OTF2_CollectiveOp op, OTF2_CommRef comm, uint32_t root,
                                            uint64_t sent, uint64_t received)
{
    /* The later ones make or free a communicator, and move no data. */
    return op > OTF2_COLLECTIVE_OP_REDUCE_SCATTER_BLOCK
               ? OTF2_CALLBACK_SUCCESS
               : add(in, tick, "(collective)", collective(op, comm, root, sent, received));
}

static OTF2_CallbackCode onNonBlockingCollectiveRequest(EVENT, uint64_t id)
{
    return add(in, tick, "(collective)", of_request(RECORD_STARTS, id, UNDESCRIBED));
}

static OTF2_CallbackCode onNonBlockingCollectiveComplete(EVENT, OTF2_CollectiveOp op, OTF2_CommRef comm, uint32_t root,
                                                         uint64_t sent, uint64_t received, uint64_t id)
{
    return add(in, tick, "MPI_Wait", of_request(RECORD_COMPLETES, id, collective(op, comm, root, sent, received)));
}

/* NOLINTEND(misc-unused-parameters) */

static bool has_whole_file(otf2_archive *archive, const otf2_thread *thread, const char *type, bool optional)
{
    char ending[32];
    snprintf(ending, sizeof ending, "/%" PRIu64 ".%s", thread->id, type);
    return gnmpii_otf2_is_whole(archive, ending, optional);
}

/* They turn the thread's own numbers and clock into the archive's. */
static bool read_local_definitions(reader *in, const otf2_thread *thread)
{
    otf2_archive *archive = in->archive;
    const otf2_library *otf2 = &archive->library;
    if (!has_whole_file(archive, thread, "def", true))
        return false;
    OTF2_DefReader *definitions = otf2->OTF2_Reader_GetDefReader(archive->reader, thread->id);
    in->some_have_definitions |= definitions != NULL;
    if (definitions == NULL && thread->events > 0)
        in->lacks_definitions = thread;
    if (in->some_have_definitions && in->lacks_definitions != NULL &&
        !has_whole_file(archive, in->lacks_definitions, "def", false))
        return false;
    uint64_t count;
    return definitions == NULL ||
           (gnmpii_otf2_succeeded(archive,
                                  otf2->OTF2_Reader_ReadAllLocalDefinitions(archive->reader, definitions, &count)) &&
            gnmpii_otf2_succeeded(archive, otf2->OTF2_Reader_CloseDefReader(archive->reader, definitions)));
}

static bool read_thread(reader *in, const otf2_thread *thread, const OTF2_EvtReaderCallbacks *callbacks)
{
    otf2_archive *archive = in->archive;
    const otf2_library *otf2 = &archive->library;
    if (!has_whole_file(archive, thread, "evt", thread->events == 0) || !read_local_definitions(in, thread))
        return false;
    OTF2_EvtReader *events = otf2->OTF2_Reader_GetEvtReader(archive->reader, thread->id);
    if (events == NULL)
        return thread->events == 0 || gnmpii_otf2_succeeded(archive, OTF2_ERROR_INVALID_DATA);
    size_t calls_before = archive->calls.count;
    uint64_t count;
    in->now = -FARTHEST;
    otf2->OTF2_Reader_RegisterEvtCallbacks(archive->reader, events, callbacks, in);
    if (!gnmpii_otf2_succeeded(archive, otf2->OTF2_Reader_ReadAllLocalEvents(archive->reader, events, &count)) ||
        (in->call.function != NULL && !end_call(in)))
        return false;
    while (in->open.count > 0)
        in->open.items[--in->open.count]->open--;
    in->rank->has_silent_threads |= count > 0 && archive->calls.count == calls_before;
    return gnmpii_otf2_succeeded(archive, otf2->OTF2_Reader_CloseEvtReader(archive->reader, events));
}

static bool read_ranks(reader *in, const OTF2_EvtReaderCallbacks *callbacks)
{
    otf2_archive *archive = in->archive;
    for (in->rank = archive->ranks; in->rank < archive->ranks + archive->rank_count; in->rank++) {
        *in->rank = (otf2_rank){in->rank->process, archive->calls.count, .begin = FARTHEST, .end = -FARTHEST};
        in->thread = 0;
        for (const otf2_thread *thread = in->rank->process->threads; thread != NULL;
             thread = thread->next, in->thread++)
            if (!read_thread(in, thread, callbacks))
                return false;
        in->rank->end_call = archive->calls.count;
    }
    return true;
}

bool gnmpii_read_otf2_calls(otf2_archive *archive)
{
    const otf2_library *otf2 = &archive->library;
    for (size_t i = 0; i < archive->threads.count; i++)
        otf2->OTF2_Reader_SelectLocation(archive->reader, archive->threads.items[i]->id);
    if (!gnmpii_otf2_succeeded(archive, otf2->OTF2_Reader_OpenDefFiles(archive->reader)) ||
        !gnmpii_otf2_succeeded(archive, otf2->OTF2_Reader_OpenEvtFiles(archive->reader)))
        return false;
    OTF2_EvtReaderCallbacks *callbacks = otf2->OTF2_EvtReaderCallbacks_New();
    if (!gnmpii_otf2_has_memory(archive, callbacks != NULL))
        return false;
#define LISTEN(name) otf2->OTF2_EvtReaderCallbacks_Set##name##Callback(callbacks, on##name);
    GNMPII_OTF2_EVENTS(LISTEN)
    reader in = {.archive = archive};
    bool succeeded = read_ranks(&in, callbacks);
    free(in.open.items);
    otf2->OTF2_EvtReaderCallbacks_Delete(callbacks);
    return succeeded;
}
