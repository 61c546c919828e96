/* Telling what a file is by how it begins: for a reader's message, and so that an output replaces only its like. */
#ifndef BASE_FILE_KIND_H
#define BASE_FILE_KIND_H

#include <gnet/gn/error.h>

#include <stdbool.h>
#include <stddef.h>

typedef enum gni_file_kind {
    GNI_FILE_UNKNOWN,
    /* As gnet writes them. */
    GNI_FILE_TRACE,
    GNI_FILE_REPORT,
    GNI_FILE_DRAWING,
    GNI_FILE_GRAPH,
    GNI_FILE_GOAL,
    GNI_FILE_MACHINE,
    GNI_FILE_TIMED_PROGRAM,
    GNI_FILE_SAVED_MODEL,
    GNI_FILE_SWEEP,
    GNI_FILE_MODEL, /* Whoever wrote it. */
    /* From here on they are not UTF-8 text. */
    GNI_FILE_RECORDING,
    GNI_FILE_BINARY_GOAL,
    GNI_FILE_OTF2,
    GNI_FILE_OTF2_PART,
    GNI_FILE_COMPRESSED,
    GNI_FILE_SPREADSHEET,
    GNI_FILE_PDF,
    GNI_FILE_IMAGE,
    GNI_FILE_PROGRAM,
    GNI_FILE_UTF16,
} gni_file_kind;

/* What tells a drawing from other images: a private chunk in a PNG, and the second line of a PDF. */
#define GNI_PNG_MARK "gnEtA drawing by gnet"
#define GNI_PDF_MARK "\n%\xE7\xEE\xE5\xF4\n"

enum { GNI_FILE_HEAD_SIZE = 1 << 16 }; /* No more of a file is looked at. */

/** The first of the kinds above that fits. */
gni_file_kind gni_file_kind_of(const char *head, size_t size);
bool gni_file_is(gni_file_kind kind, const char *head, size_t size);
/** Such as "a trace". */
const char *gni_file_kind_name(gni_file_kind kind);

/** For a reader of text, given a file's first bytes: fails, saying what the file is, unless it may be UTF-8 text. */
gn_status gni_require_text(const char *path, const char *head, size_t size, gn_error *error);

#endif
