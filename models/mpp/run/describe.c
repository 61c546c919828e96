#include "base/describe.h"

#include <gnet/mpp/run.h>

static void put_loads(const mpp_result *result, gn_sink *sink)
{
    gni_open_list(sink, "processors");
    for (size_t i = 0; i < result->load_count; i++) {
        const mpp_load *load = &result->loads[i];
        gni_open_record(sink, NULL);
        gni_put_count(sink, "processor", (int64_t)i + 1);
        gni_put_number(sink, "load", load->load);
        gni_put_count(sink, "rows", load->rows);
        gni_put_count(sink, "computing", load->computing);
        gni_put_count(sink, "communicating", load->communicating);
        ifs_times_describe(load->overlap, sink);
        gni_put_end(sink);
    }
    gni_put_end(sink);
}

void mpp_result_describe(const mpp_result *result, gn_sink *sink)
{
    gni_put_truth(sink, "interrupted", result->interrupted);
    gni_put_count(sink, "makespan", result->makespan);
    gni_open_record(sink, "outputs");
    for (size_t i = 0; i < result->output_count; i++)
        gni_put_count(sink, result->outputs[i].name, result->outputs[i].value);
    gni_put_end(sink);
    gni_put_text(sink, "printed", result->printed);
    gni_put_count(sink, "messages", (int64_t)result->message_count);
    gni_open_record(sink, "overlap");
    ifs_times_describe(result->overlap, sink);
    gni_put_end(sink);
    put_loads(result, sink);
}

void mpp_rows_describe(const mpp_result *result, gn_sink *sink)
{
    gni_open_list(sink, "rows");
    for (size_t i = 0; i < result->interval_count; i++) {
        const mpp_interval *interval = &result->intervals[i];
        gni_open_record(sink, NULL);
        gni_put_count(sink, "processor", interval->processor);
        gni_put_count(sink, "row", interval->row);
        gni_put_text(sink, "op", mpp_op_name(interval->op));
        gni_put_count(sink, "start", interval->start);
        gni_put_count(sink, "end", interval->end);
        gni_put_end(sink);
    }
    gni_put_end(sink);
}
