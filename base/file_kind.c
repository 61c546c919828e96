#include "base/file_kind.h"

#include "base/array.h"
#include "base/error.h"
#include "base/text.h"

#include <string.h>

typedef struct signature {
    gni_file_kind kind;
    const char *start;
    size_t start_size;
    const char *has, *lacks; /* Further on; either may be NULL. */
} signature;

#define START(bytes) bytes, .start_size = sizeof(bytes) - 1

static const signature signatures[] = {
    {GNI_FILE_RECORDING, START("GNETREC\n")},
    {GNI_FILE_BINARY_GOAL, START("\x7F\x10\0\0\0\0\0\0")},
    {GNI_FILE_OTF2, START("\3BOTF2")},
    {GNI_FILE_OTF2, START("\3#OTF2")},
    {GNI_FILE_OTF2_PART, START("\3B")},
    {GNI_FILE_OTF2_PART, START("\3#")},
    {GNI_FILE_COMPRESSED, START("\x1F\x8B")},
    {GNI_FILE_COMPRESSED, START("\xFD\x37zXZ")},
    {GNI_FILE_COMPRESSED, START("\x28\xB5\x2F\xFD")},
    {GNI_FILE_COMPRESSED, START("BZh"), .has = "1AY&SY"},
    {GNI_FILE_SPREADSHEET, START("PK\3\4")},
    {GNI_FILE_SPREADSHEET, START("\xD0\xCF\x11\xE0")},
    {GNI_FILE_PDF, START("%PDF-")},
    {GNI_FILE_IMAGE, START("\x89PNG")},
    {GNI_FILE_IMAGE, START("\xFF\xD8\xFF")},
    {GNI_FILE_PROGRAM, START("\177ELF")},
    {GNI_FILE_UTF16, START("\xFF\xFE")},
    {GNI_FILE_UTF16, START("\xFE\xFF")},

    {GNI_FILE_TRACE, START("time,event,token,place\n")},
    {GNI_FILE_TRACE, START("{\"time\": "), .has = ", \"event\": \"enter\", \"token\": "},
    {GNI_FILE_TRACE, START("{\"time\": "), .has = ", \"event\": \"move\", \"token\": "},
    {GNI_FILE_TRACE, START("{\"time\": "), .has = ", \"event\": \"leave\", \"token\": "},
    {GNI_FILE_TRACE, START("{\"traceEvents\":[\n{\"ph\":\"M\",\"pid\":")},
    {GNI_FILE_TRACE, START("{\"traceEvents\":[\n]")},
    {GNI_FILE_REPORT, START("<!DOCTYPE html>\n<html lang=\"en\">\n<meta charset"), .has = "default-src 'none'"},
    {GNI_FILE_DRAWING, START("<svg xmlns="), .has = "color=\"#000\" fill=\"currentColor\" text-anchor="},
    {GNI_FILE_DRAWING, START("\\documentclass{article}\n\\usepackage{amsmath,tikz}\n"), .has = "\\gnetfit"},
    {GNI_FILE_DRAWING, START("% Needs \\usepackage{amsmath,tikz}")},
    {GNI_FILE_DRAWING, START("digraph net {\n  layout=nop2;")},
    {GNI_FILE_DRAWING, START("\x89PNG"), .has = GNI_PNG_MARK},
    {GNI_FILE_DRAWING, START("%PDF-"), .has = GNI_PDF_MARK},
    {GNI_FILE_GRAPH, START("digraph synchronisation {\n")},
    {GNI_FILE_GOAL, START("num_ranks "), .has = "\n\nrank 0 {\nl1: ", .lacks = "/"},
    {GNI_FILE_GOAL, START("num_ranks "), .has = "\n\nrank 0 {\n}", .lacks = "/"},
    {GNI_FILE_MACHINE, START("{\n  \"L\": "), .has = ",\n  \"delay_comm\": "},
    {GNI_FILE_TIMED_PROGRAM, START("mpp "), .has = "\n\nmachine topology "},
    {GNI_FILE_SAVED_MODEL, START("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<gn"), .lacks = "<!--"},
    {GNI_FILE_SAVED_MODEL, START("{\n  \"genNetRaw\": {\n    \"places\": [\n      {\"id\"")},
    {GNI_FILE_SWEEP, START(""), .has = ",error,sweep\n"},
    {GNI_FILE_SWEEP, START(""), .has = "run,seed,status,time,quiescent,"}, /* A large net's header is too long. */
    {GNI_FILE_MODEL, START(""), .has = "<gn"},
    {GNI_FILE_MODEL, START(""), .has = "\"genNetRaw\""},
};

