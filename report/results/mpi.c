/* MPI runs in a report. */
#include <gnet/report/results.h>

#include "report/page/result.h"
#include "report/page/timeline.h"

#include <gnet/mpi/result.h>

#include <math.h>
#include <stdlib.h>

/* Shows nothing itself: it feeds a timeline. */
typedef struct watcher {
    gni_timeline *timeline;
    const gnmpi_schedule *schedule;
    const gnmpi_run *run;
    double *departures; /* By operation; NULL without memory. */
} watcher;

static void write_nothing(void *state, gn_sink *json)
{
    (void)state, (void)json;
}

static void release(void *state)
{
    free(((watcher *)state)->departures);
}

static const gni_section_kind watcher_kind = {sizeof(watcher), write_nothing, release};

static void add_operation(const watcher *self, gni_detail detail, uint32_t operation)
{
    if (!gni_timeline_wants(self->timeline, detail.rank, detail.peer, detail.start))
        return;
    gnmpi_description description = gnmpi_schedule_describe(self->schedule, operation);
    detail.text = description.text;
    gni_timeline_add_detail(self->timeline, detail);
}

static void on_busy(const ifs_activity *activity, uint32_t operation, void *user)
{
    if (activity->kind == IFS_COMPUTE)
        add_operation(user,
                      (gni_detail){GNI_DETAIL_COMPUTATION, activity->rank, activity->rank, activity->start,
                                   activity->start + activity->actual, NULL},
                      operation);
}

static void on_departure(uint32_t send, int from, int to, double time, void *user)
{
    watcher *self = user;
    if (gni_timeline_wants(self->timeline, (uint32_t)from, (uint32_t)to, -HUGE_VAL))
        self->departures[send] = time;
}

static void on_receipt(uint32_t send, uint32_t receive, double time, void *user)
{
    watcher *self = user;
    int ranks = gnmpi_schedule_ranks(self->schedule), window = (int)self->timeline->window_ranks;
    uint32_t end = gnmpi_schedule_first(self->schedule, window < ranks ? window : ranks);
    if (send < end && receive < end)
        add_operation(self,
                      (gni_detail){GNI_DETAIL_MESSAGE, (uint32_t)gnmpi_schedule_rank_of(self->schedule, send),
                                   (uint32_t)gnmpi_schedule_rank_of(self->schedule, receive), self->departures[send],
                                   time, NULL},
                      send);
}

/* False if there is nothing to observe for. */
static bool watch(gn_report *report, const gnmpi_schedule *schedule, const gnmpi_run *run, const char *noun,
                  gnmpi_observer *observer)
{
    gni_timeline *timeline = gni_timeline_add(report, noun, "ns");
    watcher *self = timeline != NULL ? gni_page_add(report, &watcher_kind) : NULL;
    if (self == NULL)
        return false;
    *self = (watcher){timeline, schedule, run, calloc((size_t)gnmpi_schedule_operations(schedule) + 1, sizeof(double))};
    timeline->failed |= self->departures == NULL;
    timeline->start = 0;
    timeline->meter = gnmpi_run_meter(run);
    gni_timeline_reserve(timeline, (size_t)gnmpi_schedule_ranks(schedule));
    ifs_observer spans = gni_timeline_observer(timeline);
    ifs_meter_observe(timeline->meter, &spans);
    gni_page_watch_machinery(report, gnmpi_run_sim(run));
    *observer =
        (gnmpi_observer){.on_busy = on_busy, .on_departure = on_departure, .on_receipt = on_receipt, .user = self};
    return !timeline->failed;
}

void gn_report_watch_mpi(gn_report *report, const gnmpi_schedule *schedule, gnmpi_run *run)
{
    gnmpi_observer observer;
    if (watch(report, schedule, run, "rank", &observer))
        gnmpi_run_observe(run, &observer);
}

void gn_report_watch_par(gn_report *report, par_run *run)
{
    gnmpi_observer observer;
    if (watch(report, par_run_schedule(run), par_run_mpi(run), "processor", &observer))
        par_run_observe(run, &observer);
}

static void count_step(const gnmpi_path_step *step, void *timeline)
{
    gni_timeline_count_step(timeline, (gni_path_step){(uint32_t)step->rank, step->start, step->end});
}

static void add_step(const gnmpi_path_step *step, void *timeline)
{
    gni_timeline_add_step(timeline, (gni_path_step){(uint32_t)step->rank, step->start, step->end});
}

