/* Finding the pieces of XML as they were typed, which libxml2 does not tell. The text must be UTF-8 that it has
 * accepted, so nothing here checks anything. */
#ifndef GN_IO_XML_SYNTAX_H
#define GN_IO_XML_SYNTAX_H

#include "base/arena.h"
#include "base/array.h"
#include "base/map.h"
#include "base/text.h"

#define XML_SPACE " \t\r\n"
#define XML_BYTE_ORDER_MARK "\xEF\xBB\xBF"
#define XML_CDATA_START "<![CDATA["
#define XML_CDATA_END "]]>"

typedef struct xml_span {
    const char *at, *end;
} xml_span;

/** An attribute is `space`, `name`, an equals sign and a quote, `value`, and the quote again. */
typedef struct xml_typed_attribute {
    xml_span space, name, value;
} xml_typed_attribute;

/** Those that a file declares. All zero is none. */
typedef struct xml_entities {
    gni_arena arena;
    gni_map names;
    GNI_ARRAY(const char *) texts;
} xml_entities;

/** Of two declarations of one name, the first counts. False without memory. */
bool gni_xml_declare_entity(xml_entities *entities, const char *name, const char *text);
void gni_xml_release_entities(xml_entities *entities);

/** Gives the end of the tag, comment, CDATA section, instruction or declaration whose '<' is at `at`. */
const char *gni_xml_skip_markup(const char *at);
/** The next start or end tag, or the terminator. */
const char *gni_xml_next_tag(const char *at);
/** Reads the attribute that follows `*at` in a start tag, and steps over it. False if the tag has no more. */
bool gni_xml_next_attribute(const char **at, xml_typed_attribute *out);

/** Appends what was meant: references are replaced, comments dropped, and line ends made line feeds. With `as_spaces`
 *  line ends and tabs become spaces, as XML asks for in attributes. */
void gni_xml_decode(gni_text *out, xml_span typed, const xml_entities *entities, bool as_spaces);

static inline xml_span xml_span_of(const char *text)
{
    return (xml_span){text, text + strlen(text)};
}

static inline size_t xml_size(xml_span span)
{
    return (size_t)(span.end - span.at);
}

static inline void xml_append(gni_text *text, xml_span span)
{
    gni_text_append(text, span.at, xml_size(span));
}

static inline bool xml_starts_with(const char *text, const char *start)
{
    return strncmp(text, start, strlen(start)) == 0;
}

static inline bool xml_is_space(char character)
{
    return character == ' ' || character == '\t' || character == '\r' || character == '\n';
}

static inline int xml_count_lines(const char *start, const char *end)
{
    int count = 0;
    for (; start < end; start++)
        count += *start == '\n';
    return count;
}

#endif
