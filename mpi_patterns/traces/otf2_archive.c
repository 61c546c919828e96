/* Opening an OTF2 archive, and reading its definitions. */
#include "mpi_patterns/traces/otf2_archive.h"

#include "base/file_kind.h"

#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

/* Failures */

bool gnmpii_otf2_refuse(otf2_archive *archive, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    if (archive->error.status == GN_OK)
        gni_vfail_at(&archive->error, GN_ERR_MODEL, (gn_origin){.file = archive->anchor}, format, arguments);
    va_end(arguments);
    return false;
}

bool gnmpii_otf2_has_memory(otf2_archive *archive, bool succeeded)
{
    if (!succeeded)
        gni_fail_memory(&archive->error);
    return succeeded;
}

bool gnmpii_otf2_succeeded(otf2_archive *archive, OTF2_ErrorCode code)
{
    return code == OTF2_SUCCESS || gnmpii_otf2_refuse(archive, "the OTF2 trace is damaged: %s",
                                                      archive->library.OTF2_Error_GetDescription(code));
}

/* Gives how many bytes it read, or -1. A negative offset counts from the end. */
static long peek(const char *path, long offset, char *bytes, size_t size)
{
    FILE *file = fopen(path, "rbe");
    if (file == NULL)
        return -1;
    size_t count = fseek(file, offset, offset < 0 ? SEEK_END : SEEK_SET) == 0 ? fread(bytes, 1, size, file) : 0;
    fclose(file);
    return (long)count;
}

/* libotf2 does not notice that a file is cut short, and goes on to read whatever its buffer holds. */
bool gnmpii_otf2_is_whole(otf2_archive *archive, const char *ending, bool optional)
{
    static const char end_mark[2] = {2, 1};
    OTF2_FileSubstrate substrate;
    if (archive->library.OTF2_Reader_GetFileSubstrate(archive->reader, &substrate) == OTF2_SUCCESS &&
        substrate != OTF2_SUBSTRATE_POSIX)
        return true;
    char path[PATH_MAX + 32], last[sizeof end_mark] = "";
    snprintf(path, sizeof path, "%.*s%s", (int)(strlen(archive->anchor) - strlen(".otf2")), archive->anchor, ending);
    if (peek(path, -(long)sizeof last, last, sizeof last) >= 0)
        return memcmp(last, end_mark, sizeof last) == 0 ||
               gnmpii_otf2_refuse(archive, "its file %s is cut short", path);
    if (errno == ENOENT)
        return optional || gnmpii_otf2_refuse(archive, "its file %s is missing", path);
    return gni_fail_file(&archive->error, path, "read", errno) == GN_OK;
}

/* Definitions */

void *gnmpii_otf2_find(const otf2_archive *archive, otf2_table table, uint64_t id)
{
    uint32_t number = gni_map_find_key(&archive->tables[table], id);
    return number < archive->definitions.count ? archive->definitions.items[number] : NULL;
}

const char *gnmpii_otf2_string(const otf2_archive *archive, OTF2_StringRef id)
{
    const char *text = gnmpii_otf2_find(archive, DEFINED_STRINGS, id);
    return text != NULL ? text : "";
}

uint32_t gnmpii_otf2_number_of(otf2_archive *archive, gni_map *numbers, const void *key, size_t size)
{
    uint32_t number = gni_map_find(numbers, key, size), next = (uint32_t)numbers->count;
    if (number != GNI_NOT_FOUND)
        return number;
    const char *copy = gni_arena_copy(&archive->memory, key, 1, size);
    return copy != NULL && gni_map_set(numbers, copy, size, next) ? next : GNI_NOT_FOUND;
}

static OTF2_CallbackCode kept(otf2_archive *archive, bool succeeded)
{
    return gnmpii_otf2_has_memory(archive, succeeded) ? OTF2_CALLBACK_SUCCESS : OTF2_CALLBACK_INTERRUPT;
}

