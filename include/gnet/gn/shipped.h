/* The components that come with gnet. */
#ifndef GNET_GN_SHIPPED_H
#define GNET_GN_SHIPPED_H

#include <gnet/gn/io.h>
#include <gnet/gn/result.h>

#ifdef __cplusplus
extern "C" {
#endif

/** A model that is part of the library. */
typedef struct gn_component {
    const char *name, *xml;
} gn_component;

/** NULL past the last. */
const gn_component *gn_component_at(size_t index);
/** NULL if there is none of that name, and then `error` lists those that there are. */
const gn_component *gn_component_find(const char *name, gn_error *error);
/** As gn_net_load. */
gn_status gn_component_load(const char *name, const gn_load_options *options, gn_net **out, gn_error *error);
/** Tells its `name`, `description`, `params` with their defaults, and `xml`. */
gn_status gn_component_describe(const gn_component *component, gn_sink *sink, gn_error *error);

#ifdef __cplusplus
}
#endif

#endif
