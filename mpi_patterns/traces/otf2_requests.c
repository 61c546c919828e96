/* Piecing together what an OTF2 archive tells in several places: a request's start and end, a collective's size, and
 * which messages can be told apart. */
#include "mpi_patterns/traces/otf2_archive.h"

#include <gnet/mpi/program.h>

#include <stdlib.h>

/* OTF2 has only a rank's totals, so an uneven collective becomes an even one that moves as much. */
static const gnmpi_collective_kind kinds[] = {
    [OTF2_COLLECTIVE_OP_BARRIER] = GNMPI_BARRIER,
    [OTF2_COLLECTIVE_OP_BCAST] = GNMPI_BCAST,
    [OTF2_COLLECTIVE_OP_GATHER] = GNMPI_GATHER,
    [OTF2_COLLECTIVE_OP_GATHERV] = GNMPI_GATHER,
    [OTF2_COLLECTIVE_OP_SCATTER] = GNMPI_SCATTER,
    [OTF2_COLLECTIVE_OP_SCATTERV] = GNMPI_SCATTER,
    [OTF2_COLLECTIVE_OP_ALLGATHER] = GNMPI_ALLGATHER,
    [OTF2_COLLECTIVE_OP_ALLGATHERV] = GNMPI_ALLGATHER,
    [OTF2_COLLECTIVE_OP_ALLTOALL] = GNMPI_ALLTOALL,
    [OTF2_COLLECTIVE_OP_ALLTOALLV] = GNMPI_ALLTOALL,
    [OTF2_COLLECTIVE_OP_ALLTOALLW] = GNMPI_ALLTOALL,
    [OTF2_COLLECTIVE_OP_ALLREDUCE] = GNMPI_ALLREDUCE,
    [OTF2_COLLECTIVE_OP_REDUCE] = GNMPI_REDUCE,
    [OTF2_COLLECTIVE_OP_REDUCE_SCATTER] = GNMPI_REDUCE_SCATTER,
    [OTF2_COLLECTIVE_OP_SCAN] = GNMPI_SCAN,
    [OTF2_COLLECTIVE_OP_EXSCAN] = GNMPI_EXSCAN,
    [OTF2_COLLECTIVE_OP_REDUCE_SCATTER_BLOCK] = GNMPI_REDUCE_SCATTER,
};

static bool has_root(gnmpi_collective_kind kind)
{
    return kind == GNMPI_BCAST || kind == GNMPI_SCATTER || kind == GNMPI_GATHER || kind == GNMPI_REDUCE;
}

/* A member's part of the mean block. Score-P counts a block for each rank that it comes from, and EZTrace one. */
static double share_of_block(const otf2_archive *archive, const otf2_record *record, int size, bool is_root)
{
    gnmpi_collective_kind kind = record->tag;
    double received = (double)record->received, ranks = size;
    if (size == 1)
        return 0;
    if (has_root(kind))
        return is_root ? 0
                       : (kind == GNMPI_GATHER || kind == GNMPI_REDUCE ? (double)record->sent : received) / (ranks - 1);
    if (archive->is_eztrace)
        return received / ranks;
    if (kind == GNMPI_SCAN || kind == GNMPI_EXSCAN)
        return received / (ranks * (kind == GNMPI_SCAN ? ranks + 1 : ranks - 1) / 2);
    return received / (ranks * ranks);
}

static uint32_t place_in(const otf2_group *group, uint32_t world_rank)
{
    uint32_t place = 0;
    while (place < (uint32_t)group->size && (uint32_t)group->members[place] != world_rank)
        place++;
    return place;
}

/* Counts a message among all with its communicator, ends and tag, which MPI pairs in their order. False without memory.
 */
static bool add_to_channel(otf2_archive *archive, const otf2_group *group, int rank, otf2_record *start)
{
    bool sends = start->kind == GNMPII_SEND, is_member = group->members != NULL && start->peer < (uint32_t)group->size;
    uint32_t own = (uint32_t)rank, peer = is_member ? (uint32_t)group->members[start->peer] : own;
    const uint32_t key[] = {start->comm, sends ? own : peer, sends ? peer : own, start->tag};
    start->link = gnmpii_otf2_number_of(archive, &archive->channels, key, sizeof key);
    if (start->link == GNI_NOT_FOUND || (start->link == archive->surplus.count && !GNI_PUSH(archive->surplus, 0)))
        return false;
    archive->surplus.items[start->link] += sends ? 1 : -1;
    return true;
}