/* Gives its copy, or NULL. */
static void *define(otf2_archive *archive, otf2_table table, uint64_t id, const void *definition, size_t size)
{
    void *copy = gni_arena_copy(&archive->memory, definition, 1, size);
    return copy != NULL && gni_map_set_key(&archive->tables[table], id, (uint32_t)archive->definitions.count) &&
                   GNI_PUSH(archive->definitions, copy)
               ? copy
               : NULL;
}

/* The callbacks' parameters are libotf2's. */
#pragma GCC diagnostic ignored "-Wunused-parameter"
/* NOLINTBEGIN(misc-unused-parameters) */

static OTF2_CallbackCode onClockProperties(void *user, uint64_t rate, uint64_t offset, uint64_t length, uint64_t date)
{
    otf2_archive *archive = user;
    archive->ticks_per_second = rate;
    archive->first_tick = offset;
    return OTF2_CALLBACK_SUCCESS;
}

static OTF2_CallbackCode onString(void *user, OTF2_StringRef id, const char *text)
{
    otf2_archive *archive = user;
    archive->is_eztrace |= strcmp(text, "EZTrace finalize") == 0;
    return kept(archive, define(archive, DEFINED_STRINGS, id, text, strlen(text) + 1));
}

static OTF2_CallbackCode onLocationGroup(void *user, OTF2_LocationGroupRef id, OTF2_StringRef name,
                                         OTF2_LocationGroupType type, OTF2_SystemTreeNodeRef node,
                                         OTF2_LocationGroupRef creator)
{
    return kept(user, define(user, DEFINED_PROCESSES, id, &(otf2_process){.node = node}, sizeof(otf2_process)));
}

static OTF2_CallbackCode onLocation(void *user, OTF2_LocationRef id, OTF2_StringRef name, OTF2_LocationType type,
                                    uint64_t events, OTF2_LocationGroupRef process)
{
    otf2_archive *archive = user;
    if (type != OTF2_LOCATION_TYPE_CPU_THREAD || gnmpii_otf2_find(archive, DEFINED_THREADS, id) != NULL)
        return OTF2_CALLBACK_SUCCESS;
    otf2_thread *thread =
        define(archive, DEFINED_THREADS, id, &(otf2_thread){id, process, .events = events}, sizeof *thread);
    return kept(archive, thread != NULL && GNI_PUSH(archive->threads, thread));
}

static OTF2_CallbackCode onRegion(void *user, OTF2_RegionRef id, OTF2_StringRef name, OTF2_StringRef linker_name,
                                  OTF2_StringRef description, OTF2_RegionRole role, OTF2_Paradigm paradigm,
                                  OTF2_RegionFlag flags, OTF2_StringRef file, uint32_t line, uint32_t last_line)
{
    otf2_archive *archive = user;
    otf2_region region = {name, file, line, .is_mpi = paradigm == OTF2_PARADIGM_MPI};
    archive->marks_mpi |= region.is_mpi;
    return kept(archive, define(archive, DEFINED_REGIONS, id, &region, sizeof region));
}

static OTF2_CallbackCode onCallingContext(void *user, OTF2_CallingContextRef id, OTF2_RegionRef region,
                                          OTF2_SourceCodeLocationRef source, OTF2_CallingContextRef parent)
{
    return kept(user, define(user, DEFINED_CONTEXTS, id, &region, sizeof region));
}

