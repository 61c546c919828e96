/* A recording's totals, and what it tells of itself. */
#include "mpi_patterns/record/recording.h"

#include <stdlib.h>
#include <string.h>

static void add_tally(gnmpi_tally *sum, const gnmpi_tally *more)
{
    sum->calls += more->calls;
    sum->unmodelled_calls += more->unmodelled_calls;
    sum->messages += more->messages;
    sum->bytes += more->bytes;
    sum->collectives += more->collectives;
    sum->time_inside += more->time_inside;
}

static gnmpi_tally tally_of(const gnmpi_recording *recording, uint32_t number)
{
    const gnmpii_recorded_call *call = &recording->calls.items[number];
    gnmpi_tally tally = {.calls = 1,
                         .unmodelled_calls = call->flavour == GNMPII_CALL_UNMODELLED,
                         .time_inside = (double)(call->end - call->begin)};
    bool among_neighbours = false;
    for (uint32_t i = gnmpii_first_operation(recording, number); i < call->operations_end; i++) {
        const gnmpii_recorded_operation *operation = &recording->operations.items[i];
        bool moves_data = operation->kind == GNMPII_SEND || gnmpii_is_one_sided(operation);
        bool sent = moves_data && !operation->cancelled && operation->traffic != GNMPII_SIGNAL;
        tally.messages += sent;
        tally.bytes += sent ? (uint64_t)operation->bytes : 0;
        tally.collectives += operation->kind == GNMPII_COLLECTIVE && operation->traffic != GNMPII_SIGNAL;
        among_neighbours |= operation->traffic == GNMPII_NEIGHBOURLY;
    }
    tally.collectives += among_neighbours;
    return tally;
}

static void sum_up_rank(gnmpi_recording *recording, gnmpii_recorded_rank *rank)
{
    const gnmpii_recorded_call *calls = recording->calls.items, *last = &calls[rank->end_call - 1];
    for (uint32_t call = rank->first_call; call < rank->end_call; call++) {
        gnmpi_tally tally = tally_of(recording, call);
        add_tally(&rank->facts.tally, &tally);
        add_tally(&recording->sites.items[calls[call].site].tally, &tally);
    }
    rank->facts.finished = last->flavour == GNMPII_CALL_FINALIZE;
    rank->facts.time = (double)((rank->facts.finished ? last->begin : last->end) - calls[rank->first_call].end);

    gnmpi_recorded_run *run = &recording->run;
    add_tally(&run->tally, &rank->facts.tally);
    run->ranks_with_unseen_work += rank->facts.unseen_work;
    run->finished_ranks += rank->facts.finished;
    run->time = rank->facts.time > run->time ? rank->facts.time : run->time;
}

static bool count_unmodelled(gnmpi_recording *recording)
{
    gni_map numbers = {0};
    bool counted = true;
    for (size_t i = 0; i < recording->sites.count && counted; i++) {
        const gnmpi_call_site *site = &recording->sites.items[i];
        gnmpii_unmodelled more = {site->function, site->tally.unmodelled_calls};
        uint32_t known = gni_map_find(&numbers, more.function, strlen(more.function));
        if (known != GNI_NOT_FOUND)
            recording->unmodelled.items[known].calls += more.calls;
        else if (more.calls > 0)
            counted = gni_map_set(&numbers, more.function, strlen(more.function), (uint32_t)numbers.count) &&
                      GNI_PUSH(recording->unmodelled, more);
    }
    gni_map_release(&numbers);
    return counted;
}

static int by_line(const void *first, const void *second)
{
    const gnmpi_call_site *a = *(gnmpi_call_site *const *)first, *b = *(gnmpi_call_site *const *)second;
    int order = (a->origin.line > b->origin.line) - (a->origin.line < b->origin.line);
    order = order != 0 ? order : strcmp(a->function, b->function);
    return order != 0 ? order : strcmp(a->origin.file, b->origin.file);
}

