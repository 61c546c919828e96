#include "models/par/mapping.h"

#include "base/error.h"
#include "base/map.h"

#include <math.h>
#include <stdlib.h>

typedef struct pending_write {
    int32_t index, thread;
    pari_address result;
} pending_write;

typedef struct mapper {
    pari_mapping *mapping;
    uint32_t turn, statement;
    size_t step_count;
    gn_status status;
    gni_map copies;   /* From a value and a processor that was sent it, to its cell there. */
    gni_arena arena;  /* For its keys, and the next two. */
    int32_t *indices; /* These two are of one thread's reads. */
    uint32_t *cells;
    GNI_ARRAY(pending_write) writes;
} mapper;

static void require_memory(mapper *in, bool succeeded)
{
    in->status = succeeded ? in->status : GN_ERR_MEMORY;
}

static uint32_t block_of(const pari_mapping *mapping, int64_t index, int64_t length)
{
    int64_t processors = mapping->options.processors;
    return index > 0 ? (uint32_t)(index / ((length + processors - 1) / processors)) : 0;
}

static void distribute(mapper *in, const pari_array *array)
{
    for (int32_t index = 0; index < array->length && in->status == GN_OK; index++) {
        uint32_t owner = block_of(in->mapping, index, array->length);
        pari_processor *processor = &in->mapping->processors[owner];
        pari_address home = {owner, processor->first_step_cell++};
        in->mapping->elements[array->first + index] = (pari_element){home, home, .writer = PAR_INITIAL};
        require_memory(in, GNI_PUSH(processor->memory, array->initial[index]));
    }
}

/* Gives the address of its result. */
static pari_address add_step(mapper *in, uint32_t where, pari_step step, const uint32_t *operands, size_t count)
{
    pari_processor *processor = &in->mapping->processors[where];
    step.first_operand = (uint32_t)processor->operands.count;
    require_memory(in, GNI_PUSH(processor->steps, step) && GNI_PUSH(processor->memory, 0));
    for (size_t i = 0; i < count; i++)
        require_memory(in, GNI_PUSH(processor->operands, operands[i]));
    if (step.kind != PARI_JOIN && ++in->step_count > PAR_MAX_OPERATIONS)
        in->status = GN_ERR_LIMIT;
    return (pari_address){where, (uint32_t)processor->memory.count - 1};
}

/* The cell in which a processor will have an element's value, after a message unless it has been sent one. */
static uint32_t bring(mapper *in, const pari_array *array, int32_t index, uint32_t to, bool for_dummy)
{
    pari_mapping *mapping = in->mapping;
    const pari_element *element = &mapping->elements[array->first + index];
    pari_address source = mapping->options.inexact && !for_dummy ? element->home : element->latest;
    if (source.processor == to)
        return source.cell;
    const uint32_t key[] = {source.processor, source.cell, to};
    uint32_t cell = gni_map_find(&in->copies, (const char *)key, sizeof key);
    if (cell != GNI_NOT_FOUND)
        return cell;

    uint32_t number = (uint32_t)mapping->messages.count;
    add_step(in, source.processor, (pari_step){PARI_SEND, .subject = number}, &source.cell, 1);
    cell = add_step(in, to, (pari_step){PARI_RECEIVE, .subject = number}, NULL, 0).cell;
    par_message message = {.from = (int)source.processor,
                           .to = (int)to,
                           .array = array->number,
                           .index = (uint32_t)index,
                           .statement = in->statement,
                           .for_dummy = for_dummy,
                           .writer = element->writer,
                           .thread = element->thread,
                           .sent = NAN,
                           .received = NAN};
    const char *kept_key = gni_arena_copy(&in->arena, key, 1, sizeof key);
    require_memory(in, kept_key != NULL && gni_map_set(&in->copies, kept_key, sizeof key, cell) &&
                           GNI_PUSH(mapping->messages, message));
    return cell;
}

/* Threads that stay where they are have the blocks of the longest array that their statement names. */
static int64_t thread_span(const pari_assignment *assignment)
{
    int64_t span = assignment->target->array->length;
    for (uint32_t read = 0; read < assignment->read_count; read++)
        span = assignment->reads[read]->array->length > span ? assignment->reads[read]->array->length : span;
    return assignment->threads.high >= span ? assignment->threads.high + INT64_C(1) : span;
}

