/* Finding and reading the files of a model, through a resolver. */
#ifndef GN_IO_FILES_H
#define GN_IO_FILES_H

#include "base/text.h"

#include <gnet/gn/net.h>

enum { GNI_MAX_MODEL_BYTES = 512 << 20 };

/** Start one all zero. */
typedef struct gni_file {
    gni_text path;
    gni_text bytes; /* With a terminator. */
    bool found;
} gni_file;

/** Reads the file at a path. That there is none is an error. */
gn_status gni_file_read(gni_file *file, const gn_resolver *resolver, const char *path, size_t limit, gn_error *error);
/** Seeks a file that a model names: by its path from the model's folder, and then by its bare name there, since models
 *  travel without the folders of their authors. That there is none is no error. `model` may be NULL. */
gn_status gni_file_seek(gni_file *file, const gn_resolver *resolver, const char *model, const char *name, size_t limit,
                        gn_error *error);
/** The text of a shipped component, as if it had been read. That there is none of that name is an error. */
gn_status gni_file_of_component(gni_file *file, const char *name, gn_error *error);
void gni_file_release(gni_file *file);

/** What follows the last slash or backslash. */
const char *gni_bare_name(const char *name);
/** Why a file could not be read, without its name. */
const char *gni_file_failure(const gni_file *file, const gn_error *error);

#endif
