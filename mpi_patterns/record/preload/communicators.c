/* Communicators and windows. Each is described by its members, and by an identity that all of them arrive at without a
 * message: it is the Nth with these members that was made from its parent. Threads cannot upset that order, since MPI
 * lets them make several at once only from different parents or with different tags. */
#include "base/arena.h"
#include "base/map.h"
#include "mpi_patterns/record/preload/recorder.h"

#include <gnet/mpi/program.h>

#include <stdlib.h>
#include <string.h>

static MPI_Group world;
static uint32_t described;
static gni_arena memory;
static GNI_ARRAY(rec_comm *) comms;
static gni_map comm_numbers; /* By handle. Libraries reuse them, so each keeps its place for good. */
static gni_map times_made;

rec_ranks rec_translate(MPI_Group group, MPI_Group whole)
{
    int size;
    PMPI_Group_size(group, &size);
    int *ranks = calloc(2 * (size_t)size + 1, sizeof *ranks);
    rec_allocated(ranks != NULL);
    if (ranks == NULL)
        return (rec_ranks){0};
    for (int i = 0; i < size; i++)
        ranks[size + i] = i;
    PMPI_Group_translate_ranks(group, size, ranks + size, whole, ranks);
    return (rec_ranks){ranks, size};
}

/* None for an intercommunicator, or one that reaches processes which were started later. */
static rec_ranks members_of(MPI_Comm comm)
{
    int is_inter;
    PMPI_Comm_test_inter(comm, &is_inter);
    if (is_inter)
        return (rec_ranks){0};
    MPI_Group group;
    PMPI_Comm_group(comm, &group);
    rec_ranks members = rec_translate(group, world);
    PMPI_Group_free(&group);
    for (int i = 0; i < members.count; i++)
        if (members.items[i] == MPI_UNDEFINED)
            members.count = 0;
    return members;
}

static void append_members(rec_ranks members)
{
    gnmpii_rank_run run = {0};
    for (const int *member = members.items; member < members.items + members.count; member++) {
        if (run.count > 1 && *member != run.first + run.count * run.stride) {
            rec_append_data(&run, sizeof run);
            run = (gnmpii_rank_run){0};
        }
        if (run.count == 0)
            run.first = *member;
        if (run.count++ == 1)
            run.stride = *member - run.first;
    }
    rec_append_data(&run, sizeof run);
}

static uint64_t next_identity(uint64_t origin, rec_ranks members)
{
    for (int i = 0; i < members.count; i++)
        origin = rec_mix(origin, (uint64_t)members.items[i]);
    uint32_t before = gni_map_find_key(&times_made, origin), times = before == GNI_NOT_FOUND ? 0 : before + 1;
    rec_allocated(gni_map_set_key(&times_made, origin, times));
    return rec_mix(origin, times);
}

/* NULL without memory. */
static rec_comm *place_of(uintptr_t handle)
{
    uint32_t number = gni_map_find_key(&comm_numbers, handle);
    if (number != GNI_NOT_FOUND)
        return comms.items[number];
    rec_comm *added = gni_arena_alloc(&memory, 1, sizeof *added);
    bool kept =
        added != NULL && GNI_PUSH(comms, added) && gni_map_set_key(&comm_numbers, handle, (uint32_t)comms.count - 1);
    return rec_allocated(kept) ? added : NULL;
}

/* It has the members of `like`. */
static rec_comm *describe(rec_comm *comm, MPI_Comm like, gnmpii_comm_flavour flavour, uint64_t origin)
{
    if (comm == NULL)
        return NULL;
    rec_ranks members = members_of(like);
    comm->is_alive = true;
    comm->is_modelled = members.count > 0;
    comm->identity = flavour != GNMPII_COMM_FOUND ? next_identity(origin, members) : 0;
    comm->transfers.count = 0;
    if (comm->is_modelled) {
        comm->number = described++;
        rec_append((gnmpii_entry){GNMPII_ENTRY_COMM, flavour, .message.bytes = (int64_t)comm->identity});
        append_members(members);
    }
    free(members.items);
    return comm;
}

void rec_begin_communicators(MPI_Group all)
{
    world = all;
}

