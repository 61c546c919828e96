/* Text that grows. All zero is empty text; free(text.items) releases it. */
#ifndef BASE_TEXT_H
#define BASE_TEXT_H

#include "base/compiler.h"

#include <gnet/gn/error.h>

#include <stdbool.h>
#include <stddef.h>
#include <string.h>

typedef struct gni_text {
    char *items;
    size_t count, capacity;
    bool failed; /* Something was left out for want of memory. */
} gni_text;

/** Makes room for that many more bytes and a terminator, or sets `failed`. */
bool gni_text_grow(gni_text *text, size_t length);

/* These are inline so that a literal costs only a store or two. */

GNI_INLINE bool gni_text_reserve(gni_text *text, size_t length)
{
    return GNI_LIKELY(text->capacity - text->count > length) || gni_text_grow(text, length);
}

GNI_INLINE void gni_text_append(gni_text *text, const char *bytes, size_t length)
{
    if (length == 0 || !gni_text_reserve(text, length))
        return;
    char *end = text->items + text->count;
    text->count += length;
    memcpy(end, bytes, length);
    end[length] = '\0';
}

GNI_INLINE void gni_text_add(gni_text *text, const char *string)
{
    gni_text_append(text, string, strlen(string));
}

void gni_text_add_number(gni_text *text, double number);
void gni_text_printf(gni_text *text, const char *format, ...) GN_PRINTF(2, 3);
/** Never NULL. */
const char *gni_text_string(const gni_text *text);

/** Appends a whole file exactly as it is. One larger than `limit` bytes is refused. */
gn_status gni_text_read_exactly(gni_text *text, const char *path, size_t limit, gn_error *error);
/** The same without a UTF-8 byte order mark. */
gn_status gni_text_read_bytes(gni_text *text, const char *path, size_t limit, gn_error *error);
/** The same for a file of text: it refuses any other, and every line end that it leaves has a line feed. */
gn_status gni_text_read_file(gni_text *text, const char *path, size_t limit, gn_error *error);
#define GNI_HAS_ZERO_BYTES "is binary, not UTF-8 text: it has zero bytes"

/** Turns each carriage return that stands alone into a line feed. */
void gni_end_lines_at_returns(char *at, const char *end);
/** From 1. */
int gni_line_at(const char *text, size_t offset);

#endif
