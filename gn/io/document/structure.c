/* Inserting, moving and removing elements. */
#include "base/error.h"
#include "gn/io/document/document.h"

#include <stdlib.h>

/** Ahead of `before` in `parent`, or last if that is NULL. */
typedef struct position {
    doc_element *parent, *before;
} position;

/* False after filling in the error. */
static bool find_position(const gn_document *document, gn_element parent, gn_element before, position *out,
                          gn_error *error)
{
    *out = (position){gni_doc_require(document, parent, error), gni_doc_element(document, before)};
    if (out->parent == NULL)
        return false;
    if (before == GN_NO_ELEMENT || (out->before != NULL && out->before->parent == out->parent))
        return true;
    gni_fail(error, GN_ERR_ARGUMENT, "the element to put it before is not a child of <%.200s>", out->parent->tag);
    return false;
}

static int height_of(const doc_element *element)
{
    int tallest = 0;
    for (const doc_element *child = element->first; child != NULL; child = child->next) {
        int height = height_of(child);
        tallest = height > tallest ? height : tallest;
    }
    return tallest + 1;
}

static gn_status check_nesting(const doc_element *element, const doc_element *parent, gn_error *error)
{
    int depth = height_of(element);
    for (; parent->tag != NULL; parent = parent->parent, depth++)
        if (parent == element)
            return gni_fail(error, GN_ERR_ARGUMENT, "<%.200s> cannot be moved into itself", element->tag);
    return depth <= XML_MAX_DEPTH
               ? GN_OK
               : gni_fail(error, GN_ERR_LIMIT, "elements would nest deeper than the limit of %d", XML_MAX_DEPTH);
}

static void forget(gn_document *document, const doc_element *top)
{
    for (const doc_element *element = top; element != NULL; element = gni_doc_following(element, top))
        document->elements.items[element->number - 1] = NULL;
}

/* It is checked as a file of its own, with the document's entities. The mark makes that file UTF-8. */
static gn_status check_xml(gn_document *document, const char *xml, gn_error *error)
{
    gni_text file = {0};
    xml_span declarations = document->prologue.entities.texts.count > 0 ? document->file.first->lead : xml_span_of("");
    if (!xml_starts_with(declarations.at, XML_BYTE_ORDER_MARK))
        gni_text_add(&file, XML_BYTE_ORDER_MARK);
    for (const char *at = declarations.at; at < declarations.end; at++) /* On one line, for the messages' sake. */
        gni_text_append(&file, xml_is_space(*at) ? " " : at, 1);
    gni_text_add(&file, xml);
    gni_problems problems = {0};
    xml_prologue prologue = {0};
    if (file.failed)
        gni_report_no_memory(&problems);
    else
        gni_xml_parse(file.items, file.count, "the new element", (xml_listener){0}, &prologue, &problems);
    gni_xml_release_entities(&prologue.entities);
    free(file.items);
    if (problems.errors == 0 && !gni_doc_can_encode(document, xml_span_of(xml)))
        gni_report(&problems, GN_ERROR, (gn_origin){0},
                   "the new element has a character that the file's encoding, %s, lacks; write it as &#NUMBER;",
                   document->prologue.encoding);
    return gni_problems_status(&problems, error);
}

static gn_status refuse_extras(gn_error *error)
{
    return gni_fail(error, GN_ERR_ARGUMENT, "what is inserted must be one element, with nothing before or after it");
}

gn_status gn_element_insert(gn_document *document, gn_element parent, gn_element before, const char *xml,
                            gn_element *out, gn_error *error)
{
    if (out != NULL)
        *out = GN_NO_ELEMENT;
    position where;
    if (!find_position(document, parent, before, &where, error))
        return GN_ERR_ARGUMENT;
    xml += strspn(xml, XML_SPACE);
    if (*xml == '\0' || gni_xml_next_tag(xml) != xml)
        return refuse_extras(error);
    gn_status status = check_xml(document, xml, error);
    if (status != GN_OK)
        return status;

    gni_text text = {0};
    gni_doc_add_lines(document, &text, xml_span_of(xml));
    const char *at = gni_doc_keep(document, &text).at;
    size_t old_count = document->elements.count;
    doc_element *element = document->arena.failed ? NULL : gni_doc_read_element(document, &at);
    status = element == NULL                     ? gni_fail_memory(error)
             : at[strspn(at, XML_SPACE)] != '\0' ? refuse_extras(error)
                                                 : check_nesting(element, where.parent, error);
    if (element == NULL || status != GN_OK) {
        document->elements.count = old_count;
        return status;
    }
    gni_doc_place(document, element, where.parent, where.before, (xml_span){0});
    if (out != NULL)
        *out = element->number;
    return document->arena.failed ? gni_fail_memory(error) : GN_OK;
}

gn_status gn_element_move(gn_document *document, gn_element element, gn_element parent, gn_element before,
                          gn_error *error)
{
    doc_element *self = gni_doc_require(document, element, error);
    position where;
    if (self == NULL || !find_position(document, parent, before, &where, error))
        return GN_ERR_ARGUMENT;
    gn_status status = check_nesting(self, where.parent, error);
    if (status != GN_OK || where.before == self || (where.parent == self->parent && where.before == self->next))
        return status;
    xml_span indentation = gni_doc_indentation(self);
    gni_doc_take_out(document, self);
    gni_doc_place(document, self, where.parent, where.before, indentation);
    return document->arena.failed ? gni_fail_memory(error) : GN_OK;
}

gn_status gn_element_remove(gn_document *document, gn_element element, gn_error *error)
{
    doc_element *self = gni_doc_require(document, element, error);
    if (self == NULL)
        return GN_ERR_ARGUMENT;
    if (self == document->file.first)
        return gni_fail(error, GN_ERR_ARGUMENT, "the root cannot be removed");
    gni_doc_take_out(document, self);
    forget(document, self);
    return document->arena.failed ? gni_fail_memory(error) : GN_OK;
}
