#include "gn/experiment/sources.h"

#include "base/error.h"

#include <gnet/gn/sweep.h>

#include <inttypes.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

enum { HASH_DIGITS = 12, PATH_OFFSET = HASH_DIGITS + 2 };

static gn_status hash_file(const char *path, gni_hashed_files *known, uint64_t *hash)
{
    struct stat facts;
    if (stat(path, &facts) != 0)
        return GN_ERR_FILE;
    gn_digest stamp = {0}, digest = {0};
    uint64_t parts[] = {facts.st_dev, facts.st_ino, (uint64_t)facts.st_size, (uint64_t)facts.st_ctim.tv_sec,
                        (uint64_t)facts.st_ctim.tv_nsec};
    gn_digest_add(&stamp, parts, sizeof parts);
    for (size_t i = 0; known != NULL && i < known->count; i++) {
        *hash = known->items[i].hash;
        if (known->items[i].stamp == stamp.bits)
            return GN_OK;
    }
    gni_text content = {0};
    gn_status status = gni_text_read_bytes(&content, path, SIZE_MAX / 2, NULL);
    gn_digest_add(&digest, content.items, content.count);
    free(content.items);
    *hash = digest.bits;
    bool is_lost = status == GN_OK && known != NULL && !GNI_PUSH(*known, ((gni_hashed_file){stamp.bits, *hash}));
    return is_lost ? GN_ERR_MEMORY : status;
}

static void add_entry(gni_text *entry, gni_hashed_files *known, const char *path, const char *shown)
{
    uint64_t hash;
    gn_status status = hash_file(path, known, &hash);
    if (status == GN_OK)
        gni_text_printf(entry, "|%0*" PRIx64 " %s", HASH_DIGITS, hash >> (64 - 4 * HASH_DIGITS), shown);
    entry->failed |= status == GN_ERR_MEMORY;
}

static bool is_listed(const char *list, const char *shown)
{
    size_t length = strlen(shown);
    for (const char *at = list; (at = strchr(at, '|')) != NULL; at++)
        if (strcspn(at + 1, "|") + 1 == PATH_OFFSET + length && strncmp(at + PATH_OFFSET, shown, length) == 0)
            return true;
    return false;
}

void gni_sources_add(gni_text *list, gni_hashed_files *known, const char *folder, const char *path)
{
    const char *shown = strncmp(path, folder, strlen(folder)) == 0 ? path + strlen(folder) : path;
    if (!is_listed(gni_text_string(list), shown))
        add_entry(list, known, path, shown);
}

static gn_status check_entry(const char *entry, size_t length, const char *folder, gn_error *error)
{
    size_t start = length < PATH_OFFSET ? length : PATH_OFFSET;
    const char *prefix = entry[start] == '/' ? "" : folder;
    gni_text path = {0}, now = {0};
    gni_text_printf(&path, "%s%.*s", prefix, (int)(length - start), entry + start);
    if (path.count > 0)
        add_entry(&now, NULL, path.items, path.items + strlen(prefix));
    gn_status status = GN_OK;
    if (path.failed || now.failed)
        status = gni_fail_memory(error);
    else if (now.count != length || strncmp(gni_text_string(&now), entry, length) != 0)
        status = gni_fail(error, GN_ERR_FILE, "%s", gni_text_string(&path));
    free(path.items);
    free(now.items);
    return status;
}

gn_status gni_sources_check(const char *list, const char *folder, gn_error *error)
{
    gn_status status = GN_OK;
    for (size_t length; status == GN_OK && *list != '\0'; list += length) {
        length = 1 + strcspn(list + 1, "|");
        status = check_entry(list, length, folder, error);
    }
    return status;
}
