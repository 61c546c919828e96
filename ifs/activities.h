/* Gathering a table's activities with all their digits, and measuring them. */
#ifndef IFS_ACTIVITIES_H
#define IFS_ACTIVITIES_H

#include "base/arena.h"
#include "base/array.h"
#include "base/decimal.h"
#include "base/map.h"

#include <gnet/ifs/table.h>

typedef struct ifsi_activity {
    const char *rank;
    ifs_kind kind;
    gni_decimal start, estimate, actual;
} ifsi_activity;

/** All zero is an empty one. */
typedef struct ifsi_activities {
    GNI_ARRAY(struct ifsi_row) rows;
    GNI_ARRAY(ifs_table_rank) ranks;
    gni_map rank_numbers;
    gni_arena names;
    double estimated[2], actual[2];
    gni_decimal first_start; /* The rows' starts count from it. */
    int finest, largest;     /* The least exponent and the greatest magnitude among the rows' times, */
    int shortest;            /* and the least magnitude of a length. */
} ifsi_activities;

/** `origin` is for messages. */
gn_status ifsi_activities_add(ifsi_activities *all, const ifsi_activity *activity, gn_origin origin, gn_error *error);
/** Once, after the last is added. `observer` may be NULL. */
gn_status ifsi_activities_measure(ifsi_activities *all, const ifs_observer *observer, gn_origin origin, ifs_table **out,
                                  gn_error *error);
void ifsi_activities_release(ifsi_activities *all);

#endif
