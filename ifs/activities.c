/* A table's times are counted in whole ticks of its finest digit, and only lengths become doubles. So it does not
 * matter when the table starts, or how far apart its ranks' clocks are. */
#include "ifs/activities.h"

#include "base/error.h"
#include "ifs/stretch.h"

#include <stdlib.h>
#include <string.h>

enum { START, ON_SCHEDULE, ACTUAL, TIMES };
enum { LARGEST_EXPONENT = 200, LEAST_DIGITS_OF_LENGTH = 6 };

/* Its times are taken apart to keep it at 64 bytes. */
typedef struct ifsi_row {
    gni_int128 digits[TIMES];
    int16_t exponents[TIMES];
    uint8_t kind;
    uint32_t rank;
} row;

typedef struct table {
    ifs_table public;
    gni_arena memory;
} table;

static gn_status find_rank(ifsi_activities *all, const char *name, uint32_t *rank, gn_origin origin, gn_error *error)
{
    size_t length = strlen(name);
    *rank = gni_map_find(&all->rank_numbers, name, length);
    if (*rank != GNI_NOT_FOUND)
        return GN_OK;
    if (all->ranks.count == IFS_MAX_RANKS)
        return gni_fail_at(error, GN_ERR_LIMIT, origin, "there are more than %d ranks", IFS_MAX_RANKS);
    *rank = (uint32_t)all->ranks.count;
    ifs_table_rank added = {.name = gni_arena_string(&all->names, name), .number = *rank};
    if (added.name == NULL || !GNI_PUSH(all->ranks, added) ||
        !gni_map_set(&all->rank_numbers, added.name, length, *rank))
        return gni_fail_memory(error);
    return GN_OK;
}

static bool is_in_range(gni_decimal time)
{
    return abs(time.exponent) <= LARGEST_EXPONENT;
}

static double as_double(gni_decimal time)
{
    return gni_times_ten_to((double)time.digits, time.exponent);
}

static void keep_time(ifsi_activities *all, row *kept, int which, gni_decimal time)
{
    kept->digits[which] = time.digits;
    kept->exponents[which] = (int16_t)time.exponent;
    if (time.digits == 0)
        return;
    int magnitude = gni_decimal_magnitude(time);
    all->finest = time.exponent < all->finest ? time.exponent : all->finest;
    all->largest = magnitude > all->largest ? magnitude : all->largest;
    all->shortest = which == ACTUAL && magnitude < all->shortest ? magnitude : all->shortest;
}

gn_status ifsi_activities_add(ifsi_activities *all, const ifsi_activity *activity, gn_origin origin, gn_error *error)
{
    if (!is_in_range(activity->start) || !is_in_range(activity->estimate) || !is_in_range(activity->actual))
        return gni_fail_at(error, GN_ERR_MODEL, origin, "the times are too large or too small");
    row added = {.kind = (uint8_t)activity->kind};
    gn_status status = find_rank(all, activity->rank, &added.rank, origin, error);
    if (status != GN_OK)
        return status;
    if (all->rows.count == 0) {
        all->first_start = activity->start;
        all->finest = all->shortest = LARGEST_EXPONENT;
        all->largest = -LARGEST_EXPONENT;
    }
    bool overruns = gni_decimal_subtract(activity->estimate, activity->actual).digits < 0;
    keep_time(all, &added, START, gni_decimal_subtract(activity->start, all->first_start));
    keep_time(all, &added, ON_SCHEDULE, overruns ? activity->estimate : activity->actual);
    keep_time(all, &added, ACTUAL, activity->actual);
    all->estimated[activity->kind] += as_double(activity->estimate);
    all->actual[activity->kind] += as_double(activity->actual);
    return GNI_PUSH(all->rows, added) ? GN_OK : gni_fail_memory(error);
}

/* Measuring */

typedef struct sweep {
    const ifs_observer *observer;
    int tick;          /* Its exponent. */
    gni_int128 origin; /* The earliest start. */
    /* Of the present rank: */
    uint32_t rank;
    gni_int128 now, busy_until[IFSI_KINDS], on_schedule_until[IFSI_KINDS];
    ifs_times times; /* In ticks. */
} sweep;

static gni_int128 later(gni_int128 a, gni_int128 b)
{
    return a > b ? a : b;
}

static double length_within(gni_int128 from, gni_int128 to, gni_int128 until)
{
    return until <= from ? 0 : (double)((until < to ? until : to) - from);
}

static double in_time(const sweep *self, double ticks)
{
    return gni_times_ten_to(ticks, self->tick);
}

static void advance(sweep *self, gni_int128 to)
{
    ifsi_stretch stretch;
    for (int kind = 0; kind < IFSI_KINDS; kind++) {
        stretch.busy[kind] = length_within(self->now, to, self->busy_until[kind]);
        stretch.on_schedule[kind] = length_within(self->now, to, self->on_schedule_until[kind]);
    }
    ifsi_add_stretch(&self->times, stretch);
    if (self->observer != NULL)
        ifsi_tell_stretch(self->observer, self->rank, in_time(self, (double)(self->now - self->origin)),
                          in_time(self, stretch.busy[IFS_COMPUTE]), in_time(self, stretch.on_schedule[IFS_COMPUTE]),
                          in_time(self, stretch.busy[IFS_COMMUNICATE]),
                          in_time(self, stretch.on_schedule[IFS_COMMUNICATE]));
    self->now = to;
}

