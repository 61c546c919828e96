#include "base/text.h"

#include "base/array.h"
#include "base/error.h"
#include "base/file_kind.h"
#include "base/number.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

bool gni_text_grow(gni_text *text, size_t length)
{
    if (GNI_RESERVE(*text, text->count + length + 1))
        return true;
    text->failed = true;
    return false;
}

void gni_text_add_number(gni_text *text, double number)
{
    if (!gni_text_reserve(text, sizeof(gni_digits)))
        return;
    text->count += gni_write_number(text->items + text->count, number);
    text->items[text->count] = '\0';
}

void gni_text_printf(gni_text *text, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    int length = vsnprintf(NULL, 0, format, arguments);
    va_end(arguments);
    if (length <= 0 || !gni_text_reserve(text, (size_t)length))
        return;
    va_start(arguments, format);
    text->count += (size_t)vsnprintf(text->items + text->count, (size_t)length + 1, format, arguments);
    va_end(arguments);
}

const char *gni_text_string(const gni_text *text)
{
    return text->count > 0 ? text->items : "";
}

int gni_line_at(const char *text, size_t offset)
{
    int line = 1;
    for (size_t i = 0; i < offset; i++)
        line += text[i] == '\n';
    return line;
}

static bool is_known_to_exceed(FILE *file, size_t limit)
{
    struct stat facts;
    return fstat(fileno(file), &facts) == 0 && S_ISREG(facts.st_mode) && (size_t)facts.st_size > limit;
}

typedef enum reading { EXACTLY, WITHOUT_MARK, AS_TEXT } reading;

static gn_status read_file(gni_text *text, const char *path, size_t limit, reading how, gn_error *error)
{
    gn_origin origin = {.file = path};
    FILE *file = fopen(path, "rbe");
    if (file == NULL)
        return gni_fail_file(error, path, "opened", errno);

    char block[1 << 14];
    bool too_large = is_known_to_exceed(file, limit);
    gn_status status = GN_OK;
    for (size_t total = 0, got;
         !too_large && status == GN_OK && !text->failed && (got = fread(block, 1, sizeof block, file));) {
        size_t mark = how != EXACTLY && total == 0 && got >= 3 && memcmp(block, "\xEF\xBB\xBF", 3) == 0 ? 3 : 0;
        gni_text_append(text, block + mark, got - mark);
        if (how == AS_TEXT && (total == 0 || memchr(block, '\0', got) != NULL))
            status = total == 0 ? gni_require_text(path, block, got, error)
                                : gni_fail_at(error, GN_ERR_MODEL, origin, GNI_HAS_ZERO_BYTES);
        total += got;
        too_large = total > limit;
    }
    if (ferror(file))
        status = gni_fail_file(error, path, "read", errno);
    else if (too_large)
        status = gni_fail_at(error, GN_ERR_LIMIT, origin, "is larger than the limit of %zu MiB", limit >> 20);
    else if (text->failed)
        status = gni_fail_memory(error);
    fclose(file);
    return status;
}

gn_status gni_text_read_exactly(gni_text *text, const char *path, size_t limit, gn_error *error)
{
    return read_file(text, path, limit, EXACTLY, error);
}

gn_status gni_text_read_bytes(gni_text *text, const char *path, size_t limit, gn_error *error)
{
    return read_file(text, path, limit, WITHOUT_MARK, error);
}

gn_status gni_text_read_file(gni_text *text, const char *path, size_t limit, gn_error *error)
{
    size_t start = text->count;
    gn_status status = read_file(text, path, limit, AS_TEXT, error);
    if (status == GN_OK && text->count > start)
        gni_end_lines_at_returns(text->items + start, text->items + text->count);
    return status;
}

void gni_end_lines_at_returns(char *at, const char *end)
{
    for (; (at = memchr(at, '\r', (size_t)(end - at))) != NULL; at++)
        if (at + 1 == end || at[1] != '\n')
            *at = '\n';
}
