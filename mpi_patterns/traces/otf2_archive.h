/* What is kept of an OTF2 archive on its way to a recording: its definitions, and each rank's MPI calls. It is read
 * whole first, since a request says what it was only as it completes, and a collective's size takes all its members. */
#ifndef MPI_PATTERNS_TRACES_OTF2_ARCHIVE_H
#define MPI_PATTERNS_TRACES_OTF2_ARCHIVE_H

#include "base/error.h"
#include "base/loadable.h"
#include "mpi_patterns/record/builder.h"

#include <otf2/otf2.h>

/* clang-format off */
#define GNMPII_OTF2_DEFINITIONS(X) \
    X(ClockProperties) X(String) X(LocationGroup) X(Location) X(Region) X(CallingContext) X(Group) \
    X(Comm)
#define GNMPII_OTF2_EVENTS(X) \
    X(Enter) X(Leave) X(CallingContextEnter) X(CallingContextLeave) X(MeasurementOnOff) X(MpiSend) X(MpiIsend) \
    X(MpiIsendComplete) X(MpiRecv) X(MpiIrecvRequest) X(MpiIrecv) X(MpiRequestCancelled) X(MpiCollectiveEnd) \
    X(NonBlockingCollectiveRequest) X(NonBlockingCollectiveComplete)
#define GNMPII_OTF2_FUNCTIONS(X) \
    X(OTF2_Error_RegisterCallback) X(OTF2_Error_GetDescription) X(OTF2_Reader_Open) X(OTF2_Reader_Close) \
    X(OTF2_Reader_SetSerialCollectiveCallbacks) X(OTF2_Reader_GetFileSubstrate) X(OTF2_Reader_GetGlobalDefReader) \
    X(OTF2_GlobalDefReaderCallbacks_New) X(OTF2_GlobalDefReaderCallbacks_Delete) \
    X(OTF2_Reader_RegisterGlobalDefCallbacks) X(OTF2_Reader_ReadAllGlobalDefinitions) X(OTF2_Reader_OpenDefFiles) \
    X(OTF2_Reader_GetDefReader) X(OTF2_Reader_ReadAllLocalDefinitions) X(OTF2_Reader_CloseDefReader) \
    X(OTF2_Reader_SelectLocation) X(OTF2_Reader_OpenEvtFiles) X(OTF2_Reader_GetEvtReader) \
    X(OTF2_EvtReaderCallbacks_New) X(OTF2_EvtReaderCallbacks_Delete) X(OTF2_Reader_RegisterEvtCallbacks) \
    X(OTF2_Reader_ReadAllLocalEvents) X(OTF2_Reader_CloseEvtReader)
/* clang-format on */
#define GNMPII_DEFINITION_POINTER(name) GNI_LOADABLE_POINTER(OTF2_GlobalDefReaderCallbacks_Set##name##Callback)
#define GNMPII_EVENT_POINTER(name) GNI_LOADABLE_POINTER(OTF2_EvtReaderCallbacks_Set##name##Callback)

typedef struct otf2_library {
    GNMPII_OTF2_FUNCTIONS(GNI_LOADABLE_POINTER)
    GNMPII_OTF2_DEFINITIONS(GNMPII_DEFINITION_POINTER)
    GNMPII_OTF2_EVENTS(GNMPII_EVENT_POINTER)
} otf2_library;

/* Definitions. They name each other by numbers, which need not be dense or in order. */

typedef enum otf2_table {
    DEFINED_STRINGS,   /* Its characters. */
    DEFINED_PROCESSES, /* otf2_process */
    DEFINED_THREADS,   /* otf2_thread */
    DEFINED_REGIONS,   /* otf2_region */
    DEFINED_CONTEXTS,  /* The number of its region. */
    DEFINED_GROUPS,    /* otf2_group */
    DEFINED_COMMS,     /* otf2_comm */
    TABLE_COUNT,
} otf2_table;

typedef struct otf2_thread {
    OTF2_LocationRef id;
    OTF2_LocationGroupRef process;
    uint64_t events;
    struct otf2_thread *next; /* Of its process. */
} otf2_thread;

typedef struct otf2_process {
    OTF2_SystemTreeNodeRef node;
    otf2_thread *threads;
    bool is_rank;
} otf2_process;

