/* <layout>: drawing data for the parts that have no element of their own, such as those of a repeat or a component. */
#include "gn/io/xgn/reader.h"
#include "gn/net/placements.h"

#include <math.h>
#include <stdlib.h>

/* The id that exactly one of two attributes gives, or NULL. */
static const char *one_of(xgn_reader *reader, const xgn_node *node, xgn_name first, xgn_name second)
{
    bool has_first = gni_xgn_attribute(node, first) != NULL;
    if (has_first != (gni_xgn_attribute(node, second) != NULL))
        return gni_xgn_required(reader, node, has_first ? first : second).text;
    XGN_ERROR(reader, node->line, "a <%s> needs either '%s' or '%s'", gni_xgn_element_name(node->element),
              gni_xgn_attribute_name(first), gni_xgn_attribute_name(second));
    return NULL;
}

static void read_position(xgn_reader *reader, const xgn_node *node)
{
    gni_placement given = {.kind =
                               gni_xgn_attribute(node, AT_PLACE) != NULL ? GNI_PLACED_PLACE : GNI_PLACED_TRANSITION};
    given.id = one_of(reader, node, AT_PLACE, AT_TRANSITION);
    given.position = gni_xgn_position(reader, node);
    given.height = gni_xgn_number(reader, node, AT_SIZE_Y, NAN);
    if (given.id != NULL)
        gni_builder_add_placement(reader->builder, &given);
}

static void read_route(xgn_reader *reader, const xgn_node *node)
{
    gni_placement given = {.kind = gni_xgn_attribute(node, AT_FROM) != NULL ? GNI_PLACED_ARC_FROM : GNI_PLACED_ARC_TO};
    given.id = one_of(reader, node, AT_FROM, AT_TO);
    GNI_ARRAY(gn_point) points = {0};
    xgn_value list = gni_xgn_content(reader, node, "route"), x;
    while (!reader->halted && (x = gni_xgn_next_word(reader, &list)).text != NULL) {
        xgn_value y = gni_xgn_next_word(reader, &list);
        if (y.text == NULL)
            XGN_ERROR(reader, x.line, "a <route> lists an x and a y for each point, and its last point has no y");
        gn_point point = {.x = gni_xgn_to_number(reader, x, NAN)};
        point.y = gni_xgn_to_number(reader, y, NAN);
        xgn_allocated(reader, GNI_PUSH(points, point));
    }
    given.points = points.items;
    given.point_count = points.count;
    if (given.id != NULL)
        gni_builder_add_placement(reader->builder, &given);
    free(points.items);
}

void gni_xgn_read_placement(xgn_reader *reader, xgn_node *node, void *context)
{
    (void)context;
    (node->element == XGN_POSITION ? read_position : read_route)(reader, node);
}
