/* The space around elements that are added, moved and removed. */
#include "gn/io/document/document.h"

static bool is_blank(char character)
{
    return character == ' ' || character == '\t';
}

static bool is_line_end(char character)
{
    return character == '\n' || character == '\r';
}

static xml_span trailing(xml_span gap, bool (*belongs)(char))
{
    const char *at = gap.end;
    while (at > gap.at && belongs(at[-1]))
        at--;
    return (xml_span){at, gap.end};
}

static const char *past_blanks(xml_span gap)
{
    while (gap.at < gap.end && is_blank(*gap.at))
        gap.at++;
    return gap.at;
}

/* The line end and the blanks with which a gap ends. All NULL if it does not end so. */
static xml_span last_break(xml_span gap)
{
    const char *at = trailing(gap, is_blank).at;
    if (at == gap.at || !is_line_end(at[-1]))
        return (xml_span){0};
    return (xml_span){at - (at - gap.at >= 2 && xml_starts_with(at - 2, "\r\n") ? 2 : 1), gap.end};
}

xml_span gni_doc_indentation(const doc_element *element)
{
    bool starts_line = last_break(element->lead).at != NULL || element->parent->tag == NULL;
    return starts_line ? trailing(element->lead, is_blank) : (xml_span){0};
}

void gni_doc_learn_style(gn_document *document)
{
    const char *end = strpbrk(document->source.items, "\r\n");
    document->line_end = end == NULL || *end == '\n' ? "\n" : end[1] == '\n' ? "\r\n" : "\r";
    for (const doc_element *element = document->file.first;
         element != NULL && (document->quote == '\0' || document->indent.at == NULL);
         element = gni_doc_following(element, NULL)) {
        if (document->quote == '\0' && element->attributes != NULL)
            document->quote = element->attributes->opening.end[-1];
        if (document->indent.at != NULL || element->first == NULL)
            continue;
        xml_span outer = gni_doc_indentation(element), inner = gni_doc_indentation(element->first);
        if (outer.at != NULL && inner.at != NULL && xml_size(inner) > xml_size(outer))
            document->indent = (xml_span){inner.at + xml_size(outer), inner.end};
    }
    if (document->quote == '\0')
        document->quote = '"';
    if (document->indent.at == NULL)
        document->indent = xml_span_of("  ");
}

void gni_doc_add_lines(const gn_document *document, gni_text *out, xml_span text)
{
    for (const char *at = text.at; at < text.end; at++) {
        if (!is_line_end(*at))
            gni_text_append(out, at, 1);
        else if (*at == '\n' || at + 1 == text.end || at[1] != '\n')
            gni_text_add(out, document->line_end);
    }
}

static xml_span join(gn_document *document, xml_span first, xml_span second)
{
    gni_text text = {0};
    xml_append(&text, first);
    xml_append(&text, second);
    return gni_doc_keep(document, &text);
}

void gni_doc_open(gn_document *document, doc_element *element)
{
    if (xml_size(element->end_tag) > 0)
        return;
    gni_text end_tag = {0};
    gni_text_printf(&end_tag, "</%s>", element->tag);
    element->end_tag = gni_doc_keep(document, &end_tag);
    element->closing = xml_span_of(">");
}

/* Indents the comments that start lines by `inner`, and the tag that follows the gap by `last`. Text is left alone. */
static xml_span indent_gap(gn_document *document, xml_span gap, xml_span inner, xml_span last)
{
    if (gni_doc_has_text(gap))
        return gap;
    gni_text text = {0};
    for (const char *at = gap.at, *end; at < gap.end; at = end) {
        end = *at == '<' ? gni_xml_skip_markup(at) : at + 1;
        xml_append(&text, (xml_span){at, end});
        if (!is_line_end(*at))
            continue;
        end = past_blanks((xml_span){end, gap.end});
        if (end == gap.end || !is_line_end(*end))
            xml_append(&text, end == gap.end ? last : inner);
    }
    return gni_doc_keep(document, &text);
}

static void indent_content(gn_document *document, doc_element *element, xml_span own)
{
    if (element->first == NULL)
        return;
    xml_span inner = join(document, own, document->indent);
    for (doc_element *child = element->first; child != NULL; child = child->next) {
        child->lead = indent_gap(document, child->lead, inner, inner);
        indent_content(document, child, last_break(child->lead).at != NULL ? inner : own);
    }
    element->tail = indent_gap(document, element->tail, inner, own);
}

/* A comment on the line of one element is about that one, and a comment on a line of its own is about the next. */
static const char *end_of_first_line(xml_span gap)
{
    const char *at = past_blanks(gap);
    while (at < gap.end && xml_starts_with(at, "<!--"))
        at = past_blanks((xml_span){gni_xml_skip_markup(at), gap.end});
    return at < gap.end && is_line_end(*at) ? at : gap.at;
}

/* The indentation of the line on which the element, or the nearest one around it, stands first. */
static xml_span margin_of(const doc_element *element)
{
    while (gni_doc_indentation(element).at == NULL)
        element = element->parent;
    return gni_doc_indentation(element);
}

void gni_doc_place(gn_document *document, doc_element *element, doc_element *parent, doc_element *before, xml_span was)
{
    const doc_element *neighbour = before != NULL ? before : parent->last;
    xml_span *gap = before != NULL ? &before->lead : &parent->tail, line_end = xml_span_of(document->line_end);
    xml_span margin = margin_of(neighbour != NULL ? neighbour : parent);
    bool has_own_line = gni_doc_indentation(neighbour != NULL ? neighbour : parent).at != NULL;
    const char *split = before != NULL ? end_of_first_line(*gap) : trailing(*gap, xml_is_space).at;
    xml_span ahead = {gap->at, split}, behind = {split, gap->end};
    if (neighbour == NULL && has_own_line) {
        if (last_break(behind).at == NULL)
            behind = join(document, line_end, margin);
        margin = join(document, margin, document->indent);
    }
    xml_span space = has_own_line ? join(document, line_end, margin)
                     : neighbour != NULL && (before == NULL || split > gap->at)
                         ? trailing(neighbour->lead, is_blank)
                         : (xml_span){split, past_blanks(behind)};
    element->lead = join(document, ahead, space);
    *gap = behind;
    gni_doc_open(document, parent);
    gni_doc_link(element, parent, before);
    if (was.at == NULL || xml_size(was) != xml_size(margin) || memcmp(was.at, margin.at, xml_size(was)) != 0)
        indent_content(document, element, margin);
}

void gni_doc_take_out(gn_document *document, doc_element *element)
{
    xml_span ahead = element->lead, *behind = element->next != NULL ? &element->next->lead : &element->parent->tail;
    const char *rest = past_blanks(*behind);
    bool ends_line = rest < behind->end && is_line_end(*rest);
    if (ends_line)
        ahead.end = (last_break(ahead).at != NULL ? last_break(ahead) : trailing(ahead, is_blank)).at;
    if (ends_line || xml_size(trailing(ahead, xml_is_space)) > 0)
        behind->at = rest;
    /* Two words must not become one. */
    if (xml_size(ahead) > 0 && xml_size(*behind) > 0 && !xml_is_space(ahead.end[-1]) && !xml_is_space(*behind->at))
        ahead = join(document, ahead, xml_span_of(" "));
    if (xml_size(ahead) > 0)
        *behind = join(document, ahead, *behind);
    document->lines_are_counted = false;
    gni_doc_unlink(element);
}
