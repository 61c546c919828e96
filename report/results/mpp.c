/* Runs of timed programs in a report. */
#include <gnet/report/results.h>

#include "report/page/result.h"
#include "report/page/timeline.h"

#include <stdio.h>
#include <stdlib.h>

void gn_report_watch_mpp(gn_report *report, mpp_run *run)
{
    gni_timeline *timeline = gni_timeline_add(report, "processor", "cycles");
    if (timeline == NULL)
        return;
    timeline->first_number = 1;
    gni_timeline_follow(timeline, mpp_run_sim(run));
    gni_page_watch_machinery(report, mpp_run_sim(run));
}

static void add_details(gni_timeline *timeline, const mpp_result *result)
{
    char text[128];
    for (size_t i = 0; i < result->interval_count; i++) {
        const mpp_interval *row = &result->intervals[i];
        uint32_t rank = (uint32_t)row->processor - 1;
        uint32_t kind = row->activity == GN_COMPUTE ? GNI_DETAIL_COMPUTATION : GNI_DETAIL_COMMUNICATION;
        if (row->activity == GN_IDLE || !gni_timeline_wants(timeline, rank, rank, (double)row->start))
            continue;
        snprintf(text, sizeof text, "%s (row %d)", mpp_op_name(row->op), row->row);
        gni_timeline_add_detail(timeline, (gni_detail){kind, rank, rank, (double)row->start, (double)row->end, text});
    }
    for (size_t i = 0; i < result->message_count; i++) {
        const mpp_message *message = &result->messages[i];
        double end = (double)(message->receive_row >= 0 ? message->received : message->arrived);
        snprintf(text, sizeof text, "%.100s = %d", message->name, message->value);
        gni_timeline_add_detail(timeline, (gni_detail){GNI_DETAIL_MESSAGE, (uint32_t)message->from - 1,
                                                       (uint32_t)message->to - 1, (double)message->sent, end, text});
    }
}

/* Rows start at stated cycles, so the critical path is the chain of what ended last before each of them: a row of the
 * same processor, or the message that it receives. It is walked from the end. */
typedef struct walk {
    const mpp_result *result;
    int64_t longest_row;         /* Of those that are not idle. */
    const mpp_message *messages; /* A copy, in the order of compare_receives. */
} walk;

static const mpp_interval *previous_row(const walk *path, const mpp_interval *row)
{
    const mpp_interval *best = NULL;
    for (const mpp_interval *other = row; other > path->result->intervals;) {
        other--;
        if (best != NULL && other->start + path->longest_row <= best->end)
            break;
        if (other->processor == row->processor && other->activity != GN_IDLE && other->end <= row->start &&
            (best == NULL || other->end > best->end))
            best = other;
    }
    return best;
}

static int compare_receives(const void *first, const void *second)
{
    const mpp_message *a = first, *b = second;
    if (a->received != b->received)
        return a->received < b->received ? -1 : 1;
    return a->to != b->to ? a->to - b->to : a->receive_row - b->receive_row;
}

static const mpp_message *message_for(const walk *path, const mpp_interval *row)
{
    mpp_message key = {.to = row->processor, .receive_row = row->row, .received = row->start};
    return row->op == MPP_RECEIVE
               ? bsearch(&key, path->messages, path->result->message_count, sizeof key, compare_receives)
               : NULL;
}

static const mpp_interval *cause_of(const walk *path, const mpp_interval *row)
{
    const mpp_interval *previous = previous_row(path, row);
    const mpp_message *message = message_for(path, row);
    if (message == NULL || (previous != NULL && previous->end > message->arrived))
        return previous;
    while (row > path->result->intervals) {
        row--;
        if (row->processor == message->from && row->row == message->send_row && row->start == message->sent)
            return row;
    }
    return previous;
}

static void walk_path(gni_timeline *timeline, walk path, void (*visit)(gni_timeline *, gni_path_step))
{
    const mpp_result *result = path.result;
    const mpp_interval *last = NULL;
    for (size_t i = 0; i < result->interval_count; i++) {
        const mpp_interval *row = &result->intervals[i];
        if (row->activity != GN_IDLE && row->end - row->start > path.longest_row)
            path.longest_row = row->end - row->start;
        last = row->op == MPP_STOP ? row : last;
    }
    for (const mpp_interval *row = last; row != NULL; row = cause_of(&path, row))
        visit(timeline, (gni_path_step){(uint32_t)row->processor - 1, (double)row->start, (double)row->end});
}

static void add_path(gni_timeline *timeline, const mpp_result *result)
{
    mpp_message *messages = calloc(result->message_count + 1, sizeof *messages);
    if (messages == NULL) {
        timeline->failed = true;
        return;
    }
    for (size_t i = 0; i < result->message_count; i++)
        messages[i] = result->messages[i];
    qsort(messages, result->message_count, sizeof *messages, compare_receives);
    walk path = {result, .messages = messages};
    walk_path(timeline, path, gni_timeline_count_step);
    walk_path(timeline, path, gni_timeline_add_step);
    free(messages);
}

static void add_outputs(gn_report *report, const mpp_result *result)
{
    gn_report_add_table(report, "Outputs", "name|value|processor|cycle");
    for (size_t i = 0; i < result->output_count; i++) {
        gn_report_add_cell(report, "%s", result->outputs[i].name);
        gn_report_add_cell(report, "%d", result->outputs[i].value);
        gn_report_add_number_cell(report, result->outputs[i].processor);
        gn_report_add_number_cell(report, (double)result->outputs[i].time);
    }
}

void gn_report_add_mpp(gn_report *report, const mpp_result *result)
{
    gni_timeline *timeline = gni_timeline_find(report);
    if (timeline == NULL || !gni_timeline_reserve(timeline, result->load_count))
        return;
    if (result->interrupted)
        gn_report_add_alert(report, "The run was interrupted. This shows the rows that had started.");
    add_details(timeline, result);
    add_path(timeline, result);
    add_outputs(report, result);
    static const gni_shown shown[] = {
        {"makespan", "makespan", .unit = "cycles"},
        {"messages", "messages", .unit = NULL},
        {"processors", "Processors", .columns = "processor|load|rows|computing|communicating"},
        {0},
    };
    gni_result_view view = gni_page_view(report, shown);
    mpp_result_describe(result, &view.sink);
}
