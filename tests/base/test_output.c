#include "base/output.h"
#include "base/quote.h"
#include "tests/gnrun.h"

#include <fcntl.h>
#include <signal.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#define GRAPH "digraph synchronisation {\n"

static gn_status save(const char *path, const char *content, gn_error *error)
{
    enter_scratch_folder();
    gni_text text = {0};
    gni_text_add(&text, content);
    gn_status status = gni_output_save(path, &text, error);
    free(text.items);
    return status;
}

static void the_old_file_stands_until_the_commit(void)
{
    write_scratch_file("a.txt", GRAPH "old");
    REQUIRE(chmod("a.txt", 0660) == 0);
    gni_output output;
    REQUIRE(gni_output_open(&output, "a.txt", NULL) == GN_OK);
    fputs(GRAPH "new", output.file);
    fflush(output.file);
    EXPECT_TEXT(read_whole_file("a.txt"), GRAPH "old");
    EXPECT_EQUAL(gni_output_commit(&output, NULL), GN_OK);
    EXPECT_TEXT(read_whole_file("a.txt"), GRAPH "new");
    struct stat status;
    REQUIRE(stat("a.txt", &status) == 0);
    EXPECT_EQUAL(status.st_mode & ACCESSPERMS, 0660);
}

static void a_discarded_file_leaves_nothing(void)
{
    gni_output output;
    REQUIRE(gni_output_open(&output, "b.txt", NULL) == GN_OK);
    EXPECT_EQUAL(count_scratch_files("*.part"), 1);
    gni_output_discard(&output);
    EXPECT_EQUAL(count_scratch_files("*.part") + count_scratch_files("b.txt"), 0);
}

static void links_are_followed_and_kept(void)
{
    REQUIRE(mkdir("sub", 0700) == 0 && symlink("../real.txt", "sub/link") == 0 && symlink("loop", "loop") == 0);
    EXPECT_EQUAL(save("sub/link", GRAPH "first", NULL), GN_OK);
    EXPECT_TEXT(read_whole_file("real.txt"), GRAPH "first");
    EXPECT_EQUAL(save("sub/link", GRAPH "second", NULL), GN_OK);
    EXPECT_TEXT(read_whole_file("real.txt"), GRAPH "second");
    CU_ASSERT(gni_path_same("sub/link", "real.txt"));
    EXPECT_EQUAL(save("loop", "x", NULL), GN_ERR_FILE);
}

static void a_pipe_is_written_directly(void)
{
    REQUIRE(mkfifo("pipe", 0600) == 0);
    int reader = open("pipe", O_RDONLY | O_NONBLOCK);
    EXPECT_EQUAL(save("pipe", "through", NULL), GN_OK);
    char received[16] = "";
    EXPECT_EQUAL(read(reader, received, sizeof received - 1), strlen("through"));
    EXPECT_TEXT(received, "through");
    close(reader);
}

static void a_write_that_does_not_fit_keeps_the_old_file(void)
{
    write_scratch_file("c.txt", "old");
    struct rlimit usual;
    REQUIRE(getrlimit(RLIMIT_FSIZE, &usual) == 0);
    signal(SIGXFSZ, SIG_IGN);
    REQUIRE(setrlimit(RLIMIT_FSIZE, &(struct rlimit){4, usual.rlim_max}) == 0);
    gn_error error;
    gn_status status = save("c.txt", "more than four bytes", &error);
    setrlimit(RLIMIT_FSIZE, &usual);
    EXPECT_EQUAL(status, GN_ERR_FILE);
    EXPECT_TEXT(error.message, "c.txt: cannot be written: File too large");
    EXPECT_TEXT(read_whole_file("c.txt"), "old");
    EXPECT_EQUAL(count_scratch_files("*.part"), 0);
}

