/* Overlap as it stands in every result. */
#include <gnet/ifs/meter.h>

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
