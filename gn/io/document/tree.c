/* From well-formed text to elements, and back. */
#include "gn/io/document/document.h"
#include "gn/io/xgn/grammar.h"

#include <stdlib.h>

xml_span gni_doc_keep(gn_document *document, gni_text *text)
{
    const char *copy = gni_arena_substring(&document->arena, gni_text_string(text), text->count);
    xml_span kept = copy != NULL ? (xml_span){copy, copy + text->count} : xml_span_of("");
    document->arena.failed |= text->failed;
    document->lines_are_counted = false;
    free(text->items);
    *text = (gni_text){0};
    return kept;
}

bool gni_doc_keeps_lines(const char *name, xml_span typed)
{
    return memchr(typed.at, '\n', xml_size(typed)) != NULL && gni_xgn_names_script(name);
}

static bool read_attributes(gn_document *document, doc_element *element, const char **at)
{
    doc_attribute **end = &element->attributes;
    for (xml_typed_attribute typed; gni_xml_next_attribute(at, &typed); end = &(*end)->next) {
        const char *name = gni_arena_substring(&document->arena, typed.name.at, xml_size(typed.name));
        *end = gni_arena_alloc(&document->arena, 1, sizeof **end);
        if (name == NULL || *end == NULL)
            return false;
        gni_text value = {0};
        gni_xml_decode(&value, typed.value, &document->prologue.entities, !gni_doc_keeps_lines(name, typed.value));
        **end = (doc_attribute){
            NULL, name, gni_doc_keep(document, &value).at, {typed.space.at, typed.value.at}, typed.value};
    }
    return true;
}

doc_element *gni_doc_read_element(gn_document *document, const char **at)
{
    doc_element *element = gni_arena_alloc(&document->arena, 1, sizeof *element);
    if (element == NULL || !GNI_PUSH(document->elements, element)) {
        document->arena.failed = true;
        return NULL;
    }
    element->number = (gn_element)document->elements.count;
    element->lead = (xml_span){*at, gni_xml_next_tag(*at)};
    const char *tag = element->lead.end + 1;
    *at = tag + strcspn(tag, XML_SPACE "/>");
    element->tag = gni_arena_substring(&document->arena, tag, (size_t)(*at - tag));
    if (element->tag == NULL || !read_attributes(document, element, at))
        return NULL;
    element->closing = (xml_span){*at, strchr(*at, '>') + 1};
    *at = element->closing.end;
    element->tail = element->end_tag = (xml_span){*at, *at};
    if ((*at)[-2] == '/')
        return element;

    const char *next;
    while ((next = gni_xml_next_tag(*at))[1] != '/') {
        doc_element *child = gni_doc_read_element(document, at);
        if (child == NULL)
            return NULL;
        gni_doc_link(child, element, NULL);
    }
    element->tail = (xml_span){*at, next};
    *at = gni_xml_skip_markup(next);
    element->end_tag = (xml_span){next, *at};
    return element;
}

void gni_doc_link(doc_element *element, doc_element *parent, doc_element *before)
{
    element->parent = parent;
    element->next = before;
    element->previous = before != NULL ? before->previous : parent->last;
    *(element->previous != NULL ? &element->previous->next : &parent->first) = element;
    *(before != NULL ? &before->previous : &parent->last) = element;
}

void gni_doc_unlink(doc_element *element)
{
    *(element->previous != NULL ? &element->previous->next : &element->parent->first) = element->next;
    *(element->next != NULL ? &element->next->previous : &element->parent->last) = element->previous;
    element->parent = element->previous = element->next = NULL;
}

doc_element *gni_doc_following(const doc_element *element, const doc_element *within)
{
    if (element->first != NULL)
        return element->first;
    for (; element != within && element != NULL; element = element->parent)
        if (element->next != NULL)
            return element->next;
    return NULL;
}

void gni_doc_write(gni_text *text, const doc_element *element)
{
    if (element->tag != NULL) {
        gni_text_add(text, "<");
        gni_text_add(text, element->tag);
    }
    for (const doc_attribute *attribute = element->attributes; attribute != NULL; attribute = attribute->next) {
        xml_append(text, attribute->opening);
        xml_append(text, attribute->typed);
        gni_text_append(text, attribute->opening.end - 1, 1);
    }
    xml_append(text, element->closing);
    for (const doc_element *child = element->first; child != NULL; child = child->next) {
        xml_append(text, child->lead);
        gni_doc_write(text, child);
    }
    xml_append(text, element->tail);
    xml_append(text, element->end_tag);
}