static void a_file_of_another_kind_is_kept(void)
{
    write_scratch_file("mine.dot", "digraph mine {}");
    gn_error error;
    EXPECT_EQUAL(save("mine.dot", GRAPH, &error), GN_ERR_FILE);
    EXPECT_CONTAINS(error.message, "mine.dot: exists, and is not a graph that gnet wrote");
    gni_output output;
    EXPECT_EQUAL(gni_output_claim(&output, "mine.dot", GNI_FILE_TRACE, NULL), GN_ERR_FILE);
    EXPECT_TEXT(read_whole_file("mine.dot"), "digraph mine {}");
    EXPECT_EQUAL(count_scratch_files("*.part"), 0);
    EXPECT_EQUAL(save(write_scratch_file("empty.dot", ""), GRAPH, NULL), GN_OK);
}

static void a_name_has_one_writer_at_a_time(void)
{
    gni_output output;
    REQUIRE(symlink("d.dot", "alias.dot") == 0 && gni_output_open(&output, "d.dot", NULL) == GN_OK);
    gn_error error;
    EXPECT_EQUAL(save("./alias.dot", GRAPH, &error), GN_ERR_FILE);
    EXPECT_CONTAINS(error.message, "is being written by another command");
    EXPECT_EQUAL(save("e.dot", GRAPH, NULL), GN_OK);
    gni_output_discard(&output);
    EXPECT_EQUAL(save("d.dot", GRAPH, NULL), GN_OK);
}

static void a_file_that_came_meanwhile_is_kept(void)
{
    gni_output output;
    REQUIRE(gni_output_claim(&output, "f.dot", GNI_FILE_GRAPH, NULL) == GN_OK);
    write_scratch_file("f.dot", "mine");
    EXPECT_EQUAL(gni_output_commit(&output, NULL), GN_ERR_FILE);
    EXPECT_TEXT(read_whole_file("f.dot"), "mine");
}

static void a_bad_path_is_named(void)
{
    gn_error error;
    EXPECT_EQUAL(save("no/such.txt", "x", &error), GN_ERR_FILE);
    EXPECT_TEXT(error.message, "no/such.txt: cannot be written: No such file or directory");
    EXPECT_EQUAL(save(".", "x", &error), GN_ERR_FILE);
    EXPECT_CONTAINS(error.message, "Is a directory");
}

static void csv_fields_stay_text(void)
{
    const char *const cases[][2] = {{"plain_1", "plain_1"},         {"a,b", "\"a,b\""},  {"a\"b", "\"a\"\"b\""},
                                    {"=1+1", "\"'=1+1\""},          {" @x", "\"' @x\""}, {"-1", "\"'-1\""},
                                    {"two\nrows", "\"two\nrows\""}, {"a-b", "a-b"}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        gni_text text = {0};
        gni_text_add_csv(&text, cases[i][0]);
        EXPECT_TEXT(text.items, cases[i][1]);
        free(text.items);
    }
}

static void json_strings_read_back(void)
{
    char original[132] = "жё";
    for (int i = 1; i < 128; i++)
        original[3 + i] = (char)i;
    gni_text text = {0};
    gni_text_add_json(&text, original);
    EXPECT_TEXT(json_text(parse_json(text.items), ""), original);
    CU_ASSERT_PTR_NULL(strpbrk(text.items, "\x01\t\n\r\x1F"));
    free(text.items);
}

int main(void)
{
    return RUN_TESTS(TEST(the_old_file_stands_until_the_commit), TEST(a_discarded_file_leaves_nothing),
                     TEST(links_are_followed_and_kept), TEST(a_pipe_is_written_directly),
                     TEST(a_write_that_does_not_fit_keeps_the_old_file), TEST(a_bad_path_is_named),
                     TEST(a_file_of_another_kind_is_kept), TEST(a_name_has_one_writer_at_a_time),
                     TEST(a_file_that_came_meanwhile_is_kept), TEST(csv_fields_stay_text),
                     TEST(json_strings_read_back));
}
