/* What recording does to the files in its folder. A shell stands in for MPI, and copies finished ranks' files. */
#include "mpi_patterns/record/format.h"
#include "tests/gnrun.h"

#include <gnet/mpi/launch.h>

#include <stdio.h>
#include <string.h>
#include <unistd.h>

#define RELEASED SOURCE_DIR "/tests/data/released/recording"
/* The mark goes where the host's name has room to spare, and tells the runs apart. */
#define RUN(mark)                                                                                                      \
    "cd \"$GNET_RECORD_DIR\" && cp '" RELEASED "'/rank-* . && chmod u+w rank-* && "                                    \
    "printf " mark " | dd of=rank-0.gnr bs=1 seek=90 conv=notrunc status=none"
#define FAILED_RUN(mark) RUN(mark) "; exit 3"
#define KILLED_RUN(mark) RUN(mark) "; truncate -s -24 rank-1.gnr"

static gn_error error;

static gn_status record_with(const char *folder, const char *script, gnmpi_launch_options options)
{
    write_scratch_file("gnet-recorder.so", "");
    options.helpers = ".";
    int exit_status;
    gnmpi_recording *recording;
    char line[4096];
    snprintf(line, sizeof line, "unset LD_PRELOAD; %s", script);
    gn_status status = gnmpi_record(ARGUMENTS("sh", "-c", line), folder, &options, &exit_status, &recording, &error);
    gnmpi_recording_destroy(recording);
    return status;
}

static gn_status record(const char *folder, const char *script)
{
    return record_with(folder, script, (gnmpi_launch_options){0});
}

static const char *mark_of(const char *folder)
{
    char path[256];
    snprintf(path, sizeof path, "%s/rank-0.gnr", folder);
    static gnmpii_record_header header;
    FILE *file = fopen(path, "rb");
    REQUIRE(file != NULL && fread(&header, sizeof header, 1, file) == 1);
    fclose(file);
    return (const char *)&header + 90;
}

static void the_last_good_recording_outlasts_any_failures(void)
{
    EXPECT_EQUAL(record("a", RUN("one")), GN_OK);
    EXPECT_EQUAL(record("a", RUN("two")), GN_OK);
    for (int i = 0; i < 2; i++)
        EXPECT_EQUAL(record("a", "exit 1"), GN_ERR_RUN);
    EXPECT_TEXT(mark_of("a"), "two");
    EXPECT_TEXT(mark_of("a/previous"), "one");

    const char *const failures[] = {FAILED_RUN("bad"), KILLED_RUN("bad"), KILLED_RUN("bad"), FAILED_RUN("bad")};
    for (size_t i = 0; i < sizeof failures / sizeof *failures; i++) {
        EXPECT_EQUAL(record("a", failures[i]), GN_OK);
        EXPECT_TEXT(mark_of("a"), "bad");
        EXPECT_TEXT(mark_of("a/previous"), "two");
    }
    EXPECT_EQUAL(record("a", RUN("three")), GN_OK);
    EXPECT_EQUAL(record("a", RUN("four")), GN_OK);
    EXPECT_TEXT(mark_of("a/previous"), "three");
    CU_ASSERT(access("a/previous-2", F_OK) != 0 && access("a/unfinished", F_OK) != 0);
}

static void a_users_machine_stays_and_is_copied(void)
{
    EXPECT_EQUAL(record("b", RUN("one")), GN_OK);
    write_scratch_file("b/machine.json", "{\"L\": 7}");
    write_scratch_file("b/rank-notes.gnr", "mine");
    for (int i = 0; i < 3; i++)
        EXPECT_EQUAL(record("b", RUN("more")), GN_OK);
    EXPECT_TEXT(read_whole_file("b/machine.json"), "{\"L\": 7}");
    EXPECT_TEXT(read_whole_file("b/previous/machine.json"), "{\"L\": 7}");
    EXPECT_TEXT(read_whole_file("b/rank-notes.gnr"), "mine");
    CU_ASSERT(access("b/previous-2", F_OK) != 0);
}

