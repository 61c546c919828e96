#include "tests/mpi_patterns/schedule/schedules.h"
#include "tests/scratch.h"

#include <glob.h>
#include <string.h>

static gnmpi_schedule *read_text(const char *text)
{
    return schedule_from_file(write_scratch_file("t.goal", text));
}

static void every_part_of_a_statement_is_read(void)
{
    gnmpi_schedule *schedule = read_text("num_ranks 2\nrank 0 {}\nrank 1 {\n"
                                         "a: calc 7 cpu 3\n"
                                         "b_2 :send8bto1tag5cpu1nic255\n"
                                         "\n"
                                         "recv 9007199254740992 b from -1 tag -1\n"
                                         "c007: calc 2.5e3 flops\n"
                                         "c7: recv any from 0 context 4 tag 2147483647\n"
                                         "Send: calc 0.25\n"
                                         "b_2 irequires a\n"
                                         "c7 requires c007\n"
                                         "Send requires a\n"
                                         "}\n");
    EXPECT_TEXT(sketch_rank(schedule, 0), "");
    EXPECT_TEXT(sketch_rank(schedule, 1), "0 calc 7 cpu 3 ~1 >5; 1 send 8b to 1 tag 5 cpu 1 nic 255; "
                                          "2 recv 9007199254740992b from -1 tag -1; 3 calc 2500 flops >4; "
                                          "4 recv any from 0 tag 2147483647 context 4; 5 calc 0.25");
    static const char *const labels[] = {"a", "b_2", "", "c007", "c7", "Send"};
    static const int lines[] = {4, 5, 7, 8, 9, 10};
    for (uint32_t op = 0; op < 6; op++) {
        gnmpi_source source = gnmpi_schedule_source(schedule, op);
        EXPECT_TEXT(source.origin.file, "t.goal");
        EXPECT_EQUAL(source.origin.line, lines[op]);
        EXPECT_TEXT(source.name, labels[op]);
    }
    gnmpi_schedule_destroy(schedule);
}

static void files_as_people_type_them_read_the_same(void)
{
    static const char *const texts[] = {
        "num_ranks 1\nrank 0 {\na: calc 1\nb: send 2b to 0\nc: calc 3\nc requires a\nb requires a\n}\n",
        "\xEF\xBB\xBFnum_ranks 1\r\n\r\nrank 0 {\r\na: calc 1\r\nb: send 2b to 0\r\nc: calc 3\r\nc requires a\r\n"
        "b requires a\r\n}",
        "# A title\n  NUM_RANKS\t1 // one\nRank 0\n{\n\ta: CALC 1 /* long\n calc 9 */\n   b : Send 2B To 0 # tiny\n"
        " c:calc 3//\n  c REQUIRES a\n/**/b  Requires\ta }  \n\n// the end",
        "num_ranks 1\nrank 0 {\nc requires a\na: calc 1\nb: send 2b to 0\nb requires a\nc: calc 3\n}\n",
        "num_ranks 1\nrank 0 {\nx12345678901: calc 1\nx2345678901: send 2b to 0\nX0: calc 3\nX0 requires x12345678901\n"
        "x2345678901 requires x12345678901\n}\n",
    };
    for (size_t i = 0; i < sizeof texts / sizeof *texts; i++) {
        gnmpi_schedule *schedule = read_text(texts[i]);
        EXPECT_TEXT(sketch_rank(schedule, 0), "0 calc 1 >2 >1; 1 send 2b to 0 tag 0; 2 calc 3");
        gnmpi_schedule_destroy(schedule);
    }
}

static void of_equal_labels_the_first_counts(void)
{
    gnmpi_schedule *schedule = read_text("num_ranks 1\nrank 0 {\na: calc 1\na: calc 2\nb: calc 3\nb requires a\n}");
    EXPECT_TEXT(sketch_rank(schedule, 0), "0 calc 1 >2; 1 calc 2; 2 calc 3");
    gnmpi_schedule_destroy(schedule);
}

#define BLOCK(statements) "num_ranks 2\nrank 0 {\n" statements "\n}\nrank 1 {}\n"

