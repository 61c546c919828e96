/* A recording's folder, and its totals. */
#include "mpi_patterns/record/recording.h"

#include "base/error.h"
#include "mpi_patterns/record/files.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

static gn_status read_ranks(gnmpii_loader *loader, const char *folder, gn_error *error)
{
    struct dirent **files;
    int count = gnmpii_list_rank_files(folder, &files);
    if (count < 0)
        return gni_fail_file(error, folder, "read", errno);
    gn_status status = gnmpii_read_lines(loader, folder, error);
    for (int i = 0; i < count; i++) {
        int rank = gnmpii_rank_in_name(files[i]->d_name);
        /* A later job with more ranks finds the lower files taken, but not the higher ones. */
        if (status == GN_OK && (loader->recording->ranks == NULL || rank < loader->recording->run.ranks))
            status = gnmpii_read_rank(loader, gnmpii_path_in(folder, files[i]->d_name).text, rank, error);
        free(files[i]);
    }
    free(files);
    loader->recording->run.hosts = (int)loader->host_numbers.count;
    if (status == GN_OK && loader->recording->ranks == NULL)
        return gni_fail_at(error, GN_ERR_MODEL, (gn_origin){.file = folder},
                           "this folder holds no recording; 'gnrun record' makes one");
    return status;
}

static void release_loader(gnmpii_loader *loader)
{
    for (size_t i = 0; i < loader->groups.count; i++)
        free(loader->groups.items[i].comms.items);
    free(loader->groups.items);
    free(loader->lines.items);
    gni_map_release(&loader->group_numbers);
    gni_map_release(&loader->site_numbers);
    gni_map_release(&loader->host_numbers);
    gni_map_release(&loader->line_numbers);
}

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
    for (uint32_t i = gnmpii_first_operation(recording, number); i < call->operations_end; i++) {
        const gnmpii_recorded_operation *operation = &recording->operations.items[i];
        bool sent = operation->kind == GNMPII_ENTRY_SEND && !operation->cancelled;
        tally.messages += sent;
        tally.bytes += sent ? (uint64_t)operation->bytes : 0;
        tally.collectives += operation->kind == GNMPII_ENTRY_COLLECTIVE;
    }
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
    run->finished_ranks += rank->facts.finished;
    run->time = rank->facts.time > run->time ? rank->facts.time : run->time;
}

/* A rank without calls was killed as it started, unless others have finished. */
static gn_status sum_up(gnmpi_recording *recording, const char *folder, gn_error *error)
{
    int absent = -1;
    for (int rank = recording->run.ranks - 1; rank >= 0; rank--) {
        if (recording->ranks[rank].first_call < recording->ranks[rank].end_call)
            sum_up_rank(recording, &recording->ranks[rank]);
        else
            absent = rank;
    }
    recording->run.sites = recording->sites.count;
    if (absent < 0 || recording->run.finished_ranks == 0)
        return GN_OK;
    return gni_fail_at(error, GN_ERR_MODEL, (gn_origin){.file = folder},
                       "rank %d of %d is missing; each host needs the folder, the recorder, LD_PRELOAD and %s", absent,
                       recording->run.ranks, GNMPI_RECORD_VARIABLE);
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

gn_status gnmpi_recording_read(const char *folder, gnmpi_recording **out, gn_error *error)
{
    *out = NULL;
    gnmpii_loader loader = {.recording = calloc(1, sizeof *loader.recording)};
    if (loader.recording == NULL)
        return gni_fail_memory(error);
    loader.recording->folder = gni_arena_string(&loader.recording->memory, folder);
    gn_status status = loader.recording->folder != NULL ? read_ranks(&loader, folder, error) : gni_fail_memory(error);
    release_loader(&loader);
    status = status ? status : sum_up(loader.recording, folder, error);
    if (status == GN_OK && !(gnmpii_match_recording(loader.recording) && count_unmodelled(loader.recording)))
        status = gni_fail_memory(error);
    if (status == GN_OK)
        *out = loader.recording;
    else
        gnmpi_recording_destroy(loader.recording);
    return status;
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
