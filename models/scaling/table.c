/* A cluster at several sizes, and its description. */
#include "base/describe.h"
#include "base/error.h"

#include <gnet/scaling.h>

#include <math.h>
#include <stdlib.h>

gn_status scaling_table_create(const scaling_cluster *cluster, const double *sizes, size_t count, scaling_table **out,
                               gn_error *error)
{
    *out = NULL;
    gn_status status = scaling_check(cluster, error);
    for (size_t i = 0; i < count && status == GN_OK; i++)
        if (!(sizes[i] >= 1 && isfinite(sizes[i])))
            status = gni_fail(error, GN_ERR_ARGUMENT, "the number of nodes must be at least 1");
    if (status != GN_OK)
        return status;
    double chosen[SCALING_MAX_SIZES];
    if (count == 0) {
        count = scaling_choose_sizes(cluster, chosen);
        sizes = chosen;
    }
    scaling_table *table = calloc(1, sizeof *table + count * sizeof *table->lines);
    if (table == NULL)
        return gni_fail_memory(error);
    *table = (scaling_table){*cluster, (scaling_line *)(table + 1), .count = count};
    for (size_t i = 0; i < count; i++)
        table->lines[i].formulas = scaling_row_at(cluster, sizes[i]);
    *out = table;
    return GN_OK;
}

void scaling_table_destroy(scaling_table *table)
{
    free(table);
}

gn_status scaling_table_simulate(scaling_table *table, const gn_sim_options *options, gn_error *error)
{
    for (scaling_line *line = table->lines; line < table->lines + table->count; line++) {
        gn_error reason = {GN_ERR_LIMIT, "the run was interrupted"};
        gn_status status = scaling_simulate(&table->cluster, line->formulas.nodes, options, &line->simulation, &reason);
        if (status != GN_OK && status != GN_ERR_LIMIT)
            return gni_fail(error, status, "%s", reason.message);
        line->simulated = status == GN_OK && !line->simulation.interrupted;
        if (!line->simulated && table->omission.status == GN_OK)
            table->omission = reason;
        if (line->simulation.interrupted)
            break;
    }
    return GN_OK;
}

static void put_simulation(const scaling_simulation *run, gn_sink *sink)
{
    gni_open_record(sink, "simulated");
    gni_put_number(sink, "t_ex", run->exchange);
    gni_put_number(sink, "t_it", run->iteration);
    gni_put_number(sink, "t_overlapped", run->overlapped);
    gni_put_number(sink, "mu", run->degrees.mu);
    gni_put_number(sink, "nu", run->degrees.nu);
    gni_put_number(sink, "pi", run->degrees.pi);
    gni_put_end(sink);
}

void scaling_table_describe(const scaling_table *table, gn_sink *sink)
{
    scaling_describe(&table->cluster, sink);
    gni_open_list(sink, "rows");
    for (const scaling_line *line = table->lines; line < table->lines + table->count; line++) {
        gni_open_record(sink, NULL);
        gni_put_number(sink, "n", line->formulas.nodes);
        gni_put_number(sink, "s", line->formulas.volume);
        gni_put_number(sink, "t_ex", line->formulas.exchange);
        gni_put_number(sink, "t_it", line->formulas.iteration);
        gni_put_number(sink, "t_id", line->formulas.ideal);
        gni_put_number(sink, "advantage", line->formulas.advantage);
        if (line->simulated)
            put_simulation(&line->simulation, sink);
        else
            gni_put_text(sink, "simulated", NULL);
        gni_put_end(sink);
    }
    gni_put_end(sink);
}
