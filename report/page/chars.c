/* Characteristics as short text for people. A value may be huge or hold itself, so it is cut off at a length. */
#include "report/page/replay.h"

#include <stdlib.h>

enum { ENOUGH = 401, MOST_CHARS = 100 };

static void add_value(gni_text *text, gn_value value, bool nested);

static void add_items(gni_text *text, gn_value container, bool record)
{
    gni_text_add(text, record ? "{" : "[");
    for (size_t i = 0; i < gn_value_length(container) && text->count < ENOUGH && !text->failed; i++) {
        gni_text_add(text, i > 0 ? ", " : "");
        if (record)
            gni_text_printf(text, "%.*s: ", ENOUGH, gn_value_field_name(container, i));
        add_value(text, gn_value_item(container, i), true);
    }
    gni_text_add(text, record ? "}" : "]");
}

static void add_value(gni_text *text, gn_value value, bool nested)
{
    gn_type type = gn_value_type(value);
    if (type == GN_NUMBER)
        gni_text_add_number(text, gn_value_number(value));
    else if (type == GN_BOOLEAN)
        gni_text_add(text, gn_value_number(value) != 0 ? "true" : "false");
    else if (type == GN_TEXT)
        gni_text_printf(text, nested ? "\"%.*s\"" : "%.*s", ENOUGH, gn_value_text(value));
    else if (type == GN_VECTOR || type == GN_RECORD)
        add_items(text, value, type == GN_RECORD);
    else
        gni_text_add(text, type == GN_NONE ? "(none)" : "(reference)");
}

void gni_page_put_chars(gn_sink *json, const gn_sim *sim, const gn_token *token)
{
    gni_text value = {0};
    gni_open_list(json, NULL);
    gn_char next;
    for (size_t cursor = 0, count = 0; count <= MOST_CHARS && gn_token_next_char(sim, token, &cursor, &next); count++) {
        value.count = 0;
        add_value(&value, next.value, false);
        gni_open_list(json, NULL);
        gni_page_put_text(json, NULL, count < MOST_CHARS ? next.name : "...");
        gni_page_put_text(json, NULL, count < MOST_CHARS ? gni_text_string(&value) : "and more");
        gni_put_end(json);
    }
    gni_put_end(json);
    json->out_of_memory |= value.failed;
    free(value.items);
}
