/* The net of a job. It is folded: one place holds all the processors and another all the packets, and their tokens say
 * which node or link they are at. So its size does not depend on the network's, apart from the tables in its input. */
#include "base/describe.h"
#include "base/error.h"
#include "models/blocks/algorithms.h"
#include "models/blocks/input.h"
#include "models/blocks/scripts/processors.js.h"

#include <gnet/gn/token.h>

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

static const char INPUT[] = "input", PROCESSORS[] = "processors", LINKS[] = "links";

/* On one line, so that a mistake in the expression is reported at line 1. */
#define COMBINE                                                                                                        \
    "function combine(a, b) { const ab = (%s); if (typeof ab == 'number' || typeof ab == 'string') return ab; "        \
    "throw 'it must give a number or a word'; }"

static void add_place(gn_builder *builder, const char *id, const char *characteristic)
{
    gn_place_spec place = gn_place_defaults(id);
    place.characteristic.script = characteristic;
    gn_builder_add_place(builder, &place);
}

/* In each step, all the tokens of the place go once round the loop. */
static void add_loop(gn_builder *builder, const char *id, const char *place, const char *condition)
{
    gn_transition_spec loop = gn_transition_defaults(id);
    loop.inputs = loop.outputs = &(gn_port){.place = place};
    loop.input_count = loop.output_count = 1;
    loop.default_predicate.script = "true";
    loop.condition.script = condition;
    loop.moves_all = true;
    gn_builder_add_transition(builder, &loop);
}

static gn_builder *start_net(const topo_network *network, const blocks_job *job, const blocksi_algorithm *algorithm)
{
    char name[160];
    snprintf(name, sizeof name, "%s (%s) on %s", blocks_task_name(job->task), algorithm->name, network->label);
    gn_net_spec spec = gn_net_defaults(name);
    spec.horizon = INFINITY;
    spec.char_on_entry = true;
    spec.on_step.script = algorithm->moves_keys ? "nextStep" : NULL;
    gn_builder *builder = gn_builder_create(&spec);
    add_place(builder, INPUT, "start(token); token.remove()");
    if (algorithm->moves_keys) {
        add_place(builder, PROCESSORS, "compare");
        add_loop(builder, "exchange", PROCESSORS, "partner !== undefined");
    } else {
        add_place(builder, PROCESSORS, NULL);
        add_place(builder, LINKS, "crossed");
        add_loop(builder, "cross", LINKS, NULL);
    }
    return builder;
}

/* False without memory. */
static bool add_input(gn_builder *builder, const topo_network *network, const blocks_job *job, unsigned wanted)
{
    static const struct {
        unsigned flag;
        const char *name;
        void (*write)(gni_text *, const topo_network *, const blocks_job *);
    } vectors[] = {{0, "values", blocksi_write_values},
                   {BLOCKSI_UP, "up", blocksi_write_up},
                   {BLOCKSI_DOWN, "down", blocksi_write_down},
                   {BLOCKSI_PATH, "path", blocksi_write_path}};
    gni_text texts[GNI_LENGTH(vectors)] = {0};
    gn_char_spec chars[GNI_LENGTH(vectors)];
    gn_source_spec token = gn_source_defaults("job", INPUT);
    token.chars = chars;
    for (size_t i = 0; i < GNI_LENGTH(vectors); i++) {
        if ((vectors[i].flag & ~wanted) != 0)
            continue;
        vectors[i].write(&texts[i], network, job);
        chars[token.char_count++] = (gn_char_spec){vectors[i].name, GN_VECTOR, .text = gni_text_string(&texts[i])};
    }
    gn_builder_add_source(builder, &token);
    bool whole = true;
    for (size_t i = 0; i < GNI_LENGTH(vectors); i++) {
        whole &= !texts[i].failed;
        free(texts[i].items);
    }
    return whole;
}

