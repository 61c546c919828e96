/* Other tools' traces, short of memory. */
#include "tests/memory/shortage.h"
#include "tests/mpi_patterns/traces/otf2_script.h"
#include "tests/scratch.h"

#include <gnet/mpi/record.h>
#include <gnet/report/profile.h>

#include <inttypes.h>
#include <sys/stat.h>

static gn_status report_profile(const void *folder, gn_error *error)
{
    const char *path = folder;
    gnmpi_profile *profile;
    gn_status status = gnmpi_profile_read(&path, 1, &profile, error);
    if (status != GN_OK)
        return status;
    note("%a %zu %zu", profile->total.times.hidden, profile->step_count, profile->collective_count);
    gn_report *report = gn_report_create("profile");
    gn_report_add_profile(report, profile);
    char *html;
    status = gn_report_html(report, &html, error);
    THEN(note_new_text(html, error));
    gn_report_destroy(report);
    gnmpi_profile_destroy(profile);
    return status;
}

static void a_profile_is_reported(void)
{
    enter_scratch_folder();
    mkdir("profile", 0777);
    write_scratch_file("profile/rank.json", read_whole_file(SOURCE_DIR "/tests/data/fuzz/step.kineto"));
    survive_shortages("profile", report_profile, "profile", GN_OK);
}

static gn_status read_archive(const void *anchor, gn_error *error)
{
    gnmpi_recording *recording;
    gn_status status = gnmpi_recording_read(anchor, &recording, error);
    if (status != GN_OK)
        return status;
    gnmpi_recorded_run run = gnmpi_recording_run(recording);
    note("%a %zu %" PRIu64 " %" PRIu64, run.time, run.sites, run.tally.calls, run.tally.bytes);
    gnmpi_recording_destroy(recording);
    return GN_OK;
}

static void an_archive_is_read(void)
{
    enter_scratch_folder();
    if (write_otf2(read_whole_file(SOURCE_DIR "/tests/data/fuzz/exchange.events")))
        survive_shortages("otf2", read_archive, OTF2_ANCHOR, GN_OK);
}

int main(void)
{
    return RUN_TESTS(TEST(a_profile_is_reported), TEST(an_archive_is_read));
}
