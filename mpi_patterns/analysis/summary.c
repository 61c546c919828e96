#include "mpi_patterns/analysis/analysis.h"

#include <math.h>

const char *gnmpi_part_name(gnmpi_part part)
{
    static const char *const names[GNMPI_PARTS] = {"computation", "overhead", "latency", "bandwidth", "waiting"};
    return names[part];
}

static gnmpii_instant rank_finish(const gnmpi_run *run, size_t rank)
{
    gnmpii_instant last = {0};
    for (size_t cpu = 0; cpu < run->cpu_count; cpu++)
        last = gnmpii_later(last, gnmpii_rank_state_of(run, rank, cpu, 0)->cpu.free);
    return last;
}

gnmpi_rank_result gnmpi_run_rank(const gnmpi_run *run, int rank)
{
    if (rank < 0 || (uint32_t)rank >= run->schedule->rank_count)
        return (gnmpi_rank_result){0};
    return (gnmpi_rank_result){rank_finish(run, (size_t)rank).time, ifs_meter_read_rank(run->meter, (size_t)rank)};
}

void gnmpi_run_walk_path(const gnmpi_run *run, void (*visit)(const gnmpi_path_step *step, void *user), void *user)
{
    gnmpii_cost_model costs = run->costs;
    for (gnmpii_instant end = run->end; end.cause != 0;) {
        gnmpii_trail_entry entry = run->trail[end.cause >> GNMPII_SPAN_BITS];
        gnmpii_span span = gnmpii_span_of(end.cause);
        const gnmpii_op *op = &run->ops[entry.op];
        int rank = gnmpi_schedule_rank_of(run->schedule, entry.op);
        gnmpii_cost cost = op->kind == GNMPI_CALC ? gnmpii_calc_cost(&costs, op, entry.op)
                                                  : *gnmpii_message_cost(&costs, op, entry.op, (uint32_t)rank);
        gnmpi_path_step step = {entry.op, span >= GNMPII_FLYING ? op->peer : rank, .end = end.time};
        step.start = end.time - gnmpii_span_parts(span, &cost, step.parts) * cost.stretch;
        for (int part = 0; part < GNMPI_PARTS; part++)
            step.parts[part] = fabs(step.parts[part]) * cost.stretch;
        visit(&step, user);
        end = (gnmpii_instant){step.start, entry.cause};
    }
}

/* Keeps the GNMPI_WORST largest shares in falling order. Of equal ones, the lower number comes first. */
static void consider(gnmpi_share *worst, size_t *count, gnmpi_share share)
{
    if (!(share.time > 0))
        return;
    size_t at = 0;
    while (at < *count && worst[at].operation != share.operation)
        at++;
    if (at < *count)
        share.time += worst[at].time;
    else if (*count < GNMPI_WORST)
        ++*count;
    for (; at > 0; at--) {
        gnmpi_share above = worst[at - 1];
        if (above.time > share.time || (above.time == share.time && above.operation < share.operation))
            break;
        if (at < GNMPI_WORST)
            worst[at] = above;
    }
    if (at < GNMPI_WORST)
        worst[at] = share;
}

typedef struct path_tally {
    gnmpi_result *result;
    gnmpi_share message; /* Its steps follow one another. */
} path_tally;

static void close_message(path_tally *tally)
{
    consider(tally->result->worst_messages, &tally->result->worst_message_count, tally->message);
    tally->message.time = 0;
}

static void tally_step(const gnmpi_path_step *step, void *user)
{
    path_tally *tally = user;
    gnmpi_result *result = tally->result;
    if (step->operation != tally->message.operation)
        close_message(tally);
    tally->message.operation = step->operation;
    for (int part = 0; part < GNMPI_PARTS; part++) {
        result->path[part] += step->parts[part];
        tally->message.time += part != GNMPI_PART_COMPUTATION ? step->parts[part] : 0;
    }
    consider(result->worst_computations, &result->worst_computation_count,
             (gnmpi_share){step->operation, step->parts[GNMPI_PART_COMPUTATION]});
}

/* What no overlap could shorten: the time for which a rank communicates, and each of its CPUs' work. */
static double least_time(const gnmpi_run *run, size_t rank, ifs_times times)
{
    double least = ifs_communication(times);
    for (size_t cpu = 0; cpu < run->cpu_count; cpu++) {
        double work = gnmpii_rank_state_of(run, rank, cpu, 0)->cpu.work;
        least = work > least ? work : least;
    }
    return least;
}

/* Finds the run's end, and gives the greatest of the ranks' least times. */
static double tally_ranks(gnmpi_run *run, gnmpi_result *result)
{
    gnmpi_share worst[GNMPI_WORST] = {0};
    double greatest = 0;
    for (uint32_t rank = 0; rank < run->schedule->rank_count; rank++) {
        ifs_times times = ifs_meter_read_rank(run->meter, rank);
        double least = least_time(run, rank, times);
        greatest = least > greatest ? least : greatest;
        run->end = gnmpii_later(run->end, rank_finish(run, rank));
        result->overlap = ifs_add_times(result->overlap, times);
        if (times.exposed > worst[GNMPI_WORST - 1].time)
            consider(worst, &result->worst_rank_count, (gnmpi_share){rank, times.exposed});
    }
    for (size_t i = 0; i < result->worst_rank_count; i++)
        result->worst_ranks[i] = (int)worst[i].operation;
    return greatest;
}

void gnmpii_summarise(gnmpi_run *run, gnmpi_result *result)
{
    double least = tally_ranks(run, result);
    result->time = run->end.time;
    result->messages = run->messages;
    result->stalled_messages = run->stalled_messages;
    path_tally tally = {.result = result};
    gnmpi_run_walk_path(run, tally_step, &tally);
    close_message(&tally);

    const double *path = result->path;
    double transfer = path[GNMPI_PART_LATENCY] + path[GNMPI_PART_BANDWIDTH] + path[GNMPI_PART_WAITING];
    result->perfect_time = fmin(result->time, fmax(result->time - fmin(path[GNMPI_PART_COMPUTATION], transfer), least));
}
