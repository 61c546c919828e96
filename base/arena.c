#include "base/arena.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

enum { FIRST_BLOCK = 1024, LARGEST_BLOCK = 1 << 20 };

typedef struct gni_arena_block {
    struct gni_arena_block *next;
    double data[];
} gni_arena_block;

static bool add_block(gni_arena *arena, size_t wanted)
{
    size_t size = arena->size >= LARGEST_BLOCK / 2 ? LARGEST_BLOCK : 2 * arena->size + FIRST_BLOCK;
    if (size < wanted)
        size = wanted;
    gni_arena_block *block = calloc(1, sizeof *block + size);
    if (block == NULL)
        return false;
    block->next = arena->blocks;
    *arena = (gni_arena){.blocks = block, .size = size, .failed = arena->failed};
    return true;
}

void *gni_arena_alloc(gni_arena *arena, size_t count, size_t item_size)
{
    size_t size;
    bool possible = !__builtin_mul_overflow(count, item_size, &size) && size < SIZE_MAX / 2;
    size = (size + sizeof(double) - 1) / sizeof(double) * sizeof(double);
    if (!possible || ((arena->blocks == NULL || size > arena->size - arena->used) && !add_block(arena, size))) {
        arena->failed = true;
        return NULL;
    }
    void *memory = (char *)arena->blocks->data + arena->used;
    arena->used += size;
    return memory;
}

void *gni_arena_copy(gni_arena *arena, const void *items, size_t count, size_t item_size)
{
    void *copy = gni_arena_alloc(arena, count, item_size);
    return copy != NULL && count > 0 ? memcpy(copy, items, count * item_size) : copy;
}

char *gni_arena_string(gni_arena *arena, const char *text)
{
    return text != NULL ? gni_arena_substring(arena, text, strlen(text)) : NULL;
}

char *gni_arena_substring(gni_arena *arena, const char *text, size_t length)
{
    char *copy = gni_arena_alloc(arena, length + 1, 1);
    return copy != NULL && length > 0 ? memcpy(copy, text, length) : copy;
}

const char *gni_arena_join(gni_arena *arena, const char *first, const char *second, const char *third)
{
    char *all = gni_arena_alloc(arena, strlen(first) + strlen(second) + strlen(third) + 1, 1);
    if (all == NULL)
        return "";
    stpcpy(stpcpy(stpcpy(all, first), second), third);
    return all;
}

void gni_arena_release(gni_arena *arena)
{
    for (gni_arena_block *block = arena->blocks, *next; block != NULL; block = next) {
        next = block->next;
        free(block);
    }
    *arena = (gni_arena){0};
}
