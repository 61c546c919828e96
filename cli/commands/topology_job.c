#include "cli/commands/topology_job.h"

#include "base/error.h"
#include "base/number.h"
#include "cli/support/problems.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { MOST_LIST_BYTES = 256 << 20 };

cli_block cli_block_defaults(void)
{
    return (cli_block){.from = CLI_NO_NODE, .to = CLI_NO_NODE};
}

/* Of those that are equally far, the last. */
static topo_node farthest_from(const topo_network *network, topo_node source)
{
    topo_node farthest = network->nodes - 1;
    uint32_t greatest = 0, diameter = topo_measure(network).diameter;
    for (topo_node node = network->nodes; node-- > 0 && greatest < diameter;) {
        uint32_t distance = topo_distance(network, source, node);
        if (distance > greatest) {
            greatest = distance;
            farthest = node;
        }
    }
    return farthest;
}

static gn_status choose_nodes(cli_block *block, const topo_network *network, gn_error *error)
{
    const uint64_t given[] = {block->from, block->to};
    for (size_t i = 0; i < GNI_LENGTH(given); i++)
        if (given[i] != CLI_NO_NODE && given[i] >= network->nodes)
            return gni_fail(error, GN_ERR_MODEL, "%s has no node %" PRIu64 "; its nodes are 0 to %u", network->label,
                            given[i], network->nodes - 1);
    blocks_job *job = &block->job;
    job->from = block->from != CLI_NO_NODE ? (topo_node)block->from : 0;
    if (job->task == BLOCKS_ROUTE)
        job->to = block->to != CLI_NO_NODE ? (topo_node)block->to : farthest_from(network, job->from);
    return GN_OK;
}

/* 1 to `count`. */
static void make_values(cli_block *block, size_t count, bool shuffled, uint64_t seed)
{
    unsigned short state[] = {(unsigned short)(seed >> 32), (unsigned short)seed, (unsigned short)(seed >> 16)};
    cli_require_memory(GNI_RESERVE(block->numbers, count));
    double *numbers = block->numbers.items;
    for (size_t i = 0; i < count; i++) {
        size_t other = shuffled ? (size_t)nrand48(state) % (i + 1) : i;
        numbers[i] = other < i ? numbers[other] : 0;
        numbers[other] = (double)i + 1;
    }
    block->job.numbers = numbers;
    block->job.count = count;
}

static size_t count_commas_between_digits(const char *list)
{
    size_t count = 0;
    for (const char *at = list; (at = strchr(at, ',')) != NULL; at++)
        count += at > list && isdigit((unsigned char)at[-1]) && isdigit((unsigned char)at[1]);
    return count;
}

static gn_status read_values(cli_block *block, size_t nodes, gn_error *error)
{
    static const char separators[] = ",; \t\r\n";
    if (block->values[0] != '@')
        gni_text_add(&block->list, block->values);
    else if (gni_text_read_file(&block->list, block->values + 1, MOST_LIST_BYTES, error) != GN_OK)
        return error->status;
    cli_require_memory(!block->list.failed);
    size_t commas = count_commas_between_digits(gni_text_string(&block->list));
    bool has_semicolon = strchr(gni_text_string(&block->list), ';') != NULL;
    for (char *rest = block->list.items, *word; (word = strsep(&rest, separators)) != NULL;) {
        double number;
        if (word[0] != '\0')
            cli_require_memory(GNI_PUSH(block->words, word));
        if (block->numbers.count + 1 == block->words.count && gni_parse_number(word, &number))
            cli_require_memory(GNI_PUSH(block->numbers, number));
    }
    blocks_job *job = &block->job;
    size_t count = block->words.count;
    bool fits_as_decimals = count - commas == nodes || (blocks_has_source(job->task) && count == 2);
    if (commas > 0 && (has_semicolon || (count != nodes && fits_as_decimals)))
        return gni_fail(
            error, GN_ERR_MODEL,
            "the commas in --values may mark decimals; write those with a point, and part all values alike");
    bool numeric = block->numbers.count == count;
    if (!numeric && !blocks_has_source(job->task) && job->operation == NULL)
        return gni_fail(error, GN_ERR_MODEL, "value %zu, '%.100s', is not a number", block->numbers.count + 1,
                        block->words.items[block->numbers.count]);
    job->words = block->words.items;
    job->count = count;
    if (numeric && (job->operation == NULL || strcasecmp(job->operation, "concat") != 0))
        job->numbers = block->numbers.items;
    return GN_OK;
}

static gn_status build(cli_block *block, const topo_network *network, const cli_session *session, gn_error *error)
{
    blocks_job *job = &block->job;
    if (session->params.count > 0)
        return gni_fail(error, GN_ERR_MODEL, "there is no parameter '%.200s' to set; these nets have none",
                        session->params.items[0].name);
    gn_status status = blocks_choose(network, job, &block->algorithm, error);
    status = status ? status : choose_nodes(block, network, error);
    if (status != GN_OK)
        return status;
    if (block->values == NULL)
        make_values(block, blocks_has_source(job->task) ? 1 : network->nodes, job->task == BLOCKS_SORT, session->seed);
    else
        status = read_values(block, network->nodes, error);
    return status ? status : blocks_build(network, job, &block->net, error);
}

bool cli_block_run(cli_block *block, const topo_network *network, cli_session *session)
{
    gn_error error;
    gn_sim_options options = cli_session_options(session);
    if (build(block, network, session, &error) != GN_OK ||
        (block->save != NULL && gn_net_save(block->net, block->save, &error) != GN_OK) ||
        gn_sim_create(block->net, &options, &block->sim, &error) != GN_OK) {
        cli_fail(&error);
        return false;
    }
    gn_report *page = session->report.page;
    gn_report_add_fact(page, "task", blocks_task_name(block->job.task));
    gn_report_add_fact(page, "algorithm", block->algorithm);
    gn_report_watch(page, block->sim);
    if (!cli_session_run(session, block->sim))
        return false;
    gn_report_add_number(page, "steps", gn_sim_time(block->sim), NULL);
    block->processors = calloc(network->nodes, sizeof *block->processors);
    cli_require_memory(block->processors != NULL);
    block->processor_count = blocks_read(block->sim, block->processors, network->nodes);
    return true;
}

void cli_block_release(cli_block *block)
{
    free(block->processors);
    gn_sim_destroy(block->sim);
    gn_net_destroy(block->net);
    free(block->numbers.items);
    free(block->words.items);
    free(block->list.items);
}
