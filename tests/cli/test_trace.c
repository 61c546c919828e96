/* The three formats of --trace. */
#include "tests/cli/models.h"
#include "tests/gnrun.h"

#include <string.h>
#include <sys/resource.h>

static const char simple_trace[] = "time,event,token,place\n0,enter,k,a\n1,move,k,b\n2,leave,k,b\n";

/* The lines of a .jsonl file, as a list. The caller deletes it. */
static cJSON *read_lines(const char *path)
{
    const char *text = read_whole_file(path);
    REQUIRE(text != NULL);
    cJSON *lines = cJSON_CreateArray();
    for (; *text != '\0'; text++) {
        cJSON *line = cJSON_ParseWithOpts(text, &text, false);
        REQUIRE(line != NULL && *text == '\n');
        cJSON_AddItemToArray(lines, line);
    }
    return lines;
}

static void csv_lists_the_events(void)
{
    EXPECT_STATUS(RUN_GNRUN(model_with_code("function f(t) {}"), "--trace", "T.CSV"), 0);
    EXPECT_TEXT(read_whole_file("T.CSV"), simple_trace);
}

static void a_trace_on_standard_output_has_it_alone(void)
{
    gnrun_result result = RUN_GNRUN(model_with_code("function f(t) { print('aside'); }"), "--trace", "/dev/stdout");
    EXPECT_TEXT(result.out, simple_trace);
    EXPECT_CONTAINS(result.err, "aside");
    EXPECT_CONTAINS(result.err, "quiescent");
}

static void ids_stay_text(void)
{
    const char *model = write_scratch_file("odd.xml", "<gn name='odd'><places><place id='a,\"b\"'/></places>"
                                                      "<tokens><token id='=1+1' host='a,\"b\"'/></tokens></gn>");
    EXPECT_STATUS(RUN_GNRUN(model, "--trace", "odd.csv"), 0);
    EXPECT_CONTAINS(read_whole_file("odd.csv"), "\n0,enter,\"'=1+1\",\"a,\"\"b\"\"\"\n");
    EXPECT_STATUS(RUN_GNRUN(model, "--trace", "odd.jsonl"), 0);
    EXPECT_TEXT(json_text(parse_json(read_whole_file("odd.jsonl")), "place"), "a,\"b\"");
}

static void jsonl_has_outcomes_in_order_of_occurrence(void)
{
    const char *model = model_with_code("function f(t) { if (t.id == 'k') { gn.create('a'); t.x = 5; } }");
    EXPECT_STATUS(RUN_GNRUN(model, "--trace", "t.jsonl"), 0);
    cJSON *lines = read_lines("t.jsonl");
    EXPECT_EQUAL(json_length(lines, ""), 6);
    EXPECT_EQUAL(json_number(lines, "0/chars/x"), 1);
    EXPECT_TEXT(json_text(lines, "1/event"), "move");
    EXPECT_TEXT(json_text(lines, "1/from"), "a");
    EXPECT_EQUAL(json_number(lines, "1/chars/x"), 5);
    EXPECT_TEXT(json_text(lines, "2/event"), "enter");
    EXPECT_EQUAL(json_length(lines, "2/chars"), 0);
    EXPECT_TEXT(json_text(lines, "3/event"), "leave");
    EXPECT_EQUAL(json_number(lines, "3/chars/x"), 5);
    cJSON_Delete(lines);
}

static void jsonl_shows_the_absorber_of_a_merge(void)
{
    EXPECT_STATUS(RUN_GNRUN(SOURCE_DIR "/examples/assembly.xml", "--set", "orders=200", "--trace", "t.jsonl"), 0);
    cJSON *lines = read_lines("t.jsonl");
    int merges = 0;
    for (const cJSON *line = lines->child; line != NULL; line = line->next) {
        if (json_text(line, "into") != NULL) {
            EXPECT_TEXT(json_text(line, "event"), "merge");
            EXPECT_EQUAL(json_number(line, "chars/parts"), 2);
            merges++;
        }
    }
    EXPECT_EQUAL(merges, 200);
    cJSON_Delete(lines);
}

