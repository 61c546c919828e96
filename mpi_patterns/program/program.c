/* A program's life, its computations, point-to-point calls and requests. */
#include "mpi_patterns/program/program.h"

#include <stdlib.h>

gnmpi_program *gnmpi_program_create(int ranks)
{
    gnmpi_program *program = calloc(1, sizeof *program);
    if (program == NULL || (program->builder = gnmpi_builder_create(ranks)) == NULL) {
        free(program);
        return NULL;
    }
    program->flow.builder = program->builder;
    program->ranks = ranks;
    program->mismatch_advice = "";
    if (!gnmpii_create_world(program))
        gnmpii_fail_memory(program->builder);
    return program;
}

bool gnmpi_program_failed(const gnmpi_program *program)
{
    return program == NULL || gnmpii_failed(program->builder);
}

/* Ranks that are skipped must be checked too: they make none of the collective calls. */
static void end_ranks_before(gnmpi_program *program, int rank)
{
    for (; program->rank < rank && !gnmpi_program_failed(program); program->rank++)
        gnmpii_end_collectives(program);
}

void gnmpi_begin_rank(gnmpi_program *program, int rank)
{
    if (gnmpi_program_failed(program) || rank == program->rank)
        return;
    gnmpi_locate(program, NULL, 0);
    gnmpii_flow_begin_rank(&program->flow, rank);
    end_ranks_before(program, rank);
    program->earlier_requests += (gnmpi_request)program->requests.count;
    program->requests.count = program->completions.count = 0;
}

void gnmpi_locate(gnmpi_program *program, const char *file, int line)
{
    if (program != NULL)
        gnmpi_builder_set_source(program->builder, (gn_origin){file, line}, NULL);
}

gn_status gnmpi_program_finish(gnmpi_program *program, gnmpi_schedule **out, gn_error *error)
{
    if (program == NULL)
        return gnmpi_builder_finish(NULL, out, error);
    end_ranks_before(program, program->ranks);
    gn_status status = gnmpi_builder_finish(program->builder, out, error);
    for (size_t i = 0; i < program->comms.count; i++)
        gnmpii_release_comm(&program->comms.items[i]);
    free(program->comms.items);
    free(program->offsets.items);
    free(program->requests.items);
    free(program->completions.items);
    gnmpii_flow_release(&program->flow);
    free(program);
    return status;
}

static bool begin_call(gnmpi_program *program, const char *name)
{
    if (gnmpi_program_failed(program))
        return false;
    gnmpii_name_source(program->builder, name);
    gnmpii_flow_open(&program->flow);
    return !gnmpi_program_failed(program);
}

static void compute(gnmpi_program *program, double amount, bool in_flops)
{
    if (begin_call(program, "compute") &&
        gnmpii_check_operation(program->builder, &(gnmpi_operation){.kind = GNMPI_CALC, .amount = amount}))
        gnmpii_flow_compute(&program->flow, amount, in_flops);
}

void gnmpi_compute(gnmpi_program *program, double nanoseconds)
{
    compute(program, nanoseconds, false);
}

void gnmpi_compute_flops(gnmpi_program *program, double flops)
{
    compute(program, flops, true);
}

/* Adds a send or a receive to the current round. */
static void transfer(gnmpi_program *program, gnmpi_kind kind, int64_t bytes, int peer, int tag, gnmpi_comm comm)
{
    gnmpii_membership in = gnmpii_enter_comm(program, comm);
    if (in.group == NULL || peer == GNMPI_PROC_NULL)
        return;
    int least = kind == GNMPI_RECV ? -1 : 0;
    if (!gnmpii_check_range(program->builder, kind == GNMPI_RECV ? "source" : "destination", peer, least,
                            in.group->size - 1) ||
        !gnmpii_check_range(program->builder, "tag", tag, least, INT32_MAX) ||
        !gnmpii_check_operation(program->builder, &(gnmpi_operation){.kind = kind, .amount = (double)bytes}))
        return;
    gnmpii_flow_transfer(&program->flow, kind, bytes, in.members != NULL && peer >= 0 ? in.members[peer] : peer, tag,
                         gnmpii_point_to_point_context(comm));
}

