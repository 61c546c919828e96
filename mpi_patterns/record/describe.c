/* Recordings, their overlap and calibrations as results, and what a recording lacks. */
#include "base/describe.h"
#include "base/problems.h"
#include "mpi_patterns/collectives/choice.h"
#include "mpi_patterns/record/recording.h"

#include <gnet/mpi/launch.h>

#include <inttypes.h>
#include <stdlib.h>

static void put_tally(const gnmpi_tally *tally, gn_sink *sink)
{
    gni_put_count(sink, "calls", (int64_t)tally->calls);
    gni_put_count(sink, "messages", (int64_t)tally->messages);
    gni_put_count(sink, "bytes", (int64_t)tally->bytes);
    gni_put_count(sink, "collectives", (int64_t)tally->collectives);
    gni_put_number(sink, "time_in_mpi", tally->time_inside);
}

static void put_site(const gnmpi_call_site *site, gn_sink *sink)
{
    gni_put_text(sink, "function", site->function);
    gni_put_text(sink, "file", site->origin.file);
    gni_put_count(sink, "line", site->origin.line);
    gni_put_text(sink, "routine", site->routine != NULL ? site->routine : "");
    gni_put_text(sink, "caller_file", site->caller.file != NULL ? site->caller.file : "");
    gni_put_count(sink, "caller_line", site->caller.line);
}

static void put_unfinished_calls(const gnmpi_recording *recording, gn_sink *sink)
{
    gni_open_list(sink, "unfinished");
    for (size_t i = 0; i < recording->unfinished.count; i++) {
        const gnmpi_unfinished_call *call = &recording->unfinished.items[i];
        gni_open_record(sink, NULL);
        gni_put_count(sink, "rank", call->rank);
        gni_put_count(sink, "thread", call->thread);
        gni_put_truth(sink, "returned", call->returned);
        put_site(&recording->sites.items[call->site], sink);
        gni_put_end(sink);
    }
    gni_put_end(sink);
}

void gnmpi_recording_describe(const gnmpi_recording *recording, gn_sink *sink)
{
    const gnmpi_recorded_run *run = &recording->run;
    gni_put_number(sink, "time", run->time);
    gni_put_text(sink, "library", gnmpii_library_name(recording->library));
    put_tally(&run->tally, sink);
    gni_put_truth(sink, "complete", run->finished_ranks == run->ranks);
    gni_put_count(sink, "unmatched", (int64_t)run->unmatched);
    gni_open_record(sink, "unmodelled");
    for (size_t i = 0; i < recording->unmodelled.count; i++)
        gni_put_count(sink, recording->unmodelled.items[i].function, (int64_t)recording->unmodelled.items[i].calls);
    gni_put_end(sink);
    put_unfinished_calls(recording, sink);
}

void gnmpi_record_describe(const gnmpi_recording *recording, int exit_status, gn_sink *sink)
{
    gni_put_count(sink, "exit_status", exit_status);
    gnmpi_recording_describe(recording, sink);
}

static void put_ranks(const gnmpi_recorded_overlap *overlap, gn_sink *sink)
{
    gni_open_table(sink, "ranks");
    for (int rank = 0; rank < overlap->recording->run.ranks; rank++) {
        const gnmpi_recorded_rank *facts = &overlap->recording->ranks[rank].facts;
        gni_open_record(sink, NULL);
        gni_put_count(sink, "rank", rank);
        ifs_times_describe(overlap->ranks[rank], sink);
        gni_put_number(sink, "time", facts->time);
        gni_put_count(sink, "threads", facts->threads);
        gni_put_count(sink, "unseen_work", facts->unseen_work);
        put_tally(&facts->tally, sink);
        gni_put_end(sink);
    }
    gni_put_end(sink);
}

static void put_sites(const gnmpi_recorded_overlap *overlap, gn_sink *sink)
{
    gni_open_list(sink, "sites");
    for (size_t i = 0; i < overlap->recording->sites.count; i++) {
        const gnmpi_call_site *site = &overlap->recording->sites.items[overlap->site_order[i]];
        gni_open_record(sink, NULL);
        put_site(site, sink);
        ifs_times_describe(overlap->sites[overlap->site_order[i]], sink);
        put_tally(&site->tally, sink);
        gni_put_end(sink);
    }
    gni_put_end(sink);
}

