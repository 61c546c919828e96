/* The files, other than the model's own, that a row's results came from. The fingerprint cannot cover them: which they
 * are may depend on the point, or be known only once a script has asked. So each row lists its own, as "|HASH PATH" for
 * each, with paths from the model's folder. */
#ifndef GN_EXPERIMENT_SOURCES_H
#define GN_EXPERIMENT_SOURCES_H

#include "base/array.h"
#include "base/text.h"

#include <stdint.h>

typedef struct gni_hashed_file {
    uint64_t stamp, hash; /* Of where the file is and when it last changed, and of its content. */
} gni_hashed_file;

/** Spares reading a file again for each run. */
typedef GNI_ARRAY(gni_hashed_file) gni_hashed_files;

/** Adds the file as it is now, unless the list has it or it cannot be read. `known` may be NULL. */
void gni_sources_add(gni_text *list, gni_hashed_files *known, const char *folder, const char *path);
/** Gives GN_ERR_FILE, with the path as the message, if a file is no longer as the list has it. */
gn_status gni_sources_check(const char *list, const char *folder, gn_error *error);

#endif