static void a_users_files_in_the_way_are_left_alone(void)
{
    const char *const names[] = {"machine.json", "lines.json", "rank-7.gnr"};
    for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
        char path[64];
        snprintf(path, sizeof path, "c/previous/%s", names[i]);
        REQUIRE(system("rm -rf c") == 0);
        EXPECT_EQUAL(record("c", RUN("one")), GN_OK);
        EXPECT_EQUAL(record("c", RUN("two")), GN_OK);
        write_scratch_file(path, "mine");
        EXPECT_EQUAL(record("c", RUN("three")), GN_OK);
        EXPECT_EQUAL(record("c", RUN("four")), GN_OK);
        EXPECT_TEXT(read_whole_file(path), "mine");
        EXPECT_TEXT(mark_of("c/previous-2"), "three");
    }
    REQUIRE(system("mkdir d e && ln -s ../c d/previous && echo mine >e/rank-0.gnr") == 0);
    EXPECT_EQUAL(record("d", RUN("one")), GN_OK);
    EXPECT_EQUAL(record("d", RUN("two")), GN_OK);
    EXPECT_TEXT(mark_of("c"), "four");
    EXPECT_EQUAL(record("e", RUN("one")), GN_ERR_FILE);
    EXPECT_CONTAINS(error.message, "'rank-0.gnr' is not part of a recording");
    EXPECT_TEXT(read_whole_file("e/rank-0.gnr"), "mine\n");
}

static void an_older_versions_recording_moves_with_its_lines(void)
{
    enter_scratch_folder();
    REQUIRE(system("cp -r '" RELEASED "' old && chmod -R u+w old") == 0);
    EXPECT_EQUAL(record("old", RUN("one")), GN_OK);
    EXPECT_TEXT(read_whole_file("old/previous/lines.json"), read_whole_file(RELEASED "/lines.json"));
}

static void record_meanwhile(int process, void *status)
{
    if (process != 0)
        *(gn_status *)status = record("./f/.", RUN("second"));
}

static void one_of_two_at_once_is_refused(void)
{
    gn_status second = GN_OK;
    gnmpi_launch_options options = {.on_process = record_meanwhile, .user = &second};
    EXPECT_EQUAL(record_with("f", RUN("first"), options), GN_OK);
    EXPECT_EQUAL(second, GN_ERR_FILE);
    EXPECT_CONTAINS(error.message, "another is being made");
    EXPECT_TEXT(mark_of("f"), "first");
}

static gn_status calibrate(const char *path, const char *script)
{
    write_scratch_file("gnet-calibrate", "");
    gnmpi_calibrated calibrated;
    return gnmpi_calibrate(ARGUMENTS("sh", "-c", script), path, 0, &(gnmpi_launch_options){.helpers = "."}, &calibrated,
                           &error);
}

static void a_calibration_replaces_only_a_calibration(void)
{
    const char *prints = "echo gnet-rules 100 0 1 gnet-timing 1 900 1000 100 200";
    EXPECT_EQUAL(calibrate("here.json", prints), GN_OK);
    EXPECT_EQUAL(calibrate("here.json", prints), GN_OK);
    const char *saved = read_whole_file("here.json");
    EXPECT_EQUAL(calibrate("here.json", "exit 1"), GN_ERR_RUN);
    EXPECT_TEXT(read_whole_file("here.json"), saved);

    REQUIRE(system("sed -i 's/\"ranks_per_node\": 1/\"ranks_per_node\": 8/' here.json") == 0);
    EXPECT_EQUAL(calibrate("here.json", prints), GN_ERR_FILE);
    EXPECT_CONTAINS(read_whole_file("here.json"), "\"ranks_per_node\": 8");
    EXPECT_EQUAL(calibrate(write_scratch_file("mine.json", "{\"L\": 7}"), prints), GN_ERR_FILE);
    EXPECT_TEXT(read_whole_file("mine.json"), "{\"L\": 7}");
}

int main(void)
{
    return RUN_TESTS(TEST(the_last_good_recording_outlasts_any_failures), TEST(a_users_machine_stays_and_is_copied),
                     TEST(a_users_files_in_the_way_are_left_alone),
                     TEST(an_older_versions_recording_moves_with_its_lines), TEST(one_of_two_at_once_is_refused),
                     TEST(a_calibration_replaces_only_a_calibration));
}
