/* A worker's loop, and the points that workers share. */
#include "gn/experiment/runner.h"

#include <stdlib.h>

/* Long enough that an exchange costs little, and short enough that the workers finish together. */
static const double BATCH_SECONDS = 0.01;
enum { FASTEST_GROWTH = 8 };

static gni_point *join_point(gni_runner *runner, size_t index)
{
    gni_point *point = runner->points_in_use;
    while (point != NULL && point->index != index)
        point = point->next;
    if (point == NULL) {
        size_t most_settings = runner->sweep->options.setting_count + runner->sweep->axis_count;
        point = malloc(sizeof *point + most_settings * sizeof(gn_setting));
        if (point == NULL)
            return NULL;
        *point = (gni_point){.next = runner->points_in_use, .index = index, .preparing = PTHREAD_MUTEX_INITIALIZER};
        runner->points_in_use = point;
    }
    point->users++;
    return point;
}

static void prepare(const gni_runner *runner, gni_point *point)
{
    const gn_study *study = runner->study;
    point->setting_count = gni_sweep_settings(runner->sweep, point->index, point->settings);
    if (study->prepare != NULL)
        point->failure.status =
            study->prepare(point->settings, point->setting_count, study->user, &point->prepared, &point->failure);
    point->is_ready = true;
}

gni_point *gni_point_enter(gni_runner *runner, size_t index)
{
    pthread_mutex_lock(&runner->lock);
    gni_point *point = join_point(runner, index);
    pthread_mutex_unlock(&runner->lock);
    if (point == NULL) {
        gni_runner_out_of_memory(runner);
        return NULL;
    }
    pthread_mutex_lock(&point->preparing);
    if (!point->is_ready)
        prepare(runner, point);
    pthread_mutex_unlock(&point->preparing);
    return point;
}

void gni_point_leave(gni_runner *runner, gni_point *point)
{
    if (point == NULL)
        return;
    pthread_mutex_lock(&runner->lock);
    bool is_last = --point->users == 0;
    if (is_last) {
        gni_point **link = &runner->points_in_use;
        while (*link != point)
            link = &(*link)->next;
        *link = point->next;
    }
    pthread_mutex_unlock(&runner->lock);
    if (!is_last)
        return;
    if (point->failure.status == GN_OK && runner->study->release != NULL)
        runner->study->release(point->prepared, runner->study->user);
    pthread_mutex_destroy(&point->preparing);
    free(point);
}

static gni_batch exchange(gni_runner *runner, gni_request request, gni_text *outcomes)
{
    if (outcomes->failed) {
        gni_runner_out_of_memory(runner);
        outcomes->count = 0;
    }
    if (runner->stopping)
        request.count = 0;
    gni_batch batch = runner->sweep->options.link.rank == 0
                          ? gni_runner_exchange(runner, request, outcomes->items, outcomes->count)
                          : gni_link_exchange(runner, request, outcomes);
    outcomes->count = 0;
    return batch;
}

/* Gives how many rows like these to ask for next. */
static uint64_t run_batch(gn_trial *trial, gni_batch batch)
{
    double start = gni_seconds();
    for (size_t i = 0; i < batch.count && gn_trial_keep_going(trial); i++)
        gni_trial_run(trial, batch.first + i);
    double growth = fmin(BATCH_SECONDS / (gni_seconds() - start), FASTEST_GROWTH);
    return (uint64_t)ceil(growth * (double)batch.count);
}

void gni_work(gni_runner *runner, bool is_coordinator)
{
    gn_trial trial;
    gni_trial_init(&trial, runner, is_coordinator);
    gni_request request = {.count = 1};
    for (gni_batch batch; (batch = exchange(runner, request, &trial.outcomes)).count > 0;) {
        request.point = batch.first / runner->sweep->options.runs;
        if (trial.point == NULL || trial.point->index != request.point) {
            gni_point_leave(runner, trial.point);
            trial.point = gni_point_enter(runner, request.point);
        }
        if (trial.point != NULL)
            request.count = run_batch(&trial, batch);
    }
    gni_trial_release(&trial);
}