/* In milliseconds, the slices of a place add up to its mean number of tokens times the length of the run. */
static void perfetto_slices_are_the_stays(void)
{
    enum { MOST_LANES = 256, BENCH = 4 };
    const cJSON *result =
        RUN_GNRUN(SOURCE_DIR "/examples/assembly.xml", "--until", "100", "--json", "--trace", "t.json").json;
    const cJSON *events = json_at(parse_json(read_whole_file("t.json")), "traceEvents");
    REQUIRE(events != NULL);
    bool open[MOST_LANES] = {false};
    double microseconds = 0;
    for (const cJSON *event = events->child; event != NULL; event = event->next) {
        char phase = json_text(event, "ph")[0];
        bool on_bench = json_number(event, "pid") == BENCH;
        if (phase == 'M' && on_bench)
            EXPECT_TEXT(json_text(event, "args/name"), "bench");
        if (phase == 'M')
            continue;
        size_t lane = (size_t)json_number(event, "tid");
        REQUIRE(lane < MOST_LANES && open[lane] == (phase == 'E'));
        open[lane] = !open[lane];
        if (on_bench)
            microseconds += (phase == 'E' ? 1 : -1) * json_number(event, "ts");
    }
    CU_ASSERT_PTR_NULL(memchr(open, true, sizeof open));
    CU_ASSERT(microseconds > 0);
    EXPECT_NEAR(microseconds / 1000, 100 * json_number(result, "places/bench/mean_tokens"), 1e-6);
}

static void a_failed_run_keeps_its_trace(void)
{
    const char *model = model_with_code("function f(t) { t.x = t.missing; }");
    EXPECT_STATUS(RUN_GNRUN(model, "--trace", "failed.csv"), 1);
    EXPECT_TEXT(read_whole_file("failed.csv"), "time,event,token,place\n0,enter,k,a\n1,move,k,b\n");
    EXPECT_STATUS(RUN_GNRUN(model, "--trace", "failed.jsonl"), 1);
    cJSON *lines = read_lines("failed.jsonl");
    EXPECT_TEXT(json_text(lines, "1/place"), "b");
    cJSON_Delete(lines);
    EXPECT_STATUS(RUN_GNRUN(model, "--trace", "failed.json"), 1);
    CU_ASSERT_PTR_NOT_NULL(parse_json(read_whole_file("failed.json")));
}

static void a_trace_that_does_not_fit_ends_the_run(void)
{
    const char *model = looping_model("", "ID");
    write_scratch_file("old.csv", "time,event,token,place\n");
    struct rlimit usual;
    REQUIRE(getrlimit(RLIMIT_FSIZE, &usual) == 0);
    REQUIRE(setrlimit(RLIMIT_FSIZE, &(struct rlimit){100000, usual.rlim_max}) == 0);
    pid_t process = start_gnrun(ARGUMENTS(model, "--trace", "old.csv"), NULL);
    setrlimit(RLIMIT_FSIZE, &usual);
    gnrun_result result = finish_gnrun(process);
    EXPECT_STATUS(result, 1);
    EXPECT_CONTAINS(result.err, "old.csv: cannot be written");
    EXPECT_TEXT(read_whole_file("old.csv"), "time,event,token,place\n");
    EXPECT_EQUAL(count_scratch_files("*.part"), 0);
}

int main(void)
{
    return RUN_TESTS(TEST(csv_lists_the_events), TEST(a_trace_on_standard_output_has_it_alone), TEST(ids_stay_text),
                     TEST(jsonl_has_outcomes_in_order_of_occurrence), TEST(jsonl_shows_the_absorber_of_a_merge),
                     TEST(perfetto_slices_are_the_stays), TEST(a_failed_run_keeps_its_trace),
                     TEST(a_trace_that_does_not_fit_ends_the_run));
}
