/* The kernels of a PyTorch profile, with a row of the timeline for each GPU. */
#include <gnet/report/profile.h>

#include "mpi_patterns/traces/kernels.h"
#include "report/page/timeline.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>

static double microseconds(int64_t nanoseconds)
{
    return (double)nanoseconds / GNMPII_NS_PER_US;
}

static bool draw_gpu(gni_timeline *timeline, uint32_t row, const gnmpii_kernels *kernels, const gnmpii_kernel *first,
                     int64_t origin)
{
    ifs_meter *meter = ifs_meter_create(row + 1);
    if (meter == NULL)
        return false;
    ifs_observer observer = gni_timeline_observer(timeline);
    ifs_meter_observe(meter, &observer);
    gn_status status = GN_OK;
    for (const gnmpii_kernel *kernel = first, *end = gnmpii_end_of_gpu(kernels, first);
         kernel < end && status != GN_ERR_MEMORY; kernel++) {
        ifs_activity activity = {row, gnmpii_kind_of_kernel(kernel), microseconds(kernel->start - origin), NAN,
                                 microseconds(kernel->end - kernel->start)};
        ifs_meter_advance(meter, activity.start);
        status = ifs_meter_add(meter, &activity);
    }
    ifs_meter_advance(meter, INFINITY);
    ifs_meter_flush(meter);
    ifs_meter_destroy(meter);
    return status != GN_ERR_MEMORY;
}

static void add_timeline(gn_report *report, const gnmpii_kernels *kernels)
{
    gni_timeline *timeline = gni_timeline_add(report, "rank", "us");
    const gnmpii_kernel *first = kernels->all.items, *end = first + kernels->all.count;
    int64_t origin = INT64_MAX;
    size_t rows = 0;
    for (const gnmpii_kernel *gpu = first; gpu < end; gpu = gnmpii_end_of_gpu(kernels, gpu), rows++)
        origin = gpu->start < origin ? gpu->start : origin;
    if (timeline == NULL || !gni_timeline_reserve(timeline, rows))
        return;
    uint32_t row = 0;
    for (const gnmpii_kernel *gpu = first; gpu < end; gpu = gnmpii_end_of_gpu(kernels, gpu), row++) {
        char name[32];
        snprintf(name, sizeof name, rows > kernels->ranks.count ? "%u, GPU %u" : "%u", gpu->rank, gpu->device);
        timeline->ranks.items[row].name = gni_arena_string(&timeline->strings, name);
        timeline->failed |= !draw_gpu(timeline, row, kernels, gpu, origin);
    }
}

static void add_parts(gn_report *report, const gnmpi_profile_part *parts, size_t count)
{
    for (const gnmpi_profile_part *part = parts; count-- > 0; part++) {
        if (part->name != NULL || part->number == GNMPI_NO_STEP)
            gn_report_add_cell(report, "%s", part->name != NULL ? part->name : "none");
        else
            gn_report_add_cell(report, "%" PRId64, part->number);
        gn_report_add_number_cell(report, (double)part->kernels);
        gn_report_add_number_cell(report, ifs_degrees_of(part->times).mu);
        gn_report_add_number_cell(report, part->times.hidden);
        gn_report_add_number_cell(report, part->times.exposed);
    }
}

void gn_report_add_profile(gn_report *report, const gnmpi_profile *profile)
{
    add_timeline(report, gnmpii_kernels_of(profile));
    if (profile->collective_count > 0)
        gn_report_add_table(report, "Collectives, the most exposed first",
                            "collective|kernels|mu|hidden us|exposed us");
    add_parts(report, profile->collectives, profile->collective_count);
    gn_report_add_table(report, "Steps", "step|kernels|mu|hidden us|exposed us");
    add_parts(report, profile->steps, profile->step_count);
    gn_report_add_table(report, "Ranks", "rank|kernels|mu|hidden us|exposed us");
    add_parts(report, profile->ranks, profile->rank_count);
}
