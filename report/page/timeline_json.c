/* Writing a timeline, and its ranks' points in the triangle of degrees. */
#include "report/page/timeline.h"

#include "base/number.h"

#include <math.h>
#include <stdlib.h>

enum { MOST_POINTS = 4096, TRIANGLE_STEPS = 100 };

static ifs_times times_of(const gni_rank_record *rank)
{
    return (ifs_times){.hidden = rank->times[IFS_HIDDEN],
                       .exposed = rank->times[IFS_EXPOSED],
                       .uncertain = rank->times[IFS_UNCERTAIN]};
}

static bool lacks_details(const gni_timeline *timeline)
{
    return timeline->window_ranks < timeline->ranks.count || timeline->window_end < timeline->end;
}

static size_t band_count(const gni_timeline *timeline)
{
    return ((timeline->ranks.count - 1) >> timeline->band_shift) + 1;
}

/* For each band and phase, the percentage of each slice. */
static void put_bands(const gni_timeline *timeline, gn_sink *json)
{
    const gni_bins *bins = &timeline->bins;
    size_t size = (size_t)1 << timeline->band_shift, slices = gni_bins_used(bins);
    gni_open_record(json, "bands");
    gni_put_number(json, "size", (double)size);
    gni_put_number(json, "start", bins->first * bins->width);
    gni_put_number(json, "width", bins->width);
    gni_open_list(json, "shares");
    for (size_t series = 0; series < band_count(timeline) * GNI_PHASES; series++) {
        size_t first = series / GNI_PHASES * size;
        double members = fmin((double)size, (double)(timeline->ranks.count - first));
        gni_open_list(json, NULL);
        for (size_t slice = 0; slice < slices; slice++)
            gni_put_number(json, NULL,
                           round(100 * gni_bins_mean(bins, series, slice, timeline->start, timeline->end) / members));
        gni_put_end(json);
    }
    gni_put_end(json);
    gni_put_end(json);
}

static void put_details(const gni_timeline *timeline, gn_sink *json)
{
    size_t ranks = timeline->window_ranks < timeline->ranks.count ? timeline->window_ranks : timeline->ranks.count;
    gni_put_number(json, "detailedRanks", (double)ranks);
    gni_put_number(json, "detailedEnd", fmin(timeline->window_end, timeline->end));
    gni_open_list(json, "names");
    for (size_t i = 0; i < ranks && timeline->ranks.items[i].name != NULL; i++)
        gni_page_put_text(json, NULL, timeline->ranks.items[i].name);
    gni_put_end(json);
    gni_open_list(json, "details");
    for (size_t i = 0; i < timeline->details.count; i++) {
        const gni_detail *detail = &timeline->details.items[i];
        gni_open_list(json, NULL);
        gni_put_number(json, NULL, detail->kind);
        gni_put_number(json, NULL, detail->rank);
        gni_put_number(json, NULL, detail->start);
        gni_put_number(json, NULL, detail->end);
        if (detail->text != NULL)
            gni_page_put_text(json, NULL, detail->text);
        if (detail->kind == GNI_DETAIL_MESSAGE)
            gni_put_number(json, NULL, detail->peer);
        gni_put_end(json);
    }
    gni_put_end(json);
}

/* The ranks that share a point, and the first of them. */
typedef struct crowd {
    uint32_t count, rank;
} crowd;

static void put_point(const gni_timeline *timeline, gn_sink *json, crowd ranks)
{
    ifs_degrees degrees = ifs_degrees_of(times_of(&timeline->ranks.items[ranks.rank]));
    gni_open_list(json, NULL);
    gni_put_number(json, NULL, ranks.rank);
    gni_put_number(json, NULL, ranks.count);
    gni_page_put_rough(json, NULL, degrees.mu);
    gni_page_put_rough(json, NULL, degrees.nu);
    gni_put_end(json);
}

