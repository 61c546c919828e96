/* A JSON file whose values know their lines, and reading the fields of its objects. */
#ifndef GN_IO_ONLINEGN_DOCUMENT_H
#define GN_IO_ONLINEGN_DOCUMENT_H

#include "base/arena.h"
#include "base/array.h"
#include "base/problems.h"

#include <cJSON.h>

typedef struct json_document {
    const char *text, *file;
    size_t size;
    gni_problems *problems;
    cJSON *root; /* NULL if the text is not JSON. Each value's `valueint` is its offset in the text. */
    GNI_ARRAY(size_t) line_ends;
    gni_arena arena;
} json_document;

/** Sets `root`, given the members before it. */
void gni_json_parse(json_document *document);
void gni_json_release(json_document *document);
gn_origin gni_json_origin(const json_document *document, const cJSON *value);
/** The value as the file spells it. NULL without memory. */
const char *gni_json_source(json_document *document, const cJSON *value);

/** Whether it is an object. Reports it if not, and any field that is not among `names`, which ends with NULL. */
bool gni_json_expect_object(json_document *document, const cJSON *value, const char *what, const char *const *names);
/* Each of these takes a field that is null as missing, and reports one of another type. */
const cJSON *gni_json_field(json_document *document, const cJSON *object, const char *name, int type, bool required);
/** NULL if it is missing or empty. */
const char *gni_json_text(json_document *document, const cJSON *object, const char *name, bool required);
/** 0 if it is missing. */
double gni_json_number(json_document *document, const cJSON *object, const char *name);

#endif
