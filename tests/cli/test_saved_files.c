/* Files as people, Windows and spreadsheets save them give the result of a clean one, or a message with the cause. */
#include "base/compiler.h"
#include "tests/gnrun.h"

#include <iconv.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#define NET_WITH(attributes, functions)                                                                                \
    "<gn name='Мрежа' " attributes "><places><place id='вход'/><place id='изход' char='f'/></places>\n"       \
    "<transitions><transition id='преход'><inputs><input ref='вход'/></inputs>\n"                            \
    "<outputs><output ref='изход'/></outputs><predicates default='true'/></transition></transitions>\n"           \
    "<tokens><token id='ядро' host='вход'/></tokens><functions>" functions "</functions></gn>\n"
#define CODE "// A name\nfunction f(t) { t.name = 'Иванов'; }\n"
#define TABLE "rank;kind;start;estimated;actual\n"
#define PAPER SOURCE_DIR "/examples/mpp/paper.mpp"

static const char *save_as(const char *encoding, const char *name, const char *text)
{
    char encoded[4096], *from = (char *)text, *to = encoded;
    size_t left = strlen(text), room = sizeof encoded;
    iconv_t converter = iconv_open(encoding, "UTF-8");
    REQUIRE(iconv(converter, &from, &left, &to, &room) == 0);
    iconv_close(converter);
    enter_scratch_folder();
    FILE *file = fopen(name, "wb");
    REQUIRE(file != NULL);
    fwrite(encoded, 1, (size_t)(to - encoded), file);
    fclose(file);
    return name;
}

static void expect_refusal(gnrun_result result, const char *part)
{
    EXPECT_STATUS(result, 1);
    EXPECT_CONTAINS(result.err, part);
}

static void xml_in_the_encoding_that_it_names(void)
{
    const char *clean = RUN_GNRUN(write_scratch_file("m.xml", NET_WITH("", CODE)), "--json").out;
    EXPECT_CONTAINS(clean, "Иванов");
    const char *encodings[] = {"UTF-16", "windows-1251"};
    for (size_t i = 0; i < GNI_LENGTH(encodings); i++) {
        char xml[1024];
        snprintf(xml, sizeof xml, "<?xml version='1.0' encoding='%s'?>\r\n%s", encodings[i], NET_WITH("", CODE));
        EXPECT_TEXT(RUN_GNRUN(save_as(encodings[i], "m.xml", xml), "--json").out, clean);
    }
    expect_refusal(RUN_GNRUN(save_as("windows-1251", "m.xml", NET_WITH("", CODE))), "must be saved as UTF-8");
}

static void other_files_in_windows_1251(void)
{
    save_as("windows-1251", "f.js", CODE);
    expect_refusal(RUN_GNRUN(write_scratch_file("m.xml", NET_WITH("fundefs='f.js'", ""))), "UTF-8 text at its line 2");
    expect_refusal(RUN_GNRUN(save_as("windows-1251", "m.json", "{\n\"name\": \"Мрежа\"}")), "2: this is not UTF-8");
    expect_refusal(RUN_GNRUN("overlap", save_as("windows-1251", "t.csv", TABLE "първи;X;0;1;1\n")),
                   "t.csv:2: the rank's name is not UTF-8");
    EXPECT_STATUS(RUN_GNRUN("overlap", save_as("windows-1251", "t.csv", "Измерване\n" TABLE "0;X;0;1;1\n")), 0);
    gnrun_result quoted =
        RUN_GNRUN("mpi", save_as("windows-1251", "s.goal", "num_ranks 1\nrank 0 {\nшаг\n}"), "--json");
    EXPECT_CONTAINS(json_text(quoted.json, "errors/0/message"), "'\uFFFD\uFFFD\uFFFD'");
}

