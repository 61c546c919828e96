/* Building a net from other nets. docs/components.md has the rules. */
#ifndef GNET_GN_COMPONENT_H
#define GNET_GN_COMPONENT_H

#include <gnet/gn/net.h>

#ifdef __cplusplus
extern "C" {
#endif

/** Makes a component's `place` and the host's place `to` one, with the host's id. */
typedef struct gn_join {
    const char *place, *to;
    /** If this is not NULL, the place is left out instead: its feeder feeds `to`, and its taker takes from `from`. */
    const char *from;
    gn_origin origin; /* By default, that of the inclusion. */
} gn_join;

/** One use of a net as a component. All zero but `net` is a union. */
typedef struct gn_inclusion {
    const gn_net *net;  /* It is copied, so it need outlive the host only if it has sub-nets. */
    const char *prefix; /* Goes before the id of each of its parts. */
    const gn_join *joins;
    size_t join_count;
    const char *const *without; /* Transitions and tokens of the component that are left out. */
    size_t without_count;
    gn_origin origin;
    gn_element element;
} gn_inclusion;

/** Adds a net's parts, with scripts that keep to their own names. C callbacks are called as they are, and see the whole
 *  net. What is wrong is reported by gn_builder_finish. */
void gn_builder_include(gn_builder *builder, const gn_inclusion *inclusion);

/** A script or a name as people should see it: a component's `x$1` becomes `PREFIXx`, as its parts' ids do. The caller
 *  frees it. NULL without memory. */
char *gn_net_show_names(const gn_net *net, const char *text);

#ifdef __cplusplus
}
#endif

#endif
