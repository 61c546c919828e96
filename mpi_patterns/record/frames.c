/* Reading lines.json: an object from addresses to lists of frames, innermost first, or to one "FILE:LINE". */
#include "base/json.h"
#include "base/text.h"
#include "mpi_patterns/record/files.h"
#include "mpi_patterns/record/lines.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { MAX_FILE_SIZE = 1 << 28 };

static bool read_place(const cJSON *place, gni_arena *memory, gn_origin *out)
{
    const char *text = cJSON_GetStringValue(place), *colon = text != NULL ? strrchr(text, ':') : NULL;
    long line = colon != NULL ? strtol(colon + 1, NULL, 10) : 0;
    if (line <= 0 || line > INT_MAX)
        return false;
    *out = (gn_origin){gni_arena_substring(memory, text, (size_t)(colon - text)), (int)line};
    return true;
}

/* NULL if it is malformed, or without memory. */
static gnmpii_frame *read_frame(const cJSON *json, const char *address, gni_arena *memory)
{
    const cJSON *place = cJSON_IsObject(json) ? cJSON_GetObjectItem(json, "line") : json;
    const char *routine = cJSON_GetStringValue(cJSON_GetObjectItem(json, "routine"));
    gnmpii_frame frame = {gni_arena_string(memory, routine != NULL ? routine : ""), {.file = address}, NULL};
    return place == NULL || read_place(place, memory, &frame.origin) ? gni_arena_copy(memory, &frame, 1, sizeof frame)
                                                                     : NULL;
}

static const gnmpii_frame *read_frames(const cJSON *json, const char *address, gni_arena *memory)
{
    if (!cJSON_IsArray(json))
        return read_frame(json, address, memory);
    const gnmpii_frame *first = NULL, **link = &first;
    for (const cJSON *each = json->child; each != NULL; each = each->next) {
        gnmpii_frame *frame = read_frame(each, address, memory);
        if (frame == NULL)
            return NULL;
        *link = frame;
        link = &frame->caller;
    }
    return first;
}

static gn_status use_json(gnmpii_lines *lines, const cJSON *json, const char *path, gni_arena *memory, gn_error *error)
{
    bool valid = cJSON_IsObject(json);
    for (const cJSON *each = valid ? json->child : NULL; each != NULL && valid; each = each->next) {
        const char *address = gni_arena_string(memory, each->string);
        const gnmpii_frame *frames = read_frames(each, address, memory);
        if (memory->failed || !gni_map_set(&lines->numbers, address, strlen(address), (uint32_t)lines->frames.count) ||
            !GNI_PUSH(lines->frames, frames))
            return gni_fail_memory(error);
        valid = frames != NULL;
    }
    return valid
               ? GN_OK
               : gni_fail_at(error, GN_ERR_MODEL, (gn_origin){.file = path},
                             "this is not a JSON object of \"FILE:LINE\" places; the recording can be read without it");
}

gn_status gnmpii_lines_parse(gnmpii_lines *lines, gni_text *text, const char *path, gni_arena *memory, gn_error *error)
{
    gni_parsed_json json = gni_parse_json(gni_text_string(text), text->count);
    gn_status status = json.out_of_memory ? gni_fail_memory(error) : use_json(lines, json.root, path, memory, error);
    cJSON_Delete(json.root);
    return status;
}

gn_status gnmpii_lines_read(gnmpii_lines *lines, const char *folder, gni_arena *memory, gn_error *error)
{
    gnmpii_path path = gnmpii_path_in(folder, GNMPII_LINES_FILE);
    if (access(path.text, F_OK) != 0)
        return GN_OK;
    gni_text text = {0};
    gn_status status = gni_text_read_file(&text, path.text, MAX_FILE_SIZE, error);
    status = status ? status : gnmpii_lines_parse(lines, &text, path.text, memory, error);
    free(text.items);
    return status;
}

const gnmpii_frame *gnmpii_lines_find(const gnmpii_lines *lines, const char *address)
{
    uint32_t number = gni_map_find(&lines->numbers, address, strlen(address));
    return number != GNI_NOT_FOUND ? lines->frames.items[number] : NULL;
}

void gnmpii_lines_release(gnmpii_lines *lines)
{
    free(lines->frames.items);
    gni_map_release(&lines->numbers);
}
