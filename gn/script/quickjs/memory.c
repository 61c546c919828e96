/* QuickJS's memory. It counts as part of the run's heap, so one limit covers both and either makes a collection due. */
#include "gn/script/quickjs/bridge.h"

#include <stdlib.h>

#if __has_include(<valgrind/memcheck.h>)
#include <valgrind/memcheck.h>
#else
#define VALGRIND_MAKE_MEM_DEFINED(address, size) 0
#endif

/* After a refusal, QuickJS gets this much more, in which to say where it was. */
enum { GRACE_BYTES = 64 << 10 };

static js_block *block_of(const void *address)
{
    return (js_block *)address - 1;
}

static bool has_room(gni_js *js, size_t more)
{
    const gni_heap *heap = js->vm->heap;
    size_t excess = js->refusal != GN_OK ? GRACE_BYTES : 0, used = heap->bytes > excess ? heap->bytes - excess : 0;
    return !js->limited || (used <= heap->limit && more <= heap->limit - used);
}

/* Gives NULL only where QuickJS can be trusted to report it, which is how a script at its limit gets a line. */
static void *refuse(js_pool *pool, gn_status reason)
{
    gni_js *js = pool->js;
    bool is_survivable = js != NULL && reason == GN_ERR_LIMIT && js->refusal == GN_OK && !js->may_compile;
    if (js != NULL && js->refusal == GN_OK)
        js->refusal = reason;
    if (pool->escape != NULL && !is_survivable)
        longjmp(*pool->escape, 1);
    return NULL;
}

static void *enlist(JSMallocState *state, js_block *block, size_t size)
{
    js_pool *pool = state->opaque;
    *block = (js_block){pool->blocks.next, &pool->blocks, size};
    block->next->previous = pool->blocks.next = block;
    state->malloc_count++;
    state->malloc_size += sizeof *block + size;
    if (pool->js != NULL)
        pool->js->vm->heap->bytes += sizeof *block + size;
    return block + 1;
}

static js_block *delist(JSMallocState *state, js_block *block)
{
    js_pool *pool = state->opaque;
    block->previous->next = block->next;
    block->next->previous = block->previous;
    state->malloc_count--;
    state->malloc_size -= sizeof *block + block->size;
    if (pool->js != NULL)
        pool->js->vm->heap->bytes -= sizeof *block + block->size;
    return block;
}

static void release(JSMallocState *state, void *address)
{
    if (address != NULL)
        free(delist(state, block_of(address)));
}

static void *resize(JSMallocState *state, void *address, size_t size)
{
    js_pool *pool = state->opaque;
    gni_js *js = pool->js;
    size_t before = address != NULL ? block_of(address)->size : 0, more = size > before ? size - before : 0;
    if (size == 0) {
        release(state, address);
        return NULL;
    }
    if (size > SIZE_MAX / 2 || (js != NULL && more > 0 && !has_room(js, more)))
        return refuse(pool, GN_ERR_LIMIT);
    if (js != NULL)
        gni_vm_charge(js->vm, more / GNI_BYTES_PER_STEP / 16);
    js_block *old = address != NULL ? delist(state, block_of(address)) : NULL;
    js_block *block = realloc(old, sizeof *block + size);
    if (block != NULL)
        return enlist(state, block, size);
    if (old != NULL)
        enlist(state, old, before);
    /* QuickJS counts on shrinking never to fail. */
    return more == 0 ? address : refuse(pool, GN_ERR_MEMORY);
}

static void *allocate(JSMallocState *state, size_t size)
{
    return resize(state, NULL, size > 0 ? size : 1);
}

static size_t size_of(const void *address)
{
    return address != NULL ? block_of(address)->size : 0;
}

JSRuntime *gni_js_new_runtime(js_pool *pool, gni_js *js)
{
    static const JSMallocFunctions allocator = {allocate, release, resize, size_of};
    pool->blocks.next = pool->blocks.previous = &pool->blocks;
    pool->js = js;
    return JS_NewRuntime2(&allocator, pool);
}

void gni_js_release_pool(js_pool *pool)
{
    for (js_block *block = pool->blocks.next, *next; block != NULL && block != &pool->blocks; block = next) {
        next = block->next;
        free(block);
    }
}

bool gni_js_guard(js_pool *pool, void (*work)(void *argument), void *argument)
{
    jmp_buf escape, *outer = pool->escape;
    if (setjmp(escape) != 0) {
        pool->escape = outer;
        return false;
    }
    pool->escape = &escape;
    work(argument);
    pool->escape = outer;
    return true;
}

static uint64_t hash_block(const js_block *block)
{
    const char *bytes = (const char *)(block + 1);
    uint64_t hash = (uintptr_t)block;
    for (size_t i = 0; i < block->size; i += sizeof hash) {
        uint64_t word = 0;
        if (block->size - i >= sizeof word)
            memcpy(&word, bytes + i, sizeof word);
        else
            memcpy(&word, bytes + i, block->size - i);
        hash = (hash ^ word) * 0x9E3779B97F4A7C15;
        hash ^= hash >> 29;
    }
    /* Bytes that QuickJS has never written are hashed too. They are the same both times, unless something changed. */
    (void)VALGRIND_MAKE_MEM_DEFINED(&hash, sizeof hash);
    return hash;
}

uint64_t gni_js_fingerprint(gni_js *js)
{
    JS_RunGC(js->runtime);
    uint64_t sum = 0;
    /* The two that are left out hold counters, and no value of a script's. */
    for (const js_block *block = js->pool.blocks.next; block != &js->pool.blocks; block = block->next)
        if (block != block_of(js->runtime) && block != block_of(js->context))
            sum += hash_block(block);
    return sum;
}
