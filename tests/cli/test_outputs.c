/* No output is left half written, and none takes the place of an input or of another output. */
#include "base/compiler.h"
#include "base/text.h"
#include "tests/cli/models.h"
#include "tests/gnrun.h"
#include "tests/mpi_patterns/record/entries.h"

#include <spawn.h>
#include <stdio.h>
#include <unistd.h>

#define EXAMPLES SOURCE_DIR "/examples/"

/* For what only a shell sets up. `script` calls gnrun as `g`, which adds its status to standard error. */
static const char *errors_of(const char *script)
{
    enter_scratch_folder();
    gni_text whole = {0};
    /* The pipe keeps standard error clear of a limit on the size of files. */
    gni_text_printf(
        &whole, "g() { \"$0\" \"$@\"; echo \"status $?\" >&2; }; E=$1; (%s) 2>&1 >/dev/null | cat >gnrun.err", script);
    write_scratch_file("gnrun.out", "");
    const char *examples = EXAMPLES;
    pid_t shell;
    int failure = posix_spawnp(&shell, "sh", NULL, NULL,
                               (char *const *)ARGUMENTS("sh", "-c", whole.items, GNRUN, examples), environ);
    free(whole.items);
    REQUIRE(failure == 0);
    return finish_gnrun(shell).err;
}

static const char *const writers[][2] = {
    {"m.xml --trace", "csv"},
    {"\"$E\"bank.xml --trace", "jsonl"},
    {"\"$E\"bank.xml --trace", "json"},
    {"m.xml --report", "html"},
    {"convert --flatten m.xml", "xml"},
    {"draw m.xml -o", "svg"},
    {"draw m.xml -o", "dot"},
    {"draw m.xml --definitions -o", "tex"},
    {"draw m.xml --fragment -o", "tex"},
    {"mpi --pattern bcast --ranks 4 --write-goal", "goal"},
    {"mpi --pattern bcast --ranks 4 --trace", "json"},
    {"par \"$E\"par/colliding.par --processors 2 --graph", "dot"},
    {"topology ring 4 --run broadcast --save", "xml"},
    {"mpp synth \"$E\"mpp/task.c --processors 1 -o", "mpp"},
    {"sweep m.xml --runs 2 --until 5 --overwrite -o", "csv"},
};

static const char *errors_of_writer(const char *before, size_t writer, const char *file)
{
    char script[200];
    snprintf(script, sizeof script, "%s g %s %s", before, writers[writer][0], file);
    return errors_of(script);
}

static void a_command_replaces_its_own_file_unless_the_disk_is_full(void)
{
    model_with_code("function f(t) {}");
    for (size_t i = 0; i < GNI_LENGTH(writers); i++) {
        char file[32];
        snprintf(file, sizeof file, "own%zu.%s", i, writers[i][1]);
        EXPECT_CONTAINS(errors_of_writer("", i, file), "status 0\n");
        EXPECT_CONTAINS(errors_of_writer("", i, file), "status 0\n");
        const char *older = read_whole_file(file), *errors = errors_of_writer("ulimit -f 0;", i, file);
        EXPECT_CONTAINS(errors, "cannot be written: File too large");
        EXPECT_CONTAINS(errors, "status 1\n");
        EXPECT_TEXT(read_whole_file(file), older);
    }
    EXPECT_EQUAL(count_scratch_files(".*.part"), 0);
}

static void no_command_replaces_a_users_file(void)
{
    const char *const contents[] = {"time,value\n1,2\n", "<gn name='mine'><places><place id='a'/></places></gn>"};
    model_with_code("function f(t) {}");
    for (size_t i = 0; i + 1 < GNI_LENGTH(writers); i++) {
        for (size_t k = 0; k < GNI_LENGTH(contents); k++) {
            char file[32];
            snprintf(file, sizeof file, "mine.%s", writers[i][1]);
            write_scratch_file(file, contents[k]);
            EXPECT_CONTAINS(errors_of_writer("", i, file), "that gnet wrote; choose another name");
            EXPECT_TEXT(read_whole_file(file), contents[k]);
        }
    }
}

static void a_failed_run_keeps_the_earlier_trace(void)
{
    const char *queue = EXAMPLES "queue.xml";
    EXPECT_STATUS(RUN_GNRUN(queue, "--until", "9", "--trace", "good.csv"), 0);
    const char *good = read_whole_file("good.csv");
    for (int again = 0; again < 2; again++)
        EXPECT_CONTAINS(RUN_GNRUN(queue, "--max-tokens", "3", "--trace", "good.csv").err, "goes to good.partial.csv");
    EXPECT_TEXT(read_whole_file("good.csv"), good);
    EXPECT_CONTAINS(read_whole_file("good.partial.csv"), ",enter,");
}

