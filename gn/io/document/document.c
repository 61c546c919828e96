/* Loading, saving and building a document. */
#include "gn/io/document/document.h"

#include "base/error.h"
#include "base/map.h"
#include "base/output.h"
#include "gn/io/load.h"
#include "gn/io/onlinegn/onlinegn.h"
#include "gn/io/xgn/reader.h"

#include <stdlib.h>

static uint64_t stamp_of(const char *bytes, size_t size)
{
    return (uint64_t)size << 32 | gni_hash_text(bytes, size);
}

static gn_status check_bytes(gn_document *document, const char *bytes, size_t size, gn_error *error)
{
    if (gni_looks_like_json(bytes, size))
        return gni_fail_at(error, GN_ERR_MODEL, (gn_origin){.file = document->name},
                           "is JSON, and a document is XML; 'gnrun convert' turns an OnlineGN model into XGN");
    gni_problems problems = {0};
    if (gni_model_fits(size, document->name, &problems))
        gni_xml_parse(bytes, size, document->name, (xml_listener){0}, &document->prologue, &problems);
    return gni_problems_status(&problems, error);
}

static gn_status read_document(gn_document *document, const char *bytes, size_t size, gn_error *error)
{
    gn_status status = check_bytes(document, bytes, size, error);
    if (status == GN_OK)
        status = gni_doc_decode(document, bytes, size, error);
    if (status != GN_OK)
        return status;
    const char *at = document->source.items;
    doc_element *root = gni_doc_read_element(document, &at);
    if (root == NULL || document->arena.failed)
        return gni_fail_memory(error);
    gni_doc_link(root, &document->file, NULL);
    document->file.tail = (xml_span){at, document->source.items + document->source.count};
    gni_doc_learn_style(document);
    return GN_OK;
}

gn_status gn_document_parse(const char *bytes, size_t size, const char *name, gn_document **out, gn_error *error)
{
    if (out != NULL)
        *out = NULL;
    if (out == NULL || (bytes == NULL && size > 0))
        return gni_fail(error, GN_ERR_ARGUMENT, "gn_document_parse: bytes or out is NULL");
    gn_document *document = calloc(1, sizeof *document);
    if (document == NULL)
        return gni_fail_memory(error);
    document->name = document->file_name = gni_arena_string(&document->arena, name != NULL ? name : "model");
    document->stamp = stamp_of(bytes, size);
    gn_status status = document->name != NULL ? read_document(document, bytes, size, error) : gni_fail_memory(error);
    if (status == GN_OK)
        *out = document;
    else
        gn_document_destroy(document);
    return status;
}

gn_status gn_document_load(const char *path, gn_document **out, gn_error *error)
{
    if (out != NULL)
        *out = NULL;
    if (out == NULL || path == NULL)
        return gni_fail(error, GN_ERR_ARGUMENT, "gn_document_load: path or out is NULL");
    gni_file file = {0};
    gn_status status = gni_file_read(&file, NULL, path, GNI_MAX_MODEL_BYTES, error);
    if (status == GN_OK)
        status = gn_document_parse(file.bytes.items, file.bytes.count, path, out, error);
    gni_file_release(&file);
    return status;
}

void gn_document_destroy(gn_document *document)
{
    if (document == NULL)
        return;
    gni_xml_release_entities(&document->prologue.entities);
    gni_arena_release(&document->arena);
    free(document->elements.items);
    free(document->source.items);
    free(document);
}

const char *gn_document_name(const gn_document *document)
{
    return document->name;
}

gn_status gn_document_bytes(const gn_document *document, char **out, size_t *size, gn_error *error)
{
    gni_text text = {0};
    gni_doc_write(&text, &document->file);
    gn_status status = gni_doc_encode(document, &text, error);
    if (status != GN_OK) {
        free(text.items);
        text = (gni_text){0};
    }
    *out = text.items;
    *size = text.count;
    return status;
}

/* Its own file need not look like a model to the output, which does not read UTF-16 or a namespace's prefix. */
static bool may_replace(const gn_document *document, const char *path)
{
    if (gni_path_same(path, document->name))
        return true;
    struct stat facts;
    gn_document *old = NULL;
    bool is_model = stat(path, &facts) == 0 && S_ISREG(facts.st_mode) && gn_document_load(path, &old, NULL) == GN_OK &&
                    gn_document_find(old, GN_NO_ELEMENT, GN_NO_ELEMENT, "gn", NULL) != GN_NO_ELEMENT;
    gn_document_destroy(old);
    return is_model;
}

static gn_status check_unchanged(const gn_document *document, const char *path, gn_error *error)
{
    struct stat facts;
    if (!gni_path_same(path, document->file_name) || stat(path, &facts) != 0 || !S_ISREG(facts.st_mode))
        return GN_OK;
    gni_text now = {0};
    gn_status status = gni_text_read_exactly(&now, path, GNI_MAX_MODEL_BYTES, error);
    if (status == GN_OK && now.count > 0 && stamp_of(now.items, now.count) != document->stamp)
        status = gni_fail_at(error, GN_ERR_FILE, (gn_origin){.file = path},
                             "has changed since the document was read; load it again, save under another name, "
                             "or ask to overwrite it");
    free(now.items);
    return status;
}

/* The check follows the opening, from which on the output itself notices a change. */
static gn_status save(gn_document *document, const char *path, bool heeds_changes, gn_error *error)
{
    char *bytes;
    size_t size;
    gni_output output = {0};
    gn_status status = gn_document_bytes(document, &bytes, &size, error);
    status = status ? status : gni_output_open(&output, path, error);
    if (status == GN_OK && heeds_changes)
        status = check_unchanged(document, path, error);
    if (status == GN_OK) {
        output.overwrites = may_replace(document, path);
        gni_output_write(&output, bytes, size);
        status = gni_output_commit(&output, error);
    }
    if (status == GN_OK && gni_path_same(path, document->name))
        document->file_name = document->name;
    if (status == GN_OK && gni_path_same(path, document->file_name))
        document->stamp = stamp_of(bytes, size);
    gni_output_discard(&output);
    free(bytes);
    return status;
}

gn_status gn_document_save(gn_document *document, const char *path, gn_error *error)
{
    return save(document, path, true, error);
}

gn_status gn_document_overwrite(gn_document *document, const char *path, gn_error *error)
{
    return save(document, path, false, error);
}

/* The loader reads what would be saved, so that an edited document and its file cannot differ in meaning. */
gn_status gn_document_build(const gn_document *document, const gn_load_options *options, gn_net **out, gn_error *error)
{
    *out = NULL;
    gn_element *numbers = calloc(document->elements.count, sizeof *numbers), *end = numbers;
    if (numbers == NULL)
        return gni_fail_memory(error);
    for (const doc_element *element = &document->file; (element = gni_doc_following(element, NULL)) != NULL;)
        *end++ = element->number;

    options = options != NULL ? options : &(const gn_load_options){0};
    gni_problems problems = {.reporter = options->reporter};
    xgn_tree tree = {0};
    char *bytes;
    size_t size;
    gn_status status = gn_document_bytes(document, &bytes, &size, error);
    if (status == GN_OK && gni_model_fits(size, document->name, &problems))
        tree = gni_xgn_parse(bytes, size, document->name, numbers, &problems);
    free(bytes);
    free(numbers);
    *out = gni_xgn_build(tree, document->name, options, NULL, &problems);
    return status != GN_OK ? status : gni_problems_status(&problems, error);
}
