#include "gn/script/quickjs/links.h"

#include <stdlib.h>

enum { FEWEST_SLOTS = 16 };

static size_t home_of(const js_links *table, uint64_t key)
{
    return gni_hash_bits(key) & (table->capacity - 1);
}

static js_link *slot_for(const js_links *table, uint64_t key)
{
    size_t i = home_of(table, key);
    while (table->slots[i].key != key && table->slots[i].key != 0)
        i = (i + 1) & (table->capacity - 1);
    return &table->slots[i];
}

js_link *gni_js_link_find(const js_links *table, uint64_t key)
{
    js_link *link = table->count > 0 ? slot_for(table, key) : NULL;
    return link != NULL && link->key != 0 ? link : NULL;
}

static bool grow(js_links *table)
{
    js_links larger = {.count = table->count, .capacity = table->capacity > 0 ? 2 * table->capacity : FEWEST_SLOTS};
    if ((larger.slots = calloc(larger.capacity, sizeof *larger.slots)) == NULL)
        return false;
    for (size_t i = 0; i < table->capacity; i++)
        if (table->slots[i].key != 0)
            *slot_for(&larger, table->slots[i].key) = table->slots[i];
    free(table->slots);
    *table = larger;
    return true;
}

bool gni_js_link_add(js_links *table, js_link link)
{
    if (2 * table->count >= table->capacity && !grow(table))
        return false;
    *slot_for(table, link.key) = link;
    table->count++;
    return true;
}

void gni_js_link_remove(js_links *table, uint64_t key)
{
    const js_link *link = gni_js_link_find(table, key);
    if (link == NULL)
        return;
    /* Later links move back into the gap, unless that would put them before their home. */
    size_t mask = table->capacity - 1, gap = (size_t)(link - table->slots);
    for (size_t i = (gap + 1) & mask; table->slots[i].key != 0; i = (i + 1) & mask) {
        if (((i - home_of(table, table->slots[i].key)) & mask) >= ((i - gap) & mask)) {
            table->slots[gap] = table->slots[i];
            gap = i;
        }
    }
    table->slots[gap].key = 0;
    table->count--;
}