static const struct {
    const char *name, *advice;
} kinds[] = {
    [GNI_FILE_UNKNOWN] = {.name = "a file of this kind"},
    [GNI_FILE_TRACE] = {.name = "a trace"},
    [GNI_FILE_REPORT] = {.name = "a report"},
    [GNI_FILE_DRAWING] = {.name = "a drawing"},
    [GNI_FILE_GRAPH] = {.name = "a graph"},
    [GNI_FILE_GOAL] = {.name = "a schedule"},
    [GNI_FILE_MACHINE] = {.name = "a machine file"},
    [GNI_FILE_TIMED_PROGRAM] = {.name = "a timed program"},
    [GNI_FILE_SAVED_MODEL] = {.name = "a model"},
    [GNI_FILE_SWEEP] = {.name = "a sweep's table"},
    [GNI_FILE_MODEL] = {.name = "a model"},
    [GNI_FILE_RECORDING] = {"one rank's part of a gnet recording",
                            "; give its folder to 'gnrun mpi' or 'gnrun overlap'"},
    [GNI_FILE_BINARY_GOAL] = {"binary GOAL, from LogGOPSim's txt2bin",
                              "; 'gnrun mpi' reads the text that it came from"},
    [GNI_FILE_OTF2] = {"the anchor file of an OTF2 trace",
                       "; give it, as NAME.otf2, to 'gnrun mpi' or 'gnrun overlap'"},
    [GNI_FILE_OTF2_PART] = {"a part of an OTF2 trace", "; give its anchor file, NAME.otf2"},
    [GNI_FILE_COMPRESSED] = {"compressed with gzip or the like", "; unpack it first"},
    [GNI_FILE_SPREADSHEET] = {"a spreadsheet or a zip archive", "; save the sheet as CSV, or unpack the archive"},
    [GNI_FILE_PDF] = {"a PDF document", ", not text"},
    [GNI_FILE_IMAGE] = {"an image", ", not text"},
    [GNI_FILE_PROGRAM] = {"a compiled program", ", not text"},
    [GNI_FILE_UTF16] = {"not UTF-8 text but UTF-16", "; save it as UTF-8"},
};

static bool holds(const char *head, size_t size, const char *text)
{
    return memmem(head, size < GNI_FILE_HEAD_SIZE ? size : GNI_FILE_HEAD_SIZE, text, strlen(text)) != NULL;
}

static bool fits(const signature *sign, const char *head, size_t size)
{
    return size > 0 && size >= sign->start_size && memcmp(head, sign->start, sign->start_size) == 0 &&
           (sign->has == NULL || holds(head, size, sign->has)) &&
           (sign->lacks == NULL || !holds(head, size, sign->lacks));
}

/* Without a byte order mark it shows by its first two letters, each of which has one zero byte. */
static bool is_bare_utf16(const char *head, size_t size)
{
    return size >= 4 && !head[0] != !head[1] && !head[0] == !head[2] && !head[1] == !head[3] &&
           (head[0] | head[1]) >= '\t' && (head[2] | head[3]) >= '\t';
}

gni_file_kind gni_file_kind_of(const char *head, size_t size)
{
    for (size_t i = 0; i < GNI_LENGTH(signatures); i++)
        if (fits(&signatures[i], head, size))
            return signatures[i].kind;
    return is_bare_utf16(head, size) ? GNI_FILE_UTF16 : GNI_FILE_UNKNOWN;
}

bool gni_file_is(gni_file_kind kind, const char *head, size_t size)
{
    for (size_t i = 0; i < GNI_LENGTH(signatures); i++)
        if (signatures[i].kind == kind && fits(&signatures[i], head, size))
            return true;
    return false;
}

const char *gni_file_kind_name(gni_file_kind kind)
{
    return kinds[kind].name;
}

gn_status gni_require_text(const char *path, const char *head, size_t size, gn_error *error)
{
    enum { ENOUGH = 16 }; /* For all that is not text. */
    gn_origin origin = {.file = path};
    gni_file_kind kind = gni_file_kind_of(head, size < ENOUGH ? size : ENOUGH);
    if (kinds[kind].advice != NULL)
        return gni_fail_at(error, GN_ERR_MODEL, origin, "is %s%s", kinds[kind].name, kinds[kind].advice);
    if (size > 0 && memchr(head, '\0', size) != NULL)
        return gni_fail_at(error, GN_ERR_MODEL, origin, GNI_HAS_ZERO_BYTES);
    return GN_OK;
}
