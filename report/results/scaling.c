/* A cluster's curves: by the formulas, simulated, and simulated with overlap. */
#include <gnet/report/scaling.h>

#include "base/arena.h"
#include "base/number.h"
#include "report/page/result.h"

#include <math.h>

enum { ADVANTAGE, ITERATION, EXCHANGE, HIDDEN, CHARTS };
enum { FORMULA, SIMULATED, OVERLAPPED, CURVES };

static double plotted(const scaling_line *one, size_t chart, size_t curve)
{
    const scaling_row *row = &one->formulas;
    const scaling_simulation *run = &one->simulation;
    const double values[CURVES][CHARTS] = {
        [FORMULA] = {row->advantage, row->iteration, row->exchange, NAN},
        [SIMULATED] = {row->ideal / run->iteration, run->iteration, run->exchange, NAN},
        [OVERLAPPED] = {row->ideal / run->overlapped, run->overlapped, NAN, row->nodes > 1 ? run->degrees.mu : NAN},
    };
    return curve == FORMULA || one->simulated ? values[curve][chart] : NAN;
}

static void add_curves(gn_report *report, const scaling_table *table, gni_arena *arena)
{
    static const char *const charts[CHARTS] = {"advantage, T_id / T_it", "iteration, T_it (s)", "exchange, T_ex (s)",
                                               "mu"};
    static const char *const curves[CURVES] = {"formula", "simulation", "with overlap"};
    const char **sizes = gni_arena_alloc(arena, table->count, sizeof *sizes);
    double *value = gni_arena_alloc(arena, table->count * CHARTS * CURVES, sizeof *value);
    for (size_t i = 0; i < table->count && !arena->failed; i++)
        sizes[i] = gni_arena_string(arena, gni_format_number(table->lines[i].formulas.nodes).text);
    if (arena->failed)
        return;
    gn_series series[CHARTS];
    for (size_t chart = 0; chart < CHARTS; chart++) {
        series[chart] = (gn_series){charts[chart], value, NULL};
        for (size_t point = 0; point < table->count * CURVES; point++)
            *value++ = plotted(&table->lines[point / CURVES], chart, point % CURVES);
    }
    const gn_axis axes[] = {{"nodes", sizes, table->count}, {"source", curves, CURVES}};
    gn_report_add_curves(report, &(gn_curves){"By the size of the cluster",
                                              "The cluster beats one processor where its advantage is above 1.", axes,
                                              series, GNI_LENGTH(axes), CHARTS});
}

void gn_report_add_scaling(gn_report *report, const scaling_table *table)
{
    if (report == NULL)
        return;
    static const gni_shown shown[] = {
        {"n_low", "beats one processor from N", .unit = NULL},
        {"n_high", "to N", .unit = NULL},
        {"best_nodes", "best size", .unit = "nodes"},
        {0},
    };
    gni_result_view view = gni_page_view(report, shown);
    scaling_describe(&table->cluster, &view.sink);
    gni_arena arena = {0};
    add_curves(report, table, &arena);
    report->failed |= arena.failed;
    gni_arena_release(&arena);
}
