#include "mpi_patterns/program/program.h"

#include <stdlib.h>

bool gnmpii_create_world(gnmpi_program *program)
{
    return GNI_PUSH(program->comms, (gnmpii_comm){0}) &&
           GNI_PUSH(program->comms.items[GNMPI_COMM_WORLD].groups, (gnmpii_group){.size = program->ranks});
}

void gnmpii_release_comm(gnmpii_comm *comm)
{
    for (size_t i = 0; i < comm->groups.count; i++)
        free(comm->groups.items[i].calls.items);
    free(comm->groups.items);
    free(comm->positions);
    free(comm->members);
}

static bool exists(const gnmpi_program *program, gnmpi_comm comm)
{
    return comm >= 0 && (size_t)comm < program->comms.count;
}

static bool check_exists(gnmpi_program *program, gnmpi_comm comm)
{
    return exists(program, comm) ||
           gnmpii_fail(program->builder, GN_ERR_MODEL, "rank %d: there is no communicator %d", program->rank, comm);
}

static gnmpii_position seat_of(const gnmpii_comm *comm, int world_rank)
{
    return comm->positions != NULL ? comm->positions[world_rank] : (gnmpii_position){.rank = world_rank};
}

gnmpii_membership gnmpii_membership_of(const gnmpi_program *program, gnmpi_comm comm)
{
    gnmpii_membership outside = {.rank = GNMPI_UNDEFINED};
    if (gnmpi_program_failed(program) || !exists(program, comm))
        return outside;
    const gnmpii_comm *parts = &program->comms.items[comm];
    gnmpii_position position = seat_of(parts, program->rank);
    if (position.group == GNMPI_UNDEFINED)
        return outside;
    gnmpii_group *group = &parts->groups.items[position.group];
    return (gnmpii_membership){group, parts->members != NULL ? parts->members + group->first : NULL, position.rank};
}

gnmpii_membership gnmpii_enter_comm(gnmpi_program *program, gnmpi_comm comm)
{
    gnmpii_membership in = gnmpii_membership_of(program, comm);
    if (in.group == NULL && check_exists(program, comm))
        gnmpii_fail(program->builder, GN_ERR_MODEL, "rank %d is not a member of communicator %d", program->rank, comm);
    return in;
}

int gnmpi_comm_rank(const gnmpi_program *program, gnmpi_comm comm)
{
    return gnmpii_membership_of(program, comm).rank;
}

int gnmpi_comm_size(const gnmpi_program *program, gnmpi_comm comm)
{
    const gnmpii_group *group = gnmpii_membership_of(program, comm).group;
    return group != NULL ? group->size : 0;
}

typedef struct applicant {
    gnmpii_position before;
    int color, key, world_rank;
} applicant;

static int compare_numbers(int a, int b)
{
    return (a > b) - (a < b);
}

static int compare_parts(const applicant *a, const applicant *b)
{
    int order = compare_numbers(a->before.group, b->before.group);
    return order != 0 ? order : compare_numbers(a->color, b->color);
}

static int compare_applicants(const void *left, const void *right)
{
    const applicant *a = left, *b = right;
    int order = compare_parts(a, b);
    if (order == 0)
        order = compare_numbers(a->key, b->key);
    return order != 0 ? order : compare_numbers(a->before.rank, b->before.rank);
}

/* The applicants are sorted. False without memory. */
static bool form_groups(gnmpii_comm *comm, const applicant *applicants, int count)
{
    for (int i = 0; i < count; i++) {
        int world_rank = applicants[i].world_rank;
        bool founds = i == 0 || compare_parts(&applicants[i - 1], &applicants[i]) != 0;
        if (founds && !GNI_PUSH(comm->groups, (gnmpii_group){.first = i, .lowest_rank = world_rank}))
            return false;
        gnmpii_group *group = &comm->groups.items[comm->groups.count - 1];
        if (world_rank < group->lowest_rank)
            group->lowest_rank = world_rank;
        comm->positions[world_rank] = (gnmpii_position){(int)comm->groups.count - 1, group->size++};
        comm->members[i] = world_rank;
    }
    return true;
}

static bool split(gnmpii_comm *comm, const gnmpii_comm *parent, int ranks, const int *colors, const int *keys)
{
    comm->positions = malloc((size_t)ranks * sizeof *comm->positions);
    comm->members = malloc((size_t)ranks * sizeof *comm->members);
    applicant *applicants = malloc((size_t)ranks * sizeof *applicants);
    bool done = comm->positions != NULL && comm->members != NULL && applicants != NULL;
    if (done) {
        int count = 0;
        for (int rank = 0; rank < ranks; rank++) {
            applicant next = {seat_of(parent, rank), colors ? colors[rank] : 0, keys ? keys[rank] : 0, rank};
            if (next.before.group != GNMPI_UNDEFINED && next.color != GNMPI_UNDEFINED)
                applicants[count++] = next;
            comm->positions[rank] = (gnmpii_position){GNMPI_UNDEFINED, GNMPI_UNDEFINED};
        }
        qsort(applicants, (size_t)count, sizeof *applicants, compare_applicants);
        done = form_groups(comm, applicants, count);
    }
    free(applicants);
    return done;
}

gnmpi_comm gnmpi_comm_split(gnmpi_program *program, gnmpi_comm parent, const int *colors, const int *keys)
{
    if (gnmpi_program_failed(program) || !check_exists(program, parent))
        return GNMPI_UNDEFINED;
    if (program->comms.count == GNMPI_MAX_COMMS) {
        gnmpii_fail(program->builder, GN_ERR_LIMIT,
                    "a program may have at most %d communicators; split once, not on each rank", GNMPI_MAX_COMMS);
        return GNMPI_UNDEFINED;
    }
    gnmpii_comm comm = {0};
    if (split(&comm, &program->comms.items[parent], program->ranks, colors, keys) && GNI_PUSH(program->comms, comm))
        return (gnmpi_comm)program->comms.count - 1;
    gnmpii_release_comm(&comm);
    gnmpii_fail_memory(program->builder);
    return GNMPI_UNDEFINED;
}
