/* The graph as the tables BF, CF and BFM have it, where variables, constants, stores and jumps are operators too. */
#include "base/map.h"
#include "models/mpp/synth/plan.h"

#include <stdlib.h>
#include <string.h>

enum { VARIABLE_TYPE = 47, DATA_MERGE_TYPE = 53, CONTROL_MERGE_TYPE = 54, CONSTANT_TYPE = 57, NOBODY = -1 };

typedef struct edge {
    int from, to, output, input;
    mpp_link_type type;
} edge;

typedef struct table_builder {
    const mppi_plan *plan;
    gni_arena *memory;
    GNI_ARRAY(mpp_operator) operators;
    GNI_ARRAY(edge) edges; /* By their `to`. */
    gni_map declared;      /* Variables and constants, by name. */
    int *results;          /* By node: the operator that stands for its value. */
    int *exits;            /* By block: its upl or bp. */
    uint32_t block;
    int first_in_block;
    int starter, starter_output; /* The operator that passes control to the block. */
    gni_text scratch;
    bool failed;
} table_builder;

static int add_operator(table_builder *table, const char *name, int type, int processor, int64_t start)
{
    mpp_operator added = {.name = name,
                          .type = type,
                          .block = (int)table->block,
                          .first_operand = NOBODY,
                          .first_consumer = NOBODY,
                          .processor = processor,
                          .start = (int)start};
    table->failed |= !GNI_PUSH(table->operators, added);
    return (int)table->operators.count - 1;
}

/* Gives the newest operator one more operand. */
static void link_from(table_builder *table, int from, int output, mpp_link_type type)
{
    if (table->failed)
        return;
    int to = (int)table->operators.count - 1;
    mpp_operator *producer = &table->operators.items[from], *consumer = &table->operators.items[to];
    table->failed |= !GNI_PUSH(table->edges, (edge){from, to, output, consumer->operand_count++, type});
    producer->consumer_count++;
    producer->output_count = output >= producer->output_count ? output + 1 : producer->output_count;
    consumer->tier = producer->tier >= consumer->tier ? producer->tier + 1 : consumer->tier;
}

/* The name is `scratch`. */
static const char *keep_name(table_builder *table)
{
    const char *name = gni_arena_string(table->memory, gni_text_string(&table->scratch));
    table->failed |= name == NULL || table->scratch.failed;
    table->scratch.count = 0;
    return name != NULL ? name : "";
}

static int declare(table_builder *table, const char *name, int type)
{
    uint32_t known = gni_map_find(&table->declared, name, strlen(name));
    if (known != GNI_NOT_FOUND)
        return (int)known;
    int added = add_operator(table, name, type, 0, 0);
    table->failed |= !gni_map_set(&table->declared, name, strlen(name), (uint32_t)added);
    return added;
}

static int operator_for(table_builder *table, mppi_value value)
{
    if (value.kind != MPPI_CONSTANT)
        return value.kind == MPPI_COMPUTED ? table->results[value.index] : NOBODY;
    gni_text_printf(&table->scratch, "%d", value.number);
    return declare(table, keep_name(table), CONSTANT_TYPE);
}

/* An operator with no operand from its own block gets a control link from the starter. */
static int add_operation(table_builder *table, const mppi_node *node, const char *name, int processor, int64_t start)
{
    int operands[3];
    bool is_fed = false;
    for (int k = 0; k < 3; k++) {
        operands[k] = operator_for(table, node->operands[k]);
        is_fed |= node->operands[k].kind == MPPI_COMPUTED && operands[k] >= table->first_in_block;
    }
    bool merges = node->op == MPPI_MERGE;
    int added = add_operator(table, name, merges ? DATA_MERGE_TYPE : mppi_operations[node->op].type, processor, start);
    for (int k = 0; k < 3; k++)
        if (operands[k] != NOBODY)
            link_from(table, operands[k], 0, MPP_DATA_LINK);
    if (!is_fed && table->starter != NOBODY)
        link_from(table, table->starter, table->starter_output, MPP_CONTROL_LINK);
    return added;
}

static const char *title_of(table_builder *table, const mppi_node *node, const mpp_program *program)
{
    if (node->op == MPP_SCANF)
        gni_text_printf(&table->scratch, "%s_in", program->inputs.items[node->detail].name);
    else if (node->op == MPP_PRINT && program->pieces.items[node->detail].name != NULL)
        gni_text_printf(&table->scratch, "%s_out", program->pieces.items[node->detail].name);
    else
        return node->op == MPPI_MERGE ? "a.o" : mpp_op_name(node->op);
    return keep_name(table);
}

static void add_node(table_builder *table, uint32_t index, const mpp_program *program)
{
    const mppi_plan *plan = table->plan;
    const mppi_node *node = &plan->graph->nodes.items[index];
    const mppi_job *job = &plan->jobs.items[plan->first_jobs[index]];
    int64_t start = plan->blocks[table->block].start + job->start;
    bool is_stored = node->op != MPP_PRINT && node->op != MPPI_MERGE;
    int variable = is_stored && node->name != NULL ? declare(table, node->name, VARIABLE_TYPE) : NOBODY;
    int result = table->results[index] =
        add_operation(table, node, title_of(table, node, program), job->processor + 1, start);
    if (!is_stored)
        return;
    start += node->op != MPP_SCANF ? plan->graph->machine->cycles[node->op] : 0;
    table->results[index] = add_operator(table, "=", mppi_operations[MPP_STORE].type, job->processor + 1, start);
    link_from(table, result, 0, MPP_DATA_LINK);
    if (variable != NOBODY)
        link_from(table, variable, 0, MPP_DECLARATION_LINK);
}

