/* The memory of tokens, and the collector, whose roots they are. */
#include "base/pages.h"
#include "gn/sim/motion.h"

#include <stdlib.h>

typedef struct gni_slab {
    struct gni_slab *next;
    char *tokens;
    size_t count;
} gni_slab;

enum { SMALLEST_SLAB = 32, LEAST_GARBAGE = 1 << 19 };

void gni_pool_init(gn_sim *sim)
{
    const gn_net *net = sim->host.net;
    size_t cells = net->scripts.keys.count < GNI_MAX_CELLS ? net->scripts.keys.count : GNI_MAX_CELLS;
    sim->pool.payload_room = GN_PAYLOAD_ROOM(net->spec.payload_size);
    sim->pool.cell_count = cells;
    sim->pool.token_size = sim->pool.payload_room + sizeof(gn_token) + cells * sizeof(gn_value);
    sim->host.heap = (gni_heap){
        .serial = 1,
        .limit = sim->host.options.limits.script_memory,
        .on_failure = gni_sim_heap_failed,
        .owner = sim,
    };
    sim->host.heap.threshold = sim->host.heap.limit / 2 < LEAST_GARBAGE ? sim->host.heap.limit / 2 : LEAST_GARBAGE;
}

void gni_pool_release(gni_pool *pool)
{
    for (gni_slab *slab = pool->slabs, *next; slab != NULL; slab = next) {
        next = slab->next;
        free(slab);
    }
}

static gn_token *token_at(const gni_pool *pool, const gni_slab *slab, size_t index)
{
    return (gn_token *)(slab->tokens + index * pool->token_size);
}

bool gni_pool_refill(gn_sim *sim)
{
    gni_pool *pool = &sim->pool;
    /* Each slab is as large as all before it, up to a huge page; and later a sixteenth as large, since aligning one
     * wastes a huge page of address space. */
    size_t wanted = GNI_CACHE_LINE + (pool->made + SMALLEST_SLAB) * pool->token_size;
    size_t unit = wanted < GNI_HUGE_PAGE / 2 ? GNI_CACHE_LINE : GNI_HUGE_PAGE;
    if (unit == GNI_HUGE_PAGE)
        wanted = GNI_CACHE_LINE + (pool->made / 16 + 1) * pool->token_size;
    size_t size = (wanted + unit - 1) / unit * unit;
    size_t count = (size - GNI_CACHE_LINE) / pool->token_size;
    gni_slab *slab = gni_prefer_huge_pages(aligned_alloc(unit, size), size);
    if (slab == NULL) {
        gni_sim_out_of_memory(sim);
        return false;
    }
    *slab = (gni_slab){pool->slabs, (char *)slab + GNI_CACHE_LINE + pool->payload_room, count};
    pool->slabs = slab;
    pool->made += count;
    for (size_t i = 0; i < count; i++)
        *token_at(pool, slab, i) = (gn_token){.next_unused = i + 1 < count ? token_at(pool, slab, i + 1) : NULL};
    pool->free = token_at(pool, slab, 0);
    return true;
}

void gni_pool_orphan(gn_sim *sim, gn_token *token)
{
    token->state = GNI_TOKEN_ORPHAN;
    gni_heap *heap = &sim->host.heap;
    heap->threshold -= heap->threshold > sim->pool.token_size ? sim->pool.token_size : heap->threshold;
}

static void mark_extra(gni_heap *heap, gni_object *object)
{
    const gni_token_extra *extra = (gni_token_extra *)object;
    if (extra->chars != NULL)
        gni_heap_mark(heap, gni_pointer(GNI_TAG_RECORD, extra->chars));
    gni_heap_mark(heap, extra->key);
}

gni_token_extra *gni_token_extra_of(gn_sim *sim, gn_token *token)
{
    static const gni_class extra_class = {.name = "a token's data", .mark = mark_extra};
    if (token->extra == NULL &&
        (token->extra = gni_heap_alloc(&sim->host.heap, &extra_class, sizeof *token->extra)) != NULL)
        token->extra->leaving = GNI_NEVER;
    return token->extra;
}

static void mark_object(gni_heap *heap, const void *object)
{
    if (object != NULL)
        gni_heap_mark(heap, gni_pointer(GNI_TAG_OBJECT, object));
}

static void mark_token(gn_sim *sim, const gn_token *token)
{
    gni_heap *heap = &sim->host.heap;
    mark_object(heap, token->prefix);
    mark_object(heap, token->extra);
    for (size_t cell = 0; cell < sim->pool.cell_count; cell++)
        gni_heap_mark(heap, token->cells[cell]);
}

static void follow_marks(gn_sim *sim)
{
    gni_heap *heap = &sim->host.heap;
    while (heap->gray.count > 0) {
        gn_value value = heap->gray.items[--heap->gray.count];
        gni_object *object = gni_address(value);
        gn_token *token = gni_address(value);
        if (gni_is_object(value)) {
            object->type->mark(heap, object);
        } else if (token->state == GNI_TOKEN_ORPHAN && !(token->flags & GNI_TOKEN_MARKED)) {
            token->flags |= GNI_TOKEN_MARKED;
            mark_token(sim, token);
        }
    }
}

static void for_each_token(gn_sim *sim, void (*visit)(gn_sim *, gn_token *))
{
    for (const gni_slab *slab = sim->pool.slabs; slab != NULL; slab = slab->next)
        for (size_t i = 0; i < slab->count; i++)
            visit(sim, token_at(&sim->pool, slab, i));
}

static void mark_if_root(gn_sim *sim, gn_token *token)
{
    if (token->state > GNI_TOKEN_ORPHAN) {
        mark_token(sim, token);
        follow_marks(sim);
    }
}

static void sweep_if_orphan(gn_sim *sim, gn_token *token)
{
    if (token->state != GNI_TOKEN_ORPHAN)
        return;
    if ((token->flags & GNI_TOKEN_MARKED) || sim->host.heap.lost_marks) {
        token->flags &= ~GNI_TOKEN_MARKED;
    } else {
        token->flags = 0;
        gni_token_recycle(sim, token);
    }
}

void gni_sim_collect(gn_sim *sim)
{
    gni_heap *heap = &sim->host.heap;
    if (sim->vm != NULL)
        gni_vm_mark(sim->vm);
    for (size_t i = 0; i < sim->host.net->sources.count; i++)
        gni_heap_mark(heap, gni_pointer(GNI_TAG_TOKEN, sim->sources[i].token));
    for (size_t i = 0; i < sim->prefixes.count; i++)
        mark_object(heap, sim->prefixes.items[i]);
    for_each_token(sim, mark_if_root);
    follow_marks(sim);
    for_each_token(sim, sweep_if_orphan);
    gni_heap_sweep(heap);

    /* A collection costs as much as is alive, so the next waits for as much garbage: but not for the limit. */
    size_t garbage = heap->bytes + sim->population * sim->pool.token_size + sim->pool.made + LEAST_GARBAGE;
    size_t headroom = (heap->limit - heap->bytes) / 2 + heap->limit / 8;
    heap->threshold = heap->bytes + (garbage < headroom ? garbage : headroom);
}
