#include "gn/io/load.h"

#include "base/error.h"
#include "gn/io/onlinegn/onlinegn.h"
#include "gn/io/xgn/reader.h"
#include "gn/net/builder.h"

#include <stdlib.h>

static const gn_load_options NO_OPTIONS = {0};

bool gni_model_fits(size_t size, const char *file, gni_problems *problems)
{
    if (size > GNI_MAX_MODEL_BYTES)
        gni_report_failure(problems, GN_ERR_LIMIT, (gn_origin){.file = file}, "is larger than the limit of %d MiB",
                           GNI_MAX_MODEL_BYTES >> 20);
    return size <= GNI_MAX_MODEL_BYTES;
}

/* `owned` holds the bytes, or is empty. */
static gn_net *load_bytes(const char *bytes, size_t size, gni_text *owned, const char *name,
                          const gn_load_options *options, const xgn_reader *parent, gni_problems *problems)
{
    if (gni_looks_like_json(bytes, size))
        return gni_onlinegn_read(bytes, size, name, options, problems);
    xgn_tree tree = gni_xgn_parse(bytes, size, name, NULL, problems);
    free(owned->items);
    *owned = (gni_text){0};
    return gni_xgn_build(tree, name, options, parent, problems);
}

gn_net *gni_load_file(gni_file *file, const gn_load_options *options, const xgn_reader *parent, gni_problems *problems)
{
    return load_bytes(gni_text_string(&file->bytes), file->bytes.count, &file->bytes, gni_text_string(&file->path),
                      options, parent, problems);
}

gn_status gn_net_parse(const char *xml, size_t size, const char *name, const gn_load_options *options, gn_net **out,
                       gn_error *error)
{
    if (out != NULL)
        *out = NULL;
    if (out == NULL || (xml == NULL && size > 0))
        return gni_fail(error, GN_ERR_ARGUMENT, "gn_net_parse: xml or out is NULL");
    name = name != NULL ? name : "model";
    options = options != NULL ? options : &NO_OPTIONS;
    gni_problems problems = {.reporter = options->reporter};
    if (gni_model_fits(size, name, &problems))
        *out = load_bytes(xml, size, &(gni_text){0}, name, options, NULL, &problems);
    return gni_problems_status(&problems, error);
}

gn_status gn_net_load(const char *path, const gn_load_options *options, gn_net **out, gn_error *error)
{
    if (out != NULL)
        *out = NULL;
    if (out == NULL || path == NULL)
        return gni_fail(error, GN_ERR_ARGUMENT, "gn_net_load: path or out is NULL");
    options = options != NULL ? options : &NO_OPTIONS;
    gni_problems problems = {.reporter = options->reporter};
    gni_file file = {0};
    gn_error failure;
    if (gni_file_read(&file, &options->resolver, path, GNI_MAX_MODEL_BYTES, &failure) == GN_OK)
        *out = gni_load_file(&file, options, NULL, &problems);
    else
        gni_report_failure(&problems, failure.status, (gn_origin){.file = path}, "%s",
                           gni_file_failure(&file, &failure));
    gni_file_release(&file);
    return gni_problems_status(&problems, error);
}

static gn_status load_subnet(const gn_net_spec *parent, const char *name, gn_net **out, gn_error *error)
{
    /* A name that a script computes leads only where a relative path can. */
    if (name[0] == '/' || name[0] == '\\')
        name = gni_bare_name(name);
    gni_file file = {0};
    gn_status status = gni_file_seek(&file, &parent->resolver, parent->origin.file, name, GNI_MAX_MODEL_BYTES, error);
    *out = NULL;
    if (status == GN_OK && file.found) {
        gni_problems problems = {0};
        *out = gni_load_file(&file, &(gn_load_options){.resolver = parent->resolver}, NULL, &problems);
        status = gni_problems_status(&problems, error);
    }
    gni_file_release(&file);
    return status;
}

/* It stands here so that any net's scripts can load sub-nets, though the layers below know nothing of files. */
gn_builder *gn_builder_create(const gn_net_spec *spec)
{
    gn_net_spec whole = spec != NULL ? *spec : gn_net_defaults(NULL);
    if (whole.load_subnet == NULL)
        whole.load_subnet = load_subnet;
    return gni_builder_create(&whole);
}
