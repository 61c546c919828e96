/* gnrun overlap DIR */
#include "cli/commands/mpi_answers.h"
#include "cli/commands/recorded.h"
#include "cli/support/degrees.h"
#include "cli/support/problems.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_SHOWN = 10 };
static const char STAND_IN[] = "cluster";

/* The times of ranks or of sites. */
typedef struct ranking {
    size_t count;
    ifs_times *times;
    size_t *worst_first;
} ranking;

typedef struct answer {
    const char *folder, *machine_name;
    bool uncalibrated;
    gnmpi_machine machine;
    gnmpi_recording *recording;
    ranking ranks, sites;
    ifs_times total;
} answer;

static ranking make_ranking(size_t count)
{
    ranking made = {count, calloc(count + 1, sizeof *made.times), calloc(count + 1, sizeof *made.worst_first)};
    cli_require_memory(made.times != NULL && made.worst_first != NULL);
    return made;
}

static int most_exposed_first(const void *first, const void *second, void *all_times)
{
    size_t a = *(const size_t *)first, b = *(const size_t *)second;
    const ifs_times *times = all_times;
    if (times[a].exposed != times[b].exposed)
        return times[a].exposed > times[b].exposed ? -1 : 1;
    return (a > b) - (a < b);
}

static void sort_ranking(ranking *list)
{
    for (size_t i = 0; i < list->count; i++)
        list->worst_first[i] = i;
    qsort_r(list->worst_first, list->count, sizeof *list->worst_first, most_exposed_first, list->times);
}

static gn_status measure(answer *found, const cli_settings *changes, gn_error *error)
{
    gn_status status = gnmpi_machine_load(&found->machine, found->machine_name, error);
    for (size_t i = 0; i < changes->count && status == GN_OK; i++)
        status = gnmpi_machine_set(&found->machine, changes->items[i].name, changes->items[i].value, error);
    status = status ? status : gnmpi_recording_read(found->folder, &found->recording, error);
    if (status != GN_OK)
        return status;
    gnmpi_recorded_run run = gnmpi_recording_run(found->recording);
    found->ranks = make_ranking((size_t)run.ranks);
    found->sites = make_ranking(run.sites);
    status = gnmpi_recording_overlap(found->recording, &found->machine, found->ranks.times, found->sites.times, error);
    sort_ranking(&found->ranks);
    sort_ranking(&found->sites);
    for (size_t rank = 0; rank < found->ranks.count; rank++)
        found->total = ifs_add_times(found->total, found->ranks.times[rank]);
    return status;
}

static void print_json(const answer *found)
{
    cJSON *document = cJSON_CreateObject();
    cli_json_add_degrees(document, found->total);
    cJSON_AddBoolToObject(document, "no_communication", ifs_communication(found->total) == 0);
    cJSON_AddStringToObject(document, "machine", found->machine_name);
    cli_json_add_recorded_run(document, found->recording);
    cJSON *ranks = cJSON_AddArrayToObject(document, "ranks"), *sites = cJSON_AddArrayToObject(document, "sites");
    for (size_t i = 0; i < found->ranks.count; i++) {
        gnmpi_recorded_rank rank = gnmpi_recording_rank(found->recording, (int)i);
        cJSON *object = cli_json_append_object(ranks);
        cli_json_add_number(object, "rank", (double)i);
        cli_json_add_degrees(object, found->ranks.times[i]);
        cli_json_add_number(object, "time", rank.time);
        cli_json_add_tally(object, &rank.tally);
    }
    for (size_t i = 0; i < found->sites.count; i++) {
        gnmpi_call_site site = gnmpi_recording_site(found->recording, found->sites.worst_first[i]);
        cJSON *object = cli_json_append_object(sites);
        cJSON_AddStringToObject(object, "function", site.function);
        cJSON_AddStringToObject(object, "file", site.origin.file);
        cli_json_add_number(object, "line", site.origin.line);
        cli_json_add_degrees(object, found->sites.times[found->sites.worst_first[i]]);
        cli_json_add_tally(object, &site.tally);
    }
    cli_json_print(document);
}

static void end_table(cli_table *table, size_t rows)
{
    putchar('\n');
    cli_table_print(table);
    if (rows > MOST_SHOWN)
        printf("... and %zu more; --json lists all\n", rows - MOST_SHOWN);
}

