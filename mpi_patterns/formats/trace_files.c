/* Gathering each rank's lines from a trace, or from the traces that a list names. */
#include "base/arena.h"
#include "base/array.h"
#include "base/error.h"
#include "base/map.h"
#include "base/text.h"
#include "mpi_patterns/formats/formats.h"
#include "mpi_patterns/formats/trace.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { MOST_LINES = 2 * GNMPI_MAX_OPERATIONS };

typedef struct trace_file {
    const char *path;
    size_t end; /* Of its lines. */
} trace_file;

typedef struct trace {
    const char *name;
    gni_text text;
    GNI_ARRAY(gnmpii_trace_line) lines;
    GNI_ARRAY(trace_file) files;
    gni_map listed;
    gni_arena paths;
    int ranks;
} trace;

/* Gets a line without the blanks around it. */
typedef gn_status line_reader(trace *all, const char *begin, const char *end, gn_origin origin, gn_error *error);

static gn_status read_lines(trace *all, gnmpii_lines *lines, line_reader *read_line, gn_error *error)
{
    gn_origin origin = {lines->name, 1};
    gn_status status = GN_OK;
    while (status == GN_OK && lines->begin < lines->end) {
        for (const char *at = lines->begin; status == GN_OK && at < lines->end; origin.line++) {
            const char *begin = gnmpii_skip_blanks(at), *end = strchr(begin, '\n');
            for (at = end + 1; end > begin && gnmpii_is_blank(end[-1]);)
                end--;
            if (begin < end && *begin != '#')
                status = read_line(all, begin, end, origin, error);
        }
        if (status == GN_OK)
            status = gnmpii_next_lines(lines, origin.line, error);
    }
    return status;
}

static int shown_length(const char *begin, const char *end)
{
    return end - begin < 200 ? (int)(end - begin) : 200;
}

static gn_status keep_action(trace *all, const char *begin, const char *end, gn_origin origin, gn_error *error)
{
    const char *at = begin;
    int rank = 0;
    for (; gnmpii_is_digit(*at) && rank < GNMPI_MAX_RANKS; at++)
        rank = 10 * rank + (*at - '0');
    if (rank >= GNMPI_MAX_RANKS)
        return gni_fail_at(error, GN_ERR_LIMIT, origin, "the rank is out of range (0 to %d)", GNMPI_MAX_RANKS - 1);
    if (at == begin || at == end || !gnmpii_is_blank(*at))
        return gni_fail_at(error, GN_ERR_MODEL, origin, "expected a rank and an action, not '%.*s'",
                           shown_length(begin, end), begin);
    if (all->lines.count == MOST_LINES)
        return gni_fail_at(error, GN_ERR_LIMIT, origin, "a trace may have at most %d actions", MOST_LINES);
    if (rank >= all->ranks)
        all->ranks = rank + 1;
    gnmpii_trace_line line = {all->text.count, origin.line, rank};
    at = gnmpii_skip_blanks(at);
    gni_text_append(&all->text, at, (size_t)(strchr(end, '\n') + 1 - at));
    return !all->text.failed && GNI_PUSH(all->lines, line) ? GN_OK : gni_fail_memory(error);
}

static gn_status keep_file(trace *all, gnmpii_lines *lines, gn_error *error)
{
    size_t before = all->lines.count;
    gn_status status = read_lines(all, lines, keep_action, error);
    if (status != GN_OK)
        return status;
    if (all->lines.count == before)
        return gni_fail_at(error, GN_ERR_MODEL, (gn_origin){.file = lines->name}, "the trace has no actions");
    return GNI_PUSH(all->files, (trace_file){lines->name, all->lines.count}) ? GN_OK : gni_fail_memory(error);
}

/* Beside the list if it is there, and otherwise as it stands, which is how SimGrid takes it. NULL without memory. */
static const char *locate(trace *all, const char *name, size_t length)
{
    const char *slash = strrchr(all->name, '/');
    size_t folder = slash != NULL && *name != '/' ? (size_t)(slash + 1 - all->name) : 0;
    char *path = gni_arena_alloc(&all->paths, folder + length + 1, 1);
    if (path == NULL)
        return NULL;
    memcpy(mempcpy(path, all->name, folder), name, length);
    for (char *at = path + folder; (at = strchr(at, '\\')) != NULL;)
        *at = '/';
    return access(path, F_OK) == 0 ? path : path + folder;
}

