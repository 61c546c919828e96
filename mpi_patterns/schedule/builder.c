#include "mpi_patterns/schedule/builder.h"

#include "base/error.h"
#include "base/number.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

bool gnmpii_vfail_at(gnmpi_builder *builder, gn_status status, gn_origin origin, const char *format, va_list arguments)
{
    if (!gnmpii_failed(builder))
        gni_vfail_at(&builder->error, status, origin, format, arguments);
    return false;
}

bool gnmpii_fail(gnmpi_builder *builder, gn_status status, const char *format, ...)
{
    const gnmpii_sources *sources = &builder->schedule->sources;
    va_list arguments;
    va_start(arguments, format);
    gnmpii_vfail_at(builder, status, gnmpii_sources_origin(sources, sources->last), format, arguments);
    va_end(arguments);
    return false;
}

bool gnmpii_fail_memory(gnmpi_builder *builder)
{
    if (!gnmpii_failed(builder))
        gni_fail_memory(&builder->error);
    return false;
}

/* Growth costs no peak: large blocks are remapped rather than copied, and their unused part is never touched. */
bool gnmpii_make_room(gnmpi_builder *builder)
{
    if (gnmpii_failed(builder))
        return false;
    if (builder->ops.count > GNMPI_MAX_OPERATIONS)
        return gnmpii_fail(builder, GN_ERR_LIMIT, "a schedule may have at most %d operations", GNMPI_MAX_OPERATIONS);
    if (builder->edges.count + builder->dependencies.count > GNMPI_MAX_DEPENDENCIES)
        return gnmpii_fail(builder, GN_ERR_LIMIT, "a schedule may have at most %d dependencies",
                           GNMPI_MAX_DEPENDENCIES);
    if (!GNI_RESERVE(builder->ops, builder->ops.count + 1) ||
        !GNI_RESERVE(builder->dependencies, builder->dependencies.count + 1))
        return gnmpii_fail_memory(builder);
    /* So that the first item past a limit comes back here. */
    if (builder->ops.capacity > GNMPI_MAX_OPERATIONS)
        builder->ops.capacity = GNMPI_MAX_OPERATIONS + 1;
    if (builder->dependencies.capacity > GNMPI_MAX_DEPENDENCIES)
        builder->dependencies.capacity = GNMPI_MAX_DEPENDENCIES + 1;
    return true;
}

gnmpi_builder *gnmpi_builder_create(int ranks)
{
    gnmpi_builder *builder = calloc(1, sizeof *builder);
    gnmpi_schedule *schedule = calloc(1, sizeof *schedule);
    if (builder == NULL || schedule == NULL) {
        free(builder);
        free(schedule);
        return NULL;
    }
    builder->schedule = schedule;
    if (ranks < 1 || ranks > GNMPI_MAX_RANKS) {
        gnmpii_fail(builder, ranks < 1 ? GN_ERR_MODEL : GN_ERR_LIMIT,
                    "the number of ranks must be from 1 to %d, not %d", GNMPI_MAX_RANKS, ranks);
        return builder;
    }
    schedule->rank_count = (uint32_t)ranks;
    schedule->cpu_count = schedule->nic_count = 1;
    schedule->first_op = calloc((size_t)ranks + 1, sizeof *schedule->first_op);
    if (schedule->first_op == NULL)
        gnmpii_fail_memory(builder);
    return builder;
}

static void count_operation(gnmpi_schedule *schedule, const gnmpii_op *op)
{
    schedule->send_count += op->kind == GNMPI_SEND;
    if (GNI_LIKELY((op->peer | op->tag) >= 0 && (op->cpu | op->nic | op->in_flops) == 0))
        return;
    schedule->has_wildcards |= op->peer == GNMPI_ANY_SOURCE || op->tag == GNMPI_ANY_TAG;
    schedule->has_flops |= op->in_flops;
    if (op->cpu >= schedule->cpu_count)
        schedule->cpu_count = op->cpu + 1U;
    if (op->nic >= schedule->nic_count)
        schedule->nic_count = op->nic + 1U;
}