static OTF2_CallbackCode onGroup(void *user, OTF2_GroupRef id, OTF2_StringRef name, OTF2_GroupType type,
                                 OTF2_Paradigm paradigm, OTF2_GroupFlag flags, uint32_t size, const uint64_t *members)
{
    otf2_archive *archive = user;
    if (paradigm != OTF2_PARADIGM_MPI)
        return OTF2_CALLBACK_SUCCESS;
    if (size > GNMPI_MAX_RECORDED_RANKS) {
        gnmpii_otf2_refuse(archive, "a recording may have at most %d ranks", GNMPI_MAX_RECORDED_RANKS);
        return OTF2_CALLBACK_INTERRUPT;
    }
    if (type == OTF2_GROUP_TYPE_COMM_SELF)
        return kept(archive, define(archive, DEFINED_GROUPS, id, &(otf2_group){.size = 1}, sizeof(otf2_group)));
    if (size == 0 || (type != OTF2_GROUP_TYPE_COMM_LOCATIONS && type != OTF2_GROUP_TYPE_COMM_GROUP))
        return OTF2_CALLBACK_SUCCESS;
    if (type == OTF2_GROUP_TYPE_COMM_LOCATIONS) {
        archive->rank_count = (int)size;
        archive->first_threads = gni_arena_copy(&archive->memory, members, size, sizeof *members);
        return kept(archive, archive->first_threads != NULL);
    }
    int *ranks = gni_arena_alloc(&archive->memory, size, sizeof *ranks);
    for (uint32_t i = 0; ranks != NULL && i < size; i++)
        ranks[i] = members[i] < INT_MAX ? (int)members[i] : INT_MAX;
    otf2_group group = {ranks, (int)size, flags & OTF2_GROUP_FLAG_GLOBAL_MEMBERS};
    return kept(archive, ranks != NULL && define(archive, DEFINED_GROUPS, id, &group, sizeof group));
}

static OTF2_CallbackCode onComm(void *user, OTF2_CommRef id, OTF2_StringRef name, OTF2_GroupRef group,
                                OTF2_CommRef parent, OTF2_CommFlag flags)
{
    otf2_archive *archive = user;
    otf2_comm *comm = define(archive, DEFINED_COMMS, id, &(otf2_comm){group, GNMPII_NONE, .rank = -1}, sizeof *comm);
    return kept(archive, comm != NULL && GNI_PUSH(archive->comms, comm));
}

/* Otherwise libotf2 prints its failures, of which it gives the codes anyway. */
static OTF2_ErrorCode stay_silent(void *user, const char *file, uint64_t line, const char *function,
                                  OTF2_ErrorCode code, const char *format, va_list arguments)
{
    return code;
}

/* NOLINTEND(misc-unused-parameters) */

static bool read_definitions(otf2_archive *archive)
{
    const otf2_library *otf2 = &archive->library;
    OTF2_GlobalDefReader *definitions = otf2->OTF2_Reader_GetGlobalDefReader(archive->reader);
    if (definitions == NULL)
        return gnmpii_otf2_succeeded(archive, OTF2_ERROR_INVALID_DATA);
    OTF2_GlobalDefReaderCallbacks *callbacks = otf2->OTF2_GlobalDefReaderCallbacks_New();
    if (!gnmpii_otf2_has_memory(archive, callbacks != NULL))
        return false;
#define LISTEN(name) otf2->OTF2_GlobalDefReaderCallbacks_Set##name##Callback(callbacks, on##name);
    GNMPII_OTF2_DEFINITIONS(LISTEN)
    otf2->OTF2_Reader_RegisterGlobalDefCallbacks(archive->reader, definitions, callbacks, archive);
    otf2->OTF2_GlobalDefReaderCallbacks_Delete(callbacks);
    uint64_t count;
    return gnmpii_otf2_succeeded(archive,
                                 otf2->OTF2_Reader_ReadAllGlobalDefinitions(archive->reader, definitions, &count));
}

