#include "mpi_patterns/traces/anchor.h"

#include "base/error.h"

#include <dirent.h>
#include <fnmatch.h>
#include <libgen.h>
#include <stdio.h>

static bool is_anchor_name(const char *name)
{
    return fnmatch("*.otf2", name, 0) == 0;
}

/* Gives how many the folder holds, and the path of one. */
static size_t find_anchors(const char *path, gnmpii_path *anchor)
{
    size_t count = 0;
    DIR *folder = opendir(path);
    if (folder == NULL)
        return 0;
    for (const struct dirent *file; (file = readdir(folder)) != NULL;) {
        if (file->d_name[0] != '.' && is_anchor_name(file->d_name)) {
            *anchor = gnmpii_path_in(path, file->d_name);
            count++;
        }
    }
    closedir(folder);
    return count;
}

bool gnmpii_is_otf2(const char *path)
{
    gnmpii_path anchor;
    return is_anchor_name(path) || find_anchors(path, &anchor) > 0;
}

gnmpii_path gnmpii_folder_of_recording(const char *path)
{
    gnmpii_path given, folder, inner;
    snprintf(given.text, sizeof given.text, "%s", path);
    if (!is_anchor_name(path) || find_anchors(path, &inner) > 0)
        return given;
    snprintf(folder.text, sizeof folder.text, "%s", dirname(given.text));
    return folder;
}

gn_status gnmpii_read_otf2(const char *path, gnmpi_recording **out, gn_error *error)
{
    gnmpii_path anchor;
    size_t count = find_anchors(path, &anchor);
    *out = NULL;
    if (count > 1)
        return gni_fail_at(error, GN_ERR_MODEL, (gn_origin){.file = path},
                           "this folder holds %zu OTF2 traces; name one, such as %s", count, anchor.text);
    return gnmpii_read_otf2_anchor(count == 1 ? anchor.text : path, out, error);
}
