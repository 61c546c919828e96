/* Rewriting a component's scripts so that they mean in the host what they meant alone. The result is plain JavaScript
 * with the same lines, so either engine runs it and a saved net holds it. */
#ifndef GN_SCRIPT_COMPONENT_INSTANCE_H
#define GN_SCRIPT_COMPONENT_INSTANCE_H

#include "base/problems.h"
#include "gn/script/component/names.h"
#include "gn/script/component/pieces.h"
#include "gn/script/scripts.h"

/** The caller sets the first seven fields, and the rest to zero. */
typedef struct gni_instance {
    const gni_scripts *scripts;
    const char *prefix;
    size_t number;                /* Its own name `x` becomes `x$NUMBER`. */
    const char *const *place_ids; /* In the host, by the component's own index. */
    const bool *lacks_transition; /* Likewise: whether the host leaves it out. */
    gni_problems *problems;
    gni_names *builtins; /* Gets those that the scripts use. */

    const char *suffix;
    gni_names own;
    gni_arena arena; /* Holds every text that is given out. `failed` tells of any want of memory. */
    gni_pieces pieces;
    unsigned helpers; /* A bit for each that a script has come to need. */
} gni_instance;

void gni_instance_open(gni_instance *self);
void gni_instance_release(gni_instance *self);
/* These give "" without memory. The second frees the text. */
const char *gni_instance_id(gni_instance *self, const char *id);
const char *gni_instance_keep(gni_instance *self, gni_text text);
/** What a parameter, function or global of the component is called in the host. */
const char *gni_instance_name(gni_instance *self, const char *name);
/** NULL stays NULL. */
const char *gni_instance_script(gni_instance *self, const char *script, gn_origin origin);
/** Code that the scripts rewritten so far rely on, and that must run before them; or "". */
const char *gni_instance_helpers(gni_instance *self);

#endif
