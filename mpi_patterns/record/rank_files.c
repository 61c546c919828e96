#include "mpi_patterns/record/rank_files.h"

#include "mpi_patterns/record/files.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

static gn_status read_ranks(gnmpii_loader *loader, gni_text *lines, gn_error *error)
{
    struct dirent **files;
    int count = gnmpii_list_rank_files(loader->folder, &files);
    if (count < 0)
        return gni_fail_file(error, loader->folder, "read", errno);
    gn_status status = lines != NULL ? gnmpii_lines_parse(&loader->lines, lines, loader->folder, &loader->memory, error)
                                     : gnmpii_lines_read(&loader->lines, loader->folder, &loader->memory, error);
    for (int i = 0; i < count; i++) {
        int rank = gnmpii_rank_in_name(files[i]->d_name);
        /* A later job with more ranks finds the lower files taken, but not the higher ones. */
        if (status == GN_OK && (loader->builder == NULL || rank < loader->ranks))
            status = gnmpii_read_rank(loader, gnmpii_path_in(loader->folder, files[i]->d_name).text, rank, error);
        free(files[i]);
    }
    free(files);
    if (status == GN_OK && loader->builder == NULL)
        return gni_fail_at(error, GN_ERR_MODEL, (gn_origin){.file = loader->folder},
                           "this folder holds no recording; 'gnrun record' makes one. Nor has it the NAME.otf2 that an "
                           "OTF2 tracer writes if its run ends well");
    return status;
}

/* A rank without calls was killed as it started, unless others have finished. */
static gn_status require_all_ranks(const gnmpi_recording *recording, gn_error *error)
{
    for (int rank = 0; rank < recording->run.ranks && recording->run.finished_ranks > 0; rank++)
        if (recording->ranks[rank].first_call == recording->ranks[rank].end_call)
            return gni_fail_at(error, GN_ERR_MODEL, (gn_origin){.file = recording->folder},
                               "rank %d of %d is missing; each host needs the folder, the recorder, LD_PRELOAD and %s",
                               rank, recording->run.ranks, GNMPI_RECORD_VARIABLE);
    return GN_OK;
}

/* `lines` stands in for the folder's lines.json, unless it is NULL. */
static gn_status read_with_lines(const char *folder, gni_text *lines, gnmpi_recording **out, gn_error *error)
{
    *out = NULL;
    gnmpii_loader loader = {.folder = folder};
    gn_status status = read_ranks(&loader, lines, error);
    if (status == GN_OK)
        status = gnmpii_finish_recording(loader.builder, out, error);
    else
        gnmpii_abandon_recording(loader.builder);
    gnmpii_lines_release(&loader.lines);
    free(loader.groups.items);
    gni_map_release(&loader.group_numbers);
    gni_map_release(&loader.comm_numbers);
    gni_arena_release(&loader.memory);
    status = status ? status : require_all_ranks(*out, error);
    if (status != GN_OK) {
        gnmpi_recording_destroy(*out);
        *out = NULL;
    }
    return status;
}

/* The lines of a program that was built again would be wrong. */
static bool modules_are_unchanged(const gnmpi_recording *recording)
{
    struct stat recorded, module;
    if (stat(gnmpii_path_in(recording->folder, "rank-0.gnr").text, &recorded) != 0)
        return false;
    for (size_t i = 0; i < recording->addresses.count; i++) {
        const char *address = recording->addresses.items[i];
        gnmpii_path path;
        snprintf(path.text, sizeof path.text, "%.*s", (int)(strrchr(address, '+') - address), address);
        if (stat(path.text, &module) == 0 && (!S_ISREG(module.st_mode) || module.st_mtime > recorded.st_mtime))
            return false;
    }
    return true;
}

/* A run that still hangs, or was killed together with gnrun, has no lines.json. It needs its lines most. */
gn_status gnmpii_read_rank_files(const char *folder, gnmpi_recording **out, gn_error *error)
{
    gn_status status = read_with_lines(folder, NULL, out, error);
    if (status != GN_OK || (*out)->run.unfinished_calls == 0 || gnmpii_exists_in(folder, GNMPII_LINES_FILE) ||
        !modules_are_unchanged(*out))
        return status;
    gni_text lines = {0};
    status = gnmpii_lines_look_up((*out)->addresses.items, (*out)->addresses.count, &lines, error);
    if (status != GN_ERR_FILE) {
        gnmpi_recording_destroy(*out);
        *out = NULL;
        status = status ? status : read_with_lines(folder, &lines, out, error);
    }
    free(lines.items);
    return *out != NULL ? GN_OK : status;
}

gn_status gnmpi_recording_save_lines(const gnmpi_recording *recording, const char *folder, gn_error *error)
{
    return gnmpii_lines_save(recording->addresses.items, recording->addresses.count, folder, error);
}