/* A line that is reached from one place only is not in a wrapper, and its caller says nothing more. */
static bool drop_sole_callers(gnmpi_recording *recording)
{
    size_t count = recording->sites.count;
    gnmpi_call_site **sites = calloc(count + 1, sizeof(gnmpi_call_site *));
    if (sites == NULL)
        return false;
    for (size_t i = 0; i < count; i++)
        sites[i] = &recording->sites.items[i];
    qsort(sites, count, sizeof(gnmpi_call_site *), by_line);
    for (size_t i = 0; i < count; i++)
        if ((i == 0 || by_line(&sites[i - 1], &sites[i]) != 0) &&
            (i + 1 == count || by_line(&sites[i], &sites[i + 1]) != 0))
            sites[i]->caller = (gn_origin){0};
    free(sites);
    return true;
}

bool gnmpii_sum_up_recording(gnmpi_recording *recording)
{
    for (int rank = 0; rank < recording->run.ranks; rank++)
        if (recording->ranks[rank].first_call < recording->ranks[rank].end_call)
            sum_up_rank(recording, &recording->ranks[rank]);
    recording->run.sites = recording->sites.count;
    recording->run.unfinished_calls = recording->unfinished.count;
    return count_unmodelled(recording) && drop_sole_callers(recording);
}

gnmpii_window gnmpii_life_of(const gnmpi_recording *recording, const gnmpii_recorded_operation *operation)
{
    uint32_t last = operation->done != GNMPII_NONE       ? operation->done
                    : operation->mode == GNMPII_BUFFERED ? operation->posted
                                                         : recording->ranks[operation->rank].end_call - 1;
    const gnmpii_recorded_call *calls = recording->calls.items, *posted = &calls[operation->posted];
    return (gnmpii_window){posted->begin, gnmpii_later_time(posted->end, calls[last].end)};
}

bool gnmpii_call_is_unknown(const gnmpi_recording *recording, uint32_t call)
{
    for (uint32_t i = gnmpii_first_operation(recording, call); i < recording->calls.items[call].operations_end; i++)
        if (gnmpii_lacks_partner(&recording->operations.items[i]))
            return true;
    return recording->calls.items[call].flavour == GNMPII_CALL_UNMODELLED;
}

int gnmpii_rank_in(const gnmpii_recorded_comm *comm, int world_rank)
{
    if (world_rank < comm->size && comm->members[world_rank] == world_rank)
        return world_rank;
    int low = 0, high = comm->size - 1;
    while (low < high) {
        int middle = low + (high - low) / 2;
        if (comm->members[comm->ascending[middle]] < world_rank)
            low = middle + 1;
        else
            high = middle;
    }
    return comm->members[comm->ascending[low]] == world_rank ? comm->ascending[low] : -1;
}

void gnmpi_recording_destroy(gnmpi_recording *recording)
{
    if (recording == NULL)
        return;
    free(recording->calls.items);
    free(recording->operations.items);
    free(recording->completions.items);
    free(recording->sizes.items);
    free(recording->sites.items);
    free(recording->comms.items);
    free(recording->meetings.items);
    free(recording->stretches.items);
    free(recording->unfinished.items);
    free(recording->addresses.items);
    free(recording->unmodelled.items);
    gni_arena_release(&recording->memory);
    free(recording);
}

gnmpi_recorded_run gnmpi_recording_run(const gnmpi_recording *recording)
{
    return recording->run;
}

gnmpi_recorded_rank gnmpi_recording_rank(const gnmpi_recording *recording, int rank)
{
    return recording->ranks[rank].facts;
}

gnmpi_call_site gnmpi_recording_site(const gnmpi_recording *recording, size_t site)
{
    return recording->sites.items[site];
}

gnmpi_unfinished_call gnmpi_recording_unfinished_call(const gnmpi_recording *recording, size_t call)
{
    return recording->unfinished.items[call];
}

static void add_place(gnmpi_description *to, const char *before, gn_origin origin)
{
    size_t used = strlen(to->text);
    snprintf(to->text + used, sizeof to->text - used, origin.line > 0 ? "%s%s:%d" : "%s%s", before,
             basename(origin.file), origin.line);
}

gnmpi_description gnmpi_call_site_place(const gnmpi_call_site *site)
{
    gnmpi_description place = {""};
    add_place(&place, "", site->origin);
    size_t used = strlen(place.text);
    if (site->routine != NULL)
        snprintf(place.text + used, sizeof place.text - used, "%s%.60s", used > 0 ? " in " : "", site->routine);
    if (site->caller.file != NULL)
        add_place(&place, ", from ", site->caller);
    return place;
}
