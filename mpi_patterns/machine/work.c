/* The time that a collective takes on each rank, apart from its messages. */
#include "base/error.h"
#include "mpi_patterns/collectives/catalogue.h"
#include "mpi_patterns/machine/keys.h"

#include <math.h>
#include <stdio.h>

gnmpii_key gnmpii_work_key(int call)
{
    gnmpii_key key;
    snprintf(key.text, sizeof key.text, "work.%s%s", call >= GNMPI_COLLECTIVE_KINDS ? "i" : "",
             gnmpii_families[call % GNMPI_COLLECTIVE_KINDS].name);
    return key;
}

gn_status gnmpii_check_work(const gnmpi_work *work, int call, gn_error *error)
{
    bool is_sound = work->count <= GNMPI_MAX_WORK_SIZES;
    for (size_t i = 0; is_sound && i < work->count; i++) {
        const gnmpi_timed_size *at = &work->sizes[i];
        is_sound = (i > 0 ? at->bytes >= at[-1].bytes + 1 : at->bytes >= 0) && isfinite(at->bytes) &&
                   fmin(at->time, at->cached) >= 0 && at->time + at->cached <= 2 * GNMPII_MAX_TIME;
    }
    return is_sound ? GN_OK
                    : gni_fail(error, GN_ERR_MODEL, "'%s' needs at most %d rising sizes, with times from 0 to 1e15",
                               gnmpii_work_key(call).text, GNMPI_MAX_WORK_SIZES);
}

gnmpi_timed_size gnmpii_work_at(const gnmpi_work *work, double bytes)
{
    const gnmpi_timed_size *low = work->sizes, *last = low + work->count - 1;
    while (low < last && low[1].bytes <= bytes)
        low++;
    if (bytes <= low->bytes || low->bytes + last->bytes < 1)
        return (gnmpi_timed_size){bytes, low->time, low->cached};
    if (low == last)
        return (gnmpi_timed_size){bytes, low->time * bytes / low->bytes, low->cached * bytes / low->bytes};
    double share = (bytes - low->bytes) / (low[1].bytes - low->bytes);
    return (gnmpi_timed_size){bytes, low->time + share * (low[1].time - low->time),
                              low->cached + share * (low[1].cached - low->cached)};
}
