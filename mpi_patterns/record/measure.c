/* A recording's overlap as a result: on its usual machine, summed, and with the most exposed first. */
#include "base/error.h"
#include "base/problems.h"
#include "mpi_patterns/record/files.h"
#include "mpi_patterns/record/recording.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const char STAND_IN[] = "cluster";

typedef struct result {
    gnmpi_recorded_overlap public;
    gni_arena memory;
} result;

char *gnmpi_recording_machine(const gnmpi_recording *recording)
{
    bool has_own = access(gnmpii_path_in(recording->folder, GNMPII_MACHINE_FILE).text, F_OK) == 0;
    return has_own ? gnmpi_usual_machine(recording->folder) : strdup(STAND_IN);
}

static int most_exposed_first(const void *first, const void *second, void *all_times)
{
    size_t a = *(const size_t *)first, b = *(const size_t *)second;
    const ifs_times *times = all_times;
    if (times[a].exposed != times[b].exposed)
        return times[a].exposed > times[b].exposed ? -1 : 1;
    return (a > b) - (a < b);
}

static const size_t *order_of(ifs_times *times, size_t count, gni_arena *memory)
{
    size_t *order = gni_arena_alloc(memory, count + 1, sizeof *order);
    if (order == NULL)
        return NULL;
    for (size_t i = 0; i < count; i++)
        order[i] = i;
    qsort_r(order, count, sizeof *order, most_exposed_first, times);
    return order;
}

static gn_status measure(result *made, const gnmpi_machine *machine, const char *name, gn_error *error)
{
    gnmpi_recorded_overlap *overlap = &made->public;
    size_t rank_count = (size_t)overlap->recording->run.ranks, site_count = overlap->recording->sites.count;
    ifs_times *ranks = gni_arena_alloc(&made->memory, rank_count + site_count, sizeof *ranks);
    overlap->machine_name = gni_arena_string(&made->memory, name);
    if (ranks == NULL || overlap->machine_name == NULL)
        return gni_fail_memory(error);
    ifs_times *sites = ranks + rank_count;
    overlap->machine = machine != NULL ? *machine : gnmpi_machine_defaults();
    gn_status status = machine != NULL ? GN_OK : gnmpi_machine_load(&overlap->machine, name, error);
    status = status ? status : gnmpi_recording_overlap(overlap->recording, &overlap->machine, ranks, sites, error);
    if (status != GN_OK)
        return status;
    for (size_t rank = 0; rank < rank_count; rank++)
        overlap->times = ifs_add_times(overlap->times, ranks[rank]);
    overlap->ranks = ranks;
    overlap->sites = sites;
    overlap->rank_order = order_of(ranks, rank_count, &made->memory);
    overlap->site_order = order_of(sites, site_count, &made->memory);
    return made->memory.failed ? gni_fail_memory(error) : GN_OK;
}

gn_status gnmpi_recording_measure(const gnmpi_recording *recording, const gnmpi_machine *machine, const char *name,
                                  gn_reporter reporter, gnmpi_recorded_overlap **out, gn_error *error)
{
    *out = NULL;
    result *made = calloc(1, sizeof *made);
    if (made == NULL)
        return gni_fail_memory(error);
    char *usual = name == NULL ? gnmpi_recording_machine(recording) : NULL;
    made->public.recording = recording;
    made->public.is_uncalibrated = usual != NULL && strcmp(usual, STAND_IN) == 0;
    gn_status status = measure(made, machine, name != NULL ? name : usual, error);
    free(usual);
    if (status != GN_OK) {
        gnmpi_recorded_overlap_destroy(&made->public);
        return status;
    }
    gnmpi_recording_warn(recording, reporter);
    if (made->public.is_uncalibrated)
        gni_report(&(gni_problems){.reporter = reporter}, GN_WARNING, (gn_origin){.file = recording->folder},
                   "transfer times are those of the preset '%s'; to measure yours: gnrun calibrate -o "
                   "%s/" GNMPII_MACHINE_FILE " -- mpirun -n 2",
                   STAND_IN, recording->folder);
    *out = &made->public;
    return GN_OK;
}

void gnmpi_recorded_overlap_destroy(gnmpi_recorded_overlap *overlap)
{
    if (overlap != NULL)
        gni_arena_release(&((result *)overlap)->memory);
    free(overlap);
}