void gnmpi_recorded_overlap_describe(const gnmpi_recorded_overlap *overlap, gn_sink *sink)
{
    ifs_times_describe(overlap->times, sink);
    gni_put_truth(sink, "no_communication", ifs_communication(overlap->times) == 0);
    gni_put_text(sink, "machine", overlap->machine_name);
    gnmpi_recording_describe(overlap->recording, sink);
    put_ranks(overlap, sink);
    put_sites(overlap, sink);
}

void gnmpi_calibration_describe(const gnmpi_calibrated *calibrated, gn_sink *sink)
{
    const gnmpi_calibration *measured = &calibrated->measured;
    gni_put_number(sink, "eager_limit", measured->eager_limit);
    gni_put_text(sink, "progress", gnmpi_progress_name(measured->progress));
    gni_put_number(sink, "cpu_share", measured->cpu_share);
    gni_open_table(sink, "sizes");
    for (const gnmpi_timing *at = measured->timings; at < measured->timings + measured->count; at++) {
        gni_open_record(sink, NULL);
        gni_put_count(sink, "bytes", (int64_t)at->bytes);
        gni_put_number(sink, "one_way", at->one_way);
        gni_put_number(sink, "exchange", at->exchange);
        for (gnmpi_parameter parameter = 0; parameter < GNMPI_EAGER_LIMIT; parameter++)
            gni_put_number(sink, gnmpi_parameter_name(parameter),
                           gnmpi_machine_value(&calibrated->machine, parameter, at->bytes, false));
        gni_put_end(sink);
    }
    gni_put_end(sink);
}

/* Neighbouring ranks that were in the same call share a line. */
static void warn_of_unfinished_calls(const gnmpi_recording *recording, gni_problems *warnings)
{
    enum { MOST_LINES = 10 };
    const gnmpi_unfinished_call *calls = recording->unfinished.items;
    gn_origin origin = {.file = recording->folder};
    size_t first = 0, count = recording->unfinished.count;
    for (size_t lines = 0, end = 1; first < count && lines < MOST_LINES; lines++, first = end++) {
        while (end < count && calls[end].site == calls[first].site && calls[end].returned == calls[first].returned &&
               calls[end].rank <= calls[end - 1].rank + 1)
            end++;
        const gnmpi_call_site *site = &recording->sites.items[calls[first].site];
        int low = calls[first].rank, high = calls[end - 1].rank;
        const char *state = calls[first].returned ? "had got past" : low == high ? "was in" : "were in";
        if (low == high)
            gni_report(warnings, GN_WARNING, origin, "rank %d %s %s at %s", low, state, site->function,
                       gnmpi_call_site_place(site).text);
        else
            gni_report(warnings, GN_WARNING, origin, "ranks %d %s %d %s %s at %s", low, high == low + 1 ? "and" : "to",
                       high, state, site->function, gnmpi_call_site_place(site).text);
    }
    if (first < count)
        gni_report(warnings, GN_WARNING, origin, "and %zu more; 'unfinished' in gnrun overlap --json lists all",
                   count - first);
}

void gnmpi_recording_warn(const gnmpi_recording *recording, gn_reporter reporter)
{
    gni_problems warnings = {.reporter = reporter};
    gn_origin origin = {.file = recording->folder};
    const gnmpi_recorded_run *run = &recording->run;
    if (run->finished_ranks < run->ranks)
        gni_report(&warnings, GN_WARNING, origin,
                   "%d of %d ranks did not reach MPI_Finalize, and are read as far as they got",
                   run->ranks - run->finished_ranks, run->ranks);
    warn_of_unfinished_calls(recording, &warnings);
    if (run->unmatched > 0)
        gni_report(&warnings, GN_WARNING, origin,
                   "sends, receives and collectives without a partner, whose time is uncertain: %" PRIu64,
                   run->unmatched);
    if (run->ranks_with_unseen_work > 0)
        gni_report(
            &warnings, GN_WARNING, origin,
            "%d of %d ranks had several threads, whose work cannot all be seen: what is not hidden there is uncertain",
            run->ranks_with_unseen_work, run->ranks);
    gni_text calls = {0};
    for (size_t i = 0; i < recording->unmodelled.count; i++)
        gni_text_printf(&calls, "%s %s (%" PRIu64 ")", i > 0 ? "," : "", recording->unmodelled.items[i].function,
                        recording->unmodelled.items[i].calls);
    if (recording->unmodelled.count > 0)
        gni_report(&warnings, GN_WARNING, origin,
                   "these calls are not modelled, so their time is uncertain and a replay keeps it:%s",
                   gni_text_string(&calls));
    free(calls.items);
}
