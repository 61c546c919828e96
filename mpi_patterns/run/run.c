#include "base/error.h"
#include "base/pages.h"
#include "mpi_patterns/analysis/analysis.h"
#include "mpi_patterns/run/fabric.h"
#include "mpi_patterns/run/mailbox.h"
#include "mpi_patterns/run/net.h"
#include "mpi_patterns/run/trail.h"

#include <math.h>
#include <stdlib.h>

enum { CACHE_LINE = 64, MAX_UNITS = 1 << 25 };

/* Only the pages that come to be used take up memory. */
static bool allocate_batch(gnmpi_run *run)
{
    const uint32_t *first_op = run->schedule->first_op;
    size_t most = 1;
    for (size_t rank = 0; rank < run->schedule->rank_count; rank++)
        if (first_op[rank + 1] - first_op[rank] > most)
            most = first_op[rank + 1] - first_op[rank];
    uint32_t *memory = reallocarray(NULL, GNI_LENGTH(run->batch) * most, sizeof *memory);
    for (size_t kind = 0; memory != NULL && kind < GNI_LENGTH(run->batch); kind++)
        run->batch[kind].first = run->batch[kind].end = memory + kind * most;
    return memory != NULL;
}

static gn_status allocate(gnmpi_run *run, gn_error *error)
{
    const gnmpi_schedule *schedule = run->schedule;
    size_t ranks = schedule->rank_count, ops = schedule->op_count + (size_t)1;
    size_t units = ranks * run->cpu_count * run->nic_count;
    if (units > MAX_UNITS)
        return gni_fail(error, GN_ERR_LIMIT, "%zu ranks times %zu CPUs times %zu NICs is more than the limit of %d",
                        ranks, run->cpu_count, run->nic_count, MAX_UNITS);
    char *memory = run->rank_state_memory = gni_calloc_large(units + 1, sizeof *run->rank_states);
    run->rank_states = memory != NULL ? (gnmpii_rank_state *)(memory + -(uintptr_t)memory % CACHE_LINE) : NULL;
    run->unmet = gni_calloc_large(ops, sizeof *run->unmet);
    run->ready = run->cpu_count > 1 ? calloc(ops, sizeof *run->ready) : NULL;
    run->meter = ifs_meter_create(ranks);
    bool complete = run->rank_states && run->unmet && run->meter && (run->ready || run->cpu_count == 1);
    return complete && allocate_batch(run) ? GN_OK : gni_fail_memory(error);
}

static gn_status prepare(gnmpi_run *run, const gnmpi_machine *machine, gn_sim_options options, gn_error *error)
{
    const gnmpi_schedule *schedule = run->schedule;
    run->ops = schedule->ops;
    run->edges = schedule->edges;
    run->cpu_count = schedule->cpu_count > 1 ? schedule->cpu_count : 1;
    run->nic_count = schedule->nic_count > 1 ? schedule->nic_count : 1;
    run->states_per_rank = run->cpu_count * run->nic_count;
    run->costs = gnmpii_cost_model_for(machine, options.seed);
    run->offloads = machine->progress != GNMPI_CPU;
    run->posts_ahead = run->cpu_count == 1 && machine->progress != GNMPI_IN_CALL;
    /* A new token cannot move until the next step, which is soon enough only if the send ahead of it takes time. */
    run->chains_sends = run->cpu_count == 1 && gnmpii_cost_model_always_has_overhead(&run->costs);
    /* MPI promises that one sender's messages match in the order in which they were sent. */
    run->matches_early = run->offloads || !gnmpii_cost_model_keeps_order(&run->costs);

    /* A schedule is finite, so the engine's guards against runaway nets could only stop a sound run. */
    options.limits.tokens = (size_t)schedule->op_count + schedule->send_count + 1;
    options.limits.instant_events = UINT64_MAX / 2;
    options.until = NAN;
    options.user = run;
    gn_status status = gnmpii_fabric_create(schedule, machine, &run->fabric, error);
    status = status ? status : gnmpii_reserve_trail(run, error);
    status = status ? status : allocate(run, error);
    status = status ? status : gnmpii_build_net(machine->progress, run->fabric != NULL, &run->net, error);
    return status ? status : gn_sim_create(run->net, &options, &run->sim, error);
}

gn_status gnmpi_run_create(const gnmpi_schedule *schedule, const gnmpi_machine *machine, const gn_sim_options *options,
                           gnmpi_run **out, gn_error *error)
{
    *out = NULL;
    gn_status status = gnmpi_machine_check(machine, error);
    if (status != GN_OK)
        return status;
    gnmpi_run *run = calloc(1, sizeof *run);
    if (run == NULL)
        return gni_fail_memory(error);
    run->schedule = schedule;
    status = prepare(run, machine, options != NULL ? *options : gn_sim_defaults(), error);
    if (status == GN_OK)
        *out = run;
    else
        gnmpi_run_destroy(run);
    return status;
}

void gnmpi_run_destroy(gnmpi_run *run)
{
    if (run == NULL)
        return;
    gn_sim_destroy(run->sim);
    gn_net_destroy(run->net);
    ifs_meter_destroy(run->meter);
    gnmpii_release_mailboxes(run);
    gnmpii_fabric_destroy(run->fabric);
    free(run->backlogs.items);
    gni_map_release(&run->backlog_numbers);
    void *arrays[] = {run->rank_state_memory, run->unmet, run->ready,
                      run->batch[0].first,    run->trail, run->waits.items};
    for (size_t i = 0; i < GNI_LENGTH(arrays); i++)
        free(arrays[i]);
    free(run);
}

gn_sim *gnmpi_run_sim(const gnmpi_run *run)
{
    return run->sim;
}

ifs_meter *gnmpi_run_meter(const gnmpi_run *run)
{
    return run->meter;
}

void gnmpi_run_observe(gnmpi_run *run, const gnmpi_observer *observer)
{
    run->observer = *observer;
}

void gnmpii_abandon_for_memory(gnmpi_run *run)
{
    gni_fail_memory(&run->error);
    gn_sim_fail(run->sim, "%s", run->error.message);
}

gn_status gnmpi_run_finish(gnmpi_run *run, gnmpi_result *result, gn_error *error)
{
    gn_status status = gn_sim_stop(run->sim) == GN_STOP_INTERRUPTED ? GN_OK : gn_sim_run(run->sim, error);
    if (run->error.status != GN_OK)
        status = gni_fail(error, run->error.status, "%s", run->error.message);
    *result = (gnmpi_result){.interrupted = gn_sim_stop(run->sim) == GN_STOP_INTERRUPTED};
    ifs_meter_advance(run->meter, INFINITY);
    gnmpii_summarise(run, result);
    if (run->fabric != NULL)
        result->traffic = gnmpii_fabric_traffic(run->fabric, result->time);
    return status != GN_OK || result->interrupted ? status : gnmpii_check_leftovers(run, error);
}

gn_status gnmpi_simulate(const gnmpi_schedule *schedule, const gnmpi_machine *machine, const gn_sim_options *options,
                         gnmpi_result *result, gn_error *error)
{
    gnmpi_run *run;
    *result = (gnmpi_result){0};
    gn_status status = gnmpi_run_create(schedule, machine, options, &run, error);
    if (run != NULL)
        status = gnmpi_run_finish(run, result, error);
    gnmpi_run_destroy(run);
    return status;
}
