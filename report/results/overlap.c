/* Overlap that was measured rather than simulated. */
#include <gnet/report/results.h>

#include "report/page/timeline.h"

#include <string.h>

gn_status gn_report_read_table(gn_report *report, const char *path, ifs_table **out, gn_error *error)
{
    gni_timeline *timeline = gni_timeline_add(report, "rank", "");
    if (timeline == NULL)
        return ifs_table_read(path, out, error);
    ifs_observer observer = gni_timeline_observer(timeline);
    gn_status status = ifs_table_read_observed(path, &observer, out, error);
    if (status != GN_OK || !gni_timeline_reserve(timeline, (*out)->rank_count))
        return status;
    if (strcmp((*out)->origin, "0") != 0)
        gn_report_add_fact(report, "times count from", (*out)->origin);
    for (const ifs_table_rank *rank = (*out)->ranks; rank < (*out)->ranks + (*out)->rank_count; rank++)
        timeline->ranks.items[rank->number].name = gni_arena_string(&timeline->strings, rank->name);
    return GN_OK;
}

void gn_report_add_overlap(gn_report *report, const ifs_times *ranks, size_t count, const char *unit)
{
    gni_timeline *timeline = gni_timeline_add(report, "rank", "");
    if (timeline == NULL || !gni_timeline_reserve(timeline, count))
        return;
    timeline->unit = gni_arena_string(&timeline->strings, unit);
    timeline->sums_only = true;
    for (size_t i = 0; i < count; i++)
        timeline->ranks.items[i] = (gni_rank_record){.times = {[IFS_HIDDEN] = ranks[i].hidden,
                                                               [IFS_EXPOSED] = ranks[i].exposed,
                                                               [IFS_UNCERTAIN] = ranks[i].uncertain}};
}
