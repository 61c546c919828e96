/* Running a sweep: the preparations, the dealing of rows, and the coordinator's rounds. */
#include "gn/experiment/runner.h"

#include "base/error.h"

#include <inttypes.h>
#include <stdlib.h>
#include <time.h>

#ifdef _OPENMP
#include <omp.h>
#else
#define omp_get_max_threads() 1
#define omp_get_num_threads() 1
#define omp_get_thread_num() 0
#endif

enum { MOST_PROBES = 32, NANOSECONDS = 1000000000 };

/* In seconds. A link cannot wake the coordinator, so it looks often while messages come, and less often as they do not.
 */
static const double ROUND_PERIOD = 0.02, SHORTEST_WAIT = 50e-6, LONGEST_LINKED_WAIT = 1e-3;

void gni_runner_fail(gni_runner *runner, const gn_error *error)
{
    pthread_mutex_lock(&runner->lock);
    if (runner->failure.status == GN_OK)
        runner->failure = *error;
    pthread_mutex_unlock(&runner->lock);
    runner->stopping = true;
}

void gni_runner_out_of_memory(gni_runner *runner)
{
    gn_error error;
    gni_fail_memory(&error);
    gni_runner_fail(runner, &error);
}

/* The coordinator files only rows that have been dealt, so those from `next_row` on can be read here. */
static gni_batch next_batch(gni_runner *runner, gni_request request)
{
    const gn_sweep *sweep = runner->sweep;
    size_t total = sweep->tally.total, runs = sweep->options.runs;
    while (runner->next_row < total && sweep->rows[runner->next_row] != NULL)
        runner->next_row++;
    size_t first = runner->next_row, point = first / runs;
    size_t wanted_end = first + (point == request.point ? request.count : 1);
    while (runner->next_row < total && runner->next_row < wanted_end && runner->next_row / runs == point &&
           sweep->rows[runner->next_row] == NULL)
        runner->next_row++;
    return (gni_batch){first, runner->next_row - first};
}

gni_batch gni_runner_exchange(gni_runner *runner, gni_request request, const char *outcomes, size_t size)
{
    pthread_mutex_lock(&runner->lock);
    if (size > 0)
        gni_text_append(&runner->inbox, outcomes, size);
    gni_batch batch = runner->stopping || request.count == 0 ? (gni_batch){0} : next_batch(runner, request);
    pthread_mutex_unlock(&runner->lock);
    return batch;
}

static void empty_inbox(gni_runner *runner)
{
    pthread_mutex_lock(&runner->lock);
    gni_text outcomes = runner->inbox;
    runner->inbox = (gni_text){0};
    pthread_mutex_unlock(&runner->lock);
    if (outcomes.failed || !gni_add_outcomes(runner->sweep, &outcomes))
        gni_runner_out_of_memory(runner);
    free(outcomes.items);
}

static void make_round(gni_runner *runner)
{
    const gn_sweep_options *options = &runner->sweep->options;
    gn_error error;
    empty_inbox(runner);
    if (gni_sweep_file_update(&runner->file, runner->sweep, &error) != GN_OK)
        gni_runner_fail(runner, &error);
    if (runner->sweep->keeps_output)
        runner->stopping = true;
    if (!runner->stopping && options->keep_going != NULL && !options->keep_going(&runner->sweep->tally, options->user))
        runner->stopping = true;
    runner->next_round = gni_seconds() + ROUND_PERIOD;
}

bool gni_runner_coordinate(gni_runner *runner)
{
    bool heard = false;
    for (int turns = runner->ranks_at_work; turns > 0 && gni_link_serve(runner); turns--)
        heard = true;
    if (gni_seconds() >= runner->next_round)
        make_round(runner);
    return heard;
}

