#include "base/map.h"

#include <stdlib.h>
#include <string.h>

typedef struct gni_map_slot {
    const char *name;
    uint64_t length;
    uint32_t hash, value;
} gni_map_slot;

/* A slot with this name has a 64-bit key in place of the length. */
static const char NO_NAME[1];

uint32_t gni_hash_text(const char *text, size_t length)
{
    uint64_t hash = length, word;
    for (; length >= sizeof word; text += sizeof word, length -= sizeof word) {
        memcpy(&word, text, sizeof word);
        hash = (hash ^ hash >> 29 ^ word) * 0xBF58476D1CE4E5B9;
    }
    for (word = 0; length > 0; length--)
        word = word << 8 | (unsigned char)*text++;
    return gni_hash_bits((hash ^ hash >> 29 ^ word) * 0xBF58476D1CE4E5B9);
}

/* The slot that has the name, or the free one where it belongs. */
static inline gni_map_slot *probe(const gni_map *map, const char *name, uint64_t length, uint32_t hash)
{
    for (size_t i = hash;; i++) {
        gni_map_slot *slot = &map->slots[i & (map->capacity - 1)];
        if (slot->name == NULL || (slot->hash == hash && slot->length == length &&
                                   (name == NO_NAME || memcmp(slot->name, name, length) == 0)))
            return slot;
    }
}

static bool enlarge(gni_map *map)
{
    gni_map larger = {.count = map->count, .capacity = map->capacity == 0 ? 8 : 2 * map->capacity};
    larger.slots = calloc(larger.capacity, sizeof *larger.slots);
    if (larger.slots == NULL)
        return false;
    for (size_t i = 0; i < map->capacity; i++) {
        const gni_map_slot *slot = &map->slots[i];
        if (slot->name != NULL)
            *probe(&larger, slot->name, slot->length, slot->hash) = *slot;
    }
    free(map->slots);
    *map = larger;
    return true;
}

static inline uint32_t find(const gni_map *map, const char *name, uint64_t length, uint32_t hash)
{
    const gni_map_slot *slot = map->count > 0 ? probe(map, name, length, hash) : NULL;
    return slot != NULL && slot->name != NULL ? slot->value : GNI_NOT_FOUND;
}

static inline bool set(gni_map *map, gni_map_slot entry)
{
    if (2 * map->count >= map->capacity && !enlarge(map))
        return false;
    gni_map_slot *slot = probe(map, entry.name, entry.length, entry.hash);
    map->count += slot->name == NULL;
    *slot = entry;
    return true;
}

uint32_t gni_map_find(const gni_map *map, const char *name, size_t length)
{
    return find(map, name, length, gni_hash_text(name, length));
}

bool gni_map_set(gni_map *map, const char *name, size_t length, uint32_t value)
{
    return set(map, (gni_map_slot){name, length, gni_hash_text(name, length), value});
}

uint32_t gni_map_find_key(const gni_map *map, uint64_t key)
{
    return find(map, NO_NAME, key, gni_hash_bits(key));
}

bool gni_map_set_key(gni_map *map, uint64_t key, uint32_t value)
{
    return set(map, (gni_map_slot){NO_NAME, key, gni_hash_bits(key), value});
}

void gni_map_remove_key(gni_map *map, uint64_t key)
{
    gni_map_slot *removed = map->count > 0 ? probe(map, NO_NAME, key, gni_hash_bits(key)) : NULL;
    if (removed == NULL || removed->name == NULL)
        return;
    /* Entries that had to step over the gap move back into it, so that a probe still reaches them. */
    size_t mask = map->capacity - 1, gap = (size_t)(removed - map->slots);
    for (size_t i = (gap + 1) & mask; map->slots[i].name != NULL; i = (i + 1) & mask) {
        if (((i - map->slots[i].hash) & mask) >= ((i - gap) & mask)) {
            map->slots[gap] = map->slots[i];
            gap = i;
        }
    }
    map->slots[gap].name = NULL;
    map->count--;
}

void gni_map_release(gni_map *map)
{
    free(map->slots);
    *map = (gni_map){0};
}