/* The jump waits for each operator of its block that nothing else there waits for. */
static void add_exit(table_builder *table, mpp_op op, int64_t start, uint32_t first_target, uint32_t second_target)
{
    int exit = table->exits[table->block] = add_operator(table, mpp_op_name(op), mppi_operations[op].type, 1, start);
    if (op == MPP_UPL)
        link_from(table, exit - 1, 0, MPP_DATA_LINK);
    for (int i = table->first_in_block; i < exit && !table->failed; i++)
        if (table->operators.items[i].consumer_count == 0)
            link_from(table, i, 0, MPP_CONTROL_LINK);
    if (exit == table->first_in_block && table->starter != NOBODY)
        link_from(table, table->starter, table->starter_output, MPP_CONTROL_LINK);
    if (table->failed)
        return;
    table->operators.items[exit].targets[0] = (int)first_target;
    table->operators.items[exit].targets[1] = (int)second_target;
    table->operators.items[table->first_in_block].label = (int)table->block;
}

static void open_block(table_builder *table)
{
    const mppi_block *blocks = table->plan->graph->blocks.items, *block = &blocks[table->block];
    table->first_in_block = (int)table->operators.count;
    if (block->arm == table->block) {
        table->starter = table->block > 0 ? table->exits[block->entry] : NOBODY;
        table->starter_output = block->entry + 1 != table->block;
        return;
    }
    table->starter = add_operator(table, "l.o", CONTROL_MERGE_TYPE, 1, table->plan->blocks[table->block].start);
    table->starter_output = 0;
    link_from(table, table->exits[blocks[block[-1].entry].otherwise - 1], 0, MPP_CONTROL_LINK);
    link_from(table, table->exits[table->block - 1], 0, MPP_CONTROL_LINK);
}

static void add_block(table_builder *table, const mpp_program *program)
{
    const mppi_plan *plan = table->plan;
    const mppi_block *block = &plan->graph->blocks.items[table->block];
    const int *cycles = plan->graph->machine->cycles;
    open_block(table);
    for (uint32_t node = block->first; node < block->end; node++)
        add_node(table, node, program);
    if (block->exit == MPPI_BRANCH) {
        int64_t end = plan->blocks[table->block].start + plan->blocks[table->block].length;
        add_operation(table, &block->test, mpp_op_name(block->test.op), 1, end);
        add_exit(table, MPP_UPL, end + cycles[block->test.op], table->block + 1, block->otherwise);
    } else if (block->exit == MPPI_END_OF_TASK) {
        add_exit(table, MPP_BP, plan->makespan - cycles[MPP_BP], table->block + 1, 0);
    } else {
        uint32_t join = plan->graph->blocks.items[block->entry].join;
        add_exit(table, MPP_BP, plan->blocks[join].start - cycles[MPP_BP], join, 0);
    }
}

static void add_stop(table_builder *table)
{
    int stop = add_operator(table, "stop", mppi_operations[MPP_STOP].type, 1, table->plan->makespan);
    link_from(table, stop - 1, 0, MPP_CONTROL_LINK);
    if (!table->failed)
        table->operators.items[stop].label = (int)table->block;
}

/* Each operator's entries stand together in both lists. */
static void list_links(table_builder *table, mpp_link *operands, mpp_link *consumers)
{
    mpp_operator *operators = table->operators.items;
    int end = 0;
    for (size_t i = 0; i < table->operators.count; i++) {
        end += operators[i].consumer_count;
        operators[i].first_consumer = operators[i].consumer_count > 0 ? end : NOBODY;
    }
    for (int i = (int)table->edges.count; i-- > 0;) {
        const edge *link = &table->edges.items[i];
        operands[i] = (mpp_link){operators[link->to].first_operand, link->from, link->output, link->input, link->type};
        operators[link->to].first_operand = i;
        int at = --operators[link->from].first_consumer;
        consumers[at] = (mpp_link){at + 1, link->to, link->input, link->output, link->type};
    }
    for (size_t i = 0; i < table->operators.count; i++)
        if (operators[i].consumer_count > 0)
            consumers[operators[i].first_consumer + operators[i].consumer_count - 1].next = NOBODY;
}

bool mppi_build_tables(const mppi_plan *plan, const mpp_program *program, gni_arena *memory, mpp_tables *tables)
{
    table_builder table = {.plan = plan, .memory = memory};
    table.results = gni_arena_alloc(memory, plan->graph->nodes.count + 1, sizeof *table.results);
    table.exits = gni_arena_alloc(memory, plan->graph->blocks.count, sizeof *table.exits);
    table.failed = memory->failed;
    for (; table.block < plan->graph->blocks.count && !table.failed; table.block++)
        add_block(&table, program);
    add_stop(&table);
    size_t links = table.edges.count, count = table.operators.count;
    mpp_link *lists = gni_arena_alloc(memory, 2 * links, sizeof *lists);
    if (!table.failed && lists != NULL) {
        list_links(&table, lists, lists + links);
        *tables = (mpp_tables){gni_arena_copy(memory, table.operators.items, count, sizeof(mpp_operator)), lists,
                               lists + links, count, links};
    }
    gni_map_release(&table.declared);
    free(table.operators.items);
    free(table.edges.items);
    free(table.scratch.items);
    return tables->operators != NULL;
}
