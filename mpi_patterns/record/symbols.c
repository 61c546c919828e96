/* Asking addr2line for the routines and lines of addresses, and writing lines.json. */
#include "base/output.h"
#include "base/process.h"
#include "base/quote.h"
#include "mpi_patterns/record/files.h"
#include "mpi_patterns/record/lines.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static size_t module_length(const char *address)
{
    return (size_t)(strrchr(address, '+') - address);
}

static int by_text(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

static bool read_line(FILE *answers, char **line, size_t *room)
{
    if (getline(line, room, answers) <= 0)
        return false;
    (*line)[strcspn(*line, "\n")] = '\0';
    return true;
}

/* addr2line demangles C++, but not gfortran's __MODULE_MOD_ROUTINE. */
static const char *demangled(char *routine)
{
    char *joint = strncmp(routine, "__", 2) == 0 ? strstr(routine + 2, "_MOD_") : NULL;
    if (joint == NULL)
        return strcmp(routine, "??") != 0 ? routine : "";
    const char *name = joint + strlen("_MOD_");
    joint[0] = joint[1] = ':';
    memmove(joint + 2, name, strlen(name) + 1);
    return routine + 2;
}

static void add_frame(gni_text *json, char *routine, char *place, bool has_symbol)
{
    gni_text_add(json, "{\"routine\": ");
    gni_text_add_json(json, has_symbol || strncmp(place, "??", 2) != 0 ? demangled(routine) : "");
    char *colon = strrchr(place, ':'), *end = NULL;
    /* After link-time optimisation it may know the line but not the file, which would merge different sites. */
    if (colon != NULL && strtol(colon + 1, &end, 10) > 0 && strstr(place, "<artificial>") == NULL) {
        *end = '\0'; /* Without "(discriminator 2)". */
        gni_text_add(json, ", \"line\": ");
        gni_text_add_json(json, place);
    }
    gni_text_add(json, "}");
}

/* An answer is its address, and then a line with a routine and one with a place for each frame. */
static void add_answers(gni_text *json, const char *const *addresses, const bool *have_symbols, size_t count,
                        FILE *answers)
{
    char *routine = NULL, *place = NULL;
    size_t routine_room = 0, place_room = 0;
    rewind(answers);
    bool more = read_line(answers, &routine, &routine_room);
    for (size_t i = 0; i < count && more; i++) {
        gni_text_add(json, json->count > 1 ? ",\n  " : "\n  ");
        gni_text_add_json(json, addresses[i]);
        gni_text_add(json, ": [");
        for (const char *separator = ""; (more = read_line(answers, &routine, &routine_room)) &&
                                         strncmp(routine, "0x", 2) != 0 && read_line(answers, &place, &place_room);
             separator = ", ") {
            gni_text_add(json, separator);
            add_frame(json, routine, place, have_symbols[i]);
        }
        gni_text_add(json, "]");
    }
    free(routine);
    free(place);
}

/* Where a function's symbol was stripped, addr2line names the one before it. nm tells where each ends. */
static bool find_symbols(char *module, const char *const *addresses, bool *have_symbols, size_t count, FILE *input)
{
    FILE *symbols = tmpfile();
    uint64_t *offsets = calloc(count + 1, sizeof *offsets);
    bool listed =
        symbols != NULL && offsets != NULL &&
        gni_run_filter((char *[]){"nm", "--print-size", "--no-sort", module, NULL}, input, symbols) &&
        gni_run_filter((char *[]){"nm", "--print-size", "--no-sort", "--dynamic", module, NULL}, input, symbols) &&
        fseek(symbols, 0, SEEK_SET) == 0;
    for (size_t i = 0; listed && i < count; i++)
        offsets[i] = strtoull(strrchr(addresses[i], '+') + 1, NULL, 16);
    char *line = NULL, *rest;
    for (size_t room = 0; listed && read_line(symbols, &line, &room);) {
        uint64_t begin = strtoull(line, &rest, 16), size = strtoull(rest, NULL, 16);
        for (size_t i = 0; i < count; i++)
            have_symbols[i] |= offsets[i] - begin < size;
    }
    free(line);
    free(offsets);
    if (symbols != NULL)
        fclose(symbols);
    return listed;
}

/* The addresses are all in one module. */
static bool look_up(gni_text *json, const char *const *addresses, size_t count)
{
    gnmpii_path module;
    size_t length = module_length(addresses[0]);
    snprintf(module.text, sizeof module.text, "%.*s", (int)length, addresses[0]);
    if (access(module.text, R_OK) != 0)
        return true;
    FILE *questions = tmpfile(), *answers = tmpfile();
    bool *have_symbols = calloc(count + 1, sizeof *have_symbols);
    bool answered = questions != NULL && answers != NULL && have_symbols != NULL;
    for (size_t i = 0; answered && i < count; i++)
        fprintf(questions, "%s\n", addresses[i] + length + 1);
    char *command[] = {"addr2line", "--addresses", "--functions", "--demangle", "--inlines", "-e", module.text, NULL};
    answered = answered && gni_run_filter(command, questions, answers) &&
               find_symbols(module.text, addresses, have_symbols, count, questions);
    if (answered)
        add_answers(json, addresses, have_symbols, count, answers);
    free(have_symbols);
    if (questions != NULL)
        fclose(questions);
    if (answers != NULL)
        fclose(answers);
    return answered;
}

static size_t sort_distinct(const char **addresses, size_t count)
{
    qsort(addresses, count, sizeof *addresses, by_text);
    size_t distinct = 0;
    for (size_t i = 0; i < count; i++)
        if (distinct == 0 || strcmp(addresses[i], addresses[distinct - 1]) != 0)
            addresses[distinct++] = addresses[i];
    return distinct;
}

static bool look_up_all(gni_text *json, const char *const *sorted, size_t count)
{
    bool answered = true;
    for (size_t first = 0, end = 0; first < count && answered; first = end) {
        size_t length = module_length(sorted[first]);
        while (end < count && module_length(sorted[end]) == length && strncmp(sorted[end], sorted[first], length) == 0)
            end++;
        answered = look_up(json, sorted + first, end - first);
    }
    return answered;
}

gn_status gnmpii_lines_look_up(const char *const *addresses, size_t count, gni_text *json, gn_error *error)
{
    const char **sorted = calloc(count + 1, sizeof *sorted);
    if (sorted == NULL)
        return gni_fail_memory(error);
    for (size_t i = 0; i < count; i++)
        sorted[i] = addresses[i];
    gni_text_add(json, "{");
    bool answered = look_up_all(json, sorted, sort_distinct(sorted, count));
    gni_text_add(json, "\n}\n");
    free(sorted);
    if (!answered)
        return gni_fail(error, GN_ERR_FILE,
                        "call sites have no lines, since addr2line or nm could not be run (Debian: binutils)");
    return json->failed ? gni_fail_memory(error) : GN_OK;
}

gn_status gnmpii_lines_save(const char *const *addresses, size_t count, const char *folder, gn_error *error)
{
    if (gnmpii_exists_in(folder, GNMPII_LINES_FILE))
        return GN_OK;
    gni_text json = {0};
    gn_status status = gnmpii_lines_look_up(addresses, count, &json, error);
    status = status ? status : gni_output_save(gnmpii_path_in(folder, GNMPII_LINES_FILE).text, &json, error);
    free(json.items);
    return status;
}