static void transfer_alone(gnmpi_program *program, const char *call, gnmpi_kind kind, int64_t bytes, int peer, int tag,
                           gnmpi_comm comm)
{
    if (!begin_call(program, call))
        return;
    transfer(program, kind, bytes, peer, tag, comm);
    gnmpii_flow_end_round(&program->flow);
}

void gnmpi_send(gnmpi_program *program, int64_t bytes, int to, int tag, gnmpi_comm comm)
{
    transfer_alone(program, "MPI_Send", GNMPI_SEND, bytes, to, tag, comm);
}

void gnmpi_recv(gnmpi_program *program, int64_t bytes, int from, int tag, gnmpi_comm comm)
{
    transfer_alone(program, "MPI_Recv", GNMPI_RECV, bytes, from, tag, comm);
}

void gnmpi_sendrecv(gnmpi_program *program, int64_t send_bytes, int to, int send_tag, int64_t recv_bytes, int from,
                    int recv_tag, gnmpi_comm comm)
{
    if (!begin_call(program, "MPI_Sendrecv"))
        return;
    transfer(program, GNMPI_SEND, send_bytes, to, send_tag, comm);
    transfer(program, GNMPI_RECV, recv_bytes, from, recv_tag, comm);
    gnmpii_flow_end_round(&program->flow);
}

gnmpi_request gnmpii_detach(gnmpi_program *program)
{
    if (gnmpi_program_failed(program))
        return GNMPI_REQUEST_NULL;
    size_t first = program->completions.count;
    gnmpii_flow_detach(&program->flow, &program->completions);
    gnmpii_request request = {.first = (uint32_t)first, .count = (uint32_t)(program->completions.count - first)};
    if (!GNI_PUSH(program->requests, request))
        gnmpii_fail_memory(program->builder);
    return program->earlier_requests + (gnmpi_request)program->requests.count;
}

gnmpi_request gnmpi_isend(gnmpi_program *program, int64_t bytes, int to, int tag, gnmpi_comm comm)
{
    transfer_alone(program, "MPI_Isend", GNMPI_SEND, bytes, to, tag, comm);
    return gnmpii_detach(program);
}

gnmpi_request gnmpi_irecv(gnmpi_program *program, int64_t bytes, int from, int tag, gnmpi_comm comm)
{
    transfer_alone(program, "MPI_Irecv", GNMPI_RECV, bytes, from, tag, comm);
    return gnmpii_detach(program);
}

static void refuse_request(gnmpi_program *program, gnmpi_request request, const char *why)
{
    gnmpii_fail(program->builder, GN_ERR_MODEL, "rank %d waits for request %lld, which %s", program->rank,
                (long long)request, why);
}

void gnmpi_wait(gnmpi_program *program, gnmpi_request request)
{
    if (gnmpi_program_failed(program) || request == GNMPI_REQUEST_NULL)
        return;
    if (request < 0 || request - program->earlier_requests > (gnmpi_request)program->requests.count) {
        refuse_request(program, request, "does not exist");
    } else if (request <= program->earlier_requests) {
        refuse_request(program, request, "belongs to another rank");
    } else {
        gnmpii_request *own = &program->requests.items[request - program->earlier_requests - 1];
        if (own->awaited)
            refuse_request(program, request, "it has already waited for");
        own->awaited = true;
        gnmpii_flow_await(&program->flow, &program->completions, own->first, own->count);
    }
}

void gnmpi_waitall(gnmpi_program *program, size_t count, const gnmpi_request *requests)
{
    for (size_t i = 0; i < count; i++)
        gnmpi_wait(program, requests[i]);
}
