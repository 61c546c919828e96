/* The results of a sweep. */
#include "base/describe.h"
#include "base/number.h"
#include "gn/experiment/state.h"

gn_sweep_tally gn_sweep_count_at(const gn_sweep *sweep, size_t point)
{
    gn_sweep_tally tally = {.total = point < sweep->point_count ? sweep->options.runs : 0};
    for (size_t run = 0; sweep->rows != NULL && run < tally.total; run++) {
        const gni_row *row = sweep->rows[point * tally.total + run];
        tally.finished += row != NULL;
        tally.failed += row != NULL && row->failure != NULL;
    }
    return tally;
}

static void put_params(gn_sink *sink, const gn_sweep *sweep, size_t point)
{
    gni_open_record(sink, "params");
    for (size_t axis = 0; axis < sweep->axis_count; axis++) {
        const char *name = sweep->axes[axis].public.name, *value = gn_sweep_point_value(sweep, point, axis);
        double number;
        if (gni_parse_number(value, &number) && isfinite(number))
            gni_put_number(sink, name, number);
        else
            gni_put_text(sink, name, value);
    }
    gni_put_end(sink);
}

static void put_estimate(gn_sink *sink, const char *name, gn_estimate estimate)
{
    gni_open_record(sink, name);
    gni_put_count(sink, "count", (int64_t)estimate.count);
    gni_put_number(sink, "mean", estimate.mean);
    gni_put_number(sink, "deviation", estimate.deviation);
    gni_put_number(sink, "low", estimate.mean - estimate.half_width);
    gni_put_number(sink, "high", estimate.mean + estimate.half_width);
    gni_put_end(sink);
}

static void put_tally(gn_sink *sink, gn_sweep_tally tally)
{
    gni_put_count(sink, "finished", (int64_t)tally.finished);
    gni_put_count(sink, "failed", (int64_t)tally.failed);
}

void gn_sweep_describe(const gn_sweep *sweep, double confidence, gn_sink *sink)
{
    gni_put_count(sink, "runs", (int64_t)sweep->tally.total);
    put_tally(sink, sweep->tally);
    gni_put_count(sink, "resumed", (int64_t)sweep->tally.resumed);
    gni_put_truth(sink, "interrupted", sweep->tally.finished < sweep->tally.total);
    gni_put_number(sink, "confidence", confidence);
    gni_open_list(sink, "points");
    for (size_t point = 0; point < sweep->point_count; point++) {
        gni_open_record(sink, NULL);
        put_params(sink, sweep, point);
        put_tally(sink, gn_sweep_count_at(sweep, point));
        gni_open_record(sink, "metrics");
        for (size_t metric = 0; metric < sweep->columns.count; metric++)
            put_estimate(sink, gn_sweep_metric_name(sweep, metric),
                         gn_sweep_estimate(sweep, point, metric, confidence));
        gni_put_end(sink);
        gni_put_end(sink);
    }
    gni_put_end(sink);
}
