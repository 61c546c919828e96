#include "base/json_writer.h"

#include "base/error.h"
#include "base/quote.h"
#include "base/utf8.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>

enum { BLOCK_SIZE = 1 << 16 };

static void flush(gni_json_writer *writer)
{
    gni_text *text = &writer->text;
    if (writer->failure == 0 && !text->failed && fwrite(text->items, 1, text->count, writer->file) != text->count)
        writer->failure = errno;
    text->count = 0;
}

/* A message may quote a file in another encoding, and one such byte would make the whole document unreadable. */
static void add_string(gni_text *text, const char *string)
{
    size_t size = strlen(string), sound = gni_utf8_span(string, size);
    if (sound == size) {
        gni_text_add_json_bytes(text, string, size);
        return;
    }
    gni_text mended = {0};
    for (; sound < size; sound = gni_utf8_span(string, size)) {
        gni_text_append(&mended, string, sound);
        gni_text_add(&mended, "\uFFFD");
        string += sound + 1;
        size -= sound + 1;
    }
    gni_text_add(&mended, string);
    gni_text_add_json(text, gni_text_string(&mended));
    text->failed |= mended.failed;
    free(mended.items);
}

static void add_count(gni_text *text, int64_t count)
{
    if (count > -(INT64_C(1) << 53) && count < INT64_C(1) << 53)
        gni_text_add_number(text, (double)count); /* Much faster. */
    else
        gni_text_printf(text, "%" PRId64, count);
}

static void begin_item(gni_json_writer *writer, const gn_item *item)
{
    gni_text *text = &writer->text;
    bool is_row = writer->depth == 2 && item->kind >= GN_ITEM_RECORD;
    if (!writer->is_first)
        gni_text_add(text, ",");
    if (!writer->compact)
        gni_text_add(text, writer->depth == 1 ? "\n  " : is_row ? "\n    " : writer->is_first ? "" : " ");
    writer->in_lines = writer->depth > 1 && (writer->in_lines || is_row);
    if (item->name != NULL) {
        add_string(text, item->name);
        gni_text_add(text, writer->compact ? ":" : ": ");
    }
}

static void end_container(gni_json_writer *writer)
{
    if (!writer->compact)
        gni_text_add(&writer->text, writer->depth == 1 ? "\n" : writer->depth == 2 && writer->in_lines ? "\n  " : "");
    gni_text_add(&writer->text, writer->lists & 1 ? "]" : "}");
    writer->lists >>= 1;
    writer->depth--;
}

static void take(gn_sink *sink, const gn_item *item)
{
    gni_json_writer *writer = (gni_json_writer *)sink;
    gni_text *text = &writer->text;
    if (writer->file != NULL && text->count >= BLOCK_SIZE)
        flush(writer);
    if (item->kind != GN_ITEM_END)
        begin_item(writer, item);
    writer->is_first = false;
    switch (item->kind) {
    case GN_ITEM_NULL:
        gni_text_add(text, "null");
        break;
    case GN_ITEM_TRUTH:
        gni_text_add(text, item->truth ? "true" : "false");
        break;
    case GN_ITEM_COUNT:
        add_count(text, item->count);
        break;
    case GN_ITEM_NUMBER:
        gni_text_add_json_number(text, item->number);
        break;
    case GN_ITEM_TEXT:
        add_string(text, item->text);
        break;
    case GN_ITEM_JSON:
        gni_text_add(text, item->text);
        break;
    case GN_ITEM_RECORD:
    case GN_ITEM_LIST:
    case GN_ITEM_TABLE:
        gni_text_add(text, item->kind == GN_ITEM_RECORD ? "{" : "[");
        writer->lists = writer->lists << 1 | (item->kind != GN_ITEM_RECORD);
        writer->depth++;
        writer->is_first = true;
        break;
    case GN_ITEM_END:
        end_container(writer);
        break;
    }
}

gni_json_writer gni_json_writer_create(void)
{
    return (gni_json_writer){.sink.take = take, .compact = true, .is_first = true};
}

gn_sink *gn_json_open(FILE *file)
{
    gni_json_writer *writer = malloc(sizeof *writer);
    if (writer == NULL)
        return NULL;
    *writer = (gni_json_writer){.sink.take = take, .file = file, .is_first = true};
    gni_open_record(&writer->sink, NULL);
    return &writer->sink;
}

gn_status gn_json_close(gn_sink *json, char **text, gn_error *error)
{
    gni_json_writer *writer = (gni_json_writer *)json;
    if (text != NULL)
        *text = NULL;
    if (writer == NULL)
        return gni_fail_memory(error);
    gni_put_end(json);
    gni_text_add(&writer->text, "\n");
    if (writer->file != NULL)
        flush(writer);

    gn_status status = GN_OK;
    if (writer->text.failed || json->out_of_memory)
        status = gni_fail_memory(error);
    else if (writer->failure != 0)
        status = gni_fail(error, GN_ERR_FILE, "the results cannot be written: %s", strerror(writer->failure));
    if (status == GN_OK && text != NULL && writer->file == NULL)
        *text = writer->text.items;
    else
        free(writer->text.items);
    free(writer);
    return status;
}