static void a_closed_pipe_ends_an_endless_run(void)
{
    write_scratch_file("loop.xml", "<gn name='loop' time='inf' onStep='console.log(time)'><transitions>"
                                   "<transition id='t'><inputs><input ref='a'/></inputs><outputs><output ref='a'/>"
                                   "</outputs><predicates default='true'/></transition></transitions><places>"
                                   "<place id='a'/></places><tokens><token id='k' host='a'/></tokens></gn>");
    write_scratch_file("old.csv", "time,event,token,place\n");
    EXPECT_TEXT(errors_of("g loop.xml --trace old.csv --report new.html | head -n 1"),
                "gnrun: standard output cannot be written: Broken pipe\nstatus 1\n");
    EXPECT_CONTAINS(errors_of("g loop.xml --trace old.csv >/dev/full"), "No space left on device\nstatus 1\n");
    EXPECT_CONTAINS(errors_of("g loop.xml --trace old.csv >&-"), "Bad file descriptor\nstatus 1\n");
    EXPECT_CONTAINS(errors_of("g loop.xml -q --trace /dev/stdout | head -n 1"), "Broken pipe\nstatus 1\n");
    EXPECT_TEXT(read_whole_file("old.csv"), "time,event,token,place\n");
    EXPECT_EQUAL(count_scratch_files(".*.part") + count_scratch_files("new.html"), 0);
}

static void help_that_cannot_be_written(void)
{
    EXPECT_CONTAINS(errors_of("g mpi --help >/dev/full"), "No space left on device\nstatus 1\n");
}

static void expect_clash(gnrun_result result, const char *part)
{
    EXPECT_STATUS(result, 2);
    EXPECT_CONTAINS(result.err, part);
}

static void inputs_that_another_file_names(void)
{
    write_scratch_file("factory.xml", read_whole_file(EXAMPLES "factory.xml"));
    write_scratch_file("workshop.xml", read_whole_file(EXAMPLES "workshop.xml"));
    expect_clash(RUN_GNRUN("convert", "factory.xml", "workshop.xml"), "would overwrite the input");
    EXPECT_TEXT(read_whole_file("workshop.xml"), read_whole_file(EXAMPLES "workshop.xml"));

    write_scratch_file("code", "function f() {}");
    write_scratch_file("m.xml", "<gn name='m' fundefs='code'><places><place id='a' char='f'/></places></gn>");
    expect_clash(RUN_GNRUN("m.xml", "--trace", "code"), "would overwrite the input");

    write_scratch_file("0.txt", "0 compute 5\n");
    write_scratch_file("1.txt", "1 compute 5\n");
    expect_clash(RUN_GNRUN("mpi", write_scratch_file("list", "0.txt\n1.txt\n"), "--write-goal", "1.txt"),
                 "would overwrite the input");
    EXPECT_TEXT(read_whole_file("1.txt"), "1 compute 5\n");
}

static void inputs_that_turn_up_during_a_run(void)
{
    const char *inner = "<gn><places><place id='in'/></places></gn>";
    write_scratch_file("inner", inner);
    write_scratch_file("declares.xml", "<gn><places><place id='a' subnet='inner' entry='in'/></places></gn>");
    write_scratch_file("embeds.xml", "<gn><places><place id='a'/></places>"
                                     "<functions>(defun GNInit \"\" () () (gn-embed \"inner\"))</functions></gn>");
    write_scratch_file("deeper.xml",
                       "<gn><places><place id='a'/></places>"
                       "<functions>(defun GNInit \"\" () () (gn-step (gn-embed \"embeds.xml\")))</functions></gn>");
    const char *models[] = {"declares.xml", "embeds.xml", "deeper.xml"};
    for (size_t i = 0; i < GNI_LENGTH(models); i++) {
        CU_ASSERT(RUN_GNRUN(models[i], "--trace", "inner", "--report", "new.html").status != 0);
        CU_ASSERT(RUN_GNRUN("sweep", models[i], "--runs", "9", "-o", "inner", "--overwrite").status != 0);
    }
    EXPECT_TEXT(read_whole_file("inner"), inner);
    EXPECT_EQUAL(count_scratch_files(".*.part") + count_scratch_files("new.html"), 0);
}

static void inputs_of_mpi_sweeps_and_recordings(void)
{
    write_scratch_file("slow.json", "{}");
    write_scratch_file("0.txt", "0 compute 5\n");
    write_scratch_file("list", "0.txt\n");
    expect_clash(RUN_GNRUN("sweep", "mpi", "list", "-o", "0.txt", "--overwrite"), "would overwrite the input");
    expect_clash(
        RUN_GNRUN("sweep", "mpi", "list", "--vary", "machine=infiniband,slow.json", "-o", "slow.json", "--overwrite"),
        "would overwrite the input");
    write_conversation();
    expect_clash(RUN_GNRUN("mpi", "run", "--write-goal", "run/rank-1.gnr"), "would overwrite the input");
    EXPECT_STATUS(RUN_GNRUN("mpi", "run", "--write-goal", "run/replay.goal"), 0);
}

static void two_outputs_with_one_name(void)
{
    expect_clash(RUN_GNRUN("mpi", "--pattern", "bcast", "--ranks", "2", "--trace", "x", "--write-goal", "./x"), "both");
    EXPECT_STATUS(
        RUN_GNRUN("mpi", "--pattern", "bcast", "--ranks", "2", "--trace", "/dev/null", "--write-goal", "/dev/null"), 0);
}

int main(void)
{
    return RUN_TESTS(TEST(a_command_replaces_its_own_file_unless_the_disk_is_full),
                     TEST(no_command_replaces_a_users_file), TEST(a_failed_run_keeps_the_earlier_trace),
                     TEST(a_closed_pipe_ends_an_endless_run), TEST(help_that_cannot_be_written),
                     TEST(inputs_that_another_file_names), TEST(inputs_that_turn_up_during_a_run),
                     TEST(inputs_of_mpi_sweeps_and_recordings), TEST(two_outputs_with_one_name));
}
