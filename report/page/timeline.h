/* What each rank did when. The whole run is kept as sums over groups of ranks and slices of time. The details are kept
 * within a window, which shrinks whenever they outgrow their room: first to fewer ranks, then to an earlier end. */
#ifndef REPORT_PAGE_TIMELINE_H
#define REPORT_PAGE_TIMELINE_H

#include "base/arena.h"
#include "report/page/bins.h"
#include "report/page/page.h"

#include <gnet/gn/expert.h>

enum { GNI_BANDS = 16, GNI_SLICES = 2048, GNI_PHASES = IFS_UNCERTAIN + 1 };
enum { GNI_RANKS_IN_VIEW = 64 }; /* The page shows so many in detail at once. */

/* The kinds of detail besides the phases of ifs_span. */
enum { GNI_DETAIL_COMPUTATION = GNI_PHASES, GNI_DETAIL_COMMUNICATION, GNI_DETAIL_MESSAGE };

typedef struct gni_detail {
    uint32_t kind, rank;
    uint32_t peer; /* The receiver of a message, and otherwise `rank`. */
    double start, end;
    const char *text; /* NULL for a span. */
} gni_detail;

typedef struct gni_rank_record {
    double times[GNI_PHASES];
    size_t newest[2]; /* Its last detail of computing and of communicating, which the next may continue. */
    const char *name; /* NULL if it goes by its number. */
} gni_rank_record;

typedef struct gni_timeline {
    const char *noun, *unit; /* "rank" and "ns". */
    uint32_t first_number;   /* What people call rank 0. */
    double start, end;       /* Widened to hold all that is added. */
    ifs_meter *meter;        /* Flushed before writing, as is the meter of `sim`. Either may be NULL. */
    gn_sim *sim;
    bool sums_only; /* Nothing is known but the ranks' times. */

    GNI_ARRAY(gni_rank_record) ranks;
    gni_bins bins;       /* GNI_PHASES series for each band. */
    unsigned band_shift; /* A band is 1 << this ranks. */

    GNI_ARRAY(gni_detail) details;
    size_t weight; /* About their bytes in the page. */
    uint32_t window_ranks;
    double window_end;

    gni_json_writer path; /* The critical path, backwards: a rank, a start and an end for each step. */
    size_t path_steps, path_steps_added;
    gni_arena strings;
    bool failed;
} gni_timeline;

/** NULL as for gni_page_add. It is left out of the page if nothing is ever busy. */
gni_timeline *gni_timeline_add(gn_report *report, const char *noun, const char *unit);
/** The newest, or NULL. */
gni_timeline *gni_timeline_find(const gn_report *report);
ifs_observer gni_timeline_observer(gni_timeline *timeline);
/** Takes its spans from the activities of a net's run. */
void gni_timeline_follow(gni_timeline *timeline, gn_sim *sim);
/** Makes sure that it has so many ranks. */
bool gni_timeline_reserve(gni_timeline *timeline, size_t ranks);

static inline bool gni_timeline_wants(const gni_timeline *timeline, uint32_t rank, uint32_t peer, double start)
{
    return rank < timeline->window_ranks && peer < timeline->window_ranks && start < timeline->window_end;
}

/** A named activity or a message. Its text is copied. */
void gni_timeline_add_detail(gni_timeline *timeline, gni_detail detail);

typedef struct gni_path_step {
    uint32_t rank;
    double start, end;
} gni_path_step;

/* The critical path is walked twice from its end: once to count its steps, and once to keep some of them. */
void gni_timeline_count_step(gni_timeline *timeline, gni_path_step step);
void gni_timeline_add_step(gni_timeline *timeline, gni_path_step step);
/** One step of so many is kept. */
size_t gni_timeline_path_stride(const gni_timeline *timeline);

void gni_timeline_write(void *state, gn_sink *json);

#endif