typedef struct otf2_region {
    uint32_t name, file, line;
    bool is_mpi;
    size_t open; /* How often the thread at hand has entered it without leaving. */
} otf2_region;

typedef struct otf2_group {
    const int *members; /* World ranks; NULL for MPI_COMM_SELF. */
    int size;
    bool has_world_peers; /* Events name its members by their world ranks. */
} otf2_group;

typedef struct otf2_comm {
    OTF2_GroupRef group;
    uint32_t number; /* In the recording, or GNMPII_NONE. */
    int rank;        /* The last that used it, */
    size_t made;     /* and how many collective calls it has made. */
    GNI_ARRAY(double) collective_bytes;
} otf2_comm;

/* Calls */

typedef enum otf2_action {
    RECORD_STARTS,
    RECORD_COMPLETES,
    RECORD_CANCELS,
    RECORD_DOES_NOTHING,
    RECORD_IS_LOST
} otf2_action;

/** Something that a call did. A receive or collective that does not block is described where it completes. */
typedef struct otf2_record {
    uint64_t request;
    uint64_t sent, received;
    OTF2_CommRef comm; /* OTF2_UNDEFINED_COMM where it is not described. */
    uint32_t peer, tag;
    uint32_t link; /* A completion's start. A message's channel or a collective's turn, then its operation. */
    uint8_t action, kind, mode;
} otf2_record;

typedef struct otf2_call {
    int64_t begin, end;
    const char *function;
    const otf2_region *caller; /* May be NULL. */
    uint32_t thread, order, first_record, end_record;
} otf2_call;

typedef struct otf2_rank {
    otf2_process *process;
    size_t first_call, end_call;
    int64_t begin, end; /* Of all that it measured. */
    bool has_silent_threads, has_lost_requests;
} otf2_rank;

#define GNMPII_MEASUREMENT_OFF "(measurement off)"

typedef struct otf2_archive {
    otf2_library library;
    OTF2_Reader *reader;
    const char *anchor;
    uint64_t ticks_per_second, first_tick;
    bool marks_mpi;  /* Its MPI regions say that they are. Otherwise only their names do. */
    bool is_eztrace; /* Which leaves out more, and counts bytes in its own way. */
    gni_map tables[TABLE_COUNT];
    GNI_ARRAY(void *) definitions;
    GNI_ARRAY(otf2_thread *) threads;
    GNI_ARRAY(otf2_comm *) comms;
    const uint64_t *first_threads; /* Of each rank. */
    otf2_rank *ranks;
    int rank_count;
    GNI_ARRAY(otf2_call) calls;
    GNI_ARRAY(otf2_record) records;
    gni_map channels;
    GNI_ARRAY(int64_t) surplus; /* Of sends over receives, by channel. */
    gni_arena memory;
    gn_error error;
} otf2_archive;

/** Opens `archive->anchor`, and reads its definitions. These three give false on a failure, which is in the archive. */
bool gnmpii_open_otf2(otf2_archive *archive);
bool gnmpii_read_otf2_calls(otf2_archive *archive);
bool gnmpii_link_otf2_requests(otf2_archive *archive);
void gnmpii_close_otf2(otf2_archive *archive);

/** NULL if it is not defined. */
void *gnmpii_otf2_find(const otf2_archive *archive, otf2_table table, uint64_t id);
/** "" if it is not defined. */
const char *gnmpii_otf2_string(const otf2_archive *archive, OTF2_StringRef id);
/** Numbers keys from 0, in the order in which they are first seen. GNI_NOT_FOUND without memory. */
uint32_t gnmpii_otf2_number_of(otf2_archive *archive, gni_map *numbers, const void *key, size_t size);

/* Each of these gives whether all is well, and otherwise notes the archive's first failure. */
bool gnmpii_otf2_refuse(otf2_archive *archive, const char *format, ...) GN_PRINTF(2, 3);
bool gnmpii_otf2_has_memory(otf2_archive *archive, bool succeeded);
bool gnmpii_otf2_succeeded(otf2_archive *archive, OTF2_ErrorCode code);
/** Whether the file of the archive with this ending, such as "/0.evt", is all there. It may be `optional`. */
bool gnmpii_otf2_is_whole(otf2_archive *archive, const char *ending, bool optional);

#endif
