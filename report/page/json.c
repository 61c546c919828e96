#include "report/page/page.h"

#include "base/utf8.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

enum { LONGEST_TEXT = 400 };

void gni_page_put_rough(gn_sink *json, const char *name, double number)
{
    double decimals = 5 - floor(log10(fabs(number))), scale = pow(10, fmax(decimals, 0));
    gni_put_number(json, name, decimals < 20 ? round(number * scale) / scale : number);
}

void gni_page_put_text(gn_sink *json, const char *name, const char *text)
{
    char clipped[LONGEST_TEXT + sizeof "..."];
    size_t length = text != NULL ? strnlen(text, LONGEST_TEXT + 1) : 0;
    if (length > LONGEST_TEXT) {
        for (length = LONGEST_TEXT; length > 0 && gni_utf8_continues(text[length]);)
            length--;
        memcpy(mempcpy(clipped, text, length), "...", sizeof "...");
        text = clipped;
    }
    gni_put_text(json, name, text != NULL ? text : "");
}

void gni_page_put_sentence(gn_sink *json, const char *format, ...)
{
    char sentence[LONGEST_TEXT];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(sentence, sizeof sentence, format, arguments);
    va_end(arguments);
    gni_page_put_text(json, NULL, sentence);
}

void gni_page_put_list(gn_sink *json, const char *name, const gni_json_writer *items)
{
    gni_open_list(json, name);
    gni_text_append(gni_page_text(json), items->text.items, items->text.count);
    gni_put_end(json);
    json->out_of_memory |= items->text.failed || items->sink.out_of_memory;
}
