#include "cli/commands/mpi_answers.h"
#include "cli/support/degrees.h"
#include "cli/support/problems.h"

#include <stdlib.h>

static void add_question(cJSON *document, const cli_mpi_question *question)
{
    if (question->file == NULL)
        cJSON_AddStringToObject(document, "pattern", question->pattern.name);
    char *machine = gnmpi_machine_json(&question->machine);
    cli_require_memory(machine != NULL);
    cJSON_Minify(machine);
    cJSON_AddRawToObject(document, "machine", machine);
    free(machine);
}

static void add_traffic(cJSON *object, const gnmpi_traffic *traffic)
{
    cJSON_AddStringToObject(object, "name", traffic->network);
    cli_json_add_number(object, "hops", (double)traffic->hops);
    cli_json_add_number(object, "waiting", traffic->waiting);
    cli_json_add_number(object, "busiest_share", traffic->busiest_share);
    if (traffic->busiest_from != TOPO_NONE) {
        cli_json_add_number(object, "busiest_from", traffic->busiest_from);
        cli_json_add_number(object, "busiest_to", traffic->busiest_to);
    }
}

static void add_result(cJSON *object, const char *algorithm, const gnmpi_result *result)
{
    if (algorithm != NULL)
        cJSON_AddStringToObject(object, "algorithm", algorithm);
    cli_json_add_number(object, "time", result->time);
    cli_json_add_number(object, "messages", (double)result->messages);
    cli_json_add_degrees(cJSON_AddObjectToObject(object, "overlap"), result->overlap);
    cJSON *path = cJSON_AddObjectToObject(object, "critical_path");
    for (int part = 0; part < GNMPI_PARTS; part++)
        cli_json_add_number(path, gnmpi_part_name(part), result->path[part]);
    cli_json_add_number(object, "perfect_overlap_time", result->perfect_time);
    cli_json_add_number(object, "stalled_messages", (double)result->stalled_messages);
    if (result->traffic.network[0] != '\0')
        add_traffic(cJSON_AddObjectToObject(object, "network"), &result->traffic);
}

static cJSON *add_operation(cJSON *list, const gnmpi_schedule *schedule, uint32_t operation)
{
    cJSON *object = cli_json_append_object(list);
    gn_origin origin = gnmpi_schedule_source(schedule, operation).origin;
    cli_json_add_number(object, "rank", gnmpi_schedule_rank_of(schedule, operation));
    cJSON_AddStringToObject(object, "operation", gnmpi_schedule_describe(schedule, operation).text);
    if (origin.file != NULL) {
        cJSON_AddStringToObject(object, "file", origin.file);
        cli_json_add_number(object, "line", origin.line);
    }
    return object;
}

static void add_shares(cJSON *list, const gnmpi_schedule *schedule, const gnmpi_share *shares, size_t count)
{
    for (size_t i = 0; i < count; i++)
        cli_json_add_number(add_operation(list, schedule, shares[i].operation), "time", shares[i].time);
}

static void add_ranks(cJSON *document, const gnmpi_schedule *schedule, const gnmpi_run *run)
{
    gni_text list = {0};
    for (int rank = 0; rank < gnmpi_schedule_ranks(schedule); rank++) {
        gnmpi_rank_result own = gnmpi_run_rank(run, rank);
        gni_text_add(&list, rank == 0 ? "[\n\t\t{\"finish\": " : ",\n\t\t{\"finish\": ");
        gni_text_add_number(&list, own.finish);
        cli_text_add_degrees(&list, own.overlap);
    }
    gni_text_add(&list, "\n\t]");
    cli_json_add_text(document, "ranks", &list);
}

void cli_mpi_result_as_json(const cli_mpi_question *question, const gnmpi_schedule *schedule, const gnmpi_run *run,
                            const gnmpi_result *result)
{
    cJSON *document = cJSON_CreateObject();
    add_question(document, question);
    cJSON_AddBoolToObject(document, "interrupted", result->interrupted);
    cli_json_add_number(document, "rank_count", gnmpi_schedule_ranks(schedule));
    cli_json_add_number(document, "operations", gnmpi_schedule_operations(schedule));
    add_result(document, question->file == NULL ? question->pattern.algorithm : NULL, result);
    if (question->recorded_time > 0)
        cli_json_add_number(document, "recorded_time", question->recorded_time);
    cJSON_AddItemToObject(document, "worst_ranks",
                          cJSON_CreateIntArray(result->worst_ranks, (int)result->worst_rank_count));
    add_shares(cJSON_AddArrayToObject(document, "worst_messages"), schedule, result->worst_messages,
               result->worst_message_count);
    add_shares(cJSON_AddArrayToObject(document, "worst_computations"), schedule, result->worst_computations,
               result->worst_computation_count);
    if (!question->summary_only)
        add_ranks(document, schedule, run);
    cli_json_print(document);
}

void cli_mpi_ranking_as_json(const cli_mpi_question *question, const gnmpi_standing *standings, size_t count)
{
    cJSON *document = cJSON_CreateObject();
    add_question(document, question);
    if (count > 0 && standings[0].error.status == GN_OK)
        add_result(document, standings[0].algorithm, &standings[0].result);
    cJSON *ran = cJSON_AddArrayToObject(document, "algorithms"), *skipped = cJSON_AddArrayToObject(document, "skipped");
    for (const gnmpi_standing *one = standings; one < standings + count; one++) {
        if (one->error.status == GN_OK) {
            add_result(cli_json_append_object(ran), one->algorithm, &one->result);
            continue;
        }
        cJSON *object = cli_json_append_object(skipped);
        cJSON_AddStringToObject(object, "algorithm", one->algorithm);
        cJSON_AddStringToObject(object, "reason", one->error.message);
    }
    cli_json_print(document);
}

int cli_mpi_fail(const gnmpi_schedule *schedule, const gnmpi_run *run, const gn_error *error)
{
    enum { MOST_WAITS = 1000 };
    size_t count;
    const gnmpi_blockage *waits = gnmpi_run_waits(run, &count);
    if (count == 0)
        return cli_fail(error);
    cJSON *document = cJSON_CreateObject();
    cli_json_add_number(document, "stuck_ranks", (double)count);
    cJSON *list = cJSON_AddArrayToObject(document, "deadlock");
    for (size_t i = 0; i < count && i < MOST_WAITS; i++) {
        cJSON *object = add_operation(list, schedule, waits[i].operation);
        cli_json_add_number(object, "waits_for", waits[i].peer);
        cJSON_AddBoolToObject(object, "in_cycle", waits[i].in_cycle);
    }
    cli_fail_with(error, document);
    return CLI_DEADLOCK;
}
