/* A table that ties the engine's values to QuickJS's. All zero is an empty one. */
#ifndef GN_SCRIPT_QUICKJS_LINKS_H
#define GN_SCRIPT_QUICKJS_LINKS_H

#include "base/array.h"
#include "base/map.h"
#include "gn/value/value.h"

#include <quickjs.h>

typedef struct js_link {
    uint64_t key;
    gn_value ours;
    JSValue theirs;
    uint64_t stamp;
} js_link;

typedef struct js_links {
    GNI_ARRAY(js_link) all;
    gni_map positions;
} js_links;

/** NULL if there is none. Valid until the table changes. */
js_link *gni_js_link_find(const js_links *table, uint64_t key);
/** For a key that is not in the table. False without memory. */
bool gni_js_link_add(js_links *table, js_link link);
void gni_js_link_remove(js_links *table, uint64_t key);
void gni_js_links_release(js_links *table);

#endif
