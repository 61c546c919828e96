/* Each rank is swept from left to right. Every activity that the sweep has met began at or before it, so all that
 * they still cover is, for each kind, one stretch from the sweep onwards. What lies ahead waits in a heap. */
#include "ifs/meter.h"

#include "base/array.h"
#include "ifs/stretch.h"

#include <math.h>
#include <stdlib.h>

enum { NONE = 0, KINDS = IFSI_KINDS };

typedef enum mark_state {
    STARTS,      /* A whole activity that starts at `time`. */
    ON_SCHEDULE, /* An open one, whose estimate runs out at `time`. */
    OVERRUNS,    /* The same, once it has. It is in no heap. */
    CLOSED,      /* The same, if it ended before that. */
} mark_state;

/* A node of a rank's skew heap, or of the free list through `left`. */
typedef struct mark {
    double time, planned_end, end;
    uint32_t left, right, rank;
    uint8_t kind, state;
} mark;

typedef struct track {
    double swept_to;
    double busy_until[KINDS], on_schedule_until[KINDS];
    ifs_times times;
    uint32_t ahead;
    uint32_t open[KINDS], open_on_schedule[KINDS];
    uint32_t open_total;
} track;

struct ifs_meter {
    double watermark;
    GNI_ARRAY(track) tracks;
    GNI_ARRAY(mark) marks; /* The first is unused. */
    uint32_t free_marks;
    ifs_observer observer;
    double lengths[KINDS], blur[KINDS]; /* Of all that was added, and how far rounding may have moved it. */
};

GNI_COLD void ifsi_tell_stretch(const ifs_observer *observer, uint32_t rank, double start, double computing,
                                double computing_on_schedule, double communicating, double communicating_on_schedule)
{
    double hidden = ifsi_lesser(communicating_on_schedule, computing_on_schedule);
    double covered = ifsi_lesser(communicating_on_schedule, computing);
    const ifs_span spans[] = {
        {.phase = IFS_COMPUTING, 0, computing_on_schedule},
        {.phase = IFS_COMPUTING_LATE, computing_on_schedule, computing},
        {.phase = IFS_HIDDEN, 0, hidden},
        {.phase = IFS_UNCERTAIN, hidden, covered},
        {.phase = IFS_EXPOSED, covered, communicating_on_schedule},
        {.phase = IFS_UNCERTAIN, communicating_on_schedule, communicating},
    };
    for (const ifs_span *span = spans; span < spans + GNI_LENGTH(spans); span++)
        if (span->end > span->start)
            observer->on_span(&(ifs_span){rank, span->phase, start + span->start, start + span->end}, observer->user);
}

/* `meter` is NULL for a copy of a track, which nobody is told of. */
GNI_INLINE void sweep(const ifs_meter *meter, track *rank, double time)
{
    ifsi_stretch stretch;
    double from = rank->swept_to, *busy = stretch.busy, *on_schedule = stretch.on_schedule;
    for (int kind = 0; kind < KINDS; kind++) {
        busy[kind] = ifsi_greater(ifsi_lesser(rank->busy_until[kind], time) - from, 0);
        on_schedule[kind] = ifsi_greater(ifsi_lesser(rank->on_schedule_until[kind], time) - from, 0);
    }
    for (int kind = 0; GNI_UNLIKELY(rank->open_total > 0) && kind < KINDS; kind++) {
        busy[kind] = rank->open[kind] > 0 ? time - from : busy[kind];
        on_schedule[kind] = rank->open_on_schedule[kind] > 0 ? time - from : on_schedule[kind];
    }
    ifsi_add_stretch(&rank->times, stretch);
    if (GNI_UNLIKELY(meter != NULL && meter->observer.on_span != NULL))
        ifsi_tell_stretch(&meter->observer, (uint32_t)(rank - meter->tracks.items), from, busy[IFS_COMPUTE],
                          on_schedule[IFS_COMPUTE], busy[IFS_COMMUNICATE], on_schedule[IFS_COMMUNICATE]);
    rank->swept_to = time;
}

/* An activity that starts before its kind's stretch ends only lengthens that, even if the sweep has not met it yet. */
GNI_INLINE bool joins_stretch(const track *rank, unsigned kind, double start)
{
    return start <= rank->on_schedule_until[kind];
}

GNI_INLINE void begin(const ifs_meter *meter, track *rank, unsigned kind, double start, double planned_end, double end)
{
    if (!joins_stretch(rank, kind, start))
        sweep(meter, rank, start);
    rank->busy_until[kind] = ifsi_greater(rank->busy_until[kind], end);
    rank->on_schedule_until[kind] = ifsi_greater(rank->on_schedule_until[kind], planned_end);
}