/* A stable counting sort of the rank's dependencies by prerequisite, while its operations are still in the cache. */
static void end_rank(gnmpi_builder *builder)
{
    if (!gnmpii_make_room(builder))
        return;
    if (!GNI_RESERVE(builder->edges, builder->edges.count + builder->dependencies.count + 1)) {
        gnmpii_fail_memory(builder);
        return;
    }
    gnmpii_op *ops = builder->ops.items;
    const gnmpii_dependency *dependencies = builder->dependencies.items;
    size_t link_count = builder->dependencies.count;

    bool all_forward = true;
    for (size_t i = 0; i < link_count; i++) {
        ops[dependencies[i].prerequisite].first_edge++;
        all_forward &= dependencies[i].prerequisite < gnmpii_edge_op(dependencies[i].dependant);
    }
    uint32_t end = (uint32_t)builder->edges.count;
    for (size_t op = builder->schedule->first_op[builder->rank]; op < builder->ops.count; op++) {
        end += ops[op].first_edge;
        ops[op].first_edge = end;
        count_operation(builder->schedule, &ops[op]);
    }
    ops[builder->ops.count] = (gnmpii_op){.first_edge = end};
    for (size_t i = link_count; i-- > 0;)
        builder->edges.items[--ops[dependencies[i].prerequisite].first_edge] = dependencies[i].dependant;
    builder->edges.count = end;

    if (!all_forward)
        gnmpii_refuse_cycles(builder);
    builder->dependencies.count = 0;
}

static void advance_to(gnmpi_builder *builder, uint32_t rank)
{
    end_rank(builder);
    while (builder->rank < rank && !gnmpii_failed(builder))
        builder->schedule->first_op[++builder->rank] = (uint32_t)builder->ops.count;
}

static bool usable(const gnmpi_builder *builder)
{
    return builder != NULL && !gnmpii_failed(builder);
}

bool gnmpii_check_range(gnmpi_builder *builder, const char *what, int value, int least, int most)
{
    return (value >= least && value <= most) ||
           gnmpii_fail(builder, GN_ERR_MODEL, "rank %u: %s %d is out of range (0 to %d)", builder->rank, what, value,
                       most);
}

void gnmpi_builder_begin_rank(gnmpi_builder *builder, int rank)
{
    if (!usable(builder) ||
        !gnmpii_check_range(builder, "the next rank", rank, 0, (int)builder->schedule->rank_count - 1))
        return;
    if ((uint32_t)rank < builder->rank)
        gnmpii_fail(builder, GN_ERR_ARGUMENT, "rank %d cannot follow rank %u: ranks are written in ascending order",
                    rank, builder->rank);
    else if ((uint32_t)rank > builder->rank)
        advance_to(builder, (uint32_t)rank);
}

static uint32_t word_for(gnmpii_sources *sources, const char *text, uint32_t likely)
{
    if (text == NULL)
        return 0;
    if (likely > 0 && strcmp(sources->words.items[likely - 1], text) == 0)
        return likely;
    return gnmpii_sources_word(sources, text, strlen(text));
}

static void note_source(gnmpi_builder *builder, uint32_t file, uint32_t line, const char *name)
{
    gnmpii_sources *sources = &builder->schedule->sources;
    gnmpii_packed_source packed = {.file = file, .line = line, .stem = word_for(sources, name, sources->last.stem)};
    if (packed.file == GNI_NOT_FOUND || packed.stem == GNI_NOT_FOUND ||
        !gnmpii_sources_note(sources, (uint32_t)builder->ops.count, packed))
        gnmpii_fail_memory(builder);
}

void gnmpi_builder_set_source(gnmpi_builder *builder, gn_origin origin, const char *name)
{
    if (!usable(builder))
        return;
    gnmpii_sources *sources = &builder->schedule->sources;
    note_source(builder, word_for(sources, origin.file, sources->last.file),
                origin.line > 0 ? (uint32_t)origin.line : 0, name);
}

void gnmpii_name_source(gnmpi_builder *builder, const char *name)
{
    gnmpii_packed_source last = builder->schedule->sources.last;
    note_source(builder, last.file, last.line, name);
}