static void print_sites(const answer *found)
{
    cli_table table = {.columns = "llrrrrr"};
    cli_headings(&table, "started at|by|calls|mu|nu|pi|exposed ns");
    size_t rows = 0;
    for (size_t i = 0; i < found->sites.count; i++) {
        ifs_times times = found->sites.times[found->sites.worst_first[i]];
        if (ifs_communication(times) == 0 || rows++ >= MOST_SHOWN)
            continue;
        gnmpi_call_site site = gnmpi_recording_site(found->recording, found->sites.worst_first[i]);
        cli_cell(&table, site.origin.line > 0 ? "%s:%d" : "%s", basename(site.origin.file), site.origin.line);
        cli_cell(&table, "%s", site.function);
        cli_cell_count(&table, site.tally.calls);
        cli_cell_degrees(&table, times);
    }
    end_table(&table, rows);
}

static void print_ranks(const answer *found)
{
    cli_table table = {.columns = "lrrrrrr"};
    cli_headings(&table, "rank|mu|nu|pi|exposed ns|in MPI ns|computing ns");
    for (size_t i = 0; i < found->ranks.count && i < MOST_SHOWN; i++) {
        size_t rank = found->ranks.worst_first[i];
        cli_cell_count(&table, rank);
        cli_cell_degrees(&table, found->ranks.times[rank]);
        cli_cell_number(&table, gnmpi_recording_rank(found->recording, (int)rank).tally.time_inside);
        cli_cell_number(&table, found->ranks.times[rank].computation);
    }
    end_table(&table, found->ranks.count);
}

static void print_summary(const answer *found)
{
    gnmpi_recorded_run run = gnmpi_recording_run(found->recording);
    cli_table table = {.columns = "ll"};
    cli_cell(&table, "recording");
    cli_cell(&table, "%s, %s", found->folder, cli_describe_recorded_run(&run).text);
    cli_mpi_add_machine_row(&table, found->machine_name, &found->machine);
    cli_table_print(&table);
    putchar('\n');
    cli_print_degrees(found->total, " ns", "the timing decides every transfer");
    if (ifs_communication(found->total) > 0) {
        print_sites(found);
        print_ranks(found);
    }
}

static void print_answer(const answer *found)
{
    cli_warn_of_recording(found->folder, found->recording);
    if (found->uncalibrated)
        fprintf(stderr,
                "%s: warning: transfer times are those of the preset '%s'; to measure yours: gnrun calibrate -o "
                "%s/" CLI_RECORDED_MACHINE " -- mpirun -n 2\n",
                found->folder, STAND_IN, found->folder);
    (cli_json_wanted() ? print_json : print_summary)(found);
}

static bool write_report(const answer *found, cli_report *report)
{
    gn_report *page = report->page;
    gn_report_add_fact(page, "machine", found->machine_name);
    if (found->uncalibrated)
        gn_report_add_alert(page,
                            "The transfer times are a preset's. 'gnrun calibrate' measures those of your machine.");
    gn_report_add_overlap(page, found->ranks.times, found->ranks.count, "ns");
    gn_report_add_table(page, "Call sites, the most exposed first", "started at|by|calls|mu|nu|pi|exposed ns");
    for (const size_t *index = found->sites.worst_first; index < found->sites.worst_first + found->sites.count;
         index++) {
        ifs_times times = found->sites.times[*index];
        if (ifs_communication(times) == 0)
            continue;
        gnmpi_call_site site = gnmpi_recording_site(found->recording, *index);
        ifs_degrees degrees = ifs_degrees_of(times);
        const double numbers[] = {(double)site.tally.calls, degrees.mu, degrees.nu, degrees.pi, times.exposed};
        gn_report_add_cell(page, site.origin.line > 0 ? "%s:%d" : "%s", basename(site.origin.file), site.origin.line);
        gn_report_add_cell(page, "%s", site.function);
        for (size_t i = 0; i < GNI_LENGTH(numbers); i++)
            gn_report_add_number_cell(page, numbers[i]);
    }
    return cli_report_end(report, NULL);
}

int cli_overlap_of_recording(const char *folder, const char *machine_name, const cli_settings *changes,
                             cli_report *report)
{
    cli_path usual = cli_recorded_machine(folder, STAND_IN);
    answer found = {folder, machine_name != NULL ? machine_name : usual.text,
                    .uncalibrated = machine_name == NULL && strcmp(usual.text, STAND_IN) == 0};
    gn_error error;
    gn_status status = measure(&found, changes, &error);
    bool reported = status == GN_OK && write_report(&found, report);
    if (reported)
        print_answer(&found);
    gnmpi_recording_destroy(found.recording);
    free(found.ranks.times);
    free(found.ranks.worst_first);
    free(found.sites.times);
    free(found.sites.worst_first);
    return status != GN_OK ? cli_fail(&error) : reported ? CLI_DONE : CLI_FAILED;
}
