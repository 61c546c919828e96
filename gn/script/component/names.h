/* The global names that JavaScript gives a meaning to. */
#ifndef GN_SCRIPT_COMPONENT_NAMES_H
#define GN_SCRIPT_COMPONENT_NAMES_H

#include "base/arena.h"
#include "base/map.h"

typedef struct gni_name {
    const char *text;
    int line;
    const struct gni_name *earlier;
} gni_name;

/** All zero is an empty set. `arena.failed` tells of any want of memory. */
typedef struct gni_names {
    gni_map index;
    const gni_name *latest;
    gni_arena arena;
} gni_names;

bool gni_names_have(const gni_names *names, const char *name);
void gni_names_add(gni_names *names, const char *name, int line);
/** Adds those that it assigns to without declaring them and, unless it stands in an attribute, those that it declares
 *  outside its functions. */
void gni_names_add_globals(gni_names *names, const char *script, int line, bool in_attribute);
void gni_names_release(gni_names *names);

#endif
