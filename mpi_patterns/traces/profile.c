/* The files that make up a profile, and its description. */
#include "base/describe.h"
#include "base/error.h"
#include "mpi_patterns/traces/kernels.h"

#include <dirent.h>
#include <errno.h>
#include <fnmatch.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

typedef struct gatherer {
    gnmpii_kernels *kernels;
    GNI_ARRAY(gnmpii_kineto_file) files;
    gn_error *error;
} gatherer;

#define REFUSE(in, path, ...) gni_fail_at((in)->error, GN_ERR_MODEL, (gn_origin){.file = (path)}, __VA_ARGS__)

static bool is_named(const struct dirent *file, const char *pattern)
{
    return fnmatch(pattern, file->d_name, FNM_PERIOD | FNM_CASEFOLD) == 0;
}

static int may_be_trace(const struct dirent *file)
{
    return (is_named(file, "*.json") || is_named(file, "*.json.gz")) && !is_named(file, "machine.json") &&
           !is_named(file, "lines.json");
}

static bool holds_traces(DIR *folder)
{
    bool found = false;
    for (const struct dirent *file; (file = readdir(folder)) != NULL; found |= may_be_trace(file))
        if (is_named(file, "rank-*.gnr") || is_named(file, "*.otf2"))
            return false;
    return found;
}

static bool starts_like_trace(FILE *file)
{
    char head[256] = "";
    if (fread(head, 1, sizeof head - 1, file) == 0)
        return false;
    const char *text = head + strspn(head, "\xEF\xBB\xBF \t\r\n");
    return memcmp(head, "\x1F\x8B", 2) == 0 || *text == '{' || (*text == '[' && text[strspn(text, "[ \t\r\n")] == '{');
}

bool gnmpi_is_profile(const char *path)
{
    struct stat facts;
    if (stat(path, &facts) != 0)
        return false;
    /* What is read from a pipe would be lost to its reader. */
    FILE *file = S_ISREG(facts.st_mode) ? fopen(path, "rbe") : NULL;
    DIR *folder = S_ISDIR(facts.st_mode) ? opendir(path) : NULL;
    bool found = (file != NULL && starts_like_trace(file)) || (folder != NULL && holds_traces(folder));
    if (file != NULL)
        fclose(file);
    if (folder != NULL)
        closedir(folder);
    return found;
}

/* A folder may hold other JSON too, such as a job's settings. */
static gn_status read_file(gatherer *in, const char *path, bool may_be_other)
{
    gnmpii_kineto_file file = {.path = gni_arena_string(&in->kernels->strings, path)};
    gn_status status =
        file.path != NULL ? gnmpii_read_kineto(in->kernels, &file, in->error) : gni_fail_memory(in->error);
    if (status != GN_OK || (!file.is_trace && may_be_other))
        return status;
    if (!file.is_trace)
        return REFUSE(in, path, "is JSON, but not a PyTorch profiler trace: it has no \"traceEvents\"");
    if (file.first == file.end)
        return REFUSE(in, path,
                      "is a trace in Chrome's format, but has no GPU kernels; PyTorch's profiler records them with "
                      "ProfilerActivity.CUDA");
    const gnmpii_kineto_file *first = in->files.count > 0 ? in->files.items : &file;
    if (file.world_size != first->world_size && file.world_size > 0 && first->world_size > 0)
        return REFUSE(in, path, "is from a job of %" PRId64 " ranks, but %s is from one of %" PRId64, file.world_size,
                      first->path, first->world_size);
    return GNI_PUSH(in->files, file) && GNI_PUSH(in->kernels->files, file.path) ? GN_OK : gni_fail_memory(in->error);
}

static gn_status read_path(gatherer *in, const char *path)
{
    struct dirent **names;
    int count = scandir(path, &names, may_be_trace, versionsort);
    if (count < 0)
        return errno == ENOTDIR ? read_file(in, path, false) : gni_fail_file(in->error, path, "read", errno);
    size_t before = in->files.count;
    gn_status status = GN_OK;
    gni_text file = {0};
    for (int i = 0; i < count; i++) {
        file.count = 0;
        gni_text_printf(&file, "%s%s%s", path, path[strlen(path) - 1] == '/' ? "" : "/", names[i]->d_name);
        if (status == GN_OK)
            status = file.failed ? gni_fail_memory(in->error) : read_file(in, file.items, true);
        free(names[i]);
    }
    free(names);
    free(file.items);
    if (status == GN_OK && in->files.count == before)
        return REFUSE(in, path, "this folder holds no recording and no PyTorch profiler trace");
    return status;
}