static gn_status keep_listed_file(trace *all, const char *begin, const char *end, gn_origin origin, gn_error *error)
{
    const char *path = locate(all, begin, (size_t)(end - begin));
    if (path == NULL)
        return gni_fail_memory(error);
    if (access(path, F_OK) != 0)
        return gni_fail_at(error, GN_ERR_MODEL, origin,
                           all->files.count > 0 ? "the trace '%.*s' does not exist"
                                                : "expected 'num_ranks' (GOAL), a rank and an action (a SimGrid trace) "
                                                  "or the name of an existing trace, not '%.*s'",
                           shown_length(begin, end), begin);
    /* A list may name one shared trace once for each rank. */
    if (gni_map_find(&all->listed, path, strlen(path)) != GNI_NOT_FOUND)
        return GN_OK;
    if (!gni_map_set(&all->listed, path, strlen(path), 0))
        return gni_fail_memory(error);
    gnmpii_lines lines;
    gn_status status = gnmpii_open_lines(&lines, path, error);
    if (status == GN_OK)
        status = keep_file(all, &lines, error);
    gnmpii_close_lines(&lines);
    return status;
}

/* `ranks` has room for `room` of them. If that is not all, one of those has no line. */
static gn_status count_lines(const trace *all, gnmpii_rank_lines *ranks, int room, gn_error *error)
{
    const trace_file *file = all->files.items;
    for (size_t i = 0; i < all->lines.count; i++) {
        gnmpii_trace_line line = all->lines.items[i];
        file += i == file->end;
        if (line.rank >= room)
            continue;
        gnmpii_rank_lines *own = &ranks[line.rank];
        if (own->count++ > 0 && own->path != file->path)
            return gni_fail_at(error, GN_ERR_MODEL, (gn_origin){file->path, line.number},
                               "rank %d already has actions in %s", line.rank, own->path);
        own->path = file->path;
    }
    for (int rank = 0; rank < room; rank++) {
        if (ranks[rank].count == 0)
            return gni_fail_at(error, GN_ERR_MODEL, (gn_origin){.file = all->name},
                               "rank %d has no actions, though rank %d has; where each rank has its own trace, open "
                               "a file that lists them all",
                               rank, all->ranks - 1);
        ranks[rank].first = rank > 0 ? ranks[rank - 1].first + ranks[rank - 1].count : 0;
    }
    return GN_OK;
}

static gn_status sort_lines(trace *all, gnmpii_rank_lines *ranks, gn_error *error)
{
    gnmpii_trace_line *sorted = malloc((all->lines.count + 1) * sizeof *sorted);
    if (sorted == NULL)
        return gni_fail_memory(error);
    for (int rank = 0; rank < all->ranks; rank++)
        ranks[rank].count = 0;
    for (size_t i = 0; i < all->lines.count; i++) {
        gnmpii_rank_lines *own = &ranks[all->lines.items[i].rank];
        sorted[own->first + own->count++] = all->lines.items[i];
    }
    free(all->lines.items);
    all->lines.items = sorted;
    return GN_OK;
}

static gn_status replay(trace *all, const char *algorithms, gnmpi_schedule **out, gn_error *error)
{
    int room = (size_t)all->ranks <= all->lines.count ? all->ranks : (int)all->lines.count;
    gnmpii_rank_lines *ranks = calloc((size_t)room + 1, sizeof *ranks);
    if (ranks == NULL)
        return gni_fail_memory(error);
    gn_status status = count_lines(all, ranks, room, error);
    if (status == GN_OK)
        status = sort_lines(all, ranks, error);
    if (status == GN_OK) {
        gnmpi_program *program = gnmpi_program_create(all->ranks);
        gnmpi_choose_algorithms(program, algorithms);
        gnmpii_replay_trace(program, &(gnmpii_trace){all->text.items, all->lines.items, all->lines.count, ranks});
        status = gnmpi_program_finish(program, out, error);
    }
    free(ranks);
    return status;
}

gn_status gnmpii_read_trace(gnmpii_lines *lines, bool is_list, const char *algorithms, gnmpi_schedule **out,
                            gn_error *error)
{
    trace all = {.name = lines->name};
    gn_status status = is_list ? read_lines(&all, lines, keep_listed_file, error) : keep_file(&all, lines, error);
    if (status == GN_OK)
        status = replay(&all, algorithms, out, error);
    free(all.text.items);
    free(all.lines.items);
    free(all.files.items);
    gni_map_release(&all.listed);
    gni_arena_release(&all.paths);
    return status;
}
