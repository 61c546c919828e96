/* Names as labels: their subscripts, and the room that they take in Times. */
#include "report/draw/figure.h"

#include "base/utf8.h"

#include <math.h>
#include <string.h>

enum {
    LONGEST_NAME = 40,
    LONGEST_ID = 24, /* A longer one was made by a tool, and only its end tells it from the others. */
    SHOWN_OF_ID = 8,
};

static const char ELLIPSIS[] = "\xE2\x80\xA6";

/* In ems, and rather too wide than too narrow. */
static double character_width(uint32_t code)
{
    if (code >= 0x2000)
        return 1;
    if (code >= 0x80)
        return code >= 0x410 && code < 0x430 ? 0.8 : 0.6;
    if (strchr("ijlft.,:;'!|()[] /\\rI-", (int)code) != NULL)
        return 0.33;
    if (strchr("mwMW@%&", (int)code) != NULL)
        return 0.88;
    return code >= 'A' && code <= 'Z' ? 0.7 : 0.52;
}

static double text_width(const char *text)
{
    double ems = 0;
    while (*text != '\0')
        ems += character_width(gni_utf8_read(&text));
    return ems;
}

static size_t count_characters(const char *text)
{
    size_t count = 0;
    for (; *text != '\0'; text++)
        count += !gni_utf8_continues(*text);
    return count;
}

static const char *skip_characters(const char *text, size_t count)
{
    while (count-- > 0)
        gni_utf8_read(&text);
    return text;
}

static char *shorten(gni_arena *arena, const char *text, bool is_id)
{
    size_t length = count_characters(text);
    if (length <= LONGEST_NAME && !(is_id && length > LONGEST_ID))
        return gni_arena_string(arena, text);
    char *shown = gni_arena_alloc(arena, strlen(text) + sizeof ELLIPSIS, 1);
    if (shown != NULL && is_id)
        stpcpy(stpcpy(shown, ELLIPSIS), skip_characters(text, length - SHOWN_OF_ID));
    else if (shown != NULL)
        stpcpy(mempcpy(shown, text, (size_t)(skip_characters(text, LONGEST_NAME - 1) - text)), ELLIPSIS);
    return shown;
}

/* Cuts off what follows the only underscore, if that is in braces or is a number. Other underscores are just text. */
static const char *cut_subscript(char *text)
{
    char *mark = strchr(text, '_');
    if (mark == NULL || mark == text || mark != strrchr(text, '_'))
        return "";
    char *rest = mark + 1;
    size_t length = strlen(rest);
    if (length > 2 && rest[0] == '{' && strcspn(rest + 1, "{}") == length - 2 && rest[length - 1] == '}') {
        rest[length - 1] = '\0';
        rest++;
    } else if (length == 0 || strspn(rest, "0123456789") != length) {
        return "";
    }
    *mark = '\0';
    return rest;
}

/* Such as l3, which is short for l_3. */
static bool is_letter_and_number(const char *text)
{
    uint32_t first = text[0] != '\0' ? gni_utf8_read(&text) : 0;
    bool is_letter = first >= 0x80 ? first < 0x2000 : (first | 0x20) >= 'a' && (first | 0x20) <= 'z';
    return is_letter && text[0] != '\0' && text[strspn(text, "0123456789")] == '\0';
}

static gni_label label_of(gni_arena *arena, char *text)
{
    if (text == NULL)
        return (gni_label){.base = "", .subscript = ""};
    gni_label label = {.base = text, .subscript = strstr(text, ELLIPSIS) == NULL ? cut_subscript(text) : ""};
    const char *rest = text[0] != '\0' ? skip_characters(text, 1) : text;
    label.symbol = rest[strspn(rest, "0123456789'")] == '\0';
    const char *letter = is_letter_and_number(text) && label.subscript[0] == '\0'
                             ? gni_arena_substring(arena, text, (size_t)(rest - text))
                             : NULL;
    if (letter != NULL)
        label = (gni_label){letter, rest, .symbol = true};
    label.width = ceil(text_width(label.base) * GNI_FONT_SIZE + text_width(label.subscript) * GNI_SUBSCRIPT_SIZE);
    return label;
}

void gni_label_append(gni_arena *arena, gni_label *label, const char *words)
{
    label->gloss =
        label->gloss != NULL ? gni_arena_join(arena, label->gloss, " ", words) : gni_arena_join(arena, words, "", "");
    label->width += ceil((text_width(" ") + text_width(words)) * GNI_FONT_SIZE);
}

static bool is_indexed_symbol(const gni_label *label)
{
    return label->symbol && label->subscript[0] != '\0';
}

gni_label gni_label_make(gni_arena *arena, const char *name, const char *id)
{
    gni_label by_id = label_of(arena, shorten(arena, id, true));
    if (name == NULL || name[0] == '\0')
        return by_id;
    gni_label by_name = label_of(arena, shorten(arena, name, false));
    if (!is_indexed_symbol(&by_id) || strchr(id, '_') == NULL || by_name.symbol || by_name.subscript[0] != '\0')
        return by_name;
    gni_label_append(arena, &by_id, by_name.base);
    return by_id;
}

gni_label gni_label_by_id(gni_arena *arena, const char *name, const char *id)
{
    gni_label label = label_of(arena, gni_arena_string(arena, id));
    const char *words = name != NULL && name[0] != '\0' && strcmp(name, id) != 0 ? shorten(arena, name, false) : NULL;
    if (words != NULL)
        gni_label_append(arena, &label, words);
    return label;
}

gni_box gni_label_box(const gni_label *label)
{
    return (gni_box){label->at.x - label->width / 2, label->at.y - GNI_LABEL_ASCENT, label->at.x + label->width / 2,
                     label->at.y + GNI_LABEL_DESCENT};
}

gn_point gni_label_above_circle(const gni_circle *circle)
{
    return (gn_point){circle->at.x, circle->at.y - GNI_PLACE_RADIUS - GNI_LABEL_DESCENT - 2};
}

gn_point gni_label_above_bar(const gni_bar *bar)
{
    return (gn_point){bar->x, bar->top - GNI_TRIANGLE_HEIGHT - GNI_LABEL_DESCENT - 2};
}

const char *gni_function_text(const gn_function *function, const char *absent)
{
    if (function->script != NULL && function->script[0] != '\0')
        return function->script;
    return gn_function_is_callback(function) ? "C function" : absent;
}
