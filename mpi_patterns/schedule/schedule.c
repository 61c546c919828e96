#include "mpi_patterns/schedule/schedule.h"

#include "base/number.h"
#include "mpi_patterns/schedule/spelling.h"

#include <stdlib.h>

_Static_assert(sizeof(gnmpii_op) == 24, "schedules hold millions of operations");

void gnmpi_schedule_destroy(gnmpi_schedule *schedule)
{
    if (schedule == NULL)
        return;
    free(schedule->first_op);
    free(schedule->ops);
    free(schedule->edges);
    free(schedule->unseen_work);
    gnmpii_sources_release(&schedule->sources);
    free(schedule);
}

int gnmpi_schedule_ranks(const gnmpi_schedule *schedule)
{
    return (int)schedule->rank_count;
}

uint32_t gnmpi_schedule_operations(const gnmpi_schedule *schedule)
{
    return schedule->op_count;
}

uint32_t gnmpi_schedule_messages(const gnmpi_schedule *schedule)
{
    return schedule->send_count;
}

const char *gnmpi_schedule_library(const gnmpi_schedule *schedule)
{
    return schedule->library;
}

double gnmpi_schedule_recorded_time(const gnmpi_schedule *schedule)
{
    return schedule->recorded_time;
}

uint32_t gnmpi_schedule_first(const gnmpi_schedule *schedule, int rank)
{
    return schedule->first_op[rank];
}

gnmpi_operation gnmpi_schedule_operation(const gnmpi_schedule *schedule, uint32_t operation)
{
    const gnmpii_op *op = &schedule->ops[operation];
    return (gnmpi_operation){.kind = op->kind,
                             .amount = op->amount,
                             .in_flops = op->in_flops,
                             .peer = op->peer,
                             .tag = op->tag,
                             .context = op->context,
                             .cpu = op->cpu,
                             .nic = op->nic};
}

int gnmpi_schedule_rank_of(const gnmpi_schedule *schedule, uint32_t operation)
{
    uint32_t low = 0, high = schedule->rank_count;
    while (high - low > 1) {
        uint32_t middle = low + (high - low) / 2;
        if (schedule->first_op[middle] <= operation)
            low = middle;
        else
            high = middle;
    }
    return (int)low;
}

gnmpi_source gnmpi_schedule_source(const gnmpi_schedule *schedule, uint32_t operation)
{
    return gnmpii_sources_spell(&schedule->sources, gnmpii_sources_find(&schedule->sources, operation));
}

static char *spell_option(char *out, const char *name, int value)
{
    return value == 0 ? out : gnmpii_spell_integer(stpcpy(out, name), value);
}

char *gnmpii_spell_op(char *out, const gnmpii_op *op)
{
    if (op->kind == GNMPI_CALC) {
        out = stpcpy(stpcpy(out, "calc "), gni_format_number(op->amount).text);
        out = stpcpy(out, op->in_flops ? " flops" : "");
    } else {
        out = stpcpy(out, op->kind == GNMPI_SEND ? "send " : "recv ");
        out = op->amount < 0 ? stpcpy(out, "any") : stpcpy(gnmpii_spell_integer(out, (int64_t)op->amount), "b");
        out = gnmpii_spell_integer(stpcpy(out, op->kind == GNMPI_SEND ? " to " : " from "), op->peer);
        out = gnmpii_spell_integer(stpcpy(out, " tag "), op->tag == GNMPI_ANY_TAG ? INT64_C(-1) : (uint32_t)op->tag);
    }
    out = spell_option(out, " cpu ", op->cpu);
    out = spell_option(out, " nic ", op->nic);
    return spell_option(out, " context ", op->context);
}

gnmpi_description gnmpi_schedule_describe(const gnmpi_schedule *schedule, uint32_t operation)
{
    gnmpi_description description;
    gnmpi_source source = gnmpi_schedule_source(schedule, operation);
    _Static_assert(sizeof source.name + 2 + GNMPII_LONGEST_OP <= sizeof description.text, "a description fits");
    char *out = stpcpy(stpcpy(description.text, source.name), source.name[0] != '\0' ? ": " : "");
    *gnmpii_spell_op(out, &schedule->ops[operation]) = '\0';
    return description;
}
