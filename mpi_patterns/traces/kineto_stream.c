#include "mpi_patterns/traces/kineto_stream.h"

#include "base/arena.h"
#include "base/error.h"
#include "base/file_kind.h"
#include "base/loadable.h"

#include <errno.h>
#include <inttypes.h>
#include <setjmp.h>
#include <string.h>
#include <zlib.h>

#define ZLIB(X) X(gzopen) X(gzbuffer) X(gzread) X(gzdirect) X(gzerror) X(gzclose)
#define YAJL(X) X(yajl_alloc) X(yajl_config) X(yajl_parse) X(yajl_complete_parse) X(yajl_get_bytes_consumed)

enum { PIECE_SIZE = 1 << 18, LONGEST_TEXT = 1 << 24 };

typedef struct stream {
    struct {
        ZLIB(GNI_LOADABLE_POINTER)
    } zlib;
    struct {
        YAJL(GNI_LOADABLE_POINTER)
    } yajl;
    const char *path;
    gzFile file;
    gni_arena memory; /* All of the parser's. */
    jmp_buf give_up;
    gn_error *error;
} stream;

#define REFUSE(in, ...) gni_fail_at((in)->error, GN_ERR_MODEL, (gn_origin){.file = (in)->path}, __VA_ARGS__)

/* YAJL uses whatever its allocator returns, so the only way to fail is not to return. A block follows its size. */
static void *allocate(void *user, size_t size)
{
    stream *in = user;
    size_t *block = size <= LONGEST_TEXT ? gni_arena_alloc(&in->memory, 1, sizeof *block + size) : NULL;
    if (block == NULL)
        longjmp(in->give_up, 1);
    *block = size;
    return block + 1;
}

static void *enlarge(void *user, void *old, size_t size)
{
    void *block = allocate(user, size);
    return old != NULL ? memcpy(block, old, ((size_t *)old)[-1]) : block;
}

static void leave_to_arena(void *user, void *block)
{
    (void)user, (void)block;
}

static gn_status refuse_truncated(const stream *in, uint64_t size)
{
    return REFUSE(in, "is cut short after %" PRIu64 " bytes of JSON; was it still being written or copied?", size);
}

static gn_status check_reading(const stream *in, uint64_t offset)
{
    int failure = errno, code;
    in->zlib.gzerror(in->file, &code);
    if (code == Z_ERRNO || code == Z_MEM_ERROR)
        return gni_fail_file(in->error, in->path, "read", code == Z_ERRNO ? failure : ENOMEM);
    if (code == Z_BUF_ERROR)
        return refuse_truncated(in, offset);
    return code == Z_OK ? GN_OK : REFUSE(in, "is a damaged gzip file");
}

static gn_status check_start(const stream *in, const char *text, size_t size)
{
    char first = text[strspn(text, " \t\r\n")];
    if (first == '{' || first == '[')
        return GN_OK;
    if (!in->zlib.gzdirect(in->file))
        return REFUSE(in, "is compressed with gzip, but is not a PyTorch profiler trace; unpack it first");
    gn_status status = gni_require_text(in->path, text, size, in->error);
    return status ? status : REFUSE(in, "is %s, so it is not a PyTorch profiler trace", first ? "not JSON" : "empty");
}

static gn_status parse_pieces(stream *in, yajl_handle parser, char *piece)
{
    static const char byte_order_mark[] = "\xEF\xBB\xBF";
    uint64_t offset = 0;
    for (int size = PIECE_SIZE; size == PIECE_SIZE; offset += (uint64_t)size) {
        size = in->zlib.gzread(in->file, piece, PIECE_SIZE);
        gn_status status = check_reading(in, offset + (uint64_t)(size > 0 ? size : 0));
        if (status == GN_OK && offset == 0) {
            if (memcmp(piece, byte_order_mark, strlen(byte_order_mark)) == 0)
                memset(piece, ' ', strlen(byte_order_mark));
            status = check_start(in, piece, (size_t)size);
        }
        if (status != GN_OK)
            return status;
        yajl_status parsed = in->yajl.yajl_parse(parser, (const unsigned char *)piece, (size_t)size);
        if (parsed == yajl_status_client_canceled)
            return in->error->status;
        if (parsed != yajl_status_ok)
            return REFUSE(in, "is not valid JSON at byte %" PRIu64, offset + in->yajl.yajl_get_bytes_consumed(parser));
    }
    return in->yajl.yajl_complete_parse(parser) == yajl_status_ok ? GN_OK : refuse_truncated(in, offset);
}

static gn_status parse(stream *in, const yajl_callbacks *callbacks, void *user)
{
    if (setjmp(in->give_up) != 0)
        return in->memory.failed ? gni_fail_memory(in->error)
                                 : gni_fail_at(in->error, GN_ERR_LIMIT, (gn_origin){.file = in->path},
                                               "a text in a trace may have at most %d bytes", LONGEST_TEXT);
    yajl_alloc_funcs allocator = {allocate, enlarge, leave_to_arena, in};
    yajl_handle parser = in->yajl.yajl_alloc(callbacks, &allocator, user);
    /* The profiler copies names as it finds them, UTF-8 or not. */
    in->yajl.yajl_config(parser, yajl_dont_validate_strings, 1);
    return parse_pieces(in, parser, allocate(in, PIECE_SIZE + 1));
}

gn_status gnmpii_stream_json(const char *path, const yajl_callbacks *callbacks, void *user, gn_error *error)
{
    stream in = {.path = path, .error = error};
    gn_status status = gni_load_library(GNET_ZLIB_FILE, "zlib1g", ZLIB(GNI_LOADABLE_NAME), &in.zlib, error);
    status = status ? status : gni_load_library(GNET_YAJL_FILE, "libyajl2", YAJL(GNI_LOADABLE_NAME), &in.yajl, error);
    if (status != GN_OK)
        return status;
    in.file = in.zlib.gzopen(path, "rbe");
    if (in.file == NULL)
        return gni_fail_file(error, path, "read", errno);
    in.zlib.gzbuffer(in.file, PIECE_SIZE / 4);
    status = parse(&in, callbacks, user);
    in.zlib.gzclose(in.file);
    gni_arena_release(&in.memory);
    return status;
}
