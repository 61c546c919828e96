/* Values follow the net. A computation reads its own processor's memory as its token passes, a message takes its value
 * as it leaves, and that value goes into the cell of whichever receive the run matched it with. */
#include "models/par/mapping.h"

#include "base/error.h"

#include <stdlib.h>

struct par_run {
    pari_mapping mapping;
    gnmpi_schedule *schedule;
    gnmpi_run *mpi;
    gnmpi_observer observer;
    gn_error error; /* The first fault. The run goes on, so that a trace is whole. */
    par_array *arrays;
    int32_t *values;
};

typedef struct step_cells {
    pari_step step;
    const uint32_t *operands;
    int32_t *memory, *result;
} step_cells;

static step_cells cells_of(const par_run *run, int rank, uint32_t operation)
{
    const pari_processor *processor = &run->mapping.processors[rank];
    uint32_t number = operation - gnmpi_schedule_first(run->schedule, rank);
    pari_step step = processor->steps.items[number];
    return (step_cells){step, processor->operands.count > 0 ? processor->operands.items + step.first_operand : NULL,
                        processor->memory.items, &processor->memory.items[processor->first_step_cell + number]};
}

static void compute(par_run *run, step_cells at)
{
    const par_program *program = run->mapping.program;
    const pari_assignment *assignment = &program->assignments.items[at.step.subject];
    pari_scope scope = {at.step.thread, at.memory, .cells = at.operands};
    *at.result = pari_evaluate(assignment->value, &scope);
    if (scope.fault != NULL && run->error.status == GN_OK)
        pari_fail(&scope, assignment->thread_name, GN_ERR_RUN, (gn_origin){program->file, assignment->line},
                  &run->error);
}

static void on_busy(const ifs_activity *activity, uint32_t operation, void *user)
{
    par_run *run = user;
    if (activity->kind == IFS_COMPUTE)
        compute(run, cells_of(run, (int)activity->rank, operation));
    if (run->observer.on_busy != NULL)
        run->observer.on_busy(activity, operation, run->observer.user);
}

static par_message *message_of(const par_run *run, uint32_t send)
{
    return &run->mapping.messages.items[gnmpi_schedule_operation(run->schedule, send).tag];
}

static void on_departure(uint32_t send, int from, int to, double time, void *user)
{
    par_run *run = user;
    const pari_processor *sender = &run->mapping.processors[from];
    par_message *message = message_of(run, send);
    message->value = sender->memory.items[sender->operands.items[cells_of(run, from, send).step.first_operand]];
    message->sent = time;
    if (run->observer.on_departure != NULL)
        run->observer.on_departure(send, from, to, time, run->observer.user);
}

static void on_receipt(uint32_t send, uint32_t receive, double time, void *user)
{
    par_run *run = user;
    par_message *message = message_of(run, send);
    *cells_of(run, message->to, receive).result = message->value;
    message->received = time;
    if (run->observer.on_receipt != NULL)
        run->observer.on_receipt(send, receive, time, run->observer.user);
}

static gn_status check_options(const par_options *options, gn_error *error)
{
    if (options->processors < 1 || options->processors > PAR_MAX_PROCESSORS)
        return gni_fail(error, GN_ERR_ARGUMENT, "the number of processors must be from 1 to %d", PAR_MAX_PROCESSORS);
    if (!(options->compute >= 0 && options->compute <= GNMPI_MAX_AMOUNT))
        return gni_fail(error, GN_ERR_ARGUMENT, "an assignment's time must be from 0 to 1e19 ns");
    return GN_OK;
}

gn_status par_run_create(const par_program *program, const par_options *options, const gnmpi_machine *machine,
                         const gn_sim_options *sim_options, par_run **out, gn_error *error)
{
    *out = NULL;
    gn_status status = check_options(options, error);
    if (status != GN_OK)
        return status;
    par_run *run = calloc(1, sizeof *run);
    if (run == NULL)
        return gni_fail_memory(error);
    run->mapping = (pari_mapping){program, .options = *options};
    run->arrays = calloc(program->arrays.count, sizeof *run->arrays);
    run->values = calloc(program->element_count, sizeof *run->values);
    status = run->arrays && run->values ? pari_map(&run->mapping, error) : gni_fail_memory(error);
    status = status ? status : pari_build_schedule(&run->mapping, &run->schedule, error);
    status = status ? status : gnmpi_run_create(run->schedule, machine, sim_options, &run->mpi, error);
    if (status != GN_OK) {
        par_run_destroy(run);
        return status;
    }
    gnmpi_run_observe(run->mpi, &(gnmpi_observer){on_busy, on_departure, on_receipt, run});
    *out = run;
    return GN_OK;
}

void par_run_destroy(par_run *run)
{
    if (run == NULL)
        return;
    gnmpi_run_destroy(run->mpi);
    gnmpi_schedule_destroy(run->schedule);
    pari_mapping_release(&run->mapping);
    free(run->arrays);
    free(run->values);
    free(run);
}

const gnmpi_schedule *par_run_schedule(const par_run *run)
{
    return run->schedule;
}

const gnmpi_run *par_run_mpi(const par_run *run)
{
    return run->mpi;
}

void par_run_observe(par_run *run, const gnmpi_observer *observer)
{
    run->observer = *observer;
}

static void gather_from_owners(par_run *run, bool complete)
{
    const pari_mapping *mapping = &run->mapping;
    for (size_t i = 0; i < mapping->program->element_count; i++) {
        pari_address home = mapping->elements[i].home;
        run->values[i] = mapping->processors[home.processor].memory.items[home.cell];
    }
    for (size_t i = 0; i < mapping->program->arrays.count; i++) {
        const pari_array *array = mapping->program->arrays.items[i];
        run->arrays[i] = (par_array){array->name, (size_t)array->length, complete ? run->values + array->first : NULL};
    }
}

gn_status par_run_finish(par_run *run, par_result *result, gn_error *error)
{
    const pari_mapping *mapping = &run->mapping;
    *result = (par_result){.processors = mapping->options.processors,
                           .arrays = run->arrays,
                           .array_count = mapping->program->arrays.count,
                           .messages = mapping->messages.items,
                           .message_count = mapping->messages.count};
    gn_status status = gnmpi_run_finish(run->mpi, &result->mpi, error);
    if (status == GN_OK && run->error.status != GN_OK)
        status = gni_fail(error, run->error.status, "%s", run->error.message);
    gather_from_owners(run, status == GN_OK && !result->mpi.interrupted);
    return status;
}
