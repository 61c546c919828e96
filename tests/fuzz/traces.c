/* The targets that are other tools' traces. */
#include "tests/fuzz/targets.h"
#include "tests/mpi_patterns/traces/otf2_script.h"

#include <gnet/report/profile.h>

#include <stdlib.h>

gn_status fuzz_kineto(fuzz_input input, gn_error *error)
{
    const char *path = save_input("trace.json", input);
    gnmpi_profile *profile;
    gnmpi_is_profile(path);
    gn_status status = gnmpi_profile_read(&path, 1, &profile, error);
    if (status != GN_OK)
        return status;
    uint64_t kernels = 0;
    for (size_t i = 0; i < profile->step_count; i++)
        kernels += profile->steps[i].kernels;
    ifs_times times = profile->total.times;
    promise(kernels == profile->total.kernels, "each kernel is counted in one step", NULL);
    promise(times.exposed >= 0 && times.hidden >= 0 && times.hidden <= times.computation * (1 + 1e-9),
            "no more is hidden than was computed", NULL);
    gn_report *report = gn_report_create("fuzz");
    gn_report_add_profile(report, profile);
    gn_report_destroy(report);
    gnmpi_profile_destroy(profile);
    return GN_OK;
}

/* The bytes of an archive are libotf2's to parse, so the input is the text of its events. */
gn_status fuzz_otf2(fuzz_input input, gn_error *error)
{
    return write_otf2(input.text) ? analyse_recording(OTF2_ANCHOR, error) : GN_OK;
}
