/* A builder copies a component's parts at once, and joins its places once it has all of the host's. */
#ifndef GN_NET_COMPOSE_COMPOSE_H
#define GN_NET_COMPOSE_COMPOSE_H

#include "base/problems.h"
#include "gn/net/net.h"
#include "gn/script/component/names.h"

#include <gnet/gn/component.h>

/** How the name of a shipped component's file starts, in messages. There is no such file. */
#define GNI_SHIPPED "<component "

enum { GNI_JOIN_ERRORS = 50 }; /* Each costs a search, so no more are explained. */

typedef enum gni_part_kind { GNI_PLACES, GNI_TRANSITIONS, GNI_SOURCES, GNI_PART_KINDS } gni_part_kind;

/** The parts that came from one inclusion. */
typedef struct gni_included {
    gn_origin origin;
    size_t first[GNI_PART_KINDS], end[GNI_PART_KINDS];
    size_t first_code, end_code;
} gni_included;

typedef struct gni_join {
    gn_place_spec place; /* With the id of the host's. */
    gn_origin origin;
} gni_join;

typedef struct gni_composition {
    gn_net *host;
    GNI_ARRAY(gni_included) included;
    GNI_ARRAY(gni_join) joins;
    gni_names builtins;             /* Those that the components use. */
    gni_map files;                  /* The host's `included_files`. */
    size_t last_number;             /* The highest N of any name `x$N`. */
    GNI_ARRAY(gn_problem) problems; /* Of gn_builder_include, which has no way to report them. */
} gni_composition;

/** NULL for NULL. */
gni_composition *gni_builder_composition(gn_builder *builder);
/** Keeps components from the name of a parameter that the builder gets only after them. */
void gni_builder_reserve(gn_builder *builder, const char *name);
/** False after reporting why it cannot be done. */
bool gni_builder_include(gn_builder *builder, const gn_inclusion *inclusion, gni_problems *problems);
/** Gives whether the net can be linked. */
bool gni_join_components(gni_composition *composition, gni_problems *problems);
void gni_composition_release(gni_composition *composition);

static inline size_t gni_count_parts(const gn_net *net, gni_part_kind kind)
{
    return kind == GNI_PLACES        ? net->places.count
           : kind == GNI_TRANSITIONS ? net->transitions.count
                                     : net->sources.count;
}

#endif