static void mistakes_are_named_with_their_line(void)
{
    static const char *const cases[][2] = {
        {"", "t.goal: the file ends before 'num_ranks'"},
        {"rank 0 {}", "t.goal:1: expected 'num_ranks', not 'rank'"},
        {"num_ranks 0", "t.goal:1: num_ranks must be at least 1"},
        {"num_ranks 4000000000", "t.goal:1: num_ranks 4000000000 is out of range (0 to 16777216)"},
        {"num_ranks 3\nrank 0 {}\n", "t.goal:2: the file ends before the block of rank 1, though num_ranks is 3"},
        {"num_ranks 1\nrank 0", "t.goal:2: the file ends before the block of rank 0, though num_ranks is 1"},
        {"num_ranks 3\nrank 1 {}", "t.goal:2: expected rank 0: every rank needs a block, in ascending order"},
        {"num_ranks 3\nrank 0 {}\nrank 0 {}", "t.goal:3: rank 0 already has a block"},
        {"num_ranks 1\nrank 0 {}\nrank 1 {}", "t.goal:3: rank 1 is out of range (0 to 0)"},
        {"num_ranks 1\nrank 0 {\ncalc 1\n", "t.goal:2: the file ends inside the block of rank 0, which begins here"},
        {"num_ranks 2\nrank 0 {\nrank 1 {}", "t.goal:3: the block that begins on line 2 has no '}'"},
        {"num_ranks 1\nrank 0 calc 1", "t.goal:2: expected '{', not 'calc'"},
        {BLOCK("/* open"), "t.goal:3: this comment has no '*/'"},
        {BLOCK("send 1b to 2"), "t.goal:3: rank 2 is out of range (0 to 1)"},
        {BLOCK("send 1b to -1"), "t.goal:3: rank -1 is out of range (0 to 1)"},
        {BLOCK("recv 1b from -12"), "t.goal:3: rank -12 is out of range (0 to 1)"},
        {BLOCK("send 18446744073709551617b to 1"),
         "t.goal:3: size 18446744073709551617 is out of range (0 to 9007199254740992)"},
        {BLOCK("send 1b to 1 tag 18446744073709551616"),
         "t.goal:3: tag 18446744073709551616 is out of range (0 to 18446744073709551615)"},
        {BLOCK("calc 1 cpu 256"), "t.goal:3: cpu 256 is out of range (0 to 255)"},
        {BLOCK("calc 18446744073709551616"), "t.goal:3: duration 18446744073709551616 is out of range (0 to 1e19)"},
        {BLOCK("calc -3"), "t.goal:3: duration -3 is out of range (0 to 1e19)"},
        {BLOCK("calc"), "t.goal:3: expected a duration before the end of the line"},
        {BLOCK("calc 1,5"), "t.goal:3: expected the end of the line, not ',5'"},
        {BLOCK("calc 5 us"), "t.goal:3: expected the end of the line, not 'us'"},
        {BLOCK("send 1kb to 1"), "t.goal:3: expected 'b' after the size, not 'kb'"},
        {BLOCK("send 1b from 1"), "t.goal:3: expected 'to', not 'from'"},
        {BLOCK("send any to 1"), "t.goal:3: expected a number, not 'any'"},
        {BLOCK("a: wait 1"), "t.goal:3: expected send, recv or calc, not 'wait'"},
        {BLOCK("a needs b"),
         "t.goal:3: expected send, recv, calc, 'LABEL:' or 'LABEL requires LABEL', not 'a needs b'"},
        {BLOCK("a: calc 1\na requires"), "t.goal:4: expected a label before the end of the line"},
        {BLOCK("halo: calc 1\nb: calc 1\nb requires Halo\ncalc 2"),
         "t.goal:5: rank 0 has no label 'Halo'; did you mean 'halo'?"},
        {"num_ranks 2\nrank 0 {\na: calc 1\n}\nrank 1 {\nb: calc 1\nb requires a\n}",
         "t.goal:7: rank 1 has no label 'a'"},
        {BLOCK("a: calc 1\na requires a"), "t.goal:3: rank 0 has a dependency cycle: a (line 3) requires a (line 3)"},
        {BLOCK("z: calc 1\na: calc 1\nb: calc 1\nc: calc 1\nb requires a\nc irequires b\na requires c\nz requires c"),
         "t.goal:4: rank 0 has a dependency cycle: a (line 4) requires c (line 6) irequires b (line 5) requires a "
         "(line 4)"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++)
        EXPECT_TEXT(refusal_of(write_scratch_file("t.goal", cases[i][0])), cases[i][1]);
}

static void files_that_are_not_text_are_refused(void)
{
    EXPECT_CONTAINS(refusal_of("absent.goal"), "absent.goal: cannot be opened");
    EXPECT_CONTAINS(refusal_of(SOURCE_DIR), "holds no recording");
    EXPECT_CONTAINS(refusal_of("/dev/zero"), "is binary");
}

static gnmpi_schedule *written_and_read(const gnmpi_schedule *schedule)
{
    FILE *stream = tmpfile();
    REQUIRE(stream != NULL);
    CU_ASSERT(gnmpi_write_goal(schedule, stream, NULL) == GN_OK);
    rewind(stream);
    gnmpi_schedule *copy;
    gn_status status = gnmpi_read_goal(stream, "copy", &copy, NULL);
    fclose(stream);
    REQUIRE(status == GN_OK);
    return copy;
}

static void expect_round_trip(gnmpi_schedule *schedule)
{
    gnmpi_schedule *copy = written_and_read(schedule);
    CU_ASSERT(same_schedule(schedule, copy));
    gnmpi_schedule_destroy(copy);
    gnmpi_schedule_destroy(schedule);
}

static void what_is_written_reads_back(void)
{
    glob_t found;
    REQUIRE(glob(SOURCE_DIR "/tests/data/goal/*.goal", 0, NULL, &found) == 0);
    for (size_t i = 0; i < found.gl_pathc; i++)
        expect_round_trip(schedule_from_file(found.gl_pathv[i]));
    globfree(&found);
    expect_round_trip(read_text(BLOCK("a: calc 0.1\nb: calc 1e-9 flops cpu 2\nc: recv any from -1 context 7\n"
                                      "a irequires c\nb requires c\ncalc 1e19")));
}

/* It crosses many buffers, and each block outgrows the first table of labels. */
static void a_large_file_keeps_its_lines_and_labels(void)
{
    gnmpi_pattern pattern = gnmpi_pattern_defaults("stencil", 4);
    pattern.iterations = 1000;
    pattern.spread = 0.5;
    gnmpi_schedule *schedule = schedule_from_pattern(pattern), *copy = written_and_read(schedule);
    CU_ASSERT(same_schedule(schedule, copy));
    enum { OPS = 9 * 1000, EDGES = 16 * 1000 - 8, LINES_AROUND = 3 };
    gnmpi_source last = gnmpi_schedule_source(copy, 4 * OPS - 1);
    EXPECT_TEXT(last.name, "l9000");
    EXPECT_EQUAL(last.origin.line, 1 + 3 * (OPS + EDGES + LINES_AROUND) + 2 + OPS);
    gnmpi_schedule_destroy(copy);
    gnmpi_schedule_destroy(schedule);
}

static void a_line_may_be_longer_than_a_buffer(void)
{
    static char text[300000];
    snprintf(text, sizeof text, "num_ranks 1\nrank 0 {\ncalc%*s\nsend\n}", 200000, "1");
    EXPECT_TEXT(refusal_of(write_scratch_file("t.goal", text)),
                "t.goal:4: expected a number before the end of the line");
}

static void a_failed_write_is_reported(void)
{
    gnmpi_schedule *schedule = schedule_from_pattern(gnmpi_pattern_defaults("bcast", 2));
    FILE *full = fopen("/dev/full", "w");
    REQUIRE(full != NULL);
    CU_ASSERT(gnmpi_write_goal(schedule, full, NULL) == GN_ERR_FILE);
    fclose(full);
    gnmpi_schedule_destroy(schedule);
}

int main(void)
{
    return RUN_TESTS(TEST(every_part_of_a_statement_is_read), TEST(files_as_people_type_them_read_the_same),
                     TEST(of_equal_labels_the_first_counts), TEST(mistakes_are_named_with_their_line),
                     TEST(files_that_are_not_text_are_refused), TEST(what_is_written_reads_back),
                     TEST(a_large_file_keeps_its_lines_and_labels), TEST(a_line_may_be_longer_than_a_buffer),
                     TEST(a_failed_write_is_reported));
}