static void write_program(gni_text *code, const topo_network *network, const blocks_job *job,
                          const blocksi_algorithm *algorithm)
{
    gni_text_printf(code, "\nconst nodes = %u", network->nodes);
    if (network->sides[0] > 1)
        gni_text_printf(code, ", columns = %u, rows = %u, layers = %u", network->sides[0], network->sides[1],
                        network->sides[2]);
    if (blocks_has_source(job->task))
        gni_text_printf(code, ", source = %u", (topo_node)job->from);
    if (blocks_combines(job->task))
        gni_text_printf(code, ", wantsPrefix = %s", job->task == BLOCKS_PREFIX ? "true" : "false");
    if (algorithm->constants != NULL)
        gni_text_printf(code, ", %s", algorithm->constants);
    gni_text_add(code, ";\n");
    if (!algorithm->moves_keys)
        gni_text_printf(code, "\n%s", processors_js);
    for (const char *const *script = algorithm->scripts; *script != NULL; script++)
        gni_text_printf(code, "\n%s", *script);
}

/* Takes the text over. False if it is incomplete for want of memory. */
static bool add_code(gn_builder *builder, gni_text text, const char *origin)
{
    gn_builder_add_code(builder, &(gn_code){gni_text_string(&text), {origin, 1}});
    free(text.items);
    return !text.failed;
}

gn_status blocks_build(const topo_network *network, const blocks_job *job, gn_net **out, gn_error *error)
{
    if (out != NULL)
        *out = NULL;
    if (network == NULL || job == NULL || out == NULL)
        return gni_fail(error, GN_ERR_ARGUMENT, "blocks_build: network, job or out is NULL");
    const blocksi_algorithm *algorithm;
    const char *expression;
    gn_status status = blocksi_find_algorithm(network, job, &algorithm, error);
    if (status != GN_OK || (status = blocksi_check_job(network, job, &expression, error)) != GN_OK)
        return status;

    gn_builder *builder = start_net(network, job, algorithm);
    gni_text program = {0}, operation = {0};
    write_program(&program, network, job, algorithm);
    bool whole = add_code(builder, program, algorithm->name);
    if (expression != NULL) {
        gni_text_printf(&operation, COMBINE, expression);
        whole &= add_code(builder, operation, "the operation");
    }
    if (whole && add_input(builder, network, job, algorithm->tables))
        return gn_builder_finish(builder, NULL, out, error);
    gn_builder_destroy(builder);
    return gni_fail_memory(error);
}

size_t blocks_read(gn_sim *sim, blocks_processor *processors, size_t capacity)
{
    const gn_net *net = gn_sim_net(sim);
    gn_index place = gn_net_find_place(net, PROCESSORS);
    gn_key index = gn_net_find_key(net, "index");
    if (place == GN_NO_INDEX)
        return 0;
    size_t count = 0;
    for (gn_token *token = gn_sim_first_token(sim, place); token != NULL; token = gn_token_next(token), count++) {
        size_t at = index != GN_NO_INDEX ? (size_t)gn_token_number(sim, token, index) : count;
        if (at < capacity)
            processors[at] = (blocks_processor){(topo_node)gn_value_number(gn_token_get(sim, token, "node")),
                                                gn_token_get(sim, token, "value")};
    }
    return count;
}

void blocks_describe(const blocks_job *job, gn_sim *sim, gn_sink *sink)
{
    gni_put_text(sink, "task", blocks_task_name(job->task));
    gni_put_text(sink, "algorithm", job->algorithm);
    if (blocks_has_source(job->task))
        gni_put_count(sink, "from", (int64_t)job->from);
    if (job->task == BLOCKS_ROUTE)
        gni_put_count(sink, "to", (int64_t)job->to);
    gni_put_text(sink, "stop", gn_stop_name(gn_sim_stop(sim)));
    gni_put_count(sink, "steps", (int64_t)gn_sim_time(sim));
    gni_put_count(sink, "moves", (int64_t)gn_sim_statistics(sim).moves);

    size_t count = blocks_read(sim, NULL, 0);
    blocks_processor *processors = calloc(count + 1, sizeof *processors);
    gni_put_failure(sink, processors == NULL);
    count = processors != NULL ? blocks_read(sim, processors, count) : 0;
    gni_open_list(sink, "values");
    for (size_t i = 0; i < count; i++) {
        if (gn_value_type(processors[i].value) == GN_NUMBER)
            gni_put_number(sink, NULL, gn_value_number(processors[i].value));
        else
            gni_put_text(sink, NULL, gn_value_text(processors[i].value));
    }
    gni_put_end(sink);
    gni_open_list(sink, "placement");
    for (size_t i = 0; i < count; i++)
        gni_put_count(sink, NULL, processors[i].node);
    gni_put_end(sink);
    free(processors);
}
