#include "tests/harness.h"

#include "base/splitmix.h"
#include "base/text.h"

#include <gnet/ifs.h>

#include <inttypes.h>
#include <math.h>

#define HEADER "rank,kind,start,estimated,actual\n"
#define NOTED "rank,kind,start,estimated,actual,note\n"

static void every_spelling_of_a_table_gives_one_result(void)
{
    const char *const spellings[] = {
        HEADER "0,communicate,0,2,3\n0,communicate,3,6,9.5\n0,compute,3,4,5\n10,compute,0,1,1\n",
        HEADER "10,X,0,,1\n0.0,compute,3,4,5\n\n00,Y,3e0,6,+9.5\n,,,,\n0,COMMUNICATION,0,2,3",
        "Run 7, \"fast\r\n\r\nActual (ms);Kind;Note;RANK;Start "
        "(ms);Estimated\r\n3;communicate;\"a;\"\"b\r\nc\";0;0;2\r\n"
        "9,5;communicate;;0;3;6\r\n5;compute;;0;3;4\r\n1;compute;;10;0;1\r\n",
        "sep=\t\r\trank\tkind\tstart\testimated\tactual\r\t0\tY\t0\t2\t3\r\t0\tY\t3\t6\t9,"
        "5\r\t0\tX\t3\t4\t5\r\t10\tX\t0\t1\t1",
        " \"rank\" , kind, start, estimated, actual\n\"0\", Y ,0,2,3\xC2\xA0\n# a note\n0,Y,3,6,\"9,5\"\n" HEADER
        "0,X,3,4,5\n10,X,0,1,1,,\n",
        "rank,kind,start,estimated,end\n0,Y,-3,2,0\n0,Y,0,6,9.5\n0,X,0,4,5\n10,X,-3,1,-2\n",
        "note," HEADER "\"two\nlines\",0,Y,0,2,3\n5\" disk,0,Y,3,6,9.5\n,0,X,3,4,5\n,10,X,0,1,1\n",
    };
    for (size_t i = 0; i < sizeof spellings / sizeof *spellings; i++) {
        ifs_table *table;
        gn_error error = {0};
        ifs_table_parse(spellings[i], "t.csv", &table, &error);
        EXPECT_TEXT(error.message, "");
        REQUIRE(table != NULL && table->rank_count == 2);
        EXPECT_EQUAL(table->activity_count, 4);
        EXPECT_EQUAL(table->times.hidden, 4);
        EXPECT_EQUAL(table->times.exposed, 3);
        EXPECT_EQUAL(table->times.uncertain, 5.5);
        EXPECT_EQUAL(table->estimated[IFS_COMPUTE], 5);
        EXPECT_TEXT(table->ranks[1].name, "10");
        EXPECT_EQUAL(table->ranks[1].times.computation, 1);
        ifs_table_destroy(table);
    }
}

