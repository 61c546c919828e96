#include "mpi_patterns/formats/lines.h"

#include "base/error.h"
#include "base/file_kind.h"
#include "base/text.h"

#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

enum { BLOCK = 1 << 16, LONGEST_LINE = 1 << 26, SLACK = 16 };

static gn_status read_block(gnmpii_lines *lines, bool is_first, gn_error *error)
{
    char *block = lines->buffer + lines->filled;
    size_t got = fread(block, 1, BLOCK, lines->stream);
    if (ferror(lines->stream))
        return gni_fail_file(error, lines->name, "read", errno);
    gn_status status = is_first ? gni_require_text(lines->name, block, got, error) : GN_OK;
    if (status != GN_OK)
        return status;
    if (memchr(block, '\0', got) != NULL)
        return gni_fail_at(error, GN_ERR_MODEL, (gn_origin){.file = lines->name}, GNI_HAS_ZERO_BYTES);
    memset(block + got, 0, SLACK);
    lines->filled += got;
    if (got == 0 && lines->filled > 0)
        lines->buffer[lines->filled++] = '\n';
    return GN_OK;
}

gn_status gnmpii_next_lines(gnmpii_lines *lines, int line, gn_error *error)
{
    gn_origin origin = {lines->name, line};
    if (line > INT_MAX - 2 * LONGEST_LINE)
        return gni_fail_at(error, GN_ERR_LIMIT, origin, "the file has too many lines");
    bool first = lines->buffer == NULL;
    if (!first) {
        lines->filled -= (size_t)(lines->end - lines->buffer);
        memmove(lines->buffer, lines->end, lines->filled);
    }
    const char *last_newline = NULL;
    do {
        if (lines->filled > LONGEST_LINE)
            return gni_fail_at(error, GN_ERR_LIMIT, origin, "the line is longer than the limit of %d MiB",
                               LONGEST_LINE >> 20);
        char *buffer = realloc(lines->buffer, (lines->filled / BLOCK + 2) * BLOCK + SLACK);
        if (buffer == NULL)
            return gni_fail_memory(error);
        lines->buffer = buffer;
        size_t searched = lines->filled;
        gn_status status = read_block(lines, first && searched == 0, error);
        if (status != GN_OK)
            return status;
        last_newline = memrchr(lines->buffer + searched, '\n', lines->filled - searched);
    } while (last_newline == NULL && lines->filled > 0);
    lines->begin = lines->buffer + (first && memcmp(lines->buffer, "\xEF\xBB\xBF", 3) == 0 ? 3 : 0);
    lines->end = last_newline != NULL ? last_newline + 1 : lines->begin;
    gni_end_lines_at_returns(lines->buffer, lines->end);
    return GN_OK;
}

gn_status gnmpii_open_lines(gnmpii_lines *lines, const char *path, gn_error *error)
{
    *lines = (gnmpii_lines){.stream = fopen(path, "rb"), .name = path};
    if (lines->stream == NULL)
        return gni_fail_file(error, path, "opened", errno);
    return gnmpii_next_lines(lines, 1, error);
}

void gnmpii_close_lines(gnmpii_lines *lines)
{
    if (lines->stream != NULL)
        fclose(lines->stream);
    free(lines->buffer);
}
