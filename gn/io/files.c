#include "gn/io/files.h"

#include "base/error.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/stat.h>

static gn_status ask_resolver(gni_file *file, const gn_resolver *resolver, size_t limit, gn_error *error)
{
    gn_origin origin = {.file = gni_text_string(&file->path)};
    size_t size = 0;
    const char *bytes = resolver->read(origin.file, &size, resolver->user);
    file->found = bytes != NULL;
    if (file->found && size > limit)
        return gni_fail_at(error, GN_ERR_LIMIT, origin, "is larger than the limit of %zu MiB", limit >> 20);
    if (file->found)
        gni_text_append(&file->bytes, bytes, size);
    return file->bytes.failed ? gni_fail_memory(error) : GN_OK;
}

gn_status gni_file_read(gni_file *file, const gn_resolver *resolver, const char *path, size_t limit, gn_error *error)
{
    gni_text_add(&file->path, path);
    if (file->path.failed)
        return gni_fail_memory(error);
    file->found = true;
    if (resolver == NULL || resolver->read == NULL)
        return gni_text_read_exactly(&file->bytes, path, limit, error);
    gn_status status = ask_resolver(file, resolver, limit, error);
    return file->found ? status : gni_fail_file(error, path, "opened", ENOENT);
}

static gn_status try_beside(gni_file *file, const gn_resolver *resolver, const char *model, const char *name,
                            size_t limit, gn_error *error)
{
    const char *slash = model != NULL ? strrchr(model, '/') : NULL;
    file->path.count = 0;
    if (slash != NULL && name[0] != '/' && name[0] != '\\')
        gni_text_append(&file->path, model, (size_t)(slash + 1 - model));
    for (; *name != '\0'; name++)
        gni_text_append(&file->path, *name == '\\' ? "/" : name, 1);
    if (file->path.failed)
        return gni_fail_memory(error);
    if (resolver != NULL && resolver->read != NULL)
        return ask_resolver(file, resolver, limit, error);
    /* Only an ordinary file, since a pipe or a device could keep the reader waiting for ever. */
    const char *path = gni_text_string(&file->path);
    struct stat facts;
    file->found = stat(path, &facts) == 0 && S_ISREG(facts.st_mode);
    return file->found ? gni_text_read_exactly(&file->bytes, path, limit, error) : GN_OK;
}

gn_status gni_file_seek(gni_file *file, const gn_resolver *resolver, const char *model, const char *name, size_t limit,
                        gn_error *error)
{
    gn_status status = try_beside(file, resolver, model, name, limit, error);
    const char *bare = gni_bare_name(name);
    return status != GN_OK || file->found || bare == name ? status
                                                          : try_beside(file, resolver, model, bare, limit, error);
}

void gni_file_release(gni_file *file)
{
    free(file->path.items);
    free(file->bytes.items);
    *file = (gni_file){0};
}

const char *gni_bare_name(const char *name)
{
    const char *bare = name + strlen(name);
    while (bare > name && bare[-1] != '/' && bare[-1] != '\\')
        bare--;
    return bare;
}

const char *gni_file_failure(const gni_file *file, const gn_error *error)
{
    size_t length = file->path.count;
    bool named = strncmp(error->message, gni_text_string(&file->path), length) == 0 &&
                 strncmp(error->message + length, ": ", 2) == 0;
    return error->message + (named ? length + 2 : 0);
}
