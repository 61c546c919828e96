/* Editing attributes and text. */
#include "base/error.h"
#include "base/utf8.h"
#include "gn/io/document/document.h"

#include <stdlib.h>

static gn_status check_text(const char *text, gn_error *error)
{
    return gni_xml_can_hold(text) ? GN_OK
                                  : gni_fail(error, GN_ERR_ARGUMENT,
                                             "the text has a control character or is not UTF-8, which XML cannot hold");
}

static const char *entity_for(uint32_t code)
{
    return code == '&' ? "&amp;" : code == '<' ? "&lt;" : code == '>' ? "&gt;" : code == '"' ? "&quot;" : "&apos;";
}

/* Writes references for the `special` characters, and for those that the file's encoding lacks. */
static void add_escaped(gn_document *document, gni_text *out, const char *text, const char *special)
{
    bool fits = gni_doc_can_encode(document, xml_span_of(text));
    for (const char *at = text, *next = text; *at != '\0'; at = next) {
        uint32_t code = gni_utf8_read(&next);
        bool is_special = code < 0x80 && strchr(special, *at) != NULL;
        bool ends_cdata = code == '>' && out->count >= 2 && strcmp(out->items + out->count - 2, "]]") == 0;
        if ((is_special && code > ' ') || ends_cdata)
            gni_text_add(out, entity_for(code));
        else if (is_special || (!fits && code >= 0x80 && !gni_doc_can_encode(document, (xml_span){at, next})))
            gni_text_printf(out, "&#%u;", code);
        else
            gni_doc_add_lines(document, out, (xml_span){at, next});
    }
}

/* It follows the one before it in its quotes, and in starting a line. */
static doc_attribute *new_attribute(gn_document *document, const doc_attribute *previous, const char *name)
{
    xml_span space = xml_span_of(" ");
    char quote = document->quote;
    if (previous != NULL) {
        xml_span theirs = {previous->opening.at, previous->opening.at + strspn(previous->opening.at, XML_SPACE)};
        space = xml_count_lines(theirs.at, theirs.end) > 0 ? theirs : space;
        quote = previous->opening.end[-1];
    }
    gni_text opening = {0};
    xml_append(&opening, space);
    gni_text_printf(&opening, "%s=%c", name, quote);
    doc_attribute made = {.name = gni_arena_string(&document->arena, name),
                          .opening = gni_doc_keep(document, &opening),
                          .typed = xml_span_of("")};
    return document->arena.failed ? NULL : gni_arena_copy(&document->arena, &made, 1, sizeof made);
}

static void set_value(gn_document *document, doc_attribute *attribute, const char *value)
{
    /* A script that is typed on several lines stays so. Elsewhere XML would make a line end a space. */
    bool keeps_lines = gni_doc_keeps_lines(attribute->name, attribute->typed) && strchr(document->line_end, '\n');
    const char special[] = {'&', '<', '\r', '\t', attribute->opening.end[-1], keeps_lines ? '\0' : '\n', '\0'};
    gni_text text = {0};
    add_escaped(document, &text, value, special);
    attribute->typed = gni_doc_keep(document, &text);
    gni_text_add(&text, value);
    attribute->value = gni_doc_keep(document, &text).at;
}

gn_status gn_element_set_attribute(gn_document *document, gn_element element, const char *name, const char *value,
                                   gn_error *error)
{
    doc_element *self = gni_doc_require(document, element, error);
    if (self == NULL || (value != NULL && check_text(value, error) != GN_OK))
        return GN_ERR_ARGUMENT;
    if (!gni_xml_is_name(name) || !gni_doc_can_encode(document, xml_span_of(name)))
        return gni_fail(error, GN_ERR_ARGUMENT, "'%.200s' cannot be the name of an attribute", name);

    doc_attribute **slot = &self->attributes, *previous = NULL;
    for (; *slot != NULL && strcmp((*slot)->name, name) != 0; slot = &(*slot)->next)
        previous = *slot;
    if (value == NULL && *slot != NULL) {
        *slot = (*slot)->next;
        document->lines_are_counted = false;
    } else if (value != NULL && (*slot == NULL || strcmp((*slot)->value, value) != 0)) {
        if (*slot != NULL || (*slot = new_attribute(document, previous, name)) != NULL)
            set_value(document, *slot, value);
    }
    return document->arena.failed ? gni_fail_memory(error) : GN_OK;
}

/* Appends a gap's comments, and tells whether it has a CDATA section. */
static bool add_comments(gni_text *out, xml_span gap)
{
    bool has_cdata = false;
    for (const char *at = gap.at, *end; (at = memchr(at, '<', (size_t)(gap.end - at))) != NULL; at = end) {
        end = gni_xml_skip_markup(at);
        if (xml_starts_with(at, XML_CDATA_START))
            has_cdata = true;
        else
            xml_append(out, (xml_span){at, end});
    }
    return has_cdata;
}

/* If the old text had space outside its CDATA section, so has the new one. */
static void add_cdata(gn_document *document, gni_text *out, const char *text, xml_span old)
{
    xml_span inside = xml_span_of(text);
    if (xml_is_space(*old.at))
        inside.at += strspn(text, XML_SPACE);
    for (const char *at = old.end; at > old.at && xml_is_space(*--at);)
        inside.end -= inside.end > inside.at && xml_is_space(inside.end[-1]);
    gni_doc_add_lines(document, out, (xml_span){text, inside.at});
    gni_text_add(out, XML_CDATA_START);
    gni_doc_add_lines(document, out, inside);
    gni_text_add(out, XML_CDATA_END);
    gni_doc_add_lines(document, out, xml_span_of(inside.end));
}

static void replace_text(gn_document *document, xml_span *gap, const char *text, bool among_children)
{
    gni_text out = {0};
    bool was_cdata = add_comments(&out, *gap);
    bool is_space = *text != '\0' && text[strspn(text, XML_SPACE)] == '\0';
    if (was_cdata && *text != '\0' && strchr(text, '\r') == NULL && strstr(text, XML_CDATA_END) == NULL &&
        gni_doc_can_encode(document, xml_span_of(text)))
        add_cdata(document, &out, text, *gap);
    else /* Bare space among children would be taken for layout. */
        add_escaped(document, &out, text, among_children && is_space ? "\r\n\t " : "&<\r");
    *gap = gni_doc_keep(document, &out);
}

gn_status gn_element_set_text(gn_document *document, gn_element element, const char *text, gn_error *error)
{
    char *old;
    gn_status status = check_text(text, error);
    if (status != GN_OK || (status = gn_element_text(document, element, &old, error)) != GN_OK)
        return status;
    bool is_same = strcmp(old, text) == 0;
    free(old);
    if (is_same)
        return GN_OK;

    /* Among children, it takes the place of the last piece of the old text. */
    doc_element *self = gni_doc_element(document, element);
    xml_span *home = gni_doc_has_text(self->tail) ? &self->tail : NULL;
    for (doc_element *child = self->last; child != NULL; child = child->previous) {
        if (gni_doc_has_text(child->lead) && home != NULL)
            replace_text(document, &child->lead, "", true);
        else if (gni_doc_has_text(child->lead))
            home = &child->lead;
    }
    gni_doc_open(document, self);
    replace_text(document, home != NULL ? home : &self->tail, text, self->first != NULL);
    return document->arena.failed ? gni_fail_memory(error) : GN_OK;
}
