#include <gnet/mpi/result.h>

#include "base/describe.h"
#include "mpi_patterns/run/state.h"

#include <stdlib.h>

void gnmpi_figures_describe(const gnmpi_result *result, gn_sink *sink)
{
    gni_put_number(sink, "time", result->time);
    gni_put_count(sink, "messages", (int64_t)result->messages);
    gni_open_record(sink, "overlap");
    ifs_times_describe(result->overlap, sink);
    gni_put_end(sink);
    gni_open_record(sink, "critical_path");
    for (gnmpi_part part = 0; part < GNMPI_PARTS; part++)
        gni_put_number(sink, gnmpi_part_name(part), result->path[part]);
    gni_put_end(sink);
    gni_put_number(sink, "perfect_overlap_time", result->perfect_time);
    gni_put_count(sink, "stalled_messages", (int64_t)result->stalled_messages);
}

void gnmpi_traffic_describe(const gnmpi_traffic *traffic, gn_sink *sink)
{
    if (traffic->network[0] == '\0')
        return;
    gni_open_record(sink, "network");
    gni_put_text(sink, "name", traffic->network);
    gni_put_count(sink, "hops", (int64_t)traffic->hops);
    gni_put_number(sink, "waiting", traffic->waiting);
    gni_put_number(sink, "busiest_share", traffic->busiest_share);
    if (traffic->busiest_from != TOPO_NONE) {
        gni_put_count(sink, "busiest_from", traffic->busiest_from);
        gni_put_count(sink, "busiest_to", traffic->busiest_to);
    }
    gni_put_end(sink);
}

static void put_question(gn_sink *sink, const char *pattern, const gnmpi_machine *machine)
{
    if (pattern != NULL)
        gni_put_text(sink, "pattern", pattern);
    gni_open_record(sink, "machine");
    gnmpi_machine_describe(machine, sink);
    gni_put_end(sink);
}

static void put_answer(gn_sink *sink, const char *algorithm, const gnmpi_result *result)
{
    if (algorithm != NULL)
        gni_put_text(sink, "algorithm", algorithm);
    gnmpi_figures_describe(result, sink);
    gnmpi_traffic_describe(&result->traffic, sink);
}

static void open_operation(gn_sink *sink, const gnmpi_schedule *schedule, uint32_t operation)
{
    gn_origin origin = gnmpi_schedule_source(schedule, operation).origin;
    gni_open_record(sink, NULL);
    gni_put_count(sink, "rank", gnmpi_schedule_rank_of(schedule, operation));
    gni_put_text(sink, "operation", gnmpi_schedule_describe(schedule, operation).text);
    if (origin.file != NULL) {
        gni_put_text(sink, "file", origin.file);
        gni_put_count(sink, "line", origin.line);
    }
}

static void put_shares(gn_sink *sink, const char *name, const gnmpi_schedule *schedule, const gnmpi_share *shares,
                       size_t count)
{
    gni_open_list(sink, name);
    for (size_t i = 0; i < count; i++) {
        open_operation(sink, schedule, shares[i].operation);
        gni_put_number(sink, "time", shares[i].time);
        gni_put_end(sink);
    }
    gni_put_end(sink);
}

void gnmpi_run_describe(const gnmpi_run *run, const gnmpi_result *result, gn_sink *sink)
{
    const gnmpi_schedule *schedule = run->schedule;
    put_question(sink, schedule->pattern, &run->costs.machine);
    gni_put_truth(sink, "interrupted", result->interrupted);
    gni_put_count(sink, "rank_count", schedule->rank_count);
    gni_put_count(sink, "operations", schedule->op_count);
    if (schedule->library != NULL)
        gni_put_text(sink, "library", schedule->library);
    put_answer(sink, schedule->algorithm, result);
    if (schedule->recorded_time > 0)
        gni_put_number(sink, "recorded_time", schedule->recorded_time);
    gni_open_list(sink, "worst_ranks");
    for (size_t i = 0; i < result->worst_rank_count; i++)
        gni_put_count(sink, NULL, result->worst_ranks[i]);
    gni_put_end(sink);
    put_shares(sink, "worst_messages", schedule, result->worst_messages, result->worst_message_count);
    put_shares(sink, "worst_computations", schedule, result->worst_computations, result->worst_computation_count);
}

void gnmpi_ranks_describe(const gnmpi_run *run, gn_sink *sink)
{
    gni_open_table(sink, "ranks");
    for (int rank = 0; rank < gnmpi_schedule_ranks(run->schedule); rank++) {
        gnmpi_rank_result own = gnmpi_run_rank(run, rank);
        gni_open_record(sink, NULL);
        gni_put_number(sink, "finish", own.finish);
        ifs_degrees_describe(own.overlap, sink);
        gni_put_end(sink);
    }
    gni_put_end(sink);
}

typedef struct path {
    GNI_ARRAY(gnmpi_path_step) steps; /* The last first. */
    bool failed;
} path;

static void keep_step(const gnmpi_path_step *step, void *user)
{
    path *walked = user;
    walked->failed |= !GNI_PUSH(walked->steps, *step);
}

void gnmpi_path_describe(const gnmpi_run *run, gn_sink *sink)
{
    path walked = {0};
    gnmpi_run_walk_path(run, keep_step, &walked);
    gni_put_failure(sink, walked.failed);
    gni_open_table(sink, "path");
    while (walked.steps.count > 0) {
        const gnmpi_path_step *step = &walked.steps.items[--walked.steps.count];
        gni_open_record(sink, NULL);
        gni_put_count(sink, "operation", step->operation);
        gni_put_count(sink, "rank", step->rank);
        gni_put_number(sink, "start", step->start);
        gni_put_number(sink, "end", step->end);
        for (gnmpi_part part = 0; part < GNMPI_PARTS; part++)
            gni_put_number(sink, gnmpi_part_name(part), step->parts[part]);
        gni_put_end(sink);
    }
    gni_put_end(sink);
    free(walked.steps.items);
}

void gnmpi_deadlock_describe(const gnmpi_run *run, size_t most, gn_sink *sink)
{
    if (run->waits.count == 0)
        return;
    gni_put_count(sink, "stuck_ranks", (int64_t)run->waits.count);
    gni_open_list(sink, "deadlock");
    for (size_t i = 0; i < run->waits.count && i < most; i++) {
        gnmpi_blockage wait = run->waits.items[i];
        open_operation(sink, run->schedule, wait.operation);
        gni_put_count(sink, "waits_for", wait.peer);
        gni_put_truth(sink, "in_cycle", wait.in_cycle);
        gni_put_end(sink);
    }
    gni_put_end(sink);
}

void gnmpi_ranking_describe(const gnmpi_pattern *pattern, const gnmpi_machine *machine, const gnmpi_standing *standings,
                            size_t count, gn_sink *sink)
{
    size_t ran = 0;
    while (ran < count && standings[ran].error.status == GN_OK)
        ran++;
    put_question(sink, pattern->name, machine);
    if (ran > 0)
        put_answer(sink, standings[0].algorithm, &standings[0].result);
    gni_open_list(sink, "algorithms");
    for (size_t i = 0; i < ran; i++) {
        gni_open_record(sink, NULL);
        put_answer(sink, standings[i].algorithm, &standings[i].result);
        gni_put_end(sink);
    }
    gni_put_end(sink);
    gni_open_list(sink, "skipped");
    for (size_t i = ran; i < count; i++) {
        gni_open_record(sink, NULL);
        gni_put_text(sink, "algorithm", standings[i].algorithm);
        gni_put_text(sink, "reason", standings[i].error.message);
        gni_put_end(sink);
    }
    gni_put_end(sink);
}