static int by_rank_and_time(const void *first, const void *second)
{
    const gnmpii_kineto_file *a = first, *b = second;
    if (a->rank != b->rank)
        return a->rank < b->rank ? -1 : 1;
    return a->from != b->from ? (a->from < b->from ? -1 : 1) : (a->first > b->first) - (a->first < b->first);
}

/* Files that name no rank are numbered in their order, after all that do. A rank may have a file for each of the
 * profiler's cycles. */
static gn_status assign_ranks(gatherer *in)
{
    gnmpii_kineto_file *files = in->files.items, *end = files + in->files.count;
    int64_t unused = 0;
    for (const gnmpii_kineto_file *file = files; file < end; file++)
        unused = file->rank >= unused ? file->rank + 1 : unused;
    for (gnmpii_kineto_file *file = files; file < end; file++) {
        file->rank = file->rank < 0 ? unused++ : file->rank;
        for (size_t i = file->first; i < file->end; i++)
            in->kernels->all.items[i].rank = (uint32_t)file->rank;
    }
    if (in->files.count > 1)
        qsort(files, in->files.count, sizeof *files, by_rank_and_time);
    for (const gnmpii_kineto_file *file = files; file < end; file++)
        if (file > files && file->rank == file[-1].rank && file->from < file[-1].till)
            return REFUSE(in, file->path, "holds rank %" PRId64 " at the same time as %s; give only one of them",
                          file->rank, file[-1].path);
    return GN_OK;
}

gn_status gnmpi_profile_read(const char *const *paths, size_t count, gnmpi_profile **out, gn_error *error)
{
    *out = NULL;
    if (count == 0)
        return gni_fail(error, GN_ERR_ARGUMENT, "a profile needs at least one trace");
    gatherer in = {calloc(1, sizeof *in.kernels), .error = error};
    if (in.kernels == NULL)
        return gni_fail_memory(error);
    gn_status status = GN_OK;
    for (size_t i = 0; i < count && status == GN_OK; i++)
        status = read_path(&in, paths[i]);
    status = status ? status : assign_ranks(&in);
    free(in.files.items);
    if (status == GN_OK && !gnmpii_measure_kernels(in.kernels))
        status = gni_fail_memory(error);
    if (status == GN_OK)
        *out = &in.kernels->profile;
    else
        gnmpi_profile_destroy(&in.kernels->profile);
    return status;
}

void gnmpi_profile_destroy(gnmpi_profile *profile)
{
    gnmpii_kernels *kernels = (gnmpii_kernels *)profile;
    if (kernels == NULL)
        return;
    free(kernels->all.items);
    free(kernels->files.items);
    free(kernels->ranks.items);
    free(kernels->steps.items);
    free(kernels->collectives.items);
    gni_arena_release(&kernels->strings);
    free(kernels);
}

static void describe_parts(const char *list, const char *key, const gnmpi_profile_part *parts, size_t count,
                           gn_sink *sink)
{
    gni_open_list(sink, list);
    for (const gnmpi_profile_part *part = parts; count-- > 0; part++) {
        gni_open_record(sink, NULL);
        if (part->name != NULL)
            gni_put_text(sink, key, part->name);
        else
            gni_put_count(sink, key, part->number);
        gni_put_count(sink, "kernels", (int64_t)part->kernels);
        ifs_times_describe(part->times, sink);
        gni_put_end(sink);
    }
    gni_put_end(sink);
}

void gnmpi_profile_describe(const gnmpi_profile *profile, gn_sink *sink)
{
    ifs_times_describe(profile->total.times, sink);
    gni_put_truth(sink, "no_communication", ifs_communication(profile->total.times) == 0);
    gni_put_text(sink, "unit", "us");
    gni_put_number(sink, "time", profile->time);
    gni_put_count(sink, "kernels", (int64_t)profile->total.kernels);
    describe_parts("ranks", "rank", profile->ranks, profile->rank_count, sink);
    describe_parts("steps", "step", profile->steps, profile->step_count, sink);
    describe_parts("collectives", "collective", profile->collectives, profile->collective_count, sink);
}