GNI_INLINE uint32_t meld(mark *marks, uint32_t a, uint32_t b)
{
    uint32_t root, *link = &root;
    while (a != NONE && b != NONE) {
        uint32_t first = marks[b].time < marks[a].time ? b : a;
        b = first == a ? b : a;
        a = marks[first].right;
        marks[first].right = marks[first].left;
        *link = first;
        link = &marks[first].left;
    }
    *link = a != NONE ? a : b;
    return root;
}

GNI_INLINE uint32_t new_mark(ifs_meter *meter, mark value)
{
    uint32_t index = meter->free_marks;
    if (index == NONE)
        return meter->marks.count < UINT32_MAX && GNI_PUSH(meter->marks, value) ? meter->marks.count - 1 : NONE;
    meter->free_marks = meter->marks.items[index].left;
    meter->marks.items[index] = value;
    return index;
}

GNI_INLINE void free_mark(ifs_meter *meter, uint32_t index)
{
    meter->marks.items[index].left = meter->free_marks;
    meter->free_marks = index;
}

static GNI_NOINLINE void pass_marks(ifs_meter *meter, track *rank)
{
    mark *marks = meter->marks.items;
    while (rank->ahead != NONE && marks[rank->ahead].time <= meter->watermark) {
        uint32_t index = rank->ahead;
        mark *next = &marks[index];
        rank->ahead = meld(marks, next->left, next->right);
        if (next->state == ON_SCHEDULE) {
            sweep(meter, rank, next->time);
            rank->open_on_schedule[next->kind]--;
            next->state = OVERRUNS;
            continue;
        }
        if (next->state == STARTS)
            begin(meter, rank, next->kind, next->time, next->planned_end, next->end);
        free_mark(meter, index);
    }
}

GNI_INLINE track *caught_up(ifs_meter *meter, size_t number)
{
    track *rank = &meter->tracks.items[number];
    if (rank->ahead != NONE)
        pass_marks(meter, rank);
    return rank;
}

static GNI_NOINLINE gn_status add_ranks(ifs_meter *meter, size_t count)
{
    if (count > IFS_MAX_RANKS)
        return GN_ERR_LIMIT;
    if (!GNI_RESERVE(meter->tracks, count))
        return GN_ERR_MEMORY;
    const double never = -HUGE_VAL, dawn = nextafter(never, 0);
    while (meter->tracks.count < count)
        meter->tracks.items[meter->tracks.count++] =
            (track){.swept_to = dawn, .busy_until = {never, never}, .on_schedule_until = {never, never}};
    return GN_OK;
}

ifs_meter *ifs_meter_create(size_t ranks)
{
    ifs_meter *meter = calloc(1, sizeof *meter);
    if (meter == NULL || !GNI_PUSH(meter->marks, (mark){0}) || add_ranks(meter, ranks) != GN_OK) {
        ifs_meter_destroy(meter);
        return NULL;
    }
    meter->watermark = -HUGE_VAL;
    return meter;
}

void ifs_meter_destroy(ifs_meter *meter)
{
    if (meter == NULL)
        return;
    free(meter->tracks.items);
    free(meter->marks.items);
    free(meter);
}

size_t ifs_meter_rank_count(const ifs_meter *meter)
{
    return meter->tracks.count;
}

void ifs_meter_prefetch(const ifs_meter *meter, size_t rank)
{
    uintptr_t address = (uintptr_t)meter->tracks.items + rank * sizeof(track);
    __builtin_prefetch((const void *)address);
    __builtin_prefetch((const void *)(address + sizeof(track) / 2));
    __builtin_prefetch((const void *)(address + sizeof(track) - 1));
}

void ifs_meter_advance(ifs_meter *meter, double time)
{
    meter->watermark = ifsi_greater(time, meter->watermark);
}

GNI_INLINE gn_status admit(ifs_meter *meter, const ifs_activity *activity, double end)
{
    if (GNI_UNLIKELY(!(activity->start >= meter->watermark && end >= activity->start && isfinite(end)) ||
                     activity->estimate < 0 || (unsigned)activity->kind >= KINDS))
        return GN_ERR_ARGUMENT;
    return GNI_LIKELY(activity->rank < meter->tracks.count) ? GN_OK : add_ranks(meter, (size_t)activity->rank + 1);
}

static GNI_NOINLINE gn_status defer(ifs_meter *meter, track *rank, mark later)
{
    /* Activities that start together, as messages to one rank often do, share a mark. */
    mark *first = &meter->marks.items[rank->ahead];
    if (rank->ahead != NONE && first->time == later.time && first->kind == later.kind && first->state == STARTS) {
        first->planned_end = ifsi_greater(first->planned_end, later.planned_end);
        first->end = ifsi_greater(first->end, later.end);
        return GN_OK;
    }
    uint32_t index = new_mark(meter, later);
    if (index == NONE)
        return GN_ERR_MEMORY;
    rank->ahead = meld(meter->marks.items, rank->ahead, index);
    return GN_OK;
}

