/* The source lines of call sites: lines.json, an object from "MODULE+0xADDRESS" to "FILE:LINE". */
#include "base/error.h"
#include "base/json.h"
#include "base/output.h"
#include "base/process.h"
#include "base/quote.h"
#include "mpi_patterns/record/files.h"
#include "mpi_patterns/record/recording.h"

#include <cJSON.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define LINES_FILE "%s/" GNMPII_LINES_FILE

enum { MAX_FILE_SIZE = 1 << 28 };

/* 0 unless the text ends in ":LINE". */
static int line_in(const char *place)
{
    const char *colon = strrchr(place, ':');
    long line = colon != NULL ? strtol(colon + 1, NULL, 10) : 0;
    return line > 0 && line <= INT_MAX ? (int)line : 0;
}

static bool add_line(gnmpii_loader *loader, const char *address, const char *place)
{
    gni_arena *memory = &loader->recording->memory;
    const char *key = gni_arena_string(memory, address);
    gn_origin origin = {gni_arena_substring(memory, place, (size_t)(strrchr(place, ':') - place)), line_in(place)};
    return !memory->failed && gni_map_set(&loader->line_numbers, key, strlen(key), (uint32_t)loader->lines.count) &&
           GNI_PUSH(loader->lines, origin);
}

static gn_status use_lines(gnmpii_loader *loader, const cJSON *lines, const char *path, gn_error *error)
{
    bool valid = cJSON_IsObject(lines);
    for (const cJSON *line = valid ? lines->child : NULL; line != NULL && valid; line = line->next) {
        valid = cJSON_IsString(line) && line_in(line->valuestring) > 0;
        if (valid && !add_line(loader, line->string, line->valuestring))
            return gni_fail_memory(error);
    }
    return valid
               ? GN_OK
               : gni_fail_at(error, GN_ERR_MODEL, (gn_origin){.file = path},
                             "this is not a JSON object of \"FILE:LINE\" texts; the recording can be read without it");
}

gn_status gnmpii_read_lines(gnmpii_loader *loader, const char *folder, gn_error *error)
{
    char path[PATH_MAX];
    snprintf(path, sizeof path, LINES_FILE, folder);
    if (access(path, F_OK) != 0)
        return GN_OK;
    gni_text text = {0};
    gn_status status = gni_text_read_file(&text, path, MAX_FILE_SIZE, error);
    gni_parsed_json lines = gni_parse_json(gni_text_string(&text), status == GN_OK ? text.count : 0);
    if (status == GN_OK)
        status = lines.out_of_memory ? gni_fail_memory(error) : use_lines(loader, lines.root, path, error);
    cJSON_Delete(lines.root);
    free(text.items);
    return status;
}

/* Finding them */

static size_t module_length(const char *address)
{
    return (size_t)(strrchr(address, '+') - address);
}

static int by_text(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

static void add_answers(gni_text *json, const char *const *addresses, size_t count, FILE *answers)
{
    char place[PATH_MAX + 64];
    rewind(answers);
    for (size_t i = 0; i < count && fgets(place, sizeof place, answers) != NULL; i++) {
        int line = line_in(place);
        /* After link-time optimisation it may know the line but not the file, which would merge different sites. */
        if (line == 0 || strstr(place, "<artificial>") != NULL)
            continue;
        char *colon = strrchr(place, ':');
        snprintf(colon, sizeof place - (size_t)(colon - place), ":%d", line); /* Without "(discriminator 2)". */
        gni_text_add(json, json->count > 1 ? ",\n  " : "\n  ");
        gni_text_add_json(json, addresses[i]);
        gni_text_add(json, ": ");
        gni_text_add_json(json, place);
    }
}

/* The addresses are all in one module. */
static bool look_up(gni_text *json, const char *const *addresses, size_t count)
{
    char module[PATH_MAX];
    size_t length = module_length(addresses[0]);
    snprintf(module, sizeof module, "%.*s", (int)length, addresses[0]);
    if (access(module, R_OK) != 0)
        return true;
    FILE *questions = tmpfile(), *answers = tmpfile();
    bool answered = questions != NULL && answers != NULL;
    for (size_t i = 0; answered && i < count; i++)
        fprintf(questions, "%s\n", addresses[i] + length + 1);
    answered = answered && gni_run_filter((char *[]){"addr2line", "-e", module, NULL}, questions, answers);
    if (answered)
        add_answers(json, addresses, count, answers);
    if (questions != NULL)
        fclose(questions);
    if (answers != NULL)
        fclose(answers);
    return answered;
}

static bool look_up_all(gni_text *json, const char **addresses, size_t count)
{
    qsort(addresses, count, sizeof *addresses, by_text);
    bool answered = true;
    for (size_t first = 0, end = 0; first < count && answered; first = end) {
        size_t length = module_length(addresses[first]);
        while (end < count && module_length(addresses[end]) == length &&
               strncmp(addresses[end], addresses[first], length) == 0)
            end++;
        answered = look_up(json, addresses + first, end - first);
    }
    return answered;
}

static gn_status save_lines(const gnmpi_recording *recording, const char *path, gn_error *error)
{
    const char **addresses = calloc(recording->sites.count + 1, sizeof *addresses);
    if (addresses == NULL)
        return gni_fail_memory(error);
    size_t count = 0;
    for (size_t i = 0; i < recording->sites.count; i++)
        if (recording->sites.items[i].origin.line == 0)
            addresses[count++] = recording->sites.items[i].origin.file;
    gni_text json = {0};
    gni_text_add(&json, "{");
    bool answered = look_up_all(&json, addresses, count);
    gni_text_add(&json, "\n}\n");
    gn_status status = answered ? gni_output_save(path, &json, error)
                                : gni_fail(error, GN_ERR_FILE,
                                           "call sites have no lines, since addr2line could not "
                                           "be run (Debian: binutils)");
    free(json.items);
    free(addresses);
    return status;
}

gn_status gnmpi_recording_save_lines(const gnmpi_recording *recording, const char *folder, gn_error *error)
{
    char path[PATH_MAX];
    snprintf(path, sizeof path, LINES_FILE, folder);
    return access(path, F_OK) == 0 ? GN_OK : save_lines(recording, path, error);
}
