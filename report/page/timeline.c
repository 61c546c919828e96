/* Collecting a timeline. */
#include "report/page/timeline.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_WEIGHT = 6 << 20, DETAIL_WEIGHT = 48, MOST_DETAILED_RANKS = 4096, MOST_PATH_STEPS = 10000 };

static void release(void *state)
{
    gni_timeline *timeline = state;
    free(timeline->ranks.items);
    free(timeline->bins.sums);
    free(timeline->details.items);
    free(timeline->path.text.items);
    gni_arena_release(&timeline->strings);
}

static const gni_section_kind timeline_kind = {sizeof(gni_timeline), gni_timeline_write, release};

gni_timeline *gni_timeline_find(const gn_report *report)
{
    return gni_page_find(report, &timeline_kind);
}

gni_timeline *gni_timeline_add(gn_report *report, const char *noun, const char *unit)
{
    gni_timeline *timeline = gni_page_add(report, &timeline_kind);
    if (timeline != NULL)
        *timeline = (gni_timeline){noun,
                                   unit,
                                   .start = HUGE_VAL,
                                   .end = -HUGE_VAL,
                                   .bins = {.series = (size_t)GNI_BANDS * GNI_PHASES, .count = GNI_SLICES},
                                   .window_ranks = MOST_DETAILED_RANKS,
                                   .window_end = HUGE_VAL,
                                   .path = gni_json_writer_create()};
    return timeline;
}

static void merge_bands(gni_timeline *timeline)
{
    enum { BAND_SIZE = GNI_PHASES * GNI_SLICES };
    double *sums = timeline->bins.sums;
    for (size_t band = 0; sums != NULL && band < GNI_BANDS; band++)
        for (size_t i = 0; i < BAND_SIZE; i++)
            sums[band * BAND_SIZE + i] =
                band < GNI_BANDS / 2 ? sums[2 * band * BAND_SIZE + i] + sums[(2 * band + 1) * BAND_SIZE + i] : 0;
    timeline->band_shift++;
}

bool gni_timeline_reserve(gni_timeline *timeline, size_t ranks)
{
    if (!GNI_RESERVE(timeline->ranks, ranks)) {
        timeline->failed = true;
        return false;
    }
    while (timeline->ranks.count < ranks)
        timeline->ranks.items[timeline->ranks.count++] = (gni_rank_record){0};
    while (ranks > (size_t)GNI_BANDS << timeline->band_shift)
        merge_bands(timeline);
    return true;
}

static size_t weight_of(const gni_detail *detail)
{
    return DETAIL_WEIGHT + (detail->text != NULL ? strlen(detail->text) : 0);
}

static void shrink_window(gni_timeline *timeline)
{
    if (timeline->window_ranks > GNI_RANKS_IN_VIEW && timeline->ranks.count > GNI_RANKS_IN_VIEW) {
        timeline->window_ranks /= 2;
    } else {
        double end = fmin(timeline->window_end, timeline->end), length = end - timeline->start;
        double grain = pow(10, floor(log10(length)) - 1); /* The page names the time, so it should be round. */
        double sooner = floor((timeline->start + 0.8 * length) / grain) * grain;
        timeline->window_end = sooner < end && sooner > timeline->start ? sooner : timeline->start;
    }
    size_t kept = 0;
    timeline->weight = 0;
    for (size_t i = 0; i < timeline->details.count; i++) {
        const gni_detail *detail = &timeline->details.items[i];
        if (gni_timeline_wants(timeline, detail->rank, detail->peer, detail->start)) {
            timeline->weight += weight_of(detail);
            timeline->details.items[kept++] = *detail;
        }
    }
    timeline->details.count = kept;
}

static void include_times(gni_timeline *timeline, double start, double end)
{
    timeline->start = start < timeline->start ? start : timeline->start;
    timeline->end = end > timeline->end ? end : timeline->end;
}

void gni_timeline_add_detail(gni_timeline *timeline, gni_detail detail)
{
    if (!gni_timeline_wants(timeline, detail.rank, detail.peer, detail.start))
        return;
    include_times(timeline, detail.start, detail.end);
    detail.text = gni_arena_string(&timeline->strings, detail.text);
    timeline->failed |= !GNI_PUSH(timeline->details, detail);
    timeline->weight += weight_of(&detail);
    while (timeline->weight > MOST_WEIGHT)
        shrink_window(timeline);
}

/* The meter's ends are sums, so two that meet may differ in their last digits. */
static bool continues(const gni_detail *detail, const ifs_span *span)
{
    return detail->rank == span->rank && detail->kind == span->phase &&
           fabs(span->start - detail->end) <= 0x1p-50 * fabs(span->start);
}

static void on_span(const ifs_span *span, void *user)
{
    gni_timeline *timeline = user;
    if (span->rank >= timeline->ranks.count && !gni_timeline_reserve(timeline, (size_t)span->rank + 1))
        return;
    gni_rank_record *rank = &timeline->ranks.items[span->rank];
    rank->times[span->phase] += span->end - span->start;
    include_times(timeline, span->start, span->end);
    size_t series = (size_t)(span->rank >> timeline->band_shift) * GNI_PHASES + span->phase;
    gni_bins_add(&timeline->bins, series, span->start, span->end, 1);

    size_t *newest = &rank->newest[span->phase >= IFS_HIDDEN];
    if (!gni_timeline_wants(timeline, span->rank, span->rank, span->start))
        return;
    if (*newest < timeline->details.count && continues(&timeline->details.items[*newest], span)) {
        timeline->details.items[*newest].end = span->end;
        return;
    }
    *newest = timeline->details.count;
    gni_timeline_add_detail(timeline, (gni_detail){span->phase, span->rank, span->rank, span->start, span->end, NULL});
}

ifs_observer gni_timeline_observer(gni_timeline *timeline)
{
    return (ifs_observer){on_span, timeline};
}

void gni_timeline_follow(gni_timeline *timeline, gn_sim *sim)
{
    ifs_meter *meter = gn_sim_meter(sim);
    timeline->sim = sim;
    timeline->start = gn_sim_time(sim);
    timeline->failed |= meter == NULL;
    if (meter != NULL)
        ifs_meter_observe(meter, &(ifs_observer){on_span, timeline});
}

size_t gni_timeline_path_stride(const gni_timeline *timeline)
{
    return timeline->path_steps / MOST_PATH_STEPS + 1;
}

void gni_timeline_count_step(gni_timeline *timeline, gni_path_step step)
{
    include_times(timeline, step.start, step.end);
    timeline->path_steps++;
}

void gni_timeline_add_step(gni_timeline *timeline, gni_path_step step)
{
    /* Among the details of all ranks, whose size is limited, there is room for every step. */
    bool among_details = timeline->ranks.count <= timeline->window_ranks && step.start < timeline->window_end;
    if (timeline->path_steps_added++ % gni_timeline_path_stride(timeline) != 0 && !among_details)
        return;
    gni_open_list(&timeline->path.sink, NULL);
    gni_put_number(&timeline->path.sink, NULL, step.rank);
    gni_put_number(&timeline->path.sink, NULL, step.start);
    gni_put_number(&timeline->path.sink, NULL, step.end);
    gni_put_end(&timeline->path.sink);
}
