#include "gn/io/xgn/ids.h"

#include "base/utf8.h"

#include <stdio.h>
#include <stdlib.h>

#define SEPARATORS XML_SPACE ","

enum { MAX_DIGITS = 9, MAX_RANGE_BYTES = 200 };

/** Ids that differ only in a number. */
typedef struct range {
    xml_span prefix;
    const char *suffix;
    long first, last;
    int width; /* As in p01..p12. */
} range;

static bool is_digit(char character)
{
    return character >= '0' && character <= '9';
}

/* `last` may be numbered -1, so that `w0..w{n - 1}` can be empty. */
static bool find_range(const char *first, const char *last, range *out)
{
    size_t start = 0;
    while (first[start] != '\0' && first[start] == last[start])
        start++;
    if (first[start] == '\0' && last[start] == '\0')
        while (start > 0 && !is_digit(first[start - 1]))
            start--;
    while (start > 0 && is_digit(first[start - 1]))
        start--;
    if (!is_digit(first[start]) || !is_digit(last[start + (last[start] == '-')]))
        return false;
    char *suffix, *last_suffix;
    *out = (range){.prefix = {first, first + start}};
    out->first = strtol(first + start, &suffix, 10);
    out->last = strtol(last + start, &last_suffix, 10);
    out->suffix = suffix;
    out->width = first[start] == '0' ? (int)(suffix - first - (long)start) : 0;
    return strcmp(suffix, last_suffix) == 0 && suffix - out->prefix.end <= MAX_DIGITS &&
           last_suffix - (last + start) <= MAX_DIGITS && strlen(first) <= MAX_RANGE_BYTES;
}

typedef struct member {
    char id[MAX_RANGE_BYTES + MAX_DIGITS + 1];
} member;

static member member_of(const range *ids, long number)
{
    member made;
    snprintf(made.id, sizeof made.id, "%.*s%0*ld%s", (int)xml_size(ids->prefix), ids->prefix.at, ids->width, number,
             ids->suffix);
    return made;
}

static void add(gni_arena *arena, xgn_strings *ids, const char *id)
{
    arena->failed |= id == NULL || !GNI_PUSH(*ids, id);
}

static bool add_range(gni_arena *arena, const char *item, const char *dots, xgn_strings *ids)
{
    const char *first = gni_arena_substring(arena, item, (size_t)(dots - item));
    range found;
    if (first == NULL || !find_range(first, dots + strlen(".."), &found) || found.last < found.first - 1 ||
        found.last - found.first + (long)ids->count >= XGN_MAX_IDS)
        return false;
    for (long number = found.first; number <= found.last && !arena->failed; number++)
        add(arena, ids, gni_arena_string(arena, member_of(&found, number).id));
    return true;
}

static const char *end_of_item(const char *at)
{
    for (int depth = 0; *at != '\0' && (depth > 0 || strchr(SEPARATORS, *at) == NULL); at++)
        depth += (*at == '{') - (*at == '}');
    return at;
}

const char *gni_xgn_read_ids(gni_arena *arena, const char *list, xgn_strings *ids)
{
    const char *wrong = NULL;
    for (const char *end; *(list += strspn(list, SEPARATORS)) != '\0'; list = end) {
        end = end_of_item(list);
        const char *item = gni_arena_substring(arena, list, (size_t)(end - list));
        const char *dots = item != NULL ? strstr(item, "..") : NULL;
        if (dots == NULL)
            add(arena, ids, item);
        else if (!add_range(arena, item, dots, ids) && wrong == NULL)
            wrong = item;
    }
    return wrong;
}

static bool is_in_range(xml_span item, const char *id)
{
    char first[2 * sizeof(member)];
    snprintf(first, sizeof first, "%.*s", (int)xml_size(item), item.at);
    char *dots = strstr(first, "..");
    if (dots == NULL)
        return false;
    *dots = '\0';
    range found;
    if (!find_range(first, dots + strlen(".."), &found) || strlen(id) < xml_size(found.prefix))
        return false;
    long number = strtol(id + xml_size(found.prefix), NULL, 10);
    return number >= found.first && number <= found.last && strcmp(member_of(&found, number).id, id) == 0;
}

bool gni_xgn_lists(const char *list, const char *id)
{
    for (const char *end; *(list += strspn(list, SEPARATORS)) != '\0'; list = end) {
        end = end_of_item(list);
        if ((xml_starts_with(list, id) && list + strlen(id) == end) || is_in_range((xml_span){list, end}, id))
            return true;
    }
    return false;
}

static size_t length_of_run(const char *const *ids, size_t count)
{
    range run;
    if (count < 3 || strchr(ids[0], '{') != NULL || !find_range(ids[0], ids[1], &run))
        return 1;
    size_t length = 1;
    while (length < count && strcmp(ids[length], member_of(&run, run.first + (long)length).id) == 0)
        length++;
    return length >= 3 && find_range(ids[0], ids[length - 1], &run) ? length : 1;
}

void gni_xgn_write_ids(gni_text *out, const char *const *ids, size_t count, const char *separator)
{
    for (size_t i = 0, length; i < count; i += length) {
        length = length_of_run(ids + i, count - i);
        gni_text_add(out, i > 0 ? separator : "");
        gni_text_add(out, ids[i]);
        if (length > 1)
            gni_text_printf(out, "..%s", ids[i + length - 1]);
    }
}

bool gni_xgn_can_list(const char *id)
{
    for (const char *at = id; *at != '\0'; at++)
        if (gni_utf8_space(at) > 0 || xml_starts_with(at, "\xE2\x94") || xml_starts_with(at, "\xE2\x95")) /* │ ═ */
            return false;
    const char *brace = strpbrk(id, "{}"), *next = brace != NULL ? strpbrk(brace + 1, "{}") : NULL;
    bool is_paired = brace == NULL || (*brace == '{' && next != NULL && *next == '}' && !strpbrk(next + 1, "{}"));
    /* Those that start with these could be taken for a ruled line or for Markdown. */
    return is_paired && strchr("-+:_*.", id[0]) == NULL && !xml_starts_with(id, "—") &&
           strpbrk(id, SEPARATORS "|\\\"'`=") == NULL && strstr(id, "..") == NULL && id[strlen(id) - 1] != '.';
}
