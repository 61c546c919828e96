/* What a sweep prints: the means at each point, with their confidence intervals. */
#include "base/suggest.h"
#include "cli/commands/sweep.h"
#include "cli/support/table.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_FAILURES_NAMED = 5 };

typedef GNI_ARRAY(size_t) metric_list;

static void warn_of_missing_metric(const gn_sweep *sweep, const char *name)
{
    gni_suggestion suggestion = {.wanted = name};
    for (size_t i = 0; i < gn_sweep_metric_count(sweep); i++)
        gni_suggest(&suggestion, gn_sweep_metric_name(sweep, i));
    fprintf(stderr, "gnrun: warning: no run recorded '%s'%s\n", name, suggestion.hint);
}

static bool shows_stuck_tokens(const gn_sweep *sweep, size_t metric)
{
    bool is_stuck = strcmp(gn_sweep_metric_name(sweep, metric), "stuck") == 0;
    for (size_t row = 0; is_stuck && row < gn_sweep_count(sweep).total; row++)
        if (gn_sweep_value(sweep, row, metric) > 0)
            return true;
    return false;
}

static metric_list choose_metrics(const cli_sweep_view *view)
{
    const gn_sweep *sweep = view->sweep;
    metric_list chosen = {0};
    for (size_t i = 0; i < view->shown.count; i++) {
        size_t metric = gn_sweep_find_metric(sweep, view->shown.items[i]);
        if (metric == SIZE_MAX)
            warn_of_missing_metric(sweep, view->shown.items[i]);
        else
            cli_require_memory(GNI_PUSH(chosen, metric));
    }
    if (chosen.count > 0)
        return chosen;
    bool has_room = gn_sweep_axis_count(sweep) == 0;
    for (const char *const *name = view->headline; *name != NULL && !has_room; name++) {
        size_t metric = gn_sweep_find_metric(sweep, *name);
        cli_require_memory(metric == SIZE_MAX || GNI_PUSH(chosen, metric));
    }
    for (size_t metric = 0; metric < gn_sweep_metric_count(sweep); metric++)
        if (has_room || shows_stuck_tokens(sweep, metric) ||
            strncmp(gn_sweep_metric_name(sweep, metric), "chars.", strlen("chars.")) == 0)
            cli_require_memory(GNI_PUSH(chosen, metric));
    return chosen;
}

static void add_estimate(cli_table *table, const cli_sweep_view *view, size_t point, size_t metric)
{
    gn_estimate estimate = gn_sweep_estimate(view->sweep, point, metric, view->confidence);
    cli_cell_number(table, estimate.mean);
    if (view->runs == 1)
        return;
    if (isnan(estimate.half_width))
        cli_cell(table, "%s", "");
    else
        cli_cell(table, estimate.half_width < 99.5 ? "+- %.2g" : "+- %.0f", estimate.half_width);
}

static void print_one_point(const cli_sweep_view *view, metric_list metrics)
{
    cli_table table = {.columns = view->runs > 1 ? "lrl" : "lr"};
    cli_headings(&table, view->runs > 1 ? "metric|mean| " : "metric|value");
    for (size_t i = 0; i < metrics.count; i++) {
        cli_cell(&table, "%s", gn_sweep_metric_name(view->sweep, metrics.items[i]));
        add_estimate(&table, view, 0, metrics.items[i]);
    }
    cli_table_print(&table);
}

static void add_heading(cli_table *table, gni_text *alignments, const char *heading, const char *alignment)
{
    cli_cell(table, "%s", heading);
    gni_text_add(alignments, alignment);
}

static void print_grid(const cli_sweep_view *view, metric_list metrics)
{
    const gn_sweep *sweep = view->sweep;
    cli_table table = {0};
    gni_text alignments = {0};
    for (size_t axis = 0; axis < gn_sweep_axis_count(sweep); axis++)
        add_heading(&table, &alignments, gn_sweep_axis(sweep, axis)->name, "l");
    add_heading(&table, &alignments, "runs", "r");
    for (size_t i = 0; i < metrics.count; i++) {
        add_heading(&table, &alignments, gn_sweep_metric_name(sweep, metrics.items[i]), "r");
        if (view->runs > 1)
            add_heading(&table, &alignments, "", "l");
    }
    cli_require_memory(!alignments.failed);
    table.columns = alignments.items;

    for (size_t point = 0; point < gn_sweep_point_count(sweep); point++) {
        gn_sweep_tally tally = gn_sweep_count_at(sweep, point);
        if (tally.finished == 0)
            continue;
        for (size_t axis = 0; axis < gn_sweep_axis_count(sweep); axis++)
            cli_cell(&table, "%s", gn_sweep_point_value(sweep, point, axis));
        cli_cell_count(&table, tally.finished - tally.failed);
        for (size_t i = 0; i < metrics.count; i++)
            add_estimate(&table, view, point, metrics.items[i]);
    }
    cli_table_print(&table);
    free(alignments.items);
}

static void print_tally(const cli_sweep_view *view, gn_sweep_tally tally)
{
    if (tally.finished < tally.total)
        printf("Interrupted after %zu of ", tally.finished);
    printf("%zu run%s", tally.total, cli_plural(tally.total));
    if (tally.failed > 0)
        printf(", %zu failed", tally.failed);
    if (tally.resumed > 0)
        printf(", %zu from before", tally.resumed);
    if (view->output != NULL)
        printf("; the rows are in %s%s", view->output,
               tally.finished < tally.total ? ", and the same command goes on" : "");
    puts(".");
}

void cli_sweep_print(const cli_sweep_view *view)
{
    gn_sweep_tally tally = gn_sweep_count(view->sweep);
    if (tally.finished > tally.failed) {
        metric_list metrics = choose_metrics(view);
        (gn_sweep_axis_count(view->sweep) == 0 ? print_one_point : print_grid)(view, metrics);
        free(metrics.items);
        if (view->runs > 1)
            printf("\nMeans, with %s%% confidence intervals.\n", cli_round(100 * view->confidence).text);
        else
            puts("\nOne run at each point; --runs N gives confidence intervals.");
    }
    print_tally(view, tally);
}

void cli_sweep_report_failures(const cli_sweep_view *view)
{
    const gn_sweep *sweep = view->sweep;
    size_t failed = gn_sweep_count(sweep).failed, named = 0;
    fflush(stdout);
    for (size_t index = 0; named < failed && named < MOST_FAILURES_NAMED; index++) {
        gn_sweep_row row = gn_sweep_get_row(sweep, index);
        if (row.failure == NULL)
            continue;
        fprintf(stderr, "%s\n  in run %zu, with ", row.failure, index % view->runs + 1);
        for (size_t axis = 0; axis < gn_sweep_axis_count(sweep); axis++)
            fprintf(stderr, "%s%s=%s", axis > 0 ? "," : "--set ", gn_sweep_axis(sweep, axis)->name,
                    gn_sweep_point_value(sweep, index / view->runs, axis));
        fprintf(stderr, "%s--seed %llu\n", gn_sweep_axis_count(sweep) > 0 ? " " : "", (unsigned long long)row.seed);
        named++;
    }
    if (named < failed)
        fprintf(stderr, "%zu more run%s failed.\n", failed - named, cli_plural(failed - named));
}
