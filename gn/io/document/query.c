#include "base/error.h"
#include "gn/io/document/document.h"
#include "gn/io/xgn/ids.h"

#include <stdlib.h>

doc_element *gni_doc_element(const gn_document *document, gn_element number)
{
    return number != GN_NO_ELEMENT && number <= document->elements.count ? document->elements.items[number - 1] : NULL;
}

doc_element *gni_doc_require(const gn_document *document, gn_element number, gn_error *error)
{
    doc_element *element = gni_doc_element(document, number);
    if (element == NULL)
        gni_fail(error, GN_ERR_ARGUMENT, "element %u is not in the document; it may have been removed", number);
    return element;
}

static const doc_element *element_or_nothing(const gn_document *document, gn_element number)
{
    static const doc_element nothing;
    const doc_element *element = gni_doc_element(document, number);
    return element != NULL ? element : &nothing;
}

static gn_element number_of(const doc_element *element)
{
    return element != NULL ? element->number : GN_NO_ELEMENT;
}

gn_element gn_document_root(const gn_document *document)
{
    return document->file.first->number;
}

gn_element gn_element_parent(const gn_document *document, gn_element element)
{
    return number_of(element_or_nothing(document, element)->parent);
}

gn_element gn_element_first_child(const gn_document *document, gn_element element)
{
    return number_of(element_or_nothing(document, element)->first);
}

gn_element gn_element_next(const gn_document *document, gn_element element)
{
    return number_of(element_or_nothing(document, element)->next);
}

const char *gn_element_tag(const gn_document *document, gn_element element)
{
    const char *tag = element_or_nothing(document, element)->tag, *root = document->file.first->tag;
    const char *colon = strchr(root, ':');
    size_t prefix = colon != NULL ? (size_t)(colon + 1 - root) : 0;
    return tag != NULL && strncmp(tag, root, prefix) == 0 ? tag + prefix : tag;
}

const char *gn_element_attribute(const gn_document *document, gn_element element, const char *name)
{
    const doc_attribute *attribute = element_or_nothing(document, element)->attributes;
    while (attribute != NULL && strcmp(attribute->name, name) != 0)
        attribute = attribute->next;
    return attribute != NULL ? attribute->value : NULL;
}

const char *gn_element_attribute_name(const gn_document *document, gn_element element, size_t index)
{
    const doc_attribute *attribute = element_or_nothing(document, element)->attributes;
    for (; attribute != NULL && index > 0; index--)
        attribute = attribute->next;
    return attribute != NULL ? attribute->name : NULL;
}

static bool is_called(const gn_document *document, gn_element element, const char *id)
{
    const char *own = gn_element_attribute(document, element, "id");
    const char *list = gn_element_attribute(document, element, "ids");
    if (list != NULL)
        return gni_xgn_lists(list, id);
    own = own != NULL ? own : gn_element_attribute(document, element, "name");
    return own != NULL && strcmp(own, id) == 0;
}

gn_element gn_document_find(const gn_document *document, gn_element within, gn_element after, const char *tag,
                            const char *id)
{
    const doc_element *top = within != GN_NO_ELEMENT ? element_or_nothing(document, within) : &document->file;
    const doc_element *at = after != GN_NO_ELEMENT ? element_or_nothing(document, after) : top;
    while ((at = gni_doc_following(at, top)) != NULL)
        if ((tag == NULL || strcmp(gn_element_tag(document, at->number), tag) == 0) &&
            (id == NULL || is_called(document, at->number, id)))
            break;
    return number_of(at);
}

static int lines_in(xml_span span)
{
    return xml_count_lines(span.at, span.end);
}

/* Given the line on which its lead starts, gives that on which it ends. */
static int count_lines(doc_element *element, int line)
{
    element->line = line += lines_in(element->lead);
    for (const doc_attribute *attribute = element->attributes; attribute != NULL; attribute = attribute->next)
        line += lines_in(attribute->opening) + lines_in(attribute->typed);
    line += lines_in(element->closing);
    for (doc_element *child = element->first; child != NULL; child = child->next)
        line = count_lines(child, line);
    return line + lines_in(element->tail) + lines_in(element->end_tag);
}

int gn_element_line(gn_document *document, gn_element element)
{
    if (!document->lines_are_counted)
        count_lines(document->file.first, 1);
    document->lines_are_counted = true;
    return element_or_nothing(document, element)->line;
}

bool gni_doc_has_text(xml_span gap)
{
    for (const char *at = gap.at; at < gap.end; at = *at == '<' ? gni_xml_skip_markup(at) : at + 1)
        if (*at == '<' ? xml_starts_with(at, XML_CDATA_START) : !xml_is_space(*at))
            return true;
    return false;
}

static gn_status hand_over(gni_text *text, char **out, gn_error *error)
{
    if (!text->failed && gni_text_reserve(text, 0)) {
        text->items[text->count] = '\0';
        *out = text->items;
        return GN_OK;
    }
    free(text->items);
    return gni_fail_memory(error);
}

gn_status gn_element_text(const gn_document *document, gn_element element, char **out, gn_error *error)
{
    *out = NULL;
    const doc_element *self = gni_doc_require(document, element, error);
    if (self == NULL)
        return GN_ERR_ARGUMENT;
    gni_text text = {0};
    for (const doc_element *child = self->first; child != NULL; child = child->next)
        if (gni_doc_has_text(child->lead))
            gni_xml_decode(&text, child->lead, &document->prologue.entities, false);
    if (self->first == NULL || gni_doc_has_text(self->tail))
        gni_xml_decode(&text, self->tail, &document->prologue.entities, false);
    return hand_over(&text, out, error);
}

gn_status gn_element_xml(const gn_document *document, gn_element element, char **out, gn_error *error)
{
    *out = NULL;
    const doc_element *self = gni_doc_require(document, element, error);
    if (self == NULL)
        return GN_ERR_ARGUMENT;
    gni_text text = {0};
    gni_doc_write(&text, self);
    return hand_over(&text, out, error);
}
