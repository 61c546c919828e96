/* Choosing the reader for a file. */
#include "base/error.h"
#include "base/text.h"
#include "mpi_patterns/collectives/choice.h"
#include "mpi_patterns/formats/formats.h"

#include <gnet/mpi/profile.h>
#include <gnet/mpi/record.h>

#include <stdlib.h>
#include <string.h>

typedef enum format { GOAL, TRACE, TRACE_LIST, JOB_LIST } format;

static bool starts_with(const char *at, const char *word)
{
    return strncasecmp(at, word, strlen(word)) == 0;
}

/* SimGrid's lists of jobs have "NAME TRACE_FILE RANKS START ...", and a batch system's logs have only numbers. */
static bool is_job(const char *line)
{
    char text[512], second[256], third[32], fourth[32];
    snprintf(text, sizeof text, "%.*s", (int)strcspn(line, "#\n"), line);
    bool has_numbers = sscanf(text, "%*s %255s %31[-0-9]%*[ \t]%31[-0-9.]", second, third, fourth) == 3;
    return *line == ';' || (has_numbers && (gnmpii_is_digit(*second) || strpbrk(second, "./") != NULL));
}

/* By the first line that is neither blank nor a '#' comment. */
static format recognise(const gnmpii_lines *lines)
{
    for (const char *at = lines->begin; at < lines->end; at = strchr(at, '\n') + 1) {
        at = gnmpii_skip_blanks(at);
        if (*at == '\n' || *at == '#')
            continue;
        if (starts_with(at, "num_ranks") || starts_with(at, "rank ") || starts_with(at, "//") || starts_with(at, "/*"))
            return GOAL;
        if (is_job(at))
            return JOB_LIST;
        const char *after = at + strspn(at, "0123456789");
        return after > at && (*after == ' ' || *after == '\t') ? TRACE : TRACE_LIST;
    }
    return GOAL;
}

static gn_status read_any(gnmpii_lines *lines, const char *algorithms, gnmpi_schedule **out, gn_error *error)
{
    format found = recognise(lines);
    if (found == JOB_LIST)
        return gni_fail_at(error, GN_ERR_MODEL, (gn_origin){.file = lines->name},
                           "this looks like a list of jobs, not the trace of an MPI program; open one job's trace");
    if (found != GOAL)
        return gnmpii_read_trace(lines, found == TRACE_LIST, algorithms, out, error);
    if (algorithms != NULL)
        return gni_fail_at(error, GN_ERR_ARGUMENT, (gn_origin){.file = lines->name},
                           "GOAL text has no collectives, so no algorithm or library can be chosen for it");
    return gnmpii_read_goal(lines, out, error);
}

static gn_status read_recording(const char *path, const char *algorithms, gn_reporter reporter, gnmpi_schedule **out,
                                gn_error *error)
{
    gnmpi_recording *recording;
    gn_status status = gnmpi_recording_read(path, &recording, error);
    if (status == GN_OK)
        gnmpi_recording_warn(recording, reporter);
    status = status ? status : gnmpi_recording_schedule(recording, algorithms, out, error);
    gnmpi_recording_destroy(recording);
    return status;
}

static gn_status read_path(const char *path, const char *algorithms, const gnmpi_reading *how, gnmpi_schedule **out,
                           gn_error *error)
{
    if (path != NULL && (gnmpi_is_recording(path) || strstr(path, ".json") != NULL) && gnmpi_is_profile(path))
        return gni_fail_at(error, GN_ERR_MODEL, (gn_origin){.file = path},
                           "holds JSON, not a schedule; a PyTorch trace cannot be replayed, but 'gnrun overlap' "
                           "measures it");
    if (gnmpi_is_recording(path))
        return read_recording(path, algorithms, how->reporter, out, error);
    gnmpii_lines lines;
    gn_status status = gnmpii_open_lines(&lines, path, error);
    if (status == GN_OK)
        status = read_any(&lines, algorithms, out, error);
    gnmpii_close_lines(&lines);
    return status;
}

gn_status gnmpi_read_schedule_as(const char *path, const gnmpi_reading *how, gnmpi_schedule **out, gn_error *error)
{
    *out = NULL;
    if (how->library == NULL)
        return read_path(path, how->algorithms, how, out, error);
    gnmpii_library library;
    gn_status status = gnmpii_find_library(how->library, &library, error);
    if (status != GN_OK)
        return status;
    gni_text choices = {0};
    gni_text_printf(&choices, "%s,library=%s", how->algorithms != NULL ? how->algorithms : "", how->library);
    status = choices.failed ? gni_fail_memory(error) : read_path(path, choices.items, how, out, error);
    free(choices.items);
    return status;
}

gn_status gnmpi_read_schedule_using(const char *path, const char *algorithms, gnmpi_schedule **out, gn_error *error)
{
    return gnmpi_read_schedule_as(path, &(gnmpi_reading){.algorithms = algorithms}, out, error);
}

gn_status gnmpi_read_schedule(const char *path, gnmpi_schedule **out, gn_error *error)
{
    return gnmpi_read_schedule_using(path, NULL, out, error);
}

gn_status gnmpi_read_goal(FILE *stream, const char *name, gnmpi_schedule **out, gn_error *error)
{
    *out = NULL;
    gnmpii_lines lines = {.stream = stream, .name = name != NULL ? name : "GOAL text"};
    gn_status status = gnmpii_next_lines(&lines, 1, error);
    if (status == GN_OK)
        status = gnmpii_read_goal(&lines, out, error);
    free(lines.buffer);
    return status;
}
