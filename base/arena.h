/* Memory that is released all at once. All zero is an empty arena. */
#ifndef BASE_ARENA_H
#define BASE_ARENA_H

#include <stdbool.h>
#include <stddef.h>

typedef struct gni_arena {
    struct gni_arena_block *blocks;
    size_t used, size; /* Of the newest block. */
    bool failed;       /* Some call found no memory, and gave NULL. */
} gni_arena;

/** Zeroed, and aligned for a double or a pointer. */
void *gni_arena_alloc(gni_arena *arena, size_t count, size_t item_size);
void *gni_arena_copy(gni_arena *arena, const void *items, size_t count, size_t item_size);
/** NULL stays NULL. */
char *gni_arena_string(gni_arena *arena, const char *text);
char *gni_arena_substring(gni_arena *arena, const char *text, size_t length);
/** The three as one text, which is empty without memory. */
const char *gni_arena_join(gni_arena *arena, const char *first, const char *second, const char *third);
void gni_arena_release(gni_arena *arena);

#endif
