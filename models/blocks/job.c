/* Deciding what a job leaves open. */
#include "base/array.h"
#include "base/error.h"
#include "base/number.h"
#include "models/blocks/algorithms.h"
#include "models/blocks/input.h"

#include <ctype.h>
#include <stdlib.h>
#include <strings.h>

enum { MOST_LIST_BYTES = 256 << 20 };
static const uint64_t FARTHEST = UINT64_MAX;

typedef struct complete_job {
    blocks_job job;
    gni_text list; /* The values as given, cut into `words`. */
    GNI_ARRAY(const char *) words;
    GNI_ARRAY(double) numbers;
} complete_job;

blocks_job blocks_job_defaults(blocks_task task)
{
    return (blocks_job){.task = task, .to = FARTHEST};
}

/* 1 to `count`. */
static gn_status make_values(complete_job *made, size_t count, uint64_t seed, gn_error *error)
{
    unsigned short state[] = {(unsigned short)(seed >> 32), (unsigned short)seed, (unsigned short)(seed >> 16)};
    if (!GNI_RESERVE(made->numbers, count))
        return gni_fail_memory(error);
    double *numbers = made->numbers.items;
    for (size_t i = 0; i < count; i++) {
        size_t other = made->job.task == BLOCKS_SORT ? (size_t)nrand48(state) % (i + 1) : i;
        numbers[i] = other < i ? numbers[other] : 0;
        numbers[other] = (double)i + 1;
    }
    made->job.numbers = numbers;
    made->job.count = count;
    return GN_OK;
}

static size_t count_commas_between_digits(const char *list)
{
    size_t count = 0;
    for (const char *at = list; (at = strchr(at, ',')) != NULL; at++)
        count += at > list && isdigit((unsigned char)at[-1]) && isdigit((unsigned char)at[1]);
    return count;
}

/* Fills `words`, and `numbers` up to the first word that is not one. False without memory. */
static bool split(complete_job *made)
{
    bool whole = !made->list.failed;
    for (char *rest = made->list.items, *word; whole && (word = strsep(&rest, ",; \t\r\n")) != NULL;) {
        double number;
        whole = word[0] == '\0' || GNI_PUSH(made->words, word);
        if (whole && made->numbers.count + 1 == made->words.count && gni_parse_number(word, &number))
            whole = GNI_PUSH(made->numbers, number);
    }
    return whole;
}

static gn_status read_values(complete_job *made, const char *list, size_t nodes, gn_error *error)
{
    gn_status status = list[0] == '@' ? gni_text_read_file(&made->list, list + 1, MOST_LIST_BYTES, error) : GN_OK;
    if (status != GN_OK)
        return status;
    gni_text_add(&made->list, list[0] == '@' ? "" : list);
    size_t commas = count_commas_between_digits(gni_text_string(&made->list));
    bool has_semicolon = strchr(gni_text_string(&made->list), ';') != NULL;
    if (!split(made))
        return gni_fail_memory(error);
    blocks_job *job = &made->job;
    size_t count = made->words.count;
    bool fits_as_decimals = count - commas == nodes || (blocks_has_source(job->task) && count == 2);
    if (commas > 0 && (has_semicolon || (count != nodes && fits_as_decimals)))
        return gni_fail(
            error, GN_ERR_MODEL,
            "the commas in --values may mark decimals; write those with a point, and part all values alike");
    bool numeric = made->numbers.count == count;
    if (!numeric && !blocks_has_source(job->task) && job->operation == NULL)
        return gni_fail(error, GN_ERR_MODEL, "value %zu, '%.100s', is not a number", made->numbers.count + 1,
                        made->words.items[made->numbers.count]);
    job->words = made->words.items;
    job->count = count;
    if (numeric && (job->operation == NULL || strcasecmp(job->operation, "concat") != 0))
        job->numbers = made->numbers.items;
    return GN_OK;
}

static gn_status complete(complete_job *made, const topo_network *network, const char *list, uint64_t seed,
                          gn_error *error)
{
    blocks_job *job = &made->job;
    const blocksi_algorithm *algorithm;
    gn_status status = blocksi_find_algorithm(network, job, &algorithm, error);
    status = status ? status : blocksi_check_node(network, job->from, error);
    status = status || job->to == FARTHEST ? status : blocksi_check_node(network, job->to, error);
    if (status != GN_OK)
        return status;
    job->algorithm = algorithm->name;
    if (job->task == BLOCKS_ROUTE && job->to == FARTHEST)
        job->to = topo_farthest(network, (topo_node)job->from);
    if (job->numbers != NULL || job->words != NULL)
        return GN_OK;
    return list != NULL ? read_values(made, list, network->nodes, error)
                        : make_values(made, blocks_has_source(job->task) ? 1 : network->nodes, seed, error);
}

gn_status blocks_job_complete(const topo_network *network, const blocks_job *job, const char *list, uint64_t seed,
                              blocks_job **out, gn_error *error)
{
    *out = NULL;
    complete_job *made = calloc(1, sizeof *made);
    if (made == NULL)
        return gni_fail_memory(error);
    made->job = *job;
    gn_status status = complete(made, network, list, seed, error);
    if (status == GN_OK)
        *out = &made->job;
    else
        blocks_job_destroy(&made->job);
    return status;
}

void blocks_job_destroy(blocks_job *job)
{
    complete_job *made = (complete_job *)job;
    if (made == NULL)
        return;
    free(made->numbers.items);
    free(made->words.items);
    free(made->list.items);
    free(made);
}
