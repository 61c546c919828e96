/* A hash table to numbers, either from names or from 64-bit keys. It borrows the names, which may be any bytes.
 * All zero is an empty map. */
#ifndef BASE_MAP_H
#define BASE_MAP_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define GNI_NOT_FOUND UINT32_MAX

typedef struct gni_map {
    struct gni_map_slot *slots;
    size_t count, capacity;
} gni_map;

uint32_t gni_hash_text(const char *text, size_t length);

/** Spreads the bits of an address or a number, so that the low ones can index a table. */
static inline uint32_t gni_hash_bits(uint64_t bits)
{
    return (uint32_t)(((bits ^ bits >> 32) * 0x9E3779B97F4A7C15) >> 32);
}

uint32_t gni_map_find(const gni_map *map, const char *name, size_t length);
/** Adds or replaces. False without memory. */
bool gni_map_set(gni_map *map, const char *name, size_t length, uint32_t value);

uint32_t gni_map_find_key(const gni_map *map, uint64_t key);
bool gni_map_set_key(gni_map *map, uint64_t key, uint32_t value);
void gni_map_remove_key(gni_map *map, uint64_t key);

void gni_map_release(gni_map *map);

#endif
