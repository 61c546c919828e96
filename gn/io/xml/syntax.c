#include "gn/io/xml/syntax.h"

#include "base/utf8.h"

#include <stdlib.h>

bool gni_xml_declare_entity(xml_entities *entities, const char *name, const char *text)
{
    size_t length = strlen(name);
    if (gni_map_find(&entities->names, name, length) != GNI_NOT_FOUND)
        return true;
    name = gni_arena_string(&entities->arena, name);
    text = gni_arena_string(&entities->arena, text);
    return !entities->arena.failed && GNI_PUSH(entities->texts, text) &&
           gni_map_set(&entities->names, name, length, (uint32_t)entities->texts.count - 1);
}

void gni_xml_release_entities(xml_entities *entities)
{
    gni_map_release(&entities->names);
    free(entities->texts.items);
    gni_arena_release(&entities->arena);
}

/* Unlike strstr, it takes no longer in a long text if the mark is near. */
static const char *past(const char *at, const char *mark)
{
    while (*(at = strchrnul(at, mark[0])) != '\0' && !xml_starts_with(at, mark))
        at++;
    return *at != '\0' ? at + strlen(mark) : at;
}

const char *gni_xml_skip_markup(const char *at)
{
    if (xml_starts_with(at, "<!--"))
        return past(at + strlen("<!--"), "-->");
    if (xml_starts_with(at, XML_CDATA_START))
        return past(at, XML_CDATA_END);
    if (at[1] == '?')
        return past(at + strlen("<?"), "?>");
    for (at++; *(at += strcspn(at, "<>\"'")) != '\0';) {
        if (*at == '>')
            return at + 1;
        /* A DOCTYPE holds further declarations. */
        at = *at == '<' ? gni_xml_skip_markup(at) : past(at + 1, *at == '"' ? "\"" : "'");
    }
    return at;
}

const char *gni_xml_next_tag(const char *at)
{
    while (*(at = strchrnul(at, '<')) != '\0' && (at[1] == '!' || at[1] == '?'))
        at = gni_xml_skip_markup(at);
    return at;
}

bool gni_xml_next_attribute(const char **at, xml_typed_attribute *out)
{
    const char *name = *at + strspn(*at, XML_SPACE);
    if (*name == '/' || *name == '>' || *name == '\0')
        return false;
    const char *quote = name + strcspn(name, "\"'"), *close = *quote != '\0' ? strchr(quote + 1, *quote) : NULL;
    if (close == NULL)
        return false;
    *out = (xml_typed_attribute){{*at, name}, {name, name + strcspn(name, XML_SPACE "=")}, {quote + 1, close}};
    *at = close + 1;
    return true;
}

/* `name` is what stands between the '&' and the ';'. */
static void add_reference(gni_text *out, xml_span name, const xml_entities *entities, bool as_spaces)
{
    static const char *const predefined[][2] = {
        {"lt;", "<"}, {"gt;", ">"}, {"amp;", "&"}, {"quot;", "\""}, {"apos;", "'"}};

    if (name.at[0] == '#') {
        bool hexadecimal = name.at[1] == 'x';
        gni_utf8_write(out, (uint32_t)strtoul(name.at + 1 + hexadecimal, NULL, hexadecimal ? 16 : 10));
        return;
    }
    for (size_t i = 0; i < GNI_LENGTH(predefined); i++) {
        if (xml_starts_with(name.at, predefined[i][0])) {
            gni_text_add(out, predefined[i][1]);
            return;
        }
    }
    uint32_t index = gni_map_find(&entities->names, name.at, xml_size(name));
    if (index != GNI_NOT_FOUND)
        gni_xml_decode(out, xml_span_of(entities->texts.items[index]), entities, as_spaces);
}

static void add_plain(gni_text *out, xml_span text, bool as_spaces)
{
    for (const char *at = text.at; at < text.end; at++) {
        if (*at == '\r' && at + 1 < text.end && at[1] == '\n')
            continue;
        gni_text_append(out, as_spaces && xml_is_space(*at) ? " " : *at == '\r' ? "\n" : at, 1);
    }
}

void gni_xml_decode(gni_text *out, xml_span typed, const xml_entities *entities, bool as_spaces)
{
    for (const char *at = typed.at, *end; at < typed.end; at = end) {
        if (*at == '&') {
            end = past(at, ";");
            add_reference(out, (xml_span){at + 1, end - 1}, entities, as_spaces);
        } else if (*at == '<') {
            end = gni_xml_skip_markup(at);
            if (xml_starts_with(at, XML_CDATA_START))
                add_plain(out, (xml_span){at + strlen(XML_CDATA_START), end - strlen(XML_CDATA_END)}, false);
        } else {
            for (end = at; end < typed.end && *end != '&' && *end != '<';)
                end++;
            add_plain(out, (xml_span){at, end}, as_spaces);
        }
    }
}
