/* Files that version 0.1.0 (c163882) wrote, with what it made of them. They must open whole in every later version, so
 * never write them again. */
#include "tests/gnrun.h"

#define RELEASED(name) SOURCE_DIR "/tests/data/released/" name

static const cJSON *answer(gnrun_result result)
{
    EXPECT_STATUS(result, 0);
    return result.json;
}

static void a_saved_model(void)
{
    const cJSON *run = answer(RUN_GNRUN(RELEASED("bank.xml"), "--json"));
    EXPECT_EQUAL(json_number(run, "time"), 480);
    EXPECT_EQUAL(json_number(run, "moves"), 252);
}

static void a_timed_program(void)
{
    gnrun_result run = RUN_GNRUN("mpp", "run", RELEASED("task.mpp"), "--input", "a=7,b=12,c=1", "--print");
    EXPECT_TEXT(run.out, "s = 89, t = 4\n");
}

static void a_schedule_on_a_calibrated_machine(void)
{
    const cJSON *run =
        answer(RUN_GNRUN("mpi", RELEASED("stencil.goal"), "--machine", RELEASED("machine.json"), "--json"));
    EXPECT_NEAR(json_number(run, "time"), 12454.67648, 1e-6);
    EXPECT_EQUAL(json_number(run, "machine/S"), 8255);
}

/* Five steps of examples/mpi/halo.c on two ranks, with rows of 64 doubles. */
static void a_recording(void)
{
    const cJSON *overlap =
        answer(RUN_GNRUN("overlap", RELEASED("recording"), "--machine", RELEASED("machine.json"), "--json"));
    EXPECT_EQUAL(json_number(overlap, "time"), 851570);
    EXPECT_EQUAL(json_number(overlap, "calls"), 56);
    EXPECT_EQUAL(json_number(overlap, "messages"), 2 * 5);
    EXPECT_EQUAL(json_number(overlap, "bytes"), 2 * 5 * 64 * 8);
    EXPECT_EQUAL(json_number(overlap, "collectives"), 2);
    EXPECT_TEXT(json_text(overlap, "sites/0/file"), "halo.c");
    const cJSON *replay =
        answer(RUN_GNRUN("mpi", RELEASED("recording"), "--machine", RELEASED("machine.json"), "--json"));
    EXPECT_EQUAL(json_number(replay, "recorded_time"), 851570);
    EXPECT_EQUAL(json_number(replay, "messages"), 2 * 5 + 1);
}

int main(void)
{
    return RUN_TESTS(TEST(a_saved_model), TEST(a_timed_program), TEST(a_schedule_on_a_calibrated_machine),
                     TEST(a_recording));
}