/* Gives whether any worker or rank is still at work. */
static bool wait_for_workers(gni_runner *runner, size_t workers, double seconds)
{
    struct timespec until;
    clock_gettime(CLOCK_MONOTONIC, &until);
    until.tv_nsec += (long)(seconds * NANOSECONDS);
    until.tv_sec += until.tv_nsec / NANOSECONDS;
    until.tv_nsec %= NANOSECONDS;
    pthread_mutex_lock(&runner->lock);
    bool is_busy = runner->workers_left < workers || runner->ranks_at_work > 0;
    if (is_busy && seconds > 0)
        pthread_cond_timedwait(&runner->worker_left, &runner->lock, &until);
    pthread_mutex_unlock(&runner->lock);
    return is_busy;
}

static void supervise(gni_runner *runner, size_t workers)
{
    for (double pause = 0; wait_for_workers(runner, workers, pause);) {
        double longest = runner->ranks_at_work > 0 ? LONGEST_LINKED_WAIT : ROUND_PERIOD;
        pause = gni_runner_coordinate(runner) ? 0 : fmin(2 * pause + SHORTEST_WAIT, longest);
    }
}

/* A thread starts by reading an atomic that the coordinator wrote last, and ends under the lock. OpenMP orders those
 * moments anyway, but where ThreadSanitizer cannot see it. */
static void take_part(gni_runner *runner, int thread, int threads)
{
    (void)atomic_load(&runner->has_begun);
    if (thread > 0 || threads == 1)
        gni_work(runner, thread == 0);
    if (thread == 0) {
        supervise(runner, (size_t)threads - 1);
        return;
    }
    pthread_mutex_lock(&runner->lock);
    runner->workers_left++;
    pthread_cond_signal(&runner->worker_left);
    pthread_mutex_unlock(&runner->lock);
}

__attribute__((no_sanitize_thread, noinline)) static void start_threads(gni_runner *runner, int threads)
{
#ifdef _OPENMP
#pragma omp parallel num_threads(threads)
#endif
    take_part(runner, omp_get_thread_num(), threads > 1 ? omp_get_num_threads() : 1);
}

static int count_threads(const gn_sweep *sweep)
{
    size_t workers = sweep->options.threads > 0 ? sweep->options.threads : (size_t)omp_get_max_threads();
    size_t rows_to_do = sweep->tally.total - sweep->tally.finished;
    workers = workers < rows_to_do ? workers : rows_to_do;
    return workers > 1 || sweep->options.link.size > 1 ? (int)workers + 1 : 1;
}

/* Some points may be impossible, but if a spread of them all are, the fault is not in the values. */
static gni_point *find_sound_point(gni_runner *runner)
{
    size_t points = runner->sweep->point_count, probes = points < MOST_PROBES ? points : MOST_PROBES;
    gn_error first_failure = {0};
    for (size_t i = 0; i < probes; i++) {
        gni_point *point = gni_point_enter(runner, i > 0 ? i * (points - 1) / (probes - 1) : 0);
        if (point == NULL || point->failure.status == GN_OK)
            return point;
        if (i == 0)
            first_failure = point->failure;
        gni_point_leave(runner, point);
    }
    gni_runner_fail(runner, &first_failure);
    return NULL;
}

/* The fingerprint leaves out the grid and the number of runs, so that a finished sweep can be extended. */
static void take_fingerprint(gni_runner *runner, const gni_point *sample)
{
    gn_sweep *sweep = runner->sweep;
    const gn_sweep_options *options = &sweep->options;
    gn_digest digest = {0};
    gn_digest_add_text(&digest, gn_version());
    gn_digest_add(&digest, (uint64_t[]){options->seed, options->common_seeds}, 2 * sizeof(uint64_t));
    for (size_t i = 0; i < sample->setting_count - sweep->axis_count; i++) {
        gn_digest_add_text(&digest, sample->settings[i].name);
        gn_digest_add_text(&digest, sample->settings[i].value);
    }
    if (runner->study->identify != NULL && !runner->study->identify(sample->prepared, &digest, runner->study->user))
        gni_runner_out_of_memory(runner);
    /* The letter keeps a spreadsheet from reading a number. */
    snprintf(sweep->fingerprint, sizeof sweep->fingerprint, "s%012" PRIx64, digest.bits >> 16);

    gn_digest_add(&digest, &options->runs, sizeof options->runs);
    for (const gni_axis *axis = sweep->axes; axis != sweep->axes + sweep->axis_count; axis++) {
        gn_digest_add_text(&digest, axis->public.name);
        for (size_t i = 0; i < axis->public.count; i++)
            gn_digest_add_text(&digest, axis->public.values[i]);
    }
    runner->agreement = digest.bits;
}