static bool find_ranks(otf2_archive *archive)
{
    if (archive->rank_count == 0)
        return gnmpii_otf2_refuse(archive, "is an OTF2 trace, but not of an MPI program: it defines no ranks");
    if (archive->ticks_per_second == 0)
        return gnmpii_otf2_refuse(archive, "the OTF2 trace does not give the rate of its clock");
    archive->ranks = gni_arena_alloc(&archive->memory, (size_t)archive->rank_count, sizeof *archive->ranks);
    if (!gnmpii_otf2_has_memory(archive, archive->ranks != NULL))
        return false;
    for (size_t i = archive->threads.count; i-- > 0;) {
        otf2_thread *thread = archive->threads.items[i];
        otf2_process *process = gnmpii_otf2_find(archive, DEFINED_PROCESSES, thread->process);
        if (process != NULL) {
            thread->next = process->threads;
            process->threads = thread;
        }
    }
    for (int rank = 0; rank < archive->rank_count; rank++) {
        const otf2_thread *thread = gnmpii_otf2_find(archive, DEFINED_THREADS, archive->first_threads[rank]);
        otf2_process *process = thread != NULL ? gnmpii_otf2_find(archive, DEFINED_PROCESSES, thread->process) : NULL;
        if (process == NULL || process->is_rank)
            return gnmpii_otf2_refuse(archive, "the OTF2 trace defines no process for rank %d", rank);
        process->is_rank = true;
        archive->ranks[rank].process = process;
    }
    return true;
}

static bool check_anchor(otf2_archive *archive)
{
    char head[16];
    long size = peek(archive->anchor, 0, head, sizeof head);
    if (size < 0)
        return gni_fail_file(&archive->error, archive->anchor, "read", errno) == GN_OK;
    gni_file_kind kind = gni_file_kind_of(head, (size_t)size);
    if (kind == GNI_FILE_OTF2)
        return true;
    return kind == GNI_FILE_UNKNOWN
               ? gnmpii_otf2_refuse(archive, "is not the anchor file of an OTF2 trace")
               : gnmpii_otf2_refuse(archive, "is %s, not the anchor file of an OTF2 trace", gni_file_kind_name(kind));
}

bool gnmpii_open_otf2(otf2_archive *archive)
{
#define DEFINITION_NAME(name) GNI_LOADABLE_NAME(OTF2_GlobalDefReaderCallbacks_Set##name##Callback)
#define EVENT_NAME(name) GNI_LOADABLE_NAME(OTF2_EvtReaderCallbacks_Set##name##Callback)
    static const char names[] = GNMPII_OTF2_FUNCTIONS(GNI_LOADABLE_NAME) GNMPII_OTF2_DEFINITIONS(DEFINITION_NAME)
        GNMPII_OTF2_EVENTS(EVENT_NAME);
    otf2_library *otf2 = &archive->library;
    if (!check_anchor(archive) ||
        gni_load_library(GNET_OTF2_FILE, "libopen-trace-format2-10", names, otf2, &archive->error) != GN_OK)
        return false;
    otf2->OTF2_Error_RegisterCallback(stay_silent, NULL);
    archive->reader = otf2->OTF2_Reader_Open(archive->anchor);
    if (archive->reader == NULL)
        return gnmpii_otf2_refuse(archive, "this OTF2 anchor file is cut short, damaged, or of too new a version");
    return gnmpii_otf2_succeeded(archive, otf2->OTF2_Reader_SetSerialCollectiveCallbacks(archive->reader)) &&
           gnmpii_otf2_is_whole(archive, ".def", false) && read_definitions(archive) && find_ranks(archive);
}

void gnmpii_close_otf2(otf2_archive *archive)
{
    if (archive->reader != NULL)
        archive->library.OTF2_Reader_Close(archive->reader);
    for (otf2_table table = 0; table < TABLE_COUNT; table++)
        gni_map_release(&archive->tables[table]);
    for (size_t i = 0; i < archive->comms.count; i++)
        free(archive->comms.items[i]->collective_bytes.items);
    free(archive->definitions.items);
    free(archive->threads.items);
    free(archive->comms.items);
    free(archive->calls.items);
    free(archive->records.items);
    free(archive->surplus.items);
    gni_map_release(&archive->channels);
    gni_arena_release(&archive->memory);
}
