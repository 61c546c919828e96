#include "gn/script/quickjs/links.h"

#include <stdlib.h>

js_link *gni_js_link_find(const js_links *table, uint64_t key)
{
    uint32_t position = table->all.count > 0 ? gni_map_find_key(&table->positions, key) : GNI_NOT_FOUND;
    return position != GNI_NOT_FOUND ? &table->all.items[position] : NULL;
}

bool gni_js_link_add(js_links *table, js_link link)
{
    return GNI_RESERVE(table->all, table->all.count + 1) &&
           gni_map_set_key(&table->positions, link.key, (uint32_t)table->all.count) && GNI_PUSH(table->all, link);
}

void gni_js_link_remove(js_links *table, uint64_t key)
{
    js_link *link = gni_js_link_find(table, key);
    if (link == NULL)
        return;
    /* The last takes its position. A map that has just lost a key needs no memory to set one. */
    gni_map_remove_key(&table->positions, key);
    *link = table->all.items[--table->all.count];
    if (link->key != key)
        (void)gni_map_set_key(&table->positions, link->key, (uint32_t)(link - table->all.items));
}

void gni_js_links_release(js_links *table)
{
    free(table->all.items);
    gni_map_release(&table->positions);
}
