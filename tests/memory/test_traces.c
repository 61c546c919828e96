/* Other tools' traces, short of memory. */
#include "tests/memory/shortage.h"
#include "tests/scratch.h"

#include <gnet/report/profile.h>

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

int main(void)
{
    return RUN_TESTS(TEST(a_profile_is_reported));
}