/* Where the trace leaves out some of a channel's sends or receives, the others would find the wrong partners. */
static void lose_doubtful_receives(otf2_archive *archive)
{
    for (size_t i = 0; i < archive->records.count; i++) {
        otf2_record *start = &archive->records.items[i];
        if (start->action == RECORD_STARTS && start->kind == GNMPII_RECEIVE && archive->surplus.items[start->link] != 0)
            start->action = RECORD_IS_LOST;
    }
}

/* Puts a start in the recording's terms, or marks it as lost. False without memory. */
static bool translate(otf2_archive *archive, int rank, otf2_record *start)
{
    otf2_comm *comm = gnmpii_otf2_find(archive, DEFINED_COMMS, start->comm);
    const otf2_group *group = comm != NULL ? gnmpii_otf2_find(archive, DEFINED_GROUPS, comm->group) : NULL;
    bool is_collective = start->kind == GNMPII_COLLECTIVE;
    if (group == NULL || (is_collective && start->tag >= GNI_LENGTH(kinds))) {
        start->action = RECORD_IS_LOST;
        return true;
    }
    if (!is_collective && start->peer > INT32_MAX) { /* MPI_PROC_NULL */
        start->action = RECORD_DOES_NOTHING;
        return true;
    }
    if (group->has_world_peers)
        start->peer = place_in(group, start->peer);
    if (!is_collective)
        return add_to_channel(archive, group, rank, start);
    start->tag = kinds[start->tag];
    start->peer = has_root(start->tag) ? start->peer : 0;
    comm->made = comm->rank == rank ? comm->made : 0;
    comm->rank = rank;
    if (comm->made >= comm->collective_bytes.count && !GNI_PUSH(comm->collective_bytes, 0))
        return false;
    bool is_root = group->members != NULL && start->peer < (uint32_t)group->size && group->members[start->peer] == rank;
    start->link = (uint32_t)comm->made++;
    comm->collective_bytes.items[start->link] += share_of_block(archive, start, group->size, is_root);
    return true;
}

static void complete(otf2_record *start, otf2_record *completion)
{
    if (completion->comm != OTF2_UNDEFINED_COMM) {
        *start = *completion;
        start->action = RECORD_STARTS;
    } else if (completion->action == RECORD_CANCELS) {
        start->action = RECORD_DOES_NOTHING;
    }
}

/* False without memory. */
static bool follow_request(otf2_archive *archive, gni_map *pending, uint32_t number)
{
    otf2_record *record = &archive->records.items[number];
    if (record->action == RECORD_STARTS)
        return record->mode != GNMPII_NONBLOCKING || gni_map_set_key(pending, record->request, number);
    uint32_t start = gni_map_find_key(pending, record->request);
    if (start == GNI_NOT_FOUND) {
        record->action = RECORD_IS_LOST;
        return true;
    }
    gni_map_remove_key(pending, record->request);
    complete(&archive->records.items[start], record);
    record->link = start;
    return true;
}

static int first_ended_first(const void *first, const void *second)
{
    const otf2_call *a = first, *b = second;
    return a->end != b->end ? (a->end > b->end) - (a->end < b->end) : (a->order > b->order) - (a->order < b->order);
}

static bool link_rank(otf2_archive *archive, int number)
{
    otf2_rank *rank = &archive->ranks[number];
    if (rank->first_call == rank->end_call)
        return true;
    otf2_call *first = archive->calls.items + rank->first_call, *end = archive->calls.items + rank->end_call;
    if (first->thread != end[-1].thread)
        qsort(first, (size_t)(end - first), sizeof *first, first_ended_first);
    gni_map pending = {0};
    bool linked = true;
    for (const otf2_call *call = first; call < end; call++)
        for (uint32_t i = call->first_record; i < call->end_record && linked; i++)
            linked = follow_request(archive, &pending, i);
    rank->has_lost_requests = pending.count > 0 || archive->is_eztrace;
    gni_map_release(&pending);
    for (const otf2_call *call = first; call < end; call++)
        for (uint32_t i = call->first_record; i < call->end_record && linked; i++)
            linked = archive->records.items[i].action != RECORD_STARTS ||
                     translate(archive, number, &archive->records.items[i]);
    return linked;
}

bool gnmpii_link_otf2_requests(otf2_archive *archive)
{
    bool linked = true;
    for (int rank = 0; rank < archive->rank_count && linked; rank++)
        linked = link_rank(archive, rank);
    if (linked)
        lose_doubtful_receives(archive);
    return gnmpii_otf2_has_memory(archive, linked);
}
