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

static void add_alert(const gn_problem *problem, void *report)
{
    gn_report_add_alert(report, problem->message);
}

void gn_report_add_recorded_overlap(gn_report *report, const gnmpi_recorded_overlap *overlap)
{
    gnmpi_recorded_run run = gnmpi_recording_run(overlap->recording);
    gn_report_add_fact(report, "machine", overlap->machine_name);
    if (overlap->is_uncalibrated)
        gn_report_add_alert(report,
                            "The transfer times are a preset's. 'gnrun calibrate' measures those of your machine.");
    gnmpi_recording_warn(overlap->recording, (gn_reporter){add_alert, report});
    gn_report_add_overlap(report, overlap->ranks, (size_t)run.ranks, "ns");
    gn_report_add_table(report, "Call sites, the most exposed first", "started at|by|calls|mu|nu|pi|exposed ns");
    for (const size_t *index = overlap->site_order; index < overlap->site_order + run.sites; index++) {
        ifs_times times = overlap->sites[*index];
        if (ifs_communication(times) == 0)
            continue;
        gnmpi_call_site site = gnmpi_recording_site(overlap->recording, *index);
        ifs_degrees degrees = ifs_degrees_of(times);
        const double numbers[] = {(double)site.tally.calls, degrees.mu, degrees.nu, degrees.pi, times.exposed};
        gn_report_add_cell(report, "%s", gnmpi_call_site_place(&site).text);
        gn_report_add_cell(report, "%s", site.function);
        for (size_t i = 0; i < GNI_LENGTH(numbers); i++)
            gn_report_add_number_cell(report, numbers[i]);
    }
}
