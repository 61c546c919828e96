#include "base/xml_text.h"

#include "base/utf8.h"

/* Calls `add` with each character, and with `?` for each byte that is not part of one. */
static void add_each(gni_text *xml, const char *text, void (*add)(gni_text *xml, uint32_t character))
{
    for (const char *end = text + strlen(text); text < end;) {
        for (const char *sound = text + gni_utf8_span(text, (size_t)(end - text)); text < sound;)
            add(xml, gni_utf8_read(&text));
        if (text < end) {
            add(xml, '?');
            text++;
        }
    }
}

static bool is_printable(uint32_t character)
{
    return character >= ' ' && (character < 0xD800 || character > 0xDFFF) && character != 0xFFFE && character != 0xFFFF;
}

static void add_to_words(gni_text *xml, uint32_t character)
{
    if (character == '&' || character == '<' || character == '>' || character == '"')
        gni_text_add(xml, character == '&'   ? "&amp;"
                          : character == '<' ? "&lt;"
                          : character == '>' ? "&gt;"
                                             : "&quot;");
    else if (character == '{' || character == '}')
        gni_text_add(xml, character == '{' ? "[" : "]");
    else if (character == '-' && xml->count > 0 && xml->items[xml->count - 1] == '-')
        gni_text_add(xml, " -");
    else
        gni_utf8_write(xml, is_printable(character) ? character : '?');
}

void gni_text_add_words(gni_text *xml, const char *words)
{
    add_each(xml, words, add_to_words);
}

static void add_to_literal(gni_text *xml, uint32_t character)
{
    if (character == '"' || character == '\\' || character == '\n')
        gni_text_append(xml, (char[]){'\\', (char)(character == '\n' ? 'n' : character)}, 2);
    else if (!is_printable(character) || character == '&' || character == '<' || character == '>' || character == '{')
        gni_text_printf(xml, "\\u%04x", character);
    else
        gni_utf8_write(xml, character);
}

void gni_text_add_literal(gni_text *xml, const char *string)
{
    gni_text_add(xml, "\"");
    add_each(xml, string, add_to_literal);
    gni_text_add(xml, "\"");
}
