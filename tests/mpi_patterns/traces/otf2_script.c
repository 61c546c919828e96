#include "tests/mpi_patterns/traces/otf2_script.h"

#ifndef HAS_OTF2
bool write_otf2(const char *script)
{
    (void)script;
    return false;
}
#else
#include <ftw.h>
#include <otf2/otf2.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { RANKS = 3, THREADS = 4, MOST_REGIONS = 64, NAME_SIZE = 32, SOURCE_FILE = MOST_REGIONS, NO_NAME };

typedef struct writer {
    OTF2_EvtWriter *threads[THREADS];
    char regions[MOST_REGIONS][NAME_SIZE];
} writer;

static uint32_t region_named(writer *out, const char *text)
{
    char name[NAME_SIZE];
    snprintf(name, sizeof name, "%.*s", (int)strcspn(text, "\n"), text);
    uint32_t id = 0;
    while (id < MOST_REGIONS - 1 && *out->regions[id] != '\0' && strcmp(out->regions[id], name) != 0)
        id++;
    memcpy(out->regions[id], name, sizeof name);
    return id;
}

static const char *read_numbers(const char *text, uint64_t *numbers, size_t count)
{
    for (char *end; count > 0 && *text != '\n'; count--, text = end)
        *numbers++ = strtoull(text, &end, 10);
    return text + strspn(text, " ");
}

static void write_event(writer *out, const char *line)
{
    uint64_t head[2] = {0}, n[6] = {0};
    const char *verb = read_numbers(line, head, 2), *rest = verb + strcspn(verb, " \n");
    read_numbers(rest, n, 6);
    OTF2_EvtWriter *thread = out->threads[head[0] % THREADS];
    uint32_t a = (uint32_t)n[0], b = (uint32_t)n[1], c = (uint32_t)n[2];
#define IS(name) (strncmp(verb, name " ", sizeof(name)) == 0)
#define WRITE(event, ...) OTF2_EvtWriter_##event(thread, NULL, head[1], __VA_ARGS__)
    IS("enter")         ? WRITE(Enter, region_named(out, rest + 1))
    : IS("leave")       ? WRITE(Leave, region_named(out, rest + 1))
    : IS("measure")     ? WRITE(MeasurementOnOff, a ? OTF2_MEASUREMENT_ON : OTF2_MEASUREMENT_OFF)
    : IS("send")        ? WRITE(MpiSend, a, b, c, n[3])
    : IS("recv")        ? WRITE(MpiRecv, a, b, c, n[3])
    : IS("isend")       ? WRITE(MpiIsend, a, b, c, n[3], n[4])
    : IS("sent")        ? WRITE(MpiIsendComplete, n[0])
    : IS("irecv")       ? WRITE(MpiIrecvRequest, n[0])
    : IS("received")    ? WRITE(MpiIrecv, a, b, c, n[3], n[4])
    : IS("cancelled")   ? WRITE(MpiRequestCancelled, n[0])
    : IS("collective")  ? WRITE(MpiCollectiveEnd, (uint8_t)a, b, c, n[3], n[4])
    : IS("icollective") ? WRITE(NonBlockingCollectiveRequest, n[0])
    : IS("collected")   ? WRITE(NonBlockingCollectiveComplete, (uint8_t)a, b, c, n[3], n[4], n[5])
                        : OTF2_SUCCESS;
}

static void write_definitions(const writer *out, OTF2_GlobalDefWriter *all)
{
    static const uint64_t rising[RANKS] = {0, 1, 2}, falling[RANKS] = {2, 1, 0};
    OTF2_GlobalDefWriter_WriteClockProperties(all, 500000000, 0, 0, OTF2_UNDEFINED_TIMESTAMP);
    OTF2_GlobalDefWriter_WriteString(all, SOURCE_FILE, "solver.c");
    for (uint32_t id = 0; id < MOST_REGIONS && *out->regions[id] != '\0'; id++) {
        bool is_located = strcmp(out->regions[id], "solve") == 0;
        OTF2_Paradigm paradigm = strncmp(out->regions[id], "MPI_", 4) == 0 ? OTF2_PARADIGM_MPI : OTF2_PARADIGM_USER;
        OTF2_GlobalDefWriter_WriteString(all, id, out->regions[id]);
        OTF2_GlobalDefWriter_WriteRegion(all, id, id, id, NO_NAME, OTF2_REGION_ROLE_FUNCTION, paradigm, 0,
                                         is_located ? SOURCE_FILE : NO_NAME, is_located ? 40 : 0, 0);
    }
    for (uint32_t id = 0; id < RANKS; id++)
        OTF2_GlobalDefWriter_WriteLocationGroup(all, id, NO_NAME, OTF2_LOCATION_GROUP_TYPE_PROCESS, 0,
                                                OTF2_UNDEFINED_LOCATION_GROUP);
    for (uint32_t id = 0; id < THREADS; id++)
        OTF2_GlobalDefWriter_WriteLocation(all, id, NO_NAME, OTF2_LOCATION_TYPE_CPU_THREAD, id < RANKS, id % RANKS);
#define GROUP(id, type, ...)                                                                                           \
    OTF2_GlobalDefWriter_WriteGroup(all, id, NO_NAME, OTF2_GROUP_TYPE_COMM_##type, OTF2_PARADIGM_MPI, 0, __VA_ARGS__)
    GROUP(3, LOCATIONS, RANKS, rising);
    GROUP(0, GROUP, RANKS, rising);
    GROUP(1, GROUP, RANKS, falling);
    GROUP(2, SELF, 0, NULL);
    for (uint32_t id = 0; id < 3; id++)
        OTF2_GlobalDefWriter_WriteComm(all, id, NO_NAME, id, OTF2_UNDEFINED_COMM, 0);
}

static OTF2_FlushType flush(void *user, OTF2_FileType type, OTF2_LocationRef location, void *caller, bool final)
{
    (void)user, (void)type, (void)location, (void)caller, (void) final;
    return OTF2_FLUSH;
}

static int remove_file(const char *path, const struct stat *facts, int type, struct FTW *place)
{
    (void)facts, (void)type, (void)place;
    return remove(path);
}

bool write_otf2(const char *script)
{
    static const OTF2_FlushCallbacks flushing = {.otf2_pre_flush = flush};
    nftw("archive", remove_file, 4, FTW_DEPTH | FTW_PHYS);
    OTF2_Archive *archive = OTF2_Archive_Open("archive", "traces", OTF2_FILEMODE_WRITE, OTF2_CHUNK_SIZE_MIN,
                                              OTF2_CHUNK_SIZE_MIN, OTF2_SUBSTRATE_POSIX, OTF2_COMPRESSION_NONE);
    OTF2_Archive_SetFlushCallbacks(archive, &flushing, NULL);
    OTF2_Archive_SetSerialCollectiveCallbacks(archive);
    OTF2_Archive_OpenEvtFiles(archive);
    writer out = {0};
    for (uint32_t id = 0; id < THREADS; id++)
        out.threads[id] = OTF2_Archive_GetEvtWriter(archive, id);
    for (; *script != '\0'; script += strcspn(script, "\n"), script += *script == '\n')
        write_event(&out, script);
    for (uint32_t id = 0; id < THREADS; id++)
        OTF2_Archive_CloseEvtWriter(archive, out.threads[id]);
    OTF2_Archive_CloseEvtFiles(archive);
    write_definitions(&out, OTF2_Archive_GetGlobalDefWriter(archive));
    return OTF2_Archive_Close(archive) == OTF2_SUCCESS;
}
#endif