/* The trace is written last, but a name that cannot be used should not wait for that. */
static gn_status check_trace(const char *path, gn_error *error)
{
    struct stat facts;
    if (path == NULL || (stat(path, &facts) == 0 && !S_ISREG(facts.st_mode)))
        return GN_OK;
    gni_output output;
    gn_status status = gni_output_claim(&output, path, GNI_FILE_TRACE, error);
    gni_output_discard(&output);
    return status;
}

/* Gives a point for the caller to leave. Even after a failure the threads must start, since other ranks wait for it. */
static gni_point *set_up(gni_runner *runner)
{
    gn_sweep *sweep = runner->sweep;
    sweep->rows = calloc(sweep->tally.total, sizeof *sweep->rows);
    if (sweep->rows == NULL) {
        gni_runner_out_of_memory(runner);
        return NULL;
    }
    gni_point *sample = find_sound_point(runner);
    if (sample == NULL)
        return NULL;
    take_fingerprint(runner, sample);
    gn_error error;
    if (sweep->options.link.rank == 0 && !runner->stopping &&
        (check_trace(sweep->options.trace, &error) != GN_OK ||
         gni_sweep_file_open(&runner->file, sweep, runner->study->identify != NULL, &error) != GN_OK))
        gni_runner_fail(runner, &error);
    return sample;
}

static void run(gni_runner *runner)
{
    gni_point *sample = set_up(runner);
    int threads = runner->stopping ? 1 : count_threads(runner->sweep);
    runner->has_begun = true;
    start_threads(runner, threads);
    gni_point_leave(runner, sample);
    empty_inbox(runner);
    const gn_sweep_options *options = &runner->sweep->options;
    if (runner->sweep->keeps_output)
        gni_runner_fail(runner, &runner->sweep->refusal);
    gn_error error;
    if (gni_sweep_file_close(&runner->file, runner->sweep, &error) != GN_OK)
        gni_runner_fail(runner, &error);
    if (options->trace != NULL && options->link.rank == 0 && !runner->stopping)
        gni_trace_first_run(runner);
    if (options->link.rank > 0)
        gni_link_sign_off(runner);
}

gn_status gn_sweep_run(gn_sweep *sweep, const gn_study *study, gn_error *error)
{
    if (study == NULL || study->run == NULL)
        return gni_fail(error, GN_ERR_ARGUMENT, "gn_sweep_run: the study has no function to run");
    if (sweep->rows != NULL)
        return gni_fail(error, GN_ERR_ARGUMENT, "a sweep can run only once");
    const gn_sweep_link *link = &sweep->options.link;
    gni_runner runner = {.sweep = sweep,
                         .study = study,
                         .lock = PTHREAD_MUTEX_INITIALIZER,
                         .link_lock = PTHREAD_MUTEX_INITIALIZER,
                         .ranks_at_work = link->rank == 0 && link->size > 1 ? link->size - 1 : 0};
    pthread_condattr_t monotonic;
    pthread_condattr_init(&monotonic);
    pthread_condattr_setclock(&monotonic, CLOCK_MONOTONIC);
    pthread_cond_init(&runner.worker_left, &monotonic);
    pthread_condattr_destroy(&monotonic);

    run(&runner);

    pthread_cond_destroy(&runner.worker_left);
    pthread_mutex_destroy(&runner.link_lock);
    pthread_mutex_destroy(&runner.lock);
    if (error != NULL && runner.failure.status != GN_OK)
        *error = runner.failure;
    return runner.failure.status;
}
