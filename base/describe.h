/* Describing a result to a sink, which may be NULL. `name` is NULL for the items of a list. */
#ifndef BASE_DESCRIBE_H
#define BASE_DESCRIBE_H

#include "base/text.h"

#include <gnet/gn/result.h>

static inline void gni_put(gn_sink *sink, gn_item item)
{
    if (sink != NULL)
        sink->take(sink, &item);
}

static inline void gni_put_truth(gn_sink *sink, const char *name, bool truth)
{
    gni_put(sink, (gn_item){GN_ITEM_TRUTH, name, .truth = truth});
}

static inline void gni_put_count(gn_sink *sink, const char *name, int64_t count)
{
    gni_put(sink, (gn_item){GN_ITEM_COUNT, name, .count = count});
}

static inline void gni_put_number(gn_sink *sink, const char *name, double number)
{
    gni_put(sink, (gn_item){GN_ITEM_NUMBER, name, .number = number});
}

/** NULL gives null. */
static inline void gni_put_text(gn_sink *sink, const char *name, const char *text)
{
    gni_put(sink, (gn_item){text != NULL ? GN_ITEM_TEXT : GN_ITEM_NULL, name, .text = text});
}

static inline void gni_open_record(gn_sink *sink, const char *name)
{
    gni_put(sink, (gn_item){.kind = GN_ITEM_RECORD, .name = name});
}

static inline void gni_open_list(gn_sink *sink, const char *name)
{
    gni_put(sink, (gn_item){.kind = GN_ITEM_LIST, .name = name});
}

static inline void gni_open_table(gn_sink *sink, const char *name)
{
    gni_put(sink, (gn_item){.kind = GN_ITEM_TABLE, .name = name});
}

static inline void gni_put_end(gn_sink *sink)
{
    gni_put(sink, (gn_item){.kind = GN_ITEM_END});
}

static inline void gni_put_failure(gn_sink *sink, bool out_of_memory)
{
    if (sink != NULL)
        sink->out_of_memory |= out_of_memory;
}

/** Puts text that was built for the purpose, as a GN_ITEM_TEXT or a GN_ITEM_JSON, and empties it for reuse. */
static inline void gni_put_built(gn_sink *sink, gn_item_kind kind, const char *name, gni_text *text)
{
    gni_put_failure(sink, text->failed);
    gni_put(sink, (gn_item){kind, name, .text = text->count > 0 ? text->items : ""});
    text->count = 0;
}

#endif
