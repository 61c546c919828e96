/* A hash table that ties the engine's values to QuickJS's. All zero is an empty one; free(table.slots) releases it.
 * With base/map in its place, a model that stores a new array at each move took 6% more instructions. */
#ifndef GN_SCRIPT_QUICKJS_LINKS_H
#define GN_SCRIPT_QUICKJS_LINKS_H

#include "gn/value/value.h"

#include <quickjs.h>

typedef struct js_link {
    uint64_t key; /* Never 0. */
    gn_value ours;
    JSValue theirs;
    uint64_t stamp;
} js_link;

typedef struct js_links {
    js_link *slots;
    size_t count, capacity;
} js_links;

/** NULL if there is none. Valid until the table changes. */
js_link *gni_js_link_find(const js_links *table, uint64_t key);
/** For a key that is not in the table. False without memory. */
bool gni_js_link_add(js_links *table, js_link link);
void gni_js_link_remove(js_links *table, uint64_t key);

#endif
