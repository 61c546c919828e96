#include "report/page/page.h"

#include "base/quote.h"
#include "base/utf8.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

enum { LONGEST_TEXT = 400 };

void gni_page_put(gni_text *json, const char *before)
{
    if (json->count > 0 && strchr("[{:,", json->items[json->count - 1]) == NULL)
        gni_text_add(json, ",");
    gni_text_add(json, before);
}

void gni_page_put_number(gni_text *json, const char *before, double number)
{
    gni_page_put(json, before);
    gni_text_add_json_number(json, number);
}

void gni_page_put_rough(gni_text *json, const char *before, double number)
{
    double decimals = 5 - floor(log10(fabs(number))), scale = pow(10, fmax(decimals, 0));
    gni_page_put_number(json, before, decimals < 20 ? round(number * scale) / scale : number);
}

void gni_page_put_text(gni_text *json, const char *before, const char *text)
{
    char clipped[LONGEST_TEXT + sizeof "..."];
    size_t length = text != NULL ? strnlen(text, LONGEST_TEXT + 1) : 0;
    if (length > LONGEST_TEXT) {
        for (length = LONGEST_TEXT; length > 0 && gni_utf8_continues(text[length]);)
            length--;
        memcpy(mempcpy(clipped, text, length), "...", sizeof "...");
        text = clipped;
    }
    gni_page_put(json, before);
    gni_text_add_json(json, text != NULL ? text : "");
}

void gni_page_put_sentence(gni_text *json, const char *format, ...)
{
    char sentence[LONGEST_TEXT];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(sentence, sizeof sentence, format, arguments);
    va_end(arguments);
    gni_page_put_text(json, "", sentence);
}

void gni_page_put_list(gni_text *json, const char *before, const gni_text *items)
{
    gni_page_put(json, before);
    gni_text_add(json, "[");
    gni_text_append(json, items->items, items->count);
    gni_text_add(json, "]");
    json->failed |= items->failed;
}