static void a_wrong_or_ambiguous_table_names_its_line(void)
{
    const char *const cases[][2] = {
        {"", "t.csv:1: there is no header"},
        {HEADER, "no activities"},
        {"title\nrank,kind,start,estimate,actual\n", "t.csv:2: the header has no column 'estimated'; is 'estimate'"},
        {"rank,kind,start,start,estimated,actual\n", "'start' twice"},
        {"rank,kind,start (s),estimated (ms),actual\n", "both (s) and (ms)"},
        {HEADER "0,X,0,1,1\n0,comptue,0,1,1\n", "t.csv:3: 'kind' is 'comptue', not compute or communicate; did you"},
        {HEADER "0,X,0,1,1\n#N/A,X,0,1,1\n", "t.csv:3: 'rank' is '#N/A', but the ranks before it are numbers"},
        {HEADER "0,X,0,1\n", "t.csv:2: 'actual' is empty"},
        {HEADER "0,X,0,1,-1\n", "cannot be negative"},
        {HEADER "0,X,nan,1,1\n", "not a plain number"},
        {HEADER "0,X,1e308,1,1e308\n", "too large"},
        {HEADER "0,X,0,1,5,1,5\n", "decimal commas need semicolons"},
        {HEADER "0,X,0,1,\"1,500\"\n", "decimals or thousands"},
        {HEADER "0,X,0,1,\"1\n", "never closed"},
        {NOTED "0,X,0,1,1,\"first\n0,Y,2,5,5,halo\n0,Y,3,5,5,\"last\"\n", "t.csv:2: a quote is never closed"},
        {NOTED "0,X,0,1,1,\"first\n0,Y,2,5,5,last\"\n0,Y,3,5,5,\n", "t.csv:2: a quote is not closed until line 3"},
        {"note," HEADER "\"a,0,X,0,1,1\nb\",0,Y,2,5,5\n", "t.csv:2: a quote is not closed until line 3"},
        {HEADER "0,X,0,1,1\n# see,\"this\n0,Y,0,1,1\n", "t.csv:3: a quote is never closed"},
        {"rank,kind,start,estimated,actual,\"note\n0,X,0,1,1,a\"\n0,Y,0,1,1,b\n", "t.csv:1: a quote is not closed"},
        {"title\n0,X,0,1,1\n" HEADER "0,Y,0,1,1\n", "t.csv:2: this activity stands above the header"},
        {HEADER "#1,X,0,1,1\n#1,Y,0,1,\n", "t.csv:3: 'actual' is empty"},
        {"rank,kind,start (s),estimated,actual\n0,X,0,1,1\nrank,kind,start (ms),estimated,actual\n", "t.csv:3: times"},
        {"rank,kind,start,estimated,end\n0,X,5,,4\n", "t.csv:2: 'end' is 4, which is before the start"},
        {HEADER "0,X,1.7E+18,,400\n0,Y,1.7E+18,,600\n", "t.csv:3: 'start' is 1.7E+18 again"},
        {HEADER "0,X,0,,1e30\n0,Y,0,,1e-30\n", "would vanish"},
        {"rank;kind;start;estimated;actual\n0;X;0,5;1.500;1\n", "earlier numbers have ','"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        ifs_table *table;
        gn_error error = {0};
        EXPECT_EQUAL(ifs_table_parse(cases[i][0], "t.csv", &table, &error), GN_ERR_MODEL);
        EXPECT_CONTAINS(error.message, cases[i][1]);
        CU_ASSERT_PTR_NULL(table);
    }
}

static ifs_table *parsed(const char *text)
{
    ifs_table *table;
    gn_error error = {0};
    ifs_table_parse(text, "t.csv", &table, &error);
    EXPECT_TEXT(error.message, "");
    REQUIRE(table != NULL);
    return table;
}

static void timestamps_keep_their_digits(void)
{
    const char *const cases[][2] = {
        {HEADER "0,X,1700000000000000000,400,400\n0,Y,1700000000000000100,600,600\n", "1700000000000000000"},
        {HEADER "0,Y,1.7000000000000001e18,,6e2\n0,X,1.7E+18,,400\n", "1700000000000000000"},
        {HEADER "0,X,1700000000.123456789,,4e-7\n0,Y,1700000000.123456889,,0.0000006\n", "1700000000.123456789"},
        {HEADER "0,X,-1700000000000000000.5,,400\n0,Y,-1699999999999999900.5,,600\n", "-1700000000000000000.5"},
        {HEADER "0,X,0.05,,1\n1,X,1700000000000000000,,400\n1,Y,1700000000000000100,,600\n", "0.05"},
        {HEADER "0,X,0,,1700000000000000400\n0,Y,1700000000000000100,,600\n", "0"},
        {"rank,kind,start,estimated,end\n0,X,17000000000000000000000,,17000000000000000000400\n"
         "0,Y,17000000000000000000100,,17000000000000000000700\n",
         "17000000000000000000000"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        ifs_table *table = parsed(cases[i][0]);
        EXPECT_EQUAL(ifs_degrees_of(table->times).mu, 0.5);
        EXPECT_EQUAL(ifs_degrees_of(table->times).pi, 0);
        EXPECT_TEXT(table->origin, cases[i][1]);
        ifs_table_destroy(table);
    }
}

static void expect_times(ifs_table *table, ifs_times wanted, double unit)
{
    EXPECT_EQUAL(table->times.hidden, wanted.hidden / unit);
    EXPECT_EQUAL(table->times.exposed, wanted.exposed / unit);
    EXPECT_EQUAL(table->times.uncertain, wanted.uncertain / unit);
    EXPECT_EQUAL(table->times.computation, wanted.computation / unit);
    EXPECT_EQUAL(table->times.concurrent, wanted.concurrent / unit);
    ifs_table_destroy(table);
}

static void a_shifted_table_gives_what_the_meter_does_from_zero(void)
{
    enum { COUNT = 12 };
    const int64_t epoch = INT64_C(1700000000123456789), second = 1000000000;
    for (uint64_t seed = 0; seed < 200; seed++) {
        ifs_meter *meter = ifs_meter_create(0);
        ifs_table_activity stamped[COUNT];
        gni_text seconds = {0};
        gni_text_add(&seconds, HEADER);
        for (uint64_t i = 0; i < COUNT; i++) {
            uint64_t bits = gni_splitmix(seed, i);
            int start = (int)(bits % 200), estimate = (int)(bits >> 16 & 63), actual = (int)(bits >> 24 & 63);
            ifs_kind kind = bits >> 32 & 1;
            EXPECT_EQUAL(ifs_meter_add(meter, &(ifs_activity){3, kind, start, estimate, actual}), GN_OK);
            stamped[i] = (ifs_table_activity){3, kind, epoch + start, estimate, actual};
            gni_text_printf(&seconds, "3,%c,%" PRId64 ".%09" PRId64 ",%de-9,0.%09d\n", "XY"[kind], epoch / second,
                            epoch % second + start, estimate, actual);
        }
        ifs_meter_advance(meter, INFINITY);
        ifs_table *table;
        REQUIRE(ifs_table_measure(stamped, COUNT, &table, NULL) == GN_OK);
        expect_times(table, ifs_meter_read(meter), 1);
        expect_times(parsed(seconds.items), ifs_meter_read(meter), 1e9);
        ifs_meter_destroy(meter);
        free(seconds.items);
    }
}

static void the_meter_refuses_doubles_that_have_lost_their_digits(void)
{
    ifs_meter *meter = ifs_meter_create(0);
    EXPECT_EQUAL(ifs_meter_add(meter, &(ifs_activity){0, IFS_COMPUTE, 1.7e18, NAN, 400}), GN_ERR_ARGUMENT);
    EXPECT_EQUAL(ifs_meter_add(meter, &(ifs_activity){0, IFS_COMPUTE, 1.7e9, NAN, 1e-8}), GN_ERR_ARGUMENT);
    EXPECT_EQUAL(ifs_meter_add(meter, &(ifs_activity){0, IFS_COMPUTE, 1.7e9, NAN, 0.01}), GN_OK);
    EXPECT_EQUAL(ifs_meter_add(meter, &(ifs_activity){0, IFS_COMPUTE, 1.7e9, NAN, 1e-8}), GN_OK);
    EXPECT_EQUAL(ifs_meter_add(meter, &(ifs_activity){0, IFS_COMMUNICATE, 1.7e9, NAN, 1e-8}), GN_ERR_ARGUMENT);
    EXPECT_EQUAL(ifs_meter_add(meter, &(ifs_activity){0, IFS_COMMUNICATE, 1.7e15, NAN, 1}), GN_OK);
    ifs_meter_destroy(meter);
}

static void invisible_characters_make_no_second_rank(void)
{
    const char *const marks[] = {"\xC2\xA0", "\u200B", "\u202F", "\uFEFF", "\u3000", "\u200E \xC2\xAD", "\t", "\x7F"};
    for (size_t i = 0; i < sizeof marks / sizeof *marks; i++) {
        const char *mark = marks[i];
        gni_text text = {0};
        gni_text_printf(&text, HEADER "né,X,0,,4\nné%s,Y,0,,1\n%sné,Y,1,,1\n\"%sné%s\",Y,2,,1\n%s\"né\"%s,Y,3,,1\n",
                        mark, mark, mark, mark, mark, mark);
        ifs_table *table = parsed(text.items);
        EXPECT_EQUAL(table->rank_count, 1);
        EXPECT_TEXT(table->ranks[0].name, "né");
        EXPECT_EQUAL(table->times.hidden, 4);
        ifs_table_destroy(table);
        free(text.items);
    }
    ifs_table *table = parsed(HEADER "1700000000000000001,X,0,,1\n1700000000000000002,Y,0,,1\n");
    EXPECT_EQUAL(table->rank_count, 2);
    ifs_table_destroy(table);
}

int main(void)
{
    return RUN_TESTS(TEST(every_spelling_of_a_table_gives_one_result), TEST(a_wrong_or_ambiguous_table_names_its_line),
                     TEST(timestamps_keep_their_digits), TEST(a_shifted_table_gives_what_the_meter_does_from_zero),
                     TEST(the_meter_refuses_doubles_that_have_lost_their_digits),
                     TEST(invisible_characters_make_no_second_rank));
}