/* A rank that never communicates has no point. */
static void put_points(const gni_timeline *timeline, gn_sink *json)
{
    enum { SIDE = TRIANGLE_STEPS + 1, CELLS = SIDE * SIDE };
    crowd *cells = calloc(CELLS, sizeof *cells);
    json->out_of_memory |= cells == NULL;
    ifs_times sum = {0};
    gni_open_list(json, "points");
    for (uint32_t rank = 0; cells != NULL && rank < timeline->ranks.count; rank++) {
        ifs_times times = times_of(&timeline->ranks.items[rank]);
        ifs_degrees degrees = ifs_degrees_of(times);
        if (!(ifs_communication(times) > 0 && isfinite(ifs_communication(times))))
            continue;
        sum = ifs_add_times(sum, times);
        crowd *cell = &cells[lround(degrees.mu * TRIANGLE_STEPS) * SIDE + lround(degrees.nu * TRIANGLE_STEPS)];
        if (timeline->ranks.count <= MOST_POINTS)
            put_point(timeline, json, (crowd){1, rank});
        else if (cell->count++ == 0)
            cell->rank = rank;
    }
    for (size_t i = 0; cells != NULL && i < CELLS; i++)
        if (cells[i].count > 0)
            put_point(timeline, json, cells[i]);
    free(cells);
    gni_put_end(json);
    gni_open_list(json, "times");
    gni_put_number(json, NULL, sum.hidden);
    gni_put_number(json, NULL, sum.exposed);
    gni_put_number(json, NULL, sum.uncertain);
    gni_put_end(json);
}

static void put_notes(const gni_timeline *timeline, gn_sink *json, bool has_bands)
{
    size_t ranks = timeline->ranks.count;
    const char *noun = timeline->noun;
    gni_open_list(json, "aggregated");
    if (has_bands && timeline->band_shift > 0)
        gni_page_put_sentence(json, "The overview averages the %zu %ss in bands of %zu, over %zu slices of time.",
                              ranks, noun, (size_t)1 << timeline->band_shift, gni_bins_used(&timeline->bins));
    else if (has_bands)
        gni_page_put_sentence(json, "The overview averages each %s over %zu slices of time.", noun,
                              gni_bins_used(&timeline->bins));
    if (has_bands && timeline->window_ranks < ranks)
        gni_page_put_sentence(json, "Single activities and messages are kept for the first %u %ss.",
                              timeline->window_ranks, noun);
    if (timeline->window_end < timeline->end)
        gni_page_put_sentence(json, "Single activities and messages are kept until time %s.",
                              gni_format_number(timeline->window_end).text);
    if (gni_timeline_path_stride(timeline) > 1 && lacks_details(timeline))
        gni_page_put_sentence(json, "Beyond those, the critical path has one of every %zu of its steps.",
                              gni_timeline_path_stride(timeline));
    if (ranks > MOST_POINTS)
        gni_page_put_sentence(json, "In the triangle, %ss whose degrees round to the same hundredths share a point.",
                              noun);
    gni_put_end(json);
}

void gni_timeline_write(void *state, gn_sink *json)
{
    gni_timeline *timeline = state;
    ifs_meter *meter = timeline->sim != NULL ? gn_sim_meter(timeline->sim) : timeline->meter;
    if (meter != NULL)
        ifs_meter_flush(meter);
    json->out_of_memory |= timeline->failed || timeline->bins.failed || timeline->strings.failed;
    if (timeline->bins.sums == NULL && !timeline->sums_only)
        return;

    bool has_bands = !timeline->sums_only && (timeline->ranks.count > GNI_RANKS_IN_VIEW || lacks_details(timeline));
    gni_open_record(json, NULL);
    gni_put_text(json, "type", "timeline");
    gni_page_put_text(json, "title", timeline->sums_only ? "Overlap" : "Timeline");
    gni_page_put_text(json, "noun", timeline->noun);
    gni_page_put_text(json, "unit", timeline->unit);
    gni_put_number(json, "ranks", (double)timeline->ranks.count);
    gni_put_number(json, "firstNumber", timeline->first_number);
    gni_put_number(json, "start", timeline->start);
    gni_put_number(json, "end", timeline->end);
    if (has_bands)
        put_bands(timeline, json);
    put_details(timeline, json);
    gni_page_put_list(json, "path", &timeline->path);
    put_points(timeline, json);
    put_notes(timeline, json, has_bands);
    gni_put_end(json);
}
