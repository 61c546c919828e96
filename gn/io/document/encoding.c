/* A document is kept in UTF-8, and saved in its file's own encoding. */
#include "base/error.h"
#include "gn/io/document/document.h"

#include <errno.h>
#include <iconv.h>
#include <stdlib.h>
#include <strings.h>

static bool is_utf8(const gn_document *document)
{
    return strcasecmp(document->prologue.encoding, "UTF-8") == 0 ||
           strcasecmp(document->prologue.encoding, "UTF8") == 0;
}

/* GN_ERR_MODEL if an encoding is unknown, or lacks a character. */
static gn_status convert(xml_span text, const char *from, const char *to, gni_text *out)
{
    enum { MOST_GROWTH = 4, ROOM_TO_END = 16 };

    iconv_t converter = iconv_open(to, from);
    if ((intptr_t)converter == -1)
        return errno == ENOMEM ? GN_ERR_MEMORY : GN_ERR_MODEL;
    gn_status status = GN_ERR_MEMORY;
    size_t left = xml_size(text), room = MOST_GROWTH * left + ROOM_TO_END;
    if (gni_text_reserve(out, room)) {
        char *in = (char *)text.at, *end = out->items;
        bool whole = iconv(converter, &in, &left, &end, &room) == 0 && iconv(converter, NULL, NULL, &end, &room) == 0;
        out->count = (size_t)(end - out->items);
        *end = '\0';
        status = whole ? GN_OK : GN_ERR_MODEL;
    }
    iconv_close(converter);
    return status;
}

static gn_status explain(const gn_document *document, gn_status status, gn_error *error)
{
    if (status != GN_ERR_MODEL)
        return status == GN_OK ? GN_OK : gni_fail_memory(error);
    return gni_fail_at(error, status, (gn_origin){.file = document->name},
                       "cannot be kept byte for byte in its encoding, %s; save it as UTF-8",
                       document->prologue.encoding);
}

gn_status gni_doc_decode(gn_document *document, const char *bytes, size_t size, gn_error *error)
{
    if (is_utf8(document)) {
        gni_text_append(&document->source, bytes, size);
        return document->source.failed ? gni_fail_memory(error) : GN_OK;
    }
    const char *encoding = document->prologue.encoding;
    gni_text again = {0};
    gn_status status = convert((xml_span){bytes, bytes + size}, encoding, "UTF-8", &document->source);
    if (status == GN_OK)
        status = convert(xml_span_of(gni_text_string(&document->source)), "UTF-8", encoding, &again);
    /* A few encodings have two ways to write one character. */
    if (status == GN_OK && (again.count != size || memcmp(gni_text_string(&again), bytes, size) != 0))
        status = GN_ERR_MODEL;
    free(again.items);
    return explain(document, status, error);
}

gn_status gni_doc_encode(const gn_document *document, gni_text *text, gn_error *error)
{
    if (text->failed || document->arena.failed)
        return gni_fail_memory(error);
    if (is_utf8(document))
        return GN_OK;
    gni_text encoded = {0};
    gn_status status = convert(xml_span_of(gni_text_string(text)), "UTF-8", document->prologue.encoding, &encoded);
    free(text->items);
    *text = encoded;
    return explain(document, status, error);
}

bool gni_doc_can_encode(gn_document *document, xml_span text)
{
    if (is_utf8(document))
        return true;
    gni_text encoded = {0};
    gn_status status = convert(text, "UTF-8", document->prologue.encoding, &encoded);
    free(encoded.items);
    document->arena.failed |= status == GN_ERR_MEMORY;
    return status != GN_ERR_MODEL;
}