void rec_describe_world(void)
{
    if (rec_is_open())
        describe(place_of((uintptr_t)MPI_COMM_WORLD), MPI_COMM_WORLD, GNMPII_COMM_MADE, 0);
}

rec_comm *rec_comm_of(const rec_call *call)
{
    if (rec_has(call, 'x'))
        return place_of((uintptr_t)REC_ARGUMENT(call, MPI_Win, 'x'));
    MPI_Comm handle = REC_ARGUMENT(call, MPI_Comm, 'c');
    rec_comm *comm = place_of((uintptr_t)handle);
    return comm == NULL || comm->is_alive ? comm : describe(comm, handle, GNMPII_COMM_FOUND, 0);
}

rec_comm *rec_private_copy(const rec_call *call)
{
    static rec_comm copy;
    return describe(&copy, REC_ARGUMENT(call, MPI_Comm, 'c'), GNMPII_COMM_MADE, call->comm->identity);
}

void rec_append_barrier(const rec_comm *comm, gnmpii_mode mode)
{
    rec_append(
        (gnmpii_entry){GNMPII_ENTRY_COLLECTIVE, mode | GNMPII_SIGNAL, comm->number, .message.tag = GNMPI_BARRIER});
}

static uint64_t origin_of(const rec_call *call)
{
    const char *label = rec_has(call, 'l') ? REC_ARGUMENT(call, const char *, 'l') : "";
    uint64_t parent = rec_mix(call->comm != NULL ? call->comm->identity : 0, gni_hash_text(label, strlen(label)));
    return rec_mix(parent, (uint64_t)rec_int_or(call, 'g', -1));
}

static rec_comm *describe_made(const rec_call *call)
{
    if (rec_has(call, 'X'))
        return describe(place_of((uintptr_t)*REC_ARGUMENT(call, MPI_Win *, 'X')), REC_ARGUMENT(call, MPI_Comm, 'c'),
                        GNMPII_COMM_WINDOW, origin_of(call));
    MPI_Comm made = *REC_ARGUMENT(call, MPI_Comm *, 'C');
    if (made == MPI_COMM_NULL)
        return NULL;
    /* A copy that is still being made cannot be asked for its members. */
    MPI_Comm like = rec_has(call, 'r') ? REC_ARGUMENT(call, MPI_Comm, 'c') : made;
    return describe(place_of((uintptr_t)made), like, GNMPII_COMM_MADE, origin_of(call));
}

void rec_make(rec_call *call)
{
    call->flavour = GNMPII_CALL_LOCAL;
    if (rec_has(call, 'c'))
        rec_run_on(call);
    else
        rec_run(call);
    if (call->status != MPI_SUCCESS || !rec_is_open())
        return;
    const rec_comm *made = describe_made(call), *meeting = call->kind->detail == REC_MEMBERS_ONLY ? made : call->comm;
    if (meeting != NULL && meeting->is_modelled)
        rec_append_barrier(meeting, rec_mode(call));
    else if (meeting != NULL)
        call->flavour = GNMPII_CALL_UNMODELLED;
}

/* It dies beforehand, since another thread may get its handle as soon as the library has freed it. */
void rec_free(rec_call *call)
{
    bool is_window = rec_has(call, 'X');
    const void *variable = REC_ARGUMENT(call, const void *, is_window ? 'X' : 'C');
    rec_comm *comm = NULL, was = {0};
    if (variable != NULL)
        comm = place_of(is_window ? (uintptr_t) * (const MPI_Win *)variable : (uintptr_t) * (const MPI_Comm *)variable);
    if (comm != NULL) {
        was = *comm;
        comm->is_alive = false;
    }
    call->flavour = (gnmpii_call_flavour)call->kind->detail;
    bool freed = rec_run(call);
    if (!freed && comm != NULL)
        comm->is_alive = was.is_alive;
    if (!freed || !was.is_alive || !was.is_modelled)
        return;
    if (is_window)
        rec_append_barrier(&was, GNMPII_BLOCKING);
    rec_append((gnmpii_entry){GNMPII_ENTRY_FREE, .subject = was.number});
}