static void other_files_in_utf_16(void)
{
    const char *json = save_as("UTF-16", "m.json", "{\"L\": 1}"), *list = save_as("UTF-16LE", "list", "7 12 1");
    expect_refusal(RUN_GNRUN(json), "JSON in UTF-8");
    expect_refusal(RUN_GNRUN("mpi", "--pattern", "bcast", "--ranks", "2", "--machine", json), "UTF-16");
    expect_refusal(RUN_GNRUN("mpp", "run", PAPER, "--stdin", list), "UTF-16");
    expect_refusal(RUN_GNRUN("topology", "ring", "3", "--run", "broadcast", "--values", "@list"), "UTF-16");
    expect_refusal(RUN_GNRUN("overlap", save_as("UTF-16", "t.csv", TABLE)), "UTF-16");
}

static void a_carriage_return_ends_a_comment(void)
{
    write_scratch_file("f.js", "// A name\rfunction f(t) { t.name = 'Иванов'; }\r");
    EXPECT_CONTAINS(RUN_GNRUN(write_scratch_file("m.xml", NET_WITH("fundefs='f.js'", ""))).out, "Иванов");
    write_scratch_file("t.c", "// A task\rint main(void) { int a; scanf(\"%d\", &a); printf(\"%d\", a); }\r");
    EXPECT_STATUS(RUN_GNRUN("mpp", "synth", "t.c"), 0);
}

static double computation_in(const char *table)
{
    return json_number(RUN_GNRUN("overlap", write_scratch_file("t.csv", table), "--json").json, "computation");
}

static void a_mark_that_may_group_thousands(void)
{
    expect_refusal(RUN_GNRUN("overlap", write_scratch_file("t.csv", TABLE "0;X;0;900;1.250\n")),
                   "t.csv:2: 'actual' is '1.250', whose '.' may mark decimals or thousands");
    EXPECT_EQUAL(computation_in(TABLE "0;X;0;1;1,250\n"), 1.25);
    EXPECT_EQUAL(computation_in(TABLE "0;X;0;1;1.250\n1;X;0;1;0.250\n"), 1.5);
    EXPECT_EQUAL(computation_in("rank\tkind\tstart\testimated\tactual\n0\tX\t0\t1\t1,250\n1\tX\t0\t1\t2,5\n"), 3.75);
}

static void slips_in_json(void)
{
    const char *slips[][2] = {{"{\"L\": 1,\n}\n", "no comma may follow"}, {"{\"L\": [1,]}", "no comma may follow"},
                              {"{\"L\": 0,5}", "decimals with a point"},  {"{'L': 1}", "double quotes"},
                              {"{\"L\": 1 // ns\n}", "no comments"},      {"{\"L\": 1, // ns\n}", "no comments"}};
    for (size_t i = 0; i < GNI_LENGTH(slips); i++) {
        const char *file = write_scratch_file("m.json", slips[i][0]);
        expect_refusal(RUN_GNRUN(file), slips[i][1]);
        expect_refusal(RUN_GNRUN("mpi", "--pattern", "bcast", "--ranks", "2", "--machine", file), slips[i][1]);
    }
}

static void a_list_of_traces_from_windows(void)
{
    write_scratch_file("list.txt", ".\\rank0.txt\r\n");
    write_scratch_file("rank0.txt", "0 compute 5\r\n");
    EXPECT_STATUS(RUN_GNRUN("mpi", "list.txt"), 0);
}

static void a_file_past_the_limit_is_not_read(void)
{
    REQUIRE(truncate(write_scratch_file("huge", ""), 2L << 30) == 0);
    expect_refusal(RUN_GNRUN("overlap", "huge"), "larger than the limit");
    expect_refusal(RUN_GNRUN("overlap", "/dev/zero"), "zero bytes");
}

int main(void)
{
    return RUN_TESTS(TEST(xml_in_the_encoding_that_it_names), TEST(other_files_in_windows_1251),
                     TEST(other_files_in_utf_16), TEST(a_carriage_return_ends_a_comment),
                     TEST(a_mark_that_may_group_thousands), TEST(slips_in_json), TEST(a_list_of_traces_from_windows),
                     TEST(a_file_past_the_limit_is_not_read));
}
