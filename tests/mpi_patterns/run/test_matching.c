#include "tests/mpi_patterns/run/runs.h"

#include <string.h>

/* The times are LogGOPSim's. */
static void a_tag_has_32_bits(void)
{
    EXPECT_EQUAL(run_goal("num_ranks 2\nrank 0 {\nsend 1024b to 1 tag 3000000100\n}\n"
                          "rank 1 {\nrecv 1024b from 0 tag 7294967396\n}",
                          "progress=cpu")
                     .result.time,
                 11638);
    EXPECT_EQUAL(run_goal("num_ranks 2\nrank 0 {\na: calc 10000\nb: send 4b to 1 tag 7\nb requires a\n}\nrank 1 {\n"
                          "a: recv 4b from 0 tag 18446744073709551615\nb: calc 10000\nb requires a\n}",
                          "progress=cpu")
                     .result.time,
                 25518);
    EXPECT_CONTAINS(run_goal("num_ranks 1\nrank 0 {\nsend 1b to 0 tag 4294967294\n}", "").error.message,
                    "send 1b to 0 tag 4294967294");
}

static void a_deadlock_names_the_message_that_a_wildcard_left_over(void)
{
    test_run run = run_goal("num_ranks 3\nrank 0 {\na: recv 8b from -1\nb: recv 8b from 1\nc: send 8b to 1\n"
                            "b requires a\nc requires b\n}\nrank 1 {\nsend 8b to 0\nrecv 8b from 0\n}\n"
                            "rank 2 {\na: calc 50000\nb: send 8b to 0\nb requires a\n}",
                            "");
    EXPECT_CONTAINS(run.error.message, "t.goal:15: rank 2 has sent rank 0 a message that no receive matches");
}

static void another_word_is_not_suggested(void)
{
    gn_error error;
    gnmpi_pattern pattern = gnmpi_pattern_defaults("incast", 4);
    CU_ASSERT(gnmpi_pattern_resolve(&pattern, &error) != GN_OK && strstr(error.message, "did you mean") == NULL);
}

int main(void)
{
    return RUN_TESTS(TEST(a_tag_has_32_bits), TEST(a_deadlock_names_the_message_that_a_wildcard_left_over),
                     TEST(another_word_is_not_suggested));
}