gn_status ifsi_meter_add(ifs_meter *meter, const ifs_activity *activity)
{
    double start = activity->start, end = start + activity->actual;
    gn_status status = admit(meter, activity, end);
    if (status != GN_OK)
        return status;
    double planned_end = ifsi_lesser(start + activity->estimate, end);
    track *rank = caught_up(meter, activity->rank);
    if (!joins_stretch(rank, activity->kind, start) && start > meter->watermark)
        return defer(meter, rank, (mark){start, planned_end, end, .kind = activity->kind, .state = STARTS});
    begin(meter, rank, activity->kind, start, planned_end, end);
    return GN_OK;
}

/* How far rounding may have moved an activity's ends. */
static double blur_of(double start, double length)
{
    double furthest = fabs(start) + length;
    bool is_exact = furthest < 0x1p53 && start == floor(start) && length == floor(length);
    return is_exact ? 0 : fmin((nextafter(furthest, INFINITY) - furthest) / 2, length);
}

gn_status ifs_meter_add(ifs_meter *meter, const ifs_activity *activity)
{
    bool communicates = activity->kind == IFS_COMMUNICATE;
    double lengths = meter->lengths[communicates] + activity->actual;
    double blur = meter->blur[communicates] + blur_of(activity->start, activity->actual);
    gn_status status = blur > lengths / IFS_PRECISION ? GN_ERR_ARGUMENT : ifsi_meter_add(meter, activity);
    if (status == GN_OK) {
        meter->lengths[communicates] = lengths;
        meter->blur[communicates] = blur;
    }
    return status;
}

gn_status ifs_meter_open(ifs_meter *meter, const ifs_activity *activity, ifs_handle *out)
{
    *out = NONE;
    gn_status status = admit(meter, activity, activity->start);
    if (status != GN_OK)
        return status;
    double planned_end = ifsi_lesser(activity->start + activity->estimate, HUGE_VAL);
    *out = new_mark(meter, (mark){planned_end, .rank = activity->rank, .kind = activity->kind, .state = ON_SCHEDULE});
    if (*out == NONE)
        return GN_ERR_MEMORY;
    ifs_meter_advance(meter, activity->start);
    track *rank = caught_up(meter, activity->rank);
    sweep(meter, rank, activity->start);
    rank->open_total++;
    rank->open[activity->kind]++;
    rank->open_on_schedule[activity->kind]++;
    if (planned_end < HUGE_VAL)
        rank->ahead = meld(meter->marks.items, rank->ahead, *out);
    return GN_OK;
}

void ifs_meter_close(ifs_meter *meter, ifs_handle handle, double end)
{
    mark *opened = &meter->marks.items[handle];
    ifs_meter_advance(meter, end);
    track *rank = caught_up(meter, opened->rank);
    sweep(meter, rank, meter->watermark);
    rank->open_total--;
    rank->open[opened->kind]--;
    if (opened->state == ON_SCHEDULE)
        rank->open_on_schedule[opened->kind]--;
    if (opened->state == ON_SCHEDULE && opened->time < HUGE_VAL)
        opened->state = CLOSED;
    else
        free_mark(meter, handle);
}

ifs_times ifs_meter_read_rank(ifs_meter *meter, size_t rank)
{
    if (rank >= meter->tracks.count)
        return (ifs_times){0};
    track copy = *caught_up(meter, rank);
    sweep(NULL, &copy, meter->watermark);
    return copy.times;
}

ifs_times ifs_meter_read(ifs_meter *meter)
{
    ifs_times sum = {0};
    for (size_t rank = 0; rank < meter->tracks.count; rank++)
        sum = ifs_add_times(sum, ifs_meter_read_rank(meter, rank));
    return sum;
}

void ifs_meter_restart(ifs_meter *meter)
{
    ifs_meter_flush(meter);
    for (size_t rank = 0; rank < meter->tracks.count; rank++)
        meter->tracks.items[rank].times = (ifs_times){0};
}

void ifs_meter_observe(ifs_meter *meter, const ifs_observer *observer)
{
    meter->observer = *observer;
}

void ifs_meter_flush(ifs_meter *meter)
{
    for (size_t rank = 0; rank < meter->tracks.count; rank++)
        sweep(meter, caught_up(meter, rank), meter->watermark);
}

ifs_times ifs_add_times(ifs_times a, ifs_times b)
{
    return (ifs_times){a.hidden + b.hidden, a.exposed + b.exposed, a.uncertain + b.uncertain,
                       a.computation + b.computation, a.concurrent + b.concurrent};
}

double ifs_communication(ifs_times times)
{
    return times.hidden + times.exposed + times.uncertain;
}

double ifs_busy_time(ifs_times times)
{
    return times.computation + ifs_communication(times) - times.concurrent;
}

ifs_degrees ifs_degrees_of(ifs_times times)
{
    double total = ifs_communication(times);
    if (total == 0)
        return (ifs_degrees){0, 1, 0};
    return (ifs_degrees){times.hidden / total, times.exposed / total, times.uncertain / total};
}
