/* Drawing data that is given apart from a net's parts, by their ids. */
#ifndef GN_NET_PLACEMENTS_H
#define GN_NET_PLACEMENTS_H

#include <gnet/gn/net.h>

typedef enum gni_placed {
    GNI_PLACED_PLACE,
    GNI_PLACED_TRANSITION,
    GNI_PLACED_ARC_FROM,
    GNI_PLACED_ARC_TO,
    GNI_PLACED_KINDS
} gni_placed;

typedef struct gni_placement {
    gni_placed kind;
    const char *id; /* For an arc, that of its place. */
    gn_point position;
    double height;
    const gn_point *points;
    size_t point_count;
} gni_placement;

/** Copies it. It is applied as the builder finishes, when the parts of all components have their ids. */
void gni_builder_add_placement(gn_builder *builder, const gni_placement *placement);
/** Supplies only what a part does not say itself. Of two for one part the later counts, and one for no part is passed
 *  over, since other parameters may make that part. False without memory. */
bool gni_apply_placements(gn_net *net, const gni_placement *placements, size_t count);

#endif
