/* What the function being called has read and done. A predicate that says no, changes nothing and draws no random
 * number is not tested again until something that it read has changed; so every read and write is told here. */
#ifndef GN_SCRIPT_VM_PROBE_H
#define GN_SCRIPT_VM_PROBE_H

#include "base/array.h"
#include "gn/value/value.h"

typedef enum gni_probe_flag {
    GNI_READ_TOKEN = 1, /* Its own. Without this, the answer is the same for every token. */
    GNI_READ_CLOCK = 2,
    GNI_DREW_RANDOM = 4,
    GNI_HAD_EFFECT = 8,    /* It wrote, printed or asked. */
    GNI_READ_UNKNOWN = 16, /* Something whose changes the engine cannot see. */
} gni_probe_flag;

typedef struct gni_probe {
    gn_token *subject; /* The token that the function was called for, or NULL. */
    const struct gni_function *function;
    unsigned flags;
    bool recording;       /* A predicate or key is being evaluated, so reads matter. */
    uint64_t first_local; /* Objects from this serial on were made by it, and are nobody else's concern. */
    uint64_t alarm;       /* The first tick at which a comparison with the clock may come out otherwise. */
    GNI_ARRAY(const void *) reads;
} gni_probe;

#endif
