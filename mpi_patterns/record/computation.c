/* Which of the time between calls is computation. Usually all of it, but a thread may also be pausing between two
 * tests, or waiting for another thread. */
#include "mpi_patterns/record/recording.h"

#include <stdlib.h>

enum {
    LONGEST_PAUSE = 5000,        /* Between the tests of a loop that only waits, in nanoseconds, */
    PAUSES_PER_DELAY = 100,      /* but for one in so many, in which the thread lost its CPU. */
    MOST_CPU_PER_SLEEP = 50000,  /* A loop that sleeps between its tests uses no more for each, */
    TIME_PER_CPU_ASLEEP = 3,     /* and lasts so many times as long as it has a CPU. */
    CPU_TIME_INTERVAL = 1000000, /* The first call to end after so long tells the CPU time again. */
};

/* Stretches come in the order of their ends. */
static bool add_stretch(gnmpi_recording *recording, gnmpii_stretches *to, int64_t begin, int64_t end)
{
    if (to->first == to->end)
        to->first = to->end = recording->stretches.count;
    gnmpii_stretch_of_time added = {begin, end, 0};
    if (to->first < to->end) {
        const gnmpii_stretch_of_time *last = &recording->stretches.items[to->end - 1];
        added.begin = begin > last->end ? begin : last->end;
        added.before = last->before + (last->end - last->begin);
    }
    if (added.begin >= end)
        return true;
    to->end++;
    return GNI_PUSH(recording->stretches, added);
}

static int64_t length_by(const gnmpi_recording *recording, gnmpii_stretches stretches, int64_t time)
{
    const gnmpii_stretch_of_time *all = recording->stretches.items;
    size_t low = stretches.first, high = stretches.end; /* The first that begins after `time`. */
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (all[middle].begin <= time)
            low = middle + 1;
        else
            high = middle;
    }
    if (low == stretches.first)
        return 0;
    const gnmpii_stretch_of_time *last = &all[low - 1];
    return last->before + ((time < last->end ? time : last->end) - last->begin);
}

int64_t gnmpii_time_within(const gnmpi_recording *recording, gnmpii_stretches stretches, int64_t begin, int64_t end)
{
    return length_by(recording, stretches, end) - length_by(recording, stretches, begin);
}

/* How long a rank of one thread had computed by that time. The search widens from a call that is close to it. */
static int64_t computed_by(const gnmpii_recorded_call *calls, const gnmpii_recorded_rank *rank, uint32_t near,
                           int64_t time)
{
    int64_t low = near, high = low + 1; /* The last call to begin by then is in [low, high). */
    for (int64_t step = 1; low > rank->first_call && calls[low].begin > time; step *= 2)
        low = gnmpii_later_time(low - step, rank->first_call);
    for (int64_t step = 1; high < rank->end_call && calls[high].begin <= time; step *= 2)
        high = gnmpii_earlier_time(high + step, rank->end_call);
    while (high - low > 1) {
        int64_t middle = low + (high - low) / 2;
        *(calls[middle].begin <= time ? &low : &high) = middle;
    }
    return calls[low].computed + (high < rank->end_call ? gnmpii_later_time(time - calls[low].end, 0) : 0);
}

int64_t gnmpii_computation_in(const gnmpi_recording *recording, uint32_t rank, uint32_t near, gnmpii_window window)
{
    const gnmpii_recorded_rank *own = &recording->ranks[rank];
    const gnmpii_recorded_call *calls = recording->calls.items;
    if (own->facts.threads > 1)
        return gnmpii_time_within(recording, own->working, window.begin, window.end);
    return computed_by(calls, own, near, window.end) - computed_by(calls, own, near, window.begin);
}

/* Polling */

static bool follows_poll(const gnmpii_recorded_call *calls, uint32_t call)
{
    return calls[call].previous != GNMPII_NONE && calls[calls[call].previous].flavour == GNMPII_CALL_POLL;
}

/* Whether the thread hardly had a CPU during the tests that lead up to this call, as far as they tell. */
static bool sleeps_between_tests(const gnmpii_recorded_call *calls, uint32_t last)
{
    const gnmpii_recorded_call *latest = NULL, *earliest = NULL;
    int64_t cpu = 0, pauses = 0, pauses_measured = 0;
    for (uint32_t call = last; follows_poll(calls, call); call = calls[call].previous) {
        const gnmpii_recorded_call *poll = &calls[calls[call].previous];
        pauses += latest != NULL;
        if (poll->cpu_used == 0)
            continue;
        cpu += earliest != NULL ? INT64_C(1000) * earliest->cpu_used : 0;
        pauses_measured = pauses;
        latest = latest != NULL ? latest : poll;
        earliest = poll;
    }
    return pauses_measured > 0 && cpu <= pauses_measured * MOST_CPU_PER_SLEEP &&
           cpu * TIME_PER_CPU_ASLEEP <= latest->end - earliest->end;
}

