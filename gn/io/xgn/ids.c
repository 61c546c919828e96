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

/* `last` may be one step before `first`, so that a range can be empty. */
static bool add_range(gni_arena *arena, const char *first, const char *last, long step, xgn_strings *ids)
{
    range found;
    if (first == NULL || last == NULL || !find_range(first, last, &found) || found.last < found.first - step ||
        (found.last - found.first) % step != 0 || (found.last - found.first) / step + (long)ids->count >= XGN_MAX_IDS)
        return false;
    for (long number = found.first; number <= found.last && !arena->failed; number += step)
        add(arena, ids, gni_arena_string(arena, member_of(&found, number).id));
    return true;
}

/* As in `l1, ..., l5`; or in `l1, l3, ..., l9`, where the two ids before the dots give the step. */
static bool continue_to(gni_arena *arena, const char *last, size_t listed, xgn_strings *ids)
{
    if (listed == 0)
        return false;
    const char *first = ids->items[--ids->count];
    range lead;
    bool has_step = listed > 1 && find_range(ids->items[ids->count - 1], first, &lead) && lead.last > lead.first;
    return add_range(arena, first, last, has_step ? lead.last - lead.first : 1, ids);
}

static bool is_ellipsis(const char *item)
{
    return strcmp(item, "...") == 0 || strcmp(item, "…") == 0;
}

static const char *end_of_item(const char *at)
{
    for (int depth = 0; *at != '\0' && (depth > 0 || strchr(SEPARATORS, *at) == NULL); at++)
        depth += (*at == '{') - (*at == '}');
    return at;
}

/* NULL at the end of the list, or without memory. */
static const char *next_item(gni_arena *arena, const char **list)
{
    const char *start = *list + strspn(*list, SEPARATORS);
    *list = end_of_item(start);
    return *start != '\0' ? gni_arena_substring(arena, start, (size_t)(*list - start)) : NULL;
}

const char *gni_xgn_read_ids(gni_arena *arena, const char *list, xgn_strings *ids)
{
    const char *wrong = NULL, *whole = list;
    size_t listed = 0; /* The plain ids just before. */
    for (const char *item; (item = next_item(arena, &list)) != NULL && !arena->failed;) {
        const char *dots = strstr(item, "..");
        bool is_plain = dots == NULL && !is_ellipsis(item);
        bool is_right = true;
        if (is_plain)
            add(arena, ids, item);
        else if (is_ellipsis(item))
            is_right = continue_to(arena, next_item(arena, &list), listed, ids);
        else
            is_right =
                add_range(arena, gni_arena_substring(arena, item, (size_t)(dots - item)), dots + strlen(".."), 1, ids);
        if (!is_right && wrong == NULL)
            wrong = is_ellipsis(item) ? whole : item;
        listed = is_plain ? listed + 1 : 0;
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

static bool lists_when_read(const char *list, const char *id)
{
    gni_arena arena = {0};
    xgn_strings ids = {0};
    gni_xgn_read_ids(&arena, list, &ids);
    bool found = false;
    for (size_t i = 0; i < ids.count && !found; i++)
        found = strcmp(ids.items[i], id) == 0;
    free(ids.items);
    gni_arena_release(&arena);
    return found;
}

bool gni_xgn_lists(const char *list, const char *id)
{
    if (strstr(list, "...") != NULL || strstr(list, "…") != NULL)
        return lists_when_read(list, id);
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
    return is_paired && strchr("-+:_*.$;", id[0]) == NULL && !xml_starts_with(id, "—") && !is_ellipsis(id) &&
           strpbrk(id, SEPARATORS "|\\\"'`=") == NULL && strstr(id, "..") == NULL && id[strlen(id) - 1] != '.';
}
