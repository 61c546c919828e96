#include "cli/commands/recorded.h"

#include "cli/support/table.h"

#include <inttypes.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

bool cli_is_folder(const char *path)
{
    struct stat status;
    return path != NULL && stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

cli_path cli_recorded_machine(const char *path, const char *otherwise)
{
    cli_path machine = cli_path_in(path != NULL ? path : "", CLI_RECORDED_MACHINE);
    if (!cli_is_folder(path) || access(machine.text, F_OK) != 0)
        snprintf(machine.text, sizeof machine.text, "%s", otherwise);
    return machine;
}

gnmpi_description cli_describe_recorded_run(const gnmpi_recorded_run *run)
{
    gnmpi_description line;
    const gnmpi_tally *tally = &run->tally;
    snprintf(line.text, sizeof line.text,
             "%d rank%s for %.4g %s: %" PRIu64 " calls, %" PRIu64 " message%s with %" PRIu64 " bytes, %" PRIu64
             " collective call%s",
             run->ranks, cli_plural((uint64_t)run->ranks), run->time / (run->time < 1e9 ? 1e6 : 1e9),
             run->time < 1e9 ? "ms" : "s", tally->calls, tally->messages, cli_plural(tally->messages), tally->bytes,
             tally->collectives, cli_plural(tally->collectives));
    return line;
}

/* An object from functions to their numbers of calls. */
static cJSON *count_unmodelled(const gnmpi_recording *recording)
{
    cJSON *counts = cJSON_CreateObject();
    for (size_t i = 0; i < gnmpi_recording_run(recording).sites; i++) {
        gnmpi_call_site site = gnmpi_recording_site(recording, i);
        if (site.tally.unmodelled_calls == 0)
            continue;
        cJSON *count = cJSON_GetObjectItemCaseSensitive(counts, site.function);
        count = count != NULL ? count : cJSON_AddNumberToObject(counts, site.function, 0);
        cJSON_SetNumberHelper(count, count->valuedouble + (double)site.tally.unmodelled_calls);
    }
    return counts;
}

void cli_warn_of_recording(const char *folder, const gnmpi_recording *recording)
{
    gnmpi_recorded_run run = gnmpi_recording_run(recording);
    if (run.finished_ranks < run.ranks)
        fprintf(stderr, "%s: warning: %d of %d ranks did not reach MPI_Finalize, and are read as far as they got\n",
                folder, run.ranks - run.finished_ranks, run.ranks);
    if (run.unmatched > 0)
        fprintf(stderr, "%s: warning: sends, receives and collectives without a partner are left out: %" PRIu64 "\n",
                folder, run.unmatched);
    if (run.tally.unmodelled_calls == 0)
        return;
    cJSON *counts = count_unmodelled(recording);
    fprintf(stderr, "%s: warning: these calls are not modelled, and keep their recorded time:", folder);
    for (const cJSON *count = counts->child; count != NULL; count = count->next)
        fprintf(stderr, " %s (%.0f)%s", count->string, count->valuedouble, count->next != NULL ? "," : "\n");
    cJSON_Delete(counts);
}

void cli_json_add_tally(cJSON *object, const gnmpi_tally *tally)
{
    cli_json_add_number(object, "calls", (double)tally->calls);
    cli_json_add_number(object, "messages", (double)tally->messages);
    cli_json_add_number(object, "bytes", (double)tally->bytes);
    cli_json_add_number(object, "collectives", (double)tally->collectives);
    cli_json_add_number(object, "time_in_mpi", tally->time_inside);
}

void cli_json_add_recorded_run(cJSON *object, const gnmpi_recording *recording)
{
    gnmpi_recorded_run run = gnmpi_recording_run(recording);
    cli_json_add_number(object, "time", run.time);
    cli_json_add_tally(object, &run.tally);
    cJSON_AddBoolToObject(object, "complete", run.finished_ranks == run.ranks);
    cli_json_add_number(object, "unmatched", (double)run.unmatched);
    cJSON_AddItemToObject(object, "unmodelled", count_unmodelled(recording));
}

gn_status cli_read_schedule(const char *path, const char *algorithms, gnmpi_schedule **out, double *recorded_time,
                            gn_error *error)
{
    *out = NULL;
    *recorded_time = 0;
    if (!cli_is_folder(path))
        return gnmpi_read_schedule_using(path, algorithms, out, error);
    gnmpi_recording *recording;
    gn_status status = gnmpi_recording_read(path, &recording, error);
    if (status != GN_OK)
        return status;
    cli_warn_of_recording(path, recording);
    *recorded_time = gnmpi_recording_run(recording).time;
    status = gnmpi_recording_schedule(recording, algorithms, out, error);
    gnmpi_recording_destroy(recording);
    return status;
}