/* Steps `*at` over the rows of one rank. */
static ifs_times sweep_rank(sweep self, const row **at, const row *end)
{
    self.rank = (*at)->rank;
    self.now = self.origin;
    for (int kind = 0; kind < IFSI_KINDS; kind++)
        self.busy_until[kind] = self.on_schedule_until[kind] = self.origin;
    for (; *at < end && (*at)->rank == self.rank; ++*at) {
        const gni_int128 *ticks = (*at)->digits;
        int kind = (*at)->kind;
        advance(&self, ticks[START]);
        self.busy_until[kind] = later(self.busy_until[kind], ticks[START] + ticks[ACTUAL]);
        self.on_schedule_until[kind] = later(self.on_schedule_until[kind], ticks[START] + ticks[ON_SCHEDULE]);
    }
    advance(&self, later(self.busy_until[IFS_COMPUTE], self.busy_until[IFS_COMMUNICATE]));
    ifs_times sum = self.times;
    return (ifs_times){in_time(&self, sum.hidden), in_time(&self, sum.exposed), in_time(&self, sum.uncertain),
                       in_time(&self, sum.computation), in_time(&self, sum.concurrent)};
}

static int by_rank_and_start(const void *first, const void *second)
{
    const row *a = first, *b = second;
    if (a->rank != b->rank)
        return a->rank < b->rank ? -1 : 1;
    return (a->digits[START] > b->digits[START]) - (a->digits[START] < b->digits[START]);
}

static int by_name(const void *a, const void *b)
{
    return strverscmp(((const ifs_table_rank *)a)->name, ((const ifs_table_rank *)b)->name);
}

/* Fills in the ranks' times, and gives the earliest start. */
static gni_decimal sweep_ranks(ifsi_activities *all, int tick, const ifs_observer *observer)
{
    sweep self = {observer != NULL && observer->on_span != NULL ? observer : NULL, .tick = tick};
    row *rows = all->rows.items, *end = rows + all->rows.count;
    for (row *at = rows; at < end; at++) {
        for (int i = 0; i < TIMES; i++)
            at->digits[i] = gni_decimal_in_units((gni_decimal){at->digits[i], at->exponents[i]}, tick);
        self.origin = at->digits[START] < self.origin ? at->digits[START] : self.origin;
    }
    qsort(rows, all->rows.count, sizeof *rows, by_rank_and_start);
    for (const row *at = rows; at < end;) {
        ifs_table_rank *rank = &all->ranks.items[at->rank];
        rank->times = sweep_rank(self, &at, end);
    }
    qsort(all->ranks.items, all->ranks.count, sizeof *all->ranks.items, by_name);
    return gni_decimal_subtract(all->first_start, gni_decimal_of(-self.origin, tick));
}

gn_status ifsi_activities_measure(ifsi_activities *all, const ifs_observer *observer, gn_origin origin, ifs_table **out,
                                  gn_error *error)
{
    int tick = all->largest - all->finest > GNI_DECIMAL_DIGITS ? all->largest - GNI_DECIMAL_DIGITS : all->finest;
    if (tick > all->finest && all->shortest - tick < LEAST_DIGITS_OF_LENGTH)
        return gni_fail_at(error, GN_ERR_MODEL, origin, "a length below 1e%d would vanish among times of up to 1e%d",
                           all->shortest, all->largest);
    gni_decimal earliest = all->rows.count > 0 ? sweep_ranks(all, tick, observer) : (gni_decimal){0};
    ifs_table measured = {all->rows.count, all->ranks.count, all->ranks.items,
                          .origin = gni_arena_string(&all->names, gni_decimal_format(earliest).text)};
    memcpy(measured.estimated, all->estimated, sizeof measured.estimated);
    memcpy(measured.actual, all->actual, sizeof measured.actual);
    for (size_t i = 0; i < measured.rank_count; i++)
        measured.times = ifs_add_times(measured.times, measured.ranks[i].times);
    table *whole = measured.origin != NULL ? malloc(sizeof *whole) : NULL;
    if (whole == NULL)
        return gni_fail_memory(error);
    *whole = (table){measured, all->names};
    all->names = (gni_arena){0};
    all->ranks.items = NULL;
    *out = &whole->public;
    return GN_OK;
}

void ifsi_activities_release(ifsi_activities *all)
{
    free(all->rows.items);
    free(all->ranks.items);
    gni_map_release(&all->rank_numbers);
    gni_arena_release(&all->names);
}

gn_status ifs_table_measure(const ifs_table_activity *activities, size_t count, ifs_table **out, gn_error *error)
{
    *out = NULL;
    ifsi_activities all = {0};
    gn_status status = GN_OK;
    for (size_t i = 0; i < count && status == GN_OK; i++) {
        ifs_table_activity given = activities[i];
        gni_decimal_text rank = gni_decimal_format(gni_decimal_of(given.rank, 0));
        ifsi_activity exact = {rank.text, given.kind, gni_decimal_of(given.start, 0), gni_decimal_of(given.estimate, 0),
                               gni_decimal_of(given.actual, 0)};
        status = given.estimate >= 0 && given.actual >= 0 && (unsigned)given.kind < IFSI_KINDS
                     ? ifsi_activities_add(&all, &exact, (gn_origin){0}, error)
                     : gni_fail(error, GN_ERR_ARGUMENT, "activity %zu has a negative length or an unknown kind", i);
    }
    status = status ? status : ifsi_activities_measure(&all, NULL, (gn_origin){0}, out, error);
    ifsi_activities_release(&all);
    return status;
}

void ifs_table_destroy(ifs_table *measured)
{
    if (measured == NULL)
        return;
    free((void *)measured->ranks);
    gni_arena_release(&((table *)measured)->memory);
    free(measured);
}