static bool check_amount(gnmpi_builder *builder, const gnmpi_operation *operation)
{
    double amount = operation->amount;
    if (operation->kind == GNMPI_CALC)
        return (amount >= 0 && amount <= GNMPI_MAX_AMOUNT) ||
               gnmpii_fail(builder, GN_ERR_MODEL, "rank %u: a computation must be from 0 to 1e19, not %s",
                           builder->rank, gni_format_number(amount).text);
    double least = operation->kind == GNMPI_RECV ? GNMPI_ANY_SIZE : 0;
    return (amount >= least && amount <= (double)GNMPI_MAX_BYTES && amount == floor(amount)) ||
           gnmpii_fail(builder, GN_ERR_MODEL, "rank %u: a message must have from 0 to 2^53 whole bytes, not %s",
                       builder->rank, gni_format_number(amount).text);
}

bool gnmpii_check_operation(gnmpi_builder *builder, const gnmpi_operation *operation)
{
    if (!gnmpii_check_range(builder, "kind", (int)operation->kind, 0, GNMPI_CALC) ||
        !check_amount(builder, operation) || !gnmpii_check_range(builder, "cpu", operation->cpu, 0, GNMPI_MAX_UNIT))
        return false;
    return operation->kind == GNMPI_CALC ||
           (gnmpii_check_range(builder, "peer", operation->peer, operation->kind == GNMPI_RECV ? GNMPI_ANY_SOURCE : 0,
                               (int)builder->schedule->rank_count - 1) &&
            gnmpii_check_range(builder, "tag", operation->tag, GNMPI_ANY_TAG, INT32_MAX) &&
            gnmpii_check_range(builder, "context", operation->context, 0, GNMPI_MAX_CONTEXT) &&
            gnmpii_check_range(builder, "nic", operation->nic, 0, GNMPI_MAX_UNIT));
}

uint32_t gnmpi_builder_add(gnmpi_builder *builder, gnmpi_operation operation)
{
    if (!usable(builder) || !gnmpii_check_operation(builder, &operation))
        return 0;
    uint32_t number = (uint32_t)builder->ops.count;
    gnmpii_op *op = gnmpii_add(builder, operation.kind);
    op->amount = operation.amount;
    op->cpu = (uint8_t)operation.cpu;
    if (operation.kind == GNMPI_CALC) {
        op->in_flops = operation.in_flops;
    } else {
        op->peer = operation.peer;
        op->tag = operation.tag;
        op->context = (uint16_t)operation.context;
        op->nic = (uint8_t)operation.nic;
    }
    return number;
}

static bool check_own(gnmpi_builder *builder, uint32_t op)
{
    return (op >= builder->schedule->first_op[builder->rank] && op < builder->ops.count) ||
           gnmpii_fail(builder, GN_ERR_ARGUMENT, "rank %u has no operation %u", builder->rank, op);
}

void gnmpi_builder_require(gnmpi_builder *builder, uint32_t operation, uint32_t prerequisite, gnmpi_moment moment)
{
    if (usable(builder) && check_own(builder, operation) && check_own(builder, prerequisite))
        gnmpii_require(builder, operation, prerequisite, moment == GNMPI_STARTED ? GNMPI_STARTED : GNMPI_FINISHED);
}

gn_status gnmpi_builder_finish(gnmpi_builder *builder, gnmpi_schedule **out, gn_error *error)
{
    *out = NULL;
    if (builder == NULL)
        return gni_fail_memory(error);
    gnmpi_schedule *schedule = builder->schedule;
    advance_to(builder, schedule->rank_count);
    schedule->ops = builder->ops.items;
    schedule->op_count = (uint32_t)builder->ops.count;
    schedule->edges = builder->edges.items;
    schedule->edge_count = (uint32_t)builder->edges.count;

    gn_status status = builder->error.status;
    if (status == GN_OK) {
        *out = schedule;
    } else {
        gnmpi_schedule_destroy(schedule);
        if (error != NULL)
            *error = builder->error;
    }
    free(builder->dependencies.items);
    free(builder);
    return status;
}
