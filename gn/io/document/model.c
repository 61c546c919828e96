/* Edits that know what XGN's elements mean. */
#include "base/error.h"
#include "gn/io/document/document.h"
#include "gn/io/files.h"

#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <strings.h>

/* The reader ignores the space around most values, and the letter case of a flag. */
static bool says(const char *value, const char *word, int (*compare)(const char *, const char *, size_t))
{
    if (value == NULL)
        return false;
    value += strspn(value, XML_SPACE);
    size_t length = strlen(word);
    return compare(value, word, length) == 0 && value[length + strspn(value + length, XML_SPACE)] == '\0';
}

gn_status gn_document_set_param(gn_document *document, const char *name, const char *value, gn_error *error)
{
    gn_element param = GN_NO_ELEMENT;
    do
        param = gn_document_find(document, GN_NO_ELEMENT, param, "param", NULL);
    while (param != GN_NO_ELEMENT && !says(gn_element_attribute(document, param, "name"), name, strncmp));
    if (param == GN_NO_ELEMENT)
        return gni_fail_at(error, GN_ERR_ARGUMENT, (gn_origin){.file = document->name},
                           "no <param> is written with the name '%.200s'; one that a <repeat> or an entity makes has "
                           "no value of its own in the file",
                           name);
    const char *fixed = gn_element_attribute(document, param, "fixed");
    if (says(fixed, "true", strncasecmp) || says(fixed, "1", strncmp))
        return gni_fail_at(error, GN_ERR_ARGUMENT, (gn_origin){document->name, gn_element_line(document, param)},
                           "the parameter '%.200s' is fixed, since what depends on it is written out in this file",
                           name);
    return gn_element_set_attribute(document, param, "value", value, error);
}

/* Its absolute path, without links, and with a slash at the end. */
static gn_status find_folder(const char *path, char folder[static PATH_MAX + 1], gn_error *error)
{
    const char *slash = strrchr(path, '/');
    char given[PATH_MAX];
    snprintf(given, sizeof given, "%.*s.", slash != NULL ? (int)(slash + 1 - path) : 0, path);
    if (realpath(given, folder) == NULL)
        return gni_fail_file(error, path, "reached", errno);
    size_t length = strlen(folder);
    if (length > 1)
        memcpy(folder + length, "/", sizeof "/");
    return GN_OK;
}

static void add_way(gni_text *way, const char *from, const char *to)
{
    size_t shared = 0;
    for (size_t i = 0; from[i] != '\0' && from[i] == to[i]; i++)
        shared = from[i] == '/' ? i + 1 : shared;
    for (const char *at = from + shared; (at = strchr(at, '/')) != NULL; at++)
        gni_text_add(way, "../");
    gni_text_add(way, to + shared);
}

/* `way` leads to the document's present folder. */
static gn_status redirect(gn_document *document, gn_element element, const char *attribute, const char *way,
                          gn_error *error)
{
    const char *name = gn_element_attribute(document, element, attribute);
    if (name == NULL || *(name += strspn(name, XML_SPACE)) == '\0')
        return GN_OK;
    /* A template is taken at its word, but for a path from another machine. Another name may be found only bare. */
    bool is_absolute = name[0] == '/' || name[0] == '\\';
    const char *slash = strrchr(document->name, '/');
    size_t folder_length = slash != NULL ? (size_t)(slash + 1 - document->name) : 0;
    gni_file file = {0};
    gn_status status = gni_file_seek(&file, NULL, document->name, name, GNI_MAX_MODEL_BYTES, error);
    if (file.found ? file.path.count == folder_length + strlen(gni_bare_name(name)) &&
                         strncmp(file.path.items, document->name, folder_length) == 0
                   : name[1] == ':') {
        name = gni_bare_name(name);
        is_absolute = false;
    }
    gni_file_release(&file);
    if (status != GN_OK || is_absolute)
        return status;
    gni_text path = {0};
    gni_text_printf(&path, "%s%s", way, name);
    status = path.failed ? gni_fail_memory(error)
                         : gn_element_set_attribute(document, element, attribute, gni_text_string(&path), error);
    free(path.items);
    return status;
}

gn_status gn_document_relocate(gn_document *document, const char *path, gn_error *error)
{
    char old_folder[PATH_MAX + 1], new_folder[PATH_MAX + 1];
    gn_status status = find_folder(document->name, old_folder, error);
    if (status != GN_OK || (status = find_folder(path, new_folder, error)) != GN_OK)
        return status;
    gni_text way = {0};
    add_way(&way, new_folder, old_folder);
    const char *name = gni_arena_string(&document->arena, path);
    if (way.failed || name == NULL)
        status = gni_fail_memory(error);
    for (const doc_element *element = document->file.first; element != NULL && way.count > 0 && status == GN_OK;
         element = gni_doc_following(element, NULL)) {
        status = redirect(document, element->number, "fundefs", way.items, error);
        if (status == GN_OK)
            status = redirect(document, element->number, "subnet", way.items, error);
        if (status == GN_OK && strcmp(gn_element_tag(document, element->number), "include") == 0)
            status = redirect(document, element->number, "file", way.items, error);
    }
    if (status == GN_OK)
        document->name = name;
    free(way.items);
    return status;
}
