/* Reading XML with libxml2: within limits, without reaching any other file, and with the line of each attribute. */
#ifndef GN_IO_XML_PARSER_H
#define GN_IO_XML_PARSER_H

#include "base/problems.h"
#include "gn/io/xml/syntax.h"

enum { XML_MAX_DEPTH = 200 };

typedef struct xml_attribute {
    const char *name, *prefix, *uri;
    xml_span value;
    xml_span typed; /* The value as it was typed, if that spans lines. Otherwise all NULL. */
    int line;
} xml_attribute;

typedef struct xml_tag {
    const char *name, *uri;
    int line;
    uint32_t number; /* Among the start tags that stand in the file, from 1. It is 0 for one that an entity makes. */
    const xml_attribute *attributes;
    size_t attribute_count;
} xml_tag;

/** Hears of a file's content in order. Any of the calls may be NULL. */
typedef struct xml_listener {
    bool (*start)(void *user, const xml_tag *tag); /* False without memory. */
    void (*end)(void *user);
    /** All that stands between two tags. A comment leaves its line ends, so that code keeps its line numbers. */
    void (*text)(void *user, xml_span text, int line);
    void *user;
} xml_listener;

/** What the start of a file says about the rest. It is filled in as the file is read; start it all zero. */
typedef struct xml_prologue {
    xml_entities entities; /* The caller releases these. */
    char encoding[64];     /* As iconv names it. */
} xml_prologue;

/** False after reporting why the file is not well-formed. */
bool gni_xml_parse(const char *bytes, size_t size, const char *file, xml_listener listener, xml_prologue *prologue,
                   gni_problems *problems);

/** Whether it is UTF-8 without the characters that XML forbids. */
bool gni_xml_can_hold(const char *text);
bool gni_xml_is_name(const char *text);

#endif