static void add_path(gn_report *report, const watcher *self, const gnmpi_result *result)
{
    gnmpi_run_walk_path(self->run, count_step, self->timeline);
    gnmpi_run_walk_path(self->run, add_step, self->timeline);

    gn_report_add_table(report, "Where the critical path spends its time", "on|ns|percent");
    for (int part = 0; part < GNMPI_PARTS && result->time > 0; part++) {
        gn_report_add_cell(report, "%s", gnmpi_part_name(part));
        gn_report_add_number_cell(report, result->path[part]);
        gn_report_add_number_cell(report, round(1000 * result->path[part] / result->time) / 10);
    }
}

static void add_operation_cells(gn_report *report, const gnmpi_schedule *schedule, uint32_t operation)
{
    gn_origin origin = gnmpi_schedule_source(schedule, operation).origin;
    gnmpi_description description = gnmpi_schedule_describe(schedule, operation);
    gn_report_add_number_cell(report, gnmpi_schedule_rank_of(schedule, operation));
    if (origin.file != NULL)
        gn_report_add_cell(report, "%s (line %d)", description.text, origin.line);
    else
        gn_report_add_cell(report, "%s", description.text);
}

static void add_deadlock(gn_report *report, const watcher *self)
{
    size_t count;
    const gnmpi_blockage *waits = gnmpi_run_waits(self->run, &count);
    gn_report_add_table(report, "Who waits for whom", "rank|operation|waits for|because");
    for (const gnmpi_blockage *wait = waits; count-- > 0; wait++) {
        add_operation_cells(report, self->schedule, wait->operation);
        gn_report_add_cell(report, wait->peer == GNMPI_ANY_SOURCE ? "any rank" : "rank %d", wait->peer);
        gn_report_add_cell(report, wait->in_cycle                   ? "they wait in a cycle"
                                   : wait->peer_finished            ? "it has finished"
                                   : wait->peer == GNMPI_ANY_SOURCE ? "none can send"
                                                                    : "it is stuck too");
    }
}

void gn_report_add_mpi(gn_report *report, const gnmpi_result *result)
{
    watcher *self = gni_page_find(report, &watcher_kind);
    if (self == NULL)
        return;
    if (result == NULL) {
        add_deadlock(report, self);
        return;
    }
    if (result->interrupted)
        gn_report_add_alert(report, "The run was interrupted. This shows the operations that had started.");
    static const gni_shown shown[] = {
        {"time", "time", .unit = "ns"},
        {"messages", "messages", .unit = NULL},
        {"perfect_overlap_time", "with perfect overlap", .unit = "ns"},
        {"worst_messages", "The longest messages on the critical path, in ns", .columns = "rank|operation|line|time"},
        {"worst_computations", "The longest computations on it", .columns = "rank|operation|line|time"},
        {0},
    };
    add_path(report, self, result);
    gni_result_view view = gni_page_view(report, shown);
    gnmpi_run_describe(self->run, result, &view.sink);
}

void gn_report_add_mpi_ranking(gn_report *report, const gnmpi_standing *standings, size_t count)
{
    enum { MOST_ALGORITHMS = 32, TIME = 0, MESSAGES, MU, NU, PI, SERIES };
    const char *algorithms[MOST_ALGORITHMS];
    double values[SERIES][MOST_ALGORITHMS];
    size_t ran = 0;
    for (const gnmpi_standing *one = standings; one < standings + count && ran < MOST_ALGORITHMS; one++) {
        if (one->error.status != GN_OK)
            continue;
        ifs_degrees degrees = ifs_degrees_of(one->result.overlap);
        values[TIME][ran] = one->result.time;
        values[MESSAGES][ran] = (double)one->result.messages;
        values[MU][ran] = degrees.mu;
        values[NU][ran] = degrees.nu;
        values[PI][ran] = degrees.pi;
        algorithms[ran++] = one->algorithm;
    }
    const gn_series series[SERIES] = {{"time (ns)", values[TIME], NULL},
                                      {"messages", values[MESSAGES], NULL},
                                      {"mu", values[MU], NULL},
                                      {"nu", values[NU], NULL},
                                      {"pi", values[PI], NULL}};
    gn_report_add_curves(report, &(gn_curves){"Algorithms, from the fastest", NULL,
                                              &(gn_axis){"algorithm", algorithms, ran}, series, 1, SERIES});
    gn_report_add_table(report, "Algorithms that could not be run", "algorithm|why");
    for (const gnmpi_standing *one = standings; one < standings + count; one++) {
        if (one->error.status != GN_OK) {
            gn_report_add_cell(report, "%s", one->algorithm);
            gn_report_add_cell(report, "%s", one->error.message);
        }
    }
}
