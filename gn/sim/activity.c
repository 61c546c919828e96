/* Busy intervals: the holds in activity places, and those that functions report, on their way to the overlap meter. */
#include "gn/sim/activity.h"
#include "base/number.h"
#include "gn/sim/motion.h"

#include <stdlib.h>

typedef struct ending {
    double time;
    ifs_handle activity;
} ending;

typedef struct gni_activities {
    ifs_meter *meter;
    /* Holds that end between two steps are noticed together, and the meter must hear of them in order. */
    GNI_ARRAY(ending) endings;
    double summed_at;
    ifs_times sum;
} gni_activities;

void gni_activities_destroy(gni_activities *activities)
{
    if (activities == NULL)
        return;
    ifs_meter_destroy(activities->meter);
    free(activities->endings.items);
    free(activities);
}

static int earliest_first(const void *a, const void *b)
{
    double x = ((const ending *)a)->time, y = ((const ending *)b)->time;
    return (x > y) - (x < y);
}

static ifs_meter *catch_up(gni_activities *activities, double now)
{
    if (activities->endings.count > 1)
        qsort(activities->endings.items, activities->endings.count, sizeof(ending), earliest_first);
    for (size_t i = 0; i < activities->endings.count; i++)
        ifs_meter_close(activities->meter, activities->endings.items[i].activity, activities->endings.items[i].time);
    activities->endings.count = 0;
    ifs_meter_advance(activities->meter, now);
    return activities->meter;
}

ifs_meter *gn_sim_meter(gn_sim *sim)
{
    if (sim->activities == NULL) {
        gni_activities *made = malloc(sizeof *made);
        if (made != NULL)
            *made = (gni_activities){.meter = ifs_meter_create(0), .summed_at = NAN};
        if (made != NULL && made->meter != NULL) {
            sim->activities = made;
        } else {
            free(made);
            gni_sim_out_of_memory(sim);
        }
    }
    return sim->activities != NULL ? catch_up(sim->activities, sim->host.now) : NULL;
}

/** NULL if the run has failed. */
static ifs_meter *meter_of(gn_sim *sim)
{
    return gni_sim_failed(sim) ? NULL : gn_sim_meter(sim);
}

static void check_status(gn_sim *sim, gn_status status)
{
    if (status == GN_ERR_MEMORY)
        gni_sim_out_of_memory(sim);
    else if (status != GN_OK)
        gni_sim_fail(sim, status, "an activity needs a rank below %d, a start that is not in the past, and a length",
                     IFS_MAX_RANKS);
}

static double measure_or(gn_sim *sim, const gni_function *function, gn_token *token, double fallback)
{
    return function != NULL && !gni_sim_failed(sim) ? gni_measure(sim, function, token) : fallback;
}

/** A hold that is as long as its estimate must not overrun it by the rounding of its end. */
static double round_like_a_hold(gn_sim *sim, double estimate)
{
    if (sim->clock.stepped || !isfinite(estimate))
        return estimate;
    double now = sim->host.now, end = gni_time_after(&sim->grid, now, estimate), length = end - now;
    return now + length < end ? nextafter(length, INFINITY) : length;
}

/* These functions run inside whichever one started the hold. */
static ifs_activity describe_hold(gn_sim *sim, gn_token *token)
{
    const gni_place *place = token->place->model;
    gni_probe *probe = &sim->host.probe;
    const gni_probe outer = *probe;
    gni_probe_begin(sim);
    double rank = measure_or(sim, place->rank, token, 0);
    if (!(rank >= 0 && rank < IFS_MAX_RANKS && rank == floor(rank)))
        gni_sim_fail(sim, GN_ERR_RUN, "a rank must be a whole number from 0 to %d, not %s", IFS_MAX_RANKS - 1,
                     gni_format_number(rank).text);
    double estimate = measure_or(sim, place->estimate, token, NAN);
    if (estimate < 0)
        gni_sim_fail(sim, GN_ERR_RUN, "the estimate is negative");
    gni_forbid_effects(sim);
    probe->subject = outer.subject;
    probe->function = outer.function;
    probe->recording = outer.recording;
    probe->flags |= outer.flags;
    return (ifs_activity){
        .rank = gni_sim_failed(sim) ? 0 : (uint32_t)rank,
        .kind = place->spec.activity == GN_COMPUTE ? IFS_COMPUTE : IFS_COMMUNICATE,
        .start = sim->host.now,
        .estimate = round_like_a_hold(sim, estimate),
    };
}

void gni_activity_begin(gn_sim *sim, gn_token *token, double end)
{
    ifs_activity activity = describe_hold(sim, token);
    ifs_meter *meter = meter_of(sim);
    if (meter == NULL || gni_token_extra_of(sim, token) == NULL)
        return;
    token->extra->busy_until = end;
    check_status(sim, ifs_meter_open(meter, &activity, &token->extra->activity));
}

void gni_activity_end(gn_sim *sim, gn_token *token)
{
    gni_token_extra *extra = token->extra;
    if (extra == NULL || extra->activity == 0)
        return;
    if (!GNI_PUSH(sim->activities->endings, (ending){fmin(extra->busy_until, sim->host.now), extra->activity}))
        gni_sim_out_of_memory(sim);
    extra->activity = 0;
}

void gn_sim_add_activity(gn_sim *sim, const ifs_activity *activity)
{
    gni_note_flag(sim, GNI_HAD_EFFECT);
    ifs_meter *meter = meter_of(sim);
    if (meter != NULL)
        check_status(sim, ifs_meter_add(meter, activity));
}

void gni_activities_restart(gn_sim *sim)
{
    if (sim->activities == NULL)
        return;
    ifs_meter_restart(catch_up(sim->activities, sim->host.now));
    sim->activities->summed_at = NAN;
}

size_t gn_sim_rank_count(const gn_sim *sim)
{
    gni_note_flag(sim, GNI_READ_UNKNOWN);
    return sim->activities != NULL ? ifs_meter_rank_count(sim->activities->meter) : 0;
}

ifs_times gn_sim_rank_overlap(const gn_sim *sim, size_t rank)
{
    double now = gn_sim_time(sim);
    return sim->activities != NULL ? ifs_meter_read_rank(catch_up(sim->activities, now), rank) : (ifs_times){0};
}

ifs_times gn_sim_overlap(const gn_sim *sim)
{
    double now = gn_sim_time(sim);
    gni_activities *activities = sim->activities;
    if (activities == NULL)
        return (ifs_times){0};
    /* Nothing that happens now can change the past, so a function may ask for every token at no cost. */
    if (activities->summed_at != now)
        activities->sum = ifs_meter_read(catch_up(activities, now));
    activities->summed_at = now;
    return activities->sum;
}
