#include "base/error.h"
#include "base/output.h"
#include "base/splitmix.h"
#include "gn/io/load.h"

#include <gnet/gn/generated.h>

#include <stdlib.h>

#define SEAL "<!-- gnet replaces this file only if it is unchanged. Checksum %08x -->\n"

typedef struct seal {
    char text[sizeof SEAL + 4]; /* Its 8 digits take the place of 4 characters. */
} seal;

enum { SEAL_LENGTH = sizeof(seal) - 1 };

static seal seal_of(const char *bytes, size_t size)
{
    uint64_t sum = size;
    for (size_t at = 0; at < size; at += sizeof sum) {
        uint64_t word = 0;
        memcpy(&word, bytes + at, size - at < sizeof word ? size - at : sizeof word);
        sum = gni_splitmix(sum ^ word, 0);
    }
    seal made;
    snprintf(made.text, sizeof made.text, SEAL, (unsigned)(uint32_t)sum);
    return made;
}

static gn_status require_seal(const char *path, gn_error *error)
{
    gni_text old = {0};
    gn_status status = gni_text_read_exactly(&old, path, GNI_MAX_MODEL_BYTES, error);
    size_t size = old.count >= SEAL_LENGTH ? old.count - SEAL_LENGTH : 0;
    if (status == GN_OK && strcmp(gni_text_string(&old) + size, seal_of(old.items, size).text) != 0)
        status = gni_fail_at(error, GN_ERR_FILE, (gn_origin){.file = path},
                             "exists, and is not a net as gnet generated it; choose another name, or remove it first");
    free(old.items);
    return status;
}

gn_status gn_generated_save(const char *xml, const char *path, gn_error *error)
{
    if (xml == NULL || path == NULL)
        return gni_fail(error, GN_ERR_ARGUMENT, "gn_generated_save: xml or path is NULL");
    gni_output output;
    gn_status status = gni_output_open(&output, path, error);
    if (status != GN_OK)
        return status;
    if (output.old.st_size > 0 && (status = require_seal(path, error)) != GN_OK) {
        gni_output_discard(&output);
        return status;
    }
    size_t size = strlen(xml);
    output.overwrites = true;
    gni_output_write(&output, xml, size);
    gni_output_write(&output, seal_of(xml, size).text, SEAL_LENGTH);
    return gni_output_commit(&output, error);
}