/* Whether this call is a test that succeeded after many that had failed, with nothing but pauses between them. */
static bool ends_waiting_loop(const gnmpi_recording *recording, uint32_t last)
{
    const gnmpii_recorded_call *calls = recording->calls.items;
    if (calls[last].flavour == GNMPII_CALL_POLL)
        return false;
    size_t pauses = 0, delays = 0;
    bool was_tried = false;
    for (uint32_t call = last; follows_poll(calls, call); call = calls[call].previous) {
        const gnmpii_recorded_call *poll = &calls[calls[call].previous];
        was_tried |= poll->site == calls[last].site;
        pauses++;
        delays += calls[call].begin - poll->end > LONGEST_PAUSE;
    }
    return was_tried && (delays * PAUSES_PER_DELAY <= pauses || sleeps_between_tests(calls, last));
}

/* Whether the thread used more CPU time than it can have outside the pause before this call. */
static bool follows_work(const gnmpii_recorded_call *call, const gnmpii_recorded_call *poll)
{
    int64_t elsewhere = CPU_TIME_INTERVAL + (poll->end - poll->begin) + (call->end - call->begin);
    return call->begin - poll->end > CPU_TIME_INTERVAL && INT64_C(1000) * call->cpu_used > elsewhere;
}

/* The pauses become part of the calls, but for a rare piece of real work. */
static bool close_pauses(gnmpi_recording *recording, gnmpii_recorded_rank *rank, uint32_t last)
{
    gnmpii_recorded_call *calls = recording->calls.items;
    int64_t end = calls[last].begin;
    uint32_t call = last;
    for (; follows_poll(calls, call); call = calls[call].previous)
        if (!follows_work(&calls[call], &calls[calls[call].previous]))
            calls[call].begin = calls[calls[call].previous].end;
    return add_stretch(recording, &rank->polling, calls[call].end, end);
}

/* Threads */

static int by_time(const void *first, const void *second)
{
    int64_t a = *(const int64_t *)first, b = *(const int64_t *)second;
    return (a > b) - (a < b);
}

/* A thread between two calls may be waiting for another to return from one. What it does from the last such return
 * until its own next call is work. */
static bool find_work(gnmpi_recording *recording, gnmpii_recorded_rank *rank)
{
    size_t count = rank->end_call - rank->first_call;
    int64_t *begins = malloc(2 * count * sizeof *begins);
    if (begins == NULL)
        return false;
    int64_t *ends = begins + count;
    for (size_t i = 0; i < count; i++) {
        begins[i] = recording->calls.items[rank->first_call + i].begin;
        ends[i] = recording->calls.items[rank->first_call + i].end;
    }
    qsort(begins, count, sizeof *begins, by_time);
    qsort(ends, count, sizeof *ends, by_time);
    bool added = true;
    for (size_t i = 0, returned = 0; i < count && added; i++) {
        /* Before a call, no more have returned than had begun. */
        while (returned < i && ends[returned] <= begins[i])
            returned++;
        added = returned == 0 || add_stretch(recording, &rank->working, ends[returned - 1], begins[i]);
    }
    free(begins);
    return added;
}

static bool find_on_rank(gnmpi_recording *recording, gnmpii_recorded_rank *rank)
{
    gnmpii_recorded_call *calls = recording->calls.items;
    for (uint32_t call = rank->first_call; call < rank->end_call; call++)
        if (follows_poll(calls, call) && ends_waiting_loop(recording, call) && !close_pauses(recording, rank, call))
            return false;
    for (gnmpii_recorded_call *call = calls + rank->first_call; call < calls + rank->end_call; call++)
        if (call->previous != GNMPII_NONE)
            call->computed = calls[call->previous].computed + (call->begin - calls[call->previous].end);
    return rank->facts.threads == 1 || find_work(recording, rank);
}

bool gnmpii_find_computation(gnmpi_recording *recording)
{
    for (gnmpii_recorded_rank *rank = recording->ranks; rank < recording->ranks + recording->run.ranks; rank++)
        if (rank->first_call < rank->end_call && !find_on_rank(recording, rank))
            return false;
    return true;
}