static void take_turn(mapper *in, uint32_t where)
{
    pari_processor *processor = &in->mapping->processors[where];
    if (processor->turn != 0 && processor->turn != in->turn)
        add_step(in, where, (pari_step){.kind = PARI_JOIN}, NULL, 0);
    processor->turn = in->turn;
}

static void map_reads(mapper *in, const pari_assignment *assignment)
{
    int64_t span = thread_span(assignment);
    pari_footprint at = {assignment, in->indices, .visited = 0};
    for (in->writes.count = 0; in->status == GN_OK && pari_next_thread(&at);) {
        uint32_t where = assignment->rule == PAR_DUMMY
                             ? block_of(in->mapping, at.scope.thread, span)
                             : block_of(in->mapping, at.target, assignment->target->array->length);
        for (uint32_t read = 0; read < assignment->read_count; read++)
            in->cells[read] = at.reads[read] >= 0
                                  ? bring(in, assignment->reads[read]->array, at.reads[read], where, false)
                                  : PARI_NO_CELL;
        take_turn(in, where);
        pari_step step = {PARI_COMPUTE, in->statement, .thread = at.scope.thread};
        pari_address result = add_step(in, where, step, in->cells, assignment->read_count);
        require_memory(in, GNI_PUSH(in->writes, (pending_write){at.target, at.scope.thread, result}));
    }
}

/* In the order of their threads, so that the highest wins. */
static void map_writes(mapper *in, const pari_array *array)
{
    for (size_t i = 0; i < in->writes.count && in->status == GN_OK; i++) {
        pending_write write = in->writes.items[i];
        pari_element *element = &in->mapping->elements[array->first + write.index];
        *element = (pari_element){write.result, element->home, (int32_t)in->statement, write.thread};
        if (write.result.processor == element->home.processor || !in->mapping->options.no_dummy)
            element->home.cell = bring(in, array, write.index, element->home.processor, true);
    }
}

static void map_program(mapper *in)
{
    const par_program *program = in->mapping->program;
    for (size_t i = 0; i < program->arrays.count; i++)
        distribute(in, program->arrays.items[i]);
    for (size_t i = 0; i < program->order.count && in->status == GN_OK; i++) {
        in->turn++;
        in->statement = program->order.items[i];
        map_reads(in, &program->assignments.items[in->statement]);
        map_writes(in, program->assignments.items[in->statement].target->array);
    }
}

gn_status pari_map(pari_mapping *mapping, gn_error *error)
{
    const par_program *program = mapping->program;
    mapping->processors = calloc((size_t)mapping->options.processors, sizeof *mapping->processors);
    mapping->elements = calloc(program->element_count, sizeof *mapping->elements);
    mapper in = {.mapping = mapping};
    in.indices = gni_arena_alloc(&in.arena, program->most_reads + 1, sizeof *in.indices);
    in.cells = gni_arena_alloc(&in.arena, program->most_reads + 1, sizeof *in.cells);
    if (mapping->processors && mapping->elements && in.indices && in.cells)
        map_program(&in);
    else
        in.status = GN_ERR_MEMORY;
    gni_map_release(&in.copies);
    gni_arena_release(&in.arena);
    free(in.writes.items);
    if (in.status == GN_ERR_LIMIT)
        return gni_fail_at(error, in.status, (gn_origin){program->file, program->statements[in.statement].line},
                           "the assignments, sends and receives are more than the limit of %d", PAR_MAX_OPERATIONS);
    return in.status == GN_OK ? GN_OK : gni_fail_memory(error);
}

void pari_mapping_release(pari_mapping *mapping)
{
    for (int i = 0; mapping->processors != NULL && i < mapping->options.processors; i++) {
        free(mapping->processors[i].steps.items);
        free(mapping->processors[i].operands.items);
        free(mapping->processors[i].memory.items);
    }
    free(mapping->processors);
    free(mapping->elements);
    free(mapping->messages.items);
}
