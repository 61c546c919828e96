/* Overlap as it stands in every result. */
#include <gnet/ifs.h>

#include "base/describe.h"

void ifs_degrees_describe(ifs_times times, gn_sink *sink)
{
    ifs_degrees degrees = ifs_degrees_of(times);
    gni_put_number(sink, "mu", degrees.mu);
    gni_put_number(sink, "nu", degrees.nu);
    gni_put_number(sink, "pi", degrees.pi);
    gni_put_number(sink, "hidden", times.hidden);
    gni_put_number(sink, "exposed", times.exposed);
    gni_put_number(sink, "uncertain", times.uncertain);
}

void ifs_times_describe(ifs_times times, gn_sink *sink)
{
    ifs_degrees_describe(times, sink);
    gni_put_number(sink, "communication", ifs_communication(times));
    gni_put_number(sink, "computation", times.computation);
}

void ifs_table_describe(const ifs_table *measured, gn_sink *sink)
{
    ifs_times times = measured->times;
    double communication = ifs_communication(times), busy = ifs_busy_time(times);
    ifs_times_describe(times, sink);
    gni_put_truth(sink, "no_communication", communication == 0);
    gni_put_number(sink, "busy", busy);
    gni_put_number(sink, "mu_measured", ifs_measured_degree(times.computation, communication, busy));
    gni_put_number(sink, "delay_comp", ifs_delay(measured->estimated[IFS_COMPUTE], measured->actual[IFS_COMPUTE]));
    gni_put_number(sink, "delay_comm",
                   ifs_delay(measured->estimated[IFS_COMMUNICATE], measured->actual[IFS_COMMUNICATE]));
    gni_open_list(sink, "ranks");
    for (size_t i = 0; i < measured->rank_count; i++) {
        gni_open_record(sink, NULL);
        gni_put_text(sink, "rank", measured->ranks[i].name);
        ifs_degrees_describe(measured->ranks[i].times, sink);
        gni_put_end(sink);
    }
    gni_put_end(sink);
}
